"""One factor by maximum likelihood on every observed score: lavaan's `cfa(missing = "fiml")`.

The model is z = mean + loading·f + error, with f standard normal and a variance ("uniqueness") for each
item's error. It stays right when who gets an item depends on earlier scores, because those are in the fit.
"""

from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Bools, Floats
from alphasheet.core.alpha import relative
from alphasheet.core.eigen import principal_loadings
from alphasheet.core.em import maximize
from alphasheet.core.pairwise import completed
from alphasheet.core.products import Answered
from alphasheet.core.resamples import Batch, Times, over_trace
from alphasheet.core.sample import Sample
from alphasheet.errors import UndefinedError

_LEAST_UNIQUENESS = 1e-6  # of the item's variance
_AT_ZERO = 0.005  # where R's factanal stops a uniqueness


@dataclass(frozen=True, eq=False)
class OneFactor:
    """The fitted model, in standard scores: item j's unit is `Sample.pairs.sds[j]`."""

    means: Floats
    loadings: Floats
    uniquenesses: Floats

    @property
    def parameters(self) -> Floats:
        return np.array([self.means, self.loadings, np.log(self.uniquenesses)])

    @property
    def sds(self) -> Floats:
        return np.sqrt(self.loadings**2 + self.uniquenesses)

    @property
    def correlations(self) -> Floats:
        """Those that the model implies, with NaN on the diagonal."""
        implied = np.outer(self.loadings / self.sds, self.loadings / self.sds)
        np.fill_diagonal(implied, np.nan)
        return implied

    @property
    def without_error(self) -> Bools:
        """The items whose uniqueness is at zero (a Heywood case)."""
        return self.uniquenesses < _AT_ZERO * self.sds**2

    def omega(self, units: Floats) -> float:
        """McDonald's omega of the plain total: (Σ loadings)² / ((Σ loadings)² + Σ uniquenesses)."""
        if len(units) < 3:
            raise UndefinedError("Omega needs at least three items whose scores vary.")
        common = (self.loadings @ relative(units)) ** 2
        return float(common / (common + self.uniquenesses @ relative(units) ** 2))


class _Likelihood:
    """The likelihood of several weightings of the same cases.

    Parameters have the shape (3, items, weightings): means, loadings and log uniquenesses.
    """

    def __init__(self, form: Answered, z: Floats, counts: Floats) -> None:
        self.form, self.z, self.given, self.counts = form, z, form.given.astype(float), counts
        self.answered = np.maximum(form.transposed_times(self.given, counts), 1e-9)
        self.means = form.transposed_times(z, counts) / self.answered
        self.variances = form.transposed_times(z * z, counts) / self.answered - self.means**2

    def step(self, parameters: Floats) -> tuple[Floats, Floats]:
        """One step of parameter-expanded EM (Liu, Rubin and Wu 1998), and the deviance before it."""
        form, z, given, counts, answered = self.form, self.z, self.given, self.counts, self.answered
        means, loadings, uniquenesses = parameters[0], parameters[1], np.exp(parameters[2])
        weights = loadings / uniquenesses
        # The E step: each case's factor has a normal posterior, with this precision and this mean.
        precision = form.times(given, loadings * weights)
        precision += 1
        factor = form.times(z, weights)
        factor -= form.times(given, means * weights)
        factor /= precision
        factor_sums, posterior_variances = factor * counts, counts / precision
        factor_squares = factor_sums * factor
        squared_errors = self.variances + (self.means - means) ** 2
        deviance = (answered * (parameters[2] + squared_errors / uniquenesses)).sum(axis=0)
        deviance += np.einsum("ib,ib->b", counts, np.log(precision))
        deviance -= np.einsum("ib,ib->b", factor_squares, precision)

        # The M step: regress each item on the factor, among the students who have the item.
        moments = np.array([factor_sums, factor_squares, posterior_variances])
        factor_mean, mean_square, posterior_variance = (
            form.transposed_times(given, moment) / answered for moment in moments
        )
        covariance = form.transposed_times(z, factor_sums) / answered - self.means * factor_mean
        slopes = covariance / np.maximum(mean_square + posterior_variance - factor_mean**2, 1e-12)
        residual = self.variances - slopes * covariance
        # EM crawls as a uniqueness nears zero, so lengthen its step by how much the item fixes the factor.
        longer = (residual - uniquenesses) / np.maximum(1 - loadings * weights * posterior_variance, 1e-6)
        least, most = np.maximum(uniquenesses / 4, _LEAST_UNIQUENESS), np.maximum(4 * uniquenesses, residual)
        residual = np.minimum(np.maximum(uniquenesses + longer, least), most)
        # Then give the factor mean 0 and variance 1 over all students.
        centre, square, variance = moments.sum(axis=1) / len(z)
        spread = np.sqrt(square + variance - centre**2)
        intercepts = self.means + slopes * (centre - factor_mean)
        return np.array([intercepts, slopes * spread, np.log(residual)]), deviance

    def bounded(self, parameters: Floats) -> Floats:
        return np.array([*parameters[:2], parameters[2].clip(np.log(_LEAST_UNIQUENESS), 10)])

    def distance(self, old: Floats, new: Floats) -> Floats:
        moved: Floats = np.abs([*(new[:2] - old[:2]), np.exp(new[2]) - np.exp(old[2])]).max(axis=(0, 1))
        return moved

    def keep(self, weightings: Bools) -> None:
        self.counts, self.answered, self.means, self.variances = (
            figures[:, weightings] for figures in (self.counts, self.answered, self.means, self.variances)
        )


