"""What the scores mean: blocks and scales, missing codes, ranges, blanks and versions."""

import numpy as np
import pytest

import alphasheet as al
from alphasheet.reading.layout import ColumnLayout, Layout, RowLayout
from alphasheet.reading.options import Options
from alphasheet.reading.ranges import as_scores
from alphasheet.reading.reader import read_tables
from alphasheet.reading.scores import item_scales
from alphasheet.reading.sheets import Sheet, Variable
from tests.reading.invented import asked, cells, confirmed, find_tables, holds, marks, names, refused, tables

N = 30
PEOPLE = names(N)
ITEMS = [f"Q{j}" for j in range(1, 7)]
TENS, RIGHT = marks(N, [10] * 6), marks(N, [1] * 6)
FIVE, SEVEN = marks(N, [4] * 6, 1) + 1, marks(N, [6] * 6, 2) + 1
FIVE[:2], SEVEN[:2] = [[1], [5]], [[1], [7]]
GAPS = np.zeros((N, 6), bool)
GAPS[[2, 5, 9, 9], [0, 3, 4, 5]] = True


def plain(header, *parts):
    return [header, *cells(np.column_stack(parts))]


def named(header, *parts):
    return [[name, *row] for name, row in zip(["Name", *PEOPLE], plain(header, *parts), strict=True)]


def test_a_questionnaire_is_one_table_with_its_scales_and_background():
    header = ["Q1", *(f"Calm[SQ00{j}]" for j in range(3)), "Joy_1", "Joy_2", "Joy_3", "Q2Language", "Class"]
    found = asked(
        plain(header, 20 + np.arange(N) % 9, FIVE[:, :3], SEVEN[:, :3], RIGHT[:, 0] + 1, np.arange(N) % 3)
    )
    holds(found, np.hstack([FIVE[:, :3], SEVEN[:, :3]]))
    assert (found.kind, found.scales) == (
        "questionnaire",
        {"Calm": tuple(header[1:4]), "Joy": tuple(header[4:7])},
    )
    assert [(each.name, each.role) for each in found.background] == [
        ("Q1", "other"),
        ("Q2Language", "other"),
        ("Class", "group"),
    ]
    assert list(found.background[2].labels[:3]) == ["0", "1", "2"]


def test_the_number_of_tick_boxes_does_not_outvote_a_scale():
    header = ["Calm_1", "Calm_2", "Calm_3", *(f"Pets[{j}]" for j in range(12))]
    found = asked(plain(header, FIVE[:, :3], RIGHT, marks(N, [1] * 6, 5)))
    holds(found, FIVE[:, :3])
    (remedy,) = next(each for each in found.findings if each.code == "other-block").remedies
    assert (
        len(asked(plain(header, FIVE[:, :3], RIGHT, marks(N, [1] * 6, 5)), items=remedy.values).items) == 12
    )


def test_the_parts_of_a_test_are_one_test():
    found = confirmed(named([*ITEMS, "Essay"], RIGHT, 2 * TENS[:, 0]), "whether Essay is an item")
    assert (found.kind, len(found.items)) == ("test", 7)


def test_reversing_an_item_leaves_no_other_out():
    assert len(confirmed(named([*ITEMS, "Essay"], FIVE, 2 * TENS[:, 0]), "Essay", reverse=("Q2",)).items) == 7


def test_means_of_scales_are_no_items():
    header = ["X1.1", "X1.2", "X1.3", "X2.1", "X2.2", "X2.3", "X1", "X2"]
    holds(asked(plain(header, FIVE, FIVE[:, :3].mean(axis=1), FIVE[:, 3:].mean(axis=1))), FIVE)


def test_a_stray_word_outside_the_blocks_stops_nothing():
    rows = [
        [*row, cell] for row, cell in zip(plain(ITEMS, FIVE), ["Lang", "-oth-", *[1, 2] * N], strict=False)
    ]
    holds(confirmed(rows, "whether Lang is an item"), FIVE)


