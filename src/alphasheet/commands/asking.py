"""Asking in a terminal: a picture of the table, and then yes, no or a correction."""

import argparse
import itertools
import shlex
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NoReturn

import numpy as np

from alphasheet.commands.options import add_options, typed_options
from alphasheet.errors import AlphasheetError, QuestionError
from alphasheet.findings import Remedy
from alphasheet.pipeline import FileError, Result, Source, load
from alphasheet.progress import paused, step
from alphasheet.reading.formats.files import file_bytes
from alphasheet.reading.grid import line_name
from alphasheet.reading.layout.fields import type_of
from alphasheet.reading.options import Options
from alphasheet.reading.reader import ScoreTable
from alphasheet.report import parts
from alphasheet.report.render.text import table_text
from alphasheet.wording import counted, one_line, place_name, shortened

_SHORTEST_RUN = 4  # columns of one role, which are shown as one line
_MOST_ROWS = 8  # that are shown; the doubtful ones come first
_EXAMPLES = 3  # cells of each column


def can_ask() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stderr.isatty()


def opened(path: Path, options: Options, run: Callable[[Source, Options], Result]) -> Result:
    """A file's result. A message about it names the file."""
    try:
        with step(path.name):
            source = load(file_bytes(path), str(path), options)
            return until_answered(partial(run, source), options)
    except AlphasheetError as error:
        raise FileError(str(path), error) from None


def until_answered(run: Callable[[Options], Result], options: Options) -> Result:
    """Without a terminal, the result keeps its question."""
    result = run(options)
    while result.question and can_ask():
        answer = asked(result.source.name, picture(result.tables), result.question, result.options)
        if answer is None:
            raise AlphasheetError(
                "There is no report until that is answered. To point at the scores, run alphasheet open."
            )
        try:
            result = run(answer)
        except AlphasheetError as error:
            print(error.finding.for_terminal(), file=sys.stderr)
    return result


def asked(about: str, shown: str, question: QuestionError, options: Options) -> Options | None:
    """The options with the user's answer, or None for no."""
    lines, answers = [one_line(about), "", shown, ""], list[Remedy]()
    for finding in question.findings:
        lines.append(textwrap.fill(one_line(finding.text), shutil.get_terminal_size().columns - 1))
        for remedy in finding.remedies:
            number = ""
            if remedy.is_ready:
                answers.append(remedy)
                number = f"{len(answers)})"
            lines.append(one_line(f"  {number:3} {remedy.when}: {remedy.option}"))
    ways = ["y for yes", "n to stop"] if question.has_proposal else ["n to stop"]
    if answers:
        ways.append("a number")
    prompt = "Is the proposal right? " if question.has_proposal else ""
    prompt += f"Type {', '.join(ways)}, or options such as --range C4:N33: "
    with paused():
        print("\n".join(lines), end="\n\n", file=sys.stderr)
        while True:
            print(prompt, end="", file=sys.stderr, flush=True)
            if not (line := sys.stdin.readline()):  # the end of the input
                print(file=sys.stderr)
                return None
            typed = line.strip()
            if typed.lower() in ("n", "no"):
                return None
            if typed.lower() in ("y", "yes") and question.has_proposal:
                return options.but(yes=True)
            if typed.isdecimal() and 0 < int(typed) <= len(answers):
                return options.answered(answers[int(typed) - 1])
            try:
                if typed.startswith("--"):
                    return _corrected(options, typed)
            except ValueError as error:
                print(one_line(str(error)), file=sys.stderr)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(message)


def _corrected(options: Options, typed: str) -> Options:
    """With the options that were typed at the prompt. One that takes a list keeps what it had."""
    parser = _Parser(add_help=False)
    add_options(parser)
    given = typed_options(parser.parse_args(shlex.split(typed)))
    lists = {
        name: (*getattr(options, name), *value) for name, value in given.items() if type_of(name).is_list
    }
    return options.but(**given | lists)


def picture(tables: Sequence[ScoreTable]) -> str:
    """Each part of the tables that are in doubt, with its role. A question mark shows what is not proved."""
    return "\n\n".join(map(_picture, (table for table in tables if table.doubts)))


def _picture(table: ScoreTable) -> str:
    lines = [*_column_lines(table), *_row_lines(table)]
    headings = ("", "Where", "Heading", "Read as", "Holds")
    columns = tuple(
        parts.Column(name, name, cells)
        for name, cells in zip(headings, zip(*lines, strict=True), strict=True)
    )
    return table_text(parts.Table("", place_name(table.sheet, table.title) or "The table", "", columns))


def _column_lines(table: ScoreTable) -> Iterator[tuple[str, ...]]:
    grid, in_doubt = table.cells.grid, {item for doubt in table.doubts for item in doubt.items}
    columns = list(enumerate(table.layout.columns))
    for (role, is_doubtful), group in itertools.groupby(
        columns, lambda each: (each[1].role, each[1].name in in_doubt)
    ):
        run = list(group)
        for part in [run] if len(run) >= _SHORTEST_RUN else [[each] for each in run]:
            (j, first), (_, last) = part[0], part[-1]
            place, name = first.place, shortened(first.name, 24)
            if len(part) > 1:
                place = f"{first.place}-{last.place}" if first.place else ""
                name = f"{shortened(first.name, 16)} … {shortened(last.name, 16)}"
            examples = _examples(grid.texts(j, slice(10 * _EXAMPLES)))
            read_as = "left out" if role == "ignored" else role
            if role == "item" and len(part) > 1:
                read_as = counted(len(part), "item")
            yield ("?" if is_doubtful else "", place, name, read_as or "", examples)


def _row_lines(table: ScoreTable) -> Iterator[tuple[str, ...]]:
    is_turned = table.cells.grid.turned
    sheet = table.sheet_grid.transposed() if is_turned else table.sheet_grid
    items = np.isin(sheet.columns, table.cells.grid.columns[table.cells.items])
    rows = [row for row in table.layout.rows if row.doubtful or row.role not in ("ignored", "student")]
    for row in sorted(rows, key=lambda row: not row.doubtful)[:_MOST_ROWS]:
        cells = sheet.take(sheet.rows == row.number - 1, items).row_texts(0)
        yield (
            "?" if row.doubtful else "",
            line_name(row.number - 1, not is_turned),
            shortened(row.label or "", 24),
            "left out" if row.role == "ignored" else row.role or "",
            _examples(cells),
        )


def _examples(cells: Sequence[str]) -> str:
    return ", ".join(shortened(each, 12) for each in itertools.islice(filter(None, cells), _EXAMPLES))
