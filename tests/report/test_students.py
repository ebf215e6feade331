from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import alphasheet as al
from alphasheet.formulas.table import evaluate
from alphasheet.reading.scores import Background, Scores
from alphasheet.report.build import analyze
from benchmarks.simulate import Bank, adaptive_bank, drawn, in_ring


def scores_of(values, **more):
    n, k = values.shape
    return Scores(values, tuple(f"Q{j + 1}" for j in range(k)), [f"S{i}" for i in range(n)], **more)


def quiz(n=60, k=12):
    return Bank.of("right/wrong", k).scores(n, np.random.default_rng(0))


def test_only_an_item_that_was_not_given_is_predicted():
    x, (skipped, unexplained) = quiz(), np.zeros((2, 60, 12), bool)
    x[:3] = [np.nan] * 3 + [1] * 7 + [0] * 2
    skipped[0, :3] = unexplained[1, :3] = True
    students = analyze(scores_of(x, skipped=skipped, unexplained=unexplained)).students
    assert students.points[:3].tolist() == [7, 7, 7]
    assert students.answered[:3].tolist() == [9, 9, 9]
    assert students.possible[:3].tolist() == [12, 12, 9]
    assert students.score[2] > 8.5
    others = np.arange(60) != 2
    assert_array_equal(students.score[others], students.points[others])
    assert_array_equal(students.fair[others], students.points[others])


@pytest.mark.parametrize("bonus", [[1], [5], [1, 3, 2]])
@pytest.mark.parametrize("sets", [2, 4])
def test_a_bonus_is_nobody_elses(bonus, sets):
    x, extra = in_ring(quiz(), sets), np.full(60, np.nan)
    extra[: len(bonus)] = bonus
    maxima = np.r_[np.ones(x.shape[1]), 0]
    plain, report = analyze(scores_of(x)), analyze(replace(scores_of(np.c_[x, extra]), maxima=maxima))
    assert_allclose(report.students.score, plain.students.score + np.nan_to_num(extra))
    assert report.students.out_of == 12
    assert report.reliability.estimate == pytest.approx(plain.reliability.estimate)


def test_a_hard_booklet_is_marked_up_and_an_easy_one_down():
    x = adaptive_bank("right/wrong", 30, 2, 0.7).scores(400, np.random.default_rng(0))
    x[:200, 20:] = x[200:, 10:20] = np.nan
    x[[0, 200]], x[[1, 201]] = 0 * x[[0, 200]], 0 * x[[1, 201]] + 1
    students = analyze(scores_of(x)).students
    assert_allclose(students.fair[[0, 200, 1, 201]], [0, 0, 20, 20], atol=1e-6)
    for rows, draw in ((np.arange(200), "easy"), (np.arange(200, 400), "hard")):
        assert {students.draws[i] for i in rows if students.points[i] == 10} == {draw}
        by_points = rows[students.points[rows].argsort()]
        assert_array_equal(
            np.sign(np.diff(students.fair[by_points]).round(9)), np.sign(np.diff(students.points[by_points]))
        )


def test_an_item_that_nobody_got_right_is_still_a_mark_sat_for():
    x = drawn(quiz(20, 40), 10, np.random.default_rng(0))
    assert (np.nanmax(x, axis=0) == 0).any()
    assert analyze(scores_of(x)).students.possible.tolist() == [10] * 20


def test_a_band_is_wider_in_the_middle_and_for_fewer_answers():
    x = quiz(200, 30)
    students = analyze(scores_of(x)).students
    assert students.error[students.points == 15].min() > 1.25 * students.error[students.points >= 27].max()
    x[0, 6:], x[0, :6] = np.nan, [1, 0] * 3
    errors = analyze(scores_of(x)).students.error
    assert errors[0] > 1.5 * errors[1:].max()


def test_the_table_carries_ids_classes_and_topics():
    x = quiz(30, 6)
    background = (
        Background("ID", "id", [f"n{i}" for i in range(30)]),
        Background("Class", "group", ["9A"] * 30),
    )
    scores = scores_of(
        x, background=background, scales={"Algebra": ("Q1", "Q2"), "Shape": ("Q3", "Q4", "Q5", "Q6")}
    )
    report = analyze(scores)
    tables = (report.document.tables[key] for key in ("students", "student_topics"))
    columns = {column.heading: column.values for table in tables for column in table.columns}
    assert list(columns)[:4] == ["Student", "ID", "Class", "Points"]
    assert_allclose(columns["Shape"], x[:, 2:].mean(axis=1))
    assert report.to_dict()["students"][0]["topics"] == {"Algebra": x[0, :2].sum(), "Shape": x[0, 2:].sum()}
    assert not analyze(replace(scores, kind="questionnaire")).students.topics


def test_separate_scales_get_no_total():
    rng = np.random.default_rng(0)
    x = np.hstack([Bank.of("rating", 5).scores(200, rng) for _ in range(2)])
    table = analyze(scores_of(x, kind="questionnaire")).document.tables["students"]
    assert [column.key for column in table.columns] == ["name", "answered"]


def test_the_formula_keeps_its_first_columns():
    header, first, *_ = evaluate("STUDENT_SCORES", [[list("ABCDEFGHIJKL"), *quiz().tolist()]])
    assert header == ["Answered", "Score", "Low", "High", "Capability", "Points", "Out of", "Fair mark"]
    assert first == pytest.approx(
        al.student_scores(quiz())
        .iloc[0][["answered", "score", "low", "high", "capability", "points", "possible", "fair"]]
        .tolist()
    )
