"""Against R (psych, boot and lavaan) on public data, and against the papers."""

import json
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest

import alphasheet as al

SETS = ["scor", "bfi_agreeableness", "ability", "lsat6", "ability_ring", "msq_pleasant_two_forms"]


@pytest.fixture(scope="module", params=SETS)
def case(request, shared):
    path = shared / "reference" / request.param
    return pd.read_csv(path.with_suffix(".csv")), json.loads(path.with_suffix(".json").read_text())


def exactly(value):
    return pytest.approx(value, abs=1e-10, rel=0)


def test_closed_forms_equal_r(case):
    data, r = case
    assert al.sparse_alpha(data) == exactly(r["sparse_alpha"])
    if r["raw_alpha_pairwise"]:
        assert al.cronbach_alpha(data) == exactly(r["raw_alpha_pairwise"])
    if r["raw_alpha_listwise"]:
        assert al.cronbach_alpha(data.dropna()) == exactly(r["raw_alpha_listwise"])
        assert al.eigen_ratio(data.dropna()) == exactly(r["eigen_ratio_listwise"])


def test_the_report_equals_r(case):
    data, r = case
    report = al.analyze(data, n_resamples=50)
    assert (report.n_cases, report.n_items) == (r["n_cases"], r["n_items"])
    assert report.design.n_pairs_used == r["n_pairs_defined"]
    assert report.mean_correlation == exactly(r["mean_r"])
    pairs = {"n": "item_n", "mean": "item_mean", "sd": "item_sd", "item_rest": "r_drop_psych"}
    for ours, theirs in (pairs | {"alpha_if_dropped": "std_alpha_if_dropped"}).items():
        if r[theirs]:
            assert [getattr(item, ours) for item in report.items] == exactly(r[theirs])
    assert list(report.against) == list(np.atleast_1d(r.get("reversed", [])))
    if report.against:
        assert report.alpha_if_reversed == exactly(r["keyed_sparse_alpha"])
        assert al.analyze(data, reverse=report.against).sparse_alpha.estimate == exactly(
            r["keyed_sparse_alpha"]
        )


def test_the_one_factor_fit_equals_lavaan(case):
    data, r = case
    assert al.omega(data) == pytest.approx(r["fiml_one_factor"]["omega"], abs=1e-5)
    assert al.ml_alpha(data) == pytest.approx(r["fiml_one_factor"]["std_alpha_implied"], abs=1e-5)


def test_bootstrap_figures_equal_boot_within_simulation_error(case):
    data, r = case
    runs = [(al.sparse_alpha_ci(data, 4000), r["sparse_alpha_boot"])]
    if r["eigen_ratio_boot_listwise"]:
        runs.append((al.eigen_ratio_ci(data.dropna(), 4000), r["eigen_ratio_boot_listwise"]))
    for ours, boot in runs:
        error = boot["se"] * np.sqrt(1 / 4000 + 1 / boot["B"])
        assert ours.se == pytest.approx(boot["se"], abs=4 * error / np.sqrt(2))
        ends = ours.percentile_low, ours.percentile_high
        assert ends == pytest.approx((boot["q025"], boot["q975"]), abs=4 * 2.7 * error)


def test_efron_and_tibshiranis_exam_marks(shared):
    result = al.eigen_ratio_ci(pd.read_csv(shared / "reference/scor.csv"), 20_000)
    assert result.estimate == pytest.approx(0.619, abs=5e-4)
    assert result.se == pytest.approx(0.047, abs=1.5e-3)


def test_marinoius_exam_marks():
    marks = pd.read_csv(files("alphasheet") / "examples/marinoiu.csv")
    result = al.eigen_ratio_ci(marks, 100_000, confidence=0.9)
    assert result.estimate == exactly(0.7312817796749547)
    # His 200 resamples gave 0.07645 and (0.6019, 0.8448). These are from an independent run of 400,000.
    assert result.se == pytest.approx(0.0757, abs=1e-3)
    assert (result.percentile_low, result.percentile_high) == pytest.approx((0.6096, 0.8600), abs=2e-3)
