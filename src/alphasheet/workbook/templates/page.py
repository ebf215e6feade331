"""A workbook under construction, in which every formula is written together with its value."""

import math
from collections.abc import Iterable, Sequence
from itertools import accumulate, compress
from typing import Any

from openpyxl.formatting.rule import Rule
from openpyxl.styles import Font
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.utils import get_column_letter, quote_sheetname, range_boundaries
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.worksheet import Worksheet

from alphasheet.limits import SHEET_ROWS
from alphasheet.reading.own_sheets import NOTES_MARK
from alphasheet.workbook import style
from alphasheet.workbook.style import Look
from alphasheet.workbook.templates import dressing
from alphasheet.workbook.templates.save import Stored, to_bytes

_TEXT_WIDTH = 130  # in characters: text stays on one screen however many columns there are
CALLOUT = style.PROSE.but(bold=True, fill=style.PALE_BLUE, valign="center")
LEFT_HEADER = style.HEADER.but(align="left")


def at(row: int, column: int) -> str:
    """The absolute address of a cell, counting from 1.

    >>> at(3, 2), area(3, 2, rows=2, columns=4)
    ('$B$3', '$B$3:$E$4')
    """
    return f"${get_column_letter(column)}${row}"


def area(row: int, column: int, rows: int = 1, columns: int = 1) -> str:
    return f"{at(row, column)}:{at(row + rows - 1, column + columns - 1)}"


def relative(reference: str) -> str:
    return reference.replace("$", "")


def spearman_brown(r: str, k: str | int) -> str:
    """Lopez's formula, as a spreadsheet expression."""
    return f"{k}*{r}/(1+({k}-1)*{r})"


class Folio:
    def __init__(self, title: str) -> None:
        self.workbook = dressing.new_workbook()
        self.workbook.properties.title = title
        self.cached: dict[str, dict[str, Stored]] = {}

    def to_bytes(self) -> bytes:
        return to_bytes(self.workbook, self.cached)


