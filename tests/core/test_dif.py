import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from alphasheet.core.dif import Dif, mantel_haenszel
from benchmarks import r_values
from benchmarks.simulate import Bank


def test_delta_and_its_test_are_those_of_mantelhaen_test():
    r, table = json.loads(r_values.PATH.read_text(encoding="utf-8"))["groups"], r_values.two_groups()
    found = mantel_haenszel(table[:, 1:], table[:, 0].astype(int), table[:, 1:].sum(axis=1))
    assert_allclose(found.delta[1], r["delta"], atol=1e-5)
    assert_allclose(found.delta[0], -found.delta[1])
    assert_allclose(found.z[1] ** 2, r["chi_square"], atol=1e-5)


def test_on_part_marks_in_one_stratum_the_test_is_that_of_a_correlation():
    rng = np.random.default_rng(1)
    groups = np.arange(200) % 2
    scores = Bank.of("rating", 3).answers(rng.normal(groups), rng)
    plain = np.sqrt(199) * np.corrcoef(groups, scores.T)[0, 1:]
    assert_allclose(mantel_haenszel(scores, groups, np.zeros(200)).z[1], plain)


@pytest.mark.parametrize("points", [0.5, 2, 40])
def test_an_items_points_do_not_change_its_figures(points):
    table = r_values.two_groups()
    scores, groups = table[:, 1:], table[:, 0].astype(int)
    one, other = (mantel_haenszel(scores * each + 1, groups, scores.sum(axis=1)) for each in (1, points))
    assert_allclose(other.delta, one.delta)
    assert_allclose(other.z, one.z)


def test_an_item_that_one_side_lacks_or_that_does_not_vary_is_not_judged():
    groups, scores = np.arange(40) % 2, np.ones((40, 4))
    scores[:, 1], scores[:, 2], scores[:, 3] = np.where(groups, np.arange(40) % 3, np.nan), groups, np.nan
    delta = mantel_haenszel(scores, groups, np.zeros(40)).delta[1]
    assert np.isnan(delta).tolist() == [True, True, False, True]
    assert 0 < delta[2] < np.inf


def test_small_classes_on_easy_items_are_seldom_flagged_by_chance():
    rng, groups = np.random.default_rng(0), np.arange(200) // 10
    bank = Bank("right/wrong", np.full(20, 0.6), np.linspace(-1.8, -1, 20))
    tests = (bank.scores(200, rng) for _ in range(40))
    assert np.mean([mantel_haenszel(x, groups, x.sum(axis=1)).beyond_chance().any() for x in tests]) <= 0.15


def test_a_class_above_a_takes_both_size_and_evidence():
    delta, z = np.array([[0.9, 3.0, 1.2, 1.6, -2.5]]), np.array([[9.0, 2.0, 5.0, 3.0, -6.0]])
    found = Dif(delta, z, 0 * z)
    assert found.classes(found.beyond_chance()).tolist() == [[0, 0, 1, 1, 2]]
