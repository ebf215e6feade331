"""Hand-kept sheets: which cells are the scores."""

import datetime

import numpy as np
import pytest

from alphasheet.errors import AlphasheetError
from alphasheet.reading.sheets import Sheet
from tests.reading.invented import (
    asked,
    cells,
    find_tables,
    holds,
    marks,
    names,
    notes,
    random_layout,
    refused,
    scores,
    tables,
)

N = 24
PEOPLE = names(N)
TENS = marks(N, [10] * 6, gaps=0.04)
FULL = marks(N, [10] * 6, seed=1)
ITEMS = [f"Q{j}" for j in range(1, 7)]
A, B, C = [1, 2, 3, 4, 5], [2, 1, 4, 3, 5], [1, 3, 2, 5, 4]
_ = np.nan


def sheet(values=TENS, items=ITEMS, people=PEOPLE, **more):
    """Names, items, and then a column for each keyword."""
    return [["Name", *items, *more]] + [
        [people[i], *row, *(column[i] for column in more.values())] for i, row in enumerate(cells(values))
    ]


@pytest.mark.parametrize("seed", [*range(250), 6236, 6398, 11268, 22065])
def test_a_random_layout_gives_back_its_scores(seed):
    layout = random_layout(seed)
    holds(scores(layout.rows), layout.values, layout.items)


@pytest.mark.parametrize(
    "header", [None, ["Item1", "Item2", "Item3", "Item4"], list("ABCD"), ["red", "green", "blue", "grey"]]
)
@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize(
    "columns",
    [
        [[1, 2, 3, 4, 5, _], [2, 1, 4, 3, _, 5], [_, 2, 2, 5, 4, 4]],
        [[2, 2, 2, 1, 4, 5], [1, 3, 4, 1, 4, 5], [2, 3, 5, _, _, _]],
        [[1, 2, 3, 4, 1, 2, 3, 4], [1, 3, 2, 4, _, _, _, _], [_, _, _, _, 2, 1, 4, 3]],
        [A, B, [3] * 5],
        [A, B, [5, 3, 4, 1, 2]],
        [A, B, C, [5, 4, 2, 3, 1]],
        [A, A, A],
        [[1, 2, 3, 4], [4, 3, 2, 1]],
        [[1, 2, 3, _, _, _, 1, 2, 3], [3, 2, 1, 1, 2, 3, _, _, _], [_, _, _, 3, 2, 1, 3, 1, 2]],
        [[1, 2, 3, 4], [2, 3, 4, 5], [3, 4, 5, 6], [4, 5, 6, 7]],
        [[1, 2, 3, 4], [2, 3, 4, 5], [3, 4, 5, 6], [_, 5, 6, 7]],
        [range(1, 21), range(2, 22), range(3, 23), range(4, 24)],
        [np.add(A, 1e9), np.add(B, 1e9), np.add(C, 1e9)],
        [np.multiply(A, 1e-9), np.multiply(B, 1e-9), np.multiply(C, 1e-9)],
    ],
)
def test_in_a_tiny_table_no_item_is_taken_for_an_id_or_a_total(columns, named, header):
    values = np.array(columns, float).T
    rows = [[f"Case {i + 1}"] * named + row for i, row in enumerate(cells(values))]
    holds(scores([[None] * named + header[: len(columns)], *rows] if header else rows), values)


@pytest.mark.parametrize("total", ["Total", "Jumla"])
def test_lopez_table_1_loses_only_its_total(total):
    values = np.add.outer(range(4), range(1, 5))
    rows = [[None, "Item1", "Item2", "Item3", "Item4", total]] + [
        [f"Case {i + 1}", *row, sum(row)] for i, row in enumerate(values.tolist())
    ]
    holds(scores(rows), values)


def test_an_extra_row_above_points_possible():
    rows = [
        ["Student", "ID", "X (1)", "Y (2)"],
        [None, None, "Manual Posting", None],
        ["Points Possible", None, 5, 5],
    ]
    found = scores(rows + [[PEOPLE[i], 11 + i, A[i], B[i]] for i in range(5)])
    holds(found, np.transpose([A, B]), ["X (1)", "Y (2)"])
    assert found.maxima.tolist() == [5, 5]