@pytest.mark.parametrize(
    ("values", "code"), [(RIGHT, 9), (RIGHT, 6), (FIVE, -1), (FIVE, 9), (TENS, -999), (SEVEN, 99)]
)
def test_no_number_is_recoded_unasked(values, code):
    coded, right = np.where(GAPS, code, values), np.where(GAPS, np.nan, values)
    holds(confirmed(named(ITEMS, coded), f"B4 holds {code}.*{code} means no answer"), right)
    for selected in (as_scores(coded), as_scores(named(ITEMS, coded))):
        holds(selected, coded)
        assert "suspect-codes" in [each.code for each in selected.findings]
    holds(as_scores(coded, Options(missing=code)), right)
    holds(asked(named(ITEMS, coded), missing=("none",)), coded)


def test_a_nine_is_a_code_on_a_right_or_wrong_item_and_a_score_on_the_essay():
    essay = np.where(np.arange(N) == 3, 9, TENS[:, 0])
    holds(
        confirmed(named([*ITEMS, "Essay"], np.where(GAPS, 9, RIGHT), essay), "9 means no answer"),
        np.column_stack([np.where(GAPS, np.nan, RIGHT), essay]),
    )


def test_a_scale_around_zero_has_no_codes():
    holds(asked(plain(ITEMS, FIVE - 3)), FIVE - 3)


@pytest.mark.parametrize("reverse", [(), ("Q2",)])
def test_an_item_beside_its_reversed_copy_counts_once(reverse):
    found = asked(named([*ITEMS, "Q2_r"], FIVE, 6 - FIVE[:, 1]), reverse=reverse)
    np.testing.assert_array_equal(found.values.sum(axis=1), FIVE.sum(axis=1) + 6 - 2 * FIVE[:, 1])


def test_a_range_is_not_borrowed_from_a_neighbour_on_another_scale():
    values = np.hstack([FIVE[:, :3], SEVEN[:, :3]])
    assert item_scales(as_scores(values))[1].tolist() == [5, 5, 5, 7, 7, 7]
    with refused('Q2 is to be reversed.*from 1 to 5.*--yes.*from 1 to 7.*--scale="Q2=1,7"'):
        asked(named(ITEMS, values), reverse=("Q2",))
    for scales in ([("Q1:Q3", ("1", "5"))], [("", ("1", "7")), ("", ("1", "5"))]):
        found = asked(named(ITEMS, values), reverse=("Q2",), scales=tuple(scales))
        np.testing.assert_array_equal(found.values[:, 1], 6 - FIVE[:, 1])


def test_a_stated_scale_holds_though_nobody_chose_its_end():
    values = np.minimum(FIVE, 4)
    found = asked(plain(ITEMS, values), reverse=("Q3",), scale=tuple("12345"))
    np.testing.assert_array_equal(found.values[:, 2], 6 - values[:, 2])
    with refused("Marks!A3 holds 5, and Q1 runs from 1 to 4"):
        asked(plain(ITEMS, FIVE), scale=tuple("1234"))


def test_each_list_of_words_goes_to_the_block_that_it_fits():
    lists = ("kamwe", "nadra", "daima"), ("baya", "sawa", "nzuri")
    steps = marks(N, [2] * 6).astype(int)
    rows = [
        ["A1", "A2", "A3", "B1", "B2", "B3"],
        *([lists[j > 2][step] for j, step in enumerate(row)] for row in steps),
    ]
    with refused(r'Marks!A2:C31 holds answers such as "daima", "kamwe" and "nadra"'):
        asked(rows)
    holds(asked(rows, scales=tuple(("", each) for each in lists)), steps + 1)
    legend = Sheet(
        "Legend", [["No", "Word", "Points"], *([n, word, n % 3 + 1] for n, word in enumerate(sum(lists, ())))]
    )
    holds(*find_tables([Sheet("Answers", rows), legend]), steps + 1)


def test_a_scale_with_words_only_at_its_ends():
    ends = {1: "Strongly disagree", 5: "Strongly agree"}
    holds(asked([ITEMS, *([ends.get(step, step) for step in row] for row in FIVE.tolist())]), FIVE)


