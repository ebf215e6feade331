"""Whether a column of numbers can be worked out from others. Names play no part here."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints

ROUNDING = 0.51  # of the last digit shown
_STEPS = np.array([1, 0.5, 0.25, 0.1, 0.05, 0.01, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7])
HUNDREDTH = 0.01  # to which exports round their scores
_SHORT_OF_ONE = 0.98  # a fitted weight that is below 1 by more than its error
_EXACT = 1e-7  # of a column's range
_COPY = 0.9999  # the correlation of a column with itself in other units
_EVERY_RUN = 120  # columns; among more, only the runs that start or end at an edge are tried
_ROWS_TO_SEARCH = 24  # the best run is picked on so many rows, and then tested on all
_ADDED_RIGHT = 0.8  # of the rows: a teacher who adds by hand makes slips
_BEST_ITEM_ERROR = 0.4  # of its SD: how far even a very good item misses what the others predict
# The risk taken that an item fits by chance: where its name speaks of a total, and where it does not.
_RISK_IF_NAMED, _RISK = 1e-2, 1e-6
_SPARE_ROWS = 5  # more than columns, or a regression fits anything
_FEWEST_IN_ORDER = 7  # rows: the chance that so many follow the total's order is under one in a thousand

_FEW_LEVELS = 3  # a column with no more, such as pass and fail, follows the total by chance more easily
_FEWEST_IN_ORDER_FOR_FEW = 11
_FEWEST_ROWS = 3  # any two points lie on a line
_FEW_PARTS = 3  # in a tiny class, so few may add up to another item by chance
_FITTED = 0.1  # of the last digit: the further error of a figure whose constant is estimated
_LIKELIEST_HIT = 0.9  # even among the coarsest figures, a row that fits is a little evidence
_RIDGE = 1e-10  # so that the correlations of columns that add up exactly can be inverted


class Operation(IntEnum):
    """How a run of columns makes one figure."""

    SUM = 0  # a blank counts as 0
    MEAN = 1
    SHARE = 2  # of the points possible on the items that have a score


class Recipe(NamedTuple):
    parts: list[int]
    operation: Operation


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
    if both.sum() < _FEWEST_ROWS:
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
    fewest = _FEWEST_IN_ORDER if n_levels > _FEW_LEVELS else _FEWEST_IN_ORDER_FOR_FEW
    if n_levels < 2 or len(np.unique(total)) < fewest:
        return False
    return any((np.diff(way[np.lexsort((way, total))]) >= 0).all() for way in (column, -column))


class Sums:
    """The search for a column's parts. Throughout, `t` is the column that may be a total."""

    def __init__(self, values: Floats, stated_maxima: Floats) -> None:
        self.values = values
        self.present = ~np.isnan(values)
        self.zeroed = np.where(self.present, values, 0)
        self.maxima = np.fmax(stated_maxima, np.fmax.reduce(values, axis=0, initial=0))

    def figure(self, recipe: Recipe) -> Floats:
        present = self.present[:, recipe.parts]
        if recipe.operation == Operation.SUM:
            divisor = present.any(axis=1)
        elif recipe.operation == Operation.MEAN:
            divisor = present.sum(axis=1)
        else:
            divisor = present @ self.maxima[recipe.parts]
        return np.asarray(self.zeroed[:, recipe.parts].sum(axis=1) / np.where(divisor > 0, divisor, np.nan))

    def likeness(self, t: int, others: list[int]) -> float:
        """How closely column `t` follows the sum or mean of the others, or of the run that suits it best."""
        recipes = [*self._nearest(t, others), *(Recipe(others, operation) for operation in Operation)]
        return max(abs(correlation(self.figure(recipe), self.values[:, t])) for recipe in recipes)

    def recipe(self, t: int, others: list[int], groups: list[list[int]], is_named: bool) -> Recipe | None:
        """How column `t` is made from a run of the others, or from one of the `groups` of them."""
        grouped = [
            Recipe(group, operation) for group in groups for operation in (Operation.SUM, Operation.MEAN)
        ]
        return next(
            (each for each in (*self._nearest(t, others), *grouped) if self._gives(each, t, is_named)), None
        )

    def _nearest(self, t: int, others: list[int]) -> list[Recipe]:
        """For each operation, the run that most often equals column `t`, and that nearest a multiple."""
        rows = np.flatnonzero(self.zeroed[:, t])
        rows = rows[:: len(rows) // _ROWS_TO_SEARCH + 1]
        bounds = _runs_beside(int(np.searchsorted(others, t)), len(others))
        if not len(bounds) or not len(rows):
            return []
        present = self.present[rows][:, others]
        # Running totals of the scores, of their number and of their maxima give those of any run at once.
        running = np.zeros((3, len(rows), len(others) + 1))
        np.cumsum(
            [self.zeroed[rows][:, others], present, present * self.maxima[others]], 2, out=running[:, :, 1:]
        )
        sums, *divisors = running[:, :, bounds[:, 1]] - running[:, :, bounds[:, 0]]
        target, best = self.zeroed[rows, t][:, None], []
        for operation, divisor in zip(Operation, (np.ones(1), *divisors), strict=True):
            figures = sums / np.where(divisor > 0, divisor, np.inf)
            size = figures.sum(axis=0)
            scaled = abs(figures * (target.sum() / np.where(size != 0, size, np.inf)) - target).sum(axis=0)
            unequal = (abs(figures - target) > HUNDREDTH).sum(axis=0)
            picks = dict.fromkeys([unequal.argmin(), scaled.argmin()])
            best += [Recipe(others[slice(*bounds[pick])], operation) for pick in picks]
        return best

    def _gives(self, recipe: Recipe, t: int, is_named: bool) -> bool:
        """Whether the column is the figure times a constant, but for rounding and a few slips."""
        figure, target = self.figure(recipe), self.values[:, t]
        both = ~np.isnan(figure + target)
        figure, target = figure[both], target[both]
        if len(target) < _FEWEST_ROWS or not (
            figure.any() and np.isfinite(figure @ target) and np.ptp(target)
        ):
            return False
        if _equal(figure, target).all() and recipe.operation != Operation.SHARE:
            has_several_parts = self.present[:, recipe.parts].sum(axis=1).max() > 1
            n_rows = np.count_nonzero(target)
            is_beyond_chance = is_named or len(recipe.parts) > _FEW_PARTS or n_rows >= _SPARE_ROWS
            if not (has_several_parts and is_beyond_chance):
                return False
            return recipe.operation == Operation.SUM or not self._copies_a_part(recipe, t)
        risk = _RISK_IF_NAMED if is_named else _RISK
        return _chance_of_fit(recipe, figure, target) < risk and not self._copies_a_part(recipe, t)

    def _copies_a_part(self, recipe: Recipe, t: int) -> bool:
        """Items that are copies or shifts of one another are multiples of their means as well."""
        return any(is_copy(self.values[:, s], self.values[:, t]) for s in recipe.parts[:_ROWS_TO_SEARCH])

    def weighted_total(self, columns: list[int], suspects: list[int]) -> int | None:
        """A suspect that a regression on the other columns gives but for rounding."""
        complete = self.present[:, columns].all(axis=1)
        with_blanks_as_zero = self.present[:, columns].any(axis=1)
        for rows in [complete] if complete.all() else [complete, with_blanks_as_zero]:
            data = self.zeroed[rows][:, columns]
            if (spare := len(data) - len(columns)) < _SPARE_ROWS or len(columns) > _EVERY_RUN:
                continue
            spread = np.where(data.std(axis=0) > 0, data.std(axis=0), np.inf)
            standard = np.nan_to_num((data - data.mean(axis=0)) / spread)
            related = standard.T @ standard / len(data)
            inverse = np.linalg.inv(related + _RIDGE * np.eye(len(columns)))
            for at in (columns.index(t) for t in suspects):
                residual = len(data) / spare / inverse[at, at]  # as a share of the column's variance
                if residual > (_BEST_ITEM_ERROR / 4) ** 2 or _is_telling(data[:, at]).sum() < _SPARE_ROWS:
                    continue
                weights = -np.delete(inverse[at], at) / inverse[at, at]
                # An item is given exactly too, as the total less the rest. Then one weight is 1 or more.
                is_the_whole = weights.max() > 0 and abs(weights).max() < _SHORT_OF_ONE
                rounded = residual <= (rounding_step(data[:, at]) / 2 / spread[at]) ** 2 + 10 * _EXACT
                if rounded and is_the_whole and np.delete(abs(related[at]), at).max() < _COPY:
                    return columns[at]
        return None


def _equal(figure: Floats, target: Floats) -> Bools:
    return np.asarray(abs(figure - target) <= _EXACT * np.ptp(target))


def _is_telling(target: Floats) -> Bools:
    """The rows in which a fit is evidence. Any recipe hits the usual value, and the 0 of an absentee."""
    return np.asarray((target != np.median(target)) & (target != 0))


def _chance_of_fit(recipe: Recipe, figure: Floats, target: Floats) -> float:
    """That an item would be a multiple of the figure in as many rows as the target is; 1 if too few fit."""
    if correlation(figure, target) < _ADDED_RIGHT:
        return 1.0
    step = rounding_step(target)
    slack = step * (ROUNDING + _FITTED)
    if step == HUNDREDTH and recipe.operation == Operation.SUM:  # added first, and then rounded
        slack += step / 2 * len(recipe.parts)
    hits = _equal(figure, target)
    if hits.mean() < _ADDED_RIGHT:
        hits = abs(figure * _ratio(figure, target, step) - target) <= slack
    in_one_row = min(_LIKELIEST_HIT, slack / (_BEST_ITEM_ERROR * float(target.std())))
    telling = hits[_is_telling(target)]
    needed = _ADDED_RIGHT if in_one_row < 0.5 else 1
    if not len(telling) or telling.mean() < needed:
        return 1.0
    return float(in_one_row ** (telling.sum() - 1))  # one row goes to estimate the constant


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
