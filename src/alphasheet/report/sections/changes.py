"""What rescoring changed: the figures before and after, and who crossed a boundary."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.errors import AlphasheetError
from alphasheet.findings import Finding, Severity
from alphasheet.reading.pass_mark import read_grades
from alphasheet.reading.scores import Change
from alphasheet.report import measured
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.parts import Column, Section, Table
from alphasheet.report.sections import headline
from alphasheet.report.sections.cuts import moves
from alphasheet.report.sections.grades import grading
from alphasheet.report.sections.pass_mark import decisions, pass_points, passes_turned
from alphasheet.report.sections.students import decimals_of, students
from alphasheet.wording import named, short_names, shown

_WORDS = {"voided": "Voided", "credited": "Full marks for all", "rekeyed": "New key"}


@dataclass(frozen=True)
class Outcome:
    """The figures that a board signs. Those of the pass mark are NaN without one."""

    items: int
    out_of: float
    mean: float
    reliability: float
    sem: float
    pass_mark: float
    passed: float
    borderline: float


@dataclass(frozen=True)
class Changes:
    made: tuple[Change, ...]
    fail_to_pass: int
    pass_to_fail: int
    grades_up: int
    grades_down: int
    before: Outcome | None  # None if the scores could not be analysed as they were
    after: Outcome


# Each figure's heading and decimals; None for marks, which show the decimals that they have.
_FIGURES = {
    "items": ("Items", 0),
    "out_of": ("Out of", None),
    "mean": ("Mean", 1),
    "reliability": ("Reliability", 2),
    "sem": ("Error of measurement", 1),
    "pass_mark": ("Pass mark", None),
    "passed": ("Passed", 0),
    "borderline": ("Borderline", 0),
}


def outcome(analysis: Analysis) -> Outcome:
    found, decided = students(analysis), decisions(analysis)
    reliability = headline.reliability(analysis).estimate
    sem = (
        math.nan
        if math.isnan(reliability)
        else measured.measurement(analysis).error / measured.unit(analysis)
    )
    marks = found.marks[~found.absent]
    return Outcome(
        len(measured.columns(analysis)),
        found.usual,
        float(marks.mean()) if len(marks) else math.nan,
        reliability,
        sem,
        pass_points(analysis),
        decided.figures.passed if decided else math.nan,
        decided.figures.borderline if decided else math.nan,
    )


@once
def _before(analysis: Analysis) -> Analysis | None:
    if (scores := analysis.scores.before) is None:
        return None
    request = analysis.request
    pass_mark = request.pass_mark and (scores.pass_mark or request.pass_mark)
    grades = request.grades and (scores.grades or request.grades)
    try:
        before = Analysis(scores, replace(request, pass_mark=pass_mark, grades=grades))
        decisions(before), grading(before)
    except AlphasheetError as error:
        analysis.undefined(f"There are no figures from before the rescoring. {error.finding.text}")
        return None
    return before


def section(analysis: Analysis) -> Section:
    if not (made := analysis.scores.changes):
        return Section()
    before, tables = _before(analysis), [_made_table(made)]
    passes = grades = np.zeros(0, np.intp)
    if before:
        _, was, now = np.intersect1d(before.rows, analysis.rows, return_indices=True)
        if (old := decisions(before)) and (new := decisions(analysis)):
            passes = moves(old.levels[was], new.levels[now])
        if (old_grades := grading(before)) and (new_grades := grading(analysis)):
            grades = moves(old_grades.placed.levels[was], new_grades.placed.levels[now])
        crossed = np.union1d(np.flatnonzero(passes), np.flatnonzero(grades))
        tables.append(_crossed_table(before, was[crossed], analysis, now[crossed]))
    found = Changes(
        made,
        fail_to_pass=int((passes > 0).sum()),
        pass_to_fail=int((passes < 0).sum()),
        grades_up=int((grades > 0).sum()),
        grades_down=int((grades < 0).sum()),
        before=outcome(before) if before else None,
        after=outcome(analysis),
    )
    if found.before:
        tables.insert(1, _figures_table(found.before, found.after))
    return Section({"changes": found}, tuple(_findings(analysis, found)), tuple(tables))


def _findings(analysis: Analysis, found: Changes) -> Iterator[Finding]:
    items, request = tuple(dict.fromkeys(change.item for change in found.made)), analysis.request
    text = f"Rescored: {named(short_names(items, {*items, *analysis.scores.items}))}."
    if found.before:
        if request.pass_mark:
            text += f" With that, {passes_turned(found.fail_to_pass, found.pass_to_fail, 'went')}."
        if request.grades:
            text += (
                f" Of the grades, {found.grades_up or 'none'} went up and {found.grades_down or 'none'} down."
            )
        if not math.isnan(found.before.reliability):
            text += f" Reliability was {shown(found.before.reliability)} before."
    yield Finding("rescored", text, Severity.VERDICT, items)
    earlier = _before(analysis)
    if found.before and earlier and found.before.out_of != found.after.out_of:
        kept = request.grades and request.grades == earlier.request.grades
        if kept and not any(each.is_share for each in read_grades(request.grades or "")):
            text = (
                f"The test is now out of {found.after.out_of:g}, and the grade boundaries are still the "
                f"marks that were given for {found.before.out_of:g}. Check that they are meant."
            )
            yield Finding("boundaries-kept", text, Severity.ADVICE)


def _made_table(made: tuple[Change, ...]) -> Table:
    columns = [
        Column("item", "Item", [change.item for change in made]),
        Column(
            "change", "Change", [": ".join(filter(None, (_WORDS[each.kind], each.detail))) for each in made]
        ),
    ]
    if any(change.reason for change in made):
        columns.append(Column("reason", "Reason", [change.reason for change in made]))
    return Table("changes", "Changes", "", tuple(columns), "summary", is_asked_for=True)


def _figures_table(before: Outcome, after: Outcome) -> Table:
    columns = [Column("when", "Scores", ["Before", "After"])]
    for key, (heading, decimals) in _FIGURES.items():
        figures: Floats = np.array([getattr(before, key), getattr(after, key)], dtype=float)
        if not np.isnan(figures).all():
            columns.append(
                Column(key, heading, figures, decimals_of(figures) if decimals is None else decimals)
            )
    return Table("before_after", "Before and after", "", tuple(columns), "summary", is_asked_for=True)


def _crossed_table(before: Analysis, was: Ints, after: Analysis, now: Ints) -> Table:
    columns = [Column("name", after.person.capitalize(), [students(after).names[i] for i in now.tolist()])]
    for when, analysis, at in (("before", before, was), ("after", after, now)):
        marks = students(analysis).marks[at]
        columns.append(Column(f"mark_{when}", f"Mark {when}", marks, decimals_of(marks)))
        for what, found in (("grade", grading(analysis)), ("result", decisions(analysis))):
            if found:
                results = found.results
                columns.append(
                    Column(f"{what}_{when}", f"{what.capitalize()} {when}", [results[i] for i in at])
                )
    return Table("crossed", "Who crossed a boundary", "With the rescoring.", tuple(columns), "students")
