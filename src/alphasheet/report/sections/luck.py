"""Whether it mattered which items a student drew from a bank, and by how many marks."""

from alphasheet.findings import Finding, Severity
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures.marks import luck
from alphasheet.report.figures.students import students
from alphasheet.report.parts import Section


def section(analysis: Analysis) -> Section:
    if not (found := luck(analysis)):
        return Section()
    text = (
        f"The luck of the draw {'mattered' if found.mattered else 'hardly mattered'}: it typically moved a "
        f"mark by {found.typical:.1f} out of {students(analysis).usual:.4g}. The easiest draw gave "
        f"{found.most_gained:.1f} and the hardest cost {found.most_lost:.1f}."
    )
    if found.mattered:
        text += " The fair marks show what each would have got without it."
    return Section({"luck": found}, (Finding("luck", text, Severity.VERDICT),))
