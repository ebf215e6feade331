"""Who changed their place in a cohort between two papers, by more than the two errors of measurement."""

from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.core.advice import FALSE_ALARMS
from alphasheet.core.interval import student_quantile

FEWEST_FOLLOWED = 10  # students, to place anyone among them
_EDGE = 0.01  # how near to no marks or full marks a share is taken to be


@dataclass(frozen=True, eq=False)
class Movement:
    expected: Floats  # the later share that keeps each student's place
    directions: Ints  # 1 or −1 for a move beyond chance over all the students, or else 0


def _logits(shares: Floats, errors: Floats) -> tuple[Floats, Floats]:
    """On this scale an easy and a hard paper spread students alike. The errors are by the delta method."""
    p = shares.clip(_EDGE, 1 - _EDGE)
    return np.log(p / (1 - p)), errors / (p * (1 - p))


def movement(before: Floats, before_errors: Floats, after: Floats, after_errors: Floats) -> Movement:
    """The reliable change index (Jacobson and Truax 1991), once the papers are equated on the cohort.

    All four are shares of the marks.
    """
    (x, x_errors), (y, y_errors), n = _logits(before, before_errors), _logits(after, after_errors), len(after)
    slope = y.std() / (x.std() or 1)
    expected = y.mean() + slope * (x - x.mean())
    beyond = student_quantile(FALSE_ALARMS / (2 * n), n - 2) * np.hypot(y_errors, slope * x_errors)
    directions = np.where(abs(y - expected) > beyond, np.sign(y - expected), 0).astype(np.intp)
    return Movement(1 / (1 + np.exp(-expected)), directions)
