"""Where the new sheets go in an open workbook, and which earlier ones make way.

Excel cannot put a sheet in another's place. So an earlier one goes only if nothing reads from it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from alphasheet import pipeline
from alphasheet.errors import AlphasheetError
from alphasheet.hosts.excel.open_book import OpenBook, OpenSheet
from alphasheet.reading.own_sheets import REPORT_MARK, SETUP_MARK
from alphasheet.wording import listed
from alphasheet.workbook.graft import graft
from alphasheet.workbook.references import references
from alphasheet.workbook.refill import CHANGED, RETIRED
from alphasheet.workbook.stamp import digest
from alphasheet.workbook.table_names import clear_of
from alphasheet.workbook.titles import free_title
from alphasheet.workbook.workbook_file import WorkbookFile

_READ = 'Your formulas or charts read the sheet "{}", so it is kept as it was.'
_QUESTION = (
    "Replace the earlier report ({})?\n\nNothing was typed in it, but any formatting that you gave it "
    "would go, and so would links to it from conditional formats, validation rules and other workbooks. "
    "No keeps it beside the new one."
)
_UNSEARCHED = " Formulas in {} that read it would show #REF!."


@dataclass(frozen=True)
class Placement:
    content: bytes
    notes: Sequence[str] = ()
    replaced: Sequence[str] = ()  # the titles of the sheets that go
    retired: Sequence[str] = ()  # those of the Setup sheets that stay, and count no longer
    question: str = ""  # to be answered with yes before any sheet goes


def on_its_own(result: pipeline.Result) -> Placement:
    """With a copy of the cells, so that its Setup sheet can be changed and used there."""
    contents, _ = pipeline.filled(result)
    return Placement(contents.package.to_bytes())


def beside(book: OpenBook, result: pipeline.Result, *, keeps: bool) -> Placement:
    """Reports on other scores are left alone, and so is every report if the user `keeps` them."""
    new = pipeline.draw(result)
    canvases = [clear_of(book.table_names, canvas) for canvas in new.canvases if canvas.state == "visible"]
    subjects = {digest([canvas.subject]) for canvas in canvases}
    setups = {canvas.replaces for canvas in canvases}
    earlier = [
        sheet
        for sheet in book.sheets
        if sheet.title in setups
        or (sheet.stamp and not keeps and (new.complete or sheet.stamp.subject in subjects))
        if sheet.cells and not sheet.cells.hidden
    ]
    going = [sheet for sheet in earlier if _is_untouched(sheet)]
    notes = [CHANGED.format(sheet.title) for sheet in earlier if sheet not in going]
    while read := _read_by_others(book, going):
        going = [sheet for sheet in going if sheet not in read]
        notes += [_READ.format(sheet.title) for sheet in read]

    replaced = [sheet.title for sheet in going]
    taken = [sheet.title for sheet in book.sheets if sheet not in going]
    # A Setup sheet that stays goes on counting, unless the new one has more to say.
    canvases = [canvas for canvas in canvases if canvas.replaces not in new.current.intersection(taken)]
    if not canvases:
        raise AlphasheetError("The scores are on a hidden sheet. Unhide it first.")
    titles: list[str] = []
    for canvas in canvases:
        titles.append(free_title(canvas.replaces or canvas.title, [*taken, *book.chart_titles, *titles]))
    successors = {canvas.replaces: title for canvas, title in zip(canvases, titles, strict=True)}
    retired = [title for title in taken if title in successors]
    notes += [RETIRED.format(successors[title], title) for title in retired]
    contents = WorkbookFile.new()
    graft(contents, canvases, titles, stamped=True)

    reports = [sheet.title for sheet in going if sheet.mark == REPORT_MARK]
    question = _QUESTION.format(listed(reports)) if reports else ""
    if reports and (unsearched := [sheet.title for sheet in book.sheets if not sheet.cells]):
        question += _UNSEARCHED.format(listed(unsearched))
    return Placement(contents.package.to_bytes(), notes, replaced, retired, question)


def _is_untouched(sheet: OpenSheet) -> bool:
    """A new Setup sheet carries over all that was typed in the old one."""
    assert sheet.cells
    if sheet.mark == SETUP_MARK:
        return not sheet.cells.formulas and not sheet.attached
    return bool(sheet.stamp and sheet.stamp.is_untouched(sheet.cells, sheet.attached))


def _read_by_others(book: OpenBook, going: Sequence[OpenSheet]) -> list[OpenSheet]:
    titles = {sheet.title for sheet in going}
    texts = [text for title, text in book.references if title not in titles]
    for sheet in book.cells:
        if sheet.name not in titles:
            texts += [formula.text for formula in sheet.formulas.values() if "!" in formula.text]
    return [sheet for sheet in going if references(sheet.title, texts)]
