"""How often the advice is right: `python -m benchmarks.advice [CLASSES]`.

Every class gets a test of its own. In a faulty one, the first item has a wrong key or is pure noise.
"""

import sys

import numpy as np

from alphasheet.reading.scores import Responses, Scores
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures.flags import SUSPECT, Flag, flagged
from alphasheet.report.figures.keys import right_answers
from benchmarks.simulate import Bank, drawn, in_ring, item_by_item, routed

MOST_FALSE, LEAST_FOUND = 0.15, 0.9  # the second is for a wrong key, from 60 answers to an item


def _items(k, rng):
    """Logistic slopes, lognormal about 1.25, and normal difficulties."""
    return rng.lognormal(np.log(1.25), 0.25, k), rng.normal(-0.3, 0.9, k)


def letters(n, k, rng, fault=None, guessing=0.0, items=None):
    """The options that n students chose, of four. The first is always right, and the others draw unequally.

    A faulty item is one that 40% to 75% get right.
    """
    slopes, difficulties = items or _items(k, rng)
    if fault:
        difficulties[0] = rng.uniform(-1.2, 0.4)
    abilities = rng.standard_normal((n, 1)).repeat(k, axis=1)
    if fault == "noise":
        abilities[:, 0] = rng.standard_normal(n)
    knows = 1 / (1 + np.exp(-slopes * (abilities - difficulties)))
    draws = rng.dirichlet([4, 4, 4], k).cumsum(axis=1)
    wrong = 1 + (rng.random((n, k, 1)) > draws[:, :2]).sum(axis=2)
    return np.where(rng.random((n, k)) < guessing + (1 - guessing) * knows, 0, wrong)


def marked(chosen, wrong_key=False, design=lambda values: values):
    """The scores and the letters behind them. `design` blanks the answers that were not given."""
    n, k = chosen.shape
    key = np.zeros(k, int)
    key[0] = wrong_key
    values = design((chosen == key) * 1.0)
    responses = Responses(tuple("ABCD"), np.where(np.isnan(values), -1, chosen), key)
    return Scores(
        values, tuple(f"Q{j + 1}" for j in range(k)), [f"S{i}" for i in range(n)], responses=responses
    )


def _with_essays(values, rng, _):
    """The last eight items become two essays of 20 points."""
    essays = values[:, -8:].reshape(len(values), 2, 4).sum(axis=2) * 4 + rng.integers(0, 5, (len(values), 2))
    return np.hstack([values[:, :-8], essays, np.full((len(values), 6), np.nan)])


def _one_by_one(values, rng, items):
    loadings = items[0] / np.hypot(items[0], 1.7)
    return item_by_item(Bank("right/wrong", loadings, items[1] * loadings), values, 15, rng)


def _whole(values, *_):
    return values


# Students, items, how the answers are thinned, and the chance of a lucky guess.
DESIGNS = {
    "20 × 10": (20, 10, _whole, 0),
    "25 × 20": (25, 20, _whole, 0),
    "60 × 20": (60, 20, _whole, 0),
    "140 × 30": (140, 30, _whole, 0),
    "1,000 × 30": (1000, 30, _whole, 0),
    "60 × 20, with guessing": (60, 20, _whole, 0.25),
    "140 × 30, with guessing": (140, 30, _whole, 0.25),
    "60 × 20 and two essays": (60, 28, _with_essays, 0),
    "150 × 40, ring of 5": (150, 40, lambda values, *_: in_ring(values, 5), 0),
    "130 × 50, 10 drawn": (130, 50, lambda values, rng, _: drawn(values, 10, rng), 0),
    "250 × 120, 20 drawn": (250, 120, lambda values, rng, _: drawn(values, 20, rng), 0),
    "60 × 30, routed": (60, 30, lambda values, *_: routed(values, 2), 0),
    "500 × 30, routed": (500, 30, lambda values, *_: routed(values, 2), 0),
    "200 × 60, 15 chosen one by one": (200, 60, _one_by_one, 0),
    "1,000 × 60, 15 chosen one by one": (1000, 60, _one_by_one, 0),
}


def study(n, k, thinned, guessing, runs):
    """Sound tests flagged, from letters and from scores; likewise a wrong key found; noise found; answers."""
    rng, found = np.random.default_rng([n, k]), []

    def analyses(fault):
        items = _items(k, rng)
        if fault and thinned is _one_by_one:
            items[0][0] = np.quantile(items[0], 0.75)  # or it would seldom be chosen
        scores = marked(
            letters(n, k, rng, fault, guessing, items), fault == "key", lambda x: thinned(x, rng, items)
        )
        return Analysis(scores), Analysis(Scores(scores.values, scores.items, scores.cases))

    for _ in range(runs):
        sound, miskeyed, noisy = analyses(None), analyses("key"), analyses("noise")[1]
        found.append(
            [
                *(len(flagged(each, *SUSPECT)) > 0 for each in sound),
                *(0 in flagged(each, *SUSPECT) for each in miskeyed),
                right_answers(miskeyed[0]).get("Q1") == "A",
                0 in flagged(noisy, Flag.WEAK, Flag.AGAINST),
                noisy.pairs.counts[0, 0],
            ]
        )
    return np.mean(found, axis=0)


def main(runs=400):
    print(
        "| Design | Sound flagged | scores only | Wrong key found | scores only | Key named | Noise found |"
    )
    print("|---" * 7 + "|")
    for name, design in DESIGNS.items():
        *shares, answers = study(*design, runs)
        missed = [share > MOST_FALSE for share in shares[:2]]
        missed += [answers >= 60 and share < LEAST_FOUND for share in shares[2:4]] + [False, False]
        cells = (
            f"**{share:.0%}**" if miss else f"{share:.0%}" for share, miss in zip(shares, missed, strict=True)
        )
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    print(f"\nBold: over {MOST_FALSE:.0%} flagged, or under {LEAST_FOUND:.0%} found from 60 answers.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
