import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import f

import alphasheet as al
from alphasheet.core.icc import FORMS
from alphasheet.core.interval import f_quantiles
from alphasheet.formulas.table import evaluate
from benchmarks import r_values
from benchmarks.assumptions import scores_of
from benchmarks.simulate import with_blanks
from tests.tables import table

# Krippendorff's own example with gaps, which Gwet uses too.
GAPS = table(
    "1 2 3 3 2 1 4 1 2 . . .", "1 2 3 3 2 2 4 1 2 5 . 3", ". 3 3 3 2 3 4 2 2 5 1 .", "1 2 3 3 2 4 4 1 2 5 1 ."
)
NAMES = ("percent", "kappa", "gwet_ac1", "krippendorff_alpha")


def agreement(values, level="nominal"):
    return al.agreement(scores_of(np.asarray(values, float), kind="markers"), level)


def test_the_six_iccs_are_those_that_shrout_and_fleiss_print():
    icc = agreement(table("9 6 8 7 10 6", "2 1 4 1 5 2", "5 3 6 2 6 4", "8 2 8 6 9 7")).icc
    assert [round(icc[form].estimate, 2) for form in FORMS] == [0.17, 0.29, 0.71, 0.44, 0.62, 0.91]


def test_the_iccs_and_their_limits_are_psychs():
    r, icc = r_values.stored()["agreement"], agreement(r_values.rated()).icc
    found = [(icc[form].estimate, icc[form].low, icc[form].high) for form in FORMS]
    assert_allclose(np.transpose(found), [r["icc"], r["low"], r["high"]], atol=2e-5)


def test_with_gaps_the_iccs_come_from_lme4s_variances():
    marks = r_values.thin_marks()
    student, marker, error = r_values.stored()["additive"]["variances"]
    counts, icc = (~np.isnan(marks)).sum(axis=1), agreement(marks).icc
    k = 1 / np.mean(1 / counts[counts > 0])
    assert_allclose(
        [icc[form].estimate for form in ("2,1", "3,1", "2,k")],
        student / (student + np.array([marker + error, error, (marker + error) / k])),
        atol=1e-4,
    )


@pytest.mark.parametrize(("level", "alpha"), [("nominal", 0.743), ("ordinal", 0.815), ("interval", 0.849)])
def test_krippendorffs_alpha_is_the_one_that_he_prints(level, alpha):
    assert round(agreement(GAPS, level).krippendorff_alpha.estimate, 3) == alpha


def test_with_gaps_the_others_are_those_of_gwets_irrcac():
    found = agreement(GAPS)
    assert_allclose(
        [getattr(found, name).estimate for name in NAMES[:3]], [0.81818, 0.76117, 0.77544], atol=1e-5
    )


def test_the_kappas_and_alphas_are_those_of_psych_and_irr():
    r, x = r_values.stored()["agreement"], r_values.rated()
    assert_allclose(
        [agreement(x).kappa.estimate, agreement(x[:, :2]).kappa.estimate],
        [r["fleiss"], r["cohen"]],
        atol=1e-5,
    )
    x[[0, 1, 2], [0, 1, 2]] = np.nan
    alphas = [agreement(x, level).krippendorff_alpha.estimate for level in ("nominal", "ordinal", "interval")]
    assert_allclose(alphas, r["alphas"], atol=1e-5)


@pytest.mark.parametrize("seed", range(4))
def test_the_order_of_units_and_raters_and_the_unit_of_the_ratings_change_nothing(seed):
    rng = np.random.default_rng(seed)
    x = with_blanks(r_values.rated(), 0.8, rng)
    one, other = agreement(x, "interval"), agreement(3 * rng.permutation(x)[:, ::-1] + 7, "interval")
    for first, second in [
        *((getattr(one, n), getattr(other, n)) for n in NAMES),
        (one.icc["2,1"], other.icc["2,1"]),
    ]:
        assert first.low < first.estimate < first.high
        assert (second.estimate, second.low) == pytest.approx((first.estimate, first.low), abs=1e-6)


