"""Each scale's figures and scores."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.core.coefficients import ALL_COEFFICIENTS
from alphasheet.core.dimensions import htmt, pair_weights
from alphasheet.core.estimates import Estimates
from alphasheet.core.fit_indices import FitIndices, fit_indices, standardized_loadings
from alphasheet.core.interval import Interval
from alphasheet.core.pairwise import pairwise
from alphasheet.core.sandwich import omega_interval, raw_alpha_interval
from alphasheet.errors import UndefinedError
from alphasheet.reading.scores import turned_over
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.partition import Scale, keyed_groups, scales, several, total_scales, undivided
from alphasheet.report.parts import Column, Section, Table
from alphasheet.report.sections.advice import advice
from alphasheet.report.sections.headline import reliability
from alphasheet.report.sections.students import students
from alphasheet.wording import shortened

BY_SCALE = {name: entry for name, entry in ALL_COEFFICIENTS.items() if entry.by_scale}
LONGEST_NAME = 30  # of an item or a scale, in a sentence or a heading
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
    against: tuple[str, ...] = ()
    if_reversed: "ScaleFigures | None" = None  # with `against` turned over

    @property
    def heading(self) -> str:
        """Of its scores."""
        return shortened(self.name, LONGEST_NAME) + (" (not reversed)" if self.against else "")


def for_a_paper(analysis: Analysis) -> bool:
    """A test's topics get only their reliability, while they measure one thing."""
    return analysis.scores.kind == "questionnaire" or several(analysis)


@once
def scale_figures(analysis: Analysis) -> tuple[ScaleFigures, ...]:
    found = []
    for scale in scales(analysis):
        figures = figures_of(analysis, scale, scale.analysis)
        if for_a_paper(analysis) and _reversible(analysis).intersection(scale.against):
            figures = replace(
                figures, against=scale.against, if_reversed=figures_of(analysis, scale, scale.keyed)
            )
        found.append(figures)
    against = [item for figures in found for item in figures.against]
    for total in total_scales(analysis):
        figures, scores = figures_of(analysis, total, total.analysis), total.analysis.scores
        if turned := tuple(item for item in against if item in scores.items):
            keyed = figures_of(analysis, total, undivided(turned_over(scores, turned), analysis))
            figures = replace(figures, against=turned, if_reversed=keyed)
        found.append(figures)
    return tuple(found)


def _reversible(analysis: Analysis) -> set[str]:
    """A wrong key is corrected, and never reversed."""
    return {item for each in advice(analysis) if each.code == "reversed-wording" for item in each.items}


def figures_of(whole: Analysis, scale: Scale, own: Analysis) -> ScaleFigures:
    scores = scale_scores(own)[whole.rows]
    known = scores[~np.isnan(scores)]
    mean, sd = (float(known.mean()), float(known.std(ddof=1))) if len(known) > 1 else (math.nan, math.nan)
    figures = ScaleFigures(scale.name, own.scores.items, scores, len(known), mean, sd, reliability(own))
    figures = replace(figures, is_total=scale in total_scales(whole))
    if not for_a_paper(whole):
        return figures
    with suppress(UndefinedError):  # omega gives the reason
        loadings = standardized_loadings(own.observed)
        by_item = dict(zip(own.names(own.used), loadings.tolist(), strict=True))
        figures = replace(figures, loadings=by_item, ave=float(np.mean(loadings**2)))
    return replace(
        figures,
        fit=_fit(own) if figures.loadings else FitIndices(),
        alpha=_attempt(own, raw_alpha_interval),
        omega=_attempt(own, omega_interval),
        **{name: own.attempt(entry.compute, own.observed) for name, entry in BY_SCALE.items()},  # type: ignore[arg-type]
    )


def _fit(own: Analysis) -> FitIndices:
    try:
        return fit_indices(own.observed)
    except UndefinedError as error:
        own.undefined(str(error))
        return FitIndices()


def _attempt(own: Analysis, interval: Callable[[Estimates, float], Interval]) -> Interval:
    try:
        return interval(own.observed, own.request.resampling.confidence)
    except UndefinedError as error:
        own.undefined(str(error))
        return Interval()


def scale_scores(own: Analysis) -> Floats:
    """For every row: a respondent's mean answer, or a student's score in points."""
    scores = np.full(len(own.given), np.nan)
    if own.scores.kind != "questionnaire":
        scores[students(own).rows] = students(own).score
        return scores
    answered = own.given.sum(axis=1)
    enough = answered >= _ENOUGH_ANSWERS * np.median(answered[own.rows])
    scores[enough] = np.nanmean(own.scores.values[enough], axis=1)
    return scores


def correlations(figures: Sequence[ScaleFigures]) -> Floats:
    """Between the scale scores, each pair over those who have both."""
    return pairwise(np.column_stack([scale.scores for scale in figures])).matrix()


def heterotrait_ratios(analysis: Analysis) -> Floats:
    """The HTMT of each two `scales`, from Pearson's correlations, with each item turned with its scale."""
    sample = analysis.observed.sample
    correlations = np.nan_to_num(sample.pairs.correlations)
    return np.abs(htmt(correlations, pair_weights(sample), *keyed_groups(analysis)))


def section(analysis: Analysis) -> Section:
    ratings = analysis.scores.kind == "questionnaire"
    columns = [
        Column(f"scale_{i}", scale.heading, scale.scores, 2 if ratings else 1)
        for i, scale in enumerate(scale_figures(analysis), start=1)
    ]
    if not columns or students(analysis).topics:  # the students' own table has those
        return Section()
    title, caption = (
        ("Scale scores", "Each is the mean of its answers, and is blank with under half the usual number.")
        if ratings
        else ("Scores by part", "Each is in points, over all of the part's items.")
    )
    names = Column("name", analysis.person.capitalize(), students(analysis).names)
    return Section(
        tables=(Table("scale_scores", title, caption, (names, *columns), "students", joins="students"),)
    )
