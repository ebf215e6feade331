"""Who passed, how sure each decision is, and how often a second sitting would decide the same."""

import math
from collections.abc import Iterator

import numpy as np

from alphasheet.findings import Finding, Remedy, Severity
from alphasheet.reading.pass_mark import STANDARDS
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures.cuts import NO_RESULT
from alphasheet.report.figures.decisions import DOUBT, PassMark, Placing, pass_figures, passing
from alphasheet.report.figures.grouping import routed_by_answers
from alphasheet.report.figures.students import students
from alphasheet.report.parts import Column, Section, Table, marks_column
from alphasheet.report.phrases import about, cut_column, lowest_pass, pass_mark_words
from alphasheet.wording import counted, half_up


def section(analysis: Analysis) -> Section:
    if not (placed := passing(analysis)):
        return Section()
    figures = pass_figures(analysis, placed)
    findings = (_verdict(analysis, figures), *_notes(analysis, placed))
    return Section({"pass_mark": figures}, findings, (_borderline_table(analysis, placed),))


def _verdict(analysis: Analysis, figures: PassMark) -> Finding:
    n = figures.passed + figures.failed
    share = half_up(figures.passed / max(n, 1))
    text = f"{figures.passed:,} of {counted(n, analysis.person)} ({share:.0%}) pass, at "
    text += f"{pass_mark_words(analysis, figures.mark, figures.out_of)}."
    if (lowest := lowest_pass(analysis)) is not None:
        text += f" The lowest mark that passes is {lowest:g}."
    if not math.isnan(figures.consistency):
        doubtful = f"{figures.borderline or 'none'} {'is' if figures.borderline < 2 else 'are'}"
        text += (
            f" Of the decisions, {doubtful} borderline. A second {analysis.kind.again} "
            f"would decide the same for {about(figures.consistency)}."
        )
    if not figures.changed_if_fair:
        return Finding("pass-mark", text, Severity.VERDICT)
    cause, turned = analysis.kind.luck, counted(figures.changed_if_fair, "decision")
    if analysis.request.decide_by == "fair":
        return Finding("pass-mark", f"{text} Allowing for {cause} turned {turned}.", Severity.VERDICT)
    remedy = Remedy("To allow for it", "decide_by", ("fair",))
    text += f" Allowing for {cause} would turn {turned}."
    return Finding("pass-mark", text, Severity.VERDICT, remedies=(remedy,))


def _notes(analysis: Analysis, placed: Placing) -> Iterator[Finding]:
    if len(np.unique(placed.cuts.needed[placed.levels != NO_RESULT].round(9))) > 1:
        if analysis.request.pass_mark == STANDARDS:
            yield Finding("pass-share", f"Each {analysis.person}'s pass mark is that of their own items.")
        else:
            text = f"A {analysis.person} who sat for other marks needs the same share of them."
            yield Finding("pass-share", text)
    if analysis.request.decide_by == "points" and routed_by_answers(analysis):
        text = "Stronger students were given harder items, so the points understate how far apart they are."
        remedy = Remedy("To pass them by their fair marks", "decide_by", ("fair",))
        yield Finding("pass-fair", text, Severity.ADVICE, remedies=(remedy,))


def _borderline_table(analysis: Analysis, placed: Placing) -> Table:
    rows, people, results = np.flatnonzero(placed.borderline), students(analysis), placed.results
    rows = rows[np.argsort(-placed.pass_chance[rows], kind="stable")]
    return Table(
        "borderline",
        "Borderline",
        f"Each of these decisions has more than a {DOUBT:.0%} chance of being wrong. Pass chance sets luck "
        "aside by drawing each mark towards the average, so it can be over 50% for a fail or under 50% for a "
        "pass, and it changes no result.",
        (
            Column("name", analysis.person.capitalize(), [people.names[i] for i in rows.tolist()]),
            marks_column("mark", "Mark", people.marks[rows]),
            cut_column("needed", "Needed", placed.cuts.needed[rows, 0]),
            Column("result", "Result", [results[i] for i in rows]),
            Column("pass_chance", "Pass chance", placed.pass_chance[rows], 0, as_percent=True),
        ),
        "students",
    )
