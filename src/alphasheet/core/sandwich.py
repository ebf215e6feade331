"""Intervals for Cronbach's alpha and omega from how far each person moves them, without resampling.

The squares of those influences add up to the figure's variance, whatever the distribution of the scores.
"""

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.core.alpha import pairwise_covariances, relative
from alphasheet.core.estimates import Estimates
from alphasheet.core.interval import Interval, student_quantile
from alphasheet.core.products import Answered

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
    deviations, given = sample.z_scores() * relative(sample.pairs.sds), sample.given.astype(float)
    forms = Answered(sample.given).forms
    influences = forms(deviations, slopes, deviations) - forms(given, slopes * covariances, given)
    return _interval(alpha, influences, confidence)


def omega_interval(observed: Estimates, confidence: float) -> Interval:
    """A person moves the one-factor fit by the inverse information times their score: the sandwich."""
    omega, sample, fit = observed.omega(), observed.sample, observed.fit
    given, units = sample.given.astype(float), relative(sample.pairs.sds)
    # A person's inverse covariance matrix is diag(1/uniqueness) − w·wᵀ/precision, over the items they have.
    inverse, w = 1 / fit.uniquenesses, fit.loadings / fit.uniquenesses
    variance = 1 / (1 + given @ (fit.loadings * w))  # of their factor, given their answers
    deviations = sample.z_scores() - given * fit.means
    factor = deviations @ w * variance
    residuals = deviations * inverse - given * np.outer(factor, w)
    diagonals = given * (inverse - np.outer(variance, w * w))
    by_loading = residuals * factor[:, None] - given * np.outer(variance, w)
    by_uniqueness = (residuals**2 - diagonals) / 2

    outer, cross = np.outer(w, w), Answered(sample.given).cross
    once, twice = (cross(given * variance[:, None] ** power, given) for power in (1, 2))
    loadings = outer * (2 * twice - once) + np.diag(inverse * ((1 - variance) @ given))
    mixed = -outer * w * twice + np.diag(inverse * w * once.diagonal())
    uniquenesses = outer**2 * twice / 2
    np.fill_diagonal(uniquenesses, (diagonals**2).sum(axis=0) / 2)
    information = np.block([[loadings, mixed], [mixed.T, uniquenesses]])
    information += _RIDGE * np.diag(1 + information.diagonal())

    common, error = fit.loadings @ units, fit.uniquenesses @ units**2
    gradient = (
        np.concatenate([2 * common * error * units, -(common**2) * units**2]) / (common**2 + error) ** 2
    )
    direction = np.linalg.solve(information, gradient)
    influences = by_loading @ direction[: sample.k] + by_uniqueness @ direction[sample.k :]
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
