"""The one function behind the page."""

import json
from collections.abc import Callable
from dataclasses import asdict, replace

from alphasheet.app import downloads, held, layouts, messages, reports, sheets, steps
from alphasheet.app.findings import finding_view, question_view
from alphasheet.app.messages import Choices, File, Reply, Several, pick
from alphasheet.errors import AlphasheetError
from alphasheet.progress import told_to
from alphasheet.report.parts import Document


def respond(message: bytes, progress: Callable[[str], None] | None = None) -> bytes:
    """A reply has the form of a message. It never raises: what went wrong is the reply's "error"."""
    try:
        with told_to(progress):
            reply = _answer(*messages.parse(message))
    except AlphasheetError as error:
        reply = {"error": error.finding.text}
    except MemoryError:
        reply = {"error": "There is not enough memory for that. Analyse the file in parts."}
    except Exception as error:
        reply = {"error": f"That met a fault in alphasheet itself: {type(error).__name__}, {error}"}
    content = reply.pop("content", b"")
    return b"\n".join([json.dumps(reply).encode(), content])


def _answer(request: messages.Request, content: bytes) -> Reply:
    if isinstance(request, messages.ReadyMade):
        return downloads.ready_made(request)
    if lacking := held.receive(request.about.files, content):
        return {"needs": lacking}
    match request:
        case messages.Open():
            outlines = [sheets.outline(sheet) for sheet in held.own_sheets(request.about)]
            return {"fields": layouts.controls(), "sheets": outlines}
        case messages.Cells():
            return {"rows": sheets.cells(pick(held.own_sheets(request.about), request.sheet), request.area)}
        case messages.View():
            return {"view": _view(_after(request.step, request.about) if request.step else request.about)}
        case messages.Figures():
            return {"html": reports.figures(_document(request.about, request.report), request.place)}
        case messages.Evidence():
            document = _document(request.about, request.report)
            return {"html": reports.evidence(document, pick(document.findings, request.finding))}
        case messages.Students():
            return reports.students(_document(request.about, request.report), request)
        case messages.Save():
            return downloads.save(request.what, request.about)


def _document(about: File | Several, number: int) -> Document:
    return pick(reports.documents(held.outcome(about)), number)[0]


def _after(step: messages.Step, about: File | Several) -> File | Several:
    own = held.own_sheets(about) if isinstance(about, File) else []
    return replace(
        about, choices=steps.after(step, about.choices or Choices(), own, held.outcome(about).tables)
    )


def _view(about: File | Several) -> Reply:
    outcome = held.outcome(about)
    view = {
        "choices": asdict(about.choices) if about.choices and about.choices != Choices() else None,
        "refusal": outcome.refusal and finding_view(outcome.refusal.finding),
        "question": outcome.question and question_view(outcome.question, outcome.tables),
        "reports": [reports.report_view(*each) for each in reports.documents(outcome)],
        "downloads": downloads.offered(outcome),
    }
    if isinstance(about, Several):
        return view | {"file": None, "tables": []}
    # A table's options include those of a Setup sheet.
    options = outcome.tables[0].options if outcome.tables else steps.options_of(about.choices)
    return view | {
        "file": layouts.file_view(options, held.source(about)),
        "tables": [layouts.table_view(table, held.own_sheets(about)) for table in outcome.tables],
    }
