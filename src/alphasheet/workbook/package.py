"""Changing the zip behind an .xlsx: parts, their content types and the relationships between them.

A part that is not asked for with `edit`, `put` or `unlink` is written back byte for byte.
"""

import io
import posixpath
import shutil
import zlib
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, count
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from alphasheet.reading.formats.archive import ROOT, TYPES, Archive, links_part, part_key, refusing_damage
from alphasheet.workbook.markup import Element, append, parse_to_edit, serialize

__all__ = ["ROOT", "Package"]

_COMPRESSION = 3  # about twice as quick as the usual 6, for slightly larger files
_NO_RELATIONSHIPS = b'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>'
_NO_TYPES = (
    '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="xml" ContentType="application/xml"/></Types>'
)


class Package(Archive):
    def __init__(self, content: bytes) -> None:
        super().__init__(content)
        self._changed: dict[str, bytes | Element] = {}
        self._free_names: dict[str, Iterator[str]] = {}  # where the search for each kind has got to

    @classmethod
    def new(cls) -> "Package":
        stream = io.BytesIO()
        with ZipFile(stream, "w") as archive:
            archive.writestr(TYPES, _NO_TYPES)
        return cls(stream.getvalue())

    def read(self, name: str) -> bytes:
        changed = self._changed.get(part_key(name))
        if changed is not None:
            return changed if isinstance(changed, bytes) else serialize(changed)
        return super().read(name)

    def xml(self, name: str) -> Element:
        """A part to look at."""
        changed = self._changed.get(part_key(name))
        return changed if isinstance(changed, Element) else super().xml(name)

    def edit(self, name: str) -> Element:
        """A part to change. Prefixes and whatever else is in it stay as they are."""
        root = self._changed.get(part_key(name))
        if not isinstance(root, Element):
            with refusing_damage():
                root = self._changed[part_key(name)] = parse_to_edit(self.read(name))
        return root

    def put(self, name: str, content: bytes) -> None:
        self._names.setdefault(part_key(name), name)
        self._changed[part_key(name)] = content

    def add(self, like: str, content: bytes, content_type: str) -> str:
        """A new part, and its name: xl/charts/chart3.xml for xl/charts/chart1.xml, if two are there."""
        stem, suffix = posixpath.splitext(like)
        numbered = (f"{stem.rstrip('0123456789')}{number}{suffix}" for number in count(1))
        names = self._free_names.setdefault(like, chain([like], numbered))
        name = next(name for name in names if name not in self and links_part(name) not in self)
        self.put(name, content)
        types = self.edit(TYPES)
        # A type may be stated for a part that the file does not have.
        for stale in types.findall(f"{{*}}Override[@PartName='/{name}']"):
            types.remove(stale)
        append(types, "Override", PartName=f"/{name}", ContentType=content_type)
        return name

    def content_type(self, name: str) -> str | None:
        """The type that is stated for this very part."""
        overrides, key = self.edit(TYPES).iterfind("{*}Override"), part_key(name)
        return next((o.get("ContentType") for o in overrides if part_key(o.get("PartName", "")) == key), None)

    def link(self, owner: str, type: str, part: str, id: str | None = None) -> str:
        """Add a relationship, and give its id."""
        if links_part(owner) not in self:
            self.put(links_part(owner), _NO_RELATIONSHIPS)
        links = self.edit(links_part(owner))
        taken = {each.get("Id") for each in links}
        id = id or next(name for number in count(1) if (name := f"rId{number}") not in taken)
        target = posixpath.relpath(f"/{part}", f"/{posixpath.dirname(owner)}")
        append(links, "Relationship", Id=id, Type=type, Target=target)
        return id

    def unlink(self, owner: str, ids: Collection[str]) -> None:
        """Take out relationships, and the parts that could be reached only through them."""
        if not ids:
            return
        before = self.reachable([ROOT])
        links = self.edit(links_part(owner))
        links[:] = [each for each in links if each.get("Id") not in ids]
        orphans = {key for part in before - self.reachable([ROOT]) for key in (part, links_part(part))}
        for key in orphans:
            self._names.pop(key, None)
            self._changed.pop(key, None)
        types = self.edit(TYPES)
        types[:] = [each for each in types if part_key(each.get("PartName", "")) not in orphans]

    def reachable(self, owners: Iterable[str]) -> set[str]:
        """These parts and all that they lead to."""
        seen = set(map(part_key, owners))
        waiting = list(seen)
        while waiting:
            found = {part_key(link.part) for link in self.links(waiting.pop())} - seen
            seen |= found
            waiting += found
        return seen

    def checksums(self) -> dict[str, int]:
        """The CRC of every part. The zip's directory has those of the parts that were not changed."""
        return {
            key: zlib.crc32(self.read(name)) if key in self._changed else self._zip.getinfo(name).CRC
            for key, name in sorted(self._names.items())
        }

    def to_bytes(self) -> bytes:
        stream = io.BytesIO()
        with ZipFile(stream, "w") as archive, refusing_damage():
            for key, name in self._names.items():
                entry = ZipInfo(name)  # dated 1980, so that the same input gives the same bytes
                entry.compress_type, entry.create_system = ZIP_DEFLATED, 0
                if key in self._changed:
                    archive.writestr(entry, self.read(name), compresslevel=_COMPRESSION)
                    continue
                entry.file_size = self._zip.getinfo(name).file_size
                with self.stream(name) as source, archive.open(entry, "w") as target:
                    shutil.copyfileobj(source, target)
        return stream.getvalue()
