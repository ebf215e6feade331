"""Groups' mean totals on one scale, and which of them stand out."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.core.interval import student_quantile
from alphasheet.core.irt.fit import Fit
from alphasheet.errors import UndefinedError

FEWEST_JUDGED = 5  # a smaller group's own SD is too rough to test it by
_RIDGE = 0.02  # a prior on each shift with an SD of 7, which only keeps the step finite
_FARTHEST = 4  # SDs of ability: a group that the step moves further was not linked by its answers


@dataclass(frozen=True)
class Difference:
    """One group's mean less that of the students in the `others`."""

    group: int
    others: tuple[int, ...]
    size: float
    error: float
    freedom: float

    def margin(self, confidence: float) -> float:
        return student_quantile((1 - confidence) / 2, self.freedom) * self.error

    @property
    def t(self) -> float:
        if not self.error:
            return math.inf if self.size else 0.0
        return self.size / self.error


@dataclass(frozen=True, eq=False)
class Means:
    n: Ints
    means: Floats
    covariances: Floats  # of the means
    freedom: int | None = None  # where classes are the units; else each group has that of its students

    def margins(self, confidence: float) -> Floats:
        """Half of each mean's t interval; NaN for a group of one."""
        tail = (1 - confidence) / 2
        t = [student_quantile(tail, self.freedom or n - 1) if n > 1 else np.nan for n in self.n.tolist()]
        return np.asarray(t * np.sqrt(self.covariances.diagonal()))

    def difference(self, group: int, among: Ints) -> Difference:
        """With Welch's (1947) standard error and degrees of freedom."""
        others, weights = among[among != group], np.zeros(len(self.n))
        weights[others], weights[group] = -self.n[others] / self.n[others].sum(), 1
        parts = weights**2 * self.covariances.diagonal()
        shares = parts / parts.sum() if parts.any() else weights**2 / (weights @ weights)
        freedom = self.freedom or 1 / float((shares**2 / np.maximum(self.n - 1, 1)).sum())
        error = math.sqrt(max(float(weights @ self.covariances @ weights), 0))
        size = np.round(weights @ self.means, 12)  # equal means differ by nothing, not by rounding
        return Difference(group, tuple(others.tolist()), float(size), error, freedom)

    @property
    def judged(self) -> Ints:
        return np.flatnonzero(self.n >= FEWEST_JUDGED)

    def standing_out(self, confidence: float) -> Iterator[Difference]:
        """The groups that differ from the rest by more than chance over all of them, the clearest first.

        Each is then set aside, so that one weak class does not put all the others ahead.
        """
        among = self.judged
        while len(among) > 1:
            tested = among[1:] if len(among) == 2 else among
            found = max((self.difference(g, among) for g in tested.tolist()), key=lambda each: abs(each.t))
            if abs(found.size) <= found.margin(1 - (1 - confidence) / len(tested)):
                return
            yield found
            among = among[among != found.group]


def _members(groups: Ints) -> Floats:
    """Rows × groups, 1 for a member."""
    return np.asarray(groups[:, None] == np.arange(groups.max() + 1), dtype=float)