def test_value_labels_give_the_range_and_name_the_groups():
    steps = Variable("", dict(enumerate(["never", "seldom", "now and then", "often", "always"], 1)), ())
    variables = {**dict.fromkeys(range(6), steps), 6: Variable("", {0: "girl", 1: "boy"}, ())}
    (found,) = find_tables(
        [Sheet(None, plain([*ITEMS, "sex"], np.minimum(FIVE, 4), np.arange(N) % 2), variables=variables)]
    )
    assert found.maxima.tolist() == [5] * 6 and list(found.background[0].labels[:2]) == ["girl", "boy"]


def meaning(found):
    counts = [0 if mask is None else int(mask.sum()) for mask in (found.skipped, found.unexplained)]
    return {(4, 0): "skipped", (0, 4): "unknown", (0, 0): "not given"}[tuple(counts)]


HOLED = np.where(GAPS, np.nan, TENS)
LETTERS = [["Name", *ITEMS], ["Key", *"ABCDAB"]] + [
    [
        name,
        *(
            None if gap else key if right else "E"
            for key, right, gap in zip("ABCDAB", row, gaps, strict=True)
        ),
    ]
    for name, row, gaps in zip(PEOPLE, RIGHT, GAPS, strict=True)
]


def marked(mark, header=ITEMS):
    return [[mark if cell is None else cell for cell in row] for row in named(header, HOLED)]


@pytest.mark.parametrize(
    ("rows", "options", "expected"),
    [
        (named(ITEMS, HOLED), {}, "unknown"),
        (marked("NA"), {}, "unknown"),
        (named(ITEMS, HOLED), {"blanks": "zero"}, "skipped"),
        (named([*ITEMS, "Total"], HOLED, np.nansum(HOLED, 1)), {}, "skipped"),
        (named([*ITEMS, "Total"], HOLED, np.nansum(HOLED, 1)), {"blanks": "missing"}, "not given"),
        (named([*ITEMS, "Total"], HOLED, HOLED.sum(axis=1)), {}, "unknown"),
        (named([*ITEMS, "Total", "Mean"], HOLED, np.nansum(HOLED, 1), np.nanmean(HOLED, 1)), {}, "unknown"),
        (marked("abs"), {"blanks": "zero"}, "not given"),
        (marked("Omitted"), {}, "skipped"),
        (marked("Not Attempted"), {}, "unknown"),
        (marked("-", [f"Q. {j} /10.00" for j in range(1, 7)]), {}, "skipped"),
        (marked("-", [f"Q. {j} /10.00" for j in range(1, 7)]), {"blanks": "missing"}, "not given"),
        (LETTERS, {}, "skipped"),
        (plain(ITEMS, np.where(GAPS, np.nan, FIVE)), {}, "not given"),
        ([["A blank means", "skipped"], *named(ITEMS, HOLED)], {}, "skipped"),
    ],
)
def test_the_meaning_of_a_blank_follows_the_evidence(rows, options, expected):
    assert meaning(asked(rows, **options)) == expected


