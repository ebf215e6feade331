"""A sheet's size and cells, for the grid."""

from collections.abc import Sequence
from typing import Any

from alphasheet.reading.areas import Area
from alphasheet.reading.cells import label
from alphasheet.reading.sheets import Sheet

_ROWS_MEASURED = 60  # two screens
_LONGEST_TEXT = 300  # a cell's tooltip is no place for an essay


def _text(cell: object) -> str:
    return label(cell)[:_LONGEST_TEXT]


def outline(sheet: Sheet) -> dict[str, Any]:
    widths = [0] * max(map(len, sheet.rows), default=0)
    for row in sheet.rows[:_ROWS_MEASURED]:
        lengths = [len(_text(cell)) for cell in row] + [0] * (len(widths) - len(row))
        for j, length in enumerate(lengths):
            if lengths[j + 1 : j + 3] != [0, 0]:  # a title runs on into the empty cells beside it
                widths[j] = max(widths[j], length)
    return {"name": sheet.name or "", "hidden": sheet.hidden, "height": len(sheet.rows), "widths": widths}


def cells(sheet: Sheet, area: Area) -> Sequence[Sequence[str]]:
    rows = sheet.rows[area.top : area.bottom + 1]
    return [[_text(cell) for cell in row[area.left : area.right + 1]] for row in rows]
