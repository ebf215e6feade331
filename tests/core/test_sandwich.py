import numpy as np
import pytest

from alphasheet.core.estimates import Estimates
from alphasheet.core.sandwich import omega_interval, raw_alpha_interval
from benchmarks.dimensions import estimates
from benchmarks.simulate import Bank, ratings
from tests.tables import A, table

BOTH = pytest.mark.parametrize(
    ("interval", "figure"), [(raw_alpha_interval, Estimates.raw_alpha), (omega_interval, Estimates.omega)]
)


@BOTH
@pytest.mark.parametrize("present", [1.0, 0.8])
def test_the_standard_error_is_the_jackknifes(interval, figure, present):
    x = ratings(500, 5, present) * [1, 1, 2, 1, 3]
    without = [figure(estimates(np.delete(x, i, axis=0))) for i in range(len(x))]
    assert interval(estimates(x), 0.95).se == pytest.approx(np.std(without) * np.sqrt(len(x) - 1), rel=0.06)


@BOTH
def test_the_interval_covers_the_truth_in_small_samples(interval, figure):
    rng, bank = np.random.default_rng(0), Bank.of("rating", 6)
    truth = figure(estimates(bank.scores(50_000, rng)))
    results = [interval(estimates(bank.scores(40, rng)), 0.9) for _ in range(200)]
    assert np.mean([result.low < truth < result.high for result in results]) == pytest.approx(0.9, abs=0.05)


def test_perfect_agreement_has_no_interval():
    result = raw_alpha_interval(estimates(table(A, A, A)), 0.95)
    assert result.estimate == pytest.approx(1)
    assert np.isnan(result.low)
