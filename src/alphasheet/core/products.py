"""Sums over the answers given, at a cost in time and memory that follows their number.

A table here has a row per student and 0 for a blank. In a question bank, where each student has a few of many
items, it is packed: a row holds only that student's answers. The same arithmetic serves both forms.
"""

from collections.abc import Iterator

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints

# Looking up one pair of answers costs about as much as this many cells of a dense matrix product.
_COST_OF_A_LOOKUP = 100
_PAIRS_AT_ONCE = 2**15  # few enough to stay in the processor's cache
_COLUMNS_AT_ONCE = 32  # copied to lie in rows, which is faster than reading each down a large table


def stable_order(numbers: Ints) -> Ints:
    """Of numbers from 0 up. Where they fit in 16 bits numpy sorts by their digits, which is far quicker."""
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0))).argsort(kind="stable")


class Answered:
    """Tables that have a column for each item."""

    def __init__(self, given: Bools) -> None:
        self.given = given
        self.items: Ints | slice = slice(None)  # `figures[items]` spreads a figure per item over a table

    def pack(self, values: Floats) -> Floats:
        """From a column for each item to this form."""
        return values

    def unpack(self, table: Floats) -> Floats:
        return table

    def cells(self) -> list[Ints]:
        """For each item, where its answers are in a flattened table, student by student."""
        k = self.given.shape[1]
        return [k * np.flatnonzero(given) + j for j, given in enumerate(np.ascontiguousarray(self.given.T))]

    def times(self, table: Floats | Bools, matrix: Floats) -> Floats:
        """table · matrix, where the matrix or vector has a row per item."""
        return table @ matrix

    def transposed_times(self, table: Floats | Bools, matrix: Floats) -> Floats:
        """tableᵀ · matrix, where the matrix has a row per student."""
        return table.T @ matrix

    def product(self, students: Floats, items: Floats) -> Floats:
        """The table students · itemsᵀ, of a matrix with a row per student and one with a row per item."""
        return np.asarray(students @ items.T * self.given)

    def cross(self, left: Floats, right: Floats) -> Floats:
        """leftᵀ · right, of two tables."""
        return left.T @ right

    def forms(self, left: Floats, matrix: Floats, right: Floats) -> Floats:
        """For each student, their row of `left` · matrix · their row of `right`."""
        return np.asarray(np.vecdot(left @ matrix, right))


class Packed(Answered):
    """Tables as wide as the most answers that anyone gave. `items` has the item of each cell.

    A shorter row is filled up with an item that its student left blank, so those cells hold 0 like any blank.
    """

    items: Ints

    def __init__(self, given: Bools, lengths: Ints) -> None:
        super().__init__(np.arange(lengths.max()) < lengths[:, None])
        self.k = given.shape[1]
        self.items = given.argmin(axis=1)[:, None].repeat(lengths.max(), axis=1)
        self.items[self.given] = np.flatnonzero(given) % self.k
        order = stable_order(self.items[self.given])
        self._cells_by_item = np.flatnonzero(self.given)[order]

    def pack(self, values: Floats) -> Floats:
        return np.take_along_axis(values, self.items, axis=1)

    def unpack(self, table: Floats) -> Floats:
        values = np.zeros((len(table), self.k))
        np.put_along_axis(values, self.items, table, axis=1)
        return values

    def cells(self) -> list[Ints]:
        counts = np.bincount(self.items[self.given], minlength=self.k)
        return np.split(self._cells_by_item, counts.cumsum()[:-1])

    def times(self, table: Floats | Bools, matrix: Floats) -> Floats:
        return np.asarray(np.einsum("ia,ia...->i...", table, matrix[self.items]))

    def transposed_times(self, table: Floats | Bools, matrix: Floats) -> Floats:
        sums = [np.bincount(self.items.ravel(), (table * each[:, None]).ravel(), self.k) for each in matrix.T]
        return np.column_stack(sums)

    def product(self, students: Floats, items: Floats) -> Floats:
        terms = (left[:, None] * right[self.items] for left, right in zip(students.T, items.T, strict=True))
        return np.asarray(sum(terms) * self.given)

    def _pairs(self) -> Iterator[tuple[Ints, Ints, int, Ints]]:
        """The answers in batches, item by item. Each is paired with all the answers of its student.

        A batch has its answers' cells, their students, the place in a flattened k × k matrix where its first
        item's row starts, and the place of each pair, counted from there.
        """
        width = self.items.shape[1]
        step = max(_PAIRS_AT_ONCE // width, 1)
        for start in range(0, len(self._cells_by_item), step):
            cells = self._cells_by_item[start : start + step]
            students, rows = cells // width, self.k * self.items.take(cells)
            yield cells, students, int(rows[0]), self.items.take(students, axis=0) + (rows - rows[0])[:, None]

    def cross(self, left: Floats, right: Floats) -> Floats:
        sums = np.zeros(self.k**2)
        for cells, students, first, places in self._pairs():
            products = right.take(students, axis=0) * left.take(cells)[:, None]
            part = np.bincount(places.ravel(), products.ravel())
            sums[first : first + len(part)] += part
        return sums.reshape(self.k, self.k)

    def forms(self, left: Floats, matrix: Floats, right: Floats) -> Floats:
        sums, flat = np.zeros(left.size), matrix.ravel()
        for cells, students, first, places in self._pairs():
            sums[cells] = np.vecdot(flat[first:].take(places), right.take(students, axis=0))
        return np.asarray(np.vecdot(left, sums.reshape(left.shape)))


def cheapest_form(given: Bools) -> Answered:
    """Packed, if looking up the pairs of answers costs less than multiplying the whole table by itself."""
    (n, k), lengths = given.shape, given.sum(axis=1, dtype=np.int32)
    lookups = int(lengths.sum()) * int(lengths.max(initial=0))
    is_thin = 0 < _COST_OF_A_LOOKUP * lookups < n * k**2
    return Packed(given, lengths) if is_thin else Answered(given)


def margins(values: Floats) -> Iterator[tuple[Floats, Ints]]:
    """Each item's different scores in rising order, and how many students have each."""
    for first in range(0, values.shape[1], _COLUMNS_AT_ONCE):
        for column in np.ascontiguousarray(values[:, first : first + _COLUMNS_AT_ONCE].T):
            yield np.unique(column[~np.isnan(column)], return_counts=True)
