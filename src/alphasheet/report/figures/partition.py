"""The scales that a table's items fall into: those that are stated, or else those that the answers show."""

import math
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.core.dimensions import SAME_THING, Contrast, Dimensions, find_dimensions
from alphasheet.core.estimates import Estimates
from alphasheet.core.hierarchy import General, general_factor
from alphasheet.errors import UndefinedError
from alphasheet.reading.scores import turned_over
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.figures import measured
from alphasheet.report.figures.questions import named_parts
from alphasheet.report.kinds import QUESTIONNAIRE

LEAST_GENERAL = 0.5  # hierarchical omega, below which a total is mostly not one thing
_STRAYS = 0.1  # the share of items that chance may put in the wrong one of two parts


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
    def aligned(self) -> Analysis:
        """With those items reversed."""
        if not self.against:
            return self.analysis
        return self.analysis.as_scale(turned_over(self.analysis.scores, self.against))


def can_be_divided(analysis: Analysis) -> bool:
    return analysis.kind.columns_are_items and not (analysis.unlinked or analysis.is_scale)


def _units(analysis: Analysis) -> Estimates:
    """The questions' totals where there are parts, each of which would pass for a factor; else the items."""
    with suppress(UndefinedError):
        if named_parts(analysis) and measured.is_regrouped(analysis):
            return measured.units(analysis).observed
    return analysis.observed


def _of_items(analysis: Analysis, figures: Floats) -> Floats:
    """From a row for each of the `_units` to one for each item in use. A part takes its question's."""
    if (units := _units(analysis)) is analysis.observed:
        return figures
    every = np.zeros((len(analysis.scores.items), *figures.shape[1:]))
    for at, row in zip(units.sample.items.tolist(), figures, strict=True):
        every[measured.columns(analysis)[measured.question_parts(analysis)[at]]] = row
    return every[analysis.used]


@once
def dimensions(analysis: Analysis) -> Dimensions:
    found = find_dimensions(_units(analysis))
    members = np.zeros_like(found.loadings)
    for column, group in zip(members.T, found.groups, strict=True):
        column[group] = 1
    groups = tuple(np.flatnonzero(column) for column in _of_items(analysis, members).T)
    return replace(found, groups=groups, loadings=_of_items(analysis, found.loadings))


def variance_shares(analysis: Analysis) -> Floats:
    """Of the components whose eigenvalues are in `dimensions`."""
    return (analysis.best if _units(analysis) is analysis.observed else _units(analysis)).scree


def dimension_columns(analysis: Analysis) -> list[Ints]:
    return [analysis.observed.sample.items[group] for group in dimensions(analysis).groups]


def has_wording_factor(analysis: Analysis) -> bool:
    """Whether the answers fall into two parts, one of which is the reversed items: they mean one scale."""
    groups, turned = dimension_columns(analysis), analysis.scores.reversed
    strays = (len(turned.symmetric_difference(analysis.names(columns))) for columns in groups)
    return len(groups) == 2 and min(strays) <= _STRAYS * len(analysis.used)


def _found_parts(analysis: Analysis) -> bool:
    """Whether the answers show parts of the content. Reversed wording and a lack of time make factors too."""
    if len(dimension_columns(analysis)) < 2:
        return False
    return not (has_wording_factor(analysis) or measured.is_speeded(analysis))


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
def _stated_totals(analysis: Analysis) -> Mapping[str, Ints]:
    """The stated scales that hold every item, or the whole of another scale."""
    stated = analysis.scores.scale_columns()
    members = {name: set(columns.tolist()) for name, columns in stated.items() if len(columns)}
    every = set(analysis.used.tolist())
    return {
        name: stated[name]
        for name, own in members.items()
        if own >= every or any(own > other for other in members.values())
    }


@once
def stated_columns(analysis: Analysis) -> Mapping[str, Ints]:
    """By scale or topic, without those that are totals."""
    stated = analysis.scores.scale_columns()
    stated = {name: columns for name, columns in stated.items() if name not in _stated_totals(analysis)}
    if stated and len(others := np.setdiff1d(analysis.used, np.concatenate(list(stated.values())))):
        stated["Other items"] = others
    return stated if len(stated) > 1 else {}


@once
def _parts(analysis: Analysis) -> tuple[Scale, ...]:
    if not can_be_divided(analysis):
        return ()
    if stated := _scales_of(analysis, stated_columns(analysis)):
        return stated
    found = zip(dimension_names(analysis), dimension_columns(analysis), strict=True)
    return _scales_of(analysis, dict(found)) if _found_parts(analysis) else ()


