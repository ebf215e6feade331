"""Agreement and hierarchical omega: `python -m benchmarks.agreement [SAMPLES]`, and their speed."""

import sys
from functools import partial

import numpy as np

import alphasheet as al
from benchmarks.r import timed_in_r
from benchmarks.simulate import Bank, drawn, questionnaire
from benchmarks.tables import header, row
from benchmarks.timing import agree, best_time, faster

_NAMES = ("percent", "kappa", "gwet_ac1", "krippendorff_alpha")
_OMEGA = "suppressWarnings(suppressMessages(psych::omega(x, {}, plot = FALSE)))$omega_h"
_FACTORS = 'psych::fa.parallel(x, fa = "pc", plot = FALSE)$ncomp'
_LOOPED = 20  # resamples in the peer's loop, whose time is scaled up to 2,000


def _coded(n, raters, each, shares, rng):
    """Each rater gives the true code four times in five, and otherwise draws one."""
    true, guessed = (rng.choice(len(shares), size, p=shares) for size in ((n, 1), (n, raters)))
    return drawn(np.where(rng.random((n, raters)) < 0.8, true, guessed) * 1.0, each, rng)


def _marked(n, raters, each, rng):
    """Variances of 9, 1 and 4 for the units, the raters and the error."""
    return drawn(
        rng.normal(0, 3, (n, 1)) + rng.normal(0, 1, raters) + rng.normal(0, 2, (n, raters)), each, rng
    )


def _covered(results, truths):
    return [result.low <= truth <= result.high for result, truth in zip(results, truths, strict=True)]


def _figures(codes, n_resamples):
    found, ordinal = (al.agreement(codes, level, n_resamples) for level in ("nominal", "ordinal"))
    return [*(getattr(found, name) for name in _NAMES), ordinal.krippendorff_alpha]


def coverage(samples, rng):
    header("Codes", "Percent", "Kappa", "AC1", "Alpha, nominal", "Alpha, ordinal")
    even, skewed = (0.25,) * 4, (0.85, 0.15)
    for n, *design in ((30, 2, 2, even), (100, 2, 2, skewed), (50, 3, 3, even), (200, 10, 3, even)):
        truths = [each.estimate for each in _figures(_coded(200_000, *design, rng), 2)]
        found = [_covered(_figures(_coded(n, *design, rng), 400), truths) for _ in range(samples)]
        name = f"{n} units, {design[1]} of {design[0]} raters, {len(design[2])} codes"
        row(name, *(f"{share:.0%}" for share in np.mean(found, axis=0)))
    header("Marks", "ICC(2,1)", "ICC(3,1)", "ICC(2,k)", "ICC(3,k)")
    for n, raters, each in ((30, 2, 2), (50, 3, 3), (100, 10, 2), (300, 40, 3)):
        truths = 9 / 14, 9 / 13, 9 / (9 + 5 / each), 9 / (9 + 4 / each)
        iccs = (al.agreement(_marked(n, raters, each, rng)).icc for _ in range(samples))
        found = [_covered([icc[form] for form in ("2,1", "3,1", "2,k", "3,k")], truths) for icc in iccs]
        row(f"{n} units, {each} of {raters} raters", *(f"{share:.0%}" for share in np.mean(found, axis=0)))


def _pingouin_icc(x):
    import pandas as pd
    import pingouin

    unit, rater = np.indices(x.shape).reshape(2, -1)
    long = pd.DataFrame({"unit": unit, "rater": rater, "rating": x.ravel()})
    return best_time(lambda: pingouin.intraclass_corr(long, "unit", "rater", "rating")["ICC"].iloc[1])


def _looped_alpha(x):
    import krippendorff

    def alpha(rows):
        return krippendorff.alpha(x[rows].T, level_of_measurement="nominal")

    resamples = np.random.default_rng(0).integers(len(x), size=(_LOOPED, len(x)))
    return best_time(lambda: [alpha(rows) for rows in resamples])[0] * 2000 / _LOOPED, alpha(slice(None))


def _beside(job, peer, theirs, ours, target, tolerance=1e-4):
    seconds, answer = best_time(ours)
    agree(job, answer, theirs[1], tolerance)
    return faster(job, peer, seconds, theirs[0], target)


def speed():
    rng = np.random.default_rng(0)
    for x, factors in ((Bank.of("rating", 3).scores(50, rng), 1), (questionnaire(2800, 5, 5, 0.4, rng), 5)):
        job = f"Hierarchical omega, {len(x):,} × {x.shape[1]}"
        theirs = timed_in_r("psych", _OMEGA.format(factors), x)
        yield _beside(job, "`psych::omega`", theirs, partial(al.omega_hierarchical, x, factors), 30, 2e-3)
        if factors > 1:
            theirs = timed_in_r("psych", _OMEGA.format(_FACTORS), x)
            job += ", finding the factors too"
            yield _beside(job, "with `fa.parallel`", theirs, partial(al.omega_hierarchical, x), 30, 2e-3)
    for n, raters, each in ((50, 3, 3), (2800, 25, 25), (20_000, 40, 3)):
        x, size = drawn(Bank.of("rating", raters).scores(n, rng), each, rng), f"{n:,} × {each} of {raters}"

        def icc(x=x):
            return al.agreement(x).icc["2,1"].estimate

        theirs = timed_in_r("psych", "suppressMessages(psych::ICC(x))$results$ICC[2]", x)
        yield _beside(f"The ICCs, {size}", "`psych::ICC`", theirs, icc, 30)
        if each == raters:  # pingouin takes no gaps
            yield _beside(f"The ICCs, {size}", "pingouin", _pingouin_icc(x), icc, 10)
        yield _beside(
            f"Krippendorff's alpha, {size}",
            "a loop over `krippendorff`",
            _looped_alpha(x),
            lambda x=x: al.agreement(x).krippendorff_alpha.estimate,
            10,
        )


if __name__ == "__main__":
    coverage(int(sys.argv[1]) if sys.argv[1:] else 400, np.random.default_rng(0))
