import numpy as np
import pytest

import alphasheet as al
from alphasheet.core.bootstrap import Resampling
from alphasheet.core.estimates import Estimates
from alphasheet.core.influence import approximate_replicates
from alphasheet.core.sample import Sample
from benchmarks.simulate import in_ring, ratings


@pytest.mark.parametrize(
    "x", [ratings(400, 12) * np.arange(1, 13), ratings(500, 15, 0.7), in_ring(ratings(1000, 20), 5)]
)
def test_the_influence_function_gives_the_bootstraps_spread_and_bias(x):
    observed = Estimates(Sample.of(x, [""] * x.shape[1]))
    ours, resampled = approximate_replicates(observed), observed.replicates(Resampling(), "eigen ratio")
    assert ours.std(axis=1) == pytest.approx(resampled.std(axis=1), rel=0.12)
    assert np.all(np.abs(ours.mean(axis=1) - resampled.mean(axis=1)) < 0.25 * resampled.std(axis=1))


def test_the_report_says_when_it_did_not_resample_and_the_function_always_does():
    x = ratings(60, 150, 0.9)
    report, resampled = al.analyze(x), al.sparse_alpha_ci(x, n_resamples=50)
    assert (report.sparse_alpha.n_resamples, resampled.n_resamples) == (0, 50)
    assert report.sparse_alpha.low < resampled.estimate < report.sparse_alpha.high
    assert "interval-approximated" in [finding.code for finding in report.findings]
    assert al.analyze(x[:, :10]).sparse_alpha == al.sparse_alpha_ci(x[:, :10])
