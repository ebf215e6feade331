from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import ttest_ind

import alphasheet as al
from alphasheet.core.dif import mantel_haenszel
from alphasheet.reading.scores import Background
from benchmarks.assumptions import scores_of
from benchmarks.comparing import compared, five_unfair
from benchmarks.simulate import Bank, questionnaire, with_blanks
from tests.tables import said


def report(scores, **options):
    return al.analyze(scores, n_resamples=20, **options)


def in_classes(sizes, seed=0):
    labels = [name for name, size in sizes.items() for _ in range(size)]
    values = Bank.of("rating", 8).scores(len(labels), np.random.default_rng(seed))
    return scores_of(values, background=(Background("Class", "group", labels),))


def test_groups_of_whole_classes_get_students_test_on_the_classes_means():
    rng, of_class = np.random.default_rng(1), np.arange(160) // 20
    values = Bank.of("rating", 10).answers(rng.normal(rng.normal(0, 0.8, 8)[of_class]), rng)
    background = (
        Background("Method", "other", ["Old"] * 80 + ["New"] * 80),
        Background("Class", "group", [f"9{'ABCDEFGH'[each]}" for each in of_class]),
    )
    found = report(scores_of(values, background=background), by="Method")
    means = values.sum(axis=1).reshape(2, 4, 20).mean(axis=2)
    (gap,) = found.comparison.gaps
    assert_allclose([gap.low, gap.high], ttest_ind(means[1], means[0]).confidence_interval(), atol=1e-3)
    assert "whole classes (Class)" in said(found, "groups-of-classes")


def test_groups_that_cut_across_the_classes_keep_students_as_units():
    scores = in_classes({"9A": 20, "9B": 20, "9C": 20})
    sex = Background("Sex", "other", ["F", "M"] * 30)
    assert report(replace(scores, background=(*scores.background, sex)), by="Sex").comparison.units is None


@pytest.mark.parametrize("present", [1, 0.8])
def test_five_unfair_items_put_no_sound_one_under_suspicion(present):
    rng = np.random.default_rng(0)
    scores, labels = five_unfair(4000, rng)
    items = compared(with_blanks(scores, present, rng), labels).items
    assert [bool(item.flag) for item in items] == [True] * 5 + [False] * 15
    assert abs(np.mean([item.purified_delta for item in items[5:]])) < 0.1
    assert np.mean([item.delta for item in items[5:]]) < -0.3


def test_an_unfair_item_is_matched_on_the_fair_ones_and_itself():
    scores, labels = five_unfair(4000, np.random.default_rng(0))
    own = mantel_haenszel(scores[:, :1], labels, scores[:, 0] + scores[:, 5:].sum(axis=1))
    assert compared(scores, labels).items[0].purified_delta == pytest.approx(own.delta[1, 0])


@pytest.mark.parametrize(
    ("sizes", "shown"),
    [
        ({"9A": 14, "9B": 12, "Dan resit": 1}, {"9A": 14, "9B (with 1 other)": 13}),
        ({"9A": 14, "9B": 12, "Dan resit": 2, "": 1}, {"9A": 14, "9B (with 3 others)": 15}),
        ({"9A": 14, "9B": 12, "Dan resit": 3, "Late": 3}, {"9A": 14, "9B": 12}),
        ({"9A": 14, "9B": 12, "": 1}, {"9A": 14, "9B (with 1 other)": 13}),
        ({"9A": 20, "Dan resit": 4}, {}),
    ],
)
def test_a_small_group_has_no_figures_to_share_even_by_subtraction(sizes, shown):
    found = report(in_classes(sizes))
    table = found.document.tables.get("groups")
    assert {row[0]: row[1] for row in (table.rows() if table else ())} == shown
    assert not 0 < found.n_cases - sum(shown.values()) < 5
    assert "Dan" not in found.to_html()
    assert {group.name: group.n for group in found.comparison.groups}.items() <= sizes.items()


def test_those_who_missed_a_paper_are_in_neither_the_headline_nor_a_mean():
    scores = in_classes({"9A": 15, "9B": 15})
    scores.values[:3, 4:] = np.nan
    whole = report(replace(scores, absent=np.arange(30) < 3))
    assert whole.reliability.estimate == pytest.approx(al.cronbach_alpha(scores.values[3:]))
    found = whole.comparison.groups[0]
    assert (found.n, found.mean) == (12, pytest.approx(scores.values[3:15].sum(axis=1).mean()))


def two_waves(first, second, names):
    labels = ["Before"] * len(first) + ["After"] * len(second)
    background = (Background("Time", "other", labels),)
    scores = scores_of(np.vstack([first, second]), kind="questionnaire", background=background)
    return replace(scores, cases=[*names[: len(first)], *names[: len(second)]])


def test_two_waves_have_their_own_figures_and_a_retest_icc():
    rng, bank = np.random.default_rng(2), Bank.of("rating", 8)
    traits = rng.standard_normal(100)
    first, second = bank.answers(traits, rng), bank.answers(traits + 0.3, rng)[:90]
    found = report(two_waves(first, second, [f"P{i}" for i in range(100)]))
    (scale,) = found.retest.scales
    assert [(wave.name, wave.n) for wave in scale.waves] == [("Before", 100), ("After", 90)]
    assert scale.waves[1].reliability.estimate == pytest.approx(al.cronbach_alpha(second))
    icc = al.agreement(np.c_[first[:90].mean(axis=1), second.mean(axis=1)]).icc["2,1"]
    assert (scale.icc.estimate, scale.icc.low) == pytest.approx((icc.estimate, icc.low))
    assert [row[2] for row in found.document.tables["apa_scales"].rows()] == [100, 90]
    assert "at Before (N = 100)" in found.apa
    assert "at After (N = 90)" in found.apa
    assert not any("190" in sentence for sentence in found.summary)
    assert (found.reliability.n_cases, found.document.size) == (100, "100 respondents in 190 rows, 8 items")


def test_each_scale_has_its_own_retest():
    x = questionnaire(200, 3, 4, 0.1, np.random.default_rng(3))
    again = np.where(np.random.default_rng(4).random(x.shape) < 0.7, x, x[::-1])
    found = report(two_waves(x, again, [f"P{i}" for i in range(200)]))
    assert [scale.name for scale in found.retest.scales] == [scale.name for scale in found.scales]
    assert all(0.6 < scale.icc.estimate < 1 for scale in found.retest.scales)


def test_classes_that_each_have_a_student_1_are_no_waves():
    rng, bank = np.random.default_rng(5), Bank.of("rating", 8)
    names = [f"Student {i}" for i in range(40)]
    assert report(two_waves(bank.scores(40, rng), bank.scores(40, rng), names)).retest is None
