"""A fit's figures as they are published: for every row and column of the scores, and Rasch's in logits."""

from functools import cached_property

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.core.irt import precision
from alphasheet.core.irt.families import FAMILIES
from alphasheet.core.irt.fit import Fit, fit_item_response
from alphasheet.core.irt.warm import Warm, warm_estimates
from alphasheet.errors import AlphasheetError, UndefinedError


def _placed(columns: dict[str, Floats], at: Ints, size: int) -> dict[str, Floats]:
    table = np.full((len(columns), size), np.nan)
    table[:, at] = list(columns.values())
    return dict(zip(columns, table, strict=True))


def _linked(given: Bools) -> bool:
    """Whether students lead from the first one's items to all the others."""
    reached, new = given[0].copy(), given[0]
    while new.any() and not reached.all():
        new = given[given[:, new].any(axis=1)].any(axis=0) & ~reached
        reached |= new
    return bool(reached.all())


class Results:
    """What is left out of the fit is NaN: an item whose scores do not vary, and a student with no other."""

    def __init__(self, values: Floats, model: str = "graded", pooled: bool = True) -> None:
        if model not in FAMILIES:
            raise AlphasheetError(f'The model must be "graded" or "rasch", not "{model}".')
        self.fit: Fit = fit_item_response(values, model, pooled)
        if not _linked(self.fit.answers.given):
            raise UndefinedError(
                "The items fall into groups that no students link, so they have no common scale. Analyse "
                "each group alone, or give some students items from more than one group."
            )
        self._shape = values.shape
        self.spread = float(self.fit.slopes[0]) if model == "rasch" else 1.0  # the SD of ability

    @cached_property
    def warm(self) -> Warm:
        return warm_estimates(self.fit)

    @cached_property
    def difficulties(self) -> Floats:
        """Steps × items in the fit: the ability at which a step is as likely taken as not."""
        slopes = self.fit.slopes
        return -self.fit.intercepts / (1 if self.fit.model == "rasch" else np.where(slopes, slopes, np.nan))

    def _steps(self) -> Floats:
        """The `difficulties` with a row for each step of the items' common scale, if they have one.

        So an item on which nobody chose the lowest answer has no first step.
        """
        answers = self.fit.answers
        levels, (steps, items) = np.unique(answers.points[answers.has]), np.nonzero(answers.has[1:])
        if len(levels) > len(answers.has):
            return self.difficulties
        placed = np.full_like(self.difficulties, np.nan)
        places = levels.searchsorted(answers.points[1:][steps, items]) - 1
        placed[places, items] = self.difficulties[steps, items]
        return placed

    @cached_property
    def items(self) -> dict[str, Floats]:
        """An item's difficulty is the mean of its steps'. Its error is by the delta method."""
        fit, covariances, has = self.fit, precision.covariances(self.fit), self.fit.answers.has[1:]
        slopes = np.ones(fit.answers.k) if fit.model == "rasch" else fit.slopes
        difficulty = np.nansum(self.difficulties, axis=0) / has.sum(axis=0)
        gradient = np.vstack([difficulty, has / has.sum(axis=0)]) / np.where(slopes, slopes, np.nan)
        variances = np.einsum("pj,jpq,qj->j", gradient, covariances, gradient)
        columns = {
            "n": fit.answers.counts.sum(axis=0).astype(float),
            "slope": slopes,
            "slope_se": np.where(covariances[:, 0, 0] > 0, covariances[:, 0, 0], np.nan) ** 0.5,
            "difficulty": difficulty,
            "difficulty_se": np.where(variances > 0, variances, np.nan) ** 0.5,
            "infit": self.warm.infit,
            "outfit": self.warm.outfit,
        }
        steps = {f"step_{i}": step for i, step in enumerate(self._steps(), 1) if len(has) > 1}
        return _placed(columns | steps, fit.answers.items, self._shape[1])

    @cached_property
    def students(self) -> dict[str, Floats]:
        fit, warm = self.fit, self.warm
        columns = {"ability": fit.abilities, "se": fit.errors, "warm": warm.abilities, "warm_se": warm.errors}
        scaled = {name: self.spread * column for name, column in columns.items()}
        return _placed(scaled, fit.answers.rows, self._shape[0])

    def information(self, abilities: Floats) -> Floats:
        """Of all the items together."""
        return np.asarray(
            precision.item_information(self.fit, abilities / self.spread).sum(axis=0) / self.spread**2
        )
