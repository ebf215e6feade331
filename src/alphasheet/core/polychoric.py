"""Polychoric correlations: those of the normal variables that, cut at thresholds, would give the answers.

Olsson's (1979) two steps, for all pairs at once. Each pair takes its thresholds from the margins of its own
table, and then the correlation that makes the table most likely. In R:
`psych::polychoric(x, correct = 0, global = FALSE)`.
"""

from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from alphasheet.arrays import Bools, Floats
from alphasheet.core.sample import Sample
from alphasheet.errors import UndefinedError

MOST_CATEGORIES = 11  # ratings from 0 to 10
# With fewer, most tables have empty cells that send their correlation to ±1.
_FEWEST_PER_TABLE = 10
_CELLS_AT_ONCE = 2**20
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(4)
_LONGEST_STEP = 0.4  # in radians, so that four nodes are enough to integrate over it
_LEAST_PROBABILITY = 1e-9
_NUDGE, _TINY = 1e-7, 1e-300
_TOLERANCE = 1e-5
_MOST_STEPS = 50


def polychoric(sample: Sample) -> Floats:
    """NaN on the diagonal, and for each pair that has no Pearson correlation either."""
    shared = np.median(sample.pairs.counts[~np.isnan(sample.pairs.correlations)])
    if shared < _FEWEST_PER_TABLE and shared < len(sample.rows) / 2:
        raise UndefinedError(
            f"Ordinal alpha needs about {_FEWEST_PER_TABLE} people for each pair of items, and the gaps here "
            f"leave most pairs {shared:.0f} or fewer. Use the sparse alpha."
        )
    codes, c = _categories(sample)
    result = np.full((sample.k, sample.k), np.nan)
    wanted = np.triu(~np.isnan(sample.pairs.correlations))
    step = max(1, _CELLS_AT_ONCE // (sample.k * c * c))
    for start in range(0, sample.k, step):
        first, second = np.nonzero(wanted[start : start + step, start:])
        tables = _cross_tables(codes[:, start:], step, c)[first, :, second]
        first, second = first + start, second + start
        result[first, second] = result[second, first] = _most_likely(tables.transpose(1, 2, 0).copy())
    return result


def _categories(sample: Sample) -> tuple[NDArray[np.int8], int]:
    """Each score's rank among its item's different scores (−1 for a blank), and the most that an item has."""
    c = max(len(scores) for scores, _ in sample.margins)
    if c > MOST_CATEGORIES:
        raise UndefinedError(
            f"Ordinal alpha is for ratings with up to {MOST_CATEGORIES} answers, and an item here has "
            f"{c:,} different scores. Use Cronbach's alpha."
        )
    levels = np.full((sample.k, c), np.inf)
    for row, (scores, _) in zip(levels, sample.margins, strict=True):
        row[: len(scores)] = scores
    codes = np.full(sample.values.shape, -1, np.int8)
    for level in levels.T:
        codes += sample.values >= level
    return codes, c


def _cross_tables(codes: NDArray[np.int8], items: int, c: int) -> Floats:
    """Entry [i, a, j, b] counts those who gave answer a to i, one of the first `items`, and b to j."""
    k = codes.shape[1]
    counts = np.zeros((min(items, k) * c, k * c))
    indicators = np.eye(c + 1, c, dtype=np.float32)  # a blank takes the last row, of zeros
    step = max(1, 4 * _CELLS_AT_ONCE // (k * c))
    for start in range(0, len(codes), step):
        chosen = indicators.take(codes[start : start + step], axis=0).reshape(-1, k * c)
        counts += chosen[:, : len(counts)].T @ chosen
    return counts.reshape(-1, c, k, c)


def _most_likely(tables: Floats) -> Floats:
    """Fisher scoring on θ = arcsin ρ. The tables' last axis runs over the pairs.

    A cell's probability starts from independence, and follows θ by the integral of its derivative
    (Plackett 1954), so that no bivariate normal distribution function is needed.
    """
    shares = tables / tables.sum(axis=(0, 1))
    rows, columns = shares.sum(axis=1), shares.sum(axis=0)
    probabilities = rows[:, None] * columns
    h, k = _thresholds(tables.sum(axis=1))[:, None], _thresholds(tables.sum(axis=0))
    squares, products = (h * h + k * k) / 2, h * k
    # Where no two people are in opposite order on the two items, ρ = 1 fits the table exactly.
    result = 1.0 * _in_order(tables) - _in_order(tables[::-1])
    active, going = np.arange(len(result)), result == 0
    theta, low, high = np.zeros(len(result)), *np.outer([-1, 1], np.full(len(result), np.pi / 2))
    for _ in range(_MOST_STEPS):
        active, theta, low, high, shares, probabilities, squares, products = (
            each.compress(going, axis=-1)
            for each in (active, theta, low, high, shares, probabilities, squares, products)
        )
        if not len(active):
            break
        slopes = _by_cell(_density(theta, squares, products))
        relative = slopes / np.maximum(probabilities, _LEAST_PROBABILITY)
        if (remote := (probabilities < _LEAST_PROBABILITY) & (shares > 0)).any():
            # An outlier's probability is lost in rounding. It shrinks at the same rate as its derivative.
            later = _by_cell(_density(theta + _NUDGE, squares, products))
            relative[remote] = (later - slopes)[remote] / _NUDGE / (slopes[remote] + _TINY)
        score = np.einsum("abp,abp->p", shares, relative)
        step = score / np.maximum(np.einsum("abp,abp->p", slopes, relative), _LEAST_PROBABILITY)
        low, high = np.where(score > 0, theta, low), np.where(score < 0, theta, high)
        # Half the way to a bound at most, or a table with an outlier would swing about its maximum.
        step = step.clip((low - theta) / 2, (high - theta) / 2).clip(-_LONGEST_STEP, _LONGEST_STEP)
        areas = sum(
            weight * _density(theta + step * (1 + node) / 2, squares, products)
            for node, weight in zip(_NODES, _WEIGHTS, strict=True)
        )
        probabilities += _by_cell(areas * (step / 2))
        theta = theta + step
        result[active], going = np.sin(theta), np.abs(step) > _TOLERANCE
    return result


def _thresholds(margins: Floats) -> Floats:
    """The normal quantiles between categories. One at an end is far enough out to have no density."""
    below = margins.cumsum(axis=0)
    shares, positions = np.unique(below[:-1] / below[-1], return_inverse=True)
    quantiles = np.array(list(map(NormalDist().inv_cdf, shares.clip(1e-16, 1 - 1e-16).tolist())))
    return quantiles[positions].reshape(below[:-1].shape)


def _density(theta: Floats, squares: Floats, products: Floats) -> Floats:
    """The derivative in θ of the probability of lying below both thresholds."""
    exponent = products * np.sin(theta)
    exponent -= squares
    exponent /= np.cos(theta) ** 2
    density: Floats = np.exp(exponent.clip(min=-600)) / (2 * np.pi)  # underflow is slow
    return density


def _by_cell(corners: Floats) -> Floats:
    """From a figure for all that lies below each inner corner of a table to one for each cell."""
    cells = np.zeros((len(corners) + 1, len(corners) + 1, corners.shape[-1]))
    cells[:-1, :-1] = corners
    cells[1:, 1:] += corners
    cells[1:, :-1] -= corners
    cells[:-1, 1:] -= corners
    return cells


def _in_order(tables: Floats) -> Bools:
    """Whether nobody is higher than someone else on the first item and lower on the second."""
    above_and_right = tables[:-1, :0:-1].cumsum(axis=0).cumsum(axis=1)[:, ::-1]
    ordered: Bools = np.einsum("abp,abp->p", tables[1:, :-1], above_and_right) == 0
    return ordered
