"""Multiple choice: how often each option was chosen, and by how strong a student."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from alphasheet.report.analysis import Analysis
from alphasheet.report.figures.keys import (
    Option,
    gains_if_rekeyed,
    item_answers,
    options,
    options_by_version,
    right_answers,
)
from alphasheet.report.figures.standing import share
from alphasheet.report.parts import (
    Axis,
    Chart,
    Column,
    Highlight,
    Highlights,
    Section,
    Series,
    Table,
    marks_column,
)
from alphasheet.wording import shortened

_MOST_ACROSS = 8  # options that fit across a printed row, or in a chart's legend
_LONGEST_HEADING = 12
_THIRDS = ("Weakest third", "Middle", "Strongest third")


def section(analysis: Analysis) -> Section:
    names = analysis.scores.items
    if by_version := options_by_version(analysis):
        rows = [f"{names[j]}, version {version}" for j, version in by_version]
        return Section(tables=(replace(_shares(rows, dict(enumerate(by_version.values()))), joins=None),))
    if not (found := options(analysis)):
        return Section()
    tables = [_shares(names, found)]
    if gains_if_rekeyed(analysis).any():
        tables.append(_rekeyed(analysis))
    every = tuple(option for item in found.values() for option in item)
    return Section({"options": every}, tables=tuple(tables), page_charts=partial(_charts, analysis))


def _shares(names: Sequence[str], found: Mapping[int, tuple[Option, ...]]) -> Table:
    labels = sorted({option.option for item in found.values() for option in item})
    are_shared = len(labels) <= _MOST_ACROSS and all(len(label) <= _LONGEST_HEADING for label in labels)
    return _across(names, found, labels) if are_shared else _key_and_rival(names, found)


def _highlight(option: Option) -> Highlight | None:
    return "key" if option.is_key else "flagged" if option.looks_right else None


def _table(columns: list[Column], highlights: Highlights) -> Table:
    caption = (
        "The share who chose each option. The key is marked, and so is any option that looks right instead."
    )
    return Table("options", "Answers chosen", caption, tuple(columns), "items", highlights, joins="items")


def _across(names: Sequence[str], found: Mapping[int, tuple[Option, ...]], labels: list[str]) -> Table:
    """A column for each letter."""
    keys = {label: f"option_{i}" for i, label in enumerate(labels, 1)}
    shares = {label: np.where(np.isin(range(len(names)), list(found)), 0, np.nan) for label in labels}
    highlights: Highlights = {}
    for j, item in found.items():
        for option in item:
            shares[option.option][j] = option.share
            if highlight := _highlight(option):
                highlights[j, keys[option.option]] = highlight
    columns = [Column(keys[label], label, shares[label], 0, as_percent=True) for label in labels]
    return _table([Column("name", "Item", names), *columns], highlights)


def _key_and_rival(names: Sequence[str], found: Mapping[int, tuple[Option, ...]]) -> Table:
    """Where each item has answers of its own: the key, and the other answer that was chosen most."""
    columns = [Column("name", "Item", names)]
    highlights: Highlights = {}
    for key, heading, is_key in (("key", "Key", True), ("other", "Other answer", False)):
        words, shares = [""] * len(names), np.full(len(names), np.nan)
        for j, item in found.items():
            if among := [option for option in item if option.is_key == is_key]:
                option = max(among, key=lambda option: (option.looks_right, option.n))
                words[j], shares[j] = shortened(option.option), option.share
                if highlight := _highlight(option):
                    highlights[j, key] = highlight
        columns += [Column(key, heading, words), Column(f"chose_{key}", f"Chose {key}", shares, 0, True)]
    return _table(columns, highlights)


def _rekeyed(analysis: Analysis) -> Table:
    rows, gains = analysis.rows, gains_if_rekeyed(analysis)[analysis.rows]
    points = np.nansum(analysis.scores.values[rows], axis=1) + gains
    return Table(
        "rekeyed",
        "If the key is corrected",
        "The points that each student would have with the key that looks right. Nothing has been changed.",
        (
            Column("name", "Student", analysis.case_names(rows)),
            marks_column("points", "With new key", points),
        ),
        "students",
        joins="students",
    )


def _charts(analysis: Analysis) -> Iterator[Chart]:
    """Those whose key is in doubt come first."""
    found, names = options(analysis), analysis.scores.items
    for j in sorted(found, key=lambda j: names[j] not in right_answers(analysis)):
        item = item_answers(analysis)[j]
        others = item.standing.round(9)
        ordered = np.sort(others)
        middle_ranks = (ordered.searchsorted(others) + ordered.searchsorted(others, "right")) // 2
        counts = np.zeros((len(item.options), len(_THIRDS)))
        np.add.at(counts, (item.chosen, middle_ranks * len(_THIRDS) // len(others)), 1)
        shares = share(counts, counts.sum(axis=0))
        shown = sorted(np.lexsort((-item.counts, ~item.credited))[:_MOST_ACROSS])
        yield Chart(
            f"options-{j}",
            names[j],
            "The key's line should rise with ability, and the others fall.",
            Axis("On the other items"),
            Axis("Chose it", 0, 1, as_percent=True),
            tuple(
                Series(
                    shortened(item.options[i]) + (" (key)" if item.credited[i] else ""),
                    "line",
                    _THIRDS,
                    shares[i],
                    highlight=_highlight(found[j][i]),
                )
                for i in shown
            ),
            "items",
            "Who chose each option",
        )
