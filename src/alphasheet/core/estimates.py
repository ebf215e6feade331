"""Every figure of a sample, from pairwise correlations or from the one-factor model."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from alphasheet.arrays import Floats, Ints
from alphasheet.core import alpha, items
from alphasheet.core.bootstrap import Resampler, Resampling, canonical_order, replicate
from alphasheet.core.design import is_adaptive
from alphasheet.core.eigen import first_component, variance_shares
from alphasheet.core.factor import OneFactor, RefittedScores, fit_one_factor
from alphasheet.core.interval import ALPHA_SCALE, RATIO_SCALE, Interval, interval, lowered_for_thin_pairs
from alphasheet.core.irt.answers import suits_item_response
from alphasheet.core.irt.fit import Fit, fit_item_response
from alphasheet.core.irt.implied import Implied, Respread
from alphasheet.core.pairwise import completed, mean_correlation
from alphasheet.core.resamples import Batch, CompleteScores, ScoresWithBlanks
from alphasheet.core.sample import Sample
from alphasheet.errors import UndefinedError

Statistic = Literal["alpha", "eigen ratio"]
_THIN_PAIRS = 15  # students; with fewer, the noise of a correlation (0.27) rivals its size
_MOST_OF_A_CLASS = 0.75  # pairs that this share have are as full as the class allows


def _arranged(matrix: NDArray[Any], rows: Ints, columns: Ints) -> NDArray[Any]:
    return matrix[rows].take(columns, axis=1)


class Estimates:
    """From the pairwise correlations, which are right when who got which item is a matter of chance."""

    method: Literal["pairwise", "ml"] = "pairwise"

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.correlations, self.means, self.sds = (
            sample.pairs.correlations,
            sample.pairs.means,
            sample.pairs.sds,
        )

    @property
    def fit(self) -> OneFactor:
        if self._fit is None:
            raise UndefinedError(
                "The one-factor model did not converge: these scores are too few or too unrelated to settle "
                "it. Use the sparse alpha, or add students."
            )
        return self._fit

    @cached_property
    def _fit(self) -> OneFactor | None:
        return fit_one_factor(self.sample)

    @cached_property
    def item_response(self) -> Fit:
        """The pooled graded model of the sample's scores."""
        return fit_item_response(self.sample.values)

    @cached_property
    def adaptive(self) -> bool:
        """Routing can turn correlations over, so the items are also taken as they are scored."""
        if self.sample.complete:
            return False
        ways = np.unique([self.directions, np.ones(self.sample.k)], axis=0)
        return any(is_adaptive(self.sample, signs) for signs in ways)

    @cached_property
    def mean_correlation(self) -> float:
        return mean_correlation(self.correlations)

    @cached_property
    def covariances(self) -> Floats:
        """From the correlations, with their mean for an unseen pair. The largest variance is 1."""
        return alpha.covariance_matrix(completed(self.correlations, self.mean_correlation), self.sds)

    @cached_property
    def scree(self) -> Floats:
        return variance_shares(self.covariances)

    @cached_property
    def component(self) -> Floats:
        return first_component(self.covariances)[1]

    @cached_property
    def directions(self) -> Floats:
        return items.directions(self.correlations, self.means)

    def alpha(self) -> float:
        return alpha.standardized_alpha(self.mean_correlation, self.sample.k)

    def eigen_ratio(self) -> float:
        return float(self.scree[0])

    def raw_alpha(self) -> float:
        return alpha.raw_alpha(self._raw_covariances(self.mean_correlation))

    def omega(self) -> float:
        return self.fit.omega(self.sample.pairs.sds)

    def item_rest(self) -> Floats:
        """A pair never seen together takes the item's own mean correlation, so that a bad item stays bad."""
        return items.item_rest(self._raw_covariances(np.nanmean(self.correlations, axis=1, keepdims=True)))

    def replicates(self, plan: Resampling, statistic: Statistic) -> Floats:
        """Alpha in each resample; and for the eigen ratio, that in a second row."""
        z = self.sample.z_scores()
        rows, columns = canonical_order(self.sample, z)
        resampler = self._resampler(self.sample.answered.unpack(z), rows, columns)
        first_check = 8 if z.size < 3000 else 3  # in one class, a step costs far less than a check
        del z
        ways: list[Callable[[Batch], Floats]] = [
            Batch.alphas,
            lambda batch: batch.eigen_ratios(self.component[columns], first_check),
        ]
        return replicate(resampler, len(rows), plan, ways[:1] if statistic == "alpha" else ways)

    def interval(self, statistic: Statistic, plan: Resampling, replicates: Floats | None = None) -> Interval:
        """The statistic with its interval. `replicates` saves resampling again."""
        estimate = self.alpha() if statistic == "alpha" else self.eigen_ratio()
        if replicates is None:
            replicates = self.replicates(plan, statistic)
        sample, setting = self.sample, (len(self.sample.rows), plan.confidence, plan.seed)
        if statistic == "alpha":
            return interval(estimate, replicates[0], ALPHA_SCALE, *setting)
        result = interval(estimate, replicates[1], RATIO_SCALE, *setting, floor=1 / sample.k)
        per_pair = sample.pairs.counts[~np.isnan(sample.pairs.correlations)].mean()
        is_thin = per_pair < min(_THIN_PAIRS, _MOST_OF_A_CLASS * len(sample.rows))
        return lowered_for_thin_pairs(result, replicates[0], sample.k) if is_thin else result

    def _raw_covariances(self, unseen: float | Floats) -> Floats:
        return alpha.pairwise_covariances(self.sample.pairs, unseen)

    def _resampler(self, z: Floats, rows: Ints, columns: Ints) -> Resampler:
        sample = self.sample
        scores = _arranged(z, rows, columns), _arranged(sample.given, rows, columns), self.sds[columns]
        if sample.complete:
            return CompleteScores(*scores)
        return ScoresWithBlanks(*scores, ~np.isnan(_arranged(self.correlations, columns, columns)))


