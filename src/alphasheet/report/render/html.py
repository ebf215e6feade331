"""Reports as one page that needs no network and runs no script."""

import math
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice
from typing import Any

import jinja2

from alphasheet.findings import Interface
from alphasheet.progress import step
from alphasheet.report.parts import Document, Place
from alphasheet.report.render.svg import Picture, draw
from alphasheet.wording import one_line

# A browser takes seconds to lay out more than these, and nobody reads that far.
_MOST_ROWS, _MOST_CHARTS = 5_000, 150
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
    return _templates().get_template("page.html").render(documents=documents, interface=interface)


def fragment(document: Document) -> str:
    """For a notebook, whose own styles it leaves alone."""
    return _templates().get_template("report.html").render(documents=[document], interface="python")


@step("drawing the slips")
def slips(documents: Iterable[Document]) -> str:
    """A printed page for each student."""
    each = (slip for document in documents for section in document.sections for slip in section.slips())
    return _templates().get_template("slips.html").render(slips=each)


def _places(document: Document) -> list[dict[str, Any]]:
    """The tables and pictures for each reader. A section's many small pictures form a gallery."""
    galleries = [list(islice(section.page_charts(), _MOST_CHARTS + 1)) for section in document.sections]
    titles: dict[Place, str] = {
        "summary": "",
        "items": "Items",
        "students": f"{document.person.capitalize()}s",
        "details": "Details",
    }

    def pictures(charts: Iterable[Any], place: Place) -> list[Picture]:
        return [picture for chart in charts if chart.place == place and (picture := draw(chart))]

    return [
        {
            "key": place,
            "title": title,
            "tables": [table for table in document.tables.values() if table.place == place],
            "pictures": pictures(document.charts.values(), place),
            "galleries": [
                (shown, len(charts) > _MOST_CHARTS)
                for charts in galleries
                if (shown := pictures(charts[:_MOST_CHARTS], place))
            ],
        }
        for place, title in titles.items()
    ]
