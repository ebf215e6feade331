"""Telling whether one of our sheets is still as it was written.

The stamp is kept in hidden names of the sheet, which outlast saving, renaming and moving in a spreadsheet.
Its fingerprints are of what a user can have made: the title, the cells and formulas, the number of things
attached, and the colours and emphasis. Saving, sorting, filtering and resizing change none of them.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from alphasheet.errors import AlphasheetError
from alphasheet.reading.areas import Area, column_number
from alphasheet.reading.sheets import Sheet
from alphasheet.workbook.canvas import Canvas, stored_number, stored_text
from alphasheet.workbook.contents import Contents, Tab
from alphasheet.workbook.names import named_text, numbered, numbered_names, text_names
from alphasheet.workbook.package import Element
from alphasheet.workbook.style import INK

STAMP = "_alphasheet_stamp"
_FOLLOWS = "_alphasheet_follows"  # ranges, which a spreadsheet adjusts just as it does those in the formulas
_FORMAT = "v2"
# What programs add to a formula or leave out of it: the add-in's path, prefixes, quotes and spaces.
_SPELLING = re.compile(r"'[^']*\.xlam'!|[\w.]+\.xlam!|\[\d+\]!|_xl\w+\.|['$\s]", re.IGNORECASE)
_INKS = ("", INK, "000000", "theme 1")  # the usual colours of text

Emphasis = tuple[str, str, bool, bool, bool]  # fill, colour, bold, italic, and underlined or struck out


def digest(texts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="backslashreplace")).hexdigest()[:20]


@dataclass(frozen=True)
class Stamp:
    """The texts are digests."""

    wish: str  # the title that the sheet would have had if it were free
    subject: str
    title: str
    cells: str
    emphasis: str
    arrays: tuple[Area, ...]  # whose values are the formulas' own
    follows: tuple[str, ...]

    def is_untouched(self, sheet: Sheet, shapes: int) -> bool:
        """By all but colours and emphasis. `shapes` counts the charts, comments and other things attached."""
        formulas = {at: formula.text for at, formula in sheet.formulas.items()}
        found = _cells(sheet.rows, formulas, self.arrays, self.follows, shapes)
        return (digest([sheet.name or ""]), found) == (self.title, self.cells)

    def fits(self, book: Contents, tab: Tab, sheet: Sheet) -> bool:
        if not self.is_untouched(sheet, len(attachments(book, tab))):
            return False
        xml, styles = book.package.xml(tab.part), _emphases(book)
        found = (
            (*_place(cell.get("r", "A1")), styles.get(cell.get("s", "0")))
            for cell in xml.iter("{*}c")
            if len(cell) and (cell.findtext("{*}v") or cell.find("{*}v") is None or len(cell) > 1)
        )
        return self.emphasis == _emphasis(found, self.arrays, len(xml.findall("{*}conditionalFormatting/*")))


def stamp_names(canvas: Canvas, wish: str) -> dict[str, str]:
    formulas = {at: formula.text for at, formula in canvas.formulas.items() if formula.text}
    arrays = [formula.array for formula in canvas.formulas.values() if formula.array]
    looks = {id(look): look for row in canvas.looks for look in row if look}
    styles = {
        key: _noted((look.fill or "", look.color, look.bold, look.italic, False))
        for key, look in looks.items()
    }
    emphasized = (
        (i, j, style)
        for i, (values, row) in enumerate(zip(canvas.rows, canvas.looks, strict=False))
        for j, (value, look) in enumerate(zip(values, row, strict=False))
        if (style := styles.get(id(look))) and (_typed(value) or (i, j) in formulas)
    )
    words = (
        _FORMAT,
        *(digest([text]) for text in (wish, canvas.subject, canvas.title)),
        _cells(canvas.rows, formulas, arrays, canvas.follows, len(canvas.charts)),
        _emphasis(emphasized, arrays, len(canvas.shaded)),
        *map(str, arrays),
    )
    return text_names(STAMP, " ".join(words)) | numbered_names(_FOLLOWS, canvas.follows)


def read_stamp(names: Mapping[str, str]) -> Stamp | None:
    """From a sheet's own defined names, each with what it stands for."""
    try:
        form, wish, subject, title, cells, emphasis, *arrays = named_text(names, STAMP).split()
        areas = tuple(map(Area.parse, arrays))
    except (ValueError, AlphasheetError):
        return None
    return (
        Stamp(wish, subject, title, cells, emphasis, areas, tuple(numbered(names, _FOLLOWS).values()))
        if form == _FORMAT
        else None
    )


