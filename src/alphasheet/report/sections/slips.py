"""What each student is handed: their mark, their grade, and what to work on."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from alphasheet.report.analysis import Analysis
from alphasheet.report.figures import measured
from alphasheet.report.figures.cuts import mark_step
from alphasheet.report.figures.decisions import grading, passing
from alphasheet.report.figures.grouping import grouping
from alphasheet.report.figures.measured import knows_the_maxima
from alphasheet.report.figures.partition import has_no_total
from alphasheet.report.figures.scales import scale_figures
from alphasheet.report.figures.students import students
from alphasheet.report.figures.targets import MOST_TARGETS, Target, shortfalls, targets
from alphasheet.report.figures.topics import topic_columns
from alphasheet.report.parts import Column, Section, Slip, Table
from alphasheet.report.phrases import question_names, student_columns, worst_questions
from alphasheet.wording import listed

_FINEST_STEP = 0.1  # to which a band is rounded, where marks come in no steps
_DECIMALS, _MOST_DECIMALS = 2, 9


def of_a_test(analysis: Analysis) -> Section:
    return section(analysis, sets_work=not analysis.unlinked)


def section(analysis: Analysis, sets_work: bool = False) -> Section:
    if any(finding.code == "subscale" for finding in analysis.scores.findings):
        return Section()  # everyone has a slip for the whole already
    return Section(slips=partial(_slips, analysis, sets_work))


def _slips(analysis: Analysis, sets_work: bool) -> Iterator[Slip]:
    """Class by class, and within one as the table has them."""
    scores, classes = analysis.scores, {}
    fill = partial(_by_scale, analysis) if has_no_total(analysis) else _MarkSlips(analysis, sets_work).slip
    absent = analysis.absent
    rows = np.union1d(analysis.rows, np.flatnonzero(absent))
    order = np.zeros(len(absent), np.intp)  # each row's class, from 1; those who have none come first
    if column := next((each for each in scores.background if each.role == "group"), None):
        by = grouping(column, rows)
        order[by.rows] = by.groups + 1
        classes = {g + 1: f"{column.name} {name}" for g, name in enumerate(by.names)}
    others = [each for each in student_columns(analysis) if each is not column]
    places = analysis.positions(np.arange(len(absent))).tolist()
    for row in rows[order[rows].argsort(kind="stable")].tolist():
        about = tuple(f"{each.name} {each.labels[row]}" for each in others if each.labels[row])
        blank = partial(Slip, scores.cases[row], classes.get(order[row], ""), about)
        if absent[row]:
            yield blank(sentences=("You missed a paper, so you have no result for this test.",))
        else:
            yield fill(blank, places[row])


def _by_scale(analysis: Analysis, blank: partial[Slip], i: int) -> Slip:
    """The total of several scales means nothing, so each is given by itself."""
    figures = scale_figures(analysis)
    names = Column("scale", "Scale", [scale.heading for scale in figures])
    own = Column("score", "Your mean answer", [scale.scores[i] for scale in figures], 2)
    return blank(scales=Table("scales", "By scale", "", (names, own)))


def _shown(marks: float, decimals: int = _DECIMALS) -> str:
    return f"{round(marks, decimals):z.10g}"


class _MarkSlips:
    """The mark that decides is the one that is written and drawn, with its band about it."""

    def __init__(self, analysis: Analysis, sets_work: bool) -> None:
        found = students(analysis)
        self.analysis, self.passed, self.graded = analysis, passing(analysis), grading(analysis)
        self.marks, self.possible = found.marks.tolist(), found.possible.tolist()
        self.to_next = self.graded.to_next(found.marks) if self.graded else np.zeros(0)
        self.is_out_of, self.size = knows_the_maxima(analysis), mark_step(found.marks) or _FINEST_STEP
        ends = (found.as_sat(end) + found.marks - found.fair for end in (found.low, found.high))
        self.lows, self.highs = (end.tolist() for end in ends)
        self.floor = min(float(np.nansum(analysis.floors)), 0)
        self.targets = targets(analysis) if sets_work else None
        self.questions = question_names(analysis)
        self.topic_of = {j: name for name, at in topic_columns(analysis).items() for j in at.tolist()}

    def slip(self, blank: partial[Slip], i: int) -> Slip:
        mark, possible, decimals = self.marks[i], self.possible[i], self._decimals(i)
        bottom, top = min(self.floor, mark), max(possible, mark)  # a bonus can pass full marks
        sentences, band = list(self._results(i, decimals)), None
        if not math.isnan(self.lows[i] + self.highs[i]) and top > bottom:
            low = max(min(round(self.lows[i] / self.size) * self.size, mark), bottom)
            high = min(max(round(self.highs[i] / self.size) * self.size, mark), top)
            band = tuple((at - bottom) / (top - bottom) for at in (low, mark, high))
            sentences.append(
                "Luck plays a part in any test. Over many like this one, you would very likely average "
                f"between {_shown(low, decimals)} and {_shown(high, decimals)}."
            )
        out_of = f"of {_shown(possible)}" if self.is_out_of else "points"
        return blank(
            mark=f"{_shown(mark, decimals)} {out_of}",
            grade=self._grade(self.graded.levels[i]) if self.graded else "",
            sentences=tuple(sentences),
            ends=(_shown(bottom), _shown(top) if self.is_out_of else ""),
            band=band,
            work_on=tuple(self._work_on(i, target) for target in self.targets[i]) if self.targets else (),
        )

    def _decimals(self, i: int) -> int:
        """Enough that a mark which falls short is not shown as the pass mark."""
        if self.passed and not self.passed.levels[i]:
            mark, needed = self.marks[i], self.passed.cuts.needed[i, 0]
            tried = range(_DECIMALS, _MOST_DECIMALS)
            return next((n for n in tried if _shown(mark, n) != _shown(needed, n)), _MOST_DECIMALS)
        return _DECIMALS

    def _grade(self, level: int) -> str:
        assert self.graded
        name = self.graded.cuts.names[level]
        return f"Grade {name}" if len(name) <= 2 else name

    def _results(self, i: int, decimals: int) -> Iterator[str]:
        if self.passed:
            result = "You passed" if self.passed.levels[i] else "You did not pass"
            yield f"{result}. The pass mark is {_shown(self.passed.cuts.needed[i, 0], decimals)}."
        if self.graded and (short := self.to_next[i]) <= self.possible[i] - self.marks[i]:
            more = "1 more mark" if short == 1 else f"{_shown(max(short, 0.01))} more marks"
            yield f"{more} would have given you {self._grade(self.graded.levels[i] + 1)}."
        if (found := students(self.analysis)).by_fair and _shown(found.points[i]) != _shown(self.marks[i]):
            luck = self.analysis.kind.your_luck
            yield f"You earned {_shown(found.points[i])}, and your mark allows for {luck}."

    def _work_on(self, i: int, target: Target) -> str:
        if (j := target.column) is None:
            at = topic_columns(self.analysis)[target.name]
            short = shortfalls(self.analysis)[i, at]
            names = worst_questions(self.analysis, at, short, MOST_TARGETS)
            word = "questions " if len(names) > 1 else "question "
            return f"{target.name}: try {word if names[0][0].isdigit() else ''}{listed(names)} again."
        topic = f" ({self.topic_of[j]})" if j in self.topic_of else ""
        earned = _shown(self.analysis.scores.values[self.analysis.rows[i], j])
        out_of = f" of {_shown(measured.maxima(self.analysis)[j])}" if self.is_out_of else ""
        question = self.questions[j]
        return f"{'Question ' if question[0].isdigit() else ''}{question}{topic}: you got {earned}{out_of}."
