"""The ways in which a table's students fall into groups: the one asked for, classes, and versions."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.core.groups import FEWEST_JUDGED
from alphasheet.core.links import has_cut_under, linked_groups
from alphasheet.errors import AlphasheetError
from alphasheet.limits import MAX_GROUPS
from alphasheet.reading import naming, words
from alphasheet.reading.cells import tidy
from alphasheet.reading.scores import Background, Scores
from alphasheet.report.analysis import NO_GROUPS, Analysis, once
from alphasheet.wording import counted, listed, shortened

NAMELESS = re.compile(r"(row|column) \w+")  # what the reader calls a student who has no name
_PLACEHOLDER = re.compile(rf"{NAMELESS.pattern}|(student|pupil|[a-z]{{0,2}})\W*\d+")
SURELY = NormalDist().inv_cdf(0.99)  # standard errors, for what is concluded without being asked
_NEARLY_ALL = 0.9  # of the rows; with so many different names, those that recur are namesakes
_BLANK = "(blank)"  # the group of those whom a column does not mark


@dataclass(frozen=True, eq=False)
class Grouping:
    column: Background
    names: tuple[str, ...]
    rows: Ints  # those that have a score and a group
    groups: Ints  # of each of those rows

    @property
    def of_versions(self) -> bool:
        return self.column.role == "version"

    def called(self, group: int) -> str:
        """In a sentence, where a bare "B" or "2" would not read as a group."""
        name = shortened(self.names[group])
        bare = len(name) == 1 or name.isdigit() or tidy(name) in ("yes", "no", "true", "false", _BLANK)
        return f"{shortened(self.column.name)} {name}" if bare else name

    def among(self, kept: Bools) -> "Grouping":
        """With only these of its rows, and the groups that they leave."""
        present, groups = np.unique(self.groups[kept], return_inverse=True)
        return Grouping(self.column, tuple(self.names[g] for g in present), self.rows[kept], groups)

    def members(self, group: int) -> Ints:
        return self.rows.compress(self.groups == group)

    def were_given(self, given: Bools) -> Bools:
        """Groups × items: whether anyone in the group has a score on the item."""
        order = self.groups.argsort(kind="stable")
        starts = self.groups[order].searchsorted(np.arange(len(self.names)))
        return np.asarray(np.logical_or.reduceat(given[self.rows[order]], starts))


def _natural_order(name: str) -> list[str | int]:
    """So that class 9 comes before class 10."""
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"(\d{1,9})", name))]


def grouping(column: Background, rows: Ints) -> Grouping:
    """Groups that stand one below the other keep that order, as terms should. Others are sorted."""
    labels = np.asarray(column.labels, dtype=object)[rows].tolist()
    keys = {text: tidy(text) for text in dict.fromkeys(labels)}
    names = {key: text for text, key in reversed(keys.items()) if key}
    order = [key for key in dict.fromkeys(keys.values()) if key]

    def numbered() -> Ints:
        number = {key: i for i, key in enumerate(order)}
        of_label = {text: number.get(key, -1) for text, key in keys.items()}
        return np.array([of_label[text] for text in labels], dtype=np.intp)

    groups = numbered()
    if (np.diff(groups[groups >= 0]) < 0).any():
        order.sort(key=_natural_order)
        groups = numbered()
    return Grouping(column, tuple(names[key] for key in order), rows[groups >= 0], groups[groups >= 0])


def column_named(scores: Scores, name: str) -> Background:
    columns = scores.background
    if found := naming.named(name, [column.name for column in columns]):
        return columns[found[0]]
    others = f"Choose from {listed(column.name for column in columns)}." if columns else ""
    what = "is an item, and no column of groups" if naming.named(name, scores.items) else "is no column here"
    raise AlphasheetError(f'The groups cannot be compared: "{name}" {what}. {others}'.strip())


def _why_unfit(found: Grouping) -> str:
    n, name = len(found.names), found.column.name
    if n > MAX_GROUPS:
        return f'"{name}" gives {n:,} groups, and the limit is {MAX_GROUPS}.'
    if n > 1 and np.median(np.bincount(found.groups)) < 2:
        return f'"{name}" puts most people in a group of their own. Choose a column such as the class.'
    return ""


def asked_column(analysis: Analysis) -> Background | None:
    by = analysis.request.by
    return column_named(analysis.scores, by) if by and tidy(by) != NO_GROUPS else None


@once
def asked_grouping(analysis: Analysis) -> Grouping | None:
    """None unless it has two groups. Blanks are one if the column marks only some, as with Y or nothing."""
    if not (column := asked_column(analysis)):
        return None
    found = grouping(column, analysis.rows)
    if reason := _why_unfit(found):
        raise AlphasheetError(f"The groups cannot be compared: {reason}")
    # Where most have a label, and the labels differ, a blank is more likely one that was forgotten.
    marks_only_some = len(found.names) < 2 or 2 * len(found.rows) < len(analysis.rows)
    if marks_only_some and len(found.rows) < len(analysis.rows):
        groups = np.full(len(analysis.rows), len(found.names))
        groups[analysis.positions(found.rows)] = found.groups
        found = Grouping(column, (*found.names, _BLANK), analysis.rows, groups)
    return found if len(found.names) > 1 else None


def _first_fit(analysis: Analysis, columns: Iterable[Background]) -> Grouping | None:
    found = (grouping(each, analysis.rows) for each in columns)
    return next((each for each in found if len(each.names) > 1 and not _why_unfit(each)), None)


@once
def _class_grouping(analysis: Analysis) -> Grouping | None:
    """The table's first column of classes, whichever groups are compared.

    The column that is asked for counts as one only if it has a heading such as Class, or there is no other.
    """
    asked = asked_column(analysis)
    columns = [each for each in analysis.scores.background if each.role == "group"]
    columns.sort(key=lambda each: each is asked and not words.has(each.name, words.GROUP))
    return _first_fit(analysis, columns)


@once
def groupings(analysis: Analysis) -> tuple[Grouping, ...]:
    """The one asked for, or else the classes; then the versions. Each has two groups or more.

    A sheet that is pooled leaves its versions to the pool, which judges them on more students.
    """
    if tidy(analysis.request.by or "") == NO_GROUPS:
        return ()
    first = asked_grouping(analysis) or _class_grouping(analysis)
    others = (each for each in analysis.scores.background if not first or each is not first.column)
    versions = [each for each in others if each.role == "version" and not analysis.pool]
    return tuple(filter(None, (first, _first_fit(analysis, versions))))


@once
def has_result(analysis: Analysis) -> Bools:
    """For every row: it has a score, and missed no paper."""
    return np.asarray(analysis.given.any(axis=1)) & ~analysis.absent


def is_small(*analyses: Analysis) -> bool:
    """Whether so few have a result in these tables together that a mean would give their marks away."""
    return sum(int(has_result(each).sum()) for each in analyses) < FEWEST_JUDGED


def without_small_groups(analysis: Analysis, by: Grouping, rows: Ints) -> Grouping:
    """What may be shown at a meeting, beside figures on all the `rows`: no group with under five results.

    The whole less the groups shown gives the figures of the rest. So if the rest are few, they join the
    smallest group that is shown.
    """
    sizes = np.bincount(by.groups, has_result(analysis)[by.rows])
    small = sizes < FEWEST_JUDGED
    large = by.among(~small[by.groups])
    rest = np.setdiff1d(rows, large.rows)
    if small.all() or not len(rest) or has_result(analysis)[rest].sum() >= FEWEST_JUDGED:
        return large
    joined, names = int(sizes[~small].argmin()), list(large.names)
    names[joined] = f"{large.called(joined)} (with {counted(len(rest), 'other')})"
    rows, groups = np.r_[large.rows, rest], np.r_[large.groups, np.full(len(rest), joined)]
    return Grouping(by.column, tuple(names), np.sort(rows), groups[rows.argsort()])


@once
def classes(analysis: Analysis) -> Grouping | None:
    """Those that topics and grades are given for, if there are two or more."""
    if not (by := _class_grouping(analysis)):
        return None
    large = without_small_groups(analysis, by, analysis.rows)
    return large if len(large.names) > 1 else None


def differs_from_the_classes_by_few(analysis: Analysis, by: Grouping) -> bool:
    """Whether some of its groups are some classes but for a few students, whom subtraction would give away.

    Classes and groups are the nodes of a graph, in which each student joins their class to their group. The
    students in a cut of that graph are those by whom the classes and the groups on one side differ.
    """
    if not (by_class := classes(analysis)) or by_class.column is by.column:
        return False
    class_of, group_of = np.zeros((2, len(analysis.given)), np.intp)  # 0 is for those who have none
    class_of[by_class.rows], group_of[by.rows] = by_class.groups + 1, by.groups + 1
    n_classes, n_groups, rows = len(by_class.names) + 1, len(by.names) + 1, has_result(analysis)
    shared = np.zeros((n_classes + n_groups, n_classes + n_groups), np.intp)
    np.add.at(shared, (class_of[rows], n_classes + group_of[rows]), 1)
    shared += shared.T
    return any(has_cut_under(shared[np.ix_(each, each)], FEWEST_JUDGED) for each in linked_groups(shared > 0))


def classes_within(scores: Scores, by: Grouping) -> tuple[str, Ints] | None:
    """The heading of a column of classes that each lie wholly in one group, and each row's class."""
    found, n_groups = [], len(by.names)
    for column in scores.background:
        if column.role != "group" or column is by.column:
            continue
        own = grouping(column, by.rows)
        no_class = len(own.names)
        of_row = np.full(len(scores.values), no_class)
        of_row[own.rows] = own.groups
        # A unit is those who share both a class and a group. A few strays from a class do not split it.
        pairs = of_row[by.rows] * n_groups + by.groups
        pairs, units, sizes = np.unique(pairs, return_inverse=True, return_counts=True)
        large, class_of_unit = sizes >= FEWEST_JUDGED, pairs // n_groups
        named = class_of_unit[large & (class_of_unit != no_class)]
        is_nested = len(np.unique(named)) == len(named) > n_groups
        if is_nested and sizes[large].sum() >= _NEARLY_ALL * len(by.rows):
            found.append((column.name, units))
    return min(found, key=lambda each: each[1].max(), default=None)


