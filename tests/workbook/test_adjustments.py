import pytest

from alphasheet.reading.areas import Area
from tests.libreoffice import convert, needs_libreoffice
from tests.workbook.books import filled, opened, ours, refilled, resaved, theirs, with_sheets
from tests.workbook.package_check import faults


def adjust(workbook):
    sheet = workbook["Reliability"]
    sheet.column_dimensions["A"].width = 40
    sheet.column_dimensions["B"].hidden = True
    sheet.oddHeader.center.text = "Hill School"
    sheet.page_setup.orientation, sheet.page_setup.paperSize = "landscape", 8
    sheet.sheet_properties.pageSetUpPr = type(workbook["Marks"].sheet_properties.pageSetUpPr)(fitToPage=True)
    sheet.page_margins.left, sheet.print_options.gridLines = 1.25, True
    sheet.print_area, sheet.sheet_view.zoomScale = "A1:C3", 150


@pytest.mark.parametrize("program", ["openpyxl", pytest.param("LibreOffice", marks=needs_libreoffice)])
def test_widths_hidden_columns_and_page_setup_outlast_every_refill(program, tmp_path):
    content = resaved(filled(theirs()), adjust)
    if program == "LibreOffice":
        (tmp_path / "book.xlsx").write_bytes(content)
        content = convert([tmp_path / "book.xlsx"], tmp_path / "saved")[0].read_bytes()
    content, kept = refilled(filled(content), figure=0.5)
    sheet = opened(content)["Reliability"]
    assert (faults(content), kept, sheet["A2"].value) == ([], [], 0.5)
    assert sheet.column_dimensions["A"].width == pytest.approx(40, abs=0.1)
    assert sheet.column_dimensions["B"].hidden
    assert sheet.oddHeader.center.text == "Hill School"
    assert (sheet.page_setup.orientation, sheet.page_setup.paperSize) == ("landscape", 8)
    assert sheet.sheet_properties.pageSetUpPr.fitToPage
    assert (sheet.page_margins.left, sheet.print_options.gridLines) == (1.25, True)
    assert sheet.print_area == "'Reliability'!$A$1:$C$3"
    assert sheet.sheet_view.zoomScale == 150 or program == "LibreOffice"  # whose converter resets it


def test_what_nobody_adjusted_follows_the_new_report():
    wider = ours("Reliability", 0.5)
    wider.widths, wider.landscape, wider.printed = [30, 9], True, Area(0, 0, 29, 10)
    sheet = opened(with_sheets(resaved(filled(theirs())), [wider])[0])["Reliability"]
    assert sheet.column_dimensions["A"].width == pytest.approx(30, rel=0.05)
    assert (sheet.page_setup.orientation, sheet.print_area) == ("landscape", "'Reliability'!$A$1:$K$30")


def test_a_hidden_column_of_a_list_is_found_by_its_heading():
    def listing(*headings):
        canvas = ours("Reliability", 0.5)
        canvas.rows[0], canvas.widths, canvas.filtered = list(headings), [9, 9, 9], Area(0, 0, 2, 2)
        return [canvas]

    hidden = resaved(with_sheets(theirs(), listing("Id", "Name", "Mark"))[0], adjust)
    columns = opened(with_sheets(hidden, listing("Id", "Class", "Name"))[0])["Reliability"].column_dimensions
    assert [columns[letter].hidden for letter in "ABC"] == [False, False, True]


@pytest.mark.parametrize(
    "change",
    [
        lambda sheet: setattr(sheet._charts[0], "title", "For the governors"),
        lambda sheet: setattr(sheet["B2"], "hyperlink", "question 1.docx"),
    ],
)
def test_a_sheet_with_their_chart_title_or_link_is_theirs(change):
    changed = resaved(filled(theirs()), lambda workbook: change(workbook["Reliability"]))
    assert refilled(changed)[1] == ["Reliability"]


def of_pages(n):
    canvas = ours("Reliability", 0.5)
    canvas.is_one_page_wide, canvas.page_starts = True, [10] * (n - 1)
    return [canvas]


def is_fitted(content):
    fit = opened(content)["Reliability"].sheet_properties.pageSetUpPr
    return bool(fit and fit.fitToPage)


def test_a_sheet_is_fitted_to_one_page_only_while_it_has_one():
    content = filled(theirs())
    for n in (1, 1, 2, 2, 1):
        content = with_sheets(resaved(content), of_pages(n))[0]
        assert (faults(content), is_fitted(content)) == ([], n == 1)


@pytest.mark.parametrize("n_pages", [1, 2])
def test_a_scale_that_the_user_chose_outlasts_the_fit_to_one_page(n_pages):
    def rescale(workbook):
        sheet = workbook["Reliability"]
        sheet.sheet_properties.pageSetUpPr, sheet.page_setup.scale = None, 60

    content = resaved(with_sheets(theirs(), of_pages(n_pages))[0], rescale)
    for n in (1, 2, 1):
        content = with_sheets(content, of_pages(n))[0]
        assert (is_fitted(content), opened(content)["Reliability"].page_setup.scale) == (False, 60)
