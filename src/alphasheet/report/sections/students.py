"""The lists of students, with what they came for first: the mark, the grade and the pass."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.findings import Finding
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures import measured
from alphasheet.report.figures.cuts import NO_RESULT
from alphasheet.report.figures.decisions import Placing, grading, passing
from alphasheet.report.figures.partition import has_no_total
from alphasheet.report.figures.scales import scale_figures
from alphasheet.report.figures.standing import share
from alphasheet.report.figures.students import Students, students
from alphasheet.report.figures.targets import targets
from alphasheet.report.figures.topics import topic_columns
from alphasheet.report.kinds import MARKERS, QUESTIONNAIRE, TEST, TableKind
from alphasheet.report.parts import Column, Section, Table, marks_column
from alphasheet.report.phrases import question_names, student_columns, undefined
from alphasheet.wording import counted, named, percent

_MARKS = ("points", "possible", "draw", "fair")  # the columns that come before the grade and the pass


def section(analysis: Analysis) -> Section:
    tables = []
    if not analysis.unlinked or grading(analysis) or passing(analysis):  # each linked set has its own list
        tables.append(main_table(analysis))
    if topic_columns(analysis):
        tables.append(_topics_table(analysis))
    elif scale_figures(analysis):
        tables.append(_scales_table(analysis))
    return Section({"students": _with_results(analysis)}, tuple(_notes(analysis)), tuple(tables))


def _with_results(analysis: Analysis) -> Students:
    found = students(analysis)
    if graded := grading(analysis):
        found = replace(
            found,
            grade=[None if level == NO_RESULT else graded.cuts.names[level] for level in graded.levels],
            to_next_grade=graded.to_next(found.marks),
            lower_grade_chance=graded.lower,
            higher_grade_chance=graded.higher,
        )
    if placed := passing(analysis):
        passed = [None if level == NO_RESULT else level == 1 for level in placed.levels.tolist()]
        found = replace(found, passed=passed, pass_chance=placed.pass_chance)
    if topic_columns(analysis):
        found = replace(found, work_on=[[target.name for target in own] for own in targets(analysis)])
    return found


def _notes(analysis: Analysis) -> Iterator[Finding]:
    if extra := analysis.names(np.flatnonzero(measured.bonus(analysis))):
        text = f"Taken as a bonus, which counts only for those who have it: {named(extra)}."
        yield Finding("bonus", text, items=extra)
    if absent := int(analysis.absent.sum()):
        text = (
            f"No result for {counted(absent, analysis.person)} who missed a paper. They count in no pass "
            "rate, grade or figure of the marks."
        )
        yield Finding("absent", text)
    if students(analysis).by_fair:
        yield Finding("decided-fairly", "As asked, the fair marks decide, and not the points earned.")
    yield from undefined(students(analysis).reasons)


def _table(analysis: Analysis, key: str, title: str, caption: str, columns: Iterable[Column]) -> Table:
    names = Column("name", analysis.person.capitalize(), students(analysis).names)
    return Table(key, title, caption, (names, *columns), "students", joins="students")


def _columns(found: Students, kind: TableKind) -> dict[str, Column]:
    """In the order of STUDENT_SCORES."""
    columns = (
        Column("answered", "Answered", found.answered, 0),
        Column("score", kind.score_heading, found.score, 1),
        Column("low", "Low", found.low, 1),
        Column("high", "High", found.high, 1),
        Column("capability", "Capability", found.capability, 2),
        marks_column("points", kind.points_heading, found.points),
        marks_column("possible", "Out of", found.possible),
        Column("fair", "Fair mark", found.fair, 1),
    )
    return {column.key: column for column in columns}


def students_table(found: Students) -> Table:
    """As STUDENT_SCORES gives it, whose columns keep their places."""
    columns = (Column("name", "Student", found.names), *_columns(found, TEST).values())
    return Table("students", "Students", "", columns, "students", joins="students")


def _keys_and_caption(analysis: Analysis) -> tuple[str, str]:
    """The keys of the columns, and how to read them. A fair score is shown only if it is not the points."""
    found = students(analysis)
    band = f"Low and high hold the true score, {percent(analysis.confidence)} of the time."
    if analysis.unlinked:
        return "points possible", "Points are as earned."
    if analysis.kind is MARKERS:
        caption = "The adjusted mark allows for how strict each student's markers were."
        return "points score low high", f"{caption} {band}"
    if has_no_total(analysis):
        return "answered", "Each has a score on every scale, and none on the whole."
    if analysis.kind is QUESTIONNAIRE:
        caption = "The score is the total, in which a blank counts as what the other answers suggest."
        return "answered score low high capability", f"{caption} {band}"
    if (found.possible != found.out_of)[~found.absent].any():
        caption = (
            f"Points are as earned. The score, out of {found.out_of:g}, adds what is expected on the items "
            "that a student was not given. The fair mark is that score out of the marks sat for."
        )
        return "points possible draw fair score low high answered capability", f"{caption} {band}"
    answered = "answered" if len(np.unique(found.answered[~found.absent])) > 1 else ""
    return f"points possible low high {answered} capability", f"Points are as earned. {band}"


def main_table(analysis: Analysis) -> Table:
    found, (keys, caption) = students(analysis), _keys_and_caption(analysis)
    known = _columns(found, analysis.kind) | {"draw": Column("draw", "Draw", found.draws)}
    for key in ("fair", "score", "low", "high", "capability"):
        known[key] = replace(known[key], values=np.where(found.absent, np.nan, known[key].values))
    columns = [
        Column(f"{each.role}_{i}", each.name, [each.labels[row] for row in found.rows.tolist()])
        for i, each in enumerate(student_columns(analysis))
    ]
    columns += [known[key] for key in keys.split() if key in _MARKS]
    if graded := grading(analysis):
        columns += _grade_columns(graded, found.marks)
        caption += (
            " To next is the marks short of the next grade. The chances are that the true score, with luck "
            "set aside, is in a lower or a higher grade."
        )
    borderline = []
    if placed := passing(analysis):
        columns += _pass_columns(placed)
        caption += (
            " Pass chance is how likely the true score, with luck set aside, is to reach the pass mark."
        )
        borderline = np.flatnonzero(placed.borderline).tolist()
    columns += [known[key] for key in keys.split() if key not in _MARKS]
    table = _table(analysis, "students", f"{analysis.person.capitalize()}s", caption, columns)
    return replace(table, highlights={(i, "result"): "flagged" for i in borderline})


def _grade_columns(graded: Placing, marks: Floats) -> list[Column]:
    return [
        Column("grade", "Grade", graded.results),
        marks_column("to_next", "To next", graded.to_next(marks)),
        Column("lower_chance", "Chance lower", graded.lower, 0, as_percent=True),
        Column("higher_chance", "Chance higher", graded.higher, 0, as_percent=True),
    ]


def _pass_columns(placed: Placing) -> list[Column]:
    results = [
        f"Borderline {result.lower()}" if is_borderline else result
        for result, is_borderline in zip(placed.results, placed.borderline.tolist(), strict=True)
    ]
    chances = Column("pass_chance", "Pass chance", placed.pass_chance, 0, as_percent=True)
    return [Column("result", "Result", results), chances]


def _topics_table(analysis: Analysis) -> Table:
    questions = question_names(analysis)
    work_on = [
        ", ".join([name if column is None else questions[column] for name, column in own])
        for own in targets(analysis)
    ]
    columns = [
        Column(f"topic_{i}", topic, share(points, possible), 0, as_percent=True)
        for i, (topic, (points, possible)) in enumerate(students(analysis).topics.items())
    ]
    columns.append(Column("work_on", "To work on", work_on))
    caption = (
        "The share of each topic's marks earned. To work on are topics, or else questions, in which the "
        "student lost marks that others of their level gained."
    )
    return _table(analysis, "student_topics", "By topic", caption, columns)


def _scales_table(analysis: Analysis) -> Table:
    columns = (
        Column(f"scale_{i}", scale.heading, scale.scores, analysis.kind.decimals)
        for i, scale in enumerate(scale_figures(analysis), start=1)
    )
    if analysis.kind is QUESTIONNAIRE:
        caption = "Each is the mean of its answers, and is blank with under half the usual number."
        return _table(analysis, "scale_scores", "Scale scores", caption, columns)
    caption = "Each is in points, over all of the part's items."
    return _table(analysis, "scale_scores", "Scores by part", caption, columns)
