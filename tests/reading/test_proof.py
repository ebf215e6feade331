"""The reader goes ahead on proof. Otherwise it asks once, and is right when it is told."""

import numpy as np
import pytest

from alphasheet import pipeline
from alphasheet.errors import QuestionError
from alphasheet.reading.applying import apply
from alphasheet.reading.grid import Grid
from alphasheet.reading.layout import ColumnLayout, Layout
from alphasheet.reading.options import Options
from alphasheet.reading.questions import read_scores
from alphasheet.reading.reader import read_tables
from alphasheet.reading.sheets import Sheet, Variable
from tests.reading.invented import asked, cells, confirmed, holds, marks, names, random_layout, refused
from tests.setups import gist

N = 30
PEOPLE = names(N)
ITEMS = [f"Q{j}" for j in range(1, 7)]
TENS = marks(N, [10] * 6)
RIGHT = marks(N, [1] * 6)


def sheet(values=TENS, items=ITEMS):
    return [["Name", *items], *([name, *row] for name, row in zip(PEOPLE, cells(values), strict=False))]


def beside(name, column, rows=None):
    return [
        [*row, cell] for row, cell in zip(rows or sheet(), [name, *np.asarray(column).tolist()], strict=True)
    ]


@pytest.mark.parametrize("seed", range(120))
def test_a_plain_table_is_never_asked_about(seed):
    rng = np.random.default_rng(seed)
    n, k = int(rng.integers(8, 60)), int(rng.integers(3, 25))
    maxima = [np.ones(k), np.full(k, 5), np.full(k, 100), rng.choice([1, 2, 3, 5, 10, 20], k)][seed % 4]
    values = marks(n, maxima, seed, gaps=rng.choice([0, 0.05]))
    values = values[np.argsort(-np.nansum(values, axis=1))] if seed % 3 == 0 else values
    stem = rng.choice(["Q", "Question ", "Aufgabe ", "Item"])
    rows = [["Name", *(f"{stem}{j + 1}" for j in range(k))]]
    rows += [[name, *row] for name, row in zip(names(n, seed), cells(values), strict=True)]
    holds(asked(beside("Total", np.nansum(values, axis=1), rows) if seed % 2 else rows), values)


@pytest.mark.parametrize("seed", range(60))
def test_a_table_that_is_not_asked_about_is_right_and_so_is_its_layout_alone(seed):
    made = random_layout(seed + 1000)
    sheets = [Sheet("Marks", made.rows)]
    (table,) = read_tables(sheets)
    if not table.doubts:
        holds(table.scores[0], made.values, made.items)
    assert list(map(gist, apply(Grid.of(sheets[0]), table.layout))) == list(map(gist, table.scores))


def test_all_doubts_are_one_question_with_one_yes():
    rows = beside("Merits", np.arange(N) % 4)
    rows[3][2] = 99
    rows.append(["Median", *[5] * 6, 1])
    with pytest.raises(QuestionError) as raised:
        asked(rows)
    assert [each.code for each in raised.value.findings] == ["column", "row", "missing-code"]
    expected = TENS.copy()
    expected[2, 1] = np.nan
    holds(asked(rows, yes=True), expected)


def test_yes_is_no_answer_to_a_question_without_a_proposal():
    rows = sheet()
    rows[3][2], rows[5][4] = "half", "x"
    with refused('Marks!C4 holds "half".*"half" and "x"'):
        asked(rows, yes=True)
    expected = TENS.copy()
    expected[2, 1], expected[4, 3] = 0.5, np.nan
    holds(asked(rows, words={"half": 0.5}, missing="x"), expected)


def test_a_word_across_a_paper_is_proposed_as_an_absence_which_has_no_result():
    rows = sheet()
    rows[3][4:] = "AAA"
    found = confirmed(rows, "proposed that it marks an absence")
    assert np.flatnonzero(found.absent).tolist() == [2] and found.skipped is None


def test_the_proposal_counts_the_students_as_they_will_be_read():
    rows = sheet()
    rows[3][1:] = "AAAAAA"
    with refused(f"The proposal is {N - 1} students"):
        asked(rows)


@pytest.mark.parametrize("name", ["Extra reading", "Optional task"])
def test_a_word_in_its_heading_makes_no_item_a_bonus(name):
    other = marks(N, [10], seed=5)[:, 0]
    found = confirmed(beside(name, other.tolist()), f"whether {name} is an item")
    holds(found, np.column_stack([TENS, other]))
    assert found.maxima is None


