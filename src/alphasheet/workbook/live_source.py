"""The cells that the formulas of a live report read."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from openpyxl.utils import absolute_coordinate, quote_sheetname
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.worksheet import Worksheet

from alphasheet.errors import AlphasheetError
from alphasheet.reading.cells import CellRule, label
from alphasheet.reading.ranges import Range, as_scores
from alphasheet.reading.scores import Scores
from alphasheet.report.model import Report
from alphasheet.workbook import style
from alphasheet.workbook.report_page import shortened

_MOST_COPIED = 200_000  # cells
_NOT_LIVE = "Formulas cannot follow these scores, which are not one block of numbers. Fill without --live."


@dataclass(frozen=True)
class Source:
    """A table, and where it lies in the workbook that gets its report."""

    scores: Scores
    report: Report
    sheet: str
    rows: Sequence[Sequence[object]]  # all of that sheet's
    area: tuple[int, int, int, int] | None  # top, left, bottom and right of the scores alone, from 0

    def cells(self, top: int, left: int, bottom: int, right: int) -> Range:
        rows = [row[left : right + 1] for row in self.rows[top : bottom + 1]]
        return Range([[*row, *[None] * (right + 1 - left - len(row))] for row in rows], self.sheet, top, left)


def reference(cells: Range) -> str:
    bottom, right = cells.top + len(cells.rows), cells.left + len(cells.rows[0])
    area = CellRange(None, cells.left + 1, cells.top + 1, right, bottom)
    return f"{quote_sheetname(cells.sheet or '')}!{absolute_coordinate(area.coord)}"


def their_scores(source: Source) -> Range | None:
    """The range that a formula reads as the same scores, with the items' names if those are just above it."""
    if source.area is None:
        return None
    top, *others = source.area
    candidates = (source.cells(start, *others) for start in (max(top - 1, 0), top))
    return next((cells for cells in candidates if _reads_as(cells, source.scores)), None)


def _reads_as(cells: Range, scores: Scores) -> bool:
    try:
        return np.array_equal(as_scores(cells).values, scores.values, equal_nan=True)
    except AlphasheetError:
        return False


def their_names(source: Source, scores: Range) -> Range | None:
    """The column beside the scores that names most of the students."""
    cases, bottom = set(source.scores.cases), scores.top + len(scores.rows) - 1
    words = cases.union(*map(str.split, cases))  # a name may be put together from several columns

    def named(column: Range) -> int:
        return len({label(cell) for (cell,) in column.rows} & words)

    columns = [source.cells(scores.top, left, bottom, left) for left in range(scores.left)]
    return max(filter(named, columns), key=named, default=None)


def copy_scores(scores: Scores, sheet: Worksheet, top: int, left: int) -> Range:
    """Write the scores as a plain table from this cell, counting from 1."""
    if scores.values.size > _MOST_COPIED:
        raise AlphasheetError(_NOT_LIVE)
    rows: list[list[object]] = [["Student", *map(shortened, scores.items)]]
    for case, values in zip(scores.cases, scores.values.tolist(), strict=True):
        # A name must not pass for a score.
        name = shortened(case) if CellRule(".").read(case) is None else f"No. {case}"
        rows.append([name, *(None if math.isnan(value) else value for value in values)])
    for i, row in enumerate(rows):
        for j, value in enumerate(row):
            style.put(sheet, top + i, left + j, value, style.INPUT if i and j else style.LABEL)
    cells = Range(rows, sheet.title, top - 1, left - 1)
    if not _reads_as(cells, scores):
        raise AlphasheetError(_NOT_LIVE)
    return cells
