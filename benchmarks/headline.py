"""The headline, fair scores and bands against a known truth: `python -m benchmarks.headline [RUNS]`.

A student's true score is their expected total over all items. The true reliability is the squared
correlation of the scores given with the true ones, over all the students of all the runs of a row.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr

from alphasheet import api
from alphasheet.errors import UndefinedError
from alphasheet.reading.scores import Scores
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures import headline
from alphasheet.report.figures.students import scored
from benchmarks.simulate import (
    Bank,
    adaptive_bank,
    drawn,
    in_ring,
    item_by_item,
    routed,
    standardized_alpha,
    with_blanks,
)

MOST_BIAS, LEAST_COVERAGE = 0.03, 0.92
SIZES = (20, 30, 60, 100, 300, 1000)
_CUTS = {"right/wrong": np.zeros(1), "rating": np.array([-1.3, -0.45, 0.45, 1.3])}


@dataclass(frozen=True)
class Marks(Bank):
    """Items out of `maxima` marks, whose thresholds are evenly spaced."""

    maxima: np.ndarray

    def cuts(self):
        return [((np.arange(m) + 0.5) / m - 0.5) * 5 for m in self.maxima]

    def answers(self, abilities, rng):
        response = super().answers(abilities, rng)
        return np.array([np.digitize(*each) for each in zip(response.T, self.cuts(), strict=True)], float).T


def marks(*parts):
    """Each part is a number of items, their marks and their loading."""
    maxima, loadings = (np.repeat([part[i] for part in parts], [part[0] for part in parts]) for i in (1, 2))
    return Marks("continuous", loadings, Bank.of("continuous", len(maxima)).difficulties, maxima)


def true_scores(bank, abilities):
    means = np.outer(abilities, bank.loadings) - bank.difficulties
    if bank.kind == "continuous" and not isinstance(bank, Marks):
        return means.sum(axis=1)
    cuts = bank.cuts() if isinstance(bank, Marks) else [_CUTS[bank.kind]] * len(bank.loadings)
    noise = np.sqrt(1 - bank.loadings**2)
    steps = sum(
        ndtr((mean[:, None] - at) / sd).sum(axis=1) for mean, at, sd in zip(means.T, cuts, noise, strict=True)
    )
    return steps + len(cuts) * (bank.kind == "rating")


@dataclass(frozen=True)
class Design:
    bank: Bank
    deal: Callable = lambda scores, rng: scores
    adaptive: bool = False
    kind: str = "test"


def _designs():
    right_wrong, wide = Bank.of("right/wrong", 50), Bank.of("right/wrong", 80, 0.7)
    wide = replace(wide, difficulties=2 * wide.difficulties)
    yield "20 right/wrong", Design(Bank.of("right/wrong", 20, 0.55))
    yield "10 weak right/wrong", Design(Bank.of("right/wrong", 10, 0.45))
    yield "8 ratings", Design(Bank.of("rating", 8))
    yield "20 right/wrong, 2 essays of 25", Design(marks((20, 1, 0.55), (2, 25, 0.7)))
    yield "10 right/wrong, 5 problems of 10", Design(marks((10, 1, 0.35), (5, 10, 0.78)))
    yield (
        "20 right/wrong, 5% blank",
        Design(Bank.of("right/wrong", 20), lambda x, rng: with_blanks(x, 0.95, rng)),
    )
    for kind in ("right/wrong", "rating", "continuous"):
        yield f"Booklets, 12 of 30 {kind}", Design(Bank.of(kind, 30), lambda x, rng: in_ring(x, 5))
    yield "10 drawn from 50 right/wrong", Design(right_wrong, lambda x, rng: drawn(x, 10, rng))
    yield "6 drawn from 30 marks of 10", Design(marks((30, 10, 0.65)), lambda x, rng: drawn(x, 6, rng))
    yield "2 markers of 10", Design(marks((10, 20, 0.8)), lambda x, rng: drawn(x, 2, rng), kind="markers")
    for kind in ("right/wrong", "rating", "continuous"):
        yield (
            f"Routed, 20 of 30 {kind}",
            Design(adaptive_bank(kind, 30, 2, 0.7), lambda x, rng: routed(x, 2), True),
        )
    yield "Item by item, 20 of 80", Design(wide, lambda x, rng: item_by_item(wide, x, 20, rng), True)


DESIGNS = dict(_designs())


def _one_class(design, n, rng):
    abilities = rng.standard_normal(n)
    complete = design.bank.answers(abilities, rng)
    values = design.deal(complete, rng)
    names = tuple(map(str, range(values.shape[1])))
    analysis = Analysis(
        Scores(values, names, [""] * n, getattr(design.bank, "maxima", None), kind=design.kind)
    )
    students, result = scored(analysis), headline.reliability(analysis)
    true, unseen = true_scores(design.bank, abilities), np.isnan(values).all(axis=0)
    if unseen.any():  # an item that nobody had is not part of the total
        parts = {name: value[~unseen] for name, value in vars(design.bank).items() if name != "kind"}
        true = true_scores(replace(design.bank, **parts), abilities)
    true /= np.count_nonzero(~unseen) if design.kind == "markers" else 1
    ml_alpha = np.nan
    if design.adaptive:
        varied = complete[:, (np.ptp(complete, axis=0) > 0) & ~unseen]
        ml_alpha = api.ml_alpha(values) - standardized_alpha(np.cov(varied.T))
    covered = (students.low <= true) & (true <= students.high)
    tenths = [
        np.argsort(by, kind="stable")[at]
        for by in (true, students.score)
        for at in (slice(n // 10), slice(-n // 10, None))
    ]
    return (
        [np.cov(given, true) for given in (students.score, np.nanmean(values, axis=1))],
        [result.estimate, result.low, result.high, not headline.is_uncertain(analysis), ml_alpha],
        [covered.mean(), *(covered[at].mean() for at in tenths)],
    )


def study(name, n, runs):
    """The figures of one row."""
    rng, classes = np.random.default_rng([n, *name.encode()]), []
    for _ in range(runs):
        try:
            classes.append(_one_class(DESIGNS[name], n, rng))
        except UndefinedError:
            continue
    covariances, figures, bands = (np.array(each, dtype=float) for each in zip(*classes, strict=True))
    pooled = covariances.mean(axis=0)
    truth, plain = pooled[:, 0, 1] ** 2 / (pooled[:, 0, 0] * pooled[:, 1, 1])
    estimates, low, high, trusted, ml_alpha = figures.T
    covered = (low <= truth) & (truth <= high)
    return {
        "Truth": truth,
        "Plain mean": plain,
        "Bias": estimates.mean() - truth,
        "RMSE": np.sqrt(np.mean((estimates - truth) ** 2)),
        "Interval covers": covered.mean(),
        "Verdict given": trusted.sum() / runs,
        "Bands cover": bands[:, 0].mean(),
        "Worst tenth": bands[:, 1:].mean(axis=0).min(),
        "ML alpha's bias": ml_alpha.mean(),
    }


def missed(row, n):
    misses = {
        "Plain mean": row["Plain mean"] > row["Truth"] + 0.005,
        "Bias": n >= 100 and abs(row["Bias"]) > MOST_BIAS,
        "ML alpha's bias": n >= 100 and abs(row["ML alpha's bias"]) > MOST_BIAS,
    }
    return misses | {
        key: row[key] < LEAST_COVERAGE for key in ("Interval covers", "Bands cover", "Worst tenth")
    }


def main(runs=200, only=""):
    rows = (
        (name, n, study(name, n, runs if n < 1000 else runs // 2))
        for name in DESIGNS
        if only in name
        for n in SIZES
    )
    for i, (name, n, row) in enumerate(rows):
        if not i:
            print(f"| Design | Students | {' | '.join(row)} |\n" + "|---" * (2 + len(row)) + "|")
        cells = (
            "" if np.isnan(v) else f"**{v:z.3f}**" if missed(row, n).get(key) else f"{v:z.3f}"
            for key, v in row.items()
        )
        print(f"| {name} | {n} | {' | '.join(cells)} |", flush=True)
    print("\nA figure in bold misses its target.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]), *sys.argv[2:])
