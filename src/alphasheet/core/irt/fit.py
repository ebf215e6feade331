"""Fitting by EM over a grid of abilities (Bock and Aitkin 1981), and what follows directly from a fit."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.core.em import fixed_point
from alphasheet.core.irt import priors
from alphasheet.core.irt.answers import Answers
from alphasheet.core.irt.families import FAMILIES, Model, at_least
from alphasheet.errors import UndefinedError

_REACH = 5.2  # standard deviations of ability; one student in five million lies beyond
# A sum over an even grid integrates a normal curve to 1e-5 while the spacing is at most 1.3 of its SD.
_SPACING_IN_SDS, _WIDEST_SPACING, _FINEST_SPACING = 1.3, 0.4, 0.05
_TOLERANCE = 5e-4
_STEEPEST, _FARTHEST = 10.0, 40.0  # past these a curve is a step, and plain likelihood has no maximum
_NO_STEP = -1e3  # the intercept of a step that an item does not have
_RIDGE = 1e-6  # keeps a Newton step finite where the data say nothing


@lru_cache
def _grid(half: int) -> tuple[Floats, Floats]:
    nodes = np.linspace(-_REACH, _REACH, 2 * half + 1)
    return nodes, -(nodes**2) / 2 - np.log(np.exp(-(nodes**2) / 2).sum())


@dataclass(frozen=True, eq=False)
class Fit:
    """A model of abilities that are standard normal. In Rasch's, the one slope is their SD in logits."""

    answers: Answers
    model: Model
    pooled: bool
    parameters: Floats  # a row of slopes, then a row of intercepts for each step
    nodes: Floats  # the abilities of the grid
    log_prior: Floats

    @property
    def slopes(self) -> Floats:
        return np.asarray(self.parameters[0])

    @property
    def intercepts(self) -> Floats:
        """Steps × items, NaN past an item's last."""
        return np.where(self.answers.has[1:], self.parameters[1:], np.nan)

    def chances(self, abilities: Floats) -> Floats:
        """Categories × items × abilities."""
        intercepts = np.where(self.answers.has[1:], self.parameters[1:], _NO_STEP)
        return FAMILIES[self.model].chances(intercepts[:, :, None] + self.slopes[:, None] * abilities)

    def moments(self, abilities: Floats) -> tuple[Floats, Floats]:
        """Each item's expected score and its variance, items × abilities."""
        chances, points = self.chances(abilities), self.answers.points[:, :, None]
        expected = (chances * points).sum(axis=0)
        return expected, (chances * (points - expected) ** 2).sum(axis=0)

    @cached_property
    def _chances(self) -> Floats:
        return self.chances(self.nodes)

    @cached_property
    def _posterior(self) -> tuple[Floats, float]:
        return self.answers.posterior(np.log(self._chances), self.log_prior)

    @property
    def posterior(self) -> Floats:
        """Cases × nodes."""
        return self._posterior[0]

    @property
    def log_likelihood(self) -> float:
        return self._posterior[1]

    @cached_property
    def abilities(self) -> Floats:
        """Posterior means (EAP)."""
        return self.posterior @ self.nodes

    @cached_property
    def errors(self) -> Floats:
        """Posterior standard deviations."""
        return np.sqrt(np.maximum(self.posterior @ self.nodes**2 - self.abilities**2, 0))

    @property
    def reliability(self) -> float:
        """The marginal reliability of the abilities: mirt's `empirical_rxx`."""
        between = self.abilities.var(ddof=1)
        return float(between / (between + np.mean(self.errors**2)))

    def against_the_rest(self, item: int) -> tuple[Ints, Floats, Floats]:
        """An item's cases, their scores on it, and the abilities that their other answers show."""
        at = self.answers.of_items[item]
        cases, codes = self.answers.case[at], self.answers.code[at]
        without = self.posterior[cases] / self._chances[codes, item]
        return cases, self.answers.points[codes, item], without @ self.nodes / without.sum(axis=1)

    def at(self, parameters: Floats) -> "Fit":
        """The same model at the nearest allowed values to these."""
        bounded = parameters.clip(-_FARTHEST, _FARTHEST)
        bounded[0] = bounded[0].clip(-_STEEPEST, _STEEPEST)
        bounded[1:] = FAMILIES[self.model].ordered(bounded[1:]) * self.answers.has[1:]
        return Fit(self.answers, self.model, self.pooled, bounded, self.nodes, self.log_prior)


