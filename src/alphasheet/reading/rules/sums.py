"""Whether a column of numbers can be worked out from others. Names play no part here."""

from enum import IntEnum

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.reading.rules.numbers import correlation, rounding_step

EVERY_RUN = 120  # with more columns, only the runs that start or end at an edge are tried
SAME = 0.9999  # the correlation of a column with a copy of itself


class Form(IntEnum):
    """How a run of columns makes one figure. Blanks count for nothing."""

    SUM = 0
    MEAN = 1
    SHARE = 2  # of the points possible


Recipe = tuple[list[int], Form]


class Sums:
    def __init__(self, values: Floats, stated_maxima: Floats) -> None:
        self.values = values
        self.present = ~np.isnan(values)
        self.zeroed = np.where(self.present, values, 0)
        self.maxima = np.fmax(stated_maxima, np.fmax.reduce(values, axis=0, initial=0))

    def figure(self, run: list[int], form: Form) -> Floats:
        present = self.present[:, run]
        divisor = (present.any(axis=1), present.sum(axis=1), present @ self.maxima[run])[form]
        return np.asarray(self.zeroed[:, run].sum(axis=1) / np.where(divisor > 0, divisor, np.nan))

    def likeness(self, t: int, run: list[int], form: Form) -> float:
        return correlation(self.figure(run, form), self.values[:, t])

    def nearest(self, t: int, others: list[int]) -> list[Recipe]:
        """The runs of `others` to which column `t` is most nearly proportional, judged on a few rows."""
        rows = np.flatnonzero(self.zeroed[:, t])
        rows = rows[:: len(rows) // 24 + 1]
        bounds = _runs_beside(int(np.searchsorted(others, t)), len(others))
        if not len(bounds) or not len(rows):
            return []
        present = self.present[rows][:, others]
        running = np.zeros((3, len(rows), len(others) + 1))
        parts = [self.zeroed[rows][:, others], present, present * self.maxima[others]]
        np.cumsum(parts, axis=2, out=running[:, :, 1:])
        sums, counts, possible = running[:, :, bounds[:, 1]] - running[:, :, bounds[:, 0]]
        target = self.zeroed[rows, t][:, None]
        best = []
        for form, divisor in zip(Form, (1, np.maximum(counts, 1), np.maximum(possible, 1e-300)), strict=True):
            figures = sums / divisor
            size = figures.sum(axis=0)
            scaled = abs(figures * target.sum() / np.where(size != 0, size, np.inf) - target).sum(axis=0)
            unequal = (abs(figures - target) > 0.01).sum(axis=0)
            best += [(others[slice(*bounds[pick])], form) for pick in {scaled.argmin(), unequal.argmin()}]
        return best

    def is_multiple(self, t: int, run: list[int], form: Form, expected: bool, in_series: bool) -> bool:
        """Whether the column is the figure times a constant, but for rounding and a few slips.

        Less evidence will do for a column that is `expected` to be a total.
        """
        figure, target = self.figure(run, form), self.values[:, t]
        both = ~np.isnan(figure + target)
        figure, target = figure[both], target[both]
        if len(target) < 3 or not figure.any() or not np.isfinite(figure @ target) or np.ptp(target) == 0:
            return False
        exact = abs(figure - target) <= 1e-7 * np.ptp(target)
        if not exact.all() and correlation(figure, target) < 0.8:
            return False
        if any(abs(correlation(self.values[:, s], self.values[:, t])) > SAME for s in run):
            # Items that are copies or shifts of one another are also multiples of their sums.
            return bool(exact.all()) and form == Form.SUM and len(run) > 2 and not in_series
        if exact.all() and form != Form.SHARE:
            fewest_rows = 3 if expected or len(run) > 3 else 5
            return len(target) >= fewest_rows and bool(self.present[:, run].sum(axis=1).max() > 1)
        step = rounding_step(target)
        slack = 0.6 * step
        if step == 0.01 and form == Form.SUM:  # the scores were rounded after they were added
            slack += 0.005 * len(run)
        hits = exact if exact.mean() >= 0.8 else abs(figure * _ratio(figure, target, step) - target) <= slack
        # How often a real item, even a very good one, would come that close by chance.
        chance = min(0.9, slack / max(0.4 * float(target.std()), slack))
        telling = hits[target != np.median(target)]
        if not len(telling) or telling.mean() < (0.8 if chance < 0.5 else 0.97):
            return False
        return bool(chance ** (telling.sum() - 1) < (1e-2 if expected else 1e-6))

    def predicted(self, columns: list[int], suspects: list[int]) -> int | None:
        """A suspect that the other columns predict but for rounding, as they do a weighted total."""
        complete = self.present[:, columns].all(axis=1)
        for rows in (complete, self.present[:, columns].any(axis=1))[: 1 if complete.all() else 2]:
            data = self.zeroed[rows][:, columns]
            spare = len(data) - len(columns)
            if spare < 5:
                continue
            spread = np.where(data.std(axis=0) > 0, data.std(axis=0), np.inf)
            standard = (data - data.mean(axis=0)) / spread
            related = standard.T @ standard / len(data)
            inverse = np.linalg.inv(related + 1e-10 * np.eye(len(columns)))
            for at in np.argsort(-inverse.diagonal()).tolist():
                unexplained = len(data) / spare / inverse[at, at]
                if unexplained > 0.01:
                    break
                rounding = (0.45 * rounding_step(data[:, at]) / spread[at]) ** 2
                weights = -np.delete(inverse[at], at) / inverse[at, at]
                # The others predict an item too, as the total less the rest: there one weight is 1 or more.
                is_the_whole = weights.max() > 0.02 and abs(weights).max() < 0.98
                is_a_copy = np.delete(abs(related[at]), at).max() > SAME
                if (
                    columns[at] in suspects
                    and unexplained <= rounding + 1e-6
                    and is_the_whole
                    and not is_a_copy
                ):
                    return int(columns[at])
        return None


def in_order(total: Floats, column: Floats) -> bool:
    """Whether the column never goes against the order of the total, up or down."""
    both = ~np.isnan(total + column)
    total, column = total[both].round(9), column[both]
    return len(np.unique(total)) > 3 and any(
        (np.diff(way[np.lexsort((way, total))]) >= 0).all() for way in (column, -column)
    )


def _runs_beside(split: int, n_columns: int) -> Ints:
    """The start and end of each run of two or more columns that lies on one side of `split`."""
    if n_columns <= EVERY_RUN:
        bounds = np.column_stack(np.triu_indices(n_columns + 1, 2))
    else:
        pairs = np.meshgrid([0, split, n_columns], np.arange(n_columns + 1))
        bounds = np.sort(np.stack(pairs, axis=-1).reshape(-1, 2), axis=1)
    start, end = bounds.T
    return np.asarray(bounds[(end - start > 1) & ((start >= split) | (end <= split))])


def _ratio(figure: Floats, target: Floats, step: float) -> float:
    """The constant that fits most rows, whatever the few others say."""
    ratio = np.median(target[figure != 0] / figure[figure != 0])
    near = abs(figure * ratio - target) <= max(step, 0.02 * np.ptp(target))
    size = figure[near] @ figure[near]
    return float(figure[near] @ target[near] / size if size > 0 else ratio)