def _linked(fit: Fit, values: Floats, members: Floats, wanted: Bools) -> tuple[Floats, Floats]:
    """Each case's expected points on the `wanted` items, and their part in each group's linking error.

    The fit takes all students for one population, which pulls groups who sat different items together. One
    scoring step gives each group its own mean ability, and lets each item's difficulty follow.
    """
    given, posterior, nodes = fit.answers.given, fit.posterior, fit.nodes
    expected, variances = fit.moments(nodes)
    slopes = np.gradient(expected, nodes, axis=1)
    weights = slopes / np.maximum(variances, 1e-9 * variances.max(axis=1, keepdims=True))
    # Each answer's information about ability, and its part in the gradient of the log-likelihood.
    information = given * (posterior @ (weights * slopes).T)
    gradients = np.where(given, values * (posterior @ weights.T) - posterior @ (weights * expected).T, 0)
    unsure = 1 / (1 + information.sum(axis=1, keepdims=True))  # the variance of each ability

    # The unknowns are each group's shift in ability, then each item's shift in easiness.
    design = np.c_[members, -information]
    moves = design * unsure  # how each ability follows them
    scores = np.c_[members * fit.abilities[:, None], gradients]
    sizes, halves = np.abs(design), design * np.sqrt(unsure)
    hessian = np.diag(sizes.sum(axis=0) + _RIDGE) - halves.T @ halves
    origin = np.r_[np.ones(members.shape[1]), -np.ones(fit.answers.k)]  # this shift changes nothing
    inverse = np.linalg.inv(hessian + np.outer(origin, origin))
    shifts = inverse @ scores.sum(axis=0)
    if np.abs(shifts[: members.shape[1]]).max() > _FARTHEST:
        raise UndefinedError("The groups share too few answers to be put on one scale.")
    moved = moves @ shifts
    scores += design * moved[:, None] - sizes * shifts

    rises = wanted * (posterior @ slopes.T)
    follows = moves * rises.sum(axis=1, keepdims=True)  # how each case's expected points follow the unknowns
    follows[:, members.shape[1] :] += rises
    points = (wanted * (posterior @ expected.T)).sum(axis=1) + follows @ shifts
    return points, (scores - scores.mean(axis=0)) @ (inverse @ (follows.T @ members))


def linked_totals(fit: Fit, values: Floats, wanted: Bools, groups: Ints) -> tuple[Floats, Floats]:
    """Each row's total with the `wanted` blanks predicted, and each row's part in the error of linking.

    `fit` is of `values`, and every row is in a group. An item whose scores do not vary is predicted by them.
    """
    rows, items, members = fit.answers.rows, fit.answers.items, _members(groups)
    usual = np.nansum(values, axis=0) / np.maximum((~np.isnan(values)).sum(axis=0), 1)
    predicted, influence = wanted @ usual, np.zeros(members.shape)
    used = np.ix_(rows, items)
    points, influence[rows] = _linked(fit, values[used], members[rows], wanted[used])
    predicted[rows] += points - wanted[used] @ usual[items]
    return np.nansum(values, axis=1) + predicted, influence


def group_means(
    totals: Floats, groups: Ints, people: Ints | None = None, linking: Floats | None = None
) -> Means:
    """Their covariances are the sandwich estimate, which for plain totals is each group's variance over n.

    Rows with the same number in `people` are one person's, who is in several groups.
    """
    n = np.bincount(groups)
    means = np.bincount(groups, totals) / n
    deviations, scale = totals - means[groups], 1 / np.sqrt(n * np.maximum(n - 1, 1))
    if people is None and linking is None:
        return Means(n, means, np.diag(np.bincount(groups, deviations**2) * scale**2))
    influence = (_members(groups) * deviations[:, None] + (0 if linking is None else linking)) * scale
    if people is not None:
        influence = np.array([np.bincount(people, column) for column in influence.T], dtype=float).T
    return Means(n, means, influence.T @ influence)


def by_classes(means: Means, totals: Floats, groups: Ints, classes: Ints) -> Means:
    """With the classes as units, each wholly in one group: Student's test on their means, if of one size.

    Classmates share a teacher and a room, so a group's mean is no surer than its classes' agreement makes
    it. Nor is it surer than its students make it.
    """
    sizes, group_of = np.bincount(classes), groups[np.unique(classes, return_index=True)[1]]
    class_means, freedom = np.bincount(classes, totals) / sizes, len(sizes) - len(means.n)
    centres = np.bincount(group_of, class_means) / np.bincount(group_of)
    variance = ((class_means - centres[group_of]) ** 2).sum() / freedom
    between = variance * np.bincount(group_of, sizes**2) / means.n**2
    added = np.maximum(between - group_means(totals, groups).covariances.diagonal(), 0)
    return Means(means.n, means.means, means.covariances + np.diag(added), freedom)
