"""Scores: what the reader produces and every analysis starts from, with the range of each item."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, overload

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints, is_fractional
from alphasheet.errors import AlphasheetError
from alphasheet.findings import Finding
from alphasheet.limits import check_size
from alphasheet.reading.areas import Area
from alphasheet.reading.cells import label, tidy
from alphasheet.reading.layout import Kind
from alphasheet.reading.naming import named
from alphasheet.wording import listed, short_names

LONGEST_RATING, USUAL_RATING = 10, 7  # the top of a rating scale
WELL_SHORT = 2  # steps below the top of a scale; that a class leaves the top one unused is common
_USUAL_TOPS = (3, 4, 5, 7)
_ROWS_LOOKED_AT = 1_000  # for scores that are not whole


class Labels(Sequence[str]):
    """A label for each row, made when it is asked for."""

    def __init__(self, keys: Sequence[int] | Ints, make: Callable[[int], str] = "Row {}".format) -> None:
        self.keys, self.make = keys, make

    def __len__(self) -> int:
        return len(self.keys)

    @overload
    def __getitem__(self, at: int) -> str: ...
    @overload
    def __getitem__(self, at: slice) -> "Labels": ...
    def __getitem__(self, at: int | slice) -> "str | Labels":
        return Labels(self.keys[at], self.make) if isinstance(at, slice) else self.make(self.keys[at])


@dataclass(frozen=True, eq=False)
class Responses:
    """The letter answers behind right/wrong scores. Both arrays hold positions in `options`."""

    options: tuple[str, ...]
    chosen: Ints  # cases × items, −1 for no answer (and for an item that has no options)
    key: Ints  # per item, −1 for an item that has no options, or other ones in each version


@dataclass(frozen=True, eq=False)
class Background:
    """A column that says something about each case and is no item. "" where it is blank."""

    name: str
    role: Literal["id", "group", "version", "other"]
    labels: Sequence[str]


@dataclass(frozen=True)
class Change:
    """One way in which the user rescored an item."""

    item: str
    kind: Literal["voided", "credited", "rekeyed"]
    detail: str = ""  # of a new key: "B/D instead of B"
    reason: str = ""  # as the user typed it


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
    findings: tuple[Finding, ...] = ()  # on which cells were used, and what was left out and why
    responses: Responses | None = None
    skipped: Bools | None = None  # the blanks that count as 0
    unexplained: Bools | None = None  # the blanks that earn nothing, but are left out of the figures
    reversed: frozenset[str] = frozenset()  # the items whose `values` are already turned over
    scales: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # or a test's topics, with items
    background: tuple[Background, ...] = ()
    kind: Kind = "test"  # with "markers", each item is a marker
    sheet: str | None = None
    title: str | None = None
    minima: Floats | None = None  # the lowest score possible, as `maxima`
    version: str | None = None  # where the versions of a test are analysed apart
    area: Area | None = None  # the scores alone, if a formula over those cells would read the same
    header: int | None = None  # the row of the item names in the sheet, from 0
    places: Sequence[int] | Ints | None = None  # each case's row there, if it has one of its own
    pass_mark: str | None = None  # as the options or the Setup sheet gave it to `read`
    file_options: Mapping[str, object] = field(default_factory=dict)  # likewise, such as `by` and `model`
    grades: str | None = None  # likewise, or from a table of boundaries: "U=0,3=20" or "C=50%,B=65%"
    absent: Bools | None = None  # the cases who missed a whole paper, and so have no result
    credited: frozenset[str] = frozenset()  # the items whose `values` are full marks for all, as asked
    standards: Floats | None = None  # per item, the points expected of a student who just passes (Angoff)
    changes: tuple[Change, ...] = ()
    before: "Scores | None" = None  # the same cases without the `changes`, if there are any
    # The items that are parts of one question or passage. With markers, those of one criterion or station.
    questions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    markers: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # where one has several columns
    categories: tuple[str, ...] = ()  # markers' codes that have no order; `values` are places in this
    read: str = ""  # what was read, in one line that names nobody
    file: str = ""  # its name, if the scores came from one

    def __post_init__(self) -> None:
        check_size(*self.values.shape)

    def as_marked(self) -> "Scores":
        """With 0 for each skipped item, as the report takes them."""
        return self if self.skipped is None else replace(self, values=np.where(self.skipped, 0, self.values))

    def scale_columns(self) -> dict[str, Ints]:
        column_of = {name: j for j, name in enumerate(self.items)}
        return {
            scale: np.array([column_of[item] for item in items if item in column_of], dtype=np.intp)
            for scale, items in self.scales.items()
        }

    def key_entry(self, item: str, answer: str) -> str:
        """What corrects this item's key, as an entry of the option."""
        return f"{item}{f' in {self.version}' if self.version else ''}={answer}"

    def take_items(self, columns: Sequence[int] | Ints) -> "Scores":
        """The same cases on some of the items, without the findings, marks and scales of the whole."""
        at = np.asarray(columns, dtype=np.intp)
        answers, kept = self.responses, {self.items[j] for j in at}
        return replace(
            self,
            values=self.values[:, at],
            items=tuple(self.items[j] for j in at),
            maxima=None if self.maxima is None else self.maxima[at],
            marks={},
            minima=None if self.minima is None else self.minima[at],
            findings=(),
            area=None,
            responses=answers and Responses(answers.options, answers.chosen[:, at], answers.key[at]),
            skipped=None if self.skipped is None else self.skipped[:, at],
            unexplained=None if self.unexplained is None else self.unexplained[:, at],
            reversed=self.reversed & kept,
            scales={},
            credited=self.credited & kept,
            standards=None if self.standards is None else self.standards[at],
            changes=(),
            before=None,
            questions=_among(self.questions, kept),
            markers=_among(self.markers, kept),
            read="",
        )


