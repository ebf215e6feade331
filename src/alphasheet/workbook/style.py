"""The look that every sheet shares, and the helpers that write a cell in it."""

import math
import re
import textwrap
from copy import copy
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal
from weakref import WeakKeyDictionary

from openpyxl import Workbook
from openpyxl.cell.cell import Cell
from openpyxl.styles import Alignment, Border, Font, PatternFill, Protection, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.page import PageMargins
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.worksheet.worksheet import Worksheet

FONT = "Calibri"
INK, MUTED, WHITE, RULE = "1F2933", "5F6B76", "FFFFFF", "CBD2D9"
NAVY, BLUE, ORANGE, GREEN, RED = "1F3A5F", "2F6FB0", "C8610B", "1E6B3A", "A8261C"
PALE_BLUE, PALE_YELLOW, PALE_GREEN, PALE_RED = "E4EEF8", "FFF8DC", "E1F2E5", "FBE3E0"
PALE_GREY, GREY = "F3F5F7", "D9DDE1"

NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Look:
    """How a cell appears. Derive one from another with `but`."""

    size: float = 11
    bold: bool = False
    italic: bool = False
    color: str = INK
    fill: str | None = None
    number_format: str = "General"
    align: Literal["left", "center", "right"] | None = None
    valign: Literal["top", "center", "bottom"] = "center"
    wrap: bool = False
    rotation: int = 0
    border: Literal["under", "box"] | None = None
    locked: bool = True
    indent: int = 0

    def but(self, **changes: Any) -> "Look":
        return _changed(self, **changes)


@cache
def _changed(look: Look, **changes: Any) -> Look:
    return replace(look, **changes)


BODY = Look()
TITLE = Look(size=18, bold=True, color=NAVY)
HEADING = Look(size=13, bold=True, color=NAVY, valign="bottom")
PROSE = Look(wrap=True, valign="top", align="left")
NOTE = PROSE.but(size=10, color=MUTED)
HEADER = Look(bold=True, color=WHITE, fill=NAVY, align="center", wrap=True)
LABEL = Look(align="left", border="under")
COUNT = Look(number_format="0", align="center", border="under")
FIGURE = COUNT.but(number_format="0.000")
KEY_FIGURE = FIGURE.but(bold=True, fill=PALE_BLUE)
INPUT = Look(fill=PALE_YELLOW, align="center", border="box", locked=False)

_registered: WeakKeyDictionary[Workbook, dict[Look, Any]] = WeakKeyDictionary()


def solid(color: str) -> PatternFill:
    """A plain fill, for a cell or for a conditional format (which reads the other colour)."""
    return PatternFill("solid", start_color=f"FF{color}", end_color=f"FF{color}")


def dress(cell: Any, look: Look) -> None:
    """Give a cell a look. Each look is registered once a workbook, which is what takes openpyxl long."""
    known = _registered.setdefault(cell.parent.parent, {})
    if style := known.get(look):
        cell._style = copy(style)
        return
    line = Side("thin", color=f"FF{RULE}")
    cell._style = None
    cell.font = Font(FONT, look.size, look.bold, look.italic, color=f"FF{look.color}")
    cell.alignment = Alignment(look.align, look.valign, look.rotation, look.wrap, indent=look.indent)
    cell.number_format = look.number_format
    cell.protection = Protection(locked=look.locked)
    if look.fill:
        cell.fill = solid(look.fill)
    if look.border:
        edge = line if look.border == "box" else Side()
        cell.border = Border(left=edge, right=edge, top=edge, bottom=line)
    known[look] = copy(cell._style)


def put(sheet: Worksheet, row: int, column: int, value: Any, look: Look = BODY) -> Cell:
    """Write a value, counting from 1. Text stays text, even "=1+1" or "#N/A"; NaN leaves the cell empty."""
    cell: Any = sheet.cell(row, column)
    if isinstance(value, str):
        cell.value = NOT_XML.sub("\ufffd", value) or None
        if value:
            cell.data_type = "s"
    elif not (isinstance(value, float) and not math.isfinite(value)):
        cell.value = value
    dress(cell, look)
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@")):
        cell.quotePrefix = True  # so that it is still text after someone edits the cell
    return cell  # type: ignore[no-any-return]


def put_formula(sheet: Worksheet, row: int, column: int, formula: Any, look: Look = BODY) -> Cell:
    """Write a formula of our own: "=…" or an `ArrayFormula`. Never pass it a user's text."""
    cell: Any = sheet.cell(row, column, formula)
    dress(cell, look)
    return cell  # type: ignore[no-any-return]


def set_widths(sheet: Worksheet, widths: list[float], first: int = 1) -> None:
    """Set the widths of a run of columns, in characters."""
    for column, width in enumerate(widths, first):
        sheet.column_dimensions[get_column_letter(column)].width = width


def text_height(text: str, width: float, look: Look = PROSE) -> float:
    """The points of row height that wrapped text needs in `width` characters of columns.

    Spreadsheets do not fit the height of merged cells themselves.
    """
    per_line = max(1, int(width * 11 / look.size * (1.05 if look.bold else 1.11)))
    lines = sum(len(textwrap.wrap(part, per_line)) or 1 for part in text.split("\n"))
    return min(409.0, round(lines * look.size * 1.36 + 4, 1))


def set_up_page(
    sheet: Worksheet, *, landscape: bool = False, pages_wide: int = 1, pages_tall: int = 0
) -> None:
    """No grid lines, and a print that fits the page's width. 0 pages means as many as it takes."""
    sheet.sheet_view.showGridLines = False
    sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    sheet.page_setup.orientation = "landscape" if landscape else "portrait"
    sheet.page_setup.fitToWidth = pages_wide
    sheet.page_setup.fitToHeight = pages_tall
    sheet.page_margins = PageMargins(left=0.5, right=0.5, top=0.6, bottom=0.7, header=0.3, footer=0.35)
    if (footer := sheet.oddFooter) is not None:
        footer.left.text, footer.right.text = "&A", "Page &P of &N"
