"""Agreement between raters, by its usual names. Ratings have a row per unit and a column per rater.

Each coefficient is 1 − (the disagreement seen) / (the disagreement by chance), and both are functions of
sums over the units. So a resample of the units is one product with a vector of counts.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Literal, get_args

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.core.bootstrap import Resampling, row_counts
from alphasheet.core.icc import intraclass, without_empty
from alphasheet.core.interval import ALPHA_SCALE, Interval, interval, student_quantile
from alphasheet.errors import AlphasheetError, UndefinedError

Level = Literal["nominal", "ordinal", "interval"]
Ratings = Literal["numbers", "codes", "means"]  # codes have no order, and means are over criteria
LEVELS: tuple[Level, ...] = get_args(Level)
_MOST_CATEGORIES = 500  # more are measurements, on which exact agreement means nothing
_COUNTS_AT_ONCE = 2**19
_HALF = 0.5  # for chance, where disagreement is a squared distance: alpha from 1 to −1 is then a share
_NONE = 1e-12  # a disagreement by chance that is only rounding
# From sums over the units (a row for each, a column per resample) to the disagreement seen and by chance.
_Disagreement = Callable[[Floats], tuple[Floats, Floats]]


class Agreement:
    """Each figure is an `Interval`, worked out when it is first asked for."""

    def __init__(self, values: Floats, level: Level, plan: Resampling, ratings: Ratings = "numbers") -> None:
        if level not in LEVELS:
            raise AlphasheetError(f'The level cannot be "{level}". Give one of: {", ".join(LEVELS)}.')
        if level != "nominal" and ratings == "codes":
            raise AlphasheetError(f'The level "{level}" needs ratings that are numbers. These are codes.')
        self._values = without_empty(values)
        self.level, self._kind, self._plan = level, ratings, plan
        self._counts = np.count_nonzero(~np.isnan(self._values), axis=1)
        self.n_units, self.n_raters = int(np.count_nonzero(self._counts > 1)), self._values.shape[1]
        if self.n_raters < 2:
            raise UndefinedError("Agreement needs at least two raters, each in a column.")
        if self.n_units < 2:
            raise UndefinedError("Agreement needs at least two units, each in a row, that were rated twice.")
        if np.fmin.reduce(values, axis=None) == np.fmax.reduce(values, axis=None):
            raise UndefinedError(
                "Every rating is the same, so agreement is 100% and cannot be told from chance. "
                "It takes at least two categories."
            )

    @cached_property
    def _ratings(self) -> tuple[Ints, Ints, Floats]:
        """Each rating's unit and category, and the categories."""
        unit, rater = np.nonzero(~np.isnan(self._values))
        categories, category = np.unique(self._values[unit, rater], return_inverse=True)
        return unit, category, categories

    @property
    def n_categories(self) -> int:
        return len(self._ratings[2])

    @cached_property
    def _table(self) -> Floats:
        """Units × categories: how many raters chose each."""
        (unit, category, _), size = self._ratings, self.n_categories
        if self._kind == "means":
            raise UndefinedError(
                "Each rater's marks are averaged over the criteria, so they are no categories. For exact "
                "agreement, give the columns of one criterion."
            )
        if size > _MOST_CATEGORIES:
            raise UndefinedError(
                f"These ratings have {size:,} different values, so they are measurements and no categories. "
                'Use the ICC, or Krippendorff\'s alpha at the level "interval".'
            )
        cells = np.bincount(unit * size + category, minlength=len(self._counts) * size)
        return cells.reshape(-1, size).astype(float)

    @cached_property
    def _unlike(self) -> Floats:
        """The share of each unit's pairs of ratings that differ; 0 where there is no pair."""
        m = self._counts
        return np.asarray((m * m - (self._table**2).sum(axis=1)) / np.maximum(m * (m - 1), 1))

    def _by_shares(self, chance: Callable[[Floats], Floats]) -> Interval:
        """`chance` is the disagreement that the categories' shares give. Gaps are as in Gwet (2014)."""
        terms = np.c_[self._unlike, self._counts > 1, self._table / self._counts[:, None]]
        return self._resampled(
            terms, lambda sums: (sums[0] / sums[1], chance(sums[2:] / sums[2:].sum(axis=0)))
        )

    @cached_property
    def percent(self) -> Interval:
        """The share, from 0 to 1, of a unit's pairs of ratings that are the same."""
        return self._by_shares(lambda shares: np.ones(shares.shape[1]))

    @cached_property
    def kappa(self) -> Interval:
        """Cohen's (1960) for two raters, and Fleiss's (1971) for more. Unweighted."""
        if self.n_raters > 2:
            return self._by_shares(lambda shares: 1 - (shares**2).sum(axis=0))
        both, size = self._counts > 1, self.n_categories
        firsts = self._values[both, :1] == self._ratings[2]
        terms = np.c_[self._unlike[both], firsts, self._table[both] - firsts]

        def disagreement(sums: Floats) -> tuple[Floats, Floats]:
            means = sums / len(terms)
            return means[0], 1 - (means[1 : 1 + size] * means[1 + size :]).sum(axis=0)

        return self._resampled(terms, disagreement)

    @cached_property
    def gwet_ac1(self) -> Interval:
        """Gwet's (2008), which unlike kappa stays high where one category is much the commonest."""
        return self._by_shares(lambda shares: 1 - (shares * (1 - shares)).sum(axis=0) / (len(shares) - 1))

    @cached_property
    def krippendorff_alpha(self) -> Interval:
        """At the `level`. The ordinal one is the interval one of the mid-ranks, which the resamples keep."""
        paired, m = self._counts > 1, self._counts
        if self.level == "nominal":
            return self._resampled(np.c_[m * self._unlike, self._table][paired], _nominal)
        unit, category, points = self._ratings
        if self.level == "ordinal":
            frequencies = np.bincount(category, paired[unit])
            points = frequencies.cumsum() - frequencies / 2
        x = (points[category] - points[category].mean()) / np.ptp(points)
        sums, squares = np.bincount(unit, x), np.bincount(unit, x * x)
        within = (m * squares - sums**2).round(14) / np.maximum(m - 1, 1)
        return self._resampled(np.c_[within, m, sums, squares][paired], _metric)

    @cached_property
    def icc(self) -> Mapping[str, Interval]:
        """By form: "1,1", "2,1", "3,1", "1,k", "2,k" and "3,k". Empty for codes."""
        return {} if self._kind == "codes" else intraclass(self._values, self._plan.confidence)

    def _resampled(self, terms: Floats, disagreement: _Disagreement) -> Interval:
        def coefficient(sums: Floats) -> Floats:
            with np.errstate(divide="ignore", invalid="ignore"):
                seen, by_chance = disagreement(sums)
                return np.where(by_chance > _NONE, 1 - seen / by_chance, np.nan)

        n, plan, whole = len(terms), self._plan, terms.sum(axis=0)[:, None]
        if math.isnan(estimate := float(coefficient(whole)[0])):
            raise UndefinedError("The units that were rated twice all got one and the same rating.")
        ordered = terms[np.lexsort(terms.T.round(9))].T.copy()  # so that sorting a sheet changes nothing
        batches = row_counts(n, plan, max(_COUNTS_AT_ONCE // n, 1))
        replicates = np.concatenate([coefficient(ordered @ counts) for counts in batches])
        try:
            found = interval(estimate, replicates, ALPHA_SCALE, n, plan.confidence, plan.seed)
        except UndefinedError:
            return Interval(estimate, confidence=plan.confidence, n_cases=self.n_units)
        # The coefficient is 1 − (a share of disagreements) / by_chance, so Wilson's interval applies.
        by_chance = _HALF if disagreement is _metric else float(disagreement(whole)[1][0])
        least, most = _wilson((1 - estimate) * by_chance, found.se * by_chance, self.n_units, plan.confidence)
        low, high = max(1 - most / by_chance, min(estimate, -1)), 1 - least / by_chance
        return replace(found, low=low, high=high, n_cases=self.n_units)

    def __repr__(self) -> str:
        return f"Agreement({self.n_units:,} units, {self.n_raters:,} raters, level={self.level!r})"


def _wilson(share: float, error: float, n: int, confidence: float) -> tuple[float, float]:
    """Wilson's interval at the number of trials that has this standard error (Korn and Graubard 1998).

    Percentiles would miss where disagreements are few, and would call perfect agreement certain.
    """
    variance = share * (1 - share)
    trials = variance / error**2 if min(variance, error) > _NONE else n
    weight = student_quantile((1 - confidence) / 2, n - 1) ** 2 / trials
    half = math.sqrt(weight * max(variance, 0) + weight**2 / 4)
    low, high = ((share + weight / 2 + side) / (1 + weight) for side in (-half, half))
    return min(max(low, 0), share), max(high, share)


def _nominal(sums: Floats) -> tuple[Floats, Floats]:
    n = sums[1:].sum(axis=0)
    return sums[0] / n, (n * n - (sums[1:] ** 2).sum(axis=0)) / (n * (n - 1))


def _metric(sums: Floats) -> tuple[Floats, Floats]:
    within, n, total, squares = sums
    return within / n, (squares - total**2 / n) / (n - 1)
