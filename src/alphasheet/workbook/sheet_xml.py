"""A canvas as the XML of a worksheet, with its elements in the order that the schema wants."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, datetime, time, timedelta
from functools import cache, lru_cache
from html import escape
from itertools import zip_longest
from math import isfinite
from typing import Any

from alphasheet.limits import SHEET_COLUMNS, SHEET_ROWS
from alphasheet.reading.areas import Area, column_letters
from alphasheet.reading.cells import address
from alphasheet.workbook.canvas import PRINT_SCALE, Canvas, CellFormula, stored_number, stored_text
from alphasheet.workbook.style import HEAT, Look
from alphasheet.workbook.titles import quoted
from alphasheet.workbook.workbook_file import MAIN, RELATIONSHIPS

DRAWING_ID = "rId1"  # the sheet's only relationship
_LONGEST_LIST = 255  # characters of a drop-down list
_DAY_ZERO = datetime(1899, 12, 30)
_MOST_BREAKS = 1023  # that Excel takes
_AS_IF_ESCAPED = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
_letters = cache(column_letters)


def sheet_xml(canvas: Canvas, styles: Mapping[int, int], digit: float) -> str:
    """`styles` has the workbook's number for each look, by `id`. `digit` scales the widths to its font."""
    tab = f'<tabColor rgb="FF{canvas.tab_color}"/>' if canvas.tab_color else ""
    fit = '<pageSetUpPr fitToPage="1"/>' if canvas.is_fitted else ""
    orientation = "landscape" if canvas.landscape else "portrait"
    used = Area(0, 0, max(len(canvas.rows), 1) - 1, max([1, *map(len, canvas.rows)]) - 1)
    links = (
        f'<hyperlink ref="{address(*cell)}" location="{escape(quoted(canvas.title))}!{target}"/>'
        for cell, target in canvas.links.items()
    )
    parts = (
        f'<worksheet xmlns="{MAIN}" xmlns:r="{RELATIONSHIPS}"><sheetPr>{tab}{fit}</sheetPr>',
        f'<dimension ref="{used}"/><sheetViews>',
        f'<sheetView showGridLines="{canvas.has_grid:d}" workbookViewId="0">',
        _pane(*canvas.frozen),
        f'</sheetView></sheetViews><sheetFormatPr defaultRowHeight="{canvas.row_height}" customHeight="1"/>',
        _within("cols", _columns(canvas, digit)),
        "<sheetData>",
        *_rows(canvas, styles),
        "</sheetData>",
        f'<autoFilter ref="{canvas.filtered}"/>' if canvas.filtered else "",
        _within("mergeCells", (f'<mergeCell ref="{_area(area)}"/>' for area in canvas.merged)),
        *(
            f'<conditionalFormatting sqref="{area}">{_heat(at)}</conditionalFormatting>'
            for at, area in enumerate(canvas.shaded, 1)
        ),
        _within("dataValidations", _lists(canvas)),
        _within("hyperlinks", links),
        '<pageMargins left="0.5" right="0.5" top="0.5" bottom="0.6" header="0.3" footer="0.3"/>',
        f'<pageSetup scale="{PRINT_SCALE}" orientation="{orientation}"/>',
        "<headerFooter><oddFooter>&amp;L&amp;A&amp;RPage &amp;P of &amp;N</oddFooter></headerFooter>",
        _breaks("rowBreaks", canvas.page_starts, SHEET_COLUMNS - 1),
        _breaks("colBreaks", canvas.column_starts, SHEET_ROWS - 1),
        f'<ignoredErrors><ignoredError sqref="{used}" numberStoredAsText="1"/></ignoredErrors>',
        f'<drawing r:id="{DRAWING_ID}"/>' if canvas.charts else "",
        "</worksheet>",
    )
    return "".join(parts)


def xml_text(text: str) -> str:
    """Excel reads _x0041_ as "A", unless its first character is written in that way too."""
    text = escape(stored_text(text), quote=False)
    return _AS_IF_ESCAPED.sub("_x005F_", text) if "_x" in text else text


def _area(area: Area) -> str:
    return f"{_letters(area.left)}{area.top + 1}:{_letters(area.right)}{area.bottom + 1}"


def _within(tag: str, children: Iterable[str], attributes: str = "") -> str:
    inside = "".join(children)
    return inside and f"<{tag}{attributes}>{inside}</{tag}>"


def _heat(priority: int) -> str:
    stops = "".join(f'<cfvo type="num" val="{at}"/>' for at in HEAT)
    colors = "".join(f'<color rgb="FF{color}"/>' for color in HEAT.values())
    return (
        f'<cfRule type="colorScale" priority="{priority}"><colorScale>{stops}{colors}</colorScale></cfRule>'
    )


