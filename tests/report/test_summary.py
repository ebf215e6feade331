import numpy as np
import pytest

import alphasheet as al
from benchmarks.simulate import Bank, in_ring, ratings, with_blanks
from tests.tables import table


def summary(x):
    return " ".join(al.analyze(x, n_resamples=200).summary)


def test_an_essay_that_carries_the_points_widens_the_band_and_gets_omega():
    bank, rng = Bank.of("continuous", 21), np.random.default_rng(0)
    abilities, points = rng.standard_normal(3000), np.r_[np.ones(20), 15]
    x = bank.answers(abilities, rng) * points
    true, students = abilities * (bank.loadings @ points) - bank.difficulties @ points, al.student_scores(x)
    assert np.mean((students["low"] <= true) & (true <= students["high"])) == pytest.approx(0.95, abs=0.03)
    assert "McDonald's omega" in summary(x)


def test_a_handful_of_students_earns_no_recommendation():
    assert "no verdict" in summary(table("1 2 3", "1 2 4"))


def test_a_reliable_bank_with_short_booklets_is_told_to_lengthen_them():
    x = in_ring(Bank.of("right/wrong", 40).scores(2000, np.random.default_rng(0)), 20)
    assert al.sparse_alpha(x) > 0.9
    assert f"To reach 0.70, give each student about {al.items_needed(x, 0.7)} items" in summary(x)


def test_a_thin_bank_seldom_accuses_a_sound_item():
    bank, rng = Bank.of("right/wrong", 30), np.random.default_rng(0)
    reports = [al.analyze(with_blanks(bank.scores(100, rng), 1 / 6, rng), n_resamples=50) for _ in range(20)]
    assert np.mean([len(report.against) for report in reports]) < 0.5


def test_two_scales_in_one_test_are_noticed():
    two = np.hstack([ratings(200, 6), ratings(201, 6)[:200]])
    assert list(map(len, al.analyze(two, n_resamples=20).dimensions)) == [6, 6]
    assert not any("two things" in note for note in al.analyze(ratings(200, 12), n_resamples=20).notes)
