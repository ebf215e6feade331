"""Writing a template from the top down. Every formula is written together with its value.

Rows and columns count from 1 here, as they do in the formulas.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, compress
from typing import Any

from alphasheet.limits import SHEET_ROWS
from alphasheet.reading.areas import Area, column_letters
from alphasheet.reading.own_sheets import NOTES_MARK
from alphasheet.report.parts import Chart, Value
from alphasheet.report.render.measure import DIGIT, count_lines
from alphasheet.workbook import style
from alphasheet.workbook.canvas import Canvas, CellFormula, ConditionalFormat, PlacedChart, Validation
from alphasheet.workbook.style import Look
from alphasheet.workbook.templates.save import to_bytes
from alphasheet.workbook.titles import quoted

_TEXT_WIDTH = 130  # in characters: text stays on one screen however many columns there are
_LINE = 15  # points of a row's height for each line of text
CALLOUT = style.PROSE.but(bold=True, fill=style.PALE_BLUE, valign="center")
LEFT_HEADER = style.HEADER.but(align="left")


def at(row: int, column: int) -> str:
    """The absolute address of a cell.

    >>> at(3, 2), area(3, 2, rows=2, columns=4)
    ('$B$3', '$B$3:$E$4')
    """
    return f"${column_letters(column - 1)}${row}"


def area(row: int, column: int, rows: int = 1, columns: int = 1) -> str:
    return f"{at(row, column)}:{at(row + rows - 1, column + columns - 1)}"


def relative(reference: str) -> str:
    return reference.replace("$", "")


def spearman_brown(r: str, k: str | int) -> str:
    """Lopez's formula, as a spreadsheet expression."""
    return f"{k}*{r}/(1+({k}-1)*{r})"


@dataclass
class TemplateBook:
    title: str
    canvases: list[Canvas] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)

    def to_bytes(self, active: int = 0) -> bytes:
        return to_bytes(self.title, self.canvases, self.names, active)


class Page:
    """Adds a sheet to the book. Text goes down it at `row`, across the columns that were given a width."""

    def __init__(self, book: TemplateBook, title: str, widths: Sequence[float], **settings: Any) -> None:
        """`settings` are the canvas's. Only the sheet that is read as scores has no `mark`."""
        self.book, self.row = book, 1
        self.canvas = Canvas(title, widths=list(widths), **{"mark": NOTES_MARK, **settings})
        self._widths = list(compress(widths, (total <= _TEXT_WIDTH for total in accumulate(widths))))
        book.canvases.append(self.canvas)

    def ref(self, reference: str) -> str:
        """A reference to this sheet from another."""
        return f"{quoted(self.canvas.title)}!{reference}"

    def name(self, name: str, reference: str) -> None:
        self.book.names[name] = self.ref(reference)

    def put(self, row: int, column: int, value: object, look: Look, span: int = 1) -> str:
        """Returns its address."""
        self.canvas.put(row - 1, column - 1, value, look)
        if span > 1:
            self.canvas.merged.append(Area(row - 1, column - 1, row - 1, column + span - 2))
        return at(row, column)

    def put_row(self, row: int, column: int, values: Iterable[object], look: Look) -> None:
        for j, value in enumerate(values, column):
            self.put(row, j, value, look)

    def formula(
        self, row: int, column: int, text: str, value: Value, look: Look, span: int = 1, array: str = ""
    ) -> str:
        """A formula without its "=", and what it gives. An array formula fills the cells of `array`."""
        cells = Area.parse(relative(array if ":" in array else f"{array}:{array}")) if array else None
        self.canvas.formulas[row - 1, column - 1] = CellFormula(text, cells)
        return self.put(row, column, value, look, span)

    def end_row(self, height: float) -> None:
        self.canvas.heights[self.row - 1] = height
        self.row += 1

    def title(self, text: str) -> None:
        self.put(self.row, 1, text, style.TITLE)
        self.end_row(32)

    def heading(self, text: str) -> None:
        self.put(self.row, 1, text, style.HEADING)
        self.end_row(30)

    def prose(self, text: str, look: Look = style.PROSE, column: int = 1) -> None:
        widths = self._widths[column - 1 :]
        self.put(self.row, column, text, look, len(widths))
        self.end_row(_LINE * count_lines(text, DIGIT * sum(widths), look.size) + 4)

    def entry(self, term: str, text: str) -> None:
        """A term in the first column, and its explanation in the others."""
        self.put(self.row, 1, term, style.PROSE.but(bold=True, color=style.NAVY))
        self.prose(text, column=2)

    def callout(self, formula: str, value: str, lines: int = 2) -> str:
        """A sentence that a formula writes."""
        address = self.formula(self.row, 1, formula, value, CALLOUT, len(self._widths))
        self.end_row(_LINE * lines + 12)
        return address

    def header(self, labels: Sequence[object], lines: int = 1) -> None:
        self.put(self.row, 1, labels[0], LEFT_HEADER)
        self.put_row(self.row, 2, labels[1:], style.HEADER)
        self.end_row(_LINE * lines + 4)

    def chart(self, chart: Chart, rows: int = 16) -> None:
        cells = Area(self.row - 1, 0, self.row + rows - 2, len(self._widths) - 1)
        self.canvas.charts.append(PlacedChart(chart, cells, (DIGIT * sum(self._widths), _LINE * rows)))
        self.row += rows

    def highlight(self, cells: str, when: str, fill: str, color: str | None = None) -> None:
        self.canvas.conditional_formats.append(ConditionalFormat(relative(cells), when, fill, color))

    def validate(self, cells: str, message: str, kind: str, *bounds: object, insists: bool = True) -> None:
        self.canvas.validations.append(Validation(relative(cells), message, kind, bounds, insists))

    def freeze(self, row: int, column: int) -> None:
        """Keep what is above and to the left of a cell in view, and on every printed page."""
        self.canvas.frozen = row - 1, column - 1
        self.canvas.repeated_rows, self.canvas.repeated_columns = (row - 2, row - 2), column - 1

    def print_only(self, rows: str, columns: str) -> None:
        """Print from A1 as far as two formulas say. Excel follows them, and LibreOffice prints the sheet.

        The range has a name of its own, since Excel's Page Setup puts a fixed one in place of Print_Area.
        """
        cells, name = self.ref(f"$1:${SHEET_ROWS}"), f"{self.canvas.title}InUse"
        self.book.names[name] = f"INDEX({cells},1,1):INDEX({cells},{rows},{columns})"
        self.canvas.printed_name = name
