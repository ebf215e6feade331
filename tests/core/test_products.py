import numpy as np
import pandas as pd
import pytest

from alphasheet.core import products
from alphasheet.core.design import is_adaptive
from alphasheet.core.eigen import first_component
from alphasheet.core.pairwise import pairwise
from alphasheet.core.products import Answered
from alphasheet.core.sample import Sample
from benchmarks.simulate import Bank, ratings, with_blanks


@pytest.mark.parametrize("present", [0.03, 0.6])
def test_sums_over_the_answers_are_the_matrix_products(present):
    rng = np.random.default_rng(0)
    given = rng.random((300, 120)) < present
    left, right, matrix = *(rng.random((2, *given.shape)) * given), rng.random((120, 120))
    answered = Answered(given)
    assert answered.is_thin == (present < 0.5)
    np.testing.assert_allclose(answered.cross(left, right), left.T @ right)
    np.testing.assert_allclose(answered.forms(left, matrix, right), np.diag(left @ matrix @ right.T))


def test_the_correlations_of_a_thin_bank_are_those_of_pandas():
    x = ratings(1500, 100, 0.05)
    np.testing.assert_allclose(pairwise(x).matrix(), pd.DataFrame(x).corr(), atol=1e-12)


@pytest.mark.parametrize("targeted", [False, True])
@pytest.mark.parametrize("cost", [0, 10**9])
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
