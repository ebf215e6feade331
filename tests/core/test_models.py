import numpy as np
import pytest
from scipy import optimize, stats

import alphasheet as al
from alphasheet.core import factor
from alphasheet.core.bootstrap import Resampling
from alphasheet.core.estimates import Estimates, best_estimates
from alphasheet.core.sample import Sample
from benchmarks.simulate import KINDS, Bank, adaptive_bank, in_ring, routed, with_blanks
from tests.tables import A, B, C, table


def test_omega_is_where_a_general_optimizer_puts_the_likelihood():
    rng = np.random.default_rng(1)
    x = with_blanks(Bank.of("continuous", 4).scores(150, rng), 0.8, rng)
    patterns = [
        (p, x[(~np.isnan(x) == p).all(axis=1)][:, p]) for p in np.unique(~np.isnan(x), axis=0) if p.any()
    ]

    def deviance(parameters):
        means, loadings, logs = parameters.reshape(3, 4)
        covariances = np.outer(loadings, loadings) + np.diag(np.exp(logs))
        normal = stats.multivariate_normal.logpdf
        return -sum(np.sum(normal(rows, means[p], covariances[np.ix_(p, p)])) for p, rows in patterns)

    _, loadings, logs = optimize.minimize(deviance, np.repeat([0, 0.5, -0.5], 4)).x.reshape(3, 4)
    assert al.omega(x) == pytest.approx(
        loadings.sum() ** 2 / (loadings.sum() ** 2 + np.exp(logs).sum()), abs=1e-5
    )


def test_a_uniqueness_at_zero_is_fitted_and_named():
    # r12·r13 > r23, so the first item is the factor itself, and the others load by their r with it.
    x = table(A, B, C)
    assert al.omega(x) == pytest.approx(2.6**2 / (2.6**2 + 2 * 0.36), abs=1e-4)
    assert any("no error at all in Item 1" in note for note in al.analyze(x).notes)


def test_items_with_a_fixed_total_have_no_ml_alpha():
    with pytest.raises(al.AlphasheetError, match="fixed total"):
        al.ml_alpha(table("1 2 3 4", "4 3 2 1"))


def test_identical_items_have_an_omega_of_one():
    assert al.omega(table(A, A, A)) == pytest.approx(1, abs=1e-5)


def test_two_items_have_an_ml_alpha_but_no_omega():
    assert al.ml_alpha(table(A, B)) == pytest.approx(8 / 9, abs=1e-5)
    with pytest.raises(al.AlphasheetError, match="three items"):
        al.omega(table(A, B))


def test_a_fit_that_does_not_converge_says_so_and_stops_nothing_else(monkeypatch):
    monkeypatch.setattr(factor, "maximize", lambda _, start, *__: np.full((*start.shape, 1), np.nan))
    x = table("1 2 3 4 5 .", "2 1 4 3 . 5", ". 2 2 5 4 4")
    with pytest.raises(al.AlphasheetError, match="did not converge"):
        al.ml_alpha(x)
    report = al.analyze(x)
    assert np.isnan(report.omega)
    assert report.sparse_alpha.estimate == pytest.approx(0.803929, abs=1e-6)
    assert np.isfinite(report.students.score).all()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("k", "paths"), [(12, 2), (24, 3)])
def test_every_figure_of_an_adaptive_test_is_near_the_complete_one(kind, k, paths):
    x = adaptive_bank(kind, k, paths, 0.7).scores(6000, np.random.default_rng(0))
    whole, report = al.analyze(x, n_resamples=20), al.analyze(routed(x, paths), n_resamples=20)
    assert "adaptive" in {finding.code for finding in report.findings}
    assert report.sparse_alpha.estimate < whole.sparse_alpha.estimate - 0.05
    assert (report.ml_alpha, report.omega) == pytest.approx(
        (whole.sparse_alpha.estimate, whole.omega), abs=0.03
    )
    assert report.eigen_ratio.estimate == pytest.approx(whole.eigen_ratio.estimate, abs=0.04)
    bounded = () if kind == "continuous" else ("difficulty",)  # a share needs ends that do not move
    for figure in ("item_rest", "alpha_if_dropped", *bounded):
        ours, complete = (np.array([getattr(item, figure) for item in r.items]) for r in (report, whole))
        assert np.nan_to_num(np.abs(ours - complete)).mean() < 0.04


