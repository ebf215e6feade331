"""The marks that the class got: their mean, median and spread, and a histogram."""

import math

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures.cuts import pass_points
from alphasheet.report.figures.marks import scaled_marks, spread
from alphasheet.report.figures.measured import knows_the_maxima
from alphasheet.report.figures.partition import has_no_total
from alphasheet.report.figures.students import students
from alphasheet.report.parts import Axis, Chart, Column, Section, Series, Table
from alphasheet.report.phrases import shown_cut
from alphasheet.report.render.plot import round_step

_FEWEST_BARS, _MOST_BARS = 8, 25  # within these, about 2·∛n (the Rice rule)
_FINER = 1.5  # the width is rounded up to 1, 2 or 5, so it is first worked out for more bars
_ROUNDING = 1e-9


def section(analysis: Analysis) -> Section:
    marks, n_scaled = scaled_marks(analysis)
    if len(marks) < 2 or has_no_total(analysis):
        return Section()
    found = spread(marks, students(analysis).usual)
    caption = f"Out of {found.out_of:g}." if found.out_of > 0 else ""
    if caption and not knows_the_maxima(analysis):
        caption = analysis.kind.without_maxima.format(out_of=found.out_of)
    if n_scaled:
        caption += f" Scaled to that for the {n_scaled:,} who had fewer or more to answer."
    headings = {"mean": "Mean", "median": "Median", "sd": "SD", "lowest": "Lowest", "highest": "Highest"}
    columns = tuple(Column.of([found], key, heading, 1) for key, heading in headings.items())
    table = Table("marks", f"{analysis.kind.total.capitalize()}s", caption, columns, "summary")
    return Section({"marks": found}, tables=(table,), charts=(_chart(analysis, marks, found.out_of),))


def _chart(analysis: Analysis, marks: Floats, out_of: float) -> Chart:
    cut, noun = pass_points(analysis), analysis.kind.total
    middles, counts = histogram(marks, cut)
    # The line stands between the last bar that fails and the first that passes.
    half = (middles[1] - middles[0]) / 2 if len(middles) > 1 else 0
    edge = middles[middles >= cut][0] - half if (middles >= cut).any() else cut
    lines = () if math.isnan(cut) else ((float(edge), f"Pass mark {shown_cut(cut)}"),)
    return Chart(
        "marks",
        f"How the {noun}s are spread",
        "",
        Axis(noun.capitalize(), high=out_of if out_of > 0 else None, lines=lines),
        Axis(f"{analysis.person.capitalize()}s"),
        (Series(f"{noun.capitalize()}s", "bars", middles, counts),),
        "summary",
    )


def histogram(marks: Floats, cut: float = math.nan) -> tuple[Floats, Floats]:
    """The middle and the count of each bar. No bar holds marks from both sides of the `cut`.

    Where most marks are whole, each bar holds the same number of whole marks.

    >>> [part.tolist() for part in histogram(np.array([0.0, 1, 1, 3]))]
    [[0.0, 1.0, 2.0, 3.0], [1.0, 2.0, 0.0, 1.0]]
    """
    bars = min(max(2 * len(marks) ** (1 / 3), _FEWEST_BARS), _MOST_BARS)
    width = round_step((float(np.ptp(marks)) or 1.0) / (_FINER * bars))
    whole = 2 * np.count_nonzero(marks % 1) < len(marks)
    if whole:
        width = max(width, 1.0)
    origin = 0.0 if math.isnan(cut) else cut
    places = np.floor((marks - origin) / width + _ROUNDING).astype(np.intp)
    counts = np.bincount(places - places.min()).astype(float)
    starts = origin + width * (places.min() + np.arange(len(counts)))
    return (np.ceil(starts) + (width - 1) / 2 if whole else starts + width / 2), counts
