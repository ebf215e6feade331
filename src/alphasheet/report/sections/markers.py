"""Each marker's severity and agreement, how dependable the marks are, and how many markers it takes."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Bools, Floats
from alphasheet.core.additive import Additive, fit_additive
from alphasheet.core.advice import critical_z, fisher_z
from alphasheet.core.alpha import items_needed, step_up
from alphasheet.core.interval import student_quantile
from alphasheet.core.markers import agreement, dependability, severity_errors
from alphasheet.errors import UndefinedError
from alphasheet.findings import Finding, Severity
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.parts import Axis, Chart, Column, Section, Series, Table
from alphasheet.report.sections.headline import reliability
from alphasheet.report.sections.length import TARGETS
from alphasheet.report.sections.students import students
from alphasheet.wording import counted, listed, percent, shortened, shown

_GOOD = 0.8
_MOST_MARKERS = 10  # for one script; nobody plans for more
_HOPELESS = 0.01  # one marker's dependability, below which hundreds would be needed
_LEAST_MOVE = 0.05  # of a mark; less is shown as 0.0
_LONGEST_NAME = 30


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
    flag: str  # the next two in words
    stands_out: bool  # more severe or more lenient than the others by more than chance
    out_of_step: bool  # agrees less with the others than the usual marker does, by more than chance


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
    fit = fit_additive(analysis.scores.values)
    each = 1 / float(np.mean(1 / analysis.given.sum(axis=1)[analysis.rows]))
    # The adjusted figure is the headline, which also pays for not knowing each severity exactly.
    adjusted = math.nan if analysis.parts else reliability(analysis).estimate
    ones = dependability(fit, 1, adjusted=False), float(step_up(adjusted, 1 / each))
    needed = ({target: items_needed(one, target) for target in TARGETS if one > _HOPELESS} for one in ones)
    variances = fit.student_variance, fit.item_variance, fit.error_variance
    return Marking(
        _markers(analysis, fit), *variances, each, dependability(fit, each, adjusted=False), adjusted, *needed
    )


def _out_of_step(n: Floats, correlations: Floats) -> Bools:
    """Below the usual marker by more than chance over all markers, by Fisher's z."""
    z = fisher_z(correlations)
    if np.count_nonzero(~np.isnan(z)) < 3:
        return np.zeros(len(n), dtype=bool)
    return np.asarray((np.nanmedian(z) - z) * np.sqrt(np.maximum(n - 3, 0)) > critical_z(len(n)))


def _markers(analysis: Analysis, fit: Additive) -> tuple[Marker, ...]:
    counts, values = analysis.given.sum(axis=0), analysis.scores.values
    shared, correlations, distances = agreement(values, fit)
    freedom = max(int(counts.sum() - np.count_nonzero(counts)) - len(analysis.rows) + 1, 1)
    tail = (1 - analysis.request.resampling.confidence) / 2
    errors = severity_errors(analysis.given, fit)
    margins = student_quantile(tail, freedom) * errors
    clear = np.abs(fit.item_effects) > student_quantile(tail / len(counts), freedom) * errors
    erratic, found = _out_of_step(shared, correlations), []
    for j in np.flatnonzero(counts).tolist():
        severity = -float(fit.item_effects[j])
        flags = (
            ("Severe" if severity > 0 else "Lenient") if clear[j] else "",
            "Out of step with the others" if erratic[j] else "",
        )
        ends = severity - float(margins[j]), severity + float(margins[j])
        facts = analysis.scores.items[j], int(counts[j]), float(analysis.pairs.means[j])
        figures = severity, *ends, float(correlations[j]), float(distances[j])
        flag = "; ".join(filter(None, flags))
        found.append(Marker(*facts, *figures, flag, stands_out=bool(clear[j]), out_of_step=bool(erratic[j])))
    return tuple(found)


def section(analysis: Analysis) -> Section:
    if analysis.scores.kind != "markers":
        return Section()
    try:
        found = marking(analysis)
    except UndefinedError:
        text = "Markers cannot be compared: that takes scripts that were marked twice, and marks that vary."
        return Section(findings=(Finding("markers", text, Severity.VERDICT),))
    tables = (markers_table(found), dependability_table(found), _variances_table(found))
    return Section({"markers": found}, tuple(_findings(analysis, found)), tables, (_chart(analysis, found),))


