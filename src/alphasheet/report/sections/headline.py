"""How reliable the scores that students are given are, how that was found, and how sure it is."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress

from alphasheet.errors import UndefinedError
from alphasheet.findings import Finding, Severity
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures import measured
from alphasheet.report.figures.flags import Flag, flagged
from alphasheet.report.figures.headline import (
    ACCEPTABLE,
    METHOD_NAMES,
    awaits_correction,
    is_uncertain,
    mean_and_error,
    reliability,
    verdict,
    verdict_words,
    why_undefined,
)
from alphasheet.report.figures.partition import multidimensional
from alphasheet.report.figures.questions import named_parts
from alphasheet.report.parts import Section
from alphasheet.report.phrases import spans
from alphasheet.wording import counted, percent, shown

_MOSTLY_CHANCE = 0.5  # a verdict is only a first impression if the interval reaches below this
_WHY_USED = {
    "alpha": "Cronbach's alpha of the points, as Moodle and SPSS give it",
    "omega": "McDonald's omega, since alpha is too low where items carry unequal points",
    "item response": "from an item response model, since students had different items",
    "one factor": "from a one-factor model, since students had different items",
    "additive": "from a model of each student's level and each item's difficulty",
}
_Sentence = Callable[[Analysis], str]


def of_a_test(analysis: Analysis) -> Section:
    return _section(analysis, _fit_for, _how_found)


def of_a_questionnaire(analysis: Analysis) -> Section:
    return _section(analysis, lambda _: "", _how_found)  # its scores decide nothing about anyone


def of_markers(analysis: Analysis) -> Section:
    return _section(analysis, _fit_for, _how_adjusted)


def _section(analysis: Analysis, fit_for: _Sentence, how_found: _Sentence) -> Section:
    result, (mean, error) = reliability(analysis), mean_and_error(analysis)
    fields = {
        "method": "" if math.isnan(result.estimate) else measured.measurement(analysis).method,
        "verdict": verdict(analysis),
        "reliability": result,
        "reliability_as_taken": result.estimate,
        "sem": error,
        "mean_total": mean,
    }
    return Section(fields, (*_verdicts(analysis, fit_for, how_found), *_of_parts(analysis)))


def _verdicts(analysis: Analysis, fit_for: _Sentence, how_found: _Sentence) -> Iterator[Finding]:
    if multidimensional(analysis):  # then each scale has its own
        return
    if is_uncertain(analysis):
        yield Finding("no-verdict", why_undefined(analysis) or _why_uncertain(analysis), Severity.VERDICT)
    else:
        yield Finding("reliability", _how_reliable(analysis, fit_for), Severity.VERDICT)
    if not math.isnan(reliability(analysis).low):
        yield Finding("precision", f"{_how_sure(analysis)} {how_found(analysis)}", Severity.VERDICT)


def _why_uncertain(analysis: Analysis) -> str:
    opening = f"Reliability is {shown(reliability(analysis).estimate)}, but there is no verdict:"
    if math.isnan(reliability(analysis).low):
        return f"{opening} there is too little to say how sure that is."
    if awaits_correction(analysis):
        return f"{opening} it is too uncertain as the scores stand."
    return f"{opening} so few {analysis.person}s leave it too uncertain. {analysis.kind.more_data}."


def _how_reliable(analysis: Analysis, fit_for: _Sentence) -> str:
    """It says what the scores are fit for only when nothing else in the summary speaks against that."""
    result = reliability(analysis)
    figure = f"{shown(result.estimate)}, which is {verdict(analysis)}"
    if awaits_correction(analysis):
        return f"As the scores stand, reliability is {figure}."
    if result.low < _MOSTLY_CHANCE and result.estimate >= ACCEPTABLE:
        return f"Reliability is {figure}. Take that as a first impression."
    return f"Reliability is {figure}. {fit_for(analysis)}".strip()


def _fit_for(analysis: Analysis) -> str:
    estimate = reliability(analysis).estimate
    if estimate >= ACCEPTABLE and len(flagged(analysis, Flag.AGAINST, Flag.WEAK)):
        return "That is for the total, although some items do not help it."
    return verdict_words(estimate)[1]


def _how_sure(analysis: Analysis) -> str:
    result = reliability(analysis)
    span = f"between {shown(result.low)} and" if result.low >= 0 else "anywhere up to"
    return (
        f"With {counted(result.n_cases, analysis.person)}, the true figure is likely to lie {span} "
        f"{shown(result.high)} ({percent(result.confidence)} interval)."
    )


def _how_adjusted(analysis: Analysis) -> str:
    found, how = measured.units(analysis), "from a model of each student's level and each marker's severity"
    if found.classical:
        how = f"{METHOD_NAMES[found.method]}, with each marker as an item"
    return f"It is that of the adjusted mark: {how}."


def _how_found(analysis: Analysis) -> str:
    found = measured.units(analysis)
    name, how = METHOD_NAMES[found.method], _WHY_USED[found.method].replace("student", analysis.person)
    k, by_question = len(found.paper.counts), measured.is_regrouped(analysis)
    had_all = f"{found.paper.length:.3g}" == f"{k:.3g}" and found.classical
    if had_all and by_question:
        return f"It is {name} of the totals of the {k:,} questions, not of their parts."
    if had_all:
        return f"It is {how}."
    what = "whole questions" if by_question else "items"
    length = f"for the {found.paper.length:.3g} {what} of {k:,} that each answered on average"
    unexplained = analysis.scores.unexplained
    if unexplained is not None and unexplained.any():
        return f"It is from {name}, {length}, leaving the blanks out."
    return f"It is {name if found.classical else how}, {length}."


def _of_parts(analysis: Analysis) -> Iterator[Finding]:
    parts = [each for each in named_parts(analysis) if len(each) > 1]
    if not parts or math.isnan(reliability(analysis).estimate):
        return
    if measured.is_regrouped(analysis):
        which = spans(analysis, parts, 4)
        text = f"Parts tend to go right or wrong together, so each question or passage counts once: {which}."
        with suppress(UndefinedError):
            text += f" Taken one by one, they would give {shown(measured.by_item(analysis).reliability)}."
        yield Finding("question-parts", text)
    elif len(parts) == 1:
        text = "All the items are parts of one question, so the reliability holds for that question alone."
        yield Finding("one-question", text)
