"""Warnings that the reliability is too high: careless answers, a lack of time, or passages."""

import math

from alphasheet.findings import Finding, Remedy, Severity
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures.headline import reliability
from alphasheet.report.figures.inflation import Careless, Passages, Speeded, inflation, reliability_in_earnest
from alphasheet.report.figures.partition import multidimensional, scales
from alphasheet.report.parts import Section
from alphasheet.report.phrases import spans
from alphasheet.wording import counted, listed, shortened, shown


def section(analysis: Analysis) -> Section:
    if math.isnan(reliability(analysis).estimate):
        return Section()
    match found := inflation(analysis):
        case Careless():
            return Section({"careless": found}, (_careless(analysis, found),))
        case Speeded():
            return Section({"speeded": found}, (_speeded(analysis, found),))
        case Passages():
            return Section(findings=(_passages(analysis, found),))
    return Section()


def _careless(analysis: Analysis, found: Careless) -> Finding:
    without = shown(found.reliability_without)
    if multidimensional(analysis):
        without = listed(
            f"{shown(reliability_in_earnest(analysis, scale.columns))} for {shortened(scale.name)}"
            for scale in scales(analysis)
        )
    usual = f"about {found.expected:,.0f}" if found.expected >= 1 else "hardly any"
    text = (
        f"{counted(found.n, 'respondent')} gave one answer throughout, where {usual} would in earnest. "
        f"Without them, reliability is {without}. Nobody was removed: look at those rows."
    )
    return Finding("careless", text, Severity.ADVICE)


def _speeded(analysis: Analysis, found: Speeded) -> Finding:
    text = (
        f"At least {found.n:,} of {counted(len(analysis.rows), 'student')} did not reach the end: their "
        "last items earn nothing, unlike their earlier ones. That makes the reliability too high."
    )
    if not math.isnan(found.reliability_reached):
        text += (
            f" For the first {found.items_reached:,} items, which nearly all reached, it is "
            f"{shown(found.reliability_reached)}."
        )
    return Finding("speeded", f"{text} Allow more time, or set fewer items.", Severity.ADVICE)


def _passages(analysis: Analysis, found: Passages) -> Finding:
    text = (
        "Some neighbours have more in common than the rest of the test explains: "
        f"{spans(analysis, found.runs, 6)}. If they share a passage or build on each other, the "
        f"reliability is too high, and is {shown(found.reliability)}."
    )
    entries = tuple(f"Passage {i}={run[0]}:{run[-1]}" for i, run in enumerate(found.runs, start=1))
    remedy = Remedy("To count each as one question", "questions", entries)
    items = tuple(name for run in found.runs for name in run)
    return Finding("dependent-items", text, Severity.ADVICE, items, (remedy,))
