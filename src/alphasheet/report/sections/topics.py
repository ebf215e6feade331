"""The grid of classes by topics, and what to reteach to whom."""

from collections.abc import Iterator, Sequence

import numpy as np

from alphasheet.findings import Finding, Severity
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures.grouping import Grouping, classes
from alphasheet.report.figures.topic_scores import Topic, topics
from alphasheet.report.figures.topics import expectation, topic_columns, weak_topics
from alphasheet.report.parts import Column, Highlights, Section, Table, marks_column
from alphasheet.report.phrases import worst_questions
from alphasheet.wording import half_up, listed, shortened

_MOST_ACROSS = 8  # classes; with more, they get a table in which each is a row
_MOST_NAMED, _QUESTIONS_TO_START = 4, 3
_MARKED = "A marked cell is lower than the class's level and the topic's difficulty predict, beyond chance."
_SAYS_MORE = "Judge one student on a topic only if its score says more about them than their total does."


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


def _findings(analysis: Analysis, found: Sequence[Topic], by: Grouping | None) -> Iterator[Finding]:
    if by and (weak := weak_topics(analysis)):
        clauses = (f"{shortened(name)} to {by.called(group)}" for name, group in weak)
        each = "It is" if len(weak) == 1 else "Each is"
        text = (
            f"Reteach {listed(clauses, _MOST_NAMED)}. {each} lower than the class's level and the topic's "
            "difficulty predict, by more than chance."
        )
        yield Finding("reteach", text, Severity.ADVICE)
    elif known := [topic for topic in found if not np.isnan(topic.share)]:
        lowest = min(known, key=lambda topic: topic.share)
        text = (
            f"The fewest marks were earned in {shortened(lowest.name)} ({half_up(lowest.share):.0%}), "
            "which may only have had the hardest questions."
        )
        if by:
            text += " No class is behind in a topic by more than chance."
        yield Finding("topics", text, Severity.ADVICE)
    if thin := [shortened(topic.name) for topic in found if topic.too_few_marks]:
        which = "every topic" if len(thin) == len(found) else listed(thin)
        text = f"Too few marks to judge one student by: {which}."
        yield Finding("thin-topics", text)


def _percent(key: str, heading: str, shares: Sequence[float]) -> Column:
    return Column(key, heading, shares, 0, as_percent=True, shaded=True)


def _grid(found: Sequence[Topic], by: Grouping | None) -> Table:
    columns = [
        Column.of(found, "name", "Topic"),
        marks_column("marks", "Marks", [topic.marks for topic in found]),
        _percent("share", "All", [topic.share for topic in found]),
    ]
    highlights: Highlights = {}
    for g, name in enumerate(by.names if by else ()):
        columns.append(_percent(f"class_{g}", name, [topic.groups[g].share for topic in found]))
        highlights |= {(t, f"class_{g}"): "flagged" for t, topic in enumerate(found) if topic.groups[g].flag}
    judges = [
        "Yes" if topic.adds_to_total else "Too few marks" if topic.too_few_marks else "No" for topic in found
    ]
    columns.append(Column("adds_to_total", "Says more than the total", judges))
    caption = f"The share of the marks earned. {f'{_MARKED} ' if by else ''}{_SAYS_MORE}"
    return Table("topics", "Topics", caption, tuple(columns), "summary", highlights, is_asked_for=True)


def _by_class(found: Sequence[Topic], by: Grouping) -> Table:
    columns = [Column("name", by.column.name, by.names)]
    highlights: Highlights = {}
    for t, topic in enumerate(found):
        columns.append(_percent(f"topic_{t}", topic.name, [group.share for group in topic.groups]))
        highlights |= {(g, f"topic_{t}"): "flagged" for g, group in enumerate(topic.groups) if group.flag}
    return Table(
        "class_topics", f"Topics by {by.column.name}", _MARKED, tuple(columns), highlights=highlights
    )


def _reteach_table(analysis: Analysis, found: Sequence[Topic], by: Grouping) -> Table:
    weak, of_name, starts = weak_topics(analysis), {topic.name: topic for topic in found}, []
    for name, group in weak:
        at = topic_columns(analysis)[name]
        excess = expectation(analysis).excess[np.ix_(by.members(group), at)].sum(axis=0)
        starts.append(", ".join(worst_questions(analysis, at, -excess, _QUESTIONS_TO_START)))
    return Table(
        "reteach",
        "What to reteach",
        "Start with the questions on which the class lost most marks, against others of its level.",
        (
            Column("name", by.column.name, [by.names[group] for _, group in weak]),
            Column("topic", "Topic", [name for name, _ in weak]),
            Column(
                "share", "Earned", [of_name[name].groups[g].share for name, g in weak], 0, as_percent=True
            ),
            Column("questions", "Start with", starts),
        ),
        "summary" if len(weak) <= _MOST_ACROSS else "details",
        is_asked_for=True,
    )
