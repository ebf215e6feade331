"""What rescoring changed: the figures before and after, and who crossed a boundary."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from alphasheet.errors import AlphasheetError
from alphasheet.findings import Finding, Severity
from alphasheet.reading.pass_mark import STANDARDS
from alphasheet.reading.scores import Change
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures.changes import Changes, Outcome, before_rescoring, changes, crossed
from alphasheet.report.figures.cuts import grade_cuts, pass_cut
from alphasheet.report.figures.decisions import grading, passing
from alphasheet.report.figures.students import students
from alphasheet.report.parts import Column, Section, Table, marks_column
from alphasheet.report.phrases import cut_column, passes_turned, undefined
from alphasheet.wording import named, short_names, shown

_WORDS = {"voided": "Voided", "credited": "Full marks for all", "rekeyed": "New key"}


def section(analysis: Analysis) -> Section:
    if not analysis.scores.changes:
        return Section()
    reasons, before = [], None
    try:
        before = before_rescoring(analysis)
    except AlphasheetError as error:
        reasons.append(f"There are no figures from before the rescoring. {error.finding.text}")
    found = changes(before, analysis)
    findings, tables = [_verdict(analysis, found), *undefined(reasons)], [_made_table(analysis, found.made)]
    if before and found.before:
        findings += _kept_cuts(before, analysis)
        tables += [_figures_table(found.before, found.after), _crossed_table(before, analysis)]
    return Section({"changes": found}, tuple(findings), tuple(tables))


def _verdict(analysis: Analysis, found: Changes) -> Finding:
    items = tuple(dict.fromkeys(change.item for change in found.made))
    text = f"Rescored: {named(short_names(items, {*items, *analysis.scores.items}))}."
    if found.before and analysis.request.pass_mark:
        text += f" With that, {passes_turned(found.fail_to_pass, found.pass_to_fail, 'went')}."
    if found.before and analysis.request.grades:
        text += f" Of the grades, {found.grades_up or 'none'} went up and {found.grades_down or 'none'} down."
    if found.before and not math.isnan(found.before.reliability):
        text += f" Reliability was {shown(found.before.reliability)} before."
    return Finding("rescored", text, Severity.VERDICT, items)


def _kept_cuts(before: Analysis, after: Analysis) -> Iterator[Finding]:
    """A cut that is a share, or a sum of standards, follows the total. One in marks does not."""
    was, now = students(before).usual, students(after).usual
    for what, cuts in (("pass mark is", pass_cut), ("grade boundaries are", grade_cuts)):
        old, new = cuts(before), cuts(after)
        if was != now and old and new and np.array_equal(old.marks, new.marks):
            text = f"The test is now out of {now:g}, and the {what} the same as for {was:g}."
            yield Finding("boundaries-kept", f"{text} Check that this is meant.", Severity.ADVICE)


def _made_table(analysis: Analysis, made: Sequence[Change]) -> Table:
    words = [": ".join(filter(None, (_WORDS[each.kind], each.detail))) for each in made]
    columns = [Column.of(made, "item", "Item"), Column("change", "Change", words)]
    if any(change.reason for change in made):
        columns.append(Column.of(made, "reason", "Reason"))
    caption = ""
    if analysis.request.pass_mark == STANDARDS and analysis.scores.credited:
        caption = "An item with full marks for all keeps its standard in the pass mark."
    return Table("changes", "Changes", caption, tuple(columns), "summary", is_asked_for=True)


def _figures_table(before: Outcome, after: Outcome) -> Table:
    both = before, after
    columns = [
        Column("when", "Scores", ["Before", "After"]),
        Column.of(both, "items", "Items", 0),
        marks_column("out_of", "Out of", [before.out_of, after.out_of]),
        Column.of(both, "mean", "Mean", 1),
        Column.of(both, "reliability", "Reliability", 2),
        Column.of(both, "sem", "Error of measurement", 1),
    ]
    if not math.isnan(after.pass_mark):
        columns.append(cut_column("pass_mark", "Pass mark", [before.pass_mark, after.pass_mark]))
        columns += [Column.of(both, "passed", "Passed", 0), Column.of(both, "borderline", "Borderline", 0)]
    return Table("before_after", "Before and after", "", tuple(columns), "summary", is_asked_for=True)


def _crossed_table(before: Analysis, after: Analysis) -> Table:
    rows = crossed(before, after)
    columns = [Column("name", after.person.capitalize(), after.case_names(rows))]
    for when, analysis in (("before", before), ("after", after)):
        at = analysis.positions(rows)
        columns.append(marks_column(f"mark_{when}", f"Mark {when}", students(analysis).marks[at]))
        for what, placed in (("grade", grading(analysis)), ("result", passing(analysis))):
            if placed:
                results = np.array(placed.results)[at].tolist()
                columns.append(Column(f"{what}_{when}", f"{what.capitalize()} {when}", results))
    return Table("crossed", "Who crossed a boundary", "With the rescoring.", tuple(columns), "students")
