"""Putting our sheets into a workbook that may hold earlier ones.

An earlier sheet is replaced or removed only if it is as it was written, and if nothing that the user's
formulas and charts read from it would move. Any other is theirs.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from alphasheet.reading.own_sheets import REPORT_MARK, SETUP_MARK
from alphasheet.reading.sheets import Sheet
from alphasheet.workbook import first_reports
from alphasheet.workbook.adjustments import Adjustments
from alphasheet.workbook.canvas import Canvas
from alphasheet.workbook.contents import Contents, Tab
from alphasheet.workbook.graft import graft
from alphasheet.workbook.references import references, stay_put, texts_of
from alphasheet.workbook.stamp import attachments, digest, read_stamp
from alphasheet.workbook.table_names import clear_of, table_names
from alphasheet.workbook.titles import free_title, quoted

_CHANGED = 'The sheet "{}" was changed or renamed after it was written, and is kept beside the new report.'
RETIRED = 'From now on, make your choices in "{}" and not in "{}".'
_READ = (
    'Your formulas or charts read cells of the sheet "{}" that would move, so it is kept as it was, beside '
    "the new report. Point them at the new sheet."
)


@dataclass(frozen=True)
class _Earlier:
    tab: Tab
    sheet: Sheet
    successor: Canvas | None


def put_sheets(
    book: Contents,
    canvases: Sequence[Canvas],
    sheets: Sequence[Sheet] = (),
    *,
    complete: bool = True,
    current: Collection[str] = (),
) -> list[str]:
    """Add the canvases to the book, whose cells are `sheets`, and give notes on the earlier ones that stay.

    Unless these are the `complete` report of the book, earlier sheets on other subjects are left alone.
    A Setup sheet that has to stay goes on counting if it is among the `current` ones, and gets no successor.
    """
    tables = table_names(book)
    canvases = [clear_of(tables, canvas) for canvas in canvases]
    earlier, changed = _earlier(book, canvases, sheets, complete)
    read = _take_out_those_read(book, earlier)
    staying = [tab.title for tab in (*changed, *read) if tab.title in current]
    canvases = [canvas for canvas in canvases if canvas.replaces not in staying]
    changed, read = ([tab for tab in tabs if tab.title not in staying] for tabs in (changed, read))
    retired = [tab.title for tab in (*changed, *read) if any(each.replaces == tab.title for each in canvases)]
    for canvas, tab in product(canvases, (*changed, *read)):
        if canvas.replaces == tab.title and canvas.mark:  # only the new one is to count
            book.drop_names([canvas.mark], tab.position)
            book.set_names({REPORT_MARK: f"{quoted(tab.title)}!$A$1"}, tab.position)
    adjusted = {each.successor: Adjustments(book, each.tab, each.sheet.rows) for each in earlier}
    for each in reversed(earlier):  # from the end, so that removing one moves none that is to come
        if not each.successor:
            book.remove_sheet(each.tab.position)
    places = {each.successor: each.tab.title for each in earlier}
    taken, titles = [tab.title for tab in book.tabs()], list[str]()
    for canvas in canvases:
        titles.append(places.get(canvas) or free_title(canvas.title, taken + titles))
    graft(book, canvases, titles, stamped=True)
    tabs = {tab.title: tab for tab in book.tabs()}
    for canvas, title in zip(canvases, titles, strict=True):
        if canvas in adjusted:
            adjusted[canvas].carry_over(canvas, tabs[title])
    if all(tab.state != "visible" for tab in book.tabs()):  # Excel opens no such workbook
        graft(book, [Canvas("Sheet", has_grid=True)], [free_title("Sheet", taken + titles)])
    notes = [*(_CHANGED.format(tab.title) for tab in changed), *(_READ.format(tab.title) for tab in read)]
    successors = {canvas.replaces: title for canvas, title in zip(canvases, titles, strict=True)}
    return notes + [RETIRED.format(successors[title], title) for title in retired]


def _earlier(
    book: Contents, canvases: Sequence[Canvas], sheets: Sequence[Sheet], complete: bool
) -> tuple[list[_Earlier], list[Tab]]:
    """Our sheets that are out of date: those that are as they were written, and those that are not."""
    cells, waiting = (
        {sheet.name: sheet for sheet in sheets},
        {digest([each.title]): each for each in canvases},
    )
    subjects = {canvas.subject for canvas in canvases}
    untouched, changed = [], []
    for tab in book.tabs():
        names, sheet = book.names(tab.position), cells.get(tab.title)
        if not sheet or tab.part not in book.package:
            continue
        if heir := next((canvas for canvas in canvases if canvas.replaces == tab.title), None):
            is_untouched = not sheet.formulas and not attachments(book, tab)
        elif stamp := read_stamp(names):
            if not complete and stamp.subject not in (digest([subject]) for subject in subjects):
                continue
            is_untouched, heir = stamp.fits(book, tab, sheet), waiting.get(stamp.wish)
        elif first_reports.is_first_report(names):
            if not complete and not subjects & first_reports.subjects(sheet):
                continue
            is_untouched = first_reports.is_untouched(book, tab, sheet)
        else:
            continue
        if is_untouched:
            untouched.append(_Earlier(tab, sheet, heir))
        else:
            changed.append(tab)
    return untouched, changed


def _tables(book: Contents, earlier: _Earlier) -> Mapping[str, str]:
    """A Setup sheet has no named tables. Any of its cells goes by the label of its row."""
    if earlier.sheet.mark == SETUP_MARK:
        return {"setup": f"A1:K{len(earlier.sheet.rows)}"}
    return book.names(earlier.tab.position)


def _take_out_those_read(book: Contents, earlier: list[_Earlier]) -> list[Tab]:
    """Leaves the sheets that can go, and at most one for each canvas to replace. Gives the others."""
    kept: list[Tab] = []
    while earlier:
        ours = [each.tab for each in earlier]
        texts = texts_of(book, [tab for tab in book.tabs() if tab not in ours])
        read = {each.tab: found for each in earlier if (found := references(each.tab.title, texts))}
        moving = [
            each
            for each in earlier
            if each.tab in read
            if not each.successor
            or not stay_put(read[each.tab], each.sheet.rows, _tables(book, each), each.successor)
        ]
        if not moving:
            # Of two for one canvas, the one that is read has the first claim, and then the left one.
            ranked = sorted(earlier, key=lambda each: each.tab not in read)
            heirs = {each.successor: each for each in reversed(ranked)}
            twins = [each for each in earlier if each.successor and heirs[each.successor] is not each]
            if not twins:
                break
            earlier[:] = [_Earlier(each.tab, each.sheet, None) if each in twins else each for each in earlier]
        kept += [each.tab for each in moving]  # and what they read counts from now on
        earlier[:] = [each for each in earlier if each not in moving]
    return kept
