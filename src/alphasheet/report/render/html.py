"""Reports as one page that needs no network and runs no script."""

import math
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby, islice
from pathlib import PurePath
from typing import Any, get_args

import jinja2

from alphasheet.errors import AlphasheetError
from alphasheet.findings import Finding, Interface, Severity
from alphasheet.progress import step
from alphasheet.report.anonymous import Anonymous
from alphasheet.report.parts import Chart, Column, Document, Place, Slip, Table, Value
from alphasheet.report.render.svg import Picture, draw
from alphasheet.wording import one_line, place_name

# A browser takes seconds to lay out more than these, and nobody reads that far.
_MOST_ROWS, _MOST_CHARTS = 5_000, 150
_MOST_OPEN_ITEMS, _MOST_OPEN_ROWS, _MOST_OPEN_CHARTS = 40, 14, 6  # a printed page, or a third of one
_MOST_OPEN_STUDENTS = 300
# In characters:
_PAGE_WIDTH = 94  # in print
_LONGEST_WORD = 32  # a longer one is broken
_BOLD_WIDTH = 1.15
_TEXT_PADDING, _NUMBER_PADDING = 2, 1.5
_FOR_THE_BOARD = ("grades", "changes", "before_after")
_ITALIC_IN_APA = re.compile(r"(?<!\S)(Note\.|M|SD|n|df)(?!\S)")


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("alphasheet.report.render"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: one_line(value) if type(value) is str else value,
    )
    environment.globals.update(most_rows=_MOST_ROWS, most_charts=_MOST_CHARTS, places=_places)
    environment.globals.update(bands=_bands, heat=_heat, split_italics=_ITALIC_IN_APA.split)
    return environment


def _heat(figure: float) -> str:
    """Blue above zero and orange below, the deeper the larger."""
    if math.isnan(figure):
        return "none"
    return f"rgb({'86 160 220' if figure > 0 else '240 140 50'} / {0.8 * min(abs(figure), 1):.2f})"


def _pools_first(documents: Iterable[Document]) -> list[Document]:
    return sorted(documents, key=lambda document: not document.is_pool)


@step("drawing the page")
def page(documents: Sequence[Document], interface: Interface, students: bool = False) -> str:
    """It holds no student unless they are asked for, and then says so."""
    shown = _pools_first(documents if students else map(Anonymous(documents).document, documents))
    template = _templates().get_template("page.html")
    return template.render(documents=shown, interface=interface, names_people=students)


def fragment(document: Document) -> str:
    """For a notebook, whose own styles it leaves alone."""
    return _templates().get_template("report.html").render(documents=[document], interface="python")


def figures(document: Document, place: Place) -> str:
    """The tables and charts of one place alone; "" if it has none."""
    found = next(_places(document, place), None)
    return _templates().get_template("figures.html").render(place=found) if found else ""


def faults(document: Document) -> list[Finding]:
    """What may change the results, and is to be seen before they are handed out or signed."""
    return [finding for finding in document.summary if finding.severity <= Severity.FAULT]


@step("drawing the board's page")
def board(documents: Sequence[Document]) -> str:
    """A page to sign for each test, which names no student. A pool's comes first."""
    anonymous, pages = Anonymous(documents), []
    for document in _pools_first(documents):
        # A board decides the results, so it sees their figures however few the candidates are.
        document = anonymous.document(replace(document, private=replace(document.private, is_small=False)))
        if tables := [table for section in document.sections for table in section.board()]:
            tables += [document.tables[key] for key in _FOR_THE_BOARD if key in document.tables]
            pages.append((document, tables, faults(document)))
    if not pages:
        raise AlphasheetError("A board's page is for the marks of one test, and there are none here.")
    return _templates().get_template("board.html").render(pages=pages)


@step("drawing the slips")
def slips(documents: Iterable[Document]) -> str:
    """Several to a page, and each class from a new one. No slip says anything of another student."""
    documents = list(documents)
    anonymous = Anonymous(documents)
    classes: list[tuple[str, list[Slip]]] = []
    doubts = []
    for document in documents:
        title, file = anonymous.document(document).name, anonymous.hidden(PurePath(document.file).stem)
        if not (title and document.private.title):  # a sheet's name alone seldom says which test it is
            title = place_name(file, title)
        own = (slip for section in document.sections for slip in section.slips())
        runs = [list(run) for _, run in groupby(own, key=lambda slip: slip.group)]
        classes += ((title, [replace(anonymous.hidden(s), name=s.name) for s in run]) for run in runs)
        doubts += [(title if len(documents) > 1 else "", each) for each in faults(document) if runs]
    return _templates().get_template("slips.html").render(classes=classes, faults=doubts)


