"""A sheet being drawn, as plain data. Rows and columns count from 0."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from alphasheet.reading.areas import Area
from alphasheet.report.parts import Chart
from alphasheet.workbook.style import Look

State = Literal["visible", "hidden", "veryHidden"]
PRINT_SCALE = 90  # per cent, at which our smallest type, of 10 points, prints at 9


class Formula(NamedTuple):
    """Without its "=". In the text, `{Formulas}` stands for the sheet of ours that wished for that title."""

    text: str
    array: Area | None = None


class Placed(NamedTuple):
    chart: Chart
    area: Area
    size: tuple[float, float]  # the area's width and height, in points


@dataclass(eq=False)
class Canvas:
    title: str  # a wish: the sheet is numbered if the title is taken
    mark: str | None = None  # from `own_sheets`
    subject: str = ""  # the same each time that the same tables are reported
    state: State = "visible"
    tab_color: str | None = None
    has_grid: bool = False

    rows: list[list[object]] = field(default_factory=list)  # text is always text; None and NaN are empty
    looks: list[list[Look | None]] = field(default_factory=list)  # may stop short of `rows`
    formulas: dict[tuple[int, int], Formula] = field(default_factory=dict)  # `rows` has their values
    free: list[Area] = field(default_factory=list)  # where a new value is no change to be kept
    follows: list[str] = field(default_factory=list)  # the user's ranges that the formulas read
    header_rows: list[int] = field(default_factory=list)

    widths: list[float] = field(default_factory=list)  # in digits of 11-point Calibri
    hidden_columns: range = range(0)
    row_height: float = 15  # in points
    heights: dict[int, float] = field(default_factory=dict)
    merged: list[Area] = field(default_factory=list)
    frozen: tuple[int, int] = (0, 0)  # rows, columns

    filtered: Area | None = None
    shaded: list[Area] = field(default_factory=list)  # coloured by value, from −1 to 1
    choices: list[tuple[Area, tuple[str, ...]]] = field(default_factory=list)  # drop-down lists
    links: dict[tuple[int, int], int] = field(default_factory=dict)  # from a cell to a row of this sheet
    names: dict[str, Area] = field(default_factory=dict)
    charts: list[Placed] = field(default_factory=list)

    landscape: bool = False
    printed: Area | None = None
    page_starts: list[int] = field(default_factory=list)
    repeated_rows: tuple[int, int] | None = None  # the first and the last
    repeated_columns: int = 0

    def put(self, row: int, column: int, value: object, look: Look | None = None) -> None:
        self.line(row, column, [value], [look])

    def line(self, row: int, column: int, values: Iterable[object], looks: Iterable[Look | None]) -> None:
        """Cells side by side, from this one on."""
        _lay(self.rows, row, column, list(values))
        _lay(self.looks, row, column, list(looks))


def _lay(grid: list[list[Any]], row: int, column: int, cells: list[Any]) -> None:
    if row >= len(grid):
        grid.extend([] for _ in range(row + 1 - len(grid)))
    line = grid[row]
    line.extend([None] * (column - len(line)))
    line[column : column + len(cells)] = cells
