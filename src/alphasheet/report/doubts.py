"""Weighs the reader's doubts: the table is read both ways, and the user is asked only if it matters."""

from dataclasses import replace
from itertools import compress

import numpy as np

from alphasheet.core.bootstrap import Resampling
from alphasheet.errors import AlphasheetError, QuestionError, UndefinedError
from alphasheet.findings import Finding, Severity
from alphasheet.reading.layout import Doubt
from alphasheet.reading.reader import Table
from alphasheet.reading.scores import Scores
from alphasheet.report.analysis import Analysis, Request
from alphasheet.report.build import analyze
from alphasheet.report.sections.headline import reliability
from alphasheet.wording import counted, shown

_QUICK = Request(Resampling(n_resamples=20))  # no finding's code rests on a bootstrap interval


def weighed(table: Table) -> tuple[Scores, ...]:
    """The table's Scores, with a note for each doubt. Raises QuestionError for the first that matters."""
    findings = [_weigh(table, doubt) for doubt in table.doubts]
    for finding in findings:
        if finding.severity == Severity.QUESTION:
            raise QuestionError(finding)
    return tuple(replace(scores, findings=(*scores.findings, *findings)) for scores in table.scores)


def questions(table: Table) -> list[Finding]:
    findings = (_weigh(table, doubt) for doubt in table.doubts)
    return [finding for finding in findings if finding.severity == Severity.QUESTION]


def _weigh(table: Table, doubt: Doubt) -> Finding:
    note = Finding(doubt.code, doubt.text, items=doubt.items)
    try:
        other = table.answered(doubt.other).scores[0]
    except AlphasheetError:
        return note  # a remedy that does not work is not offered
    try:
        kept: Scores | None = table.scores[0]
    except AlphasheetError:
        kept = None
    if kept and _are_alike(kept, other):
        return replace(note, text=f"{doubt.text} It changes no result.")
    both = ((doubt.kept, kept), (doubt.other, other))
    answers = [replace(remedy, when=f"{remedy.when} ({_result(scores)})") for remedy, scores in both]
    return replace(note, severity=Severity.QUESTION, remedies=(*answers, *doubt.further))


def _are_alike(one: Scores, other: Scores) -> bool:
    """Whether nobody's score and no finding changes."""

    def said(scores: Scores) -> object:
        try:
            report = analyze(scores, _QUICK)
        except UndefinedError:
            return None
        return _result(scores), [(finding.code, finding.items) for finding in report.document.summary]

    def earned(scores: Scores) -> list[tuple[str, float]]:
        totals = zip(scores.cases, np.nansum(scores.values, axis=1).round(9).tolist(), strict=True)
        return sorted(compress(totals, np.count_nonzero(~np.isnan(scores.values), axis=1)))

    return earned(one) == earned(other) and said(one) == said(other)


def _result(scores: Scores | None) -> str:
    if scores is None:
        return "the table cannot be read"
    try:
        analysis = Analysis(scores, _QUICK)
        figure = f"reliability {shown(reliability(analysis).estimate)}"
    except UndefinedError:
        return "there is no reliability"
    size = f"{counted(len(analysis.rows), analysis.person)}, {counted(len(analysis.used), 'item')}"
    return f"{size}, mean total {np.nansum(scores.values) / len(analysis.rows):.1f}, {figure}"
