"""The cells of a text, .xls or .ods file as a new workbook, which a report can then be added to."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta

from alphasheet.errors import AlphasheetError
from alphasheet.limits import SHEET_COLUMNS, SHEET_ROWS
from alphasheet.reading.cells import CellRule, label
from alphasheet.reading.codebook import codebook
from alphasheet.reading.options import Options
from alphasheet.reading.own_sheets import REPORT_MARK
from alphasheet.reading.sheets import Book, Sheet
from alphasheet.workbook.canvas import Canvas, state_of
from alphasheet.workbook.graft import graft
from alphasheet.workbook.style import Look
from alphasheet.workbook.titles import free_title
from alphasheet.workbook.workbook_file import WorkbookFile

_PLAIN = Look(color="000000", valign="bottom")
_FORMATS = {datetime: "yyyy-mm-dd h:mm:ss", date: "yyyy-mm-dd", time: "h:mm:ss", timedelta: "[h]:mm:ss"}
_LOOKS = {kind: _PLAIN.but(number_format=code) for kind, code in _FORMATS.items()}
_TEXT = _PLAIN.but(number_format="@")  # so that it is still text after someone edits the cell
# No leading zero, and few enough digits to be shown in full: anything else may be an id.
_NUMBER = re.compile(r"(?:0|-?[1-9]\d{0,10}|-0(?=[.,]))(?:([.,])\d+)?", re.ASCII)

Rows = Sequence[Sequence[object]]
OutputSheets = dict[str | None, Sheet]  # each sheet as the output has it, by its name in the input


def data_copy(read: Book, options: Options) -> tuple[WorkbookFile, OutputSheets]:
    """Earlier reports stay behind in the input. The workbook opens on the sheet that is added next."""
    canvases: list[Canvas] = []
    copies: OutputSheets = {}
    copied = [sheet for sheet in read.sheets if sheet.mark != REPORT_MARK]
    if read.kind in ("spss", "stata"):
        copied.append(codebook(copied[0]))
    for sheet in copied:
        title = free_title(sheet.name or "Data", (canvas.title for canvas in canvases))
        rows = with_numbers(sheet.rows, options.decimal) if read.kind in ("text", "html") else sheet.rows
        canvases.append(_copy(title, rows, sheet))
        copies[sheet.name] = replace(sheet, name=title, rows=rows, formulas={})
    book = WorkbookFile.new(active=len(canvases))
    graft(book, canvases, [canvas.title for canvas in canvases])
    return book, copies


def _copy(title: str, rows: Rows, sheet: Sheet) -> Canvas:
    if len(rows) > SHEET_ROWS or max(map(len, rows), default=0) > SHEET_COLUMNS:
        raise AlphasheetError(
            f"The data has more than the {SHEET_ROWS:,} rows or {SHEET_COLUMNS:,} columns that a sheet can "
            "hold. Use alphasheet report on it, or split it."
        )
    canvas = Canvas(title, sheet.mark, state=state_of(sheet), has_grid=True)
    canvas.rows, canvas.widths = (
        [row if isinstance(row, list) else list(row) for row in rows],
        _widths(rows[:50]),
    )
    canvas.looks = [looks if any(looks) else [] for looks in (list(map(_look, row)) for row in rows)]
    return canvas


def _look(cell: object) -> Look | None:
    if isinstance(cell, str):
        return _TEXT if cell[1:2] and cell[0] in "=+-@" and len(cell) < 256 else None  # longer shows as ####
    return _LOOKS.get(type(cell))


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


def _widths(rows: Rows) -> list[float]:
    widths = [9.0] * max(map(len, rows), default=0)
    for row in rows:
        for column, cell in enumerate(row):
            length = 19 if hasattr(cell, "hour") else len(label(cell))
            widths[column] = max(widths[column], min(length + 2, 32))
    return widths
