"""The figures that compare groups: their means on the common scale, and the items that are unfair to one."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from alphasheet.arrays import Bools, Floats
from alphasheet.core.dif import purified
from alphasheet.core.groups import FEWEST_JUDGED, Difference, Means, by_classes, group_means, linked_totals
from alphasheet.core.irt.fit import fit_item_response
from alphasheet.errors import UndefinedError
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.figures.grouping import (
    Grouping,
    asked_grouping,
    classes_within,
    groupings,
    has_result,
    same_people,
    without_small_groups,
)
from alphasheet.report.figures.measured import bonus
from alphasheet.report.figures.partition import has_distinct_scales, scales, total_scales
from alphasheet.report.figures.scales import reports_each_scale
from alphasheet.report.figures.students import students
from alphasheet.report.figures.topics import untaught
from alphasheet.report.kinds import MARKERS, QUESTIONNAIRE, TEST

# Groups that nobody asked to compare get this share of the usual risk of a false alarm, since their alarms
# come on top of those of the advice on items.
_RISK_IF_UNASKED = 0.5
# What groups are compared on, each row's score on it, and each row's part in the error of linking.
_Basis = tuple[str, Floats, Floats | None]


@dataclass(frozen=True)
class Group:
    name: str
    n: int
    mean: float
    low: float
    high: float
    flag: str  # "higher" or "lower" than the others by more than chance, or ""


@dataclass(frozen=True)
class Gap:
    """A group's mean less that of the students in the `others`, with its interval."""

    group: str
    others: tuple[str, ...]
    size: float
    low: float
    high: float
    beyond_chance: bool


@dataclass(frozen=True)
class ItemGap:
    """For the group that the item sets apart most; of two groups, for the second."""

    name: str
    delta: float = math.nan  # positive where it is easier for that group than for others of the same ability
    flag: str = ""
    group: str = ""
    ets_class: str = ""  # A for negligible, B for moderate, C for large; "" where the item cannot be judged
    purified_delta: float = math.nan  # with the unfair items out of the match; the class goes by this one


@dataclass(frozen=True)
class Comparison:
    by: str
    scale: str | None  # None for the whole test
    basis: str  # "total", "common scale", "mean answer", "adjusted mark", or "points earned" when unlinked
    paired: bool  # the same people are in several groups
    groups: tuple[Group, ...]
    gaps: tuple[Gap, ...]  # those beyond chance; of two groups, their one gap in any case
    easier: tuple[Gap, ...] = ()  # the same, of what versions with different items give to equal students
    items: tuple[ItemGap, ...] = ()
    scales: tuple["Comparison", ...] = ()  # where the items measure several things
    units: str | None = None  # the column of classes that the groups are made of, if they are


@once
def with_results(analysis: Analysis) -> tuple[Grouping, ...]:
    """The `groupings`, without those who missed a paper."""
    found = (each.among(has_result(analysis)[each.rows]) for each in groupings(analysis))
    return tuple(each for each in found if len(each.names) > 1)


def to_show(analysis: Analysis, by: Grouping) -> Grouping:
    """Without its small groups. It is the same object if it gives nobody away."""
    rows = np.flatnonzero(has_result(analysis))
    # The whole less the groups gives away the marks of the few who have no group. In a survey nobody knows
    # who those are, so its groups stay as they were given.
    few_left = 0 < len(rows) - len(by.rows) < FEWEST_JUDGED and analysis.kind is not QUESTIONNAIRE
    has_small = np.bincount(by.groups).min() < FEWEST_JUDGED
    return without_small_groups(analysis, by, rows) if has_small or few_left else by


def compares_papers(analysis: Analysis, by: Grouping) -> bool:
    """Whether the question is which version was easier, and not which group is stronger."""
    return by.of_versions and analysis.kind.has_right_answers


@once
def comparisons(analysis: Analysis) -> tuple[Comparison, ...]:
    return tuple(compare(analysis, each) for each in with_results(analysis))


def compare(analysis: Analysis, by: Grouping) -> Comparison:
    share = (1 if asked_grouping(analysis) else _RISK_IF_UNASKED) / len(groupings(analysis))
    if not (has_distinct_scales(analysis) and reports_each_scale(analysis)):
        return replace(_compare_means(analysis, by), items=_item_gaps(analysis, by, (), share))
    parts, items = [], {name: ItemGap(name) for name in analysis.scores.items}
    for scale in (*scales(analysis), *total_scales(analysis)):
        own = by.among(np.isin(by.rows, scale.aligned.rows))
        if len(own.names) > 1:
            parts.append(replace(_compare_means(scale.aligned, own), scale=scale.name))
        if len(own.names) > 1 and scale in scales(analysis):
            for item in _item_gaps(scale.aligned, own, scale.against, share / len(scales(analysis))):
                items[item.name] = item
    return replace(_compare_means(analysis, by), items=tuple(items.values()), scales=tuple(parts))


def _totals(analysis: Analysis, by: Grouping) -> _Basis:
    scores, values = analysis.scores, analysis.scores.values[by.rows]
    wanted = np.isnan(values) & by.were_given(analysis.given).any(axis=0) & ~bonus(analysis)
    if scores.unexplained is not None:
        wanted &= ~scores.unexplained[by.rows]
    if not wanted.any():
        return "total", np.nansum(values, axis=1), None
    with suppress(UndefinedError):
        if not analysis.unlinked:
            return "common scale", *linked_totals(fit_item_response(values), values, wanted, by.groups)
    return "points earned", np.nansum(values, axis=1), None


