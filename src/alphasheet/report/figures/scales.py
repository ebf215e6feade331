"""Each scale's figures and scores."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.core.coefficients import ALL_COEFFICIENTS
from alphasheet.core.dimensions import htmt, pair_weights
from alphasheet.core.fit_indices import FitIndices, fit_indices, standardized_loadings
from alphasheet.core.interval import Interval
from alphasheet.core.pairwise import pairwise
from alphasheet.core.sandwich import omega_interval, raw_alpha_interval
from alphasheet.reading.scores import turned_over
from alphasheet.report.analysis import Analysis, noting, once
from alphasheet.report.figures.flags import running_against
from alphasheet.report.figures.headline import reliability
from alphasheet.report.figures.partition import (
    Scale,
    aligned_groups,
    multidimensional,
    questionnaire_scales,
    scales,
    total_scales,
)
from alphasheet.report.figures.students import students
from alphasheet.report.kinds import QUESTIONNAIRE
from alphasheet.wording import shortened

BY_SCALE = {name: entry for name, entry in ALL_COEFFICIENTS.items() if entry.by_scale}
_ENOUGH_ANSWERS = 0.5  # of what the median respondent gave on that scale: the usual half rule


@dataclass(frozen=True, eq=False)
class ScaleFigures:
    name: str
    items: tuple[str, ...]
    scores: Floats  # in the order of the report's students
    n: int  # who have a score
    mean: float
    sd: float
    reliability: Interval  # as the headline would give it for this scale alone
    alpha: Interval = field(default_factory=Interval)
    omega: Interval = field(default_factory=Interval)
    ordinal_alpha: float = math.nan
    guttman_lambda6: float = math.nan
    split_half: float = math.nan
    fit: FitIndices = field(default_factory=FitIndices)  # of one factor
    loadings: Mapping[str, float] = field(default_factory=dict)  # on that factor, standardized
    ave: float = math.nan  # the average variance extracted: their mean square
    is_total: bool = False  # of other scales
    has_blanks: bool = False  # which `reliability` allows for, while alpha and omega are of all the items
    against: tuple[str, ...] = ()
    if_reversed: "ScaleFigures | None" = None  # with `against` turned over
    reasons: tuple[str, ...] = ()  # why some figures are undefined

    @property
    def heading(self) -> str:
        """Of its scores."""
        return shortened(self.name) + (" (not reversed)" if self.against else "")


def reports_each_scale(analysis: Analysis) -> bool:
    """A test's topics get only their reliability, while they measure one thing."""
    return bool(questionnaire_scales(analysis)) or multidimensional(analysis)


@once
def scale_figures(analysis: Analysis) -> tuple[ScaleFigures, ...]:
    if not scales(analysis):
        return ()
    found = []
    reversible = set(analysis.names(running_against(analysis, reversible=True)))  # unlike a wrong key
    for scale in scales(analysis):
        figures = figures_of(analysis, scale, scale.analysis)
        if reports_each_scale(analysis) and reversible.intersection(scale.against):
            figures = replace(
                figures, against=scale.against, if_reversed=figures_of(analysis, scale, scale.aligned)
            )
        found.append(figures)
    against = [item for figures in found for item in figures.against]
    for total in total_scales(analysis):
        figures, scores = figures_of(analysis, total, total.analysis), total.analysis.scores
        if turned := tuple(item for item in against if item in scores.items):
            aligned = figures_of(analysis, total, analysis.as_scale(turned_over(scores, turned)))
            figures = replace(figures, against=turned, if_reversed=aligned)
        found.append(figures)
    return tuple(found)


def figures_of(whole: Analysis, scale: Scale, own: Analysis) -> ScaleFigures:
    """`own` is the scale's analysis, or one of other scores on its items."""
    scores = scale_scores(own)[whole.rows]
    known = scores[~np.isnan(scores)]
    mean, sd = (float(known.mean()), float(known.std(ddof=1))) if len(known) > 1 else (math.nan, math.nan)
    figures = ScaleFigures(scale.name, own.scores.items, scores, len(known), mean, sd, reliability(own))
    more = _coefficients(own) if reports_each_scale(whole) else {}
    has_blanks = not own.given[own.rows].all()
    return replace(figures, is_total=scale in total_scales(whole), has_blanks=has_blanks, **more)


def _coefficients(own: Analysis) -> dict[str, Any]:
    found: dict[str, Any] = {}
    reasons: list[str] = []
    with noting(reasons):
        loadings = standardized_loadings(own.observed)
        found["loadings"] = dict(zip(own.names(own.used), loadings.tolist(), strict=True))
        found["ave"] = float(np.mean(loadings**2))
        found["fit"] = fit_indices(own.observed)
    for name, interval in (("alpha", raw_alpha_interval), ("omega", omega_interval)):
        with noting(reasons):
            found[name] = interval(own.observed, own.confidence)
    for name, entry in BY_SCALE.items():
        with noting(reasons):
            found[name] = entry.compute(own.observed)
    return found | {"reasons": tuple(dict.fromkeys(reasons))}


def scale_scores(own: Analysis) -> Floats:
    """For every row: a respondent's mean answer, or a student's score in points."""
    scores = np.full(len(own.given), np.nan)
    if own.kind is not QUESTIONNAIRE:
        scores[students(own).rows] = students(own).score
        return scores
    answered = own.given.sum(axis=1)
    enough = answered >= _ENOUGH_ANSWERS * np.median(answered[own.rows])
    scores[enough] = np.nanmean(own.scores.values[enough], axis=1)
    return scores


def scale_correlations(figures: Sequence[ScaleFigures]) -> Floats:
    """Between the scale scores, each pair over those who have both."""
    return pairwise(np.column_stack([scale.scores for scale in figures])).matrix()


def heterotrait_ratios(analysis: Analysis) -> Floats:
    """The HTMT of each two `scales`, from Pearson's correlations, with each item turned with its scale."""
    sample = analysis.observed.sample
    correlations = np.nan_to_num(sample.pairs.correlations)
    return np.abs(htmt(correlations, pair_weights(sample), *aligned_groups(analysis)))
