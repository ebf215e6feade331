"""Dimensions found, and the coverage of scales' intervals: `python -m benchmarks.dimensions [SAMPLES]`."""

import sys
from contextlib import suppress
from dataclasses import replace
from statistics import NormalDist

import numpy as np

import alphasheet as al
from alphasheet.core.estimates import Estimates
from alphasheet.core.sample import Sample
from alphasheet.core.sandwich import omega_interval, raw_alpha_interval
from alphasheet.errors import UndefinedError
from benchmarks.simulate import Bank, adaptive_bank, in_ring, questionnaire, routed, with_blanks
from benchmarks.tables import header, row


def _steep(k):
    """Sharp items from very easy to very hard, whose correlations show a second factor of difficulty."""
    return Bank("right/wrong", np.full(k, 0.8), np.linspace(-1.8, 1.8, k))


def _guessed(n, k):
    """Those who do not know an answer guess among four."""
    return lambda rng: np.maximum(_steep(k).scores(n, rng), rng.random((n, k)) < 0.25)


def _easy(n, mean):
    """Thirty items whose mean score is about `mean` per cent."""
    bank = Bank.of("right/wrong", 30, 0.55)
    shifted = replace(bank, difficulties=bank.difficulties - 1.1 * NormalDist().inv_cdf(mean / 100))
    return lambda rng: shifted.scores(n, rng)


def _mixed(rng):
    """A class of 28 on 25 questions with four options, and five of up to 4 marks."""
    abilities = rng.standard_normal(28)
    known = Bank.of("right/wrong", 25, 0.5).answers(abilities, rng)
    return np.c_[
        np.maximum(known, rng.random(known.shape) < 0.25), Bank.of("rating", 5).answers(abilities, rng)
    ]


def _test(n, k, loading=0.6, kind="right/wrong"):
    return lambda rng: Bank.of(kind, k, loading).scores(n, rng)


ONE_ABILITY = {
    "25 × 20, right/wrong": _test(25, 20),
    "25 × 20, weak items": _test(25, 20, 0.35),
    "30 × 40, right/wrong": _test(30, 40),
    "15 × 10, ratings": _test(15, 10, kind="rating"),
    "140 × 30, right/wrong": _test(140, 30),
    "30 × 20, very easy to very hard": lambda rng: _steep(20).scores(30, rng),
    "150 × 30, very easy to very hard": lambda rng: _steep(30).scores(150, rng),
    "2,000 × 60, very easy to very hard": lambda rng: _steep(60).scores(2000, rng),
    "30 × 20, the same with guessing": _guessed(30, 20),
    "60 × 30, the same with guessing": _guessed(60, 30),
    "140 × 30, the same with guessing": _guessed(140, 30),
    "2,000 × 40, the same with guessing": _guessed(2000, 40),
    **{f"{n} × 30, mean {mean}%": _easy(n, mean) for n in (30, 60, 150) for mean in (15, 75, 87, 95)},
    "28 × 30, with guessing and part marks": _mixed,
    "60 × 24 in four booklets": lambda rng: in_ring(_test(60, 24)(rng), 4),
    "600 × 60 in six booklets": lambda rng: in_ring(_test(600, 60)(rng), 6),
    "130 × 50, 80% blank": lambda rng: with_blanks(_test(130, 50)(rng), 0.2, rng),
    "300 × 40, adaptive": lambda rng: routed(adaptive_bank("right/wrong", 40, 3, 1).scores(300, rng), 3),
}
# The correlation between the factors, and what is done to the answers.
SEVERAL = {
    "unrelated": (0.0, lambda x, rng: x),
    "correlated 0.3": (0.3, lambda x, rng: x),
    "correlated 0.5": (0.5, lambda x, rng: x),
    "correlated 0.3, cut to right/wrong": (0.3, lambda x, rng: 1.0 * (x > 3)),
    "correlated 0.3, 20% blank": (0.3, lambda x, rng: with_blanks(x, 0.8, rng)),
    "correlated 0.3, in three booklets": (0.3, lambda x, rng: in_ring(x, 3)),
}


def _found(scores):
    return al.dimensions([[f"Q{j}" for j in range(scores.shape[1])], *scores.tolist()])


def estimates(scores):
    return Estimates(Sample.of(scores, [str(j) for j in range(scores.shape[1])]))


def coverage(samples, rng):
    header("One scale of ratings", "Alpha covered", "Omega covered", "Undefined")
    for n, k, present in ((30, 5, 1.0), (100, 10, 1.0), (300, 5, 1.0), (200, 8, 0.6)):
        bank = Bank.of("rating", k)
        everyone = estimates(bank.scores(400_000, rng))
        truths, covered = {raw_alpha_interval: everyone.raw_alpha(), omega_interval: everyone.omega()}, []
        for _ in range(samples):
            some = estimates(with_blanks(bank.scores(n, rng), present, rng))
            with suppress(UndefinedError):
                results = [(interval(some, 0.95), truth) for interval, truth in truths.items()]
                covered.append([result.low < truth < result.high for result, truth in results])
        alpha, omega = np.mean(covered, axis=0)
        name = f"{n} × {k}, {1 - present:.0%} blank"
        row(name, f"{alpha:.1%}", f"{omega:.1%}", str(samples - len(covered)))


def main(samples):
    rng = np.random.default_rng(0)
    header("One ability", "Split")
    for name, draw in ONE_ABILITY.items():
        row(name, f"{np.mean([len(al.dimensions(draw(rng))) > 1 for _ in range(samples)]):.1%}")
    header("300 people, five ratings a factor", "Factors", "Right number", "Every item right")
    for name, (correlation, thinned) in SEVERAL.items():
        for factors in (3, 4, 5):
            truth = [[f"Q{j}" for j in range(first, 5 * factors, factors)] for first in range(factors)]
            found = [
                _found(thinned(questionnaire(300, factors, 5, correlation, rng), rng)) for _ in range(samples)
            ]
            number, items = np.mean([(len(each) == factors, each == truth) for each in found], axis=0)
            row(name, str(factors), f"{number:.1%}", f"{items:.1%}")
    coverage(2 * samples, rng)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500)
