"""The named coefficients, with their intervals."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.core.bootstrap import Resampling
from alphasheet.core.coefficients import COEFFICIENTS
from alphasheet.core.estimates import Estimates, ModelEstimates, Statistic
from alphasheet.core.influence import approximate_replicates
from alphasheet.core.interval import Interval
from alphasheet.core.links import linked_groups
from alphasheet.core.resamples import seconds_per_resample
from alphasheet.report.analysis import Analysis, noting, once

_SLOW = 0.5  # seconds of resampling, beyond which a report no longer feels immediate
_REFITS = 200  # Marinoiu's number of resamples, for a model that has to be fitted again to each
_NO_LINKS = (
    "No correlation links some items to the rest, so the sparse alpha is undefined, as is any figure that "
    "does not come from a model."
)


@once
def is_approximated(analysis: Analysis) -> bool:
    seconds = seconds_per_resample(analysis.observed.sample.given)
    return analysis.request.resampling.n_resamples * seconds > _SLOW


@once
def _replicates(analysis: Analysis) -> Floats:
    """One set of resamples serves both statistics, unless the eigen ratio is a model's."""
    if is_approximated(analysis):
        return approximate_replicates(analysis.observed)
    statistic: Statistic = "eigen ratio" if analysis.best is analysis.observed else "alpha"
    return analysis.observed.replicates(analysis.request.resampling, statistic)


def _interval(analysis: Analysis, estimates: Estimates, statistic: Statistic) -> Interval:
    plan = analysis.request.resampling
    if estimates is analysis.observed:
        found = estimates.interval(statistic, plan, _replicates(analysis))
        return replace(found, n_resamples=0, n_undefined=0) if is_approximated(analysis) else found
    if type(estimates) is ModelEstimates and plan.n_resamples == Resampling().n_resamples:
        plan = replace(plan, n_resamples=_REFITS)
    return estimates.interval(statistic, plan)


@once
def coefficients(analysis: Analysis) -> tuple[dict[str, Any], list[str]]:
    """Each one by its name, and why some are undefined. One that has no interval keeps its estimate."""
    values: dict[str, Any] = {}
    reasons: list[str] = []
    # Students in common are enough for a model, but not for a figure that is made of correlations.
    if lacks_links := len(linked_groups(~np.isnan(analysis.observed.correlations))) > 1:
        reasons.append(_NO_LINKS)
    for name, coefficient in COEFFICIENTS.items():
        estimates = analysis.best if coefficient.follows_model else analysis.observed
        estimate = math.nan
        if not lacks_links or coefficient.by_model or estimates is not analysis.observed:
            with noting(reasons):
                estimate = coefficient.compute(estimates)
        values[name] = estimate
        if coefficient.resampled:
            values[name] = Interval(
                estimate, confidence=analysis.confidence, n_cases=len(estimates.sample.rows)
            )
        if coefficient.resampled and not math.isnan(estimate):
            with noting(reasons):
                values[name] = _interval(analysis, estimates, coefficient.resampled)
    return values, reasons
