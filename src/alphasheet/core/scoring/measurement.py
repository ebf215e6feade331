"""The headline: which method suits a paper, and the reliability of the totals that it gives."""

import math
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np

from alphasheet.arrays import Bools, Floats
from alphasheet.core import alpha
from alphasheet.core.estimates import Estimates
from alphasheet.core.interval import Interval, student_quantile
from alphasheet.core.irt.answers import suits_item_response
from alphasheet.core.irt.fit import Fit, fit_item_response
from alphasheet.core.irt.precision import spread_error
from alphasheet.core.products import cheapest_form
from alphasheet.core.sandwich import omega_interval, raw_alpha_interval
from alphasheet.core.scoring import curves
from alphasheet.core.scoring.paper import Paper
from alphasheet.core.scoring.totals import Band, Equating, band_by_model, band_by_points
from alphasheet.errors import UndefinedError

Method = Literal["alpha", "omega", "item response", "one factor", "additive"]
_NEARLY_COMPLETE = 0.9  # of the cells. Above it, how the blanks are filled hardly moves the reliability.
# Points are unequal when one item has this many times the range of another, and that costs alpha this share.
UNEQUAL_RANGES, UNEQUAL_COST = 2, 0.01
_LEAST_FREEDOM = 0.5  # for error, per student, where one item outweighs all the others
_HOPELESS = 1.0  # a standard error at which the interval's ends are a factor of 50 apart
_ANSWERS_FOR_A_LOADING = 100  # with fewer, an item's own loading adds more noise than it removes


def _effective_number(weights: Floats) -> float:
    """Of equal parts: Satterthwaite's (Σw)² / Σw²."""
    weights = alpha.relative(weights)
    return float(weights.sum() ** 2 / (weights @ weights))


