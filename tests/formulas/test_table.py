import numpy as np
import pytest

import alphasheet as al
from alphasheet.formulas.function import CellError
from alphasheet.formulas.table import FUNCTIONS, evaluate
from tests.tables import A, B, C, invented, table

SCORES = [["Name", "a", "b", "c"], *([f"Pupil {i}", *row] for i, row in enumerate(table(A, B, C).tolist()))]


def test_help_fits_excels_function_wizard():
    texts = [part.help for function in FUNCTIONS.values() for part in (function, *function.arguments)]
    assert 0 < max(map(len, texts)) <= 255


def test_alpha_is_the_share_in_each_tail_and_the_level_is_labelled():
    x = invented(1)
    r = al.eigen_ratio_ci(x, 200, confidence=0.9, seed=3)
    labels, figures = zip(*evaluate("EIGEN_RATIO_CI", [x, 200.0, 0.05, "3"]), strict=True)
    assert labels[2:4] == ("90% low", "90% high")
    assert figures == (r.estimate, r.se, r.low, r.high, r.percentile_low, r.percentile_high)
    assert evaluate("SPARSE_ALPHA_CI", [x, None, ""])[2] == ["95% low", al.sparse_alpha_ci(x).low]


@pytest.mark.parametrize(
    ("name", "arguments", "code", "words"),
    [
        ("SPARSE_ALPHA_CI", [SCORES, "many"], "#VALUE!", 'B cannot be "many"'),
        ("SPARSE_ALPHA_CI", [SCORES, 2.5], "#VALUE!", 'B cannot be "2.5"'),
        ("SPARSE_ALPHA_CI", [SCORES, "#N/A"], "#VALUE!", "B cannot be"),
        ("SPARSE_ALPHA_CI", [SCORES, 2e6], "#VALUE!", "1,000,000"),
        ("SPARSE_ALPHA_CI", [SCORES, 200, 0.95], "#VALUE!", "share in each tail"),
        ("SPARSE_ALPHA", [3.0], "#NUM!", "two students"),
        ("SPARSE_ALPHA", [[1.0, 2.0, 3.0]], "#NUM!", "two students"),
        ("SPARSE_ALPHA", [None], "#NUM!", "no scores"),
        ("SPARSE_CORREL", [None], "#NUM!", "no scores"),
        ("PAIR_COUNTS", [None], "#NUM!", "no scores"),
        ("SPEARMAN_BROWN", [0.7], "#VALUE!", "factor is missing"),
        ("SPEARMAN_BROWN", [70, 2], "#VALUE!", "between -1 and 1"),
        ("SPEARMAN_BROWN", [-0.5, 4], "#NUM!", "negative"),
        ("ITEMS_NEEDED", [SCORES, 1], "#VALUE!", "between 0 and 1"),
        ("BOOKLET_DESIGN", [10, 2], "#VALUE!", "at least 3"),
    ],
)
def test_no_answer_is_a_cell_error_with_a_reason(name, arguments, code, words):
    error = evaluate(name, arguments)
    assert isinstance(error, CellError)
    assert error.code == code
    assert words in error.message


def test_a_request_that_would_freeze_the_sheet_points_to_the_command_line(monkeypatch):
    x = np.random.default_rng(0).random((3000, 100))
    assert "command line" in evaluate("EIGEN_RATIO_CI", [x, 1e6]).message
    monkeypatch.setattr("alphasheet.formulas.spills._MOST_SECONDS", 0.01)
    assert "command line" in evaluate("ITEM_ANALYSIS", [x]).message


def test_the_report_on_a_table_that_is_slow_to_resample_is_not_refused(monkeypatch):
    monkeypatch.setattr("alphasheet.formulas.spills._MOST_SECONDS", 0.5)
    x = np.random.default_rng(0).random((40, 150))
    x[::7, ::5] = x[1::5, 1::3] = np.nan
    assert "command line" in evaluate("SPARSE_ALPHA_CI", [x]).message
    assert ["Items", 150] in [row[:2] for row in evaluate("RELIABILITY", [x])]


def test_reliability_gives_the_reason_for_the_others_errors():
    rows = [*SCORES, ["Pupil X", 1, "oops", 2]]
    assert evaluate("RELIABILITY", [rows]) == [[evaluate("SPARSE_ALPHA", [rows]).message]]


@pytest.mark.parametrize(("seed", "row"), [(0, 6), (1, 7), (2, 7)])
def test_the_figures_keep_their_rows_whatever_is_found(seed, row):
    sound, faulty = invented(seed), invented(seed)
    faulty[:, 0] = 1 - faulty[:, 0]
    for scores in (sound, faulty):
        rows = evaluate("RELIABILITY", [scores])
        assert rows[row][:2] == ["Reliability", al.reliability(scores).estimate]
        said = {finding.worded("formula") for finding in al.analyze(scores).findings}
        assert said <= {cells[0] for cells in rows}


