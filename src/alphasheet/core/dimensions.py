"""How many things the items measure, and which items go together.

Horn's (1965) parallel analysis gives the most that there can be. Each item then goes to the factor on which
it loads most after an oblique rotation, and factors are given up until every one is a scale of its own.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.core.estimates import Estimates
from alphasheet.core.polychoric import polychoric
from alphasheet.core.rotation import fit_loadings, promax
from alphasheet.core.sample import Sample
from alphasheet.errors import UndefinedError

FEWEST_ITEMS = 3  # that identify a factor
_SAME_THING = 0.5**0.5  # the correlation of parts that share over half of their true variance
_FEWEST_PEOPLE = 50  # the usual least for factoring, but two for each item will do for a short scale
_RANDOM_TABLES = 20  # as in psych
_BEYOND_CHANCE = 2.6  # standard deviations of so many tables, which another passes one time in a hundred
_FIRST_TABLES, _BEYOND_DOUBT = 5, 20  # so far beyond so many tables, more of them would change nothing
_NEARLY_EVERYONE = 0.9
_CELLS_AT_ONCE = 2**20


@dataclass(frozen=True, eq=False)
class Dimensions:
    groups: tuple[Ints, ...]  # positions among the sample's items, in order of their first item
    loadings: Floats  # items × groups, after rotation
    eigenvalues: Floats  # of the correlations, largest first
    chance: Floats  # the same from random answers with the same blanks


def find_dimensions(observed: Estimates) -> Dimensions:
    sample = observed.sample
    fits, eigenvalues, chance = _parallel_analysis(sample)
    too_few = len(sample.rows) < min(_FEWEST_PEOPLE, 2 * sample.k)
    if len(fits) > 1 and (too_few or _routed_by_one_thing(observed)):
        del fits[1:]
    contrast = Contrast(sample)
    for fit in reversed(fits):
        pattern = promax(fit)
        factor_of = np.abs(pattern).argmax(axis=1)
        groups = [np.flatnonzero(factor_of == factor) for factor in range(pattern.shape[1])]
        signs = np.sign(pattern[np.arange(sample.k), factor_of])
        if min(map(len, groups)) >= FEWEST_ITEMS and all(
            abs(contrast.between(groups, signs)) < contrast.same
        ):
            break
    groups.sort(key=lambda group: group[0])
    pattern = pattern[:, [factor_of[group[0]] for group in groups]]
    pattern *= [-1 if signs[group].sum() < 0 else 1 for group in groups]
    return Dimensions(tuple(groups), pattern, eigenvalues, chance)


def _parallel_analysis(sample: Sample) -> tuple[list[Floats], Floats, Floats]:
    """The loadings of one factor, two and so on while they beat chance; the eigenvalues; and chance's.

    A pair's correlation counts by the share of people who have both items, and the factors so far fill in
    the rest. So thin pairs add no more noise than in the random tables, and booklets do not pass for factors.
    """
    correlations, weights = np.nan_to_num(sample.pairs.correlations), _weights(sample)
    values, vectors = np.linalg.eigh(weights * correlations + np.eye(sample.k))
    fits: list[Floats] = []
    random: list[Floats] = []
    for m in range(1, max(sample.k // FEWEST_ITEMS, 1) + 1):
        fits.append(fit_loadings(correlations, weights, vectors[:, -m:] * np.sqrt(values[-m:].clip(0))))
        if not sample.complete:
            filled = weights * correlations + (1 - weights) * (fits[-1] @ fits[-1].T)
            np.fill_diagonal(filled, 1)
            values, vectors = np.linalg.eigh(filled)
        if m == 1:
            for batch in _random_eigenvalues(sample.given):
                random.extend(batch)
                if batch[:, 1].max() >= values[-2]:  # one match settles it, so most tests need very few
                    return fits, values[::-1], np.mean(random, axis=0, dtype=float)
                if len(random) >= _FIRST_TABLES and values[-2] > _above(random, _BEYOND_DOUBT)[1]:
                    break
        # Dividing a test at all takes strong evidence. Later components need only beat Horn's mean.
        if values[-m - 1] <= _above(random, _BEYOND_CHANCE if m == 1 else 0)[m]:
            break
    return fits, values[::-1], np.mean(random, axis=0, dtype=float)


def _above(random: Sequence[Floats], deviations: float) -> Floats:
    return np.asarray(np.mean(random, axis=0) + deviations * np.std(random, axis=0, ddof=1), dtype=float)


def _routed_by_one_thing(observed: Estimates) -> bool:
    """Each path of an adaptive test looks like a factor, so only the items that all were given can tell."""
    sample = observed.sample
    if not observed.adaptive:
        return False
    common = np.flatnonzero(sample.given.mean(axis=0) >= _NEARLY_EVERYONE)
    if len(common) < 2 * FEWEST_ITEMS:
        return True
    return (
        len(_parallel_analysis(Sample(sample.source, sample.items[common], sample.pairs.take(common)))[0]) < 2
    )


class Contrast:
    """Whether groups of a sample's items measure different things."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample

    @cached_property
    def same(self) -> float:
        """The least correlation at which two groups are one thing.

        Tetrachoric correlations are noisy, and guessing weakens them, so right/wrong items must fall short of
        it by two of their standard errors, each at least π/(2√n). A mixed test takes its share of that.
        """
        values = self.sample.values
        lowest, highest = np.fmin.reduce(values, axis=0), np.fmax.reduce(values, axis=0)
        right_or_wrong = ~((values > lowest) & (values < highest)).any(axis=0)
        return _SAME_THING - float(right_or_wrong.mean()) * math.pi / math.sqrt(len(values))

    @cached_property
    def _correlations(self) -> Floats:
        """Polychoric where they can be: Pearson's would set a test's easy items apart from its hard ones."""
        with suppress(UndefinedError):
            return np.nan_to_num(polychoric(self.sample))
        return np.nan_to_num(self.sample.pairs.correlations)

    def between(self, groups: Sequence[Ints], signs: Floats) -> Floats:
        """How closely each two groups' true scores correlate, with every item turned by its sign.

        It is the mean correlation between them over the geometric mean of those within them: the
        heterotrait-monotrait ratio of Henseler, Ringle and Sarstedt (2015). NaN for a group that has no
        agreement within it.
        """
        if len(groups) < 2:
            return np.empty(0)
        members, weights = np.zeros((len(signs), len(groups))), _weights(self.sample)
        for column, group in zip(members.T, groups, strict=True):
            column[group] = signs[group]
        means = members.T @ (weights * self._correlations) @ members
        means /= (np.abs(members.T) @ weights @ np.abs(members)).clip(min=1e-9)
        spread = np.sqrt(np.where(means.diagonal() > 0, means.diagonal(), np.nan))
        ratios: Floats = means / np.outer(spread, spread)
        return ratios[np.triu_indices(len(groups), 1)]


def _weights(sample: Sample) -> Floats:
    freedom = sample.pairs.counts - 1.0
    own = np.sqrt(freedom.diagonal())
    return np.where(np.isnan(sample.pairs.correlations), 0, freedom / np.outer(own, own))


def _random_eigenvalues(given: Bools) -> Iterator[Floats]:
    """Batches of eigenvalues: a row for each table that has a coin's toss wherever there is an answer."""
    n, k = given.shape
    order = np.lexsort(np.packbits(given, axis=1).T)  # so that sorting a sheet changes nothing
    unit = given[order] / np.sqrt(given.sum(axis=0), dtype=np.float32)
    bits, batch = np.random.SFC64(0), max(1, _CELLS_AT_ONCE // (k * max(n, k)))
    for done in range(0, _RANDOM_TABLES, batch):
        words = bits.random_raw((min(batch, _RANDOM_TABLES - done), n * k // 64 + 1))
        tosses = np.unpackbits(words.view(np.uint8), axis=1, count=n * k).view(np.int8).reshape(-1, n, k)
        tables = (2 * tosses - 1) * unit
        products = np.array([table.T @ table for table in tables])
        yield np.linalg.eigvalsh(products)[:, ::-1]