@once
def questionnaire_scales(analysis: Analysis) -> tuple[Scale, ...]:
    """Those that are there to be scored each by itself: a questionnaire's parts, or else the whole of it."""
    if analysis.kind is not QUESTIONNAIRE or not can_be_divided(analysis):
        return ()
    name = next(iter(analysis.scores.scales)) if len(analysis.scores.scales) == 1 else "All items"
    return _parts(analysis) or (Scale(name, np.arange(len(analysis.scores.items)), analysis),)


def scales(analysis: Analysis) -> tuple[Scale, ...]:
    """Those that have a reliability. An undivided test has none."""
    return questionnaire_scales(analysis) or _parts(analysis)


@once
def total_scales(analysis: Analysis) -> tuple[Scale, ...]:
    """Beside the `scales`: the totals that are stated, and a questionnaire's own if it has one."""
    if not _parts(analysis):
        return ()
    totals = dict(_stated_totals(analysis))
    named = any(np.isin(analysis.used, columns).all() for columns in totals.values())
    if questionnaire_scales(analysis) and not named and not multidimensional(analysis):
        totals["All items"] = np.arange(len(analysis.scores.items))
    return _scales_of(analysis, totals)


def _scales_of(analysis: Analysis, columns: Mapping[str, Ints]) -> tuple[Scale, ...]:
    found = []
    for name, at in columns.items():
        try:
            own = analysis.as_scale(analysis.scores.take_items(at))
        except UndefinedError:  # no two of its items have a correlation
            continue
        if not own.unlinked:
            found.append(Scale(name, at, own))
    return tuple(found)


def aligned_groups(analysis: Analysis) -> tuple[list[Ints], Floats]:
    """Each scale's positions among the items in use, and −1 for each item that points against its own."""
    groups, signs = [], np.ones(len(analysis.used))
    for scale in scales(analysis):
        columns = scale.columns[scale.analysis.used]
        in_use = np.isin(columns, analysis.used)
        groups.append(analysis.used.searchsorted(columns[in_use]))
        signs[groups[-1]] = scale.analysis.observed.directions[in_use]
    return groups, signs


@once
def has_distinct_scales(analysis: Analysis) -> bool:
    """Whether the scales measure things of their own.

    A test's topics are one thing until the answers show otherwise. With a questionnaire's stated scales it
    is the other way round, since a small sample shows little either way.
    """
    if not can_be_divided(analysis):
        return False
    if _found_parts(analysis):
        return bool(_parts(analysis))
    if len(questionnaire_scales(analysis)) < 2:
        return False
    between = Contrast(analysis.observed.sample).between(*aligned_groups(analysis))
    return not (between >= SAME_THING).all()


@once
def _general(analysis: Analysis) -> General | None:
    """Where there are parts, with a group factor for each."""
    if not can_be_divided(analysis):
        return None
    meant = len(questionnaire_scales(analysis))
    factors = meant if meant > 1 else len(dimension_columns(analysis))
    if factors < 2:
        return None
    with suppress(UndefinedError):
        return general_factor(_units(analysis), min(factors, _units(analysis).sample.k // 2))
    return None


def omega_hierarchical(analysis: Analysis) -> float:
    """NaN where there are no parts."""
    return general.omega if (general := _general(analysis)) else math.nan


def opposed(analysis: Analysis) -> list[str]:
    """The scales that run against the general factor, so that they would cancel the others in a total."""
    if not (general := _general(analysis)):
        return []
    groups, signs = aligned_groups(analysis)
    loadings = _of_items(analysis, general.loadings) * signs
    against = np.array([loadings[group].sum() < 0 for group in groups])
    n_against = sum(len(group) for group, turned in zip(groups, against, strict=True) if turned)
    if n_against > len(signs) / 2:  # a factor's sign is arbitrary, so the majority sets it
        against = ~against
    return [scale.name for scale, turned in zip(scales(analysis), against, strict=True) if turned]


@once
def multidimensional(analysis: Analysis) -> bool:
    """Whether the parts have so little in common that a verdict on their total would mislead."""
    if not has_distinct_scales(analysis):
        return False
    return not omega_hierarchical(analysis) >= LEAST_GENERAL or bool(opposed(analysis))


def has_no_total(analysis: Analysis) -> bool:
    """A questionnaire's several scales are not added up, though a test's parts still are."""
    return bool(questionnaire_scales(analysis)) and multidimensional(analysis)
