"""`alphasheet fill`: give each gradebook back with its report in it, and write a summary."""

import argparse
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from alphasheet import pipeline
from alphasheet.commands import asking
from alphasheet.commands.options import add_options, read_options
from alphasheet.errors import AlphasheetError
from alphasheet.progress import step
from alphasheet.reading.options import Options
from alphasheet.wording import counted, one_line

if TYPE_CHECKING:
    from alphasheet.gradebook.fill import Job


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number, 1 or more")
    return int(text)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a gradebook, a folder of them, or a pattern such as *.csv")
    add("--out", type=Path, default="reports", metavar="DIR", help="where the results go (reports)")
    add("--in-place", action="store_true", help="put the report into the .xlsx or .xlsm file itself")
    add("--live", action="store_true", help="write formulas that follow the scores; these need the add-in")
    add("--jobs", type=_positive, metavar="N", help="how many files to work on at once (one per core)")
    add_options(parser)


def _say(about: str, message: str) -> None:
    lines = f"{one_line(about)}: {message}".split("\n  ")  # a remedy has its own
    print("\n  ".join(map(one_line, lines)), file=sys.stderr)


def _files(paths: Sequence[Path]) -> str:
    others = f" and {counted(len(paths) - 1, 'other file')} with the same headings" if len(paths) > 1 else ""
    return f"{paths[0]}{others}"


def _ask(alike: "Sequence[Job]") -> Options | None:
    """An answer that leads nowhere is not passed on."""
    from alphasheet.gradebook.fill import source_of

    source = replace(source_of(alike[0]), name=_files([job.source for job in alike]))
    try:
        answer = asking.until_answered(partial(pipeline.read, source), alike[0].options).options
    except AlphasheetError:
        return None
    return None if answer == alike[0].options else answer


def run(arguments: argparse.Namespace) -> int:
    from alphasheet.gradebook.batch import fill
    from alphasheet.gradebook.fill import Outcome

    options = read_options(arguments)
    done_so_far = set()
    with step("filling") as filling:

        def progress(outcome: Outcome, total: int) -> None:
            for message in filter(None, (None if outcome.topic else outcome.error, *outcome.notes)):
                _say(f"{outcome.source}", message)
            done_so_far.add(outcome.source)
            filling.text = f"{len(done_so_far):,} of {counted(total, 'file')} done"

        batch = fill(
            arguments.paths,
            arguments.out,
            options,
            in_place=arguments.in_place,
            live=arguments.live,
            workers=arguments.jobs,
            progress=progress,
            ask=_ask if asking.can_ask() else None,
        )
    by_topic = defaultdict(list)
    for outcome in batch.failed:
        by_topic[outcome.topic].append(outcome)
    for alike in (outcomes for topic, outcomes in by_topic.items() if topic):
        _say(_files([each.source for each in alike]), alike[0].error or "")
    for note in batch.notes:
        print(one_line(note), file=sys.stderr)
    done = len(batch.outcomes) - len(batch.failed)
    print(f"Filled {done:,} of {counted(len(batch.outcomes), 'file')}. The summary is {batch.summary}")
    if done == len(batch.outcomes) == 1:
        print(one_line(f"The report is in {batch.outcomes[0].output}"))
    if batch.skipped:
        print(f"Passed over {counted(len(batch.skipped), 'earlier output')}.")
    return 1 if batch.failed else 0
