"""Intervals for Cronbach's alpha and omega from how far each person moves them, without resampling.

The squares of those influences add up to the figure's variance, whatever the distribution of the scores.
"""

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.core.alpha import pairwise_covariances, relative
from alphasheet.core.estimates import Estimates
from alphasheet.core.interval import Interval, student_quantile

_RIDGE = 1e-9  # keeps the information invertible when a loading is zero or a uniqueness at its floor


def raw_alpha_interval(observed: Estimates, confidence: float) -> Interval:
    """A person moves each covariance that they are part of by (their product − the covariance) / its n."""
    alpha, sample = observed.raw_alpha(), observed.sample
    k, counts = sample.k, sample.pairs.counts
    covariances = pairwise_covariances(sample.pairs, observed.mean_correlation)
    items, total = covariances.trace(), covariances.sum()
    seen = (counts > 1) & ~np.eye(k, dtype=bool)
    # The derivative of alpha in each covariance. Those that are seen also stand in for the others.
    slopes = seen * items / total**2 * k * (k - 1) / seen.sum() + np.eye(k) * (items - total) / total**2
    slopes *= k / (k - 1) / np.maximum(counts - 1, 1)
    answered = sample.answered
    deviations = sample.z_scores() * relative(sample.pairs.sds)[answered.items]
    given = answered.given.astype(float)
    influences = answered.forms(deviations, slopes, deviations)
    influences -= answered.forms(given, slopes * covariances, given)
    return _interval(alpha, influences, confidence)


def omega_interval(observed: Estimates, confidence: float) -> Interval:
    """A person moves the one-factor fit by the inverse information times their score: the sandwich."""
    omega, sample, fit = observed.omega(), observed.sample, observed.fit
    answered, units = sample.answered, relative(sample.pairs.sds)
    given, items = answered.given.astype(float), answered.items
    # A person's inverse covariance matrix is diag(1/uniqueness) − w·wᵀ/precision, over the items they have.
    inverse, w = 1 / fit.uniquenesses, fit.loadings / fit.uniquenesses
    variance = 1 / (1 + answered.times(given, fit.loadings * w)[:, None])  # of their factor
    deviations = sample.z_scores() - given * fit.means[items]
    factor = answered.times(deviations, w)[:, None] * variance
    residuals = deviations * inverse[items] - given * factor * w[items]
    diagonals = given * (inverse[items] - variance * w[items] ** 2)
    by_loading = residuals * factor - given * variance * w[items]
    by_uniqueness = (residuals**2 - diagonals) / 2

    outer = np.outer(w, w)
    once, twice = (answered.cross(given * variance**power, given) for power in (1, 2))
    counts = sample.pairs.counts.diagonal()
    loadings = outer * (2 * twice - once) + np.diag(inverse * (counts - once.diagonal()))
    mixed = -outer * w * twice + np.diag(inverse * w * once.diagonal())
    uniquenesses = outer**2 * twice / 2
    np.fill_diagonal(uniquenesses, answered.transposed_times(diagonals**2, np.ones_like(variance)) / 2)
    information = np.block([[loadings, mixed], [mixed.T, uniquenesses]])
    information += _RIDGE * np.diag(1 + information.diagonal())

    common, error = fit.loadings @ units, fit.uniquenesses @ units**2
    gradient = (
        np.concatenate([2 * common * error * units, -(common**2) * units**2]) / (common**2 + error) ** 2
    )
    on_loadings, on_uniquenesses = np.split(np.linalg.solve(information, gradient), 2)
    influences = answered.times(by_loading, on_loadings) + answered.times(by_uniqueness, on_uniquenesses)
    return _interval(omega, influences, confidence, floor=0)


def _interval(estimate: float, influences: Floats, confidence: float, floor: float = -np.inf) -> Interval:
    """Student's interval on the scale log(1 − estimate), where the error is about the same everywhere.

    A few people often carry most of the variance, so the degrees of freedom are Satterthwaite's.
    """
    n, squares = len(influences), (influences - influences.mean()) ** 2
    if n < 3 or estimate >= 1 or not squares.any():
        return Interval(estimate, confidence=confidence, n_cases=n)
    se = float(np.sqrt(squares.sum() * n / (n - 2)))
    freedom = round(2 * squares.sum() ** 2 / (squares**2).sum())
    spread = student_quantile((1 - confidence) / 2, min(freedom, n - 1)) * se / (1 - estimate)
    with np.errstate(over="ignore"):
        low, high = (1 - (1 - estimate) * np.exp([spread, -spread])).tolist()
    return Interval(estimate, se, max(low, floor), high, confidence=confidence, n_cases=n)
