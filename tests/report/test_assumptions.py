from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import alphasheet as al
from alphasheet.core.interval import beyond_count
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures import inflation
from alphasheet.report.sections.inflation import section
from benchmarks.assumptions import SPEED, SURVEYS, TESTLETS, scores_of, straightlined, timed
from tests.tables import said

CHAINED, _, PASSAGES, SCATTERED, BOOKLETS, INDEPENDENT = TESTLETS.values()


def sat(test, n=200, seed=0):
    rng = np.random.default_rng(seed)
    return test.scores(rng.standard_normal(n), rng)


def report(scores):
    return al.analyze(scores, n_resamples=20)


def alpha(x):
    return x.shape[1] / (x.shape[1] - 1) * (1 - x.var(axis=0).sum() / x.sum(axis=1).var())


def warnings(scores):
    return {finding.code: finding for finding in section(Analysis(scores)).findings}


def test_the_headline_and_the_bands_are_those_of_the_questions_totals():
    scores = sat(CHAINED)
    totals = scores.values.reshape(200, 5, 4).sum(axis=2)
    found, by_totals = report(scores), report(scores_of(totals))
    assert found.reliability.estimate == pytest.approx(alpha(totals))
    assert_allclose(
        [found.students.low, found.students.high], [by_totals.students.low, by_totals.students.high]
    )
    assert_allclose(found.students.points, scores.values.sum(axis=1))
    assert f"they would give {alpha(scores.values):.2f}" in said(found, "question-parts")
    assert (found.n_items, found.cronbach_alpha) == (20, pytest.approx(alpha(scores.values)))


@pytest.mark.parametrize(("test", "truth"), [(SCATTERED, 0.775), (BOOKLETS, 0.695)])
def test_passages_with_gaps_come_near_the_truth(test, truth):
    found = report(sat(test, 1500))
    assert found.reliability.estimate == pytest.approx(truth, abs=0.03)
    assert (found.students.low <= found.students.score).all()


def test_a_test_of_one_question_says_what_its_figure_is_for():
    scores = sat(INDEPENDENT, 40)
    found = report(replace(scores, questions={"1": scores.items}))
    assert found.reliability.estimate == pytest.approx(alpha(scores.values))
    assert "that question alone" in said(found, "one-question")


def test_passages_that_no_name_shows_are_offered_and_not_made():
    scores = replace(sat(PASSAGES, 600), questions={})
    (remedy,) = warnings(scores)["dependent-items"].remedies
    assert remedy.values == tuple(f"Passage {i + 1}=Q{5 * i + 1}:Q{5 * i + 5}" for i in range(6))
    assert al.reliability(scores).estimate == pytest.approx(alpha(scores.values))


@pytest.mark.parametrize(
    ("test", "name", "grouped"),
    [
        (PASSAGES, "T{}_{}", True),
        (PASSAGES, "A{}0{}", True),
        (INDEPENDENT, "T{}_{}", False),
        (PASSAGES, "P{}Q{}", False),
    ],
)
def test_items_numbered_under_a_number_are_a_passage_if_the_scores_agree(test, name, grouped):
    names = tuple(name.format(1 + j // 5, 1 + j % 5) for j in range(30))
    scores = replace(sat(test), questions={}, items=names)
    units = scores.values.reshape(200, 6, 5).sum(axis=2) if grouped else scores.values
    assert al.reliability(scores).estimate == pytest.approx(alpha(units))


def test_a_speeded_test_gives_the_figure_of_the_part_that_was_reached():
    x = timed(150, 40, 0.5, np.random.default_rng(0))
    found = inflation.speeded(Analysis(scores_of(x)))
    assert abs(found.items_reached - 22) <= 5  # a tenth stop before item 24, and a last mark comes earlier
    assert 40 < found.n < 90
    assert found.reliability_reached == pytest.approx(alpha(x[:, : found.items_reached]))
    assert "too high" in said(report(scores_of(x)), "speeded")


@pytest.mark.parametrize("name", [name for name in SPEED if name.startswith("All finish")])
def test_a_test_that_all_finish_is_seldom_doubted(name):
    rng = np.random.default_rng(0)
    assert sum(bool(warnings(scores_of(SPEED[name](60, rng)))) for _ in range(10)) <= 1


def test_those_who_give_one_answer_are_counted_as_they_answered_and_stay_in():
    rng = np.random.default_rng(0)
    x = SURVEYS["8 items, alpha 0.55"](200, rng)
    x[:, 0] = 6 - x[:, 0]
    x = straightlined(x, 0.1, rng)
    constant = np.ptp(x, axis=1) == 0
    analysis = al.api.analysis_of(scores_of(x, kind="questionnaire"), ["Q1"])
    x[:, 0] = 6 - x[:, 0]
    found = inflation.careless(analysis)
    assert (found.n, len(analysis.rows)) == (constant.sum(), 200)
    assert found.reliability_without == pytest.approx(alpha(x[~constant]))


@pytest.mark.parametrize("name", SURVEYS)
def test_honest_respondents_are_not_called_careless(name):
    answers = SURVEYS[name](400, np.random.default_rng(0))
    assert not warnings(scores_of(answers, kind="questionnaire"))


def test_a_count_is_beyond_chance_where_poissons_tail_is():
    from scipy.stats import poisson

    for expected in (0.01, 2.5, 900):
        least = int(poisson.ppf(0.99, expected)) + 1
        assert (beyond_count(least - 1, expected), beyond_count(least, expected)) == (False, True)
