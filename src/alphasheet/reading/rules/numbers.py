"""What the numbers in a column say about it."""

import numpy as np
from numpy.typing import NDArray

from alphasheet.arrays import Bools, Floats, Ints

_STEPS = np.array([1, 0.5, 0.25, 0.1, 0.05, 0.01, 1e-3, 1e-4, 1e-5, 1e-6])


def spread_evenly(n_rows: int, most: int = 300) -> Ints:
    """Enough rows to judge a column by."""
    return np.arange(n_rows) if n_rows <= most else np.linspace(0, n_rows - 1, most).astype(np.intp)


def n_distinct(numbers: NDArray[np.integer]) -> int:
    return int(np.count_nonzero(np.diff(np.sort(numbers)))) + bool(len(numbers))


def rounding_step(values: Floats) -> float:
    """The coarsest usual unit that all the values are multiples of.

    >>> rounding_step(np.array([2.5, 7, np.nan])), rounding_step(np.array([2.37, 1]))
    (0.5, 0.01)
    """
    multiples = np.clip(values[~np.isnan(values)], -1e12, 1e12)[:, None] / _STEPS
    whole = (abs(multiples - multiples.round()) < 1e-4).all(axis=0)
    return float(_STEPS[whole.argmax()]) if whole.any() else 1e-7


def correlation(x: Floats, y: Floats) -> float:
    """Pearson's r over the rows that have both; 0 where it is undefined."""
    both = ~np.isnan(x + y)
    if both.sum() < 3:
        return 0.0
    x, y = x[both] - x[both].mean(), y[both] - y[both].mean()
    spread = float(np.linalg.norm(x)) * float(np.linalg.norm(y))
    return float(x @ y) / spread if spread > 0 else 0.0


def ability(values: Floats) -> Floats:
    """Each student's mean standing on these columns."""
    present = ~np.isnan(values)
    zeroed = np.where(present, values, 0)
    centred = (zeroed - zeroed.sum(axis=0) / np.maximum(present.sum(axis=0), 1)) * present
    spread = np.linalg.norm(centred, axis=0)
    answered = present.sum(axis=1)
    return np.asarray(
        (centred / np.where(spread > 0, spread, 1)).sum(axis=1) / np.where(answered, answered, np.nan)
    )


def counts_the_rows(column: Floats, fewest: int = 8) -> bool:
    """Whether the numbers mostly go up by one, or are 1 to n in some order."""
    seen = column[~np.isnan(column)]
    if len(seen) < fewest or (seen % 1).any():
        return False
    if np.mean(np.diff(seen) == 1) >= 0.7 and len(np.unique(seen)) >= fewest:
        return True
    return len(seen) >= 12 and len(np.unique(seen)) == len(seen) and bool(np.ptp(seen) < 1.2 * len(seen))


def identifiers(values: Floats, numeric: Bools, may_count: bool = True) -> Bools:
    """The columns that number the students: far larger than any score, or a count where the rest are not."""
    found = np.zeros(len(numeric), bool)
    at = np.flatnonzero(numeric)
    if len(at) < 2:
        return found
    highest = np.fmax.reduce(abs(values[:, at]), axis=0)
    lowest = np.fmin.reduce(values[:, at], axis=0)
    usual = np.sort(highest)[(len(at) - 1) // 3]
    for j in at[(lowest >= 1000) & (lowest > 8 * usual)].tolist():
        found[j] = len(np.unique(values[:, j])) > min(2, len(values) / 4)
    edges = dict.fromkeys([*at[:3].tolist(), int(at[-1])])
    counting = [j for j in edges if not found[j] and counts_the_rows(values[:, j])]
    if may_count and len(counting) < len(edges) - found[list(edges)].sum() and len(counting) <= 2:
        found[counting] = True
    return found
