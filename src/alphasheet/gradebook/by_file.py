"""A batch whose files are compared. Each report draws on the pool, so all are read before any is filled."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from alphasheet.gradebook.fill import Job
from alphasheet.gradebook.outputs import Output
from alphasheet.reading.formats.files import read_sheets
from alphasheet.report.model import Report
from alphasheet.report.tables import Analysed, analysed, file_labels, report_files
from alphasheet.workbook.contents import Contents
from alphasheet.workbook.refill import put_sheets
from alphasheet.workbook.report_book import report_sheets


def pooled_jobs(jobs: Sequence[Job]) -> tuple[list[Job], list[Report]]:
    """The jobs with their results, and the pools' reports."""
    read: dict[int, Analysed] = {}
    for at, (job, label) in enumerate(zip(jobs, file_labels([job.source for job in jobs]), strict=True)):
        with suppress(Exception):  # the job meets it again, and reports it
            read[at] = analysed(read_sheets(job.source, job.options), job.options, label)
    own, pools = report_files(list(read.values()))
    results = dict(zip(read, own, strict=True))
    return [replace(job, results=results.get(at)) for at, job in enumerate(jobs)], [each for _, each in pools]


def write_pools(reports: Sequence[Report], output: Output) -> str:
    """Gives the note that says where they are."""
    book = Contents.new()
    put_sheets(book, report_sheets(reports))
    output.write(book)
    return " ".join(filter(None, (f"The files are compared in {output.path}", output.note)))
