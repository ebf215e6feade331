"""Small workbooks for the tests of adding sheets."""

import io
from functools import partial

import openpyxl
from openpyxl.chart import Reference, ScatterChart, Series
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Font, PatternFill
from openpyxl.workbook.defined_name import DefinedName

from alphasheet.reading.own_sheets import REPORT_MARK
from alphasheet.workbook.contents import Contents
from alphasheet.workbook.refill import Wanted, put_reports
from alphasheet.workbook.save import to_bytes
from alphasheet.workbook.style import KEY_FIGURE, TITLE, put, set_up_page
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
    return to_bytes(workbook)


def draw_ours(workbook, titles, figure):
    for title in titles:
        sheet = workbook.create_sheet(title)
        put(sheet, 1, 1, "A report", TITLE)
        put(sheet, 2, 1, figure, KEY_FIGURE)
        put(sheet, 3, 1, 1 / 3, KEY_FIGURE)
        sheet.defined_names[REPORT_MARK] = DefinedName(REPORT_MARK, attr_text="TRUE")
        sheet.print_area = "A1:K20"
        set_up_page(sheet)
        _chart(sheet)


def refilled(content, subjects=("Marks",), figure=0.8125, **options):
    """The workbook with a report on each subject, and the titles of the earlier reports that were kept."""
    book = Contents(content)
    wanted = [Wanted("Reliability", subject) for subject in subjects]
    kept = put_reports(book, wanted, partial(draw_ours, figure=figure), **options)
    return book.package.to_bytes(), kept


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
