"""Sums over the pairs of items that each student answered, at a cost that follows the answers given."""

from collections.abc import Iterator

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints

# Looking up one pair of answers costs about as much as this many cells of a dense matrix product.
_COST_OF_A_LOOKUP = 150
_PAIRS_AT_ONCE = 2**16


class Answered:
    """Which cells hold a score. Every matrix that it is given has 0 in the others."""

    def __init__(self, given: Bools) -> None:
        self.n, self.k = given.shape
        self._given, self._lengths = given, np.count_nonzero(given, axis=1)
        self.is_thin = bool(_COST_OF_A_LOOKUP * (self._lengths @ self._lengths) < self.n * self.k**2)

    def _batches(self) -> Iterator[tuple[Ints, Ints, Ints]]:
        """Students with equally many answers: their rows, their cells, and each pair's cell of a k × k."""
        cells, starts = np.flatnonzero(self._given), self._lengths.cumsum() - self._lengths
        for length in np.unique(self._lengths[self._lengths > 0]).tolist():
            alike, step = np.flatnonzero(self._lengths == length), max(_PAIRS_AT_ONCE // length**2, 1)
            for rows in np.split(alike, range(step, len(alike), step)):
                own = cells[starts[rows, None] + np.arange(length)]
                columns = own - self.k * rows[:, None]
                yield rows, own, self.k * columns[:, :, None] + columns[:, None]

    def cross(self, left: Floats, right: Floats) -> Floats:
        """leftᵀ · right."""
        if not self.is_thin:
            return left.T @ right
        sums = np.zeros(self.k**2)
        left, right = left.ravel(), right.ravel()  # or `take` copies a table stored by columns in each batch
        for _, cells, pairs in self._batches():
            products = left.take(cells)[:, :, None] * right.take(cells)[:, None]
            np.add.at(sums, pairs.ravel(), products.ravel().astype(float, copy=False))
        return sums.reshape(self.k, self.k)

    def forms(self, left: Floats, matrix: Floats, right: Floats) -> Floats:
        """For each student, their row of `left` · matrix · their row of `right`."""
        if not self.is_thin:
            return np.asarray(np.vecdot(left @ matrix, right))
        found, left, matrix, right = np.zeros(self.n), left.ravel(), matrix.ravel(), right.ravel()
        for rows, cells, pairs in self._batches():
            found[rows] = np.vecdot((left.take(cells)[:, None] @ matrix.take(pairs))[:, 0], right.take(cells))
        return found
