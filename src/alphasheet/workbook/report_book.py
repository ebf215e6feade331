"""The sheets of a workbook's report: Summary, Items, Students and Details.

However many tables there are, they share these sheets. Only a table that pools the others, and those of
hidden sheets, have a set of their own.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from alphasheet.reading.own_sheets import REPORT_MARK
from alphasheet.reading.sheets import Sheet
from alphasheet.report.anonymous import Anonymous
from alphasheet.report.model import Report
from alphasheet.report.parts import Document
from alphasheet.workbook import style
from alphasheet.workbook.canvas import Canvas, State, state_of
from alphasheet.workbook.list_sheets import draw_items, draw_students
from alphasheet.workbook.page_sheets import draw_details, draw_summary
from alphasheet.workbook.refill import put_sheets
from alphasheet.workbook.workbook_file import WorkbookFile

_STATES: tuple[State, ...] = ("visible", "hidden", "veryHidden")
_ENDINGS = {"visible": "", "hidden": " (hidden)", "veryHidden": " (very hidden)"}

MakeLive = Callable[[Report, Document, Canvas], Document]  # see `LiveReports`


def report_sheets(
    reports: Sequence[Report], sheets: Sequence[Sheet] = (), make_live: MakeLive | None = None
) -> list[Canvas]:
    """`sheets` are those that were read. A report is as well hidden as its scores are."""
    states = {sheet.name: state_of(sheet) for sheet in sheets}
    has_pool = any(report.pooled_from for report in reports)
    sets: dict[tuple[State, bool], list[Report]] = {}
    for report in sorted(reports, key=lambda report: not report.pooled_from):
        state = max((states.get(name, "visible") for name in _sources(report, reports)), key=_STATES.index)
        sets.setdefault((state, has_pool and not report.pooled_from), []).append(report)
    anonymous = Anonymous([report.document for report in reports])
    return [
        canvas
        for (state, is_beside_pool), members in sets.items()
        for canvas in _set(members, state, is_beside_pool, make_live, anonymous)
    ]


def _sources(report: Report, reports: Sequence[Report]) -> set[str | None]:
    """The sheets that its scores are from. A pool's labels start with them, unless there is just one."""
    if not report.pooled_from:
        return {report.sheet}
    names = {each.sheet for each in reports}
    labels = [f"{label} · " for label in report.pooled_from]
    return {name for name in names if any(label.startswith(f"{name} · ") for label in labels)} or names


def report_book(reports: Sequence[Report]) -> WorkbookFile:
    """A workbook of nothing but the report."""
    book = WorkbookFile.new()
    put_sheets(book, report_sheets(reports))
    return book


def _set(
    reports: Sequence[Report],
    state: State,
    is_beside_pool: bool,
    make_live: MakeLive | None,
    anonymous: Anonymous,
) -> list[Canvas]:
    ending = (" by sheet" if is_beside_pool else "") + _ENDINGS[state]
    subject = "/".join(sorted({report.sheet or "" for report in reports}))
    colour = style.MUTED if is_beside_pool else style.NAVY
    titles = ("Summary", "Items", reports[0].person.capitalize() + "s", "Details", "Formulas")
    summary, items, students, details, formulas = canvases = [
        Canvas(title + ending, REPORT_MARK, subject, state=state, tab_color=colour) for title in titles
    ]
    documents = _documents(reports)
    if make_live:
        documents = [make_live(*each, formulas) for each in zip(reports, documents, strict=True)]
    shared = list(map(anonymous.document, documents))
    documents = [
        each if each.name.startswith(other.name) else replace(each, name=f"{other.name} · {each.name}")
        for each, other in zip(documents, shared, strict=True)
    ]
    draw_details(details, documents, draw_summary(summary, shared))
    draw_items(items, documents)
    draw_students(students, documents)
    for canvas in canvases if make_live else ():
        canvas.take_formulas()
    return [canvas for canvas in canvases if canvas.rows]


def _documents(reports: Sequence[Report]) -> list[Document]:
    """Several are named by what tells them apart."""
    if len(reports) == 1:
        return [reports[0].document]
    tables_on = Counter(report.sheet for report in reports)
    documents = []
    for at, report in enumerate(reports, 1):
        sheet = report.sheet if len(tables_on) > 1 else None
        title = (report.title or f"Table {at}") if tables_on[report.sheet] > 1 else None
        documents.append(replace(report.document, name=" · ".join(filter(None, (sheet, title)))))
    return documents
