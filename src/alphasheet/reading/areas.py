"""Rectangles of cells, and the cells that a formula reads."""

import re
from dataclasses import dataclass

from alphasheet.errors import AlphasheetError
from alphasheet.reading.cells import address

_LAST_ROW, _LAST_COLUMN = 2**31, 2**20  # a text file may be larger than a sheet
_CORNER = r"\$?([A-Z]{1,3})?\$?([1-9]\d{0,8})?"
_CELL = r"(\$?)([A-Z]{1,3})(\$?)(\d+)"
_REFERENCE = re.compile(rf"(?<![\w!:$.]){_CELL}(?::{_CELL})?(?![\w(!])")
_QUOTED = re.compile(r"\"[^\"]*\"|'[^']*'")


@dataclass(frozen=True)
class Area:
    """A rectangle of cells, counted from 0, both ends included."""

    top: int
    left: int
    bottom: int
    right: int

    def __str__(self) -> str:
        return f"{address(self.top, self.left)}:{address(self.bottom, self.right)}"

    def joined(self, other: "Area") -> "Area":
        """The smallest that holds both."""
        top, left = min(self.top, other.top), min(self.left, other.left)
        return Area(top, left, max(self.bottom, other.bottom), max(self.right, other.right))

    @classmethod
    def parse(cls, text: str) -> "Area":
        """From "B2:F30", "B:F" or "2:30".

        >>> print(Area.parse("$f$30:b2"))
        B2:F30
        """
        match = re.fullmatch(f"{_CORNER}:{_CORNER}", text.upper().replace(" ", ""))
        if not match or not (match[1] or match[2]) or not (match[3] or match[4]):
            raise AlphasheetError(f'"{text}" is not a range of cells. Write it like B2:F30.')
        top, bottom = sorted((int(match[2] or 1) - 1, int(match[4] or _LAST_ROW) - 1))
        left, right = sorted(
            (column_number(match[1] or "A"), column_number(match[3]) if match[3] else _LAST_COLUMN)
        )
        return cls(top, left, bottom, right)


def areas(text: str) -> list[Area]:
    """From a selection such as "B2:F30,H2:H30"."""
    return [Area.parse(part) for part in text.split(",")]


@dataclass(frozen=True)
class Formula:
    """A formula as it was written in the cell at `row` and `column`. Cells filled from that one share it."""

    text: str
    row: int
    column: int

    def reads(self, row: int, column: int) -> list[Area]:
        """The areas of its own sheet that the formula reads when it stands in this cell."""

        def moved(fix_column: str, letters: str, fix_row: str, digits: str) -> tuple[int, int]:
            return (
                int(digits) - 1 + (0 if fix_row else row - self.row),
                column_number(letters) + (0 if fix_column else column - self.column),
            )

        return [
            Area(*moved(*parts[:4]), *moved(*(parts[4:] if parts[5] else parts[:4])))
            for parts in _REFERENCE.findall(_QUOTED.sub("", self.text))
        ]


def column_number(letters: str) -> int:
    """A is 0."""
    number = 0
    for letter in letters:
        number = number * 26 + ord(letter) - 64
    return number - 1


def column_letters(number: int) -> str:
    return address(0, number)[:-1]
