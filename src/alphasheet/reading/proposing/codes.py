"""Numbers that may stand for no answer, by the gap between them and their column's scores."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.findings import Finding, Severity
from alphasheet.reading.applying.checks import if_no_answer
from alphasheet.reading.grid import SAMPLE
from alphasheet.wording import listed

_HUGE = (777, 888, 997, 998, 999, 9998, 9999, 99999)
_LARGE = (66, 77, 88, 97, 98, 99, *_HUGE)
_FAR_BELOW = tuple(-code for code in _LARGE)
_BELOW = (-7, -8, -9, *_FAR_BELOW)
_JUST_BELOW = (-1, -2, -3)  # codes only where the scores start at 1
USUAL_CODES = (6, 7, 8, 9, *_LARGE, *_BELOW, *_JUST_BELOW)
_LOWEST_SCORE = -20  # with penalties
_WIDEST_CENTRED = 3  # a scale of −3 to 3
_SLIPS = 0.01  # of a column's cells may be neither a score nor a code
_FEWEST_SCORES = 5  # of a column, to show where its scores end
_FEWEST_FOR_A_DIGIT = 15  # among fewer, a 9 may be apart from the rest by chance


class _Gap(NamedTuple):
    """Between the scores and their codes."""

    top: int  # the highest score
    codes: tuple[int, ...]  # those that are usual above it
    share: float  # of the items must keep to both, since a single digit may be another item's score


_GAPS = (
    _Gap(1, (6, 7, 8, 9, *_LARGE), 0.5),
    _Gap(5, (8, 9, *_LARGE), 0.8),
    _Gap(20, _LARGE, 0),
    _Gap(100, _HUGE, 0),
)


class Coded(NamedTuple):
    column: int
    codes: tuple[float, ...]
    n_cells: int


def extremes(values: Floats) -> tuple[float, float]:
    low, high = (float(pick.reduce(values, axis=None, initial=np.nan)) for pick in (np.fmin, np.fmax))
    return low, high


def missing_codes(values: Floats, ends: tuple[float, float] | None = None) -> Iterator[Coded]:
    """The columns that hold a usual code, well apart from their scores. `ends` are the extremes, if known.

    >>> scores = np.array([[1, 2], [2, -99], [5, 4], [3, 3], [4, 4], [1, 2]], float)
    >>> list(missing_codes(scores))
    [Coded(column=1, codes=(-99.0,), n_cells=1)]
    """
    if not values.size or not _may_hold_codes(values, *(ends or extremes(values))):
        return
    low, high = (pick.reduce(values, axis=0) for pick in (np.fmin, np.fmax))
    sample = values[:: len(values) // SAMPLE + 1]
    scores = np.where(np.isin(sample, USUAL_CODES), np.nan, sample)
    usual_top = np.median(np.fmax.reduce(scores, axis=0, initial=0))
    is_centred = np.fmax.reduce(high) <= -np.fmin.reduce(low) <= _WIDEST_CENTRED
    reaches_zero = np.fmin.reduce(scores, axis=None) < 1
    is_rated = not (is_centred or reaches_zero) and {1, 2} <= set(np.unique(scores).tolist())  # not +4/−1
    below = _BELOW + _JUST_BELOW if is_rated else _BELOW
    suspects = np.isin(low, below)  # the columns that are worth a closer look
    gaps = []
    for gap in _GAPS:
        keep_to_it = np.mean((sample > gap.top) & ~np.isin(sample, gap.codes), axis=0) <= 2 * _SLIPS
        if not gap.share or (keep_to_it.mean() >= gap.share and usual_top > gap.top / 2):
            gaps.append(gap)
            suspects |= keep_to_it & (high >= min(gap.codes))
    for j in np.flatnonzero(suspects).tolist():
        seen, counts = np.unique(values[~np.isnan(values[:, j]), j], return_counts=True)
        coded = np.any([_beyond(gap, seen, counts) for gap in gaps], axis=0)
        for codes, lowest in ((below, 0), (_FAR_BELOW, _LOWEST_SCORE)):
            coded |= np.isin(seen, codes) & (seen[~np.isin(seen, codes)].min(initial=0) >= lowest)
        if coded.any() and counts[~coded].sum() >= _FEWEST_SCORES:
            yield Coded(j, tuple(seen[coded].tolist()), int(counts[coded].sum()))


def _beyond(gap: _Gap, seen: Floats, counts: Ints) -> Bools:
    """Which of a column's values are codes, if its scores end where the gap begins."""
    coded, n = np.isin(seen, gap.codes), counts.sum()
    ends_there = counts[(seen > gap.top) & ~coded].sum() <= _SLIPS * n
    if not gap.share:  # its codes are too large to be taken for scores
        return coded & bool(ends_there)
    are_few = counts[coded].sum() < n / 3 and n >= _FEWEST_FOR_A_DIGIT
    scores_vary = np.count_nonzero(seen <= gap.top) > 1
    return coded & bool(ends_there and are_few and scores_vary)


def _may_hold_codes(values: Floats, low: float, high: float) -> bool:
    """The quick look, at the two extremes and a few rows: most scores lie well short of any code."""
    some = values[:: len(values) // _FEWEST_FOR_A_DIGIT + 1]
    tops = [gap.top for gap in _GAPS if high >= min(gap.codes)]
    short_of_them = tops and 2 * np.count_nonzero(some <= tops[-1]) >= np.count_nonzero(some <= high)
    return bool(short_of_them or low in _BELOW + _JUST_BELOW)


def note(where: str, codes: Sequence[str], items: tuple[str, ...]) -> Finding:
    """For a selection, in which they count."""
    text = (
        f"Counted as scores, though far from the others: {listed(codes)} in {listed(items)}. "
        f"See {where.removesuffix(',')}."
    )
    return Finding("suspect-codes", text, Severity.FAULT, items, (if_no_answer(*codes),))
