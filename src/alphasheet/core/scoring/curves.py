"""What a model expects on each item along the scale of ability. Three models give it in one form."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.core.additive import fit_additive
from alphasheet.core.estimates import Estimates
from alphasheet.core.irt.fit import Fit
from alphasheet.core.scoring.paper import Paper

_ENDS = np.array([-100.0, 100.0])  # a line needs two abilities, which no student is beyond
_ANOTHER_SCALE = 2  # times the usual item's range. Less than that is chance, among a few scores.
_LEAST_LOADING = 0.1  # of an item's SD, so that every student's points say something of their ability


@dataclass(frozen=True, eq=False)
class Curves:
    """`expected` never falls as ability rises. The true total is the expected one at a student's ability."""

    method: Literal["item response", "one factor", "additive"]
    expected: Floats  # items × abilities
    variances: Floats  # of a score about that
    true_means: Floats  # of each student's true total, given their answers
    true_variances: Floats

    def reliability(self, totals: Floats) -> float:
        """The squared correlation of these totals with the true ones."""
        (observed, shared), (_, explained) = np.cov(totals, self.true_means)
        sds = np.sqrt(observed) * np.sqrt(max(explained + self.true_variances.mean(), 0))
        return float(min(max(shared / sds, 0), 1) ** 2) if sds > 0 else 0.0


def of_item_response(paper: Paper, fit: Fit) -> Curves:
    """The scale ends in no marks and in full marks. An item that strong students fail is taken as flat."""
    items, rows = fit.answers.items, fit.answers.rows
    expected = paper.means[:, None].repeat(len(fit.nodes), axis=1)
    variances, prior = np.zeros_like(expected), np.exp(fit.log_prior)
    expected[items], variances[items] = fit.moments(fit.nodes)
    true, centre = expected.sum(axis=0) - paper.means.sum(), paper.means.sum()
    moments = np.tile(prior @ np.c_[true, true**2], (len(paper.values), 1))
    moments[rows] = fit.posterior @ np.c_[true, true**2]
    falling = items[fit.slopes < 0]
    expected[falling] = expected[falling] @ prior[:, None]
    return Curves(
        "item response",
        np.c_[paper.lowest, expected, paper.highest],
        np.pad(variances, ((0, 0), (1, 1))),
        centre + moments[:, 0],
        moments[:, 1] - moments[:, 0] ** 2,
    )


def _of_lines(
    method: Literal["one factor", "additive"], paper: Paper, means: Floats, loadings: Floats, errors: Floats
) -> Curves:
    weights = loadings / np.where(errors > 0, errors, 1)
    precisions = 1 + paper.given @ (loadings * weights)
    abilities = np.nan_to_num(paper.values - means) @ weights / precisions
    rising = np.maximum(loadings, _LEAST_LOADING * np.sqrt(errors))
    return Curves(
        method,
        means[:, None] + rising[:, None] * _ENDS,
        np.c_[errors, errors],
        means.sum() + loadings.sum() * abilities,
        loadings.sum() ** 2 / precisions,
    )


def of_one_factor(paper: Paper, observed: Estimates) -> Curves:
    """`observed` is of the paper's own scores."""
    fit, items, units = observed.fit, observed.sample.items, observed.sds
    means, (loadings, errors) = paper.means.copy(), np.zeros((2, len(paper.means)))
    means[items] += fit.means * units
    loadings[items], errors[items] = fit.loadings * units, fit.uniquenesses * units**2
    return _of_lines("one factor", paper, means, loadings, errors)


def of_additive(paper: Paper, one_scale: bool) -> Curves:
    """An item with a much longer or shorter range than the others is first brought to theirs."""
    ranges = paper.highest - paper.lowest
    ratios = ranges / np.median(ranges[ranges > 0])
    alike = one_scale | (ratios == 0) | ((ratios < _ANOTHER_SCALE) & (ratios > 1 / _ANOTHER_SCALE))
    units = np.where(alike, 1, ratios)
    origins = np.where(alike, 0, paper.lowest - np.median(paper.lowest) * units)
    fit = fit_additive((paper.values - origins) / units)
    means = origins + units * (fit.mean + fit.item_effects)
    return _of_lines(
        "additive", paper, means, units * fit.student_variance**0.5, units**2 * fit.error_variance
    )
