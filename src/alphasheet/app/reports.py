"""A report as the page shows it: findings with their evidence, tables and charts, and the students."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from alphasheet.app.findings import finding_view
from alphasheet.app.held import Outcome
from alphasheet.app.messages import Students
from alphasheet.findings import Finding, Severity
from alphasheet.reading.cells import tidy
from alphasheet.reading.reader import ScoreTable
from alphasheet.report.model import Report
from alphasheet.report.parts import Chart, Column, Document, Place, Section, Table
from alphasheet.report.render import html

_MOST_CHARTS = 4  # as evidence


def _table_of(report: Report, tables: Sequence[ScoreTable]) -> int | None:
    """A version's or a subscale's title starts with that of its table, so the longest match is the one."""
    matching = [
        (len(table.title or ""), number)
        for number, table in enumerate(tables)
        if table.sheet == report.sheet and (report.title or "").startswith(table.title or "")
    ]
    return max(matching)[1] if matching and not report.pooled_from else None


def documents(outcome: Outcome) -> list[tuple[Document, int | None]]:
    """Each report with the number of its table, if it has one. Pools come first, and then the latest file."""
    reports = [*outcome.pools, *(each for result in reversed(outcome.results) for each in result.reports)]
    return [
        (document, _table_of(report, outcome.tables))
        for report in sorted(reports, key=lambda report: not report.pooled_from)
        for document in (report.document, *report.document.parts)
    ]


def report_view(document: Document, table: int | None) -> dict[str, Any]:
    numbers = {finding: number for number, finding in enumerate(document.findings)}

    def view(finding: Finding) -> dict[str, Any]:
        has_evidence = finding.severity < Severity.NOTE and any(_tables_behind(document, finding))
        return finding_view(finding, table, numbers[finding] if has_evidence else None)

    places = {table.place for table in document.tables.values()}
    titles = {"items": "Items", "students": f"{document.person.capitalize()}s"}
    tabs = [(place, title) for place, title in titles.items() if place in places]
    details = [note for note in document.notes if note.severity == Severity.DETAIL]
    return {
        "name": document.name,
        "size": document.size,
        "file": "" if document.is_pool else document.file,
        "table": table,
        "summary": list(map(view, document.summary)),
        "notes": list(map(view, [*document.plain_notes, *details])),
        "tabs": [("summary", "Summary"), *tabs, ("details", "Details")],
    }


def _unfolded(document: Document, tables: Iterable[Table] = (), charts: Iterable[Chart] = ()) -> str:
    """As a summary shows them, however long."""
    section = Section(
        tables=tuple(replace(table, place="summary") for table in tables if len(table)),
        charts=tuple(replace(chart, place="summary", gallery="") for chart in charts),
    )
    return html.figures(replace(document, sections=(section,)), "summary")


def figures(document: Document, place: Place) -> str:
    """But for the tables that `students` lists. The items' own table comes first."""
    main = document.tables.get("items") if place == "items" else None

    def others(section: Section) -> Section:
        tables = (table for table in section.tables if table.joins != "students" and table is not main)
        return replace(section, tables=tuple(tables))

    rest = html.figures(replace(document, sections=tuple(map(others, document.sections))), place)
    return _unfolded(document, [main]) + rest if main else rest


def _tables_behind(document: Document, finding: Finding) -> Iterator[Table]:
    """The rows of the items that a finding names, and the tables of the section that found it."""
    for table in document.tables.values() if finding.items else ():
        if table.joins == "items":
            yield table.take([i for i, name in enumerate(table.columns[0].cells()) if name in finding.items])
    for section in document.sections:
        # The tables behind a plain verdict stand right under it anyway.
        if finding in section.findings and (finding.items or finding.severity != Severity.VERDICT):
            yield from (table for table in section.tables if table.joins is None)


def _charts_behind(document: Document, finding: Finding) -> Iterable[Chart]:
    for section in document.sections:
        if finding.items:
            yield from (chart for chart in section.page_charts() if chart.title in finding.items)
        elif finding in section.findings:
            yield from section.charts


def evidence(document: Document, finding: Finding) -> str:
    charts = islice(_charts_behind(document, finding), _MOST_CHARTS)
    return _unfolded(document, charts=charts) + _unfolded(document, _tables_behind(document, finding))


def _in_order(column: Column, rows: list[int], descending: bool) -> list[int]:
    """Blanks come last either way."""
    cells = column.cells()
    keys = {i: tidy(cell) if isinstance(cell := cells[i], str) else cell for i in rows}
    filled = {i: key for i, key in keys.items() if (key if isinstance(key, str) else not math.isnan(key))}
    ordered = sorted(filled, key=lambda i: (isinstance(filled[i], str), filled[i]), reverse=descending)
    return ordered + [i for i in rows if i not in filled]


def _joined(tables: Sequence[Table]) -> dict[str, tuple[Table, Column]]:
    """By heading. Each table starts with the names, which are taken once."""
    columns: dict[str, tuple[Table, Column]] = {}
    for table in tables:
        for column in table.columns[1:] if columns else table.columns:
            is_taken = column.heading in columns
            columns[f"{table.title}: {column.heading}" if is_taken else column.heading] = table, column
    return columns


def _cell(table: Table, column: Column, row: int) -> tuple[str, str]:
    looks = ("text" if column.decimals is None else None, table.highlights.get((row, column.key)))
    return column.shown(column.values[row]), " ".join(filter(None, looks))


def students(document: Document, wanted: Students) -> dict[str, Any]:
    """The tables that have a row for each student, as one. The search is in all their text."""
    tables = [table for table in document.tables.values() if table.joins == "students"]
    tables.sort(key=lambda table: table.key != "students")
    columns = _joined(tables)
    rows = list(range(len(tables[0]) if tables else 0))
    if search := tidy(wanted.search):
        texts = [column.values for _, column in columns.values() if column.decimals is None]
        rows = [i for i in rows if any(search in tidy(str(values[i])) for values in texts)]
    if wanted.sort in columns:
        rows = _in_order(columns[wanted.sort][1], rows, wanted.descending)
    return {
        "captions": [table.caption for table in tables if table.caption],
        "columns": [
            {"heading": name, "isText": each.decimals is None} for name, (_, each) in columns.items()
        ],
        "rows": [
            [_cell(table, column, i) for table, column in columns.values()] for i in rows[: wanted.count]
        ],
        "found": len(rows),
        "of": len(tables[0]) if tables else 0,
    }
