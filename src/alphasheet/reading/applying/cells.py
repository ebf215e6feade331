"""The cells that a Layout speaks of: a row per student, and a column for each of its columns."""

import numpy as np

from alphasheet.reading.applying.points import option
from alphasheet.reading.applying.reshaping import gathered, under_own_headers
from alphasheet.reading.areas import Area, areas, column_number
from alphasheet.reading.grid import EMPTY, Grid
from alphasheet.reading.layout import Layout


class Cells:
    def __init__(self, grid: Grid, layout: Layout) -> None:
        self.grid = grid
        self.layout = layout
        self.columns = layout.columns
        self.items = self.having("item")
        version = self.having("version")[:1]
        has_versions = version and any(self.columns[j].versions for j in self.items)
        # The version that each student sat, if the items differ by version.
        self.sat = list(map(option, grid.texts(version[0]))) if has_versions else None

    @classmethod
    def of(cls, sheet: Grid, layout: Layout) -> "Cells":
        grid = sheet.read_as(layout)
        grid = grid.within(Area.parse(layout.extent)) if layout.extent else grid
        grid = grid.transposed() if layout.orientation == "items-in-rows" else grid
        placed = [column for column in layout.columns if column.place]
        if layout.orientation == "header-per-student":
            grid = grid.trimmed()
            header = int(np.searchsorted(grid.rows, (layout.header or 1) - 1))
            return cls(under_own_headers(grid, header, len(placed)).grid, layout)
        numbers = [int(each.place) - 1 if grid.turned else column_number(each.place) for each in placed]
        if len(numbers) < grid.width:
            grid = grid.take(columns=np.searchsorted(grid.columns, numbers))
        others = [row.number for row in layout.rows if row.role != "student"]
        is_student = (grid.rows >= (layout.header or 0)) & ~np.isin(grid.rows + 1, others)
        if layout.area:
            is_student &= grid.covered(*areas(layout.area))[0]
        if layout.extent:  # a DataFrame keeps its empty rows, so that labels can stand beside it
            is_student &= (grid.kinds != EMPTY).any(axis=1)
        grid = grid.take(is_student)
        if layout.orientation in ("long", "slots"):
            grid = gathered(grid, placed, layout.orientation).grid
        return cls(grid, layout)

    def having(self, *roles: str) -> list[int]:
        return [j for j, column in enumerate(self.columns) if column.role in roles]

    def answers_of(self, j: int) -> int:
        """The column that has the answers behind this one's points. Usually it is the same column."""
        name = self.columns[j].answers
        return next((at for at, column in enumerate(self.columns) if column.name == name), j) if name else j
