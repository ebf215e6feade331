"""How well a fit is known: its parameters' standard errors, and the information along the scale."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.core.irt.families import FAMILIES
from alphasheet.core.irt.fit import Expectation, Fit, converged

_MOST_JOINT_PARAMETERS = 1500  # inverting more takes seconds, and among so many items each matters little
_CASES_AT_ONCE = 128  # few enough to stay in the processor's cache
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


def _polynomials(fit: Fit) -> Floats:
    """2 × cases × nodes: each posterior times its orthonormal polynomials of degrees 1 and 2."""
    posterior = fit.posterior
    first = (fit.nodes - fit.abilities[:, None]) / np.maximum(fit.errors[:, None], 1e-9)
    second = first * first
    second -= 1 + first * np.vecdot(posterior * first, second)[:, None]
    second /= np.sqrt(np.maximum(np.vecdot(posterior * second, second), 1e-9))[:, None]
    return np.array([first * posterior, second * posterior])


def _gradient_parts(fit: Fit, scores: Floats, jointly: bool) -> Iterator[tuple[Ints, Floats]]:
    """Some items, and their cases' gradients along both polynomials: items × parameters × (2 · cases).

    They come an item at a time or, `jointly`, a few cases at a time, booklet by booklet.
    """
    answers, given, polynomials = fit.answers, fit.answers.given, _polynomials(fit)
    codes = np.full(given.shape, -1, np.int8)
    codes[given] = answers.code
    if jointly:
        order = np.lexsort(np.packbits(given, axis=1).T)
        some = np.split(order, range(_CASES_AT_ONCE, answers.n, _CASES_AT_ONCE))
        blocks = [(cases, np.flatnonzero(given[cases].any(axis=0))) for cases in some]
    else:
        blocks = [(np.flatnonzero(column), np.array([j])) for j, column in enumerate(given.T)]
    nodes, categories = len(fit.nodes), np.arange(len(scores))[:, None, None]
    for cases, items in blocks:
        own = scores[:, items]
        every = own.reshape(-1, nodes) @ polynomials.take(cases, axis=1).reshape(-1, nodes).T
        chosen = np.tile(codes[cases[:, None], items].T, 2) == categories
        yield items, np.einsum("cjpi,cji->jpi", every.reshape(*own.shape[:3], -1), chosen)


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
    for used, parts in _gradient_parts(fit, scores, jointly):
        if jointly:
            at, flat = (used[:, None] * size + np.arange(size)).ravel(), parts.reshape(len(used) * size, -1)
            missing[np.ix_(at, at)] += flat @ flat.T
        else:
            missing[used] += parts @ parts.swapaxes(1, 2)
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
