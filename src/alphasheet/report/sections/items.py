"""Each item's figures, and which items need a look."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from alphasheet.arrays import Bools
from alphasheet.core.alpha import step_up
from alphasheet.core.items import (
    alpha_if_dropped,
    clearly_against,
    drop_order,
    totals_of_the_rest,
    wild_scores,
)
from alphasheet.core.pairwise import mean_correlation
from alphasheet.findings import Finding, Remedy, Severity
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.parts import Column, Section, Table
from alphasheet.report.sections.options import options
from alphasheet.wording import listed, named, shown

WEAK_ITEM_REST = 0.2
GAIN_WORTH_A_DROP = 0.01
VERY_HARD, VERY_EASY = 0.1, 0.95
_CLEAR_GAP = 0.05  # between two reliabilities
BARELY_ANSWERED = "Too few answers to judge"


@dataclass(frozen=True)
class Item:
    name: str
    n: int
    mean: float
    sd: float
    difficulty: float  # the mean as a share of the maximum: high is easy
    item_rest: float
    alpha_if_dropped: float
    flag: str  # what needs a look, in words; "" when nothing does
    used: bool  # whether it counts in k
    reversed: bool


@dataclass(frozen=True)
class Drop:
    """One step of scale building."""

    item: str
    alpha: float  # without it and the items dropped before it


def flag(item: Item, most_answers: int, against: bool, gain: float, likely_key: str | None) -> str:
    """The most important thing wrong with an item. `gain` is what dropping it adds to alpha."""
    checks = (
        (item.n == 0, "Left out: no scores"),
        (item.n == 1, "Left out: only one score"),
        (likely_key is not None, f"Check the key: stronger students chose {likely_key}"),
        (item.sd == 0, "Left out: everyone scored the same"),
        (not item.used, "Left out: no other item to compare with"),
        (item.n < min(5, most_answers / 4), BARELY_ANSWERED),
        (against, "Runs against the rest"),
        (
            item.item_rest < WEAK_ITEM_REST and not gain < -GAIN_WORTH_A_DROP,
            "Weak: says little about the rest",
        ),
        (gain >= GAIN_WORTH_A_DROP, "Lowers the reliability"),
        (item.difficulty >= VERY_EASY, "Very easy"),
        (item.difficulty <= VERY_HARD, "Very hard"),
    )
    return next((words for applies, words in checks if applies), "")


@once
def _against(analysis: Analysis) -> Bools:
    """Of the items in use, those that go clearly against the rest once the rest all point one way."""
    best = analysis.best
    if best.mean_correlation <= 0:
        return best.directions < 0
    return clearly_against(best.correlations, best.directions, best.sample.pairs)


@once
def items(analysis: Analysis) -> tuple[Item, ...]:
    scores, pairs, k = analysis.scores, analysis.pairs, len(analysis.scores.items)
    used, against = np.zeros((2, k), dtype=bool)
    fair_means, (item_rest, dropped, gain) = pairs.means.copy(), np.full((3, k), np.nan)
    for columns, part in analysis.parts or [(np.arange(k), analysis)]:
        best, at = part.best, columns[part.used]
        used[at], against[at], fair_means[at], item_rest[at] = (
            True,
            _against(part),
            best.means,
            best.item_rest(),
        )
        dropped[at] = alpha_if_dropped(best.correlations)
        gain[at] = dropped[at] - step_up(best.mean_correlation, len(at))
    difficulty = np.clip(fair_means / np.where(analysis.maxima > 0, analysis.maxima, 1), 0, 1)
    difficulty[np.fmin.reduce(scores.values, axis=0) < 0] = np.nan  # no share of a maximum
    likely_keys = {option.item: option.option for option in options(analysis) if option.looks_right}
    found, most = [], int(pairs.counts.max())
    for j, name in enumerate(scores.items):
        mean, sd, share, rest, alpha = (
            float(column[j]) for column in (pairs.means, pairs.sds, difficulty, item_rest, dropped)
        )
        n = int(pairs.counts[j, j])
        item = Item(name, n, mean, sd, share, rest, alpha, "", bool(used[j]), name in scores.reversed)
        found.append(replace(item, flag=flag(item, most, against[j], gain[j], likely_keys.get(name))))
    return tuple(found)


@once
def drops(analysis: Analysis) -> tuple[Drop, ...]:
    names = analysis.names(analysis.used)
    return tuple(Drop(names[j], alpha) for j, alpha in drop_order(analysis.best.correlations))


def _alpha_if_reversed(analysis: Analysis) -> float:
    signs = np.where(_against(analysis), -1, 1)
    keyed = mean_correlation(analysis.best.correlations * np.outer(signs, signs))
    return float(step_up(keyed, len(signs))) if _against(analysis).any() else math.nan


def items_table(figures: Sequence[Item]) -> Table:
    def column(key: str, heading: str, decimals: int | None = None, as_percent: bool = False) -> Column:
        return Column(key, heading, [getattr(item, key) for item in figures], decimals, as_percent)

    return Table(
        "items",
        "Items",
        "Difficulty is the share of the maximum that students earned, so high is easy. Item-rest is how well "
        "the item agrees with all the others: 0.2 or more is useful.",
        (
            column("name", "Item"),
            column("n", "n", 0),
            column("mean", "Mean", 2),
            column("sd", "SD", 2),
            column("difficulty", "Difficulty", 0, as_percent=True),
            column("item_rest", "Item-rest", 2),
            column("alpha_if_dropped", "Alpha if dropped", 3),
            column("flag", "Flag"),
        ),
        "items",
        {(i, None): "flagged" for i, item in enumerate(figures) if item.flag},
        joins="items",
    )


def drops_table(steps: Sequence[Drop]) -> Table:
    return Table(
        "drops",
        "Items to drop",
        "Dropped in this order, each raises the reliability. Keep an item that covers something you need.",
        (
            Column("item", "Item", [drop.item for drop in steps]),
            Column("step", "Step", range(1, len(steps) + 1), 0),
            Column("alpha", "Alpha after", [drop.alpha for drop in steps], 3),
        ),
    )


def section(analysis: Analysis) -> Section:
    found = items(analysis)
    if analysis.parts:
        return Section({"items": found}, tuple(_notes(analysis)), (items_table(found),))
    against, keyed = analysis.names(analysis.used[_against(analysis)]), _alpha_if_reversed(analysis)
    findings = [*advice(analysis), *_notes(analysis)]
    if against:
        text = (
            f"Running against the rest: {listed(against, 30)}. Nothing is flipped unless you ask. Reversed, "
            f"reliability would be {shown(keyed)}."
        )
        remedy = Remedy("If the wording is negative", "reverse", against)
        findings.append(Finding("against", text, items=against, remedies=(remedy,)))
    return Section(
        {"items": found, "against": against, "alpha_if_reversed": keyed, "drops": drops(analysis)},
        tuple(findings),
        (items_table(found), drops_table(drops(analysis))),
    )


@once
def advice(analysis: Analysis) -> tuple[Finding, ...]:
    """The likeliest mistake in the scores themselves, or else the items to review."""
    text = next(_steps(analysis), None)
    return (Finding("review-items", text, Severity.ADVICE),) if text else ()


def _steps(analysis: Analysis) -> Iterator[str]:
    scores, alpha = analysis.scores, analysis.attempt(analysis.best.alpha)
    against, keyed = analysis.names(analysis.used[_against(analysis)]), _alpha_if_reversed(analysis)
    thin = [item for item in items(analysis) if item.flag == BARELY_ANSWERED]
    swaying = [item for item in thin if abs(item.alpha_if_dropped - alpha) >= 2 * GAIN_WORTH_A_DROP]
    if wild := wild_scores(scores.values):
        yield (
            f"Next: check the score {wild[0][1]:g} in "
            f"{named(scores.items[j] for j, s in wild if s == wild[0][1])}, "
            "which is far from all the others. If it is a slip or a code for no answer, correct or clear it."
        )
    elif swaying:
        item = max(swaying, key=lambda item: abs(item.alpha_if_dropped - alpha))
        yield (
            f"Next: leave out {named([item.name])} for now. Only {item.n} students answered it, and "
            f"without it reliability is {shown(item.alpha_if_dropped)}."
        )
    elif doubted := [option.item for option in options(analysis) if option.looks_right]:
        yield f"Next: check the answer key of {named(doubted)}. Stronger students chose another option."
    elif against and not keyed < alpha + GAIN_WORTH_A_DROP:
        yield (
            f"Next: check the scoring of {named(against)}, where stronger students score lower. "
            f"Scored the other way round, reliability would be {shown(keyed)}."
        )
    weak = {item.name for item in items(analysis) if item.item_rest < WEAK_ITEM_REST}
    first = drops(analysis)[:3]
    if first and first[-1].alpha - alpha >= (2 * GAIN_WORTH_A_DROP if first[0].item in weak else _CLEAR_GAP):
        them = "it" if len(first) == 1 else "them"
        yield (
            f"Next: review {named(drop.item for drop in first)}. Without {them}, reliability would be "
            f"{shown(first[-1].alpha)}."
        )


def _notes(analysis: Analysis) -> Iterator[Finding]:
    scores, left_out = analysis.scores, [item for item in items(analysis) if not item.used]
    for reason in dict.fromkeys(item.flag for item in left_out):
        names = tuple(item.name for item in left_out if item.flag == reason)
        yield Finding("item-left-out", f"{listed(names, 30)}. {reason}.", items=names)
    if len(scores.items) > 2:
        for name in (scores.items[j] for j in totals_of_the_rest(scores.values)):
            text = f"{name} is the sum of the other items. If it is a total, leave it out: it inflates alpha."
            yield Finding("item-is-total", text, items=(name,))
