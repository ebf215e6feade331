"""What rescoring changed: the figures before and after, and who crossed a boundary."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from alphasheet.arrays import Ints
from alphasheet.reading.scores import Change
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures import measured
from alphasheet.report.figures.cuts import NO_RESULT, checked, pass_points
from alphasheet.report.figures.decisions import Placing, grading, moves, passing
from alphasheet.report.figures.headline import mean_and_error, reliability
from alphasheet.report.figures.students import students


@dataclass(frozen=True)
class Outcome:
    """The figures that a board signs. Those of the pass mark are NaN without one."""

    items: int
    out_of: float
    mean: float
    reliability: float
    sem: float
    pass_mark: float
    passed: float
    borderline: float


@dataclass(frozen=True)
class Changes:
    made: tuple[Change, ...]
    fail_to_pass: int
    pass_to_fail: int
    grades_up: int
    grades_down: int
    before: Outcome | None  # None if the scores could not be analysed as they were
    after: Outcome


def outcome(analysis: Analysis) -> Outcome:
    found, placed = students(analysis), passing(analysis)
    marks = found.marks[~found.absent]
    return Outcome(
        items=len(measured.columns(analysis)),
        out_of=found.usual,
        mean=float(marks.mean()) if len(marks) else math.nan,
        reliability=reliability(analysis).estimate,
        sem=mean_and_error(analysis)[1],
        pass_mark=pass_points(analysis),
        passed=placed.counts()[1] if placed else math.nan,
        borderline=int(placed.borderline.sum()) if placed else math.nan,
    )


def before_rescoring(analysis: Analysis) -> Analysis | None:
    """Raises AlphasheetError if the scores as they were have no figures, or do not fit the cuts."""
    if (scores := analysis.scores.before) is None:
        return None
    request = analysis.request
    pass_mark = request.pass_mark and (scores.pass_mark or request.pass_mark)
    grades = request.grades and (scores.grades or request.grades)
    return checked(Analysis(scores, replace(request, pass_mark=pass_mark, grades=grades)))


def _moves(before: Analysis, after: Analysis, placing: Callable[[Analysis], Placing | None]) -> Ints:
    """For every row, by how many levels the student rose."""
    levels = np.full((2, len(after.given)), NO_RESULT)
    for own, analysis in zip(levels, (before, after), strict=True):
        if placed := placing(analysis):
            own[analysis.rows] = placed.levels
    return moves(*levels)


def crossed(before: Analysis, after: Analysis) -> Ints:
    """The rows of those whose pass or grade changed."""
    return np.flatnonzero(_moves(before, after, passing) | _moves(before, after, grading))


def changes(before: Analysis | None, after: Analysis) -> Changes:
    passes, grades = (_moves(before or after, after, placing) for placing in (passing, grading))
    return Changes(
        after.scores.changes,
        fail_to_pass=int((passes > 0).sum()),
        pass_to_fail=int((passes < 0).sum()),
        grades_up=int((grades > 0).sum()),
        grades_down=int((grades < 0).sum()),
        before=outcome(before) if before else None,
        after=outcome(after),
    )