def _mean_answers(analysis: Analysis, by: Grouping) -> _Basis:
    were_given, means = by.were_given(analysis.given), np.nanmean(analysis.scores.values[by.rows], axis=1)
    if (were_given == were_given[0]).all():
        return "mean answer", means, None
    basis, totals, linking = _totals(analysis, by)
    if linking is None:
        return basis, totals if basis == "total" else means, None
    length = np.count_nonzero(were_given.any(axis=0))
    return basis, totals / length, linking / length


def _adjusted_marks(analysis: Analysis, by: Grouping) -> _Basis:
    adjusted = students(analysis).score[analysis.positions(by.rows)]
    if np.isnan(adjusted).any():
        return "points earned", np.nanmean(analysis.scores.values[by.rows], axis=1), None
    return "adjusted mark", adjusted, None


_COMPARED_ON = {TEST: _totals, QUESTIONNAIRE: _mean_answers, MARKERS: _adjusted_marks}


def _compare_means(analysis: Analysis, by: Grouping) -> Comparison:
    basis, totals, linking = _COMPARED_ON[analysis.kind](analysis, by)
    people = same_people(analysis.case_names(by.rows), by.groups, totals)
    classes = None if people is not None else classes_within(analysis.scores, by)
    means, confidence = group_means(totals, by.groups, people, linking), analysis.confidence
    if classes:
        means = by_classes(means, totals, by.groups, classes[1])
    gaps = _gaps(means, by, confidence)
    flags = {gap.group: "higher" if gap.size > 0 else "lower" for gap in gaps if gap.beyond_chance}
    rows = zip(
        by.names, means.n.tolist(), means.means.tolist(), means.margins(confidence).tolist(), strict=True
    )
    groups = tuple(
        Group(name, n, mean, mean - margin, mean + margin, flags.get(name, ""))
        for name, n, mean, margin in rows
    )
    found = Comparison(
        by.column.name, None, basis, people is not None, groups, gaps, units=classes[0] if classes else None
    )
    if linking is None or not compares_papers(analysis, by):
        return found
    # A version is easier by what its takers earned above what their common-scale totals predict.
    marks, at = students(analysis), analysis.positions(by.rows)
    # Where only penalties are given there are no marks to share, and the items are counted.
    sat = marks.possible[at] / marks.out_of if marks.out_of > 0 else analysis.given[by.rows].mean(axis=1)
    gains = group_means(marks.points[at] - sat * totals, by.groups, people, -linking * sat.mean())
    return replace(found, easier=_gaps(gains, by, confidence))


def _gaps(means: Means, by: Grouping, confidence: float) -> tuple[Gap, ...]:
    def gap(found: Difference, clear: bool) -> Gap:
        size, margin, others = found.size, found.margin(confidence), tuple(by.names[g] for g in found.others)
        return Gap(by.names[found.group], others, size, size - margin, size + margin, clear)

    gaps = tuple(gap(each, True) for each in means.standing_out(confidence))
    if gaps or len(means.judged) != 2:
        return gaps
    return (gap(means.difference(int(means.judged[1]), means.judged), False),)


def _matching(values: Floats) -> Callable[[Bools], Floats]:
    """What students are matched on, from some of the items: their total, or with gaps their ability."""
    if not np.isnan(values).any():
        return lambda items: values @ items
    fit = fit_item_response(values)
    logs = np.log(fit.chances(fit.nodes))

    def abilities(items: Bools) -> Floats:
        found = np.zeros(len(values))
        posterior, _ = fit.answers.posterior(logs * items[fit.answers.items, None], fit.log_prior)
        found[fit.answers.rows] = posterior @ fit.nodes
        return found

    return abilities


def _item_gaps(
    analysis: Analysis, by: Grouping, turned: tuple[str, ...], risk_share: float
) -> tuple[ItemGap, ...]:
    """One for every item. Those that were `turned` over for the comparison are told as they are scored."""
    gaps = [ItemGap(name) for name in analysis.scores.items]
    shared = np.flatnonzero(by.were_given(analysis.given).sum(axis=0) > 1)
    if len(shared) < 2 or not analysis.kind.columns_are_items:
        return tuple(gaps)
    try:
        values = analysis.scores.values[np.ix_(by.rows, shared)]
        plain, dif = purified(values, by.groups, _matching(values), risk_share)
    except UndefinedError:  # fewer than two of them vary
        return tuple(gaps)
    excused = set() if by.of_versions else untaught(analysis)  # the topics' section names those
    classes = dif.classes(dif.beyond_chance(risk_share))
    for at, j in enumerate(shared.tolist()):
        if judged := np.flatnonzero(~np.isnan(dif.z[:, at])).tolist():
            candidates = judged[-1:] if len(judged) == 2 else judged  # two groups mirror each other
            g = max(candidates, key=lambda g: (classes[g, at], abs(dif.z[g, at])))
            name = gaps[j].name
            sign = -1 if name in turned else 1
            whole, delta = sign * float(plain.delta[g, at]), sign * float(dif.delta[g, at])
            is_unfair = classes[g, at] and name not in excused
            harder, easier = analysis.kind.item_gap
            flag = f"{easier if delta > 0 else harder} for {by.called(g)}" if is_unfair else ""
            gaps[j] = ItemGap(name, whole, flag, by.names[g], "ABC"[classes[g, at]], delta)
    return tuple(gaps)
