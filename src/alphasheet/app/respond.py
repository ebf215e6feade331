"""The one function behind the page. It keeps the last file and its last result, and nothing else."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from alphasheet import pipeline
from alphasheet.app import downloads, layouts, messages, reports, sheets, steps
from alphasheet.app.findings import finding_view, question_view
from alphasheet.app.messages import Choices, File, MisfitError
from alphasheet.app.steps import pick
from alphasheet.errors import AlphasheetError
from alphasheet.limits import check_unpacked_size
from alphasheet.reading.options import Options
from alphasheet.reading.reader import Table, read_tables
from alphasheet.reading.setup import with_setup_choices
from alphasheet.reading.sheets import Sheet
from alphasheet.report.parts import Document

Progress = Callable[[str], None]
Reply = dict[str, Any]  # its "content" is the bytes of a file


@dataclass(frozen=True)
class _Outcome:
    """A file's tables are known even where their scores are refused, so that they can be corrected."""

    tables: list[Table]
    result: pipeline.Result | None = None
    refusal: AlphasheetError | None = None

    def documents(self) -> list[tuple[Document, int | None]]:
        """Each report, with the number of its table."""
        places = [(table.layout.sheet, table.layout.title or "") for table in self.tables]
        found = []
        for report in self.result.reports if self.result else ():
            own = [
                (len(title), number)
                for number, (sheet, title) in enumerate(places)
                if sheet == report.sheet and (report.title or "").startswith(title)
            ]
            table = max(own)[1] if own and not report.pooled_from else None
            found += [(document, table) for document in reports.with_parts(report.document)]
        return sorted(found, key=lambda each: each[1] is not None)  # the answer for all the sheets first


class _Held:
    """The file that the page is showing."""

    def __init__(self, file: File, content: bytes) -> None:
        self.id, self._name, self._content = file.id, file.name, content
        self._source: tuple[str | None, pipeline.Source] | None = None
        self._outcome: tuple[Options, _Outcome] | None = None

    def source(self, options: Options) -> pipeline.Source:
        if not self._source or self._source[0] != options.encoding:
            self._source = options.encoding, pipeline.load(self._content, self._name, options)
        return self._source[1]

    def sheets(self, options: Options) -> list[Sheet]:
        """The user's own."""
        return [sheet for sheet in self.source(options).book.sheets if not sheet.mark]

    def outcome(self, options: Options, progress: Progress) -> _Outcome:
        if not self._outcome or self._outcome[0] != options:
            source = self.source(options)
            try:
                result = pipeline.analyse(source, options, progress)
                outcome = _Outcome(list(result.tables), result)
            except AlphasheetError as refusal:
                outcome = _Outcome([], refusal=refusal)
                with suppress(AlphasheetError):
                    every = source.book.sheets
                    outcome = _Outcome(
                        read_tables(every, with_setup_choices(every, options)), refusal=refusal
                    )
            self._outcome = options, outcome
        return self._outcome[1]


_held: _Held | None = None


def respond(message: bytes, progress: Progress = lambda text: None) -> bytes:
    """A reply has the form of a message. It never raises: what went wrong is the reply's "error"."""
    try:
        reply = _answer(*messages.parse(message), progress)
    except AlphasheetError as error:
        reply = {"error": error.finding.text}
    except MemoryError:
        reply = {"error": "There is not enough memory for that. Analyse the file in parts."}
    except Exception as error:
        reply = {"error": f"That met a fault in alphasheet itself: {type(error).__name__}, {error}"}
    content = reply.pop("content", b"")
    return b"\n".join([json.dumps(reply).encode(), content])


def _answer(request: messages.Request, content: bytes, progress: Progress) -> Reply:
    global _held
    if isinstance(request, messages.ReadyMade):
        return downloads.ready_made(request)
    if isinstance(request, messages.Batch):
        from alphasheet.app.batch import fill_all  # with openpyxl, which a report does not wait for

        return fill_all(request, content, progress)
    check_unpacked_size(request.file.size)
    if request.file.sent:
        progress(f"reading {request.file.name}")
        _held = _Held(request.file, content)
    if not _held or _held.id != request.file.id:
        return {"needsFile": True}
    return _about(_held, request, progress)


def _about(file: _Held, request: messages.FileRequest, progress: Progress) -> Reply:
    choices = request.file.choices or Choices()
    options = steps.options_of(choices)

    def document(number: int) -> Document:
        return pick(file.outcome(options, progress).documents(), number)[0]

    match request:
        case messages.Open():
            return {"fields": layouts.controls(), "sheets": list(map(sheets.outline, file.sheets(options)))}
        case messages.Cells():
            return {"rows": sheets.cells(pick(file.sheets(options), request.sheet), request.area)}
        case messages.View():
            if request.step:
                tables = file.outcome(options, progress).tables
                choices = steps.after(request.step, choices, file.sheets(options), tables)
            return _view(file, choices, progress)
        case messages.Figures():
            return {"html": reports.figures(document(request.report), request.place)}
        case messages.Evidence():
            shown = document(request.report)
            return {"html": reports.evidence(shown, pick(shown.findings, request.finding))}
        case messages.Students():
            return reports.students(document(request.report), request)
        case messages.Save():
            if not (result := file.outcome(options, progress).result):
                raise MisfitError
            progress("writing the file")
            return downloads.save(request.what, result)


def _view(file: _Held, choices: Choices, progress: Progress) -> Reply:
    options = steps.options_of(choices)
    outcome, own = file.outcome(options, progress), file.sheets(options)
    question = outcome.result.question if outcome.result else None
    in_force = outcome.tables[0].options if outcome.tables else options  # with those of a Setup sheet
    view = {
        "choices": asdict(choices) if choices != Choices() else None,
        "file": layouts.file_values(in_force, file.source(options).book.encoding),
        "tables": [layouts.table_view(table, own) for table in outcome.tables],
        "refusal": outcome.refusal and finding_view(outcome.refusal.finding),
        "question": question and question_view(question, outcome.tables),
        "reports": [reports.report_view(*each) for each in outcome.documents()],
        "downloads": downloads.offered(outcome.result) if outcome.result else [],
    }
    return {"view": view}
