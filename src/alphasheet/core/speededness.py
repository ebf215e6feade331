"""Who ran out of time: their paper ends in a run of zeros that their earlier answers make unlikely."""

import math
from statistics import NormalDist

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.core.interval import beyond_count
from alphasheet.core.irt.fit import Fit, fit_item_response
from alphasheet.core.testlets import Dependence
from alphasheet.errors import UndefinedError

_UNLIKELY = 0.02  # the chance of one student's run, had they tried those items
_CONFIRMS = NormalDist().inv_cdf(0.95)  # standard errors, for what a count has shown already
NEARLY_ALL = 0.9  # of the students must finish a test that is not speeded, by the usual rule


def reached(values: Floats) -> Ints:
    """How many items each student reached: all, unless so many stopped early that the test is speeded."""
    n, k = values.shape
    everything, scored = np.full(n, k), np.nan_to_num(values) != 0
    ends = k - scored[:, ::-1].argmax(axis=1)
    # Only an item before a student's last mark was surely tried, whatever they scored on it.
    tried = (np.arange(k) < ends[:, None] - 1) & scored.any(axis=1, keepdims=True) & ~np.isnan(values)
    runs = (np.arange(k) >= ends[:, None]) & (values == 0)
    zeros = ((tried & ~scored).sum(axis=0) + 1) / (tried.sum(axis=0) + 1)
    if not _too_many(runs @ np.log(zeros) < math.log(_UNLIKELY)):  # this spares most tests the model
        return everything
    try:
        before = np.where(tried, values, np.nan)
        fit = fit_item_response(before)
        stopped = _chances(fit, zeros, runs) < _UNLIKELY
        # Parts that build on each other end in zeros too, but they do so all through the paper.
        if not _too_many(stopped) or Dependence(before, fit).runs():
            return everything
        # So does a paper that gets ever harder, but ability accounts for that.
        neighbours = [np.array([j, j + 1]) for j in range(ends[stopped].min(), k - 1)]
        if Dependence(values, fit_item_response(values)).holds_within(neighbours, _CONFIRMS):
            return np.asarray(np.where(stopped, ends, k))
    except UndefinedError:
        pass
    return everything


def _too_many(stopped: Bools) -> bool:
    count = int(stopped.sum())
    return count > (1 - NEARLY_ALL) * len(stopped) and beyond_count(count, _UNLIKELY * len(stopped))


def _chances(fit: Fit, zeros: Floats, runs: Bools) -> Floats:
    """Of each student's run of zeros, at their ability.

    Few surely tried a hard last item, so the model takes it for easier than it is. No item is therefore
    given less than its own share of `zeros`.
    """
    rows, items, chances = fit.answers.rows, fit.answers.items, np.ones(len(runs))
    nothing = np.log(np.maximum(fit.chances(fit.nodes)[0], zeros[items, None]))
    chances[rows] = (fit.posterior * np.exp(runs[np.ix_(rows, items)] @ nothing)).sum(axis=1)
    return chances
