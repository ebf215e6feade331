"""Each marker's severity and agreement, how dependable the marks are, and how many markers it takes."""

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from alphasheet.core.additive import Additive, fit_additive
from alphasheet.core.alpha import items_needed, step_up
from alphasheet.core.icc import intraclass, ratings_each
from alphasheet.core.markers import compare_markers, dependability, means_by
from alphasheet.core.pairwise import pairwise
from alphasheet.errors import UndefinedError
from alphasheet.findings import Finding, Severity
from alphasheet.report import measured
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.facets import numbered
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
    marks = measured.marks(analysis)
    fit = fit_additive(marks.values, marks.stations, marks.panels)
    each = ratings_each(marks.values)
    # The adjusted figure is the headline, which also pays for not knowing each severity exactly.
    adjusted = math.nan if analysis.parts else reliability(analysis).estimate
    raw = dependability(fit, each, adjusted=False)
    if marks.panels.any() and not marks.has_stations:
        raw = math.nan  # how severe a whole panel is, and so how far a raw mark is off, cannot be known
    elif marks.shares_stations:
        # The model takes two marks of one performance for two performances, which flatters both of its
        # figures alike. The headline does not, so it gives the correction.
        raw *= adjusted / dependability(fit, each, adjusted=True)
    ones = step_up([raw, adjusted], 1 / each).tolist()
    needed = ({target: items_needed(one, target) for target in TARGETS if one > _HOPELESS} for one in ones)
    variances = fit.student_variance, fit.item_variance, fit.error_variance
    return Marking(_markers(analysis, fit), *variances, each, raw, adjusted, *needed)


def _markers(analysis: Analysis, fit: Additive) -> tuple[Marker, ...]:
    marks = measured.marks(analysis)
    found = compare_markers(marks.values, fit, marks.stations, analysis.request.resampling.confidence)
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


def section(analysis: Analysis) -> Section:
    if analysis.scores.kind != "markers":
        return Section()
    try:
        found = marking(analysis)
    except UndefinedError:
        text = "Markers cannot be compared: that takes scripts that were marked twice, and marks that vary."
        return Section(findings=(Finding("markers", text, Severity.VERDICT),))
    marks = measured.marks(analysis)
    tables = [markers_table(found)]
    if not analysis.parts:
        tables += [dependability_table(found, _forms(analysis)), _variances_table(found)]
    if marks.names != analysis.scores.items or marks.has_stations:
        tables = [replace(tables[0], joins=None), *tables[1:], _questions_table(analysis)]
    charts = (_chart(analysis, found),) if _compared(found) else ()
    return Section({"markers": found}, tuple(_findings(analysis, found)), tuple(tables), charts)


def _compared(found: Marking) -> list[Marker]:
    """From the most lenient to the most severe."""
    compared = (marker for marker in found.markers if not math.isnan(marker.severity))
    return sorted(compared, key=lambda marker: marker.severity)


def _forms(analysis: Analysis) -> tuple[str, str]:
    """Which of Shrout and Fleiss's coefficients the raw and the adjusted mark's dependability are."""
    marks = measured.marks(analysis)
    if marks.has_stations:
        return "", ""
    gaps = " with gaps" if np.isnan(marks.values[analysis.rows]).any() else ""
    return f"ICC(2,k){gaps}", f"ICC(3,k){gaps}"


def _who(markers: Iterable[Marker]) -> str:
    return listed((shortened(marker.name, _LONGEST_NAME) for marker in markers), 4)


def _findings(analysis: Analysis, found: Marking) -> Iterator[Finding]:
    yield Finding("severity", _severity(analysis, found), Severity.VERDICT)
    if found.markers_needed_adjusted:
        yield Finding("dependability", _dependability(analysis, found), Severity.VERDICT)
    if (marks := measured.marks(analysis)).has_stations and marks.panels.any():
        text = (
            f"The {marks.panels.max() + 1} circuits share no student, so the adjusted marks take it that "
            "students were dealt to them at random. An examiner's severity does not rest on that."
        )
        yield Finding("circuits", text)
    if erratic := [marker for marker in found.markers if marker.out_of_step]:
        text = (
            f"Out of step with the other markers by more than chance: {_who(erratic)}. Go over some scripts "
            "together."
        )
        yield Finding("out-of-step", text, Severity.ADVICE, tuple(marker.name for marker in erratic))
    if uneven := [marker for marker in found.markers if marker.spread_stands_out]:
        ranges = (f"{marker.spread:.1f} for {_who([marker])}" for marker in uneven)
        text = (
            "Some markers use a narrow or a wide range. As a multiple of the usual marker's, their SD is "
            f"{listed(ranges, 6)}. "
            "Adjusting for severity does not mend that, so the highest and lowest marks depend on who gave "
            "them. Agree on what a top and a bottom script look like."
        )
        yield Finding("marker-spread", text, Severity.ADVICE, tuple(marker.name for marker in uneven))


