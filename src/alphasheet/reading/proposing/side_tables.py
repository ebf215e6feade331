"""Tables that stand around the scores: item statistics, class means, grade boundaries, coded background."""

from collections.abc import Sequence

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.reading import words
from alphasheet.reading.applying.cells import Cells
from alphasheet.reading.grid import SAMPLE
from alphasheet.reading.naming import series_of
from alphasheet.reading.proposing.arithmetic import rounding_step

_FEW_GROUPS = 12  # rows, in a table of class means
_MOST_COMPARED = 10  # of a file's tables, the largest
_AS_FINE_AS_A_MEAN = 0.1


class _Shape:
    def __init__(self, cells: Cells) -> None:
        top = cells.grid.take(slice(SAMPLE))
        self.sheet = cells.layout.sheet
        self.height = cells.grid.height
        self.items = [cells.columns[j].name for j in cells.items]
        self.size = self.height * len(self.items)
        self.values: Floats = top.values[:, cells.items]
        labels = [] if 0 in cells.items else top.answers(0)
        self.labels = {label for label in labels if not label.isdigit()}  # students are numbered as items are
        self.has_people = bool(cells.having("name", "id"))
        self.has_a_block = any(series_of(self.items)) or cells.layout.kind == "questionnaire"
        written = [top.sheet.formulas.get(top.place(0, j)) for j in cells.items]
        self.is_computed = 2 * sum(bool(each and "!" in each.text) for each in written) > len(written)
        given = (each.key or each.words or each.versions for each in cells.columns)
        self.is_scored = bool((top.numeric | np.array(list(map(bool, given))))[cells.items].all())

    def sums_up(self, full: "_Shape") -> bool:
        """Whether this table shows a sign of holding figures on the larger one."""
        steps = np.diff(self.values, axis=0)
        few = self.height < _FEW_GROUPS and 2 * self.height < full.height
        statistics = sum(words.only(name, words.STATISTIC, words.BESIDE_STATISTIC) for name in self.items)
        signs = {
            "boundaries": len(steps) > 2 and ((steps > 0).all(axis=0) | (steps < 0).all(axis=0)).all(),
            "a row per item": 2 * len(self.labels.intersection(full.items)) > self.height,
            "a row per sheet": few and full.sheet in self.labels,
            "means": few and rounding_step(self.values) <= _AS_FINE_AS_A_MEAN < rounding_step(full.values),
            "statistics": 2 * statistics > len(self.items),
            "nameless": full.has_a_block and not (self.has_a_block or self.has_people),
        }
        return any(signs.values())


def are_side_tables(tables: Sequence[Cells]) -> list[bool]:
    """For each, whether it only holds figures on another, or is worked out from another sheet."""
    if len(tables) < 2:
        return [False] * len(tables)
    shapes = list(map(_Shape, tables))
    largest = sorted(shapes, key=lambda shape: -shape.size)[:_MOST_COMPARED]
    has_a_source = any(shape.is_scored and not shape.is_computed for shape in shapes)
    return [
        (own.is_computed and has_a_source)
        or any(
            own.size < full.size and not (full.is_computed and has_a_source) and own.sums_up(full)
            for full in largest
        )
        for own in shapes
    ]
