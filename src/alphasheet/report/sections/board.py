"""The figures that an exam board signs."""

import math
from collections.abc import Iterator
from functools import partial

from alphasheet.reading.pass_mark import STANDARDS
from alphasheet.report.analysis import Analysis
from alphasheet.report.classes import has_result
from alphasheet.report.parts import Column, Section, Table
from alphasheet.report.sections import headline
from alphasheet.report.sections.changes import outcome
from alphasheet.report.sections.cuts import knows_the_maxima
from alphasheet.report.sections.grades import grading
from alphasheet.report.sections.pass_mark import DOUBT, decisions
from alphasheet.wording import percent, shown


def section(analysis: Analysis) -> Section:
    return Section() if analysis.scores.kind == "questionnaire" else Section(board=partial(_tables, analysis))


def _tables(analysis: Analysis) -> Iterator[Table]:
    names, values = zip(*_rows(analysis), strict=True)
    yield Table(
        "board", "The figures", "", (Column("name", "Figure", names), Column("value", "Value", values))
    )


def _rows(analysis: Analysis) -> Iterator[tuple[str, str]]:
    found, interval, absent = outcome(analysis), headline.reliability(analysis), analysis.scores.absent
    n = int(has_result(analysis).sum())
    yield "Candidates with a result", f"{n:,}"
    if absent is not None and absent.any():
        yield "Absent, with no result", f"{absent.sum():,}"
    out_of = f" out of {found.out_of:g}" if knows_the_maxima(analysis) else ""
    yield "Items", f"{found.items:,}"
    yield "Mean mark", f"{found.mean:.1f}{out_of}" if n else "undefined"
    if analysis.request.decide_by == "fair":
        yield "Decided by", "The fair marks"
    if decided := decisions(analysis):
        source = ", the sum of the items' standards" if analysis.request.pass_mark == STANDARDS else ""
        yield "Pass mark", f"{found.pass_mark:.5g}{out_of}{source}"
        yield "Passed", f"{decided.figures.passed:,} ({decided.figures.passed / max(n, 1):.1%})"
        yield "Failed", f"{decided.figures.failed:,}"
    if math.isnan(found.reliability):
        yield "Reliability", "undefined"
        return
    span = f"{percent(interval.confidence)} interval {shown(interval.low)} to {shown(interval.high)}"
    yield "Reliability", f"{shown(found.reliability)} ({span})"
    yield "Error of measurement", f"{found.sem:.1f} marks"
    if decided and not math.isnan(decided.figures.consistency):
        yield (
            "Borderline",
            f"{decided.figures.borderline:,}, with over a {DOUBT:.0%} chance of a wrong decision",
        )
        yield "Same decision at a second sitting", f"{decided.figures.consistency:.0%}"
    if (graded := grading(analysis)) and not math.isnan(graded.placed.consistency):
        yield "Same grade at a second sitting", f"{graded.placed.consistency:.0%}"
