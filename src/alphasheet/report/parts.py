"""What a report is made of. Renderers know these types, and nothing of statistics."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, Literal

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.findings import Finding, Severity
from alphasheet.wording import half_up

Value = str | float  # an unrounded number, NaN where undefined
Values = Sequence[Value] | Floats | Ints
# Where a table or chart is shown. Only "students" may name a student, since only it is left out of what is
# shared. Without --full, the terminal has "summary" and the flagged rows of "items".
Place = Literal["summary", "items", "students", "details"]
Highlight = Literal["key", "flagged"]
Highlights = dict[tuple[int, str | None], Highlight]  # by row and column key; None is the whole row


@dataclass(frozen=True)
class Column:
    key: str  # identifies it within its table, and is never shown
    heading: str
    values: Values
    decimals: int | None = None  # to show; None for text. Figures that are written out already have them too.
    as_percent: bool = False
    shaded: bool = False  # shares, which are coloured the deeper the larger they are

    @classmethod
    def of(
        cls, records: Iterable[object], key: str, heading: str, decimals: int | None = None, **look: bool
    ) -> "Column":
        """Of one attribute of each record."""
        return cls(key, heading, [getattr(each, key) for each in records], decimals, **look)

    def cells(self) -> Sequence[Value]:
        return self.values if isinstance(self.values, Sequence) else self.values.tolist()

    def shown(self, value: Value) -> str:
        if isinstance(value, str):
            return value
        if math.isnan(value):
            return ""
        return f"{half_up(value):z.{self.decimals or 0}{'%' if self.as_percent else 'f'}}"


@dataclass(frozen=True)
class Table:
    """Tables of a place that have the same `joins` have the same rows, and can be shown side by side."""

    key: str
    title: str
    caption: str  # how to read it
    columns: tuple[Column, ...]
    place: Place = "details"
    highlights: Highlights = field(default_factory=dict)
    joins: Literal["items", "students"] | None = None
    heat: bool = False  # a matrix: its figures run from −1 to 1, and are coloured by size
    is_asked_for: bool = False  # so the Summary sheet takes a second page rather than leave it out
    is_apa: bool = False  # so the page sets it in the APA's form, with the caption as its note
    excerpt_of: str = ""  # the key of a table that holds all that this one does
    row_keys: Sequence[str] = ()  # what identifies each row, where that is not its place
    repeats: frozenset[int] = frozenset()  # rows with the same figure as another; only a formula shows them

    def __len__(self) -> int:
        return len(self.columns[0].values)

    def rows(self) -> Iterator[tuple[Value, ...]]:
        return zip(*(column.cells() for column in self.columns), strict=True)

    def flagged(self) -> "Table":
        """Only the rows that are highlighted as a whole."""
        rows = sorted(
            i
            for (i, column), highlight in self.highlights.items()
            if highlight == "flagged" and column is None
        )
        return replace(self.take(rows), title=f"{self.title} to look at", highlights={})

    def without_repeats(self) -> "Table":
        return self.take([i for i in range(len(self)) if i not in self.repeats]) if self.repeats else self

    def without_column(self, key: str) -> "Table":
        return replace(self, columns=tuple(column for column in self.columns if column.key != key))

    def take(self, rows: Sequence[int]) -> "Table":
        places = {row: at for at, row in enumerate(rows)}
        columns = tuple(replace(column, values=[column.values[i] for i in rows]) for column in self.columns)
        highlights = {
            (places[i], key): highlight for (i, key), highlight in self.highlights.items() if i in places
        }
        keys = [self.row_keys[i] for i in rows if self.row_keys]
        return replace(self, columns=columns, highlights=highlights, row_keys=keys, repeats=frozenset())


@dataclass(frozen=True)
class Series:
    """`x` holds numbers, or the names of categories. `low` and `high` are an interval around `y`."""

    name: str
    kind: Literal["points", "line", "bars"]
    x: Values
    y: Values
    low: Values = ()
    high: Values = ()
    labels: Sequence[str] = ()  # one for each point, "" where it has none
    highlight: Highlight | None = None


@dataclass(frozen=True)
class Axis:
    title: str
    low: float | None = None
    high: float | None = None
    as_percent: bool = False
    lines: tuple[tuple[float, str], ...] = ()  # labelled lines of reference, such as the pass mark


@dataclass(frozen=True)
class Chart:
    key: str
    title: str
    caption: str
    x: Axis
    y: Axis
    series: tuple[Series, ...]
    place: Place = "details"
    gallery: str = ""  # the title of the set, where each item has such a chart


@dataclass(frozen=True)
class Slip:
    """What one student is handed. It says nothing of anyone else."""

    name: str
    group: str  # their class
    about: tuple[str, ...]  # such as their id
    mark: str = ""
    grade: str = ""
    sentences: tuple[str, ...] = ()
    ends: tuple[str, str] = ("", "")  # the lowest and the highest mark
    band: tuple[float, ...] | None = None  # low, mark and high, as shares of the way between the ends
    work_on: tuple[str, ...] = ()
    scales: Table | None = None


@dataclass(frozen=True, eq=False)
class Private:
    """The text in a document that is the user's own, any of which may name a student."""

    people: tuple[Sequence[str], ...] = ()  # the names, and then each column of ids
    sheet: str = ""
    title: str = ""
    labels: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by what they label, such as "Group"
    quoting: tuple[Finding, ...] = ()  # the findings that may quote any cell
    is_small: bool = False  # so few people that any figure is about them


