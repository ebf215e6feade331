"""How long the test must be to reach a reliability."""

from alphasheet.findings import Finding, Severity
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures.headline import TARGETS, awaits_correction, items_needed, reliability, verdict
from alphasheet.report.figures.partition import multidimensional
from alphasheet.report.parts import Column, Section, Table

_WORTH_ADVISING = 0.8  # the highest target that the summary urges


def section(analysis: Analysis) -> Section:
    now, needed = reliability(analysis).estimate, items_needed(analysis)
    if not needed or multidimensional(analysis):
        return Section({"items_needed": needed})
    table = Table(
        "lengths",
        "Length needed",
        f"How many items like these each {analysis.person} would have to answer.",
        (
            Column("target", "Target", [f"Reliability {target:.2f}" for target in needed]),
            Column("items", "Items", list(needed.values()), 0),
        ),
    )
    target = next((each for each in TARGETS if round(now, 2) < each <= _WORTH_ADVISING), None)
    items_agree = reliability(analysis).low > 0  # or else no length is known to be enough
    advised: tuple[Finding, ...] = ()
    if target and items_agree and verdict(analysis) and not awaits_correction(analysis):
        text = (
            f"To reach {target:.2f}, give each {analysis.person} about {needed[target]:,} items like these."
        )
        advised = (Finding("lengthen", text, Severity.ADVICE),)
    return Section({"items_needed": needed}, advised, (table,))
