import re

import numpy as np
import pytest
from openpyxl.utils import range_boundaries

from alphasheet.reading.own_sheets import REPORT_MARK
from alphasheet.workbook.contents import Contents
from alphasheet.workbook.refill import Wanted, put_reports
from alphasheet.workbook.report_matrix import LEFT, TOP
from alphasheet.workbook.report_page import COLUMNS, MOST_ROWS
from alphasheet.workbook.report_sheet import draw_reports, report_workbook
from alphasheet.workbook.save import to_bytes
from benchmarks.simulate import in_ring
from tests.workbook.books import opened, theirs
from tests.workbook.package_check import faults
from tests.workbook.reports import marks, report_on, troubled, unlinked

SHAPES = {
    "class": troubled,
    "two items": lambda: marks(6, 2),
    "ring": lambda: in_ring(marks(100, 45), 5),
    "groups": lambda: unlinked(marks(40, 8), 2),
    "undefined": lambda: np.array([[1.0, 4], [2, 3], [3, 2], [4, 1]]),
    "negative scores": lambda: marks(20, 5) - 2.5,
}


def sheet_of(report):
    saved = to_bytes(report_workbook([report]))
    assert faults(saved) == []
    return opened(saved).active


def lines(sheet):
    rows = sheet.iter_rows(max_col=COLUMNS, values_only=True)
    return [[value for value in row if value is not None] for row in rows]


def column(sheet, reference):
    left, top, _, bottom = range_boundaries(reference.numRef.f.rpartition("!")[2])
    return [sheet.cell(row, left).value for row in range(top, bottom + 1)]


@pytest.mark.parametrize("shape", SHAPES)
def test_every_sentence_and_figure_of_the_report_is_on_the_sheet(shape):
    report = report_on(SHAPES[shape]())
    shown = lines(sheet_of(report))
    assert [line[0] for line in shown if line][1 : len(report.summary) + 1] == [
        each.worded("sheet") for each in report.document.summary
    ]
    for part in (report, *report.groups):
        assert all([f"• {note.worded('sheet')}"] in shown for note in part.document.notes)
        for row in (
            row for section in part.document.tables.values() if not section.heat for row in section.rows()
        ):
            assert pytest.approx([value for value in row if value == value != ""]) in shown


@pytest.mark.parametrize("shape", SHAPES)
def test_in_a_users_workbook_it_is_the_sheet_that_openpyxl_itself_would_save(shape):
    report, book = report_on(SHAPES[shape]()), Contents(theirs())
    put_reports(
        book, [Wanted("Reliability", "")], lambda draft, titles: draw_reports(draft, titles, [report])
    )
    assert faults(book.package.to_bytes()) == []
    ours, reference = opened(book.package.to_bytes())["Reliability"], sheet_of(report)
    assert ours._cells.keys() == reference._cells.keys()
    for place, cell in reference._cells.items():
        twin = ours._cells[place]
        assert twin.value == pytest.approx(cell.value)
        for part in ("font", "fill", "border", "alignment") if cell.value is not None else ():
            assert getattr(twin, part).__dict__ == getattr(cell, part).__dict__
        assert twin.number_format == cell.number_format
    assert (ours.print_area, ours.merged_cells) == (reference.print_area, reference.merged_cells)
    assert len(ours._charts) == len(reference._charts)


@pytest.mark.parametrize("shape", SHAPES)
def test_every_heading_fits_its_column(shape):
    report = report_on(SHAPES[shape]())
    widths = [each.width for each in sheet_of(report).column_dimensions.values()]
    for section in report.document.tables.values():
        pairs = zip(section.columns, widths, strict=False)
        assert all(len(each.heading) < width for each, width in pairs if each.decimals is not None)


def test_the_charts_plot_the_items_and_the_scree_and_name_the_worst_item():
    report = report_on(marks(40, 8) * [1, 1, -1, 1, 1, 1, 1, 1] + [0, 0, 4, 0, 0, 0, 0, 0])
    sheet = sheet_of(report)
    (items, worst, *_), (scree,) = (chart.series for chart in sheet._charts)
    assert column(sheet, items.xVal) == pytest.approx([item.difficulty for item in report.items])
    assert column(sheet, items.yVal) == pytest.approx([item.item_rest for item in report.items])
    assert (worst.tx.v, column(sheet, worst.yVal)) == ("Q3", [pytest.approx(report.items[2].item_rest)])
    assert worst.marker.symbol != items.marker.symbol
    assert column(sheet, scree.yVal) == pytest.approx(report.scree)


def test_the_matrix_has_each_correlation_and_a_sign_in_each_gap():
    values = in_ring(marks(60, 8), 4)
    values[:, 7] = np.where(np.isnan(values[:, 7]), np.nan, 2)
    sheet = sheet_of(report_on(values))
    both = ~np.isnan(values[:, [0, 2]]).any(axis=1)
    assert sheet.cell(TOP + 2, LEFT + 1).value == pytest.approx(np.corrcoef(values[both][:, [0, 2]].T)[0, 1])
    assert [sheet.cell(TOP + i, LEFT + 1).value for i in (0, 4, 7)] == ["Q1", "×", "?"]


def test_many_items_are_shown_in_blocks():
    values = marks(50, 300)
    sheet = sheet_of(report_on(values, n_resamples=20))
    assert (sheet.cell(TOP + 29, LEFT).value, sheet.cell(TOP + 30, LEFT).value) == ("Q291–Q300", None)
    assert sheet.cell(TOP + 1, LEFT + 1).value == pytest.approx(np.corrcoef(values.T)[10:20, :10].mean())


def test_many_students_are_cut_short_and_the_sheet_says_so():
    sheet = report_workbook([report_on(marks(3 * MOST_ROWS, 3), n_resamples=20)]).active
    assert sheet.max_row < MOST_ROWS + 150
    assert "first 10,000 of 30,000" in lines(sheet)[-1][0]


def test_names_stay_text_whatever_they_hold():
    items = ["=1+1", "bell\x07\uffff", "x" * 40_000, "<b>&amp;", "#N/A"]
    values = marks(12, 5) * [1, -1, 1, 1, 1]
    sheet = sheet_of(report_on(values, items, ["007", "=HYPERLINK(1)", *map(str, range(10))], sheet="a\x01b"))
    firsts = [line[0] for line in lines(sheet) if line]
    assert {"=1+1", "<b>&amp;", "#N/A", "007", "=HYPERLINK(1)"} <= set(firsts)
    assert any(re.fullmatch("x+…x+", str(first)) for first in firsts)
    assert {cell.data_type for row in sheet for cell in row} == {"n", "s"}


def test_each_report_has_a_marked_sheet_of_its_own():
    reports = [report_on(marks(9, 3), sheet=name) for name in ("7a", "7A", "x" * 31)]
    workbook = report_workbook(reports)
    assert workbook.sheetnames == ["Reliability 7a", "Reliability 7A (2)", "Reliability " + "x" * 19]
    assert all(REPORT_MARK in sheet.defined_names for sheet in workbook)