def _dependability(analysis: Analysis, found: Marking) -> str:
    stations = measured.marks(analysis).has_stations
    most = _MOST_MARKERS + round(found.markers_each) if stations else _MOST_MARKERS
    raw, adjusted = (
        counted(n, "marker") if (n := needed.get(_GOOD, most + 1)) <= most else f"over {most} markers"
        for needed in (found.markers_needed_raw, found.markers_needed_adjusted)
    )
    how = (
        f"{raw}, adjusted or not"
        if raw == adjusted
        else f"{adjusted} if marks are adjusted, and {raw} if not"
    )
    as_raw, as_adjusted = shown(found.dependability_raw), shown(found.dependability_adjusted)
    if stations:
        return (
            f"Dependability is {as_raw} for the raw mark and {as_adjusted} for the adjusted one. "
            f"To reach {_GOOD:.2f}, each student needs {how}, over stations like these."
        )
    raw_form, adjusted_form = _forms(analysis)
    return (
        f"Dependability is {as_raw} for the raw mark, which is {raw_form}, and {as_adjusted} for the "
        f"adjusted one, which is {adjusted_form}. To reach {_GOOD:.2f}, each script needs {how}."
    )


def _severity(analysis: Analysis, found: Marking) -> str:
    marks, compared = measured.marks(analysis), _compared(found)
    among = "the others at their station" if marks.has_stations else "the others"
    text = ""
    if marks.panels.any() and not marks.has_stations:
        among = "the others in their panel"
        text = (
            f"The markers form {marks.panels.max() + 1} panels that share no student, so a severe panel "
            "cannot be told from weak students. To compare panels, have some scripts marked by two of them. "
        )
    named = [marker for marker in compared if marker.stands_out]
    if not compared:
        text += "No two markers had the same station, so their severity cannot be told from its difficulty."
    elif not named and marks.has_stations:
        text += f"No marker stands out as more severe or lenient than {among}."
    elif not named:
        text += f"No marker is more severe or lenient than {among} by more than chance."
    elif marks.has_stations or marks.panels.any():
        gaps = (
            f"{_who([marker])} is {'severe' if marker.severity > 0 else 'lenient'} "
            f"(by {abs(marker.severity):.1f} marks)"
            for marker in sorted(named, key=lambda marker: -abs(marker.severity))
        )
        text += f"Beside {among}, {listed(gaps, 6)}."
    else:
        lenient, severe = compared[0], compared[-1]
        text += (
            f"Markers differ in severity: {_who([severe])} gives the same script "
            f"{severe.severity - lenient.severity:.1f} marks less than {_who([lenient])}."
        )
    given = students(analysis)
    if (moved := np.fmax.reduce(np.abs(given.score - given.points), initial=0)) >= _LEAST_MOVE:
        return f"{text} Adjusting for who marked moves a mark by up to {moved:.1f}."
    return text


def _questions_table(analysis: Analysis) -> Table:
    scores, stations = analysis.scores, measured.marks(analysis).has_stations
    names, question = numbered(scores.questions, scores.items)
    marks = pairwise(means_by(scores.values, question))
    agreements = np.full(len(names), np.nan)
    for each in range(len(names)):
        with suppress(UndefinedError):
            agreements[each] = intraclass(scores.values[:, question == each], 0.95)["2,1"].estimate
    columns = [
        Column("name", "Station" if stations else "Criterion", names),
        Column("mean", "Mean", marks.means, 1),
        Column("sd", "SD", marks.sds, 1),
    ]
    caption = "Of each student's mean mark there."
    if not np.isnan(agreements).all():
        columns.append(Column("icc", "ICC(2,1)", agreements, 2))
        caption += " The ICC is how dependable one marker's mark is there."
    return Table("questions", "Stations" if stations else "Criteria", caption, tuple(columns))


def markers_table(found: Marking) -> Table:
    def column(key: str, heading: str, decimals: int | None) -> Column:
        return Column(key, heading, [getattr(marker, key) for marker in found.markers], decimals)

    return Table(
        "markers",
        "Markers",
        "Severity is how many marks less than the average marker they give the same script. "
        "Agreement is their correlation with the others who marked the same scripts, and distance how far "
        "from those they usually are, severity aside. Spread is their SD over the usual marker's.",
        (
            *(column("name", "Marker", None), column("n", "Scripts", 0), column("mean", "Mean", 1)),
            *(column(key, key.capitalize(), 1) for key in ("severity", "low", "high")),
            *(
                column("agreement", "Agreement", 2),
                column("distance", "Distance", 1),
                column("flag", "Flag", None),
                *([column("spread", "Spread", 2)] if any(each.spread > 0 for each in found.markers) else []),
            ),
        ),
        "items",
        marks={(i, None): "flagged" for i, marker in enumerate(found.markers) if marker.flag},
        joins="items",
    )


def dependability_table(found: Marking, forms: tuple[str, str]) -> Table:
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
            *([Column("form", "Known as", forms)] if all(forms) else []),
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
    markers = _compared(found)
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
