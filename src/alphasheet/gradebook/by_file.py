"""A batch whose files are compared. Each report draws on the pool, so all are read before any is filled."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from alphasheet import pipeline
from alphasheet.gradebook.fill import Job, source_of
from alphasheet.report.model import Report


def pooled_jobs(jobs: Sequence[Job]) -> tuple[list[Job], list[Report]]:
    """The jobs with their results, and the pools' reports. A job that fails here meets its fault again."""
    read: dict[int, pipeline.Result] = {}
    for at, job in enumerate(jobs):
        with suppress(Exception):
            read[at] = pipeline.read(source_of(job), job.options).answered()
    while read:
        try:
            results, pools = pipeline.compare(list(read.values()))
        except pipeline.FileError as error:
            read = {at: each for at, each in read.items() if each.source.name != error.name}
        else:
            result_of = dict(zip(read, results, strict=True))
            return [replace(job, result=result_of.get(at)) for at, job in enumerate(jobs)], pools
    return list(jobs), []