def _findings(analysis: Analysis, found: Marking) -> Iterator[Finding]:
    yield Finding("severity", _severity(analysis, found), Severity.VERDICT)
    if found.markers_needed_adjusted:
        raw, adjusted = (
            counted(n, "marker")
            if (n := needed.get(_GOOD, _MOST_MARKERS + 1)) <= _MOST_MARKERS
            else f"over {_MOST_MARKERS} markers"
            for needed in (found.markers_needed_raw, found.markers_needed_adjusted)
        )
        how = (
            f"{raw}, adjusted or not"
            if raw == adjusted
            else f"{adjusted} if marks are adjusted, and {raw} if not"
        )
        text = (
            f"Dependability is {shown(found.dependability_raw)} for the raw mark and "
            f"{shown(found.dependability_adjusted)} for the adjusted one. "
            f"To reach {_GOOD:.2f}, each script needs {how}."
        )
        yield Finding("dependability", text, Severity.VERDICT)
    if names := tuple(marker.name for marker in found.markers if marker.out_of_step):
        who = listed((shortened(name, _LONGEST_NAME) for name in names), 4)
        text = (
            f"Out of step with the other markers by more than chance: {who}. Go over some scripts together."
        )
        yield Finding("out-of-step", text, Severity.ADVICE, names)


def _severity(analysis: Analysis, found: Marking) -> str:
    lenient, *_, severe = sorted(found.markers, key=lambda marker: marker.severity)
    if not any(marker.stands_out for marker in found.markers):
        text = "No marker is more severe or lenient than the others by more than chance."
    else:
        one, other = (shortened(marker.name, _LONGEST_NAME) for marker in (severe, lenient))
        gap = severe.severity - lenient.severity
        text = f"Markers differ in severity: {one} gives the same script {gap:.1f} marks less than {other}."
    marks = students(analysis)
    if (moved := np.fmax.reduce(np.abs(marks.score - marks.points), initial=0)) >= _LEAST_MOVE:
        return f"{text} Adjusting for who marked moves a mark by up to {moved:.1f}."
    return text


def markers_table(found: Marking) -> Table:
    def column(key: str, heading: str, decimals: int | None) -> Column:
        return Column(key, heading, [getattr(marker, key) for marker in found.markers], decimals)

    return Table(
        "markers",
        "Markers",
        "Severity is how many marks less than the average marker they give the same script. "
        "Agreement is their correlation with the others who marked the same scripts, and distance how far "
        "from those they usually are, severity aside.",
        (
            *(column("name", "Marker", None), column("n", "Scripts", 0), column("mean", "Mean", 1)),
            *(column(key, key.capitalize(), 1) for key in ("severity", "low", "high")),
            *(
                column("agreement", "Agreement", 2),
                column("distance", "Distance", 1),
                column("flag", "Flag", None),
            ),
        ),
        "items",
        marks={(i, None): "flagged" for i, marker in enumerate(found.markers) if marker.flag},
        joins="items",
    )


def dependability_table(found: Marking) -> Table:
    needed = found.markers_needed_raw, found.markers_needed_adjusted
    return Table(
        "dependability",
        "Dependability",
        f"With {found.markers_each:.2g} markers to a script, and the markers that each target needs.",
        (
            Column("mark", "Mark", ["Raw", "Adjusted"]),
            Column("dependability", "Now", [found.dependability_raw, found.dependability_adjusted], 2),
            *(
                Column(f"for_{100 * t:.0f}", f"For {t:.2f}", [each.get(t, math.nan) for each in needed], 0)
                for t in TARGETS
            ),
        ),
        "summary",
    )


def _variances_table(found: Marking) -> Table:
    variances = np.array([found.student_variance, found.marker_variance, found.error_variance])
    return Table(
        "variances",
        "Why marks differ",
        "The variance components of a single mark.",
        (
            Column("source", "Source", ["Students", "Markers' severity", "Disagreement"]),
            Column("variance", "Variance", variances, 2),
            Column("share", "Share", variances / variances.sum(), 0, as_percent=True),
        ),
    )


def _chart(analysis: Analysis, found: Marking) -> Chart:
    markers = sorted(found.markers, key=lambda marker: marker.severity)
    figures = np.array([(marker.severity, marker.low, marker.high) for marker in markers])
    level = percent(analysis.request.resampling.confidence)
    return Chart(
        "markers",
        "Markers' severity",
        f"Positive is severe, and negative lenient ({level} intervals).",
        Axis("Marker"),
        Axis("Marks below the average marker", lines=((0.0, ""),)),
        (
            Series(
                "Severity",
                "points",
                [marker.name for marker in markers],
                figures[:, 0],
                figures[:, 1],
                figures[:, 2],
            ),
        ),
        "summary",
    )
