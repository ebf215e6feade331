"""Native charts as XML. Their numbers stand in hidden columns, since not every program reads them inline."""

import math
from collections.abc import Sequence
from dataclasses import replace
from html import escape

from alphasheet.reading.areas import Area
from alphasheet.workbook.bar_plot import BarPlot, Run, has_bars
from alphasheet.workbook.canvas import Canvas, Placed, stored_number, stored_text
from alphasheet.workbook.contents import RELATIONSHIPS
from alphasheet.workbook.measure import within
from alphasheet.workbook.plot import TYPE_SIZE, Plot, Ruler, Trace
from alphasheet.workbook.sheet_xml import xml_text
from alphasheet.workbook.style import BODY, FONT, GREY, INK, MUTED
from alphasheet.workbook.titles import absolute

_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006"
_PREFIXES = f'xmlns:a="{_DRAWING}/main" xmlns:c="{_DRAWING}/chart" xmlns:r="{RELATIONSHIPS}"'
_EMU = 12_700  # in a point
_SHOWN = ("LegendKey", "Val", "CatName", "SerName", "Percent", "BubbleSize")
_NO_LABEL = "".join(f'<c:show{part} val="0"/>' for part in _SHOWN)
_A_LABEL = _NO_LABEL.replace('showVal val="0"', 'showVal val="1"')
_BOTH_AXES = '<c:axId val="1"/><c:axId val="2"/>'
_NO_LINE = "<a:ln><a:noFill/></a:ln>"


def with_chart_data(canvas: Canvas) -> tuple[Canvas, list[tuple[Plot | BarPlot, list[Area]]]]:
    """The canvas with the points of its charts, and for each chart its plot and each trace's cells."""
    if not canvas.charts:
        return canvas, []
    left = max(len(canvas.widths), *(placed.area.right + 1 for placed in canvas.charts)) + 1
    rows, looks = list(map(list, canvas.rows)), list(map(list, canvas.looks))
    canvas, top, plots = replace(canvas, rows=rows, looks=looks, hidden_columns=range(left, left + 2)), 0, []
    for placed in canvas.charts:
        plot = (
            BarPlot(placed.chart, *placed.size)
            if has_bars(placed.chart)
            else Plot(placed.chart, *placed.size)
        )
        cells = []
        for trace in plot.traces:
            cells.append(Area(top, left, top + len(trace.points) - 1, left + 1))
            for x, y in trace.points:
                canvas.line(top, left, (x if isinstance(x, str) else float(x), float(y)), (BODY, BODY))
                top += 1
        plots.append((plot, cells))
    return canvas, plots


def drawing_xml(charts: Sequence[Placed]) -> str:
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


def chart_xml(plot: Plot | BarPlot, cells: Sequence[Area], sheet: str) -> str:
    area = _scatter_area(plot, cells, sheet) if isinstance(plot, Plot) else _bar_area(plot, cells, sheet)
    unnamed = "".join(
        f'<c:legendEntry><c:idx val="{at}"/><c:delete val="1"/></c:legendEntry>'
        for at, name in enumerate(trace.name for trace in plot.traces)
        if not name
    )
    legend = f'<c:legend><c:legendPos val="b"/>{unnamed}<c:overlay val="0"/></c:legend>'
    return (
        f'<c:chartSpace {_PREFIXES}><c:roundedCorners val="0"/><c:chart><c:autoTitleDeleted val="1"/>'
        f"<c:plotArea>{area}</c:plotArea>"
        f'{legend if plot.has_legend else ""}<c:plotVisOnly val="0"/><c:dispBlanksAs val="gap"/></c:chart>'
        f"<c:spPr>{_paint('FFFFFF')}{_NO_LINE}</c:spPr><c:txPr><a:bodyPr/><a:p><a:pPr>{_type('defRPr')}</a:pPr>"
        '<a:endParaRPr lang="en-US"/></a:p></c:txPr></c:chartSpace>'
    )


def _scatter_area(plot: Plot, cells: Sequence[Area], sheet: str) -> str:
    (width, height), (left, top, right, bottom) = plot.size, plot.inner
    shares = {"x": left / width, "y": top / height, "w": (right - left) / width, "h": (bottom - top) / height}
    layout = "".join(f'<c:{name} val="{share:.4f}"/>' for name, share in shares.items())
    series = "".join(_series(at, trace, cells[at], sheet) for at, trace in enumerate(plot.traces))
    return (
        '<c:layout><c:manualLayout><c:layoutTarget val="inner"/><c:xMode val="edge"/><c:yMode val="edge"/>'
        f'{layout}</c:manualLayout></c:layout><c:scatterChart><c:scatterStyle val="lineMarker"/>'
        f'<c:varyColors val="0"/>{series}{_BOTH_AXES}</c:scatterChart>'
        f"{_value_axis(1, 'b', plot.across, width, has_grid=not plot.up.step)}"
        f"{_value_axis(2, 'l', plot.up, height - 10)}"
    )


