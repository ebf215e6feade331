import datetime

import numpy as np
import pandas as pd
import pytest

import alphasheet as al
from alphasheet.reading.ranges import Range, as_scores
from benchmarks.simulate import Bank

ROWS = [[1, 2, None], [2, 1, 2], [3, 4, 2], [4, 3, 5], [5, None, 4], [None, 5, 4]]
HEADER = ["Q1", "Q2", "Q3"]
NAMED = [[f"Pupil {i}", *row] for i, row in enumerate(ROWS)]
NUMBERED = [[9000 + i, *row] for i, row in enumerate(ROWS)]
FRAME = pd.DataFrame(ROWS, columns=HEADER)

SAME_SCORES = {
    "rows": ROWS,
    "ragged rows": [[1, 2], *ROWS[1:]],
    "an array": np.array(ROWS, dtype=float),
    "an array of objects": np.array([HEADER, *ROWS], dtype=object),
    "a masked array": np.ma.masked_equal(np.nan_to_num(np.array(ROWS, dtype=float), nan=-9), -9),
    "a header": [HEADER, *ROWS],
    "names": NAMED,
    "both": [["Name", *HEADER], *NAMED],
    "an empty corner": [[None, *HEADER], *NAMED],
    "numbered items": [["Student", 1, 2, 3], *NAMED],
    "numbered items and an empty corner": [[None, 1, 2, 3], *NAMED],
    "dated items": [[datetime.datetime(2026, 3, day) for day in (1, 2, 3)], *ROWS],
    "ids": [["Student ID", *HEADER], *NUMBERED],
    "ids and names": [["Matrikel", "Name", *HEADER], *([70 + i, *row] for i, row in enumerate(NAMED))],
    "names and booklets": [["Name", "Booklet", *HEADER], *([row[0], 1, *row[1:]] for row in NAMED)],
    "whole rows": [[None, None, *row, None] for row in [["Name", *HEADER], *NAMED]],
    "a title": [["Quiz 1", None, None], [None] * 3, HEADER, *ROWS],
    "a total": [[*HEADER, "Total"], *([*row, sum(filter(None, row))] for row in ROWS)],
    "whole columns": [*([*row, None] for row in [HEADER, *ROWS]), *[[None] * 4] * 5000],
    "text": [["1", "2,0", "abs"], *([str(cell or "#N/A") for cell in row] for row in ROWS[1:])],
    "a frame": FRAME,
    "a nullable frame": FRAME.astype("Int64"),
    "a frame of text": FRAME.astype("string"),
    "a frame with names": pd.DataFrame(NAMED, columns=["Who", *HEADER]),
    "a frame with ids": pd.DataFrame(NUMBERED, columns=["id", *HEADER]),
    "a frame whose header was not read": pd.DataFrame([HEADER, *ROWS]),
}


@pytest.mark.parametrize("form", SAME_SCORES)
def test_the_scores_are_the_same_with(form):
    np.testing.assert_array_equal(as_scores(SAME_SCORES[form]).values, np.array(ROWS, dtype=float))


def test_labels_and_marks_are_kept():
    scores = as_scores([["Name", "Q", "Q", None], ["Pupil A", 1, "EX", 2], ["Pupil B", 2, 3, "EX"]])
    assert (scores.items, list(scores.cases)) == (("Q", "Q (2)", "Item 3"), ["Pupil A", "Pupil B"])
    assert scores.marks == {"EX": 2}


def test_a_first_student_who_scored_1_2_3_4_is_no_header():
    assert len(as_scores([[f"Case {i}", *range(i, i + 4)] for i in range(1, 5)]).values) == 4


def test_bare_numbers_have_no_header_and_no_row_of_sums():
    for rows in (
        [[1, 2, 3, 4], [0, 1, 1, 0], [1, 1, 0, 0]],
        [*RATINGS.tolist(), RATINGS.sum(axis=0).tolist()],
    ):
        assert as_scores(rows).values.tolist() == rows


def test_an_item_called_total_that_is_no_sum_stays():
    assert as_scores([["Q1", "Q2", "Total"], *ROWS]).items == ("Q1", "Q2", "Total")


@pytest.mark.parametrize("cell", ["seven", "#DIV/0!", datetime.datetime(2026, 3, 4), float("inf"), "1,500"])
@pytest.mark.parametrize(("i", "j", "place"), [(0, 0, "C5"), (0, 2, "E5"), (3, 0, "C8"), (5, 1, "D10")])
def test_anything_else_among_the_scores_is_refused_with_its_address(cell, i, j, place):
    rows = [list(row) for row in ROWS]
    rows[i][j] = cell
    with pytest.raises(al.AlphasheetError, match=f"Quiz 1!{place} "):
        as_scores(Range(rows, "Quiz 1", top=4, left=2))


@pytest.mark.parametrize(
    "data", [None, 3, "scores", [1, 2, 3], np.zeros(4), np.zeros((2, 2, 2)), [[[1], [2]]] * 2, [], [[]]]
)
def test_what_is_no_table_is_refused(data):
    with pytest.raises(al.AlphasheetError):
        al.sparse_alpha(data)