def fit_one_factor(sample: Sample) -> OneFactor | None:
    """Fit from the first principal component of the pairwise correlations. None if it does not converge."""
    loadings = principal_loadings(completed(sample.pairs.correlations, 0.0), 1)[:, 0].clip(-0.9, 0.9)
    start = np.array([np.zeros(sample.k), loadings, np.log(1 - loadings**2)])
    likelihood = _Likelihood(sample.answered, sample.z_scores(), np.ones((len(sample.rows), 1)))
    means, loadings, logs = maximize(likelihood, start, 1, 1e-7)[:, :, 0]
    if np.isnan(logs).any():
        return None
    return OneFactor(means, loadings if loadings.sum() >= 0 else -loadings, np.exp(logs))


class RefittedScores:
    """Fits the model again to each resample, from the sample's own fit."""

    dtype = np.dtype(float)

    def __init__(self, z: Floats, given: Bools, units: Floats, start: Floats) -> None:
        self.z, self.form, self.units = z, Answered(given), relative(units)[:, None]
        self.start = start
        self.batch_size = max(2**17 // sum(z.shape), min(32, 2**22 // len(z)))

    def __call__(self, counts: Floats) -> Batch:
        likelihood = _Likelihood(self.form, self.z, np.ascontiguousarray(counts))
        varies = likelihood.variances > _LEAST_UNIQUENESS
        fitted = maximize(likelihood, self.start, counts.shape[1], 1e-3)
        usable = varies & ~np.isnan(fitted[2])
        loadings, uniquenesses = np.where(usable, fitted[1], 0), np.where(usable, np.exp(fitted[2]), 0)
        k = np.count_nonzero(usable, axis=0)
        standard = loadings / np.sqrt(loadings**2 + uniquenesses + ~usable)
        between = standard.sum(axis=0) ** 2 - (standard**2).sum(axis=0)
        mean_correlation = between / np.maximum(k * (k - 1), 1)

        def covariances() -> Times:
            common, unique = loadings * self.units, uniquenesses * self.units**2
            share = over_trace(common**2 + unique)
            return lambda q: (common * np.einsum("jb,jb->b", common, q) + unique * q) * share

        return Batch(k, mean_correlation, covariances)
