"""Text files: delimited tables, and the web pages that some systems export under the name .xls."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator

import chardet

from alphasheet.errors import AlphasheetError
from alphasheet.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, check_extent
from alphasheet.reading.formats.web_pages import table_rows
from alphasheet.reading.sheets import NOT_A_GRADEBOOK, Book, Sheet

# Unicode, and the code pages in which Windows saves CSV files.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258"),
    *("cp874", "cp932", "gb18030", "cp949", "cp950"),
)
_FIRST_LINES = 50  # a class; of the later lines, only those with a byte beyond ASCII tell anything new
_SEPARATORS = "\t;|, "  # the first wins a tie
_UNSPLIT = re.compile(r"[\t;|]|,.*,")
_DIGITS = re.compile(r"[-\d.,]+|NA")
_CONTROL = re.compile("[\x01-\x08\x0e-\x19]")
_OPENING, _STRAY_CONTROLS = 4000, 5  # with more control characters in so many, the file is no text
_QUOTED = re.compile(r'"[^"]*"?')
_SAMPLE = 50_000  # characters from which the separator is told
_LINES_JUDGED = 40  # of those
_PROSE = 200  # characters, from which on a quoted cell is prose, whose spaces and commas are no evidence
_END = "\x03"
# The most that the csv module takes on Windows. Its own limit stops at a long essay.
_LONGEST_CELL = 2**31 - 1


def read_text(data: bytes, encoding: str | None) -> Book:
    encoding = encoding or detect_encoding(data)
    if not encoding:
        raise AlphasheetError(NOT_A_GRADEBOOK)
    try:
        text = data.decode(encoding).lstrip("\ufeff")
    except (LookupError, ValueError):
        raise AlphasheetError(f'The file cannot be read in the encoding "{encoding}".') from None
    if not text.strip():
        raise AlphasheetError("The file is empty.")
    if len(_CONTROL.findall(text[:_OPENING])) > _STRAY_CONTROLS:
        raise AlphasheetError(NOT_A_GRADEBOOK)
    if re.match(r"\s*<(?:[?!]|(?:html|head|meta|body|table|div|style)\b)", text, re.IGNORECASE):
        return Book("html", [Sheet(None, table_rows(text))], encoding)
    return Book("text", [Sheet(None, _delimited_rows(text))], encoding)


def detect_encoding(data: bytes) -> str | None:
    cells = distinct_cells(data)
    found = chardet.detect(cells, include_encodings=ENCODINGS, prefer_superset=True, max_bytes=len(cells) + 1)
    return found["encoding"]


def distinct_cells(data: bytes) -> bytes:
    """What the encoding is told from. Answers that recur in every row would drown a few accented names."""
    seen: set[bytes] = set()
    lines = []
    for i, line in enumerate(data.splitlines()):
        if i < _FIRST_LINES or not line.isascii():
            cells = [cell for cell in dict.fromkeys(re.split(rb"[\t;|,]", line)) if cell not in seen]
            seen.update(cells)
            if cells:
                lines.append(b" ".join(cells))
    return b"\n".join(lines)


def _delimited_rows(text: str) -> list[list[str | None]]:
    csv.field_size_limit(_LONGEST_CELL)
    if named := re.match(r'"?sep=(.)"?[\r\n]+', text, re.IGNORECASE):
        separator, text = named[1], text[named.end() :]
    else:
        sample = _QUOTED.sub(lambda cell: cell[0] if len(cell[0]) < _PROSE else "text", text[:_SAMPLE])
        separator = max(_SEPARATORS, key=lambda each: _clean_cells(sample, each))
    if text.count(separator) > 2 * MAX_CELLS:
        raise AlphasheetError(f"The file has more than {MAX_CELLS:,} cells, the limit. Analyse it in parts.")
    text = text.rstrip("\r\n\x1a" + separator)

    def lines() -> Iterator[list[str]]:
        # A quotation mark that is never closed takes in the rest of the file, and the end mark with it.
        return csv.reader(
            io.StringIO(f"{text}\n{_END}", newline=""), delimiter=separator, skipinitialspace=True
        )

    if max(text.count("\n"), text.count("\r")) >= MAX_ROWS:
        check_extent(sum(1 for _ in lines()) - 1, 0)
    shared: dict[str, str | None] = {"": None}  # one object for each distinct text keeps memory low
    rows = []
    for line in lines():
        if len(line) > MAX_COLUMNS and any(line[MAX_COLUMNS:]):
            check_extent(1, len(line))
        rows.append(list(map(shared.setdefault, line, line)))
    if rows.pop() != [_END]:
        raise AlphasheetError(
            f'Row {len(rows) + 1} opens a quotation mark (") that is never closed. Remove it.'
        )
    if _has_row_names(rows):
        rows[0].insert(0, None)
    return rows


def _has_row_names(rows: list[list[str | None]]) -> bool:
    """R writes no heading over the names of the rows, which all differ."""
    body = [row for row in rows[1:] if row]
    return (
        len(body) > 1
        and len(rows[0]) > 1
        and all(len(row) == len(rows[0]) + 1 for row in body[:-1])
        and any(row[-1] for row in body[:-1])  # else each line merely ends in a separator
        and len({row[0] for row in body}) == len(body)
    )


def _clean_cells(sample: str, separator: str) -> int:
    """How many cells a separator frees of other separators, in rows of equal length."""
    lines = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
    cells: Counter[int] = Counter()
    for line in itertools.islice(lines, _LINES_JUDGED):
        if len(line) > 1:
            if separator == " ":
                cells[len(line)] += sum(
                    bool(_DIGITS.fullmatch(cell)) and not _UNSPLIT.search(cell) and cell[-1] != ","
                    for cell in line
                )
            else:
                cells[len(line)] += len(line) - sum(map(bool, map(_UNSPLIT.search, line)))
    return max(cells.values(), default=0)
