"""The figures that an exam board signs."""

import math
from collections.abc import Iterator
from functools import partial

from alphasheet.report.analysis import Analysis
from alphasheet.report.figures.changes import outcome
from alphasheet.report.figures.decisions import DOUBT, grading, passing
from alphasheet.report.figures.grouping import has_result
from alphasheet.report.figures.headline import reliability
from alphasheet.report.figures.measured import knows_the_maxima
from alphasheet.report.parts import Column, Section, Table
from alphasheet.report.phrases import lowest_pass, pass_mark_words
from alphasheet.wording import half_up, percent, shown


def section(analysis: Analysis) -> Section:
    return Section(board=partial(_tables, analysis))


def _tables(analysis: Analysis) -> Iterator[Table]:
    names, values = zip(*_rows(analysis), strict=True)
    columns = Column("name", "Figure", names), Column("value", "Value", values)
    yield Table("board", "The figures", "", columns)


def _rows(analysis: Analysis) -> Iterator[tuple[str, str]]:
    found, interval, n = outcome(analysis), reliability(analysis), int(has_result(analysis).sum())
    yield "Candidates with a result", f"{n:,}"
    if analysis.absent.any():
        yield "Absent, with no result", f"{analysis.absent.sum():,}"
    out_of = f" out of {found.out_of:g}" if knows_the_maxima(analysis) else ""
    yield "Mean mark", f"{half_up(found.mean):.1f}{out_of}" if n else "undefined"
    if analysis.request.decide_by == "fair":
        yield "Decided by", "The fair marks"
    if placed := passing(analysis):
        yield "Pass mark", pass_mark_words(analysis, found.pass_mark, found.out_of)
        if (lowest := lowest_pass(analysis)) is not None:
            yield "Lowest mark that passes", f"{lowest:g}"
        yield "Passed", f"{found.passed:,} ({half_up(found.passed / max(n, 1)):.1%})"
        yield "Failed", f"{n - found.passed:,}"
    if math.isnan(found.reliability):
        yield "Reliability", "undefined"
        return
    span = f"{percent(interval.confidence)} interval {shown(interval.low)} to {shown(interval.high)}"
    yield "Reliability", f"{shown(found.reliability)} ({span})"
    yield "Error of measurement", f"{found.sem:.1f} marks"
    if placed and not math.isnan(placed.consistency):
        yield "Borderline", f"{found.borderline:,}, with over a {DOUBT:.0%} chance of a wrong decision"
        yield f"Same decision at a second {analysis.kind.again}", f"{placed.consistency:.0%}"
    if (graded := grading(analysis)) and not math.isnan(graded.consistency):
        yield f"Same grade at a second {analysis.kind.again}", f"{graded.consistency:.0%}"
