"""Each student's grade and how sure it is, and the spread of grades by class."""

import math
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.findings import Finding, Severity
from alphasheet.reading.pass_mark import read_grades
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.classes import classes
from alphasheet.report.parts import Column, Section, Table
from alphasheet.report.sections.cuts import NO_RESULT, Cuts, Placing, least_marks, placing, step, typed_cuts
from alphasheet.report.sections.pass_mark import ABSENT
from alphasheet.report.sections.students import decimals_of, students
from alphasheet.wording import counted


@dataclass(frozen=True)
class Grade:
    name: str
    lowest: float  # in marks; NaN for those below the lowest grade
    n: int


@dataclass(frozen=True, eq=False)
class Grading:
    """The lowest grade has no cut: it takes every mark below the next."""

    names: tuple[str, ...]
    lowest: Floats
    cuts: Cuts
    placed: Placing
    to_next: Floats  # the marks that each student lacks for the next grade

    @property
    def results(self) -> list[str]:
        return [ABSENT if level == NO_RESULT else self.names[level] for level in self.placed.levels.tolist()]

    def counts(self, levels: Ints) -> Ints:
        return np.bincount(levels[levels != NO_RESULT], minlength=len(self.names))


@once
def grading(analysis: Analysis) -> Grading | None:
    if not analysis.request.grades:
        return None
    boundaries, marks = read_grades(analysis.request.grades), students(analysis).marks
    names, numbers = [each.name for each in boundaries], [each.lowest for each in boundaries]
    if numbers[0] > 0 or len(numbers) == 1:
        names.insert(0, f"Below {names[0]}")
        numbers.insert(0, math.nan)
    cuts = typed_cuts(analysis, numbers[1:], any(each.is_share for each in boundaries), "a grade boundary")
    placed = placing(analysis, cuts)
    ahead = np.column_stack([least_marks(cuts.needed, step(marks)), np.full(len(marks), np.nan)])
    to_next = ahead[np.arange(len(marks)), placed.levels] - marks
    return Grading(tuple(names), np.r_[numbers[0], cuts.marks], cuts, placed, to_next)


def section(analysis: Analysis) -> Section:
    if not (found := grading(analysis)):
        return Section()
    figures = zip(found.names, found.lowest.tolist(), found.counts(found.placed.levels).tolist(), strict=True)
    grades = tuple(Grade(name, lowest, n) for name, lowest, n in figures if n or not math.isnan(lowest))
    fields = {"grades": grades, "grade_consistency": found.placed.consistency}
    return Section(fields, _findings(analysis, found), (_spread_table(analysis, found),))


def _findings(analysis: Analysis, found: Grading) -> tuple[Finding, ...]:
    levels = np.sort(found.placed.levels[found.placed.levels != NO_RESULT])
    if not len(levels):
        return ()
    middle = found.names[levels[len(levels) // 2]]
    text = f"The middle grade of the {counted(len(levels), analysis.person)} is {middle}."
    if not math.isnan(found.placed.consistency):
        again = "marking" if analysis.scores.kind == "markers" else "sitting"
        share = min(found.placed.consistency, 0.99)
        text += f" A second {again} would give the same grade to about {share:.0%}."
    return (Finding("grades", text, Severity.VERDICT),)


def _spread_table(analysis: Analysis, found: Grading) -> Table:
    """A row for each class, and a column for each grade."""
    levels, by = found.placed.levels, classes(analysis)
    names, counts = ["All"], [found.counts(levels)]
    if by:
        names += by.names
        counts += [found.counts(levels[by.groups == g]) for g in range(len(by.names))]
    shown = [i for i, lowest in enumerate(found.lowest) if counts[0][i] or not math.isnan(lowest)]
    columns = (Column(f"grade_{i}", found.names[i], [row[i].item() for row in counts], 0) for i in shown)
    starts = (f"{name} at {at:.5g}" for name, at in zip(found.names[1:], found.cuts.marks, strict=True))
    return Table(
        "grades",
        "Grades",
        f"How many got each. The boundaries are {', '.join(starts)}.",
        (Column("name", by.by if by else f"{analysis.person.capitalize()}s", names), *columns),
        "summary",
        is_asked_for=True,
    )


def grades_table(analysis: Analysis, found: Grading) -> Table:
    return Table(
        "student_grades",
        "Grade",
        "To next is the marks short of the next grade. The chances are that the true score, with luck set "
        "aside, is in a lower or a higher grade.",
        (
            Column("name", analysis.person.capitalize(), students(analysis).names),
            Column("grade", "Grade", found.results),
            Column("to_next", "To next", found.to_next, decimals_of(found.to_next)),
            Column("lower_chance", "Chance lower", found.placed.lower, 0, as_percent=True),
            Column("higher_chance", "Chance higher", found.placed.higher, 0, as_percent=True),
        ),
        "students",
        joins="students",
    )
