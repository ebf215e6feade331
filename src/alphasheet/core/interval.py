"""From a statistic's values in the resamples to its standard error and two intervals."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.errors import UndefinedError

_MOST_UNDEFINED = 0.1  # of the resamples; with more, those that are left are no longer a fair sample
_EDGE = 1e-12  # keeps the logarithms finite at 1
# In a tiny class some resamples agree perfectly, which is infinitely far off on either scale.
# A mirrored distance stops at this, a factor of e² (about 7) in the share of error.
_LONGEST_MIRROR = 2.0


@dataclass(frozen=True)
class Interval:
    """An estimate and how sure it is.

    `low` and `high` are adjusted for small classes and for bias. `percentile_low` and `percentile_high`
    are the plain percentile interval of Marinoiu (2005).
    """

    estimate: float = math.nan
    se: float = math.nan
    low: float = math.nan
    high: float = math.nan
    percentile_low: float = math.nan
    percentile_high: float = math.nan
    confidence: float = math.nan
    n_cases: int = 0
    n_resamples: int = 0
    n_undefined: int = 0
    seed: int = 0


@dataclass(frozen=True)
class Transform:
    """A scale on which a bounded statistic's error is about the same everywhere, and the way back."""

    to: Callable[[Floats], Floats]
    back: Callable[[Floats], Floats]


ALPHA_SCALE = Transform(lambda alpha: -np.log(np.maximum(1 - alpha, _EDGE)), lambda t: -np.expm1(-t))
RATIO_SCALE = Transform(
    lambda share: np.log(share / np.maximum(1 - share, _EDGE)), lambda t: 1 / (1 + np.exp(-t))
)


@lru_cache
def student_quantile(tail: float, freedom: float) -> float:
    """The t that leaves `tail` above it. With t = √ν·tan θ, the density of θ is cos(θ)^(ν − 1)."""
    edges = np.linspace(min(math.pi / 2, 10 / math.sqrt(freedom)), 0, 2001)
    above = np.cumsum(np.cos((edges[1:] + edges[:-1]) / 2) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(np.interp(2 * tail * above[-1], above, edges[1:]))


def f_quantiles(tail: float, above: float, below: float) -> tuple[float, float]:
    """The F that leaves `tail` below it, and the one that leaves it above, from the density of log F."""
    sd = math.sqrt(2 / above + 2 / below)
    steps = np.linspace(-math.asinh(8 + 40 / above / sd), math.asinh(8 + 40 / below / sd), 1001)
    middles = (steps[1:] + steps[:-1]) / 2  # their sinh is fine near the mode, and reaches far into the tails
    z = sd * np.sinh(middles)
    logs = above * z / 2 - (above + below) / 2 * np.logaddexp(math.log(below), math.log(above) + z)
    areas = (np.exp((logs - logs.max()).clip(-600)) * np.cosh(middles)).cumsum()
    low, high = np.exp(sd * np.sinh(np.interp(np.array([tail, 1 - tail]) * areas[-1], areas, steps[1:])))
    return float(low), float(high)


def beyond_count(count: int, expected: float, chance: float = 0.01) -> bool:
    """Whether a Poisson count reaches this less often than `chance`."""
    fewer = np.arange(count)
    logs = fewer * math.log(max(expected, _EDGE)) - expected - np.log(np.maximum(fewer, 1)).cumsum()
    return bool(1 - np.exp(logs).sum() < chance)


def interval(
    estimate: float,
    replicates: Floats,
    scale: Transform,
    n: int,
    confidence: float,
    seed: int,
    floor: float = -math.inf,
) -> Interval:
    """The bootstrap's result for n cases. `floor` is the least that the statistic can be.

    The adjusted interval takes the percentiles at tails widened for a small sample, Φ(−t·√(n/(n − 1))),
    and mirrors them about the estimate on `scale` (the basic bootstrap interval), which turns bias and
    skew the right way round. It spans that and the percentile interval.
    """
    defined = np.sort(replicates[~np.isnan(replicates)])
    undefined = len(replicates) - len(defined)
    if n < 3:
        raise UndefinedError("An interval needs at least three students.")
    if undefined > _MOST_UNDEFINED * len(replicates):
        raise UndefinedError(
            f"There is no interval, because the figure is undefined in {undefined:,} of {len(replicates):,} "
            "resamples of the students. It rests on too few students, or on items that cancel each other out."
        )
    tail = (1 - confidence) / 2
    wide = math.erfc(student_quantile(tail, n - 1) * math.sqrt(n / (n - 1) / 2)) / 2
    places = np.array([tail, 1 - tail, wide, 1 - wide]) * (len(defined) - 1)
    percentile_low, percentile_high, low, high = np.interp(places, np.arange(len(defined)), defined).tolist()
    errors = scale.to(np.array([high, low])) - (centre := scale.to(np.array(estimate)))
    low, high = scale.back(centre - errors.clip(-_LONGEST_MIRROR, _LONGEST_MIRROR)).tolist()
    return Interval(
        estimate,
        float(defined.std(ddof=1)),
        min(max(low, floor), percentile_low, estimate),
        max(high, percentile_high, estimate),
        percentile_low,
        percentile_high,
        confidence,
        n,
        len(replicates),
        undefined,
        seed,
    )


def with_fewer_cases(reliability: Interval, n: int) -> Interval:
    """The interval as wide as it would be from n cases."""
    factor = math.sqrt(reliability.n_cases / max(n, 1))
    centre, *ends = ALPHA_SCALE.to(np.array([reliability.estimate, reliability.low, reliability.high]))
    low, high = ALPHA_SCALE.back(centre + factor * (np.array(ends) - centre)).tolist()
    return replace(reliability, se=factor * reliability.se, low=low, high=high, n_cases=n)


def lowered_for_thin_pairs(ratio: Interval, alphas: Floats, k: int) -> Interval:
    """The eigen ratio's interval where few students share each pair, given alpha in the same resamples.

    Noise then inflates the ratio by more than the bootstrap can see. The share of variance along the plain
    total, 1/(k − (k − 1)·alpha), is no larger than the ratio and is not inflated, so its lower limit is a
    safe one.
    """
    shares = 1 / (k - (k - 1) * np.nan_to_num(alphas, nan=-1e12))
    low = min(ratio.low, max(float(np.quantile(shares, (1 - ratio.confidence) / 2)), 1 / k))
    return replace(ratio, low=low)
