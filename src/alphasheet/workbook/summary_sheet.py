"""The summary of a batch: a row for each table or failed file, and a chart. It names no student."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

from openpyxl import Workbook
from openpyxl.worksheet.worksheet import Worksheet

from alphasheet.reading.own_sheets import REPORT_MARK
from alphasheet.wording import percent
from alphasheet.workbook.charts import Run, interval_chart, place
from alphasheet.workbook.marks import set_mark
from alphasheet.workbook.style import (
    COUNT,
    FIGURE,
    HEADER,
    KEY_FIGURE,
    LABEL,
    PALE_RED,
    put,
    set_up_page,
    set_widths,
    text_height,
)


@dataclass(frozen=True)
class SummaryRow:
    """The fields are the columns, in order."""

    file: str
    sheet: str = ""
    n_cases: int | None = None
    n_items: int | None = None
    reliability: float | None = None
    low: float | None = None
    high: float | None = None
    method: str = ""
    eigen_ratio: float | None = None
    flagged: str = ""
    output: str = ""
    problem: str = ""


_TEXT = LABEL.but(wrap=True)


def summary_workbook(rows: Sequence[SummaryRow], confidence: float) -> Workbook:
    workbook = Workbook()
    table: Worksheet = workbook.worksheets[0]
    table.title = "Summary"
    level = percent(confidence)
    columns = (
        ("No.", 7, COUNT),
        ("File", 28, _TEXT),
        ("Sheet", 18, _TEXT),
        ("Students (n)", 13, COUNT),
        ("Items (k)", 10, COUNT),
        ("Reliability", 13, KEY_FIGURE),
        (f"{level} low", 10, FIGURE),
        (f"{level} high", 10, FIGURE),
        ("Method", 10, COUNT),
        ("Eigen ratio", 12, FIGURE),
        ("Flagged items", 26, _TEXT),
        ("Report in", 28, _TEXT),
        ("Problem", 50 if any(row.problem for row in rows) else 11, _TEXT),
    )
    set_widths(table, [width for _, width, _ in columns])
    for column, (name, _, look) in enumerate(columns, 1):
        put(table, 1, column, name, HEADER.but(align=look.align, valign="top"))
    table.row_dimensions[1].height = 36  # the filter buttons go below the names
    for number, row in enumerate(rows, 1):
        cells = list(zip((number, *astuple(row)), columns, strict=True))
        for column, (value, (_, _, look)) in enumerate(cells, 1):
            put(table, number + 1, column, value, look.but(fill=PALE_RED) if row.problem else look)
        heights = [text_height(str(value), width - 2) for value, (_, width, look) in cells if look.wrap]
        table.row_dimensions[number + 1].height = max(heights)
    table.freeze_panes, table.print_title_rows = "C2", "1:1"
    table.auto_filter.ref = table.dimensions

    if any(row.reliability is not None for row in rows):
        runs = [Run(table, column, 2, len(rows) + 1) for column in (1, 6, 7, 8)]
        place(workbook.create_sheet("Chart"), interval_chart(*runs), 1, 1, 26, min(14 + len(rows) // 20, 30))
    for sheet in workbook.worksheets:
        set_up_page(sheet, landscape=True)
        set_mark(sheet, REPORT_MARK)
    return workbook
