"""Each marker's severity and agreement, how dependable the marks are, and how many markers it takes."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from alphasheet.errors import UndefinedError
from alphasheet.findings import Finding, Severity
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures.headline import TARGETS
from alphasheet.report.figures.markers import Marker, Marking, by_criterion, marking
from alphasheet.report.figures.students import students
from alphasheet.report.parts import Axis, Chart, Column, Section, Series, Table, flagged_rows
from alphasheet.wording import counted, listed, percent, shortened, shown

_GOOD = 0.8  # the dependability for which the summary gives the markers needed
_MOST_MARKERS = 10  # for one script; nobody plans for more
_LEAST_MOVE = 0.05  # of a mark; less is shown as 0.0


def section(analysis: Analysis) -> Section:
    try:
        found = marking(analysis)
    except UndefinedError:
        text = "Markers cannot be compared: that takes scripts that were marked twice, and marks that vary."
        return Section(findings=(Finding("markers", text, Severity.VERDICT),))
    marks = analysis.by_marker
    tables = [markers_table(found)]
    if not analysis.unlinked:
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
    marks = analysis.by_marker
    if marks.has_stations:
        return "", ""
    gaps = " with gaps" if np.isnan(marks.values[analysis.rows]).any() else ""
    return f"ICC(2,k){gaps}", f"ICC(3,k){gaps}"


def _who(markers: Iterable[Marker]) -> str:
    return listed((shortened(marker.name) for marker in markers), 4)


def _findings(analysis: Analysis, found: Marking) -> Iterator[Finding]:
    yield Finding("severity", _severity(analysis, found), Severity.VERDICT)
    if found.markers_needed_adjusted:
        yield Finding("dependability", _dependability(analysis, found), Severity.VERDICT)
    if (marks := analysis.by_marker).has_stations and marks.panels.any():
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


def _how_many(needed: int | None, most: int) -> str:
    return f"over {most} markers" if needed is None or needed > most else counted(needed, "marker")


def _dependability(analysis: Analysis, found: Marking) -> str:
    stations = analysis.by_marker.has_stations
    most = _MOST_MARKERS + round(found.markers_each) if stations else _MOST_MARKERS
    raw = _how_many(found.markers_needed_raw.get(_GOOD), most)
    adjusted = _how_many(found.markers_needed_adjusted.get(_GOOD), most)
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
    marks, compared = analysis.by_marker, _compared(found)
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
    stations = analysis.by_marker.has_stations
    names, marks, agreements = by_criterion(analysis)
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
    column = partial(Column.of, found.markers)
    columns = [
        column("name", "Marker"),
        column("n", "Scripts", 0),
        *(column(key, key.capitalize(), 1) for key in ("mean", "severity", "low", "high")),
        column("agreement", "Agreement", 2),
        column("distance", "Distance", 1),
        column("flag", "Flag"),
    ]
    if any(each.spread > 0 for each in found.markers):
        columns.append(column("spread", "Spread", 2))
    return Table(
        "markers",
        "Markers",
        "Severity is how many marks less than the average marker they give the same script. "
        "Agreement is their correlation with the others who marked the same scripts, and distance how far "
        "from those they usually are, severity aside. Spread is their SD over the usual marker's.",
        tuple(columns),
        "items",
        highlights=flagged_rows(marker.flag for marker in found.markers),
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
    figures = np.array([(marker.severity, marker.low, marker.high) for marker in markers]).T
    level = percent(analysis.confidence)
    return Chart(
        "markers",
        "Markers' severity",
        f"Positive is severe, and negative lenient ({level} intervals).",
        Axis("Marker"),
        Axis("Marks below the average marker", lines=((0.0, ""),)),
        (
            Series(
                "Severity", "points", [marker.name for marker in markers], figures[0], figures[1], figures[2]
            ),
        ),
        "summary",
    )
