"""Differential item functioning: each group against all the others, among students of the same ability."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.core.advice import critical_z

_DELTA = 2.35  # ETS's unit, per unit of log odds (Holland and Thayer 1988)
_MODERATE, _LARGE = 1.0, 1.5  # the least deltas of ETS's classes B and C
_CLEARLY_ABOVE = NormalDist().inv_cdf(0.95)  # class C is also above 1 by this many standard errors
# A stratum counts only if both sides are in it, so rare totals are merged; and finer ones match no better.
_ANSWERS_PER_TOTAL, _ANSWERS_PER_MERGED, _MOST_STRATA = 5, 10, 100
_FEWEST_STRATA = 5  # which remove nine tenths of a gap in ability (Cochran 1968)
_MOST_STEPS = 12  # of an item; finer marks are rounded to twelfths of its range


@dataclass(frozen=True, eq=False)
class Dif:
    """Groups × items, positive where the item is easier for the group, and NaN where it cannot be judged."""

    delta: Floats
    z: Floats
    skew: Floats  # of z, were the item fair

    def _evidence(self) -> Floats:
        """The size of z, less what its skew accounts for (Wilson and Hilferty 1931).

        Two slips on a very easy item give a small class a large z, and are no rare thing.
        """
        size, skew = np.abs(self.z), np.maximum(self.skew * np.sign(self.z), 1e-6)
        return np.asarray(np.minimum(6 / skew * (np.cbrt(1 + skew * size / 2) - 1) + skew / 6, size))

    def beyond_chance(self, share_of_tests: float = 1) -> Bools:
        """Over all the items and groups. One of several scales has only its share of the false alarms."""
        judged = ~np.isnan(self.z)
        tests = int(judged.sum() - (judged.sum(axis=0) == 2).sum())  # two groups mirror
        return self._evidence() > critical_z(round(2 * max(tests, 1) / share_of_tests))

    def classes(self, beyond_chance: Bools) -> Ints:
        """0, 1 and 2 for ETS's A, B and C."""
        size = np.abs(self.delta)
        # The standard error is delta over z (Miettinen 1976).
        large = (size >= _LARGE) & ((size - _MODERATE) * np.abs(self.z) > _CLEARLY_ABOVE * size)
        return np.asarray((beyond_chance & (size >= _MODERATE)) * (1 + large))


def _strata(abilities: Floats, answers: int) -> Ints:
    """One for each total; or, where those are thinly filled, runs of totals. `answers` is to one item."""
    _, strata, counts = np.unique(abilities.round(9), return_inverse=True, return_counts=True)
    if len(counts) <= min(answers // _ANSWERS_PER_TOTAL, _MOST_STRATA):
        return strata
    most = min(max(answers // _ANSWERS_PER_MERGED, _FEWEST_STRATA), _MOST_STRATA)
    return np.asarray(((counts.cumsum() - counts / 2) * most / len(abilities)).astype(np.intp)[strata])


def _steps(values: Floats) -> Floats:
    """Items × rows: each score as a whole number of steps above the item's lowest."""
    above = np.array(values.T, order="C")
    above -= np.fmin.reduce(above, axis=1, keepdims=True)
    ranges = np.fmax.reduce(above, axis=1)
    fine = (ranges > _MOST_STEPS) | (above > np.floor(above)).any(axis=1)
    above[fine] = np.rint(above[fine] * (_MOST_STEPS / ranges[fine, None]))
    return above


def _against_the_rest(own: Floats, everyone: Floats) -> tuple[Floats, Floats, Floats]:
    """Delta, z and its skew for each item, from counts of steps × strata × items."""
    rest = everyone - own
    n_own, n = own.sum(axis=0), np.maximum(everyone.sum(axis=0), 1)
    n_rest = rest.sum(axis=0)
    # Liu and Agresti's (1996) common odds ratio, which on right/wrong items is Mantel and Haenszel's.
    own_below, rest_below = own.cumsum(axis=0)[:-1], rest.cumsum(axis=0)[:-1]
    better = ((n_own - own_below) * rest_below / n).sum(axis=(0, 1))
    worse = (own_below * (n_rest - rest_below) / n).sum(axis=(0, 1))
    half = 0.5 * (np.minimum(better, worse) == 0)  # Haldane's remedy for an infinite ratio
    # Mantel's (1963) test. A correction for continuity would make it far too cautious in small groups.
    points = np.arange(len(own))[:, None, None]
    deviations = points - (everyone * points).sum(axis=0) / n
    excess = (own * deviations).sum(axis=(0, 1))
    squares, factor = everyone * deviations**2, n_own * n_rest / (n * np.maximum(n - 1, 1))
    judged = np.where(better + worse > 0, 1, np.nan)
    sd = np.sqrt((factor * squares.sum(axis=0)).sum(axis=0) * judged)
    cubes = (squares * deviations).sum(axis=0)
    third = (factor * (n_rest - n_own) / np.maximum(n - 2, 1) * cubes).sum(axis=0)  # the third moment
    return _DELTA * np.log((better + half) / (worse + half)) * judged, excess / sd, third / sd**3


def mantel_haenszel(values: Floats, groups: Ints, abilities: Floats) -> Dif:
    """`groups` numbers each row's group from 0, and `abilities` is what the rows are matched on."""
    steps, k = _steps(values), values.shape[1]
    strata = _strata(abilities, int(np.count_nonzero(~np.isnan(steps))) // k)
    blank, n_strata = int(np.fmax.reduce(steps, axis=None, initial=0)) + 1, strata.max() + 1
    cells = np.fmin(steps, blank, out=steps).astype(np.intp)
    cells *= n_strata * k
    cells += strata * k
    cells += np.arange(k)[:, None]

    def counts(cells: Ints) -> Floats:
        tally = np.bincount(cells.ravel(), minlength=(blank + 1) * n_strata * k)
        return tally.reshape(-1, n_strata, k)[:blank].astype(float)

    everyone = counts(cells)
    members = (np.flatnonzero(groups == group) for group in range(groups.max() + 1))
    found = [_against_the_rest(counts(cells.take(rows, axis=1)), everyone) for rows in members]
    return Dif(*np.stack(found, axis=1))


def purified(
    values: Floats, groups: Ints, matching: Callable[[Bools], Floats], share_of_tests: float
) -> tuple[Dif, Dif]:
    """Matched on all the items; and on the fair ones and the item itself (Holland and Thayer 1988).

    Unfair items tilt the match against all the others. So the clearest is taken out of it, and the rest are
    judged again, until none is left that is unfair. Most of the items always stay.
    """
    fair = np.ones(values.shape[1], bool)
    plain = found = mantel_haenszel(values, groups, matching(fair))
    while 2 * (fair.sum() - 1) > len(fair):
        unfair = (found.classes(found.beyond_chance(share_of_tests)) > 0) & fair
        if not unfair.any():
            break
        fair[np.where(unfair, np.abs(found.z), 0).max(axis=0).argmax()] = False
        found = mantel_haenszel(values, groups, matching(fair))
    for j in np.flatnonzero(~fair).tolist():
        own = mantel_haenszel(values[:, [j]], groups, matching(fair | (np.arange(len(fair)) == j)))
        found.delta[:, [j]], found.z[:, [j]], found.skew[:, [j]] = own.delta, own.z, own.skew
    return plain, found
