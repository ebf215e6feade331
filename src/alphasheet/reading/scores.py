"""Scores: what the reader produces and every analysis starts from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.limits import check_size


@dataclass(frozen=True, eq=False)
class Responses:
    """The letter answers behind right/wrong scores. Both arrays hold positions in `options`."""

    options: tuple[str, ...]
    chosen: Ints  # cases × items, −1 for no answer (and for an item that has no options)
    key: Ints  # per item, −1 for an item that has no options


@dataclass(frozen=True, eq=False)
class Background:
    """A column that says something about each case and is no item. "" where it is blank."""

    name: str
    role: Literal["id", "group", "version", "other"]
    labels: Sequence[str]


@dataclass(frozen=True, eq=False)
class Scores:
    """A row per case and a column per item, NaN at every blank. A row may be empty.

    A blank was not given to the student, unless it is among the `skipped` or the `unexplained`.
    """

    values: Floats
    items: tuple[str, ...]
    cases: Sequence[str]
    maxima: Floats | None = None  # the points possible per item, NaN where the source does not say
    marks: Mapping[str, int] = field(default_factory=dict)  # how often each missing mark was met
    notes: tuple[str, ...] = ()  # sentences on which cells were used, and what was left out and why
    responses: Responses | None = None
    first_row: int = 0  # in a range: how many rows of titles and header stand above the scores
    skipped: Bools | None = None  # the blanks that count as 0
    unexplained: Bools | None = None  # the blanks that earn nothing, but are left out of the figures
    reversed: frozenset[str] = frozenset()  # the items whose `values` are already turned over
    scales: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # or a test's topics, with items
    background: tuple[Background, ...] = ()
    kind: Literal["test", "questionnaire", "markers"] = "test"  # with "markers", each item is a marker
    sheet: str | None = None
    title: str | None = None

    def __post_init__(self) -> None:
        check_size(*self.values.shape)

    def as_marked(self) -> "Scores":
        """With 0 for each skipped item, as the report takes them."""
        return self if self.skipped is None else replace(self, values=np.where(self.skipped, 0, self.values))

    def take_items(self, columns: Sequence[int] | Ints) -> "Scores":
        """The same cases on some of the items, without the notes, marks and scales of the whole."""
        at = np.asarray(columns, dtype=np.intp)
        answers = self.responses
        return replace(
            self,
            values=self.values[:, at],
            items=tuple(self.items[j] for j in at),
            maxima=None if self.maxima is None else self.maxima[at],
            marks={},
            notes=(),
            responses=answers and Responses(answers.options, answers.chosen[:, at], answers.key[at]),
            skipped=None if self.skipped is None else self.skipped[:, at],
            unexplained=None if self.unexplained is None else self.unexplained[:, at],
            scales={},
        )
