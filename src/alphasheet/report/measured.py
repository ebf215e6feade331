"""An analysis's scores as a total: what the headline, the students' scores and the length needed share."""

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.core.estimates import Estimates
from alphasheet.core.sample import Sample
from alphasheet.core.scoring.measurement import Measurement
from alphasheet.core.scoring.paper import Paper
from alphasheet.report.analysis import Analysis, once


@once
def bonus(analysis: Analysis) -> Bools:
    """For each item, whether it is extra credit: the file or the user gives it a maximum of 0."""
    scores = analysis.scores
    if scores.maxima is None:
        return np.zeros(len(scores.items), bool)
    return np.asarray((scores.maxima == 0) & (np.fmax.reduce(scores.values, axis=0) > 0))


@once
def columns(analysis: Analysis) -> Ints:
    """Those of the items that make up everyone's total."""
    return np.flatnonzero((analysis.pairs.counts.diagonal() > 0) & ~bonus(analysis))


@once
def rows(analysis: Analysis) -> Ints:
    return np.flatnonzero(analysis.given[:, columns(analysis)].any(axis=1))


@once
def maxima(analysis: Analysis) -> Floats:
    """An item on which nobody scored, and whose marks are not stated, is worth what the usual one is.

    One that only takes marks away is worth none.
    """
    marks, stated = np.maximum(analysis.maxima, 0), analysis.scores.maxima
    unknown = (analysis.maxima == 0) & (True if stated is None else np.isnan(stated))
    return np.where(unknown, np.median(marks[marks > 0]), marks) if (marks > 0).any() else marks


@once
def measurement(analysis: Analysis) -> Measurement:
    """Fails where no students link the items."""
    observed, at, values = analysis.observed, columns(analysis), analysis.scores.values
    if len(rows(analysis)) < len(values):
        values = values[rows(analysis)]
    if len(at) < values.shape[1]:
        values = values[:, at]
        observed = Estimates(Sample.of(values, analysis.names(at), analysis.pairs.take(at), analysis.linking))
    markers = analysis.scores.kind == "markers"
    lowest = np.fmin(np.fmin.reduce(values, axis=0), analysis.minima[at])
    highest = np.fmax(np.fmax.reduce(values, axis=0), maxima(analysis)[at])
    if markers:  # they mark on one scale
        lowest[:], highest[:] = lowest.min(), highest.max()
    return Measurement(Paper(values, lowest, highest), observed, markers)


def unit(analysis: Analysis) -> float:
    """What a total is divided by to give a score. From markers, a score is their mean mark."""
    return len(columns(analysis)) if analysis.scores.kind == "markers" else 1
