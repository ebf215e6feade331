"""What every file is read as: sheets of cell values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from alphasheet.reading.areas import Formula

FileKind = Literal["xlsx", "xlsm", "xlsb", "xls", "ods", "text", "html", "spss", "stata"]

NOT_A_GRADEBOOK = "The file is not a workbook or a table of text. Save the scores as .xlsx or CSV."


@dataclass(frozen=True)
class Variable:
    """What an SPSS or Stata file says of a column."""

    label: str
    values: Mapping[float, str]  # the value labels, but for those of missing codes
    missing: tuple[float, ...]  # the declared missing codes that were met; their cells are None


@dataclass(frozen=True, eq=False)
class Sheet:
    """Cell values from A1. Rows may differ in length.

    A cell is None, a number, a truth value, a date or time, or text. An error is its text ("#DIV/0!"), and
    so is a formula with no stored result ("=B2+C2"). Every cell of a text file is text as typed, or None.
    """

    name: str | None  # None for a file that has no sheets
    rows: Sequence[Sequence[object]]
    hidden: bool = False
    mark: str | None = None  # from `own_sheets`, when alphasheet wrote the sheet
    formulas: Mapping[tuple[int, int], Formula] = field(default_factory=dict)  # by row and column, from 0
    variables: Mapping[int, Variable] = field(default_factory=dict)  # by column; row 0 has their names
    very_hidden: bool = False  # hidden so that only a macro can show it


@dataclass(frozen=True)
class Book:
    kind: FileKind
    sheets: list[Sheet]
    encoding: str | None = None  # in which a text file was read
