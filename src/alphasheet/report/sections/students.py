"""The lists of students, with what they came for first: the mark, the grade and the pass."""

from collections.abc import Iterable, Iterator, Sequence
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
from alphasheet.report.kinds import TEST, TableKind
from alphasheet.report.parts import Column, Section, Table, marks_column
from alphasheet.report.phrases import question_names, student_columns, undefined
from alphasheet.wording import counted, named, percent

_MARKS = ("points", "possible", "draw", "fair")  # the columns that come before the grade and the pass


def of_a_test(analysis: Analysis) -> Section:
    """A fair score is shown only if it is not the points."""
    found, caption = students(analysis), "Points are as earned."
    if (found.possible != found.out_of)[~found.absent].any():
        keys = "points possible draw fair score low high answered capability"
        caption += (
            f" The score, out of {found.out_of:g}, adds what is expected on the items that a student was "
            "not given. The fair mark is that score out of the marks sat for."
        )
    elif len(np.unique(found.answered[~found.absent])) > 1:
        keys = "points possible low high answered capability"
    else:
        keys = "points possible low high capability"
    if topic_columns(analysis):
        return _section(analysis, keys, caption, _topics_table(analysis))
    parts = _scale_tables(analysis, "Scores by part", "Each is in points, over all of the part's items.")
    return _section(analysis, keys, caption, *parts)


def of_a_questionnaire(analysis: Analysis) -> Section:
    caption = "Each is the mean of its answers, and is blank with under half the usual number."
    scales = _scale_tables(analysis, "Scale scores", caption)
    if has_no_total(analysis):
        return _section(
            analysis, "answered", "Each has a score on every scale, and none on the whole.", *scales
        )
    caption = "The score is the total, in which a blank counts as what the other answers suggest."
    return _section(analysis, "answered score low high capability", caption, *scales)


def of_markers(analysis: Analysis) -> Section:
    caption = "The adjusted mark allows for how strict each student's markers were."
    return _section(analysis, "points score low high", caption)


def _section(analysis: Analysis, keys: str, caption: str, *tables: Table) -> Section:
    """The `keys` are those of the main table's columns, and the `caption` says how to read them."""
    if not analysis.unlinked:
        tables = (_main_table(analysis, keys.split(), caption), *tables)
    elif grading(analysis) or passing(analysis):  # or else the lists of the linked sets say it all
        tables = (_main_table(analysis, ["points", "possible"], "Points are as earned."), *tables)
    return Section({"students": _with_results(analysis)}, tuple(_notes(analysis)), tables)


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


def score_columns(found: Students, kind: TableKind = TEST) -> dict[str, Column]:
    """By key, as STUDENT_SCORES gives them, whose columns keep their places."""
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


def _main_table(analysis: Analysis, keys: Sequence[str], caption: str) -> Table:
    found = students(analysis)
    if "low" in keys:
        caption += f" Low and high hold the true score, {percent(analysis.confidence)} of the time."
    known = score_columns(found, analysis.kind) | {"draw": Column("draw", "Draw", found.draws)}
    for key in ("fair", "score", "low", "high", "capability"):
        known[key] = replace(known[key], values=np.where(found.absent, np.nan, known[key].values))
    columns = [
        Column(f"{each.role}_{i}", each.name, [each.labels[row] for row in found.rows.tolist()])
        for i, each in enumerate(student_columns(analysis))
    ]
    columns += [known[key] for key in keys if key in _MARKS]
    if graded := grading(analysis):
        columns += _grade_columns(graded, found.marks)
        caption += (
            " To next is the marks short of the next grade. The chances are that the true score, with luck "
            "set aside, is in a lower or a higher grade."
        )
    borderline = []
    if placed := passing(analysis):
        columns += pass_columns(placed)
        caption += (
            " Pass chance is how likely the true score, with luck set aside, is to reach the pass mark."
        )
        borderline = np.flatnonzero(placed.borderline).tolist()
    columns += [known[key] for key in keys if key not in _MARKS]
    table = _table(analysis, "students", f"{analysis.person.capitalize()}s", caption, columns)
    return replace(table, highlights={(i, "result"): "flagged" for i in borderline})


def _grade_columns(graded: Placing, marks: Floats) -> list[Column]:
    return [
        Column("grade", "Grade", graded.results),
        marks_column("to_next", "To next", graded.to_next(marks)),
        Column("lower_chance", "Chance lower", graded.lower, 0, as_percent=True),
        Column("higher_chance", "Chance higher", graded.higher, 0, as_percent=True),
    ]


def pass_columns(placed: Placing) -> list[Column]:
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


def _scale_tables(analysis: Analysis, title: str, caption: str) -> list[Table]:
    columns = [
        Column(f"scale_{i}", scale.heading, scale.scores, analysis.kind.decimals)
        for i, scale in enumerate(scale_figures(analysis), start=1)
    ]
    return [_table(analysis, "scale_scores", title, caption, columns)] if columns else []
