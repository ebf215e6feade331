"""A Chart as an SVG picture that takes the width of its place on the page."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape

from alphasheet.report.parts import Chart
from alphasheet.report.render.measure import within
from alphasheet.report.render.plot import (
    LABEL_GAP,
    Plot,
    Point,
    Scale,
    Trace,
    categories,
    defined_points,
    is_sideways,
)
from alphasheet.wording import one_line

_WIDTH, _HEIGHT, _AXIS_HEIGHT, _CATEGORY_HEIGHT = 290, 200, 64, 16
# A plot leaves room for 10-point Calibri. The widest font that a browser is likely to use needs this size.
_FONT = 8.6
_BAR_SHARE = 0.9  # of the distance between bars
_DASHES = {
    "solid": "none",
    "dash": "4 3",
    "sysDash": "6 2.5",
    "sysDot": "1.5 2",
    "dashDot": "7 2 1.5 2",
    "lgDash": "11 4",
    "lgDashDotDot": "9 2 1.5 2 1.5 2",
}
# A symbol's corners, and how far round from the top the first one lies, as a share of a full turn.
_SHAPES = {"circle": (16, 0), "square": (4, 1 / 8), "triangle": (3, 0), "diamond": (4, 0)}
# From a point to the baseline of its label, and the end of the text that is anchored there.
_SIDES = {
    "r": (LABEL_GAP, 3, "start"),
    "l": (-LABEL_GAP, 3, "end"),
    "t": (0, -LABEL_GAP - 1, "middle"),
    "b": (0, LABEL_GAP + 7, "middle"),
}


@dataclass(frozen=True)
class Picture:
    chart: Chart
    svg: str
    legend: Sequence[tuple[str, str]]  # names and their small pictures, which wrap like any text on the page


def draw(chart: Chart) -> Picture | None:
    """None if there is nothing to draw."""
    if not any(map(defined_points, chart.series)):
        return None
    height = _AXIS_HEIGHT + _CATEGORY_HEIGHT * len(categories(chart)) if is_sideways(chart) else _HEIGHT
    plot = Plot(chart, _WIDTH, height, holds_legend=False)
    shapes = [*_axes(plot), *(shape for trace in plot.traces for shape in _shapes(plot, trace))]
    svg = (
        f'<svg viewBox="0 0 {_WIDTH} {height}" role="img" font-size="{_FONT}">'
        f"<title>{escape(one_line(chart.title))}</title>{''.join([*shapes, *_labels(plot)])}</svg>"
    )
    legend = [(trace.name, _sample(trace)) for trace in plot.traces if trace.name and plot.has_legend]
    return Picture(chart, svg, legend)


def _axes(plot: Plot) -> Iterator[str]:
    left, top, right, bottom = plot.inner
    for value, text in _ticks(plot.across):
        x, _ = plot.position((value, 0))
        yield f'<path d="M{x:.1f} {top:.1f}V{bottom + 3:.1f}" stroke="#e4e7ea" stroke-width="0.6"/>'
        yield _text(text, x, bottom + 14)
    for value, text in _ticks(plot.up):
        _, y = plot.position((0, value))
        yield f'<path d="M{left - 3:.1f} {y:.1f}H{right:.1f}" stroke="#e4e7ea" stroke-width="0.6"/>'
        yield _text(text, left - 6, y + 3, "end")
    yield f'<path d="M{left:.1f} {top:.1f}V{bottom:.1f}H{right:.1f}" fill="none" stroke="#8a94a0"/>'
    middle = (left + right) / 2
    yield _text(within(plot.across.axis.title, 2 * (_WIDTH - middle)), middle, bottom + 30)
    upright = within(plot.up.axis.title, top + bottom)
    yield f'<g transform="rotate(-90)">{_text(upright, -(top + bottom) / 2, 12)}</g>'


def _ticks(scale: Scale) -> Iterator[tuple[float, str]]:
    if scale.step:
        first, last = (round(end / scale.step, 9) for end in (scale.low, scale.high))
        for value in (i * scale.step for i in range(math.ceil(first), math.floor(last) + 1)):
            yield value, f"{value:z.{scale.decimals}{'%' if scale.axis.as_percent else 'f'}}"


def _shapes(plot: Plot, trace: Trace) -> Iterator[str]:
    if trace.bar_width:
        half = _BAR_SHARE * trace.bar_width / 2
        for x, y in trace.points:
            yield _bar(plot.position((x - half, 0)), plot.position((x + half, y)), trace)
    positions = list(map(plot.position, trace.points))
    if trace.stroke:
        yield _line(positions, trace)
    if trace.symbol != "none":
        yield from (_symbol(at, trace) for at in positions)


def _labels(plot: Plot) -> Iterator[str]:
    for trace in plot.traces:
        for at, (text, side) in trace.labels.items():
            (x, y), (across, down, anchor) = plot.position(trace.points[at]), _SIDES[side]
            yield f'<g class="label">{_text(text, x + across, y + down, anchor)}</g>'


def _sample(trace: Trace) -> str:
    if trace.bar_width:
        shape = _bar((1, 1), (25, 9), trace)
    else:
        shape = _line([(0, 5), (26, 5)], trace) if trace.stroke else _symbol((13, 5.5), trace)
    return f'<svg viewBox="0 0 26 10" aria-hidden="true">{shape}</svg>'


def _bar(one: Point, other: Point, trace: Trace) -> str:
    (left, base), (right, top) = one, other
    return f'<path d="M{left:.1f} {base:.1f}H{right:.1f}V{top:.1f}H{left:.1f}Z" fill="#{trace.colour}"/>'


def _line(positions: Sequence[Point], trace: Trace) -> str:
    """It starts afresh after each gap."""
    pieces = " ".join("M" if math.isnan(x) else f"{x:.1f},{y:.1f}" for x, y in positions).removesuffix("M")
    look = (
        f'stroke="#{trace.colour}" stroke-width="{trace.stroke}" stroke-dasharray="{_DASHES[trace.dashes]}"'
    )
    return f'<path d="M{pieces}" fill="none" {look}/>'


def _symbol(at: Point, trace: Trace) -> str:
    (x, y), (corners, turn), radius = at, _SHAPES[trace.symbol], trace.size / 2
    angles = (math.tau * (turn + i / corners) for i in range(corners))
    points = " ".join(f"{x + radius * math.sin(a):.1f},{y - radius * math.cos(a):.1f}" for a in angles)
    return f'<polygon points="{points}" fill="#{trace.colour}" fill-opacity="0.85"/>'


def _text(text: str, x: float, y: float, anchor: str = "middle") -> str:
    return text and f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'
