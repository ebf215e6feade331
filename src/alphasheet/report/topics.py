"""A test's topics: what each student was expected to earn, and which classes are weak in which."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.core.topics import expected_shares, weak_classes
from alphasheet.report import measured
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.classes import Classes, classes
from alphasheet.wording import labels

_LONGEST_QUESTION = 40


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
    return stated if analysis.scores.kind == "test" and len(stated) > 1 else {}


@once
def question_names(analysis: Analysis) -> list[str]:
    """For a list of what to go over: without what is in brackets, if that still tells them all apart."""
    items = analysis.scores.items
    bare = [re.sub(r" \([^()]{4,}\)(?= )", "", name) for name in items]
    bare = [re.sub(r"(?<=\d )(?=\d+[a-z]*$)", "Q", name) for name in bare]  # "Paper 1 7a" is hard to read
    return labels(bare if len(set(bare)) == len(items) else items, _LONGEST_QUESTION)


def run_together(names: Iterable[str]) -> list[str]:
    """Questions of one paper, with its name before the first alone.

    >>> run_together(["Paper 1 7a", "Paper 1 9", "Paper 2 4", "Why so?", "Why not?"])
    ['Paper 1 7a', '9', 'Paper 2 4', 'Why so?', 'Why not?']
    """
    found, last = [], ""
    for name in names:
        paper, _, number = name.rpartition(" ")
        found.append(number if paper == last and re.match(r"Q?\d", number) else name)
        last = paper
    return found


def by_topic(analysis: Analysis, cells: Floats) -> Floats:
    """Rows × items, added up to rows × topics."""
    return np.column_stack([cells[:, at].sum(axis=1) for at in topic_columns(analysis).values()])


@once
def expectation(analysis: Analysis) -> Expectation:
    lowest, spans = np.fmin(analysis.minima, 0), np.zeros(len(analysis.scores.items))
    spans[analysis.used] = (measured.maxima(analysis) - lowest)[analysis.used]
    marks = analysis.given * spans
    shares = np.where(marks > 0, (analysis.scores.values - lowest) / np.where(spans > 0, spans, 1), 0).clip(
        0, 1
    )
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


def _weak(analysis: Analysis) -> list[tuple[str, Classes, int]]:
    return [(topic, by, group) for topic, group in weak_topics(analysis) if (by := classes(analysis))]


def untaught(analysis: Analysis) -> Mapping[str, frozenset[str]]:
    """For each item of a topic in which some class is weak, those classes."""
    found: dict[str, frozenset[str]] = {}
    for topic, by, group in _weak(analysis):
        for item in analysis.scores.scales[topic]:
            found[item] = found.get(item, frozenset()) | {by.names[group]}
    return found


def as_taught(analysis: Analysis) -> Floats:
    """The scores, without each class's on the topics that it is weak in."""
    values = analysis.scores.values.copy()
    for topic, by, group in _weak(analysis):
        values[np.ix_(by.rows[by.groups == group], topic_columns(analysis)[topic])] = np.nan
    return values
