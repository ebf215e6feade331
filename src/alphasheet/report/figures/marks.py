"""The spread of the marks, and the part that the luck of the draw had in them."""

from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures.grouping import gaps_follow_groups, routed_by_answers
from alphasheet.report.figures.students import students

_LEAST_DRAWN = 0.5  # of the students must have had part of the items, or it was no draw
_NEGLIGIBLE = 0.3  # of the error of measurement: luck below it adds less than a tenth to the error variance


@dataclass(frozen=True)
class Marks:
    """Of those who have a result. Where they sat for different marks, each is scaled to `out_of`."""

    mean: float
    median: float
    sd: float
    lowest: float
    highest: float
    out_of: float


@dataclass(frozen=True)
class Luck:
    """Points earned less the fair mark, over the students."""

    typical: float  # the root mean square
    most_gained: float
    most_lost: float
    mattered: bool


def scaled_marks(analysis: Analysis) -> tuple[Floats, int]:
    """Those of the students with a result, out of what the usual one sat for; and how many were scaled."""
    found = students(analysis)
    out_of, marks, possible = found.usual, found.marks[~found.absent], found.possible[~found.absent]
    scaled = (possible != out_of) & (possible > 0) & (out_of > 0)
    return marks * np.divide(out_of, possible, out=np.ones(len(scaled)), where=scaled), int(scaled.sum())


def spread(marks: Floats, out_of: float) -> Marks:
    figures = marks.mean(), np.median(marks), marks.std(ddof=1), marks.min(), marks.max(), out_of
    return Marks(*map(float, figures))


def luck(analysis: Analysis) -> Luck | None:
    """None unless the items were drawn at random. Versions that are named are compared as groups."""
    found = students(analysis)
    drawn = (found.possible < found.out_of) & ~found.absent & ~np.isnan(found.fair + found.error)
    if drawn.mean() <= _LEAST_DRAWN or gaps_follow_groups(analysis) or routed_by_answers(analysis):
        return None
    gains, errors = (found.points - found.fair)[drawn], found.as_sat(found.error)[drawn]
    typical, error = (float(np.sqrt(np.mean(each**2))) for each in (gains, errors))
    most_gained, most_lost = max(float(gains.max()), 0), max(float(-gains.min()), 0)
    return Luck(typical, most_gained, most_lost, mattered=typical > _NEGLIGIBLE * error)
