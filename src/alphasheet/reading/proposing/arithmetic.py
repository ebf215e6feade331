"""Whether a column of numbers can be worked out from others. Names play no part here."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from alphasheet.arrays import Floats, Ints

ROUNDING = 0.51  # of the last digit shown
_STEPS = np.array([1, 0.5, 0.25, 0.1, 0.05, 0.01, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7])
_HUNDREDTH = 0.01  # to which exports round their scores
_SHORT_OF_ONE = 0.98  # a fitted weight that is below 1 by more than its error
_EXACT = 1e-7  # of a column's range
_COPY = 0.9999  # the correlation of a column with itself in other units
_EVERY_RUN = 120  # columns; among more, only the runs that start or end at an edge are tried
_ROWS_TO_SEARCH = 24  # the best run is picked on so many rows, and then tested on all
_ADDED_RIGHT = 0.8  # of the rows: a teacher who adds by hand makes slips
_BEST_ITEM_ERROR = 0.4  # of its SD: how far even a very good item misses what the others predict
_BY_CHANCE = {True: 1e-2, False: 1e-6}  # the risk taken, by whether the column's name speaks of a total
_SPARE_ROWS = 5  # more than columns, or a regression fits anything
_FEWEST_IN_ORDER = 7  # rows: the chance that so many follow the total's order is under one in a thousand


class Operation(IntEnum):
    """How a run of columns makes one figure."""

    SUM = 0  # a blank counts as 0
    MEAN = 1
    SHARE = 2  # of the points possible on the items that have a score


class Recipe(NamedTuple):
    parts: list[int]
    form: Operation


def rounding_step(values: Floats) -> float:
    """The coarsest usual unit that all the values are multiples of.

    >>> rounding_step(np.array([2.5, 7, np.nan])), rounding_step(np.array([2.37, 1]))
    (0.5, 0.01)
    """
    multiples = np.clip(values[~np.isnan(values)], -1e12, 1e12)[:, None] / _STEPS
    whole = (abs(multiples - multiples.round()) < 1e-4).all(axis=0)
    return float(_STEPS[whole.argmax() if whole.any() else -1])


def correlation(x: Floats, y: Floats) -> float:
    """Pearson's r over the rows that have both; 0 where it is undefined."""
    both = ~np.isnan(x + y)
    if both.sum() < 3:
        return 0.0
    x, y = x[both] - x[both].mean(), y[both] - y[both].mean()
    spread = float(np.linalg.norm(x)) * float(np.linalg.norm(y))
    return float(x @ y) / spread if spread > 0 else 0.0


def is_copy(x: Floats, y: Floats) -> bool:
    return abs(correlation(x, y)) > _COPY


def follows_the_order(total: Floats, column: Floats) -> bool:
    """Whether the column never goes against the order of the total, up or down, as ranks and grades do."""
    both = ~np.isnan(total + column)
    total, column = total[both].round(9), column[both]
    n_levels = len(np.unique(column))
    if n_levels < 2 or len(np.unique(total)) < _FEWEST_IN_ORDER * (1 if n_levels > 3 else 1.5):
        return False
    return any((np.diff(way[np.lexsort((way, total))]) >= 0).all() for way in (column, -column))


