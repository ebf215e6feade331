"""Each item's figures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from alphasheet.arrays import Bools, Floats
from alphasheet.core.advice import USEFUL_ITEM_REST
from alphasheet.core.dropping import reliability_if_dropped
from alphasheet.core.items import alpha_if_dropped
from alphasheet.errors import UndefinedError
from alphasheet.report import measured
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.flags import SUSPECT, Flag, difficulties, flags, totals
from alphasheet.report.keys import right_answers
from alphasheet.report.parts import Axis, Chart, Column, Mark, Section, Series, Table
from alphasheet.report.questions import named_parts, questions
from alphasheet.report.standing import share, standing
from alphasheet.wording import shortened, told_apart

_OUTER_GROUP = 0.27  # Kelley's share for the upper and the lower group
_MOST_LABELS, _LONGEST_LABEL = 6, 16  # what a half-page chart has room for
_LONGEST_ANSWER = 30
_SHARES = {"right": "Right", "partly_right": "Partly", "wrong": "Wrong", "blank": "Blank"}
_SHARES |= {"upper": "Upper", "lower": "Lower", "discrimination": "Gap"}


@dataclass(frozen=True)
class Item:
    name: str
    n: int
    mean: float
    sd: float
    difficulty: float  # the mean as a share of the maximum: high is easy
    item_rest: float
    alpha_if_dropped: float
    flag: str  # `code` in words; "" when there is nothing to say
    used: bool  # whether it counts in k
    reversed: bool
    code: Flag | None
    # Shares of the students who were given it. NaN where the scores are not points.
    right: float
    partly_right: float
    wrong: float
    blank: float
    # Its difficulty among the strongest and the weakest 27% of students, and the difference.
    upper: float
    lower: float
    discrimination: float
    reliability_if_dropped: float  # the headline, or that of its scale

    @property
    def suspect(self) -> bool:
        """Whether there is evidence of a fault in it."""
        return self.code in SUSPECT


@once
def items(analysis: Analysis) -> tuple[Item, ...]:
    scores, pairs = analysis.scores, analysis.pairs
    item_rest, dropped, without = np.full((3, len(scores.items)), np.nan)
    for group in totals(analysis):
        best, is_turned = group.keyed.best, group.keyed.scores.reversed ^ group.scored.scores.reversed
        signs = [-1 if name in is_turned else 1 for name in analysis.names(group.columns)]
        item_rest[group.columns] = best.item_rest() * signs
        dropped[group.columns] = alpha_if_dropped(best.correlations)
        without[group.columns] = _headline_without(group.keyed)
    figures = {
        "n": pairs.counts.diagonal(),
        "mean": pairs.means,
        "sd": pairs.sds,
        "difficulty": difficulties(analysis),
        "item_rest": item_rest,
        "alpha_if_dropped": dropped,
        "reliability_if_dropped": without,
        **dict(zip(_SHARES, [*_outcomes(analysis), *_upper_and_lower(analysis)], strict=True)),
    }
    used, found = set(analysis.used.tolist()), []
    for j, (name, code) in enumerate(zip(scores.items, flags(analysis), strict=True)):
        words = code.value if code else ""
        if code is Flag.WRONG_KEY:
            words += f": stronger students chose {shortened(right_answers(analysis)[name], _LONGEST_ANSWER)}"
        own = {key: column[j].item() for key, column in figures.items()}
        found.append(
            Item(name, flag=words, used=j in used, reversed=name in scores.reversed, code=code, **own)
        )
    return tuple(found)


def _headline_without(analysis: Analysis) -> Floats:
    """For each item in use."""
    numbers = np.zeros(len(analysis.used), np.intp)
    for number, parts in enumerate(questions(named_parts(analysis), analysis.names(analysis.used))):
        numbers[parts] = number
    try:
        found, best = measured.measurement(analysis), analysis.best
        return reliability_if_dropped(best.covariances, numbers, found.reliability, found.method == "omega")
    except UndefinedError:
        return np.full(len(numbers), np.nan)


def _outcomes(analysis: Analysis) -> Floats:
    """Right, partly right, wrong and blank. Scores that never go down to 0 are ratings, and have none."""
    scores, answered = analysis.scores, analysis.pairs.counts.diagonal()
    if scores.kind != "test" or not (nothing := (scores.values <= 0).sum(axis=0)).any():
        return np.full((4, len(answered)), np.nan)
    skipped, unexplained = (
        0 if each is None else each.sum(axis=0) for each in (scores.skipped, scores.unexplained)
    )
    right = (scores.values >= np.where(analysis.maxima > 0, analysis.maxima, np.inf)).sum(axis=0)
    counts = np.array(
        np.broadcast_arrays(right, answered - right - nothing, nothing - skipped, skipped + unexplained)
    )
    return share(counts, counts.sum(axis=0))


def _upper_and_lower(analysis: Analysis) -> Floats:
    """Students who tie with the last of a group are in it, so their order in the sheet plays no part."""
    shares, values, lowest = standing(analysis).overall(), analysis.scores.values, np.fmin(analysis.minima, 0)
    ordered = np.sort(shares[analysis.rows])
    size = max(1, round(_OUTER_GROUP * len(ordered)))
    if analysis.scores.kind != "test" or not ordered[size - 1] < ordered[-size]:
        return np.full((3, values.shape[1]), np.nan)

    def difficulty_among(rows: Bools) -> Floats:
        given = analysis.given[rows]
        possible = given.sum(axis=0) * (analysis.maxima - lowest)
        return share((values[rows] - lowest).sum(axis=0, where=given), possible)

    upper, lower = difficulty_among(shares >= ordered[-size]), difficulty_among(shares <= ordered[size - 1])
    return np.array([upper, lower, upper - lower])


def _table(figures: Sequence[Item], key: str, title: str, caption: str, *columns: Column) -> Table:
    """Each of `columns` takes its values from the items."""
    columns = (Column("name", "Item", ()), *columns)
    filled = tuple(replace(each, values=[getattr(item, each.key) for item in figures]) for each in columns)
    return Table(key, title, caption, filled, "items", joins="items")


def items_table(figures: Sequence[Item]) -> Table:
    table = _table(
        figures,
        "items",
        "Items",
        "Difficulty is the share of the maximum that students earned, so high is easy. Item-rest is how well "
        f"the item agrees with the others: {USEFUL_ITEM_REST} or more is useful, but less can be chance. "
        "Reliability if dropped is the headline figure without the item.",
        Column("n", "n", (), 0),
        Column("mean", "Mean", (), 2),
        Column("sd", "SD", (), 2),
        Column("difficulty", "Difficulty", (), 0, as_percent=True),
        Column("item_rest", "Item-rest", (), 2),
        Column("reliability_if_dropped", "Reliability if dropped", (), 2),
        Column("flag", "Flag", ()),
    )
    return replace(table, marks={(i, None): "flagged" for i, item in enumerate(figures) if item.suspect})


def answers_table(figures: Sequence[Item]) -> Table:
    return _table(
        figures,
        "answers",
        "Right, wrong and blank",
        f"Upper and lower are the difficulty among the strongest and the weakest {_OUTER_GROUP:.0%} of "
        "students. A good item has a wide gap between them.",
        *(Column(key, heading, (), 0, as_percent=True) for key, heading in _SHARES.items()),
    )


def whole_table(figures: Sequence[Item]) -> Table:
    """Both tables side by side, as the worksheet function gives them, whose columns keep their places."""
    table = items_table(figures)
    *first, headline, flag = table.columns
    alphas = Column("alpha_if_dropped", "Alpha if dropped", [item.alpha_if_dropped for item in figures], 2)
    return replace(table, columns=(*first, alphas, flag, *answers_table(figures).columns[1:], headline))


def _chart(figures: Sequence[Item], is_test: bool) -> Chart:
    drawn = sorted(
        (item for item in figures if not math.isnan(item.item_rest)), key=lambda item: item.item_rest
    )

    short = told_apart((item.name for item in figures), _LONGEST_LABEL)

    def series(name: str, some: Sequence[Item], mark: Mark | None = None) -> Series:
        x = [item.difficulty if is_test else item.mean for item in some]
        labels = [short.get(item.name, "") if i < _MOST_LABELS else "" for i, item in enumerate(some)]
        return Series(
            name, "points", x, [item.item_rest for item in some], labels=labels if mark else (), mark=mark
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
    found, kind = items(analysis), analysis.scores.kind
    table, answers = items_table(found), answers_table(found)
    if kind != "test":
        caption = (
            f"Item-rest is how well it agrees with its scale: {USEFUL_ITEM_REST} or more is useful. "
            "Reliability if dropped is that of the rest of its scale, with any that run against it reversed."
        )
        table = replace(
            table, caption=caption, columns=tuple(c for c in table.columns if c.key != "difficulty")
        )
    name, *shares = answers.columns
    shares = [column for column in shares if np.nan_to_num(np.array(column.values)).any()]
    tables = (table, replace(answers, columns=(name, *shares))) if shares else (table,)
    chart = _chart(found, kind == "test")
    return Section({"items": found}, (), tables, (chart,) if chart.series and kind != "markers" else ())
