"""The report as a sheet: what its sections say, laid out with charts and the correlation matrix."""

import math
from collections import Counter
from collections.abc import Sequence

from openpyxl import Workbook

from alphasheet.report.model import Report
from alphasheet.report.parts import Table
from alphasheet.workbook.charts import Run, item_chart, place, scree_chart
from alphasheet.workbook.marks import new_workbook
from alphasheet.workbook.report_matrix import draw_matrix
from alphasheet.workbook.report_page import COLUMNS, LEAD, TITLE, ReportPage, shortened, span
from alphasheet.workbook.titles import free_title

CHART_ROWS = 16
_MOST_GROUPS = 12  # further ones get a line each
_MOST_LABELS = 6


def report_titles(reports: Sequence[Report]) -> list[str]:
    """A title for each report's sheet, no two alike."""
    titles: list[str] = []
    tables_on = Counter(report.sheet for report in reports)
    for report in reports:
        about = report.title if report.title and tables_on[report.sheet] > 1 else report.sheet
        titles.append(
            free_title(f"Reliability {about}" if about and len(reports) > 1 else "Reliability", titles)
        )
    return titles


def report_workbook(reports: Sequence[Report]) -> Workbook:
    """A workbook with a sheet for each report. Save it with `workbook.save.to_bytes`."""
    workbook = new_workbook()
    draw_reports(workbook, report_titles(reports), reports)
    return workbook


def draw_reports(workbook: Workbook, titles: Sequence[str], reports: Sequence[Report]) -> None:
    for title, report in zip(titles, reports, strict=True):
        names = [*(item.name for item in report.items), *report.students.names[:200]]
        page = ReportPage(workbook.create_sheet(title), min(max([21, *map(span, names)]) + 3, 40))
        _write(page, report)
        for group in report.groups[:_MOST_GROUPS]:
            page.row += 1
            page.new_page()
            _write(page, group)
        further = report.groups[_MOST_GROUPS:]
        page.notes("Further groups", [f"{group.document.heading}. {group.summary[0]}" for group in further])
        draw_matrix(page, report)
        page.finish()


def _write(page: ReportPage, report: Report) -> None:
    """The first page has the sentences, figures, charts and notes. The longer tables follow."""
    page.prose(shortened(report.document.heading), TITLE)
    for at, sentence in enumerate(finding.worded("sheet") for finding in report.document.summary):
        page.prose(sentence, LEAD.but(bold=not at))
    sections = report.document.tables
    sections.pop("correlations", None)
    charts_top = None
    if figures := sections.pop("figures", None):
        page.table(figures, key_row=0)
        page.start(CHART_ROWS)
        charts_top = page.row
        page.row += CHART_ROWS
    page.notes("Notes", [note.worded("sheet") for note in report.document.notes])
    flagged = [at for at, item in enumerate(report.items) if item.flag]
    first_rows = {
        key: page.table(section, flagged=flagged if key == "items" else ())
        for key, section in sections.items()
    }

    def run(section: Table, key: str) -> Run:
        column, first = [each.key for each in section.columns].index(key) + 1, first_rows[section.key]
        return Run(page.sheet, column, first, first + len(section) - 1)

    if charts_top:
        bottom, items = charts_top + CHART_ROWS - 1, sections["items"]
        is_share = not any(math.isnan(item.difficulty) for item in report.items if item.used)
        across = run(items, "difficulty" if is_share else "mean")
        named = _worth_a_label(report, run(items, "name"), is_share)
        chart = item_chart(across, run(items, "item_rest"), named, is_share)
        place(page.sheet, chart, charts_top, 1, bottom, 6)
        if scree := sections.get("scree"):
            chart = scree_chart(run(scree, "component"), run(scree, "share"))
            place(page.sheet, chart, charts_top, 7, bottom, COLUMNS)


def _worth_a_label(report: Report, names: Run, is_share: bool) -> list[tuple[int, str]]:
    """The worst of the flagged items, but not one whose label would lie on another's."""
    points = [
        (item.item_rest, item.difficulty if is_share else 0.0, at)
        for at, item in enumerate(report.items)
        if item.flag
    ]
    chosen: list[tuple[float, float, int]] = []
    for up, across, at in sorted(point for point in points if not math.isnan(sum(point))):
        if len(chosen) < _MOST_LABELS and all(
            abs(up - y) > 0.08 or abs(across - x) > 0.15 for y, x, _ in chosen
        ):
            chosen.append((up, across, at))
    return [
        (at, shortened(str(names.sheet.cell(names.first + at, names.column).value), 14)) for *_, at in chosen
    ]