def _least_width(column: Column, is_upright: bool = False) -> float:
    """In characters, with the space beside it. Text wraps, and a heading is bold, or stands upright."""
    cells = column.cells()
    words = {word for cell in cells if isinstance(cell, str) for word in cell.split()}
    numbers = [cell for cell in cells if not isinstance(cell, str) and math.isfinite(cell)]
    # A point and a minus sign are half as wide as a digit.
    words |= {column.shown(pick(numbers)).replace("-0.", "00") for pick in (min, max) if numbers}
    heading = 0 if is_upright else _BOLD_WIDTH * max(map(len, column.heading.split()), default=0)
    padding = _TEXT_PADDING if column.decimals is None else _NUMBER_PADDING
    return min(max(heading, *map(len, words), 0), _LONGEST_WORD) + padding


def _bands(table: Table) -> Iterator[Table]:
    """In pieces that fit across a printed page, each with the first column. A matrix loses its empty rows."""
    table = table.take(range(_MOST_ROWS)) if len(table) > _MOST_ROWS else table
    first, *others = table.columns
    if table.heat:
        others = [column for column in others if not all(map(_is_blank, column.cells()))]
    bands: list[list[Column]] = [[]]
    room = whole = _PAGE_WIDTH - _least_width(first)
    for column in others:
        if (width := _least_width(column, table.heat)) > room and bands[-1]:
            bands.append([])
            room = whole
        bands[-1].append(column)
        room -= width
    for columns in bands:
        band = replace(table, columns=(first, *columns))
        rows = enumerate(band.rows())
        yield band.take([i for i, row in rows if not all(map(_is_blank, row[1:]))]) if table.heat else band


def _is_blank(value: Value) -> bool:
    return not value if isinstance(value, str) else math.isnan(value)


@dataclass(frozen=True)
class Gallery:
    """A picture for each item. In the first gallery, those of the items that the summary names are `open`."""

    title: str
    open: list[Picture]
    folded: list[Picture]
    is_cut: bool


def _pictures(charts: Iterable[Chart]) -> list[Picture]:
    return list(filter(None, map(draw, charts)))


def _gallery(title: str, charts: Sequence[Chart], named: Container[str]) -> Gallery:
    pictures = _pictures(charts[:_MOST_CHARTS])
    first = [picture for picture in pictures if picture.chart.title in named][:_MOST_OPEN_CHARTS]
    return Gallery(title, first, pictures, len(charts) > _MOST_CHARTS)


def _open_and_folded(tables: Sequence[Table], place: Place) -> tuple[list[Table], list[Table]]:
    """Long tables are folded, but for their flagged rows."""
    if place == "items" and tables:
        main, *others = tables
        if len(main) <= _MOST_OPEN_ITEMS:
            return [main], others
        whole = replace(main, title=f"All {main.title.lower()}")
        return list(filter(len, [main.flagged()])), [whole, *others]
    most = {"summary": math.inf, "students": _MOST_OPEN_STUDENTS}.get(place, _MOST_OPEN_ROWS)
    return [each for each in tables if len(each) <= most], [each for each in tables if len(each) > most]


def _page_charts(document: Document) -> Iterator[Chart]:
    """Charts are costly, so a gallery stops at one more than is drawn, which shows that it was cut."""
    for section in document.sections:
        for _, gallery in groupby(section.page_charts(), key=lambda chart: chart.gallery):
            yield from (charts := list(islice(gallery, _MOST_CHARTS + 1)))
            if len(charts) > _MOST_CHARTS:
                break


def _places(document: Document, only: Place | None = None) -> Iterator[dict[str, Any]]:
    """The tables and pictures of each place that has any, for the template's `show_place`."""
    charts = [*document.charts.values(), *(() if only in ("summary", "students") else _page_charts(document))]
    named = {item for finding in document.summary for item in finding.items}
    for place in [only] if only else get_args(Place):
        tables = [table.without_repeats() for table in document.tables.values() if table.place == place]
        tables.sort(key=lambda table: table.key != place)  # the main one first
        sets: dict[str, list[Chart]] = defaultdict(list)
        for chart in charts:
            if chart.place == place:
                sets[chart.gallery].append(chart)
        if tables or sets or (place == "summary" and not only):
            shown, folded = _open_and_folded(tables, place)
            titles = {"summary": "", "students": f"{document.person.capitalize()}s"}
            yield {
                "key": place,
                "title": tables[0].title if place == "items" and tables else titles.get(place, place.title()),
                "tables": shown,
                "folded": folded,
                "pictures": _pictures(sets.pop("", ())),
                "galleries": [
                    _gallery(name, some, () if i else named) for i, (name, some) in enumerate(sets.items())
                ],
            }
