import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from alphasheet.core.groups import group_means, linked_totals
from alphasheet.core.irt.fit import fit_item_response
from benchmarks import r_values
from benchmarks.simulate import Bank, two_terms


def test_intervals_and_the_gap_are_those_of_t_test():
    r, table = json.loads(r_values.PATH.read_text(encoding="utf-8"))["groups"], r_values.two_groups()
    means = group_means(table[:, 1:].sum(axis=1), table[:, 0].astype(int))
    assert_allclose(means.means + means.margins(0.95), r["high"], atol=1e-4)
    gap = means.difference(1, np.arange(2))
    assert_allclose(gap.size + np.array([-1, 1]) * gap.margin(0.95), r["welch"], atol=1e-4)


def test_the_same_people_give_the_error_of_a_paired_test():
    before, gain = np.random.default_rng(0).normal(size=(2, 30))
    means = group_means(
        np.r_[5 * before, 5 * before + gain], np.repeat([0, 1], 30), np.tile(np.arange(30), 2)
    )
    assert means.difference(1, np.arange(2)).error == pytest.approx(gain.std(ddof=1) / np.sqrt(30))


def test_one_weak_class_does_not_put_the_others_ahead():
    groups = np.arange(3).repeat(50)
    totals = np.tile(np.random.default_rng(0).normal(size=50), 3) - 3 * (groups == 1)
    (found,) = group_means(totals, groups).standing_out(0.95)
    assert (found.group, found.others, found.size) == (1, (0, 2), pytest.approx(-3))


def test_a_tiny_group_is_not_judged():
    assert not list(group_means(np.r_[np.arange(20.0), 90, 90], np.r_[[0] * 20, 1, 1]).standing_out(0.95))


def test_growth_is_found_whole_though_the_second_test_is_harder():
    rng, groups = np.random.default_rng(2), np.repeat([0, 1], 1500)
    bank = Bank("right/wrong", np.full(18, 0.6), np.repeat([-0.6, 0, 0.8], 6))
    whole = bank.answers(rng.normal(0.8 * groups), rng)
    sat = two_terms(whole)
    assert np.nansum(sat[groups == 1]) < np.nansum(sat[groups == 0])
    totals, linking = linked_totals(fit_item_response(sat), sat, np.isnan(sat), groups)
    linked, true = group_means(totals, groups, None, linking), group_means(whole.sum(axis=1), groups)
    assert_allclose(linked.means, true.means, atol=0.12)
    assert (linked.margins(0.95) > true.margins(0.95)).all()
