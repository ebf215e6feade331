"""Scores as mean + student + item + error, all three random: lme4's `y ~ 1 + (1|student) + (1|item)` by REML.

With markers for items, an item's effect is a marker's leniency. Ways of grouping them, such as by station,
may have fixed effects: `y ~ station + (1|student) + (1|item)`.
"""

from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.core.em import fixed_point
from alphasheet.errors import UndefinedError

_LEAST_VARIANCE = 1e-8  # of the scores' own
_TOLERANCE = 1e-6
_WORTH_CONDENSING = 10  # students to an item


@dataclass(frozen=True, eq=False)
class Additive:
    """Effects are best linear unbiased predictions, and 0 for an item with no score."""

    mean: float
    student_variance: float
    item_variance: float
    error_variance: float
    item_effects: Floats
    item_errors: Floats  # the standard error of each item's effect, as a distance from its groups' means
    comparable: Floats  # 1 − 1/k in a group of k; 0 for an item whose effect cannot be told from its groups'


def _condensed(rows: Floats, lengths: Floats) -> tuple[Floats, Floats]:
    """Fewer rows that have the same sums of products for each length, and the length of each of them."""
    parts = {length: rows[lengths == length] for length in np.unique(lengths).tolist()}
    for length, part in parts.items():
        if len(part) > _WORTH_CONDENSING * part.shape[1]:
            values, vectors = np.linalg.eigh(part.T @ part)
            parts[length] = (vectors * np.sqrt(values.clip(0))).T
    return np.vstack(list(parts.values())), np.repeat(list(parts), [len(part) for part in parts.values()])


class _Equations:
    """Henderson's mixed model equations, with the students absorbed. The fixed effects follow the items."""

    def __init__(self, scores: Floats, given: Floats, members: Floats) -> None:
        """`members` is the design of the fixed effects, a row for each item."""
        terms = np.c_[np.eye(len(members)), members]
        self.k, self.squares = len(members), float(np.vdot(scores, scores))
        self.each: Floats = given.sum(axis=1)  # how many scores each student has
        rows, self.lengths = _condensed(np.c_[given, given @ members, scores.sum(axis=1)], self.each)
        self.design, self.totals = rows[:, :-1], rows[:, -1]
        self.item_totals = scores.sum(axis=0) @ terms
        self.products = terms.T * given.sum(axis=0) @ terms
        self.freedom = self.each.sum() - members.shape[1]

    def solve(self, variances: Floats) -> tuple[Floats, Floats, Floats]:
        """The items' effects, their covariances, and the next variances (MacKay 1992)."""
        student, item, error = variances
        n, k = len(self.each), self.k
        shrunk = 1 / (self.lengths + error / student)
        weighted = self.design * shrunk[:, None]
        matrix = self.products - self.design.T @ weighted
        matrix[np.arange(k), np.arange(k)] += error / item
        inverse = np.linalg.inv(matrix)
        items = inverse @ (self.item_totals - self.totals @ weighted)
        students = shrunk * (self.totals - self.design @ items)
        # Each variance is its effects' sum of squares over their effective number.
        unsure = (1 / (self.each + error / student)).sum()
        n_students = n - error / student * (unsure + ((weighted.T @ weighted) * inverse).sum())
        n_items = k - error / item * inverse.diagonal()[:k].sum()
        residual = self.squares - students @ self.totals - items @ self.item_totals
        squares = np.array([students @ students, items[:k] @ items[:k], residual])
        following = squares / np.maximum([n_students, n_items, self.freedom], 1e-12)
        return items, inverse[:k, :k] * error, np.maximum(following, _LEAST_VARIANCE)


def _spread(effects: Floats, at: Ints, size: int) -> Floats:
    every = np.zeros(size)
    every[at] = effects
    return every


def fit_additive(values: Floats, *groupings: Ints) -> Additive:
    """Fits a row per student and a column per item or marker, which each of the `groupings` numbers."""
    present = ~np.isnan(values)
    rows, columns = np.flatnonzero(present.any(axis=1)), np.flatnonzero(present.any(axis=0))
    observed = values[present]
    if min(len(rows), len(columns)) < 2 or len(observed) <= len(rows) or not np.ptp(observed):
        raise UndefinedError(
            "Student and item cannot be told apart: that takes students with two or more scores, which vary."
        )
    centre, unit = observed.mean(), observed.std()
    if values.shape != (len(rows), len(columns)):
        present = present[np.ix_(rows, columns)]
    scores = np.zeros(present.shape)
    scores[present] = (observed - centre) / unit
    indicators = (each[columns, None] == np.unique(each[columns]) for each in groupings)
    axes, sizes, _ = np.linalg.svd(np.column_stack([np.ones(len(columns)), *indicators]), full_matrices=False)
    members = axes[:, sizes > _TOLERANCE]  # the same fixed effects, with none to spare
    equations = _Equations(scores, present.astype(float), members)

    def variances(sds: Floats) -> Floats:
        return np.maximum(sds**2, _LEAST_VARIANCE)

    sds = fixed_point(lambda sds: np.sqrt(equations.solve(variances(sds))[2]), np.full(3, 0.6), _TOLERANCE)
    if sds is None:
        raise UndefinedError("The model of students and items did not converge: the scores are too few.")
    items, covariances, found = equations.solve(variances(sds))
    distances = np.eye(len(columns)) - members @ members.T
    apart = (distances @ covariances * distances).sum(axis=1)
    student, item, error = (found * unit**2).tolist()
    return Additive(
        float(centre + unit * (members @ items[len(columns) :]).mean()),
        student,
        item,
        error,
        _spread(unit * items[: len(columns)], columns, values.shape[1]),
        _spread(unit * np.sqrt(np.maximum(apart, 0)), columns, values.shape[1]),
        _spread(distances.diagonal().round(9), columns, values.shape[1]),
    )
