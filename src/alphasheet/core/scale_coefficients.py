"""The coefficients that papers on questionnaires give beside alpha and omega."""

import numpy as np

from alphasheet.core.alpha import pairwise_covariances, standardized_alpha, step_up
from alphasheet.core.estimates import Estimates
from alphasheet.core.pairwise import completed, mean_correlation
from alphasheet.core.polychoric import polychoric
from alphasheet.errors import UndefinedError

_SINGULAR = 1e-9


def ordinal_alpha(estimates: Estimates) -> float:
    """Zumbo, Gadermann and Zeisser (2007): standardized alpha of the polychoric correlations."""
    return standardized_alpha(mean_correlation(polychoric(estimates.sample)), estimates.sample.k)


def guttman_lambda6(estimates: Estimates) -> float:
    """Guttman (1945): 1 − Σ (1 − each item's squared multiple correlation) / Σ correlations."""
    correlations = completed(estimates.correlations, estimates.mean_correlation)
    values, vectors = np.linalg.eigh(correlations)
    if values[0] < _SINGULAR:
        raise UndefinedError(
            "Lambda 6 is undefined, because some item can be predicted exactly from the others. Either there "
            "are too few people for so many items, or too many gaps, or an item repeats or adds up others."
        )
    return float(1 - (1 / (vectors**2 @ (1 / values))).sum() / correlations.sum())


def split_half(estimates: Estimates) -> float:
    """The correlation of the odd items' total with the even items', stepped up by Spearman-Brown."""
    sample = estimates.sample
    halves = np.eye(2)[sample.items % 2]
    covariances = pairwise_covariances(sample.pairs, estimates.mean_correlation)
    (odd, between), (_, even) = halves.T @ covariances @ halves
    r = between / np.sqrt(odd * even) if min(odd, even) > _SINGULAR else np.nan
    if not -1 + _SINGULAR < r <= 1 + _SINGULAR:
        raise UndefinedError(
            "The split-half is undefined, because the odd and the even items have no usable correlation: a "
            "half does not vary, the halves cancel each other out, or the gaps leave too few people."
        )
    return float(step_up(r, 2))
