"""How reliable the scores that students are given are, how that was found, and how sure it is."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from alphasheet.core.interval import Interval, with_fewer_cases
from alphasheet.core.scoring.measurement import Method
from alphasheet.errors import UndefinedError
from alphasheet.findings import Finding, Severity
from alphasheet.report import measured
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.flags import Flag, flagged
from alphasheet.report.partition import several
from alphasheet.report.parts import Section
from alphasheet.report.questions import named_parts
from alphasheet.report.sections import coefficients, inflation
from alphasheet.report.sections.advice import advice
from alphasheet.report.waves import waves
from alphasheet.wording import counted, listed, percent, short_names, shown

# The least reliability for each grade, and what scores of that grade are fit for.
_GRADES = (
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
_ACCEPTABLE = 0.7
_FEWEST = 10  # students. With fewer, the interval itself cannot be trusted.
_NEXT_TO_NONE, _MOSTLY_CHANCE = 0.2, 0.5  # lower limits that rule out a verdict, and a firm one
# Each method's name, and why it is used.
_METHODS: dict[Method, tuple[str, str]] = {
    "alpha": ("Cronbach's alpha", "Cronbach's alpha of the points, as Moodle and SPSS give it"),
    "omega": (
        "McDonald's omega",
        "McDonald's omega, since alpha is too low where items carry unequal points",
    ),
    "item response": (
        "an item response model",
        "from an item response model, since students had different items",
    ),
    "one factor": ("a one-factor model", "from a one-factor model, since students had different items"),
    "additive": ("an additive model", "from a model of each student's level and each item's difficulty"),
}


def grade(reliability: float) -> tuple[str, str]:
    """A word for this reliability as it is shown, to two decimals, and what such scores are fit for."""
    return next((word, use) for least, word, use in _GRADES if round(reliability, 2) >= least)


@once
def _found(analysis: Analysis) -> Interval | UndefinedError:
    try:
        found = measured.measurement(analysis).interval(analysis.request.resampling.confidence)
    except UndefinedError as error:
        return error
    if times := waves(analysis):  # a person's rows are not independent, so each person counts once
        return with_fewer_cases(found, found.n_cases - len(times.people) + times.n_people)
    return found


def reliability(analysis: Analysis) -> Interval:
    """The headline, which is NaN where it is undefined."""
    found = _found(analysis)
    return (
        found if isinstance(found, Interval) else Interval(confidence=analysis.request.resampling.confidence)
    )


@once
def doubt(analysis: Analysis) -> str:
    """Why the headline cannot be trusted; "" if it can."""
    result, people = reliability(analysis), f"{analysis.person}s"
    if isinstance(found := _found(analysis), UndefinedError):
        return str(found)
    opening = f"Reliability is {shown(result.estimate)}, but there is no verdict:"
    if math.isnan(result.low):
        return f"{opening} there is too little to say how sure that is."
    if result.n_cases < _FEWEST or (result.low < _NEXT_TO_NONE and result.high >= _ACCEPTABLE):
        if awaits_correction(analysis):
            return f"{opening} it is too uncertain as the scores stand."
        return f"{opening} so few {people} leave it too uncertain. Pool several classes."
    return ""


def verdict(analysis: Analysis) -> str:
    """The headline's grade; "" where it cannot be trusted, or the items measure several things."""
    return "" if doubt(analysis) or several(analysis) else grade(reliability(analysis).estimate)[0]


def awaits_correction(analysis: Analysis) -> bool:
    """Whether something is wrong with the scores, or inflates their reliability."""
    return any(each.severity == Severity.FAULT for each in advice(analysis)) or bool(_warnings(analysis))


def section(analysis: Analysis) -> Section:
    result = reliability(analysis)
    method, sem, mean_total, source = "", math.nan, math.nan, "Undefined here"
    if not math.isnan(result.estimate):
        measurement, unit = measured.measurement(analysis), measured.unit(analysis)
        method, sem, mean_total = (
            measurement.method,
            measurement.error / unit,
            measurement.totals.mean() / unit,
        )
        role = "The figure to quote" if verdict(analysis) else "Not one to quote"
        source = f"{role} ({_METHODS[measurement.method][0]})"
    rows = [
        ("Reliability", result, source),
        *coefficients.rows(analysis),
        ("Mean correlation", analysis.best.mean_correlation, "How well two items agree"),
        ("Reliability as taken", result.estimate, f"The same, at {analysis.mean_answered:.3g} items each"),
        ("Mean total", mean_total, "Over all items, in points"),
        ("Error of measurement", sem, "Typical error of a total over all items"),
    ]
    table = coefficients.figures_table("figures", "Figures", result.confidence, rows)
    fields: dict[str, object] = {
        "method": method,
        "verdict": verdict(analysis),
        "reliability": result,
        "reliability_as_taken": result.estimate,
        "sem": sem,
        "mean_total": float(mean_total),
    }
    if not math.isnan(result.estimate):
        fields |= {"careless": inflation.careless(analysis), "speeded": inflation.speeded(analysis)}
    marked = replace(table, marks={(0, None): "key"}) if verdict(analysis) else table
    return Section(fields, (*_findings(analysis), *_notes(analysis)), (marked,))


