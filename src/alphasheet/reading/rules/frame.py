"""A table's students and its columns, with the record of what has been left out."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.reading.cells import points_possible, tidy
from alphasheet.reading.rules.blocks import Block
from alphasheet.reading.rules.grid import EMPTY, NUMBER, TEXT, Grid
from alphasheet.reading.rules.numbers import spread_evenly
from alphasheet.reading.rules.roll import MAXIMUM
from alphasheet.reading.rules.rows import Rows
from alphasheet.reading.rules.systems import stated_maximum

# Why a column is left out. Each completes "Left out as ...".
ABOUT = "facts about the students"
WORKED_OUT = "totals, or other figures worked out from the scores"
ANSWERS = "answers or details that stand beside the scores"
WORDS = "text"
NO_SCORES = "having no scores"
UNLIKE = "unlike the items and unrelated to them (--items overrides this)"
ASKED = "asked"


@dataclass(eq=False)
class Frame:
    """`grid` has a row per student. Every list has an entry per column."""

    grid: Grid
    names: list[str]  # the header's text, or "" where it has none
    headings: list[list[str]]  # the other texts above the scores
    maxima: Floats
    left_out: dict[int, str] = field(default_factory=dict)
    scored: dict[int, Floats] = field(default_factory=dict)  # columns whose answers have been given points

    @classmethod
    def of(cls, block: Block, rows: Rows) -> "Frame":
        grid, header = block.grid, block.header
        columns = range(grid.width)
        names = [""] * grid.width if header is None else [grid.text(header, j) for j in columns]
        near = [] if header is None else [i for i in range(max(header - 1, 0), block.start) if i != header]
        near = [i for i in near if np.count_nonzero(grid.kinds[i] != EMPTY) > 1][:4]
        headings = [[grid.text(i, j) for i in near if grid.kinds[i, j] == TEXT] for j in columns]
        for j in columns:
            if not names[j] and headings[j]:  # a cell merged over two rows of headings
                names[j] = headings[j][0]
        frame = cls(grid.take(rows.students), names, headings, np.full(grid.width, np.nan))
        for j in columns:
            stated = [grid.values[i, j] for i in rows.of_kind(MAXIMUM) if grid.kinds[i, j] == NUMBER]
            headings[j] += [
                grid.text(i, j) for i in rows.of_kind(MAXIMUM) if grid.kinds[i, j] == TEXT and i not in near
            ]
            stated += [stated_maximum(text) for text in (names[j], *headings[j])]
            frame.maxima[j] = next((each for each in stated if each), np.nan)
        return frame

    @cached_property
    def sample(self) -> Grid:
        """Enough of the students who have any entry to judge the columns by."""
        grid = self.grid
        if grid.height <= len(at := spread_evenly(grid.height)):
            return grid
        return grid.take(at)

    @cached_property
    def stems(self) -> list[str | None]:
        """What stands before the number in each name: "q" for Q1 and Q2b."""
        return [match[1] if (match := re.match(r"(\D*?)\W*\d", tidy(name))) else None for name in self.names]

    def in_series(self, j: int) -> bool:
        """Whether the column is one of several that are named alike and numbered."""
        return self.stems[j] is not None and self._series[self.stems[j]] > 1

    @cached_property
    def _series(self) -> Counter[str | None]:
        return Counter(self.stems)

    def remaining(self) -> list[int]:
        return [j for j in range(self.grid.width) if j not in self.left_out]

    def leave_out(self, columns: list[int], reason: str) -> None:
        for j in columns:
            self.left_out.setdefault(j, reason)

    def sampled_values(self, columns: list[int]) -> Floats:
        values = self.sample.values[:, columns]
        for at, j in enumerate(columns):
            if j in self.scored:
                values[:, at] = self.scored[j][spread_evenly(self.grid.height)]
        return values

    def possible_in_cells(self, j: int) -> float | None:
        """The 2 of a column whose cells all read like "1.00 / 2"."""
        cells = self.grid.lexicon.cells
        found = {points_possible(cells[code]) for code in set(self.sample.codes[:20, j].tolist())} - {None}
        return found.pop() if len(found) == 1 else None
