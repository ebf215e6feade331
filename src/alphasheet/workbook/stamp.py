"""Telling whether one of our sheets is still as it was written.

The stamp is kept in hidden names of the sheet, which outlast saving, renaming and moving in a spreadsheet.
Its fingerprints are of what a user can have made: the title, the cells and formulas, the number of things
attached, the formatting and the charts' titles. Saving, sorting, filtering and resizing change none of them.
"""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from alphasheet.errors import AlphasheetError
from alphasheet.reading.areas import Area
from alphasheet.reading.formats.archive import links_part, refusing_damage
from alphasheet.reading.sheets import Sheet
from alphasheet.workbook.canvas import Canvas, stored
from alphasheet.workbook.formatting import as_saved, as_written
from alphasheet.workbook.markup import descendants
from alphasheet.workbook.names import named_text, numbered, numbered_names, text_names
from alphasheet.workbook.workbook_file import Tab, WorkbookFile

STAMP = "_alphasheet_stamp"
_FOLLOWS = "_alphasheet_follows"  # ranges, which a spreadsheet adjusts just as it does those in the formulas
_OUTWARD = "{*}Relationship[@TargetMode='External']"
_FORMAT = "v2"
# What programs add to a formula or leave out of it: the add-in's path, prefixes, quotes and spaces.
_SPELLING = re.compile(r"'[^']*\.xlam'!|[\w.]+\.xlam!|\[\d+\]!|_xl\w+\.|['$\s]", re.IGNORECASE)


def digest(texts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="backslashreplace")).hexdigest()[:20]


@dataclass(frozen=True)
class Stamp:
    """The texts are digests."""

    preferred: str  # the title that the sheet would have had if it were free
    subject: str
    title: str
    cells: str
    formatting: str
    arrays: tuple[Area, ...]  # whose values are the formulas' own
    follows: tuple[str, ...]

    def is_untouched(self, sheet: Sheet, shapes: int) -> bool:
        """By all but the formatting. `shapes` counts the charts, comments and other things attached."""
        formulas = {at: formula.text for at, formula in sheet.formulas.items()}
        found = _cells(sheet.rows, formulas, self.arrays, self.follows, shapes)
        return (digest([sheet.name or ""]), found) == (self.title, self.cells)

    def fits(self, book: WorkbookFile, tab: Tab, sheet: Sheet) -> bool:
        if not self.is_untouched(sheet, len(attachments(book, tab))):
            return False
        with refusing_damage():
            saved = as_saved(book, tab, _computed(self.arrays, sheet.formulas))
        return self.formatting == digest([saved, *chart_titles(book, tab.part)])


def stamp_names(canvas: Canvas, preferred: str, titles: Sequence[str]) -> dict[str, str]:
    """`titles` are those of its charts."""
    formulas = {at: formula.text for at, formula in canvas.formulas.items() if formula.text}
    arrays = [formula.array for formula in canvas.formulas.values() if formula.array]
    words = (
        _FORMAT,
        *(digest([text]) for text in (preferred, canvas.subject, canvas.title)),
        _cells(canvas.rows, formulas, arrays, canvas.follows, len(canvas.charts)),
        digest([as_written(canvas), *titles]),
        *map(str, arrays),
    )
    return text_names(STAMP, " ".join(words)) | numbered_names(_FOLLOWS, canvas.follows)


def read_stamp(names: Mapping[str, str]) -> Stamp | None:
    """From a sheet's own defined names, each with what it stands for."""
    try:
        form, preferred, subject, title, cells, formatting, *arrays = named_text(names, STAMP).split()
        areas = tuple(map(Area.parse, arrays))
    except (ValueError, AlphasheetError):
        return None
    return (
        Stamp(preferred, subject, title, cells, formatting, areas, tuple(numbered(names, _FOLLOWS).values()))
        if form == _FORMAT
        else None
    )


def attachments(book: WorkbookFile, tab: Tab) -> list[str]:
    """The kind of each thing on the sheet: a shape, or comments, a table, a pivot table, a link."""
    found = (
        ["link" for _ in book.package.xml(links).iterfind(_OUTWARD)]
        if (links := links_part(tab.part)) in book.package
        else []
    )
    for link in book.package.links(tab.part):
        if link.kind == "drawing" and link.part in book.package:
            found += ["shape"] * len(book.package.xml(link.part))
        elif link.kind != "printerSettings":
            found.append(link.kind)
    return found


def chart_titles(book: WorkbookFile, part: str) -> list[str]:
    """Those of the charts on a sheet, and of their axes."""
    drawing = book.package.linked(part, "drawing")
    charts = (link.part for link in (book.package.links(drawing) if drawing else ()) if link.kind == "chart")
    titles = (
        title
        for chart in charts
        if chart in book.package
        for title in descendants(book.package.xml(chart), "title")
    )
    texts = ("".join(run.text or "" for run in descendants(title, "t")) for title in titles)
    return sorted(filter(None, ("".join(text.split()) for text in texts)))


def plain_formula(text: str) -> str:
    return _SPELLING.sub("", text).upper()


def _computed(arrays: Sequence[Area], formulas: Iterable[tuple[int, int]]) -> dict[int, set[int]]:
    """The columns of each row whose values come from formulas."""
    columns: dict[int, set[int]] = {}
    for area in (*arrays, *(Area(*at, *at) for at in formulas)):
        for row in range(area.top, area.bottom + 1):
            columns.setdefault(row, set()).update(range(area.left, area.right + 1))
    return columns


def _cells(
    rows: Sequence[Sequence[object]],
    formulas: Mapping[tuple[int, int], str],
    arrays: Sequence[Area],
    follows: Sequence[str],
    shapes: int,
) -> str:
    passed_over = _computed(arrays, formulas)
    ranges = {plain_formula(text): f"#{at}" for at, text in enumerate(follows)}
    texts = set()
    for text in formulas.values():
        text = plain_formula(text)
        for written in sorted(ranges, key=len, reverse=True):
            text = text.replace(written, ranges[written])
        texts.add(text)
    lines = []
    for i, row in enumerate(rows):
        skipped = passed_over.get(i, ())
        cells = [
            f"{j} {text}"
            for j, v in enumerate(row)
            if v is not None and j not in skipped and (text := stored(v))
        ]
        if cells:
            lines.append("\t".join(cells))
    return digest([*sorted(lines), *sorted(texts), str(shapes)])
