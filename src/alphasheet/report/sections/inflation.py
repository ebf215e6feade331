"""What makes a reliability too high: items that share their luck, a lack of time, and careless answers."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from alphasheet.arrays import Ints
from alphasheet.core.speededness import NEARLY_ALL
from alphasheet.core.straightlining import straightliners
from alphasheet.errors import UndefinedError
from alphasheet.findings import Finding, Remedy, Severity
from alphasheet.reading.scores import Scores, as_answered
from alphasheet.report import measured
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.partition import scales, several
from alphasheet.report.questions import dependence, named_parts
from alphasheet.wording import counted, listed, short_names, shortened, shown

_FALL_THAT_MATTERS = 0.03  # the bias that the headline is held to where its assumptions are met
_LONGEST_NAME = 30


@dataclass(frozen=True)
class Careless:
    n: int  # who gave one answer throughout
    expected: float  # how many would do so in earnest
    reliability_without: float


@dataclass(frozen=True)
class Speeded:
    n: int  # who clearly did not reach the end
    items_reached: int  # by nearly all
    reliability_reached: float  # of those items


def _reliability(scores: Scores) -> float:
    try:
        return measured.measurement(Analysis(scores)).reliability
    except UndefinedError:
        return math.nan


@once
def _straightliners(analysis: Analysis) -> tuple[Ints, float]:
    """Their rows, and how many would give one answer throughout in earnest."""
    return straightliners(as_answered(analysis.scores).values)


def _without_straightliners(analysis: Analysis) -> Scores:
    values = analysis.scores.values.copy()
    values[_straightliners(analysis)[0]] = np.nan
    return replace(analysis.scores, values=values, skipped=None)


@once
def careless(analysis: Analysis) -> Careless | None:
    if analysis.scores.kind != "questionnaire":
        return None
    rows, expected = _straightliners(analysis)
    if not len(rows):
        return None
    return Careless(len(rows), expected, _reliability(_without_straightliners(analysis)))


@once
def speeded(analysis: Analysis) -> Speeded | None:
    if not measured.is_speeded(analysis):
        return None
    ends, columns = measured.reached(analysis), measured.columns(analysis)
    length = int(np.quantile(ends, 1 - NEARLY_ALL, method="lower"))
    reliability = _reliability(analysis.scores.take_items(columns[:length]))
    return Speeded(int(np.count_nonzero(ends < len(columns))), length, reliability)


def _careless(analysis: Analysis) -> Iterator[Finding]:
    if not (found := careless(analysis)):
        return
    without = shown(found.reliability_without)
    if several(analysis):
        earnest = _without_straightliners(analysis)
        without = listed(
            f"{shown(_reliability(earnest.take_items(scale.columns)))} for "
            f"{shortened(scale.name, _LONGEST_NAME)}"
            for scale in scales(analysis)
        )
    usual = f"about {found.expected:,.0f}" if found.expected >= 1 else "hardly any"
    text = (
        f"{counted(found.n, 'respondent')} gave one answer throughout, where {usual} would in earnest. "
        f"Without them, reliability is {without}. Nobody was removed: look at those rows."
    )
    yield Finding("careless", text, Severity.ADVICE)


def _speeded(analysis: Analysis) -> Iterator[Finding]:
    if found := speeded(analysis):
        text = (
            f"At least {found.n:,} of {counted(len(analysis.rows), 'student')} did not reach the end: their "
            "last items earn nothing, unlike their earlier ones. That makes the reliability too high."
        )
        if not math.isnan(found.reliability_reached):
            text += (
                f" For the first {found.items_reached:,} items, which nearly all reached, it is "
                f"{shown(found.reliability_reached)}."
            )
        yield Finding("speeded", f"{text} Allow more time, or set fewer items.", Severity.ADVICE)


def _dependent(analysis: Analysis) -> Iterator[Finding]:
    """Topics in a row look the same as passages do, so the grouping is offered and not made."""
    scores = analysis.scores
    if scores.kind != "test" or named_parts(analysis) or speeded(analysis) or analysis.observed.adaptive:
        return
    if not ((found := dependence(analysis)) and (positions := found.runs())):
        return
    runs = [analysis.names(analysis.used[run]) for run in positions]
    grouped = _reliability(replace(scores, questions={run[0]: run for run in runs}))
    if not grouped < measured.measurement(analysis).reliability - _FALL_THAT_MATTERS:
        return
    spans = (" to ".join(short_names((run[0], run[-1]), scores.items)) for run in runs)
    text = (
        f"Some neighbours have more in common than the rest of the test explains: {listed(spans, 6)}. If "
        f"they share a passage or build on each other, the reliability is too high, and is {shown(grouped)}."
    )
    entries = tuple(f"Passage {i}={run[0]}:{run[-1]}" for i, run in enumerate(runs, start=1))
    remedy = Remedy("To count each as one question", "questions", entries)
    items = tuple(name for run in runs for name in run)
    yield Finding("dependent-items", text, Severity.ADVICE, items, (remedy,))


@once
def warnings(analysis: Analysis) -> tuple[Finding, ...]:
    """For an analysis that has a reliability."""
    return (*_careless(analysis), *_speeded(analysis), *_dependent(analysis))
