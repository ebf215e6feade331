"""How sure a pass or a grade is (after Rudner 2005), from what is known of each student's true score."""

import math
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Floats, Ints

_erfc = np.frompyfunc(math.erfc, 1, 1)


def _above(cuts: Floats, means: Floats, variances: Floats) -> Floats:
    """Students × cuts: the chance that a normal variable reaches each."""
    z = (cuts - means[:, None]) / np.sqrt(np.maximum(2 * variances[:, None], 1e-18))
    distinct, at = np.unique(z.clip(-30, 30).round(6), return_inverse=True)
    return np.asarray((_erfc(distinct).astype(float) / 2).round(12)[at].reshape(z.shape))


def other_levels(above: Floats, levels: Ints) -> tuple[Floats, Floats]:
    """Each student's chance of a lower level than their own, and of a higher. A level counts cuts reached."""
    padded = np.column_stack([np.ones(len(above)), above, np.zeros(len(above))])
    students = np.arange(len(above))
    return 1 - padded[students, levels], padded[students, levels + 1]


@dataclass(frozen=True, eq=False)
class TrueScores:
    """The normal posterior of each student's true score, and the variance of a sitting about it."""

    means: Floats
    variances: Floats
    errors: Floats

    @classmethod
    def of(cls, scores: Floats, errors: Floats) -> "TrueScores":
        """Kelley's (1947) estimate, with each student's own error variance.

        It looks at nothing but the score and its error, so equal points on one paper get equal chances.
        """
        true_variance = max(scores.var(ddof=1) - errors.mean(), 0)
        trust = true_variance / np.maximum(true_variance + errors, 1e-18)
        means = scores.mean() + trust * (scores - scores.mean())
        # The class's mean, and how far a score is drawn to it, are themselves estimates.
        pull = scores - means
        return cls(means, trust * errors + (pull.var() + 2 * pull**2) / (len(scores) - 1), errors)

    def as_marks(self, scores: Floats, marks: Floats) -> "TrueScores":
        """On the scale of marks that do not allow for the draw or the markers, as the `scores` do.

        Such marks follow the scores less steeply on an adaptive test, and vary by the luck of a sitting.
        """
        (variance, shared), (_, of_marks) = np.cov(scores, marks)
        slope = shared / variance if variance else 1
        luck = max(of_marks - slope * shared, 0)
        means = marks.mean() + slope * (self.means - scores.mean())
        return TrueScores(means, slope**2 * self.variances, slope**2 * self.errors + luck)

    def above(self, cuts: Floats) -> Floats:
        return _above(cuts, self.means, self.variances)

    def consistency(self, cuts: Floats, levels: Ints) -> float:
        """The share of students whom a second sitting, of a test like this one, would put at their level."""
        lower, higher = other_levels(_above(cuts, self.means, self.variances + self.errors), levels)
        return float(1 - (lower + higher).mean())
