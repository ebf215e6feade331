"""The files that the user takes away from their gradebooks, and the ready-made ones."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePath

from alphasheet import pipeline
from alphasheet.app import held
from alphasheet.app.examples import EXAMPLES
from alphasheet.app.messages import File, MisfitError, ReadyMade, Reply, Several
from alphasheet.app.steps import options_of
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


def _shareable(outcome: held.Outcome) -> list[Document]:
    reports = [*outcome.pools, *(report for result in outcome.results for report in result.shareable)]
    return [report.document for report in reports]


def offered(outcome: held.Outcome) -> list[dict[str, str]]:
    def entry(what: str, title: str, about: str, warning: str = "") -> dict[str, str]:
        return {"what": what, "title": title, "about": about, "warning": warning}

    if outcome.refusal:
        return []
    pages = []
    with suppress(AlphasheetError):  # there is no report yet, or none that may be shared
        documents = _shareable(outcome)
        warning = " ".join(dict.fromkeys(fault.text for each in documents for fault in html.faults(each)))
        sections = [section for each in documents for section in each.sections]
        pages = [
            entry(what, page.title, page.about, warning if page.decides else "")
            for what, page in _PAGES.items()
            if any(map(page.is_in, sections))
        ]
    if len(outcome.results) > 1:
        return [entry("compared", "Workbooks", "Each file with this report in it, in one zip."), *pages]
    added = "your choices and the open question" if outcome.question else "the report and your choices"
    return [
        entry("workbook", "Workbook", f"Your own sheets, with {added}."),
        *pages,
        entry("settings", "Settings", "Your choices alone, to drop here with the next such file."),
    ]


def save(what: str, about: File | Several) -> Reply:
    """`what` is one of those `offered`, or "each": every file filled by itself, whatever is asked about it.

    The reply's "saved" has the ids of the files whose choices the download holds.
    """
    from alphasheet.app.batch import workbook_suffix, zipped  # a report need not wait for these to load

    if what == "each":
        return zipped(about.files, lambda file: pipeline.analyse(held.source(file), options_of(file.choices)))
    outcome = held.outcome(about)
    if what not in (entry["what"] for entry in offered(outcome)):
        raise MisfitError
    if what == "compared":
        results = dict(zip(about.files, outcome.results, strict=True))
        return zipped(about.files, results.__getitem__, outcome.pools)
    stem = PurePath(about.name).stem.removesuffix(" report") if isinstance(about, File) else "Compared files"
    if page := _PAGES.get(what):
        return {"name": f"{stem} {page.ending}.html", "content": page.draw(_shareable(outcome)).encode()}
    (result,), saved = outcome.results, [about.files[0].id]
    if what == "settings":
        return {"name": f"{stem}.toml", "content": pipeline.settings(result).encode(), "saved": saved}
    name = f"{stem} report{workbook_suffix(result.source)}"
    return {"name": name, "content": pipeline.fill(result), "saved": saved}


def ready_made(request: ReadyMade) -> Reply:
    if request.ask == "template":
        from alphasheet.workbook.templates import template_bytes

        return {"name": f"{request.name}.xlsx", "content": template_bytes(request.name)}
    if request.name not in EXAMPLES:
        raise MisfitError
    return {"name": f"{request.name}.csv", "content": EXAMPLES[request.name]()}
