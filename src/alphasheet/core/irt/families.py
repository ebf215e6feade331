"""How an item's logits, slope·ability + intercept for each step up, give the chances of its categories.

Logits are steps × items × abilities, and chances categories × items × abilities.
"""

from typing import Literal, Protocol

import numpy as np

from alphasheet.arrays import Floats

Model = Literal["graded", "rasch"]
_LEAST_CHANCE = 1e-15  # the rounding error of a difference between two chances
_LEAST_GAP = 1e-3  # between the intercepts of a graded item


class Family(Protocol):
    def start(self, counts: Floats) -> Floats:
        """The intercepts that give these counts (categories × items) when the slopes are 0."""

    def ordered(self, intercepts: Floats) -> Floats:
        """The nearest intercepts that give every category a chance."""

    def chances(self, logits: Floats) -> Floats: ...

    def gradient(self, chances: Floats, counts: Floats) -> Floats:
        """Of the log-likelihood of the counts, by each logit."""

    def information(self, chances: Floats, weights: Floats, powers: Floats) -> Floats:
        """Fisher's, about each pair of logits (steps × steps × items × powers).

        It is summed over abilities by `weights` (items × abilities) times `powers` (abilities × powers).
        """


def at_least(table: Floats) -> Floats:
    """For each step, the sum over the categories above it."""
    sums = table[1:].copy()
    for step in range(len(sums) - 2, -1, -1):
        sums[step] += sums[step + 1]
    return sums


class Graded:
    """Samejima (1969): a logit is that of reaching a category. With two categories this is the 2PL."""

    def start(self, counts: Floats) -> Floats:
        above = at_least(counts)
        return np.asarray(np.log(above + 0.5) - np.log(counts.sum(axis=0) - above + 0.5))

    def ordered(self, intercepts: Floats) -> Floats:
        gaps = _LEAST_GAP * np.arange(len(intercepts))[:, None]
        return np.asarray(np.minimum.accumulate(intercepts + gaps) - gaps)

    def chances(self, logits: Floats) -> Floats:
        chances = np.ones((len(logits) + 1, *logits.shape[1:]))
        chances[1:] = reached = 1 / (1 + np.exp(np.minimum(-logits, 100)))
        chances[:-1] -= reached
        return np.maximum(chances, _LEAST_CHANCE, out=chances)

    def _densities(self, chances: Floats) -> Floats:
        reached = at_least(chances)
        return reached * (1 - reached)

    def gradient(self, chances: Floats, counts: Floats) -> Floats:
        ratios = counts / chances
        return np.asarray(self._densities(chances) * (ratios[1:] - ratios[:-1]))

    def information(self, chances: Floats, weights: Floats, powers: Floats) -> Floats:
        densities, inverse, steps = self._densities(chances), weights / chances, np.arange(len(chances) - 1)
        information = np.zeros((len(steps), len(steps), len(weights), powers.shape[1]))
        information[steps, steps] = (densities**2 * (inverse[1:] + inverse[:-1])) @ powers
        if len(steps) > 1:
            between = (densities[1:] * densities[:-1] * inverse[1:-1]) @ powers
            information[steps[1:], steps[:-1]] = information[steps[:-1], steps[1:]] = -between
        return information


class PartialCredit:
    """Masters (1982): a logit is that of a category against the one below. With two, this is Rasch's."""

    def start(self, counts: Floats) -> Floats:
        return np.diff(np.log(counts + 0.5), axis=0)

    def ordered(self, intercepts: Floats) -> Floats:
        return intercepts

    def chances(self, logits: Floats) -> Floats:
        logs = np.zeros((len(logits) + 1, *logits.shape[1:]))
        for step, logit in enumerate(logits):
            logs[step + 1] = logs[step] + logit
        odds = np.exp(np.maximum(logs - logs.max(axis=0), -100))
        return np.asarray(odds / odds.sum(axis=0))

    def gradient(self, chances: Floats, counts: Floats) -> Floats:
        return at_least(counts - chances * counts.sum(axis=0))

    def information(self, chances: Floats, weights: Floats, powers: Floats) -> Floats:
        reached = at_least(chances)
        information = np.empty((len(reached), len(reached), len(weights), powers.shape[1]))
        for step, higher in enumerate(reached * weights):
            covariances = (higher * (1 - reached[: step + 1])) @ powers
            information[step, : step + 1] = information[: step + 1, step] = covariances
        return information


FAMILIES: dict[Model, Family] = {"graded": Graded(), "rasch": PartialCredit()}
