"""A sheet being drawn, as plain data. Rows and columns count from 0."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from typing import Any, Literal, NamedTuple

from alphasheet.reading.areas import Area
from alphasheet.reading.sheets import Sheet
from alphasheet.report.parts import Chart, Value
from alphasheet.workbook.style import NOT_XML, Look
from alphasheet.workbook.titles import cut

State = Literal["visible", "hidden", "veryHidden"]
PRINT_SCALE = 90  # per cent, at which our smallest type, of 10 points, prints at 9
TALLEST_ROW = 409  # points
_LONGEST_TEXT = 32_767


class CellFormula(NamedTuple):
    """Without its "=". In the text, `{Formulas}` stands for the canvas with that title."""

    text: str
    array: Area | None = None


class _Number(float):
    formula: str


class _Text(str):
    formula: str


def with_formula(value: Value, formula: str) -> Any:
    """The value, which brings this formula along into whatever cell it is put. See `Canvas.take_formulas`."""
    cell = _Text(value) if isinstance(value, str) else _Number(value)
    cell.formula = formula
    return cell


class PlacedChart(NamedTuple):
    chart: Chart
    area: Area
    size: tuple[float, float]  # the area's width and height, in points


class ConditionalFormat(NamedTuple):
    """Its formula is written for the first of its cells. Earlier ones win."""

    cells: str
    when: str
    fill: str | None = None
    color: str | None = None
    is_boxed: bool = False


class Validation(NamedTuple):
    """A check of what is typed. Unless it `insists`, the user may keep the entry all the same."""

    cells: str
    message: str
    kind: Any
    bounds: tuple[Any, ...]
    insists: bool


@dataclass(eq=False)
class Canvas:
    title: str  # the preferred one: it is numbered if another sheet has it
    mark: str | None = None  # from `own_sheets`
    subject: str = ""  # the same each time that the same tables are reported
    replaces: str | None = None  # the title of a sheet whose every value this one carries over
    state: State = "visible"
    tab_color: str | None = None
    has_grid: bool = False

    rows: list[list[object]] = field(default_factory=list)  # text is always text; None and NaN are empty
    looks: list[list[Look | None]] = field(default_factory=list)  # may stop short of `rows`
    formulas: dict[tuple[int, int], CellFormula] = field(default_factory=dict)  # `rows` has their values
    follows: list[str] = field(default_factory=list)  # the user's ranges that the formulas read

    widths: list[float] = field(default_factory=list)  # in digits of 11-point Calibri
    hidden_columns: range = range(0)
    row_height: float = 15  # in points
    heights: dict[int, float] = field(default_factory=dict)
    merged: list[Area] = field(default_factory=list)
    frozen: tuple[int, int] = (0, 0)  # rows, columns

    filtered: Area | None = None
    shaded: list[Area] = field(default_factory=list)  # coloured by value, from −1 to 1
    choices: list[tuple[Area, tuple[str, ...]]] = field(default_factory=list)  # drop-down lists
    # From a cell to another: A9 in a report, whose title may still change, and 'Other'!A9 in a template.
    links: dict[tuple[int, int], str] = field(default_factory=dict)
    names: dict[str, Area] = field(default_factory=dict)  # of tables, with their headings and row labels
    charts: list[PlacedChart] = field(default_factory=list)

    landscape: bool = False
    printed: Area | None = None
    is_one_page_wide: bool = False
    page_starts: list[int] = field(default_factory=list)
    column_starts: list[int] = field(default_factory=list)  # of the pages across
    repeated_rows: tuple[int, int] | None = None  # the first and the last
    repeated_columns: int = 0

    # Only templates have these, since they are typed into. `sheet_xml` does not write them.
    conditional_formats: list[ConditionalFormat] = field(default_factory=list)
    validations: list[Validation] = field(default_factory=list)
    is_protected: bool = False  # against a slip of the hand, with no password
    printed_name: str = ""  # a defined name to print, in place of `printed`
    pages_wide: int = 1
    pages_tall: int = 0  # 0 for as many as it takes

    @property
    def is_fitted(self) -> bool:
        """Whether it is fitted to one page, since columns come out wider where the font is missing.

        A longer sheet is not. Excel documents that it then ignores page breaks, which keep charts whole.
        """
        return self.is_one_page_wide and not self.page_starts

    def put(self, row: int, column: int, value: object, look: Look | None = None) -> None:
        self.line(row, column, [value], [look])

    def line(self, row: int, column: int, values: Iterable[object], looks: Iterable[Look | None]) -> None:
        """Cells side by side, from this one on."""
        _lay(self.rows, row, column, list(values))
        _lay(self.looks, row, column, list(looks))

    def used_looks(self) -> dict[int, Look]:
        """By `id`, since hashing one for every cell would take longer than writing the cell."""
        looks = list(filter(None, chain.from_iterable(self.looks)))
        return dict(zip(map(id, looks), looks, strict=True))

    def take_formulas(self) -> None:
        """From the values that `with_formula` gave."""
        for i, row in enumerate(self.rows):
            for j, cell in enumerate(row):
                if isinstance(cell, _Number | _Text):
                    self.formulas[i, j] = CellFormula(cell.formula)


def state_of(sheet: Sheet) -> State:
    return "veryHidden" if sheet.very_hidden else "hidden" if sheet.hidden else "visible"


def _lay(grid: list[list[Any]], row: int, column: int, cells: list[Any]) -> None:
    while row >= len(grid):
        grid.append([])
    line = grid[row]
    if column > len(line):
        line += [None] * (column - len(line))
    line[column : column + len(cells)] = cells


def stored_text(text: str) -> str:
    """As a cell can hold it."""
    if text.isprintable() and 2 * len(text) <= _LONGEST_TEXT:
        return text
    return cut(NOT_XML.sub("\ufffd", text), _LONGEST_TEXT)


def stored_number(number: float) -> str:
    """With the 15 digits that spreadsheets keep, so that saving does not change it. Empty for NaN."""
    return f"{number:z.15g}" if math.isfinite(number) else ""


@lru_cache(maxsize=1 << 12)
def stored(value: Any) -> str:
    """In a form that no program's saving changes."""
    if isinstance(value, float | int):
        return stored_number(value)
    return "" if value is None else " ".join(stored_text(str(value)).split())
