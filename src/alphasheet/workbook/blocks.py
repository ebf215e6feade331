"""Sentences, tables and charts as blocks of cells, for a sheet whose columns and rows are all alike.

On such a grid any block can stand beside any other, and the height of a page is known exactly. Text takes
the room that it needs by merging cells.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from alphasheet.reading.areas import Area
from alphasheet.report.parts import Chart, Column, Table, Value
from alphasheet.report.render.measure import DIGIT, LINE, count_lines
from alphasheet.report.render.plot import CATEGORY_HEIGHT, categories, is_sideways
from alphasheet.wording import one_line
from alphasheet.workbook import looks
from alphasheet.workbook.canvas import TALLEST_ROW, PlacedChart
from alphasheet.workbook.style import Look

# At our scale, these fit the width of A4 and the height of Letter.
COLUMNS, COLUMN_WIDTH, PAGE_ROWS, ROW_HEIGHT = 12, 8.5, 57, 13.5
HALF = COLUMNS // 2
_CELL = COLUMN_WIDTH * DIGIT
_NARROWEST = 5  # columns, so that a caption has room
_WIDEST_NAME, _NARROWEST_TEXT = 4, 3  # columns, for texts that want more
_AXIS_ROWS = 5
_MOST_ROWS = 1000

Cell = tuple[object, int, Look]  # a value, how many columns it takes, and its look


@dataclass
class Block:
    width: int
    height: int = 0
    lines: list[tuple[int, list[object], list[Look | None]]] = field(default_factory=list)
    merged: list[Area] = field(default_factory=list)
    chart: PlacedChart | None = None
    key: str = ""  # of its table
    table: Area | None = None  # with its headings
    is_shaded: bool = False
    extra: float = 0  # points by which its first row is higher than the others

    def add(self, cells: Sequence[Cell], n_rows: int | None = None) -> None:
        """One row of the block, which takes as many of the sheet's as its texts need."""
        n_rows = n_rows or _rows_for(cells)
        values: list[object] = []
        cell_looks: list[Look | None] = []
        for value, span, look in cells:
            if span > 1 or n_rows > 1:
                self.merged.append(
                    Area(self.height, len(values), self.height + n_rows - 1, len(values) + span - 1)
                )
            values += [value, *[None] * (span - 1)]
            cell_looks += [look] * span
        self.lines.append((self.height, values, cell_looks))
        if n_rows > 1 and cells[0][2].border:  # a merged cell has the borders of the cells at its edge
            self.lines.append((self.height + n_rows - 1, [None] * len(values), cell_looks))
        self.height += n_rows

    def add_text(self, text: str, look: Look) -> None:
        if text:
            self.add([(text, self.width, look)])


