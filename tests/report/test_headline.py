import numpy as np
import pytest

import alphasheet as al
from alphasheet.formulas.table import evaluate
from benchmarks import headline as study
from benchmarks.simulate import Bank, adaptive_bank, drawn, in_ring, with_blanks
from tests.tables import alpha_or_nan


def quiz(n, k=20, seed=0):
    return Bank.of("right/wrong", k).scores(n, np.random.default_rng(seed))


def codes(report):
    return {finding.code for finding in report.findings}


def test_on_a_complete_test_the_headline_is_the_textbook_alpha():
    x = quiz(40)
    alpha = 20 / 19 * (1 - x.var(axis=0).sum() / x.sum(axis=1).var())
    report = al.analyze(x, n_resamples=2)
    assert (report.method, report.verdict) == ("alpha", "good")
    assert [
        report.reliability.estimate,
        al.reliability(x).estimate,
        evaluate("TEST_RELIABILITY", [x]),
    ] == pytest.approx([alpha] * 3)
    assert report.sem == pytest.approx(x.sum(axis=1).std(ddof=1) * np.sqrt(1 - alpha))


def test_one_blank_hardly_moves_the_headline():
    x = quiz(40)
    whole, x[3, 5] = al.reliability(x).estimate, np.nan
    assert al.reliability(x).estimate == pytest.approx(whole, abs=0.005)


@pytest.mark.parametrize("design", study.DESIGNS)
def test_the_headline_is_near_the_truth_and_the_score_beats_the_plain_mean(design):
    row = study.study(design, 400, 8)
    assert abs(row["Bias"]) < study.MOST_BIAS
    assert row["Truth"] > row["Plain mean"] - 1e-9
    assert row["Bands cover"] > study.LEAST_COVERAGE
    assert not abs(row["ML alpha's bias"]) > study.MOST_BIAS


@pytest.mark.parametrize(
    ("design", "method"),
    [
        ("20 right/wrong, 2 essays of 25", "omega"),
        ("20 right/wrong, 5% blank", "alpha"),
        ("10 drawn from 50 right/wrong", "item response"),
        ("6 drawn from 30 marks of 10", "additive"),
        ("Routed, 20 of 30 continuous", "one factor"),
    ],
)
def test_the_method_suits_the_design_and_survives_sorting_and_a_change_of_unit(design, method):
    design, rng = study.DESIGNS[design], np.random.default_rng(0)
    x = design.deal(design.bank.scores(250, rng), rng)
    report, moved = al.analyze(x, n_resamples=2), al.reliability(2.5 * x[::-1, ::-1])
    assert report.method == method
    assert (moved.estimate, moved.low) == pytest.approx(
        (report.reliability.estimate, report.reliability.low), abs=1e-4
    )


def test_a_bank_is_judged_by_the_items_that_each_student_had():
    x = drawn(quiz(300, 80), 8, np.random.default_rng(0))
    report = al.analyze(x, n_resamples=2)
    assert report.sparse_alpha.estimate > 0.9 > 0.72 > report.reliability.estimate
    assert report.items_needed[0.8] == np.ceil(8 * 4 * (1 / report.reliability.estimate - 1))


def test_a_route_for_full_marks_only_is_linked_through_its_students():
    x = adaptive_bank("right/wrong", 15, 2, 0.7).scores(1500, np.random.default_rng(0))
    whole, top = al.sparse_alpha(x), x[:, :5].all(axis=1)
    x[top, 5:10] = x[~top, 10:] = np.nan
    report = al.analyze(x, n_resamples=2)
    assert (report.method, report.groups) == ("item response", ())
    assert al.ml_alpha(x) == pytest.approx(whole, abs=0.03)
    assert report.students.score[top].mean() > report.students.score[~top].mean() + 3


def test_a_thin_draw_is_one_test_though_its_correlations_fall_into_groups():
    rng = np.random.default_rng(0)
    classes = [drawn(Bank.of("rating", 30).scores(20, rng), 5, rng) for _ in range(10)]
    assert np.isnan([alpha_or_nan(x) for x in classes]).any()
    assert np.isfinite([al.reliability(x).estimate for x in classes]).all()


def test_a_wide_interval_gets_no_verdict_and_no_length():
    report = al.analyze(quiz(12, 5, seed=1), n_resamples=2)
    assert report.reliability.low < 0.2 < 0.7 < report.reliability.high
    assert (report.verdict, codes(report) & {"no-verdict", "reliability", "lengthen"}) == ("", {"no-verdict"})


def test_scores_with_a_wrong_key_are_not_called_fit_for_decisions():
    x = quiz(300, 60)
    assert "important decisions" in " ".join(al.analyze(x, n_resamples=2).summary)
    x[:, 4] = 1 - x[:, 4]
    report = al.analyze(x, n_resamples=2)
    assert report.verdict == "excellent"
    assert "important decisions" not in " ".join(report.summary)


@pytest.mark.parametrize("seed", range(60))
def test_any_small_table_gets_sound_figures_or_a_reason(seed):
    rng = np.random.default_rng(seed)
    n, k = rng.integers(3, 25), rng.integers(2, 9)
    x = rng.integers(0, rng.choice([2, 4, 40]), (n, k)) + rng.choice([0, -0.25])
    x = in_ring(x, 3) if seed % 3 == 0 else with_blanks(x, rng.uniform(0.4, 1.2), rng)
    try:
        report = al.analyze(x, n_resamples=2, model=("graded", "rasch")[seed % 2])
    except al.AlphasheetError as error:
        assert "two" in str(error)
        return
    students, result = report.students, report.reliability
    assert not (result.estimate > 1 or result.low > result.estimate or result.high < result.estimate)
    assert not ((students.low > students.score) | (students.high < students.score)).any()
    np.testing.assert_allclose(students.points, np.nansum(x[students.rows], axis=1))


def test_the_report_has_no_sparse_alpha_where_the_function_refuses():
    rng = np.random.default_rng(3)
    scores = (rng.normal(size=(80, 1)) + rng.normal(size=(80, 8)) > 0).astype(float)
    scores[:25, :4], scores[25:, 4:] = 1, np.nan  # only full marks lead to the second half
    with pytest.raises(al.AlphasheetError, match="2 groups"):
        al.sparse_alpha(scores)
    report = al.analyze(scores, n_resamples=50)
    assert report.to_dict()["sparse_alpha"]["estimate"] is None
    assert report.ml_alpha == pytest.approx(al.ml_alpha(scores))
    assert any("sparse alpha is undefined" in note for note in report.notes)


def test_a_slip_is_not_blamed_on_the_size_of_the_class():
    rng = np.random.default_rng(5)
    scores = np.clip(np.round(rng.normal(size=(70, 1)) + 0.7 * rng.normal(size=(70, 6)) + 3), 1, 5)
    scores[3, 2] = 44
    slip, verdict, *_ = al.analyze(scores, n_resamples=50).summary
    assert "44" in slip
    assert verdict.endswith("too uncertain as the scores stand.")
