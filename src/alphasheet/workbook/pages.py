"""Laying blocks out on a sheet, side by side where they fit, and page by page."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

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


@dataclass
class Shelf:
    """Blocks side by side, each with its first column."""

    blocks: list[tuple[int, Block]]

    @property
    def height(self) -> int:
        """With the empty row above it."""
        return 1 + max(block.height for _, block in self.blocks)

    def beside(self, part: Chart | Block, chart_rows: int) -> "Shelf | None":
        """With this at its right, if there is room. Tables need an empty column between them."""
        if len(self.blocks) > 1:
            return None
        ((_, first),) = self.blocks
        if isinstance(part, Chart):
            left = max(first.width + (first.width < HALF), HALF - 1)
            return (
                Shelf([*self.blocks, (left, chart_block(part, COLUMNS - left, chart_rows))])
                if left <= HALF + 1
                else None
            )
        if first.chart:
            width = min(COLUMNS - part.width - (part.width < HALF), HALF + 1)
            fits = width >= HALF - 1
            return (
                Shelf([(0, chart_block(first.chart.chart, width, chart_rows)), (COLUMNS - part.width, part)])
                if fits
                else None
            )
        left = max(first.width + 1, min(HALF, COLUMNS - part.width))
        return Shelf([*self.blocks, (left, part)]) if left + part.width <= COLUMNS else None


def shelve(parts: Iterable[Part], chart_rows: int, room: float = math.inf) -> tuple[list[Shelf], list[Part]]:
    """The shelves that fit in this many rows, and the parts that are left over."""
    shelves: list[Shelf] = []
    left_over = []
    for part in parts:
        tried = list(shelves)
        pieces: Sequence[Chart | Block] = [part] if isinstance(part, Chart) else list(table_blocks(part))
        for piece in pieces:
            joined = (
                (at, shelf.beside(piece, chart_rows)) for at, shelf in enumerate(tried) if len(pieces) == 1
            )
            if found := next(((at, shelf) for at, shelf in joined if shelf), None):
                tried[found[0]] = found[1]
            else:
                tried.append(
                    Shelf([(0, chart_block(piece, HALF, chart_rows) if isinstance(piece, Chart) else piece)])
                )
        if sum(shelf.height for shelf in tried) <= room:
            shelves = tried
        else:
            left_over.append(part)
    return shelves, left_over


class Pages:
    def __init__(self, canvas: Canvas) -> None:
        self.canvas, self.row, self._page_top = canvas, 0, 0.0
        canvas.widths, canvas.row_height = [COLUMN_WIDTH] * COLUMNS, ROW_HEIGHT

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
            self._paste(block, 0)
            if block.extra:
                self.canvas.heights[self.row] = ROW_HEIGHT + block.extra
                self._page_top -= block.extra / ROW_HEIGHT
            self.row += block.height

    def add_shelves(self, shelves: Iterable[Shelf]) -> None:
        for shelf in shelves:
            self._leave_a_gap()
            if shelf.height - 1 > self.room:
                self.turn()
            for left, block in shelf.blocks:
                self._paste(block, left)
            self.row += shelf.height - 1

    def _leave_a_gap(self) -> None:
        self.row += self.row > 0 and self.room >= 1

    def _paste(self, block: Block, left: int) -> None:
        canvas, top = self.canvas, self.row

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
