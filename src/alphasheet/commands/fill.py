"""`alphasheet fill`: give each gradebook back with its report in it, and write a summary."""

import argparse
import itertools
import sys
from pathlib import Path

from alphasheet.commands.options import add_options, read_options
from alphasheet.progress import step
from alphasheet.wording import counted, one_line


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


def run(arguments: argparse.Namespace) -> int:
    from alphasheet.gradebook.batch import fill
    from alphasheet.gradebook.fill import Outcome

    options = read_options(arguments)
    ended = itertools.count(1)
    with step("filling") as filling:

        def progress(outcome: Outcome, total: int) -> None:
            for message in filter(None, (outcome.error, *outcome.notes)):
                lines = f"{one_line(str(outcome.source))}: {message}".split("\n  ")  # a remedy has its own
                print("\n  ".join(map(one_line, lines)), file=sys.stderr)
            filling.text = f"{next(ended):,} of {counted(total, 'file')} done"

        batch = fill(
            arguments.paths,
            arguments.out,
            options,
            in_place=arguments.in_place,
            live=arguments.live,
            workers=arguments.jobs,
            progress=progress,
        )
    for note in batch.notes:
        print(one_line(note), file=sys.stderr)
    done = len(batch.outcomes) - len(batch.failed)
    print(f"Filled {done:,} of {counted(len(batch.outcomes), 'file')}. The summary is {batch.summary}")
    if done == len(batch.outcomes) == 1:
        print(one_line(f"The report is in {batch.outcomes[0].output}"))
    if batch.skipped:
        print(f"Passed over {counted(len(batch.skipped), 'earlier output')}.")
    return 1 if batch.failed else 0
