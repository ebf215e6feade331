"""The spread of grades by class, and how often a second sitting would give the same."""

import math
from collections.abc import Iterator

import numpy as np

from alphasheet.findings import Finding, Severity
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures.cuts import NO_RESULT
from alphasheet.report.figures.decisions import Placing, grade_figures, grading
from alphasheet.report.figures.grouping import classes
from alphasheet.report.parts import Column, Section, Table
from alphasheet.report.phrases import about, shown_cut
from alphasheet.wording import counted


def section(analysis: Analysis) -> Section:
    if not (placed := grading(analysis)):
        return Section()
    fields = {"grades": tuple(grade_figures(placed).values()), "grade_consistency": placed.consistency}
    return Section(fields, tuple(_findings(analysis, placed)), (_table(analysis, placed),))


def _findings(analysis: Analysis, placed: Placing) -> Iterator[Finding]:
    if len(levels := np.sort(placed.levels[placed.levels != NO_RESULT])):
        middle = placed.cuts.names[levels[len(levels) // 2]]
        text = f"The middle grade of the {counted(len(levels), analysis.person)} is {middle}."
        if not math.isnan(placed.consistency):
            same = about(placed.consistency)
            text += f" A second {analysis.kind.again} would give the same grade to {same}."
        yield Finding("grades", text, Severity.VERDICT)


def _table(analysis: Analysis, placed: Placing) -> Table:
    """A row for each class, and a column for each grade."""
    heading, names, counts = f"{analysis.person.capitalize()}s", ["All"], [placed.counts()]
    if by := classes(analysis):
        heading, names = by.column.name, [*names, *by.names]
        counts += [placed.counts(analysis.positions(by.members(g))) for g in range(len(by.names))]
    columns = (
        Column(f"grade_{level}", grade.name, [row[level] for row in counts], 0)
        for level, grade in grade_figures(placed).items()
    )
    starts = (
        f"{name} at {shown_cut(at)}"
        for name, at in zip(placed.cuts.names[1:], placed.cuts.marks, strict=True)
    )
    return Table(
        "grades",
        "Grades",
        f"How many got each. The boundaries are {', '.join(starts)}.",
        (Column("name", heading, names), *columns),
        "summary",
        is_asked_for=True,
    )
