"""The tables of a web page, which some systems export under the name .xls."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from alphasheet.errors import AlphasheetError
from alphasheet.reading.sheets import NOT_A_GRADEBOOK


@dataclass
class _Cell:
    across: int
    down: int
    texts: list[str] = field(default_factory=list)


@dataclass
class _OpenTable:
    row: list[_Cell] | None = None
    cell: _Cell | None = None


class _Tables(HTMLParser):
    """Collects the rows, with an empty one before each table. A page may leave out </td> and </tr>."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[list[_Cell]] = []
        self._open = [_OpenTable()]  # the innermost last; the first takes rows that are in no table

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        table = self._open[-1]
        if tag == "table":
            self.rows.append([])
            self._open.append(_OpenTable())
        elif tag == "tr":
            table.row, table.cell = [], None
            self.rows.append(table.row)
        elif tag in ("td", "th") and table.row is not None:
            spans = dict(attrs)
            table.cell = _Cell(_span(spans.get("colspan")), _span(spans.get("rowspan")))
            table.row.append(table.cell)

    def handle_endtag(self, tag: str) -> None:
        if tag == "table" and len(self._open) > 1:
            self._open.pop()
        elif tag in ("td", "th", "tr"):
            self._open[-1].cell = None

    def handle_data(self, data: str) -> None:
        if cell := self._open[-1].cell:
            cell.texts.append(data)


def _span(text: str | None) -> int:
    return int(text) if text and re.fullmatch(r"[1-9]\d?", text) else 1


def table_rows(page: str) -> list[list[str | None]]:
    """The page's tables, one under the other."""
    tables = _Tables()
    try:
        tables.feed(page)
        tables.close()
    except (AssertionError, ValueError):  # how html.parser refuses a malformed <![ or an endless &#
        raise AlphasheetError(NOT_A_GRADEBOOK) from None
    rows: list[list[str | None]] = []
    spanned: set[tuple[int, int]] = set()
    for cells in tables.rows:
        row: list[str | None] = []
        for cell in cells:
            while (len(rows), len(row)) in spanned:
                row.append(None)
            spanned.update(
                (len(rows) + i, len(row) + j) for i in range(1, cell.down) for j in range(cell.across)
            )
            row += [" ".join(" ".join(cell.texts).split()) or None] + [None] * (cell.across - 1)
        if row or rows:
            rows.append(row)
    if not rows:
        raise AlphasheetError(NOT_A_GRADEBOOK)
    return rows
