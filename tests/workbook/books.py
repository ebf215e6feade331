"""Small workbooks for the tests of adding sheets."""

import io

import openpyxl
from openpyxl.chart import Reference, ScatterChart, Series
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Font, PatternFill

from alphasheet.reading.areas import Area
from alphasheet.reading.formats.files import read_book
from alphasheet.reading.own_sheets import MARKS, REPORT_MARK
from alphasheet.report import parts as parts_of_reports
from alphasheet.workbook.canvas import Canvas, PlacedChart
from alphasheet.workbook.refill import put_sheets
from alphasheet.workbook.style import BODY, KEY_FIGURE, TITLE
from alphasheet.workbook.workbook_file import WorkbookFile
from tests.workbook.package_check import parts, zipped


def opened(content):
    return openpyxl.load_workbook(io.BytesIO(content))


def _chart(sheet):
    chart = ScatterChart()
    chart.series.append(Series(Reference(sheet, 1, 2, 1, 3), Reference(sheet, 2, 2, 2, 3)))
    sheet.add_chart(chart, "D2")


def theirs(*titles):
    """A user's workbook whose styles, formats and charts would clash with ours if copied as they are."""
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for title in titles or ["Marks"]:
        sheet = workbook.create_sheet(title)
        for row in (["mine", "too"], [1, 2], [3, "=A3+1"]):
            sheet.append(row)
        sheet["A1"].font = Font("Arial", 9, italic=True)
        sheet["A2"].number_format = "0.0 kg"
        rule = CellIsRule("equal", ["3"], fill=PatternFill("solid", end_color="FF00FF00"))
        sheet.conditional_formatting.add("A2:A3", rule)
        sheet.print_area = "A1:B3"
        _chart(sheet)
    workbook.save(stream := io.BytesIO())
    return stream.getvalue()


def ours(title, figure, subject="Marks", items=("Q1", "Q2")):
    canvas = Canvas(title, REPORT_MARK, subject, widths=[9, 9], printed=Area(0, 0, 19, 10))
    canvas.line(0, 0, ["A report", "Item"], [TITLE, TITLE])
    for row, (value, item) in enumerate(zip([figure, 1 / 3], items, strict=True), 1):
        canvas.line(row, 0, [value, item], [KEY_FIGURE, BODY])
        canvas.put(row, 2, row / 7, BODY.but(border="box"))
    canvas.put(0, 2, "Mean", BODY)
    canvas.names["items"] = Area(0, 1, 2, 2)
    series = parts_of_reports.Series("", "points", [1, 2], [3, 4])
    chart = parts_of_reports.Chart("", "A chart", "", *[parts_of_reports.Axis("")] * 2, (series,))
    canvas.charts.append(PlacedChart(chart, Area(4, 0, 15, 5), (260, 160)))
    return canvas


def with_sheets(content, canvases, **options):
    """The workbook with these sheets, and the titles of the earlier ones that were kept."""
    book = WorkbookFile(content)
    has_ours = any(book.names(tab.position).keys() & set(MARKS) for tab in book.tabs())
    notes = put_sheets(book, canvases, read_book(content).sheets if has_ours else (), **options)
    return book.package.to_bytes(), [note.split('"')[1] for note in notes]


def refilled(content, titles=("Reliability",), figure=0.8125, complete=True, **drawing):
    return with_sheets(content, [ours(title, figure, **drawing) for title in titles], complete=complete)


def filled(*arguments, **options):
    return refilled(*arguments, **options)[0]


def patched(content, *changes, added=None):
    """The workbook with (part, old text, new text) replaced, and with further parts."""
    files = parts(content) | (added or {})
    for name, old, new in changes:
        assert old.encode() in files[name], (name, old)
        files[name] = files[name].replace(old.encode(), new.encode())
    return zipped(files)


def with_part(content, name, content_type, relationship, xml, links="xl/_rels/workbook.xml.rels"):
    override = f'<Override PartName="/{name}" ContentType="{content_type}"/>'
    link = f'<Relationship Id="extra" Type="{relationship}" Target="/{name}"/>'
    return patched(
        content,
        ("[Content_Types].xml", "</Types>", f"{override}</Types>"),
        (links, "</Relationships>", f"{link}</Relationships>"),
        added={name: xml},
    )


def with_macros(content):
    plain = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
    content = patched(
        content, ("[Content_Types].xml", plain, "application/vnd.ms-excel.sheet.macroEnabled.main+xml")
    )
    relationship = "http://schemas.microsoft.com/office/2006/relationships/vbaProject"
    return with_part(
        content, "xl/vbaProject.bin", "application/vnd.ms-office.vbaProject", relationship, b"VBA"
    )


def signed(content):
    return with_part(
        content,
        "_xmlsignatures/origin.sigs",
        "application/vnd.openxmlformats-package.digital-signature-origin",
        "http://schemas.openxmlformats.org/package/2006/relationships/digital-signature/origin",
        b"",
        links="_rels/.rels",
    )


def resaved(content, change=lambda workbook: None):
    """The workbook after a program has opened it, changed it and saved it."""
    workbook = opened(content)
    change(workbook)
    stream = io.BytesIO()
    workbook.save(stream)
    return stream.getvalue()


def workbook_of(sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return workbook
