from statistics import NormalDist

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import alphasheet as al
from alphasheet.formulas.table import evaluate
from benchmarks.simulate import Bank, adaptive_bank, drawn, in_ring, routed
from tests.report.invented import report_of, scores_of, with_absences
from tests.tables import said

BANK = Bank.of("right/wrong", 20)
SCORES = BANK.scores(60, np.random.default_rng(0))
NAMES = [f"Pupil {i}" for i in range(60)]


def report(scores, mark):
    return al.analyze(scores, pass_mark=mark, n_resamples=20)


@pytest.mark.parametrize("mark", [10, 10.0, "10", "50%", " 50 %", 0.5])
def test_a_pass_goes_by_the_points_and_the_mark_itself_passes(mark):
    found = report(SCORES, mark).to_dict()
    assert (found["pass_mark"]["mark"], found["pass_mark"]["passed"]) == (
        10,
        (SCORES.sum(axis=1) >= 10).sum(),
    )
    chances = np.array([student["pass_chance"] for student in found["students"]])
    assert (np.diff(chances[SCORES.sum(axis=1).argsort()]) >= 0).all()


def test_near_the_mean_the_chance_is_kelleys():
    found, totals = report(SCORES, 11), SCORES.sum(axis=1)
    alpha, at = al.cronbach_alpha(SCORES), np.flatnonzero(totals == 10)[0]
    true = NormalDist(
        totals.mean() + alpha * (10 - totals.mean()), totals.std(ddof=1) * (alpha - alpha**2) ** 0.5
    )
    assert found.students.pass_chance[at] == pytest.approx(1 - true.cdf(11), abs=0.03)


def test_the_borderline_are_listed_but_not_in_the_summary():
    found = report(pd.DataFrame(SCORES, NAMES), 10)
    listed = {row[0] for row in found.document.tables["borderline"].rows()}
    assert len(listed) == found.pass_mark.borderline
    assert {NAMES[i] for i in np.flatnonzero(SCORES.sum(axis=1) == 10)} <= listed
    assert "Pupil" not in found.to_text(full=True, students=False)


def test_a_second_sitting_decides_the_same_as_often_as_was_said():
    rng = np.random.default_rng(1)
    abilities = rng.standard_normal(4000)
    first, second = (BANK.answers(abilities, rng) for _ in range(2))
    same = np.mean((first.sum(axis=1) >= 12) == (second.sum(axis=1) >= 12))
    assert report(first, 12).pass_mark.consistency == pytest.approx(same, abs=0.02)


def test_on_a_bank_the_mark_is_of_what_was_sat_and_the_draws_part_is_said():
    rng = np.random.default_rng(2)
    scores = drawn(Bank.of("right/wrong", 40).scores(200, rng), 10, rng)
    found = report(scores, "50%")
    assert (found.pass_mark.mark, found.pass_mark.passed) == (5, (np.nansum(scores, axis=1) >= 5).sum())
    assert "which items each was given" in said(found, "pass-mark")


def test_on_an_adaptive_test_the_points_decide_until_the_fair_mark_is_asked_for():
    scores = routed(adaptive_bank("right/wrong", 30, 2, 1).scores(300, np.random.default_rng(3)), 2)
    found = report(scores, "60%")
    assert found.pass_mark.passed == (np.nansum(scores, axis=1) >= 12).sum()
    (offer,) = (each for each in found.findings if each.code == "pass-fair")
    assert offer.remedies[0].option == "--decide-by=fair"
    fair = report_of(scores_of(scores), pass_mark="60%", decide_by="fair")
    assert fair.pass_mark.passed == (fair.students.score >= 18).sum() != found.pass_mark.passed
    assert fair.marks.mean == pytest.approx(fair.students.fair.mean())


