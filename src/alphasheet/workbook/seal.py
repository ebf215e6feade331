"""Telling a file that is just as alphasheet wrote it, and so can be written again with nothing lost.

The seal is a defined name that holds what the file was written for and a digest of all its parts.
Saving the file in any program breaks it.
"""

from pathlib import Path
from typing import NamedTuple

from alphasheet.errors import AlphasheetError
from alphasheet.workbook.names import named_text, numbered, text_names
from alphasheet.workbook.stamp import digest
from alphasheet.workbook.workbook_file import WorkbookFile

SEAL = "_alphasheet_seal"


class Seal(NamedTuple):
    owner: str  # with no space in it
    intact: bool


def seal(book: WorkbookFile, owner: str) -> None:
    """Do this after every other change."""
    unseal(book)
    book.set_names(text_names(SEAL, f"{owner} {_digest(book)}"))


def unseal(book: WorkbookFile) -> None:
    book.drop_names(numbered(book.names(), SEAL))


def read_seal(path: Path) -> Seal | None:
    """None if the file is not one that alphasheet wrote."""
    if path.suffix.lower() not in (".xlsx", ".xlsm"):
        return None
    try:
        if not path.is_file():  # reading a pipe would never end
            return None
        book = WorkbookFile(path.read_bytes())
    except (AlphasheetError, OSError):
        return None
    owner, _, expected = named_text(book.names(), SEAL).partition(" ")
    unseal(book)
    return Seal(owner, expected == _digest(book)) if owner else None


def _digest(book: WorkbookFile) -> str:
    return digest(f"{name} {checksum}" for name, checksum in book.package.checksums().items())
