"""Each marker's severity and agreement, how dependable the marks are, and how many markers it takes."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.core.additive import Additive, fit_additive
from alphasheet.core.alpha import items_needed, step_up
from alphasheet.core.icc import intraclass, ratings_each
from alphasheet.core.markers import compare_markers, dependability, means_by
from alphasheet.core.pairwise import Pairwise, pairwise
from alphasheet.errors import UndefinedError
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.facets import numbered
from alphasheet.report.figures.headline import TARGETS, reliability

_HOPELESS = 0.01  # one marker's dependability, below which hundreds would be needed


@dataclass(frozen=True)
class Marker:
    name: str
    n: int  # scripts marked
    mean: float
    severity: float  # marks below what the average marker gives the same script
    low: float
    high: float
    agreement: float  # the correlation with the others who marked the same scripts
    distance: float  # the mean distance from them in marks, severity aside
    flag: str  # what stands out, in words
    stands_out: bool  # more severe or more lenient than the others by more than chance
    out_of_step: bool  # agrees less with the others than the usual marker does, by more than chance
    spread: float  # their SD over the median marker's, on the same scripts
    spread_stands_out: bool


@dataclass(frozen=True)
class Marking:
    markers: tuple[Marker, ...]
    student_variance: float
    marker_variance: float
    error_variance: float
    markers_each: float  # for one script: the harmonic mean
    dependability_raw: float
    dependability_adjusted: float
    markers_needed_raw: Mapping[float, int]  # by target
    markers_needed_adjusted: Mapping[float, int]


@once
def marking(analysis: Analysis) -> Marking:
    marks = analysis.by_marker
    fit = fit_additive(marks.values, marks.stations, marks.panels)
    each = ratings_each(marks.values)
    # The adjusted figure is the headline, which also pays for not knowing each severity exactly.
    adjusted = math.nan if analysis.unlinked else reliability(analysis).estimate
    raw = dependability(fit, each, adjusted=False)
    if marks.panels.any() and not marks.has_stations:
        raw = math.nan  # how severe a whole panel is, and so how far a raw mark is off, cannot be known
    elif marks.shares_stations:
        # The model takes two marks of one performance for two performances, which flatters both of its
        # figures alike. The headline does not, so it gives the correction.
        raw *= adjusted / dependability(fit, each, adjusted=True)
    return Marking(
        markers=_markers(analysis, fit),
        student_variance=fit.student_variance,
        marker_variance=fit.item_variance,
        error_variance=fit.error_variance,
        markers_each=each,
        dependability_raw=raw,
        dependability_adjusted=adjusted,
        markers_needed_raw=_markers_needed(raw, each),
        markers_needed_adjusted=_markers_needed(adjusted, each),
    )


def _markers_needed(now: float, markers_each: float) -> dict[float, int]:
    """For each target, by the Spearman-Brown formula."""
    of_one = float(step_up(now, 1 / markers_each))
    return {target: items_needed(of_one, target) for target in TARGETS} if of_one > _HOPELESS else {}


def _markers(analysis: Analysis, fit: Additive) -> tuple[Marker, ...]:
    marks = analysis.by_marker
    found = compare_markers(marks.values, fit, marks.stations, analysis.confidence)
    counts, markers = np.count_nonzero(~np.isnan(marks.values), axis=0), []
    for j in np.flatnonzero(counts).tolist():
        severity, flags = float(found.severity[j]), []
        if found.stands_out[j]:
            flags.append("Severe" if severity > 0 else "Lenient")
        if found.out_of_step[j]:
            flags.append("Out of step with the others")
        if found.spread_stands_out[j]:
            flags.append("Wide range" if found.spread[j] > 1 else "Narrow range")
        marker = Marker(
            marks.names[j],
            int(counts[j]),
            float(marks.means[j]),
            severity,
            low=severity - float(found.margin[j]),
            high=severity + float(found.margin[j]),
            agreement=float(found.agreement[j]),
            distance=float(found.distance[j]),
            flag="; ".join(flags),
            stands_out=bool(found.stands_out[j]),
            out_of_step=bool(found.out_of_step[j]),
            spread=float(found.spread[j]),
            spread_stands_out=bool(found.spread_stands_out[j]),
        )
        markers.append(marker)
    return tuple(markers)


def by_criterion(analysis: Analysis) -> tuple[tuple[str, ...], Pairwise, Floats]:
    """The criteria or stations, the figures of the students' mean marks on them, and each one's ICC(2,1)."""
    values = analysis.scores.values
    names, criterion = numbered(analysis.scores.questions, analysis.scores.items)
    iccs = np.full(len(names), np.nan)
    for each in range(len(names)):
        with suppress(UndefinedError):
            iccs[each] = intraclass(values[:, criterion == each], analysis.confidence)["2,1"].estimate
    return names, pairwise(means_by(values, criterion)), iccs
