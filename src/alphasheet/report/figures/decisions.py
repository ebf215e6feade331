"""Who passed and who got which grade, and how sure that is."""

import math
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.core.decisions import TrueScores, other_levels
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.figures import measured
from alphasheet.report.figures.cuts import NO_RESULT, Cuts, grade_cuts, least_marks, mark_step, pass_cut
from alphasheet.report.figures.students import students

ABSENT = "Absent"
DOUBT = 0.2  # a decision is borderline if it has more than this chance of being wrong


@dataclass(frozen=True)
class PassMark:
    mark: float  # in points
    out_of: float  # the marks that the usual student sat for
    passed: int
    failed: int
    borderline: int
    consistency: float  # the share of students whom a second sitting would decide the same
    accuracy: float  # the share whose decision is expected to be right
    changed_if_fair: int  # decisions on which the points and the fair marks disagree


@dataclass(frozen=True)
class Grade:
    name: str
    lowest: float  # in marks; NaN for those below the lowest grade
    n: int


@dataclass(frozen=True, eq=False)
class Placing:
    """Where each of the report's students stands against some cuts, and how sure that is."""

    cuts: Cuts
    levels: Ints  # places in the cuts' names, or NO_RESULT
    lower: Floats  # the chance that the true score is at a lower level
    higher: Floats
    consistency: float  # the share of students whom a second sitting would put at the same level

    @property
    def results(self) -> list[str]:
        return [ABSENT if level == NO_RESULT else self.cuts.names[level] for level in self.levels.tolist()]

    @property
    def borderline(self) -> Bools:
        return self.lower + self.higher > DOUBT

    @property
    def pass_chance(self) -> Floats:
        """That the true score reaches the cut, where there is just one."""
        return np.where(self.levels == 1, 1 - self.lower, self.higher)

    def counts(self, among: Ints | slice = slice(None)) -> list[int]:
        """How many of these students are at each level."""
        levels = self.levels[among]
        return list(np.bincount(levels[levels != NO_RESULT], minlength=len(self.cuts.names)).tolist())

    def to_next(self, marks: Floats) -> Floats:
        """The marks that each student lacks for the next level."""
        needed = least_marks(self.cuts.needed, mark_step(marks))
        ahead = np.column_stack([needed, np.full(len(marks), np.nan)])  # the top level has no next
        return np.asarray(ahead[np.arange(len(marks)), self.levels] - marks)


def moves(before: Ints, after: Ints) -> Ints:
    """By how many levels each student rose. 0 for one without a result."""
    return np.where((before == NO_RESULT) | (after == NO_RESULT), 0, after - before)


def errors(analysis: Analysis) -> Floats:
    """Each score's standard error, scaled so that their root mean square is the headline's."""
    own = students(analysis).error
    return np.asarray(own * measured.error(analysis) / (np.sqrt(np.nanmean(own**2)) or 1))


def _placing(analysis: Analysis, cuts: Cuts) -> Placing:
    found, levels = students(analysis), cuts.levels(students(analysis).marks)
    lower, higher = np.full((2, len(levels)), np.nan)
    known = found.has_band
    if np.count_nonzero(known) < 2:
        return Placing(cuts, levels, lower, higher, math.nan)
    true = TrueScores.of(found.score[known], errors(analysis)[known] ** 2)
    lower[known], higher[known] = other_levels(true.above(cuts.overall), levels[known])
    to_whole = np.divide(found.out_of, found.possible, out=np.ones(len(levels)), where=found.possible > 0)
    # Marks come in steps, so a sitting reaches a cut from half a step below the lowest mark that does.
    size = mark_step(found.marks)
    edges = (least_marks(cuts.needed, size) - size / 2) * to_whole[:, None]
    again = true.as_marks(found.score[known], (found.marks * to_whole)[known])
    return Placing(cuts, levels, lower, higher, again.consistency(edges[known], levels[known]))


@once
def passing(analysis: Analysis) -> Placing | None:
    return _placing(analysis, cut) if (cut := pass_cut(analysis)) else None


@once
def grading(analysis: Analysis) -> Placing | None:
    return _placing(analysis, cuts) if (cuts := grade_cuts(analysis)) else None


def pass_figures(analysis: Analysis, placed: Placing) -> PassMark:
    found, cut, (failed, passed) = students(analysis), placed.cuts, placed.counts()
    turned = ~np.isnan(found.marks + found.fair) & (cut.levels(found.fair) != cut.levels(found.points))
    wrong = math.nan if math.isnan(placed.consistency) else float(np.nanmean(placed.lower + placed.higher))
    return PassMark(
        mark=float(cut.marks[0]),
        out_of=cut.out_of,
        passed=passed,
        failed=failed,
        borderline=int(placed.borderline.sum()),
        consistency=placed.consistency,
        accuracy=1 - wrong,
        changed_if_fair=int(turned.sum()),
    )


def grade_figures(placed: Placing) -> dict[int, Grade]:
    """By level. A grade that was put under the user's lowest is left out if nobody has it."""
    cuts = placed.cuts
    grades = map(Grade, cuts.names, [cuts.floor, *cuts.marks.tolist()], placed.counts())
    return {level: grade for level, grade in enumerate(grades) if grade.n or not math.isnan(grade.lowest)}
