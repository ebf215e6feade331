import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

import alphasheet as al
from alphasheet.formulas.table import evaluate
from benchmarks import r_values
from benchmarks.assumptions import scores_of
from benchmarks.comparing import faceted, marked, osce
from tests.tables import said, table


def report(marks):
    return al.analyze(marks, markers=True, n_resamples=20)


def test_variances_and_severities_are_lme4s():
    lme4 = json.loads(r_values.PATH.read_text(encoding="utf-8"))["additive"]
    found = report(r_values.thin_marks()).markers
    assert_allclose(
        [found.student_variance, found.marker_variance, found.error_variance], lme4["variances"], 1e-3
    )
    assert_allclose([-marker.severity for marker in found.markers], lme4["item_effects"], atol=1e-3)


def test_dependability_is_shrout_and_fleisss():
    """Their example of 1979: ICC(2,4) is 0.62 and ICC(3,4) 0.91, from 0.29 and 0.71 for one judge."""
    found = report(table("9 6 8 7 10 6", "2 1 4 1 5 2", "5 3 6 2 6 4", "8 2 8 6 9 7")).markers
    assert (round(found.dependability_raw, 2), round(found.dependability_adjusted, 2)) == (0.62, 0.91)
    assert (found.markers_needed_raw[0.8], found.markers_needed_adjusted[0.8]) == (10, 2)


def test_adjusted_marks_are_nearer_the_truth_and_the_report_speaks_of_markers():
    scores, quality, severity = marked(80, 8, 2, np.random.default_rng(0))
    found = report(scores.values)
    raw, adjusted = (np.std(marks - quality) for marks in (found.students.points, found.students.score))
    assert adjusted < raw
    assert f"Item {severity.argmax() + 1} gives the same script" in said(found, "severity")
    assert found.document.size == "80 students, 8 markers"
    assert not any("item" in sentence for sentence in found.summary)
    assert_allclose([row[1] for row in evaluate("ADJUSTED_MARKS", [scores.values])], found.students.score)
    rows = evaluate("MARKER_ANALYSIS", [scores.values])[1:9]
    assert_allclose([row[3] for row in rows], [marker.severity for marker in found.markers.markers])


def test_a_marker_who_marks_at_random_is_out_of_step():
    rng = np.random.default_rng(1)
    marks = marked(60, 5, 4, rng)[0].values
    marks[:, 2] += rng.normal(12, 3, 60) - marks[:, 2]
    assert [each.items for each in report(marks).findings if each.code == "out-of-step"] == [("Item 3",)]


def test_agreement_is_the_correlation_with_the_other_marker():
    marks = marked(30, 2, 2, np.random.default_rng(2))[0].values
    assert report(marks).markers.markers[0].agreement == pytest.approx(np.corrcoef(marks.T)[0, 1])


