"""Text files: delimited tables, and the web pages that some systems export under the name .xls."""

import csv
import io
import re
from collections import Counter

from charset_normalizer import from_bytes

from alphasheet.errors import AlphasheetError
from alphasheet.limits import MAX_CASES, MAX_CELLS
from alphasheet.reading.sheets import NOT_A_GRADEBOOK, Book, Sheet

# What spreadsheets save in. Other Latin code pages are too like cp1252 to tell from a few names.
_ENCODINGS = [
    *("utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be"),
    *("cp1252", "cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "cp949"),
]
_SEPARATORS = "\t;|, "  # the first wins a tie
_UNSPLIT = re.compile(r"[\t;|]|,.*,")
_DIGITS = re.compile(r"[-\d.,]+|NA")
_CONTROL = re.compile("[\x01-\x08\x0e-\x19]")
_END = "\x03"
_SPARE_LINES = 1_000  # titles, headers and summaries around the students


def read_text(data: bytes, encoding: str | None) -> Book:
    text = _decode(data, encoding).lstrip("\ufeff")
    if not text.strip():
        raise AlphasheetError("The file is empty.")
    if len(_CONTROL.findall(text[:4000])) > 5:
        raise AlphasheetError(NOT_A_GRADEBOOK)
    if re.match(r"\s*<(?:[?!]|(?:html|head|meta|body|table|div|style)\b)", text, re.IGNORECASE):
        return Book("html", [Sheet(None, _html_rows(text))])
    return Book("text", [Sheet(None, _delimited_rows(text))])


def _decode(data: bytes, encoding: str | None) -> str:
    if encoding:
        try:
            return data.decode(encoding)
        except (LookupError, ValueError):
            raise AlphasheetError(f'The file cannot be read in the encoding "{encoding}".') from None
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=99)
    if not readings:
        raise AlphasheetError(NOT_A_GRADEBOOK)
    return str(
        min(readings, key=lambda reading: "utf_8" not in reading.could_be_from_charset or b"\0" in data[:4])
    )


def _delimited_rows(text: str) -> list[list[str | None]]:
    if named := re.match(r'"?sep=(.)"?[\r\n]+', text, re.IGNORECASE):
        separator, text = named[1], text[named.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda each: _clean_cells(text[:50_000], each))
    if text.count(separator) > 2 * MAX_CELLS:
        raise AlphasheetError(f"The file has more than {MAX_CELLS:,} cells, the limit. Analyse it in parts.")
    text = text.rstrip("\r\n\x1a" + separator)
    # A quotation mark that is never closed takes in the rest of the file, and the end mark with it.
    lines = csv.reader(io.StringIO(f"{text}\n{_END}", newline=""), delimiter=separator, skipinitialspace=True)
    shared: dict[str, str | None] = {"": None}  # one object for each distinct text keeps memory low
    rows = []
    try:
        for line in lines:
            rows.append(list(map(shared.setdefault, line, line)))
            if len(rows) > MAX_CASES + _SPARE_LINES and any(line):
                raise AlphasheetError(
                    f"The file has more than {MAX_CASES:,} rows, the limit. Analyse it in parts."
                )
    except csv.Error:
        rows.append([])
    if rows.pop() != [_END]:
        raise AlphasheetError(
            f'Row {len(rows) + 1} opens a quotation mark (") that is never closed. Remove it.'
        )
    if separator == " " and len(rows) > 1 and len(rows[0]) == len(rows[1]) - 1:
        rows[0].insert(0, None)  # R writes no heading over the names of the rows
    return rows


def _clean_cells(sample: str, separator: str) -> int:
    """How many cells a separator frees of other separators, in rows of equal length."""
    lines = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
    cells: Counter[int] = Counter()
    for _, line in zip(range(40), lines, strict=False):
        if len(line) > 1:
            if separator == " ":
                cells[len(line)] += sum(
                    bool(_DIGITS.fullmatch(cell)) and not _UNSPLIT.search(cell) and cell[-1] != ","
                    for cell in line
                )
            else:
                cells[len(line)] += len(line) - sum(map(bool, map(_UNSPLIT.search, line)))
    return max(cells.values(), default=0)


def _html_rows(text: str) -> list[list[str | None]]:
    """The page's tables, one under the other."""
    from lxml import etree

    page = etree.fromstring(text.encode(), etree.HTMLParser(encoding="utf-8"))
    rows: list[list[str | None]] = []
    spanned: set[tuple[int, int]] = set()
    for tag in () if page is None else page.iter("table", "tr"):
        row: list[str | None] = []
        for cell in tag.iterchildren("td", "th"):
            while (len(rows), len(row)) in spanned:
                row.append(None)
            across, down = (
                int(span) if re.fullmatch(r"[1-9]\d?", span := cell.get(name, "")) else 1
                for name in ("colspan", "rowspan")
            )
            spanned.update((len(rows) + i, len(row) + j) for i in range(1, down) for j in range(across))
            row += [" ".join(" ".join(map(str, cell.itertext())).split()) or None] + [None] * (across - 1)
        if row or rows:
            rows.append(row)
    if not rows:
        raise AlphasheetError(NOT_A_GRADEBOOK)
    return rows
