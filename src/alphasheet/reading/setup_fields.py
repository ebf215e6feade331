"""The cells of a Setup sheet that the user may change: how a value is shown in each, and read from it."""

import csv
import io
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, get_args

from alphasheet.findings import SETUP_LABELS
from alphasheet.limits import MAX_RESAMPLES
from alphasheet.reading.areas import Area, column_number
from alphasheet.reading.cells import label, tidy
from alphasheet.reading.layout import Blanks, ColumnRole, Kind, Orientation, RowRole
from alphasheet.reading.options import CHOICES, split, subscale
from alphasheet.reading.pass_mark import read_pass_mark

NONE = "none"
_YES, _NO = ("yes", "y", "true", "x", "1"), ("no", "n", "false", "0")


@dataclass(frozen=True)
class Field:
    name: str  # as a Layout, its parts or the Options have it
    parse: Callable[[str], Any]  # raises ValueError, which says what to type
    format: Callable[[Any], str] = label
    choices: tuple[str, ...] = ()
    nothing: object = None  # the value that "none" stands for, if there is one
    hint: str = ""

    @property
    def label(self) -> str:
        return SETUP_LABELS[self.name]

    def read(self, text: str) -> Any:
        return self.nothing if self.nothing is not None and tidy(text) == NONE else self.parse(text)

    def show(self, value: object) -> str:
        return self.format(value) or NONE


def _one_of(name: str, choices: tuple[str, ...], hint: str = "") -> Field:
    known = {each.replace("-", " ") if len(each) > 1 else each: each for each in choices}

    def parse(text: str) -> str:
        if (choice := known.get(tidy(text).replace("-", " "))) is None:
            raise ValueError(f"Choose from: {' | '.join(choices)}")
        return choice

    return Field(name, parse, choices=choices, hint=hint)


def _switch(name: str, hint: str = "") -> Field:
    def parse(text: str) -> bool:
        if tidy(text) not in _YES + _NO:
            raise ValueError("Type yes or no.")
        return tidy(text) in _YES

    return Field(name, parse, lambda on: "yes" if on else "no", ("yes", "no"), False, hint)


def _number(text: str) -> float:
    try:
        if math.isfinite(number := float(text.replace(",", ".").replace("−", "-"))):
            return number
    except ValueError:
        pass
    raise ValueError("Type a number.")


def _whole(lowest: int, highest: int = 2**63) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or not lowest <= int(text) <= highest:
            raise ValueError(
                f"Type a whole number from {lowest} {'up' if highest == 2**63 else f'to {highest}'}."
            )
        return int(text)

    return parse


def _row_number(text: str) -> int:
    """Or the letters of a column, where the students are columns."""
    return (
        column_number(text.upper()) + 1
        if text.isascii() and text.isalpha() and len(text) <= 3
        else _whole(1)(text)
    )


def _pass_mark(text: str) -> str:
    read_pass_mark(text)
    return text.replace(",", ".").replace(" ", "")


def _confidence(text: str) -> float:
    level = _number(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    if not 0 < level < 1:
        raise ValueError("Type a level such as 0.95 or 95%.")
    return level


def _area(text: str) -> str:
    try:
        Area.parse(text)
    except ValueError:
        raise ValueError("Type a range such as B2:F30.") from None
    return text


def _joined(parts: Iterable[str], separator: str) -> str:
    """As `split` takes them apart."""

    def quoted(part: str) -> str:
        csv.writer(line := io.StringIO(), delimiter=separator).writerow([part])
        return line.getvalue().removesuffix("\r\n")

    return f"{separator} ".join(map(quoted, parts))


def _words(text: str) -> tuple[tuple[str, float], ...]:
    """Answer words with their points, or in order, to be scored from 1 up.

    >>> _words("no = 0; yes, mostly = 1"), _words("low, high")
    ((('no', 0.0), ('yes, mostly', 1.0)), (('low', 1.0), ('high', 2.0)))
    """
    parts = split(text, ";" if ";" in text or text.count("=") == 1 else ",")
    try:
        if not any("=" in part for part in parts) and len(parts) > 1:
            return tuple((word, float(points)) for points, word in enumerate(parts, 1))
        pairs = (part.rsplit("=", 1) for part in parts)
        return tuple((word.strip(), _number(points)) for word, points in pairs)
    except ValueError:
        raise ValueError("Type the words from lowest to highest, or with points: no = 0; yes = 1") from None


def _subscales(text: str) -> tuple[tuple[str, tuple[str, ...]], ...]:
    return tuple(map(subscale, split(text, ";")))


def _by_name(*fields: Field) -> dict[str, Field]:
    return {field.name: field for field in fields}


_KEY = Field("key", str, nothing="")
COLUMN = _by_name(
    _one_of("role", get_args(ColumnRole)),
    Field("scale", str, nothing=""),
    _switch("reversed"),
    _KEY,
    Field("lowest", _number),
    Field("highest", _number),
    Field("words", _words, lambda words: _joined((f"{w} = {label(p)}" for w, p in words), ";"), nothing=()),
)
VERSION = _by_name(Field("question", str), _KEY)
ROW = _by_name(_one_of("role", get_args(RowRole)), Field("version", str))
NEW_ROW = _by_name(Field("label", str), Field("number", _row_number), *ROW.values())
ANSWER = _by_name(_switch("answer"))

# The Layout has these, for one table.
TABLE = _by_name(
    Field("pass_mark", _pass_mark, nothing="", hint="The lowest score that passes, such as 25 or 50%."),
    _one_of("blanks", get_args(Blanks), "Choose zero if skipped, missing if not given."),
    Field(
        "missing",
        lambda text: tuple(split(text, ";" if ";" in text else ",")),
        lambda marks: _joined(marks, ";" if len(marks) > 1 else ","),
        nothing=(NONE,),  # as the option has it
        hint="Codes or words for no score, such as 99; away",
    ),
    _one_of("kind", get_args(Kind), "With markers, each column is a marker."),
    _one_of("attempts", CHOICES["attempts"], "For a student who has several rows."),
    _one_of("orientation", get_args(Orientation), "A long table has a row for each score."),
    Field(
        "header",
        _whole(0),
        lambda row: label(row or None),
        nothing=0,
        hint="The row of the headings, or none.",
    ),
    Field("area", _area, hint="The cells of the table, with its headings."),
)
# The Options have these, for the whole workbook.
WORKBOOK = _by_name(
    Field("by", str, hint="A column, such as the class; sheet, to compare the sheets; or none."),
    Field(
        "subscales",
        _subscales,
        lambda parts: _joined((f"{name} = {_joined(items, ',')}" for name, items in parts), ";"),
        hint="More reports, on some items: Algebra = Q1, Q4; Geometry = Q5:Q9",
    ),
    _one_of("model", CHOICES["model"], "The item response model."),
    replace(
        _one_of("decimal", CHOICES["decimal"], "A point or a comma, for numbers stored as text."), choices=()
    ),
    Field("confidence", _confidence, hint="The level of the intervals."),
    Field("n_resamples", _whole(2, MAX_RESAMPLES), hint="For the intervals."),
    Field("seed", _whole(0), hint="The same seed gives the same intervals."),
)
SUBJECT = _by_name(
    Field("sheet", str, hint="If you rename the sheet of scores, type its new name here."),
    _switch("only", "Whether to leave the other sheets alone."),
)

# The fields of a line, by the first word of its key.
FIELDS = {
    "answer": ANSWER,
    "column": COLUMN,
    "version": VERSION,
    "row": ROW,
    "new row": NEW_ROW,
    "choice": TABLE | WORKBOOK | SUBJECT,
}
