"""lxml is the judge: it keeps prefixes, and it wrote the workbooks whose seals must still hold."""

import random

import pytest
from lxml import etree

from alphasheet.workbook.markup import append, parse_to_edit, serialize
from tests.workbook.package_check import parts

BOOK = (
    b'<x:workbook xmlns:x="urn:main" xmlns:mc="urn:mc" xmlns:x15="urn:unused" mc:Ignorable="x15">\n'
    b'<x:ext xmlns="urn:other"><inner xmlns="" xml:space="preserve"/></x:ext></x:workbook>'
)


def by_lxml(xml):
    root = etree.fromstring(xml, etree.XMLParser(remove_comments=True))
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)


def test_prefixes_stay_even_if_only_a_value_names_them():
    assert serialize(parse_to_edit(BOOK)) == by_lxml(BOOK)
    assert serialize(parse_to_edit(BOOK.decode().encode("utf-16"))) == by_lxml(BOOK)


def test_a_new_element_takes_its_parents_prefix_and_declares_what_is_missing():
    root = parse_to_edit(BOOK)
    append(root, "sheet").set("{urn:links}id", "1")
    assert b'<x:sheet xmlns:ns0="urn:links" ns0:id="1"/>' in serialize(root)


def test_any_text_comes_back_as_it_was():
    rng = random.Random(1)
    for _ in range(50):
        root, text = parse_to_edit(BOOK), "".join(rng.choices("a <>&\"'\t\r\n]é𝄞", k=12))
        append(root, "name", comment=text).text = text
        xml = serialize(root)
        assert (etree.fromstring(xml)[-1].text, etree.fromstring(xml)[-1].get("comment")) == (text, text)
        assert xml == by_lxml(xml)


def test_endless_nesting_is_refused():
    with pytest.raises(ValueError, match="too deeply"):
        parse_to_edit(b"<a>" * 2000 + b"</a>" * 2000)


def test_every_part_of_the_public_and_released_workbooks_comes_back_as_lxml_writes_it(shared):
    for path in [*shared.glob("workbooks/*.xlsx"), *shared.glob("released/*/*.xlsx")]:
        for name, xml in parts(path).items():
            if name.endswith((".xml", ".rels")) and len(xml) < 100_000:
                assert serialize(parse_to_edit(xml)) == by_lxml(xml), (path.name, name)
