"""The templates' canvases as an .xlsx, through openpyxl: the same bytes every time.

openpyxl stores no value with a formula, so Protected View, previews and pandas would show nothing. Here each
formula gets the value that its canvas has for it.
"""

import io
import math
import re
from collections.abc import Mapping, Sequence
from copy import copy
from datetime import datetime
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from openpyxl import Workbook
from openpyxl.chart._chart import ChartBase
from openpyxl.drawing.spreadsheet_drawing import AnchorMarker, SpreadsheetDrawing, TwoCellAnchor
from openpyxl.formatting.rule import ColorScale, FormatObject, Rule
from openpyxl.styles import Alignment, Border, Color, Font, PatternFill, Protection, Side
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.page import PageMargins
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.writer.excel import ExcelWriter
from openpyxl.xml.functions import fromstring

from alphasheet.reading.areas import column_letters, column_number
from alphasheet.workbook.canvas import Canvas, stored_text
from alphasheet.workbook.chart_xml import with_charts
from alphasheet.workbook.markup import descendants, local_name, parse_to_edit, serialize
from alphasheet.workbook.names import sheet_names
from alphasheet.workbook.sheet_xml import formula_value
from alphasheet.workbook.style import FONT, HEAT, RULE, Look

_LINE = Side("thin", color=f"FF{RULE}")
_BORDERS = {None: Border(), "under": Border(bottom=_LINE), "box": Border(_LINE, _LINE, _LINE, _LINE)}
# Excel's order, which the Open XML SDK insists on. openpyxl has another.
_FONT_ORDER = ("b", "i", "sz", "color", "name", "family", "scheme")
_FORMULA_CELL = re.compile(r'<c r="([A-Z]+)(\d+)"([^>]*)>(<f[ >][^<]*</f>)<v(?: ?/>|></v>)')


def to_bytes(title: str, canvases: Sequence[Canvas], names: Mapping[str, str], active: int = 0) -> bytes:
    """`names` are those of the whole workbook, which opens on the `active` sheet."""
    workbook: Any = Workbook()
    workbook.remove(workbook.active)
    styles: dict[Look, Any] = {}
    for canvas in canvases:
        _add_sheet(workbook.create_sheet(canvas.title), *with_charts(canvas), styles)
    workbook.active = active
    workbook.active.sheet_view.tabSelected = True
    workbook.defined_names.update({name: DefinedName(name, attr_text=text) for name, text in names.items()})
    workbook.properties.title, workbook.properties.creator = title, "alphasheet"
    workbook.properties.created = workbook.properties.modified = datetime(2000, 1, 1)
    stream = io.BytesIO()
    with _Archive(stream, "w") as archive:
        _Writer(workbook, archive, canvases).write_data()
    return stream.getvalue()


def _add_sheet(sheet: Any, canvas: Canvas, charts: Sequence[str], styles: dict[Look, Any]) -> None:
    _add_cells(sheet, canvas, styles)
    _add_rules(sheet, canvas)
    for area in canvas.merged:
        sheet.merge_cells(str(area))
    for (row, column), location in canvas.links.items():
        cell = sheet.cell(row + 1, column + 1)
        cell.hyperlink = Hyperlink(cell.coordinate, location=location)
    for (_, area, _), xml in zip(canvas.charts, charts, strict=True):
        corners = AnchorMarker(area.left, row=area.top), AnchorMarker(area.right + 1, row=area.bottom + 1)
        sheet.add_chart(_Chart(xml), TwoCellAnchor(_from=corners[0], to=corners[1]))
    for name, text in sheet_names(canvas).items():
        sheet.defined_names[name] = DefinedName(name, attr_text=text)

    for column, width in enumerate(canvas.widths):
        sheet.column_dimensions[column_letters(column)].width = width
    for column in canvas.hidden_columns:
        sheet.column_dimensions[column_letters(column)].hidden = True
    for row, height in canvas.heights.items():
        sheet.row_dimensions[row + 1].height = height
    sheet.freeze_panes = f"{column_letters(canvas.frozen[1])}{canvas.frozen[0] + 1}"
    sheet.sheet_state, sheet.sheet_view.showGridLines = canvas.state, canvas.has_grid
    sheet.protection.sheet = canvas.is_protected
    sheet.protection.formatColumns = sheet.protection.formatRows = False

    sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    sheet.page_setup.orientation = "landscape" if canvas.landscape else "portrait"
    sheet.page_setup.fitToWidth, sheet.page_setup.fitToHeight = canvas.pages_wide, canvas.pages_tall
    sheet.page_margins = PageMargins(left=0.5, right=0.5, top=0.6, bottom=0.7, header=0.3, footer=0.35)
    sheet.oddFooter.left.text, sheet.oddFooter.right.text = "&A", "Page &P of &N"


