"""Numbers that stand for no answer, known by the gap between them and their column's scores."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.findings import Finding, Remedy
from alphasheet.reading.grid import SAMPLE
from alphasheet.wording import listed

NO_CODES = "none"  # as the missing marks: every number is a score
_HUGE = (997, 998, 999, 9998, 9999, 99999, 777, 888)
_LARGE = (66, 77, 88, 97, 98, 99, *_HUGE)
# The highest score, the codes that are usual above it, and the share of the items that must keep to both.
_ABOVE = ((1, (6, 7, 8, 9, *_LARGE), 0.5), (5, (8, 9, *_LARGE), 0.8), (20, _LARGE, 0), (100, _HUGE, 0))
_FAR_BELOW = (-7, -8, -9, *(-code for code in _LARGE))
_JUST_BELOW = (-1, -2, -3)  # codes only where the scores start at 1
_ALL = (6, 7, 8, 9, *_LARGE, *_FAR_BELOW, *_JUST_BELOW)
_FEWEST_SCORES = 5  # of a column, to show where its scores end
_FEWEST_FOR_A_DIGIT = 15  # among fewer, a 9 may be apart from the rest by chance


class Coded(NamedTuple):
    column: int
    codes: tuple[float, ...]
    n_cells: int


def missing_codes(values: Floats) -> Iterator[Coded]:
    """
    >>> scores = np.array([[1, 2], [2, -99], [5, 4], [3, 3], [4, 4], [1, 2]], float)
    >>> list(missing_codes(scores))
    [Coded(column=1, codes=(-99.0,), n_cells=1)]
    """
    if not values.size or not may_hold_codes(values):
        return
    low, high = (pick.reduce(values, axis=0) for pick in (np.fmin, np.fmax))
    sample = values[:: len(values) // SAMPLE + 1]
    scores = np.where(np.isin(sample, _ALL), np.nan, sample)
    usual_top = np.median(np.fmax.reduce(scores, axis=0, initial=0))
    keeping = [(~(sample > top) | np.isin(sample, codes)).all(axis=0) for top, codes, _ in _ABOVE]
    bipolar = np.fmin.reduce(scores, axis=None) < 1 or np.fmax.reduce(high) <= -np.fmin.reduce(low) <= 3
    suspects = np.isin(low, _FAR_BELOW + _JUST_BELOW)
    for (_, codes, share), own in zip(_ABOVE, keeping, strict=True):
        suspects |= own & np.isin(high, codes) & (own.mean() >= share)
    for j in np.flatnonzero(suspects).tolist():
        seen, counts = np.unique(values[~np.isnan(values[:, j]), j], return_counts=True)
        coded = np.zeros(len(seen), bool)
        for (top, codes, share), own in zip(_ABOVE, keeping, strict=True):
            above = seen > top
            if (
                np.isin(seen[above], codes).all()
                and own.mean() >= share
                and (share == 0 or usual_top > top / 2)
            ):
                rare = 3 * counts[above].sum() < counts.sum() >= _FEWEST_FOR_A_DIGIT and len(seen[~above]) > 1
                coded |= above if share == 0 or rare else False
        below = seen < 0
        if np.isin(seen[below], (*_FAR_BELOW, *(() if bipolar else _JUST_BELOW))).all():
            coded |= below
        elif seen[~np.isin(seen, _FAR_BELOW[3:])].min(initial=0) >= -_ABOVE[2][0]:
            coded |= np.isin(seen, _FAR_BELOW[3:])
        if coded.any() and counts[~coded].sum() >= _FEWEST_SCORES:
            yield Coded(j, tuple(seen[coded].tolist()), int(counts[coded].sum()))


def may_hold_codes(values: Floats) -> bool:
    """The quick look, at the two extremes and a few rows: most scores lie well short of any code."""
    low, high = (float(pick.reduce(values, axis=None)) for pick in (np.fmin, np.fmax))
    if low in _FAR_BELOW + _JUST_BELOW:
        return True
    some = values[:: len(values) // _FEWEST_FOR_A_DIGIT + 1]
    tops = [top for top, codes, _ in _ABOVE if high >= min(codes)]
    return bool(tops and 2 * np.count_nonzero(some <= tops[-1]) >= np.count_nonzero(some <= high))


def shown(codes: set[float]) -> tuple[str, ...]:
    return tuple(f"{code:g}" for code in sorted(codes))


def note(codes: set[float], items: tuple[str, ...]) -> Finding:
    text = f"Not counted, as codes for no answer: {listed(shown(codes))} in {listed(items)}."
    return Finding(
        "missing-codes", text, items=items, remedies=(Remedy("If they are scores", "missing", (NO_CODES,)),)
    )