def attachments(book: Contents, tab: Tab) -> list[str]:
    """The kind of each thing on the sheet: a shape, or comments, a table, a pivot table."""
    found = []
    for link in book.package.links(tab.part):
        if link.kind == "drawing" and link.part in book.package:
            found += ["shape"] * len(book.package.xml(link.part))
        elif link.kind != "printerSettings":
            found.append(link.kind)
    return found


def plain_formula(text: str) -> str:
    return _SPELLING.sub("", text).upper()


def _typed(value: Any) -> str:
    if isinstance(value, str):
        return " ".join(stored_text(value).split())
    if isinstance(value, float | int):
        return stored_number(value)
    return "" if value is None else str(value)


def _columns_by_row(arrays: Sequence[Area]) -> dict[int, set[int]]:
    columns: dict[int, set[int]] = {}
    for area in arrays:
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
    passed_over = _columns_by_row(arrays)
    ranges = {plain_formula(text): f"#{at}" for at, text in enumerate(follows)}
    texts = set()
    for (i, j), text in formulas.items():
        passed_over.setdefault(i, set()).add(j)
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
            if v is not None and j not in skipped and (text := _typed(v))
        ]
        if cells:
            lines.append("\t".join(cells))
    return digest([*sorted(lines), *sorted(texts), str(shapes)])


def _noted(emphasis: Emphasis) -> str:
    """Empty for plain text."""
    fill, colour, *others = emphasis
    colour = "" if colour in _INKS else colour
    return repr((fill, colour, others)) if fill or colour or any(others) else ""


def _emphasis(cells: Iterable[tuple[int, int, str | None]], arrays: Sequence[Area], n_rules: int) -> str:
    passed_over = _columns_by_row(arrays)
    counts = Counter((j, style) for i, j, style in cells if style and j not in passed_over.get(i, ()))
    return digest([repr(sorted(counts.items())), str(n_rules)])


def _place(address: str) -> tuple[int, int]:
    letters = address.rstrip("0123456789")
    return int(address[len(letters) :]) - 1, column_number(letters)


def _emphases(book: Contents) -> dict[str, str]:
    """That of each of the workbook's cell styles, by its number."""
    table = book.package.xml(book.package.linked(book.part, "styles") or book.part)

    def colour(element: Element | None) -> str:
        if element is None:
            return ""
        return (
            element.get("rgb", "")[-6:].upper() or f"theme {element.get('theme', element.get('indexed', 1))}"
        )

    def has(font: Element, *tags: str) -> bool:
        found = (each for tag in tags for each in font.iterfind(f"{{*}}{tag}"))
        return any(each.get("val") not in ("0", "false", "none") for each in found)

    fonts = {
        str(at): (colour(font.find("{*}color")), has(font, "b"), has(font, "i"), has(font, "u", "strike"))
        for at, font in enumerate(table.iterfind("{*}fonts/*"))
    }
    fills = {
        str(at): colour(fill.find("{*}patternFill[@patternType='solid']/{*}fgColor"))
        for at, fill in enumerate(table.iterfind("{*}fills/*"))
    }
    plain = ("", False, False, False)
    return {
        str(at): _noted(
            (fills.get(style.get("fillId", "0"), ""), *fonts.get(style.get("fontId", "0"), plain))
        )
        for at, style in enumerate(table.iterfind("{*}cellXfs/*"))
        if at  # a cell with no style has the workbook's own font, whatever that is
    }