def _breaks(tag: str, starts: list[int], last: int) -> str:
    breaks = [f'<brk id="{start}" max="{last}" man="1"/>' for start in starts[:_MOST_BREAKS]]
    return _within(tag, breaks, f' count="{len(breaks)}" manualBreakCount="{len(breaks)}"')


def _pane(rows: int, columns: int) -> str:
    if not rows + columns:
        return ""
    splits = (f' xSplit="{columns}"' if columns else "") + (f' ySplit="{rows}"' if rows else "")
    active = ("bottom" if rows else "top") + ("Right" if columns else "Left")
    return f'<pane{splits} topLeftCell="{address(rows, columns)}" activePane="{active}" state="frozen"/>'


def _columns(canvas: Canvas, digit: float) -> Iterator[str]:
    hidden = canvas.hidden_columns
    for at in sorted({*range(len(canvas.widths)), *hidden}):
        width = digit * (canvas.widths[at] if at < len(canvas.widths) else 9)
        state = ' hidden="1"' if at in hidden else ""
        yield f'<col min="{at + 1}" max="{at + 1}" width="{width:.2f}"{state} customWidth="1"/>'


def _lists(canvas: Canvas) -> Iterator[str]:
    """Any value may be typed, so a choice that a list cannot hold is simply not offered."""
    for area, choices in canvas.choices:
        listed = ",".join(choice for choice in choices if not {",", '"'} & set(choice))
        if len(listed) > _LONGEST_LIST:
            listed = listed[:_LONGEST_LIST].rpartition(",")[0]
        if listed:
            yield (
                f'<dataValidation type="list" allowBlank="1" sqref="{area}">'
                f'<formula1>"{xml_text(listed)}"</formula1></dataValidation>'
            )


def _rows(canvas: Canvas, styles: Mapping[int, int]) -> Iterator[str]:
    starts = [f'<c r="{_letters(at)}' for at in range(max(map(len, canvas.rows), default=0))]
    style_of = {look: f'" s="{style}"' for look, style in styles.items()} | {id(None): '"'}
    formulas = canvas.formulas
    nothing: list[Any] = []
    looks: list[Look | None]
    for i, (values, looks) in enumerate(zip_longest(canvas.rows, canvas.looks, fillvalue=nothing)):
        number, height = str(i + 1), canvas.heights.get(i)
        cells = [f'<row r="{number}" ht="{height}" customHeight="1">' if height else f'<row r="{number}">']
        for j, (value, look) in enumerate(zip_longest(values, looks)):
            if formulas and (i, j) in formulas:
                content = _computed(formulas[i, j], value)
            elif type(value) is float and isfinite(value):  # most cells are
                content = f"><v>{value:z.15g}</v></c>"
            elif value is None:
                if look is None:
                    continue
                content = "/>"
            else:
                content = _content(value)
            cells.append(f"{starts[j]}{number}{style_of[id(look)]}{content}")
        yield "".join(cells) + "</row>"


@lru_cache(maxsize=1 << 12, typed=True)
def _content(value: Any) -> str:
    """What follows a cell's style: its type and its value."""
    if isinstance(value, str):
        return f' t="inlineStr"><is><t xml:space="preserve">{xml_text(value)}</t></is></c>' if value else "/>"
    if isinstance(value, bool):
        return f' t="b"><v>{value:d}</v></c>'
    number = stored_number(value if isinstance(value, float | int) else _days(value))
    return f"><v>{number}</v></c>" if number else "/>"


def _computed(formula: CellFormula, value: Any) -> str:
    """A formula without a text is another cell of an array."""
    kind = f' t="array" ref="{formula.array}"' if formula.array else ""
    text = f"<f{kind}>{escape(formula.text, quote=False)}</f>" if formula.text else ""
    value_type, stored = formula_value(value)
    return f"{value_type}>{text}{stored}</c>"


def formula_value(value: Any) -> tuple[str, str]:
    """The attribute for the type of what a formula gives, and the element that holds it. NaN is empty."""
    if number := "" if isinstance(value, str) else stored_number(value):
        return "", f"<v>{number}</v>"
    return ' t="str"', f"<v>{xml_text(value) if isinstance(value, str) else ''}</v>"


def _days(value: Any) -> float:
    """A date, a time or a duration as the number that a cell holds for it."""
    if isinstance(value, time):
        value = datetime.combine(_DAY_ZERO, value)
    elif type(value) is date:
        value = datetime.combine(value, time())
    if isinstance(value, datetime):
        value = value.replace(tzinfo=None) - _DAY_ZERO
    return value / timedelta(days=1) if isinstance(value, timedelta) else float(value)
