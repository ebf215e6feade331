"""The statistics beside scipy, pandas, pingouin and R, each in the fastest form we know."""

from functools import partial

import numpy as np
import pandas as pd
import pingouin
from scipy import stats

import alphasheet as al
from alphasheet.core.bootstrap import Resampling, row_counts
from benchmarks.r import timed_in_r
from benchmarks.simulate import in_ring, questionnaire, ratings, with_blanks
from benchmarks.timing import agree, best_time, faster, shown

B = 2000
LOOPED = 200  # resamples that the pandas loop really runs; its time is scaled up to B


def _batched_alpha(x):
    """For a stack of resamples. The variance of the standardized total spares the correlation matrix."""
    x -= x.mean(axis=-2, keepdims=True)
    k, total = x.shape[-1], x @ np.einsum("...ij,...ij->...j", x, x)[..., None] ** -0.5
    return k / (k - 1) * (1 - k / (total**2).sum(axis=(-2, -1)))


def _batched_ratio(x):
    x -= x.mean(axis=-2, keepdims=True)
    values = np.linalg.eigvalsh(x.swapaxes(-1, -2) @ x)
    return values[..., -1] / values.sum(axis=-1)


def _same_interval(job, result, replicates):
    """Within four simulation errors."""
    agree(job, result.se, np.std(replicates, ddof=1), 4 * result.se / np.sqrt(len(replicates)))
    error = 4 * 2.7 * result.se * np.sqrt(2 / len(replicates))
    for ours, theirs in zip(
        (result.percentile_low, result.percentile_high), np.quantile(replicates, [0.025, 0.975]), strict=True
    ):
        agree(job, ours, theirs, error)


def complete_intervals():
    sizes = ((30, 4), (300, 40), (2000, 100), (75, 18), (900, 25), (20_000, 100))
    for name, ours, theirs, form, targets in (
        ("Sparse alpha", al.sparse_alpha_ci, _batched_alpha, "no matrix", (8, 20, 25, None, None, None)),
        ("Eigen ratio", al.eigen_ratio_ci, _batched_ratio, "`eigvalsh`", (2, 5, 10, None, None, None)),
    ):
        for (n, k), target in zip(sizes, targets, strict=True):
            job = f"{name} interval, {n:,} × {k}"
            yield faster(
                job, f"scipy bootstrap, {form}", *_beside_scipy(job, ratings(n, k), ours, theirs), target
            )


def floor():
    """Where alpha's interval spends its time: drawing the resamples, and three products with them."""
    for n, k in ((30, 4), (300, 40), (2000, 100)):
        x = ratings(n, k)
        counts, single = np.ones((n, B), np.float32), x.astype(np.float32)
        whole, _ = best_time(partial(al.sparse_alpha_ci, x))
        draws, _ = best_time(partial(_draw, n))
        products = 3 * best_time(partial(np.matmul, single.T, counts))[0]
        yield f"| {n:,} × {k} | {shown(whole)} | {shown(draws)} | {shown(products)} |"


def _draw(n):
    for _ in row_counts(n, Resampling(B), 250, np.float32):
        pass