class ModelEstimates(Estimates):
    """From what the one-factor model implies, which is also right when earlier scores chose the items."""

    method = "ml"

    def __init__(self, observed: Estimates) -> None:
        self.sample, self._fit = observed.sample, observed.fit
        self.correlations = self.fit.correlations
        self.means = observed.means + observed.sds * self.fit.means
        self.sds = observed.sds * self.fit.sds

    @cached_property
    def mean_correlation(self) -> float:
        """Items with a fixed total imply the least possible mean, but for the floor under each uniqueness."""
        mean, least = mean_correlation(self.correlations), -1 / (self.sample.k - 1)
        return least if mean / least > 1 - 1e-4 else mean

    def _raw_covariances(self, unseen: float | Floats) -> Floats:
        return self.covariances

    def _resampler(self, z: Floats, rows: Ints, columns: Ints) -> Resampler:
        z, given = _arranged(z, rows, columns), _arranged(self.sample.given, rows, columns)
        return RefittedScores(z, given, self.sample.pairs.sds[columns], self.fit.parameters[:, columns])


class ItemResponseEstimates(ModelEstimates):
    """From what the graded model implies. A straight line overshoots for students who did not get an item."""

    def __init__(self, observed: Estimates) -> None:
        self.sample, self.item_response = observed.sample, observed.item_response
        self._implied = implied = Implied(self.item_response)
        self.means, self.sds, self.correlations = implied.means, implied.sds, implied.correlations

    def omega(self) -> float:
        return self._implied.omega

    def _resampler(self, z: Floats, rows: Ints, columns: Ints) -> Resampler:
        return Respread(self.item_response, rows, columns)


def modelled(observed: Estimates) -> ModelEstimates:
    """From the normal one-factor model, unless the test is adaptive and its items have few categories."""
    if observed.adaptive and observed.sample.k > 2 and suits_item_response(observed.sample):
        return ItemResponseEstimates(observed)
    return ModelEstimates(observed)


def best_estimates(observed: Estimates) -> Estimates:
    """A model's estimates for an adaptive test, and the pairwise ones otherwise."""
    return modelled(observed) if observed.adaptive else observed