class Sums:
    def __init__(self, values: Floats, stated_maxima: Floats) -> None:
        self.values = values
        self.present = ~np.isnan(values)
        self.zeroed = np.where(self.present, values, 0)
        self.maxima = np.fmax(stated_maxima, np.fmax.reduce(values, axis=0, initial=0))

    def figure(self, recipe: Recipe) -> Floats:
        present = self.present[:, recipe.parts]
        divisor = (present.any(axis=1), present.sum(axis=1), present @ self.maxima[recipe.parts])[recipe.form]
        return np.asarray(self.zeroed[:, recipe.parts].sum(axis=1) / np.where(divisor > 0, divisor, np.nan))

    def likeness(self, t: int, others: list[int]) -> float:
        """How closely column `t` follows the sum or mean of the others, or of the run that suits it best."""
        recipes = [*self._nearest(t, others), *(Recipe(others, form) for form in Operation)]
        return max(abs(correlation(self.figure(recipe), self.values[:, t])) for recipe in recipes)

    def recipe(self, t: int, others: list[int], groups: list[list[int]], expected: bool) -> Recipe | None:
        """How column `t` is made from a run of the others, or from one of the `groups` of them."""
        grouped = [Recipe(group, form) for group in groups for form in (Operation.SUM, Operation.MEAN)]
        return next(
            (each for each in (*self._nearest(t, others), *grouped) if self._gives(each, t, expected)), None
        )

    def _nearest(self, t: int, others: list[int]) -> list[Recipe]:
        """For each form, the run that most often equals column `t`, and the one nearest to a multiple."""
        rows = np.flatnonzero(self.zeroed[:, t])
        rows = rows[:: len(rows) // _ROWS_TO_SEARCH + 1]
        bounds = _runs_beside(int(np.searchsorted(others, t)), len(others))
        if not len(bounds) or not len(rows):
            return []
        present = self.present[rows][:, others]
        running = np.zeros((3, len(rows), len(others) + 1))
        np.cumsum(
            [self.zeroed[rows][:, others], present, present * self.maxima[others]], 2, out=running[:, :, 1:]
        )
        sums, *divisors = running[:, :, bounds[:, 1]] - running[:, :, bounds[:, 0]]
        target, best = self.zeroed[rows, t][:, None], []
        for form, divisor in zip(Operation, (np.ones(1), *divisors), strict=True):
            figures = sums / np.where(divisor > 0, divisor, np.inf)
            size = figures.sum(axis=0)
            scaled = abs(figures * (target.sum() / np.where(size != 0, size, np.inf)) - target).sum(axis=0)
            unequal = (abs(figures - target) > _HUNDREDTH).sum(axis=0)
            picks = dict.fromkeys([unequal.argmin(), scaled.argmin()])
            best += [Recipe(others[slice(*bounds[pick])], form) for pick in picks]
        return best

    def _gives(self, recipe: Recipe, t: int, expected: bool) -> bool:
        """Whether the column is the figure times a constant, but for rounding and a few slips."""
        figure, target = self.figure(recipe), self.values[:, t]
        both = ~np.isnan(figure + target)
        figure, target = figure[both], target[both]
        if len(target) < 3 or not figure.any() or not np.isfinite(figure @ target) or not np.ptp(target):
            return False
        hits = abs(figure - target) <= _EXACT * np.ptp(target)
        if hits.all() and recipe.form != Operation.SHARE:
            several = self.present[:, recipe.parts].sum(axis=1).max() > 1
            proves = expected or len(recipe.parts) > 3 or len(target) >= _SPARE_ROWS
            return bool(several and proves) and (
                recipe.form == Operation.SUM or not self._copies_a_part(recipe, t)
            )
        if correlation(figure, target) < _ADDED_RIGHT:
            return False
        step = rounding_step(target)
        slack = step * (ROUNDING + 0.1)  # the constant is estimated too
        if step == _HUNDREDTH and recipe.form == Operation.SUM:  # added first, and then rounded
            slack += step / 2 * len(recipe.parts)
        if hits.mean() < _ADDED_RIGHT:
            hits = abs(figure * _ratio(figure, target, step) - target) <= slack
        chance = min(0.9, slack / (_BEST_ITEM_ERROR * float(target.std())))  # that an item hits in one row
        telling = hits[target != np.median(target)]
        if not len(telling) or telling.mean() < (_ADDED_RIGHT if chance < 0.5 else 1):
            return False
        return bool(chance ** (telling.sum() - 1) < _BY_CHANCE[expected]) and not self._copies_a_part(
            recipe, t
        )

    def _copies_a_part(self, recipe: Recipe, t: int) -> bool:
        """Items that are copies or shifts of one another are multiples of their means as well."""
        return any(is_copy(self.values[:, s], self.values[:, t]) for s in recipe.parts[:_ROWS_TO_SEARCH])

    def weighted_total(self, columns: list[int], suspects: list[int]) -> int | None:
        """A suspect that a regression on the other columns gives but for rounding."""
        complete = self.present[:, columns].all(axis=1)
        for rows in (complete, self.present[:, columns].any(axis=1))[: 1 if complete.all() else 2]:
            data = self.zeroed[rows][:, columns]
            if (spare := len(data) - len(columns)) < _SPARE_ROWS or len(columns) > _EVERY_RUN:
                continue
            spread = np.where(data.std(axis=0) > 0, data.std(axis=0), np.inf)
            standard = np.nan_to_num((data - data.mean(axis=0)) / spread)
            related = standard.T @ standard / len(data)
            inverse = np.linalg.inv(related + 1e-10 * np.eye(len(columns)))
            for at in (columns.index(t) for t in suspects):
                residual = len(data) / spare / inverse[at, at]  # as a share of the column's variance
                if residual > (_BEST_ITEM_ERROR / 4) ** 2:
                    continue
                weights = -np.delete(inverse[at], at) / inverse[at, at]
                # An item is given exactly too, as the total less the rest. Then one weight is 1 or more.
                is_the_whole = weights.max() > 0 and abs(weights).max() < _SHORT_OF_ONE
                rounded = residual <= (rounding_step(data[:, at]) / 2 / spread[at]) ** 2 + 10 * _EXACT
                if rounded and is_the_whole and np.delete(abs(related[at]), at).max() < _COPY:
                    return columns[at]
        return None


def _runs_beside(split: int, n_columns: int) -> Ints:
    """The start and end of each run of two or more columns that lies on one side of `split`."""
    if n_columns <= _EVERY_RUN:
        bounds = np.column_stack(np.triu_indices(n_columns + 1, 2))
    else:
        pairs = np.meshgrid([0, split, n_columns], np.arange(n_columns + 1))
        bounds = np.sort(np.stack(pairs, axis=-1).reshape(-1, 2), axis=1)
    start, end = bounds.T
    return np.asarray(bounds[(end - start > 1) & ((start >= split) | (end <= split))])


def _ratio(figure: Floats, target: Floats, step: float) -> float:
    """The constant that fits most rows, whatever the few others say."""
    ratio = np.median(target[figure != 0] / figure[figure != 0])
    near = abs(figure * ratio - target) <= 2 * step
    size = figure[near] @ figure[near]
    return float(figure[near] @ target[near] / size if size > 0 else ratio)
