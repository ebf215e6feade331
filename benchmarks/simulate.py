"""Invented scores whose true figures are known, for the studies, the timings and the tests."""

from dataclasses import dataclass

import numpy as np

KINDS = ("right/wrong", "rating", "continuous")


@dataclass(frozen=True)
class Bank:
    """Items on one normal ability. A response is loading·ability + noise − difficulty, then scored."""

    kind: str
    loadings: np.ndarray
    difficulties: np.ndarray

    @classmethod
    def of(cls, kind, k, loading=0.6):
        """Loadings within 0.1 of `loading` and difficulties from −0.8 to 0.8, in a fixed random order."""
        rng = np.random.default_rng(k)
        return cls(kind, rng.uniform(loading - 0.1, loading + 0.1, k), rng.uniform(-0.8, 0.8, k))

    def answers(self, abilities, rng):
        noise = rng.standard_normal((len(abilities), len(self.loadings))) * np.sqrt(1 - self.loadings**2)
        response = np.outer(abilities, self.loadings) + noise - self.difficulties
        if self.kind == "right/wrong":
            return (response > 0).astype(float)
        if self.kind == "rating":
            return np.digitize(response, [-1.3, -0.45, 0.45, 1.3]) + 1.0
        return response

    def scores(self, n, rng):
        return self.answers(rng.standard_normal(n), rng)

    def truth(self, n=400_000):
        """Standardized alpha and the eigen ratio of a very large class, by numpy alone."""
        covariances = np.cov(self.scores(n, np.random.default_rng(0)), rowvar=False)
        return standardized_alpha(covariances), np.linalg.eigvalsh(covariances)[-1] / covariances.trace()


def standardized_alpha(covariances):
    k, sds = len(covariances), np.sqrt(covariances.diagonal())
    return k / (k - 1) * (1 - k / (covariances / np.outer(sds, sds)).sum())


def in_ring(scores, sets):
    """Student i keeps sets i and i + 1 of the items."""
    n, k = scores.shape
    step = (np.arange(k) * sets // k - np.arange(n)[:, None]) % sets
    return np.where(step < 2, scores, np.nan)


def two_terms(scores):
    """Half the students keep the first two thirds of the items, and the others the last two."""
    n, k = scores.shape
    return np.where(np.arange(k) * 3 // k != np.where(np.arange(n) < n // 2, 2, 0)[:, None], scores, np.nan)


def with_blanks(scores, present, rng):
    return np.where(rng.random(scores.shape) < present, scores, np.nan)


def ratings(n, k, present=1.0):
    """The same n × k answers from 1 to 5 on every call."""
    rng = np.random.default_rng([n, k])
    return with_blanks(Bank.of("rating", k).scores(n, rng), present, rng)


def questionnaire(n, factors, items_each, correlation, rng):
    """Ratings from 1 to 5, with loadings from 0.5 to 0.7. Item j measures factor j modulo `factors`."""
    shared = np.sqrt(correlation) * rng.standard_normal((n, 1))
    traits = shared + np.sqrt(1 - correlation) * rng.standard_normal((n, factors))
    scales = [Bank.of("rating", items_each).answers(trait, rng) for trait in traits.T]
    return np.stack(scales, axis=2).reshape(n, -1)


def adaptive_bank(kind, k, paths, spread, loading=0.6):
    """A routing set, then a set for each path, from `spread` easier than it to `spread` harder."""
    bank = Bank.of(kind, k, loading)
    shifts = np.array([0, *np.linspace(-spread, spread, paths)])
    return Bank(kind, bank.loadings, bank.difficulties / 2 + shifts[np.arange(k) * (paths + 1) // k])


def routed(scores, paths):
    """Everyone keeps the first set of items, and their total on it decides which other set they keep."""
    n, k = scores.shape
    sets = np.arange(k) * (paths + 1) // k
    ranks = scores[:, sets == 0].sum(axis=1).argsort(kind="stable").argsort()
    return np.where((sets == 0) | (sets == 1 + ranks[:, None] * paths // n), scores, np.nan)


def drawn(scores, length, rng):
    """Each student keeps `length` items, drawn at random."""
    return np.where(rng.random(scores.shape).argsort(axis=1) < length, scores, np.nan)


def question_bank(n, k, each, kind="right/wrong"):
    """The same scores on every call. Each student draws `each` of the k items."""
    rng = np.random.default_rng([n, k])
    return drawn(Bank.of(kind, k).scores(n, rng), each, rng)


def item_by_item(bank, scores, length, rng):
    """Each right/wrong item is one of the three that say most about the student, going by those before."""
    (n, k), students = scores.shape, np.arange(len(scores))
    nodes = np.linspace(-4, 4, 41)
    slopes = 1.7 * bank.loadings / np.sqrt(1 - bank.loadings**2)
    right = 1 / (1 + np.exp(-slopes[:, None] * (nodes - (bank.difficulties / bank.loadings)[:, None])))
    weights, given = np.tile(np.exp(-(nodes**2) / 2), (n, 1)), np.zeros((n, k), bool)
    for _ in range(length):
        information = weights @ (slopes[:, None] ** 2 * right * (1 - right)).T
        item = np.where(given, 0, -information).argsort(axis=1)[students, rng.integers(3, size=n)]
        given[students, item] = True
        weights *= np.where(scores[students, item, None] == 1, right[item], 1 - right[item])
    return np.where(given, scores, np.nan)
