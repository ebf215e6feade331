"""Laying blocks out on a sheet, page by page. It is shelf packing: a shelf is a band across the page."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from alphasheet.reading.areas import Area
from alphasheet.report.parts import Chart, Table
from alphasheet.workbook.blocks import (
    COLUMN_WIDTH,
    COLUMNS,
    HALF,
    PAGE_ROWS,
    ROW_HEIGHT,
    Block,
    chart_block,
    table_blocks,
)
from alphasheet.workbook.canvas import Canvas
from alphasheet.workbook.names import free_name

Part = Table | Chart
_LOOK_BACK = 2  # shelves, for a gap to fill; more would muddle the order
_SMALL = 7  # rows of a table that keeps its chart below it


@dataclass(frozen=True)
class Shelf:
    """A block across the page, or two columns of narrower ones."""

    left: tuple[Block, ...] = ()
    right: tuple[Block, ...] = ()

    @property
    def height(self) -> int:
        """With an empty row above each block."""
        return max(_height(self.left), _height(self.right))

    def taking(self, block: Block, below: Block | None = None) -> "Shelf":
        """With the block in the shorter column, unless it belongs below another."""
        to_the_right = _height(self.right) < _height(self.left)
        if any(below is each for each in (*self.left, *self.right)):
            to_the_right = any(below is each for each in self.right)
        if block.width == HALF and not block.chart and (self.left or self.right):
            to_the_right = True  # on the left it would touch its neighbour
        if to_the_right:
            return replace(self, right=(*self.right, block))
        return replace(self, left=(*self.left, block))

    def has_room_for(self, block: Block) -> bool:
        is_tight = any(each.width == HALF and not each.chart for each in self.left)
        if any(each.width > HALF for each in (*self.left, block)):
            return False
        return bool(block.chart) or not is_tight


def _height(blocks: Iterable[Block]) -> int:
    return sum(1 + block.height for block in blocks)


def shelve(parts: Iterable[Part], chart_rows: int, room: float = math.inf) -> tuple[list[Shelf], list[Part]]:
    """The shelves that fit in this many rows, and the parts that are left over."""
    shelves: list[Shelf] = []
    left_over: list[Part] = []
    last: Block | None = None
    tallest = PAGE_ROWS if room < math.inf else PAGE_ROWS // 2  # so that little of a page is left empty
    for part in parts:
        tried = list(shelves)
        blocks = [chart_block(part, HALF, chart_rows)] if isinstance(part, Chart) else table_blocks(part)
        for piece, block in enumerate(blocks):
            # A chart stays with the small table that it follows.
            below = last if block.chart and last and last.table and last.height <= _SMALL else None
            recent = range(len(tried))[-1 if piece else -_LOOK_BACK :]
            grown = {at: tried[at].taking(block, below) for at in recent if tried[at].has_room_for(block)}
            fitting = [at for at in reversed(grown) if grown[at].height <= max(tallest, tried[at].height)]
            if fitting:  # the one that grows the least, and of two such the later
                at = min(fitting, key=lambda at: grown[at].height - tried[at].height)
                tried[at] = grown[at]
            else:
                tried.append(Shelf((block,)))
            last = block
        if sum(shelf.height for shelf in tried) <= room:
            shelves = tried
        else:
            left_over.append(part)
    if room == math.inf:
        return shelves, left_over
    for at in reversed(range(len(shelves))):  # what room is left goes to the charts
        wider = [*shelves[:at], *_spread(shelves[at], chart_rows), *shelves[at + 1 :]]
        if sum(shelf.height for shelf in wider) <= room:
            shelves = wider
    return shelves, left_over


def _spread(shelf: Shelf, chart_rows: int) -> list[Shelf]:
    """A shelf's last chart with next to nothing beside it takes the page's width."""
    left, right = list(shelf.left), list(shelf.right)
    last = max(left, right, key=_height).pop()
    rest = Shelf(tuple(left), tuple(right))
    if not last.chart or shelf.height - rest.height < last.height - _SMALL // 2:
        return [shelf]
    wide = Shelf((chart_block(last.chart.chart, COLUMNS, chart_rows),))
    return [rest, wide] if rest.height else [wide]


class PageLayout:
    def __init__(self, canvas: Canvas) -> None:
        self.canvas, self.row, self._page_top = canvas, 0, 0.0
        canvas.widths, canvas.row_height = [COLUMN_WIDTH] * COLUMNS, ROW_HEIGHT
        canvas.is_one_page_wide = True

    @property
    def room(self) -> float:
        """The rows that are left on this page."""
        return PAGE_ROWS - (self.row - self._page_top)

    def turn(self) -> None:
        if self.row > max(self.canvas.page_starts[-1:], default=0):
            self._page_top = self.row
            self.canvas.page_starts.append(self.row)

    def start_report(self) -> None:
        self._leave_a_gap()
        self.turn()

    def add(self, *blocks: Block, gap: bool = False) -> None:
        """One below the other, and on one page."""
        if gap:
            self._leave_a_gap()
        if sum(block.height + block.extra / ROW_HEIGHT for block in blocks) > self.room:
            self.turn()
        for block in blocks:
            self._paste(block, self.row, 0)
            if block.extra:
                self.canvas.heights[self.row] = ROW_HEIGHT + block.extra
                self._page_top -= block.extra / ROW_HEIGHT
            self.row += block.height

    def add_shelves(self, shelves: Iterable[Shelf]) -> None:
        for shelf in shelves:
            self._leave_a_gap()
            if shelf.height - 1 > self.room:
                self.turn()
            for left, blocks in ((0, shelf.left), (HALF, shelf.right)):
                for at, block in enumerate(blocks):
                    self._paste(block, self.row + _height(blocks[:at]), left)
            self.row += shelf.height - 1

    def _leave_a_gap(self) -> None:
        if self.row > 0 and self.room >= 1:
            self.row += 1

    def _paste(self, block: Block, top: int, left: int) -> None:
        canvas = self.canvas

        def moved(area: Area) -> Area:
            return Area(area.top + top, area.left + left, area.bottom + top, area.right + left)

        for row, values, looks in block.lines:
            canvas.line(top + row, left, values, looks)
        canvas.merged += map(moved, block.merged)
        canvas.printed = Area(
            0, 0, max(top + block.height - 1, (canvas.printed or Area(0, 0, 0, 0)).bottom), COLUMNS - 1
        )
        if block.chart:
            canvas.charts.append(block.chart._replace(area=moved(block.chart.area)))
        if block.table:
            area = moved(block.table)
            canvas.names[free_name(block.key, canvas.names)] = area
            if block.is_shaded:
                canvas.shaded.append(
                    Area(area.top + 1, area.left + 1, max(area.bottom, area.top + 1), area.right)
                )
