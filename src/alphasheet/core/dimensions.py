"""How many things the items measure, and which items go together.

Parallel analysis, against tables that measure one thing, gives the most that there can be. Each item then
goes to the factor on which it loads most after an oblique rotation, and factors are given up until every one
is a scale of its own.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.core.advice import ceilings
from alphasheet.core.bootstrap import canonical_order
from alphasheet.core.eigen import principal_loadings
from alphasheet.core.estimates import Estimates
from alphasheet.core.polychoric import polychoric
from alphasheet.core.products import cheapest_form
from alphasheet.core.rotation import fit_loadings, promax
from alphasheet.core.sample import Sample
from alphasheet.errors import UndefinedError

FEWEST_ITEMS = 3  # that identify a factor
SAME_THING = 0.5**0.5  # the correlation of parts that share over half of their true variance
_RANDOM_TABLES = 29  # of each kind. To beat them all is a test at about 3%.
_GUESSED, _KNOWN_BY_FEW = 0.25, 0.3  # with four options; and less for an item that fewer than this get right
_LUCKY = 100  # added to a response, so that a lucky guess is above every other
_FIRST_TABLES, _BEYOND_DOUBT = 4, 10  # so many SDs beyond so many tables, more of them would change nothing
_HIGHEST_LOADING = 0.9  # of the response behind a score. A few wrong answers can put the estimate above 1.
_NEARLY_EVERYONE = 0.9
_CELLS_AT_ONCE = 2**16


@dataclass(frozen=True, eq=False)
class Dimensions:
    groups: tuple[Ints, ...]  # positions among the sample's items, in order of their first item
    loadings: Floats  # items × groups, after rotation
    eigenvalues: Floats  # of the correlations, largest first
    chance: Floats  # the same from items like these that measure one thing


class Factors:
    """The solutions whose factors all beat chance and have enough items each, the largest first."""

    def __init__(self, observed: Estimates) -> None:
        self._fits, self.eigenvalues, self.chance = _parallel_analysis(observed.sample)
        if len(self._fits) > 1 and _routed_by_one_thing(observed):
            del self._fits[1:]

    def __iter__(self) -> Iterator[tuple[Floats, list[Ints]]]:
        """Each one's loadings, and the items of each of its factors. The last has one factor."""
        for fit in reversed(self._fits):
            pattern = promax(fit)
            factor_of = np.abs(pattern).argmax(axis=1)
            groups = [np.flatnonzero(factor_of == factor) for factor in range(pattern.shape[1])]
            if len(groups) == 1 or min(map(len, groups)) >= FEWEST_ITEMS:
                yield pattern, groups


def find_dimensions(observed: Estimates) -> Dimensions:
    factors, contrast = Factors(observed), Contrast(observed.sample)
    for pattern, groups in factors:
        signs = np.sign(pattern[np.arange(len(pattern)), np.abs(pattern).argmax(axis=1)])
        if all(abs(contrast.between(groups, signs)) < SAME_THING):
            break
    order = np.argsort([group[0] for group in groups]).tolist()
    pattern = pattern[:, order] * [-1 if signs[groups[f]].sum() < 0 else 1 for f in order]
    return Dimensions(tuple(groups[f] for f in order), pattern, factors.eigenvalues, factors.chance)


