from dataclasses import replace

import numpy as np
import pytest

from alphasheet.core.topics import added_value, expected_shares
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures.topics import weak_topics
from benchmarks.jobs import Mock, year_group
from benchmarks.simulate import drawn
from tests.report.invented import in_classes, report_of
from tests.tables import said


def year(seed, gap=0.0, group=2, own=0.3):
    """Three sets, of which the last is the top one."""
    rng, gaps = np.random.default_rng(seed), np.zeros((81, 6))
    gaps[27 * group : 27 * group + 27, 0] = -gap
    return Mock.of(42, 6, 4, rng).sat(year_group(3, True, rng), rng, gaps, own)


def test_the_top_sets_weak_topic_is_named_and_its_questions_are_not_blamed():
    scores = year(1, gap=3)
    report = report_of(scores)
    assert said(report, "reteach").startswith("Reteach Topic 0 to Class 2. ")
    topic = report.to_dict()["topics"][0]
    share = scores.values[54:, ::6].sum() / (27 * scores.maxima[::6].sum())
    assert topic["groups"][2] == {"name": "Class 2", "share": pytest.approx(share), "flag": "lower"}
    assert f"!{share:.0%}" in report.to_text(full=False)
    assert Analysis(scores).judgement.weak[::6].any()
    assert not [item.name for item in report.items if item.suspect]


def test_a_faulty_question_in_a_weak_topic_is_still_flagged():
    scores = year(1, gap=3)
    scores.values[:, 0] = scores.maxima[0] * (
        scores.values.sum(axis=1) < np.median(scores.values.sum(axis=1))
    )
    assert report_of(scores).items[0].suspect


@pytest.mark.parametrize("n_drawn", [42, 24])
def test_sets_alone_are_seldom_a_finding_and_a_gap_nearly_always_is(n_drawn):
    def found(seed, gap):
        scores = year(seed, gap, seed % 3)
        values = drawn(scores.values, n_drawn, np.random.default_rng(seed))
        return weak_topics(Analysis(replace(scores, values=values)))

    assert sum(bool(found(seed, 0)) for seed in range(40)) <= 5
    assert sum(("Topic 0", seed % 3) in found(seed, 1.5) for seed in range(40)) >= 37


def test_a_class_of_one_has_no_column_of_its_own():
    report = report_of(replace(year(1), background=in_classes(50, 30, 1)))
    assert [group.name for group in report.topics[0].groups] == ["9A", "9B (with 1 other)"]


def test_many_classes_are_the_rows_of_a_table_of_their_own():
    rng = np.random.default_rng(0)
    tables = report_of(Mock.of(12, 3, 4, rng).sat(rng.standard_normal(270), rng)).document.tables
    assert (len(tables["topics"].columns), len(tables["class_topics"])) == (4, 10)


@pytest.mark.parametrize(("own", "adds"), [(0, False), (1.2, True)])
def test_students_get_topics_to_work_on_only_where_those_add_to_the_total(own, adds):
    report = report_of(year(2, own=own))
    assert {topic.adds_to_total for topic in report.topics} == {adds}
    targets = [each["work_on"] for each in report.to_dict()["students"]]
    assert max(map(len, targets)) == 3
    assert any(name.startswith("Topic") for own in targets for name in own) == adds


def test_habermans_test_and_the_weight_are_those_of_the_true_scores():
    rng = np.random.default_rng(0)
    general, own, error, others = rng.standard_normal((4, 100_000))
    true = general + own
    scores = true + error
    totals = scores + 4 * general + others
    weights = np.linalg.lstsq(np.c_[scores, totals], true)[0]
    found = added_value(scores, totals, 2 / 3)
    assert found.trust == pytest.approx(weights[0], abs=0.01)
    assert found.adds == (np.corrcoef(true, scores)[0, 1] > np.corrcoef(true, totals)[0, 1])


def test_a_rasch_models_shares_are_recovered():
    rng = np.random.default_rng(0)
    truth = 1 / (1 + np.exp(rng.normal(0, 1, 30) - rng.normal(0, 1.5, (200, 1))))
    marks = 50.0 * (rng.random(truth.shape) < 0.6)
    assert np.abs(expected_shares(truth, marks) - truth).max() < 0.005
