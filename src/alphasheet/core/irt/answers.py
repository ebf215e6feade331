"""Scores as ordered categories, and the sums over them that a likelihood needs."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.core.irt.indicators import Cases, blocks
from alphasheet.core.products import stable_order
from alphasheet.core.sample import Sample
from alphasheet.errors import UndefinedError

_MOST_CATEGORIES = 12  # a mark out of 10 keeps its own; finer scores are grouped, which loses about 1%
_ANSWERS_PER_CATEGORY = 10  # the usual rule for a stable threshold (Linacre 2002)
_FEW_ITEMS = 0.2  # the share that may have partial credit in a test that is still right/wrong
_SINGLE_PRECISION_FROM = 20_000  # answers. Its error of 1e-6 is far inside the fit's tolerance.
_NEGLIGIBLE = -40.0  # a log of a relative weight; smaller ones would underflow, which is slow


def suits_item_response(sample: Sample) -> bool:
    """Whether the usual item is right or wrong, or has few categories and enough answers in each."""
    answered, sizes = sample.pairs.counts.diagonal(), np.array([len(scores) for scores, _ in sample.margins])
    usual = np.median(sizes)
    # Among a handful of answers any item has few categories, so two must be all that most of them have.
    two_valued = usual <= 2 and (
        np.median(answered) >= _ANSWERS_PER_CATEGORY or np.mean(sizes > 2) < _FEW_ITEMS
    )
    return bool(two_valued or usual <= min(_MOST_CATEGORIES, np.median(answered) / _ANSWERS_PER_CATEGORY))


def _grouped(scores: Floats) -> tuple[Ints, Floats]:
    """One item's category for each score, and each category's mean score."""
    _, codes, counts = np.unique(scores, return_inverse=True, return_counts=True)
    if len(counts) > _MOST_CATEGORIES:
        ranks = (counts.cumsum() - counts / 2) / len(scores)
        codes = np.unique((ranks * _MOST_CATEGORIES).astype(np.intp), return_inverse=True)[1][codes]
    return codes, np.bincount(codes, scores) / np.bincount(codes)


def _by_item(item: Ints, k: int) -> list[Ints]:
    return np.split(stable_order(item), np.bincount(item, minlength=k).cumsum()[:-1])


def _categories(scores: Floats, item: Ints, k: int, keep_constant: bool) -> tuple[Ints, Floats]:
    """Each score's category, from 0; and the categories' scores (categories × items), NaN past the last."""
    levels, points = np.unique(scores), np.full((_MOST_CATEGORIES, k), np.nan)
    if len(levels) > _MOST_CATEGORIES:
        codes = np.zeros(len(scores), np.intp)
        for j, at in enumerate(_by_item(item, k)):
            if len(at):
                codes[at], means = _grouped(scores[at])
                points[: len(means), j] = means
        return codes, points
    cell = item.copy()
    for level in levels[1:]:
        cell += k * (scores >= level)
    seen = np.bincount(cell, minlength=len(levels) * k).reshape(-1, k) > 0
    if keep_constant and len(levels) == 2:
        seen[:] = seen.any(axis=0)
    rank, (at_level, at_item) = seen.cumsum(axis=0) - 1, np.nonzero(seen)
    points[rank[seen], at_item] = levels[at_level]
    return rank.ravel()[cell], points


class Answers:
    """The items whose scores vary, and the cases who answered any. Tables are categories × items × abilities.

    `keep_constant` also keeps an item that everyone got right, or wrong, in a right/wrong test.
    """

    def __init__(self, values: Floats, keep_constant: bool = False) -> None:
        given = ~np.isnan(values)
        cells, k = np.flatnonzero(given), values.shape[1]
        item = cells - k * np.arange(len(values)).repeat(np.count_nonzero(given, axis=1))
        codes, points = _categories(values.take(cells), item, k, keep_constant)
        sizes = np.count_nonzero(~np.isnan(points), axis=0)
        self.items: Ints = np.flatnonzero(sizes > 1)  # their columns in the scores
        if len(self.items) < 2:
            raise UndefinedError("An item response model needs at least two items whose scores vary.")
        if len(self.items) < k:
            kept = (sizes > 1)[item]
            given, codes, item = given[:, self.items], codes[kept], ((sizes > 1).cumsum() - 1)[item[kept]]
        self.rows: Ints = np.flatnonzero(given.any(axis=1))
        given = given if len(self.rows) == len(given) else given[self.rows]
        self.n, self.k = given.shape
        self._lengths = np.count_nonzero(given, axis=1)
        self.item, self.code = item, codes  # of each answer, case by case
        points = points[: sizes.max(), self.items]
        self.has, self.points = ~np.isnan(points), np.nan_to_num(points)
        category = codes * self.k + item
        self.counts = np.bincount(category, minlength=points.size).reshape(points.shape)
        self._dtype: Any = np.float32 if len(item) >= _SINGLE_PRECISION_FROM else np.float64
        item_of = np.where(self.has, np.arange(self.k), -1).ravel()
        self._blocks = list(blocks(given, category, item_of, self._dtype))

    @cached_property
    def case(self) -> Ints:
        """Of each answer."""
        return np.arange(self.n).repeat(self._lengths)

    @property
    def given(self) -> Bools:
        """Cases × items. It is not kept, since for a bank it is far larger than the answers."""
        given = np.zeros((self.n, self.k), bool)
        given[self.case, self.item] = True
        return given

    @cached_property
    def of_items(self) -> list[Ints]:
        """Each item's places among the answers."""
        return _by_item(self.item, self.k)

    def _flat(self, table: Floats) -> Floats:
        whole = np.broadcast_to(table, (*self.has.shape, table.shape[-1]))
        return whole.astype(self._dtype).reshape(self.has.size, -1)

    def sums(self, table: Floats) -> Floats:
        """Cases × abilities: the table summed over each case's answers. It may be items × abilities."""
        flat, sums = self._flat(table), np.empty((self.n, table.shape[-1]))
        for block in self._blocks:
            sums[block.cases] = block.sums(flat).T
        return sums

    def _posteriors(self, log_chances: Floats, log_prior: Floats) -> Iterator[tuple[Cases, Floats, float]]:
        flat, prior = self._flat(log_chances), log_prior.astype(self._dtype)[:, None]
        for block in self._blocks:
            weights = block.sums(flat)
            weights += prior
            peak = weights.max(axis=0)
            weights -= peak
            np.exp(np.maximum(weights, _NEGLIGIBLE, out=weights), out=weights)
            total = weights.sum(axis=0)
            weights *= 1 / total
            yield block, weights, float((np.log(total) + peak).sum(dtype=float))

    def expected_counts(self, log_chances: Floats, log_prior: Floats) -> tuple[Floats, Floats]:
        """The E step: how many at each ability gave each answer, and the share of cases at each ability."""
        counts, cases = np.zeros((self.has.size, len(log_prior))), np.zeros(len(log_prior))
        for block, weights, _ in self._posteriors(log_chances, log_prior):
            block.tally(weights, counts)
            cases += weights.sum(axis=1)
        return counts.reshape(log_chances.shape), cases / self.n

    def posterior(self, log_chances: Floats, log_prior: Floats) -> tuple[Floats, float]:
        """Each case's chance of each ability, and the marginal log-likelihood."""
        posterior, log_likelihood = np.empty((self.n, len(log_prior))), 0.0
        for block, weights, part in self._posteriors(log_chances, log_prior):
            posterior[block.cases] = weights.T
            log_likelihood += part
        return posterior, log_likelihood
