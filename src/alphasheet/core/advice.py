"""Which items fall short of the others by more than chance, over all the items together.

An item's evidence is its correlation with what the same students scored on their other items. That is
compared, by Fisher's z, with what a typical item of this test would reach at the same difficulty.
"""

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from alphasheet.arrays import Bools, Floats
from alphasheet.core.estimates import Estimates
from alphasheet.core.irt.fit import Fit
from alphasheet.core.pairwise import inverse_spread
from alphasheet.core.sample import Sample
from alphasheet.errors import UndefinedError

FALSE_ALARMS = 0.1  # the share of sound tests that may get a flag, split evenly over the items (Bonferroni)
USEFUL_ITEM_REST = 0.2  # the usual least for an item of middle difficulty
# Sound items are not all equally good. Their correlations with the ability spread by about this share of the
# typical one, as they do when logistic slopes are lognormal with an SD of 0.3.
SOUND_SPREAD = 0.2
_MIDDLE_CEILING = math.sqrt(2 / math.pi)  # of a right/wrong item that half get right
_TINY = 1e-12  # keeps quotients and Fisher's z finite


@dataclass(frozen=True, eq=False)
class Judgement:
    """For each item of a sample."""

    against: Bools  # stronger students score lower on it
    weak: Bools  # it says next to nothing about the rest
    telling: Bools  # had it been pure noise, that would more likely than not have been found
    agreement: float  # the typical item's correlation with the rest, at middle difficulty


def critical_z(n_tests: int) -> float:
    """How many standard errors are beyond chance, on one side, over this many tests together."""
    return -NormalDist().inv_cdf(FALSE_ALARMS / n_tests)


def fisher_z(r: Floats) -> Floats:
    return np.arctanh(np.clip(r, _TINY - 1, 1 - _TINY))


class _Evidence(NamedTuple):
    """For each item."""

    r: Floats  # its correlation with the rest
    n: Floats  # the students behind that
    signs: Floats  # −1 where it is turned within the rest
    spread: Floats | float = 1.0  # of ability among its students, as a share of that among all

    @property
    def errors(self) -> Floats:
        """Of Fisher's z."""
        with np.errstate(divide="ignore"):
            return 1 / np.sqrt(np.maximum(self.n - 3, 0))


def judge(estimates: Estimates) -> Judgement:
    sample, cancel_out = estimates.sample, estimates.mean_correlation <= 0
    found = _evidence(estimates)
    r, errors, signs, ceiling = found.r, found.errors, found.signs, ceilings(sample) * found.spread
    typical = max(_weighted_median(signs * r / ceiling, (ceiling / errors) ** 2), 0.0)
    expected = fisher_z(typical * ceiling)
    least = expected - critical_z(sample.k) * np.hypot(errors, SOUND_SPREAD * typical * ceiling)
    weak = (fisher_z(r) < least) & (r < USEFUL_ITEM_REST * np.minimum(ceiling / _MIDDLE_CEILING, 1))
    # No sound item is below zero, so their spread is no excuse for one that clearly is.
    negative = fisher_z(r) < np.minimum(expected - critical_z(sample.k) * errors, -critical_z(1) * errors)
    # Where the items cancel out, something is known to be wrong, and the only question is which they are.
    against = negative | cancel_out & (signs < 0) & (r < 0)
    return Judgement(against, weak & ~against, least > 0, typical * _MIDDLE_CEILING)


def _evidence(estimates: Estimates) -> _Evidence:
    """Items that point the other way are turned within the rest, if one clearly does or they cancel out.

    Otherwise their signs are noise, and fitting them would make sound items look opposed.
    """
    sample, signs = estimates.sample, estimates.directions
    if estimates.method == "ml":
        with suppress(UndefinedError):
            return _against_ability(estimates.item_response)
    found = _against_points(sample, signs)
    clearly_turned = (signs < 0) & (fisher_z(found.r) < -critical_z(sample.k) * found.errors)
    if (signs > 0).all() or clearly_turned.any() or estimates.mean_correlation <= 0:
        return found
    return _against_points(sample, np.ones(sample.k))


def _against_ability(fit: Fit) -> _Evidence:
    """For an adaptive test, where points say little: the rest is the ability that the other answers show."""
    r, n, variances, means = np.empty((4, fit.answers.k))
    for j in range(fit.answers.k):
        _, scores, rest = fit.against_the_rest(j)
        (own, shared), (_, variances[j]) = np.cov(scores, rest, ddof=0)
        r[j], n[j], means[j] = shared / math.sqrt(max(own * variances[j], _TINY)), len(rest), rest.mean()
    spread = np.sqrt(np.maximum(variances / np.average(variances + means**2, weights=n), _TINY))
    return _Evidence(r, n, np.where(fit.slopes < 0, -1.0, 1.0), spread)


def _against_points(sample: Sample, signs: Floats) -> _Evidence:
    """The rest is how far a student was above the mean on their other items, in ranges of an item.

    The sum is divided by the root of their number, so that someone with few answers counts no more.
    """
    answered, x = sample.answered, sample.z_scores()
    ranges = np.array([scores[-1] - scores[0] for scores, _ in sample.margins])
    x *= (signs * sample.pairs.sds / ranges)[answered.items]
    others, totals = np.count_nonzero(answered.given, axis=1) - 1, x.sum(axis=1)
    known = others > 0
    w = known / np.sqrt(np.maximum(others, 1))
    # The rest is y = w·(total − x), so each sum over an item's students is a product with a few vectors.
    n, wt, wwtt = answered.transposed_times(answered.given, np.c_[known, w * totals, (w * totals) ** 2]).T
    sx, wx, wtx, wwtx = answered.transposed_times(x, np.c_[known, w, w * totals, w * w * totals]).T
    sxx, wxx, wwxx = answered.transposed_times(np.square(x, out=x), np.c_[known, w, w * w]).T
    sy, syy, sxy = wt - wx, wwtt - 2 * wwtx + wwxx, wtx - wxx
    scale = inverse_spread(sxx - sx * sx / n, sxx) * inverse_spread(syy - sy * sy / n, wwtt + wwxx)
    return _Evidence(signs * (sxy - sx * sy / n) * scale, n, signs)


@cache
def _ordinates() -> tuple[Floats, Floats]:
    """The normal curve's height against the area below it."""
    normal, points = NormalDist(), np.linspace(-6, 6, 601).tolist()
    return np.array([normal.cdf(z) for z in points]), np.array([normal.pdf(z) for z in points])


def ceilings(sample: Sample) -> Floats:
    """The most that each item can correlate with a normal ability, given how its scores are spread.

    It is the ratio of Pearson's correlation to the polyserial one: φ(z)/√(p·q) on a right/wrong item, which
    is 0.8 when half get it right and 0.47 when 95% do.
    """
    n, found = sample.pairs.counts.diagonal(), np.empty(sample.k)
    for j, (scores, counts) in enumerate(sample.margins):
        found[j] = (scores[1:] - scores[:-1]) @ np.interp(counts[:-1].cumsum() / n[j], *_ordinates())
    return np.minimum(found / sample.pairs.sds * np.sqrt(n / (n - 1)), 1.0)


def _weighted_median(values: Floats, weights: Floats) -> float:
    order, weights = values.argsort(), weights + _TINY  # with three students, no item has any weight
    return float(np.interp(weights.sum() / 2, weights[order].cumsum() - weights[order] / 2, values[order]))
