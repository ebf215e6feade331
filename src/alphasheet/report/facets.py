"""Marks by marker, where a column is one marker on one criterion or station."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.core.additive import fit_additive
from alphasheet.core.links import group_numbers
from alphasheet.core.markers import means_by
from alphasheet.errors import UndefinedError
from alphasheet.reading.scores import Scores


@dataclass(frozen=True, eq=False)
class ByMarker:
    names: tuple[str, ...]
    values: Floats  # each student's mean mark from each, the difficulty of the criterion or station aside
    means: Floats  # of each one's marks as they were given
    stations: Ints  # the same number for markers whom a criterion or station links

    @property
    def has_stations(self) -> bool:
        return bool(self.stations.any())

    @property
    def panels(self) -> Ints:
        """The same number for markers whom students link."""
        given = (~np.isnan(self.values)).astype(np.float32)
        return group_numbers(given.T @ given > 0)

    @property
    def shares_stations(self) -> bool:
        """Whether several markers saw one student's one performance at a station."""
        given = ~np.isnan(self.values)
        return self.has_stations and bool((given @ np.eye(self.stations.max() + 1)[self.stations] > 1).any())


def numbered(groups: Mapping[str, Sequence[str]], items: Sequence[str]) -> tuple[tuple[str, ...], Ints]:
    """The groups' names, and each item's place among them. An item that is in none is a group of its own."""
    group_of = {item: name for name, members in groups.items() for item in members}
    labels = [group_of.get(item, item) for item in items]
    places = {name: i for i, name in enumerate(dict.fromkeys(labels))}
    return tuple(places), np.array([places[label] for label in labels], np.intp)


def by_marker(scores: Scores) -> ByMarker:
    names, marker = numbered(scores.markers, scores.items)
    values, given = scores.values, ~np.isnan(scores.values)
    counts = np.bincount(marker, given.sum(axis=0))
    means = np.bincount(marker, values.sum(axis=0, where=given)) / np.where(counts > 0, counts, np.nan)
    if not (scores.markers and scores.questions):
        return ByMarker(names, means_by(values, marker), means, np.zeros(len(names), np.intp))
    question = numbered(scores.questions, scores.items)[1]
    with suppress(UndefinedError):  # one question has no difficulty of its own
        values = values - fit_additive(means_by(values, question)).item_effects[question]
    marked = np.zeros((len(names), question.max() + 1))
    marked[marker, question] = 1
    return ByMarker(names, means_by(values, marker), means, group_numbers(marked @ marked.T > 0))


def ratings(scores: Scores) -> Floats:
    """A row per unit that was rated and a column per marker.

    Marks on criteria are averaged. Codes cannot be, so each student on each criterion is a unit.
    """
    if not (scores.categories and scores.markers and scores.questions):
        return by_marker(scores).values if scores.markers else scores.values
    marker, question = (numbered(each, scores.items)[1] for each in (scores.markers, scores.questions))
    codes = np.full((len(scores.values), question.max() + 1, marker.max() + 1), np.nan)
    codes[:, question, marker] = scores.values
    return codes.reshape(-1, codes.shape[2])
