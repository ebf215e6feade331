"""The grid of classes by topics, and what to reteach to whom."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.core.groups import FEWEST_JUDGED
from alphasheet.core.topics import AddedValue, added_value
from alphasheet.findings import Finding, Severity
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.classes import Classes, classes
from alphasheet.report.parts import Column, Mark, Section, Table
from alphasheet.report.sections.scale_figures import LONGEST_NAME, scale_figures
from alphasheet.report.sections.students import decimals_of, students
from alphasheet.report.standing import share
from alphasheet.report.topics import expectation, question_names, run_together, topic_columns, weak_topics
from alphasheet.wording import listed, shortened

_MOST_ACROSS = 8  # classes; with more, they get a table in which each is a row
_ACCEPTABLE = 0.7  # a reliability, as for the whole test
_MOST_SAID, _QUESTIONS_TO_START = 4, 3
_MARKED = "A marked cell is lower than the class's level and the topic's difficulty predict, beyond chance."


@dataclass(frozen=True)
class TopicGroup:
    name: str
    share: float  # of the topic's marks that the class earned
    flag: str  # "lower" than predicted by more than chance, or ""


@dataclass(frozen=True)
class Topic:
    name: str
    items: tuple[str, ...]
    marks: float  # that the usual student sat for
    share: float
    reliability: float
    adds_to_total: bool  # whether it says more of one student than their total does
    groups: tuple[TopicGroup, ...]

    @property
    def too_few_marks(self) -> bool:
        return not self.adds_to_total and not self.reliability >= _ACCEPTABLE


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


def _shares(earned: Floats, possible: Floats, groups: Ints) -> Floats:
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
            shares = _shares(earned, possible, by.groups).tolist()
            flags = ("lower" if (name, g) in weak_topics(analysis) else "" for g in range(len(shares)))
            groups = tuple(map(TopicGroup, by.names, shares, flags))
        found.append(
            Topic(
                name,
                analysis.names(at),
                float(np.sort(possible)[len(possible) // 2]),
                float(_shares(earned, possible, np.zeros_like(analysis.rows))[0]),
                _reliabilities(analysis).get(name, (None, np.nan))[1],
                added_values(analysis)[name].adds,
                groups,
            )
        )
    return tuple(found)


def section(analysis: Analysis) -> Section:
    if not (found := topics(analysis)):
        return Section()
    by = classes(analysis)
    tables = [_grid(found, by if by and len(by.names) <= _MOST_ACROSS else None)]
    if by:
        tables.append(_reteach_table(analysis, found, by))
    if by and len(by.names) > _MOST_ACROSS:
        tables.append(_by_class(found, by))
    return Section({"topics": found}, tuple(_findings(analysis, found, by)), tuple(tables))


def _findings(analysis: Analysis, found: Sequence[Topic], by: Classes | None) -> Iterator[Finding]:
    of_name = {topic.name: topic for topic in found}
    if by and (weak := weak_topics(analysis)):
        said = (f"{shortened(name, LONGEST_NAME)} to {by.called[group]}" for name, group in weak)
        each = "It is" if len(weak) == 1 else "Each is"
        text = (
            f"Reteach {listed(said, _MOST_SAID)}. {each} lower than the class's level and the topic's "
            "difficulty predict, by more than chance."
        )
        items = dict.fromkeys(item for name, _ in weak for item in of_name[name].items)
        yield Finding("reteach", text, Severity.ADVICE, tuple(items))
    elif known := [topic for topic in found if not np.isnan(topic.share)]:
        lowest = min(known, key=lambda topic: topic.share)
        text = (
            f"The fewest marks were earned in {shortened(lowest.name, LONGEST_NAME)} ({lowest.share:.0%}), "
            "which may only have had the hardest questions."
        )
        if by:
            text += " No class is behind in a topic by more than chance."
        yield Finding("topics", text, Severity.ADVICE)
    if thin := [shortened(topic.name, LONGEST_NAME) for topic in found if topic.too_few_marks]:
        which = "every topic" if len(thin) == len(found) else listed(thin)
        text = f"Too few marks to judge one student by: {which}."
        yield Finding("thin-topics", text)


def _percent(key: str, heading: str, shares: Sequence[float]) -> Column:
    return Column(key, heading, shares, 0, as_percent=True, shaded=True)


def _grid(found: Sequence[Topic], by: Classes | None) -> Table:
    out_of = np.array([topic.marks for topic in found])
    columns = [
        Column("name", "Topic", [topic.name for topic in found]),
        Column("marks", "Marks", out_of, decimals_of(out_of)),
        _percent("share", "All", [topic.share for topic in found]),
    ]
    marks: dict[tuple[int, str | None], Mark] = {}
    for g, name in enumerate(by.names if by else ()):
        columns.append(_percent(f"class_{g}", name, [topic.groups[g].share for topic in found]))
        marks |= {(t, f"class_{g}"): "flagged" for t, topic in enumerate(found) if topic.groups[g].flag}
    judges = [
        "Yes" if topic.adds_to_total else "Too few marks" if topic.too_few_marks else "As the total does"
        for topic in found
    ]
    columns.append(Column("adds_to_total", "Judges a student", judges))
    caption = f"The share of the marks earned. {_MARKED if by else ''}".strip()
    return Table("topics", "Topics", caption, tuple(columns), "summary", marks, is_asked_for=True)


def _by_class(found: Sequence[Topic], by: Classes) -> Table:
    columns = [Column("name", by.by, by.names)]
    marks: dict[tuple[int, str | None], Mark] = {}
    for t, topic in enumerate(found):
        columns.append(_percent(f"topic_{t}", topic.name, [group.share for group in topic.groups]))
        marks |= {(g, f"topic_{t}"): "flagged" for g, group in enumerate(topic.groups) if group.flag}
    return Table("class_topics", f"Topics by {by.by}", _MARKED, tuple(columns), marks=marks)


def _reteach_table(analysis: Analysis, found: Sequence[Topic], by: Classes) -> Table:
    weak, of_name, starts = weak_topics(analysis), {topic.name: topic for topic in found}, []
    for name, group in weak:
        at = topic_columns(analysis)[name]
        excess = expectation(analysis).excess[np.ix_(by.rows[by.groups == group], at)].sum(axis=0)
        worst = excess.argsort()[:_QUESTIONS_TO_START]
        names = (question_names(analysis)[j] for j in np.sort(at[worst[excess[worst] < 0]]))
        starts.append(", ".join(run_together(names)))
    return Table(
        "reteach",
        "What to reteach",
        "Start with the questions on which the class lost most marks, against others of its level.",
        (
            Column("name", by.by, [by.names[group] for _, group in weak]),
            Column("topic", "Topic", [name for name, _ in weak]),
            Column(
                "share", "Earned", [of_name[name].groups[g].share for name, g in weak], 0, as_percent=True
            ),
            Column("questions", "Start with", starts),
        ),
        "summary" if len(weak) <= _MOST_ACROSS else "details",
        is_asked_for=True,
    )