class Expectation:
    """The E step at a fit, as each item's gradient and information, priors included.

    They are in two parts: about the slope (`a`), and about the intercepts (`d`, items × steps).
    """

    def __init__(self, fit: Fit) -> None:
        family, nodes, chances = FAMILIES[fit.model], fit.nodes, fit.chances(fit.nodes)
        counts, self.shares = fit.answers.expected_counts(np.log(chances), fit.log_prior)
        takers, powers = counts.sum(axis=0), np.array([np.ones(len(nodes)), nodes, nodes**2]).T
        gradient = family.gradient(chances, counts) @ powers
        information = family.information(chances, takers, powers).T
        self.fit, has = fit, fit.answers.has[1:].T
        self.a, self.d = gradient[:, :, 1].sum(axis=0), gradient[:, :, 0].T * has
        self.aa, self.ad = information[2].sum(axis=(1, 2)) + _RIDGE, information[1].sum(axis=2)
        self.dd = information[0] + np.eye(has.shape[1]) * (_RIDGE + ~has[:, :, None])
        self.slope_prior = self.intercept_prior = 0.0  # their precisions
        if fit.pooled:
            self._pool_intercepts(has / has.sum(axis=1, keepdims=True), takers @ nodes / takers.sum(axis=1))
            self._allow_for_their_errors(at_least(chances), takers, powers)
        # Newton's step for the intercepts, and how it changes with the slope's.
        both = np.stack([self.d, self.ad], axis=2)
        self.alone, self.along = (both / self.dd if has.shape[1] == 1 else np.linalg.solve(self.dd, both)).T
        self.precisions = np.maximum(self.aa - (self.ad.T * self.along).sum(axis=0), _RIDGE)
        self.slopes = fit.slopes + (self.a - (self.ad.T * self.alone).sum(axis=0)) / self.precisions
        if fit.model == "rasch":
            self.slopes[:] = self.slopes @ self.precisions / self.precisions.sum()
        elif fit.pooled:
            means, precision = priors.slope_prior(self.slopes, self.precisions, fit.slopes)
            self.slopes += (means - self.slopes) * precision / (self.precisions + precision)
            self.aa += precision
            self.slope_prior = precision

    def _pool_intercepts(self, averaging: Floats, takers: Floats) -> None:
        """The prior is on the mean of an item's intercepts."""
        levels = (averaging * self.fit.parameters[1:].T).sum(axis=1)
        precisions = (self.dd.sum(axis=2) * (averaging > 0)).sum(axis=1)
        estimates = levels + self.d.sum(axis=1) / precisions
        means, precision = priors.intercept_prior(estimates, precisions, takers)
        self.d += averaging * (precision * (means - levels))[:, None]
        self.dd += precision * averaging[:, :, None] * averaging[:, None]
        self.intercept_prior = precision

    def _allow_for_their_errors(self, reached: Floats, takers: Floats, powers: Floats) -> None:
        """Laplace's approximation integrates the intercepts out, which adds −½·log(their information).

        At their mode alone, the slopes of a thin bank come out a tenth too flat.
        """
        variances = 1 / np.einsum("jss->js", self.dd) / self.fit.answers.has[1:].sum(axis=0)[:, None]
        changes = (takers * reached * (1 - reached) * (1 - 2 * reached)) @ powers
        self.d -= variances * changes[:, :, 0].T / 2
        self.a -= (variances * changes[:, :, 1].T).sum(axis=1) / 2

    def maximized(self, tilt: float) -> Floats:
        """A scoring step, then abilities put back to mean 0 and SD 1 (Liu, Rubin and Wu 1998)."""
        fit = self.fit
        change = self.slopes - fit.slopes
        step: Floats = np.vstack([change, self.alone - self.along * change])
        step /= np.abs(step).max(axis=0).clip(1)  # a whole logit is as far as the curvature holds
        new, centre = fit.parameters + step, self.shares @ fit.nodes
        new[1:] += centre * new[0]
        tilt += fit.pooled / (fit.answers.n + 1)  # the mean costs a degree of freedom, as in REML
        new[0] *= math.sqrt(max(float(self.shares @ fit.nodes**2 - centre**2), _RIDGE) / (1 - tilt))
        return np.asarray(new)


def converged(start: Fit, tilt: float = 0.0) -> Fit:
    """`tilt` adds n·tilt·log(SD of ability) to the log-likelihood, to show how firmly that SD is known."""
    found = fixed_point(
        lambda parameters: start.at(Expectation(start.at(parameters)).maximized(tilt)).parameters,
        start.parameters,
        _TOLERANCE,
    )
    if found is None:
        raise UndefinedError(
            "The item response model did not converge: these scores are too few or too unrelated for it."
        )
    return start.at(found)


def fit_item_response(values: Floats, model: Model = "graded", pooled: bool = True) -> Fit:
    """Fits scores that have NaN for each blank. Without `pooled` it is plain maximum likelihood."""
    answers = Answers(values, keep_constant=pooled)
    # With slopes of 1, the logits over all students are about 1/1.2 of those at the mean ability.
    parameters = np.vstack([np.ones(answers.k), 1.2 * FAMILIES[model].start(answers.counts.astype(float))])
    error = (1 + len(answers.item) / answers.n / 4) ** -0.5  # such an item's information is about 1/4
    while True:
        spacing = min(max(_SPACING_IN_SDS * error * 0.8, _FINEST_SPACING), _WIDEST_SPACING)
        fit = converged(Fit(answers, model, pooled, parameters, *_grid(math.ceil(_REACH / spacing))))
        parameters, error = fit.parameters, np.partition(fit.errors, answers.n // 10)[answers.n // 10]
        if spacing <= max(_SPACING_IN_SDS * error, _FINEST_SPACING):
            break
        error = max(error, spacing / 3)  # a grid that is far too coarse shows no error at all
    return fit if fit.slopes.sum() >= 0 else fit.at(np.vstack([-parameters[0], parameters[1:]]))
