"""Up to three things for each student to work on."""

from typing import NamedTuple

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.figures.flags import SUSPECT, flagged
from alphasheet.report.figures.topic_scores import added_values
from alphasheet.report.figures.topics import by_topic, expectation, topic_columns

MOST_TARGETS = 3
_LEAST_SHORTFALL = 1  # mark, in a topic, once it is drawn towards what the total predicts


class Target(NamedTuple):
    """A topic, or else a question."""

    name: str
    column: int | None  # of the question


@once
def shortfalls(analysis: Analysis) -> Floats:
    """Students × items: the marks lost that others of the same level gained. None on an item in doubt."""
    found = expectation(analysis)
    short = np.where(found.lost, -found.excess, 0)[analysis.rows]
    short[:, flagged(analysis, *SUSPECT)] = 0
    return short


def _largest(amounts: Floats, least: float) -> list[list[int]]:
    """For each row, the columns of its few largest amounts that are above `least`."""
    left, rows, found = amounts.copy(), np.arange(len(amounts)), []
    for _ in range(MOST_TARGETS):
        best = left.argmax(axis=1)
        found.append(np.where(left[rows, best] > least, best, -1))
        left[rows, best] = -np.inf
    return [[j for j in row if j >= 0] for row in np.column_stack(found).tolist()]


@once
def targets(analysis: Analysis) -> list[list[Target]]:
    """Topics, where they add to the total (after Wainer and others 2001), and then single questions."""
    topics, short = topic_columns(analysis), shortfalls(analysis).copy()
    chosen: list[list[int]] = [[] for _ in short]
    if topics:
        trust = np.array([value.trust if value.adds else 0 for value in added_values(analysis).values()])
        behind = -by_topic(analysis, expectation(analysis).excess)[analysis.rows] * trust
        chosen = _largest(np.where(by_topic(analysis, short.clip(0)) > 0, behind, 0), _LEAST_SHORTFALL)
        for t, at in enumerate(topics.values()):  # a chosen topic's questions are not named again
            short[np.ix_(np.array([t in own for own in chosen]), at)] = 0
    of_topic = [Target(name, None) for name in topics]
    of_item = [Target(name, j) for j, name in enumerate(analysis.scores.items)]
    return [
        [*(of_topic[t] for t in own), *(of_item[j] for j in items)][:MOST_TARGETS]
        for own, items in zip(chosen, _largest(short, 0), strict=True)
    ]
