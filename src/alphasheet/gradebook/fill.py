"""One gradebook in, the same gradebook with its report out."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import partial
from pathlib import Path

from alphasheet.core.bootstrap import Resampling
from alphasheet.errors import AlphasheetError
from alphasheet.files import explained, write_atomically
from alphasheet.gradebook.outputs import Output
from alphasheet.limits import check_unpacked_size
from alphasheet.reading.formats.files import read_book
from alphasheet.reading.options import Options
from alphasheet.reading.own_sheets import REPORT_MARK
from alphasheet.reading.sheets import Book, Sheet
from alphasheet.reading.tables import NO_SUCH_ITEM, NOT_ANALYSED, SUBSCALE_TOO_SMALL, Table
from alphasheet.report.model import Report
from alphasheet.report.tables import report_tables
from alphasheet.wording import listed
from alphasheet.workbook.contents import Contents
from alphasheet.workbook.data_copy import DataCopy, with_numbers
from alphasheet.workbook.live_sheet import draw_live_reports
from alphasheet.workbook.live_source import Source
from alphasheet.workbook.refill import Draw, Wanted, put_reports
from alphasheet.workbook.report_page import shortened
from alphasheet.workbook.report_sheet import draw_reports, report_titles
from alphasheet.workbook.seal import unseal
from alphasheet.workbook.summary_sheet import SummaryRow
from alphasheet.workbook.titles import free_title

TAKES_A_SHEET = ("xlsx", "xlsm")
_MOST_FLAGS = 20
_NOT_APPLIED = (NO_SUCH_ITEM, SUBSCALE_TOO_SMALL)
_TOO_SHORT_FOR_A_NAME = re.compile(r".?|[a-z]{2}|\d{2,3}")

Homes = dict[str | None, Sheet]  # each sheet that was read, by name, as the output has it


@dataclass(frozen=True)
class Job:
    source: Path
    name: str  # what the summary calls it
    output: Output | None  # None: the report goes into the source
    options: Options
    live: bool = False


@dataclass(frozen=True)
class Outcome:
    source: Path
    rows: tuple[SummaryRow, ...]
    output: Path | None = None
    error: str | None = None  # why there is no output; unlike the rows, it may quote cells
    notes: tuple[str, ...] = ()
    not_applied: tuple[str, ...] = ()  # notes on options, which many files of a batch may share


def failure(source: Path, name: str, error: str, sheets: Sequence[Sheet] = ()) -> Outcome:
    return Outcome(source, (SummaryRow(name, problem=without_names(error, sheets)),), error=error)


def fill_file(job: Job) -> Outcome:
    """Never raises for what is wrong with one file, so that the others are still done."""
    sheets: Sequence[Sheet] = ()
    try:
        if not job.source.is_file():
            raise AlphasheetError("It is not a file, or is a link to one that is gone.")
        check_unpacked_size(job.source.stat().st_size)
        content = job.source.read_bytes()
        read = read_book(content, job.options)
        sheets = read.sheets
        return _fill(job, content, read)
    except AlphasheetError as error:
        reason = str(error)
    except OSError as error:
        reason = f"It could not be filled: {explained(error)}"
    except MemoryError:
        reason = "There is not enough memory for it."
    except Exception as error:
        detail = str(error).replace('"', "'")  # in one pair of quotes, which keeps it out of the summary
        reason = f'It met a fault in alphasheet itself: {type(error).__name__}, "{detail}".'
    return failure(job.source, job.name, reason, sheets)


def _fill(job: Job, content: bytes, read: Book) -> Outcome:
    results = report_tables(read.sheets, job.options)
    target = job.output.path if job.output else job.source
    if read.kind in TAKES_A_SHEET:
        book = Contents(content)
        homes = {sheet.name: sheet for sheet in read.sheets}
        if job.source.suffix.lower() != target.suffix.lower() and not book.is_plain:
            raise AlphasheetError("It is a template or has macros. Open it and save it as .xlsx or .xlsm.")
    elif job.output and target.suffix == ".xlsx":
        book, homes = _data_copy(read, job.options)
    else:
        raise AlphasheetError(
            f"It is not the {job.source.suffix} workbook that its name says. Open it and save it as one."
        )

    reports = [report for _, report in results]
    draw: Draw = partial(draw_reports, reports=reports)
    if job.live:
        draw = _live_drawing(results, homes, job.options)
    subjects = [repr((homes[table.sheet].name, table.title)) for table, _ in results]
    wanted = [
        Wanted(title, f"{subject} {subjects[:at].count(subject)}")
        for at, (title, subject) in enumerate(zip(report_titles(reports), subjects, strict=True))
    ]
    kept = put_reports(book, wanted, draw, complete=not (job.options.sheet or job.options.range))
    notes = [
        f'The sheet "{title}" was changed after it was written, and is kept beside the new report.'
        for title in kept
    ]

    if job.output:
        mode = job.source.stat().st_mode & 0o666 | 0o600  # a private gradebook gives a private copy
        job.output.write(book, mode)
        notes += filter(None, [job.output.note])
    else:
        unseal(book)
        filled = book.package.to_bytes()
        if job.source.read_bytes() != content:
            raise AlphasheetError("It was saved while it was being filled, and is left as it is. Fill again.")
        write_atomically(job.source, filled)
    tables_on = Counter(report.sheet for report in reports)
    rows = tuple(_summary_row(job.name, target.name, each, tables_on[each.sheet] > 1) for each in reports)
    passed_over = [note for note in reports[0].notes if note.startswith(NOT_ANALYSED)]
    rows += tuple(SummaryRow(job.name, problem=without_names(note, read.sheets)) for note in passed_over)
    not_applied = tuple(note for note in reports[0].notes if note.startswith(_NOT_APPLIED))
    return Outcome(job.source, rows, target, notes=(*passed_over, *notes), not_applied=not_applied)


def _data_copy(read: Book, options: Options) -> tuple[Contents, Homes]:
    copy = DataCopy()
    homes: Homes = {}
    for sheet in read.sheets:
        if sheet.mark != REPORT_MARK:
            title = free_title(sheet.name or "Data", (home.name or "" for home in homes.values()))
            is_text = read.kind in ("text", "html")
            rows = with_numbers(sheet.rows, options.decimal) if is_text else sheet.rows
            copy.add(title, rows, hidden=sheet.hidden, mark=sheet.mark)
            homes[sheet.name] = Sheet(title, rows)
    return copy.finish(), homes


def _live_drawing(results: Sequence[tuple[Table, Report]], homes: Homes, options: Options) -> Draw:
    sources = []
    for table, report in results:
        home, area = homes[table.sheet], astuple(table.area) if table.area else None
        sources.append(Source(table.scores, report, home.name or "", home.rows, area))
    plan = Resampling(options.n_resamples, options.confidence, options.seed)
    return partial(draw_live_reports, sources=sources, plan=plan)


def _summary_row(name: str, output: str, report: Report, titled: bool) -> SummaryRow:
    """A table's title is free text from a cell, so it is given only to tell tables on one sheet apart."""
    result = report.reliability
    return SummaryRow(
        name,
        " · ".join(dict.fromkeys(filter(None, (report.sheet, report.title if titled else None)))),
        report.n_cases,
        report.n_items,
        result.estimate,
        result.low,
        result.high,
        report.method,
        report.eigen_ratio.estimate,
        listed((shortened(item.name, 40) for item in report.items if item.flag), _MOST_FLAGS),
        output,
        report.summary[0] if math.isnan(result.estimate) else "",
    )


def without_names(message: str, sheets: Sequence[Sheet]) -> str:
    """The message without what it repeats of the cells, since any text in them may be a student's name."""
    texts = {cell.strip() for sheet in sheets for row in sheet.rows for cell in row if isinstance(cell, str)}
    texts |= {" ".join(text.split()) for text in texts}
    names = [text for text in texts if text in message and not _TOO_SHORT_FOR_A_NAME.fullmatch(text)]
    for name in sorted(names, key=len, reverse=True):
        message = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", "…", message)
    return re.sub(r'"[^"]*"', '"…"', message)
