"""Respondents who give one answer throughout, beyond those who would do so in earnest."""

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.core.interval import beyond_count
from alphasheet.core.irt.fit import fit_item_response
from alphasheet.errors import UndefinedError

_FEWEST_ANSWERS = 3  # two answers that are equal show nothing
_MOSTLY_CARELESS = 2  # times the number expected. Below that, most of those rows are honest ones.
_LEAST_SHARE = 0.02  # of the respondents. Fewer hardly move a reliability.


def straightliners(answers: Floats) -> tuple[Ints, float]:
    """Their rows, or none if the graded model accounts for them; and how many it expects.

    The model is fitted to everyone, which is right if all are in earnest and errs on their side if not.
    """
    counts, lowest = np.count_nonzero(~np.isnan(answers), axis=1), np.fmin.reduce(answers, axis=1)
    judged = counts >= _FEWEST_ANSWERS
    rows = np.flatnonzero(judged & (lowest == np.fmax.reduce(answers, axis=1)))
    if len(rows) < max(_LEAST_SHARE * judged.sum(), 2):
        return rows[:0], 0.0
    try:
        expected = _expected(answers[judged], np.unique(lowest[rows]))
    except UndefinedError:
        return rows[:0], 0.0
    clear = len(rows) >= _MOSTLY_CARELESS * expected and beyond_count(len(rows), expected)
    return rows if clear else rows[:0], expected


def _expected(answers: Floats, repeated: Floats) -> float:
    """An item that has no such answer, as where a slider's are grouped, takes its nearest."""
    fit = fit_item_response(answers)
    points = np.where(fit.answers.has, fit.answers.points, np.inf)
    levels = np.union1d(repeated, points[:, fit.answers.has.sum(axis=0).argmax()])
    choices = np.unique(np.abs(points - levels[:, None, None]).argmin(axis=1), axis=0)
    logs, items, prior = np.log(fit.chances(fit.nodes)), np.arange(fit.answers.k), np.exp(fit.log_prior)
    return float(sum((np.exp(fit.answers.sums(logs[each, items])) @ prior).sum() for each in choices))