class Measurement:
    """`observed` is of the paper's scores. Markers share one scale, and get the additive model."""

    def __init__(self, paper: Paper, observed: Estimates, markers: bool = False) -> None:
        self.paper, self.observed, self.markers = paper, observed, markers

    @cached_property
    def classical(self) -> bool:
        paper = self.paper
        if paper.complete or self.markers:
            return paper.complete
        return paper.length >= _NEARLY_COMPLETE * len(paper.counts) and not self.observed.adaptive

    @cached_property
    def _unequal_points(self) -> bool:
        """Raju (1977): parts with the shares w of the points cost alpha the factor (1 − Σw²)/(1 − 1/k)."""
        ranges = (self.paper.highest - self.paper.lowest)[self.observed.sample.items]
        kept = (1 - 1 / _effective_number(ranges)) / (1 - 1 / len(ranges))
        return not self.markers and ranges.max() >= UNEQUAL_RANGES * ranges.min() and kept < 1 - UNEQUAL_COST

    @cached_property
    def _item_response(self) -> Fit:
        """Unlike the sample's own fit, it keeps the items that have no correlation."""
        same = self.observed.sample.values.shape == self.paper.values.shape
        return self.observed.item_response if same else fit_item_response(self.paper.values)

    @cached_property
    def _curves(self) -> curves.Curves:
        """Of the first model that suits the scores and converges."""
        paper = self.paper
        with suppress(UndefinedError):
            if not self.markers and suits_item_response(self.observed.sample):
                return curves.of_item_response(paper, self._item_response)
            if not self.markers and np.median(paper.counts) >= _ANSWERS_FOR_A_LOADING:
                return curves.of_one_factor(paper, self.observed)
        return curves.of_additive(paper, self.markers)

    @cached_property
    def _equating(self) -> Equating:
        return Equating(self.paper, self._curves)

    def expected(self, blanks: Bools, weights: Floats | float = 1.0) -> Floats:
        """For each student, the weighted sum of what is expected of them on these blanks."""
        return self._equating.expected(blanks, weights) if blanks.any() else np.zeros(len(blanks))

    def weighted_totals(self, weights: Floats) -> Floats:
        """With what is expected of a student in each of their blanks."""
        answered = cheapest_form(self.paper.given)
        own = answered.times(np.nan_to_num(answered.pack(self.paper.values)), weights)
        return own + self.expected(~self.paper.given, weights)

    @cached_property
    def predicted(self) -> Floats:
        return self.expected(~self.paper.given)

    @cached_property
    def totals(self) -> Floats:
        return self.paper.points + self.predicted

    @cached_property
    def _headline(self) -> tuple[Method, float]:
        if not self.classical:
            return self._curves.method, self._curves.reliability(self.totals)
        if self._unequal_points:
            with suppress(UndefinedError):
                return "omega", self._as_taken(self.observed.omega())
        return "alpha", self._as_taken(self.observed.raw_alpha())

    def _as_taken(self, whole: float) -> float:
        """A reliability of all the items, at the length that students answered."""
        share = self.paper.length / len(self.paper.counts)
        return float(alpha.step_up(whole, share)) if share < 1 and whole > 0 else whole

    @property
    def method(self) -> Method:
        return self._headline[0]

    @property
    def reliability(self) -> float:
        return self._headline[1]

    @property
    def error(self) -> float:
        """The standard error of measurement of a total."""
        return float(self.totals.std(ddof=1) * math.sqrt(max(1 - self.reliability, 0)))

    def items_needed(self, target: float) -> int:
        """For each student to answer, by the Spearman-Brown formula."""
        counts = self.observed.sample.pairs.counts.diagonal() if self.classical else self.paper.counts
        of_one = alpha.step_up(max(self.reliability, 0), len(self.totals) / counts.sum())
        return alpha.items_needed(float(of_one), target)

    def _log_error(self) -> float:
        """A model's standard error of log(1 − reliability), the log of a ratio of variances (Bonett 2002)."""
        n, paper, deviations = len(self.totals), self.paper, self.totals - self.totals.mean()
        if n < 3 or not deviations.any():
            return math.inf
        parts = _effective_number(self.observed.sds**2) * paper.length / len(paper.counts)
        kurtosis = n / _effective_number(alpha.relative(abs(deviations)) ** 2)
        error = math.sqrt((max(kurtosis - 1, 2) + 2 / max(parts - 1, _LEAST_FREEDOM)) / (n - 1))
        if not self.observed.adaptive:
            return error
        # Where the items follow the answers, how far apart the students are is in doubt as well.
        by_items = self.method == "item response"
        return math.hypot(error, spread_error(self._item_response).of_reliability if by_items else error)

    def interval(self, confidence: float) -> Interval:
        if self.classical:
            whole = (omega_interval if self.method == "omega" else raw_alpha_interval)(
                self.observed, confidence
            )
            low, high = self._as_taken(whole.low), self._as_taken(whole.high)
            return replace(whole, estimate=self.reliability, low=low, high=high)
        n, estimate, error = len(self.totals), self.reliability, self._log_error()
        if error > _HOPELESS:
            return Interval(estimate, confidence=confidence, n_cases=n)
        factor = math.exp(student_quantile((1 - confidence) / 2, n - 1) * error)
        low, high = max(1 - (1 - estimate) * factor, min(estimate, 0)), 1 - (1 - estimate) / factor
        return Interval(estimate, error * (1 - estimate), low, high, confidence=confidence, n_cases=n)

    def band(self, confidence: float) -> Band:
        freedom = max(round(self.paper.counts.sum()) - sum(self.paper.values.shape) + 1, 1)
        z = student_quantile((1 - confidence) / 2, freedom)
        if self.paper.complete:
            return band_by_points(self.paper, self.reliability, z)
        return band_by_model(self._equating, self.totals, z)


class Regrouped(Measurement):
    """A paper whose columns share their errors. Its reliability and bands are those of its `units`.

    These are the same students' totals on each question, or their mean marks from each marker.
    """

    def __init__(self, paper: Paper, observed: Estimates, units: Measurement) -> None:
        super().__init__(paper, observed, units.markers)
        self.units = units

    @cached_property
    def totals(self) -> Floats:
        if self.markers:
            return self.units.totals * len(self.paper.counts) / len(self.units.paper.counts)
        return self.paper.points + self.predicted

    @cached_property
    def _headline(self) -> tuple[Method, float]:
        return self.units.method, self.units.reliability

    def interval(self, confidence: float) -> Interval:
        return self.units.interval(confidence)

    def band(self, confidence: float) -> Band:
        band = self.units.band(confidence)
        scale = len(self.paper.counts) / len(self.units.paper.counts) if self.markers else 1
        shift = self.totals - scale * self.units.totals
        low, high = (scale * each + shift for each in (band.low, band.high))
        ends = self.paper.lowest.sum(), self.paper.highest.sum()
        return Band(low.clip(*ends), high.clip(*ends), scale * band.error)
