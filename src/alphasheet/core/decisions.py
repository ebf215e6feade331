"""How sure a pass or a fail is (after Rudner 2005), from what is known of each student's true score."""

import math
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Bools, Floats

_erfc = np.frompyfunc(math.erfc, 1, 1)


def _above(cut: Floats | float, means: Floats, variances: Floats) -> Floats:
    """The chance that a normal variable reaches the cut."""
    z = (cut - means) / np.sqrt(np.maximum(2 * variances, 1e-18))
    distinct, at = np.unique(z.clip(-30, 30).round(6), return_inverse=True)
    return np.asarray((_erfc(distinct).astype(float) / 2).round(12)[at])


@dataclass(frozen=True, eq=False)
class TrueScores:
    """The normal posterior of each student's true score, and the variance of a sitting about it."""

    means: Floats
    variances: Floats
    errors: Floats

    def chance(self, cut: Floats | float) -> Floats:
        return _above(cut, self.means, self.variances)

    def consistency(self, cut: Floats | float, passed: Bools) -> float:
        """The share of students whom a second sitting, of a test like this one, would decide the same."""
        again = _above(cut, self.means, self.variances + self.errors)
        return float(np.where(passed, again, 1 - again).mean())
