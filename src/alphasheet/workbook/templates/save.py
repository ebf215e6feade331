"""An openpyxl workbook as .xlsx bytes: the same bytes every time, with the values of its formulas.

openpyxl stores no value with a formula, so Protected View, previews and pandas would show nothing.
"""

import io
import math
import re
from collections.abc import Mapping
from datetime import datetime
from html import escape
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from openpyxl import Workbook
from openpyxl.drawing.spreadsheet_drawing import SpreadsheetDrawing
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.writer.excel import ExcelWriter

from alphasheet.workbook.markup import descendants, local_name, parse_to_edit, serialize

Stored = float | str | bool
Cached = Mapping[str, Mapping[str, Stored]]  # sheet title -> "B2" -> what the formula there gives

# Excel's order, which the Open XML SDK insists on. openpyxl has another.
_FONT_ORDER = (
    *("b", "i", "strike", "condense", "extend", "outline", "shadow", "u", "vertAlign"),
    *("sz", "color", "name", "family", "charset", "scheme"),
)
_FORMULA_CELL = re.compile(rb'<c r="([A-Z]+\d+)"([^>]*)>(<f[ >][^<]*</f>)<v(?: ?/>|></v>)')


def to_bytes(workbook: Workbook, cached: Cached | None = None) -> bytes:
    """Save the workbook. A formula that `cached` does not list is left without a value.

    Of an array formula list only the first cell, and write the others as plain values.
    """
    workbook.properties.creator = "alphasheet"
    workbook.properties.created = workbook.properties.modified = datetime(2000, 1, 1)
    stream = io.BytesIO()
    with _Archive(stream, "w") as archive:
        _Writer(workbook, archive, cached or {}).write_data()
    return stream.getvalue()


class _Archive(ZipFile):
    def writestr(self, zinfo_or_arcname: Any, data: Any, *_: Any, **__: Any) -> None:
        entry = ZipInfo(zinfo_or_arcname)  # dated 1980, whatever the clock says
        entry.create_system = 0
        is_styles = entry.filename == "xl/styles.xml"
        super().writestr(entry, _with_fonts_in_order(data) if is_styles else data, ZIP_DEFLATED)


def _with_fonts_in_order(styles: bytes) -> bytes:
    table = parse_to_edit(styles)
    for font in descendants(table, "font"):
        font[:] = sorted(font, key=lambda child: _FONT_ORDER.index(local_name(child)))
    return serialize(table)


class _Writer(ExcelWriter):
    """Keeps sheets in memory. openpyxl's temporary files would leave students' scores behind after Ctrl-C."""

    def __init__(self, workbook: Workbook, archive: ZipFile, cached: Cached) -> None:
        super().__init__(workbook, archive)
        self._archive, self._cached = archive, cached

    def write_worksheet(self, ws: Any) -> None:
        writer: Any = WorksheetWriter(ws, io.BytesIO())
        writer.write()
        ws._drawing, ws._rels = SpreadsheetDrawing(), writer._rels
        ws._drawing.charts = ws._charts
        content = writer.read()
        if values := self._cached.get(ws.title):
            content = _FORMULA_CELL.sub(lambda cell: _with_value(cell, values), content)
        self._archive.writestr(ws.path[1:], content)
        self.manifest.append(ws)


def _with_value(cell: re.Match[bytes], values: Mapping[str, Stored]) -> bytes:
    value = values.get(cell[1].decode())
    if value is None:
        return cell[0]
    if isinstance(value, str):
        kind, text = b' t="str"', escape(value, quote=False)
    elif isinstance(value, bool):
        kind, text = b' t="b"', str(int(value))
    elif math.isfinite(value):
        kind, text = b"", repr(float(value)).removesuffix(".0")
    else:
        raise ValueError(f"A cell cannot hold {value}, the value given for {cell[1].decode()}.")
    return b'<c r="%s"%s%s>%s<v>%s</v>' % (cell[1], cell[2], kind, cell[3], text.encode())
