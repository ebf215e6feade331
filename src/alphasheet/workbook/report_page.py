"""A report sheet being written from top to bottom: sentences, tables and room for charts.

Long text is merged over several rows of one height, so that the matrix beside it has even cells.
No figure is in a merged cell, so the tables can be sorted and copied.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice

from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.worksheet import Worksheet

from alphasheet.reading.own_sheets import REPORT_MARK
from alphasheet.report.parts import Column, Table, Value
from alphasheet.wording import one_line
from alphasheet.workbook import style
from alphasheet.workbook.marks import set_mark
from alphasheet.workbook.style import Look, put, text_height

COLUMNS = 8  # a name, six figures and a text
ROW_HEIGHT = 17.25
MOST_ROWS = 10_000
TITLE = style.TITLE.but(wrap=True, align="left")
LEAD = style.PROSE.but(size=12, fill=style.PALE_BLUE, valign="center")
_TEXT = style.LABEL.but(wrap=True)
_LONGEST_TEXT = 160
_ROWS_PER_WIDTH = 0.38  # how many rows fit on A4 or Letter, for each character of the page's width


def shortened(text: str, most: int = _LONGEST_TEXT) -> str:
    """On one line. Long questions often differ only at their end, so the middle is what gives way."""
    text = one_line(text)
    return text if len(text) <= most else f"{text[: most - most // 3 - 1]}…{text[-(most // 3) :]}"


def span(text: str) -> int:
    """About how many characters wide a text is. Those of East Asian scripts count twice."""
    return len(text) if text.isascii() else len(text) + sum(character >= "\u2e80" for character in text)


def look_of(heading: Column, fill: str | None = None, bold: bool = False) -> Look:
    if heading.decimals is None:
        return _TEXT.but(fill=fill, bold=bold)
    digits = f"0.{'0' * heading.decimals}".rstrip(".") + "%" * heading.as_percent
    return style.COUNT.but(number_format=digits, align="right", fill=fill, bold=bold)


def header_look(heading: Column) -> Look:
    return style.HEADER.but(align="left" if heading.decimals is None else "right", wrap=False)


@cache
def set_off(look: Look) -> Look:
    """For a text that follows a figure."""
    return look.but(number_format="_W@")  # a space as wide as a W, then the text


class ReportPage:
    def __init__(self, sheet: Worksheet, name_width: int) -> None:
        self.sheet, self.row = sheet, 1
        self._page_top = 1.0  # the row that the printed page began at, had all rows been equally high
        self.widths = [name_width, 11, 12, 9, 11, 11.5, 17, 37]
        self._pages: list[CellRange] = []
        self.areas: list[CellRange] = []  # to print after the main columns
        style.set_widths(sheet, list(self.widths))
        style.set_up_page(sheet)
        set_mark(sheet, REPORT_MARK)
        sheet.sheet_format.defaultRowHeight, sheet.sheet_format.customHeight = ROW_HEIGHT, True
        sheet.sheet_properties.tabColor = style.NAVY

    def finish(self) -> None:
        self.new_page()
        self.sheet.print_area = [area.coord for area in (*self._pages, *self.areas)]

    def merge(self, top: int, left: int, bottom: int, right: int) -> None:
        """`merge_cells` would compare the range with every earlier one, and restyle each of its cells."""
        self.sheet.merged_cells.ranges.add(CellRange(None, left, top, right, bottom))

    def prose(self, text: str, look: Look = style.PROSE) -> None:
        text = shortened(text, 3000)
        height = _height(text, sum(self.widths) - 4, look)
        rows = math.ceil((height - 3) / ROW_HEIGHT)
        put(self.sheet, self.row, 1, text, look)
        self.merge(self.row, 1, self.row + rows - 1, COLUMNS)
        self.row += rows

    def new_page(self) -> None:
        """Each print area starts a page. A page break would cut the matrix too."""
        top = self._pages[-1].max_row + 1 if self._pages else 1
        self._pages.append(CellRange(None, 1, top, COLUMNS, self.row - 1))
        self._page_top = self.row

    def start(self, rows: int) -> None:
        """Leave a gap, and turn the printed page unless this many rows, or a good many, still fit on it."""
        self.row += 1
        per_page = int(sum(self.widths) * _ROWS_PER_WIDTH)
        if self.row - self._page_top + min(rows, 20) > per_page:
            self.new_page()

    def heading(self, title: str, caption: str, rows: int) -> None:
        self.start(rows + 4)
        put(self.sheet, self.row, 1, title, style.HEADING)
        self.row += 1
        if caption:
            self.prose(caption, style.NOTE)

    def notes(self, title: str, notes: Sequence[str]) -> None:
        if notes:
            self.heading(title, "", len(notes))
        for note in notes:
            self.prose(f"• {note}")

    def table(self, section: Table, key_row: int | None = None, flagged: Sequence[int] = ()) -> int:
        """Write a section, and give the sheet's row for the first of its rows."""
        rows, headings = list(islice(section.rows(), MOST_ROWS)), section.columns
        self.heading(section.title, section.caption, len(rows))
        self._line([heading.heading for heading in headings], list(map(header_look, headings)))
        first, marked = self.row, set(flagged)
        plain = [look_of(heading) for heading in headings]
        for at, values in enumerate(rows):
            looks = plain
            if at == key_row or at in marked:
                fill = style.PALE_BLUE if at == key_row else style.PALE_YELLOW
                looks = [look_of(heading, fill, at == key_row) for heading in headings]
            self._line(values, looks)
        if len(section) > MOST_ROWS:
            self.prose(
                f"These are the first {MOST_ROWS:,} of {len(section):,} rows. The command "
                "alphasheet report --students lists them all.",
                style.NOTE,
            )
        return first

    def _line(self, values: Sequence[Value], looks: Sequence[Look]) -> None:
        sheet, row, texts = self.sheet, self.row, []
        for column, (value, look) in enumerate(zip(values, looks, strict=True), 1):
            if isinstance(value, str):
                value, width = shortened(value), self.widths[column - 1]
                if column == len(values) and look.align == "left":  # it takes the rest of the page's width
                    look = set_off(look)
                    for further in range(column + 1, COLUMNS + 1):
                        put(sheet, row, further, None, look)
                    if column < COLUMNS and span(value) > width - 3:
                        self.merge(row, column, row, COLUMNS)
                        width = sum(self.widths[column - 1 :])
                if look.wrap:
                    texts.append((value, width))
            elif abs(value) >= 1000:
                look = look.but(number_format="0" if abs(value) < 1e7 else "0.0E+0")
            put(sheet, row, column, value, look)
        self.end_row(texts)

    def end_row(self, texts: Iterable[tuple[str, float]]) -> None:
        """Make the row high enough for these texts at these widths, and go on to the next."""
        heights = [_height(text, width - 2, _TEXT) for text, width in texts if span(text) > width - 2]
        if (height := max(heights, default=0)) > ROW_HEIGHT + 3:
            self.sheet.row_dimensions[self.row].height = height
            self._page_top -= height / ROW_HEIGHT - 1
        self.row += 1


def _height(text: str, width: float, look: Look) -> float:
    return text_height(text, width * len(text) / max(span(text), 1), look)
