"""How well a fit is known: its parameters' standard errors, and the information along the scale."""

import math
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.core.irt.families import FAMILIES
from alphasheet.core.irt.fit import Expectation, Fit, converged

_MOST_JOINT_PARAMETERS = 1500  # inverting more takes seconds, and among so many items each matters little
_CELLS_AT_ONCE = 2**21
_TILT = 0.5  # over √n: moves a well-known SD by about half its standard error


def item_information(fit: Fit, abilities: Floats) -> Floats:
    """Fisher's information about ability, items × abilities: Σ (dP/dθ)² / P over the categories."""
    step = 1e-4
    change = (fit.chances(abilities + step) - fit.chances(abilities - step)) / (2 * step)
    return np.asarray((change**2 / fit.chances(abilities)).sum(axis=0))


def _scores(fit: Fit) -> Floats:
    """The gradient of each answer's log chance: categories × items × parameters × nodes."""
    chances = fit.chances(fit.nodes)
    by_logit = np.array(
        [FAMILIES[fit.model].gradient(chances, one[:, None, None]) for one in np.eye(len(chances))]
    )
    return np.concatenate([by_logit.sum(axis=1, keepdims=True) * fit.nodes, by_logit], axis=1).swapaxes(1, 2)


def _polynomials(fit: Fit, cases: slice) -> Floats:
    """Cases × nodes × 2: each posterior times its orthonormal polynomials of degrees 1 and 2."""
    posterior = fit.posterior[cases]
    first = (fit.nodes - fit.abilities[cases, None]) / np.maximum(fit.errors[cases, None], 1e-9)
    second = first**2 - 1 - first * (posterior * first**3).sum(axis=1, keepdims=True)
    second /= np.sqrt(np.maximum((posterior * second**2).sum(axis=1, keepdims=True), 1e-9))
    return np.stack([first * posterior, second * posterior], axis=2)


def covariances(fit: Fit) -> Floats:
    """Of each item's slope and intercepts, items × parameters × parameters. NaN where the data do not tell.

    The information is that of known abilities, less the posterior variance of the gradient (Louis 1982).
    A gradient is smooth in ability, so two polynomials carry that variance.
    """
    answers, known, scores = fit.answers, Expectation(fit), _scores(fit)
    k, size = answers.k, len(fit.parameters)
    own = np.empty((k, size, size))
    own[:, 0, 0], own[:, 1:, 1:] = known.aa, known.dd
    own[:, 0, 1:] = own[:, 1:, 0] = known.ad
    if fit.model == "rasch":  # the slope is everyone's, so its error is left out
        scores[:, :, 0] = own[:, 0, 1:] = own[:, 1:, 0] = 0
    jointly, items = k * size <= _MOST_JOINT_PARAMETERS, np.arange(k)
    missing: Floats = np.zeros((k * size, k * size) if jointly else own.shape)
    step = max(_CELLS_AT_ONCE * answers.n // (len(answers.item) * size * len(fit.nodes)), 1)
    for first in range(0, answers.n, step):
        at = slice(*answers.case.searchsorted([first, first + step]))
        case, item = answers.case[at] - first, answers.item[at]
        parts = scores[answers.code[at], item] @ _polynomials(fit, slice(first, first + step))[case]
        if jointly:
            dense = np.zeros((case[-1] + 1, 2, k, size))
            dense[case, :, item] = parts.swapaxes(1, 2)
            flat = dense.reshape(-1, k * size)
            missing += flat.T @ flat
        else:
            np.add.at(missing, item, parts @ parts.swapaxes(1, 2))
    if jointly:
        # A prior's mean is estimated too, so it does not resist all the items moving together.
        together = np.zeros((2, k, size))
        together[0, :, 0] = np.sign(fit.slopes) * (known.slope_prior / k) ** 0.5
        together[1, :, 1:] = (answers.has[1:] / answers.has[1:].sum(axis=0)).T * (
            known.intercept_prior / k
        ) ** 0.5
        missing += together.reshape(2, -1).T @ together.reshape(2, -1)
        information = -missing.reshape(k, size, k, size)
        information[items, :, items] += own
        found = np.linalg.inv(information.reshape(k * size, -1)).reshape(k, size, k, size)[items, :, items]
    else:
        found = np.linalg.inv(own - missing)
    if fit.model == "rasch":
        found[:, 0, 0] = 0
    found[(found.diagonal(axis1=1, axis2=2) < 0).any(axis=1)] = math.nan
    return np.asarray(found)


@dataclass(frozen=True)
class SpreadError:
    """Standard errors that come of not knowing how far apart the students are."""

    of_spread: float  # of the log of the SD of ability
    of_reliability: float  # of log(1 − reliability)


def spread_error(fit: Fit) -> SpreadError:
    """From the curvature of the profile likelihood, which a second, tilted, fit shows.

    In an adaptive test everyone gets about half right, and this is far larger than the class size suggests.
    """
    n = fit.answers.n
    tilted = converged(fit, _TILT / math.sqrt(n))
    # The log-likelihood's gradient by the log of the SD is n·(the posteriors' second moment − 1).
    before, after = (np.mean(each.errors**2) + each.abilities.var() for each in (fit, tilted))
    spread = math.log(np.abs(tilted.slopes).sum() / np.abs(fit.slopes).sum())
    if spread * (before - after) <= 0:
        return SpreadError(math.inf, math.inf)
    error = math.sqrt(spread / (n * (before - after)))
    return SpreadError(
        error, error * abs(math.log(np.mean(tilted.errors**2) / np.mean(fit.errors**2)) / spread)
    )
