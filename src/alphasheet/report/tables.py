"""The report on each score table of a file."""

from collections.abc import Sequence
from dataclasses import replace

from alphasheet.core.bootstrap import Resampling
from alphasheet.errors import AlphasheetError, UndefinedError
from alphasheet.findings import Finding
from alphasheet.reading.keying import reverse_items
from alphasheet.reading.options import Options
from alphasheet.reading.sheets import Sheet
from alphasheet.reading.tables import NOT_ANALYSED, Table, find_tables
from alphasheet.report.analysis import Request
from alphasheet.report.build import analyze
from alphasheet.report.model import Report


def report_tables(sheets: Sequence[Sheet], options: Options | None = None) -> list[tuple[Table, Report]]:
    """At least one table with its report, or AlphasheetError.

    A table of which nothing can be said, such as one where all scored the same, is named in the others.
    """
    options = options or Options()
    results, problems = [], []
    for table in find_tables(sheets, options):
        try:
            results.append((table, _report(table, options)))
        except UndefinedError as error:
            place = ", ".join(filter(None, (table.sheet, table.title)))
            problems.append(f"{place}: {error}" if place else str(error))
    if not results:
        raise AlphasheetError(problems[0])
    notes = [Finding("read", NOT_ANALYSED + problem) for problem in problems]
    return [(table, report.with_findings(*notes)) for table, report in results]


def _report(table: Table, options: Options) -> Report:
    scores = replace(reverse_items(table.scores, table.reverse), sheet=table.sheet, title=table.title)
    plan = Resampling(options.n_resamples, options.confidence, options.seed)
    return analyze(scores, Request(plan, options.by, options.pass_mark, options.model))
