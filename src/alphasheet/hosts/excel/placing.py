"""Where the new sheets go in an open workbook, and which earlier ones make way.

Excel cannot put a sheet in another's place. So an earlier one goes only if nothing reads from it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from alphasheet import pipeline
from alphasheet.errors import AlphasheetError
from alphasheet.hosts.excel.open_book import OpenBook, OpenSheet
from alphasheet.reading.options import Options
from alphasheet.reading.own_sheets import REPORT_MARK, SETUP_MARK
from alphasheet.wording import listed
from alphasheet.workbook.contents import Contents
from alphasheet.workbook.graft import graft
from alphasheet.workbook.references import references
from alphasheet.workbook.stamp import digest
from alphasheet.workbook.titles import free_title

_CHANGED = 'The sheet "{}" was changed or renamed, and is kept.'
_READ = 'Your formulas or charts read the sheet "{}", so it is kept as it was.'
_QUESTION = (
    "Replace the earlier report ({})?\n\nNothing was typed in it, but any formatting that you gave it "
    "would go. No keeps it beside the new one."
)
_UNSEARCHED = " Formulas in {} that read it would show #REF!."


@dataclass(frozen=True)
class Placement:
    content: bytes
    notes: Sequence[str] = ()
    replaced: Sequence[str] = ()  # the titles of the sheets that go
    question: str = ""  # to be answered with yes before they do


def on_its_own(book: OpenBook, options: Options) -> Placement:
    """With a copy of the cells, so that its Setup sheet can be changed and obeyed there."""
    contents, _ = pipeline.filled(pipeline.analyse(pipeline.Source.of(book.cells), options))
    return Placement(contents.package.to_bytes())


def beside(book: OpenBook, options: Options, *, keeps: bool) -> Placement:
    """Reports on other scores are left alone, and so is every report if the user `keeps` them."""
    result = pipeline.analyse(pipeline.Source.of(book.cells), options)
    new = pipeline.draw(result)
    canvases = [canvas for canvas in new.canvases if canvas.state == "visible"]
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
    notes = [_CHANGED.format(sheet.title) for sheet in earlier if sheet not in going]
    while read := _read_by_others(book, going):
        going = [sheet for sheet in going if sheet not in read]
        notes += [_READ.format(sheet.title) for sheet in read]

    replaced = [sheet.title for sheet in going]
    taken = [sheet.title for sheet in book.sheets if sheet not in going]
    # A Setup sheet that stays is still the one that counts.
    canvases = [canvas for canvas in canvases if canvas.replaces not in taken]
    if not canvases:
        raise result.question or AlphasheetError("The scores are on a hidden sheet. Unhide it first.")
    titles: list[str] = []
    for canvas in canvases:
        titles.append(free_title(canvas.replaces or canvas.title, [*taken, *book.chart_titles, *titles]))
    contents = Contents.new()
    graft(contents, canvases, titles, stamped=True)

    reports = [sheet.title for sheet in going if sheet.mark == REPORT_MARK]
    question = _QUESTION.format(", ".join(reports)) if reports else ""
    if reports and (unsearched := [sheet.title for sheet in book.sheets if not sheet.cells]):
        question += _UNSEARCHED.format(listed(unsearched))
    return Placement(contents.package.to_bytes(), notes, replaced, question)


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
