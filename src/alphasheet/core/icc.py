"""Shrout and Fleiss's (1979) six intraclass correlations, with their F intervals: `psych::ICC`."""

import math
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.core.additive import fit_additive
from alphasheet.core.alpha import step_up
from alphasheet.core.interval import Interval, f_quantiles
from alphasheet.errors import UndefinedError

FORMS = ("1,1", "2,1", "3,1", "1,k", "2,k", "3,k")
_LEAST_ERROR = 1e-12  # of the ratings' variance, so that perfect agreement gives 1


@dataclass(frozen=True)
class _MeanSquare:
    value: float
    freedom: float
    size: float = 1.0  # how often its own variance component is in its expectation


def without_empty(values: Floats) -> Floats:
    """The rows and the columns that have a rating."""
    blank = np.isnan(values)
    rows, columns = ~blank.all(axis=1), ~blank.all(axis=0)
    return values if rows.all() and columns.all() else values[np.ix_(rows, columns)]


def ratings_each(values: Floats) -> float:
    """The k of ICC(·,k): the harmonic mean of the number of ratings to a unit."""
    counts = np.count_nonzero(~np.isnan(values), axis=1)
    return 1 / float(np.mean(1 / counts[counts > 0]))


def _one_way(z: Floats) -> tuple[_MeanSquare, _MeanSquare]:
    """Between and within the units."""
    given = ~np.isnan(z)
    counts, sums = np.count_nonzero(given, axis=1), z.sum(axis=1, where=given)
    n, total, between = len(z), int(counts.sum()), float(sums**2 @ (1 / counts))
    size = float(total - counts @ counts / total) / (n - 1)
    within = max((total - between) / (total - n), _LEAST_ERROR)
    return _MeanSquare(between / (n - 1), n - 1, size), _MeanSquare(within, total - n)


def _two_way(z: Floats) -> tuple[_MeanSquare, _MeanSquare, _MeanSquare]:
    """Of the units, the raters and the error. With gaps, those that REML's variance components imply."""
    (n, k), total = z.shape, np.count_nonzero(~np.isnan(z))
    per_unit, per_rater, freedom = (total - k) / (n - 1), (total - n) / (k - 1), total - n - k + 1
    if freedom < 1:
        raise UndefinedError("The ICCs need raters who share more than one unit.")
    if total == z.size:
        units, raters = k * float(z.mean(axis=1).var(ddof=1)), n * float(z.mean(axis=0).var(ddof=1))
        error = max((total - units * (n - 1) - raters * (k - 1)) / freedom, _LEAST_ERROR)
    else:
        fit = fit_additive(z)
        error = fit.error_variance
        units, raters = per_unit * fit.student_variance + error, per_rater * fit.item_variance + error
    return (
        _MeanSquare(units, n - 1, per_unit),
        _MeanSquare(raters, k - 1, per_rater),
        _MeanSquare(error, freedom),
    )


def _of_ratio(units: _MeanSquare, error: _MeanSquare, tail: float) -> Floats:
    """ICC(1,1) or ICC(3,1), and its limits."""
    low, high = f_quantiles(tail, units.freedom, error.freedom)
    ratios = units.value / error.value / np.array([1, high, low])
    return np.asarray((ratios - 1) / (ratios + units.size - 1))


def _absolute(units: _MeanSquare, raters: _MeanSquare, error: _MeanSquare, tail: float) -> Floats:
    """ICC(2,1), and its limits with Satterthwaite's degrees of freedom (McGraw and Wong 1996)."""
    k, n = units.size, raters.size
    rest = (k - 1) * error.value + k * (raters.value - error.value) / n
    if units.value + rest <= 0:
        return np.full(3, np.nan)
    icc = (units.value - error.value) / (units.value + rest)
    a, b = k * icc * raters.value, (n * (1 + (k - 1) * icc) - k * icc) * error.value
    freedom = max((a + b) ** 2 / max(a * a / raters.freedom + b * b / error.freedom, 1e-300), 1)
    low, high = f_quantiles(tail, units.freedom, freedom)
    between = units.value / np.array([1, high, low])
    return np.asarray((between - error.value) / np.where(between + rest > 0, between + rest, np.nan))


def intraclass(values: Floats, confidence: float) -> dict[str, Interval]:
    """A row per unit and a column per rater."""
    given = ~np.isnan(values)
    ratings, counts = values[given], np.count_nonzero(given, axis=1)
    if np.count_nonzero(counts > 1) < 2 or not np.ptp(ratings):
        raise UndefinedError("The ICCs need two or more units that were rated twice, and ratings that vary.")
    z = (without_empty(values) - ratings.mean()) / ratings.std()
    tail, k = (1 - confidence) / 2, ratings_each(values)
    units, raters, error = _two_way(z)
    singles = [
        _of_ratio(*_one_way(z), tail),
        _absolute(units, raters, error, tail),
        _of_ratio(units, error, tail),
    ]
    figures = np.vstack([singles, step_up(np.array(singles), k)]).tolist()
    return {
        form: Interval(estimate, math.nan, low, high, confidence=confidence, n_cases=len(z))
        for form, (estimate, low, high) in zip(FORMS, figures, strict=True)
    }