def _bar_area(plot: BarPlot, cells: Sequence[Area], sheet: str) -> str:
    """Bars, and lines on the same two axes, as Excel saves a combination of them."""
    bars, lines = "", ""
    for at, run in enumerate(plot.traces):
        if run.is_line:
            lines += _run(at, run, cells[at], sheet)
        else:
            bars += _run(at, run, cells[at], sheet)
    if lines:
        lines = (
            f'<c:lineChart><c:grouping val="standard"/><c:varyColors val="0"/>{lines}'
            f'<c:marker val="1"/>{_BOTH_AXES}</c:lineChart>'
        )
    width, height = plot.size
    side, room, crosses = ("b", width, "max") if plot.is_sideways else ("l", height - 10, "autoZero")
    return (
        f'<c:layout/><c:barChart><c:barDir val="{"bar" if plot.is_sideways else "col"}"/>'
        f'<c:grouping val="clustered"/><c:varyColors val="0"/>{bars}'
        f'<c:gapWidth val="{15 if plot.is_histogram else 50}"/><c:overlap val="{100 if plot.is_cut else 0}"/>'
        f"{_BOTH_AXES}</c:barChart>{lines}{_category_axis(plot)}"
        f"{_value_axis(2, side, plot.values, room, crosses=crosses, at='between')}"
    )


def _paint(colour: str) -> str:
    return f'<a:solidFill><a:srgbClr val="{colour}"/></a:solidFill>'


def _line(colour: str, width: float = 0.75, is_dashed: bool = False) -> str:
    dash = '<a:prstDash val="dash"/>' if is_dashed else ""
    return f'<a:ln w="{round(width * _EMU)}" cap="flat">{_paint(colour)}{dash}</a:ln>'


def _type(tag: str, colour: str = INK) -> str:
    return f'<a:{tag} sz="{TYPE_SIZE}00" b="0">{_paint(colour)}<a:latin typeface="{FONT}"/></a:{tag}>'


def _text(text: str, body: str, colour: str = INK) -> str:
    run = f"<a:r>{_type('rPr', colour)}<a:t>{xml_text(text)}</a:t></a:r>"
    return f"<c:tx><c:rich><a:bodyPr{body}/><a:p>{run}</a:p></c:rich></c:tx>"


def _title(text: str, side: str, room: float) -> str:
    turn, name = ' rot="-5400000" vert="horz"' if side == "l" else "", within(text, room)
    return f'<c:title>{_text(name, turn, MUTED)}<c:overlay val="0"/></c:title>' if name else ""


def _value_axis(
    number: int,
    side: str,
    scale: Ruler,
    room: float,
    has_grid: bool = True,
    crosses: str = "min",
    at: str = "midCat",
) -> str:
    """It `crosses` the other axis there, `at` a category or between two."""
    grid = f"<c:majorGridlines><c:spPr>{_line(GREY)}</c:spPr></c:majorGridlines>"
    decimals = max(0, -math.floor(math.log10(scale.step * (100 if scale.axis.as_percent else 1) or 1) + 1e-9))
    digits = f"0.{'0' * decimals}".rstrip(".") + ("%" if scale.axis.as_percent else "")
    return (
        f'<c:valAx><c:axId val="{number}"/><c:scaling><c:orientation val="minMax"/>'
        f'<c:max val="{scale.high:.12g}"/>'
        f'<c:min val="{scale.low:.12g}"/></c:scaling><c:delete val="0"/><c:axPos val="{side}"/>'
        f"{grid if has_grid and scale.step else ''}{_title(scale.axis.title, side, room)}"
        f'<c:numFmt formatCode="{digits}" sourceLinked="0"/>'
        f'<c:majorTickMark val="{"out" if scale.step else "none"}"/><c:minorTickMark val="none"/>'
        f'<c:tickLblPos val="{"nextTo" if scale.step else "none"}"/><c:spPr>{_line(MUTED)}</c:spPr>'
        f'<c:crossAx val="{3 - number}"/><c:crosses val="{crosses}"/><c:crossBetween val="{at}"/>'
        f'<c:majorUnit val="{scale.step or 1:.12g}"/></c:valAx>'
    )


