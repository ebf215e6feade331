"""Which of a table's items are parts of one question or passage."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from alphasheet.arrays import Ints
from alphasheet.core.testlets import Dependence
from alphasheet.errors import UndefinedError
from alphasheet.report.analysis import Analysis, once

# A passage's number and then the item's, as in P2_3 and A103. A word or a letter alone may name a topic.
_NUMBERED_TWICE = re.compile(r"(.*\d)(?:[_.\- ](\d{1,2})|(\d\d))")


@once
def dependence(analysis: Analysis) -> Dependence | None:
    """Among the items in use, if a model fits them."""
    try:
        return Dependence(analysis.observed.sample.values, analysis.observed.item_response)
    except UndefinedError:
        return None


def _numbered_together(names: Sequence[str]) -> list[list[str]]:
    """The runs that are numbered from 1 under a number of their own."""
    runs: dict[str, dict[int, str]] = defaultdict(dict)
    for name in names:
        if found := _NUMBERED_TWICE.fullmatch(name):
            runs[found[1]][int(found[2] or found[3])] = name
    return [list(run.values()) for run in runs.values() if len(run) > 1 and min(run) == 1]


def _positions(groups: Iterable[Sequence[str]], names: Sequence[str]) -> list[Ints]:
    position = {name: j for j, name in enumerate(names)}
    found = (np.array([position[name] for name in group if name in position], np.intp) for group in groups)
    return [group for group in found if len(group) > 1]


@once
def named_parts(analysis: Analysis) -> Sequence[Sequence[str]]:
    """As the table states them; or else as both the items' numbers and the scores show them."""
    scores = analysis.scores
    if not analysis.kind.columns_are_items or analysis.unlinked:
        return ()
    if scores.questions or not analysis.kind.has_right_answers:
        return list(scores.questions.values())
    runs = _numbered_together(scores.items)
    groups = _positions(runs, analysis.names(analysis.used))
    if len(groups) > 1 and (found := dependence(analysis)) and found.holds_within(groups):
        return runs
    return ()


def questions(parts: Iterable[Sequence[str]], names: Sequence[str]) -> list[Ints]:
    """Each question's positions among the `names`, in order. An item that is no part is a question."""
    first = np.arange(len(names))
    for group in _positions(parts, names):
        first[group] = group.min()
    order = first.argsort(kind="stable")
    return np.split(order, np.flatnonzero(np.diff(first[order])) + 1)
