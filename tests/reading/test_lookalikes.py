"""Rows, columns and sheets that look like scores and are not, and the other way round."""

import numpy as np
import pytest

from alphasheet.reading.sheets import Sheet
from tests.reading.invented import (
    asked,
    cells,
    confirmed,
    find_tables,
    holds,
    marks,
    names,
    notes,
    refused,
    scores,
)

N = 40
PEOPLE = names(N)
TENS = marks(N, [10] * 6, seed=3)
TOTAL = TENS.sum(axis=1)
ITEMS = [f"Q{j}" for j in range(1, 7)]
TOPICS = ["Algebra", "Poster", "Graphs", "Poetry", "Vocabulary", "Reading"]
TALLY = np.empty(N)
TALLY[TOTAL.argsort()] = [0, 3, 1, 2, 2, 1, 3, 0] * 5  # even over weak and strong students


def table(*columns):
    """From pairs of a heading and its cells."""
    rows = zip(*(np.asarray(column, object).tolist() for _, column in columns), strict=True)
    return [[name for name, _ in columns], *map(list, rows)]


def sheet(*after, items=ITEMS, people=PEOPLE):
    return table(("Name", people), *zip(items, TENS.T, strict=True), *after)


def turned(rows):
    return [list(column) for column in zip(*rows, strict=True)]


@pytest.mark.parametrize("items", [ITEMS, TOPICS])
def test_a_tally_that_the_total_leaves_out_is_proposed_as_no_item(items):
    rows = sheet(("Merits", TALLY), ("Total", TOTAL), items=items)
    holds(confirmed(rows, "whether Merits is an item"), TENS, items)


def test_a_tally_beside_a_series_is_asked_about():
    with refused("6 items.*whether Merits is an item.*--yes.*7 items.*--include=Merits"):
        asked(sheet(("Merits", TALLY)))


def test_a_column_is_never_left_out_for_disagreeing_with_the_rest():
    holds(confirmed(sheet(("Merits", TALLY), items=TOPICS), "count them"), np.column_stack([TENS, TALLY]))


def test_an_unrelated_column_that_the_total_adds_is_an_item():
    holds(scores(sheet(("Diagram", TALLY), ("Total", TOTAL + TALLY))), np.column_stack([TENS, TALLY]))


def test_criteria_named_like_facts_are_items_when_the_total_adds_them():
    items = ["Number", "Algebra", "Graphs", "Poetry", "Code", "Comments"]
    holds(scores(sheet(("Total", TOTAL), items=items)), TENS, items)


def test_a_custom_column_without_points_possible_is_no_item():
    rows = table(("Student", PEOPLE), ("Lab bench", 3 * TALLY), *zip(ITEMS, TENS.T, strict=True))
    holds(scores([rows[0], ["Points Possible", None, *[10] * 6], *rows[1:]]), TENS, ITEMS)


