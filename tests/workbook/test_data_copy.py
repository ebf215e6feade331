from datetime import datetime

import pytest

from alphasheet.errors import AlphasheetError
from alphasheet.reading.options import Options
from alphasheet.reading.sheets import Book, Sheet
from alphasheet.workbook.data_copy import data_copy, with_numbers
from tests.workbook.books import opened, ours, with_sheets
from tests.workbook.package_check import faults, parts


def copied(rows):
    book, _ = data_copy(
        Book("ods", [Sheet(None, rows), Sheet("Secret", [], True, very_hidden=True)]), Options()
    )
    content, _ = with_sheets(book.package.to_bytes(), [ours("Summary", 1)])
    assert (opened(content).active.title, opened(content)["Secret"].sheet_state) == ("Summary", "veryHidden")
    assert b"fullCalcOnLoad" not in parts(content)["xl/workbook.xml"]
    assert faults(content) == []
    return opened(content)["Data"]


@pytest.mark.parametrize(
    ("texts", "cells"),
    [
        (["7", " 2.50", "-0.5", "0", "1,3"], [7, 2.5, -0.5, 0, "1,3"]),
        (["2,5", "1,250", "1.250"], [2.5, 1.25, "1.250"]),
        (["1,250", "3"], ["1,250", 3]),
        (["007", "+4412", "12345678901234567890", "12E3", "80%", "EX"], None),
        (["1.1", "1.10", "10", "1"], [1.1, "1.10", 10, 1]),
    ],
)
def test_only_plain_numbers_stop_being_text(texts, cells):
    assert with_numbers([texts]) == [cells or texts]


def test_text_stays_text_and_other_values_keep_their_kind():
    row = ["=1+1", "#N/A", "@a", " two\nlines ", 2.5, True, datetime(2026, 3, 4, 5, 6), None, "end"]
    (cells,) = copied([row])
    assert [cell.value for cell in cells] == row
    assert "".join(cell.data_type for cell in cells) == "ssssnbdns"


def test_text_that_a_cell_cannot_hold_is_made_to_fit():
    (cells,) = copied([["a\x00b\x1f\uffff", "x" * 40_000, "😀" * 20_000]])
    assert [cell.value for cell in cells] == ["a\ufffdb\ufffd\ufffd", "x" * 32_767, "😀" * 16_383]


def test_more_columns_than_a_sheet_has_are_refused():
    with pytest.raises(AlphasheetError, match="16,384 columns"):
        copied([[1] * 16_385])
