"""The scales that a table's items fall into: those that are stated, or else those that the answers show."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from alphasheet.arrays import Ints
from alphasheet.core.dimensions import Contrast, Dimensions, find_dimensions
from alphasheet.errors import UndefinedError
from alphasheet.reading.scores import turned_over
from alphasheet.report.analysis import Analysis, once


class _OfScale(Analysis):
    """A scale is taken as it is, and not divided again."""


@dataclass(frozen=True, eq=False)
class Scale:
    name: str
    columns: Ints
    analysis: Analysis  # of its items, as they are scored

    @cached_property
    def against(self) -> tuple[str, ...]:
        """The items that run against the others by more than chance."""
        return self.analysis.names(self.analysis.used[self.analysis.judgement.against])

    @cached_property
    def keyed(self) -> Analysis:
        """What reversing those would give."""
        if not self.against:
            return self.analysis
        return _OfScale(turned_over(self.analysis.scores, self.against), self.analysis.request)


def can_be_divided(analysis: Analysis) -> bool:
    return not (analysis.parts or analysis.scores.kind == "markers" or isinstance(analysis, _OfScale))


@once
def dimensions(analysis: Analysis) -> Dimensions:
    return find_dimensions(analysis.observed)


def dimension_columns(analysis: Analysis) -> list[Ints]:
    return [analysis.observed.sample.items[group] for group in dimensions(analysis).groups]


def _divided(analysis: Analysis) -> bool:
    """Negative wording makes a factor of its own. Whoever reverses just its items means one scale."""
    groups = [set(analysis.names(columns)) for columns in dimension_columns(analysis)]
    return len(groups) > 2 or (len(groups) == 2 and analysis.scores.reversed not in groups)


def _stem(names: Iterable[str]) -> str:
    """What they all have before their number, as "Anx" in "Anx_1"; "" if they differ."""
    stem, *others = {re.split(r"[\W_]*\d", name, maxsplit=1)[0] for name in names}
    return "" if others else stem


def dimension_names(analysis: Analysis) -> list[str]:
    """The stem that each one's items share, if that tells them all apart; or else a number."""
    groups = [analysis.names(columns) for columns in dimension_columns(analysis)]
    stems = [_stem(names) for names in groups]
    if all(stems) and len(set(stems)) == len(stems) > 1:
        return stems
    return [f"Part {number}" for number in range(1, len(groups) + 1)]


@once
def stated_columns(analysis: Analysis) -> Mapping[str, Ints]:
    """By scale or topic. One scale that holds every item divides nothing, and counts as none."""
    stated = analysis.scores.scale_columns()
    if stated and len(others := np.setdiff1d(analysis.used, np.concatenate(list(stated.values())))):
        stated["Other items"] = others
    return stated if len(stated) > 1 else {}


@once
def scales(analysis: Analysis) -> tuple[Scale, ...]:
    """Those that have a reliability. An undivided questionnaire is one scale; such a test has none."""
    if not can_be_divided(analysis):
        return ()
    if stated := _scales_of(analysis, stated_columns(analysis)):
        return stated
    if _divided(analysis):
        found = zip(dimension_names(analysis), dimension_columns(analysis), strict=True)
        return _scales_of(analysis, dict(found))
    if analysis.scores.kind != "questionnaire":
        return ()
    name = next(iter(analysis.scores.scales)) if len(analysis.scores.scales) == 1 else "All items"
    return (Scale(name, np.arange(len(analysis.scores.items)), analysis),)


def _scales_of(analysis: Analysis, columns: Mapping[str, Ints]) -> tuple[Scale, ...]:
    found = []
    for name, at in columns.items():
        try:
            own = _OfScale(analysis.scores.take_items(at), analysis.request)
        except UndefinedError:  # no two of its items have a correlation
            continue
        if not own.parts:
            found.append(Scale(name, at, own))
    return tuple(found)


@once
def several(analysis: Analysis) -> bool:
    """Whether the items measure several things, so that a verdict on their total would mislead.

    A test's topics are one thing until the answers show otherwise. With a questionnaire's stated scales it
    is the other way round, since a small sample shows little either way.
    """
    if not can_be_divided(analysis):
        return False
    if _divided(analysis):
        return bool(scales(analysis))
    if analysis.scores.kind != "questionnaire" or len(scales(analysis)) < 2:
        return False
    groups = [analysis.used.searchsorted(scale.columns[scale.analysis.used]) for scale in scales(analysis)]
    signs = np.ones(len(analysis.used))
    for group, scale in zip(groups, scales(analysis), strict=True):
        signs[group] = scale.analysis.observed.directions
    contrast = Contrast(analysis.observed.sample)
    return not (contrast.between(groups, signs) >= contrast.same).all()
