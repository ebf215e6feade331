"""The zip behind a workbook, to read: its parts and the relationships between them."""

import io
import posixpath
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, fromstring
from zipfile import BadZipFile, ZipFile

from alphasheet.errors import AlphasheetError
from alphasheet.limits import check_unpacked_size

ROOT = ""  # the package itself, as the owner of relationships
TYPES = "[Content_Types].xml"
DAMAGED = "The workbook is damaged or incomplete. Open it in a spreadsheet and save it, or export it again."
ENCRYPTED = "The workbook is protected by a password. Save a copy without the password, and use that."
# What zipfile and the XML parser raise on bytes that make no sense.
_FAULTS = (BadZipFile, zlib.error, SyntaxError, LookupError, ValueError, EOFError, OSError, RuntimeError)


class Link(NamedTuple):
    id: str
    type: str
    part: str

    @property
    def kind(self) -> str:
        """The last word of the type, which is the same in Strict files."""
        return self.type.rpartition("/")[2]


@contextmanager
def refusing_damage(*more: type[BaseException]) -> Iterator[None]:
    faults: tuple[type[BaseException], ...] = (*_FAULTS, *more)
    try:
        yield
    except AlphasheetError:
        raise
    except faults as error:
        raise AlphasheetError(DAMAGED) from error


def links_part(owner: str) -> str:
    folder, name = posixpath.split(owner)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def part_key(name: str) -> str:
    """Part names are compared without regard to case or percent signs."""
    return unquote(name).replace("\\", "/").lstrip("/").lower()


class Archive:
    def __init__(self, content: bytes) -> None:
        with refusing_damage():
            self._zip = ZipFile(io.BytesIO(content))
        entries = self._zip.infolist()
        check_unpacked_size(sum(entry.file_size for entry in entries))
        if any(entry.flag_bits & 1 for entry in entries):
            raise AlphasheetError(ENCRYPTED)
        self._names = {part_key(entry.filename): entry.filename for entry in entries}

    def __contains__(self, name: str) -> bool:
        return part_key(name) in self._names

    def stream(self, name: str) -> IO[bytes]:
        """A part as it is in the file."""
        return self._zip.open(self._names[part_key(name)])

    def read(self, name: str) -> bytes:
        with refusing_damage(), self.stream(name) as part:
            return part.read()

    def xml(self, name: str) -> Element:
        with refusing_damage():
            return fromstring(self.read(name))

    def links(self, owner: str) -> list[Link]:
        """The relationships from a part to other parts."""
        if links_part(owner) not in self:
            return []
        folder = f"/{posixpath.dirname(owner)}"
        return [
            Link(
                each.get("Id", ""),
                each.get("Type", ""),
                posixpath.normpath(posixpath.join(folder, each.get("Target", ""))).lstrip("/"),
            )
            for each in self.xml(links_part(owner)).iterfind("{*}Relationship")
            if each.get("TargetMode") != "External"
        ]

    def linked(self, owner: str, kind: str) -> str | None:
        """The part that a relationship of this kind leads to."""
        return next(
            (link.part for link in self.links(owner) if link.kind == kind and link.part in self), None
        )
