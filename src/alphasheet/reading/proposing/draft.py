"""A Layout in the making. A rule reads the Draft and yields claims; the first claim on anything stands.

A claim that the file does not prove is `doubtful`: it is the proposal, and the user is asked about it.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.findings import Finding, Remedy
from alphasheet.reading.applying.points import points
from alphasheet.reading.areas import areas
from alphasheet.reading.grid import RATING, TEXT, Grid
from alphasheet.reading.layout import Column, Layout, Row
from alphasheet.reading.layout.fields import fields_of
from alphasheet.reading.naming import Series, made_distinct, series_of, undecorated
from alphasheet.reading.proposing.companions import Companions
from alphasheet.reading.proposing.regions import Region, column_names
from alphasheet.reading.sheets import Variable
from alphasheet.wording import opening

CHOSEN = "your choice"
_COLUMN_FIELDS = {each.name for each in fields(Column)}
_GIVES_POINTS = {"key", "versions", "words", "missing"}
_ADDED_TO = ("missing", "words", "key", "scales", "confirmed")  # a later edit does not replace these lists


@dataclass(frozen=True)
class Doubt:
    """What the file does not prove. `confirmation` is the edit that accepts the proposal, if it has one."""

    code: str
    text: str
    confirmation: Layout | None
    remedies: tuple[Remedy, ...] = ()  # the other answers
    items: tuple[str, ...] = ()
    words: tuple[str, ...] = ()  # among the scores, whose points are not known

    @property
    def finding(self) -> Finding:
        return Finding(self.code, self.text, items=self.items, remedies=self.remedies)


def confirming(*what: str) -> Layout:
    """The edit that confirms something for which the Layout has no other field."""
    return Layout(confirmed=what)


@dataclass(frozen=True)
class Claim:
    """Values for fields of a Column, a Row or the Layout. A column's may add what only the rules need:

    that it is `derived`, by what `recipe`, which columns it `adds` up, or that its formula `averages`; that
    its maximum is `marked` in the file; its `family` of answer words; which column it is a `copy_of`; its
    `suspects` for missing codes. A table's may add that it is a known `export`, `survey` or `quiz`.
    """

    about: Literal["column", "row", "table"]
    at: int
    reason: str  # CHOSEN, if it is the user's word
    values: Mapping[str, Any]


Claims = Iterator[Claim | Doubt | Finding]


def column(j: int, reason: str = "", **values: Any) -> Claim:
    return Claim("column", j, reason, values)


def row(i: int, reason: str, **values: Any) -> Claim:
    return Claim("row", i, reason, values)


def table(reason: str, **values: Any) -> Claim:
    return Claim("table", 0, reason, values)


@dataclass(frozen=True, eq=False)
class Context:
    """What surrounds a table: the user's edits, of which a later one wins, and the other sheets."""

    edits: tuple[Layout, ...] = ()
    companions: Companions = field(default_factory=Companions)
    decimal: str | None = None
    by: str | None = None
    is_range: bool = False  # a formula's or a DataFrame: all of it is selected, and nobody can be asked
    key_is_shared: bool = False  # with other files, so this one need not have answers
    other_areas: tuple[str, ...] = ()  # the selections of other tables in the same cells
    doubts: tuple[Doubt, ...] = ()  # about the file as a whole, which its first table asks

    @cached_property
    def live_edits(self) -> list[Layout]:
        return [edit for edit in self.edits if edit.source != "retired"]

    @cached_property
    def choices(self) -> Layout:
        """What the edits say of the table as a whole."""
        values: dict[str, Any] = {}
        for edit in self.live_edits:
            for name in fields_of("table"):
                if (value := getattr(edit, name)) is not None:
                    values[name] = (*values.get(name, ()), *value) if name in _ADDED_TO else value
        return Layout(decimal=self.decimal, **values)

    def edited(self, *edits: Layout) -> "Context":
        return replace(self, edits=(*self.edits, *edits))


