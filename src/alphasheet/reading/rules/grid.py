"""A sheet's cells as a matrix of codes. Each distinct cell is read once, and the rest is array work."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.errors import AlphasheetError
from alphasheet.limits import MAX_CELLS
from alphasheet.reading.areas import Area, column_letters
from alphasheet.reading.cells import CellRule, address, is_spoilt, label, tidy
from alphasheet.reading.options import Options
from alphasheet.reading.rules.ratings import GIVEN, INITIALS, Rating, numbered, rating
from alphasheet.reading.sheets import Sheet

# The kinds of cell. SPOILT was meant as a score and cannot be read; RATING is an answer word.
EMPTY, MARK, NUMBER, SPOILT, RATING, LETTER, TEXT = range(7)
Codes = NDArray[np.int32]
Kinds = NDArray[np.int8]
Index = Ints | Bools | Sequence[int] | slice
ALL = slice(None)
_FEW_TEXTS = 2_000


@dataclass(frozen=True, eq=False)
class Lexicon:
    """The distinct cells of a sheet, by code. Code 0 is the empty cell."""

    cells: list[object]
    values: Floats
    kinds: Kinds
    ratings: dict[int, Rating]
    numbered: list[int]  # answers such as "4 - Agree", which only this reader takes for numbers
    rule: CellRule

    @classmethod
    def of(cls, cells: list[object], codes: Codes, options: Options) -> "Lexicon":
        rule = CellRule.for_columns([cells], options.missing)
        rule = replace(rule, decimal=options.decimal or rule.decimal)
        read = rule.read_all(cells)
        values = np.array(read, dtype=float)
        kinds = np.full(len(cells), NUMBER, np.int8)
        for code in np.flatnonzero(np.isnan(values)).tolist():
            cell = cells[code]
            if read[code] is not None:
                kinds[code] = MARK if tidy(label(cell)) else EMPTY
            elif is_spoilt(cell):
                kinds[code] = SPOILT
            else:
                kinds[code] = LETTER if _is_letter(cell) else TEXT
        lexicon = cls(cells, values, kinds, {}, [], rule)
        lexicon._read_answer_words(codes, options.scale)
        return lexicon

    def _read_initials(self, texts: Ints, counts: Ints) -> None:
        """Y and N, or SD to SA, where the sheet's letters are just those."""
        short = {
            code: tidy(cell)
            for code in texts.tolist()
            if isinstance(cell := self.cells[code], str) and len(cell) < 4
        }
        common = {text for code, text in short.items() if counts[code] > 3 and len(text) == 1}
        for telling, meanings in INITIALS:
            if common and common <= meanings.keys() and telling <= set(short.values()):
                for code, text in short.items():
                    if text in meanings:
                        self.ratings[code], self.kinds[code] = meanings[text], RATING

    def _read_answer_words(self, codes: Codes, scale: Sequence[str]) -> None:
        if scale:
            given = {tidy(word): Rating(GIVEN, point) for point, word in enumerate(scale, 1)}
            for code in np.flatnonzero(self.kinds != NUMBER).tolist():
                if found := given.get(tidy(label(self.cells[code]))):
                    self.ratings[code], self.kinds[code] = found, RATING
        texts = np.flatnonzero(self.kinds == TEXT)
        counts = np.bincount(codes.ravel(), minlength=len(self.cells))
        self._read_initials(np.flatnonzero(self.kinds >= LETTER), counts)
        if len(texts) > _FEW_TEXTS:  # names and times are many; answer words share columns with few others
            varied = [len(np.unique(column[:_FEW_TEXTS])) > 50 for column in codes.T]
            plain = np.zeros(len(self.cells), bool)
            plain[codes[:, np.logical_not(varied)]] = True
            texts = texts[plain[texts]]
        for code in texts.tolist():
            if not isinstance(cell := self.cells[code], str):
                continue
            if found := rating(cell):
                self.ratings[code], self.kinds[code] = found, RATING
            elif (parts := numbered(cell)) and (
                parts[1] or (counts[code] > 2 and (codes == code).any(axis=0).sum() > 1)
            ):
                self.values[code], self.kinds[code] = parts[0], NUMBER
                self.numbered.append(code)


def _is_letter(cell: object) -> bool:
    return (
        isinstance(cell, str)
        and len(cell) < 5
        and len(text := tidy(cell).strip("().")) == 1
        and text != text.upper()
    )


