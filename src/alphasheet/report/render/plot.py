"""A chart laid out for a place of a given size. The page's SVG and a sheet's XML are both drawn from this.

Both axes are numeric, so the name of a category is a label like any other. Sizes are in points.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any, Literal, NamedTuple

from alphasheet.report.parts import Axis, Chart, Series
from alphasheet.report.render.measure import LINE, text_width, within

TYPE_SIZE = 10
CATEGORY_HEIGHT = TYPE_SIZE * LINE + 1
LABEL_GAP = 7  # between a point and its label
# Okabe and Ito's colours, which colour-blind readers can tell apart. Two are kept for marked series.
_COLOURS = ("0072B2", "E69F00", "CC79A7", "56B4E9", "777777", "000000")
_MARKED_COLOURS = {"key": "009E73", "flagged": "D55E00"}
# To tell series apart in grey too. The names are those that a sheet's charts have for them.
_SYMBOLS, _MARKED_SYMBOLS = ("circle", "square", "triangle"), {"key": "square", "flagged": "diamond"}
_DASHES = ("solid", "sysDash", "sysDot", "dashDot", "lgDash", "lgDashDotDot")
_CROWD = 60  # dots, beyond which they are drawn small
_LEFT, _TOP, _RIGHT, _BOTTOM = 52, 9, 22, 41  # the room around the axes, for their numbers and titles
_LEGEND_LINE, _LEGEND_SAMPLE = 16, 36
_TICKS_ACROSS, _TICKS_UP = 34, 20  # the least distance between two
_LONGEST_LABEL, _LONGEST_NAME = 80, 120
_SIDE_SHARE, _BOTTOM_SHARE = 0.4, 0.7  # of the width: for one category's name at the side, or for all below

Side = Literal["r", "l", "t", "b"]
Point = tuple[float, float]
Box = tuple[float, float, float, float]  # left, top, right, bottom
GAP = (math.nan, math.nan)  # where a line is broken


@dataclass
class Trace:
    """Points in the axes' units, and how they are drawn: joined, as symbols, as bars, or only labelled."""

    points: list[Point]
    colour: str = "333333"
    name: str = ""  # in the legend
    stroke: float = 0  # the width of the line that joins them
    dashes: str = "solid"
    symbol: str = "none"
    size: int = 5  # of the symbol
    bar_width: float = 0  # in the axis' units
    labels: dict[int, tuple[str, Side]] = field(default_factory=dict)  # by the number of the point


class Scale(NamedTuple):
    axis: Axis
    low: float
    high: float
    step: float  # between ticks; 0 for categories

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    @property
    def decimals(self) -> int:
        shown_step = self.step * (100 if self.axis.as_percent else 1)
        return max(0, -math.floor(math.log10(shown_step) + 1e-9)) if shown_step else 0


class SeriesPoint(NamedTuple):
    x: Any  # a number, or the name of a category
    y: float
    low: float
    high: float
    label: str


class _WantedLabel(NamedTuple):
    trace: Trace
    points: list[int]  # at any of which it may stand
    text: str
    sides: str = "rltb"