def test_feedback_and_letters_beside_each_mark_are_no_items():
    columns = [("Name", PEOPLE)]
    for topic, column in zip(TOPICS, TENS.T, strict=True):
        columns += [
            (f"{topic} (Real)", column),
            (f"{topic} (Letter)", ["FDCBAA"[int(mark // 2)] for mark in column]),
            (f"{topic} (Feedback)", ["Good", None, "Excellent", "Poor"] * 10),
        ]
    holds(scores(table(*columns)), TENS, [f"{topic} (Real)" for topic in TOPICS])


def test_the_test_student_is_known_without_a_name():
    logins = [f"user{i}" for i in range(N)]
    rows = table(("SIS User ID", range(41_000, 41_000 + 7 * N, 7)), ("SIS Login ID", logins))
    rows = [left + right[1:] for left, right in zip(rows, sheet(), strict=True)]
    holds(scores([*rows, [None, "ab12" * 10, 10, 3, 4, 5, 6, 7]]), TENS)


def test_the_mean_of_each_group_is_no_student():
    rows = sheet()
    first, second = ([f"Kikundi {i}", *TENS[i : i + 20].mean(axis=0).round(2).tolist()] for i in (0, 20))
    holds(scores([*rows[:21], first, *rows[21:], second]), TENS)


def test_weights_over_the_maxima_are_no_student():
    header, *body = sheet()
    holds(scores([header, ["Uzito", 3, 1, 1, 3, 2, 2], ["Max points", *[10] * 6], *body]), TENS)


@pytest.mark.parametrize("at", [1, N + 1])
def test_full_marks_without_a_total_are_the_maxima_in_any_words(at):
    rows = sheet(("Jumla", TOTAL))
    rows.insert(at, ["Alama Kamili", *[10] * 6, None])
    holds(scores(rows), TENS)


def test_a_student_with_full_marks_and_a_total_stays():
    rows = [*sheet(("Jumla", TOTAL)), ["Bado Feki", *[10] * 6, 60]]
    holds(scores(rows), np.vstack([TENS, [10] * 6]))


def test_the_rank_in_a_small_class_is_no_item():
    total = TOTAL[:9]
    ranks = [1 + int((total > own).sum()) for own in total]
    rows = table(
        ("Jina", PEOPLE[:9]), *zip(ITEMS, TENS[:9].T, strict=True), ("Jumla", total), ("Nafasi", ranks)
    )
    holds(scores(rows), TENS[:9], ITEMS)


def test_items_in_rows_are_named_by_the_column_that_tells_them_apart():
    units = ["Unit", "Wiki", "Wiki", "Wiki", "Mwezi", "Mwezi", "Mwezi"]
    rows = turned(sheet())
    rows[0][0] = "Item"
    holds(scores([[unit, *row] for unit, row in zip(units, rows, strict=True)]), TENS, ITEMS)


def test_grades_under_items_in_rows_begin_no_new_table():
    grades = ["FDCBAAA"[int(total // 10)] for total in TOTAL]
    ranks = [1 + int((own < TOTAL).sum()) for own in TOTAL]
    holds(scores(turned(sheet(("Total", TOTAL), ("Daraja", grades), ("Nafasi", ranks)))), TENS, ITEMS)


@pytest.mark.parametrize(
    "rows",
    [
        [["Darasa", *ITEMS], *([f"8{c}", *TENS[i::3].mean(axis=0).tolist()] for i, c in enumerate("abc"))],
        [
            ["Swali", "Wastani", "Tofauti"],
            *([q, x.mean(), x.std()] for q, x in zip(ITEMS, TENS.T, strict=True)),
        ],
        [["Band", "Lo", "Hi"], *([band, 90 - 10 * i, 99 - 10 * i] for i, band in enumerate("ABCDF"))],
    ],
)
def test_a_sheet_of_figures_or_boundaries_is_no_table_of_scores(rows):
    (found,) = find_tables([Sheet("Marks", sheet()), Sheet("More", rows)])
    assert found.sheet == "Marks"
    assert "More" in notes(found)[-1]


def test_initials_of_agreement_are_scored():
    points = np.clip(TENS // 2, 1, 5)
    rows = [ITEMS, *([["SD", "D", "N", "A", "SA"][int(point) - 1] for point in row] for row in points)]
    holds(scores(rows), points)


RIGHT = TENS > 3
KEY = list("CADBBC")
LETTERS = [["Name", *ITEMS]] + [
    [name, *(key if right else "E" for key, right in zip(KEY, row, strict=True))]
    for name, row in zip(PEOPLE, cells(RIGHT), strict=True)
]


def test_a_key_under_an_unknown_word_is_found():
    holds(scores([LETTERS[0], ["Jibu", *KEY], *LETTERS[1:]]), RIGHT)
    holds(scores([*LETTERS, [], ["Jibu sahihi", *KEY]]), RIGHT)


def test_a_key_on_another_sheet_is_known_by_its_heading():
    key = [["Item", "Correct answer"], *map(list, enumerate(KEY, 1))]
    (found,) = find_tables([Sheet("Sheet1", LETTERS), Sheet("Sheet2", key)])
    holds(found, RIGHT)


def test_a_mark_that_awaits_grading_is_no_score():
    rows, expected = sheet(), TENS.copy()
    rows[5][2], expected[4, 1] = "Needs Grading(8.00)", np.nan
    holds(scores(rows), expected)


def test_attendance_that_is_marked_like_the_rest_is_an_item():
    items = ["Attendance", *TOPICS[1:]]
    holds(scores(sheet(items=items)), TENS, items)


def test_a_register_beside_the_marks_is_asked_about_and_left_out_once_told():
    days = [(f"{day}/03/2025", (TALLY + day) % 3 // 2) for day in range(10, 18)]
    with refused("whether 10/03/2025"):
        asked(sheet(*days))
    holds(asked(sheet(*days), items="Q1:Q6"), TENS, ITEMS)


def test_a_constant_beside_the_items_is_not_taken_in_by_their_total():
    rows = table(("Name", PEOPLE), ("attempt", [1] * N), *zip(ITEMS, TENS.T, strict=True), ("Sum", TOTAL + 1))
    holds(asked(rows), TENS, ITEMS)


def test_an_address_under_any_heading_tells_repeat_attempts():
    rows = sheet(("Barua", [f"s{i % 37}@example.org" for i in range(N)]), people=[*PEOPLE[:37], *PEOPLE[:3]])
    with refused("Row 2 and row 39 of Marks are the same student"):
        asked(rows)


def test_students_in_columns_beside_a_column_of_right_answers():
    rows = [["correct", *KEY], *([f"b09a{1000 + i}0", *row[1:]] for i, row in enumerate(LETTERS[1:]))]
    holds(asked(turned(rows)), RIGHT)


def test_only_kahoots_summary_is_read_of_its_many_sheets():
    (found,) = find_tables([Sheet("1 Quiz", sheet()), Sheet("Kahoot! Summary", sheet())])
    assert found.sheet == "Kahoot! Summary"
