"""One gradebook in, the same gradebook with its report out."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from alphasheet import pipeline
from alphasheet.errors import AlphasheetError
from alphasheet.files import explained, write_atomically
from alphasheet.findings import Finding, Interface
from alphasheet.gradebook.outputs import Output
from alphasheet.gradebook.summary_rows import summary_rows, without_names
from alphasheet.limits import check_unpacked_size
from alphasheet.reading.options import Options
from alphasheet.reading.sheets import Sheet
from alphasheet.workbook.batch_summary import SummaryRow
from alphasheet.workbook.seal import unseal

_ASKS = "Its Setup sheet has a question. "
_NOT_APPLIED = ("no-such-item", "small-subscale")


@dataclass(frozen=True)
class Job:
    source: Path
    name: str  # what the summary calls it
    output: Output | None  # None: the report goes into the source
    options: Options
    live: bool = False
    interface: Interface = "command"  # in whose terms remedies are given
    result: pipeline.Result | None = None  # where the batch is pooled, and so has it already


@dataclass(frozen=True)
class Outcome:
    source: Path
    rows: tuple[SummaryRow, ...]
    output: Path | None = None
    error: str | None = None  # why there is no report; unlike the rows, it may quote cells
    notes: tuple[str, ...] = ()
    not_applied: tuple[str, ...] = ()  # notes on options, which many files of a batch may share
    topic: object = None  # of its question: the same for files that have the same headings and doubts


def failure(source: Path, name: str, error: str, sheets: Sequence[Sheet] = ()) -> Outcome:
    return Outcome(source, (SummaryRow(name, problem=without_names(error, sheets)),), error=error)


def source_of(job: Job) -> pipeline.Source:
    if not job.source.is_file():
        raise AlphasheetError("It is not a file, or is a link to one that is gone.")
    check_unpacked_size(job.source.stat().st_size)
    return pipeline.load(job.source.read_bytes(), job.name, job.options)


def fill_file(job: Job) -> Outcome:
    """Never raises for what is wrong with one file, so that the others are still done."""
    sheets: Sequence[Sheet] = ()
    try:
        source = job.result.source if job.result else source_of(job)
        sheets = source.book.sheets
        return _fill(job, job.result or pipeline.analyse(source, job.options))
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


def _fill(job: Job, result: pipeline.Result) -> Outcome:
    target = job.output.path if job.output else job.source
    is_a_workbook = result.source.book.kind in pipeline.TAKES_A_SHEET
    if not (is_a_workbook or (job.output and target.suffix == ".xlsx")):
        raise AlphasheetError(
            f"It is not the {job.source.suffix} workbook that its name says. Open it and save it as one."
        )
    book, notes = pipeline.filled(result, live=job.live)
    if is_a_workbook and job.source.suffix.lower() != target.suffix.lower() and not book.is_plain:
        raise AlphasheetError("It is a template or has macros. Open it and save it as .xlsx or .xlsm.")
    if job.output:
        job.output.write(book)
        notes += filter(None, [job.output.note])
    else:
        unseal(book)
        filled = book.package.to_bytes()
        if job.source.read_bytes() != result.source.content:
            raise AlphasheetError("It was saved while it was being filled, and is left as it is. Fill again.")
        write_atomically(job.source, filled)
    rows = rows_on(result, job.name, target.name, job.interface)
    if result.question:
        asked = result.question.finding.for_terminal()
        asked += f"\n  Or answer in the Setup sheet of {target}, and fill that file."
        topic = tuple(
            (table.headings, *((d.code, d.items, d.confirmation) for d in table.doubts))
            for table in result.tables
        )
        return Outcome(job.source, rows, target, asked, tuple(notes), topic=topic)
    not_applied = tuple(note.text for note in result.reports[0].document.notes if note.code in _NOT_APPLIED)
    notes = [*_passed_over(result, job.interface), *notes]
    return Outcome(job.source, rows, target, notes=tuple(notes), not_applied=not_applied)


def _passed_over(result: pipeline.Result, interface: Interface) -> list[str]:
    """Why some of the file's tables have no report."""
    return [
        note.worded(interface) for note in result.reports[0].document.notes if note.code == "not-analysed"
    ]


def rows_on(
    result: pipeline.Result, name: str, output: str, interface: Interface = "sheet"
) -> tuple[SummaryRow, ...]:
    """What the summary of a batch says of a file."""
    sheets = result.source.book.sheets
    if result.question:
        doubts = " ".join(each.text for each in result.question.findings)
        return (SummaryRow(name, output=output, problem=_ASKS + without_names(doubts, sheets)),)
    rows = summary_rows(name, output, [each for each in result.reports if not each.pooled_from], sheets)
    notes = _passed_over(result, interface)
    return (*rows, *(SummaryRow(name, problem=without_names(note, sheets)) for note in notes))
