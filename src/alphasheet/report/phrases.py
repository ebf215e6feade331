"""The pieces of sentences and tables that several sections use."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import ne
from typing import NamedTuple

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.core.interval import Interval
from alphasheet.findings import Finding, Remedy
from alphasheet.reading.pass_mark import STANDARDS
from alphasheet.reading.scores import Background
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.figures.cuts import least_marks, mark_step, pass_cut, pass_points
from alphasheet.report.figures.measured import knows_the_maxima
from alphasheet.report.figures.students import students
from alphasheet.report.parts import Column, Table, marks_column
from alphasheet.wording import labels, listed, named, percent, short_names

_LONGEST_QUESTION = 40
_SUREST = 0.99  # an estimated share is never shown as 100%
_CUT_STEP = 0.01  # a cut is rounded up to this, so that no mark that fails seems to reach it
WHICH_END = (
    "The answers cannot tell which end of a scale is high, so check your scoring key: the other items may be "
    "the ones to reverse."
)
SAME_QUESTIONS = Remedy("If the same name means the same question", "same_questions")


@once
def question_names(analysis: Analysis) -> list[str]:
    """For a list of what to go over: without what is in brackets, if that still tells them all apart."""
    items = analysis.scores.items
    bare = [re.sub(r" \([^()]{4,}\)(?= )", "", name) for name in items]
    bare = [re.sub(r"(?<=\d )(?=\d+[a-z]*$)", "Q", name) for name in bare]  # "Paper 1 7a" is hard to read
    return labels(bare if len(set(bare)) == len(items) else items, _LONGEST_QUESTION)


def run_together(names: Iterable[str]) -> list[str]:
    """Questions of one paper, with its name before the first alone.

    >>> run_together(["Paper 1 7a", "Paper 1 9", "Paper 2 4", "Why so?", "Why not?"])
    ['Paper 1 7a', '9', 'Paper 2 4', 'Why so?', 'Why not?']
    """
    found, last = [], ""
    for name in names:
        paper, _, number = name.rpartition(" ")
        found.append(number if paper == last and re.match(r"Q?\d", number) else name)
        last = paper
    return found


def passes_turned(up: int, down: int, verb: str) -> str:
    """
    >>> passes_turned(4, 0, "went")
    '4 went from fail to pass, and none from pass to fail'
    """
    if not up + down:
        return f"nobody {verb} from fail to pass, or from pass to fail"
    return f"{up or 'none'} {verb} from fail to pass, and {down or 'none'} from pass to fail"


def about(share: float) -> str:
    return f"about {min(share, _SUREST):.0%}"


def cut_column(key: str, heading: str, cuts: Sequence[float] | Floats) -> Column:
    return marks_column(key, heading, least_marks(np.asarray(cuts), _CUT_STEP))


def shown_cut(cut: float) -> str:
    """A pass mark or a boundary in a sentence.

    >>> shown_cut(64.287), shown_cut(64.004), shown_cut(0.55 * 100)
    ('64.29', '64.01', '55')
    """
    column = cut_column("", "", [cut])
    return column.shown(column.values[0])


def pass_mark_words(analysis: Analysis, mark: float, out_of: float) -> str:
    total = f" out of {out_of:g}" if out_of and knows_the_maxima(analysis) else ""
    source = ", the sum of the items' standards" if analysis.request.pass_mark == STANDARDS else ""
    return shown_cut(mark) + total + source


def lowest_pass(analysis: Analysis) -> float | None:
    """The lowest mark that passes, if it is the same for all and the pass mark lies between two marks."""
    marks = students(analysis).marks
    if not (cut := pass_cut(analysis)) or not (step := mark_step(marks)):
        return None
    lowest = np.unique(least_marks(cut.needed[~np.isnan(marks)], step))
    return (
        float(lowest[0]) if len(lowest) == 1 and not math.isclose(lowest[0], pass_points(analysis)) else None
    )


def worst_questions(analysis: Analysis, columns: Ints, shortfalls: Floats, most: int) -> list[str]:
    """Of these columns, those on which most marks were lost, in the order of the paper."""
    worst = (-shortfalls).argsort(kind="stable")[:most]
    chosen = np.sort(columns[worst[shortfalls[worst] > 0]])
    return run_together(question_names(analysis)[j] for j in chosen)


def student_columns(analysis: Analysis) -> list[Background]:
    """The columns to show beside a student's name. A column of ids may be the names already."""
    columns = (each for each in analysis.scores.background if each.role != "other")
    return [each for each in columns if any(map(ne, each.labels, analysis.scores.cases))]


def named_items(analysis: Analysis, names: Sequence[str]) -> str:
    return named(short_names(names, analysis.scores.items))


def reversing(analysis: Analysis, against: Sequence[str]) -> tuple[str, tuple[Remedy, ...]]:
    """What to do about ratings that run against the rest, of which some may have been reversed by mistake."""
    turned = analysis.scores.reversed
    mistaken = [name for name in against if name in turned]
    step = "Nothing is reversed unless you ask."
    if mistaken:
        step = f"You asked for {named_items(analysis, mistaken)} to be reversed: take that back."
    if not analysis.kind.has_right_answers:
        step += f" {WHICH_END}"
    # The setting may replace the one that was given, so it keeps what is rightly reversed already.
    wanted = tuple(name for name in analysis.scores.items if (name in against) != (name in turned))
    remedy = Remedy("If the wording is the other way round", "reverse", wanted)
    return step, (remedy,) if len(mistaken) < len(against) else ()


def undefined(reasons: Iterable[str]) -> tuple[Finding, ...]:
    """The notes that say why figures are blank."""
    return tuple(Finding("undefined", reason) for reason in reasons)


def interval_columns(key: str, heading: str, results: Sequence[Interval]) -> list[Column]:
    ends = {"estimate": heading, "low": "Low", "high": "High"}
    return [replace(Column.of(results, end, title, 2), key=f"{key}_{end}") for end, title in ends.items()]


class Figure(NamedTuple):
    name: str
    result: Interval
    meaning: str


def figures_table(key: str, title: str, confidence: float, figures: Sequence[Figure]) -> Table:
    results = [figure.result for figure in figures]
    columns = (
        Column("figure", "Figure", [figure.name for figure in figures]),
        Column.of(results, "estimate", "Value", 2),
        Column.of(results, "low", "Low", 2),
        Column.of(results, "high", "High", 2),
        Column.of(results, "se", "SE", 3),
        Column.of(figures, "meaning", "Meaning"),
    )
    return Table(key, title, f"Low and high are the {percent(confidence)} interval.", columns)


def spans(analysis: Analysis, runs: Iterable[Sequence[str]], most: int) -> str:
    """Runs of items, each by its first and its last: "1a to 1c and 4a to 4b"."""
    short = dict(zip(analysis.scores.items, question_names(analysis), strict=True))
    return listed((" to ".join(run_together([short[run[0]], short[run[-1]]])) for run in runs), most)
