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
from alphasheet.reading.layout import ColumnLayout, ColumnRole, Layout, RowLayout
from alphasheet.reading.layout.fields import fields_of
from alphasheet.reading.naming import NameSeries, made_distinct, series_of, undecorated
from alphasheet.reading.proposing.arithmetic import Recipe
from alphasheet.reading.proposing.companions import Companions
from alphasheet.reading.proposing.regions import Region, column_names
from alphasheet.reading.sheets import Variable
from alphasheet.wording import opening

CHOSEN = "your choice"
_COLUMN_FIELDS = [each.name for each in fields(ColumnLayout)]
_CHANGES_POINTS = {"key", "versions", "words", "missing"}
_COLUMN_CHOICES = frozenset(fields_of("column"))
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
class DraftColumn(ColumnLayout):
    """A Column with the evidence that one rule passes to the next. The Layout keeps none of that."""

    question: int | None = None  # the column with the question and its answers, if this has only the score
    has_maximum: bool = False  # the file states its points possible
    word_scale: object = None  # equal for the columns that are answered in the same words
    suspects: tuple[float, ...] = ()  # the numbers that may be codes for no answer
    copy_of: int | None = None  # of an item and its reverse, the column that comes first
    is_derived: bool = False  # it is worked out from other columns
    recipe: Recipe | None = None  # how, if arithmetic shows that
    adds: tuple[int, ...] = ()  # the columns of which it is the sum
    averages: bool = False  # its formula takes a mean

    @property
    def is_keyed(self) -> bool:
        return bool(self.key or self.versions)


@dataclass(frozen=True)
class DraftTable(Layout):
    """Likewise for the table as a whole."""

    is_export: bool = False  # of a known system
    is_survey: bool = False  # a survey tool's export, or an SPSS or Stata file
    is_quiz: bool = False  # Moodle's export of one, with a row for each attempt


@dataclass(frozen=True)
class Claim:
    """Values for some fields of a DraftColumn, a RowLayout or the DraftTable. None claims nothing."""

    about: Literal["column", "row", "table"]
    at: int
    reason: str  # CHOSEN, if the user gave it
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
    is_range: bool = False  # a formula's range or a DataFrame: all is selected, and nobody can be asked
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


def _unsettled(claim: Claim, known: ColumnLayout | RowLayout | Layout) -> dict[str, Any]:
    """The claim's values for the fields that still have their default. Reason and doubt go with the role."""
    new = {
        name: value
        for name, value in claim.values.items()
        if value is not None and getattr(known, name) is getattr(type(known), name)
    }
    if "role" in new:
        new["reason"] = claim.reason
    else:
        new.pop("doubtful", None)
    return new


