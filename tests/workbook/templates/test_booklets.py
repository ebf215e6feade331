"""The booklets template: its plan, who gets what, and the filled-in workbook."""

import io
import json
from collections import Counter

import numpy as np
import openpyxl
import pytest

from alphasheet import cronbach_alpha, sparse_alpha
from alphasheet.cli import main
from alphasheet.workbook import style
from alphasheet.workbook.templates import template_bytes, write_template
from tests import libreoffice
from tests.workbook.templates.filling import (
    assert_agrees_with_core,
    assert_same_values,
    class_scores,
    close,
    fill,
)

SIZES = {"items": 11, "sets": 5, "students": 63}


def opened(**options):
    return openpyxl.load_workbook(io.BytesIO(template_bytes("booklets", **SIZES | options)), data_only=True)


def dealt(book):
    return [cell.value for cell in book["Scores"]["B"][1:]]


def given(book):
    rows = book["Scores"].iter_rows(min_row=2, min_col=3)
    return np.array([[not cell.fill.fgColor.rgb.endswith(style.GREY) for cell in row] for row in rows])


def row_of(book, label):
    return next(row for row in book["Plan"].iter_rows(values_only=True) if row[0] == label)


@pytest.fixture(scope="module")
def scores():
    return np.where(given(opened()), class_scores(SIZES["students"], SIZES["items"], seed=2), np.nan)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, scores):
    folder = tmp_path_factory.mktemp("booklets")
    empty = write_template("booklets", folder / "empty.xlsx", **SIZES)
    zeros = scores.copy()
    zeros[4] = np.nan_to_num(zeros[4])
    fill(empty, folder / "filled.xlsx", scores, top=2)
    fill(empty, folder / "zeros.xlsx", zeros, top=2)
    libreoffice.recalculate(sorted(folder.glob("*.xlsx")), folder)
    return folder


def test_the_ring_is_that_of_the_paper_and_is_dealt_evenly():
    book = opened(items=100)
    counts = Counter(dealt(book))
    assert counts.keys() == {"A+B", "B+C", "C+D", "D+E", "A+E"}
    assert sorted(counts.values()) == [12, 12, 13, 13, 13]
    assert row_of(book, "A+E")[1:8] == ("yes", None, None, None, "yes", 40, counts["A+E"])
    assert [cell.value for cell in book["Plan"]["A"]].count("Kept") == 3


def test_every_pair_of_sets_brings_every_pair_of_items_together():
    book = opened(pairing="pairs")
    assert len(set(dealt(book))) == 10
    assert (given(book).T @ given(book)).all()


def test_the_seed_decides_who_gets_what():
    assert dealt(opened(seed=3)) == dealt(opened(seed=3)) != dealt(opened(seed=4))


def test_the_items_outside_a_booklet_are_grey():
    book = opened()
    sets = np.array(list("AAABBCCDDEE"))
    assert given(book).tolist() == [np.isin(sets, name.split("+")).tolist() for name in dealt(book)]


def test_more_students_promise_more_precision():
    (_, r, alpha, low, high, as_taken, *_), many = (row_of(opened(students=n), "Good") for n in (63, 250))
    assert (r, alpha, as_taken) == close((0.3, 3.3 / 4, 4.4 * 0.3 / (1 + 3.4 * 0.3)))
    assert low < many[3] < alpha < many[4] < high


def test_a_plan_too_large_for_live_results_says_so():
    book = opened(items=101, students=10)
    assert book.sheetnames == ["Plan", "Scores"]
    assert "too large for live results" in row_of(book, "4. Read")[1]


def test_the_stored_values_are_what_the_formulas_give(folder):
    assert_same_values(
        *(libreoffice.values(folder / where / "empty.xlsx") for where in (".", "recalculated"))
    )


def test_filled_in_it_agrees_with_the_core(folder, scores):
    assert libreoffice.error_cells(folder / "recalculated" / "filled.xlsx") == []
    assert_agrees_with_core(libreoffice.values(folder / "recalculated" / "filled.xlsx")["Results"], scores)


def test_the_headline_is_the_reliability_of_a_booklet(folder, scores):
    results = libreoffice.values(folder / "recalculated" / "filled.xlsx")["Results"]
    length, alpha = np.isfinite(scores).sum(axis=1).mean(), cronbach_alpha(scores)
    share = length / scores.shape[1]
    # They differ in what they take for a pair of items that nobody had together.
    assert results["B4"] == pytest.approx(share * alpha / (1 + (share - 1) * alpha), abs=0.005)
    assert results["A2"].endswith(f"for the {length:.1f} items that a student had on average.")


def test_a_zero_in_a_grey_cell_gives_words_and_no_figure(folder):
    results = libreoffice.values(folder / "recalculated" / "zeros.xlsx")["Results"]
    assert results["A2"].startswith("Row 6 of the Scores sheet has a score in a grey cell")
    assert "B4" not in results


@pytest.mark.parametrize("saved_by", [".", "recalculated"])
def test_report_reads_it_as_it_is(folder, scores, capsys, saved_by):
    assert main(["report", str(folder / saved_by / "filled.xlsx"), "--json"]) == 0
    [table] = json.loads(capsys.readouterr().out)["tables"]
    assert (table["sheet"], table["n_cases"]) == ("Scores", 63)
    assert [item["name"] for item in table["items"]] == [f"Q{j}" for j in range(1, 12)]
    assert table["sparse_alpha"]["estimate"] == close(sparse_alpha(scores))