def test_blanks_by_design_were_not_given_whatever_a_total_says():
    booklets = np.where((np.arange(6) // 2 == np.arange(N)[:, None] % 3), np.nan, TENS)
    draws = np.where(np.random.default_rng(0).random((N, 6)).argsort(axis=1) < 1, np.nan, TENS)
    for values in (booklets, draws):
        assert meaning(asked(named([*ITEMS, "Total"], values, np.nansum(values, 1)))) == "not given"


def test_python_is_told_what_a_blank_means():
    assert al.analyze(HOLED, blanks="zero").mean_total == pytest.approx(np.nansum(HOLED, 1).mean())
    assert "unexplained" in [each.code for each in al.analyze(HOLED).document.summary]
    assert al.sparse_alpha(HOLED) != al.sparse_alpha(np.nan_to_num(HOLED))


ORDER = [2, 0, 1, 5, 3, 4]  # version B's questions, as version A has them


def versions(*more):
    key = np.array(list("ABCDAB"))
    answers = np.where(RIGHT == 1, key, "E")
    rows = [["Name", "Version", *ITEMS], ["Key A", None, *key], ["Key B", None, *key[ORDER]], *more]
    return rows + [[PEOPLE[i], "AB"[i % 2], *(answers[i, ORDER] if i % 2 else answers[i])] for i in range(N)]


def test_versions_with_a_map_are_one_test():
    found = asked(versions(["Order B", None, *(j + 1 for j in ORDER)]))
    holds(found, RIGHT)
    assert ((found.responses.chosen == found.responses.key) == RIGHT).all()
    with refused("version B has Q1 twice"):
        asked(versions(["Order B", None, 1, 1, 2, 3, 4, 5]))


def test_a_student_without_a_version_is_named_by_the_cell():
    rows = versions()
    rows[7][1] = None
    with refused("Marks!B8 should say which version"):
        tables(rows)


def test_one_entry_of_the_key_can_be_corrected():
    found = asked(LETTERS, key=("Q2=E",))
    np.testing.assert_array_equal(found.values[:, 1], 1 - RIGHT[:, 1])


def test_a_key_may_accept_either_of_two_numbers():
    options = np.where(RIGHT == 1, 2, 4)
    options[::2, 0] = np.where(RIGHT[::2, 0] == 1, 3, 4)
    rows = named(ITEMS, options)
    holds(asked([rows[0], ["Key", "3/2", *[2] * 5], *rows[1:]]), RIGHT)


@pytest.mark.parametrize("header", [[f"Marker {j}" for j in range(6)], [f"Rater {c}" for c in "ABCDEF"]])
def test_columns_named_as_markers_are_markers(header):
    assert asked(named(header, TENS)).kind == "markers"
    long = [
        ["Student", "Marker", "Score"],
        *([PEOPLE[i], f"M{j}", mark] for (i, j), mark in np.ndenumerate(TENS)),
    ]
    assert (asked(long).kind, asked(named(ITEMS, TENS), markers=True).kind) == ("markers", "markers")


def test_the_users_word_finds_its_column_and_row_after_they_moved():
    word = Layout(
        columns=(ColumnLayout("Q2", "ignored"), ColumnLayout("Q5", scale="Late")),
        rows=(RowLayout(3, PEOPLE[1], "ignored"),),
    )
    rows = [[row[0], *row[:0:-1]] for row in named(ITEMS, TENS)]
    found = asked([["Spring"], *rows], layouts=(word,))
    holds(found, np.delete(TENS, 1, axis=0)[:, [5, 4, 3, 2, 0]])
    assert found.scales == {"Late": ("Q5",)}


def test_a_doubt_that_changes_nothing_is_a_note():
    rows = [[f"s{i}@example.org" if i else "Email", *row[1:]] for i, row in enumerate(named(ITEMS, TENS))]
    found = asked([*rows, rows[3]])
    holds(found, TENS)
    assert any(each.text.endswith("It changes no result.") for each in found.findings)


def test_a_table_past_the_limit_is_refused_before_its_cells_are_read():
    with refused("100,000 columns, and the limit is 16,384"):
        read_tables([Sheet(None, [[[]] * 100_000] * 3)], Options())


def test_waves_are_scales_though_their_number_comes_last():
    header = [f"s{j}_{wave}" for wave in (1, 2) for j in (1, 2, 3)]
    assert list(asked(plain(header, FIVE)).scales.values()) == [tuple(header[:3]), tuple(header[3:])]


def test_a_topic_is_named_without_the_q_of_its_questions():
    header = [f"{paper}Q{j}" for paper in ("P1", "P2 ") for j in (1, 2, 3)]
    assert list(asked(named(header, TENS)).scales) == ["P1", "P2"]


@pytest.mark.parametrize(
    ("header", "questions"),
    [
        ("1a 1b 2a 2b 1a 1b", [("1a", "1b"), ("2a", "2b"), ("1a (2)", "1b (2)")]),
        ("1a 1b 2 3 1a 1b", [("1a", "1b"), ("1a (2)", "1b (2)")]),
        ("1a 1b 2 1(a) 1(b) 2", [("1a", "1b"), ("1(a)", "1(b)")]),
        ("1b 1c 2 1a 1b 1c", [("1b", "1c"), ("1a", "1b (2)", "1c (2)")]),
        ("1a 1b 1b 1c 2 3", [("1a", "1b", "1b (2)", "1c")]),
        ("1a 1b 2 1a 1b 1c", [("1a", "1b"), ("1a (2)", "1b (2)", "1c")]),
    ],
)
def test_the_parts_of_two_papers_that_number_alike_are_not_one_question(header, questions):
    assert list(asked(named(header.split(), TENS), yes=True).questions.values()) == questions


def test_statements_are_one_scale_though_some_draw_only_its_lowest_answers():
    values = np.where(np.arange(6) % 2, np.minimum(FIVE, 2), FIVE)
    holds(asked(plain([f"The tool is {what} to use" for what in "abcdef"], values)), values)


def test_a_scale_of_two_answers_is_kept_where_a_total_adds_it_up():
    header = [*(f"{stem}{j}" for stem in ("calm", "lie") for j in range(1, 7)), "tlie"]
    assert list(asked(plain(header, FIVE, RIGHT, RIGHT.sum(axis=1))).scales) == ["calm", "lie"]


def test_a_corrected_key_reaches_its_question_in_each_version_and_no_other():
    wrong = np.where(np.arange(6) == 2, 1 - RIGHT, RIGHT)
    holds(asked(versions(["Order B", None, *(j + 1 for j in ORDER)]), key=("Q3=E",)), wrong)
    first, second = tables(versions())
    first, second = tables(versions(), key=(first.key_entry("Q3", "E"), second.key_entry("Q1", "E")))
    holds(first, wrong[::2])
    holds(second, wrong[1::2][:, ORDER])


def test_ranks_are_no_scale():
    order = np.random.default_rng(0).random((N, 4)).argsort(axis=1) + 1
    holds(asked(plain([*(f"Rank_{j}" for j in range(4)), *ITEMS], order, SEVEN)), SEVEN)


def test_answers_that_differ_only_in_a_number_have_no_order():
    with refused("their points are not known"):
        asked([ITEMS, *([f"Answer {step:g}" for step in row] for row in FIVE)])


def test_answers_stored_twice_count_once():
    holds(asked(plain([*"uvwxyz", *ITEMS], FIVE, FIVE)), FIVE, ITEMS)


def test_rows_of_codes_are_respondents_and_a_slip_hides_no_code():
    values = np.tile(FIVE, (5, 1))
    values[[40, 41, 90]], values[7, 0] = 9, 44
    rows = named(ITEMS, FIVE)[:1] + [[f"No {i}", *row] for i, row in enumerate(values.tolist())]
    found = confirmed(rows, "9 means no answer")
    np.testing.assert_array_equal(found.values, np.where(values == 9, np.nan, values))


def test_a_stray_zero_among_ratings_is_asked_about():
    values = np.where(GAPS & (np.arange(6) == 0), 0, FIVE)
    values = np.vstack([values, np.ones((4, 6))])
    with refused("Marks!A4 holds 0, which counts as a score but may be a code.*--missing=0"):
        asked(plain([f"calm{j}" for j in range(6)], values))


def test_a_series_of_its_own_beside_ratings_is_asked_about():
    rows = plain([f"{stem}{j}" for stem in ("calm", "lie") for j in range(1, 7)], FIVE, RIGHT)
    with refused("whether lie1, .* are items. It is proposed to leave them out"):
        asked(rows)
    assert list(asked(rows, include=("lie*",)).scales) == ["calm", "lie"]


def test_columns_in_other_units_are_not_taken_for_one_test_unasked():
    with refused("whether pulse is an item"):
        asked(plain(["memory", "speed", "reading", "pulse"], TENS[:, :3] + 0.5, 7 * TENS[::-1, 0] + 20))


def test_an_age_in_a_series_is_not_taken_for_marks_unasked():
    with refused("whether V1 is an item"):
        asked(plain([f"V{j}" for j in range(1, 8)], 20 + np.arange(N) % 4, RIGHT))


def test_options_coded_as_numbers_get_the_advice_to_give_a_key():
    options = np.random.default_rng(0).integers(1, 5, (200, 6))
    for values, advised in ((options, True), (FIVE, False)):
        codes = [each.code for each in al.analyze(values, n_resamples=20).document.summary]
        assert ("options-as-numbers" in codes) == advised
