"""Weighs the doubts. The user is asked once for all that matter, and offered only answers that work."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from alphasheet.errors import AlphasheetError, QuestionError
from alphasheet.findings import Finding, Remedy, Severity
from alphasheet.reading.applying.checks import UnscoredError
from alphasheet.reading.options import Options
from alphasheet.reading.proposing.draft import Doubt
from alphasheet.reading.reader import ScoreTable, read_tables
from alphasheet.reading.scores import Scores
from alphasheet.reading.setup import with_setup_choices
from alphasheet.reading.sheets import Sheet
from alphasheet.wording import counted, place_name

_ONLY_OF_WHAT_COUNTS = ("column", "row", "attempts")  # the doubts whose answer may change nothing


def weighed_tables(sheets: Sequence[Sheet], options: Options) -> list[ScoreTable]:
    """The file's tables as its Setup sheets and the options say. The doubts that they still have matter."""
    tables = read_tables(sheets, with_setup_choices(sheets, options))
    return [_weighed(_accepted(table) if options.yes else table) for table in tables]


def read_scores(sheets: Sequence[Sheet], options: Options | None = None) -> list[tuple[ScoreTable, Scores]]:
    """Raises the question, if there is one."""
    tables = weighed_tables(sheets, options or Options())
    if asked := question(tables):
        raise asked
    return [(table, scores) for table in tables for scores in table.scores]


def question(tables: Sequence[ScoreTable]) -> QuestionError | None:
    doubtful = [table for table in tables if table.doubts]
    findings, proposals = [], []
    for table in doubtful:
        name = place_name(table.sheet, table.title) if len(tables) > 1 else ""
        place = f"{name}: " if name else ""
        findings += [
            replace(each.finding, text=place + each.text, severity=Severity.QUESTION) for each in table.doubts
        ]
        proposals.append(f"{place}The proposal is {table.in_one_line}.")
    has_proposal = all(each.confirmation for table in doubtful for each in table.doubts)
    return QuestionError(findings, " ".join(proposals) if has_proposal else "") if doubtful else None


def _accepted(table: ScoreTable) -> ScoreTable:
    notes = (
        Finding("accepted", f"Accepted: {each.text}", items=each.items)
        for each in table.doubts
        if each.confirmation
    )
    return replace(table.accepted(), findings=(*table.findings, *notes)) if table.doubts else table


def _weighed(table: ScoreTable) -> ScoreTable:
    """A cell that cannot be read is a doubt without a proposal; or an error, if no answer would help."""
    doubts = table.doubts
    try:
        scores = table.scores
    except AlphasheetError as error:
        scores = ()
        is_asked = any(each.code == "words" or error.finding.remedies == each.remedies for each in doubts)
        if not is_asked:
            if not (doubts or error.finding.remedies):
                raise
            words = error.words if isinstance(error, UnscoredError) else ()
            doubts += (Doubt("refused", error.finding.text, None, error.finding.remedies, words=words),)
    if not doubts:
        return table
    kept, notes = [], []
    for doubt in doubts:
        outcomes = {each: _outcome(table, each) for each in doubt.remedies if each.is_ready}
        if doubt.code in _ONLY_OF_WHAT_COUNTS and _are_alike(scores, next(iter(outcomes.values()))):
            notes.append(Finding(doubt.code, f"{doubt.text} It changes no result.", items=doubt.items))
            continue
        working = (each for each in doubt.remedies if outcomes.get(each, ()) is not None)
        kept.append(
            replace(doubt, remedies=tuple(_with_result(each, outcomes.get(each)) for each in working))
        )
    return replace(table, doubts=tuple(kept), findings=(*table.findings, *notes))


def _outcome(table: ScoreTable, remedy: Remedy) -> Sequence[Scores] | None:
    """The scores that an answer leads to; none if it leads to a further question; None for a dead end."""
    try:
        answered = table.answered(remedy)
    except AlphasheetError:
        return None
    try:
        return answered.scores if len(answered.items) > 1 else None
    except AlphasheetError as error:
        offered = [each.values for each in error.finding.remedies]
        return () if offered and remedy.values not in offered else None


def _are_alike(one: Sequence[Scores], other: Sequence[Scores] | None) -> bool:
    """Whether they hold the same scores, but for empty rows and columns and the order of the rows."""

    def filled(scores: Scores) -> np.ndarray:
        values, given = scores.values, ~np.isnan(scores.values)
        values = values[given.any(axis=1)][:, given.any(axis=0)]
        return np.asarray(values[np.lexsort(values.T)])

    if other is None:
        return False
    pairs = zip(one, other, strict=False)
    return len(one) == len(other) > 0 and all(
        np.array_equal(filled(a), filled(b), equal_nan=True) for a, b in pairs
    )


def _with_result(remedy: Remedy, outcome: Sequence[Scores] | None) -> Remedy:
    if not outcome:
        return remedy
    values = outcome[0].values
    n_cases = int(np.count_nonzero(~np.isnan(values).all(axis=1)))
    person = "respondent" if outcome[0].kind == "questionnaire" else "student"
    size = f"{counted(n_cases, person)}, {counted(values.shape[1], 'item')}"
    return replace(
        remedy, when=f"{remedy.when} ({size}, mean total {np.nansum(values) / max(n_cases, 1):.1f})"
    )
