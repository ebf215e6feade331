"""The files that the user takes away from one gradebook, and the ready-made ones."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from alphasheet import pipeline
from alphasheet.app.examples import EXAMPLES
from alphasheet.app.messages import MisfitError, ReadyMade
from alphasheet.errors import AlphasheetError
from alphasheet.report.parts import Document, Section
from alphasheet.report.render import html


@dataclass(frozen=True)
class _Page:
    title: str
    about: str
    ending: str  # of the file's name
    draw: Callable[[list[Document]], str]
    is_in: Callable[[Section], bool] = lambda section: True
    decides: bool = False  # it tells students or a board a result, which a fault in the scores would change


_PAGES = {
    "page": _Page(
        "Page to share",
        "The report for a meeting. It names no student.",
        "report",
        lambda documents: html.page(documents, "sheet", students=False),
    ),
    "named page": _Page(
        "Page with names",
        "The same, with everyone's results.",
        "report with names",
        lambda documents: html.page(documents, "sheet", students=True),
    ),
    "slips": _Page(
        "Slips",
        "One for each student, to print and hand out.",
        "slips",
        html.slips,
        lambda section: any(section.slips()),
        decides=True,
    ),
    "board": _Page(
        "Page for the board",
        "The changes, the cut and the reliability, to sign.",
        "board",
        html.board,
        lambda section: any(section.board()),
        decides=True,
    ),
}


def offered(result: pipeline.Result) -> list[dict[str, str]]:
    def entry(what: str, title: str, about: str, warning: str = "") -> dict[str, str]:
        return {"what": what, "title": title, "about": about, "warning": warning}

    held = "your choices and the open question" if result.question else "the report and your choices"
    entries = [entry("workbook", "Workbook", f"Your sheets, with {held}.")]
    with suppress(AlphasheetError):  # there is no report yet, or none that may be shared
        documents = [report.document for report in result.shareable]
        warning = " ".join(dict.fromkeys(fault.text for each in documents for fault in html.faults(each)))
        sections = [section for each in documents for section in each.sections]
        entries += [
            entry(what, page.title, page.about, warning if page.decides else "")
            for what, page in _PAGES.items()
            if any(map(page.is_in, sections))
        ]
    return [
        *entries,
        entry("settings", "Settings", "Your choices alone, to drop here with the next such file."),
    ]


def workbook(result: pipeline.Result) -> tuple[str, bytes]:
    """With the suffix that Excel expects of it, which for a template or macros is the source's own."""
    suffix = PurePath(result.source.name).suffix.lower()
    is_kept = suffix in (".xlsm", ".xltx", ".xltm") and result.source.book.kind in pipeline.TAKES_A_SHEET
    return suffix if is_kept else ".xlsx", pipeline.fill(result)


def save(what: str, result: pipeline.Result) -> dict[str, Any]:
    stem = PurePath(result.source.name).stem.removesuffix(" report")
    if what == "workbook":
        suffix, content = workbook(result)
        return {"name": f"{stem} report{suffix}", "content": content, "holdsChoices": True}
    if what == "settings":
        return {"name": f"{stem}.toml", "content": pipeline.settings(result).encode(), "holdsChoices": True}
    if what not in _PAGES:
        raise MisfitError
    page = _PAGES[what].draw([report.document for report in result.shareable])
    return {"name": f"{stem} {_PAGES[what].ending}.html", "content": page.encode()}


def ready_made(request: ReadyMade) -> dict[str, Any]:
    if request.ask == "template":
        from alphasheet.workbook.templates import template_bytes

        return {"name": f"{request.name}.xlsx", "content": template_bytes(request.name)}
    if request.name not in EXAMPLES:
        raise MisfitError
    return {"name": f"{request.name}.csv", "content": EXAMPLES[request.name]()}
