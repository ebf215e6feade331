import numpy as np
import pytest

from alphasheet.core.advice import ceilings, judge
from alphasheet.core.estimates import Estimates, best_estimates
from alphasheet.core.sample import Sample
from benchmarks.simulate import Bank, item_by_item, ratings, routed, with_blanks


def sample_of(x):
    return Sample.of(x, [""] * x.shape[1])


def test_a_ceiling_is_the_correlation_of_an_item_with_what_was_cut_to_make_it():
    ability = np.random.default_rng(0).standard_normal(100_000)
    x = np.column_stack([ability > 0, ability > -1.645, np.digitize(ability, [-1, 0, 1.5]) ** 2, ability])
    assert ceilings(sample_of(x)) == pytest.approx(np.corrcoef(ability, x.T)[0, 1:], abs=0.005)


def test_the_typical_agreement_is_the_item_rest_of_an_item_of_middle_difficulty():
    x = Bank("right/wrong", np.full(9, 0.6), np.zeros(9)).scores(3000, np.random.default_rng(0))
    expected = np.median([np.corrcoef(item, x.sum(axis=1) - item)[0, 1] for item in x.T])
    assert judge(Estimates(sample_of(x))).agreement == pytest.approx(expected, abs=0.002)


@pytest.mark.parametrize("seed", range(5))
def test_a_judgement_follows_neither_the_order_nor_the_unit_of_the_items(seed):
    rng = np.random.default_rng(seed)
    x = ratings(500 + seed, 12)
    x[:, 0], x[:, 1] = 6 - x[:, 0], rng.permutation(x[:, 1])
    x, order = with_blanks(x, 0.8, rng), rng.permutation(12)
    first, second = (
        judge(Estimates(sample_of(y))) for y in (x, (x * rng.uniform(1, 50, 12) + 7)[::-1, order])
    )
    assert np.flatnonzero(first.against | first.weak).tolist() == [0, 1]
    assert first.against[0]
    assert (first.against[order].tolist(), first.weak[order].tolist()) == (
        second.against.tolist(),
        second.weak.tolist(),
    )
    assert first.agreement == pytest.approx(second.agreement)


@pytest.mark.parametrize("design", ["routed", "one by one"])
def test_on_an_adaptive_test_only_the_faulty_item_is_flagged(design):
    bank, rng = Bank.of("right/wrong", 30, 0.7), np.random.default_rng(0)
    x = bank.scores(800, rng)
    faulty = 15 if design == "routed" else bank.loadings.argmax()
    x[:, faulty] = 1 - x[:, faulty]
    sample = sample_of(routed(x, 2) if design == "routed" else item_by_item(bank, x, 12, rng))
    found = judge(best_estimates(Estimates(sample)))
    assert (sample.items[found.against].tolist(), found.weak.any()) == ([faulty], False)
