"""Where a class or a student earned less than their level predicts, and whether that is more than chance."""

from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.core.advice import FALSE_ALARMS, SOUND_SPREAD
from alphasheet.core.interval import student_quantile

_ROUNDS = 4  # of Newton's method, after which a share moves by well under a hundredth
_PRIOR = 0.25  # marks earned and lost that are added to each student and item, so that none is infinite
_FALSE_ALARMS = FALSE_ALARMS / 2  # since these come on top of those of the advice on items
_LEAST_GAP = 1 / 2.35  # in logits: one delta, below which ETS calls a difference negligible
_FEWEST_STUDENTS = 10  # to judge a topic's spread by


def expected_shares(shares: Floats, marks: Floats) -> Floats:
    """What each student's level and each item's difficulty predict: a Rasch model of the shares of the marks.

    Both arrays are students × items. `marks` is what the item is worth, and 0 where it was not given.
    """
    earned = shares * marks
    sides = [(earned.sum(axis=axis) + _PRIOR, marks.sum(axis=axis) + 2 * _PRIOR) for axis in (1, 0)]
    logits = [np.log(points / (possible - points)) for points, possible in sides]
    logits[1] -= logits[0].mean()

    def predicted() -> Floats:
        return np.asarray(1 / (1 + np.outer(np.exp(-logits[0]), np.exp(-logits[1]))))

    for side in (1, 0) * _ROUNDS:
        p, axis = predicted(), 1 - side
        expected = marks * p
        points = expected.sum(axis=axis)
        slopes = points - np.einsum("ij,ij->" + "ij"[side], expected, p)
        own = 1 / (1 + np.exp(-logits[side]))
        steps = (sides[side][0] - points - 2 * _PRIOR * own) / (slopes + 2 * _PRIOR * own * (1 - own))
        logits[side] += steps.clip(-1, 1)
    return predicted()


def weak_classes(excess: Floats, slopes: Floats, levels: Floats, groups: Ints) -> Bools:
    """Topics × classes: whether the class is lower than predicted, beyond chance over all the cells.

    For each student and topic, `excess` is the marks above those expected, and `slopes` the marks that a
    logit is worth. `levels` are the students' logits, and `groups` their classes, from 0.
    """
    found = np.zeros((excess.shape[1], groups.max() + 1), bool)
    risk = _FALSE_ALARMS / found.size
    # A weak topic lowers a class's level, which tilts the other topics. So they are judged again without it.
    for _ in range(2):
        before = found.copy()
        for topic in range(len(found)):
            counts = ~before.T | (np.arange(len(found)) == topic)
            total, shift = ((cells * counts[groups]).sum(axis=1) for cells in (slopes, excess))
            shift /= np.where(total > 0, total, np.inf)
            weights = slopes[:, topic].copy()
            gaps = excess[:, topic] / np.where(weights > 0, weights, np.inf) - shift
            # A topic is part of the level that it is compared with, which hides this much of any gap.
            least = _LEAST_GAP * (1 - weights.sum() / total.sum())
            found[topic] = False
            while (group := _weakest(gaps, weights, levels + shift, groups, risk, least)) is not None:
                found[topic, group] = True
                weights[groups == group] = 0
        if not found.any():
            break
    return found


def _weakest(
    gaps: Floats, weights: Floats, levels: Floats, groups: Ints, risk: float, least: float
) -> int | None:
    """An analysis of covariance, of each class against the rest.

    Some topics tell levels apart better than others, which in classes set by ability looks like a gap. So the
    gaps may rise or fall with the level, about as much as sound items differ.
    """
    freedom = np.count_nonzero(weights) - 3
    if freedom < _FEWEST_STUDENTS - 3:
        return None
    terms = np.column_stack([np.ones(len(levels)), levels - np.average(levels, weights=weights)])
    weighted = terms * weights[:, None]
    spread = weights @ (gaps - np.average(gaps, weights=weights)) ** 2 / freedom
    prior = np.diag([0, spread / SOUND_SPREAD**2])
    inverse = np.linalg.pinv(terms.T @ weighted + prior)
    residuals = gaps - terms @ inverse @ (weighted.T @ gaps)
    sums = np.column_stack([np.bincount(groups, column) for column in weighted.T])
    information = sums[:, 0] - np.einsum("gi,ij,gj->g", sums, inverse, sums)
    judged = information > 1e-9 * weights.sum()  # not where a class has none of the topic, or all of it
    sizes = np.bincount(groups, weights * residuals) / np.where(judged, information, np.inf)
    variances = np.maximum(weights @ (gaps * residuals) - sizes**2 * information, 1e-12) / freedom
    # A class may be more spread than the rest, and its mean is then less sure than theirs would be.
    means = np.bincount(groups, weights * residuals) / np.where(judged, sums[:, 0], np.inf)
    squares = np.bincount(groups, weights * (residuals - means[groups]) ** 2)
    variances = np.maximum(variances, squares / np.maximum(np.bincount(groups, weights > 0) - 1, 1))
    t = np.where(sizes < -least, sizes * np.sqrt(information.clip(0) / variances), 0)
    return int(t.argmin()) if t.min() < 0 and -t.min() > student_quantile(risk, freedom) else None


@dataclass(frozen=True)
class AddedValue:
    """What a topic's score says of a student, beyond what their total says."""

    adds: bool  # Haberman's (2008) test: it predicts the true topic score better than the total does
    trust: float  # the share of its distance from what the total predicts that the augmented score keeps


def added_value(scores: Floats, totals: Floats, reliability: float) -> AddedValue:
    """`reliability` is that of the topic's `scores`, which are part of the `totals`."""
    if len(scores) < _FEWEST_STUDENTS or not reliability > 0:
        return AddedValue(False, 0)
    (variance, shared), (_, total_variance) = np.cov(scores, totals)
    if variance * total_variance <= shared**2:
        return AddedValue(False, 0)
    true_variance = variance * reliability
    true_shared = shared - (variance - true_variance)  # the topic's error is in the total too
    by_total = true_shared**2 / (true_variance * total_variance)
    slope = shared / total_variance
    trust = (true_variance - slope * true_shared) / (variance - slope * shared)
    return AddedValue(bool(reliability > by_total), float(np.clip(trust, 0, 1)))
