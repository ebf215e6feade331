"""A sheet's cells as a matrix of codes. Each distinct cell is read once, and the rest is array work."""

import itertools
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.limits import check_extent
from alphasheet.reading.areas import Area, column_letters
from alphasheet.reading.cells import CellRule, address, is_spoilt, label, tidy
from alphasheet.reading.layout import Layout
from alphasheet.reading.ratings import INITIALS, Rating, numbered, rating
from alphasheet.reading.sheets import Sheet

# The kinds of cell. A MARK stands for no score, as "abs" does. SPOILT was meant as a score and cannot be
# read. A RATING is an answer word. The order matters: from NUMBER on a cell is an entry, from RATING on text.
EMPTY, MARK, NUMBER, SPOILT, RATING, LETTER, TEXT = range(7)
Codes = NDArray[np.int32]
Kinds = NDArray[np.int8]
Index = Ints | Bools | Sequence[int] | slice
ALL = slice(None)

SAMPLE = 300  # rows enough to judge a column by
_MANY_TEXTS = 500  # beyond this, only the texts that recur are looked up as answer words
_RECURS = 3  # cells, for a text to count as an answer that was offered
_NAMED_OPTION = re.compile(r"(?:option|choice) [a-h]", re.IGNORECASE)
_LETTER_WITH_BRACKETS = len("(a).")
_SMALL_WHOLE_NUMBERS = 1_000


@dataclass(frozen=True, eq=False)
class Lexicon:
    """The distinct cells of a sheet, by code. Code 0 is the empty cell."""

    cells: list[object]
    values: Floats
    kinds: Kinds
    ratings: dict[int, Rating]
    rule: CellRule

    @classmethod
    def of(cls, cells: list[object], codes: Codes, rule: CellRule) -> "Lexicon":
        read = rule.read_all(cells)
        values = np.array(read, dtype=float)
        kinds, others = np.full(len(cells), NUMBER, np.int8), np.flatnonzero(np.isnan(values)).tolist()
        kinds[others] = [_kind_of(cells[code], is_missing=read[code] is not None) for code in others]
        lexicon = cls(cells, values, kinds, {}, rule)
        counts = np.bincount(codes.ravel("K"), minlength=len(cells))
        lexicon._read_initials(counts)
        lexicon._read_answer_words(codes, counts)
        return lexicon

    def _read_initials(self, counts: Ints) -> None:
        """Y and N, or SD to SA, where the sheet's letters are just those."""
        short = {
            code: tidy(cell)
            for code in np.flatnonzero(self.kinds >= LETTER).tolist()
            if isinstance(cell := self.cells[code], str) and len(cell) <= _LETTER_WITH_BRACKETS
        }
        common = {text for code, text in short.items() if counts[code] > _RECURS and len(text) == 1}
        for telling, meanings in INITIALS:
            if common and common <= meanings.keys() and telling <= set(short.values()):
                for code, text in short.items():
                    if text in meanings:
                        self.ratings[code], self.kinds[code] = meanings[text], RATING

    def _read_answer_words(self, codes: Codes, counts: Ints) -> None:
        texts = np.flatnonzero(self.kinds == TEXT)
        if len(texts) > _MANY_TEXTS:  # names and times fill columns of their own, where little recurs
            recurring = np.mean(counts[codes[:SAMPLE]] >= _RECURS, axis=0) > 0.5
            elsewhere = np.bincount(codes[:, ~recurring].ravel("K"), minlength=len(counts))
            texts = texts[counts[texts] > elsewhere[texts]]
        for code in texts.tolist():
            if not isinstance(cell := self.cells[code], str):
                continue
            if found := rating(cell):
                self.ratings[code], self.kinds[code] = found, RATING
            elif parts := numbered(cell):
                number, has_known_words = parts
                if has_known_words or (counts[code] >= _RECURS and (codes == code).any(axis=0).sum() > 1):
                    self.values[code], self.kinds[code] = number, NUMBER


def _kind_of(cell: object, is_missing: bool) -> int:
    """For a cell that is no number."""
    if is_missing:
        return MARK if tidy(label(cell)) else EMPTY
    if is_spoilt(cell):
        return SPOILT
    return LETTER if _is_letter(cell) else TEXT


def _is_letter(cell: object) -> bool:
    if not isinstance(cell, str):
        return False
    if len(cell) > _LETTER_WITH_BRACKETS:
        return _NAMED_OPTION.fullmatch(cell) is not None
    text = tidy(cell).strip("().")
    return len(text) == 1 and text != text.upper()


