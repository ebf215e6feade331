"""Markers' agreement, and the dependability of marks (generalizability theory; Brennan 2001)."""

from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.core.additive import Additive
from alphasheet.core.advice import critical_z, fisher_z
from alphasheet.core.interval import student_quantile

_FEWEST_SCRIPTS = 10  # for an SD worth comparing
_ROUNDS = 6  # each of which about halves what is left to settle
_ROUNDING = 1e-12  # a spread this small, against the squares it came from, is rounding error
_FEWEST_FOR_A_MEDIAN = 3  # markers; of two, neither is the usual one
_WIDER = 1.25  # times the others' SD, which moves a script two SDs from the mean by half of one
_MANY_MARKERS = 20  # whose median distance from 0 is a steady measure of how much markers usually differ
_OUTLYING = 2.5 * 1.4826  # median distances: 2.5 robust SDs, the usual rule for an outlier


@dataclass(frozen=True, eq=False)
class Markers:
    """For each marker, beside the others at the same station."""

    severity: Floats  # marks below what the average marker gives the same script; NaN with nobody to compare
    margin: Floats  # half of its interval
    stands_out: Bools  # more severe or more lenient than the others, beyond chance over all markers
    agreement: Floats  # the correlation with the others who marked the same scripts
    distance: Floats  # the mean distance from them in marks, severity aside
    out_of_step: Bools  # agrees less than the usual marker does, beyond chance
    spread: Floats  # their SD over the median marker's, on the same scripts
    spread_stands_out: Bools


def means_by(values: Floats, numbers: Ints) -> Floats:
    """Each row's mean over the columns that have the same number; NaN where it has none of them."""
    members = np.eye(numbers.max() + 1)[numbers]
    counts = ~np.isnan(values) @ members
    return np.asarray(np.nan_to_num(values) @ members / np.where(counts > 0, counts, np.nan))


def dependability(fit: Additive, markers: float, adjusted: bool) -> float:
    """Of the mean of so many markers' marks. In a raw mark, their severity is part of the error."""
    error = fit.error_variance + (0 if adjusted else fit.item_variance)
    return fit.student_variance / (fit.student_variance + error / markers)


def compare_markers(values: Floats, fit: Additive, stations: Ints, confidence: float) -> Markers:
    """`fit` is of the `values`, with the `stations` as fixed effects. Without stations they are all 0."""
    given, k = ~np.isnan(values), values.shape[1]
    severity, errors = np.where(fit.comparable > 0, -fit.item_effects, np.nan), _severity_errors(given, fit)
    effects = np.count_nonzero(given.any(axis=0)) + np.count_nonzero(given.any(axis=1)) - 1
    freedom, tail = max(int(given.sum() - effects), 1), (1 - confidence) / 2
    stands_out = np.abs(severity) > student_quantile(tail / k, freedom) * errors
    # All examiners differ a little, and over a circuit of stations that evens out. Only outliers matter.
    if stations.any() and np.count_nonzero(fit.comparable) >= _MANY_MARKERS:
        stands_out &= np.abs(severity) > _OUTLYING * np.nanmedian(np.abs(severity))
    shared, agreement, distance = _agreement(values, fit)
    # Stations differ in how far they spread students, and in how well they agree with the rest.
    out_of_step, uneven, spread = np.zeros(k, bool), np.zeros(k, bool), np.full(k, np.nan)
    for station in np.unique(stations):
        at = stations == station
        out_of_step[at] = _out_of_step(shared[at], agreement[at], k)
        spread[at], uneven[at] = _spreads(values[:, at] - fit.item_effects[at], confidence, k)
    margin = student_quantile(tail, freedom) * errors
    return Markers(severity, margin, stands_out, agreement, distance, out_of_step, spread, uneven)


def _severity_errors(given: Bools, fit: Additive) -> Floats:
    """No less than each marker's own scripts allow.

    Among a few markers their variance is often estimated as 0, and the model's errors vanish with it.
    """
    ratio = fit.error_variance / fit.student_variance
    information = (1 - 1 / (given.sum(axis=1) + ratio)) @ given
    own = np.sqrt(fit.error_variance / np.where(information > 0, information, np.inf))
    return np.asarray(np.maximum(fit.item_errors, own * fit.comparable))


def _agreement(values: Floats, fit: Additive) -> tuple[Floats, Floats, Floats]:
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


def _out_of_step(n: Floats, correlations: Floats, n_tests: int) -> Bools:
    """Below the median marker by more than chance over all markers, by Fisher's z."""
    z = fisher_z(correlations)
    if np.count_nonzero(~np.isnan(z)) < _FEWEST_FOR_A_MEDIAN:
        return np.zeros(len(n), dtype=bool)
    return np.asarray((np.nanmedian(z) - z) * np.sqrt(np.maximum(n - 3, 0)) > critical_z(n_tests))


def _against_the_others(values: Floats, scaled: Floats) -> tuple[Floats, Floats]:
    """Each marker's SD over that of the others' `scaled` marks on the same scripts, and Student's t for it.

    It is Pitman and Morgan's test of two variances that are correlated, with an error that assumes no shape.
    """
    given = ~np.isnan(values)
    others = given.sum(axis=1, keepdims=True) - 1  # who marked the same script
    shared = given & (others > 0)
    n = shared.sum(axis=0)

    def mean(table: Floats) -> Floats:
        return np.asarray(table.sum(axis=0, where=shared) / np.where(n >= _FEWEST_SCRIPTS, n, np.nan))

    # The sum of the others' marks on each script, the sum of their squares, and their mean over all scripts.
    sums, squares = (np.nansum(each, axis=1, keepdims=True) - each for each in (scaled, scaled**2))
    centre = mean(sums) / mean(others * shared)
    mine = (values - mean(values)) ** 2
    theirs = (squares - 2 * centre * sums) / np.maximum(others, 1) + centre**2
    gap = mean(mine - theirs)
    errors = np.sqrt(mean((mine - theirs - gap) ** 2) / np.maximum(n - 1, 1))
    rounding = _ROUNDING * mean(mine + centre**2)
    errors[(errors <= rounding) | (mean(theirs) <= rounding)] = np.nan
    return np.sqrt(mean(mine) / np.where(errors > 0, mean(theirs), np.nan)), gap / errors


def _spreads(values: Floats, confidence: float, n_tests: int) -> tuple[Floats, Bools]:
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
