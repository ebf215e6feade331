"""Scores that lie far from all the others on their item, and so may have been mistyped."""

from typing import NamedTuple

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.core.products import margins
from alphasheet.reading.scores import Scores, as_answered
from alphasheet.report.analysis import Analysis, once

# A doubled digit, such as 55 among 1 to 5, lies over four ranges beyond the other scores. That range means
# little unless it comes from about ten scores of three values.
_WILD_RANGES, _SCORES_FOR_A_RANGE, _VALUES_FOR_A_RANGE = 4, 10, 3
_RARE = 0.1  # of an item's scores; more that are alike are how it is marked, as with 0, 1 or all 10 points


class Outlier(NamedTuple):
    column: int
    score: float  # as it was typed, before any reversal
    rows: Ints  # that have it
    is_wild: bool  # it is negative, or above the others; a low mark may well have been earned


@once
def outliers(analysis: Analysis) -> list[Outlier]:
    typed, found = as_answered(analysis.scores).values, []
    items = list(margins(typed))
    usual_range = float(np.median([np.ptp(scores) for scores, _ in items if len(scores) > 1]))
    for j, (scores, counts) in enumerate(items):
        if len(scores) < 2 or counts.sum() < _SCORES_FOR_A_RANGE:
            continue
        low, high = float(scores[0]), float(scores[-1])
        if _may_doubt_highest(analysis.scores, j, high) and _stands_apart(
            scores[::-1], counts[::-1], usual_range
        ):
            found.append(Outlier(j, high, np.flatnonzero(typed[:, j] == high), is_wild=True))
        if _stands_apart(scores, counts, usual_range) and (
            low < 0 or _may_doubt_low_mark(analysis.scores, j, counts)
        ):
            found.append(Outlier(j, low, np.flatnonzero(typed[:, j] == low), is_wild=low < 0))
    return found


def wild_scores(analysis: Analysis) -> list[Outlier]:
    return [each for each in outliers(analysis) if each.is_wild]


def _may_doubt_highest(scores: Scores, column: int, highest: float) -> bool:
    """Not if it gives no points, is a bonus, or is within a stated maximum."""
    # Reversing an item gives it a maximum, which may be just that score.
    is_stated = scores.items[column] not in scores.reversed
    maximum = scores.maxima[column] if scores.maxima is not None and is_stated else np.nan
    return not (highest <= 0 or maximum == 0 or highest <= maximum)


def _may_doubt_low_mark(scores: Scores, column: int, counts: Ints) -> bool:
    """Not if many have it, or if it is a blank that counts as 0."""
    is_blank = scores.skipped is not None and scores.skipped[:, column].any()
    return bool(not is_blank and (counts[0] == 1 or counts[0] < _RARE * counts.sum()))


def _stands_apart(scores: Floats, counts: Ints, usual_range: float) -> bool:
    """Whether the first of an item's sorted scores is far from the others.

    Where those take only a value or two, it must also be rare, and far by the usual item's range.
    """
    gap, span = abs(scores[0] - scores[1]), abs(scores[-1] - scores[1])
    if len(scores) > _VALUES_FOR_A_RANGE:
        return bool(gap > _WILD_RANGES * span)
    is_rare = counts[0] == 1 or (span > 0 and counts[0] < _RARE * counts.sum())
    return bool(is_rare and gap > _WILD_RANGES * max(span, usual_range))
