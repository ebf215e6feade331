"""A Chart as an SVG picture that takes the width of its place on the page."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import cycle
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

import leather

from alphasheet.report.parts import Axis, Chart, Series, Value
from alphasheet.report.render.geometry import Box, bar_width, defined_points, overlap, round_step
from alphasheet.wording import one_line, shortened

# Okabe and Ito's colours, which colour-blind readers can tell apart. Two are kept for the marks.
_COLOURS = ("#0072b2", "#e69f00", "#cc79a7", "#56b4e9", "#777777", "#000000")
_MARKED = {"key": "#009e73", "flagged": "#d55e00"}
# To tell series apart in grey too: the dashes of a line or of a bar's edge, and a point's corners.
_DASHES = ("none", "9 4", "2 3", "12 3 2 3", "5 5", "16 6", "2 7", "8 3 2 3 2 3")
_CORNERS = (16, 3, 4, 5)
# In the picture's own units, in which leather's text is 14 high and at most 8 wide a letter.
_WIDTH, _HEIGHT, _CATEGORY_HEIGHT, _LINE, _LETTER = 460, 300, 26, 15, 7.5
_LONGEST_LABEL = 16
_MARGIN = 0.03  # of an axis, so that no point lies on its end
_MOST_TICKS = 7
_POINT_AREA = 50
_BAR_SHARE = 0.9  # of the distance between bars


@dataclass(frozen=True)
class Picture:
    chart: Chart
    svg: str
    legend: Sequence[
        tuple[str, str]
    ]  # name and a small picture; set as text beside the picture, so that it wraps


class _Pen(NamedTuple):
    colour: str
    dashes: str
    corners: int

    def point(self, x: float, y: float) -> str:
        """The corners of a regular shape, of the same area whatever their number."""
        radius = math.sqrt(2 * _POINT_AREA / (self.corners * math.sin(math.tau / self.corners)))
        angles = (math.tau * i / self.corners for i in range(self.corners))
        return " ".join(f"{x + radius * math.sin(a):.1f},{y - radius * math.cos(a):.1f}" for a in angles)


def _sample(series: Series, pen: _Pen) -> str:
    line = f'stroke="{pen.colour}" stroke-width="2" stroke-dasharray="{pen.dashes}"'
    shapes = {
        "line": f'<path d="M0 7H38" {line}/>',
        "points": f'<polygon points="{pen.point(19, 8)}" fill="{pen.colour}"/>',
        "bars": f'<path d="M1 1H37V13H1Z" fill="{pen.colour}" fill-opacity="0.4" {line}/>',
    }
    return f'<svg viewBox="0 0 38 14" aria-hidden="true">{shapes[series.kind]}</svg>'


def draw(chart: Chart) -> Picture | None:
    """None if there is nothing to draw. Categories run down the side, unless lines join them."""
    series = [each for each in chart.series if defined_points(each)]
    if not series:
        return None
    palette = cycle(_COLOURS)
    colours = [_MARKED[each.mark] if each.mark else next(palette) for each in series]
    pens = list(map(_Pen, colours, cycle(_DASHES), cycle(_CORNERS)))
    names = list(dict.fromkeys(x for each in series for x in each.x if isinstance(x, str)))
    heights = [y for each in series for values in (each.y, each.low, each.high) for y in values]
    has_bars = any(each.kind == "bars" for each in series)
    turned = bool(names) and all(each.kind != "line" for each in series)
    along, beside = (
        _categories(names, turned) if names else _numeric(chart.x, _edges(series)),
        _numeric(chart.y, [*heights, 0] if has_bars else heights),
    )
    (x_scale, x_axis), (y_scale, y_axis) = (beside, along) if turned else (along, beside)
    height = _HEIGHT // 3 + _CATEGORY_HEIGHT * max(len(names), 4) if turned else _HEIGHT
    picture = leather.Chart()
    picture.set_x_scale(x_scale)
    picture.set_y_scale(y_scale)
    picture.set_x_axis(x_axis)
    picture.set_y_axis(y_axis)
    inside = [(x_scale.first, y_scale.first)]  # leather wants a series, and checks it against the scales
    picture.add_series(leather.Series(inside), _Plot(chart, series, pens, turned))
    root = Element("svg", viewBox=f"0 0 {_WIDTH} {height}", role="img")
    SubElement(root, "title").text = one_line(chart.title)
    root.append(picture.to_svg_group(_WIDTH, height))
    legend = [(each.name, _sample(each, pen)) for each, pen in zip(series, pens, strict=True) if each.name]
    return Picture(chart, tostring(root, encoding="unicode"), legend if len(series) > 1 else ())


def _edges(series: Sequence[Series]) -> list[float]:
    return [
        x + side * bar_width(each) / 2
        for each in series
        for x, *_ in defined_points(each)
        for side in (-1, 1)
    ]


def _categories(names: Sequence[str], turned: bool) -> tuple[Any, Any]:
    scale = leather.Ordinal(names[::-1] if turned else names)
    scale.first, room = names[0], _LONGEST_LABEL if turned else max(3 * _LONGEST_LABEL // len(names), 3)
    return scale, leather.Axis(tick_formatter=lambda name, *_: shortened(name, room))


class _Linear(leather.Linear):  # type: ignore[misc]
    """Ends where the data do. Leather's own runs on to the next tick, so marks out of 20 would reach 30."""

    def __init__(self, first: float, last: float) -> None:
        super().__init__(first, last)
        self.first, self.last = first, last

    def project(self, value: float, start: float, end: float) -> Decimal:
        share = (float(value) - self.first) / (self.last - self.first)
        return Decimal(float(start) + share * (float(end) - float(start)))

    def ticks(self) -> list[Decimal]:
        step = Decimal(f"{round_step((self.last - self.first) / _MOST_TICKS):g}")
        ends = math.ceil(Decimal(self.first) / step), math.floor(Decimal(self.last) / step)
        return [i * step for i in range(ends[0], ends[1] + 1)]


