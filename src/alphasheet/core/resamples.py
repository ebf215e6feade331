"""The correlations of many resamples at once.

A resample is a vector of row counts, so its sums are matrix products and no scores are copied.
`counts` has a row per case and a column per resample, and every result has the resamples on its last axis.
Batch sizes balance the processor's cache against the cost of a call, and change no result.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise as neighbours
from typing import Any

import numpy as np
from numpy.typing import NDArray

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.core.alpha import relative, step_up
from alphasheet.core.design import same_columns
from alphasheet.core.eigen import largest_eigenvalues
from alphasheet.core.pairwise import inverse_spread

Times = Callable[[Floats], Floats]

# From this many cells, resamples are summed in single precision. That is twice as quick, and its error
# of about 1e-6 is a thousandth of the bootstrap's own. The estimate itself is always in double precision.
_SINGLE_FROM = 256
_COMMON = 0.6  # for a block that more of the students have, it is quicker to take the others from the whole


@dataclass(frozen=True, eq=False)
class Batch:
    """What the two statistics need of some resamples. The covariances are prepared only when called."""

    k: Ints  # the items that have a correlation
    mean_correlation: Floats
    covariances: Callable[[], Times]  # multiplies by the covariance matrix over its trace

    def alphas(self) -> Floats:
        return np.where(self.k > 1, step_up(self.mean_correlation, self.k), np.nan)

    def eigen_ratios(self, guess: Floats, first_check: int) -> Floats:
        ratios = largest_eigenvalues(self.covariances(), guess, len(self.k), first_check)
        return np.where(self.k > 1, np.minimum(ratios, 1.0), np.nan)


def seconds_per_resample(given: Bools) -> float:
    """A rough fit to timings on one core: the rows' draws and sums, and with blanks each pair's too."""
    given = given[given.any(axis=1)]
    n, k = given.shape
    nanoseconds = 3000 + n * (7 + 0.2 * k)
    if not given.all():
        blocks = len(same_columns(given)[0])
        nanoseconds += n * (20 + k) + 0.015 * np.count_nonzero(given) * (k + 3 * blocks) + 20 * k * k
    return float(nanoseconds) / 1e9


def _about_the_median(z: Floats, given: Bools) -> Floats:
    """Scores about a typical one, so that an item on which a resample is constant sums to exactly zero."""
    step = 1 + len(z) // 64
    some = np.sort(np.where(given[::step], z[::step], np.inf), axis=0)
    middle = some[(given[::step].sum(axis=0) - 1) // 2, np.arange(z.shape[1])]
    x: NDArray[Any] = np.empty(z.shape, np.float32 if z.size >= _SINGLE_FROM else np.float64)
    np.subtract(z, np.where(middle < np.inf, middle, 0), out=x)
    x *= given
    return x


def over_trace(variances: Floats) -> Floats:
    """1/trace per resample, and 0 where nothing varies."""
    trace = variances.sum(axis=0)
    inverse: Floats = (trace > 0) / np.where(trace > 0, trace, 1.0)
    return inverse


class CompleteScores:
    """No matrix is formed: the correlations add up to the variance of the standardized total."""

    def __init__(self, z: Floats, given: Bools, sds: Floats) -> None:
        self.x = _about_the_median(z, given)
        self.powers = np.hstack([self.x, self.x * self.x])
        self.dtype, self.unit = self.x.dtype, relative(sds)[:, None].astype(self.x.dtype)
        n, k = z.shape
        self.batch_size = max(2**18 // (n + k), min(2 * k, 256, 2**24 // n), 8)

    def __call__(self, counts: Floats) -> Batch:
        x, (n, n_items) = self.x, self.x.shape
        sums, squares = (self.powers.T @ counts).reshape(2, n_items, -1)
        deviations = squares - sums * sums / n
        scale = inverse_spread(deviations, squares)
        k = (scale > 0).sum(axis=0)
        totals = scale.T @ x.T
        totals *= totals
        every = np.vecdot(totals, counts.T) - np.einsum("jb,jb->b", sums, scale) ** 2 / n
        mean_correlation = (every - k) / np.maximum(k * (k - 1), 1)

        def covariances() -> Times:
            weights = self.unit * (scale > 0)
            weights *= np.sqrt(over_trace(deviations * weights**2))

            def times(q: Floats) -> Floats:
                q = np.multiply(q, weights, dtype=self.dtype)
                projected = q.T @ x.T
                projected *= counts.T
                product = x.T @ projected.T
                product -= sums * (np.einsum("jb,jb->b", sums, q) / n)
                return np.multiply(product, weights, dtype=float)

            return times

        return Batch(k, mean_correlation, covariances)


class ScoresWithBlanks:
    """Items that the same students were given form a block, which shares its sums over the other items."""

    def __init__(self, z: Floats, given: Bools, sds: Floats, linked: Bools) -> None:
        self.x = _about_the_median(z, given)
        self.dtype, self.unit = self.x.dtype, relative(sds)[:, None].astype(self.x.dtype)
        n, k = z.shape
        blocks, self.block_of = same_columns(given)
        self.block_given = given[:, [block[0] for block in blocks]]
        self.common = self.block_given.mean(axis=0) > _COMMON
        self.powers = np.ascontiguousarray(np.hstack([self.x, self.x * self.x, self.block_given]))
        # Each pair that has a correlation, once, listed by its first item.
        self.first, self.second = np.nonzero(np.triu(linked, 1))
        self.spans = [slice(*span) for span in neighbours(np.searchsorted(self.first, np.arange(k + 1)))]
        self.pairs_of = [np.r_[tuple(self.spans[i] for i in block)] for block in blocks]
        self.batch_size = int(np.clip(min(max(2**22 // n, 2 * k, 200), 2**25 // n, 2**23 // k**2), 4, 2000))

    def __call__(self, counts: Floats) -> Batch:
        counts = np.ascontiguousarray(counts)
        k, size = self.x.shape[1], counts.shape[1]
        # Entry [a, j] of these two is about item j among the students who were given block a.
        centre, scale = np.empty((2, len(self.common), k, size), self.dtype)
        # A row per pair, then two more: the mean correlation, and 1.
        r = np.empty((len(self.first) + 2, size), self.dtype)
        overall = self.powers.T @ counts
        self._cross(self.x, counts, np.flatnonzero(self.common[self.block_of[self.first]]), r)
        for a, given in enumerate(self.block_given.T):
            rows = np.flatnonzero(~given if self.common[a] else given)
            powers, weights = self.powers.take(rows, axis=0), counts.take(rows, axis=0)
            if self.common[a]:
                sums, magnitude = powers.T @ weights, overall
                np.subtract(overall, sums, out=sums)
            else:
                sums = magnitude = powers.T @ weights
                self._cross(powers[:, :k], weights, self.pairs_of[a], r)
            roots = np.sqrt(np.maximum(sums[2 * k :], 1, out=sums[2 * k :]), out=sums[2 * k :])
            np.divide(sums[:k], roots.take(self.block_of, axis=0), out=centre[a])
            scale[a] = inverse_spread(sums[k : 2 * k] - centre[a] ** 2, magnitude[k : 2 * k])

        varies, usable = np.empty((len(self.first), size), dtype=bool), np.zeros((k, size), dtype=bool)
        for i, pairs in enumerate(self.spans):
            others = self.second[pairs]
            theirs, mine = (self.block_of[i], others), (self.block_of[others], i)
            r[pairs] -= centre[theirs] * centre[mine]
            both = scale[theirs] * scale[mine]
            r[pairs] *= both
            usable[others] |= np.greater(both, 0, out=varies[pairs])
            usable[i] |= varies[pairs].any(axis=0)
        mean = r[:-2].sum(axis=0, dtype=float) / np.maximum(varies.sum(axis=0, dtype=np.int32), 1)

        def covariances() -> Times:
            answered = np.maximum(overall[2 * k :][self.block_of], 2)
            sds = np.sqrt(np.maximum(overall[k : 2 * k] - overall[:k] ** 2 / answered, 0) / (answered - 1))
            sds *= self.unit * usable
            sds *= np.sqrt(over_trace(sds * sds))
            r[-2], r[-1] = mean, 1.0
            np.copyto(r[:-2], mean.astype(self.dtype), where=~varies)
            layout = np.full((k, k), len(r) - 2)
            layout[self.first, self.second] = layout[self.second, self.first] = np.arange(len(r) - 2)
            np.fill_diagonal(layout, len(r) - 1)
            matrices = r.take(layout, axis=0)

            def times(q: Floats) -> Floats:
                product = np.einsum("ijb,jb->ib", matrices, np.multiply(q, sds, dtype=self.dtype))
                return np.asarray(np.multiply(product, sds, dtype=float))

            return times

        return Batch(usable.sum(axis=0), mean, covariances)

    def _cross(self, x: Floats, counts: Floats, pairs: Ints, into: Floats) -> None:
        """The sums of products of these pairs of items, a few million products at a time."""
        columns, step = np.ascontiguousarray(x.T), max(64, 2**20 // len(x))
        for start in range(0, len(pairs), step):
            some = pairs[start : start + step]
            products = columns[self.first[some]]
            products *= columns[self.second[some]]
            into[some] = products @ counts