def test_classes_whose_markers_never_meet_are_compared_on_their_raw_marks():
    marks = marked(40, 4, 4, np.random.default_rng(3))[0].values
    marks[:20, 2:] = marks[20:, :2] = np.nan
    found = al.analyze(marks, markers=True, by=np.arange(40) // 20, n_resamples=20).comparison
    assert_allclose([group.mean for group in found.groups], np.nanmean(marks.reshape(2, -1), axis=1))


def test_markers_with_equal_means_are_not_said_to_be_exactly_alike():
    marks = marked(30, 2, 2, np.random.default_rng(4))[0].values
    marks -= marks.mean(axis=0) - 12
    paired = 2.045 * np.diff(marks).std(ddof=1) / np.sqrt(30)
    assert report(marks).markers.markers[0].high == pytest.approx(paired / 2, rel=0.1)


def test_a_test_has_no_markers():
    assert al.analyze(r_values.thin_marks(), n_resamples=20).markers is None


def test_two_raters_on_three_criteria_are_two_markers():
    rng = np.random.default_rng(5)
    impressions = rng.normal(5, 1.5, (40, 1)) + rng.normal([0, 1], 1, (40, 2))
    marks = impressions.repeat(3, axis=1) + rng.normal([0, 2, -1] * 2, 0.5, (40, 6))
    means = marks.reshape(40, 2, 3).mean(axis=2)
    found, icc = report(faceted(marks, np.arange(6) // 3, np.arange(6) % 3)), al.agreement(means).icc
    assert found.document.size == "40 students, 2 markers"
    assert (found.markers.dependability_raw, found.reliability.estimate) == pytest.approx(
        (icc["2,k"].estimate, icc["3,k"].estimate), abs=1e-4
    )
    assert_allclose(found.students.score, marks.mean(axis=1))
    assert found.sem == pytest.approx(report(means).sem)
    assert f"{icc['2,k'].estimate:.2f} for the raw mark, which is ICC(2,k)" in said(found, "dependability")
    assert f"ICC(2,k) = {icc['2,k'].estimate:.2f}".replace("0.", ".") in found.apa


def test_examiners_are_compared_within_their_station_as_in_lme4():
    lme4 = r_values.stored()["stations"]
    found = report(faceted(r_values.stations(), np.arange(12), np.arange(12) // 3)).markers
    assert_allclose(
        [found.student_variance, found.marker_variance, found.error_variance], lme4["variances"], 1e-3
    )
    assert_allclose([-marker.severity for marker in found.markers], lme4["effects"], atol=1e-3)


def test_two_examiners_of_one_performance_are_not_two_stations():
    rng = np.random.default_rng(6)
    performances = rng.normal(12, 1, (400, 1)) + rng.normal(0, 2, (400, 4))
    marks = performances.repeat(2, axis=1) + rng.normal(0, 1, (400, 8))
    found = report(faceted(marks, np.arange(8), np.arange(8) // 2))
    truth = 1 / (1 + (4 + 1 / 2) / 4)
    assert found.reliability.low < truth < found.reliability.high
    assert found.markers.dependability_raw <= found.reliability.estimate


def test_an_examiner_who_is_alone_at_a_station_is_not_judged():
    marks = marked(40, 4, 4, np.random.default_rng(7))[0].values
    found = report(faceted(marks, np.arange(4), np.arange(4)))
    assert "cannot be told from its difficulty" in said(found, "severity")
    assert np.isnan([marker.severity for marker in found.markers.markers]).all()


def test_panels_that_share_no_student_are_not_compared():
    marks = marked(40, 4, 4, np.random.default_rng(3))[0].values
    marks[:20, 2:] = marks[20:, :2] = np.nan
    found, harsher = report(marks), report(marks - [0, 0, 5, 5])
    assert "2 panels that share no student" in said(found, "severity")
    assert np.isnan(found.markers.dependability_raw)
    assert_allclose(*([each.severity for each in one.markers.markers] for one in (found, harsher)), atol=1e-4)


@pytest.mark.parametrize(("factor", "word"), [(2, "Wide"), (0.5, "Narrow")])
def test_only_the_marker_who_uses_another_range_is_named(factor, word):
    marks = marked(90, 3, 2, np.random.default_rng(8))[0].values
    assert "marker-spread" not in [each.code for each in report(marks).findings]
    marks[:, 1] = 12 + factor * (marks[:, 1] - 12)
    found = report(marks).markers.markers
    assert [f"{word} range" in each.flag for each in found] == [False, True, False]
    assert [each.spread_stands_out for each in found] == [False, True, False]
    assert found[1].spread == pytest.approx(factor, rel=0.2)


def test_codes_get_agreement_and_nothing_else():
    codes = table("0 0 1 1 2 2 0 1", "0 0 1 1 2 0 0 1")
    found = report(scores_of(codes, kind="markers", categories=("ask", "order", "tell")))
    assert "agree 87.5% of the time" in found.summary[0]
    assert (list(found.document.tables), found.agreement.icc) == (["agreement"], {})
    plain = json.loads(json.dumps(found.to_dict(), allow_nan=False))
    assert (plain["reliability"]["estimate"], plain["students"][0]["points"]) == (None, None)


def test_circuits_that_share_no_student_have_one_reliability_and_their_outliers_are_named():
    scores, quality = osce(np.random.default_rng(0))
    found = report(scores)
    assert (
        found.reliability.low < np.corrcoef(quality, found.students.score)[0, 1] ** 2 < found.reliability.high
    )
    named = {each.name for each in found.markers.markers if each.stands_out}
    assert named >= {"Marker 1", "Marker 8"}
    assert len(named) <= 4  # of the other 70, one or two are outliers in truth
