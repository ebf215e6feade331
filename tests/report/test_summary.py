import numpy as np
import pytest

import alphasheet as al
from benchmarks.simulate import Bank, in_ring, ratings, with_blanks
from tests.tables import table


def summary(x):
    return " ".join(al.analyze(x, n_resamples=200).summary)


def test_an_essay_that_carries_the_points_widens_the_band_and_is_named():
    bank, rng = Bank.of("continuous", 21), np.random.default_rng(0)
    abilities, points = rng.standard_normal(3000), np.r_[np.ones(20), 15]
    x = bank.answers(abilities, rng) * points
    true, students = abilities * (bank.loadings @ points) - bank.difficulties @ points, al.student_scores(x)
    assert np.mean((students["low"] <= true) & (true <= students["high"])) == pytest.approx(0.95, abs=0.03)
    assert "rests mostly on Item 21" in summary(x)


def test_a_barely_answered_item_is_named_with_the_figure_without_it():
    x = ratings(30, 10)
    extra = np.full(30, np.nan)
    extra[[x.sum(axis=1).argmax(), x.sum(axis=1).argmin()]] = 1, 5
    words = summary(np.column_stack([x, extra]))
    assert (
        "leave out Item 11 for now. Only 2 students answered it, and without it reliability "
        f"is {al.sparse_alpha(x):.2f}" in words
    )


@pytest.mark.parametrize("slip", [55, -99])
def test_a_slip_or_a_code_is_pointed_out(slip):
    x = ratings(30, 10)
    x[4, 2] = slip
    assert f"check the score {slip} in Item 3" in summary(x)


def test_a_zero_among_high_marks_is_no_slip():
    x = ratings(30, 10) + 90
    x[4, 2] = 0
    assert "check the score" not in summary(x)


def test_a_handful_of_students_earns_no_recommendation():
    assert "first impression" in summary(table("1 2 3", "1 2 4"))


def test_a_reliable_bank_with_short_booklets_is_told_to_lengthen_them():
    x = in_ring(Bank.of("right/wrong", 40).scores(2000, np.random.default_rng(0)), 20)
    assert al.sparse_alpha(x) > 0.9
    assert f"to reach 0.70, give each student about {al.items_needed(x, 0.7)} items" in summary(x)


def test_a_thin_bank_warns_of_its_intervals_and_seldom_accuses_a_sound_item():
    bank, rng = Bank.of("right/wrong", 30), np.random.default_rng(0)
    reports = [al.analyze(with_blanks(bank.scores(100, rng), 1 / 6, rng), n_resamples=50) for _ in range(20)]
    assert np.mean([len(report.against) for report in reports]) < 0.5
    assert "too few to trust" in " ".join(reports[0].summary)


def test_two_scales_in_one_test_are_noticed():
    two = np.hstack([ratings(200, 6), ratings(201, 6)[:200]])
    assert list(map(len, al.analyze(two, n_resamples=20).dimensions)) == [6, 6]
    assert not any("two things" in note for note in al.analyze(ratings(200, 12), n_resamples=20).notes)