def test_final_exam_is_an_item_and_final_score_is_not():
    rows = [
        ["Student", "Quiz (1)", "Final Exam (2)", "Final Score"],
        ["Points Possible", 5, 5, "(read only)"],
    ]
    holds(
        scores(rows + [[PEOPLE[i], A[i], B[i], 10 * (A[i] + B[i])] for i in range(5)]), np.transpose([A, B])
    )


@pytest.mark.parametrize("seed", range(40))
def test_a_grid_of_numbers_with_no_header_is_all_scores(seed):
    rng = np.random.default_rng(seed)
    n, k = rng.integers(5, 60), rng.integers(2, 12)
    values = marks(n, [rng.choice([1, 4, 10, 100])] * k, seed, gaps=rng.choice([0, 0.1]))
    if seed % 2:
        values = values[np.argsort(-np.nansum(values, axis=1))]
    holds(scores(cells(values)), values)


SUMS = FULL.sum(axis=1)


@pytest.mark.parametrize(
    "column",
    [
        SUMS,
        np.where(np.arange(N) % 11 == 0, SUMS + 2, SUMS),
        (FULL @ [0.1, 0.1, 0.1, 0.2, 0.2, 0.3]).round(1),
        SUMS - FULL.min(axis=1),
        FULL[:, 2:5].sum(axis=1),
        (FULL[:, 0] + (10 - FULL[:, 2]) + FULL[:, 4]) / 3,
        np.argsort(np.argsort(-SUMS)) + 1,
        ((SUMS - SUMS.mean()) / SUMS.std()).round(2),
        np.digitize(SUMS, [25, 32, 38, 44]),
        [f"{100 * total / 60:.0f}%" for total in SUMS],
    ],
    ids=[
        "sum",
        "miscounted",
        "weighted",
        "lowest-dropped",
        "subtotal",
        "reversed-scale",
        "rank",
        "z",
        "grade",
        "percent",
    ],
)
def test_a_figure_worked_out_from_the_items_is_no_item_whatever_its_name(column):
    holds(scores(sheet(FULL, Xyz=np.asarray(column).tolist())), FULL, ITEMS)


def test_subtotals_are_found_among_more_items_than_students():
    values = marks(12, [1] * 30)
    parts = {
        name: values[:, at : at + 10].sum(axis=1).tolist()
        for name, at in (("Alpha", 0), ("Beta", 10), ("Gamma", 20))
    }
    holds(scores(sheet(values, [f"Q{j}" for j in range(30)], **parts)), values)


@pytest.mark.parametrize(
    "items",
    [
        [f"Note {j}" for j in range(1, 7)],
        [f"Test {j} total" for j in range(1, 7)],
        ["Mean", "Median", "Mode", "Percentage", "Range", "Final"],
        [datetime.date(2025, 3, d) for d in range(1, 7)],
        [1.1, 1.2, 2.1, 2.2, 3.1, 3.2],
        [2019, 2020, 2021, 2022, 2023, 2024],
        list("ABCDEF"),
    ],
)
def test_items_may_have_any_names(items):
    holds(scores(sheet(items=items)), TENS, map(str, items))


@pytest.mark.parametrize(
    "column",
    [[14, 15, 15, 16] * 6, [2009, 2010] * 12, [7] * 12 + [8] * 12, [2025] * N],
    ids=["age", "born", "class", "year"],
)
def test_a_fact_under_an_unknown_name_is_no_item(column):
    rows = [[row[0], fact, *row[1:]] for row, fact in zip(sheet(), ["Xyz", *column], strict=True)]
    holds(scores(rows), TENS, ITEMS)


