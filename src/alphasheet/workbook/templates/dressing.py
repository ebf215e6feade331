"""Cells and sheets of openpyxl, in our looks."""

import math
import textwrap
from copy import copy
from typing import Any
from weakref import WeakKeyDictionary

from openpyxl import Workbook
from openpyxl.cell.cell import Cell
from openpyxl.styles import Alignment, Border, Font, PatternFill, Protection, Side
from openpyxl.utils import get_column_letter, quote_sheetname
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.page import PageMargins
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.worksheet.worksheet import Worksheet

from alphasheet.workbook.canvas import TALLEST_ROW
from alphasheet.workbook.style import BODY, FONT, NOT_XML, PROSE, RULE, Look

_LINE = Side("thin", color=f"FF{RULE}")
BOX = Border(left=_LINE, right=_LINE, top=_LINE, bottom=_LINE)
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
    cell._style = None
    cell.font = Font(FONT, look.size, look.bold, look.italic, color=f"FF{look.color}")
    cell.alignment = Alignment(look.align, look.valign, look.rotation, look.wrap, indent=look.indent)
    cell.number_format = look.number_format
    cell.protection = Protection(locked=look.locked)
    if look.fill:
        cell.fill = solid(look.fill)
    if look.border:
        cell.border = BOX if look.border == "box" else Border(bottom=_LINE)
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
    return min(float(TALLEST_ROW), round(lines * look.size * 1.36 + 4, 1))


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


def new_workbook() -> Workbook:
    """One without a sheet."""
    workbook = Workbook()
    workbook.remove(workbook.worksheets[0])
    return workbook


def set_mark(sheet: Worksheet, mark: str) -> None:
    """`mark` is one of the names in `own_sheets`. The sheet must have its title already."""
    sheet.defined_names[mark] = DefinedName(mark, attr_text=f"{quote_sheetname(sheet.title)}!$A$1")
