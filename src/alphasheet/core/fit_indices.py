"""How well one factor fits a scale, by maximum likelihood on every answer: lavaan's `fitMeasures`."""

import math
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Bools, Floats
from alphasheet.core.estimates import Estimates
from alphasheet.errors import UndefinedError

_FEWEST_ITEMS = 4  # one factor fits three exactly
_MOST_ITEMS = 100  # no one factor fits more, and with gaps the unrestricted model would take minutes
_PEOPLE_PER_ITEM = 2  # on every pair. With fewer, χ² is far too large, and with gaps may have no value.
_MOST_STEPS, _TOLERANCE = 300, 1e-3  # of the deviance


@dataclass(frozen=True)
class FitIndices:
    chi_square: float = math.nan
    df: float = math.nan
    cfi: float = math.nan
    rmsea: float = math.nan
    srmr: float = math.nan


class _Normal:
    """The normal likelihood of scores with gaps. Those with the same number of blanks are taken together."""

    def __init__(self, z: Floats, given: Bools) -> None:
        self.z, self.given = z, given
        blanks = np.count_nonzero(~given, axis=1)
        members = (np.flatnonzero(blanks == count) for count in np.unique(blanks[blanks > 0]))
        self.gaps = [(rows[:, None], np.nonzero(~given[rows])[1].reshape(len(rows), -1)) for rows in members]

    def step(self, means: Floats, covariances: Floats) -> tuple[float, Floats, Floats]:
        """The deviance, then the means and covariances after one step of EM."""
        n, k = self.z.shape
        precisions, deviations = np.linalg.inv(covariances), self.given * (self.z - means)
        deviance = 2 * n * np.log(np.linalg.cholesky(covariances).diagonal()).sum()
        pulls, unsure = deviations @ precisions, np.zeros(k * k)
        for rows, blanks in self.gaps:
            cells = blanks[:, :, None] * k + blanks[:, None]
            conditional = np.linalg.inv(precisions.take(cells))
            deviations[rows, blanks] = -np.einsum("iab,ib->ia", conditional, pulls[rows, blanks])
            deviance -= np.linalg.slogdet(conditional)[1].sum()
            unsure += np.bincount(cells.ravel(), conditional.ravel(), k * k)
        products, shift = deviations.T @ deviations, deviations.mean(axis=0)
        following = (products + unsure.reshape(k, k)) / n - np.outer(shift, shift)
        return float(deviance + np.vdot(products, precisions)), means + shift, following

    def unrestricted(self, means: Floats, covariances: Floats) -> tuple[float, Floats]:
        """The least deviance, and the covariances that have it."""
        before = math.inf
        for _ in range(_MOST_STEPS):
            deviance, means, covariances = self.step(means, covariances)
            if before - deviance < _TOLERANCE:
                return deviance, covariances
            before = deviance
        raise np.linalg.LinAlgError


def fit_indices(observed: Estimates) -> FitIndices:
    sample = observed.sample
    n, k = sample.given.shape
    if not _FEWEST_ITEMS <= k <= _MOST_ITEMS:
        raise UndefinedError(f"The fit of one factor is tested on {_FEWEST_ITEMS} to {_MOST_ITEMS} items.")
    too_few = UndefinedError(
        "The fit of one factor cannot be tested. That takes many more people than items on every pair of "
        "them, and no item that repeats or adds up others."
    )
    if sample.pairs.counts.min() < _PEOPLE_PER_ITEM * k:
        raise too_few
    fit, normal = observed.fit, _Normal(sample.answered.unpack(sample.z_scores()), sample.given)
    implied = np.outer(fit.loadings, fit.loadings) + np.diag(fit.uniquenesses)
    try:
        least, covariances = normal.unrestricted(fit.means, implied)
        chi_square = max(normal.step(fit.means, implied)[0] - least, 0)
    except np.linalg.LinAlgError:
        raise too_few from None
    counts = sample.pairs.counts.diagonal()
    unrelated = float(counts @ (1 + np.log(1 - 1 / counts))) - least
    df, sds = k * (k - 3) / 2, np.sqrt(covariances.diagonal())
    misfit = max(chi_square - df, 0)
    worst = max(unrelated - k * (k - 1) / 2, misfit)
    residuals = ((covariances - implied) / np.outer(sds, sds))[np.triu_indices(k)]
    cfi = 1 - misfit / worst if worst else 1.0
    return FitIndices(chi_square, df, cfi, math.sqrt(misfit / df / n), math.sqrt(np.mean(residuals**2)))


def standardized_loadings(observed: Estimates) -> Floats:
    if observed.sample.k < 3:
        raise UndefinedError("Loadings need at least three items whose scores vary.")
    return observed.fit.loadings / observed.fit.sds
