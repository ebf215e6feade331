"""The classes that topics and grades are given for. None is so small that its figures are a student's."""

from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Bools, Ints
from alphasheet.core.groups import FEWEST_JUDGED
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.grouping import Grouping, groupings


@dataclass(frozen=True, eq=False)
class Classes:
    by: str  # the heading of their column
    names: tuple[str, ...]
    called: tuple[str, ...]  # in a sentence
    rows: Ints  # those of the students who have a score
    groups: Ints  # of each of those rows


@once
def has_result(analysis: Analysis) -> Bools:
    """For every row: it has a score, and missed no paper."""
    scored, absent = np.asarray(analysis.given.any(axis=1)), analysis.scores.absent
    return scored if absent is None else scored & ~absent


def class_grouping(analysis: Analysis) -> Grouping | None:
    return next((each for each in groupings(analysis) if not each.of_versions), None)


@once
def classes(analysis: Analysis) -> Classes | None:
    """Small classes and students with no class are put together. If they are still few, they join the
    smallest class, since the whole less the other classes would give their figures away."""
    if not (by := class_grouping(analysis)):
        return None
    others, rows = len(by.names), analysis.rows
    groups = np.full(len(analysis.given), others)
    groups[by.rows] = by.groups
    groups, counts = groups[rows], has_result(analysis)[rows]
    sizes = np.bincount(groups[counts], minlength=others + 1)
    large = np.flatnonzero(sizes[:others] >= FEWEST_JUDGED)
    left = ~np.isin(groups, large)
    groups[left] = others
    names, called = [*by.names, "Others"], [*map(by.called, range(others)), "the others"]
    if len(large) and left.any() and np.count_nonzero(left & counts) < FEWEST_JUDGED:
        smallest = large[sizes[large].argmin()]
        groups[left] = smallest
        names[smallest] += " and others"
    kept, groups = np.unique(groups, return_inverse=True)
    if len(kept) < 2:
        return None
    return Classes(
        by.column.name, tuple(names[g] for g in kept), tuple(called[g] for g in kept), rows, groups
    )
