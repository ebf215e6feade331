"""Each item's figures."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from alphasheet.core.advice import USEFUL_ITEM_REST
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures.items import OUTER_GROUP, Item, items
from alphasheet.report.figures.partition import has_no_total
from alphasheet.report.parts import Axis, Chart, Column, Highlight, Section, Series, Table, flagged_rows
from alphasheet.wording import told_apart

_MOST_LABELS, _LONGEST_LABEL = 6, 16  # what a half-page chart has room for
_SHARE_HEADINGS = {"right": "Right", "partly_right": "Partly", "wrong": "Wrong", "blank": "Blank"}
_SHARE_HEADINGS |= {"upper": "Upper", "lower": "Lower", "discrimination": "Gap"}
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
        *(Column.of(found, key, heading, 0, as_percent=True) for key, heading in _SHARE_HEADINGS.items()),
        Column.of(found, "reliability_if_dropped", "Reliability if dropped", 2),
    )
    return {column.key: column for column in columns}


def whole_table(found: Sequence[Item]) -> Table:
    """As ITEM_ANALYSIS gives it, whose columns keep their places."""
    return Table("items", "Items", "", tuple(_columns(found).values()), "items", joins="items")


def _charts(figures: Sequence[Item], across: str, axis: Axis) -> tuple[Chart, ...]:
    """`across` is the attribute that is on the `axis`."""
    drawn = sorted(
        (item for item in figures if not math.isnan(item.item_rest)), key=lambda item: item.item_rest
    )
    short = told_apart((item.name for item in figures), _LONGEST_LABEL)

    def series(name: str, some: Sequence[Item], highlight: Highlight | None = None) -> Series:
        x = [getattr(item, across) for item in some]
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
    chart = Chart(
        "items",
        "The items",
        "Each point is an item. The higher it is, the better it agrees with the others.",
        axis,
        Axis("Item-rest", lines=((USEFUL_ITEM_REST, "Useful"),)),
        tuple(each for each in both if len(each.x)),
        "summary",
    )
    return (chart,) if drawn else ()


def _table(found: Sequence[Item], key: str, title: str, caption: str, keys: Iterable[str]) -> Table:
    known = _columns(found)
    columns = tuple(known[each] for each in ("name", *keys))
    return Table(key, title, caption, columns, "items", joins="items")


def _main_table(found: Sequence[Item], caption: str) -> Table:
    keys = ("n", "mean", "sd", "difficulty", "item_rest", "reliability_if_dropped", "flag")
    table = _table(found, "items", "Items", caption, keys)
    return replace(table, highlights=flagged_rows(item.suspect for item in found))


def of_a_test(analysis: Analysis) -> Section:
    found = items(analysis)
    tables = [_main_table(found, _OF_A_TEST)]
    if shares := [key for key in _SHARE_HEADINGS if any(abs(getattr(item, key)) > 0 for item in found)]:
        tables.append(_table(found, "answers", "Right, wrong and blank", _OF_ANSWERS, shares))
    charts = _charts(found, "difficulty", Axis("Share of the points earned", 0, 1, as_percent=True))
    return Section({"items": found}, (), tuple(tables), charts)


def of_a_questionnaire(analysis: Analysis) -> Section:
    found = items(analysis)
    ending = ", with any that run against it reversed." if has_no_total(analysis) else "."
    table = _main_table(found, _OF_A_SCALE + ending).without_column("difficulty")
    return Section({"items": found}, (), (table,), _charts(found, "mean", Axis("Mean answer")))
