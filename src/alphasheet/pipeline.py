"""From a file's bytes and the user's choices to reports or a question, and on to a filled workbook's bytes.

The command line, `fill`, the ribbon and the app all come through here. It needs no thread and no process.
To follow its steps with a callback, call it within `progress.told_to`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import TYPE_CHECKING

from alphasheet.errors import AlphasheetError, QuestionError
from alphasheet.reading.formats.files import read_book
from alphasheet.reading.layout.settings import settings_text
from alphasheet.reading.options import Options
from alphasheet.reading.proposing.overrides import has_choices
from alphasheet.reading.questions import question, weighed_tables
from alphasheet.reading.reader import ScoreTable
from alphasheet.reading.sheets import Book, Sheet
from alphasheet.report.files import Reported, analysed, file_labels, reported
from alphasheet.report.model import Report

if TYPE_CHECKING:
    from alphasheet.workbook.canvas import Canvas
    from alphasheet.workbook.data_copy import OutputSheets
    from alphasheet.workbook.workbook_file import WorkbookFile

TAKES_A_SHEET = ("xlsx", "xlsm")
_HIDDEN = "The report on a hidden sheet is hidden too. To see it, unhide that sheet and fill again."


@dataclass(frozen=True, eq=False)
class Source:
    name: str  # of the file
    content: bytes
    book: Book

    @classmethod
    def of(cls, sheets: Iterable[Sheet]) -> "Source":
        """From cells that are in no file, such as those of an open workbook."""
        return cls("", b"", Book("xlsx", list(sheets)))


@dataclass(frozen=True, eq=False)
class Result:
    source: Source
    options: Options  # as they were given
    tables: list[ScoreTable]
    question: QuestionError | None
    scored: Reported  # each table's Scores with their report, and last the pooled ones; none with a question

    @property
    def reports(self) -> list[Report]:
        return [report for _, report in self.scored]

    @property
    def shareable(self) -> list[Report]:
        """For a page or slips: without the reports on hidden sheets, unless such a sheet was asked for."""
        asked_for = self.options.sheet or self.options.edit.sheet
        hidden = {sheet.name for sheet in self.source.book.sheets if sheet.hidden and not asked_for}
        if not (
            shown := [report for report in self.reports if report.sheet is None or report.sheet not in hidden]
        ):
            raise self.question or AlphasheetError(
                "The scores are on a hidden sheet. Unhide it, or ask for it by name."
            )
        return shown

    def answered(self) -> "Result":
        """Raises the question, if there is one."""
        if self.question:
            raise self.question
        return self


@dataclass(frozen=True)
class NewSheets:
    """The sheets that a workbook gets: its report and its Setup sheets; or these alone, with a question."""

    canvases: "list[Canvas]"
    complete: bool  # whether they are about all of the workbook
    current: frozenset[str]  # the titles of the earlier Setup sheets that still say all there is to say


def load(content: bytes, name: str = "", options: Options | None = None) -> Source:
    return Source(name, content, read_book(content, options))


def read(source: Source, options: Options | None = None) -> Result:
    """The tables and the question, without a report."""
    tables = weighed_tables(source.book.sheets, options := options or Options())
    return Result(source, options, tables, question(tables), [])


def analyse(source: Source, options: Options | None = None) -> Result:
    """Raises AlphasheetError for a fault that no answer would mend."""
    result = read(source, options)
    if result.question:
        return result
    (own,), pooled = reported([analysed(result.tables, PurePath(source.name).name)], "sheet")
    return replace(result, scored=own + pooled)


def compare(results: Sequence[Result]) -> tuple[list[Result], list[Report]]:
    """Files that are `read` and have no question: each with its reports, and the reports on their pools."""
    paths, files = [PurePath(result.source.name) for result in results], []
    for result, path, label in zip(results, paths, file_labels(paths), strict=True):
        try:
            files.append(analysed(result.tables, path.name, label))
        except AlphasheetError as error:
            raise FileError(result.source.name, error) from None
    own, pools = reported(files, "file")
    with_reports = [replace(result, scored=each) for result, each in zip(results, own, strict=True)]
    return with_reports, [report for _, report in pools]


class FileError(AlphasheetError):
    """The fault of one file among several."""

    def __init__(self, name: str, error: AlphasheetError) -> None:
        super().__init__(f"{name}: {error.finding.text}", error.finding.remedies)
        self.name = name


def settings(result: Result) -> str:
    """What the user said, as a settings file. What only this file states is left for the next to state."""
    given = result.tables[0].options.but(yes=None).about_the_file
    edits = []
    for table in result.tables:
        edit = replace(
            table.choices, confirmed=(*(table.choices.confirmed or ()), *table.proposal.contradicted) or None
        )
        if len(result.tables) == 1 and not table.findings:
            edit = replace(edit, sheet=None, title=None, headings=())
        edits += [edit] if has_choices(edit) else []
    return settings_text(given, edits)


def draw(result: Result, copies: "OutputSheets | None" = None, *, live: bool = False) -> NewSheets:
    """`copies` are the input's sheets as the output has them, if it is not the same workbook."""
    from alphasheet.reading.forms import forms
    from alphasheet.workbook.canvas import state_of
    from alphasheet.workbook.live import LiveReports
    from alphasheet.workbook.report_book import report_sheets
    from alphasheet.workbook.setup_sheet import draw_setup

    sheets, options = result.source.book.sheets, result.tables[0].options
    copies = copies or {sheet.name: sheet for sheet in sheets}
    make_live = LiveReports(result.scored, copies, options) if live and result.scored else None
    canvases = report_sheets(result.reports, sheets, make_live) if result.scored else []
    states = {each.name: state_of(each) for each in copies.values()}
    setups = forms(sheets, result.tables, result.options, copies)
    for form in sorted(setups, key=lambda form: not form.asks):
        canvases.append(canvas := draw_setup(form))
        canvas.state = states[form.subject]
    current = frozenset(form.replaces for form in setups if form.replaces and not form.has_news)
    return NewSheets(canvases, not (options.sheet or options.range), current)


def filled(result: Result, *, live: bool = False) -> "tuple[WorkbookFile, list[str]]":
    """The workbook with its report, or a copy of any other file's cells with it; and notes on that."""
    from alphasheet.workbook.data_copy import data_copy
    from alphasheet.workbook.refill import put_sheets
    from alphasheet.workbook.workbook_file import WorkbookFile

    source = result.source
    if source.content and source.book.kind in TAKES_A_SHEET:
        book, copies = WorkbookFile(source.content), {sheet.name: sheet for sheet in source.book.sheets}
    else:
        book, copies = data_copy(source.book, result.options)
    new = draw(result, copies, live=live)
    notes = put_sheets(book, new.canvases, list(copies.values()), complete=new.complete, current=new.current)
    if any(canvas.state != "visible" for canvas in new.canvases):
        notes.append(_HIDDEN)
    return book, notes


def fill(result: Result) -> bytes:
    from alphasheet.workbook.seal import unseal

    book, _ = filled(result)
    unseal(book)
    return book.package.to_bytes()