@dataclass(frozen=True)
class Section:
    """What one module of `report.sections` gives."""

    fields: Mapping[str, Any] = field(default_factory=dict)  # its part of the Report, and so of the JSON
    findings: tuple[Finding, ...] = ()
    tables: tuple[Table, ...] = ()
    charts: tuple[Chart, ...] = ()
    page_charts: Callable[[], Iterable[Chart]] = tuple  # worked out only when a page is drawn
    slips: Callable[[], Iterable[Slip]] = tuple  # likewise
    board: Callable[[], Iterable[Table]] = tuple  # likewise, for the page that a board signs


@dataclass(frozen=True)
class Document:
    """A report as the renderers get it."""

    name: str  # of the sheet and the table; may be empty
    size: str  # "38 students, 12 items"
    person: str  # "student" or "respondent"
    sections: tuple[Section, ...]
    parts: tuple["Document", ...] = ()  # one for each group of items, where no students link them
    file: str = ""
    read: str = ""  # what was read, in one line
    is_pool: bool = False  # of other documents, which it is shown before
    private: Private = field(default_factory=Private)

    @property
    def heading(self) -> str:
        return f"{self.name}: {self.size}" if self.name else self.size

    @property
    def findings(self) -> list[Finding]:
        """The gravest first, and each once."""
        found = (finding for section in self.sections for finding in section.findings)
        by_text: dict[str, Finding] = {}
        for finding in sorted(found, key=lambda finding: finding.severity):
            by_text.setdefault(finding.text, finding)
        return list(by_text.values())

    @property
    def summary(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity < Severity.NOTE]

    @property
    def notes(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity >= Severity.NOTE]

    @property
    def plain_notes(self) -> list[Finding]:
        """The notes without the details. Those of a kind that have no remedy run on as one."""
        notes = (finding for finding in self.findings if finding.severity == Severity.NOTE)
        runs = (list(run) for _, run in groupby(notes, key=lambda note: note if note.remedies else note.code))
        return [replace(run[0], text=" ".join(note.text for note in run)) for run in runs]

    @property
    def tables(self) -> dict[str, Table]:
        """Those that have something to show, by key, in reading order."""
        return {table.key: table for section in self.sections for table in section.tables if len(table)}

    @property
    def charts(self) -> dict[str, Chart]:
        return {chart.key: chart for section in self.sections for chart in section.charts}


def marks_column(key: str, heading: str, marks: Sequence[float] | Floats) -> Column:
    """With the decimals that the marks have, up to two."""
    exact = (n for n in (0, 1) if np.allclose(marks, np.round(marks, n), rtol=0, equal_nan=True))
    return Column(key, heading, marks, next(exact, 2))


def flagged_rows(flags: Iterable[object]) -> Highlights:
    """The `highlights` of a table, from whether each row is flagged."""
    return {(i, None): "flagged" for i, flag in enumerate(flags) if flag}