def _beside_scipy(job, x, ours, statistic):
    def scipy(batch, resamples=B):
        return stats.bootstrap(
            (np.arange(len(x)),),
            lambda rows, axis: statistic(x.take(rows, axis=0)),
            n_resamples=resamples,
            batch=batch,
            vectorized=True,
            method="percentile",
            rng=1,
        )

    batches = {min(B, max(1, cells // x.size)) for cells in (2**15, 2**17, 2**19, 2**21)}
    trial = min(B, max(40, 2**23 // x.size))
    batch = min(batches, key=lambda batch: best_time(lambda: scipy(batch, trial), 0.2)[0])
    our_time, result = best_time(lambda: ours(x))
    their_time, other = best_time(lambda: scipy(batch))
    agree(job, result.estimate, statistic(x.copy()), 1e-10)
    _same_interval(job, result, other.bootstrap_distribution)
    return our_time, their_time


def _pandas_alpha(frame):
    r, k = frame.corr().to_numpy(), frame.shape[1]
    mean = np.nanmean(r[np.triu_indices(k, 1)])
    return k * mean / (1 + (k - 1) * mean)


def _pandas_ratio(frame):
    r, sds = frame.corr().to_numpy(), frame.std().to_numpy()
    filled = np.where(np.isnan(r), np.nanmean(r[np.triu_indices(len(r), 1)]), r)
    return np.linalg.eigvalsh(filled * np.outer(sds, sds))[-1] / (sds**2).sum()


def gappy_intervals():
    for design, x, targets in (
        ("ring, 2,000 × 100", in_ring(ratings(2000, 100), 5), (50, 10)),
        ("1,000 × 60, 30% blank", ratings(1000, 60, 0.7), (10, 10)),
        ("35 × 20, 5% blank", ratings(35, 20, 0.95), (None, None)),
        ("400 × 45, 60% blank", ratings(400, 45, 0.4), (None, None)),
        ("ring, 20,000 × 70", in_ring(ratings(20_000, 70), 7), (None, None)),
    ):
        yield _beside_pandas(
            f"Sparse alpha interval, {design}", x, al.sparse_alpha_ci, _pandas_alpha, targets[0]
        )
        yield _beside_pandas(
            f"Eigen ratio interval, {design}", x, al.eigen_ratio_ci, _pandas_ratio, targets[1]
        )


def _beside_pandas(job, x, ours, statistic, target):
    frame, rng = pd.DataFrame(x), np.random.default_rng(1)
    our_time, result = best_time(lambda: ours(x))
    their_time, replicates = best_time(
        lambda: [statistic(frame.take(rng.integers(len(x), size=len(x)))) for _ in range(LOOPED)]
    )
    agree(job, result.estimate, statistic(frame), 1e-10)
    _same_interval(job, result, replicates)
    return faster(job, "loop over pandas `corr`", our_time, their_time * B / LOOPED, target)


def large_alpha():
    frame = pd.DataFrame(ratings(100_000, 200, 0.3))
    job = "Sparse alpha, 100,000 × 200, 30% present"
    our_time, alpha = best_time(lambda: al.sparse_alpha(frame))
    their_time, other = best_time(lambda: _pandas_alpha(frame))
    agree(job, alpha, other, 1e-10)
    yield faster(job, "pandas `corr`", our_time, their_time, 10)
    their_time, (other, _) = best_time(lambda: pingouin.cronbach_alpha(frame))
    agree(job, al.cronbach_alpha(frame), other, 1e-10)
    yield faster(job, "pingouin", our_time, their_time, 10)


_LAVAAN = """fit <- lavaan::cfa(paste("f =~", paste(names(x), collapse = "+")), x, missing = "fiml",
    std.lv = TRUE, se = "none", test = "none", h1 = FALSE, baseline = FALSE)
e <- lavaan::lavInspect(fit, "est"); sum(e$lambda)^2 / (sum(e$lambda)^2 + sum(e$theta))"""
_ALPHA = "psych::alpha(x, n.iter = 2000)$total$std.alpha"
_ORDINAL = """r <- psych::polychoric(x, correct = 0, global = FALSE, smooth = FALSE, progress = FALSE)$rho
ncol(r) / (ncol(r) - 1) * (1 - ncol(r) / sum(r))"""
_PARALLEL = 'psych::fa.parallel(x, fa = "pc", plot = FALSE)$ncomp'


def _reported_alpha(x):
    return al.analyze(x).sparse_alpha.estimate


def _dimensions(x):
    return len(al.dimensions(x))


def beside_r():
    rng = np.random.default_rng(0)
    five = with_blanks(questionnaire(2800, 5, 5, 0.2, rng), 0.98, rng)
    many = with_blanks(questionnaire(4000, 27, 5, 0.2, rng), 0.98, rng)
    for job, peer, call, ours, x, target in (
        ("Omega with 30% blank", "lavaan::cfa", _LAVAAN, al.omega, ratings(1000, 30, 0.7), 100),
        ("The whole report", "psych::alpha", _ALPHA, _reported_alpha, ratings(300, 40), 20),
        ("Ordinal alpha", "psych::polychoric", _ORDINAL, al.ordinal_alpha, five, 30),
        ("Dimensions", "psych::fa.parallel", _PARALLEL, _dimensions, five, 10),
        ("Dimensions", "psych::fa.parallel", _PARALLEL, _dimensions, many, 10),
    ):
        their_time, theirs = timed_in_r(peer.partition(":")[0], call, x)
        our_time, answer = best_time(partial(ours, x))
        agree(job, answer, theirs, 1e-4)
        yield faster(f"{job}, {len(x):,} × {x.shape[1]}", f"`{peer}`", our_time, their_time, target)
