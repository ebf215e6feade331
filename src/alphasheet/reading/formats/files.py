"""Files as sheets of cell values. A file's kind is told by its content, not by its name."""

from pathlib import Path

from alphasheet.errors import AlphasheetError
from alphasheet.limits import check_unpacked_size
from alphasheet.reading.options import Options
from alphasheet.reading.sheets import NOT_A_GRADEBOOK, Book, Sheet

_ZIP, _COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_OTHER_KINDS = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"\x1f\x8b", b"{\\rtf", b"$FL2", b"\x7fELF")


def read_book(data: bytes, options: Options | None = None) -> Book:
    """The sheets in a file's bytes. Raises AlphasheetError, which does not name the file."""
    if data.startswith(_OTHER_KINDS):
        raise AlphasheetError(NOT_A_GRADEBOOK)
    try:
        if data.startswith((_ZIP, _COMPOUND)):
            from alphasheet.reading.formats.workbooks import read_workbook

            return read_workbook(data)
        from alphasheet.reading.formats.text import read_text

        return read_text(data, (options or Options()).encoding)
    except MemoryError:
        raise AlphasheetError("There is not enough memory to read the file. Analyse it in parts.") from None


def read_sheets(path: Path | str, options: Options | None = None) -> list[Sheet]:
    path = Path(path)
    try:
        check_unpacked_size(path.stat().st_size)
        data = path.read_bytes()
    except OSError as error:
        advice = " For a folder, use alphasheet fill." if path.is_dir() else ""
        raise AlphasheetError(f"The file cannot be opened: {error.strerror}.{advice}") from None
    return read_book(data, options).sheets
