import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from alphasheet.core.irt import indicators, precision
from alphasheet.core.irt.fit import fit_item_response
from alphasheet.core.irt.warm import warm_estimates
from benchmarks import r_values
from benchmarks.simulate import Bank, in_ring, with_blanks

R = json.loads(r_values.PATH.read_text(encoding="utf-8"))


def test_the_graded_model_is_mirts():
    fit, mirt = fit_item_response(r_values.mixed(), pooled=False), R["graded"]
    assert fit.log_likelihood == pytest.approx(mirt["log_likelihood"], abs=0.01)
    assert fit.reliability == pytest.approx(mirt["reliability"], abs=1e-4)
    assert_allclose(fit.slopes, mirt["slope"], atol=2e-3)
    assert_allclose([fit.abilities[:10], fit.errors[:10]], [mirt["ability"], mirt["se"]], atol=1e-3)
    assert_allclose(precision.covariances(fit)[:, 0, 0] ** 0.5, mirt["slope_se"], rtol=0.03)
    information = precision.item_information(fit, np.array([-2.0, 0, 2])).sum(axis=0)
    assert_allclose(information, mirt["information"], rtol=2e-3)


def test_the_partial_credit_model_is_tams():
    fit, tam = fit_item_response(r_values.mixed(), "rasch", pooled=False), R["rasch"]
    warm = warm_estimates(fit)
    assert fit.log_likelihood == pytest.approx(tam["log_likelihood"], abs=0.01)
    assert_allclose(fit.slopes**2, tam["variance"], atol=2e-3)
    assert_allclose(-np.nanmean(fit.intercepts, axis=0), tam["difficulty"], atol=1e-3)
    assert_allclose(warm.abilities[:10] * fit.slopes[0], tam["warm"], atol=5e-3)
    assert_allclose([warm.infit, warm.outfit], [tam["infit"], tam["outfit"]], atol=3e-3)
    assert warm.separation == pytest.approx(tam["separation"], abs=1e-3)


@pytest.mark.parametrize(("answer", "block"), [(0, 0), (1e9, 0), (1e12, 1e9)])
def test_lists_booklets_and_one_matrix_give_the_same_fit(monkeypatch, answer, block):
    monkeypatch.setattr(indicators, "_COST_OF_ANSWER", answer)
    monkeypatch.setattr(indicators, "_COST_OF_BLOCK", block)
    monkeypatch.setattr(indicators, "_BLOCK_CASES", 50)
    assert_allclose(
        fit_item_response(r_values.mixed(), pooled=False).abilities[:10], R["graded"]["ability"], atol=1e-3
    )


@pytest.mark.parametrize("model", ["graded", "rasch"])
def test_order_units_and_empty_lines_change_no_ability(model):
    rng = np.random.default_rng(0)
    x = r_values.mixed()[:60]
    rows, columns = rng.permutation(60), rng.permutation(12)
    moved = np.pad(2.5 * x[rows][:, columns] - 7, 1, constant_values=np.nan)
    assert_allclose(
        fit_item_response(moved, model).abilities, fit_item_response(x, model).abilities[rows], atol=1e-8
    )


def test_pooling_brings_a_small_class_nearer_the_true_slopes():
    bank, rng = Bank.of("right/wrong", 15), np.random.default_rng(0)
    true = 1.7 * bank.loadings / np.sqrt(1 - bank.loadings**2)
    classes = [bank.scores(40, rng) for _ in range(10)]
    pooled, plain = (
        np.mean([abs(fit_item_response(x, pooled=p).slopes - true) for x in classes]) for p in (True, False)
    )
    assert pooled < 0.3 < 0.5 < plain


@pytest.mark.parametrize("turned", [[3], [0, 2, 4, 6, 8]])
def test_pooling_lets_reversed_items_be_reversed(turned):
    x = in_ring(Bank.of("rating", 12).scores(120, np.random.default_rng(1)), 3)
    x[:, turned] = 6 - x[:, turned]
    assert np.flatnonzero(fit_item_response(x).slopes < 0).tolist() == turned


def test_a_long_test_gets_a_grid_as_fine_as_its_errors():
    rng = np.random.default_rng(0)
    abilities = rng.standard_normal(300)
    fit = fit_item_response(Bank.of("rating", 150, 0.8).answers(abilities, rng))
    standard = (abilities - abilities.mean()) / abilities.std()
    assert np.std((fit.abilities - standard) / fit.errors) == pytest.approx(1, abs=0.15)


def test_scores_with_many_values_are_grouped_with_little_loss():
    bank, rng = Bank.of("continuous", 8), np.random.default_rng(0)
    information = (bank.loadings**2 / (1 - bank.loadings**2)).sum()
    assert fit_item_response(bank.scores(4000, rng)).reliability == pytest.approx(
        information / (1 + information), abs=0.015
    )


def test_errors_item_by_item_are_near_the_joint_ones_in_a_bank(monkeypatch):
    rng = np.random.default_rng(0)
    fit = fit_item_response(with_blanks(Bank.of("right/wrong", 100).scores(600, rng), 0.3, rng))
    joint = precision.covariances(fit).diagonal(axis1=1, axis2=2)
    monkeypatch.setattr(precision, "_MOST_JOINT_PARAMETERS", 0)
    assert_allclose(precision.covariances(fit).diagonal(axis1=1, axis2=2) ** 0.5, joint**0.5, rtol=0.08)
