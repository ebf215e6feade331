"""Native charts as XML. Their numbers stand in hidden columns, since not every program reads them inline."""

import math
from collections.abc import Sequence
from dataclasses import replace
from html import escape

from alphasheet.reading.areas import Area
from alphasheet.report.render.measure import text_width, within
from alphasheet.report.render.plot import LABEL_GAP, TYPE_SIZE, Plot, Scale, Trace
from alphasheet.workbook.canvas import Canvas, PlacedChart, stored_number, stored_text
from alphasheet.workbook.histogram import by_category
from alphasheet.workbook.sheet_xml import xml_text
from alphasheet.workbook.style import BODY, FONT, GREY, INK, MUTED
from alphasheet.workbook.titles import absolute
from alphasheet.workbook.workbook_file import RELATIONSHIPS

_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006"
_PREFIXES = f'xmlns:a="{_DRAWING}/main" xmlns:c="{_DRAWING}/chart" xmlns:r="{RELATIONSHIPS}"'
_EMU = 12_700  # in a point
_SHOWN = ("LegendKey", "Val", "CatName", "SerName", "Percent", "BubbleSize")
_NO_LABEL = "".join(f'<c:show{part} val="0"/>' for part in _SHOWN)
_A_LABEL = _NO_LABEL.replace('showVal val="0"', 'showVal val="1"')
_BOTH_AXES = '<c:axId val="1"/><c:axId val="2"/>'
_NO_LINE = "<a:ln><a:noFill/></a:ln>"
_TITLE_MARGIN = 10  # points of a chart's height that an upright title leaves free


def with_charts(canvas: Canvas) -> tuple[Canvas, list[str]]:
    """The canvas with the points of its charts in hidden columns, and the XML of each chart."""
    if not canvas.charts:
        return canvas, []
    left = max(len(canvas.widths), *(placed.area.right + 1 for placed in canvas.charts)) + 1
    rows, looks = list(map(list, canvas.rows)), list(map(list, canvas.looks))
    canvas, top, charts = replace(canvas, rows=rows, looks=looks, hidden_columns=range(left, left + 2)), 0, []
    for placed in canvas.charts:
        plot = Plot(placed.chart, *placed.size)
        is_histogram = any(trace.bar_width for trace in plot.traces)
        traces = by_category(plot) if is_histogram else plot.traces
        series = []
        for number, trace in enumerate(traces):
            cells = Area(top, left, top + len(trace.points) - 1, left + 1)
            series.append(_series(number, trace, cells, canvas.title, is_histogram))
            for x, y in trace.points:
                canvas.line(top, left, (float(x), float(y)), (BODY, BODY))
                top += 1
        area = _bar_area(plot, traces, series) if is_histogram else _scatter_area(plot, series)
        charts.append(_chart(area, [trace.name for trace in traces]))
    return canvas, charts


def drawing_xml(charts: Sequence[PlacedChart]) -> str:
    """Each chart is tied to its cells, whatever their size turns out to be."""

    def corner(tag: str, row: int, column: int) -> str:
        return f"<{tag}><col>{column}</col><colOff>0</colOff><row>{row}</row><rowOff>0</rowOff></{tag}>"

    anchors = (
        f"<twoCellAnchor>{corner('from', area.top, area.left)}{corner('to', area.bottom + 1, area.right + 1)}"
        f'<graphicFrame macro=""><nvGraphicFramePr><cNvPr id="{number + 1}" name="Chart {number}" '
        f'descr="{escape(stored_text(chart.title))}"/><cNvGraphicFramePr/></nvGraphicFramePr>'
        f'<xfrm><a:off x="0" y="0"/><a:ext cx="0" cy="0"/></xfrm><a:graphic>'
        f'<a:graphicData uri="{_DRAWING}/chart"><c:chart r:id="rId{number}"/></a:graphicData>'
        "</a:graphic></graphicFrame><clientData/></twoCellAnchor>"
        for number, (chart, area, _) in enumerate(charts, 1)
    )
    return f'<wsDr xmlns="{_DRAWING}/spreadsheetDrawing" {_PREFIXES}>{"".join(anchors)}</wsDr>'


def _chart(area: str, names: Sequence[str]) -> str:
    """`names` are those of its series."""
    unnamed = "".join(
        f'<c:legendEntry><c:idx val="{at}"/><c:delete val="1"/></c:legendEntry>'
        for at, name in enumerate(names)
        if not name
    )
    legend = f'<c:legend><c:legendPos val="b"/>{unnamed}<c:overlay val="0"/></c:legend>'
    return (
        f'<c:chartSpace {_PREFIXES}><c:roundedCorners val="0"/><c:chart><c:autoTitleDeleted val="1"/>'
        f"<c:plotArea>{area}</c:plotArea>{legend if sum(map(bool, names)) > 1 else ''}"
        '<c:plotVisOnly val="0"/><c:dispBlanksAs val="gap"/></c:chart>'
        f"<c:spPr>{_paint('FFFFFF')}{_NO_LINE}</c:spPr><c:txPr><a:bodyPr/><a:p><a:pPr>{_type('defRPr')}</a:pPr>"
        '<a:endParaRPr lang="en-US"/></a:p></c:txPr></c:chartSpace>'
    )


