"""Adding sheets to a workbook.

Saving a user's file through a library would lose its cached values, sparklines, slicers, text boxes and more.
Here only four of its parts change: the content types, the list of sheets, its relationships and the styles.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from alphasheet.errors import AlphasheetError
from alphasheet.reading.own_sheets import REPORT_MARK
from alphasheet.workbook.adjustments import Adjustments, Rows, written_names
from alphasheet.workbook.canvas import Canvas
from alphasheet.workbook.chart_xml import drawing_xml, with_charts
from alphasheet.workbook.names import sheet_names
from alphasheet.workbook.package import ROOT
from alphasheet.workbook.sheet_xml import DRAWING_ID, sheet_xml
from alphasheet.workbook.stamp import chart_titles, stamp_names
from alphasheet.workbook.style_table import add_looks, digit_scale
from alphasheet.workbook.table_names import mend_names
from alphasheet.workbook.titles import quoted
from alphasheet.workbook.workbook_file import CONTENT_TYPE, MAIN, RELATIONSHIPS, WorkbookFile

# For each kind of part: the name that Excel would give it, and the middle of its content type.
_PARTS = {
    "styles": ("xl/styles.xml", "spreadsheetml.styles"),
    "worksheet": ("xl/worksheets/sheet1.xml", "spreadsheetml.worksheet"),
    "drawing": ("xl/drawings/drawing1.xml", "drawing"),
    "chart": ("xl/charts/chart1.xml", "drawingml.chart"),
}


def graft(
    book: WorkbookFile,
    canvases: Sequence[Canvas],
    titles: Sequence[str],
    *,
    stamped: bool = False,
    old_rows: Mapping[str | None, Rows] | None = None,
) -> None:
    """Add each canvas under its title.

    One whose title the book has takes that sheet's place, and what the user adjusted there. `old_rows` has
    the cells of such sheets.
    """
    if book.package.linked(ROOT, "origin"):
        raise AlphasheetError(
            "The workbook is digitally signed, and a new sheet would break the signature. "
            "Fill a copy that is not signed."
        )
    mend_names(book)
    title_of = {canvas.title: title for canvas, title in zip(canvases, titles, strict=True)}
    replaced = {tab.title: tab for tab in book.tabs() if tab.title in titles}
    adjustments = {title: Adjustments(book, tab) for title, tab in replaced.items()}
    book.detach(tab.position for tab in replaced.values())
    sheets = [with_charts(_titled(*each, title_of)) for each in zip(canvases, titles, strict=True)]
    styles, digit = _add_styles(book, [canvas for canvas, _ in sheets])
    for given, (canvas, charts) in zip(canvases, sheets, strict=True):
        old = replaced.get(canvas.title)
        position = old.position if old else book.add_sheet(canvas.title)
        if canvas.state != "visible":
            book.set_state(position, canvas.state)
        xml = sheet_xml(canvas, styles, digit)
        names = sheet_names(canvas) | (written_names(canvas, digit) if stamped else {})
        if adjusted := adjustments.get(canvas.title):
            rows = old_rows.get(canvas.title, ()) if old_rows else ()
            xml = adjusted.applied(book.in_dialect(xml, lead='="'), canvas, rows)
            names |= adjusted.print_area()
        part = _add(book, "worksheet", xml)
        book.attach(position, part)
        if charts:
            drawing = _add(book, "drawing", drawing_xml(canvas.charts), part, DRAWING_ID)
            for chart in charts:  # linked as rId1, rId2 and so on, which is what the drawing calls them
                _add(book, "chart", chart, drawing)
        if stamped and canvas.mark == REPORT_MARK:
            names |= stamp_names(canvas, given.title, chart_titles(book, part))
        book.set_names(names, position)


def _titled(canvas: Canvas, title: str, title_of: dict[str, str]) -> Canvas:
    formulas = dict(canvas.formulas)
    for preferred, given in title_of.items():
        for at, formula in formulas.items():
            formulas[at] = formula._replace(
                text=formula.text.replace(f"{{{preferred}}}!", f"{quoted(given)}!")
            )
    return replace(canvas, title=title, formulas=formulas)


def _add(book: WorkbookFile, kind: str, xml: str, owner: str | None = None, id: str | None = None) -> str:
    """Store a part under a name that is free, and link to it from its owner."""
    like, content_type = _PARTS[kind]
    name = book.package.add(
        like, book.in_dialect(xml, lead='="').encode(), f"{CONTENT_TYPE}{content_type}+xml"
    )
    if owner:
        book.package.link(owner, book.in_dialect(f"{RELATIONSHIPS}/{kind}"), name, id)
    return name


def _add_styles(book: WorkbookFile, canvases: Sequence[Canvas]) -> tuple[dict[int, int], float]:
    looks = {key: look for canvas in canvases for key, look in canvas.used_looks().items()}
    empty = f'<styleSheet xmlns="{MAIN}"/>'
    table = book.package.edit(
        book.package.linked(book.part, "styles") or _add(book, "styles", empty, book.part)
    )
    positions = add_looks(table, list(looks.values()), book.strict)
    return dict(zip(looks, positions, strict=True)), digit_scale(table)
