"""Whether it mattered which items a student drew from a bank, and by how many marks."""

from dataclasses import dataclass

import numpy as np

from alphasheet.findings import Finding, Severity
from alphasheet.report.analysis import Analysis
from alphasheet.report.grouping import gaps_follow_groups, routed_by_answers
from alphasheet.report.parts import Section
from alphasheet.report.sections.students import students

_MOST = 0.5  # of the students must have had part of the items, or it was no draw
_NEGLIGIBLE = 0.3  # of the error of measurement: luck below it adds less than a tenth to the error variance


@dataclass(frozen=True)
class Luck:
    """Points earned less the fair mark, over the students."""

    typical: float  # the root mean square
    most_gained: float
    most_lost: float
    mattered: bool


def section(analysis: Analysis) -> Section:
    """Versions that are named have their sentence among the groups."""
    if analysis.scores.kind != "test" or analysis.given[analysis.rows].all():
        return Section()
    found = students(analysis)
    drawn = (found.possible < found.out_of) & ~found.absent & ~np.isnan(found.fair + found.error)
    if drawn.mean() <= _MOST or gaps_follow_groups(analysis) or routed_by_answers(analysis):
        return Section()
    gains = (found.points - found.fair)[drawn]
    errors = found.as_sat(found.error)[drawn]
    typical, error = (float(np.sqrt(np.mean(each**2))) for each in (gains, errors))
    luck = Luck(
        typical, max(float(gains.max()), 0), max(float(-gains.min()), 0), typical > _NEGLIGIBLE * error
    )
    text = (
        f"The luck of the draw {'mattered' if luck.mattered else 'hardly mattered'}: it typically moved a "
        f"mark by {typical:.1f} out of {found.usual:.4g}. The easiest draw gave "
        f"{luck.most_gained:.1f} and the hardest cost {luck.most_lost:.1f}."
    )
    if luck.mattered:
        text += " The fair marks show what each would have got without it."
    return Section({"luck": luck}, (Finding("luck", text, Severity.VERDICT),))