@dataclass(frozen=True, eq=False)
class Grid:
    """Some cells of a sheet. `rows` and `columns` say where they are; when `turned`, rows are the sheet's
    columns.
    """

    sheet: Sheet
    lexicon: Lexicon
    codes: Codes
    rows: Ints
    columns: Ints
    turned: bool = False

    @classmethod
    def of(cls, sheet: Sheet, area: Area | None, options: Options) -> "Grid":
        """The sheet's cells within the area, without the empty rows and columns."""
        rows = sheet.rows
        if area:
            rows = [row[area.left : area.right + 1] for row in rows[area.top : area.bottom + 1]]
        at = [i for i, row in enumerate(rows) if row and row.count(None) < len(row)]
        rows = [rows[i] for i in at]
        code_of: dict[object, int] = dict.fromkeys(itertools.chain([None], *rows), 0)
        code_of.update(zip(list(code_of), itertools.count()))
        lengths = np.fromiter(map(len, rows), np.intp, len(rows))
        flat = np.fromiter(map(code_of.__getitem__, itertools.chain(*rows)), np.int32, lengths.sum())
        codes, columns = _as_matrix(flat, lengths)
        top, left = (area.top, area.left) if area else (0, 0)
        lexicon = Lexicon.of(list(code_of), codes, options)
        return cls(sheet, lexicon, codes, np.array(at, np.intp) + top, columns + left).trimmed()

    @cached_property
    def kinds(self) -> Kinds:
        return self.lexicon.kinds[self.codes]

    @cached_property
    def values(self) -> Floats:
        return self.lexicon.values[self.codes]

    @cached_property
    def counts(self) -> Ints:
        """Kinds × columns: how many cells of each kind each column has."""
        if self.height > 100 * self.width > 0:
            return np.column_stack([np.bincount(column, minlength=TEXT + 1) for column in self.kinds.T])
        return np.array([np.count_nonzero(self.kinds == kind, axis=0) for kind in range(TEXT + 1)])

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.columns)

    def take(self, rows: Index = ALL, columns: Index = ALL) -> "Grid":
        return replace(
            self, codes=self.codes[rows][:, columns], rows=self.rows[rows], columns=self.columns[columns]
        )

    def trimmed(self) -> "Grid":
        filled = self.kinds != EMPTY
        rows, columns = filled.any(axis=1), filled.any(axis=0)
        return self if rows.all() and columns.all() else self.take(rows, columns)

    def transposed(self) -> "Grid":
        return replace(self, codes=self.codes.T, rows=self.columns, columns=self.rows, turned=not self.turned)

    def cell(self, i: int, j: int) -> object:
        return self.lexicon.cells[self.codes[i, j]]

    def text(self, i: int, j: int) -> str:
        return label(self.cell(i, j))

    def texts(self, j: int, rows: Index = ALL) -> list[str]:
        codes = self.codes[rows, j].tolist()
        labels = {code: label(self.lexicon.cells[code]) for code in set(codes)}
        return [labels[code] for code in codes]

    def place(self, i: int, j: int) -> tuple[int, int]:
        """The cell's row and column in the sheet."""
        row, column = int(self.rows[i]), int(self.columns[j])
        return (column, row) if self.turned else (row, column)

    def address(self, i: int, j: int) -> str:
        return address(*self.place(i, j), self.sheet.name)

    def row_name(self, i: int) -> str:
        return _line_name(int(self.rows[i]), not self.turned)

    def column_name(self, j: int) -> str:
        return _line_name(int(self.columns[j]), self.turned)

    def formula_reads(self, i: int, j: int) -> list[tuple[Bools, Bools]]:
        """For each area that the cell's formula reads, which of this grid's rows and columns it covers."""
        place = self.place(i, j)
        formula = self.sheet.formulas.get(place)
        covered = []
        for area in formula.reads(*place) if formula else ():
            spans = [(area.top, area.bottom), (area.left, area.right)]
            (top, bottom), (left, right) = spans[::-1] if self.turned else spans
            covered.append(
                ((top <= self.rows) & (self.rows <= bottom), (left <= self.columns) & (self.columns <= right))
            )
        return covered


def _line_name(number: int, is_row: bool) -> str:
    return f"row {number + 1}" if is_row else f"column {column_letters(number)}"


def _as_matrix(flat: Codes, lengths: Ints) -> tuple[Codes, Ints]:
    """Rows of any lengths as a matrix, and the sheet column of each of its columns."""
    width = int(lengths.max(initial=0))
    if len(flat) == len(lengths) * width:
        return flat.reshape(len(lengths), width), np.arange(width)
    at = np.flatnonzero(flat)
    ends = np.cumsum(lengths)
    i = np.searchsorted(ends, at, side="right")
    j = at - (ends - lengths)[i]
    used = np.bincount(j, minlength=width) > 0
    if math.prod(shape := (len(lengths), int(used.sum()))) > 2 * MAX_CELLS:
        raise AlphasheetError(
            f"The cells spread over more than {MAX_CELLS:,}, the limit. Choose a part with --range."
        )
    codes = np.zeros(shape, np.int32)
    codes[i, np.cumsum(used)[j] - 1] = flat[at]
    return codes, np.flatnonzero(used)
