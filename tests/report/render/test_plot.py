import itertools

import numpy as np
import pytest

from alphasheet.report.parts import Axis, Chart, Series
from alphasheet.report.render.plot import Plot


def plot(*series, x=None, y=None):
    return Plot(Chart("", "", "", x or Axis("x"), y or Axis("y"), series), 270, 200)


@pytest.mark.parametrize("seed", range(5))
def test_labels_do_not_collide_however_long_and_close(seed):
    rng = np.random.default_rng(seed)
    labels = [f"{at}. Which of the following statements about photosynthesis is correct?" for at in range(30)]
    drawn = plot(
        Series("", "points", rng.normal(0.5, 0.1, 30), rng.normal(0.5, 0.1, 30), labels=labels),
        x=Axis("", 0, 1),
        y=Axis("", 0, 1),
    )
    (left, top, right, bottom), (trace,) = drawn.inner, drawn.traces
    middles = []
    for at, (text, side) in trace.labels.items():
        (x, y), width = trace.points[at], 4 * len(text)  # no more than such a text takes
        across, up = {"r": (7 + width / 2, 0), "l": (-7 - width / 2, 0), "t": (0, 12), "b": (0, -12)}[side]
        middles.append((x * (right - left) + across, y * (bottom - top) + up, width))
    assert len(middles) >= 2
    for (x, y, width), (u, v, other) in itertools.combinations(middles, 2):
        assert abs(x - u) >= (width + other) / 2 or abs(y - v) >= 11


def test_categories_run_down_the_side_with_their_intervals():
    dots, intervals, names = plot(Series("", "points", ["9A", "9B"], [5, 7], [4, 6], [6, 9])).traces
    assert (dots.points, intervals.points[3:5]) == ([(5, 2), (7, 1)], [(6, 1), (9, 1)])
    assert names.labels == {0: ("9A", "l"), 1: ("9B", "l")}


@pytest.mark.parametrize("values", [[np.nan, np.nan], [3, 3], [1e-30, 2e-30], [-1e15, np.inf]])
def test_any_values_give_a_range(values):
    drawn = plot(Series("", "points", [1, 1], values))
    assert drawn.up.low < drawn.up.high and drawn.across.low < drawn.across.high


def test_categories_that_a_line_joins_run_along_the_bottom():
    line, names = plot(Series("", "line", ["Low", "High"], [2, 8])).traces
    assert (line.points, names.labels) == ([(1, 2), (2, 8)], {0: ("Low", "b"), 1: ("High", "b")})


def test_a_histogram_stands_on_zero_and_ends_with_its_bars():
    drawn = plot(Series("", "bars", [10, 11, 12], [5, 9, 7]))
    assert (drawn.across.low, drawn.across.high, drawn.up.low) == (9.5, 12.5, 0)


def test_names_that_have_no_room_are_thinned_out_but_keep_both_ends():
    drawn = plot(Series("", "points", [f"Marker {at}" for at in range(72)], range(72)))
    names = drawn.traces[-1]
    heights = [drawn.position(names.points[at])[1] for at in sorted(names.labels)]
    assert {0, 71} <= names.labels.keys() and min(np.diff(heights)) >= 10
