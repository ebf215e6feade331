"""Who passed, how sure each decision is, and how often a second sitting would decide the same."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from alphasheet.arrays import Bools, Floats
from alphasheet.core.decisions import TrueScores
from alphasheet.errors import AlphasheetError
from alphasheet.findings import Finding, Severity
from alphasheet.reading.pass_mark import read_pass_mark
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.grouping import routed_by_answers
from alphasheet.report.parts import Column, Section, Table
from alphasheet.report.sections.students import students
from alphasheet.wording import counted

_DOUBT = 0.2  # a decision is borderline if it has more than this chance of being wrong
_STEPS = (1, 0.5, 0.25)  # in which marks are given
_ROUNDING = 1e-9


@dataclass(frozen=True)
class PassMark:
    mark: float  # in points
    out_of: float  # the marks that the usual student sat for
    passed: int
    failed: int
    borderline: int
    consistency: float  # the share of students whom a second sitting would decide the same
    accuracy: float  # the share whose decision is expected to be right
    changed_if_fair: int  # decisions that allowing for the draw, or for who marked, would turn


@dataclass(frozen=True, eq=False)
class Decisions:
    """In the order of the report's students."""

    marks: Floats  # what each is judged by
    needed: Floats
    passed: Bools
    chance: Floats  # that the true score reaches the pass mark
    borderline: Bools
    figures: PassMark


def _mark(analysis: Analysis) -> tuple[float, float]:
    """The pass mark and what it is out of: the usual student's marks, or if above those the bank's."""
    (number, is_share), found = read_pass_mark(analysis.request.pass_mark or ""), students(analysis)
    usual = found.usual
    if is_share and not usual:
        raise AlphasheetError("No mark is above 0, so the pass mark cannot be a share. Give it in marks.")
    if is_share:
        return number * usual, usual
    for out_of in (usual, found.out_of):
        if number <= out_of + _ROUNDING:
            return number, out_of
    share = f", write {number:g}%" if number <= 100 else ", end it with %"
    raise AlphasheetError(
        f"The pass mark is {number:g}, but the marks only go up to {usual:g}. If it is a percentage{share}."
    )


@once
def pass_points(analysis: Analysis) -> float:
    """The pass mark in the marks that the usual student sat for; NaN if there is none."""
    if not analysis.request.pass_mark:
        return math.nan
    (mark, out_of), usual = _mark(analysis), students(analysis).usual
    return mark if usual == out_of else mark * usual / out_of


def decisions(analysis: Analysis) -> Decisions | None:
    return decided(analysis) if analysis.request.pass_mark else None


@once
def decided(analysis: Analysis) -> Decisions:
    """A pass goes by the points earned, and by the fair score only where answers decided the items."""
    found, (mark, out_of) = students(analysis), _mark(analysis)
    # Where marks are only taken away, they are out of 0, and the pass mark is the same for everyone.
    possible, whole, share = (
        (found.possible, found.out_of, mark / out_of) if out_of else (np.ones(len(found.points)), 1.0, mark)
    )
    needed, known = share * possible, ~np.isnan(found.true_mean + found.true_sd + found.error)
    fair = np.where(np.isnan(found.fair), found.points, found.fair)
    marks = fair if routed_by_answers(analysis) else found.points
    passed, chance, consistency = marks >= needed - _ROUNDING, np.full(len(marks), np.nan), math.nan
    if np.count_nonzero(known) > 1:
        to_whole = whole / np.where(possible > 0, possible, np.inf)
        # Another sitting brings another draw, or other markers.
        errors = found.error**2 + np.mean(((marks - fair) * to_whole)[known] ** 2)
        true = TrueScores(found.true_mean[known], found.true_sd[known] ** 2, errors[known])
        chance[known] = true.chance(share * whole)
        # Marks come in steps, so a sitting passes from half a step below the lowest mark that does.
        step = next((step for step in _STEPS if not (marks % step).any()), 0)
        edges = (np.ceil(needed / step - _ROUNDING) - 0.5) * step if step else needed
        consistency = true.consistency((edges * to_whole)[known], passed[known])
    wrong = np.where(passed, 1 - chance, chance)
    figures = PassMark(
        mark,
        out_of,
        int(passed.sum()),
        int((~passed).sum()),
        int((wrong > _DOUBT).sum()),
        consistency,
        math.nan if math.isnan(consistency) else 1 - float(wrong[known].mean()),
        int((passed != (fair >= needed - _ROUNDING)).sum()),
    )
    return Decisions(marks, needed, passed, chance, wrong > _DOUBT, figures)