def _scatter_area(plot: Plot, series: Sequence[str]) -> str:
    (width, height), (left, top, right, bottom) = plot.size, plot.inner
    shares = {"x": left / width, "y": top / height, "w": (right - left) / width, "h": (bottom - top) / height}
    layout = "".join(f'<c:{name} val="{share:.4f}"/>' for name, share in shares.items())
    return (
        '<c:layout><c:manualLayout><c:layoutTarget val="inner"/><c:xMode val="edge"/><c:yMode val="edge"/>'
        f'{layout}</c:manualLayout></c:layout><c:scatterChart><c:scatterStyle val="lineMarker"/>'
        f'<c:varyColors val="0"/>{"".join(series)}{_BOTH_AXES}</c:scatterChart>'
        f"{_value_axis(1, plot.across, width, has_grid=not plot.up.step)}"
        f"{_value_axis(2, plot.up, height - _TITLE_MARGIN)}"
    )


def _bar_area(plot: Plot, traces: Sequence[Trace], series: Sequence[str]) -> str:
    """Bars, and lines on the same two axes, as Excel saves a combination of them."""
    n_bars = sum(bool(trace.bar_width) for trace in traces)  # they come first
    bars, lines = "".join(series[:n_bars]), "".join(series[n_bars:])
    if lines:
        lines = (
            f'<c:lineChart><c:grouping val="standard"/><c:varyColors val="0"/>{lines}'
            f'<c:marker val="1"/>{_BOTH_AXES}</c:lineChart>'
        )
    return (
        '<c:layout/><c:barChart><c:barDir val="col"/><c:grouping val="clustered"/><c:varyColors val="0"/>'
        f'{bars}<c:gapWidth val="15"/><c:overlap val="100"/>{_BOTH_AXES}</c:barChart>'
        f"{lines}{_category_axis(plot, traces[0])}"
        f"{_value_axis(2, plot.up, plot.size[1] - _TITLE_MARGIN, beside_bars=True)}"
    )


def _paint(colour: str) -> str:
    return f'<a:solidFill><a:srgbClr val="{colour}"/></a:solidFill>'


def _line(colour: str, width: float = 0.75, dashes: str = "solid") -> str:
    return f'<a:ln w="{round(width * _EMU)}" cap="flat">{_paint(colour)}<a:prstDash val="{dashes}"/></a:ln>'


def _type(tag: str, colour: str = INK) -> str:
    return f'<a:{tag} sz="{TYPE_SIZE}00" b="0">{_paint(colour)}<a:latin typeface="{FONT}"/></a:{tag}>'


def _text(text: str, body: str, colour: str = INK) -> str:
    run = f"<a:r>{_type('rPr', colour)}<a:t>{xml_text(text)}</a:t></a:r>"
    return f"<c:tx><c:rich><a:bodyPr{body}/><a:p>{run}</a:p></c:rich></c:tx>"


def _title(text: str, side: str, room: float) -> str:
    turn, name = ' rot="-5400000" vert="horz"' if side == "l" else "", within(text, room)
    return f'<c:title>{_text(name, turn, MUTED)}<c:overlay val="0"/></c:title>' if name else ""


def _number_format(decimals: int, as_percent: bool, suffix: str = "") -> str:
    digits = f"0.{'0' * decimals}".rstrip(".")
    return f'<c:numFmt formatCode="{digits}{"%" if as_percent else ""}{suffix}" sourceLinked="0"/>'


def _value_axis(
    number: int, scale: Scale, room: float, has_grid: bool = True, beside_bars: bool = False
) -> str:
    """Axis 1 lies along the bottom, and axis 2 up the left side."""
    side = "b" if number == 1 else "l"
    grid = f"<c:majorGridlines><c:spPr>{_line(GREY)}</c:spPr></c:majorGridlines>"
    crosses, between = ("autoZero", "between") if beside_bars else ("min", "midCat")
    return (
        f'<c:valAx><c:axId val="{number}"/><c:scaling><c:orientation val="minMax"/>'
        f'<c:max val="{scale.high:.12g}"/><c:min val="{scale.low:.12g}"/></c:scaling>'
        f'<c:delete val="0"/><c:axPos val="{side}"/>{grid if has_grid and scale.step else ""}'
        f"{_title(scale.axis.title, side, room)}{_number_format(scale.decimals, scale.axis.as_percent)}"
        f'<c:majorTickMark val="{"out" if scale.step else "none"}"/><c:minorTickMark val="none"/>'
        f'<c:tickLblPos val="{"nextTo" if scale.step else "none"}"/><c:spPr>{_line(MUTED)}</c:spPr>'
        f'<c:crossAx val="{3 - number}"/><c:crosses val="{crosses}"/><c:crossBetween val="{between}"/>'
        f'<c:majorUnit val="{scale.step or 1:.12g}"/></c:valAx>'
    )