def test_a_question_with_its_own_answer_words_beside_a_scale_is_asked_about():
    ratings = marks(N, [4] * 6) + 1
    often = ["Never", "Sometimes", "Often"] * (N // 3)
    rows = [row[1:] for row in beside("Exercise", often, sheet(ratings, [f"Mood{j}" for j in range(1, 7)]))]
    holds(confirmed(rows, "whether Exercise is an item"), ratings)
    holds(asked(rows, include="Exercise"), np.column_stack([ratings, [1, 2, 3] * (N // 3)]))


def test_a_column_with_a_role_of_the_users_is_not_gathered_as_a_criterion():
    rows = [["Student", "Rater", "Ideas", "Method", "Clarity"]]
    for name, own in zip(PEOPLE, cells(TENS), strict=True):
        rows += [[name, "Ms Tarn", *own[:3]], [name, "Mr Weir", *own[3:]]]
    holds(asked(rows, role={"Ideas": "group"}), TENS[:, [1, 2, 4, 5]])


def test_answers_in_a_column_that_the_table_lacks_are_refused():
    with refused('no column "B" to hold the answers of Q2'):
        asked(sheet(), layouts=[Layout(columns=(ColumnLayout("Q2", answers="B"),))])


@pytest.mark.parametrize("blank", [None, "abs"])
def test_a_whole_paper_left_blank_is_an_absence_whatever_the_total_says(blank):
    values = TENS.copy()
    values[4, 3:], values[7, 5] = np.nan, np.nan
    rows = beside("Total", np.nansum(values, axis=1), sheet(values))
    rows[5][4:7] = [blank] * 3
    found = asked([[None, "Paper 1", None, None, "Paper 2"], *rows])
    assert np.flatnonzero(found.absent).tolist() == [4]
    assert np.argwhere(found.skipped).tolist() == [[7, 5]]


@pytest.mark.parametrize("seed", range(15))
def test_omitted_answers_are_never_taken_for_booklets(seed):
    rng = np.random.default_rng(seed)
    right, key = marks(N, [1] * 40, seed), rng.choice(list("ABCD"), 40)
    omitted = rng.random(right.shape) < rng.uniform(0.05, 0.4) * rng.uniform(0.3, 1.7, (N, 1))
    answers = np.where(omitted, None, np.where(right == 1, key, "E"))
    rows = [["Name", *(f"Q{j}" for j in range(40))], ["Key", *key]]
    rows += [[name, *row] for name, row in zip(PEOPLE, answers.tolist(), strict=True)]
    (report,) = pipeline.analyse(pipeline.Source.of([Sheet("Marks", rows)]), Options(pass_mark="50%")).reports
    assert report.pass_mark.passed == np.count_nonzero((right * ~omitted).sum(axis=1) >= 20)


def test_someone_who_wrote_too_few_essays_is_still_marked_out_of_all_three():
    values = np.where(np.random.default_rng(0).random((N, 6)).argsort(axis=1) < 3, TENS, np.nan)
    values[0, np.flatnonzero(~np.isnan(values[0]))[0]] = np.nan
    header, *body = sheet(values)
    found = asked([header, ["Max marks", *[10] * 6], *body])
    assert (~np.isnan(found.values) | found.unexplained).sum(axis=1).tolist() == [3] * N


def test_a_total_that_differs_from_the_points_is_asked_about():
    totals = TENS.sum(axis=1)
    totals[5] += 2
    question = rf"Total differs from the points for 1 student: Marks!H7 holds {totals[5]:g}"
    holds(confirmed(beside("Total", totals), question), TENS)


def test_a_total_that_leaves_out_one_of_the_run_is_asked_about():
    rows = beside("Total", TENS[:, :5].sum(axis=1))
    holds(confirmed(rows, "Total leaves out Q6"), TENS)
    holds(asked(rows, exclude="Q6"), TENS[:, :5])


def test_a_score_above_its_maximum_is_asked_about_but_extra_credit_is_not():
    header, *body = sheet(RIGHT)
    body[3][3] = 11
    with refused("Marks!D6 holds 11, and Q3 is out of 1"):
        asked([header, ["Maximum", *[1] * 6], *body])
    assert asked([header, ["Maximum", 1, 1, 0, 1, 1, 1], *body]).maxima[2] == 0


def test_a_pass_mark_in_percent_needs_the_maxima():
    found = confirmed(sheet(), "A percentage needs the points possible", pass_mark="50%")
    assert found.maxima.tolist() == TENS.max(axis=0).tolist()
    assert asked(sheet(), pass_mark="50%", maximum={"Q1:Q6": 12}).maxima.tolist() == [12] * 6
    holds(asked(sheet(RIGHT), pass_mark="50%"), RIGHT)


def keyed(answers):
    return [
        ["Name", *ITEMS],
        ["Key", *"ABCDAB"],
        *([n, *row] for n, row in zip(PEOPLE, answers.tolist(), strict=True)),
    ]


ANSWERS = np.where(RIGHT == 1, list("ABCDAB"), list("BCDABC")).astype(object)


def test_two_options_are_a_wrong_answer_even_where_they_spell_an_absence():
    answers, expected = ANSWERS.copy(), RIGHT.copy()
    answers[2, 0], answers[3, 1], answers[4], expected[2, 0], expected[3, 1] = "AB", "c, a", "ab", 0, 0
    holds(asked(keyed(answers)), np.delete(expected, 4, axis=0))


def test_rescoring_keeps_the_scores_from_before_and_credits_those_who_skipped():
    answers = ANSWERS.copy()
    answers[2, 3] = None
    found = asked(keyed(answers), exclude="Q1", credit="Q4", key="Q2=B/C", reason={"Q1": "misprint"})
    assert [(each.item, each.kind, each.reason) for each in found.changes] == [
        ("Q1", "voided", "misprint"),
        ("Q2", "rekeyed", ""),
        ("Q4", "credited", ""),
    ]
    holds(found, np.where([True, False, True, False, False], 1, RIGHT[:, 1:]))
    holds(found.before, np.where(np.equal(answers, None), np.nan, RIGHT))


def test_a_pass_mark_that_was_set_before_an_item_was_voided_is_asked_about():
    sheets = [Sheet("Marks", keyed(ANSWERS))]
    (table,) = read_tables(sheets)
    mark, void = table.edit(pass_mark="3"), table.edit(columns=(ColumnLayout("Q1", "ignored"),))
    with refused("set for 6 marks, and there are now 5.*--pass-mark=2.5"):
        read_scores(sheets, Options(layouts=(mark, void)))
    ((_, scores),) = read_scores(sheets, Options(layouts=(mark, void), pass_mark=2.5))
    assert (scores.pass_mark, scores.before.pass_mark) == ("2.5", "3")


def test_a_student_who_ticked_the_wrong_version_is_pointed_out():
    rng = np.random.default_rng(0)
    keys = {"A": rng.choice(list("AB"), 15), "B": rng.choice(list("CD"), 15)}
    rows = [
        ["Name", "Version", *(f"Q{j}" for j in range(15))],
        *([f"Key {v}", None, *k] for v, k in keys.items()),
    ]
    for i, right in enumerate(marks(N, [1] * 15) > 0):
        rows.append([PEOPLE[i], "AB"[i % 2], *np.where(right, keys["AB"[i % 2]], "E")])
    rows[3][2:] = keys["B"]
    said = [
        each.text
        for _, s in read_scores([Sheet("Marks", rows)])
        for each in s.findings
        if "Check" in each.text
    ]
    assert said == [
        "Check the version in Marks!B4: that student has 0 of 15 on the key of A, and 15 on the key of B."
    ]


def test_a_code_that_is_labelled_as_no_answer_is_none():
    values = np.where(np.arange(N)[:, None] % 7 == np.arange(6), 6, TENS // 2.5 + 1)
    steps = Variable("", {1: "never", 5: "always", 6: "Don't know"}, ())
    ((_, found),) = read_scores(
        [Sheet(None, [ITEMS, *cells(values)], variables=dict.fromkeys(range(6), steps))]
    )
    holds(found, np.where(values == 6, np.nan, values))
    assert found.maxima.tolist() == [5] * 6


def test_single_questions_are_no_scale_for_being_numbered_like_a_grid():
    ratings, other = TENS // 2.5 + 1, np.random.default_rng(0).integers(1, 5, (N, 3))
    header = ["V_1", "V_2", "V_3", *(f"V_4_{j}" for j in range(1, 7))]
    holds(confirmed([header, *cells(np.hstack([other, ratings]))], "whether V_1, V_2 and V_3"), ratings)


def test_in_a_long_table_two_columns_of_scores_fill_in_for_each_other_and_a_total_is_no_score():
    rows = [["Username", "Question ID", "Auto Score", "Manual Score", "Points so far"]]
    for (i, j), score in np.ndenumerate(TENS):
        rows.append([f"u{i}x", f"Question ID {j}", *[score, None][:: 1 if j < 4 else -1], TENS[i].sum()])
    holds(asked(rows), TENS)


def test_markers_with_criteria_are_the_same_wide_and_long():
    criteria = ["Ideas", "Method", "Clarity"]
    wide = asked(sheet(items=[f"Rater {m} {each}" for m in (1, 2) for each in criteria]))
    rows = [
        [name, f"Rater {m + 1}", *row[3 * m : 3 * m + 3]]
        for name, row in zip(PEOPLE, cells(TENS), strict=True)
        for m in (0, 1)
    ]
    for found in (wide, asked([["Student", "Rater", *criteria], *rows])):
        holds(found, TENS)
        assert (found.kind, list(found.markers), list(found.questions)) == (
            "markers",
            ["Rater 1", "Rater 2"],
            criteria,
        )


def test_topics_standards_and_grades_are_read_from_the_rest_of_the_workbook():
    listing = [["Item", "Specialty", "Judge 1", "Judge 2", "Mean"]]
    listing += [
        [item, ["Heart", "Lung"][j % 2], 0.4 + j / 20, 0.6, 0.5 + j / 40] for j, item in enumerate(ITEMS)
    ]
    boundaries = [["Mark", "Grade"], [0, "U"], [3, "C"], [5, "A"]]
    sheets = [Sheet("Answers", keyed(ANSWERS)), Sheet("Angoff", listing), Sheet("Boundaries", boundaries)]
    ((_, found),) = read_scores(sheets)
    assert found.scales == {"Heart": ("Q1", "Q3", "Q5"), "Lung": ("Q2", "Q4", "Q6")}
    np.testing.assert_allclose(found.standards, 0.5 + np.arange(6) / 40)
    assert (found.pass_mark, found.grades) == ("standards", "U=0; C=3; A=5")


def test_a_row_of_topics_and_the_parts_of_questions_are_read():
    header, *body = sheet(items=["1a", "1b", "2", "3(a)", "3(b)(i)", "3(b)(ii)"])
    found = asked([header, ["Topic", *["Ratio", "Angles"] * 3], *body])
    assert found.questions == {"1": ("1a", "1b"), "3": ("3(a)", "3(b)(i)", "3(b)(ii)")}
    assert found.scales["Ratio"] == ("1a", "2", "3(b)(i)")


def test_what_was_read_is_said_in_one_line():
    rows = [*beside("Total", TENS.sum(axis=1)), ["Class average", *TENS.mean(axis=0).tolist()]]
    assert (
        asked(rows).read
        == "Read: 30 students and 6 items (Q1 to Q6) from B2:G31, leaving out Total and row 32."
    )


def test_a_mark_that_is_the_same_for_all_is_not_left_out_in_silence():
    holds(confirmed(beside("Project", [5] * N), "whether Project is an item"), np.c_[TENS, [5] * N])


def test_two_criteria_of_one_name_are_no_copies_for_being_marked_alike():
    alike = np.where(np.arange(N) < 2, np.arange(N), 2)
    values = np.c_[TENS // 4, alike, alike]
    holds(asked(sheet(values, [*ITEMS, "Method", "Method"]), range="B2:I31"), values)


def test_a_term_is_no_score_out_of_one():
    rows = beside("Joined", [f"{2020 + i % 3}/1" for i in range(N)])
    holds(confirmed(rows, "whether Joined is an item"), TENS)


def test_a_word_that_holds_a_separator_can_be_given_points():
    rows = sheet()
    rows[3][2] = "a;b, c=d"
    with pytest.raises(QuestionError) as raised:
        asked(rows)
    ((_, found),) = read_scores([Sheet("Marks", rows)], Options().answered(raised.value.finding.remedies[1]))
    assert found.values[2, 1] == 0


def test_a_long_table_under_unknown_headings_is_read_once_its_columns_are_named():
    rows = [["subjID", "word", "age", "sex", "site", "cue", "t2"]]
    rows += [
        [f"id{i}", "uvwxyz"[j] * 3, 5 + i % 3, "mf"[i % 2], "x1", "near", s]
        for (i, j), s in np.ndenumerate(RIGHT)
    ]
    with refused("--role"):
        asked(rows)
    holds(asked(rows, role={"subjID": "id", "word": "question", "t2": "score"}), RIGHT)


def test_selected_subtotals_are_items_when_their_parts_are_not_selected():
    sums = TENS.reshape(N, 3, 2).sum(axis=2)
    rows = sheet(np.c_[TENS, sums], [*ITEMS, "Total A", "Total B", "Total C"])
    holds(asked(rows, range="H2:J31"), sums)
    holds(asked(rows, range="B2:J31"), TENS)


def test_a_mark_with_its_own_points_possible_does_not_give_way_to_its_parts_in_silence():
    values = np.c_[TENS[:, :5], TENS[:, 3:5].sum(axis=1)]
    header, *body = sheet(values, ["Quiz", "Lab", "Essay", "Post", "Reply", "Forum"])
    with refused("whether Post and Reply are items"):
        asked([header, ["Points Possible", 10, 10, 10, None, None, 20], *body])


def test_a_total_that_was_added_before_its_parts_were_rounded_agrees_with_them():
    values = TENS * 5 / 6
    holds(asked(beside("Total", values.sum(axis=1).round(2), sheet(values.round(2)))), values.round(2))


def test_a_word_that_all_the_ids_share_names_no_figure():
    holds(asked([["Code", *ITEMS], *([f"MAX_{i:03}", *row] for i, row in enumerate(cells(RIGHT)))]), RIGHT)


def test_headings_such_as_p1_over_many_rows_are_items():
    holds(asked([[f"P{j}" for j in range(1, 7)], *cells(TENS)]), TENS)


def test_a_respondent_with_two_rows_keeps_both_unless_told():
    ratings = TENS // 2.5 + 1
    rows = [["Email", *ITEMS], *([f"r{i % 28}@example.org", *row] for i, row in enumerate(cells(ratings)))]
    holds(confirmed(rows, "same respondent. It is proposed that every row counts"), ratings)
    holds(asked(rows, attempts="first"), ratings[:28])
    holds(asked(rows, range="B2:G31"), ratings)


def test_answers_of_which_only_some_words_are_known_are_not_dropped_as_text():
    known = np.array(["Poor", "Fair", "Good", "Excellent", "Excellent"])[(TENS[:, :4] // 2.5).astype(int)]
    rows = [["Age", 1.1, 1.2, 1.3, 1.4], *([20 + i % 9, *row] for i, row in enumerate(known.tolist()))]
    rows = beside(1.5, ["Meh", "So-so", "Good"] * 10, rows)
    with refused("whether 1.5 is an item"):
        asked(rows)
    with refused("Meh"):
        asked(rows, range="B2:F31")


def test_the_labelled_end_of_a_numbered_scale_is_its_number():
    ratings = TENS // 2 + 1
    rows = [
        [{1: "(Not at all) 1", 6: "Very much 6"}.get(each, each) for each in row] for row in cells(ratings)
    ]
    holds(asked([ITEMS, *rows]), ratings)


@pytest.mark.parametrize("seed", range(10))
def test_a_file_of_bare_numbers_is_not_asked_about(seed):
    values = marks(N, [1, 2, 5, 10, 20, 3], seed)
    holds(asked(cells(values)), values)


def test_a_key_corrected_in_one_version_is_still_a_change_when_the_workbook_is_opened_again():
    lines = [["Name", "Version", *ITEMS], ["Key A", "", *"ABCDAB"], ["Key B", "", *"BADCBA"]]
    lines.append(["Order B", "", 6, 5, 4, 3, 2, 1])
    for i, row in enumerate(ANSWERS.tolist()):
        lines.append([PEOPLE[i], "AB"[i % 2], *(row[::-1] if i % 2 else row)])
    source = pipeline.load("\n".join(",".join(map(str, line)) for line in lines).encode(), "quiz.csv")
    first = pipeline.analyse(source, Options(key="Q1=B"))
    again = pipeline.analyse(pipeline.load(pipeline.fill(first), "quiz.xlsx"))
    for ((scores, _),) in (first.scored, again.scored):
        assert [each.detail for each in scores.changes] == [
            f"B instead of A in version {each}" for each in "AB"
        ]
        holds(scores, np.c_[1 - RIGHT[:, 0], RIGHT[:, 1:]])
        holds(scores.before, RIGHT)


def test_full_marks_for_all_under_a_name_like_a_fact_are_asked_about():
    rows = beside("In-class", [10] * N, sheet(items=["Essay", "Oral", "Project", "Poster", "Lab", "Exam"]))
    holds(confirmed(rows, "whether In-class is an item"), np.c_[TENS, [10] * N])


def test_a_surveys_numbered_questions_with_codes_of_all_sizes_are_no_proved_test():
    codes = np.random.default_rng(0).integers(0, [2, 9, 3, 2, 6, 4], (N, 6))
    with refused("Nothing proves whether Q1. Which"):
        asked([[f"Q{j}. Which of these holds, {j} times?" for j in range(1, 7)], *cells(codes)])


def test_a_quiz_answered_in_words_is_not_passed_over_for_the_few_ratings_after_it():
    rows = [["ResponseId", *ITEMS, "Q7_1", "Q7_2", "Q7_3"]]
    for i, (right, ratings) in enumerate(zip(RIGHT.tolist(), cells(TENS[:, :3] // 2.5 + 1), strict=True)):
        answers = (f"{'the mean' if each else 'the mode'} of {'uvwxyz'[j]}" for j, each in enumerate(right))
        rows.append([f"R_{i}x", *answers, *ratings])
    with refused("whether Q1, Q2"):
        asked(rows)


def test_selected_answers_count_though_their_points_stand_beside_them():
    rows = [["Name", *(heading for item in ITEMS[:3] for heading in (item, f"{item} [Score]"))]]
    rows += [[name, *np.c_[TENS[i, :3], RIGHT[i, :3]].ravel().tolist()] for i, name in enumerate(PEOPLE)]
    holds(asked(rows), RIGHT[:, :3])
    holds(asked(rows, range="B2:B31,D2:D31,F2:F31"), TENS[:, :3])


SKILLS = ["loops", "lists", "strings", "files", "sets", "classes"]


def test_a_sum_that_fits_only_where_nearly_everyone_has_0_is_no_proof():
    rare = np.zeros((N, 3))
    rare[3], rare[8], rare[9] = [1, 1, 2], [2, 1, 3], [0, 0, 0]
    values = np.column_stack([TENS[:, :3], rare])
    holds(asked(sheet(values, SKILLS), range=f"B2:G{N + 1}"), values)


def test_absentees_zeros_are_no_evidence_that_an_item_is_the_mean_of_its_neighbours():
    last = np.repeat([[1.0, 1, 1], [0, 0, 0]], [16, 11], axis=0)
    last = np.vstack([last, [[0.2, 0.4, 0.8], [0.9, 0.7, 0.6], [0.9, 0.9, 0.5]]])
    values = np.column_stack([TENS[:, :3] / 10, last])
    holds(asked(sheet(values, SKILLS), range=f"B2:G{N + 1}"), values)


def test_the_label_of_a_key_row_is_no_answer_even_if_the_ids_are_all_alike():
    letters = np.where(RIGHT == 1, "A", "B")
    rows = [["ANS", *"AAAAAA", *[1] * 6], ["Matric", *ITEMS, *SKILLS]]
    rows += [["X1234", *row, *own] for row, own in zip(letters.tolist(), cells(TENS), strict=True)]
    assert asked(rows, yes=True).items[:6] == tuple(ITEMS)


def test_a_column_of_the_points_possible_is_no_item_though_the_row_of_maxima_repeats_it():
    rows = beside("MAX", np.full(N, 60))
    rows.insert(1, ["Points possible", *[10] * 6, 60])
    holds(asked(rows, yes=True), TENS)


def test_words_without_points_may_be_raters_codes_and_unknown_ratings_steps_of_a_scale():
    codes = np.where(RIGHT == 1, "noun", "verb").tolist()
    with refused("If each column is a rater's codes.*--markers"):
        asked([SKILLS, *codes])
    steps = np.array(["Disagree", "Neutral", "Agree", "Agree", "Heartily"])[marks(N, [4] * 6).astype(int)]
    with refused("from lowest to highest, give --scale"):
        asked([ITEMS, *steps.tolist()])


def test_a_reason_for_an_item_that_was_not_rescored_is_pointed_out():
    found = asked(sheet(), exclude=["Q2"], reason={"Q2": "Unclear", "Q3": "Misprint"})
    assert [each.items for each in found.findings if each.code == "stray-reason"] == [("Q3",)]
