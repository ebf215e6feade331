"""The cells of a text, .xls or .ods file as a new workbook, which a report can then be added to."""

import re
from collections.abc import Sequence
from contextlib import closing
from types import SimpleNamespace
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell

from alphasheet.errors import AlphasheetError
from alphasheet.reading.cells import CellRule, label
from alphasheet.workbook.contents import Contents
from alphasheet.workbook.marks import set_mark
from alphasheet.workbook.save import start_rows, to_bytes
from alphasheet.workbook.style import Look, put, set_widths
from alphasheet.workbook.titles import cut

MAX_ROWS, MAX_COLUMNS = 1_048_576, 16_384
_LONGEST_TEXT = 32_767
_PLAIN = Look(color="000000", valign="bottom")
# No leading zero, and few enough digits to be shown in full: anything else may be an id.
_NUMBER = re.compile(r"(?:0|-?[1-9]\d{0,10}|-0(?=[.,]))(?:([.,])\d+)?", re.ASCII)

Rows = Sequence[Sequence[object]]


class DataCopy:
    def __init__(self) -> None:
        self._workbook = Workbook(write_only=True)  # rows become XML at once, however many there are

    def add(self, title: str, rows: Rows, *, hidden: bool = False, mark: str | None = None) -> None:
        if len(rows) > MAX_ROWS or max(map(len, rows), default=0) > MAX_COLUMNS:
            raise AlphasheetError(
                f"The data has more than the {MAX_ROWS:,} rows or {MAX_COLUMNS:,} columns that a sheet can "
                "hold. Use alphasheet report on it, or split it."
            )
        sheet = self._workbook.create_sheet(title)
        sheet.sheet_state = "hidden" if hidden else "visible"
        if mark:
            set_mark(sheet, mark)
        set_widths(sheet, _widths(rows[:50]))
        start_rows(sheet)
        streamed: Any = SimpleNamespace(cell=lambda *_: WriteOnlyCell(sheet))

        def as_text(text: object) -> object:
            return put(streamed, 1, 1, cut(str(text), _LONGEST_TEXT), _PLAIN)

        with closing(sheet):
            for row in rows:
                sheet.append([as_text(cell) if _needs_care(cell) else cell for cell in row])

    def finish(self) -> Contents:
        return Contents(to_bytes(self._workbook))


def with_numbers(rows: Rows, decimal: str | None = None) -> Rows:
    """The cells of a text file, with numbers for the texts that are plainly numbers."""
    texts = {cell for row in rows for cell in row if isinstance(cell, str)}
    rule = CellRule(decimal or CellRule.for_columns([list(texts)]).decimal)
    numbers: dict[object, object] = {}
    for text in texts:
        found = _NUMBER.fullmatch(text.strip())
        is_label = found and found[1] and text.endswith("0") and text[:-1] in texts  # items 1.1 and 1.10
        if found and found[1] in (None, rule.decimal or ".") and not is_label:
            numbers[text] = rule.read(text)
    return [[numbers.get(cell, cell) for cell in row] for row in rows]


def _needs_care(cell: object) -> bool:
    """Text that openpyxl would take for a formula or an error, or that a cell may not be able to hold."""
    return isinstance(cell, str) and (
        cell.startswith(("=", "+", "-", "@", "#")) or not cell.isprintable() or 2 * len(cell) > _LONGEST_TEXT
    )


def _widths(rows: Rows) -> list[float]:
    widths = [9.0] * max(map(len, rows), default=0)
    for row in rows:
        for column, cell in enumerate(row):
            length = 19 if hasattr(cell, "hour") else len(label(cell))
            widths[column] = max(widths[column], min(length + 2, 32))
    return widths