class Draft:
    """Rows are settled before columns, so `students` and all that rests on it is for the later rules."""

    def __init__(self, region: Region, context: Context, names: Sequence[str] | None = None) -> None:
        self.region, self.grid, self.context, self.choices = region, region.grid, context, context.choices
        self.names, self.spans = (list(names), [""] * len(names)) if names else column_names(region)
        self.columns: list[dict[str, Any]] = [{} for _ in self.names]
        self.rows: dict[int, dict[str, Any]] = {}
        self.table: dict[str, Any] = {}
        self.reasons: dict[str, str] = {}
        self.column_choices: list[dict[str, Any]] = [{} for _ in self.names]  # the user's word on each column
        self.stated: list[dict[str, Any]] = [{} for _ in self.names]  # the file's, where the user has one too
        self.excluded: set[int] = set()  # the columns that the user will not have as items
        self.doubts: list[Doubt] = []
        self.findings: list[Finding] = []
        self._values: Floats | None = None
        # The rows and the columns that the user selected, if there is a selection.
        self.selection: tuple[Bools, Bools] | None = None
        if context.is_range:
            self.selection = np.ones(self.grid.height, bool), np.ones(self.grid.width, bool)
        elif self.choices.area and self.grid.origins is None:
            self.selection = self.grid.covered(*areas(self.choices.area))

    def accept(self, claims: Iterable[Claim | Doubt | Finding]) -> None:
        for claim in claims:
            if isinstance(claim, Finding):
                self.findings.append(claim)
            elif isinstance(claim, Claim):
                self._accept(claim)
            elif not self._is_answered(claim):
                self.doubts.append(claim)

    def _is_answered(self, doubt: Doubt) -> bool:
        what = doubt.confirmation.confirmed if doubt.confirmation else None
        return bool(what) and self.is_confirmed(*what or ())

    def _accept(self, claim: Claim) -> None:
        if claim.about == "table":
            known = self.table
        else:
            known = self.rows.setdefault(claim.at, {}) if claim.about == "row" else self.columns[claim.at]
        new = {name: value for name, value in claim.values.items() if value is not None and name not in known}
        if "role" in new:
            new["reason"] = claim.reason
        else:
            new.pop("doubtful", None)
        known.update(new)
        if claim.about == "table":
            self.reasons.update(dict.fromkeys(new, claim.reason))
        elif claim.about == "column" and claim.reason == CHOSEN:
            chosen = {name: value for name, value in new.items() if name in fields_of("column")}
            self.column_choices[claim.at] = chosen | self.column_choices[claim.at]
        if _GIVES_POINTS & new.keys():
            self._values = None

    def is_confirmed(self, *what: str) -> bool:
        return set(what) <= set(self.choices.confirmed or ())

    def is_selected(self, j: int) -> bool:
        return self.selection is not None and bool(self.selection[1][j])

    def role(self, j: int) -> str | None:
        return self.columns[j].get("role")

    def having(self, *roles: str | None) -> list[int]:
        """The columns in these roles. None stands for those that are not yet settled."""
        return [j for j, known in enumerate(self.columns) if known.get("role") in roles]

    def items(self) -> list[int]:
        return [j for j in self.having("item") if j not in self.excluded]

    def is_proved_item(self, j: int) -> bool:
        return self.role(j) == "item" and not self.columns[j].get("doubtful")

    def rows_having(self, role: str) -> list[int]:
        return sorted(i for i, known in self.rows.items() if known.get("role") == role)

    def student_rows(self) -> Ints:
        """Whether or not they are selected."""
        kept = np.ones(self.grid.height, bool)
        kept[[i for i, known in self.rows.items() if known.get("role", "student") != "student"]] = False
        kept[: 0 if self.region.header is None else self.region.header + 1] = False
        return np.flatnonzero(kept)

    @cached_property
    def students(self) -> Grid:
        rows = self.student_rows()
        return self.grid.take(rows if self.selection is None else rows[self.selection[0][rows]])

    @property
    def sample(self) -> Grid:
        return self.students.sample

    @property
    def values(self) -> Floats:
        """The sample's scores, with points for answers and without missing codes, as far as is known."""
        if self._values is None:
            self._values = self.points_in(self.sample)
        return self._values

    def points_in(self, grid: Grid) -> Floats:
        scored = [
            j
            for j, known in enumerate(self.columns)
            if any(map(known.get, _GIVES_POINTS)) and not known.get("answers")
        ]
        values, version = grid.values.copy() if scored else grid.values, self.having("version")[:1]
        sat = grid.texts(version[0]) if version and scored else None
        for j in scored:
            values[:, j] = points(grid, j, self.column(j), sat)[0]
        return values

    def has_points(self, j: int) -> bool:
        known = self.columns[j]
        return bool(
            self.students.numeric[j] or known.get("words") or known.get("key") or known.get("versions")
        )

    @cached_property
    def labels(self) -> list[str]:
        """The columns' names in the Layout."""
        places = (self.grid.column_name(j) for j in range(self.grid.width))
        return made_distinct(name or opening(at) for name, at in zip(self.names, places, strict=True))

    @cached_property
    def short_names(self) -> list[str]:
        return list(map(undecorated, self.names))

    @cached_property
    def series(self) -> list[Series | None]:
        return series_of(self.names)

    def variable(self, j: int) -> Variable | None:
        return self.grid.sheet.variables.get(int(self.grid.columns[j]))

    def headings(self, j: int) -> list[str]:
        """The column's name, and the other texts between the header and the first student."""
        header = self.region.header
        under = [] if header is None else [i for i in self._early_rows if self.grid.kinds[i, j] == TEXT]
        under = [i for i in under if self.students.scored[j] or i in self.region.headings]
        return [self.names[j], *(self.grid.text(i, j) for i in under)]

    @cached_property
    def _early_rows(self) -> list[int]:
        rows = range((self.region.header or 0) + 1, self.student_rows()[0])
        return [i for i in rows if i not in self.rows_having("topic")]

    def added(self) -> set[int]:
        """The columns that a total adds up. One that never varies fits any sum but for a constant."""
        parts = {part for known in self.columns for part in known.get("adds", ())}
        return {j for j in parts if self.sample.distinct[j] > 1}

    def highest(self, j: int) -> float:
        """The stated maximum, or NaN."""
        return float(self.columns[j].get("highest", math.nan))

    def column(self, j: int) -> Column:
        known = {name: value for name, value in self.columns[j].items() if name in _COLUMN_FIELDS}
        place = "" if self.grid.columns[j] < 0 else self.grid.column_name(j).split()[1]
        return Column(self.labels[j], place=place, **known)

    def row_label(self, i: int) -> str:
        kinds = self.grid.kinds[i]  # "Average" is an answer word too
        worded = np.flatnonzero((kinds == TEXT) | (kinds == RATING))
        return self.grid.text(i, int(worded[0])) if len(worded) else ""

    def row(self, i: int) -> Row:
        return Row(int(self.grid.rows[i]) + 1, self.row_label(i), **self.rows[i])
