"""A test's topics: what each student was expected to earn, and which classes are weak in which."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.core.topics import expected_shares, weak_classes
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.figures import measured
from alphasheet.report.figures.grouping import classes
from alphasheet.report.figures.standing import share


@dataclass(frozen=True, eq=False)
class Expectation:
    """For every row of the scores. An item that was not given, or is not in use, has 0 throughout."""

    excess: Floats  # rows × items: the marks above those that the student's level predicts
    slopes: Floats  # rows × items: the marks that a logit is worth
    lost: Bools  # rows × items: short of full marks
    levels: Floats  # in logits


@once
def topic_columns(analysis: Analysis) -> Mapping[str, Ints]:
    """One topic that holds every item divides nothing, and counts as none."""
    stated = {name: at for name, at in analysis.scores.scale_columns().items() if len(at)}
    return stated if analysis.kind.has_right_answers and len(stated) > 1 else {}


def by_topic(analysis: Analysis, cells: Floats) -> Floats:
    """Rows × items, added up to rows × topics."""
    return np.column_stack([cells[:, at].sum(axis=1) for at in topic_columns(analysis).values()])


@once
def expectation(analysis: Analysis) -> Expectation:
    lowest, spans = analysis.floors, np.zeros(len(analysis.scores.items))
    spans[analysis.used] = (measured.maxima(analysis) - lowest)[analysis.used]
    marks = analysis.given * spans
    shares = np.where(marks > 0, share(analysis.scores.values - lowest, spans), 0).clip(0, 1)
    expected = expected_shares(shares, marks)
    levels = np.log(expected[:, 0] / (1 - expected[:, 0]))  # any one item gives them, but for a constant
    slopes = marks * expected * (1 - expected)
    return Expectation(marks * (shares - expected), slopes, (marks > 0) & (shares < 1), levels)


@once
def weak_topics(analysis: Analysis) -> list[tuple[str, int]]:
    """Each topic with a class, by its number, that is weak in it."""
    if not topic_columns(analysis) or not (by := classes(analysis)):
        return []
    found, names = expectation(analysis), list(topic_columns(analysis))
    excess, slopes = (by_topic(analysis, cells)[by.rows] for cells in (found.excess, found.slopes))
    weak = weak_classes(excess, slopes, found.levels[by.rows], by.groups)
    return [(names[topic], group) for group, topic in np.argwhere(weak.T).tolist()]


def weak_cells(analysis: Analysis) -> Bools:
    """Rows × items: each class's scores on the topics that it is weak in."""
    cells = np.zeros_like(analysis.given)
    if weak_topics(analysis) and (by := classes(analysis)):
        for topic, group in weak_topics(analysis):
            cells[np.ix_(by.members(group), topic_columns(analysis)[topic])] = True
    return cells


def untaught(analysis: Analysis) -> set[str]:
    """The items of the topics in which some class is weak."""
    return {item for topic, _ in weak_topics(analysis) for item in analysis.scores.scales[topic]}
