"""A table's students, beside what the Layout says of each column."""

import numpy as np

from alphasheet.reading.grid import Grid
from alphasheet.reading.layout import Layout
from alphasheet.reading.points import option


class Cells:
    """The students' rows, with the Layout's entry for each column."""

    def __init__(self, grid: Grid, layout: Layout) -> None:
        self.grid, self.layout = grid, layout
        self.columns = layout.columns[len(layout.columns) - grid.width :]
        self.items = self.having("item")
        version = self.having("version")[:1]
        has_versions = version and any(self.columns[j].versions for j in self.items)
        self.sat = list(map(option, grid.texts(version[0]))) if has_versions else None

    @classmethod
    def of(cls, grid: Grid, layout: Layout) -> "Cells":
        others = [row.number for row in layout.rows if row.role != "student"]
        return cls(grid.take((grid.rows >= (layout.header or 0)) & ~np.isin(grid.rows + 1, others)), layout)

    def having(self, *roles: str) -> list[int]:
        return [j for j, column in enumerate(self.columns) if column.role in roles]

    def answers_of(self, j: int) -> int:
        told = self.columns[j].answers
        return next((at for at, column in enumerate(self.columns) if column.name == told), j) if told else j
