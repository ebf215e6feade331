"""Filling gradebooks for someone who only points at them: through Send to, or the ribbon."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

from alphasheet.errors import AlphasheetError
from alphasheet.gradebook.batch import fill
from alphasheet.hosts.shell import progress

_REPORTS = "reports"
_ASKS = "There is a question at the top of the Setup sheet. Answer it, then press Reliability > Analyse."


def fill_beside(paths: Sequence[Path]) -> tuple[Path, str]:
    """Fills into a folder `reports` where the gradebooks are. Gives the workbook to open, and a message."""
    first, finished = paths[0], count(1)
    folder = first if len(paths) == 1 and first.is_dir() else first.parent
    # A report that is sent again, with its Setup changed, is in that folder already.
    out = folder if folder.name == _REPORTS else folder / _REPORTS
    with progress("Writing the reports") as advance:
        batch = fill(paths, out, interface="sheet", progress=lambda _, total: advance(next(finished), total))
    if len(paths) == 1 and first.is_file():
        (outcome,) = batch.outcomes
        if outcome.output is None:
            raise AlphasheetError(f"{first.name}: {outcome.error}")
        return outcome.output, "\n".join([_ASKS] if outcome.error else outcome.notes)
    total = len(batch.outcomes)
    done = f"Filled {total - len(batch.failed)} of {total}. The reports are in {batch.summary.parent}."
    failed = ["The summary says what is wrong with the others."] if batch.failed else []
    return batch.summary, "\n".join([done, *failed, *batch.notes])
