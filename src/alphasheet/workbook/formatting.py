"""How a sheet is formatted, described alike whether we are writing it or it has been saved by any program.

It leaves out what programs round or add by themselves: sizes of rows and columns, borders, and page setup.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any
from xml.etree.ElementTree import iterparse

from alphasheet.reading.areas import column_number
from alphasheet.workbook.canvas import Canvas
from alphasheet.workbook.markup import Element
from alphasheet.workbook.style_table import BUILT_IN_FORMATS
from alphasheet.workbook.workbook_file import Tab, WorkbookFile

# Fill, number format, colour, size, bold, italic, and underlined or struck out.
Style = tuple[str, str, str, float, bool, bool, bool]
_NONE: Style = ("", "", "", 0, False, False, False)
_RULES = ("}cfRule", "}dataValidation", "}sheetProtection", "}sparkline")
_column_number = cache(column_number)


def as_written(canvas: Canvas) -> str:
    styles: dict[object, Style] = {
        key: (
            look.fill or "",
            look.number_format,
            look.color,
            float(look.size),
            look.bold,
            look.italic,
            False,
        )
        for key, look in canvas.used_looks().items()
    }
    rows: list[list[Any]] = canvas.rows
    filled = Counter[tuple[int, object]](
        (j, id(look))
        for i, (values, row) in enumerate(zip(rows, canvas.looks, strict=False))
        for j, (value, look) in enumerate(zip(values, row, strict=False))
        if value is not None and (value if isinstance(value, str) else math.isfinite(value))
        if not canvas.formulas or (i, j) not in canvas.formulas
    )
    return _described(filled, styles, styles, len(canvas.shaded) + len(canvas.choices) + len(canvas.names))


def as_saved(book: WorkbookFile, tab: Tab, computed: Mapping[int, set[int]]) -> str:
    """`computed` has the columns of each row whose values come from formulas."""
    filled, used, n_rules = Counter[tuple[int, object]](), set[object](), 0
    with book.package.stream(tab.part) as part:
        for _, element in iterparse(part):  # row by row, since a tree of all the cells is vast
            if element.tag.endswith("}row"):
                for cell in element:
                    address, style = cell.get("r", "A1"), cell.get("s", "0")
                    used.add(style)
                    if len(cell) and any(cell.itertext()):
                        letters = address.rstrip("0123456789")
                        column, row = _column_number(letters), int(address[len(letters) :]) - 1
                        if column not in computed.get(row, ()):
                            filled[column, style] += 1
                element.clear()
            elif element.tag.endswith(_RULES):
                n_rules += 1
    names = [name for name in book.names(tab.position) if not name.startswith("_")]
    return _described(filled, _styles(book), used - {"0"}, n_rules + len(names))


def _described(
    filled: Mapping[tuple[int, object], int],
    styles: Mapping[object, Style],
    used: Iterable[object],
    n_rules: int,
) -> str:
    """How many values of each column have each style, and the colours of all cells, empty ones too."""
    counts = Counter[tuple[int, Style]]()
    for (column, style), count in filled.items():
        counts[column, styles.get(style, _NONE)] += count
    fills = {styles.get(style, _NONE)[0] for style in used} - {""}
    return repr((sorted(counts.items()), sorted(fills), n_rules))


def _styles(book: WorkbookFile) -> dict[object, Style]:
    """Each of the workbook's cell styles, by its number."""
    table = book.package.xml(book.package.linked(book.part, "styles") or book.part)
    formats = {
        each.get("numFmtId", ""): each.get("formatCode", "") for each in table.iterfind("{*}numFmts/*")
    }
    formats |= {id: code for code, id in BUILT_IN_FORMATS.items()}
    fonts = {str(at): _font(font) for at, font in enumerate(table.iterfind("{*}fonts/*"))}
    fills = {
        str(at): _colour(fill.find("{*}patternFill[@patternType='solid']/{*}fgColor"))
        for at, fill in enumerate(table.iterfind("{*}fills/*"))
    }
    return {
        str(at): (
            fills.get(style.get("fillId", "0"), ""),
            formats.get(style.get("numFmtId", "0"), ""),
            *fonts.get(style.get("fontId", "0"), _NONE[2:]),
        )
        for at, style in enumerate(table.iterfind("{*}cellXfs/*"))
    }


def _font(font: Element) -> tuple[str, float, bool, bool, bool]:
    def has(*tags: str) -> bool:
        found = (each for tag in tags for each in font.iterfind(f"{{*}}{tag}"))
        return any(each.get("val") not in ("0", "false", "none") for each in found)

    sizes = (float(size.get("val", "0")) for size in font.iterfind("{*}sz"))
    return _colour(font.find("{*}color")), next(sizes, 0), has("b"), has("i"), has("u", "strike")


def _colour(element: Element | None) -> str:
    return "" if element is None else element.get("rgb", "")[-6:].upper() or repr(element.items())
