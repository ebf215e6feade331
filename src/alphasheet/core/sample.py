"""The part of the scores that a single reliability can be computed from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.core.links import linked_groups
from alphasheet.core.pairwise import Pairwise, blanks_to_zero, pairwise
from alphasheet.core.products import Answered, cheapest_form, margins
from alphasheet.errors import UndefinedError
from alphasheet.wording import listed

FEWEST_LINKING = 3  # students. One or two who sat both of two tests do not make them one.


class UnlinkedError(UndefinedError):
    """The items fall into groups with no correlation between them. `groups` holds their columns."""

    def __init__(self, message: str, groups: Sequence[Ints] = ()) -> None:
        super().__init__(message)
        self.groups = groups


@dataclass(frozen=True, eq=False)
class Sample:
    """The items that have a correlation with another, all linked to each other."""

    source: Floats  # every row and column
    items: Ints  # the columns in use
    pairs: Pairwise  # of those columns

    @classmethod
    def of(
        cls, values: Floats, names: Sequence[str], pairs: Pairwise | None = None, linking: int | None = None
    ) -> "Sample":
        """For a model, `linking` students in common link two items that have no correlation."""
        pairs = pairs or pairwise(values)
        k = values.shape[1]
        linked = ~np.isnan(pairs.correlations)
        if k > 1 and np.count_nonzero(linked) == k * (k - 1):
            return cls(values, np.arange(k), pairs)
        groups = linked_groups(linked)
        if not groups:
            raise UndefinedError(_why_no_correlation(pairs, names))
        if len(groups) > 1 and linking is not None:
            groups = _joined(groups, ~np.isnan(values), linked | (pairs.counts >= linking), linking)
        if len(groups) > 1:
            named = listed((f"({listed((names[j] for j in group), 4)})" for group in groups), 5)
            who = "too few" if len(linked_groups(pairs.counts > 0)) == 1 else "no"
            raise UnlinkedError(
                f"The items fall into {len(groups)} groups that {who} students link: "
                f"{named}. They have no single "
                "reliability. Analyse each group alone, or give some students items "
                "from more than one group.",
                groups,
            )
        return cls(values, groups[0], pairs.take(groups[0]))

    @property
    def k(self) -> int:
        return len(self.items)

    @cached_property
    def _columns(self) -> Floats:
        return self.source if self.k == self.source.shape[1] else self.source[:, self.items]

    @cached_property
    def rows(self) -> Ints:
        """The cases: the rows that have a score on an item in use."""
        return np.flatnonzero((~np.isnan(self._columns)).any(axis=1))

    @cached_property
    def values(self) -> Floats:
        return self._columns if len(self.rows) == len(self.source) else self._columns[self.rows]

    @cached_property
    def given(self) -> Bools:
        present: Bools = ~np.isnan(self.values)
        return present

    @cached_property
    def complete(self) -> bool:
        return bool(self.given.all())

    @cached_property
    def answered(self) -> Answered:
        return cheapest_form(self.given)

    @cached_property
    def margins(self) -> list[tuple[Floats, Ints]]:
        return list(margins(self.values))

    def z_scores(self) -> Floats:
        """A new table of standard scores, in the form of `answered`."""
        z = self.answered.pack(self.values) - self.pairs.means[self.answered.items]
        z /= self.pairs.sds[self.answered.items]
        return z if self.complete else blanks_to_zero(z)


def _joined(groups: Sequence[Ints], given: Bools, linked: Bools, linking: int) -> list[Ints]:
    """The groups, joined through `linked` and by enough students in common, or half of a tiny group's."""
    has = np.array([given[:, group].any(axis=1) for group in groups], dtype=float)
    firsts, in_use = [group[0] for group in groups], np.concatenate(groups)
    enough = np.minimum(has.sum(axis=1) / 2, linking)
    linked[np.ix_(firsts, firsts)] |= has @ has.T >= np.minimum.outer(enough, enough)
    return [both for group in linked_groups(linked) if len(both := np.intersect1d(group, in_use))]


def _why_no_correlation(pairs: Pairwise, names: Sequence[str]) -> str:
    answered = pairs.counts.diagonal()
    if not answered.any():
        return (
            "There are no scores here. Choose the cells that hold them: a row per student, a column per item."
        )
    if answered.max() < 2:
        return "Reliability needs at least two students, each in a row, and no item has more than one score."
    if np.count_nonzero(answered) < 2:
        return "Reliability needs at least two items, each in a column, and only one has scores."
    if np.count_nonzero(pairs.sds > 0) < 2:
        flat = listed(names[j] for j in np.flatnonzero((answered > 0) & ~(pairs.sds > 0)).tolist())
        return (
            f"Reliability needs at least two items whose scores vary, and everyone scored the same on {flat}."
        )
    return (
        "No two items can be compared: that takes two students who answered both and scored differently on "
        "each. Give some students more items in common."
    )
