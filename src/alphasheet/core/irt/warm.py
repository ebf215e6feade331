"""Warm's (1989) weighted likelihood estimates of ability, and the figures that are built on them."""

from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.core.irt.fit import Fit
from alphasheet.core.irt.precision import item_information

_NODES = 121
_BEYOND_THE_ITEMS = 3.0  # logits, and the log of the test's length: where a perfect score is put


@dataclass(frozen=True, eq=False)
class Warm:
    """Abilities are in standard deviations, and are not drawn towards the mean."""

    abilities: Floats
    errors: Floats
    infit: Floats  # per item: Σ residual² / Σ variance (Wright and Masters 1982)
    outfit: Floats  # per item: the mean of residual² / variance

    @property
    def separation(self) -> float:
        """Andrich's (1982) person separation reliability: TAM's `WLE.rel`."""
        between = float(self.abilities.var(ddof=1))
        return 1 - float(np.mean(self.errors**2)) / between if between else np.nan


def _between_nodes(table: Floats, cells: Ints, offset: Floats) -> Floats:
    """The table at `offset` spacings to the right of these cells, by the parabola through three."""
    below, at, above = (table.ravel()[shift:].take(cells - 1) for shift in range(3))
    return np.asarray(at + offset / 2 * (above - below + offset * (above + below - 2 * at)))


def warm_estimates(fit: Fit) -> Warm:
    """Each maximizes the likelihood times the root of the information."""
    answers, cases = fit.answers, np.arange(fit.answers.n)
    logits = np.nanquantile(np.abs(fit.intercepts), 0.9) + _BEYOND_THE_ITEMS + np.log(answers.k)
    nodes, spacing = np.linspace(-1, 1, _NODES, retstep=True)
    reach = logits / max(np.abs(fit.slopes).mean(), 1e-3)
    nodes *= reach
    log_information = answers.sums(item_information(fit, nodes))
    np.log(np.maximum(log_information, 1e-30, out=log_information), out=log_information)
    weighted = answers.sums(np.log(fit.chances(nodes)))
    weighted += log_information / 2
    nearest = weighted.argmax(axis=1).clip(1, _NODES - 2)
    below, at, above = (weighted[cases, nearest + shift] for shift in (-1, 0, 1))
    offset = ((above - below) / (2 * np.maximum(2 * at - above - below, 1e-12))).clip(-1, 1)
    errors = np.exp(-_between_nodes(log_information, cases * _NODES + nearest, offset) / 2)

    expected, variances = fit.moments(nodes)
    place = answers.item * _NODES + nearest[answers.case], offset[answers.case]
    squares = (
        answers.points.take(answers.code * answers.k + answers.item) - _between_nodes(expected, *place)
    ) ** 2
    variances = np.exp(_between_nodes(np.log(variances), *place))
    infit = np.bincount(answers.item, squares) / np.bincount(answers.item, variances)
    outfit = np.bincount(answers.item, squares / variances) / answers.counts.sum(axis=0)
    return Warm(nodes[nearest] + offset * spacing * reach, errors, infit, outfit)
