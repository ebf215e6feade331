"""The named coefficients, side by side."""

import math
from collections.abc import Sequence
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
from alphasheet.wording import listed, percent

_SLOW = 0.5  # seconds of resampling, beyond which a report no longer feels immediate
_REFITS = 200  # Marinoiu's number of resamples, for a model that has to be fitted again to each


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


def figures_table(
    key: str, title: str, confidence: float, rows: Sequence[tuple[str, float | Interval, str]]
) -> Table:
    """Each row is a figure's name, its value with or without an interval, and its meaning."""
    results = [value if isinstance(value, Interval) else Interval(value) for _, value, _ in rows]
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
    )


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
    return Section(
        {"coefficients": found, "mean_correlation": analysis.best.mean_correlation}, tuple(findings)
    )
