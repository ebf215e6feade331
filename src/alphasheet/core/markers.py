"""Markers' agreement, and the dependability of marks (generalizability theory; Brennan 2001)."""

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.core.additive import Additive
from alphasheet.core.interval import student_quantile

_FEWEST_SCRIPTS = 10  # for an SD worth comparing
_ROUNDS = 6  # each of which about halves what is left to settle
_WIDER = 1.25  # times the others' SD, which moves a script two SDs from the mean by half of one


def means_by(values: Floats, numbers: Ints) -> Floats:
    """Each row's mean over the columns that have the same number; NaN where it has none of them."""
    members = np.eye(numbers.max() + 1)[numbers]
    counts = ~np.isnan(values) @ members
    return np.asarray(np.nan_to_num(values) @ members / np.where(counts > 0, counts, np.nan))


def dependability(fit: Additive, markers: float, adjusted: bool) -> float:
    """Of the mean of so many markers' marks. In a raw mark, their severity is part of the error."""
    error = fit.error_variance + (0 if adjusted else fit.item_variance)
    return fit.student_variance / (fit.student_variance + error / markers)


def severity_errors(given: Bools, fit: Additive) -> Floats:
    """No less than each marker's own scripts allow.

    Among a few markers their variance is often estimated as 0, and the model's errors vanish with it.
    """
    ratio = fit.error_variance / fit.student_variance
    information = (1 - 1 / (given.sum(axis=1) + ratio)) @ given
    own = np.sqrt(fit.error_variance / np.where(information > 0, information, np.inf))
    return np.asarray(np.maximum(fit.item_errors, own * fit.comparable))


def agreement(values: Floats, fit: Additive) -> tuple[Floats, Floats, Floats]:
    """For each marker, against the mean of the others who marked the same scripts, severity aside:

    the number of such scripts, the correlation, and the mean distance in marks.
    """
    adjusted = values - fit.item_effects
    others = (~np.isnan(values)).sum(axis=1, keepdims=True) - 1
    compared = ~np.isnan(values) & (others > 0)
    theirs = (np.nansum(adjusted, axis=1, keepdims=True) - adjusted) / np.maximum(others, 1)
    n = compared.sum(axis=0)

    def mean(table: Floats) -> Floats:
        return np.asarray(table.sum(axis=0, where=compared) / np.where(n, n, np.nan))

    x, y = adjusted - mean(adjusted), theirs - mean(theirs)
    spread = np.sqrt(mean(x**2) * mean(y**2))
    correlations = mean(x * y) / np.where((n > 2) & (spread > 1e-9 * fit.error_variance), spread, np.nan)
    return n.astype(float), correlations, mean(np.abs(adjusted - theirs))


def _against_the_others(values: Floats, scaled: Floats) -> tuple[Floats, Floats]:
    """Each marker's SD over that of the others' `scaled` marks on the same scripts, and Student's t for it.

    It is Pitman and Morgan's test of two variances that are correlated, with an error that assumes no shape.
    """
    ratios, ts = np.full((2, values.shape[1]), np.nan)
    given = ~np.isnan(values)
    shared = given & (given.sum(axis=1, keepdims=True) > 1)
    for j in np.flatnonzero(shared.sum(axis=0) >= _FEWEST_SCRIPTS).tolist():
        own, others = values[shared[:, j], j], np.delete(scaled[shared[:, j]], j, axis=1)
        mine, theirs = (own - own.mean()) ** 2, np.nanmean((others - np.nanmean(others)) ** 2, axis=1)
        if theirs.any() and (error := (mine - theirs).std(ddof=1) / np.sqrt(len(own))):
            ratios[j], ts[j] = np.sqrt(mine.mean() / theirs.mean()), (mine - theirs).mean() / error
    return ratios, ts


def spreads(values: Floats, confidence: float, n_tests: int) -> tuple[Floats, Bools]:
    """Each marker's SD as a multiple of the median marker's on the same scripts, and whether it stands out.

    Severity is already out of the `values`. The others are first brought to the median marker's range, so
    that one wide marker makes nobody look narrow.
    """
    counts = np.count_nonzero(~np.isnan(values), axis=0)
    deviations, scales = values - np.nansum(values) / max(counts.sum(), 1), np.ones(values.shape[1])
    for _ in range(_ROUNDS):
        ratios, ts = _against_the_others(deviations, deviations / scales)
        if not (known := ratios > 0).any():
            break
        scales[known] = np.sqrt(scales[known] * ratios[known])
        scales[known] /= np.exp(np.median(np.log(scales[known])))
    least = [student_quantile((1 - confidence) / 2 / n_tests, max(n - 2, 1)) for n in counts.tolist()]
    return ratios, (np.abs(ts) > least) & ((ratios > _WIDER) | (ratios < 1 / _WIDER))
