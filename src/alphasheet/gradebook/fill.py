"""One gradebook in, the same gradebook with its report out."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from alphasheet.errors import AlphasheetError
from alphasheet.files import explained, write_atomically
from alphasheet.findings import Finding, Interface
from alphasheet.gradebook.outputs import Output
from alphasheet.gradebook.summary_rows import summary_rows, without_names
from alphasheet.limits import check_unpacked_size
from alphasheet.reading.formats.files import read_book
from alphasheet.reading.options import Options
from alphasheet.reading.sheets import Book, Sheet
from alphasheet.report.tables import Reported
from alphasheet.workbook.batch_summary import SummaryRow
from alphasheet.workbook.contents import Contents
from alphasheet.workbook.data_copy import data_copy
from alphasheet.workbook.drawn import drawn
from alphasheet.workbook.refill import put_sheets
from alphasheet.workbook.seal import unseal

TAKES_A_SHEET = ("xlsx", "xlsm")
_ASKS = "Its Setup sheet has a question. "
_HIDDEN = "The report on a hidden sheet is hidden too. To see it, unhide that sheet and fill again."
_NOT_APPLIED = ("no-such-item", "small-subscale")


@dataclass(frozen=True)
class Job:
    source: Path
    name: str  # what the summary calls it
    output: Output | None  # None: the report goes into the source
    options: Options
    live: bool = False
    interface: Interface = "command"  # in whose terms remedies are given
    results: Reported | None = None  # where the batch is pooled, and so has them already


@dataclass(frozen=True)
class Outcome:
    source: Path
    rows: tuple[SummaryRow, ...]
    output: Path | None = None
    error: str | None = None  # why there is no report; unlike the rows, it may quote cells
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
        reason = _worded(error.finding, job)
    except OSError as error:
        reason = f"It could not be filled: {explained(error)}"
    except MemoryError:
        reason = "There is not enough memory for it."
    except Exception as error:
        detail = str(error).replace('"', "'")  # in one pair of quotes, which keeps it out of the summary
        reason = f'It met a fault in alphasheet itself: {type(error).__name__}, "{detail}".'
    return failure(job.source, job.name, reason, sheets)


def _worded(finding: Finding, job: Job) -> str:
    return finding.for_terminal() if job.interface == "command" else finding.worded(job.interface)


def _fill(job: Job, content: bytes, read: Book) -> Outcome:
    target = job.output.path if job.output else job.source
    if read.kind in TAKES_A_SHEET:
        book = Contents(content)
        homes = {sheet.name: sheet for sheet in read.sheets}
        if job.source.suffix.lower() != target.suffix.lower() and not book.is_plain:
            raise AlphasheetError("It is a template or has macros. Open it and save it as .xlsx or .xlsm.")
    elif job.output and target.suffix == ".xlsx":
        book, homes = data_copy(read, job.options)
    else:
        raise AlphasheetError(
            f"It is not the {job.source.suffix} workbook that its name says. Open it and save it as one."
        )

    new = drawn(read.sheets, job.options, homes, live=job.live, results=job.results)
    notes = put_sheets(book, new.canvases, list(homes.values()), complete=new.complete)
    if any(canvas.state != "visible" for canvas in new.canvases):
        notes.append(_HIDDEN)

    if job.output:
        job.output.write(book)
        notes += filter(None, [job.output.note])
    else:
        unseal(book)
        filled = book.package.to_bytes()
        if job.source.read_bytes() != content:
            raise AlphasheetError("It was saved while it was being filled, and is left as it is. Fill again.")
        write_atomically(job.source, filled)
    if new.question:
        asked = new.question.finding.for_terminal()
        asked += f"\n  Or answer in the Setup sheet of {target}, and fill that file."
        row = SummaryRow(
            job.name,
            output=target.name,
            problem=_ASKS + without_names(new.question.finding.text, read.sheets),
        )
        return Outcome(job.source, (row,), target, asked, tuple(notes))
    reports = new.reports
    rows = summary_rows(
        job.name, target.name, [each for each in reports if not each.pooled_from], read.sheets
    )
    found = reports[0].document.notes
    passed_over = [note.worded(job.interface) for note in found if note.code == "not-analysed"]
    rows += tuple(SummaryRow(job.name, problem=without_names(note, read.sheets)) for note in passed_over)
    not_applied = tuple(note.text for note in found if note.code in _NOT_APPLIED)
    return Outcome(job.source, rows, target, notes=(*passed_over, *notes), not_applied=not_applied)
