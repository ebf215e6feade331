"""A chart of points and lines, worked out for a place of a given size: its ranges and where each label goes.

All is drawn on two numeric axes, so a category is a label.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from typing import Literal, NamedTuple

from alphasheet.report.parts import Axis, Chart, Series
from alphasheet.report.render.geometry import Box, defined_points, overlap, round_step
from alphasheet.workbook.measure import LINE, text_width, within
from alphasheet.workbook.style import BLUE, GREEN, INK, MUTED, ORANGE

TYPE_SIZE = 10
CATEGORY_HEIGHT = TYPE_SIZE * LINE + 1
COLOURS, MARKED = (BLUE, "CC79A7", "56B4E9", MUTED, "E69F00", INK), {"key": GREEN, "flagged": ORANGE}
_SYMBOLS, _MARKED_SYMBOLS = ("circle", "square", "triangle"), {"key": "square", "flagged": "diamond"}
_CROWD = 60  # points, beyond which they are drawn small
# In points: the room around the axes, for their numbers and titles and for a legend, and between ticks.
_LEFT, _TOP, _RIGHT, _BOTTOM, _LEGEND, _TICKS = 52, 9, 22, 41, 16, (34, 20)
_LONGEST_LABEL, _LABEL_GAP = 80, 7

Side = Literal["r", "l", "t", "b"]
Point = tuple[float, float]
GAP = (math.nan, math.nan)


@dataclass
class Trace:
    points: list[Point]
    colour: str = INK
    name: str = ""  # in the legend
    stroke: float = 0  # its width in points
    is_dashed: bool = False
    symbol: str = "none"
    size: int = 5
    labels: dict[int, tuple[str, Side]] = field(default_factory=dict)


class _Label(NamedTuple):
    trace: Trace
    points: list[int]  # at any of which it may stand
    text: str
    sides: str = "rltb"


class Ruler(NamedTuple):
    axis: Axis
    low: float
    high: float
    step: float  # 0 for categories

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)


class Plot:
    """Categories run down the side, where their names have room."""

    def __init__(self, chart: Chart, width: float, height: float) -> None:
        self.size = width, height
        drawn = [(each, points) for each in chart.series if (points := defined_points(each))]
        names = categories(chart)
        self._rows = {name: len(names) - at for at, name in enumerate(names)}
        legend = [within(each.name, _LONGEST_LABEL * 1.5) for each, _ in drawn]
        self.has_legend = sum(map(bool, legend)) > 1
        below = _LEGEND * math.ceil(sum(text_width(name) + 36 for name in legend) / width) * self.has_legend
        names = [within(name, width * 0.4) for name in names]
        left = max(map(text_width, names)) + 2 * _LABEL_GAP if names else _LEFT
        top = _TOP + CATEGORY_HEIGHT * bool((chart.y if names else chart.x).lines)  # for their labels
        self.inner: Box = (left, top, width - _RIGHT, height - _BOTTOM - below)
        self._width, self._height = self.inner[2] - left, self.inner[3] - top

        heights = [y for _, points in drawn for point in points for y in point[1:4]]
        if any(any(each.labels) for each, _ in drawn) and chart.y.low is None:  # room for the lowest label
            lowest, highest = (end(filter(math.isfinite, heights)) for end in (min, max))
            heights.append(lowest - (lowest != 0) * (highest - lowest) * TYPE_SIZE / self._height)
        if names:
            self.across = ruler(chart.y, heights, self._width / _TICKS[0])
            self.up = Ruler(Axis(""), 0.5, len(names) + 0.5, 0)
        else:
            xs = [x for _, points in drawn for x, *_ in points]
            self.across = ruler(chart.x, xs, self._width / _TICKS[0])
            self.up = ruler(chart.y, heights, self._height / _TICKS[1])

        self.traces: list[Trace] = []
        self._wanted: list[_Label] = []
        colours, symbols = cycle(COLOURS), cycle(_SYMBOLS)
        for (each, _), name in zip(drawn, legend, strict=True):
            trace = Trace([], MARKED[each.mark] if each.mark else next(colours), name)
            if each.kind == "points":
                trace.symbol = _MARKED_SYMBOLS[each.mark] if each.mark else next(symbols)
            self._draw(each, trace)
        self._rules()
        if names:
            labels: dict[int, tuple[str, Side]] = {at: (name, "l") for at, name in enumerate(names)}
            self.traces.append(Trace([(self.across.low, row) for row in self._rows.values()], labels=labels))
        self._place_labels()

    def _at(self, x: float | str, y: float) -> Point:
        return (y, self._rows[x]) if isinstance(x, str) else (x, y)

    def _draw(self, series: Series, trace: Trace) -> None:
        points = defined_points(series)
        trace.points = [self._at(x, y) for x, y, *_ in points]
        trace.stroke = 1.75 if series.kind == "line" else 0
        trace.size = 8 if series.mark else 3 if len(points) > _CROWD else 6
        intervals = [
            end
            for x, _, low, high, _ in points
            if math.isfinite(low + high)
            for end in (self._at(x, low), self._at(x, high), GAP)
        ]
        self.traces.append(trace)
        if intervals:
            self.traces.append(Trace(intervals, trace.colour, stroke=1.25))
        self._wanted += [_Label(trace, [at], point[4]) for at, point in enumerate(points) if point[4]]

    def _rules(self) -> None:
        """The label of an upright one goes above it, and that of a level one near either end."""
        across, up = self.across, self.up
        for at, label in across.axis.lines:
            self.traces.append(trace := Trace([(at, up.high), (at, up.low)], stroke=1, is_dashed=True))
            self._wanted.insert(0, _Label(trace, [0], label, "t"))
        for at, label in up.axis.lines:
            points = [(across.low + share * (across.high - across.low), at) for share in (0, 0.15, 0.85, 1)]
            self.traces.append(trace := Trace(points, stroke=1, is_dashed=True))
            self._wanted.insert(0, _Label(trace, [1, 2], label, "tb"))

    def _pixel(self, point: Point) -> Point:
        return (
            self.inner[0] + self._width * self.across.share(point[0]),
            self.inner[3] - self._height * self.up.share(point[1]),
        )

    def _place_labels(self) -> None:
        """Each on the side that hides the fewest dots, and never on another. The tables have every name."""
        if not (wanted := [each for each in self._wanted if each.text]):
            return
        dots = [self._pixel(dot) for trace in self.traces if trace.symbol != "none" for dot in trace.points]
        spots = (self._pixel(trace.points[at[0]]) for trace, at, *_ in wanted if trace.symbol != "none")
        taken = [(x - 3, y - 3, x + 3, y + 3) for x, y in spots]
        for trace, points, text, sides in wanted:
            text = within(text, _LONGEST_LABEL)
            free = [
                (sum(overlap(box, (x - 3, y - 3, x + 3, y + 3)) for x, y in dots), at, side, box)
                for at in points
                for side, box in _around(*self._pixel(trace.points[at]), text_width(text))
                if side in sides
                and (self.inner[0] <= box[0] or sides == "t")
                and box[2] <= self.size[0]
                and box[1] >= 0
                if box[3] <= self.inner[3] + 2 and not any(overlap(box, other) for other in taken)
            ]
            if free:
                _, at, side, box = min(free, key=lambda choice: choice[0])
                taken.append(box)
                trace.labels[at] = text, side


def categories(chart: Chart) -> list[str]:
    return list(dict.fromkeys(x for series in chart.series for x in series.x if isinstance(x, str)))


def _around(x: float, y: float, width: float) -> Iterator[tuple[Side, Box]]:
    height, gap = TYPE_SIZE * LINE, _LABEL_GAP
    yield "r", (x + gap, y - height / 2, x + gap + width, y + height / 2)
    yield "l", (x - gap - width, y - height / 2, x - gap, y + height / 2)
    yield "t", (x - width / 2, y - gap - height, x + width / 2, y - gap + 2)
    yield "b", (x - width / 2, y + gap - 2, x + width / 2, y + gap + height)


def ruler(axis: Axis, values: Sequence[float], most_steps: float) -> Ruler:
    """Between round numbers, in steps of 1, 2 or 5 times a power of ten."""
    bounds = [bound for bound in (axis.low, axis.high, *(at for at, _ in axis.lines)) if bound is not None]
    numbers = [number for number in map(float, [*values, *bounds]) if math.isfinite(number)]
    low, high = min(numbers, default=0), max(numbers, default=1)
    if math.isclose(low, high, abs_tol=1e-9):
        low, high = low - 1, high + 1
    least = (high - low) / max(most_steps, 2)
    if not axis.as_percent and high - low > 1 and all(number.is_integer() for number in numbers):
        least = max(least, 1)
    step = round_step(least)
    first, last = math.floor(round(low / step, 9)) * step, math.ceil(round(high / step, 9)) * step
    return Ruler(axis, first, high if high == axis.high else last, step)
