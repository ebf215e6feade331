"""Reports as one page that needs no network and runs no script."""

import math
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby, islice, takewhile
from typing import Any

import jinja2

from alphasheet.findings import Interface
from alphasheet.progress import step
from alphasheet.report.parts import Chart, Document, Place, Table
from alphasheet.report.render.svg import Picture, draw
from alphasheet.wording import one_line

# A browser takes seconds to lay out more than these, and nobody reads that far.
_MOST_ROWS, _MOST_CHARTS = 5_000, 150
_MOST_OPEN_ITEMS, _MOST_OPEN_ROWS, _MOST_OPEN_CHARTS = 40, 14, 6  # a printed page, or a third of one
_HALF_PAGE = 48  # characters
_MOST_FIGURES_ACROSS = 14  # on a printed page; a wider matrix shows only its colours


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
    environment.globals.update(islice=islice, most_rows=_MOST_ROWS, most_charts=_MOST_CHARTS, places=_places)
    environment.globals.update(most_figures_across=_MOST_FIGURES_ACROSS, heat=_heat)
    return environment


def _heat(figure: float) -> str:
    """Blue above zero and orange below, the deeper the larger."""
    if math.isnan(figure):
        return "none"
    return f"rgb({'86 160 220' if figure > 0 else '240 140 50'} / {min(abs(figure), 1):.2f})"


@step("drawing the page")
def page(documents: Sequence[Document], interface: Interface) -> str:
    documents = sorted(documents, key=lambda document: not document.is_pool)
    return _templates().get_template("page.html").render(documents=documents, interface=interface)


def fragment(document: Document) -> str:
    """For a notebook, whose own styles it leaves alone."""
    return _templates().get_template("report.html").render(documents=[document], interface="python")


@step("drawing the slips")
def slips(documents: Iterable[Document]) -> str:
    """A printed page for each student."""
    each = (slip for document in documents for section in document.sections for slip in section.slips())
    return _templates().get_template("slips.html").render(slips=each)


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
    """Students are named only in folds. So are long tables, but for their flagged rows."""
    if place == "items" and tables:
        main, *others = tables
        if len(main) <= _MOST_OPEN_ITEMS:
            return [main], others
        return list(filter(len, [main.flagged()])), [
            replace(main, title=f"All {main.title.lower()}"),
            *others,
        ]
    most = {"summary": math.inf, "details": _MOST_OPEN_ROWS}.get(place, 0)
    return [each for each in tables if len(each) <= most], [each for each in tables if len(each) > most]


def _places(document: Document) -> Iterator[dict[str, Any]]:
    """The tables and pictures for each reader who has any."""
    charts = list(document.charts.values())
    for section in document.sections:
        # No gallery is worked out beyond the chart that shows it to be too long.
        for _, run in groupby(section.page_charts(), key=lambda chart: chart.gallery):
            charts += (some := list(islice(run, _MOST_CHARTS + 1)))
            if len(some) > _MOST_CHARTS:
                break
    named = {item for finding in document.summary for item in finding.items}
    titles: dict[Place, str] = {
        "summary": "",
        "items": "Items",
        "students": f"{document.person.capitalize()}s",
        "details": "Details",
    }
    for place, title in titles.items():
        tables = [table.without_repeats() for table in document.tables.values() if table.place == place]
        tables.sort(key=lambda table: table.key != table.place)  # the main one first
        sets: dict[str, list[Chart]] = defaultdict(list)
        for chart in charts:
            if chart.place == place:
                sets[chart.gallery].append(chart)
        if tables or sets or place == "summary":
            shown, folded = _open_and_folded(tables, place)
            yield {
                "key": place,
                "title": tables[0].title if place == "items" and tables else title,
                "first": (first := list(takewhile(lambda table: not _is_narrow(table), shown))),
                "wide": [table for table in shown[len(first) :] if not _is_narrow(table)],
                "narrow": list(filter(_is_narrow, shown)),
                "folded": folded,
                "pictures": _pictures(sets.pop("", ())),
                "galleries": [
                    _gallery(name, some, () if i else named) for i, (name, some) in enumerate(sets.items())
                ],
            }


def _is_narrow(table: Table) -> bool:
    """Whether it can stand beside a picture."""
    widths = (max(map(len, [each.heading, *map(each.shown, each.cells())])) + 2 for each in table.columns)
    return table.place != "items" and sum(widths) <= _HALF_PAGE