def test_the_interval_of_a_right_wrong_adaptive_test_has_the_true_spread():
    bank, rng = adaptive_bank("right/wrong", 15, 2, 0.7), np.random.default_rng(0)
    samples = [Sample.of(routed(bank.scores(800, rng), 2), "?" * 15) for _ in range(100)]
    results = [best_estimates(Estimates(each)).interval("alpha", Resampling(200)) for each in samples]
    assert np.mean([r.se for r in results]) == pytest.approx(np.std([r.estimate for r in results]), rel=0.2)


def test_a_reversed_routing_item_does_not_hide_the_routing():
    x = routed(adaptive_bank("rating", 12, 2, 0.7).scores(500, np.random.default_rng(0)), 2)
    x[:, :2] = 6 - x[:, :2]
    report = al.analyze(x, n_resamples=20)
    assert report.against == ("Item 1", "Item 2")
    assert "adaptive" in {finding.code for finding in report.findings}


def test_a_small_adaptive_class_gets_a_fair_ml_alpha():
    bank, rng = adaptive_bank("right/wrong", 15, 2, 0.7), np.random.default_rng(0)
    classes = [bank.scores(60, rng) for _ in range(40)]
    errors = [al.ml_alpha(routed(x, 2)) - al.sparse_alpha(x) for x in classes]
    assert abs(np.mean(errors)) < 0.03


def test_reversed_right_wrong_items_are_found_in_an_adaptive_test():
    x = routed(adaptive_bank("right/wrong", 18, 2, 0.7).scores(600, np.random.default_rng(0)), 2)
    x[:, [0, 1, 8]] = 1 - x[:, [0, 1, 8]]
    assert al.analyze(x, n_resamples=2).against == ("Item 1", "Item 2", "Item 9")


def test_random_booklets_are_not_taken_for_adaptive():
    bank, rng = Bank.of("rating", 20), np.random.default_rng(0)
    classes = [in_ring(bank.scores(100, rng), 5) for _ in range(90)]
    assert np.mean([Estimates(Sample.of(x, "?" * 20)).adaptive for x in classes]) <= 0.05


@pytest.mark.parametrize("kind", KINDS)
def test_an_easy_booklet_gives_no_advantage(kind):
    bank, rng = adaptive_bank(kind, 30, 2, 0.7), np.random.default_rng(0)
    abilities = rng.standard_normal(2000)
    easy, hard = bank.answers(abilities, rng), bank.answers(abilities, rng)
    easy[:, 20:] = hard[:, 10:20] = np.nan
    students = al.student_scores(np.vstack([easy, hard]))
    for column in ("score", "capability"):
        gaps = np.subtract(*np.split(students[column].to_numpy(), 2)) / students[column].std()
        assert max(abs(gaps[abilities > 0].mean()), abs(gaps[abilities < 0].mean())) < 0.08


def test_the_error_band_holds_the_true_score():
    bank, rng = Bank.of("continuous", 20), np.random.default_rng(0)
    abilities = rng.standard_normal(3000)
    students = al.student_scores(with_blanks(bank.answers(abilities, rng), 0.6, rng), blanks="missing")
    true = abilities * bank.loadings.sum() - bank.difficulties.sum()
    assert 0.95 <= np.mean((students["low"] <= true) & (true <= students["high"])) < 0.98
    assert np.std((students["score"] - true) / students["error"]) == pytest.approx(1, abs=0.05)
