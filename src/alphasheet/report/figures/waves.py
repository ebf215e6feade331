"""The same people on the same items at several times, a row for each time."""

from dataclasses import dataclass, replace

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.core.groups import FEWEST_JUDGED
from alphasheet.reading.scores import Scores
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.figures.grouping import Grouping, grouping, same_people
from alphasheet.report.figures.standing import standing

_MOST_WAVES = 20


@dataclass(frozen=True, eq=False)
class Waves:
    by: Grouping
    people: Ints  # of each of its rows, numbered from 0

    @property
    def n_people(self) -> int:
        return int(self.people.max()) + 1

    def side_by_side(self, scores: Floats) -> Floats:
        """From a score for each of the table's rows to a row per person and a column per wave."""
        table = np.full((self.n_people, len(self.by.names)), np.nan)
        table[self.people, self.by.groups] = scores[self.by.rows]
        return table


@once
def waves(analysis: Analysis) -> Waves | None:
    """By the column that tells a name's rows apart, if the scores under one name agree beyond chance."""
    scores = analysis.scores
    if analysis.unlinked or not analysis.kind.columns_are_items or not scores.background:
        return None
    if len(set(scores.cases)) == len(scores.cases):
        return None
    found = []
    for column in scores.background:
        if len(set(column.labels)) > _MOST_WAVES:
            continue
        by = grouping(column, analysis.rows)
        if len(by.names) < 2 or np.bincount(by.groups).min() < FEWEST_JUDGED:
            continue
        given = by.were_given(analysis.given)
        if (given != given[0]).any():  # another paper is no retest
            continue
        names = analysis.case_names(by.rows)
        if (people := same_people(names, by.groups, standing(analysis).overall()[by.rows])) is not None:
            found.append(Waves(by, np.unique(people, return_inverse=True)[1]))
    # Other columns, such as age, may change with time too. The waves' column finds the most repeated rows.
    return max(found, key=lambda each: len(each.people) - each.n_people, default=None)


def of_wave(analysis: Analysis, by: Grouping, wave: int) -> Scores:
    """With the other waves' rows blank."""
    others = ~np.isin(np.arange(len(analysis.given)), by.members(wave))
    return replace(analysis.scores_without(others[:, None]), background=())
