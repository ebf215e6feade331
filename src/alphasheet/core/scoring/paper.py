"""The items that make up a total."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from alphasheet.arrays import Bools, Floats


@dataclass(frozen=True, eq=False)
class Paper:
    """Scores in which every row and every column has one, and what each item can give."""

    values: Floats
    lowest: Floats
    highest: Floats

    @cached_property
    def given(self) -> Bools:
        return ~np.isnan(self.values)

    @cached_property
    def complete(self) -> bool:
        return bool(self.given.all())

    @cached_property
    def points(self) -> Floats:
        return np.asarray(self.values.sum(axis=1, where=self.given))

    @cached_property
    def counts(self) -> Floats:
        """Each item's students."""
        return np.asarray(self.given.sum(axis=0), dtype=float)

    @cached_property
    def means(self) -> Floats:
        return np.asarray(self.values.sum(axis=0, where=self.given) / self.counts)

    @property
    def length(self) -> float:
        """The items that a student answered, on average."""
        return float(self.counts.sum() / len(self.values))
