"""Each item's figures, and the items whose loss would be a gain."""

import math
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Bools, Floats
from alphasheet.core.alpha import step_up
from alphasheet.core.dropping import reliability_if_dropped
from alphasheet.core.items import alpha_if_dropped, drop_order
from alphasheet.core.pairwise import mean_correlation
from alphasheet.errors import UndefinedError
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.figures import measured
from alphasheet.report.figures.flags import (
    SUSPECT,
    Flag,
    difficulties,
    flagged,
    flags,
    running_against,
    summed_sets,
)
from alphasheet.report.figures.keys import right_answers
from alphasheet.report.figures.questions import named_parts, questions
from alphasheet.report.figures.standing import share, standing
from alphasheet.wording import shortened

OUTER_GROUP = 0.27  # Kelley's share for the upper and the lower group
_SHARES = ("right", "partly_right", "wrong", "blank", "upper", "lower", "discrimination")


@dataclass(frozen=True)
class Item:
    name: str
    n: int
    mean: float
    sd: float
    difficulty: float  # the mean as a share of the maximum: high is easy
    item_rest: float
    alpha_if_dropped: float
    flag: str  # `code` in words; "" when there is nothing to say
    used: bool  # whether it counts in k
    reversed: bool
    code: Flag | None
    # Shares of the students who were given it. NaN where the scores are not points.
    right: float
    partly_right: float
    wrong: float
    blank: float
    # Its difficulty among the strongest and the weakest 27% of students, and the difference.
    upper: float
    lower: float
    discrimination: float
    reliability_if_dropped: float  # the headline, or that of its scale

    @property
    def suspect(self) -> bool:
        """Whether there is evidence of a fault in it."""
        return self.code in SUSPECT


@dataclass(frozen=True)
class Drop:
    """One step of scale building."""

    item: str
    alpha: float  # the sparse alpha without it and the items dropped before it


@once
def drops(analysis: Analysis) -> tuple[Drop, ...]:
    """Only items with evidence against them, and none that a new key or reversing would mend."""
    candidates = np.union1d(flagged(analysis, Flag.WEAK), running_against(analysis, reversible=False))
    return tuple(
        Drop(analysis.scores.items[group.columns[j]], alpha)
        for group in summed_sets(analysis)
        for j, alpha in drop_order(group.aligned.best.correlations, np.isin(group.columns, candidates))
    )


def alpha_if_reversed(analysis: Analysis) -> float:
    signs = np.where(np.isin(analysis.used, flagged(analysis, Flag.AGAINST)), -1, 1)
    if signs.min() > 0:
        return math.nan
    return float(step_up(mean_correlation(analysis.best.correlations * np.outer(signs, signs)), len(signs)))


@once
def items(analysis: Analysis) -> tuple[Item, ...]:
    scores, pairs = analysis.scores, analysis.pairs
    item_rest, dropped, without = np.full((3, len(scores.items)), np.nan)
    for group in summed_sets(analysis):
        best, is_turned = group.aligned.best, group.aligned.scores.reversed ^ group.scored.scores.reversed
        signs = [-1 if name in is_turned else 1 for name in analysis.names(group.columns)]
        item_rest[group.columns] = best.item_rest() * signs
        dropped[group.columns] = alpha_if_dropped(best.correlations)
        without[group.columns] = _headline_without(group.aligned)
    figures = {
        "n": pairs.counts.diagonal(),
        "mean": pairs.means,
        "sd": pairs.sds,
        "difficulty": difficulties(analysis),
        "item_rest": item_rest,
        "alpha_if_dropped": dropped,
        "reliability_if_dropped": without,
    }
    shares = np.full((len(_SHARES), len(scores.items)), np.nan)
    if analysis.kind.has_right_answers:
        shares[:] = *_outcomes(analysis), *_upper_and_lower(analysis)
    figures |= zip(_SHARES, shares, strict=True)
    used, found = set(analysis.used.tolist()), []
    for j, (name, code) in enumerate(zip(scores.items, flags(analysis), strict=True)):
        words = code.value if code else ""
        if code is Flag.WRONG_KEY:
            words += f": stronger students chose {shortened(right_answers(analysis)[name])}"
        own = {key: column[j].item() for key, column in figures.items()}
        found.append(
            Item(name, flag=words, used=j in used, reversed=name in scores.reversed, code=code, **own)
        )
    return tuple(found)


def _headline_without(analysis: Analysis) -> Floats:
    """For each item in use."""
    numbers = np.zeros(len(analysis.used), np.intp)
    for number, parts in enumerate(questions(named_parts(analysis), analysis.names(analysis.used))):
        numbers[parts] = number
    try:
        found, best = measured.measurement(analysis), analysis.best
        return reliability_if_dropped(best.covariances, numbers, found.reliability, found.method == "omega")
    except UndefinedError:
        return np.full(len(numbers), np.nan)


def _outcomes(analysis: Analysis) -> Floats:
    """Right, partly right, wrong and blank. Scores that never go down to 0 are ratings, and have none."""
    scores, answered = analysis.scores, analysis.n_scores
    if not (nothing := (scores.values <= 0).sum(axis=0)).any():
        return np.full((4, len(answered)), np.nan)
    skipped, unexplained = (
        0 if each is None else each.sum(axis=0) for each in (scores.skipped, scores.unexplained)
    )
    right = (scores.values >= np.where(analysis.maxima > 0, analysis.maxima, np.inf)).sum(axis=0)
    counts = np.array(
        np.broadcast_arrays(right, answered - right - nothing, nothing - skipped, skipped + unexplained)
    )
    return share(counts, counts.sum(axis=0))


def _upper_and_lower(analysis: Analysis) -> Floats:
    """Students who tie with the last of a group are in it, so their order in the sheet plays no part."""
    shares, values, lowest = standing(analysis).overall(), analysis.scores.values, analysis.floors
    ordered = np.sort(shares[analysis.rows])
    size = max(1, round(OUTER_GROUP * len(ordered)))
    if not ordered[size - 1] < ordered[-size]:
        return np.full((3, values.shape[1]), np.nan)

    def difficulty_among(rows: Bools) -> Floats:
        given = analysis.given & rows[:, None]
        n = given.sum(axis=0)
        return share(values.sum(axis=0, where=given) - n * lowest, n * (analysis.maxima - lowest))

    upper, lower = difficulty_among(shares >= ordered[-size]), difficulty_among(shares <= ordered[size - 1])
    return np.array([upper, lower, upper - lower])
