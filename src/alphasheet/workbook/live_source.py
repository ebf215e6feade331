"""The cells that the formulas of a live report read."""

import math
from dataclasses import astuple

import numpy as np

from alphasheet.errors import AlphasheetError
from alphasheet.reading.areas import Area
from alphasheet.reading.cells import CellRule
from alphasheet.reading.ranges import Range, as_scores
from alphasheet.reading.scores import Scores
from alphasheet.reading.sheets import Sheet
from alphasheet.wording import shortened

_MOST_COPIED = 200_000  # cells
_LONGEST_NAME = 160
_NOT_LIVE = "Formulas cannot follow these scores, which are not one block of numbers. Fill without --live."


def cells_of(sheet: Sheet, top: int, left: int, bottom: int, right: int) -> Range:
    rows = [row[left : right + 1] for row in sheet.rows[top : bottom + 1]]
    return Range([[*row, *[None] * (right + 1 - left - len(row))] for row in rows], sheet.name, top, left)


def area_of(cells: Range) -> Area:
    return Area(cells.top, cells.left, cells.top + len(cells.rows) - 1, cells.left + len(cells.rows[0]) - 1)


def original_scores(scores: Scores, sheet: Sheet, area: Area) -> Range | None:
    """The range that a formula reads as the same scores, with the items' names if those are just above it."""
    top, *others = astuple(area)
    candidates = (cells_of(sheet, start, *others) for start in (max(top - 1, 0), top))
    return next((cells for cells in candidates if _reads_as(cells, scores)), None)


def copy_of(scores: Scores, top: int) -> tuple[list[list[object]], Range]:
    """The scores as a plain table from this row on, and the part of it that formulas are to read.

    That is the bare numbers where the table would be read otherwise, as when one item mirrors another.
    """
    if scores.values.size > _MOST_COPIED:
        raise AlphasheetError(_NOT_LIVE)
    rows: list[list[object]] = [["Student", *(shortened(item, _LONGEST_NAME) for item in scores.items)]]
    for case, values in zip(scores.cases, scores.values.tolist(), strict=True):
        # A name must not pass for a score.
        name = shortened(case, _LONGEST_NAME) if CellRule(".").read(case) is None else f"No. {case}"
        rows.append([name, *(None if math.isnan(value) else value for value in values)])
    for cells in (Range(rows, None, top, 0), Range([row[1:] for row in rows[1:]], None, top + 1, 1)):
        if _reads_as(cells, scores):
            return rows, cells
    raise AlphasheetError(_NOT_LIVE)


def _reads_as(cells: Range, scores: Scores) -> bool:
    try:
        return np.array_equal(as_scores(cells).values, scores.values, equal_nan=True)
    except AlphasheetError:
        return False
