"""Fills many gradebooks, and writes their summary."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from alphasheet.errors import AlphasheetError
from alphasheet.findings import Interface
from alphasheet.gradebook.batch_inputs import SUFFIXES, find_inputs
from alphasheet.gradebook.batch_workers import run_all, usable_cores
from alphasheet.gradebook.by_file import pooled_jobs
from alphasheet.gradebook.fill import Job, Outcome, failure, fill_file
from alphasheet.gradebook.outputs import plan_outputs, short_paths
from alphasheet.pipeline import TAKES_A_SHEET
from alphasheet.reading.cells import tidy
from alphasheet.reading.options import Options
from alphasheet.report.model import Report
from alphasheet.wording import counted
from alphasheet.workbook.batch_summary import summary_book
from alphasheet.workbook.report_book import report_book

# Less than this is done before new processes would have started.
_FEW_FILES, _FEW_BYTES = 8, 200_000
_DIED = "The work on it was ended by the system, most likely for lack of memory."


@dataclass(frozen=True)
class Filled:
    outcomes: tuple[Outcome, ...]  # in the order of the inputs
    summary: Path
    skipped: tuple[Path, ...] = ()  # earlier outputs that lay among the inputs
    notes: tuple[str, ...] = ()

    @property
    def failed(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.error]


def fill(
    paths: Iterable[Path | str],
    out: Path | str,
    options: Options | None = None,
    *,
    in_place: bool = False,
    live: bool = False,
    workers: int | None = None,
    progress: Callable[[Outcome, int], None] = lambda outcome, total: None,
    interface: Interface = "command",
    ask: Callable[[Sequence[Job]], Options | None] | None = None,
) -> Filled:
    """Write a copy of each gradebook with its report, and a summary, into the folder `out`.

    `paths` are files, folders and patterns. With `in_place`, .xlsx and .xlsm files get the report themselves.
    `progress` is told of each file as it ends, and of how many there are. A file that fails does not stop the
    others: its outcome has the reason. Several `workers` are processes, so a script that calls this needs the
    usual `if __name__ == "__main__"`. Remedies are worded for the `interface`. `ask` is given the files that
    have the same question, and gives the options to fill them with, or None to leave it open.
    """
    paths, out, options = list(paths), Path(out), options or Options()
    inputs = find_inputs(paths, out)
    if not inputs.files:
        where = ", ".join(map(str, paths))
        faults = " ".join(f"{path}: {reason}" for path, reason in inputs.faults.items())
        raise AlphasheetError(
            faults or f"There is no gradebook in {where}. Files of these kinds are read: {' '.join(SUFFIXES)}"
        )
    copied = [file for file in inputs.files if not (in_place and file.suffix[1:].lower() in TAKES_A_SHEET)]
    outputs, summary, pool_output = plan_outputs(copied, out, inputs.files)
    output_of = dict(zip(copied, outputs, strict=True))
    jobs = [
        Job(file, name.as_posix(), output_of.get(file), options, live, interface)
        for file, name in zip(inputs.files, short_paths(inputs.files), strict=True)
    ]
    outcomes = {path: failure(path, path.name, reason) for path, reason in inputs.faults.items()}
    total, by_file = len(jobs) + len(outcomes), tidy(options.by or "") == "file"
    for outcome in outcomes.values():
        progress(outcome, total)
    pools: list[Report] = []
    waiting = jobs
    while waiting:
        if by_file:  # an answer about one file changes the pool, and so every report
            (waiting, pools), workers = pooled_jobs(jobs), 1
        for job, result in run_all(
            fill_file, waiting, min(workers or _workers_for(inputs.files), len(waiting))
        ):
            outcomes[job.source] = result or failure(job.source, job.name, _DIED)
            progress(outcomes[job.source], total)
        waiting = _answered(waiting, outcomes, ask) if ask else []
        again = {job.source: job for job in waiting}
        jobs = [again.get(job.source, job) for job in jobs]
    ordered = tuple(outcomes[path] for path in [*inputs.files, *inputs.faults])
    rows = [row for outcome in ordered for row in outcome.rows]
    summary.write(summary_book(rows, options.confidence))
    not_applied = Counter(note for outcome in ordered for note in outcome.not_applied)
    notes = [f"In {count:,} of {counted(total, 'file')}: {note}" for note, count in not_applied.items()]
    notes += filter(None, [summary.note])
    if pools:
        (compared := pool_output()).write(report_book(pools))
        notes += filter(None, (f"The files are compared in {compared.path}", compared.note))
    if in_place and any(outcomes[file].output for file in copied):
        notes.append(
            f"Only .xlsx and .xlsm files can take a report in place. Copies of the others are in {out}."
        )
    return Filled(ordered, summary.path, tuple(inputs.skipped), tuple(notes))


def _answered(
    jobs: Sequence[Job], outcomes: Mapping[Path, Outcome], ask: Callable[[Sequence[Job]], Options | None]
) -> list[Job]:
    """The jobs to do again, each with the answer to its question."""
    by_topic = defaultdict(list)
    for job in jobs:
        by_topic[outcomes[job.source].topic, job.options].append(replace(job, result=None))
    answers = ((ask(alike), alike) for (topic, _), alike in by_topic.items() if topic)
    return [replace(job, options=answer) for answer, alike in answers if answer for job in alike]


def _workers_for(files: Sequence[Path]) -> int:
    with suppress(OSError):  # such a file is reported when its turn comes
        if len(files) < _FEW_FILES and sum(file.stat().st_size for file in files) < _FEW_BYTES:
            return 1
    return usable_cores()
