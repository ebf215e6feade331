"""What the drawing of a chart needs, on a page and in a sheet alike."""

import math
from collections.abc import Iterator
from typing import Any

from alphasheet.report.parts import Series

Box = tuple[float, float, float, float]  # left, top, right, bottom


def defined_points(series: Series) -> list[tuple[Any, float, float, float, str]]:
    """x, y, low, high and label of each point that is defined."""
    blank = [math.nan] * len(series.x)
    low, high = (series.low, series.high) if len(series.low) else (blank, blank)
    rows: Iterator[Any] = zip(series.x, series.y, low, high, series.labels or [""] * len(blank), strict=True)
    return [
        row for row in rows if math.isfinite(row[1]) and (isinstance(row[0], str) or math.isfinite(row[0]))
    ]


def bar_width(series: Series) -> float:
    """Bars on a numeric axis are evenly spaced, as a histogram's are."""
    if series.kind != "bars":
        return 0
    return abs(float(series.x[1]) - float(series.x[0])) if len(series.x) > 1 else 1


def round_step(least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that is no less.

    >>> round_step(0.3), round_step(20)
    (0.5, 20.0)
    """
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least * (1 - 1e-9))


def overlap(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]
