"""The Layout: all there is to know about reading one table.

A proposed Layout is complete, so applying it takes no rule. An edit is a Layout too, with None for whatever
it leaves alone. "Row" and "column" are as seen with the students in rows, also in a table on its side.
"""

from dataclasses import dataclass
from typing import Literal

# In a table with a row for each score, "question" and "marker" say whose each "score" is.
ColumnRole = Literal[
    "item", "name", "id", "group", "version", "attempt", "question", "marker", "score", "key", "ignored"
]
SCORING_ROLES = ("item", "question", "marker", "score", "key")  # the other columns are about the student
RowRole = Literal["student", "key", "order", "maximum", "topic", "class figure", "ignored"]
# With "slots", the columns beside each score say which question or marker that student had there.
Orientation = Literal["students-in-rows", "items-in-rows", "long", "slots", "header-per-student"]
# "design" is for booklets and equal draws: a blank outside a student's own items was not given.
Blanks = Literal["zero", "missing", "design", "unknown"]
Kind = Literal["test", "questionnaire", "markers"]
Attempts = Literal["first", "last", "best", "mean", "all"]
# An edit that was stored may be out of date. A "retired" one is on a Setup sheet that no longer counts.
Source = Literal["given", "setup", "settings", "retired"]
Worth = tuple[tuple[str, float], ...]  # the points for each word


@dataclass(frozen=True)
class Version:
    """An item in one version of a test."""

    name: str
    key: str | None = None  # the right answer in this column, for the students who sat this version
    question: str | None = None  # the item that this column holds for them, by its name or number


@dataclass(frozen=True)
class ColumnLayout:
    name: str  # its heading, or "Column B"; no two are alike. In an edit, also a pattern or a run.
    role: ColumnRole | None = None
    scale: str | None = None  # a questionnaire's scale or a test's topic; "" for none
    lowest: float | None = None  # only where it is stated or proved
    highest: float | None = None
    reversed: bool | None = None
    key: str | None = None  # "B", or "A/B" for either; "" for none
    words: Worth | None = None
    versions: tuple[Version, ...] | None = None
    missing: tuple[float, ...] | None = None  # the numbers that are codes for no answer in this column
    answers: str | None = None  # the column that has the answers behind these points
    credit: bool | None = None  # full marks for everyone
    rescored: str | None = None  # the user's reason for voiding, crediting or rekeying it
    part_of: str | None = None  # its question or passage; with markers, its criterion or station
    marker: str | None = None  # where a marker has several columns
    paper: str | None = None  # the sitting that it belongs to
    standard: float | None = None  # the points expected of a student who just passes
    # The rest is never edited.
    place: str = ""  # "C"; "" for an item that is gathered from many cells
    original: "ColumnLayout | None" = (
        None  # as the file has it, where the user voided, credited or rekeyed it
    )
    reason: str = ""
    doubtful: bool = False

    @property
    def has_key(self) -> bool:
        """Its own, or one for some version."""
        return bool(self.key) or any(version.key for version in self.versions or ())


@dataclass(frozen=True)
class RowLayout:
    """An edit finds its row by the label, and by the number among rows that are labelled alike."""

    number: int  # in the sheet, from 1
    label: str | None = None  # "" for a row that has none
    role: RowRole | None = None
    version: str | None = None  # whose key or order it is
    reason: str = ""
    doubtful: bool = False


@dataclass(frozen=True)
class Layout:
    """An edit is for the table of its `sheet` that has its `area`, or most of its `headings`, or its `title`.

    With none of those it is for every table.
    """

    sheet: str | None = None
    title: str | None = None
    area: str | None = None  # the scores that the user selected: "C3:K40", or several with commas between
    orientation: Orientation | None = None
    header: int | None = None  # its row in the sheet, from 1; 0 for none
    kind: Kind | None = None
    blanks: Blanks | None = None
    missing: tuple[str, ...] | None = None  # the codes and marks for no score, beyond the usual marks
    words: Worth | None = None  # for words among the scores
    skipped: tuple[str, ...] | None = None  # the export's marks for a question that was left unanswered
    attempts: Attempts | None = None
    pass_mark: str | None = None
    grades: str | None = None
    columns: tuple[ColumnLayout, ...] = ()
    rows: tuple[RowLayout, ...] = ()  # those that are no student's

    # Only in a proposed Layout.
    extent: str | None = None  # all the table's cells, with its headings
    decimal: str | None = None
    categories: tuple[str, ...] = ()  # markers' codes that have no order
    reasons: tuple[tuple[str, str], ...] = ()  # for the table's own choices, by the name of the field

    # Only in an edit.
    items: tuple[str, ...] | None = None  # these and no others
    key: tuple[str, ...] | None = None  # the answers in order, entries such as "Q7=C", or "row 2"
    scales: tuple[tuple[str, tuple[str, ...]], ...] | None = None  # some items or "", and their steps
    confirmed: tuple[str, ...] | None = None  # what the user was asked about, and let stand
    headings: tuple[str, ...] = ()  # of the table that it is for
    turn: int = 0  # which of them, from 0, if several tables of the sheet have those headings
    source: Source = "given"

    def worded(self, text: str) -> str:
        """A reason is given for students, whom a questionnaire calls respondents."""
        return text.replace("student", "respondent") if self.kind == "questionnaire" else text
