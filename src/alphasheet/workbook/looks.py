"""How the text and the figures of a report appear."""

import math
from collections.abc import Sequence

from alphasheet.report.parts import Column, Highlight, Table, Value
from alphasheet.report.render.measure import PADDING, text_width
from alphasheet.wording import shortened
from alphasheet.workbook import style
from alphasheet.workbook.style import Look

TITLE = Look(size=16, bold=True, color=style.NAVY, align="left", wrap=True)
HEADING = Look(size=11, bold=True, color=style.NAVY, align="left", wrap=True)
PROSE = style.PROSE.but(size=10)
CAPTION = style.NOTE
TEXT = Look(size=10, align="left", border="under", wrap=True)
HEADER = style.HEADER.but(size=10)
LINK = TEXT.but(color=style.BLUE)

_MARKED: dict[Highlight | None, str] = {"key": style.PALE_GREEN, "flagged": style.PALE_RED}
_MARKED_ROW: dict[Highlight | None, str] = {"key": style.PALE_BLUE, "flagged": style.PALE_YELLOW}
_SHADES = ("F4F9FD", "E0EEF9", "C9E0F4", "B0D2EF", "96C3E9")  # for each fifth of a share
_LONGEST_TEXT = 400
_LARGEST_IN_FULL = 1e9


def look_of(column: Column, is_first: bool = False) -> Look:
    if column.decimals is None:
        return TEXT if is_first else TEXT.but(indent=1)  # or it would run into the figure before it
    digits = "0.0E+0" if _largest(column) >= _LARGEST_IN_FULL else f"0.{'0' * column.decimals}".rstrip(".")
    align = "left" if is_first else "right"
    return TEXT.but(number_format=f"{digits}%" if column.as_percent else digits, align=align, wrap=False)


def header_look(look: Look) -> Look:
    return HEADER.but(align=look.align, indent=look.indent)


def marked(look: Look, row: Highlight | None, cell: Highlight | None) -> Look:
    """A marked cell is bold too, and a flagged one slanted, so that they can be told apart in grey."""
    if cell:
        return look.but(fill=_MARKED[cell], bold=True, italic=cell == "flagged")
    return look.but(fill=_MARKED_ROW[row], bold=row == "key") if row else look


def column_looks(table: Table, column: Column, look: Look) -> list[Look]:
    """One for each row."""
    looks, marks = [look] * len(table), table.highlights
    for row, share in enumerate(column.cells() if column.shaded else ()):
        if isinstance(share, float) and 0 <= share <= 1:
            looks[row] = look.but(fill=_SHADES[min(int(share * len(_SHADES)), len(_SHADES) - 1)])
    for row, key in marks:
        if key in (None, column.key):
            looks[row] = marked(look, marks.get((row, None)), marks.get((row, column.key)))
    return looks


def cells_of(column: Column) -> Sequence[Value]:
    """With each text on one line, and of a length that can be read."""
    return [
        shortened(cell, _LONGEST_TEXT)
        if isinstance(cell, str) and (len(cell) > _LONGEST_TEXT or not cell.isprintable())
        else cell
        for cell in column.cells()
    ]


def text_room(look: Look) -> float:
    """The points of a cell's width that its indent takes."""
    return 7.5 * look.indent


def room_for(column: Column, look: Look) -> tuple[float, float]:
    """The width in points of the heading's longest word, and of the widest cell."""
    heading = max((text_width(word, bold=True) for word in column.heading.split()), default=0)
    texts = sorted({cell for cell in column.cells() if isinstance(cell, str)}, key=len)[-20:]
    if column.decimals is not None:
        largest = _largest(column)
        texts.append("-" + column.shown(largest if largest < _LARGEST_IN_FULL else 1e6))
    widest = max((text_width(text[:_LONGEST_TEXT], bold=True) for text in texts), default=0)
    return heading + PADDING / 2 + text_room(look), widest + PADDING + text_room(look)


def _largest(column: Column) -> float:
    sizes = [abs(cell) for cell in column.cells() if not isinstance(cell, str) and math.isfinite(cell)]
    return max(sizes, default=0)
