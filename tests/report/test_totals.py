from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import alphasheet as al
from alphasheet.formulas.table import evaluate
from benchmarks import r_values
from benchmarks.assumptions import TESTLETS, scores_of, timed
from benchmarks.simulate import questionnaire, ratings
from tests.tables import said


def report(x, kind="questionnaire", **options):
    scales = options.pop("scales", {})
    return al.analyze(scores_of(x, kind=kind, scales=scales), n_resamples=20, **options)


def related(factors, correlation):
    return questionnaire(500, factors, 5, correlation, np.random.default_rng(0))


def every(step, first, k):
    return tuple(f"Q{j}" for j in range(first, k + 1, step))


@pytest.mark.parametrize(
    ("name", "factors"), [("four", [0, 1, 2, 3]), ("three", [0, 1, 2]), ("two", [0, 1]), ("one", [0])]
)
def test_hierarchical_omega_is_psychs(name, factors):
    x = r_values.subscales()[:, np.isin(np.arange(16) % 4, factors)]
    found = al.omega_hierarchical(x)
    assert found == pytest.approx(r_values.stored()["omega_h"][name], abs=2e-3)
    assert found == al.omega_hierarchical(x, len(factors)) == evaluate("OMEGA_HIERARCHICAL", [x])


def test_hierarchical_omega_recovers_the_share_of_a_known_general_factor():
    rng = np.random.default_rng(0)
    x = 0.6 * rng.normal(size=(5000, 1)) + 0.5 * rng.normal(size=(5000, 3)).repeat(4, axis=1)
    x += 0.6 * rng.normal(size=x.shape)
    truth = 7.2**2 / (7.2**2 + 3 * 2**2 + 12 * 0.36)
    assert al.omega_hierarchical(x) == pytest.approx(truth, abs=0.02)


@pytest.mark.parametrize(("k", "factors", "reason"), [(2, None, "three items"), (6, 4, "from 1 to 3")])
def test_hierarchical_omega_says_why_there_is_none(k, factors, reason):
    with pytest.raises(al.AlphasheetError, match=reason):
        al.omega_hierarchical(ratings(50, k), factors)


@pytest.mark.parametrize(("name", "present"), [("fit", 1.0), ("fit_with_gaps", 0.8)])
def test_the_fit_the_loadings_and_the_htmt_are_those_from_lavaan(name, present):
    r, x = r_values.stored()[name], r_values.one_scale(present)
    stated = {"Odd": every(2, 1, 8), "Even": every(2, 2, 8), "Whole": every(1, 1, 8)}
    found = report(x, scales=stated)
    whole = found.scales[-1]
    assert (whole.fit.chi_square, whole.fit.df) == pytest.approx((r["chisq"], r["df"]), abs=0.01)
    assert_allclose(
        [whole.fit.cfi, whole.fit.rmsea, whole.fit.srmr, whole.ave, *whole.loadings.values()],
        [r["cfi"], r["rmsea"], r["srmr_bentler_nomean"], r["ave"], *r["loadings"]],
        atol=2e-4,
    )
    assert found.htmt[0, 1] == pytest.approx(r["htmt"], abs=1e-5 if present == 1 else 0.01)


def test_a_total_stands_beside_related_parts():
    x = related(3, 0.55)
    found = report(x)
    assert found.verdict
    assert [(len(scale.items), scale.is_total) for scale in found.scales] == [(5, False)] * 3 + [(15, True)]
    assert found.scales[-1].alpha.estimate == pytest.approx(al.cronbach_alpha(x))
    assert found.omega_hierarchical == pytest.approx(al.omega_hierarchical(x))
    assert "Their total stands" in said(found, "scales")
    assert (
        f"Hierarchical omega for the total was {found.omega_hierarchical:.2f}".replace("0.", ".") in found.apa
    )


def test_unrelated_parts_have_no_total_unless_it_is_named():
    x = related(3, 0.05)
    assert not any(scale.is_total for scale in report(x).scales)
    found = report(x, scales={"Wellbeing": every(1, 1, 15)})
    assert (found.verdict, found.scales[-1].name) == ("", "Wellbeing")
    assert "for Wellbeing (15 items)" in found.apa


def test_a_part_that_runs_against_the_others_is_named():
    x = related(3, 0.55)
    x[:, ::3] = 6 - x[:, ::3]
    assert "Part 1 would count against the rest" in said(report(x), "dimensions")


def test_a_wording_factor_is_called_that_before_and_after_reversing():
    x = related(2, 0.55)
    total = al.cronbach_alpha(x)
    x[:, 1::2] = 6 - x[:, 1::2]
    assert (
        f"wording factor does. With it reversed, the total would have a reliability of {total:.2f}"
        in said(report(x), "opposite-parts")
    )
    after = report(x, reverse=every(2, 2, 10))
    assert f"{after.omega_hierarchical:.2f}" in said(after, "wording-factor")


def test_neither_a_questions_parts_nor_the_clock_are_things_measured():
    rng = np.random.default_rng(0)
    scores = next(iter(TESTLETS.values())).scores(rng.standard_normal(300), rng)
    assert (len(al.dimensions(replace(scores, questions={}))), len(al.dimensions(scores))) == (5, 1)
    assert report(timed(500, 30, 0.5, rng), "test").scales == ()


def test_the_tables_for_a_paper_have_whole_names_and_no_leading_zeros():
    name = "Confidence in planning and carrying out a piece of research"
    found = report(related(2, 0.2), scales={name: every(2, 1, 10), "Calm": every(2, 2, 10)})
    tables, first = found.document.tables, found.scales[0]
    row = next(tables["apa_scales"].rows())
    alpha = first.alpha
    assert (row[0], row[5]) == (
        name,
        f"{alpha.estimate:.2f} [{alpha.low:.2f}, {alpha.high:.2f}]".replace("0.", "."),
    )
    assert next(tables["apa_loadings"].rows())[:3] == ("Q1", name, f"{first.loadings['Q1']:.2f}"[1:])
    assert tables["htmt"].columns[1].heading == name
    assert f"For a paper: {found.apa}" in found.summary


def test_three_items_have_loadings_but_no_test_of_fit():
    found = report(ratings(100, 3))
    assert np.isnan(found.scales[0].fit.cfi)
    assert 0 < found.scales[0].ave < 1
    assert any("is tested on 4 to" in note for note in found.notes)


def test_verbagg_has_a_total_and_bfi_has_none(shared):
    found = al.analyze(
        pd.read_csv(shared / "cases/0.2.0/statistics/VerbAgg.csv").iloc[:, 1:25], n_resamples=20
    )
    assert (found.verdict, round(found.reliability.estimate, 2)) == ("good", 0.89)
    bfi = pd.read_csv(shared / "reference/models/bfi.csv").iloc[:, :25]
    assert not al.analyze(bfi, reverse=["A1", "C4", "C5", "E1", "E2", "O2", "O5"], n_resamples=20).verdict
