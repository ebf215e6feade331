"""The list of students, with what they came for first: the mark, the grade and the pass."""

from dataclasses import replace
from typing import Any

from alphasheet.report.analysis import Analysis
from alphasheet.report.parts import Column, Section, Table
from alphasheet.report.sections import students
from alphasheet.report.sections.cuts import NO_RESULT
from alphasheet.report.sections.grades import grades_table, grading
from alphasheet.report.sections.pass_mark import decisions, decisions_table
from alphasheet.report.sections.targets import targets
from alphasheet.report.standing import share
from alphasheet.report.topics import question_names, topic_columns

_MARKS = ("points", "possible", "draw", "fair")  # the columns that the results follow


def section(analysis: Analysis) -> Section:
    plain = students.section(analysis)
    results: dict[str, Any] = {}
    added: list[Table] = []
    if graded := grading(analysis):
        levels = graded.placed.levels.tolist()
        results |= {
            "grade": [None if level == NO_RESULT else graded.names[level] for level in levels],
            "to_next_grade": graded.to_next,
            "lower_grade_chance": graded.placed.lower,
            "higher_grade_chance": graded.placed.higher,
        }
        added.append(grades_table(analysis, graded))
    if decided := decisions(analysis):
        passed = [None if level == NO_RESULT else level == 1 for level in decided.levels.tolist()]
        results |= {"passed": passed, "pass_chance": decided.chance}
        added.append(decisions_table(analysis, decided))
    tables = (
        [
            _with(plain.tables[0], added),
        ]
        if plain.tables
        else added
    )
    if topic_columns(analysis):
        results["work_on"] = [[target.name for target in own] for own in targets(analysis)]
        tables.append(_topics_table(analysis))
    fields = {"students": replace(students.students(analysis), **results)}
    return Section(fields, plain.findings, tuple(tables))


def _topics_table(analysis: Analysis) -> Table:
    found, short = students.students(analysis), question_names(analysis)
    work_on = [
        ", ".join([name if column is None else short[column] for name, column in own])
        for own in targets(analysis)
    ]
    shares = (
        Column(f"topic_{i}", topic, share(points, possible), 0, as_percent=True)
        for i, (topic, (points, possible)) in enumerate(found.topics.items())
    )
    return Table(
        "student_topics",
        "By topic",
        "The share of each topic's marks earned. To work on are topics, or else questions, in which the "
        "student lost marks that others of their level gained.",
        (
            Column("name", "Student", found.names),
            *shares,
            Column("work_on", "To work on", work_on),
        ),
        "students",
        joins="students",
    )


def _with(table: Table, added: list[Table]) -> Table:
    columns = table.columns
    at = max((i + 1 for i, column in enumerate(columns) if column.key in _MARKS), default=len(columns))
    return replace(
        table,
        caption=" ".join(each.caption for each in (table, *added)),
        columns=(*columns[:at], *(column for each in added for column in each.columns[1:]), *columns[at:]),
        marks={place: mark for each in added for place, mark in each.marks.items()},
    )
