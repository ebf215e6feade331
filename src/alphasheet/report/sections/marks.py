"""The marks that the class got: their mean, median and spread, and a histogram."""

import math
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.report.analysis import Analysis
from alphasheet.report.partition import several
from alphasheet.report.parts import Axis, Chart, Column, Section, Series, Table
from alphasheet.report.render.plot import round_step
from alphasheet.report.sections.cuts import knows_the_maxima
from alphasheet.report.sections.pass_mark import pass_points
from alphasheet.report.sections.students import students

_FEWEST_BARS, _MOST_BARS = 8, 25  # within these, about 2·∛n (the Rice rule)


@dataclass(frozen=True)
class Marks:
    """Of those who have a result. Where they sat for different marks, each is scaled to `out_of`."""

    mean: float
    median: float
    sd: float
    lowest: float
    highest: float
    out_of: float


def section(analysis: Analysis) -> Section:
    found, is_questionnaire = students(analysis), analysis.scores.kind == "questionnaire"
    if is_questionnaire and several(analysis):
        return Section()  # the total of several scales means nothing, and each has its own figures
    out_of, marks, possible = found.usual, found.marks[~found.absent], found.possible[~found.absent]
    if len(marks) < 2:
        return Section()
    scaled = (possible != out_of) & (possible > 0) & (out_of > 0)
    marks *= np.divide(out_of, possible, out=np.ones(len(scaled)), where=scaled)
    spread = marks.mean(), np.median(marks), marks.std(ddof=1), marks.min(), marks.max(), out_of
    figures = Marks(*map(float, spread))
    title, each = ("Totals", "Total") if is_questionnaire else ("Marks", "Mark")
    best = "mark that each marker gave" if analysis.scores.kind == "markers" else "score on each item"
    source = "" if knows_the_maxima(analysis) else f", if the best {best} is the maximum"
    caption = f"Out of {out_of:g}{source}." if out_of > 0 else ""
    if count := np.count_nonzero(scaled):
        caption += f" Scaled to that for the {count:,} who had fewer or more to answer."
    headings = {"mean": "Mean", "median": "Median", "sd": "SD", "lowest": "Lowest", "highest": "Highest"}
    columns = tuple(Column(key, heading, [getattr(figures, key)], 1) for key, heading in headings.items())
    cut = pass_points(analysis)
    middles, counts = histogram(marks, cut)
    # The line stands between the last bar that fails and the first that passes.
    half = (middles[1] - middles[0]) / 2 if len(middles) > 1 else 0
    edge = middles[middles >= cut][0] - half if (middles >= cut).any() else cut
    lines = () if math.isnan(cut) else ((float(edge), f"Pass mark {cut:.4g}"),)
    chart = Chart(
        "marks",
        f"How the {title.lower()} are spread",
        "",
        Axis(each, high=out_of if out_of > 0 else None, lines=lines),
        Axis(f"{analysis.person.capitalize()}s"),
        (Series(title, "bars", middles, counts),),
        "summary",
    )
    return Section(
        {"marks": figures}, tables=(Table("marks", title, caption, columns, "summary"),), charts=(chart,)
    )


def histogram(marks: Floats, cut: float = math.nan) -> tuple[Floats, Floats]:
    """The middle and the count of each bar. No bar holds marks from both sides of the `cut`.

    Where most marks are whole, each bar holds the same number of whole marks.

    >>> [part.tolist() for part in histogram(np.array([0.0, 1, 1, 3]))]
    [[0.0, 1.0, 2.0, 3.0], [1.0, 2.0, 0.0, 1.0]]
    """
    bars = min(max(2 * len(marks) ** (1 / 3), _FEWEST_BARS), _MOST_BARS)
    width = round_step((float(np.ptp(marks)) or 1.0) / (1.5 * bars))
    whole = 2 * np.count_nonzero(marks % 1) < len(marks)
    if whole:
        width = max(width, 1.0)
    origin = 0.0 if math.isnan(cut) else cut
    places = np.floor((marks - origin) / width + 1e-9).astype(np.intp)
    counts = np.bincount(places - places.min()).astype(float)
    starts = origin + width * (places.min() + np.arange(len(counts)))
    return (np.ceil(starts) + (width - 1) / 2 if whole else starts + width / 2), counts