def _among(groups: Mapping[str, tuple[str, ...]], kept: Container[str]) -> dict[str, tuple[str, ...]]:
    found = {name: tuple(item for item in items if item in kept) for name, items in groups.items()}
    return {name: items for name, items in found.items() if items}


def working_ranges(values: Floats, rated: bool) -> tuple[Floats, Floats]:
    """The lowest and highest score on each item of one block, as far as the scores show them.

    Points run from 0 to the best score seen. Ratings share the range seen over the block, since few items
    draw every answer; but neighbours that all stop well short of its top are on a shorter scale.
    """
    lowest, highest = (pick.reduce(values, axis=0, initial=np.nan) for pick in (np.fmin, np.fmax))
    whole = ~is_fractional(values[:_ROWS_LOOKED_AT]).any(axis=0)
    small = np.flatnonzero(whole & (np.fmax(-lowest, highest) <= LONGEST_RATING))
    if np.fmin.reduce(lowest, initial=np.nan) == 0:
        lowest[lowest >= 0] = 0
    if 2 * len(small) <= len(highest):
        return lowest, highest
    bottom, top = lowest[small].min(), highest[small].max()
    stops_short = highest[small] <= top - WELL_SHORT
    looks_rated = bottom != 0 and len(small) == len(highest) and stops_short.mean() <= 0.5
    if rated or looks_rated:
        for run in np.split(small, np.flatnonzero(np.diff(stops_short)) + 1):
            own = highest[run].max()
            has_own_scale = own == 1 - bottom or (len(run) > 1 and own in _USUAL_TOPS)  # 0 to 1; or 1 to 4
            highest[run] = own if has_own_scale else top
        lowest[small] = min(bottom, 1) if rated else bottom
    return lowest, highest


def item_scales(scores: Scores, rated: bool = False) -> tuple[Floats, Floats]:
    """The lowest and highest score possible on each item: as stated, or else as its own block shows."""
    values = scores.values
    rated = rated or scores.kind == "questionnaire"
    lowest, highest = working_ranges(values, rated)
    if rated:
        for at in scores.scale_columns().values():
            lowest[at], highest[at] = working_ranges(values[:, at], rated)
    if scores.maxima is not None:
        stated = ~np.isnan(scores.maxima)
        highest[stated] = scores.maxima[stated]
        if not rated:
            lowest[stated] = np.fmin(lowest[stated], 0)
    if scores.minima is not None:
        lowest = np.where(np.isnan(scores.minima), lowest, scores.minima)
    return lowest, highest


def find_items(scores: Scores, wanted: str | Iterable[object]) -> list[int]:
    """The named items' columns. One text may list them with commas; a number is a position from 1."""
    positions = {str(j + 1): [j] for j in range(len(scores.items))} if wanted else {}
    if isinstance(wanted, str):
        wanted = [wanted] if tidy(wanted) in map(tidy, scores.items) else wanted.replace(";", ",").split(",")
    columns = set()
    for name in filter(None, map(label, wanted)):
        if not (found := named(name, scores.items) or positions.get(name)):
            there = listed(scores.items, 12)
            raise AlphasheetError(f'There is no item "{name}" to reverse. The items are {there}.')
        columns.update(found)
    return sorted(columns)


def reverse_items(scores: Scores, wanted: str | Iterable[object]) -> Scores:
    """The scores with these items reversed. One that is reversed already stays so."""
    names = (scores.items[j] for j in find_items(scores, wanted if isinstance(wanted, str) else list(wanted)))
    return turned_over(scores, set(names) - scores.reversed)


def turned_over(scores: Scores, names: Container[str]) -> Scores:
    """Each of these items as lowest + highest − score, and a note that says so."""
    if not (columns := [j for j, name in enumerate(scores.items) if name in names]):
        return scores
    ends = item_scales(scores, rated=True)
    lowest, highest = ends
    values = scores.values.copy()
    values[:, columns] = (lowest + highest)[columns] - values[:, columns]
    by_range: dict[str, list[str]] = {}
    for j, name in zip(columns, short_names((scores.items[j] for j in columns), scores.items), strict=True):
        span = "no scores" if np.isnan(lowest[j] + highest[j]) else f"on {lowest[j]:g} to {highest[j]:g}"
        by_range.setdefault(span, []).append(name)
    turned = "; ".join(f"{listed(names, len(names))} ({span})" for span, names in by_range.items())
    chosen = np.isin(np.arange(len(lowest)), columns)
    minima, maxima = (
        np.where(chosen, own, np.nan if stated is None else stated)
        for own, stated in zip(ends, (scores.minima, scores.maxima), strict=True)
    )
    return replace(
        scores,
        values=values,
        minima=minima,
        maxima=maxima,
        reversed=scores.reversed ^ {scores.items[j] for j in columns},
        findings=(Finding("reversed", f"Reversed as asked, in every figure: {turned}."), *scores.findings),
    )


def as_answered(scores: Scores) -> Scores:
    """With the reversed items turned back."""
    return turned_over(scores, scores.reversed)
