"""The Summary and Details sheets, which are read like pages."""

from collections.abc import Iterable, Iterator, Sequence

from alphasheet.findings import Finding, Severity
from alphasheet.report.parts import Column, Document, Table
from alphasheet.report.render.measure import within
from alphasheet.wording import one_line, shortened
from alphasheet.workbook import looks, style
from alphasheet.workbook.blocks import COLUMNS, PAGE_ROWS, narrowed, prose_block, table_blocks
from alphasheet.workbook.canvas import Canvas
from alphasheet.workbook.pages import PageLayout, Part, shelve

_LONGEST_TITLE = 120
_TITLES_WIDTH = 380  # points, so that the note on what is in Details takes the one line that is kept for it
_NOTE_ROWS = 2  # that line, and the gap above it
_CHART_ROWS = (17, 15, 13, 11)  # lower if the page is full
_MOST_PARTS = 12  # further ones get a line each
_FINDING = looks.PROSE.but(size=11, valign="center", indent=1)
_TINTS = {
    Severity.QUESTION: style.PALE_RED,
    Severity.FAULT: style.PALE_RED,
    Severity.VERDICT: style.PALE_BLUE,
}


def draw_summary(canvas: Canvas, documents: Sequence[Document]) -> list[list[Part]]:
    """A page for each document, or two. Gives, for each, what its page had no room for."""
    pages, left_over = PageLayout(canvas), []
    for document in _each_on_a_new_page(pages, documents):
        _heading(pages, document.name or "Summary", document.size)
        if document.read:
            pages.add(prose_block(one_line(document.read), looks.CAPTION))
        _findings(pages, document.summary)
        whole = list(_parts(document, on_summary=True))
        shown = [narrowed(part) if isinstance(part, Table) else part for part in whole]
        # What the user asked for earns a second page, and then the charts need not be the lowest.
        may_take_two = any(isinstance(part, Table) and part.is_asked_for for part in shown)
        rest = _fill_the_page(pages, shown, _CHART_ROWS[:2] if may_take_two else _CHART_ROWS)
        if rest and may_take_two:
            pages.start_report()
            rest = _fill_the_page(pages, rest, _CHART_ROWS)
        complete = set(map(id, shown)) - set(map(id, rest))
        rest = [part for part in whole if id(part) not in complete and not _is_excerpt(part)]
        if rest:
            titles = "; ".join(dict.fromkeys(one_line(part.title) for part in rest))
            note = f"In full in the Details sheet: {within(titles, _TITLES_WIDTH)}."
            pages.add(prose_block(note, looks.CAPTION), gap=True)
        left_over.append(rest)
    return left_over


def _fill_the_page(pages: PageLayout, parts: Sequence[Part], chart_heights: Sequence[int]) -> list[Part]:
    """With the tallest charts that leave the fewest parts out. Gives those."""
    tries = []
    for chart_rows in chart_heights:
        shelves, rest = shelve(parts, chart_rows, pages.room - _NOTE_ROWS)
        tries.append((shelves, rest))
        if not rest:
            break
    shelves, rest = min(tries, key=lambda tried: len(tried[1]))
    pages.add_shelves(shelves)
    return rest


def draw_details(canvas: Canvas, documents: Sequence[Document], left_over: Sequence[Sequence[Part]]) -> None:
    pages = PageLayout(canvas)
    for document, rest in zip(_each_on_a_new_page(pages, documents), left_over, strict=True):
        _heading(pages, f"Details: {document.name}" if document.name else "Details", document.size)
        if document.private.is_small:  # the Summary sheet withholds its figures
            _findings(pages, document.summary)
            rest = list(_parts(document, on_summary=True))
        _details(pages, document, rest)
        for part in document.parts[:_MOST_PARTS]:
            pages.start_report()
            _heading(pages, part.name, part.size)
            _findings(pages, part.summary)
            _details(pages, part, list(_parts(part, on_summary=True)))
        further = (f"{part.heading}. {_verdict(part)}" for part in document.parts[_MOST_PARTS:])
        _list(pages, "Further groups", further)
    explained = {
        f"{table.title}: {table.caption}": None
        for document in documents
        for table in document.tables.values()
        if table.joins == "students" and table.caption
    }
    _list(pages, f"How to read the {documents[0].person.capitalize()}s sheet", explained)