def test_perfect_agreement_is_not_certain():
    found = agreement(np.tile(np.arange(20)[:, None] % 2, 2))
    assert (found.percent.estimate, found.percent.low) == pytest.approx(
        (1, 20 / (20 + 2.093024**2)), abs=1e-5
    )  # Wilson's
    assert found.kappa.low == pytest.approx(2 * found.percent.low - 1)
    assert found.icc["2,1"].estimate == pytest.approx(1)


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        (table("1 2 3"), "two raters"),
        (table("1 1 1", "1 1 1"), "two categories"),
        (table("1 2 .", "1 . 3"), "rated twice"),
    ],
)
def test_what_suits_no_method_gets_the_reason(values, reason):
    with pytest.raises(al.AlphasheetError, match=reason):
        agreement(values)


def test_codes_have_no_order_and_measurements_no_kappa():
    codes = scores_of(table("0 1 1", "0 1 0"), kind="markers", categories=("no", "yes"))
    with pytest.raises(al.AlphasheetError, match="These are codes"):
        al.agreement(codes, "ordinal")
    with pytest.raises(al.AlphasheetError, match="measurements"):
        _ = agreement(np.random.default_rng(0).normal(size=(300, 2))).kappa


@pytest.mark.parametrize("seed", range(40))
def test_any_tiny_table_gives_figures_or_a_reason(seed):
    rng = np.random.default_rng(seed)
    x = with_blanks(rng.integers(1, 3 + seed % 2, (rng.integers(2, 6), rng.integers(2, 5))), 0.85, rng)
    rows = evaluate("AGREEMENT", [x, ("nominal", "ordinal", "interval")[seed % 3]])
    assert rows[0][0] and all(row[1] == "" or row[1] <= 1 + 1e-9 for row in rows[1:])


def test_the_formula_gives_its_reason_in_words():
    assert "at least two raters" in evaluate("AGREEMENT", [[[1], [2], [3]]])[0][0]
    assert "Every rating is the same" in evaluate("AGREEMENT", [[[1, 1], [1, 1]]])[0][0]
    assert evaluate("AGREEMENT", [[[1, 2], [2, 2]], "ratio"]).code == "#VALUE!"


def test_reliability_on_raters_codes_gives_their_agreement():
    codes = np.random.default_rng(0).choice(["question", "praise", "silence"], (40, 2)).tolist()
    cells = [["Clip", "Rater 1", "Rater 2"], *([f"clip{i}", *row] for i, row in enumerate(codes))]
    rows = {row[0]: row[1] for row in evaluate("RELIABILITY", [cells])}
    assert rows["Percent agreement"] == pytest.approx(np.mean([a == b for a, b in codes]))


def test_means_over_criteria_have_iccs_and_no_kappa():
    marks = np.random.default_rng(0).integers(1, 5, (30, 6))
    header = [f"Rater {r} {criterion}" for r in (1, 2) for criterion in ("Ideas", "Method", "Clarity")]
    found = al.agreement([header, *marks.tolist()])
    means = al.agreement(marks.reshape(30, 2, 3).mean(axis=2))
    assert found.icc["2,k"].estimate == pytest.approx(means.icc["2,k"].estimate)
    with pytest.raises(al.AlphasheetError, match="one criterion"):
        _ = found.kappa


def test_the_formula_names_each_figure():
    x = r_values.rated()
    rows = {row[0]: row[1:4] for row in evaluate("AGREEMENT", [x, "Ordinal"])}
    found = al.agreement(x, "ordinal")
    for name, result in (("Fleiss's kappa", found.kappa), ("ICC(3,k)", found.icc["3,k"])):
        assert rows[name] == [result.estimate, result.low, result.high]
    assert rows["Krippendorff's alpha"][0] == found.krippendorff_alpha.estimate


@pytest.mark.parametrize(("above", "below"), [(1, 1), (5, 15), (49, 2.7), (20_000, 40_000), (2800, 1)])
def test_fs_quantiles_are_scipys(above, below):
    assert_allclose(f_quantiles(0.025, above, below), f.ppf([0.025, 0.975], above, below), 1e-4)