def test_students_line_up_with_the_range():
    rows = [["Quiz", None, None, None], *SCORES[:3], [None] * 4, *SCORES[3:], [None] * 4]
    k = al.student_scores(SCORES)["capability"].tolist()
    assert [cell for (cell,) in evaluate("CAPABILITY", [rows])] == ["", "Capability", *k[:2], "", *k[2:], ""]
    assert [row[1] for row in evaluate("STUDENT_SCORES", [rows])] == ["", "Score", 4, 6, "", 9, 12, 14, ""]


def test_the_matrices_are_labelled_and_blank_where_undefined():
    rows = table("1 2 3 4 1 2 3 4", "1 3 2 4 . . . .", ". . . . 2 1 4 3")
    assert evaluate("SPARSE_CORREL", [rows])[2] == ["Item 2", pytest.approx(0.8), 1, ""]
    assert evaluate("PAIR_COUNTS", [rows])[:2] == [["", "Item 1", "Item 2", "Item 3"], ["Item 1", 8, 4, 4]]


def test_items_are_reversed_by_name_from_text_or_cells():
    rows = table(A, B, C, "5 4 2 3 1")
    assert evaluate("ITEMS_TO_DROP", [rows])[2][0].startswith("Check the scoring of Item 4")
    for reverse in ("Item 4", 4.0, [["item 4"], [None]]):
        figures = {row[0]: row[1] for row in evaluate("RELIABILITY", [rows, reverse])}
        assert figures["Reliability"] == pytest.approx(0.903226, abs=1e-6)


def test_the_booklet_design_is_lopezs_table_4():
    header, *rows = evaluate("BOOKLET_DESIGN", [100, 5])
    assert header[2] == "Set 2 (items 21–40)"
    assert rows[4] == [5, "Yes", "", "", "", "Yes", 40]


def test_a_scattered_blank_earns_nothing_unless_it_is_said_to_be_missing():
    rng = np.random.default_rng(0)
    x = (rng.normal(size=(60, 1)) + rng.normal(size=(60, 12)) > 0) * 1.0
    x[rng.random(x.shape) < 0.2] = np.nan
    plain, missing, zero = (
        np.array(evaluate("STUDENT_SCORES", [x, None, blanks]))[:, 1] for blanks in (None, "Missing", "zero")
    )
    assert plain.tolist() == zero.tolist() == np.nansum(x, axis=1).tolist()
    assert missing.mean() == pytest.approx(12 * np.nanmean(x), abs=0.2)
    assert evaluate("STUDENT_SCORES", [x, None, "skip"]).code == "#VALUE!"


CLASS = (np.random.default_rng(1).normal(size=(30, 13)) @ np.r_[np.ones((1, 12)), np.eye(12)] > 0) * 1.0
NAMED = [["Name", *(f"Q{j}" for j in range(1, 13))], *([f"Pupil {i}", *row] for i, row in enumerate(CLASS))]


@pytest.mark.parametrize(
    ("cells", "warning"),
    [
        (np.r_[[np.arange(1, 13)], CLASS], "The first row counts up"),
        (np.c_[np.arange(1001, 1031), CLASS], "The first column counts up"),
        ([*NAMED, ["Target", *CLASS.mean(axis=0) + 0.013]], "Row 32 of the selection looks unlike"),
    ],
)
def test_reliability_first_names_what_is_in_the_range_and_may_be_no_score(cells, warning):
    assert warning in evaluate("RELIABILITY", [cells, None])[0][0]
    assert evaluate("RELIABILITY", [CLASS])[0][0].startswith("Reliability is")


def test_a_remedy_is_what_the_user_of_a_formula_can_do():
    ratings = 1 + CLASS.reshape(30, 4, 3).sum(axis=2)
    turned = np.where(np.arange(4) == 1, 5 - ratings, ratings)
    assert 'set the argument reverse to "Item 2"' in evaluate("RELIABILITY", [turned])[0][0]
    assert evaluate("TEST_RELIABILITY", [turned, "Item 2"]) == pytest.approx(al.cronbach_alpha(ratings))
    graded = [[*row, grade] for row, grade in zip(NAMED, ["Band", "U", *np.arange(29.0) % 9], strict=True)]
    assert "leave Band out of the range" in evaluate("RELIABILITY", [graded])[0][0]


def test_agreement_ends_with_the_raters_and_codes_that_it_read():
    codes = [["Rater A", "Rater B"], *[["yes", "yes"], ["no", "no"]] * 4, ["yse", "no"]]
    read = "Read: 9 units, rated by Rater A and Rater B. The codes are no, yes and yse."
    assert evaluate("AGREEMENT", [codes, None])[-1][0] == read
