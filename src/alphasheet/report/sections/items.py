"""Each item's figures."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from alphasheet.core.advice import USEFUL_ITEM_REST
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures.items import OUTER_GROUP, Item, items
from alphasheet.report.figures.partition import has_no_total
from alphasheet.report.kinds import TEST
from alphasheet.report.parts import Axis, Chart, Column, Highlight, Section, Series, Table, flagged_rows
from alphasheet.wording import told_apart

_MOST_LABELS, _LONGEST_LABEL = 6, 16  # what a half-page chart has room for
_SHARES = {"right": "Right", "partly_right": "Partly", "wrong": "Wrong", "blank": "Blank"}
_SHARES |= {"upper": "Upper", "lower": "Lower", "discrimination": "Gap"}
_OF_A_TEST = (
    "Difficulty is the share of the maximum that students earned, so high is easy. Item-rest is how well "
    f"the item agrees with the others: {USEFUL_ITEM_REST} or more is useful, but less can be chance. "
    "Reliability if dropped is the headline figure without the item."
)
_OF_A_SCALE = (
    f"Item-rest is how well it agrees with its scale: {USEFUL_ITEM_REST} or more is useful. "
    "Reliability if dropped is that of the rest of its scale"
)
_OF_ANSWERS = (
    f"Upper and lower are the difficulty among the strongest and the weakest {OUTER_GROUP:.0%} of "
    "students. A good item has a wide gap between them."
)


def _columns(found: Sequence[Item]) -> dict[str, Column]:
    """In the order of ITEM_ANALYSIS."""
    columns = (
        Column.of(found, "name", "Item"),
        Column.of(found, "n", "n", 0),
        Column.of(found, "mean", "Mean", 2),
        Column.of(found, "sd", "SD", 2),
        Column.of(found, "difficulty", "Difficulty", 0, as_percent=True),
        Column.of(found, "item_rest", "Item-rest", 2),
        Column.of(found, "alpha_if_dropped", "Alpha if dropped", 2),
        Column.of(found, "flag", "Flag"),
        *(Column.of(found, key, heading, 0, as_percent=True) for key, heading in _SHARES.items()),
        Column.of(found, "reliability_if_dropped", "Reliability if dropped", 2),
    )
    return {column.key: column for column in columns}


def whole_table(found: Sequence[Item]) -> Table:
    """As ITEM_ANALYSIS gives it, whose columns keep their places."""
    return Table("items", "Items", "", tuple(_columns(found).values()), "items", joins="items")


def _chart(figures: Sequence[Item], is_test: bool) -> Chart:
    drawn = sorted(
        (item for item in figures if not math.isnan(item.item_rest)), key=lambda item: item.item_rest
    )

    short = told_apart((item.name for item in figures), _LONGEST_LABEL)

    def series(name: str, some: Sequence[Item], highlight: Highlight | None = None) -> Series:
        x = [item.difficulty if is_test else item.mean for item in some]
        labels = [short.get(item.name, "") if i < _MOST_LABELS else "" for i, item in enumerate(some)]
        return Series(
            name,
            "points",
            x,
            [item.item_rest for item in some],
            labels=labels if highlight else (),
            highlight=highlight,
        )

    both = (
        series("To check", [item for item in drawn if item.suspect], "flagged"),
        series("Other items", [item for item in drawn if not item.suspect]),
    )
    return Chart(
        "items",
        "The items",
        "Each point is an item. The higher it is, the better it agrees with the others.",
        Axis("Share of the points earned", 0, 1, as_percent=True) if is_test else Axis("Mean answer"),
        Axis("Item-rest", lines=((USEFUL_ITEM_REST, "Useful"),)),
        tuple(each for each in both if len(each.x)),
        "summary",
    )


def section(analysis: Analysis) -> Section:
    found, is_test = items(analysis), analysis.kind is TEST
    columns = _columns(found)

    def table(key: str, title: str, caption: str, keys: Iterable[str]) -> Table:
        return Table(
            key, title, caption, tuple(columns[each] for each in ("name", *keys)), "items", joins="items"
        )

    keys = ("n", "mean", "sd", "difficulty", "item_rest", "reliability_if_dropped", "flag")
    ending = ", with any that run against it reversed." if has_no_total(analysis) else "."
    main = table("items", "Items", _OF_A_TEST if is_test else _OF_A_SCALE + ending, keys)
    main = replace(main, highlights=flagged_rows(item.suspect for item in found))
    tables = [main if is_test else main.without_column("difficulty")]
    if shares := [key for key in _SHARES if np.nan_to_num(np.array(columns[key].values)).any()]:
        tables.append(table("answers", "Right, wrong and blank", _OF_ANSWERS, shares))
    chart = _chart(found, is_test)
    return Section({"items": found}, (), tuple(tables), (chart,) if chart.series else ())
