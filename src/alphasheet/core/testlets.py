"""Items that share a passage or build on each other (testlets): their totals, and the evidence for them.

Such items share their luck, so coefficients that take each as a new piece of evidence come out too high.
Their totals do not share it (Sireci, Thissen and Wainer 1991).
"""

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.core.irt.fit import Fit
from alphasheet.core.products import cheapest_form
from alphasheet.core.scoring.paper import Paper

_BEYOND_CHANCE = NormalDist().inv_cdf(0.999)  # since the pairs are not quite independent of each other
_LONGEST_RUN = 25  # the gaps of a C-test's passage, which is the longest testlet in common use
_TINY = 1e-9


def by_question(paper: Paper, questions: Sequence[Ints]) -> Paper:
    """Each question's total. One with some parts blank is prorated from the others, and from nothing else."""
    members = np.zeros((len(paper.means), len(questions)))
    for column, parts in zip(members.T, questions, strict=True):
        column[parts] = 1
    totals = np.nan_to_num(paper.values) @ members
    lowest, highest = paper.lowest @ members, paper.highest @ members
    if not paper.complete:
        ranges = members * np.maximum(paper.highest - paper.lowest, _TINY)[:, None]
        usual = members * paper.means[:, None]
        had, lacked = paper.given @ ranges, ~paper.given @ ranges
        above = (totals - paper.given @ usual) / np.where(had > 0, had, np.nan)
        totals = (totals + ~paper.given @ usual + above * lacked).clip(lowest, highest)
    return Paper(totals, lowest, highest)


class Dependence:
    """Yen's (1984) Q3: each pair's correlation in what the item response model leaves unexplained."""

    def __init__(self, values: Floats, fit: Fit) -> None:
        """`fit` is of the `values`. The items that it leaves out have no pairs."""
        answers, k = fit.answers, values.shape[1]
        answered = cheapest_form(answers.given)
        residuals = -answered.product(fit.posterior, fit.moments(fit.nodes)[0])
        residuals[answered.given] += answers.points[answers.code, answers.item]
        given = answered.given.astype(float)
        counts, squares = answered.cross(given, given), answered.cross(residuals**2, given)
        spreads = np.sqrt(squares * squares.T)  # about 0, which is the residuals' mean under the model
        seen = np.triu((counts > 1) & (spreads > 0), 1)
        self.weights, self.q3 = np.zeros((2, k, k))
        fitted = np.ix_(answers.items, answers.items)
        self.weights[fitted] = np.where(seen, counts - 1, 0)
        self.q3[fitted] = answered.cross(residuals, residuals) / np.where(seen, spreads, np.inf)
        self.q3 -= np.vdot(self.q3, self.weights) / max(self.weights.sum(), 1)

    def _excess(self, alike: Floats) -> tuple[float, float]:
        """The mean Q3 of these pairs less that of the others, and Wilcoxon's z for the difference.

        Ranks are used since one student's slip on two easy items gives that pair a very high Q3.
        """
        seen = self.weights > 0
        q3, weights, inside = self.q3[seen], self.weights[seen], alike[seen] > 0
        m, n = int(inside.sum()), len(inside)
        if not 0 < m < n:
            return 0.0, 0.0
        evidence = q3 * np.sqrt(weights)
        ordered = np.sort(evidence)
        # The mean of the two is the mid-rank, less a half, so ties count evenly.
        ranks = [ordered.searchsorted(evidence[inside], side) for side in ("left", "right")]
        z = (np.mean(ranks) - n / 2) / math.sqrt((n + 1) * (n - m) / (12 * m))
        own, others = (np.average(q3[at], weights=weights[at]) for at in (inside, ~inside))
        return float(own - others), float(z)

    def holds_within(self, groups: Sequence[Ints], least_z: float = _BEYOND_CHANCE) -> bool:
        """Whether the items of each group depend on each other."""
        alike = np.zeros_like(self.q3)
        for group in groups:
            alike[np.ix_(group, group)] = 1
        return self._excess(alike)[1] > least_z

    def runs(self) -> list[Ints]:
        """The runs of neighbours that depend on each other; none unless neighbours do so beyond chance.

        They are the division with the greatest sum of Q3 within runs, each pair costing half of what
        neighbours usually have, which puts a pair with the nearer of the two kinds.
        """
        k = len(self.q3)
        excess, z = self._excess(np.eye(k, k=1))
        if z < _BEYOND_CHANCE:
            return []
        sums = np.pad((self.weights * (self.q3 - excess / 2)).cumsum(axis=0).cumsum(axis=1), (1, 0))
        best, start_of = np.zeros(k + 1), np.zeros(k + 1, np.intp)
        for end in range(1, k + 1):
            starts = np.arange(end - 1, max(end - _LONGEST_RUN, 0) - 1, -1)
            gains = best[starts] + sums[end, end] - sums[starts, end]
            best[end], start_of[end] = gains.max(), starts[gains.argmax()]
        found, end = [], k
        while end:
            found.append(np.arange(start_of[end], end))
            end = int(start_of[end])
        return [run for run in reversed(found) if len(run) > 1]