class Plot:
    """Categories run down the side, where their names have room, unless lines join them."""

    def __init__(self, chart: Chart, width: float, height: float, *, holds_legend: bool = True) -> None:
        """Without `holds_legend`, no room is kept for one, since the page sets it as text."""
        self.size = width, height
        series = [each for each in chart.series if defined_points(each)]
        legend = [within(each.name, _LONGEST_NAME) if holds_legend else each.name for each in series]
        self.has_legend = sum(map(bool, legend)) > 1
        legend_lines = math.ceil(sum(text_width(name) + _LEGEND_SAMPLE for name in legend) / width)
        bottom = height - _BOTTOM - (_LEGEND_LINE * legend_lines if self.has_legend and holds_legend else 0)

        names, self._is_sideways = categories(chart), is_sideways(chart)
        self._places = {
            name: len(names) - at if self._is_sideways else at + 1 for at, name in enumerate(names)
        }
        share = _SIDE_SHARE if self._is_sideways else _BOTTOM_SHARE / max(len(names), 1)
        names = [within(name, share * width) for name in names]
        left = max(map(text_width, names)) + 2 * LABEL_GAP if self._is_sideways else _LEFT
        has_upright_lines = (chart.y if self._is_sideways else chart.x).lines
        top = _TOP + (CATEGORY_HEIGHT if has_upright_lines else 0)  # for their labels
        self.inner: Box = (left, top, width - _RIGHT, bottom)
        self.across, self.up = self._scales(chart, series)

        self.traces: list[Trace] = []
        self._wanted: list[_WantedLabel] = []
        self._add_series(series, legend)
        self._add_reference_lines()
        if names:
            self._add_categories(names)
        self._place_labels()

    def position(self, point: Point) -> Point:
        """From the top left corner of the whole."""
        left, top, right, bottom = self.inner
        return (
            left + (right - left) * self.across.share(point[0]),
            bottom - (bottom - top) * self.up.share(point[1]),
        )

    def _scales(self, chart: Chart, series: Sequence[Series]) -> tuple[Scale, Scale]:
        left, top, right, bottom = self.inner
        steps_across, steps_up = (right - left) / _TICKS_ACROSS, (bottom - top) / _TICKS_UP
        points = [point for each in series for point in defined_points(each)]
        ys = [y for point in points for y in (point.y, point.low, point.high) if math.isfinite(y)]
        # The lowest point's label needs room below it, but an axis that starts at 0 stays so.
        if any(point.label for point in points) and chart.y.low is None and min(ys) != 0:
            ys.append(min(ys) - (max(ys) - min(ys)) * TYPE_SIZE / (bottom - top))
        if self._is_sideways:
            return _scale(chart.y, ys, steps_across), Scale(Axis(""), 0.5, len(self._places) + 0.5, 0)
        if self._places:
            return Scale(chart.x, 0.5, len(self._places) + 0.5, 0), _scale(chart.y, ys, steps_up)
        xs = [point.x for point in points]
        if half := max(map(_bar_width, series), default=0) / 2:
            edges = [min(xs) - half, max(xs) + half]
            return _scale(chart.x, edges, steps_across, is_tight=True), _scale(chart.y, [0, *ys], steps_up)
        return _scale(chart.x, xs, steps_across), _scale(chart.y, ys, steps_up)

    def _point(self, x: float | str, y: float) -> Point:
        along = self._places[x] if isinstance(x, str) else x
        return (y, along) if self._is_sideways else (along, y)

    def _add_series(self, series: Sequence[Series], names: Sequence[str]) -> None:
        colours, symbols, dashes = cycle(_COLOURS), cycle(_SYMBOLS), cycle(_DASHES)
        for each, name in zip(series, names, strict=True):
            points = defined_points(each)
            colour = _MARKED_COLOURS[each.highlight] if each.highlight else next(colours)
            places = [self._point(point.x, point.y) for point in points]
            trace = Trace(places, colour, name, bar_width=_bar_width(each))
            if each.kind == "points":
                trace.symbol = _MARKED_SYMBOLS[each.highlight] if each.highlight else next(symbols)
                trace.size = 8 if each.highlight else 3 if len(points) > _CROWD else 6
            elif each.kind == "line":
                trace.stroke, trace.dashes = 2.25 if each.highlight else 1.5, next(dashes)
            self.traces.append(trace)
            intervals = [
                end
                for x, _, low, high, _ in points
                if math.isfinite(low + high)
                for end in (self._point(x, low), self._point(x, high), GAP)
            ]
            if intervals:
                self.traces.append(Trace(intervals, colour, stroke=1.25))
            self._wanted += [_WantedLabel(trace, [at], point.label) for at, point in enumerate(points)]

    def _add_reference_lines(self) -> None:
        """The label of an upright one goes above it, and that of a level one near either end."""
        across, up = self.across, self.up
        for at, label in across.axis.lines:
            self.traces.append(trace := Trace([(at, up.high), (at, up.low)], stroke=1, dashes="dash"))
            self._wanted.insert(0, _WantedLabel(trace, [0], label, "t"))
        for at, label in up.axis.lines:
            points = [(across.low + share * (across.high - across.low), at) for share in (0, 0.15, 0.85, 1)]
            self.traces.append(trace := Trace(points, stroke=1, dashes="dash"))
            self._wanted.insert(0, _WantedLabel(trace, [1, 2], label, "tb"))

    def _add_categories(self, names: Sequence[str]) -> None:
        """Where there is no room for all the names, some are shown, with the first and the last."""
        side: Side = "l" if self._is_sideways else "b"
        edge = self.across.low if self._is_sideways else self.up.low
        points = [self._point(name, edge) for name in self._places]
        room = (self.inner[3] - self.inner[1]) / TYPE_SIZE if self._is_sideways else len(names)
        step = math.ceil(len(names) / max(room, 1))
        shown = [*range(0, len(names) - step, step), len(names) - 1]
        self.traces.append(Trace(points, labels={at: (names[at], side) for at in shown}))

    def _place_labels(self) -> None:
        """Each on the side that hides the fewest dots, and never on another. The tables have every name."""
        if not (wanted := [each for each in self._wanted if each.text]):
            return
        dots = [self._dot(dot) for trace in self.traces if trace.symbol != "none" for dot in trace.points]
        taken = [self._dot(trace.points[at[0]]) for trace, at, *_ in wanted if trace.symbol != "none"]
        for trace, points, text, sides in wanted:
            text = within(text, _LONGEST_LABEL)
            left = 0 if sides == "t" else self.inner[0]  # above the plot, no axis is in the way
            free = [
                (sum(_overlap(box, dot) for dot in dots), at, side, box)
                for at in points
                for side, box in _around(*self.position(trace.points[at]), text_width(text))
                if side in sides
                if box[0] >= left and box[1] >= 0 and box[2] <= self.size[0] and box[3] <= self.inner[3] + 2
                if not any(_overlap(box, other) for other in taken)
            ]
            if free:
                _, at, side, box = min(free, key=lambda choice: choice[0])
                taken.append(box)
                trace.labels[at] = text, side

    def _dot(self, point: Point) -> Box:
        x, y = self.position(point)
        return x - 3, y - 3, x + 3, y + 3


