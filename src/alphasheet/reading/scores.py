"""Scores: what every reader produces and every analysis starts from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.limits import check_size


@dataclass(frozen=True, eq=False)
class Responses:
    """The letter answers behind right/wrong scores. Both arrays hold positions in `options`."""

    options: tuple[str, ...]
    chosen: Ints  # cases × items, −1 for no answer (and for an item that has no options)
    key: Ints  # per item, −1 for an item that has no options


@dataclass(frozen=True, eq=False)
class Scores:
    """A row per case and a column per item, NaN where there is no score. A row may be empty."""

    values: Floats
    items: tuple[str, ...]
    cases: Sequence[str]
    maxima: Floats | None = None  # the points possible per item, NaN where the source does not say
    marks: Mapping[str, int] = field(default_factory=dict)  # how often each missing mark was met
    notes: tuple[str, ...] = ()  # sentences on which cells were used, and what was left out and why
    responses: Responses | None = None
    first_row: int = 0  # in a range: how many rows of titles and header stand above the scores

    def __post_init__(self) -> None:
        check_size(*self.values.shape)

    def take_items(self, columns: Sequence[int] | Ints) -> "Scores":
        """The same cases on some of the items, without the notes and marks of the whole."""
        at = np.asarray(columns, dtype=np.intp)
        answers = self.responses
        return Scores(
            self.values[:, at],
            tuple(self.items[j] for j in at),
            self.cases,
            None if self.maxima is None else self.maxima[at],
            responses=answers and Responses(answers.options, answers.chosen[:, at], answers.key[at]),
        )
