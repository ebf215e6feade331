"""What makes a reliability too high: items that share their luck, a lack of time, and careless answers."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from alphasheet.arrays import Ints
from alphasheet.core.speededness import NEARLY_ALL
from alphasheet.core.straightlining import straightliners
from alphasheet.errors import UndefinedError
from alphasheet.reading.scores import Scores, as_answered
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.figures import measured
from alphasheet.report.figures.questions import dependence, named_parts
from alphasheet.report.kinds import QUESTIONNAIRE, TEST, TableKind

_FALL_THAT_MATTERS = 0.03  # the bias that the headline is held to where its assumptions are met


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


@dataclass(frozen=True)
class Passages:
    runs: list[tuple[str, ...]]  # of neighbouring items that have more in common than the test explains
    reliability: float  # with each run as one question


Inflation = Careless | Speeded | Passages


@once
def _straightliners(analysis: Analysis) -> tuple[Ints, float]:
    """Their rows, and how many would give one answer throughout in earnest."""
    return straightliners(as_answered(analysis.scores).values)


def reliability_in_earnest(analysis: Analysis, columns: Ints | None = None) -> float:
    """Of all the items or of some, without those who gave one answer throughout."""
    rows = np.isin(np.arange(len(analysis.given)), _straightliners(analysis)[0])
    scores = analysis.scores_without(rows[:, None])
    return _reliability(scores if columns is None else scores.take_items(columns))


def careless(analysis: Analysis) -> Careless | None:
    rows, expected = _straightliners(analysis)
    if not len(rows):
        return None
    return Careless(len(rows), expected, reliability_in_earnest(analysis))


def speeded(analysis: Analysis) -> Speeded | None:
    if not measured.is_speeded(analysis):
        return None
    ends, columns = measured.reached(analysis), measured.columns(analysis)
    length = int(np.quantile(ends, 1 - NEARLY_ALL, method="lower"))
    reliability = _reliability(analysis.scores.take_items(columns[:length]))
    return Speeded(int(np.count_nonzero(ends < len(columns))), length, reliability)


def passages(analysis: Analysis) -> Passages | None:
    """Topics in a row look the same as passages do, so the grouping is offered and not made."""
    if named_parts(analysis) or analysis.observed.adaptive:
        return None
    if not ((found := dependence(analysis)) and (positions := found.runs())):
        return None
    runs = [analysis.names(analysis.used[run]) for run in positions]
    grouped = _reliability(replace(analysis.scores, questions={run[0]: run for run in runs}))
    matters = grouped < measured.measurement(analysis).reliability - _FALL_THAT_MATTERS
    return Passages(runs, grouped) if matters else None


_CHECKS: dict[TableKind, Sequence[Callable[[Analysis], Inflation | None]]] = {
    TEST: (speeded, passages),
    QUESTIONNAIRE: (careless,),
}


@once
def inflation(analysis: Analysis) -> Inflation | None:
    """The first that is found."""
    return next(filter(None, (check(analysis) for check in _CHECKS.get(analysis.kind, ()))), None)
