import tracemalloc

import numpy as np
import pytest
from scipy import stats

import alphasheet as al
from alphasheet.core.bootstrap import Resampling, canonical_order, row_counts
from alphasheet.core.eigen import largest_eigenvalues
from alphasheet.core.estimates import Estimates, ModelEstimates
from alphasheet.core.interval import student_quantile
from alphasheet.core.sample import Sample
from benchmarks.coverage import study
from benchmarks.simulate import Bank, with_blanks
from tests.tables import A, B, invented, table


def estimates(x):
    return Estimates(Sample.of(x, [""] * x.shape[1]))


def resamples(observed, plan):
    """The scores of each resample, written out."""
    sample = observed.sample
    rows, _ = canonical_order(sample, sample.z_scores())
    for counts in next(row_counts(len(rows), plan, plan.n_resamples)).T:
        yield sample.values[rows.repeat(counts.astype(int))]


def tiny_class(seed):
    """So few students that many resamples lose an item or a pair."""
    rng = np.random.default_rng(seed)
    return with_blanks(Bank.of("right/wrong", 7).scores(9 + 3 * (seed % 2), rng), 1 - 0.2 * (seed % 2), rng)


@pytest.mark.parametrize("x", [*map(invented, range(12)), *map(tiny_class, range(4))])
def test_each_replicate_is_the_statistic_of_that_resample(x):
    observed, plan = estimates(x), Resampling(40)
    compared = 0
    for scores, found in zip(
        resamples(observed, plan), observed.replicates(plan, "eigen ratio").T, strict=True
    ):
        try:
            expected = al.sparse_alpha(scores), al.eigen_ratio(scores)
        except al.AlphasheetError:
            continue
        compared += 1
        assert found == pytest.approx(expected, abs=1e-5)
    assert compared > 20


def test_each_refit_is_the_fit_to_that_resample():
    observed, plan = estimates(invented(8)), Resampling(10)
    found = ModelEstimates(observed).replicates(plan, "eigen ratio").T
    fits = [ModelEstimates(estimates(scores)) for scores in resamples(observed, plan)]
    np.testing.assert_allclose(found, [(fit.alpha(), fit.eigen_ratio()) for fit in fits], atol=2e-4)


@pytest.mark.parametrize("n", [7, 30, 20_001])
def test_the_batch_size_changes_no_draw(n):
    one, other = (np.hstack(list(row_counts(n, Resampling(50), size))) for size in (3, 50))
    np.testing.assert_array_equal(one, other)
    assert (one.sum(axis=0) == n).all()


def test_row_counts_are_multinomial():
    counts = next(row_counts(11, Resampling(100_000), 100_000))
    assert stats.chisquare(counts.sum(axis=1)).pvalue > 0.001
    np.testing.assert_allclose(np.cov(counts), np.eye(11) - 1 / 11, atol=0.02)


def test_lanczos_finds_the_top_of_close_and_negative_eigenvalues():
    rng = np.random.default_rng(0)
    rotations = np.linalg.qr(rng.standard_normal((200, 25, 25)))[0]
    spectrum = np.r_[0.2, 0.195, np.linspace(-0.1, 0.15, 23)]
    matrices = rotations * spectrum @ rotations.swapaxes(1, 2)
    found = largest_eigenvalues(lambda q: np.einsum("bij,jb->ib", matrices, q), np.eye(25)[0], 200)
    np.testing.assert_allclose(found, 0.2, atol=1e-6)


@pytest.mark.parametrize("freedom", [2, 5, 19, 300, 1_000_000])
@pytest.mark.parametrize("tail", [0.25, 0.025, 0.0005])
def test_student_quantiles_equal_scipy(tail, freedom):
    assert student_quantile(tail, freedom) == pytest.approx(stats.t.isf(tail, freedom), rel=1e-3)


@pytest.mark.parametrize("statistic", [al.sparse_alpha_ci, al.eigen_ratio_ci])
@pytest.mark.parametrize("seed", range(6))
def test_the_adjusted_interval_contains_the_papers(statistic, seed):
    result = statistic(invented(seed), 300)
    assert result.low <= result.percentile_low < result.percentile_high <= result.high <= 1
    assert result.low < result.estimate < result.high
    assert result == statistic(invented(seed), 300) != statistic(invented(seed), 300, seed=1)


def test_the_two_intervals_meet_in_a_large_sample():
    result = al.sparse_alpha_ci(Bank.of("rating", 8).scores(5000, np.random.default_rng(0)))
    assert result.high - result.low < 1.05 * (result.percentile_high - result.percentile_low)


def test_the_adjusted_interval_covers_where_the_percentile_fails():
    (_, alpha, _, _), (_, ratio, plain_ratio, width) = study("right/wrong", (25, 10, 0, 0.5), 150)
    assert min(alpha, ratio) >= 0.92
    assert plain_ratio < 0.6
    assert width <= 1.8


def test_the_eigen_ratio_is_covered_in_one_weak_class_with_booklets():
    _, (_, covered, plainly, _) = study("right/wrong", (20, 20, 4, 0.4), 100)
    assert covered >= 0.92 > plainly


def test_resamples_that_agree_perfectly_do_not_blow_up_the_interval():
    result = al.sparse_alpha_ci(table("0 1 " * 10, "0 1 " * 9 + "1 1"))
    assert 0.5 < result.low < result.high == pytest.approx(1)


def test_too_many_undefined_resamples_give_no_interval():
    with pytest.raises(al.AlphasheetError, match=r"undefined in [\d,]+ of 2,000 resamples"):
        al.sparse_alpha_ci(table("0 0 0 1", "0 0 1 1"))


@pytest.mark.parametrize(
    "options",
    [{"n_resamples": 1}, {"n_resamples": 1_000_001}, {"n_resamples": 2.5}, {"confidence": 95}, {"seed": -1}],
)
def test_nonsensical_options_are_refused(options):
    with pytest.raises(al.AlphasheetError, match="must be"):
        al.sparse_alpha_ci(table(A, B), **options)


@pytest.mark.parametrize("seed", [0, 2])
def test_memory_does_not_grow_with_the_resamples(seed):
    def peak(n_resamples):
        tracemalloc.start()
        al.eigen_ratio_ci(invented(seed), n_resamples)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(30_000) < 1.5 * peak(3000)