def _add_cells(sheet: Any, canvas: Canvas, styles: dict[Look, Any]) -> None:
    """Text stays text, even "=1+1" or "#N/A". A cell without a look is not there."""
    for i, (values, looks) in enumerate(zip(canvas.rows, canvas.looks, strict=True)):
        for j, (value, look) in enumerate(zip(values, looks, strict=True)):
            if look is None:
                continue
            cell = sheet.cell(i + 1, j + 1)
            if look not in styles:  # openpyxl takes long to register one
                styles[look] = _style(cell, look)
            cell._style = copy(styles[look])
            if formula := canvas.formulas.get((i, j)):
                text = f"={formula.text}"
                cell.value = ArrayFormula(str(formula.array), text) if formula.array else text
            elif isinstance(value, str) and value:
                cell.value, cell.data_type = stored_text(value), "s"
                cell.quotePrefix = value[0] in "=+-@"  # so that it is still text after someone edits the cell
            elif value != "" and not (isinstance(value, float) and math.isnan(value)):
                cell.value = value


def _style(cell: Any, look: Look) -> Any:
    cell.font = Font(FONT, look.size, look.bold, look.italic, color=f"FF{look.color}")
    cell.alignment = Alignment(look.align, look.valign, wrap_text=look.wrap, indent=look.indent)
    cell.number_format, cell.protection = look.number_format, Protection(locked=look.locked)
    cell.fill, cell.border = _solid(look.fill) or PatternFill(), _BORDERS[look.border]
    return copy(cell._style)


def _solid(color: str | None) -> PatternFill | None:
    """A cell reads the one colour, and a conditional format the other."""
    return PatternFill("solid", f"FF{color}", f"FF{color}") if color else None


def _add_rules(sheet: Any, canvas: Canvas) -> None:
    for cells, when, fill, color, is_boxed in canvas.conditional_formats:
        font = Font(color=f"FF{color}") if color else None
        style = DifferentialStyle(font, fill=_solid(fill), border=_BORDERS["box"] if is_boxed else None)
        sheet.conditional_formatting.add(
            cells, Rule("expression", formula=[when], dxf=style, stopIfTrue=True)
        )
    for area in canvas.shaded:
        scale = ColorScale([FormatObject("num", at) for at in HEAT], [Color(f"FF{c}") for c in HEAT.values()])
        sheet.conditional_formatting.add(str(area), Rule("colorScale", colorScale=scale))
    for cells, message, kind, bounds, insists in canvas.validations:
        rule = DataValidation(kind, *bounds)
        rule.showErrorMessage, rule.allowBlank, rule.error = True, True, message
        rule.errorStyle = "stop" if insists else "warning"
        rule.add(cells)
        sheet.add_data_validation(rule)


class _Chart(ChartBase):
    """One whose XML is written already. openpyxl would take any two for the same."""

    __eq__, __hash__ = object.__eq__, object.__hash__

    def __init__(self, xml: str) -> None:
        super().__init__()
        self._xml = xml

    def _write(self) -> Any:
        return fromstring(self._xml)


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
    """Keeps sheets in memory. openpyxl's temporary files would leave students' names behind after Ctrl-C."""

    def __init__(self, workbook: Workbook, archive: ZipFile, canvases: Sequence[Canvas]) -> None:
        super().__init__(workbook, archive)
        self._archive, self._rows = archive, {canvas.title: canvas.rows for canvas in canvases}

    def write_worksheet(self, ws: Any) -> None:
        def with_value(cell: re.Match[str]) -> str:
            letters, number, attributes, formula = cell.groups()
            kind, value = formula_value(self._rows[ws.title][int(number) - 1][column_number(letters)])
            return f'<c r="{letters}{number}"{attributes}{kind}>{formula}{value}'

        writer: Any = WorksheetWriter(ws, io.BytesIO())
        writer.write()
        ws._drawing, ws._rels = SpreadsheetDrawing(), writer._rels
        ws._drawing.charts = ws._charts
        self._archive.writestr(ws.path[1:], _FORMULA_CELL.sub(with_value, writer.read().decode()))
        self.manifest.append(ws)
