"""A plot's bars as a spreadsheet's own bar chart, which has a category for each bar and no numeric axis.

Such a chart has no line between two categories that Excel and LibreOffice both draw. So where a line of
reference crosses the bars, they change colour, and the legend names each stretch.
"""

import math
from bisect import bisect
from dataclasses import replace
from itertools import cycle

from alphasheet.report.render.plot import Plot, Trace

_PALE = "A9B4BF"
_MOST_EMPTY = 40  # categories added at an end, to reach the axis' end or a line


def by_category(plot: Plot) -> list[Trace]:
    """The bars, and then the lines. Each has a point at the start of every bar, with NaN for no value."""
    bars = next(trace for trace in plot.traces if trace.bar_width)
    first, last, width = bars.points[0][0], bars.points[-1][0], bars.bar_width
    before = min(math.floor((first - plot.across.low) / width), _MOST_EMPTY)
    after = min(math.floor((plot.across.high - last) / width), _MOST_EMPTY)
    places = range(-before, round((last - first) / width) + after + 1)

    starts = [first + (at - 0.5) * width for at in places]
    # A bar whose edge lies between two whole marks starts with the higher.
    if all(start % 1 == 0.5 for start in starts):
        starts = [start + 0.5 for start in starts]

    def on_every_bar(trace: Trace) -> Trace:
        values = {round((x - first) / width): y for x, y in trace.points}
        points = [(start, values.get(at, math.nan)) for at, start in zip(places, starts, strict=True)]
        return replace(trace, points=points)

    lines = [on_every_bar(trace) for trace in plot.traces if trace.stroke and trace.name]
    return [*_stretches(on_every_bar(bars), sorted(plot.across.axis.lines)), *lines]


def _stretches(bars: Trace, cuts: list[tuple[float, str]]) -> list[Trace]:
    """A series for the bars between each two lines. `cuts` are the lines' places and labels, in order."""
    if not cuts:
        return [bars]
    edges, labels = zip(*cuts, strict=True)
    names = [f"Below {labels[0][:1].lower()}{labels[0][1:]}", *labels[:-1], f"{labels[-1]} or more"]
    inset = bars.bar_width / 4  # this far into a bar is safely past a line at its edge
    stretches = []
    for at, (name, colour) in enumerate(zip(names, cycle((_PALE, bars.colour)))):
        points = [(x, y if bisect(edges, x + inset) == at else math.nan) for x, y in bars.points]
        stretches.append(replace(bars, points=points, name=name, colour=colour))
    return stretches
