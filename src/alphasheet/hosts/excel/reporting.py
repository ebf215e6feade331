"""The report on the scores in an open workbook: as sheets, as a page, or as slips."""

from collections.abc import Sequence

from alphasheet import pipeline
from alphasheet.errors import AlphasheetError
from alphasheet.hosts.excel.open_book import OpenBook
from alphasheet.hosts.excel.range_box import RangeBox, settle
from alphasheet.reading.options import Options
from alphasheet.reading.own_sheets import NOTES_MARK, REPORT_MARK, SETUP_MARK
from alphasheet.reading.setup import subject
from alphasheet.report.render import html
from alphasheet.workbook.stamp import digest


def analysed(book: OpenBook, picks: Sequence[str]) -> pipeline.Result | RangeBox:
    try:
        return settle(pipeline.Source.of(book.cells), _options(book), picks)
    except AlphasheetError as error:
        if "range" not in (remedy.setting for remedy in error.finding.remedies):
            raise
        # The usual remedy is a cell of the Setup sheet, and without a table there is none.
        raise AlphasheetError(
            f"{error.finding.text} Select the scores, and press the button again."
        ) from None


def page(result: pipeline.Result) -> str:
    return html.page([report.document for report in result.shareable], "sheet")


def slips(result: pipeline.Result) -> str:
    return html.slips(report.document for report in result.shareable)


def _options(book: OpenBook) -> Options:
    """Which scores the user means: those selected, or else those of the active sheet's report."""
    active = book.active
    users_own = [sheet.title for sheet in book.sheets if not sheet.mark]
    if book.selection and active.mark in (None, NOTES_MARK):
        return Options(sheet=active.title, range=book.selection)
    if active.mark == NOTES_MARK or (active.mark == REPORT_MARK and not (active.stamp and users_own)):
        raise AlphasheetError(
            f"{active.title} was written by alphasheet. Go to the sheet with the scores first."
        )

    # A report on several sheets, as `fill` writes, is made again for them all.
    subjects = {
        sheet.title: subject(sheet.cells) for sheet in book.sheets if sheet.mark == SETUP_MARK and sheet.cells
    }
    reported = {sheet.stamp.subject for sheet in book.sheets if sheet.stamp}
    title = subjects.get(active.title, active.title)
    if active.stamp:
        title = next((each for each in users_own if digest([each]) == active.stamp.subject), "")
    together = sorted(set(subjects.values()))
    is_one_of_several = title in together and len(together) > 1 and digest(["/".join(together)]) in reported
    whole = title not in users_own or is_one_of_several
    for sheet in book.sheets:
        if not sheet.cells and (sheet.title == title or (whole and sheet.title in together)):
            raise AlphasheetError(f"{sheet.title} is very large. Go to it, select its scores, and try again.")
    return Options(sheet=None if whole else title)
