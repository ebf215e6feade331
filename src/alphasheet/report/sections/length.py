"""How long the test would have to be."""

import math
from collections.abc import Iterator, Mapping

from alphasheet.core.alpha import items_needed
from alphasheet.findings import Finding, Severity
from alphasheet.report.analysis import Analysis
from alphasheet.report.parts import Column, Section, Table
from alphasheet.report.sections import headline
from alphasheet.report.sections.advice import advice

TARGETS = (0.7, 0.8, 0.9)


def section(analysis: Analysis) -> Section:
    r = analysis.best.mean_correlation
    needed = {target: items_needed(r, target) for target in TARGETS if r > 1e-6}
    table = Table(
        "lengths",
        "Length needed",
        "How many items like these each student would have to answer.",
        (
            Column("target", "Target", [f"Reliability {target:.2f}" for target in needed]),
            Column("items", "Items", list(needed.values()), 0),
        ),
    )
    taken = headline.as_taken(analysis)
    faulty = any(finding.severity == Severity.FAULT for finding in advice(analysis))
    step = () if faulty or math.isnan(taken) else tuple(_next_step(taken, needed))[:1]
    return Section({"items_needed": needed}, step, (table,))


def _next_step(taken: float, needed: Mapping[float, int]) -> Iterator[Finding]:
    for target, length in needed.items():
        if round(taken, 2) < target <= 0.8:
            text = f"Next: to reach {target:.2f}, give each student about {length:,} items like these."
            yield Finding("lengthen", text, Severity.ADVICE)
    if not needed:
        yield Finding(
            "unrelated", "Next: check that the items are meant to measure the same thing.", Severity.ADVICE
        )
