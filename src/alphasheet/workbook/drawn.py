"""All the sheets that a workbook gets: its report and its Setup sheets; or these alone, with a question."""

from collections.abc import Sequence
from dataclasses import dataclass

from alphasheet.errors import AlphasheetError
from alphasheet.reading.options import Options
from alphasheet.reading.setup import obeyed
from alphasheet.reading.sheets import Sheet
from alphasheet.report.model import Report
from alphasheet.report.setups import setups
from alphasheet.report.tables import Reported, analysed, reported
from alphasheet.workbook.canvas import Canvas, state_of
from alphasheet.workbook.data_copy import Homes
from alphasheet.workbook.live import Follower
from alphasheet.workbook.report_book import report_sheets
from alphasheet.workbook.setup_sheet import draw_setup


@dataclass(frozen=True)
class Drawn:
    canvases: list[Canvas]
    reports: list[Report]
    complete: bool  # whether they are about all of the workbook
    question: AlphasheetError | None = None  # which stands in the first of the canvases, and bars a report


def drawn(
    sheets: Sequence[Sheet],
    options: Options,
    homes: Homes | None = None,
    *,
    live: bool = False,
    results: Reported | None = None,
) -> Drawn:
    """Raises for a fault that no Setup sheet can mend. `homes` are the sheets as a copy has them."""
    homes = homes or {sheet.name: sheet for sheet in sheets}
    whole, tables, question = obeyed(sheets, options), None, None
    try:
        if not results:
            file = analysed(sheets, options)
            results, tables = reported(file), file.tables
    except AlphasheetError as error:
        if not error.finding.remedies:
            raise
        results, question = [], error
    forms = setups(sheets, options, tables, homes, asking=bool(question))
    if question and not any(form.asks for form in forms):
        raise question

    reports = [report for _, report in results]
    follow = Follower(results, homes, whole) if live and results else None
    canvases = report_sheets(reports, sheets, follow) if reports else []
    states = {home.name: state_of(home) for home in homes.values()}
    for form in sorted(forms, key=lambda form: not form.asks):
        canvases.append(canvas := draw_setup(form))
        canvas.state = states[form.subject]
    return Drawn(canvases, reports, not (whole.sheet or whole.range), question)
