"""How much of a total is one thing: the Schmid-Leiman solution and hierarchical omega, as in psych::omega."""

import numbers
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.core.dimensions import FEWEST_ITEMS, Factors, pair_weights
from alphasheet.core.eigen import principal_loadings
from alphasheet.core.estimates import Estimates
from alphasheet.core.rotation import fit_loadings, quartimin
from alphasheet.errors import AlphasheetError, UndefinedError

_TOLERANCE = 1e-6  # of the fits, so that omega settles to three decimals unless a factor is mostly noise


@dataclass(frozen=True, eq=False)
class General:
    loadings: Floats  # of each item on the general factor, signed
    omega: float  # its share of the variance of the standardized items' total, each turned to load on it


def _minres(correlations: Floats, weights: Floats, factors: int) -> Floats:
    start = principal_loadings(weights * correlations + np.eye(len(weights)), factors)
    return fit_loadings(correlations, weights, start, _TOLERANCE)


def _second_order(between: Floats) -> Floats:
    """The factors' loadings on the general one. Two cannot tell theirs, and are given equal ones."""
    if len(between) == 2:
        return np.asarray(np.sqrt(abs(between[0, 1])) * np.array([1, np.sign(between[0, 1])]))
    return _minres(between, 1 - np.eye(len(between)), 1)[:, 0]


def general_factor(observed: Estimates, factors: int | None = None) -> General:
    """With as many group factors as the answers show, unless a number is given."""
    sample = observed.sample
    if sample.k < FEWEST_ITEMS:
        raise UndefinedError("Hierarchical omega needs at least three items whose scores vary.")
    if factors is None:
        factors = 1 if sample.k < 2 * FEWEST_ITEMS else len(next(iter(Factors(observed)))[1])
    if not isinstance(factors, numbers.Integral) or not 1 <= factors <= sample.k // 2:
        raise AlphasheetError(
            f"With {sample.k} items, the number of factors must be a whole number from 1 to {sample.k // 2}, "
            f"not {factors!r}."
        )
    correlations = np.nan_to_num(observed.correlations)
    loadings = _minres(correlations, pair_weights(sample), factors)
    general = loadings[:, 0]
    if factors > 1:
        pattern, between = quartimin(loadings)
        general = pattern @ _second_order(between)
    correlations = np.where(np.isnan(observed.correlations), loadings @ loadings.T, correlations)
    np.fill_diagonal(correlations, 1)
    signs = np.where(general < 0, -1, 1)
    common, variance = (signs @ general) ** 2, signs @ correlations @ signs
    if variance <= 0:
        raise UndefinedError(
            "Hierarchical omega is undefined, because the items leave the total no variance."
        )
    return General(general, min(float(common / variance), 1.0))
