"""One row for each student, of those who have several."""

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.reading.applying.cells import Cells
from alphasheet.reading.grid import MARK, Grid


def own_ids(grid: Grid, ids: list[int]) -> list[int]:
    """Those that are the student's, and do not number the rows or the responses."""
    return [j for j in ids if not (np.diff(grid.lexicon.values[grid.codes[:, j]]) == 1).all()]


def one_attempt(cells: Cells, values: Floats) -> tuple[Ints, Floats]:
    """One row for each student, and its scores. The order is that of an Attempt column, or of the rows."""
    grid, policy = cells.grid, cells.layout.attempts
    who = [*own_ids(grid, cells.having("id")), *cells.having("name")]
    given = ~np.isnan(values)
    student = grid.alike([*who, *cells.having("group")])
    unknown = ~(grid.kinds[:, who] > MARK).any(axis=1) | ~given.any(axis=1)
    student[unknown] = grid.height + np.flatnonzero(unknown)  # each such row stays by itself
    counter = next(iter(cells.having("attempt")), None) if cells.layout.orientation != "long" else None
    order = np.arange(grid.height) if counter is None else np.nan_to_num(grid.values[:, counter])
    if policy == "last":
        order = -order
    elif policy == "best":
        order = -np.nansum(values, axis=1)
    ranked = np.lexsort((order, student))  # by student, and the attempt that counts comes first
    starts = np.flatnonzero(np.diff(student[ranked], prepend=-1))
    values, given = values[ranked], given[ranked]
    if policy == "mean":
        counts = np.add.reduceat(given.astype(int), starts)
        chosen = np.add.reduceat(np.nan_to_num(values), starts) / np.where(counts, counts, np.nan)
    elif cells.layout.orientation != "long":
        chosen = values[starts]
    elif policy == "best":  # in a long table, each item has its own attempts
        chosen = np.fmax.reduceat(values, starts)
    else:  # each item's first score; where there is none, the row of NaN at the end
        firsts = np.minimum.reduceat(np.where(given, np.arange(len(values))[:, None], len(values)), starts)
        chosen = np.take_along_axis(np.vstack([values, values[:1] * np.nan]), firsts, 0)
    in_order = np.argsort(ranked[starts])
    return ranked[starts][in_order], chosen[in_order]
