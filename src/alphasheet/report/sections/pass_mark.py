"""Who passed, how sure each decision is, and how often a second sitting would decide the same."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.findings import Finding, Remedy, Severity
from alphasheet.reading.pass_mark import STANDARDS, read_pass_mark
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.grouping import routed_by_answers
from alphasheet.report.parts import Column, Section, Table
from alphasheet.report.sections.cuts import (
    NO_RESULT,
    Cuts,
    cut_of_standards,
    knows_the_maxima,
    placing,
    typed_cuts,
)
from alphasheet.report.sections.students import decimals_of, students
from alphasheet.wording import counted

ABSENT = "Absent"
DOUBT = 0.2  # a decision is borderline if it has more than this chance of being wrong


@dataclass(frozen=True)
class PassMark:
    mark: float  # in points
    out_of: float  # the marks that the usual student sat for
    passed: int
    failed: int
    borderline: int
    consistency: float  # the share of students whom a second sitting would decide the same
    accuracy: float  # the share whose decision is expected to be right
    changed_if_fair: int  # decisions on which the points and the fair marks disagree


@dataclass(frozen=True, eq=False)
class Decisions:
    """In the order of the report's students."""

    levels: Ints  # 1 for a pass, 0 for a fail, or NO_RESULT
    needed: Floats
    chance: Floats  # that the true score reaches the pass mark
    borderline: Bools
    figures: PassMark

    @property
    def passed(self) -> Bools:
        return np.asarray(self.levels == 1)

    @property
    def results(self) -> list[str]:
        words = {1: "Pass", 0: "Fail", NO_RESULT: ABSENT}
        return [words[level] for level in self.levels.tolist()]


@once
def cut(analysis: Analysis) -> Cuts:
    if analysis.request.pass_mark == STANDARDS:
        return cut_of_standards(analysis)
    number, is_share = read_pass_mark(analysis.request.pass_mark or "")
    return typed_cuts(analysis, [number], is_share, "the pass mark")


def pass_points(analysis: Analysis) -> float:
    """The pass mark in the marks that the usual student sat for; NaN if there is none."""
    if not analysis.request.pass_mark:
        return math.nan
    found, usual = cut(analysis), students(analysis).usual
    return float(found.marks[0] if usual == found.out_of else found.marks[0] * usual / found.out_of)


def decisions(analysis: Analysis) -> Decisions | None:
    return decided(analysis) if analysis.request.pass_mark else None


@once
def decided(analysis: Analysis) -> Decisions:
    found, cuts = students(analysis), cut(analysis)
    placed = placing(analysis, cuts)
    levels, borderline = placed.levels, placed.lower + placed.higher > DOUBT
    turned = ~np.isnan(found.marks + found.fair) & (cuts.levels(found.fair) != cuts.levels(found.points))
    figures = PassMark(
        float(cuts.marks[0]),
        cuts.out_of,
        int((levels == 1).sum()),
        int((levels == 0).sum()),
        int(borderline.sum()),
        placed.consistency,
        placed.accuracy,
        int(turned.sum()),
    )
    chance = np.where(levels == 1, 1 - placed.lower, placed.higher)
    return Decisions(levels, cuts.needed[:, 0], chance, borderline, figures)


def section(analysis: Analysis) -> Section:
    if not (found := decisions(analysis)):
        return Section()
    findings = (_verdict(analysis, found.figures), *_notes(analysis, found))
    return Section({"pass_mark": found.figures}, findings, (_borderline_table(analysis, found),))


def _verdict(analysis: Analysis, figures: PassMark) -> Finding:
    n, of_markers = figures.passed + figures.failed, analysis.scores.kind == "markers"
    text = f"{figures.passed:,} of {counted(n, analysis.person)} ({figures.passed / max(n, 1):.0%}) pass, at "
    text += f"{figures.mark:.5g}"
    if figures.out_of and knows_the_maxima(analysis):
        text += f" out of {figures.out_of:.5g}"
    text += ", the sum of the items' standards." if analysis.request.pass_mark == STANDARDS else "."
    if not math.isnan(figures.consistency):
        doubtful = f"{figures.borderline or 'none'} {'is' if figures.borderline < 2 else 'are'}"
        text += (
            f" Of the decisions, {doubtful} borderline. A second {'marking' if of_markers else 'sitting'} "
            f"would decide the same for about {min(figures.consistency, 0.99):.0%}."
        )
    if not figures.changed_if_fair:
        return Finding("pass-mark", text, Severity.VERDICT)
    cause = "who marked" if of_markers else "which items each was given"
    turned = counted(figures.changed_if_fair, "decision")
    if analysis.request.decide_by == "fair":
        return Finding("pass-mark", f"{text} Allowing for {cause} turned {turned}.", Severity.VERDICT)
    remedy = Remedy("To allow for it", "decide_by", ("fair",))
    text += f" Allowing for {cause} would turn {turned}."
    return Finding("pass-mark", text, Severity.VERDICT, remedies=(remedy,))


def _notes(analysis: Analysis, found: Decisions) -> Iterator[Finding]:
    if len(np.unique(found.needed[found.levels != NO_RESULT].round(9))) > 1:
        if analysis.request.pass_mark == STANDARDS:
            yield Finding("pass-share", f"Each {analysis.person}'s pass mark is that of their own items.")
        else:
            text = f"A {analysis.person} who sat for other marks needs the same share of them."
            yield Finding("pass-share", text)
    if analysis.request.decide_by == "points" and routed_by_answers(analysis):
        text = "Stronger students were given harder items, so the points understate how far apart they are."
        remedy = Remedy("To pass them by their fair marks", "decide_by", ("fair",))
        yield Finding("pass-fair", text, Severity.ADVICE, remedies=(remedy,))


def passes_turned(up: int, down: int, verb: str) -> str:
    """
    >>> passes_turned(4, 0, "went")
    '4 went from fail to pass, and none from pass to fail'
    """
    return f"{up or 'none'} {verb} from fail to pass, and {down or 'none'} from pass to fail"


def decisions_table(analysis: Analysis, found: Decisions) -> Table:
    results = [
        f"Borderline {result.lower()}" if is_borderline else result
        for result, is_borderline in zip(found.results, found.borderline.tolist(), strict=True)
    ]
    return Table(
        "decisions",
        "Pass or fail",
        "Pass chance is how likely it is that the true score, with luck set aside, reaches the pass mark.",
        (
            Column("name", analysis.person.capitalize(), students(analysis).names),
            Column("result", "Result", results),
            Column("pass_chance", "Pass chance", found.chance, 0, as_percent=True),
        ),
        "students",
        marks={(i, "result"): "flagged" for i in np.flatnonzero(found.borderline).tolist()},
        joins="students",
    )


def _borderline_table(analysis: Analysis, found: Decisions) -> Table:
    rows, people = np.flatnonzero(found.borderline), students(analysis)
    rows = rows[np.argsort(-found.chance[rows], kind="stable")]
    marks, needed = people.marks[rows], found.needed[rows]
    return Table(
        "borderline",
        "Borderline",
        f"Each of these decisions has more than a {DOUBT:.0%} chance of being wrong.",
        (
            Column("name", analysis.person.capitalize(), [people.names[i] for i in rows.tolist()]),
            Column("mark", "Mark", marks, decimals_of(marks)),
            Column("needed", "Needed", needed, decimals_of(needed)),
            Column("result", "Result", np.where(found.passed[rows], "Pass", "Fail").tolist()),
            Column("pass_chance", "Pass chance", found.chance[rows], 0, as_percent=True),
        ),
        "students",
    )