@dataclass(frozen=True, eq=False)
class Grid:
    """Some cells of a sheet. `rows` and `columns` say where they are: when `turned`, the other way round."""

    sheet: Sheet
    lexicon: Lexicon
    codes: Codes
    rows: Ints
    columns: Ints
    turned: bool = False
    origins: Ints | None = None  # rows × columns × 2: each cell's place, if it was gathered from elsewhere
    locate: Callable[[int, int], str] | None = None  # names a place, for cells that are in no sheet

    @classmethod
    def of(cls, sheet: Sheet) -> "Grid":
        """The sheet's cells, without the empty rows and columns."""
        rows = sheet.rows
        at = [i for i, row in enumerate(rows) if row and row.count(None) < len(row)]
        rows = [rows[i] for i in at]
        check_extent(0, max((len(row) - row.count(None) for row in rows[:SAMPLE]), default=0))
        code_of: dict[object, int] = dict.fromkeys(itertools.chain([None], *rows), 0)
        code_of.update(zip(list(code_of), itertools.count()))
        lengths = np.fromiter(map(len, rows), np.intp, len(rows))
        flat = np.fromiter(map(code_of.__getitem__, itertools.chain(*rows)), np.int32, lengths.sum())
        codes, columns = _as_matrix(flat, lengths)
        lexicon = Lexicon.of(list(code_of), codes, CellRule.for_columns([list(code_of)]))
        return cls(sheet, lexicon, codes, np.array(at, np.intp), columns).trimmed()

    @classmethod
    def of_columns(cls, header: Sequence[str], columns: Sequence[Any]) -> "Grid":
        """From a DataFrame's columns, each an array of floats or a list. The header is row −1."""
        code_of: dict[object, int] = {None: 0}
        codes = np.empty((len(columns[0]) + 1, len(columns)), np.int32, order="F")
        for j, column in enumerate(columns):
            cells, at = _distinct(column) if isinstance(column, np.ndarray) else (column, ALL)
            found = [code_of.setdefault(cell, len(code_of)) for cell in (header[j] or None, *cells)]
            codes[0, j], codes[1:, j] = found[0], np.array(found[1:], np.int32)[at]
        lexicon = Lexicon.of(list(code_of), codes, CellRule.for_columns([list(code_of)]))
        return cls(Sheet(None, []), lexicon, codes, np.arange(len(codes)) - 1, np.arange(len(columns)))

    @cached_property
    def kinds(self) -> Kinds:
        return self.lexicon.kinds[self.codes]

    @cached_property
    def values(self) -> Floats:
        return self.lexicon.values[self.codes]

    @cached_property
    def counts(self) -> Ints:
        """Kinds × columns: how many cells of each kind each column has."""
        return np.array(
            [(self.kinds == kind).sum(axis=0, dtype=np.int32) for kind in range(TEXT + 1)], np.intp
        )

    @cached_property
    def entries(self) -> Ints:
        """How many cells of each column hold more than a mark for no score."""
        return np.asarray(self.counts[NUMBER:].sum(axis=0))

    @cached_property
    def scored(self) -> Bools:
        """The columns that hold more scores or answers than text."""
        return np.asarray(self.counts[NUMBER:TEXT].sum(axis=0) >= np.maximum(self.counts[TEXT], 1))

    @cached_property
    def numeric(self) -> Bools:
        """The columns that hold more numbers than words."""
        return np.asarray(2 * (self.counts[NUMBER] + self.counts[SPOILT]) > self.entries)

    def is_mostly(self, kind: int, j: int) -> bool:
        """Whether more than half of a column's entries are of this kind."""
        return bool(2 * self.counts[kind, j] > self.entries[j])

    @cached_property
    def distinct(self) -> Ints:
        """How many different entries each column has."""
        ordered = np.sort(np.where(self.kinds > MARK, self.codes, 0), axis=0)
        return np.asarray(np.count_nonzero(np.diff(ordered, axis=0, prepend=0), axis=0))

    @cached_property
    def sample(self) -> "Grid":
        """Enough rows to judge the columns by, spread evenly."""
        if self.height <= SAMPLE:
            return self
        return self.take(np.linspace(0, self.height - 1, SAMPLE).astype(np.intp))

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.columns)

    def take(self, rows: Index = ALL, columns: Index = ALL) -> "Grid":
        origins = None if self.origins is None else self.origins[rows][:, columns]
        codes = self.codes[rows][:, columns]
        return replace(
            self, codes=codes, rows=self.rows[rows], columns=self.columns[columns], origins=origins
        )

    def trimmed(self) -> "Grid":
        filled = self.kinds != EMPTY
        rows, columns = filled.any(axis=1), filled.any(axis=0)
        return self if rows.all() and columns.all() else self.take(rows, columns)

    def transposed(self) -> "Grid":
        return replace(self, codes=self.codes.T, rows=self.columns, columns=self.rows, turned=not self.turned)

    def within(self, area: Area) -> "Grid":
        rows, columns = self.covered(area)
        return self if rows.all() and columns.all() else self.take(rows, columns)

    def covered(self, *areas: Area) -> tuple[Bools, Bools]:
        """Which of the rows, and which of the columns, have a cell in these areas of the sheet."""
        rows, columns = np.zeros(self.height, bool), np.zeros(self.width, bool)
        for area in areas:
            spans = [(area.top, area.bottom), (area.left, area.right)]
            (top, bottom), (left, right) = spans[::-1] if self.turned else spans
            rows |= (top <= self.rows) & (self.rows <= bottom)
            columns |= (left <= self.columns) & (self.columns <= right)
        return rows, columns

    @property
    def extent(self) -> Area:
        return Area(*self.place(0, 0), *self.place(-1, -1))

    def read_as(self, layout: Layout) -> "Grid":
        """The same cells with the layout's missing marks, words and decimal mark."""
        rule = CellRule(
            layout.decimal or self.lexicon.rule.decimal,
            frozenset(map(tidy, layout.missing or ())),
            tuple((tidy(word), points) for word, points in layout.words or ()),
        )
        if rule == self.lexicon.rule:
            return self
        return replace(self, lexicon=Lexicon.of(self.lexicon.cells, self.codes, rule))

    def cell(self, i: int, j: int) -> object:
        return self.lexicon.cells[self.codes[i, j]]

    def text(self, i: int, j: int) -> str:
        return label(self.cell(i, j))

    def texts(self, j: int, rows: Index = ALL) -> list[str]:
        codes = self.codes[rows, j].tolist()
        labels = {code: label(self.lexicon.cells[code]) for code in set(codes)}
        return [labels[code] for code in codes]

    def row_texts(self, i: int) -> list[str]:
        return [label(self.lexicon.cells[code]) for code in self.codes[i].tolist()]

    def answers(self, j: int) -> list[str]:
        """The different entries of a column."""
        codes = np.unique(self.codes[:, j])
        return [label(self.lexicon.cells[code]) for code in codes[self.lexicon.kinds[codes] > MARK].tolist()]

    def repeats(self, i: int) -> Bools:
        """The rows that have the texts of this one, as a header has at the top of each page."""
        worded = self.kinds[i] >= RATING
        return np.asarray((self.codes[:, worded] == self.codes[i, worded]).all(axis=1) & worded.any())

    def alike(self, columns: Sequence[int]) -> Ints:
        """A number for each row, in order of first appearance, shared by rows that read the same there."""
        numbers = np.zeros(self.height, np.intp)
        for j in columns:
            codes, at = np.unique(self.codes[:, j], return_inverse=True)
            known: dict[str, int] = {}
            texts = (tidy(label(self.lexicon.cells[code])) for code in codes.tolist())
            same = np.array([known.setdefault(text, len(known)) for text in texts])
            numbers, _ = in_order_met(numbers * len(known) + same[at])
        return numbers

    def place(self, i: int, j: int) -> tuple[int, int]:
        """The cell's row and column in the sheet."""
        row, column = (self.rows[i], self.columns[j]) if self.origins is None else self.origins[i, j]
        return (int(column), int(row)) if self.turned else (int(row), int(column))

    def address(self, i: int, j: int) -> str:
        place = self.place(i, j)
        return self.locate(*place) if self.locate else address(*place, self.sheet.name)

    def span(self, first: int, last: int) -> str:
        """The address of these columns and those between them."""
        corners = address(*self.place(0, first), self.sheet.name), address(*self.place(-1, last))
        return ":".join(corners)

    def row_name(self, i: int) -> str:
        return line_name(int(self.rows[i]), not self.turned)

    def column_name(self, j: int) -> str:
        return line_name(int(self.columns[j]), self.turned)

    def formula_reads(self, i: int, j: int) -> list[tuple[Bools, Bools]]:
        """For each area that the cell's formula reads, which of this grid's rows and columns it covers."""
        place = self.place(i, j)
        formula = self.sheet.formulas.get(place)
        return list(map(self.covered, formula.reads(*place))) if formula else []


def in_order_met(labels: np.ndarray) -> tuple[Ints, Ints]:
    """A number for each label, in order of first appearance, and where each number first appears."""
    _, firsts, numbers = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[numbers], np.sort(firsts)


def line_name(number: int, is_row: bool) -> str:
    return f"row {number + 1}" if is_row else f"column {column_letters(number)}"


def _distinct(column: Floats) -> tuple[list[float | None], Ints]:
    """A column's different numbers, and which each cell holds. Small whole numbers need no sorting."""
    shifted = np.fmax(column + 1, 0)  # 0 for a blank
    if shifted.max(initial=0) <= _SMALL_WHOLE_NUMBERS and not (column <= -1).any():
        at = shifted.astype(np.intp)
        if (at == shifted).all():
            return [None, *map(float, range(at.max(initial=0)))], at
    numbers, at = np.unique(column, return_inverse=True)
    return [None if math.isnan(number) else number for number in numbers.tolist()], at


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
    check_extent(len(lengths), int(used.sum()))
    codes = np.zeros((len(lengths), int(used.sum())), np.int32)
    codes[i, np.cumsum(used)[j] - 1] = flat[at]
    return codes, np.flatnonzero(used)
