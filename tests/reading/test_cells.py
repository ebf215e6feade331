"""The one rule for what a cell means."""

import datetime
import math
from decimal import Decimal

import numpy as np
import pytest

from alphasheet.reading.cells import CellRule, is_error_value, label, points_possible, tidy

SCORES = {
    "3": 3,
    " 2,5 ": 2.5,
    ".5": 0.5,
    "80%": 0.8,
    "80 %": 0.8,
    "1.00 / 2": 1,
    "0,5/1": 0.5,
    "−2": -2,
    "1e2": 100,
    "7½": 7.5,
    "１２": 12,
    "8 pts": 8,
    "1,234.5": 1234.5,
    "1.234,5": 1234.5,
    "0,125": 0.125,
    "1.250": 1.25,
    "TRUE": 1,
    "falsch": 0,
    "\ufeff4": 4,
}
MISSING = [
    "",
    " ",
    "-",
    "–",
    ".",
    "#N/A",
    "na",
    "N.A.",
    "EX",
    "Abs.",
    "ＥＸ",
    "Needs  Grading",
    "-- / 2",
    "excuse\u0301",
    "Bewertung notwendig",
    None,
    math.nan,
]
REFUSED = [
    "seven",
    "A",
    "3?",
    "1_000",
    "inf",
    "1e999",
    "1,250",
    "2025-03-10",
    "3/4/2025",
    "#DIV/0!",
    "=A1",
    math.inf,
    10**400,
    datetime.date(2025, 3, 4),
]


@pytest.mark.parametrize(
    ("cell", "score"), [*SCORES.items(), (True, 1), (Decimal("2.5"), 2.5), (np.int8(3), 3)]
)
def test_a_number_is_a_score_however_it_is_stored(cell, score):
    assert CellRule().read(cell) == pytest.approx(score)


@pytest.mark.parametrize("cell", MISSING)
def test_blanks_and_the_usual_marks_are_missing(cell):
    assert math.isnan(CellRule().read(cell))


@pytest.mark.parametrize("cell", REFUSED)
def test_anything_else_is_refused_with_its_address(cell):
    assert CellRule().read(cell) is None
    assert CellRule().why_refused(cell, "Quiz!D7").startswith("Quiz!D7 ")


@pytest.mark.parametrize(
    ("other", "comma", "point"), [("2,5", 1.25, 1250), ("2.5", 1250, 1.25), ("3", None, 1.25)]
)
def test_the_other_cells_settle_the_decimal_mark(other, comma, point):
    rule = CellRule.for_columns([["1,250", "1.250"], [other]])
    assert (rule.read("1,250"), rule.read("1.250")) == (comma, point)


def test_further_marks_cover_text_and_numbers():
    rule = CellRule(extra_marks=frozenset(map(tidy, ["99", "Away"])))
    one, refused, *missing = rule.read_all([1, "x", 99.0, "99", "away", "EX", None])
    assert (one, refused) == (1, None)
    assert np.isnan(missing).all()


@pytest.mark.parametrize("rule", [CellRule(), CellRule(","), CellRule("."), CellRule(None, frozenset({"7"}))])
def test_reading_many_cells_agrees_with_reading_each(rule):
    for odd in [*SCORES, *MISSING, *REFUSED, "1-2", "e", "1.2.3"]:
        for cells in (["7", "1.500", "-0.25", odd], [7.0, 1.5, odd]):
            np.testing.assert_equal(rule.read_all(cells), [rule.read(cell) for cell in cells])


def test_errors_are_known_in_any_language():
    assert all(map(is_error_value, ["#DIV/0!", "#NAME?", "#¡VALOR!", "#ЗНАЧ!", "Err:502"]))
    assert not any(map(is_error_value, ["#N/A", "#431827", "#why?"]))


def test_labels():
    assert [label(cell) for cell in (7.0, None, " a ", datetime.datetime(2025, 3, 4))] == [
        "7",
        "",
        "a",
        "2025-03-04",
    ]
    assert tidy("U\u0308bung\xa0 １") == "übung 1"
    assert [points_possible(cell) for cell in ("1,00 / 2,5", "3", 3)] == [2.5, None, None]