def test_figures_under_the_table_are_no_students_whatever_their_names():
    figures = [
        np.nanmax(TENS, 0),
        np.nanmin(TENS, 0),
        np.nanmean(TENS, 0).round(1),
        np.nanmedian(TENS, 0),
        np.nanstd(TENS, 0, ddof=1).round(2),
        np.nansum(TENS, 0),
    ]
    holds(
        scores(sheet() + [[name, *row] for name, row in zip(names(6, 9), cells(figures), strict=True)]), TENS
    )


def test_students_named_like_figures_are_students():
    people = ["Max", "Key", *(name.split()[0] for name in PEOPLE[: N - 5]), "Tom Sum", "Mark", "Min"]
    holds(scores(sheet(people=people)), TENS)


def test_a_comment_does_not_make_a_student_an_average():
    rows = sheet(Comment=["Average", "Total effort", *(f"Above average in {name}" for name in PEOPLE)])
    holds(scores(rows), TENS)
    holds(
        scores(
            [
                [number, *row[1:]]
                for number, row in zip(["ID", *range(50_001, 50_000 + 3 * N, 3)], rows, strict=True)
            ]
        ),
        TENS,
    )


def test_classes_under_one_header_are_one_table():
    rows = sheet()
    rows[13:13] = [["Class A average", *np.nanmean(TENS[:12], axis=0)], [], ["Class B"]]
    rows[1:1] = [["Class A"]]
    holds(scores(rows), TENS)


def test_a_header_repeated_for_the_next_page_starts_no_table():
    rows = sheet()
    holds(scores([*rows[:13], rows[0], *rows[13:]]), TENS)


@pytest.mark.parametrize("items", [ITEMS, [1, 2, 3, 4, 5, 6]])
def test_tables_under_one_another(items):
    rows = [
        ["Class A"],
        *sheet(items=items),
        ["Average", *np.nanmean(TENS, 0)],
        [],
        ["Class B"],
        *sheet(FULL[:, :3], items[:3], names(N, 5)),
    ]
    first, second = tables(rows)
    holds(first, TENS)
    holds(second, FULL[:, :3])
    assert (first.title, second.title, str(second.area)) == ("Class A", "Class B", "B31:D54")


@pytest.mark.parametrize("gap", [[None], []])
def test_tables_side_by_side(gap):
    first, second = tables(
        [left + gap + right for left, right in zip(sheet(), sheet(FULL, people=names(N, 5)), strict=True)]
    )
    holds(first, TENS)
    holds(second, FULL)


def test_an_empty_column_between_parts_does_not_split_the_table():
    (table,) = tables([[*row[:4], None, *row[4:]] for row in sheet()])
    holds(table, TENS)
    assert table.area is None


@pytest.mark.parametrize("top", [0, 4])
def test_grade_boundaries_beside_and_under_the_table_are_no_scores(top):
    boundaries = [
        ["From", "To", "Grade"],
        [0, 39, "F"],
        [40, 54, "D"],
        [55, 69, "C"],
        [70, 84, "B"],
        [85, 100, "A"],
    ]
    rows = sheet()
    for row, more in zip(rows[top:], boundaries, strict=False):
        row += [None, *more]
    holds(scores([*rows, [], *boundaries]), TENS)


def test_figures_jotted_under_the_table_are_no_students():
    holds(scores([*sheet(), [], ["Pass mark", 30], ["Reliability", 0.81]]), TENS)


def test_repeated_names_take_the_heading_above_them():
    found = scores([[None, "Q1", None, None, "Q2", None, None], *sheet(items=list("abcabc"))])
    holds(found, TENS, ["Q1 a", "Q1 b", "Q1 c", "Q2 a", "Q2 b", "Q2 c"])


@pytest.mark.parametrize("above", [False, True])
def test_the_row_of_maxima_may_stand_above_the_header(above):
    rows = sheet()
    rows.insert(0 if above else 1, ["Out of", *[10] * 6])
    found = scores(rows)
    holds(found, TENS, ITEMS)
    assert found.maxima.tolist() == [10] * 6


