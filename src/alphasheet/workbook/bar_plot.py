"""A chart with bars, worked out as a spreadsheet's own bar chart: a category for each bar.

Such a chart has no line between two categories that Excel and LibreOffice both draw. So where a line of
reference crosses a histogram, the bars change colour, and the legend names each stretch.
"""

import math
from bisect import bisect
from dataclasses import dataclass
from itertools import cycle

from alphasheet.report.parts import Axis, Chart, Series
from alphasheet.report.render.geometry import bar_width, defined_points
from alphasheet.workbook.measure import text_width, within
from alphasheet.workbook.plot import COLOURS, MARKED, categories, ruler
from alphasheet.workbook.style import BLUE, INK

_STRETCH_COLOURS = ("A9B4BF", BLUE)  # by turns, from the lowest
_MOST_EMPTY = 40  # categories added at an end to reach the axis' end or a line
# In points: the room that the axes take, between ticks or labels, and for a name in the legend.
_AXES, _BETWEEN_TICKS, _BETWEEN_LABELS, _LONGEST_NAME = 60, 34, 10, 120


@dataclass(frozen=True)
class Run:
    """A series, with a value or NaN for every category."""

    name: str
    colour: str
    points: list[tuple[str, float]]
    is_line: bool = False
    is_dashed: bool = False


class BarPlot:
    def __init__(self, chart: Chart, width: float, height: float) -> None:
        drawn = [each for each in chart.series if defined_points(each)]
        bars = [each for each in drawn if each.kind == "bars"]
        names = categories(chart)
        self.size, self.title = (width, height), chart.x.title
        self.is_histogram = not names
        # Names have more room down the side, but Excel draws a line only along upright bars.
        self.is_sideways = bool(names) and len(bars) == len(drawn) and not chart.y.lines
        self._places: list[str] | list[float] = names or _middles(bars[0], chart.x)
        self._labels = [within(name, width * 0.4) for name in names] or _numbers(self._places, chart.x)
        widest = max(map(text_width, self._labels)) + _BETWEEN_LABELS
        self.label_step = 1 if names else math.ceil(len(self._labels) * widest / max(width - _AXES, 1))

        self.is_cut = self.is_histogram and len(bars) == 1 and bool(chart.x.lines)
        self.traces = self._stretches(bars[0], chart.x) if self.is_cut else []
        for series, colour in zip(drawn, cycle(COLOURS)):
            if not (self.is_cut and series is bars[0]):
                self.traces.append(self._run(series, MARKED[series.mark] if series.mark else colour))
        for at, label in chart.y.lines:
            level = [(each, at) for each in self._labels]
            self.traces.append(Run(label, INK, level, is_line=True, is_dashed=True))
        self.traces.sort(key=lambda run: run.is_line)  # the order of the legend's entries
        self.has_legend = sum(bool(run.name) for run in self.traces) > 1

        values = [0, *(value for run in self.traces for _, value in run.points)]
        room = (width * 0.6 if self.is_sideways else height - _AXES) / _BETWEEN_TICKS
        self.values = ruler(chart.y, values, room if self.is_sideways else 1.5 * room)

    def _run(self, series: Series, colour: str) -> Run:
        values = [math.nan] * len(self._places)
        for x, y, *_ in defined_points(series):
            values[self._category(x)] = y
        points = list(zip(self._labels, values, strict=True))
        return Run(within(series.name, _LONGEST_NAME), colour, points, is_line=series.kind != "bars")

    def _category(self, x: str | float) -> int:
        if isinstance(x, str):
            return list(map(str, self._places)).index(x)
        return min(range(len(self._places)), key=lambda at: abs(float(self._places[at]) - x))

    def _stretches(self, series: Series, axis: Axis) -> list[Run]:
        edges, labels = zip(*sorted(axis.lines), strict=True)
        names = [f"Below {labels[0][:1].lower()}{labels[0][1:]}", *labels[:-1], f"{labels[-1]} or more"]
        stretches = [bisect(edges, float(middle)) for middle in self._places]
        points = self._run(series, "").points
        runs = []
        for at, (name, colour) in enumerate(zip(names, cycle(_STRETCH_COLOURS))):
            own = [(x, y if of == at else math.nan) for (x, y), of in zip(points, stretches, strict=True)]
            runs.append(Run(name, colour, own))
        return runs


def has_bars(chart: Chart) -> bool:
    return any(each.kind == "bars" and defined_points(each) for each in chart.series)


def _middles(bars: Series, axis: Axis) -> list[float]:
    """Those of the bars, and of empty places as far as the axis and its lines reach."""
    step, first, last = bar_width(bars), float(bars.x[0]), float(bars.x[-1])
    ends = [end for end in (axis.low, axis.high, *(at for at, _ in axis.lines)) if end is not None]
    before = min(math.floor((first - min([first, *ends])) / step), _MOST_EMPTY)
    after = min(math.floor((max([last, *ends]) - last) / step), _MOST_EMPTY)
    return [first + step * at for at in range(-before, len(bars.x) + after)]


def _numbers(middles: list[str] | list[float], axis: Axis) -> list[str]:
    """With the fewest decimals that are exact, or else with one more than tells them apart."""
    numbers = [float(each) * (100 if axis.as_percent else 1) for each in middles]
    step = numbers[1] - numbers[0] if len(numbers) > 1 else 1
    most = max(0, 1 - math.floor(math.log10(step) + 1e-9))
    exact = (
        n for n in range(most) if all(math.isclose(each, round(each, n), abs_tol=1e-9) for each in numbers)
    )
    decimals = next(exact, most)
    return [f"{each:z.{decimals}f}{'%' if axis.as_percent else ''}" for each in numbers]
