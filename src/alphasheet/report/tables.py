"""The report on each score table of a file."""

from collections.abc import Sequence

from alphasheet.core.bootstrap import Resampling
from alphasheet.errors import AlphasheetError, UndefinedError
from alphasheet.findings import Finding
from alphasheet.reading.options import Options
from alphasheet.reading.reader import Table, read_tables
from alphasheet.reading.scores import Scores
from alphasheet.reading.setup import obeyed
from alphasheet.reading.sheets import Sheet
from alphasheet.report.analysis import Request
from alphasheet.report.build import analyze
from alphasheet.report.doubts import weighed
from alphasheet.report.model import Report


def read_scores(sheets: Sequence[Sheet], options: Options | None = None) -> list[tuple[Table, Scores]]:
    """The Scores in a file, as its Setup sheets and the options say. Raises for a question, too."""
    return [
        (table, scores) for table in read_tables(sheets, obeyed(sheets, options)) for scores in weighed(table)
    ]


def report_tables(sheets: Sequence[Sheet], options: Options | None = None) -> list[tuple[Scores, Report]]:
    """At least one table's Scores with their report, or AlphasheetError.

    A table of which nothing can be said, such as one where all scored the same, is named in the others.
    """
    results, problems = [], []
    for table, scores in read_scores(sheets, options):
        try:
            results.append((scores, _report(scores, table.options)))
        except UndefinedError as error:
            place = ", ".join(filter(None, (scores.sheet, scores.title)))
            problems.append(f"{place}: {error}" if place else str(error))
    if not results:
        raise AlphasheetError(problems[0])
    notes = [Finding("not-analysed", f"Not analysed: {problem}") for problem in problems]
    return [(scores, report.with_findings(*notes)) for scores, report in results]


def _report(scores: Scores, options: Options) -> Report:
    plan = Resampling(options.n_resamples, options.confidence, options.seed)
    return analyze(scores, Request(plan, options.by, options.pass_mark, options.model))
