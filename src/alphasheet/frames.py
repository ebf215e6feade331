"""Results that Python users read as DataFrames, which are made when first asked for."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from alphasheet.arrays import Floats
from alphasheet.core.irt.results import Results
from alphasheet.reading.scores import Scores

if TYPE_CHECKING:
    import pandas as pd


class ItemResponse:
    """A fitted item response model. Abilities have mean 0, and SD 1 or, in Rasch's, are in logits."""

    def __init__(self, scores: Scores, model: str, pooled: bool) -> None:
        self._scores, self._results = scores, Results(scores.values, model, pooled)
        self.model, self.pooled = model, pooled
        self.log_likelihood = self._results.fit.log_likelihood
        self.reliability = self._results.fit.reliability  # the marginal one, of `students.ability`
        self.variance = self._results.spread**2  # of ability

    @property
    def separation_reliability(self) -> float:
        """Andrich's person separation, of `students.warm`."""
        return self._results.warm.separation

    @cached_property
    def items(self) -> "pd.DataFrame":
        """n, slope and difficulty with their standard errors, infit, outfit, and each step's difficulty."""
        import pandas as pd

        return pd.DataFrame(self._results.items, pd.Index(self._scores.items, name="name"))

    @cached_property
    def students(self) -> "pd.DataFrame":
        """For each who has a score: the posterior mean `ability` and Warm's estimate, with their errors."""
        import pandas as pd

        frame = pd.DataFrame(self._results.students, pd.Index(list(self._scores.cases), name="name"))
        return frame.iloc[np.flatnonzero(~np.isnan(self._scores.values).all(axis=1))]

    def information(self, abilities: ArrayLike) -> Floats:
        """The test information at each ability. The standard error there is 1/√information."""
        return self._results.information(np.asarray(abilities, dtype=float).ravel())

    def __repr__(self) -> str:
        return (
            f"ItemResponse(model={self.model!r}, pooled={self.pooled}, "
            f"log_likelihood={self.log_likelihood:.2f}, reliability={self.reliability:.3f})"
        )
