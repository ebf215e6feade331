"""Whether the key of a multiple-choice item is right, from who chose what."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.core.advice import critical_z
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.figures.grouping import grouping
from alphasheet.report.figures.standing import share, standing

# The usual risk of a false alarm is halved, since a wrong key is the gravest finding, and two tests share it.
_RISK_DIVISOR = 4


@dataclass(frozen=True, eq=False)
class ItemAnswers:
    """What was chosen on one item."""

    rows: Ints  # the students who chose something
    chosen: Ints  # for each of them, a position in `options`
    standing: Floats  # for each of them, on their other items
    options: tuple[str, ...]
    credited: Bools  # for each option, whether it earns the points
    counts: Ints  # for each option
    strengths: Floats  # for each option, the mean standing of those who chose it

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
        stronger = error > 0 and lead > critical_z(_RISK_DIVISOR * n_rivals) * error
        return bool(stronger or (2 * theirs > n and sign_test > critical_z(_RISK_DIVISOR * n_items)))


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


@once
def item_answers(analysis: Analysis) -> dict[int, ItemAnswers]:
    """By column, for the items that have options."""
    answers, found = analysis.scores.responses, {}
    if answers is None:
        return {}
    is_void = np.equal(analysis.scores.maxima, 0) if analysis.scores.maxima is not None else False
    is_credited = [name in analysis.scores.credited for name in analysis.scores.items]
    for j in np.flatnonzero((answers.key >= 0) & ~np.logical_or(is_void, is_credited)).tolist():
        rows: Ints = np.flatnonzero((answers.chosen[:, j] >= 0) & analysis.given[:, j])
        points = analysis.scores.values[rows, j]
        others = standing(analysis).without(j, rows, points)
        known = ~np.isnan(others)
        rows, points, others = rows[known], points[known], others[known]
        if not len(rows):
            continue
        offered = np.union1d(answers.chosen[rows, j], answers.key[j])
        chosen = offered.searchsorted(answers.chosen[rows, j])
        counts, earned, total = (np.bincount(chosen, w, len(offered)) for w in (None, points > 0, others))
        credited = (offered == answers.key[j]) | ((earned == counts) & (counts > 0))
        names = tuple(answers.options[i] for i in offered)
        found[j] = ItemAnswers(rows, chosen, others, names, credited, counts, share(total, counts))
    return found


@once
def right_answers(analysis: Analysis) -> Mapping[str, str]:
    """For each item whose key looks wrong, the option that looks right."""
    if analysis.pool:
        return right_answers(analysis.pool)
    found = item_answers(analysis)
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
    for j, item in item_answers(analysis).items():
        if (right := right_answers(analysis).get(scores.items[j])) is not None:
            points = scores.values[item.rows, j]
            is_right = np.array([option == right for option in item.options])[item.chosen]
            most = analysis.maxima[j] if analysis.maxima[j] > 0 else np.nanmedian(analysis.maxima)
            gains[item.rows] += np.where(is_right, most, min(points.min(), 0)) - points
    return gains


@once
def options(analysis: Analysis) -> dict[int, tuple[Option, ...]]:
    """By column."""

    def of(name: str, item: ItemAnswers) -> Iterator[Option]:
        right = right_answers(analysis).get(name)
        figures = (each.tolist() for each in (item.credited, item.counts, item.strengths))
        for option, is_key, n, strength in zip(item.options, *figures, strict=True):
            yield Option(name, option, is_key, n, n / len(item.rows), strength, option == right)

    return {j: tuple(of(analysis.scores.items[j], item)) for j, item in item_answers(analysis).items()}


def options_by_version(analysis: Analysis) -> dict[tuple[int, str], tuple[Option, ...]]:
    """By column and version, where the versions shuffle the options, so that a letter has no one meaning."""
    scores, answers, found = analysis.scores, analysis.scores.responses, {}
    column = next((each for each in scores.background if each.role == "version"), None)
    if answers is None or column is None or (answers.key >= 0).any():
        return {}
    by = grouping(column, analysis.rows)
    for j, (version, name) in product(range(len(scores.items)), enumerate(by.names)):
        rows = by.members(version).compress(answers.chosen[by.members(version), j] >= 0)
        own = []
        for option in np.unique(answers.chosen[rows, j]).tolist():
            choosers = rows[answers.chosen[rows, j] == option]
            is_key, n = bool((scores.values[choosers, j] > 0).all()), len(choosers)
            own.append(
                Option(scores.items[j], answers.options[option], is_key, n, n / len(rows), math.nan, False)
            )
        found[j, name] = tuple(own)
    return found