def _category_axis(plot: BarPlot) -> str:
    """Down the side, the first category is at the top."""
    side, order = ("l", "maxMin") if plot.is_sideways else ("b", "minMax")
    level = '<c:txPr><a:bodyPr rot="0" vert="horz"/><a:p><a:pPr><a:defRPr/></a:pPr></a:p></c:txPr>'
    return (
        f'<c:catAx><c:axId val="1"/><c:scaling><c:orientation val="{order}"/></c:scaling><c:delete val="0"/>'
        f'<c:axPos val="{side}"/>{_title("" if plot.is_sideways else plot.title, side, plot.size[0])}'
        '<c:majorTickMark val="none"/><c:minorTickMark val="none"/><c:tickLblPos val="low"/>'
        f"<c:spPr>{_line(MUTED)}</c:spPr>{level if plot.is_histogram else ''}"
        '<c:crossAx val="2"/><c:crosses val="autoZero"/><c:auto val="0"/><c:lblAlgn val="ctr"/>'
        f'<c:lblOffset val="100"/><c:tickLblSkip val="{plot.label_step}"/></c:catAx>'
    )


def _opening(at: int, name: str) -> str:
    return f'<c:ser><c:idx val="{at}"/><c:order val="{at}"/><c:tx><c:v>{xml_text(name) or " "}</c:v></c:tx>'


def _run(at: int, run: Run, cells: Area, sheet: str) -> str:
    names, values = zip(*run.points, strict=True)
    labels = _cached("str", list(map(xml_text, names)), replace(cells, right=cells.left), sheet)
    data = (
        f"<c:cat>{labels}</c:cat><c:val>{_numbers(values, replace(cells, left=cells.right), sheet)}</c:val>"
    )
    if run.is_line:
        line = _line(run.colour, 1 if run.is_dashed else 1.75, run.is_dashed)
        rest = f'<c:spPr>{line}</c:spPr><c:marker><c:symbol val="none"/></c:marker>{data}<c:smooth val="0"/>'
    else:
        rest = f'<c:spPr>{_paint(run.colour)}{_NO_LINE}</c:spPr><c:invertIfNegative val="0"/>{data}'
    return f"{_opening(at, run.name)}{rest}</c:ser>"


def _series(at: int, trace: Trace, cells: Area, sheet: str) -> str:
    """Excel takes the colour of the points from the marker, and LibreOffice from the series."""
    paint = _paint(trace.colour)
    line = _line(trace.colour, trace.stroke, trace.is_dashed) if trace.stroke else _NO_LINE
    dot = f'<c:size val="{trace.size}"/><c:spPr>{paint}{_NO_LINE}</c:spPr>' * (trace.symbol != "none")
    body = ' wrap="none"'
    labels = "".join(
        f'<c:dLbl><c:idx val="{point}"/>{_text(text, body)}<c:dLblPos val="{side}"/>{_A_LABEL}</c:dLbl>'
        for point, (text, side) in sorted(trace.labels.items())
    )
    xs, ys = zip(*trace.points, strict=True)
    return (
        f"{_opening(at, trace.name)}"
        f'<c:spPr>{paint}{line}</c:spPr><c:marker><c:symbol val="{trace.symbol}"/>{dot}</c:marker>'
        f"{labels and f'<c:dLbls>{labels}{_NO_LABEL}</c:dLbls>'}"
        f"<c:xVal>{_numbers(xs, replace(cells, right=cells.left), sheet)}</c:xVal>"
        f'<c:yVal>{_numbers(ys, replace(cells, left=cells.right), sheet)}</c:yVal><c:smooth val="0"/></c:ser>'
    )


def _numbers(values: Sequence[float], cells: Area, sheet: str) -> str:
    return _cached("num", list(map(stored_number, values)), cells, sheet)


def _cached(kind: str, texts: Sequence[str], cells: Area, sheet: str) -> str:
    """A reference to the cells, with what they hold."""
    points = "".join(f'<c:pt idx="{at}"><c:v>{text}</c:v></c:pt>' for at, text in enumerate(texts) if text)
    cache = f'<c:{kind}Cache><c:ptCount val="{len(texts)}"/>{points}</c:{kind}Cache>'
    return f"<c:{kind}Ref><c:f>{escape(absolute(cells, sheet), quote=False)}</c:f>{cache}</c:{kind}Ref>"
