"""The Layout: all there is to know about reading one table.

The rules propose one that is complete. The user's word is a Layout too, with None for whatever it leaves to
the rules. "Row" and "column" are as seen with the students in rows, also in a table that lies the other way.
"""

from dataclasses import dataclass
from typing import Literal

from alphasheet.findings import Remedy

# "question" and "score" are for a table with a row per score; "marker" is its question when markers mark.
ColumnRole = Literal["item", "name", "id", "group", "version", "question", "marker", "score", "ignored"]
RowRole = Literal["student", "key", "order", "maximum", "class figure", "ignored"]
Orientation = Literal["students-in-rows", "items-in-rows", "long"]
Blanks = Literal["zero", "missing", "unknown"]
Kind = Literal["test", "questionnaire", "markers"]


@dataclass(frozen=True)
class Version:
    """An item in one version of a test."""

    name: str
    key: str | None = None  # the right answer in this column, for the students who sat this version
    question: str | None = None  # the item that this column holds for them, by its name or number


@dataclass(frozen=True)
class Column:
    name: str  # its heading, or "Column B"; no two are alike, and the user's word finds its column by it
    role: ColumnRole | None = None
    scale: str | None = None  # a questionnaire's scale or a test's topic; "" for none
    lowest: float | None = None  # only where it is stated or proved
    highest: float | None = None
    reversed: bool | None = None
    key: str | None = None  # "B", or "A/B" for either; "" for none
    words: tuple[tuple[str, float], ...] | None = None  # the points for each answer word
    versions: tuple[Version, ...] | None = None
    missing: tuple[float, ...] | None = None  # the numbers that are codes for no answer in this column
    answers: str | None = None  # the column that has the answers behind these points
    place: str = ""  # "C", for showing
    reason: str = ""
    doubtful: bool = False


@dataclass(frozen=True)
class Row:
    """The user's word finds its row by the label, and by the number among rows that are labelled alike."""

    number: int  # in the sheet, from 1
    label: str = ""
    role: RowRole | None = None
    version: str | None = None  # whose key or order it is
    reason: str = ""
    doubtful: bool = False


@dataclass(frozen=True)
class Layout:
    """The user's word is for the table of its sheet that shares the most column names with it.

    Without `columns` it is for the table of that `title`, and without a `sheet` for one on any sheet.
    """

    sheet: str | None = None
    title: str | None = None
    area: str | None = None  # "A3:K40", with the header
    orientation: Orientation | None = None
    header: int | None = None  # its row in the sheet, from 1; 0 for none
    kind: Kind | None = None
    blanks: Blanks | None = None
    missing: tuple[str, ...] | None = None  # the codes and marks for no score, beyond the usual marks
    skipped: tuple[str, ...] | None = None  # the export's marks for a question that was left unanswered
    attempts: str | None = None
    pass_mark: str | None = None
    columns: tuple[Column, ...] = ()
    rows: tuple[Row, ...] = ()  # those that are no student's
    reasons: tuple[tuple[str, str], ...] = ()  # for the table's own choices, by the name of the field

    def worded(self, text: str) -> str:
        """A reason is given for students, whom a questionnaire calls respondents."""
        return text.replace("student", "respondent") if self.kind == "questionnaire" else text


@dataclass(frozen=True)
class Doubt:
    """A choice that the file does not prove. `kept` confirms the reading, and `other` gives the other one."""

    code: str
    text: str
    kept: Remedy
    other: Remedy
    items: tuple[str, ...] = ()
    further: tuple[Remedy, ...] = ()  # answers that are offered too, but not tried
