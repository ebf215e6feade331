"""How often the 95% intervals hold the true figure: `python -m benchmarks.coverage [DATA_SETS]`."""

import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from threadpoolctl import threadpool_limits

import alphasheet as al
from benchmarks.simulate import KINDS, Bank, in_ring

LEAST_COVERAGE = 0.92
# Students, items, sets in the ring of booklets (0 for complete scores), and the items' loading.
DESIGNS = (
    (20, 3, 0, 0.7),
    (20, 10, 0, 0.6),
    (22, 30, 0, 0.6),
    (25, 20, 0, 0.4),
    (30, 25, 0, 0.75),
    (100, 10, 0, 0.4),
    (300, 20, 0, 0.6),
    (20, 12, 3, 0.6),
    (20, 20, 5, 0.6),
    (40, 20, 4, 0.6),
    (100, 20, 4, 0.4),
    (300, 20, 5, 0.6),
    (25, 20, 0, 0.3),
    (20, 20, 4, 0.4),
    (40, 40, 4, 0.4),
)


def study(kind, design, runs):
    """For alpha and the eigen ratio: intervals given, coverage, the percentile's, and the ratio of widths."""
    n, k, sets, loading = design
    bank, rng = Bank.of(kind, k, loading), np.random.default_rng([n, k, sets])
    found = {al.sparse_alpha_ci: [], al.eigen_ratio_ci: []}
    for run in range(runs):
        scores = bank.scores(n, rng)
        for statistic, ends in found.items():
            try:
                result = statistic(in_ring(scores, sets) if sets else scores, seed=run)
            except al.AlphasheetError:
                continue
            ends.append((result.low, result.high, result.percentile_low, result.percentile_high))
    figures = []
    for truth, ends in zip(bank.truth(), found.values(), strict=True):
        low, high, plain_low, plain_high = np.array(ends).T
        covered = np.mean((low <= truth) & (truth <= high))
        plainly = np.mean((plain_low <= truth) & (truth <= plain_high))
        figures.append((len(ends), covered, plainly, np.mean(high - low) / np.mean(plain_high - plain_low)))
    return figures


def main(runs=1000):
    print("| Scores | Design | Alpha | percentile | width | Eigen ratio | percentile | width | No interval |")
    print("|---" * 9 + "|")
    cells = [(kind, design) for kind in KINDS for design in DESIGNS]
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=(1,)) as pool:
        results = pool.map(study, *zip(*cells, strict=True), [runs] * len(cells))
        for (kind, (n, k, sets, loading)), figures in zip(cells, results, strict=True):
            name = (
                f"{n} × {k}"
                + f", ring of {sets}" * bool(sets)
                + {0.4: ", weak", 0.3: ", very weak"}.get(loading, "")
            )
            shown = " | ".join(
                f"{_marked(cover)} | {plain:.2f} | {width:.2f}" for _, cover, plain, width in figures
            )
            print(f"| {kind} | {name} | {shown} | {sum(runs - row[0] for row in figures)} |", flush=True)
    print(f"\nBold: coverage below {LEAST_COVERAGE}. A width is against the percentile interval's.")


def _marked(coverage):
    return f"{coverage:.3f}" if coverage >= LEAST_COVERAGE else f"**{coverage:.3f}**"


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