@pytest.mark.parametrize(
    ("shape", "limit"), [((3, 2001), "2,000"), ((1_048_577, 2), "1,048,576"), ((50_001, 1000), "50,000,000")]
)
def test_past_a_limit_the_refusal_names_it(shape, limit):
    with pytest.raises(al.AlphasheetError, match=f"limit is {limit}"):
        al.sparse_alpha(np.broadcast_to(1.0, shape))


RATINGS = Bank.of("rating", 5).scores(24, np.random.default_rng(0))
BODY = [[f"Pupil {chr(65 + i)}", *row] for i, row in enumerate(RATINGS.tolist())]
NAMES = ["Name", "Q1", "Q2", "Q3", "Q4", "Q5"]


def beside(heads, figures, at=6):
    """The class with further columns, whose cells are made from each student's scores."""
    rows = [(NAMES, heads), *((row, figures(i, row[1:])) for i, row in enumerate(BODY))]
    return [[*row[:at], *extra, *row[at:]] for row, extra in rows]


SELECTIONS = {
    "numbered items under any corner": [["Ученик", 1, 2, 3, 4, 5], *BODY],
    "years for items": [[None, 2019, 2020, 2022, 2023, 2026], *BODY],
    "a mixed header": [["Nom", 1, "2a", "2b", 3, 4], *BODY],
    "the points possible": [NAMES, ["Points possible", 5, 5, 5, 5, 5], *BODY],
    "an average row": [NAMES, *BODY, ["Class average", *RATINGS.mean(axis=0)]],
    "a total and a percentage": beside(["Total", "%"], lambda i, x: [sum(x), round(4 * sum(x))]),
    "an average": beside(["Average"], lambda i, x: [round(np.mean(x), 1)]),
    "the total first": beside(["Summe"], lambda i, x: [sum(x)], at=1),
    "large ids": beside(["Matrikel"], lambda i, x: [40_000 + 7 * i**2], at=1),
    "a running number": [row[1:] for row in beside([None], lambda i, x: [i + 1], at=1)],
}


@pytest.mark.parametrize("form", SELECTIONS)
def test_only_the_scores_are_taken_from_a_selection_with(form):
    values = as_scores(SELECTIONS[form]).values
    np.testing.assert_array_equal(values[~np.isnan(values).all(axis=1)], RATINGS)


def test_what_was_left_out_is_said():
    assert [each.text for each in as_scores(SELECTIONS["a total and a percentage"]).findings] == [
        "Left out as facts about the respondents: Name.",
        "Left out as totals, or other figures worked out from the scores: Total and %.",
    ]


def test_a_missing_mark_in_the_corner_is_no_header():
    np.testing.assert_array_equal(as_scores([[".", 2, 3], [1, 2, 2]]).values, [[np.nan, 2, 3], [1, 2, 2]])


def test_a_first_item_of_words_is_refused_and_not_taken_for_names():
    with pytest.raises(al.AlphasheetError, match=r'B2 .* holds "maybe"'):
        as_scores(beside(["Q0"], lambda i, x: ["maybe"], at=1))


def test_no_two_items_have_one_name():
    assert as_scores([["a", "a", "a (2)"], *ROWS]).items == ("a", "a (2)", "a (2) (2)")


def test_a_selection_is_not_turned_on_a_mere_doubt():
    topics = [f"Topic{letter}" for letter in "abcdefghijklmn"]
    rows = [["Name", *topics], *([name, *RATINGS[:14, j]] for j, name in enumerate(["Al", "Bo", "Cy", "Di"]))]
    scores = as_scores(rows)
    assert list(scores.items) == topics and "orientation" in [each.code for each in scores.findings]


def test_a_range_is_read_again_when_a_cell_changes():
    rows = [list(row) for row in (NAMES, *BODY)]
    assert as_scores(Range(rows)).values[0, 0] == RATINGS[0, 0]
    rows[1][1] = 2.5
    assert as_scores(Range(rows)).values[0, 0] == 2.5


def test_a_frames_index_may_label_a_row_of_maxima_and_one_of_averages():
    values = np.random.default_rng(0).integers(0, 10, (20, 4)).astype(float)
    names = ["Maximum", *(f"Pupil {chr(65 + i)}x" for i in range(20)), "Average"]
    frame = pd.DataFrame([[10] * 4, *values, values.mean(axis=0)], names, ["Q1", "Q2", "Q3", "Q4"])
    assert as_scores(frame).values.tolist() == values.tolist()


def test_a_lettered_question_that_is_worth_0_earns_nothing():
    answers = [
        [f"Pupil {chr(65 + i)}x", *letters] for i, letters in enumerate(["ABC", "ABD", "BBC", "CAC", "ADA"])
    ]
    scores = as_scores([["Name", "Q1", "Q2", "Q3"], ["Key", *"ABC"], ["Maximum", 2, 0, 1], *answers])
    assert scores.values.sum(axis=1).tolist() == [3, 2, 1, 1, 2]
