import numpy as np
import pandas as pd
import pytest

from alphasheet.core import products
from alphasheet.core.advice import judge
from alphasheet.core.bootstrap import Resampling
from alphasheet.core.design import is_adaptive
from alphasheet.core.dimensions import find_dimensions
from alphasheet.core.eigen import first_component
from alphasheet.core.estimates import Estimates
from alphasheet.core.influence import approximate_replicates
from alphasheet.core.pairwise import pairwise
from alphasheet.core.products import Packed, cheapest_form
from alphasheet.core.sample import Sample
from alphasheet.core.sandwich import omega_interval, raw_alpha_interval
from alphasheet.core.testlets import Dependence
from benchmarks.simulate import Bank, ratings, with_blanks


@pytest.mark.parametrize("present", [0.03, 0.6])
def test_sums_over_the_answers_are_the_matrix_products(present):
    rng = np.random.default_rng(0)
    given = rng.random((300, 120)) < present
    left, right, matrix = *(rng.random((2, *given.shape)) * given), rng.random((120, 120))
    answered, by_student, by_item = cheapest_form(given), rng.random((300, 3)), rng.random((120, 3))
    assert isinstance(answered, Packed) == (present < 0.5)
    first, second = answered.pack(left), answered.pack(right)
    np.testing.assert_array_equal(answered.unpack(first), left)
    np.testing.assert_allclose(answered.cross(first, second), left.T @ right)
    np.testing.assert_allclose(answered.forms(first, matrix, second), np.diag(left @ matrix @ right.T))
    np.testing.assert_allclose(answered.times(first, by_item), left @ by_item)
    np.testing.assert_allclose(answered.transposed_times(first, by_student), left.T @ by_student)
    product = answered.unpack(answered.product(by_student, by_item))
    np.testing.assert_allclose(product, by_student @ by_item.T * given)


@pytest.mark.parametrize("kind", ["right/wrong", "continuous"])
def test_packing_a_bank_changes_no_figure(monkeypatch, kind):
    rng = np.random.default_rng(0)
    x = with_blanks(Bank.of(kind, 24).scores(400, rng), 0.4, rng)

    def figures(cost):
        monkeypatch.setattr(products, "_COST_OF_A_LOOKUP", cost)
        observed = Estimates(Sample.of(x, [""] * 24))
        assert isinstance(observed.sample.answered, Packed) == (cost == 1)
        errors = [interval(observed, 0.95).se for interval in (omega_interval, raw_alpha_interval)]
        return np.r_[
            observed.omega(),
            errors,
            judge(observed).agreement,
            approximate_replicates(observed).std(axis=1),
            observed.replicates(Resampling(20), "alpha")[0],
            find_dimensions(observed).chance,
            Dependence(observed.sample.values, observed.item_response).q3.ravel(),
        ]

    np.testing.assert_allclose(figures(1), figures(10**9), rtol=1e-5)


def test_the_correlations_of_a_thin_bank_are_those_of_pandas():
    x = ratings(1500, 100, 0.05)
    np.testing.assert_allclose(pairwise(x).matrix(), pd.DataFrame(x).corr(), atol=1e-12)


@pytest.mark.parametrize("targeted", [False, True])
@pytest.mark.parametrize("cost", [1, 10**9])
def test_a_targeted_bank_is_recognised_by_either_way_of_summing(monkeypatch, cost, targeted):
    monkeypatch.setattr(products, "_COST_OF_A_LOOKUP", cost)
    rng = np.random.default_rng(0)
    x = Bank.of("rating", 30).scores(800, rng)
    if targeted:
        x[x[:, :10].sum(axis=1) < 30, 25:] = np.nan
    sample = Sample.of(with_blanks(x, 0.4, rng), [""] * 30)
    assert is_adaptive(sample, np.ones(30)) == targeted


@pytest.mark.parametrize("kind", ["one factor", "half reversed", "noise", "flat"])
def test_the_first_component_of_many_items_is_numpys(kind):
    x = np.random.default_rng(0).random((150, 200)) if kind == "noise" else ratings(150, 200)
    x[:, ::2] *= -1 if kind == "half reversed" else 1
    matrix = np.eye(200) + 1 if kind == "flat" else np.corrcoef(x.T)
    (value, vector), (values, vectors) = first_component(matrix), np.linalg.eigh(matrix)
    assert value == pytest.approx(values[-1], rel=1e-12)
    np.testing.assert_allclose(vector * np.sign(vector @ vectors[:, -1]), vectors[:, -1], atol=1e-8)


@pytest.mark.parametrize("most", [2, 128, 129, 5000])
def test_whole_marks_lose_no_digit_to_single_precision(most):
    rng = np.random.default_rng(most)
    x = with_blanks(most - rng.integers(1, 3, (2100, 4)) * 1.0, 0.999, rng)
    x[0] = 0
    np.testing.assert_allclose(pairwise(x).matrix(), pd.DataFrame(x).corr(), atol=1e-11)
