"""What resampling would give, to first order, for tables on which it is slow.

A student's influence is how far a figure moves when they count once more. The figure's variance is the sum
of their squares (the infinitesimal jackknife). On a correlation r over n students, with standard scores u
and v, it is (u·v − r·(u² + v²)/2) / (n − 1).
"""

from functools import cache
from statistics import NormalDist

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.core.alpha import relative, step_up
from alphasheet.core.estimates import Estimates

_POINTS = 4001  # of the normal curve; the outermost leave about 0.01% beyond them


@cache
def _normal_scores() -> Floats:
    return np.array([NormalDist().inv_cdf((i + 0.5) / _POINTS) for i in range(_POINTS)])


def approximate_replicates(observed: Estimates) -> Floats:
    """In place of `Estimates.replicates`: evenly spread values of alpha, and of the eigen ratio."""
    sample, ratio = observed.sample, observed.eigen_ratio()
    defined, counts = ~np.isnan(observed.correlations), np.maximum(sample.pairs.counts, 2)
    variances = relative(observed.sds) ** 2 / (relative(observed.sds) ** 2).sum()
    weights = observed.component * np.sqrt(variances)
    # How each figure changes with each correlation. A pair that has none takes the mean of the others.
    on_mean, on_ratio = defined / np.count_nonzero(defined), np.outer(weights, weights)
    on_ratio = on_ratio * defined + on_mean * (on_ratio.sum(where=~defined) - on_ratio.trace())
    on_log_variances = ratio * (observed.component**2 - variances)
    on_mean, on_ratio, r = (
        on_mean / (counts - 1),
        on_ratio / (counts - 1),
        np.nan_to_num(observed.correlations),
    )

    answered, z = sample.answered, sample.z_scores()
    squares, given = z * z, answered.given.astype(float)
    of_mean, of_ratio = (
        answered.forms(z, slopes, z) - answered.forms(squares, slopes * r, given)
        for slopes in (on_mean, on_ratio)
    )
    of_ratio += answered.times(squares - given, on_log_variances / counts.diagonal())
    mean_error, ratio_error = np.std([of_mean, of_ratio], axis=1) * np.sqrt(len(sample.rows))

    # Noise raises the largest eigenvalue, and resampling raises it as much again (second-order perturbation).
    # Part of the noise comes with the students, and part is each pair's own.
    own_noise = defined * (1 / (counts - 1) - 1 / (counts.diagonal()[:, None] - 1))
    bias = (1 - ratio) * variances @ (1 / counts.diagonal()) + variances @ own_noise @ weights**2 / ratio
    return np.array(
        [
            step_up(observed.mean_correlation + mean_error * _normal_scores(), sample.k),
            (ratio + bias + ratio_error * _normal_scores()).clip(1 / sample.k, 1),
        ]
    )
