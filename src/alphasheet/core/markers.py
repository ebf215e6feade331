"""Markers' agreement, and the dependability of marks (generalizability theory; Brennan 2001)."""

import numpy as np

from alphasheet.arrays import Bools, Floats
from alphasheet.core.additive import Additive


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
    return np.asarray(np.maximum(fit.item_errors, own * (1 - 1 / np.count_nonzero(information))))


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
