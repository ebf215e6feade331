import json

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

import alphasheet as al
from alphasheet.core import polychoric as module
from alphasheet.core.sample import Sample
from alphasheet.errors import UndefinedError
from benchmarks.simulate import Bank, in_ring, ratings, with_blanks
from tests.tables import A, B, C, table


def polychoric(x):
    return module.polychoric(Sample.of(x, [str(j) for j in range(x.shape[1])]))


def by_scipy(first, second):
    """Olsson's two steps, with scipy's bivariate normal distribution and a plain search."""
    counts = pd.crosstab(first, second).to_numpy()
    h, k = (stats.norm.ppf(np.r_[0, counts.sum(axis).cumsum() / counts.sum()]).clip(-9, 9) for axis in (1, 0))
    corners = np.stack(np.meshgrid(h, k, indexing="ij"), axis=-1)

    def deviance(rho):
        below = stats.multivariate_normal(cov=[[1, rho], [rho, 1]]).cdf(corners)
        return -(counts * np.log(np.diff(np.diff(below, axis=0), axis=1).clip(1e-300))).sum()

    return optimize.minimize_scalar(deviance, bounds=(-0.99, 0.99)).x


@pytest.mark.parametrize(
    ("present", "expected"), [(1.0, [0.776525, 0.727883, 0.735359]), (0.8, [0.772623, 0.723742, 0.74239])]
)
def test_the_coefficients_are_those_of_psych(present, expected):
    """From psych 2.2.9: `polychoric(x, correct = 0, global = FALSE)`, `smc`, and pairwise `cov`."""
    x = ratings(300, 7, present)
    assert [al.ordinal_alpha(x), al.guttman_lambda6(x), al.split_half(x)] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("name", ["ability", "lsat6"])
def test_the_coefficients_are_those_of_r_on_public_data(shared, name):
    x = pd.read_csv(shared / "reference" / f"{name}.csv").dropna()
    r = json.loads((shared / "reference" / "models" / f"{name}.json").read_text(encoding="utf-8"))
    assert al.ordinal_alpha(x) == pytest.approx(r["ordinal_alpha"], abs=1e-4)
    assert al.guttman_lambda6(x) == pytest.approx(r["lambda6"])
    assert al.split_half(x) == pytest.approx(r["split_half_odd_even"])


@pytest.mark.parametrize("seed", range(6))
def test_each_polychoric_correlation_is_the_most_likely(seed):
    rng = np.random.default_rng(seed)
    x = Bank.of("continuous", 2, rng.uniform(0.5, 0.89)).scores(60, rng) * [1, (-1) ** seed]
    x = with_blanks(np.round(x * [0.7, 1.5]), 0.9, rng)
    assert polychoric(x)[0, 1] == pytest.approx(by_scipy(*x.T), abs=1e-4)


def test_a_careless_answer_among_close_agreement_still_counts():
    """Its cell is too unlikely for a difference of distribution functions, so each cell is integrated."""
    x = np.repeat(np.arange(1.0, 6), 40)[:, None] * [1, 1]
    x[0, 1] = 5
    counts = pd.crosstab(*x.T).to_numpy()
    h, k = (stats.norm.ppf(np.r_[0, counts.sum(axis).cumsum() / 200]).clip(-9, 9) for axis in (1, 0))

    def deviance(rho):
        def cell(i, j):
            z = np.linspace(h[i], h[i + 1], 4001)
            above = stats.norm.sf((k[j : j + 2, None] - rho * z) / np.sqrt(1 - rho**2))
            return np.trapezoid(stats.norm.pdf(z) * (above[0] - above[1]), z)

        return -sum(counts[i, j] * np.log(cell(i, j)) for i, j in np.argwhere(counts))

    expected = optimize.minimize_scalar(deviance, bounds=(0.5, 0.995)).x
    assert polychoric(x)[0, 1] == pytest.approx(expected, abs=2e-3)


def test_an_even_table_has_the_tetrachoric_of_the_textbooks():
    x = np.repeat([[0.0, 0], [0, 1], [1, 0], [1, 1]], [40, 10, 10, 40], axis=0)
    assert polychoric(x)[0, 1] == pytest.approx(np.cos(np.pi / (1 + 4)))  # 4 is the root of the odds ratio


def test_items_that_never_disagree_on_the_order_correlate_fully():
    assert polychoric(table("1 1 2 2 3", "1 2 2 3 3", "1 1 1 0 0"))[0, 1:].tolist() == [1, -1]


def test_only_the_order_of_the_answers_counts_and_the_batches_do_not(monkeypatch):
    x = in_ring(ratings(200, 8), 4)
    whole = polychoric(x)
    monkeypatch.setattr(module, "_CELLS_AT_ONCE", 600)
    np.testing.assert_allclose(polychoric(x**3 - 0.5), whole)
    assert np.isnan(whole[0, 4])


def test_the_split_half_is_of_the_odd_and_even_totals():
    x = table(A, B, C)
    r = np.corrcoef(x[:, 0] + x[:, 2], x[:, 1])[0, 1]
    assert al.split_half(x) == pytest.approx(2 * r / (1 + r))


@pytest.mark.parametrize(
    ("coefficient", "x", "words"),
    [
        (al.ordinal_alpha, np.random.default_rng(0).random((30, 3)), "30 different scores"),
        (al.ordinal_alpha, ratings(100, 40, 0.2), "for each pair"),
        (al.guttman_lambda6, ratings(10, 15), "too few people"),
        (al.guttman_lambda6, table(A, B, A), "repeats"),
        (al.split_half, table(A, "5 4 3 2 1"), "cancel"),
    ],
)
def test_an_undefined_coefficient_says_why(coefficient, x, words):
    with pytest.raises(UndefinedError, match=words):
        coefficient(x)