def _each_on_a_new_page(pages: PageLayout, documents: Sequence[Document]) -> Iterator[Document]:
    """Several start with a list of them all, from which a click leads to each."""
    cells = _contents(pages, documents) if len(documents) > 1 else []
    for at, document in enumerate(documents):
        pages.start_report()
        if at < len(cells):
            pages.canvas.links[cells[at]] = f"A{pages.row + 1}"
        yield document


def _contents(pages: PageLayout, documents: Sequence[Document]) -> list[tuple[int, int]]:
    columns = (
        Column("name", "Table", [shortened(each.name, 60) for each in documents]),
        Column("size", "Size", [each.size for each in documents]),
        Column("verdict", "Verdict", list(map(_verdict, documents))),
    )
    _heading(pages, pages.canvas.title, "Each table has a page of its own below. Click its name to go there.")
    cells = []
    for block in table_blocks(Table("tables", "Tables", "", columns)):
        pages.add(block, gap=True)
        top = pages.row - block.height
        cells += [(top + row, 0) for row, values, _ in block.lines if values[0] is not None][2:]
    for row, column in cells:
        pages.canvas.looks[row][column] = looks.LINK
    return cells


def _verdict(document: Document) -> str:
    verdicts = [finding for finding in document.summary if finding.severity == Severity.VERDICT]
    return next((finding.text.partition("\n")[0] for finding in verdicts or document.summary), "")


def _heading(pages: PageLayout, title: str, below: str) -> None:
    pages.add(prose_block(shortened(title, _LONGEST_TITLE), looks.TITLE), prose_block(below, looks.CAPTION))


def _findings(pages: PageLayout, findings: Sequence[Finding]) -> None:
    verdict = next((finding for finding in findings if finding.severity == Severity.VERDICT), None)
    for at, finding in enumerate(findings):
        text = finding.worded("sheet") if finding.remedies else finding.text
        look = _FINDING.but(
            fill=_TINTS.get(finding.severity, style.PALE_GREY),
            bold=finding is verdict and "\n" not in text,
            border="under",
        )
        pages.add(prose_block(text, look, margin=6), gap=not at)


def _parts(document: Document, *, on_summary: bool) -> Iterator[Part]:
    for section in document.sections:
        tables = (table.without_repeats() for table in section.tables if len(table) and not table.joins)
        charts = (chart for chart in section.charts if any(len(series.x) for series in chart.series))
        parts: list[Part] = [*tables, *charts]
        yield from (part for part in parts if (part.place == "summary") == on_summary)


def _details(pages: PageLayout, document: Document, from_summary: Sequence[Part]) -> None:
    """Long tables come last, so that they keep nothing else out of sight."""
    parts = [*from_summary, *_parts(document, on_summary=False)]
    pages.add_shelves(shelve((part for part in parts if not _is_long(part)), _CHART_ROWS[1])[0])
    _list(pages, "Notes", (note.worded("sheet") for note in document.notes))
    pages.add_shelves(shelve(filter(_is_long, parts), 0)[0])


def _is_excerpt(part: Part) -> bool:
    return isinstance(part, Table) and bool(part.excerpt_of)


def _is_long(part: Part) -> bool:
    return isinstance(part, Table) and len(part) > (COLUMNS if part.heat else PAGE_ROWS // 3)


def _list(pages: PageLayout, title: str, texts: Iterable[str]) -> None:
    blocks = [prose_block(f"• {one_line(text)}", looks.PROSE) for text in texts]
    if blocks:
        pages.add(prose_block(title, looks.HEADING), blocks[0], gap=True)
    for block in blocks[1:]:
        pages.add(block)
