import io
import re

import pytest
from python_calamine import load_workbook

from alphasheet.errors import AlphasheetError
from tests.workbook.books import filled, opened, patched, signed, theirs, with_macros
from tests.workbook.package_check import assert_nothing_lost, faults, parts, zipped


def assert_has_our_sheet(content, title="Reliability"):
    assert faults(content) == []
    sheet = opened(content)[title]
    assert (sheet["A1"].value, sheet["A1"].font.b, sheet["A1"].font.sz) == ("A report", True, 18)
    assert (sheet["A2"].value, sheet["A2"].number_format) == (0.8125, "0.000")
    assert sheet["A2"].fill.fgColor.rgb == "FFE4EEF8"
    assert [title in chart.series[0].yVal.numRef.f for chart in sheet._charts] == [True]


def test_the_sheet_arrives_with_its_looks_and_nothing_of_theirs_changes():
    result = filled(theirs("Marks", "More"))
    assert_has_our_sheet(result)
    assert_nothing_lost(theirs("Marks", "More"), result)
    assert opened(result).sheetnames == ["Marks", "More", "Reliability"]


def test_prefixed_xml_keeps_its_prefix():
    files = parts(theirs())
    for name in ("xl/workbook.xml", "xl/styles.xml"):
        files[name] = re.sub(rb"<(/?)(?=\w)", rb"<\1x:", files[name]).replace(b'xmlns="', b'xmlns:x="')
    result = filled(zipped(files))
    assert_has_our_sheet(result)
    assert_nothing_lost(zipped(files), result)
    assert not re.search(rb"<(?!/?x:|\?)", parts(result)["xl/workbook.xml"] + parts(result)["xl/styles.xml"])


def test_a_strict_workbook_gets_a_strict_sheet():
    pattern = rb"schemas.openxmlformats.org/(spreadsheetml|drawingml|officeDocument)/2006/"
    strict = zipped({n: re.sub(pattern, rb"purl.oclc.org/ooxml/\1/", x) for n, x in parts(theirs()).items()})
    result = filled(filled(strict))
    assert faults(result) == []
    assert_nothing_lost(strict, result)
    assert not any(re.search(pattern, xml) for xml in parts(result).values())
    assert b"<start" in parts(result)["xl/styles.xml"]
    book = load_workbook(io.BytesIO(result))
    assert book.sheet_names == ["Marks", "Reliability"]
    assert book.get_sheet_by_name("Reliability", load_merged_cells=False).to_python()[1][0] == 0.8125


def test_macros_and_a_protected_structure_stay():
    lock = '<workbookProtection workbookPassword="CC1A" lockStructure="1"/>'
    source = with_macros(patched(theirs(), ("xl/workbook.xml", "<workbookProtection />", lock)))
    result = filled(source)
    assert_has_our_sheet(result)
    assert_nothing_lost(source, result)


def test_a_workbook_without_styles_gets_them():
    files = {name: re.sub(rb' s="\d+"| dxfId="0"', b"", xml) for name, xml in parts(theirs()).items()}
    del files["xl/styles.xml"]
    for name in ("[Content_Types].xml", "xl/_rels/workbook.xml.rels"):
        files[name] = re.sub(rb"<[^<]*styles.xml[^>]*>", b"", files[name])
    result = filled(zipped(files))
    assert_has_our_sheet(result)
    assert not opened(result)["Marks"]["A1"].font.b


def test_parts_are_found_through_their_relationships():
    names = {"workbook.xml": "Book.xml", "styles.xml": "looks.xml"}
    files = {}
    for name, xml in parts(theirs()).items():
        for old, new in names.items():
            name, xml = name.replace(old, new), xml.replace(old.encode(), new.encode())
        files[name] = xml
    result = filled(zipped(files))
    assert faults(result) == []
    assert parts(result)["xl/looks.xml"] != files["xl/looks.xml"]
    assert b"Reliability" in parts(result)["xl/Book.xml"]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (signed(theirs()), "digitally signed"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "damaged"),
        (theirs()[:2000], "damaged"),
        (patched(theirs(), ("xl/styles.xml", "</fonts>", "")), "damaged"),
        (zipped({"notes.txt": b"no workbook"}), "not an .xlsx"),
    ],
    ids=["signed", "encrypted", "cut short", "broken styles", "other zip"],
)
def test_what_cannot_take_a_sheet_is_refused_with_the_reason(content, reason):
    with pytest.raises(AlphasheetError, match=reason):
        filled(content)


def test_the_limit_on_the_unpacked_size_is_named(monkeypatch):
    monkeypatch.setattr("alphasheet.limits.MAX_UNPACKED_BYTES", 1024)
    with pytest.raises(AlphasheetError, match="limit"):
        filled(theirs())
