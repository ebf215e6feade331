"""A score that is far from all the others. It is said first, since it may spoil every figure."""

from alphasheet.findings import Finding, Remedy, Severity
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures.flags import wild
from alphasheet.report.parts import Section
from alphasheet.report.phrases import named_items


def section(analysis: Analysis) -> Section:
    if not wild(analysis):
        return Section()
    score = wild(analysis)[0][1]
    columns = [j for j, other in wild(analysis) if other == score]
    names = tuple(analysis.scores.items[j] for j in columns)
    for said in analysis.scores.findings:
        if said.code == "suspect-codes" and set(names) <= set(said.items):  # the reader knows its cell
            return Section(findings=(said,))
    text = (
        f"Check the score {score:g} in {named_items(analysis, names)}{_where(analysis, columns, score)}, "
        "which is far from all the others. If it was mistyped, correct it before you rely on any figure here."
    )
    remedy = Remedy("If it is a code for no answer", "missing", (f"{score:g}",))
    return Section(findings=(Finding("wild-score", text, Severity.FAULT, names, (remedy,)),))


def _where(analysis: Analysis, columns: list[int], score: float) -> str:
    """The first row that has it, and never a name. Only a file's places are the rows that its user sees."""
    scores = analysis.scores
    if scores.places is None:
        return ""
    first, *others = (scores.values[:, columns] == score).any(axis=1).nonzero()[0].tolist()
    place = (
        f"row {scores.places[first] + 1}" if scores.file else f"{analysis.person} {first + 1} from the top"
    )
    return f" ({place}{f', and {len(others):,} more' if others else ''})"