@pytest.mark.parametrize(
    ("corner", "people", "items"),
    [
        (None, [name.split()[0] for name in PEOPLE], ITEMS),
        (None, PEOPLE, ["Algebra", "Graphs", "Area", "Ratio", "Angles", "Proof"]),
        ("Item", [f"S{i}" for i in range(N)], ITEMS),
        ("Question", list(range(40_001, 40_001 + N)), [1, 2, 3, 4, 5, 6]),
        ("Name", PEOPLE, ["1a", "1b", "2", "3a", "3b", "4"]),
    ],
)
def test_items_in_rows(corner, people, items):
    rows = [[corner, "Max", *people, "Mean"]] + [
        [item, 10, *row, np.nanmean(column)]
        for item, row, column in zip(items, cells(TENS.T), TENS.T, strict=True)
    ]
    holds(scores(rows), TENS, map(str, items))


def test_more_items_than_students_do_not_turn_the_table():
    values = marks(8, [5] * 30)
    holds(scores(sheet(values, [f"Q{j}" for j in range(30)], [f"P{i}" for i in range(8)])), values)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        (
            ["Score", "Question", "Last name", "First name", "Max"],
            lambda i, j, s: [s, ITEMS[j], *PEOPLE[i].split(), 10],
        ),
        (["Mwanafunzi", "Swali", "Alama"], lambda i, j, s: [PEOPLE[i], ITEMS[j], s]),
        (["a", "b", "c"], lambda i, j, s: [i + 1, j + 1, s]),
        (["id", "item", "resp", "rt", "date"], lambda i, j, s: [i + 1, j + 1, s, 3.1 * i + j, "2025-03-10"]),
        (
            ["Student ID", "Name", "Class", "Assignment", "Points", "Points possible"],
            lambda i, j, s: [5000 + i, PEOPLE[i], "9A", ITEMS[j], s, 10],
        ),
    ],
)
def test_a_row_per_score(header, row):
    holds(
        scores([header] + [row(i, j, s) for i, own in enumerate(cells(TENS)) for j, s in enumerate(own)]),
        TENS,
    )


def test_two_scores_on_one_item_need_the_option():
    rows = (
        [["student", "item", "score"]]
        + [[PEOPLE[i], ITEMS[j], s] for (i, j), s in np.ndenumerate(FULL)]
        + [[PEOPLE[0], "Q1", 0.5]]
    )
    with refused(r"Row 2 and row 146 .* --attempts"):
        asked(rows)
    assert scores(rows, attempts="last").values[0, 0] == 0.5


def test_namesakes_are_two_students_and_are_pointed_out():
    found = scores(sheet(people=[PEOPLE[1], *PEOPLE[1:]]))
    holds(found, TENS)
    assert any("--attempts" in note for note in notes(found))


@pytest.mark.parametrize("row", [1, 7, N])
@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("seven", "not a score"),
        ("#DIV/0!", "shows the error"),
        (datetime.datetime(2025, 3, 4), "date"),
        ("1,250", "--decimal"),
        ("=2+2", "not stored"),
        (99, "--missing=99"),
        ("80%", "percentage"),
    ],
)
def test_a_cell_that_is_no_score_is_refused_with_its_address(cell, message, row):
    rows = sheet()
    rows[row][3] = cell
    with refused(rf"Marks!D{row + 1} .*{message}"):
        asked(rows)


def test_a_word_across_a_whole_row_is_refused_until_it_is_named_as_missing():
    rows = sheet(FULL)
    rows[9][1:] = ["away"] * 6
    with pytest.raises(AlphasheetError, match="Marks!B10"):
        scores(rows)
    found = scores(rows, missing=("Away",))
    holds(found, np.delete(FULL, 8, axis=0))
    assert found.marks == {"away": 6}


def test_one_bad_sheet_is_not_skipped():
    bad = sheet()
    bad[3][2] = "?!"
    with pytest.raises(AlphasheetError, match="Two!C4"):
        find_tables([Sheet("One", sheet()), Sheet("Two", bad)])


def test_a_list_of_students_is_no_table_of_scores():
    rows = [["No.", "Name", "Age", "Year", "Phone"]] + [
        [i + 1, name, 14 + i % 2, 9, 5_550_100 + 7 * i] for i, name in enumerate(PEOPLE)
    ]
    with pytest.raises(AlphasheetError, match="No table of scores"):
        scores(rows)


