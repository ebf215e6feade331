"""The summary of a batch: a row for each table or failed file, and a chart. It names no student."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from alphasheet.reading.own_sheets import REPORT_MARK
from alphasheet.report.parts import Axis, Chart, Column, Series
from alphasheet.wording import percent
from alphasheet.workbook import looks, style
from alphasheet.workbook.blocks import COLUMNS, PAGE_ROWS, chart_block
from alphasheet.workbook.canvas import Canvas
from alphasheet.workbook.graft import graft
from alphasheet.workbook.list_sheets import ListColumn, draw_list
from alphasheet.workbook.pages import PageLayout
from alphasheet.workbook.workbook_file import WorkbookFile

_MOST_NAMED = 40  # tables in the chart; more go by their numbers


@dataclass(frozen=True)
class SummaryRow:
    file: str
    sheet: str = ""
    n_cases: float = math.nan
    n_items: float = math.nan
    reliability: float = math.nan
    low: float = math.nan
    high: float = math.nan
    method: str = ""
    eigen_ratio: float = math.nan
    flagged: str = ""
    output: str = ""
    problem: str = ""
    verdict: str = ""
    confidence: float = math.nan  # of `low` and `high`


def summary_book(rows: Sequence[SummaryRow], confidence: float) -> WorkbookFile:
    """`confidence` is the usual level. A file may have chosen another, and then each row states its own."""

    def column(key: str, heading: str, decimals: int | None = None) -> Column:
        return Column(key, heading, [getattr(row, key) for row in rows], decimals)

    level = percent(confidence)
    is_usual = all(row.confidence == confidence for row in rows if not math.isnan(row.low))
    if is_usual:
        interval = [column("low", f"{level} low", 2), column("high", f"{level} high", 2)]
    else:
        levels = ["" if math.isnan(row.low) else percent(row.confidence) for row in rows]
        interval = [column("low", "Low", 2), column("high", "High", 2), Column("level", "Level", levels)]
    columns = (
        Column("number", "No.", range(1, len(rows) + 1), 0),
        column("file", "File"),
        column("sheet", "Sheet"),
        column("n_cases", "Students (n)", 0),
        column("n_items", "Items (k)", 0),
        column("reliability", "Reliability", 2),
        *interval,
        column("verdict", "Verdict"),
        column("method", "Method"),
        column("eigen_ratio", "Eigen ratio", 2),
        column("flagged", "Flagged items"),
        column("output", "Report in"),
        column("problem", "Problem"),
    )
    listed = []
    for each in columns:
        look = looks.look_of(each, each is columns[0]).but(bold=each.key == "reliability")
        listed.append(
            ListColumn(
                "", each, look, [look.but(fill=style.PALE_RED) if row.problem else look for row in rows]
            )
        )
    canvases = [Canvas("Summary", REPORT_MARK)]
    draw_list(canvases[0], listed, 0, "tables")
    if not all(math.isnan(row.reliability) for row in rows):
        canvases.append(Canvas("Chart", REPORT_MARK))
        chart = _chart(rows, f"{level} interval" if is_usual else "interval")
        PageLayout(canvases[1]).add(chart_block(chart, COLUMNS, PAGE_ROWS // 2))
    book = WorkbookFile.new()
    graft(book, canvases, [canvas.title for canvas in canvases])
    return book


def _chart(rows: Sequence[SummaryRow], interval: str) -> Chart:
    names = [f"{at}. {row.file} {row.sheet}".strip() for at, row in enumerate(rows, 1)]
    estimates, lows, highs = ([getattr(row, key) for row in rows] for key in ("reliability", "low", "high"))
    series = Series(
        "", "points", names if len(rows) <= _MOST_NAMED else range(1, len(rows) + 1), estimates, lows, highs
    )
    title = f"Reliability of each table, with its {interval}"
    return Chart("tables", title, "", Axis("No. in the summary"), Axis("Reliability", high=1), (series,))
