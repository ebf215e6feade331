"""Each student's fair total and its band."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.core.scoring.curves import Curves
from alphasheet.core.scoring.paper import Paper

_CELLS_AT_ONCE = 2**19


def _crossing(curves: Floats, levels: Floats) -> Floats:
    """Where each rising row reaches its level, as a column number with a fraction."""
    above = (curves < levels[:, None]).sum(axis=1).clip(1, curves.shape[1] - 1)
    low, high = (curves[np.arange(len(curves)), above + side] for side in (-1, 0))
    return np.asarray(above - 1 + ((levels - low) / np.where(high > low, high - low, np.inf)).clip(0, 1))


def _nearness(places: Floats, size: int) -> Floats:
    """The weights that interpolate a table's columns at each place."""
    return np.asarray((1 - np.abs(places[:, None] - np.arange(size))).clip(0))


class Equating:
    """Lord's true-score equating: a student is put where the items that they had would give their points.

    So equal points on the same items give equal totals, and nobody is drawn towards the mean of the class.
    """

    def __init__(self, paper: Paper, curves: Curves) -> None:
        self.paper, self.curves = paper, curves
        k, self._size = curves.expected.shape
        self._step = _CELLS_AT_ONCE // max(k, self._size)
        # A slight rise puts a student in the middle of a flat curve. An item's own mean has an error too.
        rise = 1e-9 * np.ptp(curves.expected.sum(axis=0)) / k * np.linspace(-1, 1, self._size)
        self._tables = np.hstack([curves.expected + rise, curves.variances * (1 + 1 / paper.counts[:, None])])

    def _students(self, rows: Ints) -> Iterator[tuple[Ints, Floats, Floats]]:
        """Some at a time, with the mean and SD of the points on their items at each ability."""
        for first in range(0, len(rows), self._step):
            at = rows[first : first + self._step]
            means, variances = np.hsplit(self.paper.given[at].astype(float) @ self._tables, 2)
            yield at, means, np.sqrt(variances)

    def expected(self, items: Bools, weights: Floats | float = 1.0) -> Floats:
        """Each student's weighted sum of what is expected of them on their `items` (students × items).

        The way from easy items to hard ones is curved, so error in the points would favour an easy booklet.
        That bias is what an error of one SD either way adds on average, and it is taken off.
        """
        paper, sums = self.paper, np.zeros(len(items))
        for at, means, sds in self._students(np.flatnonzero(items.any(axis=1))):
            points = paper.points[at]
            near = _nearness(_crossing(means, points), self._size)
            error = np.min([(near * sds).sum(axis=1), points - means[:, 0], means[:, -1] - points], axis=0)
            erring = sum(_nearness(_crossing(means, points + side), self._size) for side in (-error, error))
            scores = (2 * near - erring / 2) @ self.curves.expected.T
            scores.clip(paper.lowest, paper.highest, out=scores)
            scores *= weights
            sums[at] = np.vecdot(scores, items[at])
        return sums

    def limits(self, z: float) -> Floats:
        """The lowest and highest true totals from which each student's points are within `z` SDs."""
        places = np.empty((2, len(self.paper.values)))
        for at, means, sds in self._students(np.arange(places.shape[1])):
            places[:, at] = [_crossing(means + side * sds, self.paper.points[at]) for side in (z, -z)]
        return np.asarray(np.interp(places, np.arange(self._size), self.curves.expected.sum(axis=0)))


@dataclass(frozen=True, eq=False)
class Band:
    low: Floats
    high: Floats
    error: Floats  # the standard error that its width implies, before it is widened


def _widened(
    paper: Paper, totals: Floats, low: Floats, high: Floats, mean: Floats, sd: Floats, z: float
) -> Band:
    """Takes in the band about the estimate that is drawn to the mean (Kelley 1947).

    The first band holds for a student of any ability, but those with the highest scores were lucky more
    often than not. The second holds for a student with any score.
    """
    ends, pull = (paper.lowest.sum(), paper.highest.sum()), totals - mean
    # The class's mean, and how far a score is drawn to it, are themselves estimates.
    sd = np.sqrt(sd**2 + (pull.var() + 2 * pull**2) / (len(totals) - 1))
    error = (high.clip(*ends) - low.clip(*ends)) / (2 * z)
    return Band(
        np.minimum(low, mean - z * sd).clip(*ends),
        np.maximum(high, mean + z * sd).clip(*ends),
        error,
    )


def band_by_model(equating: Equating, totals: Floats, z: float) -> Band:
    (low, high), curves = equating.limits(z), equating.curves
    return _widened(
        equating.paper, totals, low, high, curves.true_means, np.sqrt(curves.true_variances.clip(0)), z
    )


def band_by_points(paper: Paper, reliability: float, z: float) -> Band:
    """On a complete test, whose error is binomial in shape (Keats 1957): Wilson's interval."""
    points, least, span = paper.points, paper.lowest.sum(), paper.highest.sum() - paper.lowest.sum()
    shares = ((points - least) / span).clip(0, 1)
    error = shares.var(ddof=1) * (1 - reliability)
    weight = z**2 * error / max(np.mean(shares * (1 - shares)) + error, 1e-12)
    half = np.sqrt(weight * shares * (1 - shares) + weight**2 / 4)
    low, high = (least + span * (shares + weight / 2 + side) / (1 + weight) for side in (-half, half))
    trust = max(reliability, 0)
    kelley = shares.mean() + trust * (shares - shares.mean())
    sds = np.sqrt(trust * weight / z**2 * kelley * (1 - kelley))
    return _widened(paper, points, low, high, least + span * kelley, span * sds, z)
