"""Each topic's figures, for everyone and by class."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.core.groups import FEWEST_JUDGED
from alphasheet.core.topics import AddedValue, added_value
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.figures.grouping import classes
from alphasheet.report.figures.headline import ACCEPTABLE
from alphasheet.report.figures.scales import scale_figures
from alphasheet.report.figures.standing import share
from alphasheet.report.figures.students import middle, students
from alphasheet.report.figures.topics import topic_columns, weak_topics


@dataclass(frozen=True)
class TopicGroup:
    name: str
    share: float  # of the topic's marks that the class earned
    flag: str  # "lower" than predicted by more than chance, or ""


@dataclass(frozen=True)
class Topic:
    name: str
    items: tuple[str, ...]
    marks: float  # that the usual student who had the topic sat for
    share: float
    reliability: float
    adds_to_total: bool  # whether it says more of one student than their total does
    groups: tuple[TopicGroup, ...]

    @property
    def too_few_marks(self) -> bool:
        return not self.adds_to_total and not self.reliability >= ACCEPTABLE


@once
def _reliabilities(analysis: Analysis) -> Mapping[str, tuple[Floats, float]]:
    """Each topic's scores and their reliability, where it has one."""
    return {scale.name: (scale.scores, scale.reliability.estimate) for scale in scale_figures(analysis)}


@once
def added_values(analysis: Analysis) -> Mapping[str, AddedValue]:
    found, values = students(analysis), {}
    for name in topic_columns(analysis):
        scores, reliability = _reliabilities(analysis).get(name, (found.score, np.nan))
        known = ~np.isnan(scores + found.score) & ~found.absent
        values[name] = added_value(scores[known], found.score[known], reliability)
    return values


def _group_shares(earned: Floats, possible: Floats, groups: Ints) -> Floats:
    """For each group; NaN where so few had the topic that the figure would be about them."""
    points, marks, n = (np.bincount(groups, each).astype(float) for each in (earned, possible, possible > 0))
    return np.where(n >= FEWEST_JUDGED, share(points, marks), np.nan)


@once
def topics(analysis: Analysis) -> tuple[Topic, ...]:
    by, found = classes(analysis), []
    for name, at in topic_columns(analysis).items():
        earned, possible = students(analysis).topics[name]
        groups: tuple[TopicGroup, ...] = ()
        if by:
            in_a_class = analysis.positions(by.rows)
            shares = _group_shares(earned[in_a_class], possible[in_a_class], by.groups).tolist()
            flags = ("lower" if (name, g) in weak_topics(analysis) else "" for g in range(len(shares)))
            groups = tuple(map(TopicGroup, by.names, shares, flags))
        found.append(
            Topic(
                name,
                analysis.names(at),
                middle(possible[possible > 0]) if (possible > 0).any() else 0.0,
                float(_group_shares(earned, possible, np.zeros_like(analysis.rows))[0]),
                _reliabilities(analysis).get(name, (None, np.nan))[1],
                added_values(analysis)[name].adds,
                groups,
            )
        )
    return tuple(found)
