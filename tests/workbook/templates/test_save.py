import io
import math
import zipfile

import openpyxl
import pytest
from lxml import etree

from alphasheet.workbook.style import BODY, FIGURE
from alphasheet.workbook.templates.page import Page, TemplateBook
from tests import libreoffice
from tests.workbook.package_check import parts


def holding(*values, look=BODY):
    page = Page(TemplateBook(""), "Sheet", [9])
    page.put_row(1, 1, values, look)
    return page.book.to_bytes()


def example(values=(1 / 3, "<a & é>", math.nan, 10), second=20):
    page = Page(TemplateBook(""), "Second", [9, 9])
    for row, (formula, value) in enumerate(zip(["1/3", '"<a & é>"', '""'], values, strict=False), 1):
        page.formula(row, 1, formula, value, FIGURE)
    page.formula(1, 2, "{1;2}*10", values[3], BODY, array="B1:B2")
    page.put(2, 2, second, BODY)
    return page.book.to_bytes()


def test_formulas_keep_their_text_and_gain_their_values():
    content = example()
    shown = libreoffice.values(io.BytesIO(content))["Second"]
    assert shown == {"A1": pytest.approx(1 / 3, rel=1e-14), "A2": "<a & é>", "B1": 10, "B2": 20}
    assert openpyxl.load_workbook(io.BytesIO(content))["Second"]["A2"].value == '="<a & é>"'


def test_the_bytes_do_not_depend_on_the_clock():
    content = example()
    assert content == example()
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        assert {entry.date_time[0] for entry in archive.infolist()} == {1980}
        assert archive.read("docProps/core.xml").count(b"2000-01-01T00:00:00Z") == 2


@pytest.mark.parametrize("text", ["=1+1", "#N/A", "@SUM(A1)", "007", "-"])
def test_text_stays_text(text):
    sheet = openpyxl.load_workbook(io.BytesIO(holding(text, "a\x00b"))).active
    assert (sheet["A1"].value, sheet["A1"].data_type) == (text, "s")
    assert (sheet["B1"].value, sheet["B1"].quotePrefix) == ("a\ufffdb", False)


def test_libreoffice_recalculates_without_seeing_the_stored_values(tmp_path):
    (tmp_path / "wrong.xlsx").write_bytes(example(["wrong"] * 4, -1))
    [result] = libreoffice.recalculate([tmp_path / "wrong.xlsx"], tmp_path)
    expected = {"A1": pytest.approx(1 / 3), "A2": "<a & é>", "B1": 10, "B2": 20}
    assert libreoffice.values(result)["Second"] == expected


def test_the_parts_of_a_font_are_in_the_order_that_the_open_xml_sdk_wants():
    fonts = etree.fromstring(parts(holding("x", look=BODY.but(bold=True)))["xl/styles.xml"]).findall(
        "{*}fonts/*"
    )
    assert [etree.QName(child).localname for child in fonts[-1]] == ["b", "sz", "color", "name"]
