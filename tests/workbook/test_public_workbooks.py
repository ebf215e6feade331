"""Workbooks that Excel and other programs wrote, with things that a round trip through openpyxl loses."""

import warnings

from alphasheet.reading.own_sheets import REPORT_MARK
from alphasheet.workbook.report_book import report_sheets
from tests.libreoffice import convert, needs_libreoffice
from tests.workbook.books import opened, with_sheets
from tests.workbook.package_check import assert_nothing_lost, faults
from tests.workbook.reports import report_on, troubled

REPORT = report_on(troubled())


def with_report(content):
    result, kept = with_sheets(content, report_sheets([REPORT]))
    assert kept == []
    return result


def assert_ends_with_one_report(content):
    with warnings.catch_warnings(action="ignore"):  # about what openpyxl would lose
        sheets = opened(content).worksheets
    assert [sheet for sheet in sheets if REPORT_MARK in sheet.defined_names] == sheets[-4:]
    assert sheets[-4]["A4"].value.startswith(REPORT.document.summary[0].text)
    assert sheets[-4]._charts


def test_each_takes_a_report_and_loses_nothing(shared):
    sources = [path.read_bytes() for path in shared.glob("workbooks/*.xlsx")]
    assert len(sources) >= 11
    for source in sources:
        result = with_report(with_report(source))
        assert faults(result) == []
        assert_nothing_lost(source, result)
        assert_ends_with_one_report(result)


@needs_libreoffice
def test_libreoffice_opens_each_and_its_copy_can_be_filled_again(shared, tmp_path):
    for path in shared.glob("workbooks/*.xlsx"):
        (tmp_path / path.name).write_bytes(with_report(path.read_bytes()))
    for saved in convert(list(tmp_path.iterdir()), tmp_path / "saved"):
        assert_ends_with_one_report(saved.read_bytes())
        assert_ends_with_one_report(with_report(saved.read_bytes()))
