import numpy as np
import pandas as pd
import pytest

import alphasheet as al
from alphasheet.core.eigen import principal_loadings
from alphasheet.core.rotation import fit_loadings, promax
from alphasheet.formulas.table import evaluate
from benchmarks.dimensions import ONE_ABILITY
from benchmarks.simulate import in_ring, questionnaire, ratings, with_blanks

THREE = [[f"Item {j}" for j in range(first, 16, 3)] for first in (1, 2, 3)]


def three_scales(seed, n=400):
    return questionnaire(n, 3, 5, 0.3, np.random.default_rng(seed))


@pytest.mark.parametrize("seed", range(3))
def test_scales_are_found_with_blanks_booklets_and_reversed_items(seed):
    x = three_scales(seed, 900)
    x[:, [0, 4, 7]] = 6 - x[:, [0, 4, 7]]
    for thinned in (x, with_blanks(x, 0.7, np.random.default_rng(seed)), in_ring(x, 3)):
        assert al.dimensions(thinned) == THREE


@pytest.mark.parametrize("case", ONE_ABILITY)
def test_one_ability_is_seldom_split(case):
    rng = np.random.default_rng(1)
    assert sum(len(al.dimensions(ONE_ABILITY[case](rng))) > 1 for _ in range(10)) <= 2


def test_one_class_is_enough_to_show_two_clear_things():
    rng = np.random.default_rng(0)
    x = np.tile(rng.standard_normal((28, 2)), 15) + 0.4 * rng.standard_normal((28, 30))
    assert (len(al.dimensions(x)), len(al.dimensions(x[:, :10]))) == (2, 2)


def test_a_filter_question_does_not_hide_the_scales():
    x = three_scales(0)
    x[x[:, 3] < 3, 0] = np.nan
    assert al.dimensions(x) == THREE


def test_two_items_that_repeat_each_other_are_no_dimension():
    x = ratings(1000, 10)
    x[:, 8] = np.random.default_rng(0).permutation(x[:, 8])
    x[:900, 9] = x[:900, 8]
    assert len(al.dimensions(x)) == 1


def test_the_order_of_people_and_items_and_their_units_change_nothing():
    rng = np.random.default_rng(2)
    x = pd.DataFrame(with_blanks(three_scales(2), 0.9, rng), columns=[f"Item {j}" for j in range(1, 16)])
    moved = (x * rng.integers(1, 3, 15)).iloc[rng.permutation(len(x)), rng.permutation(15)]
    assert set(map(frozenset, al.dimensions(moved.reset_index(drop=True)))) == set(map(frozenset, THREE))


def test_an_item_that_does_not_vary_is_in_no_list():
    assert al.dimensions(np.c_[np.full(50, 3.0), ratings(50, 2)]) == [["Item 2", "Item 3"]]


def test_bfi_has_its_five_scales(shared):
    x = pd.read_csv(shared / "reference" / "models" / "bfi.csv").iloc[:, :25]
    assert al.dimensions(x) == [[f"{scale}{i}" for i in range(1, 6)] for scale in "ACENO"]


def test_the_rotation_recovers_correlated_factors_from_part_of_their_correlations():
    pattern = np.kron(np.eye(2), [[0.8], [0.7], [-0.6], [0.5]])
    implied = pattern @ [[1, 0.4], [0.4, 1]] @ pattern.T
    weights = 1 - np.eye(8)
    weights[0, 5] = weights[5, 0] = 0
    start = np.linalg.eigh(implied * weights)[1][:, -2:]
    found = promax(fit_loadings(implied * weights, weights, start))
    np.testing.assert_allclose(np.abs(found[:, np.abs(found[0]).argsort()[::-1]]), np.abs(pattern), atol=0.02)


@pytest.mark.parametrize("loadings", [(0.94, 0.6, 0.45), (0.8, 0.7, 0.6), (0.9, 0.5, 0.3)])
def test_three_items_get_the_loadings_that_fit_them_exactly(loadings):
    weights = 1 - np.eye(3)
    correlations = np.outer(loadings, loadings) * weights
    found = fit_loadings(correlations, weights, principal_loadings(correlations + np.eye(3), 1))
    np.testing.assert_allclose(found[:, 0], loadings, atol=0.001)


def test_the_formula_gives_each_item_its_part_and_a_signed_loading():
    x = three_scales(0)
    x[:, 3] = 6 - x[:, 3]
    header, *rows = evaluate("DIMENSIONS", [x])
    assert header[:3] == ["Item", "Goes with", "Loading"]
    assert [row[1] for row in rows] == ["Part 1", "Part 2", "Part 3"] * 5
    assert [row[0] for row in rows if row[2] < 0.3] == ["Item 4"]
