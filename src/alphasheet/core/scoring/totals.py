"""Each student's fair total and its band."""

from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Bools, Floats
from alphasheet.core.scoring.curves import Curves
from alphasheet.core.scoring.paper import Paper

_CELLS_AT_ONCE = 2**19


class Equating:
    """Lord's true-score equating: a student is put where the items that they had would give their points.

    So equal points on the same items give equal totals, more points never give less, and nobody is drawn
    towards the mean of the class.
    """

    def __init__(self, paper: Paper, curves: Curves) -> None:
        self.paper, self.curves = paper, curves

    def places(self, z: float = 0.0) -> Floats:
        """Where among the curves' abilities the points are `z` standard errors above those expected."""
        paper, expected = self.paper, self.curves.expected
        # An item's own mean is estimated too. A slight rise puts a student in the middle of a flat curve.
        variances = self.curves.variances * (1 + 1 / paper.counts[:, None])
        expected = expected + 1e-9 * np.ptp(expected.sum(axis=0)) / len(expected) * np.linspace(
            -1, 1, expected.shape[1]
        )
        places, step = np.empty(len(paper.values)), _CELLS_AT_ONCE // max(expected.shape)
        for first in range(0, len(places), step):
            given = paper.given[first : first + step].astype(float)
            excess = given @ expected - paper.points[first : first + step, None]
            if z:
                excess += z * np.sqrt(given @ variances)
            above = (excess < 0).sum(axis=1).clip(1, excess.shape[1] - 1)
            below_by, above_by = (excess[np.arange(len(given)), above + side] for side in (-1, 0))
            share = -below_by / np.where(above_by > below_by, above_by - below_by, np.inf)
            places[first : first + step] = above - 1 + share.clip(0, 1)
        return places

    def expected(self, places: Floats, items: Bools, weights: Floats | float = 1.0) -> Floats:
        """Each student's weighted sum over their `items` (students × items), at their place."""
        paper, curves = self.paper, self.curves.expected
        sums, step = np.zeros(len(places)), _CELLS_AT_ONCE // max(curves.shape)
        rows = np.flatnonzero(items.any(axis=1))
        for at in np.split(rows, range(step, len(rows), step)):
            nearness = (1 - np.abs(places[at, None] - np.arange(curves.shape[1]))).clip(0)
            sums[at] = ((nearness @ curves.T).clip(paper.lowest, paper.highest) * weights * items[at]).sum(
                axis=1
            )
        return sums

    def total(self, places: Floats) -> Floats:
        """The expected total over all items, at each place."""
        totals = self.curves.expected.sum(axis=0)
        return np.asarray(np.interp(places, np.arange(len(totals)), totals))


@dataclass(frozen=True, eq=False)
class Band:
    low: Floats
    high: Floats
    error: Floats  # the standard error that its width implies, before it is widened
    true_mean: Floats  # of the true total, given the student's answers and the class
    true_sd: Floats


def _widened(paper: Paper, low: Floats, high: Floats, mean: Floats, sd: Floats, z: float) -> Band:
    """Takes in the band about the estimate that is drawn to the mean (Kelley 1947).

    The first band holds for a student of any ability, but those with the highest scores were lucky more
    often than not. The second holds for a student with any score.
    """
    ends = paper.lowest.sum(), paper.highest.sum()
    error = (high.clip(*ends) - low.clip(*ends)) / (2 * z)
    return Band(
        np.minimum(low, mean - z * sd).clip(*ends),
        np.maximum(high, mean + z * sd).clip(*ends),
        error,
        mean,
        sd,
    )


def band_by_model(equating: Equating, z: float) -> Band:
    """The true totals from which a student's points are within `z` standard errors."""
    low, high = (equating.total(equating.places(side)) for side in (z, -z))
    curves = equating.curves
    return _widened(equating.paper, low, high, curves.true_means, np.sqrt(curves.true_variances.clip(0)), z)


def band_by_points(paper: Paper, reliability: float, z: float) -> Band:
    """The same on a complete test, where error is binomial in shape (Keats 1957): Wilson's interval."""
    points, least, span = paper.points, paper.lowest.sum(), paper.highest.sum() - paper.lowest.sum()
    shares = ((points - least) / span).clip(0, 1)
    error = shares.var(ddof=1) * (1 - reliability)
    weight = z**2 * error / max(np.mean(shares * (1 - shares)) + error, 1e-12)
    half = np.sqrt(weight * shares * (1 - shares) + weight**2 / 4)
    low, high = (least + span * (shares + weight / 2 + side) / (1 + weight) for side in (-half, half))
    trust = max(reliability, 0)
    centre = points.mean() + trust * (points - points.mean())
    # Kelley's error, narrowed towards the ends of the scale as the student's own error is.
    return _widened(paper, low, high, centre, trust**0.5 * (high - low) / (2 * z), z)
