"""How reliable the test is, and how sure that is."""

import math
import statistics
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from alphasheet.core.alpha import step_up
from alphasheet.core.coefficients import COEFFICIENTS
from alphasheet.core.interval import Interval
from alphasheet.errors import UndefinedError
from alphasheet.findings import Finding, Severity
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.partition import several
from alphasheet.report.parts import Section
from alphasheet.report.sections import coefficients
from alphasheet.report.sections.design import design
from alphasheet.wording import counted, listed, named, percent, shown

# The least reliability for each grade, and what a test of that grade is fit for.
_GRADES = (
    (0.9, "excellent", "The scores are precise enough for important decisions about single students."),
    (0.8, "good", "The scores rank students dependably."),
    (0.7, "acceptable", "The scores will do for classroom use and for comparing groups."),
    (0.6, "doubtful", "Use the scores together with other evidence about a student."),
    (0.0, "poor", "Much of the difference between students' scores is chance."),
    (-math.inf, "below zero", "The items contradict each other, so their total means little."),
)
_WIDE = 0.3
_TOO_FEW_PER_PAIR = 5
_CLEAR_GAP = 0.05  # between two reliabilities


def grade(reliability: float) -> tuple[str, str]:
    """A word for this reliability as it is shown, to two decimals, and what such a test is fit for."""
    return next((word, use) for least, word, use in _GRADES if round(reliability, 2) >= least)


@once
def reliability(analysis: Analysis) -> Interval:
    return coefficients.interval(analysis, analysis.best, "alpha")


def as_taken(analysis: Analysis) -> float:
    if math.isnan(reliability(analysis).estimate):
        return math.nan
    return float(step_up(analysis.best.mean_correlation, _length(analysis)))


def _length(analysis: Analysis) -> float:
    sample = analysis.best.sample
    return float(sample.pairs.counts.trace() / len(sample.rows))


def section(analysis: Analysis) -> Section:
    result, best, found = reliability(analysis), analysis.best, coefficients.values(analysis)
    sem = best.error_of_total() * math.sqrt(best.sample.k / _length(analysis))
    mean_total = float(np.nansum(analysis.pairs.means) + (best.means - analysis.observed.means).sum())
    source = "one-factor model" if best.method == "ml" else "sparse alpha"
    rows = [
        ("Reliability", result, f"The figure to quote ({source})"),
        *((each.title, found[name], each.meaning) for name, each in COEFFICIENTS.items()),
        ("Mean correlation", best.mean_correlation, "How well two items agree"),
        ("Reliability as taken", as_taken(analysis), f"At {analysis.mean_answered:.3g} items a student"),
        ("Mean total", mean_total, "Over all items, in points"),
        ("Error of measurement", sem, "Typical error of a score, in points"),
    ]
    table = coefficients.figures_table("figures", "Figures", result.confidence, rows)
    fields = {
        "method": best.method,
        "reliability": result,
        "reliability_as_taken": as_taken(analysis),
        "sem": sem,
        "mean_total": mean_total,
    }
    return Section(fields, tuple(_verdict(analysis)), (replace(table, marks={(0, None): "key"}),))


def of_unlinked(analysis: Analysis) -> Section:
    each = listed(
        f"{shown(reliability(part).estimate)} in Group {i}" for i, (_, part) in enumerate(analysis.parts, 1)
    )
    return Section(
        findings=(
            Finding("no-verdict", str(analysis.unlinked), Severity.VERDICT),
            Finding("parts", f"Taken alone, their reliability is {each}.", Severity.VERDICT),
        )
    )


def _verdict(analysis: Analysis) -> Iterator[Finding]:
    if several(analysis):  # each scale has its own
        return
    try:
        analysis.best.alpha()
    except UndefinedError as error:
        yield Finding("no-verdict", str(error), Severity.VERDICT)
        return
    yield from (Finding("reliability", text, Severity.VERDICT) for text in _how_reliable(analysis))
    yield Finding("precision", _how_sure(analysis), Severity.VERDICT)
    if analysis.best.method == "ml":
        pairwise_alpha = coefficients.values(analysis)["sparse_alpha"].estimate
        yield Finding(
            "adaptive",
            "Which items a student got depended on their other scores, as in an adaptive test. That distorts "
            f"the sparse alpha ({shown(pairwise_alpha)} here), so the reliability and the other figures come "
            "from a one-factor model, fitted by maximum likelihood.",
        )


def _how_reliable(analysis: Analysis) -> Iterator[str]:
    result = reliability(analysis)
    word, taken = grade(result.estimate)[0], as_taken(analysis)
    use = grade(taken)[1] if result.low >= 0.5 or taken < 0.7 else "Take that as a first impression."
    sds = dict(zip(analysis.names(analysis.used), analysis.pairs.sds[analysis.used].tolist(), strict=True))
    usual = statistics.median_low(sds.values())
    heavy = [name for name, sd in sds.items() if sd > 3 * usual]
    found = coefficients.values(analysis)
    of_points = found["cronbach_alpha" if math.isnan(found["omega"]) else "omega"]
    if heavy and of_points < result.estimate - _CLEAR_GAP:
        use = (
            f"That is with all items weighing the same. The total of points rests mostly on {named(heavy)}, "
            f"and reaches only {shown(of_points)}."
        )
    if analysis.mean_answered >= 0.9 * len(analysis.used):
        yield f"Reliability is {shown(result.estimate)}, which is {word}. {use}"
    else:
        yield (
            f"Reliability is {shown(result.estimate)} for all {len(analysis.used):,} items "
            f"together, which is {word}."
        )
        yield (
            f"Students answered {analysis.mean_answered:.3g} of them on average, and at that length it is "
            f"{shown(taken)}. {use}"
        )


def _how_sure(analysis: Analysis) -> str:
    result, per_pair = reliability(analysis), design(analysis).median_per_pair
    size = f"With {counted(len(analysis.rows), 'student')} and {counted(len(analysis.used), 'item')}"
    if math.isnan(result.low):
        return f"{size}, there is too little to say how sure that is."
    span = f"between {shown(result.low)} and" if result.low >= 0 else "anywhere up to"
    level = percent(result.confidence)
    sentence = f"{size}, the true figure is likely to lie {span} {shown(result.high)} ({level} interval)."
    if per_pair < min(_TOO_FEW_PER_PAIR, len(analysis.rows) / 2):
        return (
            f"{sentence} But most pairs of items share only {per_pair} students or so, too "
            "few to trust these ranges."
        )
    return sentence + " That is a wide range, and more students would narrow it." * (
        result.high - result.low > _WIDE
    )