def test_any_jumble_of_cells_gives_tables_or_a_message():
    pool = [None] * 4 + [
        0,
        1,
        2,
        3,
        2.5,
        -1,
        1e300,
        1e-300,
        40_001,
        "A",
        "B",
        "KEY",
        "Agree",
        "No",
        "Name",
        "Total",
        "Q1",
        "Q2",
        "Item",
        "Score",
        "abs",
        "#REF!",
        "Max",
        " ",
        "x y",
        True,
        float("inf"),
        float("nan"),
    ]
    for seed in range(1500):
        rng = np.random.default_rng(seed)
        kinds = [
            rng.choice(len(pool), rng.integers(1, 5)) if rng.random() < 0.5 else range(4, 9)
            for _ in range(rng.integers(1, 8))
        ]
        rows = [
            [pool[rng.choice(len(pool) if i == 0 or rng.random() < 0.03 else kind)] for kind in kinds]
            for i in range(rng.integers(0, 24))
        ]
        try:
            found = tables(rows, layout=[None, None, None, "long", "items-in-rows"][seed % 5])
        except AlphasheetError as error:
            assert str(error).endswith("."), seed
        else:
            assert all(table.values.shape == (len(table.cases), len(set(table.items))) for table in found), (
                seed
            )


@pytest.mark.parametrize("digits", [1, 2, 15])
@pytest.mark.parametrize("n", [9, 40, 700])
def test_continuous_scores_are_all_kept(n, digits):
    for seed in range(12):
        rng = np.random.default_rng(seed)
        values = (rng.normal(size=(n, 1)) + rng.normal(size=(n, 2 + seed % 5))).round(digits)
        holds(scores(sheet(values, ITEMS[: values.shape[1]], names(n))), values)
        holds(scores(cells(values)), values)


def test_tallies_under_the_table_are_no_students():
    holds(scores([*sheet(), [], ["Grade", 1, 2, 3, 4, 5, 6], ["Pupils", 2, 5, 8, 5, 3, 1]]), TENS)


def test_rows_about_the_items_under_the_header_are_no_students():
    rows = sheet()
    rows[1:1] = [["Weight", *[0.1] * 6], ["Max", *[10] * 6], ["Due", *["3 Jan"] * 6], ["Kind", *"HHQQTT"]]
    holds(scores(rows), TENS, ITEMS)


def test_a_final_score_among_other_scores_is_an_item_unless_it_is_their_total():
    items = ["Quiz Score", "Lab Score", "Midterm Score", "Final Score"]
    holds(scores(sheet(FULL[:, :4], items)), FULL[:, :4])
    holds(scores(sheet(np.column_stack([FULL[:, :3], FULL[:, :3].sum(axis=1)]), items)), FULL[:, :3])


def test_latecomers_without_an_id_are_students():
    ids = ["ID", *range(50_001, 50_001 + 3 * (N - 2), 3), None, None]
    rows = [[number, *row] for number, row in zip(ids, sheet(), strict=True)]
    holds(scores([*rows[:-2], [], *rows[-2:], [None, "Average", *np.nanmean(TENS, axis=0)]]), TENS)


def test_a_repeated_header_may_carry_a_running_number():
    rows = [[i or None, *row] for i, row in enumerate([*sheet()[:13], sheet()[0], *sheet()[13:]])]
    holds(scores(rows), TENS)


def test_items_may_be_numbered_afresh_in_each_part():
    found = scores([[None, "Test A", None, None, "Test B"], [None, 1, 2, 3, 1, 2, 3], *sheet()[1:]])
    holds(found, TENS, [f"Test {part} {j}" for part in "AB" for j in (1, 2, 3)])


def test_the_maxima_may_stand_apart_at_the_foot():
    people = [name.split()[0] for name in PEOPLE]
    assert asked([*sheet(people=people), [], ["Maximum", *[12] * 6]]).maxima.tolist() == [12] * 6
