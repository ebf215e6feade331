"""The headline: how reliable the scores that students are given are, and whether that can be trusted."""

import math

from alphasheet.core.interval import Interval, with_fewer_cases
from alphasheet.core.scoring.measurement import Method
from alphasheet.errors import UndefinedError
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.figures import measured
from alphasheet.report.figures.flags import Flag, flagged, totals_among_items
from alphasheet.report.figures.inflation import inflation
from alphasheet.report.figures.outliers import wild_scores
from alphasheet.report.figures.partition import multidimensional
from alphasheet.report.figures.waves import waves

# The least reliability for each verdict, and what such scores are fit for.
_VERDICTS = (
    (0.9, "excellent", "The scores are precise enough for important decisions about single students."),
    (0.8, "good", "The scores rank students dependably."),
    (
        0.7,
        "acceptable",
        "The scores will do for comparing groups, and for decisions that can be put right later.",
    ),
    (0.6, "doubtful", "Use the scores together with other evidence about a student."),
    (0.0, "poor", "Much of the difference between students' scores is chance."),
    (-math.inf, "below zero", "The items contradict each other, so their total means little."),
)
ACCEPTABLE = 0.7
_FEWEST = 10  # students. With fewer, the interval itself cannot be trusted.
_LEAST_RELIABILITY = 0.005  # shown as 0.00, from which no length follows
_NEXT_TO_NONE = 0.2  # an interval that runs from below this to an acceptable figure allows no verdict
METHOD_NAMES: dict[Method, str] = {
    "alpha": "Cronbach's alpha",
    "omega": "McDonald's omega",
    "item response": "an item response model",
    "one factor": "a one-factor model",
    "additive": "an additive model",
}
TARGETS = (0.7, 0.8, 0.9)  # the reliabilities for which the length needed is given


def verdict_words(reliability: float) -> tuple[str, str]:
    """A word for this reliability as it is shown, to two decimals, and what such scores are fit for."""
    return next((word, use) for least, word, use in _VERDICTS if round(reliability, 2) >= least)


@once
def _interval(analysis: Analysis) -> Interval | UndefinedError:
    try:
        found = measured.measurement(analysis).interval(analysis.confidence)
    except UndefinedError as error:
        return error
    if times := waves(analysis):  # a person's rows are not independent, so each person counts once
        return with_fewer_cases(found, found.n_cases - len(times.people) + times.n_people)
    return found


def reliability(analysis: Analysis) -> Interval:
    """The headline, which is NaN where it is undefined."""
    found = _interval(analysis)
    return found if isinstance(found, Interval) else Interval(confidence=analysis.confidence)


def why_undefined(analysis: Analysis) -> str:
    """Empty if there is a headline."""
    return str(found) if isinstance(found := _interval(analysis), UndefinedError) else ""


def is_uncertain(analysis: Analysis) -> bool:
    """Whether the headline cannot be trusted."""
    result = reliability(analysis)
    is_wide = result.low < _NEXT_TO_NONE and result.high >= ACCEPTABLE
    return math.isnan(result.low) or result.n_cases < _FEWEST or is_wide


def verdict(analysis: Analysis) -> str:
    """The word for the headline; "" where it cannot be trusted, or the items measure several things."""
    if is_uncertain(analysis) or multidimensional(analysis):
        return ""
    return verdict_words(reliability(analysis).estimate)[0]


def awaits_correction(analysis: Analysis) -> bool:
    """Whether something is wrong with the scores, or inflates a headline that they have."""
    has_fault = len(flagged(analysis, Flag.WRONG_KEY, Flag.AGAINST)) or wild_scores(analysis)
    return bool(has_fault or totals_among_items(analysis) or inflation(analysis))


def mean_and_error(analysis: Analysis) -> tuple[float, float]:
    """The mean score over all items, and its standard error of measurement."""
    if math.isnan(reliability(analysis).estimate):
        return math.nan, math.nan
    mean = measured.measurement(analysis).totals.mean() / measured.scoring(analysis).divisor(analysis)
    return float(mean), measured.error(analysis)


def items_needed(analysis: Analysis) -> dict[float, int]:
    """For each student to answer, by target."""
    if not reliability(analysis).estimate >= _LEAST_RELIABILITY:
        return {}
    return {target: measured.measurement(analysis).items_needed(target) for target in TARGETS}