def defined_points(series: Series) -> list[SeriesPoint]:
    blank = [math.nan] * len(series.x)
    low, high = (series.low, series.high) if len(series.low) else (blank, blank)
    rows: Iterator[Any] = zip(series.x, series.y, low, high, series.labels or [""] * len(blank), strict=True)
    points = (point for point in map(SeriesPoint._make, rows) if math.isfinite(point.y))
    return [point for point in points if isinstance(point.x, str) or math.isfinite(point.x)]


def categories(chart: Chart) -> list[str]:
    return list(dict.fromkeys(x for series in chart.series for x in series.x if isinstance(x, str)))


def is_sideways(chart: Chart) -> bool:
    return bool(categories(chart)) and all(series.kind == "points" for series in chart.series)


def round_step(least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that is no less.

    >>> round_step(0.3), round_step(20)
    (0.5, 20.0)
    """
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least * (1 - 1e-9))


def _scale(axis: Axis, values: Sequence[float], most_steps: float, *, is_tight: bool = False) -> Scale:
    """It ends at round numbers, unless it `is_tight` around the values."""
    bounds = [bound for bound in (axis.low, axis.high, *(at for at, _ in axis.lines)) if bound is not None]
    numbers = [number for number in map(float, [*values, *bounds]) if math.isfinite(number)]
    low, high = min(numbers, default=0), max(numbers, default=1)
    if math.isclose(low, high, abs_tol=1e-9):
        low, high = low - 1, high + 1
    least = (high - low) / max(most_steps, 2)
    if not axis.as_percent and high - low > 1 and all(number.is_integer() for number in numbers):
        least = max(least, 1)
    step = round_step(least)
    if is_tight:
        return Scale(axis, low, high, step)
    first, last = math.floor(round(low / step, 9)) * step, math.ceil(round(high / step, 9)) * step
    return Scale(axis, first, high if high == axis.high else last, step)


def _bar_width(series: Series) -> float:
    """Bars are those of a histogram, and so evenly spaced."""
    if series.kind != "bars":
        return 0
    return float(series.x[1]) - float(series.x[0]) if len(series.x) > 1 else 1


def _around(x: float, y: float, width: float) -> Iterator[tuple[Side, Box]]:
    height, gap = TYPE_SIZE * LINE, LABEL_GAP
    yield "r", (x + gap, y - height / 2, x + gap + width, y + height / 2)
    yield "l", (x - gap - width, y - height / 2, x - gap, y + height / 2)
    yield "t", (x - width / 2, y - gap - height, x + width / 2, y - gap + 2)
    yield "b", (x - width / 2, y + gap - 2, x + width / 2, y + gap + height)


def _overlap(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]
