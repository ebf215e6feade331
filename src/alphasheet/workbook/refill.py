"""Putting our sheets into a workbook that may hold earlier ones.

An earlier sheet is replaced or removed only if it is as it was written, and if nothing that the user's
formulas and charts read from it would move. Any other is theirs.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from alphasheet.reading.own_sheets import REPORT_MARK, SETUP_MARK
from alphasheet.reading.sheets import Sheet
from alphasheet.workbook import first_reports
from alphasheet.workbook.canvas import Canvas
from alphasheet.workbook.graft import graft
from alphasheet.workbook.references import references, stay_put, texts_of
from alphasheet.workbook.stamp import attachments, digest, read_stamp
from alphasheet.workbook.table_names import clear_of, table_names
from alphasheet.workbook.titles import free_title, quoted
from alphasheet.workbook.workbook_file import Tab, WorkbookFile

CHANGED = 'The sheet "{}" was changed or renamed after it was written, and is kept beside the new report.'
RETIRED = 'From now on, make your choices in "{}" and not in "{}".'
_READ = (
    'Your formulas or charts read cells of the sheet "{}" that would move, so it is kept as it was, beside '
    "the new report. Point them at the new sheet."
)


@dataclass(frozen=True, eq=False)
class _Earlier:
    tab: Tab
    sheet: Sheet
    successor: Canvas | None  # None if it is only removed


def put_sheets(
    book: WorkbookFile,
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
    untouched, changed = _earlier(book, canvases, sheets, complete)
    going, read = _apart_from_those_read(book, untouched)
    kept = dict.fromkeys(changed, CHANGED) | dict.fromkeys(read, _READ)
    staying = {tab.title for tab in kept if tab.title in current}
    canvases = [canvas for canvas in canvases if canvas.replaces not in staying]
    notes = [note.format(tab.title) for tab, note in kept.items() if tab.title not in staying]

    removed = [each.tab for each in going if not each.successor]
    places = {each.successor: each.tab.title for each in going}
    taken, titles = [tab.title for tab in book.tabs() if tab not in removed], list[str]()
    for canvas in canvases:
        titles.append(places.get(canvas) or free_title(canvas.title, taken + titles))
    successors = {canvas.replaces: title for canvas, title in zip(canvases, titles, strict=True)}
    for tab in kept:
        if tab.title in successors:  # a Setup sheet, of which only the new one is to count
            book.drop_names([SETUP_MARK], tab.position)
            book.set_names({REPORT_MARK: f"{quoted(tab.title)}!$A$1"}, tab.position)
            notes.append(RETIRED.format(successors[tab.title], tab.title))

    book.remove_sheets([tab.position for tab in removed])
    graft(book, canvases, titles, stamped=True, old_rows={sheet.name: sheet.rows for sheet in sheets})
    if all(tab.state != "visible" for tab in book.tabs()):  # Excel opens no such workbook
        graft(book, [Canvas("Sheet", has_grid=True)], [free_title("Sheet", taken + titles)])
    return notes


def _earlier(
    book: WorkbookFile, canvases: Sequence[Canvas], sheets: Sequence[Sheet], complete: bool
) -> tuple[list[_Earlier], list[Tab]]:
    """Our sheets that are out of date: those that are as they were written, and those that are not."""
    cells = {sheet.name: sheet for sheet in sheets}
    by_preferred_title = {digest([canvas.title]): canvas for canvas in canvases}
    by_replaced = {canvas.replaces: canvas for canvas in canvases}
    subjects = {canvas.subject for canvas in canvases}
    untouched, changed = [], []
    for tab in book.tabs():
        names, sheet = book.names(tab.position), cells.get(tab.title)
        if not sheet or tab.part not in book.package:
            continue
        if successor := by_replaced.get(tab.title):
            is_untouched = not sheet.formulas and not attachments(book, tab)
        elif stamp := read_stamp(names):
            if not complete and stamp.subject not in (digest([subject]) for subject in subjects):
                continue
            is_untouched, successor = stamp.fits(book, tab, sheet), by_preferred_title.get(stamp.preferred)
        elif first_reports.is_first_report(names):
            if not complete and not subjects & first_reports.subjects(sheet):
                continue
            is_untouched = first_reports.is_untouched(book, tab, sheet)
        else:
            continue
        if is_untouched:
            untouched.append(_Earlier(tab, sheet, successor))
        else:
            changed.append(tab)
    return untouched, changed


def _tables(book: WorkbookFile, earlier: _Earlier) -> Mapping[str, str]:
    """A Setup sheet has no named tables. Any of its cells goes by the label of its row."""
    if earlier.sheet.mark == SETUP_MARK:
        return {"setup": f"A1:K{len(earlier.sheet.rows)}"}
    return book.names(earlier.tab.position)


def _apart_from_those_read(book: WorkbookFile, going: list[_Earlier]) -> tuple[list[_Earlier], list[Tab]]:
    """The sheets that can go, at most one for each canvas to replace, and those that must stay.

    What a sheet that stays reads counts as the user's too, so this goes round until nothing changes.
    """
    kept: list[Tab] = []
    while going:
        ours = {each.tab for each in going}
        texts = texts_of(book, [tab for tab in book.tabs() if tab not in ours])
        read = {each: found for each in going if (found := references(each.tab.title, texts))}
        moving = [
            each
            for each, found in read.items()
            if not (each.successor and stay_put(found, each.sheet.rows, _tables(book, each), each.successor))
        ]
        if moving:
            kept += [each.tab for each in moving]
            going = [each for each in going if each not in moving]
            continue
        # Of two for one canvas, the one that is read has the first claim, and then the left one.
        ranked = [*read, *(each for each in going if each not in read)]
        first = {each.successor: each for each in reversed(ranked)}
        twins = [each for each in going if each.successor and first[each.successor] is not each]
        if not twins:
            break
        going = [replace(each, successor=None) if each in twins else each for each in going]
    return going, kept