class Page:
    """One sheet. Text goes down the page at `row`, across the columns that were given a width."""

    def __init__(
        self, book: Folio, name: str, widths: Sequence[float], *, scores: bool = False, **printing: Any
    ) -> None:
        self.book = book
        self.sheet: Worksheet = book.workbook.create_sheet(name)
        self.row = 1
        self._widths = list(compress(widths, (total <= _TEXT_WIDTH for total in accumulate(widths))))
        self._cached = book.cached[name] = {}
        dressing.set_widths(self.sheet, list(widths))
        dressing.set_up_page(self.sheet, **printing)
        if not scores:
            dressing.set_mark(self.sheet, NOTES_MARK)

    def ref(self, reference: str) -> str:
        """A reference to this sheet from another."""
        return f"{quote_sheetname(self.sheet.title)}!{reference}"

    def name(self, name: str, reference: str) -> None:
        self.book.workbook.defined_names[name] = DefinedName(name, attr_text=self.ref(reference))

    def put(self, row: int, column: int, value: object, look: Look, span: int = 1) -> str:
        dressing.put(self.sheet, row, column, value, look)
        return self._merge(row, column, span)

    def put_row(self, row: int, column: int, values: Iterable[object], look: Look) -> None:
        for j, value in enumerate(values, column):
            self.put(row, j, value, look)

    def formula(
        self, row: int, column: int, text: str, value: Stored, look: Look, span: int = 1, array: str = ""
    ) -> str:
        """Write a formula (without its "=") and what it gives, where NaN stands for "". Returns its address.

        An array formula fills the cells of `array`.
        """
        address = f"{get_column_letter(column)}{row}"
        formula = ArrayFormula(relative(array), f"={text}") if array else f"={text}"
        dressing.put_formula(self.sheet, row, column, formula, look)
        self._cached[address] = "" if isinstance(value, float) and math.isnan(value) else value
        return self._merge(row, column, span)

    def title(self, text: str) -> None:
        self.put(self.row, 1, text, style.TITLE)
        self.sheet.row_dimensions[self.row].height = 32
        self.row += 1

    def heading(self, text: str) -> None:
        self.put(self.row, 1, text, style.HEADING)
        self.sheet.row_dimensions[self.row].height = 30
        self.row += 1

    def prose(self, text: str, look: Look = style.PROSE) -> None:
        self.put(self.row, 1, text, look, len(self._widths))
        self.sheet.row_dimensions[self.row].height = dressing.text_height(text, sum(self._widths), look)
        self.row += 1

    def callout(self, formula: str, value: str, lines: int = 2) -> str:
        """A sentence that a formula writes."""
        address = self.formula(self.row, 1, formula, value, CALLOUT, len(self._widths))
        self.sheet.row_dimensions[self.row].height = 15 * lines + 12
        self.row += 1
        return address

    def header(self, labels: Sequence[object], lines: int = 1) -> None:
        self.put(self.row, 1, labels[0], LEFT_HEADER)
        self.put_row(self.row, 2, labels[1:], style.HEADER)
        self.sheet.row_dimensions[self.row].height = 15 * lines + 4
        self.row += 1

    def entry(self, term: str, text: str) -> None:
        """A term in the first column, and what is to be said of it in the others."""
        self.put(self.row, 1, term, style.PROSE.but(bold=True, color=style.NAVY))
        self.put(self.row, 2, text, style.PROSE, len(self._widths) - 1)
        self.sheet.row_dimensions[self.row].height = dressing.text_height(text, sum(self._widths[1:]))
        self.row += 1

    def highlight(self, cells: str, when: str, fill: str, color: str | None = None) -> None:
        """Colour cells by a formula, written for the first of them. Earlier rules win."""
        look = DifferentialStyle(fill=dressing.solid(fill), font=Font(color=f"FF{color}") if color else None)
        rule = Rule("expression", formula=[when], dxf=look, stopIfTrue=True)
        self.sheet.conditional_formatting.add(relative(cells), rule)

    def allow(self, cells: str, message: str, kind: Any, *bounds: Any, insist: bool = True) -> None:
        """Check what is typed into cells. Unless we `insist`, the user may keep the entry all the same."""
        rule = DataValidation(kind, *bounds)
        rule.showErrorMessage, rule.allowBlank, rule.error = True, True, message
        rule.errorStyle = "stop" if insist else "warning"
        rule.add(relative(cells))
        self.sheet.add_data_validation(rule)

    def freeze(self, row: int, column: int) -> None:
        """Keep what is above and to the left of a cell in view, and on every printed page."""
        self.sheet.freeze_panes = relative(at(row, column))
        self.sheet.print_title_rows = f"{row - 1}:{row - 1}"
        self.sheet.print_title_cols = f"A:{get_column_letter(column - 1)}"

    def print_only(self, rows: str, columns: str) -> None:
        """Print from A1 as far as two formulas say. Excel follows them, and LibreOffice prints the sheet.

        The range has a name of its own, since Excel's Page Setup puts a fixed one in place of Print_Area.
        """
        cells = self.ref(f"$1:${SHEET_ROWS}")
        in_use = f"INDEX({cells},1,1):INDEX({cells},{rows},{columns})"
        name = f"{self.sheet.title}InUse"
        self.book.workbook.defined_names[name] = DefinedName(name, attr_text=in_use)
        self.sheet.defined_names["_xlnm.Print_Area"] = DefinedName("_xlnm.Print_Area", attr_text=name)

    def rule_off(self, cells: str) -> None:
        """Borders by a rule, since LibreOffice would print pages of empty cells that had their own."""
        rule = Rule("expression", formula=["TRUE"], dxf=DifferentialStyle(border=dressing.BOX))
        self.sheet.conditional_formatting.add(relative(cells), rule)

    def protect(self) -> None:
        """Guard the formulas against a slip of the hand. There is no password."""
        self.sheet.protection.sheet = True
        self.sheet.protection.formatColumns = self.sheet.protection.formatRows = False

    def shown(self, cells: str) -> list[object]:
        """What a range of this sheet shows, row by row."""
        left, top, right, bottom = range_boundaries(cells)
        rows = self.sheet.iter_rows(top, bottom, left, right)
        return [self._cached.get(cell.coordinate, cell.value) for row in rows for cell in row]

    def _merge(self, row: int, column: int, span: int) -> str:
        if span > 1:
            self.sheet.merge_cells(relative(area(row, column, columns=span)))
        return at(row, column)