def _category_axis(plot: Plot, bars: Trace) -> str:
    """A bar is called 10– if it holds the marks from 10 up. As many are named as have room.

    LibreOffice names them all, and slants them to fit. Told to keep them level, it breaks 110 in two.
    """
    axis, (left, _, right, _) = plot.across.axis, plot.inner
    starts = [x * (100 if axis.as_percent else 1) for x, _ in bars.points]
    most = plot.across._replace(step=bars.bar_width).decimals + 1  # one more than tells them apart
    decimals = next((n for n in range(most) if all(abs(x - round(x, n)) < 1e-9 for x in starts)), most)
    is_one_mark = bars.bar_width == 1 and not decimals
    dash = "" if is_one_mark else "\\–"
    widest = max(text_width(f"{x:.{decimals}f}–") for x in starts) + LABEL_GAP
    return (
        '<c:catAx><c:axId val="1"/><c:scaling><c:orientation val="minMax"/></c:scaling><c:delete val="0"/>'
        f'<c:axPos val="b"/>{_title(axis.title, "b", plot.size[0])}'
        f"{_number_format(decimals, axis.as_percent, dash)}"
        '<c:majorTickMark val="none"/><c:minorTickMark val="none"/><c:tickLblPos val="low"/>'
        f'<c:spPr>{_line(MUTED)}</c:spPr><c:crossAx val="2"/><c:crosses val="autoZero"/>'
        '<c:auto val="0"/><c:lblAlgn val="ctr"/><c:lblOffset val="100"/>'
        f'<c:tickLblSkip val="{math.ceil(len(starts) * widest / (right - left))}"/></c:catAx>'
    )


def _series(number: int, trace: Trace, cells: Area, sheet: str, is_histogram: bool) -> str:
    """Excel takes the colour of the points from the marker, and LibreOffice from the series."""
    paint = _paint(trace.colour)
    line = _line(trace.colour, trace.stroke, trace.dashes) if trace.stroke else _NO_LINE
    start = (
        f'<c:ser><c:idx val="{number}"/><c:order val="{number}"/>'
        f"<c:tx><c:v>{xml_text(trace.name) or ' '}</c:v></c:tx><c:spPr>{paint}{line}</c:spPr>"
    )
    xs, ys = (
        _numbers(values, replace(cells, left=column, right=column), sheet)
        for column, values in enumerate(zip(*trace.points, strict=True), cells.left)
    )
    x_tag, y_tag = ("cat", "val") if is_histogram else ("xVal", "yVal")
    points = f"<c:{x_tag}>{xs}</c:{x_tag}><c:{y_tag}>{ys}</c:{y_tag}>"
    if trace.bar_width:
        return f'{start}<c:invertIfNegative val="0"/>{points}</c:ser>'
    dot = "" if trace.symbol == "none" else f'<c:size val="{trace.size}"/><c:spPr>{paint}{_NO_LINE}</c:spPr>'
    marker = f'<c:marker><c:symbol val="{trace.symbol}"/>{dot}</c:marker>'
    return f'{start}{marker}{_labels(trace)}{points}<c:smooth val="0"/></c:ser>'


def _labels(trace: Trace) -> str:
    unwrapped = ' wrap="none"'
    labels = "".join(
        f'<c:dLbl><c:idx val="{point}"/>{_text(text, unwrapped)}<c:dLblPos val="{side}"/>{_A_LABEL}</c:dLbl>'
        for point, (text, side) in sorted(trace.labels.items())
    )
    return labels and f"<c:dLbls>{labels}{_NO_LABEL}</c:dLbls>"


def _numbers(values: Sequence[float], cells: Area, sheet: str) -> str:
    """A reference to the cells, with a copy of what they hold."""
    texts = enumerate(map(stored_number, values))
    points = "".join(f'<c:pt idx="{at}"><c:v>{text}</c:v></c:pt>' for at, text in texts if text)
    cache = f'<c:numCache><c:ptCount val="{len(values)}"/>{points}</c:numCache>'
    return f"<c:numRef><c:f>{escape(absolute(cells, sheet), quote=False)}</c:f>{cache}</c:numRef>"
