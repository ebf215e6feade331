"""Charts with bars, as openpyxl reads them back from the sheet."""

import numpy as np
import pytest
from openpyxl.chart import BarChart, LineChart

from alphasheet.reading.areas import Area
from alphasheet.report.parts import Axis, Chart, Series
from alphasheet.workbook.canvas import Canvas, Placed
from tests.workbook.books import opened, theirs, with_sheets
from tests.workbook.package_check import faults

HISTOGRAM = Series("Marks", "bars", [2.5, 7.5, 12.5], [3, 9, 4])
TOPICS = Series("9A", "bars", ["Ratio", "<Angles> & =1"], [0.4, 0.7])
CHARTS = {
    "cut": (Axis("Mark", high=20, lines=((10, "Pass mark 10"),)), Axis("Students"), HISTOGRAM),
    "with a line": (Axis("x"), Axis("y"), HISTOGRAM, Series("Items", "line", HISTOGRAM.x, [1, np.nan, 2])),
    "sideways": (Axis("Topic"), Axis("Share", 0, 1, True), TOPICS, Series("9B", "bars", ["Ratio"], [0.5])),
    "with a level": (Axis("Topic"), Axis("Share", lines=((0.5, "Half"),)), TOPICS),
    "one bar": (Axis("x"), Axis("y"), Series("", "bars", [3], [-2])),
}


def workbook(*names):
    canvas = Canvas("Charts", widths=[9] * 6)
    for at, name in enumerate(names):
        x, y, *series = CHARTS[name]
        area = Area(15 * at, 0, 15 * at + 13, 5)
        canvas.charts.append(Placed(Chart("", name, "", x, y, tuple(series)), area, (290, 210)))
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
        (type(part), each.tx.v, dict(zip(cells(each.cat.strRef.f), cells(each.val.numRef.f), strict=True)))
        for part in chart._charts
        for each in part.series
    ]


def test_a_histogram_reaches_the_axis_end_and_changes_colour_at_the_pass_mark():
    chart, series = read_back("cut")
    assert (chart.barDir, chart.overlap, chart.y_axis.scaling.min) == ("col", 100, 0)
    assert series == [
        (BarChart, "Below pass mark 10", {"2.5": 3, "7.5": 9, "12.5": None, "17.5": None}),
        (BarChart, "Pass mark 10 or more", {"2.5": None, "7.5": None, "12.5": 4, "17.5": None}),
    ]


@pytest.mark.parametrize(
    ("name", "line"), [("with a line", ("Items", [1, None, 2])), ("with a level", ("Half", [0.5, 0.5]))]
)
def test_a_line_shares_the_axes_of_upright_bars(name, line):
    chart, (_, (kind, label, values)) = read_back(name)
    assert (chart.barDir, kind, (label, list(values.values()))) == ("col", LineChart, line)


def test_named_bars_lie_sideways_and_their_names_stay_text():
    chart, series = read_back("sideways")
    assert chart.barDir == "bar"
    assert [values for *_, values in series] == [
        {"Ratio": 0.4, "<Angles> & =1": 0.7},
        {"Ratio": 0.5, "<Angles> & =1": None},
    ]