def test_a_share_needs_stated_maxima_unless_items_are_right_or_wrong():
    marks = Bank.of("rating", 6).scores(40, np.random.default_rng(0)) - 1
    with pytest.raises(al.AlphasheetError, match="Max marks"):
        report_of(scores_of(marks), pass_mark="50%")
    found = report_of(scores_of(marks, maxima=np.full(6, 5.0)), pass_mark="50%")
    assert (found.pass_mark.mark, found.pass_mark.passed) == (15, (marks.sum(axis=1) >= 15).sum())


def test_a_question_that_everyone_left_blank_keeps_its_marks():
    values = np.c_[SCORES, np.full(60, np.nan)]
    scores = scores_of(values, maxima=np.r_[np.ones(20), 4], unexplained=np.isnan(values))
    assert report_of(scores, pass_mark="50%").pass_mark.mark == 12


def test_someone_who_missed_a_paper_has_no_result():
    found, totals = report_of(with_absences(scores_of(SCORES), 3), pass_mark="10"), SCORES[3:].sum(axis=1)
    assert [each["passed"] for each in found.to_dict()["students"]] == [None] * 3 + (totals >= 10).tolist()
    assert (found.pass_mark.passed, found.pass_mark.failed) == ((totals >= 10).sum(), (totals < 10).sum())
    assert (found.marks.mean, found.marks.out_of) == (pytest.approx(totals.mean()), 20)
    assert not {"draw", "fair", "score"} & {each.key for each in found.document.tables["students"].columns}


def test_equal_points_on_one_paper_have_equal_chances_whoever_was_absent():
    found = report_of(with_absences(scores_of(SCORES), 3), pass_mark="10").students
    order = 3 + found.points[3:].argsort()
    rises = np.diff(found.pass_chance[order])
    assert (rises >= 0).all()
    assert not rises[np.diff(found.points[order]) == 0].any()


def test_a_sum_of_standards_follows_the_items_that_each_student_had():
    standards, values = np.linspace(0.3, 0.8, 20), in_ring(SCORES, 4)
    found = report_of(scores_of(values, standards=standards), pass_mark="standards")
    assert found.students.passed == (np.nansum(values, axis=1) >= ~np.isnan(values) @ standards).tolist()
    whole = report_of(scores_of(SCORES, standards=standards), pass_mark="standards")
    assert whole.pass_mark.mark == pytest.approx(11)
    with pytest.raises(al.AlphasheetError, match="none for Q20"):
        report_of(scores_of(SCORES, standards=np.r_[standards[:-1], np.nan]), pass_mark="standards")


@pytest.mark.parametrize(
    ("mark", "words"), [("half", "such as 25"), ("150%", "such as 25"), (50, "write 50%")]
)
def test_a_pass_mark_that_cannot_be_meant_is_refused(mark, words):
    with pytest.raises(al.AlphasheetError, match=words):
        report(SCORES, mark)


def test_without_a_pass_mark_there_is_none():
    found = report(SCORES, None).to_dict()
    assert (found["pass_mark"], found["students"][0]["pass_chance"]) == (None, None)


def test_the_formula_lines_up_with_its_range():
    rows = [[f"Q{j}" for j in range(20)], [None] * 20, *SCORES.tolist()]
    header, empty, *found = evaluate("PASS_CHANCE", [rows, "50%"])
    assert (header, empty) == (["Pass chance", "Result"], ["", ""])
    assert_allclose([row[0] for row in found], report(SCORES, 10).students.pass_chance)


def test_marks_that_are_only_taken_away_are_out_of_0_and_pass_as_any_others():
    rng = np.random.default_rng(1)
    faults = -np.clip(np.round(rng.normal(size=(30, 1)) + 0.7 * rng.normal(size=(30, 6)) + 3), 1, 5)
    report = al.analyze(faults, pass_mark=-15, n_resamples=50)
    assert (report.marks.out_of, report.pass_mark.passed) == (0, (faults.sum(axis=1) >= -15).sum())
    chances = report.students.pass_chance[faults.sum(axis=1).argsort()]
    assert chances[0] < 0.05 < 0.95 < chances[-1]
    with pytest.raises(al.AlphasheetError, match="Give it in marks"):
        al.analyze(faults, pass_mark="50%")