def of_unlinked(analysis: Analysis) -> Section:
    each = listed(
        f"{shown(reliability(part).estimate)} in Group {i}" for i, (_, part) in enumerate(analysis.parts, 1)
    )
    why = str(analysis.unlinked)
    if analysis.scores.kind == "markers":
        why = "Too few scripts link the markers, so their marks have no single reliability."
    return Section(
        findings=(
            Finding("no-verdict", why, Severity.VERDICT),
            Finding("parts", f"Taken alone, their reliability is {each}.", Severity.VERDICT),
        )
    )


def _warnings(analysis: Analysis) -> tuple[Finding, ...]:
    return () if math.isnan(reliability(analysis).estimate) else inflation.warnings(analysis)


def _findings(analysis: Analysis) -> Iterator[Finding]:
    yield from _warnings(analysis)
    if several(analysis):
        return
    if why := doubt(analysis):
        yield Finding("no-verdict", why, Severity.VERDICT)
    else:
        yield Finding("reliability", _how_reliable(analysis), Severity.VERDICT)
    if not math.isnan(reliability(analysis).low):
        yield Finding("precision", f"{_how_sure(analysis)} {_how_found(analysis)}", Severity.VERDICT)


def _how_reliable(analysis: Analysis) -> str:
    """It says what the scores are fit for only when nothing else in the summary speaks against that."""
    result = reliability(analysis)
    word, use = grade(result.estimate)
    if awaits_correction(analysis):
        return f"As the scores stand, reliability is {shown(result.estimate)}, which is {word}."
    if result.low < _MOSTLY_CHANCE and result.estimate >= _ACCEPTABLE:
        use = "Take that as a first impression."
    elif analysis.scores.kind == "questionnaire":
        use = ""
    elif result.estimate >= _ACCEPTABLE and len(flagged(analysis, Flag.AGAINST, Flag.WEAK)):
        use = "That is for the total, although some items do not help it."
    return f"Reliability is {shown(result.estimate)}, which is {word}. {use}".strip()


def _how_sure(analysis: Analysis) -> str:
    result = reliability(analysis)
    span = f"between {shown(result.low)} and" if result.low >= 0 else "anywhere up to"
    return (
        f"With {counted(result.n_cases, analysis.person)}, the true figure is likely to lie {span} "
        f"{shown(result.high)} ({percent(result.confidence)} interval)."
    )


def _how_found(analysis: Analysis) -> str:
    found = measured.units(analysis)
    how = _METHODS[found.method][1].replace("student", analysis.person)
    if analysis.scores.kind == "markers":
        how = how if found.classical else "from a model of each student's level and each marker's severity"
        return f"It is that of the adjusted mark: {how}."
    k, by_question = len(found.paper.counts), found is not measured.measurement(analysis)
    if found.paper.complete and by_question:
        return f"It is {_METHODS[found.method][0]} of the totals of the {k:,} questions, not of their parts."
    if found.paper.complete:
        return f"It is {how}."
    what = "whole questions" if by_question else "items"
    length = f"for the {found.paper.length:.3g} {what} of {k:,} that each answered on average"
    unexplained = analysis.scores.unexplained
    if unexplained is not None and unexplained.any():
        return f"It is from {_METHODS[found.method][0]}, {length}, leaving the blanks out."
    return f"It is {_METHODS[found.method][0] if found.classical else how}, {length}."


def _of_parts(analysis: Analysis) -> Iterator[Finding]:
    parts = [each for each in named_parts(analysis) if len(each) > 1]
    if not parts or math.isnan(reliability(analysis).estimate):
        return
    if measured.units(analysis) is not measured.measurement(analysis):
        spans = (" to ".join(short_names((each[0], each[-1]), analysis.scores.items)) for each in parts)
        text = (
            f"The parts of a question or passage share their luck, so each counts once: {listed(spans, 4)}."
        )
        with suppress(UndefinedError):
            text += f" Taken one by one, they would give {shown(measured.by_item(analysis).reliability)}."
        yield Finding("question-parts", text)
    elif len(parts) == 1:
        text = "All the items are parts of one question, so the reliability holds for that question alone."
        yield Finding("one-question", text)


def _notes(analysis: Analysis) -> Iterator[Finding]:
    yield from _of_parts(analysis)
    if analysis.best.method == "ml":
        pairwise_alpha = coefficients.values(analysis)["sparse_alpha"].estimate
        here = "" if math.isnan(pairwise_alpha) else f" ({shown(pairwise_alpha)} here)"
        yield Finding(
            "adaptive",
            f"Stronger and weaker {analysis.person}s had different items. That distorts the sparse alpha"
            f"{here}, so the correlations and the item figures come from a model.",
        )
