"""Whether a row is a figure on the students' scores, such as their means or the points possible."""

import warnings

import numpy as np

from alphasheet.arrays import Bools, Floats
from alphasheet.reading.rules.numbers import rounding_step, spread_evenly

_MOST_COLUMNS = 0.85


class Comparison:
    """A row's numbers, and the students' scores in the same columns."""

    def __init__(self, row: Floats, scores: Floats) -> None:
        seen = ~np.isnan(row) & ~np.isnan(scores).all(axis=0)
        self.row, self.scores = row[seen], scores[:, seen]
        self.highest = np.fmax.reduce(self.scores, axis=0, initial=-np.inf)

    def tops(self) -> bool:
        return len(self.row) > 1 and bool(np.mean(self.row >= self.highest) >= _MOST_COLUMNS)

    def tops_in_round_numbers(self) -> bool:
        """Above everybody on most items, as full marks are and a good student is not."""
        plain = len(self.row) > 2 and self.tops() and (self.row % 5 == 0).all()
        return bool(plain and np.mean(self.row > self.highest) > 0.5)

    def is_like_weights(self) -> bool:
        """Small, varied, never zero, and below everybody on most items."""
        lowest = np.fmin.reduce(self.scores, axis=0, initial=np.inf)
        small = len(set(self.row[:-1])) > 1 and ((self.row > 0) & (self.row <= self.highest / 4)).all()
        return bool(small and np.mean(self.row < lowest) > 0.5)

    def is_a_statistic(self) -> bool:
        """Whether the row is one statistic of each column. A student's own scores may be, by chance."""
        row, scores = self.row, self.scores
        if len(row) < 2 or len(scores) < 2 or self.tops():
            return self.tops()
        with warnings.catch_warnings(action="ignore"):
            mean, count = np.nanmean(scores, axis=0), np.count_nonzero(~np.isnan(scores), axis=0)
            share, variance = mean / self.highest, np.nanvar(scores, axis=0)
            spreads = np.array([variance, variance * count / (count - 1)])
            figures = [np.nanmin(scores, axis=0), np.nanmedian(scores, axis=0), mean, mean * count, count]
            figures += [share, 100 * share, *spreads, *np.sqrt(spreads)]
        near = abs(np.array(figures) - row) <= 0.51 * rounding_step(row)
        return bool((near.mean(axis=1) >= _MOST_COLUMNS).any())

    def is_off_scale(self) -> bool:
        """Whether most of the row's numbers are finer, or far larger, than any student's."""
        some = self.scores[spread_evenly(len(self.scores))]
        steps = np.array([rounding_step(column) for column in some.T])
        multiples = self.row / steps
        finer = (steps >= 0.05) & (abs(multiples - multiples.round()) > 1e-6)
        larger = self.row > 2 * abs(self.highest) + 1
        return len(self.row) > 0 and bool(np.mean(finer | larger) > 0.5)


def running_means(values: Floats, first: int) -> Bools:
    """Cuts × rows, both from `first` on: is the row plainly the mean or sum of the rows before the cut?"""
    tail = values[first:]
    present = ~np.isnan(values)
    zeroed = np.where(present, values, 0)
    sums = zeroed[:first].sum(axis=0) + np.cumsum(zeroed[first:], axis=0) - zeroed[first:]
    counts = present[:first].sum(axis=0) + np.cumsum(present[first:], axis=0) - present[first:]
    usual = rounding_step(values[: min(first, 200)])
    lowest = np.fmin.reduce(values[:first], axis=0)
    highest = np.fmax.reduce(values[:first], axis=0)
    spread = highest - lowest
    found = np.zeros((len(tail), len(tail)), bool)
    for at, row in enumerate(tail):
        seen = present[first + at] & (counts[0] > 0)
        if seen.sum() < 2:
            continue
        step = rounding_step(row)
        means = sums[:, seen] / counts[:, seen]
        # A middling student can equal the means only if they are rounded as coarsely as scores are.
        if step < usual or (seen.sum() > 3 and step < 0.015 * spread[seen].min()):
            for figures in (means, sums[:, seen] / np.arange(first, len(values))[:, None]):
                found[:, at] |= np.mean(abs(figures - row[seen]) <= 0.51 * step, axis=1) >= 0.75
        if (row[seen] > highest[seen] + 1).mean() > 0.75:
            found[:, at] |= np.mean(abs(sums[:, seen] - row[seen]) <= 0.51 * step, axis=1) >= 0.75
    return found