def _numeric(axis: Axis, values: Sequence[Value]) -> tuple[Any, Any]:
    bounds = [bound for bound in (axis.low, axis.high, *(at for at, _ in axis.lines)) if bound is not None]
    numbers = [number for number in map(float, [*values, *bounds]) if math.isfinite(number)]
    low, high = min(numbers), max(numbers)
    margin = _MARGIN * (high - low) or 1
    scale = _Linear(low if low == 0 < high else low - margin, high + margin)

    def tick(value: float, *_: int) -> str:
        # Leather leaves room by the count of letters, and a percent sign is wider than one.
        return f" {100 * float(value):zg}%" if axis.as_percent else f"{float(value):zg}"

    return scale, leather.Axis(tick_formatter=tick, name=one_line(axis.title))


class _Plot(leather.Shape):  # type: ignore[misc]
    """The marks inside leather's axes: its own shapes have no intervals, labels or bars on a numeric axis."""

    def __init__(self, chart: Chart, series: Sequence[Series], pens: Sequence[_Pen], turned: bool) -> None:
        self.chart, self.series, self.pens, self.turned = chart, series, pens, turned
        self.group = Element("g")
        self.taken: list[Box] = []

    def validate_series(self, series: Any) -> bool:
        return True

    def to_svg(self, width: float, height: float, across: Any, up: Any, *unused: object) -> Element:
        self.width, self.height, self.across, self.up = width, height, across, up
        for series, pen in zip(self.series, self.pens, strict=True):
            {"bars": self._bars, "line": self._line, "points": self._dots}[series.kind](series, pen)
        for axis, is_upright in ((self.chart.x, not self.turned), (self.chart.y, self.turned)):
            for at, label in axis.lines:
                if not (self.turned and axis is self.chart.x):
                    self._rule(at, label, is_upright)
        for series in self.series:
            for x, y, _, _, label in defined_points(series):
                self._label(*self._at(x, y), shortened(label, _LONGEST_LABEL))
        return self.group

    def _at(self, x: Value, y: float) -> tuple[float, float]:
        across, up = (float(y), x) if self.turned else (x if isinstance(x, str) else float(x), float(y))
        return float(self.across.project(across, 0, self.width)), float(self.up.project(up, self.height, 0))

    def _add(self, tag: str, **attributes: float | str) -> Element:
        texts = {
            name.replace("_", "-"): value if isinstance(value, str) else f"{value:.1f}"
            for name, value in attributes.items()
        }
        return SubElement(self.group, tag, texts)

    def _path(self, points: Sequence[tuple[float, float]], colour: str, **attributes: float | str) -> None:
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        self._add("polyline", points=path, fill="none", stroke=colour, **attributes)

    def _line(self, series: Series, pen: _Pen) -> None:
        points = [self._at(x, y) for x, y, *_ in defined_points(series)]
        self._path(points, pen.colour, stroke_width=3.5 if series.mark else 2, stroke_dasharray=pen.dashes)

    def _dots(self, series: Series, pen: _Pen) -> None:
        for x, y, low, high, _ in defined_points(series):
            if math.isfinite(low + high):
                self._path([self._at(x, low), self._at(x, high)], pen.colour, stroke_width=2)
            self._add("polygon", points=pen.point(*self._at(x, y)), fill=pen.colour, fill_opacity=0.8)

    def _bars(self, series: Series, pen: _Pen) -> None:
        """Where several series have bars, each is see-through, and has an edge of its own."""
        look: dict[str, float | str] = {"fill": pen.colour}
        if sum(each.kind == "bars" for each in self.series) > 1:
            look |= {"fill_opacity": 0.4, "stroke": pen.colour, "stroke_dasharray": pen.dashes}
        for x, y, *_ in defined_points(series):
            if self.turned:
                (start, middle), (end, _), half = (
                    self._at(x, 0),
                    self._at(x, y),
                    _BAR_SHARE * _CATEGORY_HEIGHT / 2,
                )
                corners = (start, middle - half), (end, middle + half)
            else:
                half = _BAR_SHARE * bar_width(series) / 2
                corners = self._at(x - half, 0), self._at(x + half, y)
            (left, right), (top, bottom) = map(sorted, zip(*corners, strict=True))
            self._add("rect", x=left, y=top, width=right - left, height=bottom - top, **look)

    def _rule(self, at: float, label: str, is_upright: bool) -> None:
        if is_upright:
            x = float(self.across.project(float(at), 0, self.width))
            ends = [(x, 0.0), (x, self.height)]
        else:
            y = float(self.up.project(float(at), self.height, 0))
            ends = [(0.0, y), (self.width, y)]
        self._path(ends, "#333333", stroke_dasharray="5 4")
        self._label(*ends[0], one_line(label))

    def _label(self, x: float, y: float, text: str) -> None:
        """At the first corner of the point that is free. With none free, the tables still have the name."""
        width, gap = _LETTER * len(text), 5
        for left in (x + gap, x - gap - width) if text else ():
            for top in (y - _LINE, y):
                box = (left, top, left + width, top + _LINE)
                if 0 <= left <= self.width - width and not any(overlap(box, other) for other in self.taken):
                    self.taken.append(box)
                    self._add("text", x=left, y=top + _LINE - 3, **{"class": "label"}).text = text
                    return