def _parallel_analysis(sample: Sample) -> tuple[list[Floats], Floats, Floats]:
    """The loadings of one factor, two and so on while they beat chance; the eigenvalues; and chance's.

    A pair's correlation counts by the share of people who have both items, and the factors so far fill in
    the rest. So thin pairs add no more noise than in the random tables, and booklets do not pass for factors.
    """
    correlations, weights = np.nan_to_num(sample.pairs.correlations), pair_weights(sample)
    seen = filled = weights * correlations + np.eye(sample.k)
    fits: list[Floats] = []
    for m in range(1, max(sample.k // FEWEST_ITEMS, 1) + 1):
        fits.append(fit_loadings(correlations, weights, principal_loadings(filled, m)))
        filling = (1 - weights) * (fits[-1] @ fits[-1].T)
        np.fill_diagonal(filling, 0)
        filled = seen + filling
        eigenvalues = np.asarray(np.linalg.eigvalsh(filled)[::-1], float)
        if m == 1:  # the same random tables serve for every number of factors
            random = _draw_until_settled(_one_factor_eigenvalues(sample, fits[0][:, 0], filling), eigenvalues)
        if _prominence(eigenvalues, m) <= max(_prominence(each, 1) for each in random):
            break
    return fits, eigenvalues, np.mean(random, axis=0, dtype=float)


def _draw_until_settled(tables: Iterator[Floats], observed: Floats) -> list[Floats]:
    """The random tables' eigenvalues, until one matches the `observed` or it is clear that none will."""
    drawn, chance, found = [], [], _prominence(observed, 1)
    for eigenvalues in tables:
        drawn.append(eigenvalues)
        chance.append(_prominence(eigenvalues, 1))
        if chance[-1] >= found:
            break
        if len(chance) >= _FIRST_TABLES and found > np.mean(chance) + _BEYOND_DOUBT * np.std(chance):
            break
    return drawn


def _prominence(eigenvalues: Floats, m: int) -> float:
    """The eigenvalue after the first m, as a multiple of the mean of all that those leave."""
    left = float(eigenvalues[m:].mean())
    return float(eigenvalues[m]) / left if left > 1e-6 else 0.0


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
    def _correlations(self) -> Floats:
        """Polychoric where they can be: Pearson's would set a test's easy items apart from its hard ones."""
        with suppress(UndefinedError):
            return np.nan_to_num(polychoric(self.sample))
        return np.nan_to_num(self.sample.pairs.correlations)

    def between(self, groups: Sequence[Ints], signs: Floats) -> Floats:
        """How closely the true scores correlate, for each two groups."""
        if len(groups) < 2:
            return np.empty(0)
        ratios = htmt(self._correlations, pair_weights(self.sample), groups, signs)
        return ratios[np.triu_indices(len(groups), 1)]


def htmt(correlations: Floats, weights: Floats, groups: Sequence[Ints], signs: Floats) -> Floats:
    """The heterotrait-monotrait ratios of Henseler, Ringle and Sarstedt (2015), with items turned by `signs`.

    Each is the mean correlation between two groups over the geometric mean of those within them. NaN for a
    group that has no agreement within it.
    """
    members = np.zeros((len(signs), len(groups)))
    for column, group in zip(members.T, groups, strict=True):
        column[group] = signs[group]
    means = members.T @ (weights * correlations) @ members
    means /= (np.abs(members.T) @ weights @ np.abs(members)).clip(min=1e-9)
    spread = np.sqrt(np.where(means.diagonal() > 0, means.diagonal(), np.nan))
    return np.asarray(means / np.outer(spread, spread))


def pair_weights(sample: Sample) -> Floats:
    freedom = sample.pairs.counts - 1.0
    own = np.sqrt(freedom.diagonal())
    return np.where(np.isnan(sample.pairs.correlations), 0, freedom / np.outer(own, own))


def _one_factor_eigenvalues(sample: Sample, loadings: Floats, filling: Floats) -> Iterator[Floats]:
    """From each way in which one ability may have made these scores, since a sample cannot tell them apart.

    The items have their own loadings; or equal ones, as a few slips say little of an easy item's own; or
    right answers are also guessed, which bends the curves of the hard items.
    """
    loadings = loadings * np.copysign(1, loadings.sum())
    most = ceilings(sample)  # of Pearson's loading, as a share of that of the response behind the score
    equal, never = np.copysign(np.abs(loadings).sum() / most.sum(), loadings), np.zeros(sample.k)
    yield from _random_eigenvalues(sample, loadings / most, never, filling)
    yield from _random_eigenvalues(sample, equal, never, filling)
    normal, guessed = NormalDist(), np.zeros(sample.k)
    for j, (scores, counts) in enumerate(sample.margins):
        if not (scores[:-1] > 0).any():  # right or wrong
            right = counts[-1] / counts.sum()
            guessed[j] = _GUESSED * min(right / _KNOWN_BY_FEW, 1)
            known = normal.inv_cdf((right - guessed[j]) / (1 - guessed[j]))
            most[j] = (1 - guessed[j]) * normal.pdf(known) / math.sqrt(right * (1 - right))
    if guessed.any():
        yield from _random_eigenvalues(sample, loadings / most, guessed, filling)


def _random_eigenvalues(
    sample: Sample, loadings: Floats, guessed: Floats, filling: Floats
) -> Iterator[Floats]:
    """Those of random tables with one common factor, the same blanks, and each item's very own scores.

    An item's scores are dealt out in the order of a normal response. So an item that two students got wrong
    is as lumpy as in the sample, and easy items are as much like each other.
    """
    n, k = sample.given.shape
    rows, columns = canonical_order(sample, sample.z_scores())  # so that sorting a sheet changes nothing
    answered = cheapest_form(sample.given[rows])
    cells, width = answered.cells(), answered.given.shape[1]
    scores = [  # scaled so that their products add up to a correlation
        ((own - mean) / sd / math.sqrt(counts.sum() - 1)).repeat(counts)
        for (own, counts), mean, sd in zip(sample.margins, sample.pairs.means, sample.pairs.sds, strict=True)
    ]
    common = loadings.clip(-_HIGHEST_LOADING, _HIGHEST_LOADING)
    slopes = (common / np.sqrt(1 - common**2)).tolist()
    rng = np.random.Generator(np.random.SFC64(0))
    batch = min(max(_CELLS_AT_ONCE // (n * k), 1), _FIRST_TABLES)
    for done in range(0, _RANDOM_TABLES, batch):
        size = min(batch, _RANDOM_TABLES - done)
        abilities, tables = rng.standard_normal((size, n)), np.zeros((size, n * width), np.float32)
        starts = n * width * np.arange(size)[:, None]
        for j in columns.tolist():
            responses = rng.standard_normal((size, len(cells[j])))
            responses += slopes[j] * abilities.take(cells[j] // width, axis=1)
            if guessed[j]:
                responses[rng.random(responses.shape) < guessed[j]] += _LUCKY
            tables.ravel()[starts + cells[j].take(responses.argsort(axis=1))] = scores[j]
        correlations = np.array([answered.cross(table, table) for table in tables.reshape(size, n, width)])
        yield from np.linalg.eigvalsh(correlations + filling)[:, ::-1]
