"""The worksheet functions through xlwings' own `call_udf` and converters."""

import importlib
import math
from datetime import UTC
from decimal import Decimal

import numpy as np
import pytest

from alphasheet.formulas.fitting import MAX_TEXT, fitted
from alphasheet.formulas.table import FUNCTIONS, evaluate
from tests.hosts.windows import OMITTED, ComTime, error_cell, example_arguments, xlwings_on_windows

MODULE = "alphasheet.hosts.udfs"
AB = ((1.0, 2.0), (2.0, 1.0), (3.0, 4.0), (4.0, 3.0), (5.0, 5.0))  # r = 0.8, so alpha = 1.6 / 1.8
ALPHA = pytest.approx(8 / 9)
NAMED = (("Name", "Q1", "Q2"), *((name, *row) for name, row in zip("VWXYZ", AB, strict=True)))


@pytest.fixture(scope="module")
def call():
    with xlwings_on_windows():
        call_udf = importlib.import_module("xlwings.udfs").call_udf
        yield lambda name, *arguments: call_udf(MODULE, name, arguments)


def text_of(table):
    return " ".join(str(cell) for row in table for cell in row)


@pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)
def test_each_function_is_registered_with_its_help(call, function):
    registered = getattr(importlib.import_module(MODULE), function.name).__xlfunc__
    shown = [(a["name"], a["doc"], "optional" in a) for a in registered["args"] if not a["vba"]]
    assert shown == [(a.name, a.help, a.default is not None) for a in function.arguments]
    assert (registered["name"], registered["ret"]["doc"]) == (function.name, function.help)
    assert registered["category"] == "alphasheet"


@pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)
def test_each_example_gives_what_the_table_gives_in_types_that_com_can_pass(call, function):
    arguments = example_arguments(function)
    expected = evaluate(function.name, arguments)
    answer = call(function.name, *arguments, *[OMITTED] * (len(function.arguments) - len(arguments)))
    assert answer == (fitted(expected, 1, 1) if function.gives == "table" else [[expected]])
    assert {type(cell) for row in answer for cell in row} <= {float, int, str}


@pytest.mark.parametrize(
    "cells",
    [
        AB,
        NAMED,
        (NAMED, "Quiz 1", 4, 2),
        tuple((str(int(a)), Decimal(b)) for a, b in AB),
        (*AB, (None, ""), (error_cell(2042), "EX")),
        AB + ((None, None),) * 70_000,
    ],
    ids=["plain", "header and names", "placed", "text and currency", "kinds of blank", "long empty tail"],
)
def test_scores_are_read_however_they_are_stored(call, cells):
    assert call("SPARSE_ALPHA", cells) == [[ALPHA]]


def test_true_and_false_are_one_and_zero(call):
    truth = ((True, True), (True, True), (True, False), (False, False))
    r = 1 / math.sqrt(3)
    assert call("SPARSE_ALPHA", truth) == [[pytest.approx(2 * r / (1 + r))]]


@pytest.mark.parametrize(
    ("cell", "named"),
    [
        (error_cell(2000), "#NULL!"),
        (-2146826281, "#DIV/0!"),
        (error_cell(2015), "#VALUE!"),
        (error_cell(2023), "#REF!"),
        (error_cell(2029), "#NAME?"),
        (error_cell(2036), "#NUM!"),
        (-2146826243, "#SPILL!"),
        (-2146826238, "#CALC!"),
        (error_cell(2099), "#ERROR!"),
        (ComTime(2026, 3, 4, tzinfo=UTC), "(2026-03-04)"),
        ("seven", "seven"),
    ],
)
def test_a_cell_that_is_no_score_is_refused_at_its_real_address(call, cell, named):
    placed = ((*NAMED, ("U", 3.0, cell)), "Quiz 1", 4, 2)
    assert call("SPARSE_ALPHA", placed) == [["#VALUE!"]]
    reason = text_of(call("RELIABILITY", placed))
    assert "Quiz 1!D10" in reason and named in reason


@pytest.mark.parametrize(
    "cells", [((1.0, 2.0, 3.0),), (1.0, 2.0, 3.0), ((1.0,), (2.0,), (3.0,)), 3.0, None, "x"]
)
def test_one_row_one_column_or_one_cell_is_an_error(call, cells):
    assert call("SPARSE_ALPHA", cells) in ([["#NUM!"]], [["#VALUE!"]])


def test_omitted_and_empty_arguments_take_their_defaults(call):
    (scores, *_) = example_arguments(FUNCTIONS["SPARSE_ALPHA"])
    expected = call("SPARSE_ALPHA_CI", scores, 2000.0, 0.025, 0.0)
    assert len(expected) == 6
    assert call("SPARSE_ALPHA_CI", scores, OMITTED, None, (None, "Sheet1", 1, 9)) == expected


@pytest.mark.parametrize("resamples", [-5.0, 0.0, 2.5, 1e12, "many", error_cell(2007), AB, (AB, "S", 1, 1)])
def test_a_nonsensical_argument_is_an_error(call, resamples):
    assert call("EIGEN_RATIO_CI", AB, resamples) in ([["#NUM!"]], [["#VALUE!"]])


def test_a_number_may_come_from_a_cell(call):
    assert call("SPEARMAN_BROWN", (0.5, "Sheet1", 1, 1), 3) == [[pytest.approx(0.75)]]


def test_names_that_look_like_formulas_come_back_as_the_same_text(call):
    table = call("SPARSE_CORREL", (("=1+1", "@x"), *AB))
    assert table[0][1:] == ["=1+1", "@x"]


def test_a_fixed_array_is_filled_out_with_blanks(call):
    table = call("SPARSE_CORREL", NAMED, (4, 5))
    assert np.shape(table) == (4, 5)
    assert table[1][2:] == [pytest.approx(0.8), "", ""] and table[3] == [""] * 5


def test_a_long_item_name_is_cut_and_moves_no_row(call):
    table = call("SPARSE_CORREL", (("Q1", "Why? " * 80), *AB))
    assert np.shape(table) == (3, 3)
    assert len(table[0][2]) == len(table[2][0]) == MAX_TEXT


def test_a_long_finding_goes_on_in_the_next_row():
    finding = " ".join(f"word{n}" for n in range(100))
    table = fitted([[finding, ""], ["Alpha", 0.5], [finding, ""]], 1, 1)
    assert max(len(str(cell)) for row in table for cell in row) <= MAX_TEXT
    assert text_of(table).split() == [*finding.split(), "Alpha", "0.5", *finding.split()]
    assert {len(row) for row in table} == {2}
