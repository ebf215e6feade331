"""The named coefficients, side by side."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.core.bootstrap import Resampling
from alphasheet.core.coefficients import COEFFICIENTS, Coefficient
from alphasheet.core.estimates import Estimates, ItemResponseEstimates, ModelEstimates, Statistic
from alphasheet.core.influence import approximate_replicates
from alphasheet.core.interval import Interval
from alphasheet.core.links import linked_groups
from alphasheet.core.resamples import seconds_per_resample
from alphasheet.errors import UndefinedError
from alphasheet.findings import Finding, Severity
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.parts import Column, Section, Table
from alphasheet.report.sections.design import FEW_PER_PAIR, design
from alphasheet.wording import counted, listed, percent

_SLOW = 0.5  # seconds of resampling, beyond which a report no longer feels immediate
_REFITS = 200  # Marinoiu's number of resamples, for a model that has to be fitted again to each
_OF_THE_PAPERS = ("sparse_alpha", "eigen_ratio")
# The figures that are shown only if they differ from the headline, by more than its last digit.
_OTHER_RELIABILITIES = (
    *(COEFFICIENTS[name].title for name in ("cronbach_alpha", "ml_alpha", "omega")),
    "Reliability as taken",
)
_LAST_DIGIT = 0.01

Row = tuple[str, float | Interval, str]  # a figure's name, its value or its interval, and its meaning


@once
def _is_approximated(analysis: Analysis) -> bool:
    seconds = seconds_per_resample(analysis.observed.sample.given)
    return analysis.request.resampling.n_resamples * seconds > _SLOW


@once
def _replicates(analysis: Analysis) -> Floats:
    """One set of resamples serves both statistics, unless the eigen ratio is a model's."""
    if _is_approximated(analysis):
        return approximate_replicates(analysis.observed)
    statistic: Statistic = "eigen ratio" if analysis.best is analysis.observed else "alpha"
    return analysis.observed.replicates(analysis.request.resampling, statistic)


def interval(analysis: Analysis, estimates: Estimates, statistic: Statistic) -> Interval:
    """Where there is no interval, the estimate stands alone."""
    plan = analysis.request.resampling
    try:
        if estimates is analysis.observed:
            found = estimates.interval(statistic, plan, _replicates(analysis))
            return replace(found, n_resamples=0, n_undefined=0) if _is_approximated(analysis) else found
        if type(estimates) is ModelEstimates and plan.n_resamples == Resampling().n_resamples:
            plan = replace(plan, n_resamples=_REFITS)
        return estimates.interval(statistic, plan)
    except UndefinedError as error:
        analysis.undefined(str(error))
        estimate = analysis.attempt(estimates.alpha if statistic == "alpha" else estimates.eigen_ratio)
        return Interval(estimate, confidence=plan.confidence, n_cases=len(estimates.sample.rows))


@once
def _lacks_links(analysis: Analysis) -> bool:
    """Students in common are enough for a model, but not for a figure that is made of correlations."""
    if unlinked := len(linked_groups(~np.isnan(analysis.observed.correlations))) > 1:
        analysis.undefined(
            "No correlation links some items to the rest, so the sparse alpha is undefined, as is any figure "
            "that does not come from a model."
        )
    return unlinked


def _value(analysis: Analysis, coefficient: Coefficient) -> float | Interval:
    estimates = analysis.best if coefficient.follows_model else analysis.observed
    if estimates is analysis.observed and not coefficient.by_model and _lacks_links(analysis):
        confidence = analysis.request.resampling.confidence
        return Interval(confidence=confidence) if coefficient.resampled else math.nan
    if coefficient.resampled:
        return interval(analysis, estimates, coefficient.resampled)
    return analysis.attempt(coefficient.compute, estimates)


@once
def values(analysis: Analysis) -> dict[str, Any]:
    return {name: _value(analysis, coefficient) for name, coefficient in COEFFICIENTS.items()}


