"""The checker itself finds each kind of fault that it is there for."""

import pytest

from tests.workbook.books import patched, theirs
from tests.workbook.package_check import assert_nothing_lost, faults

SHEET, BOOK, STYLES = "xl/worksheets/sheet1.xml", "xl/workbook.xml", "xl/styles.xml"


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (("[Content_Types].xml", "/xl/charts/chart1", "/xl/charts/chart9"), "content type of a chart"),
        (("xl/_rels/workbook.xml.rels", "sheet1.xml", "sheet9.xml"), "linked to but missing"),
        ((SHEET, '"rId1"', '"rId7"'), "unknown relationship"),
        ((BOOK, "<bookViews>", "<calcPr/><bookViews>"), "out of order"),
        ((BOOK, 'localSheetId="0"', 'localSheetId="1"'), "belongs to no sheet"),
        ((BOOK, 'name="Marks"', 'name="Marks?"'), "no valid title"),
        ((SHEET, 's="2"', 's="3"'), "s=3 is out of range"),
        ((SHEET, 'dxfId="0"', 'dxfId="1"'), "dxfId=1 is out of range"),
        ((STYLES, 'fontId="1"', 'fontId="2"'), "fontId is out of range"),
        ((STYLES, '<numFmt numFmtId="164"', '<numFmt numFmtId="170"'), "164 is missing"),
        ((STYLES, '<fonts count="2"', '<fonts count="3"'), "count of fonts"),
        (("xl/charts/chart1.xml", "<a:ln>", '<a:ln w="200000">'), "draws a bar as a line"),
    ],
)
def test_a_planted_fault_is_found(change, fault):
    assert faults(theirs()) == []
    assert any(fault in each for each in faults(patched(theirs(), change)))


@pytest.mark.parametrize("change", [(SHEET, "mine", "lost"), (STYLES, "Arial", "Times")])
def test_a_changed_cell_or_style_counts_as_lost(change):
    with pytest.raises(AssertionError):
        assert_nothing_lost(theirs(), patched(theirs(), change))