def section(analysis: Analysis) -> Section:
    if not (found := decisions(analysis)):
        return Section()
    return Section(
        {"pass_mark": found.figures, "students": replace(students(analysis), pass_chance=found.chance)},
        tuple(_findings(analysis, found)),
        (decisions_table(analysis, found), _borderline_table(analysis, found)),
    )


def _findings(analysis: Analysis, found: Decisions) -> Iterator[Finding]:
    figures, n, person = found.figures, len(found.passed), analysis.person
    text = (
        f"{figures.passed:,} of {counted(n, person)} ({figures.passed / n:.0%}) pass, at "
        f"{figures.mark:.4g}{f' out of {figures.out_of:.4g}' if figures.out_of else ''}."
    )
    if not math.isnan(figures.consistency):
        again = "marking" if analysis.scores.kind == "markers" else "sitting"
        doubtful = f"{figures.borderline or 'none'} {'is' if figures.borderline < 2 else 'are'}"
        text += (
            f" Of the decisions, {doubtful} borderline. A second {again} would decide the same for about "
            f"{min(figures.consistency, 0.99):.0%}."
        )
    if figures.changed_if_fair:
        cause = "who marked" if analysis.scores.kind == "markers" else "which items each was given"
        text += f" Allowing for {cause} would turn {counted(figures.changed_if_fair, 'decision')}."
    yield Finding("pass-mark", text, Severity.VERDICT)
    if np.ptp(found.needed) > _ROUNDING:
        text = f"A {person} who sat for other marks needs the same share of them."
        yield Finding("pass-share", text)
    if routed_by_answers(analysis):
        text = (
            "Stronger students were given harder items, so a pass goes by the fair mark, not by the points."
        )
        yield Finding("pass-fair", text)


def _results(found: Decisions) -> list[str]:
    words = ("Fail", "Pass", "Borderline fail", "Borderline pass")
    return [words[i] for i in (found.passed + 2 * found.borderline).tolist()]


def decisions_table(analysis: Analysis, found: Decisions) -> Table:
    return Table(
        "decisions",
        "Pass or fail",
        "Pass chance is how likely it is that the true score, with luck set aside, reaches the pass mark.",
        (
            Column("name", analysis.person.capitalize(), students(analysis).names),
            Column("result", "Result", _results(found)),
            Column("pass_chance", "Pass chance", found.chance, 0, as_percent=True),
        ),
        "students",
        marks={(i, "result"): "flagged" for i in np.flatnonzero(found.borderline).tolist()},
        joins="students",
    )


def _borderline_table(analysis: Analysis, found: Decisions) -> Table:
    rows = np.flatnonzero(found.borderline)
    rows, names = rows[np.argsort(-found.chance[rows], kind="stable")], students(analysis).names
    return Table(
        "borderline",
        "Borderline",
        f"Each of these decisions has more than a {_DOUBT:.0%} chance of being wrong.",
        (
            Column("name", analysis.person.capitalize(), [names[i] for i in rows.tolist()]),
            Column("mark", "Mark", found.marks[rows], 1),
            Column("needed", "Needed", found.needed[rows], 1),
            Column("result", "Result", np.where(found.passed[rows], "Pass", "Fail").tolist()),
            Column("pass_chance", "Pass chance", found.chance[rows], 0, as_percent=True),
        ),
        "students",
    )
