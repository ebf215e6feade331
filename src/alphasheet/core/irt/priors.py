"""Empirical Bayes: an item that few students answered borrows from the others. In a large class none does.

Each function takes the items' own estimates and their precisions, and gives a normal prior for each item.
"""

import numpy as np

from alphasheet.arrays import Floats

# What is usual in classroom tests, on the logit scale with abilities of SD 1. It counts as a few items.
_USUAL_SLOPE, _SD_OF_MEAN_SLOPE = 1.2, 1.0
_SD_OF_SLOPES, _SD_OF_INTERCEPTS = 0.35, 1.0
_ITEMS_OF_BELIEF = 4
_SHARE_REVERSED = 0.02
_DECISIVENESS = 2.0  # 0.5 would give each sign its posterior mean
_SD_OF_MEAN_INTERCEPT, _SD_OF_TARGETING = 5.0, 3.0


def _between_variance(squares: Floats, precisions: Floats, usual_sd: float) -> float:
    """One scoring step from the usual variance, given each item's squared distance from its prior mean."""
    usual = usual_sd**2
    reliable = usual * precisions / (1 + usual * precisions)
    excess = (reliable**2 * squares - usual * reliable).sum()
    return float(max(usual + excess / ((reliable**2).sum() + _ITEMS_OF_BELIEF), usual / 4))


def slope_prior(estimates: Floats, precisions: Floats, slopes: Floats) -> tuple[Floats, float]:
    """Means and a precision. Slopes lie about a common value, or its negative where an item is reversed."""
    weights = precisions / (1 + _SD_OF_SLOPES**2 * precisions)
    evidence = 2 * np.abs(slopes).mean() * estimates * weights  # the log odds against reversal
    share = (np.count_nonzero(slopes < 0) + _ITEMS_OF_BELIEF * _SHARE_REVERSED) / (
        len(slopes) + _ITEMS_OF_BELIEF
    )
    # Nearly all or nothing: a little doubt about every item's sign would shrink all the slopes.
    signs = np.tanh(_DECISIVENESS * (evidence - np.log(share / (1 - share))))
    belief = 1 / _SD_OF_MEAN_SLOPE**2
    common = (weights @ (signs * estimates) + belief * _USUAL_SLOPE) / (weights.sum() + belief)
    squares = estimates**2 - 2 * common * signs * estimates + common**2
    return common * signs, 1 / _between_variance(squares, precisions, _SD_OF_SLOPES)


def intercept_prior(estimates: Floats, precisions: Floats, takers: Floats) -> tuple[Floats, float]:
    """Means and a precision. Intercepts lie about a line in `takers`, the mean ability of an item's students.

    An adaptive test gives its hard items to strong students, and one common mean would undo that.
    """
    weights = precisions / (1 + _SD_OF_INTERCEPTS**2 * precisions)
    design = np.array([np.ones(len(takers)), takers])
    belief = np.diag([_SD_OF_MEAN_INTERCEPT**-2, _SD_OF_TARGETING**-2])
    means = np.linalg.solve((design * weights) @ design.T + belief, design @ (weights * estimates)) @ design
    return means, 1 / _between_variance((estimates - means) ** 2, precisions, _SD_OF_INTERCEPTS)