@once
def gaps_follow_groups(analysis: Analysis) -> bool:
    """Whether most blanks are items that a whole group was not given, as with two terms' tests."""
    blanks = np.count_nonzero(~analysis.given[analysis.rows])
    for by in filter(None, (*groupings(analysis), _class_grouping(analysis))):
        sizes, items_not_given = np.bincount(by.groups), (~by.were_given(analysis.given)).sum(axis=1)
        if sizes @ items_not_given > blanks / 2:
            return True
    return False


def routed_by_answers(analysis: Analysis) -> bool:
    """Whether the test is adaptive. A stronger group that sat another paper only looks so."""
    return not analysis.unlinked and analysis.observed.adaptive and not gaps_follow_groups(analysis)


def is_placeholder(name: str) -> bool:
    """Whether any class may have this name, as it may have a "student 1"."""
    return _PLACEHOLDER.fullmatch(name) is not None


def same_people(names: Sequence[str], groups: Ints, totals: Floats) -> Ints | None:
    """A number for each row's person, if people appear in several groups; else None.

    Names alone do not show it, since every class may have its "Student 1". The totals must agree too.
    """
    seen: Counter[tuple[int, str]] = Counter()
    first_row: dict[tuple[str, int], int] = {}
    people = np.arange(len(groups))
    if len(set(names)) > _NEARLY_ALL * len(names):
        return None
    for row, (group, name) in enumerate(zip(groups.tolist(), map(tidy, names), strict=True)):
        if not NAMELESS.fullmatch(name):
            seen[group, name] += 1
            people[row] = first_row.setdefault((name, seen[group, name]), row)
    again = np.flatnonzero(people != np.arange(len(groups)))
    deviations = totals - (np.bincount(groups, totals) / np.bincount(groups))[groups]
    first, later = deviations[people[again]], deviations[again]
    # Their correlation times √n is a z score. It is multiplied out, since the denominator may be 0.
    agree = first @ later * np.sqrt(len(again)) > SURELY * np.sqrt((first @ first) * (later @ later))
    return people if agree else None
