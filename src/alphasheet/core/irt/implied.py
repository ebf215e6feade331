"""The means, spreads and correlations of the items that a fit implies for all students together."""

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.core.irt.fit import Fit
from alphasheet.core.irt.precision import spread_error
from alphasheet.core.resamples import Batch, Times, over_trace

_WIDEST_ERROR = 0.5  # of the log of the SD of ability; the grid holds no wider spread


class Implied:
    def __init__(self, fit: Fit) -> None:
        expected, variances = fit.moments(fit.nodes)
        prior = np.exp(fit.log_prior)
        self.means: Floats = expected @ prior
        errors = variances @ prior  # each item's variance among students of one ability
        common = (expected - self.means[:, None]) * np.sqrt(prior)
        self.sds: Floats = np.sqrt((common**2).sum(axis=1) + errors)
        true_variance = (common.sum(axis=0) ** 2).sum()
        self.omega = float(true_variance / (true_variance + errors.sum()))  # Green and Yang (2009)
        common /= self.sds[:, None]
        self.correlations: Floats = common @ common.T
        np.fill_diagonal(self.correlations, np.nan)


class Respread:
    """Resamples by moving the SD of ability, which is what the mean correlation mostly rests on.

    Each case moves it by their posterior second moment, scaled to give it its standard error.
    """

    dtype = np.dtype(float)

    def __init__(self, fit: Fit, rows: Ints, items: Ints) -> None:
        expected, variances = (table[items] for table in fit.moments(fit.nodes))
        unit = np.ptp(fit.answers.points, axis=0).max()
        self.expected = (expected - expected.mean(axis=1, keepdims=True)) / unit
        self.variances, self.nodes = variances / unit**2, fit.nodes
        moments = (fit.posterior @ fit.nodes**2)[rows]
        moments -= moments.mean()
        self.influence = moments / np.linalg.norm(moments) * min(spread_error(fit).of_spread, _WIDEST_ERROR)
        self.batch_size = max(2**18 // (len(items) + len(rows)), 16)

    def __call__(self, counts: Floats) -> Batch:
        expected, k = self.expected, len(self.expected)
        weights = np.exp(-((self.nodes[:, None] / np.exp(self.influence @ counts)) ** 2) / 2)
        weights /= weights.sum(axis=0)
        means, errors = expected @ weights, self.variances @ weights
        variances = expected**2 @ weights - means**2 + errors

        def times(q: Floats) -> Floats:
            totals = expected.T @ q - (means * q).sum(axis=0)
            return np.asarray(expected @ (weights * totals) + errors * q)

        def covariances() -> Times:
            share = over_trace(variances)
            return lambda q: times(q) * share

        units = variances**-0.5
        return Batch(
            np.full(counts.shape[1], k), ((units * times(units)).sum(axis=0) - k) / (k * (k - 1)), covariances
        )