class Draft:
    """Rows are settled before columns, so `students` and all that rests on it is for the later rules."""

    def __init__(self, region: Region, context: Context, names: Sequence[str] | None = None) -> None:
        self.region = region
        self.grid = region.grid
        self.context = context
        self.choices = context.choices
        # Each column's heading, and the one above it that spans several columns.
        self.names, self.spans = (list(names), [""] * len(names)) if names else column_names(region)
        self.columns = [DraftColumn("")] * len(self.names)  # `column` gives each its name and place
        self.rows: dict[int, RowLayout] = {}  # those on which there is a claim
        self.table = DraftTable()
        self.reasons: dict[str, str] = {}  # for each field of the table that is settled
        self.column_choices: list[dict[str, Any]] = [{} for _ in self.names]  # the user's, by field
        self.stated: list[dict[str, Any]] = [{} for _ in self.names]  # the file's, for the same fields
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
            match claim:
                case Claim(about="column"):
                    self._accept_for_column(claim)
                case Claim(about="row"):
                    self._accept_for_row(claim)
                case Claim():
                    self._accept_for_table(claim)
                case Finding():
                    self.findings.append(claim)
                case Doubt() if not self._is_answered(claim):
                    self.doubts.append(claim)

    def _is_answered(self, doubt: Doubt) -> bool:
        if doubt.confirmation and doubt.confirmation.confirmed:
            return self.is_confirmed(*doubt.confirmation.confirmed)
        return False

    def _accept_for_column(self, claim: Claim) -> None:
        j = claim.at
        if not (new := _unsettled(claim, self.columns[j])):
            return
        self.columns[j] = replace(self.columns[j], **new)
        if claim.reason == CHOSEN:
            chosen = {name: value for name, value in new.items() if name in _COLUMN_CHOICES}
            self.column_choices[j] = chosen | self.column_choices[j]
        if _CHANGES_POINTS & new.keys():
            self._values = None

    def _accept_for_row(self, claim: Claim) -> None:
        i = claim.at
        known = self.rows.get(i) or RowLayout(int(self.grid.rows[i]) + 1, self.row_label(i))
        self.rows[i] = replace(known, **_unsettled(claim, known))

    def _accept_for_table(self, claim: Claim) -> None:
        if new := _unsettled(claim, self.table):
            self.table = replace(self.table, **new)
            self.reasons.update(dict.fromkeys(new, claim.reason))

    def is_confirmed(self, *what: str) -> bool:
        return set(what) <= set(self.choices.confirmed or ())

    def is_selected(self, j: int) -> bool:
        return self.selection is not None and bool(self.selection[1][j])

    def role(self, j: int) -> ColumnRole | None:
        return self.columns[j].role

    def having(self, *roles: ColumnRole | None) -> list[int]:
        return [j for j, known in enumerate(self.columns) if known.role in roles]

    def unsettled(self) -> list[int]:
        """The columns that have no role yet."""
        return self.having(None)

    def possible_items(self) -> list[int]:
        return self.having(None, "item")

    def items(self) -> list[int]:
        """Those that count. The rules also know the excluded ones as items, since a total may add them."""
        return [j for j in self.having("item") if j not in self.excluded]

    def is_proved_item(self, j: int) -> bool:
        return self.role(j) == "item" and not self.columns[j].doubtful

    def same_scale(self, j: int, among: Iterable[int]) -> list[int]:
        return [at for at in among if self.columns[at].scale == self.columns[j].scale]

    def rows_having(self, role: str) -> list[int]:
        return sorted(i for i, known in self.rows.items() if known.role == role)

    def student_rows(self) -> Ints:
        """Whether or not they are selected."""
        kept = np.ones(self.grid.height, bool)
        kept[[i for i, known in self.rows.items() if known.role != "student"]] = False
        if self.region.header is not None:
            kept[: self.region.header + 1] = False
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
        rescored = [
            j
            for j, known in enumerate(self.columns)
            if (known.is_keyed or known.words or known.missing) and not known.answers
        ]
        if not rescored:
            return grid.values
        versions = self.having("version")
        sat = grid.texts(versions[0]) if versions else None
        values = grid.values.copy()
        for j in rescored:
            values[:, j], _ = points(grid, j, self.columns[j], sat)
        return values

    def has_points(self, j: int) -> bool:
        return bool(self.students.numeric[j] or self.columns[j].words or self.columns[j].is_keyed)

    @cached_property
    def labels(self) -> list[str]:
        """The columns' names in the Layout."""
        places = (self.grid.column_name(j) for j in range(self.grid.width))
        return made_distinct(name or opening(at) for name, at in zip(self.names, places, strict=True))

    @cached_property
    def short_names(self) -> list[str]:
        return list(map(undecorated, self.names))

    @cached_property
    def series(self) -> list[NameSeries | None]:
        return series_of(self.names)

    def variable(self, j: int) -> Variable | None:
        return self.grid.sheet.variables.get(int(self.grid.columns[j]))

    def value_labels(self, j: int) -> Mapping[float, str]:
        variable = self.variable(j)
        return variable.values if variable else {}

    def headings(self, j: int) -> list[str]:
        """The column's name, and the other texts between the header and the first student."""
        under = [
            i
            for i in self._rows_under_header
            if self.grid.kinds[i, j] == TEXT and (self.students.scored[j] or i in self.region.headings)
        ]
        return [self.names[j], *(self.grid.text(i, j) for i in under)]

    @cached_property
    def _rows_under_header(self) -> list[int]:
        if self.region.header is None:
            return []
        rows = range(self.region.header + 1, self.student_rows()[0])
        return [i for i in rows if i not in self.rows_having("topic")]

    def added_up(self) -> set[int]:
        """The columns that a total adds up. One that never varies proves nothing by fitting a sum."""
        parts = {part for known in self.columns for part in known.adds}
        return {j for j in parts if self.sample.distinct[j] > 1}

    def highest(self, j: int) -> float:
        """The stated maximum, or NaN."""
        highest = self.columns[j].highest
        return math.nan if highest is None else float(highest)

    def column(self, j: int) -> ColumnLayout:
        """As the Layout has it."""
        known = {name: getattr(self.columns[j], name) for name in _COLUMN_FIELDS}
        place = "" if self.grid.columns[j] < 0 else self.grid.column_name(j).split()[1]
        known.update(name=self.labels[j], place=place)
        return ColumnLayout(**known)

    def row_label(self, i: int) -> str:
        """The row's first text. That may be an answer word, as "Average" is."""
        kinds = self.grid.kinds[i]
        worded = np.flatnonzero((kinds == TEXT) | (kinds == RATING))
        return self.grid.text(i, int(worded[0])) if len(worded) else ""
