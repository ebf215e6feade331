"""Multiple choice: who chose each option, and whether the key is right."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.core.advice import critical_z
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.parts import Axis, Chart, Column, Mark, Section, Series, Table
from alphasheet.report.standing import standing
from alphasheet.wording import shortened

_MOST_ACROSS = 8  # options that fit across a printed row, or in a chart's legend
_LONGEST_HEADING = 12
_LONGEST_OPTION = 30
_THIRDS = ("Weakest third", "Middle", "Strongest third")


@dataclass(frozen=True)
class Option:
    """One of the answers offered for an item."""

    item: str
    option: str
    is_key: bool  # it earns the item's points; an item may have two
    n: int
    share: float
    strength: float  # what those who chose it scored on the other items, as a share of the maximum
    looks_right: bool  # it behaves as the right answer would, and the key does not


@dataclass(frozen=True, eq=False)
class Choices:
    """What was chosen on one item."""

    rows: Ints  # the students who chose something
    chosen: Ints  # for each of them, a position in `options`
    standing: Floats  # for each of them, on their other items
    options: tuple[str, ...]
    credited: Bools
    counts: Ints
    strengths: Floats

    def rival(self) -> int | None:
        """The most chosen option that earns nothing, if it is chosen more than the key."""
        wrong = np.where(self.credited, 0, self.counts)
        return int(wrong.argmax()) if wrong.max() > self.counts[self.credited].sum() else None

    def looks_right(self, rival: int, n_rivals: int, n_items: int) -> bool:
        """Its choosers are no weaker than the key's, and one of two things is beyond chance.

        Either they are stronger than the others who answered. Or, as on an easy item, where there are few
        others to compare them with, they are a majority that far outnumbers the key's.
        """
        n, theirs, keyed = len(self.rows), self.counts[rival], self.credited[self.chosen]
        if keyed.any() and self.standing[keyed].mean() > self.strengths[rival]:
            return False
        lead = self.strengths[rival] - self.standing.mean()
        error = self.standing.std() * math.sqrt(1 / theirs - 1 / n)
        sign_test = (theirs - keyed.sum()) / math.sqrt(theirs + keyed.sum())
        stronger = error > 0 and lead > critical_z(2 * n_rivals) * error  # either test has half the risk
        return bool(stronger or (2 * theirs > n and sign_test > critical_z(2 * n_items)))


@once
def choices(analysis: Analysis) -> dict[int, Choices]:
    """By column, for the items that have options."""
    answers, found = analysis.scores.responses, {}
    if answers is None:
        return {}
    for j in np.flatnonzero(answers.key >= 0).tolist():
        rows = np.flatnonzero((answers.chosen[:, j] >= 0) & analysis.given[:, j])
        points = analysis.scores.values[rows, j]
        others = standing(analysis).without(j, rows, points)
        rows, points, others = (each[~np.isnan(others)] for each in (rows, points, others))
        if not len(rows):
            continue
        offered = np.union1d(answers.chosen[rows, j], answers.key[j])
        chosen = offered.searchsorted(answers.chosen[rows, j])
        counts, earned, total = (np.bincount(chosen, w, len(offered)) for w in (None, points > 0, others))
        credited = (offered == answers.key[j]) | ((earned == counts) & (counts > 0))
        names = tuple(answers.options[i] for i in offered)
        found[j] = Choices(
            rows, chosen, others, names, credited, counts, total / np.where(counts, counts, np.nan)
        )
    return found


@once
def right_answers(analysis: Analysis) -> Mapping[str, str]:
    """For each item whose key looks wrong, the option that looks right."""
    if analysis.pooled:
        return right_answers(analysis.pooled)
    found = choices(analysis)
    rivals = {j: rival for j, item in found.items() if (rival := item.rival()) is not None}
    return {
        analysis.scores.items[j]: found[j].options[rival]
        for j, rival in rivals.items()
        if found[j].looks_right(rival, len(rivals), len(found))
    }


@once
def gains_if_rekeyed(analysis: Analysis) -> Floats:
    """The points that each row would gain, or lose, were the `right_answers` the keys."""
    scores, gains = analysis.scores, np.zeros(len(analysis.given))
    for j, item in choices(analysis).items():
        if (right := right_answers(analysis).get(scores.items[j])) is not None:
            points = scores.values[item.rows, j]
            is_right = np.array([option == right for option in item.options])[item.chosen]
            most = analysis.maxima[j] if analysis.maxima[j] > 0 else np.nanmedian(analysis.maxima)
            gains[item.rows] += np.where(is_right, most, min(points.min(), 0)) - points
    return gains


@once
def options(analysis: Analysis) -> dict[int, tuple[Option, ...]]:
    """By column."""

    def of(name: str, item: Choices) -> Iterator[Option]:
        right = right_answers(analysis).get(name)
        figures = (each.tolist() for each in (item.credited, item.counts, item.strengths))
        for option, is_key, n, strength in zip(item.options, *figures, strict=True):
            yield Option(name, option, is_key, n, n / len(item.rows), strength, option == right)

    return {j: tuple(of(analysis.scores.items[j], item)) for j, item in choices(analysis).items()}


def section(analysis: Analysis) -> Section:
    found = options(analysis)
    if not found:
        return Section()
    labels = sorted({o.option for item in found.values() for o in item})
    are_shared = len(labels) <= _MOST_ACROSS and max(map(len, labels)) <= _LONGEST_HEADING
    names = analysis.scores.items
    tables = [_across(names, found, labels) if are_shared else _key_and_rival(names, found)]
    if gains_if_rekeyed(analysis).any():
        tables.append(_rekeyed(analysis))
    every = tuple(option for item in found.values() for option in item)
    return Section({"options": every}, tables=tuple(tables), page_charts=partial(_charts, analysis))


def _mark(option: Option) -> Mark | None:
    return "key" if option.is_key else "flagged" if option.looks_right else None


def _table(columns: list[Column], marks: Mapping[tuple[int, str | None], Mark]) -> Table:
    caption = (
        "The share who chose each option. The key is marked, and so is any option that looks right instead."
    )
    return Table("options", "Answers chosen", caption, tuple(columns), "items", marks, joins="items")


def _across(names: tuple[str, ...], found: Mapping[int, tuple[Option, ...]], labels: list[str]) -> Table:
    """A column for each letter."""
    keys = {label: f"option_{i}" for i, label in enumerate(labels, 1)}
    shares = {label: np.where(np.isin(range(len(names)), list(found)), 0, np.nan) for label in labels}
    marks: dict[tuple[int, str | None], Mark] = {}
    for j, item in found.items():
        for option in item:
            shares[option.option][j] = option.share
            if mark := _mark(option):
                marks[j, keys[option.option]] = mark
    columns = [Column(keys[label], label, shares[label], 0, as_percent=True) for label in labels]
    return _table([Column("name", "Item", names), *columns], marks)


def _key_and_rival(names: tuple[str, ...], found: Mapping[int, tuple[Option, ...]]) -> Table:
    """Where each item has answers of its own: the key, and the other answer that was chosen most."""
    columns = [Column("name", "Item", names)]
    marks: dict[tuple[int, str | None], Mark] = {}
    for key, heading, is_key in (("key", "Key", True), ("other", "Other answer", False)):
        words, shares = [""] * len(names), np.full(len(names), np.nan)
        for j, item in found.items():
            if among := [option for option in item if option.is_key == is_key]:
                option = max(among, key=lambda option: (option.looks_right, option.n))
                words[j], shares[j] = shortened(option.option, _LONGEST_OPTION), option.share
                if mark := _mark(option):
                    marks[j, key] = mark
        columns += [Column(key, heading, words), Column(f"chose_{key}", f"Chose {key}", shares, 0, True)]
    return _table(columns, marks)


def _rekeyed(analysis: Analysis) -> Table:
    rows, gains = analysis.rows, gains_if_rekeyed(analysis)[analysis.rows]
    points = np.nansum(analysis.scores.values[rows], axis=1) + gains
    return Table(
        "rekeyed",
        "If the key is corrected",
        "The points that each student would have with the key that looks right. Nothing has been changed.",
        (
            Column("name", "Student", [analysis.scores.cases[i] for i in rows.tolist()]),
            Column("points", "With new key", points, 2 if (points % 1).any() else 0),
        ),
        "students",
        joins="students",
    )


def _charts(analysis: Analysis) -> Iterator[Chart]:
    """Those whose key is in doubt come first."""
    found, names = options(analysis), analysis.scores.items
    for j in sorted(found, key=lambda j: names[j] not in right_answers(analysis)):
        item = choices(analysis)[j]
        others = item.standing.round(9)
        ordered = np.sort(others)
        middle_ranks = (ordered.searchsorted(others) + ordered.searchsorted(others, "right")) // 2
        counts = np.zeros((len(item.options), len(_THIRDS)))
        np.add.at(counts, (item.chosen, middle_ranks * len(_THIRDS) // len(others)), 1)
        shares = counts / np.where(counts.any(axis=0), counts.sum(axis=0), np.nan)
        shown = sorted(np.lexsort((-item.counts, ~item.credited))[:_MOST_ACROSS])
        yield Chart(
            f"options-{j}",
            names[j],
            "Who chose each option. The key's line should rise with ability, and the others fall.",
            Axis("On the other items"),
            Axis("Chose it", 0, 1, as_percent=True),
            tuple(
                Series(
                    shortened(item.options[i], _LONGEST_OPTION),
                    "line",
                    _THIRDS,
                    shares[i],
                    mark=_mark(found[j][i]),
                )
                for i in shown
            ),
            "items",
        )
