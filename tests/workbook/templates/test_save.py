import io
import math
import zipfile

import openpyxl
import pytest
from lxml import etree
from openpyxl.worksheet.formula import ArrayFormula

from alphasheet.workbook.style import BODY, FIGURE
from alphasheet.workbook.templates.dressing import put, put_formula
from alphasheet.workbook.templates.save import to_bytes
from tests import libreoffice
from tests.workbook.package_check import parts

CACHED = {"A1": 1 / 3, "A2": "<a & é>", "A3": True, "A4": "", "B1": 10}


def example():
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Second")
    for row, formula in enumerate(["=1/3", '="<a & é>"', "=1<2", '=""', "=2+2"], 1):
        put_formula(sheet, row, 1, formula, FIGURE)
    put_formula(sheet, 1, 2, ArrayFormula("B1:B2", "={1;2}*10"))
    put(sheet, 2, 2, 20)
    return book


def test_formulas_keep_their_text_and_gain_their_values():
    content = to_bytes(example(), {"Second": CACHED})
    shown = libreoffice.values(io.BytesIO(content))["Second"]
    assert shown == {"A1": 1 / 3, "A2": "<a & é>", "A3": True, "B1": 10, "B2": 20}
    assert openpyxl.load_workbook(io.BytesIO(content))["Second"]["A2"].value == '="<a & é>"'


def test_the_bytes_do_not_depend_on_the_clock():
    content = to_bytes(example())
    assert content == to_bytes(example())
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        assert {entry.date_time[0] for entry in archive.infolist()} == {1980}
        assert archive.read("docProps/core.xml").count(b"2000-01-01T00:00:00Z") == 2


def test_nan_is_never_stored():
    with pytest.raises(ValueError, match="A1"):
        to_bytes(example(), {"Second": {"A1": math.nan}})


@pytest.mark.parametrize("text", ["=1+1", "#N/A", "@SUM(A1)", "007", "-"])
def test_text_stays_text(text):
    book = openpyxl.Workbook()
    put(book.active, 1, 1, text, BODY)
    put(book.active, 2, 1, "a\x00b", BODY)
    sheet = openpyxl.load_workbook(io.BytesIO(to_bytes(book))).active
    assert (sheet["A1"].value, sheet["A1"].data_type) == (text, "s")
    assert (sheet["A2"].value, sheet["A2"].quotePrefix) == ("a\ufffdb", False)


def test_libreoffice_recalculates_without_seeing_the_stored_values(tmp_path):
    book = example()
    book["Second"]["B2"] = -1
    (tmp_path / "wrong.xlsx").write_bytes(to_bytes(book, {"Second": dict.fromkeys(CACHED, "wrong")}))
    [result] = libreoffice.recalculate([tmp_path / "wrong.xlsx"], tmp_path)
    expected = {"A1": pytest.approx(1 / 3), "A2": "<a & é>", "A3": True, "A5": 4, "B1": 10, "B2": 20}
    assert libreoffice.values(result)["Second"] == expected


def test_the_parts_of_a_font_are_in_the_order_that_the_open_xml_sdk_wants():
    book = openpyxl.Workbook()
    put(book.active, 1, 1, "x", BODY.but(bold=True))
    fonts = etree.fromstring(parts(to_bytes(book))["xl/styles.xml"]).findall("{*}fonts/*")
    assert [etree.QName(child).localname for child in fonts[-1]] == ["b", "sz", "color", "name"]
