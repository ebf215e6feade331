"""The matrix of who gave which answer, held so that multiplying by it costs what the answers number."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np
from numpy.typing import DTypeLike

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.core.design import same_columns
from alphasheet.core.products import stable_order

_BLOCK_CASES = 2048  # so that a block's posteriors stay in the processor's cache
_GATHERED_AT_ONCE = 4096  # rows of a table, for the same reason
# Measured costs, in cells of a dense product: of gathering one answer, and of the calls for one block.
_COST_OF_ANSWER, _COST_OF_BLOCK = 20, 30_000


class Cases(Protocol):
    """Some of the cases. A table has a row per category and a column per ability."""

    cases: Ints

    def sums(self, table: Floats) -> Floats:
        """Abilities × cases: each case's sum of the table over their answers."""

    def tally(self, weights: Floats, counts: Floats) -> None:
        """Adds each case's weights (abilities × cases) to the rows of `counts` for their answers."""


class _Dense:
    def __init__(self, cases: Ints, columns: Ints, matrix: Floats) -> None:
        self.cases, self.columns, self.matrix = cases, columns, matrix

    def sums(self, table: Floats) -> Floats:
        return table[self.columns].T @ self.matrix.T

    def tally(self, weights: Floats, counts: Floats) -> None:
        counts[self.columns] += (weights @ self.matrix).T


class _Lists:
    """A sparse matrix of ones: rows of like length are padded and summed together (sliced ELLPACK)."""

    def __init__(self, rows: Ints, columns: Ints, n_rows: int) -> None:
        lengths = np.bincount(rows, minlength=n_rows)
        starts, columns = lengths.cumsum() - lengths, columns[stable_order(rows)]
        waiting = np.argsort(-lengths)[: np.count_nonzero(lengths)]
        self.n_rows = n_rows
        self.slices: list[tuple[Ints, Ints]] = []
        while len(waiting):
            places = np.arange(lengths[waiting[0]])[:, None]
            at, waiting = np.split(waiting, [max(_GATHERED_AT_ONCE // len(places), 1)])
            listed = columns.take(starts[at] + places, mode="clip")
            self.slices.append((at, np.where(places < lengths[at], listed, -1)))

    def times(self, table: Floats) -> Floats:
        padded = np.zeros((len(table) + 1, table.shape[1]), table.dtype)
        padded[:-1] = table
        product = np.zeros((self.n_rows, table.shape[1]), table.dtype)
        for at, columns in self.slices:
            product[at] = padded.take(columns, axis=0).sum(axis=0)
        return product


class _Sparse:
    def __init__(self, case: Ints, category: Ints, n_cases: int, n_categories: int) -> None:
        self.cases = np.arange(n_cases)
        self.by_case = _Lists(case, category, n_cases)
        self.by_category = _Lists(category, case, n_categories)

    def sums(self, table: Floats) -> Floats:
        return np.ascontiguousarray(self.by_case.times(table).T)

    def tally(self, weights: Floats, counts: Floats) -> None:
        counts += self.by_category.times(weights.T)


def blocks(given: Bools, category: Ints, item_of: Ints, dtype: DTypeLike) -> Iterator[Cases]:
    """The cheapest form: dense booklet by booklet, dense as a whole, or as lists.

    `category` holds the answers case by case, and `item_of` each category's item (−1 if none has it).
    """
    n, lengths = len(given), np.count_nonzero(given, axis=1)
    everyone = [np.arange(n)]
    booklets = everyone if len(category) == given.size else same_columns(given.T)[0]
    sizes = np.bincount(item_of[item_of >= 0])
    in_booklets = given.sum(axis=0) @ sizes + _COST_OF_BLOCK * len(booklets)
    as_a_whole = n * sizes.sum() + _COST_OF_BLOCK
    if _COST_OF_ANSWER * len(category) + 4 * _COST_OF_BLOCK < min(in_booklets, as_a_whole):
        yield _Sparse(np.arange(n).repeat(lengths), category, n, len(item_of))
        return
    starts = lengths.cumsum() - lengths
    for booklet in booklets if in_booklets < as_a_whole else everyone:
        for first in range(0, len(booklet), _BLOCK_CASES):
            cases = booklet[first : first + _BLOCK_CASES]
            used, counts = np.take(given[cases].any(axis=0), item_of) & (item_of >= 0), lengths[cases]
            answers = np.arange(counts.sum()) + (starts[cases] - counts.cumsum() + counts).repeat(counts)
            matrix = np.zeros((len(cases), np.count_nonzero(used)), dtype)
            rows = np.arange(0, matrix.size, matrix.shape[1]).repeat(counts)
            matrix.ravel()[rows + (used.cumsum() - 1)[category[answers]]] = 1
            yield _Dense(cases, np.flatnonzero(used), matrix)
