"""Charts with bars, as openpyxl reads them back from the sheet."""

import numpy as np
from openpyxl.chart import BarChart, LineChart

from alphasheet.reading.areas import Area
from alphasheet.report.parts import Axis, Chart, Series
from alphasheet.workbook.canvas import Canvas, PlacedChart
from tests.workbook.books import opened, theirs, with_sheets
from tests.workbook.package_check import faults

HISTOGRAM = Series("Marks", "bars", [2.5, 7.5, 12.5], [3, 9, 4])
CHARTS = {
    "cut": (Axis("Mark", high=20, lines=((10, "Pass mark 10"),)), Axis("Students"), HISTOGRAM),
    "with a line": (Axis("x"), Axis("y"), HISTOGRAM, Series("Items", "line", HISTOGRAM.x, [1, np.nan, 2])),
    "lines over names": (Axis("Third"), Axis("Share"), Series("A", "line", ["Low", "<&=1"], [0.4, 0.7])),
    "whole marks": (Axis("x"), Axis("y"), Series("", "bars", [14.5, 24.5], [3, 5])),
    "one bar": (Axis("x"), Axis("y"), Series("", "bars", [3], [-2])),
}


def workbook(*names):
    canvas = Canvas("Charts", widths=[9] * 6)
    for at, name in enumerate(names):
        x, y, *series = CHARTS[name]
        area = Area(15 * at, 0, 15 * at + 13, 5)
        canvas.charts.append(PlacedChart(Chart("", name, "", x, y, tuple(series)), area, (290, 210)))
    return with_sheets(theirs(), [canvas])[0]


def read_back(name):
    """The chart, and each series' kind, name and the values in its cells by category."""
    content = workbook(name)
    assert faults(content) == []
    sheet = opened(content)["Charts"]
    (chart,) = sheet._charts

    def cells(reference):
        return [cell.value for row in sheet[reference.partition("!")[2]] for cell in row]

    return chart, [
        (type(part), each.tx.v, dict(zip(cells(each.cat.numRef.f), cells(each.val.numRef.f), strict=True)))
        for part in chart._charts
        for each in part.series
    ]


def test_a_histogram_reaches_the_axis_end_and_changes_colour_at_the_pass_mark():
    chart, series = read_back("cut")
    assert (chart.barDir, chart.overlap, chart.y_axis.scaling.min) == ("col", 100, 0)
    assert series == [
        (BarChart, "Below pass mark 10", {0: 3, 5: 9, 10: None, 15: None}),
        (BarChart, "Pass mark 10 or more", {0: None, 5: None, 10: 4, 15: None}),
    ]


def test_a_line_shares_the_axes_of_the_bars():
    chart, (_, line) = read_back("with a line")
    assert (chart.barDir, line) == ("col", (LineChart, "Items", {0: 1, 5: None, 10: 2}))


def test_a_bar_of_whole_marks_goes_by_the_lowest_of_them():
    chart, ((*_, counts),) = read_back("whole marks")
    assert (counts, chart.x_axis.number_format.formatCode) == ({10: 3, 20: 5}, "0\\–")
