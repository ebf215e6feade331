"""Means, spreads and correlations, each over the students who have the scores it needs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from alphasheet.arrays import Floats, Ints
from alphasheet.core.products import Answered, Packed, cheapest_form

# A sum of squared deviations this small, against the sum of squares it came from, is rounding error.
_NO_VARIANCE = {8: 1e-11, 4: 3e-5}  # by the bytes in a number
_CHUNK_ROWS = 1024  # few enough to stay in the processor's cache
# Whole marks become multiples of 1/64 within ±2. A chunk's products of those add up exactly in single
# precision, which is twice as quick: 1024 · (2 · 64)² is 2²⁴.
_EXACT_STEPS = 64


@dataclass(frozen=True, eq=False)
class Pairwise:
    """Per item and per pair of items. NaN where undefined, and on the diagonal of `correlations`."""

    counts: Ints  # the students who have both items
    means: Floats
    sds: Floats  # divided by n − 1
    correlations: Floats
    covariances: Floats  # each over the product of the two items' `sds`, so that no scale can overflow

    def matrix(self) -> Floats:
        """The correlations as they are shown: an item whose scores vary correlates 1 with itself."""
        shown = self.correlations.copy()
        np.fill_diagonal(shown, np.where(self.sds > 0, 1.0, np.nan))
        return shown

    def take(self, items: Ints) -> "Pairwise":
        both = np.ix_(items, items)
        return Pairwise(
            self.counts[both],
            self.means[items],
            self.sds[items],
            self.correlations[both],
            self.covariances[both],
        )


def _origin_and_unit(values: Floats) -> tuple[Floats, Floats]:
    """Per item, a shift and a scale that bring the scores within ±2.

    The origin is zero or the score nearest to it and the unit is a power of two, so whole-number scores
    stay exact, and one wild score does not cost the others their digits.
    """
    lowest = np.fmin.reduce(values, axis=0, initial=np.inf)
    highest = np.fmax.reduce(values, axis=0, initial=-np.inf)
    empty = lowest > highest
    lowest[empty] = highest[empty] = 0.0
    origin = np.minimum(np.maximum(lowest, 0.0), highest)
    return origin, np.ldexp(0.5, np.frexp(np.maximum(highest - origin, origin - lowest))[1])


def blanks_to_zero(values: Floats) -> Floats:
    """In place, and without the branch per cell that makes masking slow on scattered blanks."""
    bits = values.view(f"i{values.itemsize}")  # NaN times 0 is NaN, but its bits times 0 are those of 0.0
    bits *= ~np.isnan(values)
    return values


def inverse_spread(deviations: Floats, squares: Floats) -> Floats:
    """1/√(sum of squared deviations), and 0 where the scores do not vary."""
    varies = deviations > _NO_VARIANCE[deviations.itemsize] * squares
    spread: Floats = np.fmax(deviations, np.finfo(deviations.dtype).tiny)
    return np.divide(varies, np.sqrt(spread, out=spread), out=spread)


def _chunks(values: Floats) -> Iterator[tuple[Answered, Floats]]:
    """Some rows at a time; or a bank's all at once, since packed they are small."""
    answered = cheapest_form(~np.isnan(values))
    if isinstance(answered, Packed):
        yield answered, answered.pack(values)
        return
    for rows in (slice(start, start + _CHUNK_ROWS) for start in range(0, len(values), _CHUNK_ROWS)):
        yield Answered(answered.given[rows]), values[rows]


def pairwise(values: Floats) -> Pairwise:
    """Pearson correlations over pairwise-complete rows: R's `cor(x, use = "pairwise.complete.obs")`."""
    origin, unit = _origin_and_unit(values)
    k = values.shape[1]
    # In `sums` and `squares`, entry [i, j] is about item i among the students who also have item j.
    counts, sums, squares, products = np.zeros((4, k, k))
    for answered, chunk in _chunks(values):
        x = chunk - origin[answered.items]
        x /= unit[answered.items]
        if x.shape[1] == k and answered.given.all():
            counts += len(x)
            sums += x.sum(axis=0)[:, None]
            squares += np.einsum("ij,ij->j", x, x)[:, None]
            products += x.T @ x
        else:
            x = blanks_to_zero(x)
            mask: NDArray[Any] = answered.given.astype(np.float32)
            counts += answered.cross(mask, mask)
            if not isinstance(answered, Packed) and (np.rint(steps := x * _EXACT_STEPS) == steps).all():
                x = x.astype(np.float32)
            mask = mask.astype(x.dtype, copy=False)
            sums += answered.cross(x, mask)
            squares += answered.cross(x * x, mask)
            products += answered.cross(x, x)

    with np.errstate(divide="ignore", invalid="ignore"):
        means = sums / counts
        crossed = products - means * sums.T
        deviations = squares - means * sums
        scale = inverse_spread(deviations, squares)
        scale *= scale.T
        correlations = np.where(scale > 0, np.clip((crossed + crossed.T) / 2 * scale, -1, 1), np.nan)
        np.fill_diagonal(correlations, np.nan)
        freedom = np.where(counts > 1, counts - 1, np.nan)
        sds = np.sqrt(deviations.diagonal() * (scale.diagonal() > 0) / freedom.diagonal()) + 0.0
        covariances = crossed / freedom / np.outer(sds, sds)
    return Pairwise(
        counts.astype(np.intp), origin + unit * means.diagonal(), unit * sds, correlations, covariances
    )


def mean_correlation(correlations: Floats) -> float:
    """The plain mean of the correlations that are defined."""
    return float(correlations[~np.isnan(correlations)].mean())


def completed(correlations: Floats, unseen: float) -> Floats:
    """The matrix with ones on its diagonal and `unseen` for each pair that has no correlation."""
    full = np.where(np.isnan(correlations), unseen, correlations)
    np.fill_diagonal(full, 1.0)
    return full
