"""The one thing to say about each item, as a code."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.core.advice import critical_z
from alphasheet.core.items import totals_of_the_rest
from alphasheet.errors import UndefinedError
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.figures.keys import right_answers
from alphasheet.report.figures.outliers import outliers
from alphasheet.report.figures.partition import has_no_total, multidimensional, scales
from alphasheet.report.figures.standing import fair_means
from alphasheet.report.figures.topics import untaught, weak_cells
from alphasheet.report.kinds import QUESTIONNAIRE

# At these shares a right/wrong item has lost about two thirds and four fifths of the variance it could have.
VERY_HARD, VERY_EASY = 0.1, 0.95
# An item is barely answered with fewer scores than this, if the most answered has over four times as many.
_FEWEST_ANSWERS, _SHARE_OF_THE_MOST = 5, 1 / 4


class Flag(Enum):
    """In the order in which they apply. Each value is the flag in words."""

    NO_MARKS = "Left out: worth no marks"
    NO_SCORES = "Left out: no scores"
    ONE_SCORE = "Left out: only one score"
    WRONG_KEY = "Check the key"
    CONSTANT = "Left out: everyone scored the same"
    ALONE = "Left out: no other item to compare with"
    BARELY_ANSWERED = "Too few answers to judge"
    VERY_EASY = "Very easy"
    AGAINST = "Runs against the rest"
    WEAK = "Weak: says little about the rest"
    VERY_HARD = "Very hard"


SUSPECT = (Flag.WRONG_KEY, Flag.AGAINST, Flag.WEAK)  # the flags that rest on evidence of a fault


@dataclass(frozen=True, eq=False)
class ItemSet:
    """Items that are analysed together."""

    columns: Ints  # those in use, among all the items
    scored: Analysis
    aligned: Analysis  # with the items that run against a scale turned over

    @classmethod
    def of(cls, columns: Ints, scored: Analysis, aligned: Analysis | None = None) -> "ItemSet":
        return cls(columns[scored.used], scored, aligned or scored)


def summed_sets(analysis: Analysis) -> Sequence[ItemSet]:
    """The items that are added up together: a questionnaire's scales, but all of a test's topics."""
    if analysis.unlinked:
        return [ItemSet.of(columns, part) for columns, part in analysis.linked_sets]
    if has_no_total(analysis):
        return judged_sets(analysis)
    return [ItemSet.of(np.arange(len(analysis.scores.items)), analysis)]


def judged_sets(analysis: Analysis) -> Sequence[ItemSet]:
    """The items that measure one thing, and are judged against each other."""
    if multidimensional(analysis):
        return [ItemSet.of(scale.columns, scale.analysis, scale.aligned) for scale in scales(analysis)]
    return summed_sets(analysis)


@once
def difficulties(analysis: Analysis) -> Floats:
    """The mean as a share of the maximum. With negative marks, of the way from lowest to highest."""
    lowest = analysis.floors
    span = analysis.maxima - lowest
    return np.clip((fair_means(analysis) - lowest) / np.where(span > 0, span, 1), 0, 1)


def _shares_right(analysis: Analysis) -> Floats:
    """The difficulties, but NaN for a rating or a marker, which is neither easy nor hard."""
    return np.where(analysis.kind.has_right_answers, difficulties(analysis), np.nan)


@once
def flags(analysis: Analysis) -> tuple[Flag | None, ...]:
    """For a class that is part of a pool, what is said of an item is what the whole pool shows."""
    names, counts = analysis.scores.items, analysis.n_scores
    if analysis.pool:
        pooled = dict(zip(analysis.pool.scores.items, flags(analysis.pool), strict=True))
        return tuple(pooled.get(name) if n else Flag.NO_SCORES for name, n in zip(names, counts, strict=True))
    used, against, weak = np.zeros((3, len(names)), dtype=bool)
    used[analysis.used] = True
    for group in judged_sets(analysis):
        against[group.columns] = group.scored.judgement.against
        weak[group.columns] = group.scored.judgement.weak
    # An outlier spoils its item's correlations, and may pass for its maximum.
    has_outlier = np.isin(range(len(names)), [each.column for each in outliers(analysis)])
    excused = _excused(analysis, against | weak) | has_outlier
    applies: dict[Flag, Any] = {
        Flag.NO_MARKS: _worth_nothing(analysis),
        Flag.NO_SCORES: counts == 0,
        Flag.ONE_SCORE: counts == 1,
        Flag.WRONG_KEY: np.isin(names, list(right_answers(analysis))),
        Flag.CONSTANT: analysis.pairs.sds == 0,
        Flag.ALONE: ~used,
        Flag.BARELY_ANSWERED: counts < min(_FEWEST_ANSWERS, _SHARE_OF_THE_MOST * counts.max()),
        Flag.VERY_EASY: _shares_right(analysis) >= VERY_EASY,
        Flag.AGAINST: against & ~excused,
        Flag.WEAK: weak & ~excused,
        Flag.VERY_HARD: (_shares_right(analysis) <= VERY_HARD) & ~has_outlier,
    }
    found = np.full(len(names), None)
    for flag in reversed(Flag):  # so that the first that applies is the one that stays
        found[applies[flag]] = flag
    found[[name in analysis.scores.credited for name in names]] = None
    return tuple(found)


def _excused(analysis: Analysis, faulty: Bools) -> Bools:
    """The items that are sound without the classes that are weak in their whole topic."""
    excused = faulty & np.isin(analysis.scores.items, list(untaught(analysis)))
    if not excused.any():
        return excused
    try:
        taught = Analysis(analysis.scores_without(weak_cells(analysis)))
        excused[taught.used] &= ~(taught.judgement.against | taught.judgement.weak)
    except UndefinedError:
        excused[:] = False
    return excused


def _worth_nothing(analysis: Analysis) -> Bools:
    """A stated maximum of 0, on an item that neither gave nor took any marks."""
    stated, pairs = analysis.scores.maxima, analysis.pairs
    return np.asarray((False if stated is None else stated == 0) & (pairs.means == 0) & ~(pairs.sds > 0))


def flagged(analysis: Analysis, *wanted: Flag) -> Ints:
    """The columns of the items that have one of these flags."""
    return np.flatnonzero([flag in wanted for flag in flags(analysis)])


def running_against(analysis: Analysis, reversible: bool) -> Ints:
    """The columns that run against the rest: either the ratings, which reversing may mend, or the others."""
    columns = flagged(analysis, Flag.AGAINST)
    values = analysis.scores.values[:, columns]
    are_ratings = ((values > 0) & (values < analysis.maxima[columns])).any(axis=0)
    return columns.compress((are_ratings | (analysis.kind is QUESTIONNAIRE)) == reversible)


def nobody_right(analysis: Analysis) -> Ints:
    """The columns on which nobody scored, among too many students for that to be chance (a sign test)."""
    columns = flagged(analysis, Flag.CONSTANT)
    enough = analysis.n_scores[columns] > critical_z(len(analysis.scores.items)) ** 2
    return columns.compress(enough & (_shares_right(analysis)[columns] == 0))


@once
def totals_among_items(analysis: Analysis) -> list[str]:
    items = analysis.scores.items
    return [items[j] for j in totals_of_the_rest(analysis.scores.values)] if len(items) > 2 else []