def _rows_for(cells: Sequence[Cell]) -> int:
    tallest = 0.0
    for value, span, look in cells:
        if isinstance(value, str) and value:
            lines = count_lines(value, span * _CELL - looks.text_room(look), look.size, look.bold)
            tallest = max(tallest, lines * look.size * LINE)
    return min(max(1, math.ceil((tallest - 0.5) / ROW_HEIGHT)), PAGE_ROWS // 2)


def prose_block(text: str, look: Look, margin: float = 1) -> Block:
    """Nothing stands beside it, so it is one row of the height that it needs."""
    lines = count_lines(text, COLUMNS * _CELL - looks.text_room(look), look.size, look.bold)
    block = Block(COLUMNS, extra=min(lines * look.size * LINE + margin, TALLEST_ROW) - ROW_HEIGHT)
    block.add([(text, COLUMNS, look)], 1)
    return block


def chart_block(chart: Chart, width: int, rows: int) -> Block:
    """One with categories takes the rows that they need."""
    if is_sideways(chart):
        names = categories(chart)
        legend = len(chart.series) > 1
        rows = min(_AXIS_ROWS + legend + math.ceil(len(names) * CATEGORY_HEIGHT / ROW_HEIGHT), PAGE_ROWS - 8)
    block = Block(width)
    block.add_text(one_line(chart.title), looks.HEADING)
    area = Area(block.height, 0, block.height + rows - 1, width - 1)
    block.chart = PlacedChart(chart, area, (width * _CELL, rows * ROW_HEIGHT))
    block.height += rows
    block.add_text(one_line(chart.caption), looks.CAPTION)
    return block


@dataclass
class _TableColumn:
    """A column of a table, with the columns of the sheet that it takes and that it would like."""

    heading: str
    cells: Sequence[Value]
    look: Look
    looks: list[Look]
    span: int
    wanted_span: int


def table_blocks(table: Table) -> Iterator[Block]:
    """In pieces that fit a page. Each has the first column and the headings."""
    title, caption = one_line(table.title), one_line(table.caption)
    if len(table) > _MOST_ROWS:
        caption += f" These are the first {_MOST_ROWS:,} of {len(table):,} rows."
    for band in _bands(table):
        _widen(band)
        block = _headed(table, band, title, caption)
        for at in range(min(len(table), _MOST_ROWS)):
            cells = [(each.cells[at], each.span, each.looks[at]) for each in band]
            if table.heat and not any(is_filled(each.cells[at]) for each in band[1:]):
                continue
            n_rows = _rows_for(cells)
            if block.height + n_rows > PAGE_ROWS:
                yield _closed(block)
                block = _headed(table, band, f"{table.title}, continued", "")
            block.add(cells, n_rows)
        yield _closed(block)
        title, caption = f"{table.title}, continued", ""


def narrowed(table: Table) -> Table:
    """With as many of its columns as fit across a page."""
    first, *others = _bands(table)
    return replace(table, columns=table.columns[: len(first)]) if others else table


def _bands(table: Table) -> list[list[_TableColumn]]:
    """Runs of columns that fit across a page. Each starts with the table's first column."""
    first, *others = (_table_column(table, column) for column in table.columns)
    others = [each for each in others if not table.heat or any(map(is_filled, each.cells))]
    bands: list[list[_TableColumn]] = [[replace(first)]]
    for column in others:
        if sum(each.span for each in bands[-1]) + column.span > COLUMNS:
            bands.append([replace(first)])
        bands[-1].append(column)
    return bands


def is_filled(value: Value) -> bool:
    return bool(value) if isinstance(value, str) else not math.isnan(value)


def _table_column(table: Table, column: Column) -> _TableColumn:
    is_first = column is table.columns[0]
    look = looks.look_of(column, is_first)
    heading, widest = (max(1, math.ceil(room / _CELL)) for room in looks.room_for(column, look))
    wanted_span = max(heading, widest)
    most = HALF if column.decimals is not None else _WIDEST_NAME if is_first else _NARROWEST_TEXT
    cell_looks = looks.column_looks(table, column, look)
    return _TableColumn(
        one_line(column.heading),
        looks.cells_of(column),
        look,
        cell_looks,
        min(wanted_span, most),
        wanted_span,
    )


def _widen(band: list[_TableColumn]) -> None:
    """The sheet's spare columns go to the texts that would wrap the most."""
    while (width := sum(each.span for each in band)) < COLUMNS:
        neediest = max(band, key=lambda each: each.wanted_span / each.span)
        if neediest.wanted_span <= neediest.span and width >= _NARROWEST:
            break
        neediest.span += 1


def _headed(table: Table, band: Sequence[_TableColumn], title: str, caption: str) -> Block:
    width = sum(each.span for each in band)
    block = Block(width if width <= HALF and not table.heat else COLUMNS, key=table.key, is_shaded=table.heat)
    block.add_text(title, looks.HEADING)
    block.add_text(caption, looks.CAPTION)
    block.table = Area(block.height, 0, block.height, width - 1)
    block.add([(each.heading, each.span, looks.header_look(each.look)) for each in band])
    return block


def _closed(block: Block) -> Block:
    block.table = block.table and replace(block.table, bottom=block.height - 1)
    return block
