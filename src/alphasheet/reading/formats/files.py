"""Files as sheets of cell values. A file's kind is told by its content, not by its name."""

import re
from pathlib import Path

from alphasheet.errors import AlphasheetError
from alphasheet.limits import check_unpacked_size
from alphasheet.progress import step
from alphasheet.reading.codebook import with_codebook
from alphasheet.reading.options import Options
from alphasheet.reading.sheets import NOT_A_GRADEBOOK, Book, Sheet

_ZIP, _COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_OTHER_KINDS = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"\x1f\x8b", b"{\\rtf", b"\x7fELF")
_SPSS = (b"$FL2", b"$FL3")
# From format 117 on; or the number of an earlier format, the byte order and a file type of 1.
_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")
_NEEDS_INSTALLING = (
    "SPSS and Stata files cannot be read here. Install alphasheet and open the file with "
    '"alphasheet open", or export it as CSV.'
)


@step("reading the file")
def read_book(data: bytes, options: Options | None = None) -> Book:
    """The sheets in a file's bytes. Raises AlphasheetError, which does not name the file."""
    if data.startswith(_OTHER_KINDS):
        raise AlphasheetError(NOT_A_GRADEBOOK)
    encoding = options.encoding if options else None
    try:
        if data.startswith(_SPSS) or _STATA.match(data):
            try:
                from alphasheet.reading.formats.variables import read_variables
            except ImportError:  # pyreadstat has no wheel for a browser
                raise AlphasheetError(_NEEDS_INSTALLING) from None
            return read_variables(data, "spss" if data.startswith(_SPSS) else "stata", encoding)
        if data.startswith((_ZIP, _COMPOUND)):
            from alphasheet.reading.formats.workbooks import read_workbook

            book = read_workbook(data)
            return Book(book.kind, with_codebook(book.sheets))
        from alphasheet.reading.formats.text import read_text

        return read_text(data, encoding)
    except MemoryError:
        raise AlphasheetError("There is not enough memory to read the file. Analyse it in parts.") from None


def file_bytes(path: Path) -> bytes:
    try:
        check_unpacked_size(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        advice = " For a folder, use alphasheet fill." if path.is_dir() else ""
        raise AlphasheetError(f"The file cannot be opened: {error.strerror}.{advice}") from None


def read_sheets(path: Path | str, options: Options | None = None) -> list[Sheet]:
    return read_book(file_bytes(Path(path)), options).sheets