def _meaning(analysis: Analysis, coefficient: Coefficient) -> str:
    """With why the figure is not the one that its formula gives for the same cells."""
    scores, reasons = analysis.scores, []
    if scores.skipped is not None and scores.skipped.any():
        reasons.append("counts blanks as 0")
    if scores.reversed:
        reasons.append(f"has {counted(len(scores.reversed), 'item')} reversed")
    if scores.changes or scores.credited:
        reasons.append("is after rescoring")
    if coefficient.follows_model and analysis.best is not analysis.observed:
        reasons.append("is from a model, as stronger and weaker students had different items")
    if not reasons:
        return coefficient.meaning
    return f"{coefficient.meaning}. Unlike {coefficient.formula}, it {listed(reasons)}"


def rows(analysis: Analysis, names: Iterable[str] = COEFFICIENTS) -> list[Row]:
    found = values(analysis)
    return [(COEFFICIENTS[name].title, found[name], _meaning(analysis, COEFFICIENTS[name])) for name in names]


def figures_table(key: str, title: str, confidence: float, rows: Sequence[Row]) -> Table:
    """The first row is the headline."""
    results = [value if isinstance(value, Interval) else Interval(value) for _, value, _ in rows]
    repeats = frozenset(
        i
        for i, (name, _, _) in enumerate(rows)
        if name in _OTHER_RELIABILITIES and abs(results[i].estimate - results[0].estimate) <= _LAST_DIGIT
    )
    parts = {"estimate": "Value", "low": "Low", "high": "High", "se": "SE"}
    return Table(
        key,
        title,
        f"Low and high are the {percent(confidence)} interval.",
        (
            Column("figure", "Figure", [name for name, _, _ in rows]),
            *(
                Column(part, heading, [getattr(each, part) for each in results], 3 if part == "se" else 2)
                for part, heading in parts.items()
            ),
            Column("meaning", "Meaning", [meaning for _, _, meaning in rows]),
        ),
        repeats=repeats,
    )


def _summary_table(analysis: Analysis) -> Table:
    confidence = analysis.request.resampling.confidence
    table = figures_table("coefficients", "Coefficients", confidence, rows(analysis, _OF_THE_PAPERS))
    columns = tuple(column for column in table.columns if column.key != "se")
    return replace(table, columns=columns, place="summary", excerpt_of="figures")


def section(analysis: Analysis) -> Section:
    found, observed = values(analysis), analysis.observed
    findings = []
    if _is_approximated(analysis):
        which = "the sparse alpha" + (" and the eigen ratio" if analysis.best is observed else "")
        text = f"Resampling this table is slow, so each row's influence gives the interval of {which}."
        findings.append(Finding("interval-approximated", text, Severity.DETAIL))
    if 0 < (refits := found["eigen_ratio"].n_resamples) < analysis.request.resampling.n_resamples:
        text = f"The eigen ratio's interval is from {refits} resamples, since the model is fitted to each."
        findings.append(Finding("interval-refitted", text, Severity.DETAIL))
    if (per_pair := design(analysis).median_per_pair) < min(FEW_PER_PAIR, len(analysis.rows) / 2):
        columns = "markers" if analysis.scores.kind == "markers" else "items"
        text = (
            f"Most pairs of {columns} share only {per_pair} {analysis.person}s or so. That biases the sparse "
            "alpha and the eigen ratio, and leaves too few to trust their intervals."
        )
        findings.append(Finding("coefficients-thin", text, Severity.DETAIL))
    from_lines = not isinstance(analysis.best, ItemResponseEstimates) and not math.isnan(found["omega"])
    if from_lines and observed.fit.without_error.any():
        names = analysis.names(observed.sample.items[observed.fit.without_error])
        text = (
            f"The one-factor model finds no error at all in {listed(names)} (a uniqueness at zero). That "
            "happens with few students or with items that repeat each other, so take omega and the ML alpha "
            "with care."
        )
        findings.append(Finding("zero-uniqueness", text, items=names))
    fields = {"coefficients": found, "mean_correlation": analysis.best.mean_correlation}
    return Section(fields, tuple(findings), (_summary_table(analysis),))
