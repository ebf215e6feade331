"""Columns of numbers that number the students."""

import numpy as np

from alphasheet.arrays import Bools, Floats, is_fractional
from alphasheet.reading.grid import Grid
from alphasheet.reading.proposing.regions import LABEL_COLUMNS

_SMALLEST_ID = 1_000  # marks seldom pass this
_FAR_LARGER = 8  # times the items' highest scores
_MOSTLY_RISING = 0.7  # of the steps from row to row: a class list has gaps, and starts again for each class
_FEWEST_COUNTED = 8  # rows, or scores could count up by chance


def counts_the_rows(column: Floats, fewest: int = _FEWEST_COUNTED) -> bool:
    """Whether the numbers mostly go up by one, or are 1 to n in some order."""
    seen = column[~np.isnan(column)]
    if len(seen) < fewest or is_fractional(seen).any():
        return False
    different = len(np.unique(seen))
    if np.mean(np.diff(seen) == 1) >= _MOSTLY_RISING and different >= fewest:
        return True
    return different == len(seen) > 2 * _FEWEST_COUNTED and bool(np.ptp(seen) * _MOSTLY_RISING < len(seen))


def far_larger(grid: Grid) -> Bools:
    """The columns whose numbers mostly lie far above the scores in the others."""
    found, at = np.zeros(grid.width, bool), np.flatnonzero(grid.numeric)
    if len(at) > 1:
        ordered = np.sort(abs(grid.values[:, at]), axis=0)
        last = np.maximum(np.count_nonzero(~np.isnan(ordered), axis=0) - 1, 0)  # the blanks come after it
        highest, middle = ordered[[last, last // 2], np.arange(len(at))]
        usual = np.sort(highest)[(len(at) - 1) // 3]  # the lower third: totals may be many, but not most
        found[at] = (middle >= _SMALLEST_ID) & (middle > _FAR_LARGER * usual)
    return found


def identifiers(grid: Grid) -> Bools:
    """Far larger than any score; or counting the rows, at either end, where other columns do not."""
    found = far_larger(grid) & (grid.distinct > 2)
    at = np.flatnonzero(grid.numeric & ~found).tolist()
    ends = {*at[:LABEL_COLUMNS], *at[-1:]}
    counting = [j for j in ends if counts_the_rows(grid.values[:, j])]
    if len(counting) < min(len(ends), LABEL_COLUMNS):  # else the students are merely sorted by their scores
        found[counting] = True
    return found
