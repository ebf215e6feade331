"""Cuts a sheet into blocks, one for each table, and finds each block's header."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Bools
from alphasheet.reading.rules import words
from alphasheet.reading.rules.grid import EMPTY, LETTER, MARK, NUMBER, RATING, SPOILT, TEXT, Grid

_HEADS_THE_NAMES = words.PERSON | words.ID | words.NUMBERING | words.ITEM
_TOP_ROWS = 30  # how far down titles and export details may push the header
_SAMPLE = 200


@dataclass(frozen=True)
class Block:
    """One table with what stands around it. The rows before `start` are titles and headings."""

    grid: Grid
    header: int | None
    start: int

    @property
    def title(self) -> str | None:
        """The first line of the last run of lone texts above the header."""
        grid, top = self.grid, self.start if self.header is None else self.header
        filled = grid.kinds[:top] != EMPTY
        lone = np.flatnonzero((filled.sum(axis=1) == 1) & (grid.kinds[:top, :2] == TEXT).any(axis=1))
        if not len(lone):
            return None
        first = lone[np.flatnonzero(np.diff(grid.rows[lone], prepend=-2) > 1)[-1]]
        text = grid.text(first, int(filled[first].argmax()))
        return " ".join(text.split()) if any(map(str.isalpha, text)) else None


def find_blocks(grid: Grid, whole: bool = False) -> Iterator[Block]:
    """The blocks from the top left on. `whole` says that there is only one."""
    grid = grid.trimmed()
    if grid.height < 2 or grid.width < 2:
        return
    if not whole and (cuts := _cuts_between_neighbours(grid)):
        for left, right in itertools.pairwise([0, *cuts, grid.width]):
            yield from find_blocks(grid.take(columns=slice(left, right)))
        return
    rows = _Rows(grid)
    if not whole and (cuts := rows.cuts()):
        for top, bottom in itertools.pairwise([0, *cuts, grid.height]):
            yield from find_blocks(grid.take(slice(top, bottom)))
    else:
        yield rows.block()


def score_columns(grid: Grid) -> Bools:
    """The columns that hold more scores or answers than text."""
    return np.asarray(grid.counts[NUMBER:TEXT].sum(axis=0) >= np.maximum(grid.counts[TEXT], 1))


def _cuts_between_neighbours(grid: Grid) -> list[int]:
    """The columns where another table begins. An empty column alone may be just a spacer."""
    gaps = np.flatnonzero(np.diff(grid.columns) > 1) + 1
    top = grid.take(slice(_SAMPLE))
    cuts = [
        left
        for left, right in itertools.pairwise([*gaps.tolist(), grid.width])
        if top.counts[NUMBER:TEXT, :left].any() and _stands_alone(top, left, right)
    ]
    if cuts:
        return cuts
    # With no gap: the first two headings come again, over other students.
    for i in range(min(top.height, 5)):
        if top.kinds[i, 0] == TEXT and top.width > 5 and words.only(top.text(i, 0), _HEADS_THE_NAMES):
            again = np.flatnonzero(top.codes[i] == top.codes[i, 0])[1:].tolist()
            return [
                j
                for j in again
                if j > 2 and np.mean(top.codes[:, j] == top.codes[:, 0]) < 0.5 and _lists_names(top, j)
            ]
    return []


def _stands_alone(grid: Grid, left: int, right: int) -> bool:
    """Whether these columns have labels of their own, or a header beside the neighbour's scores."""
    part = grid.take(columns=slice(left, right)).trimmed()
    if part.height < 2:
        return False
    if _lists_names(part, 0) or (
        part.width > 1 and _lists_names(part, 1) and len(set(part.codes[:, 0])) >= part.height - 1
    ):
        return True
    first = int(np.searchsorted(grid.rows, part.rows[0]))
    if part.kinds[0, 0] != TEXT:
        return False
    return bool(
        part.codes[0, 0] == grid.codes[first, 0]
        or (grid.kinds[first, :left] == NUMBER).mean()
        > 0.5
        > (grid.kinds[:first, :left] == NUMBER).any(axis=1).all()
    )


def _lists_names(grid: Grid, j: int) -> bool:
    codes = grid.codes[grid.kinds[:, j] >= LETTER, j]
    return len(set(codes.tolist())) >= max(
        3, 0.7 * np.count_nonzero((grid.kinds != EMPTY)[:, j:].any(axis=1))
    )


class _Rows:
    """Tells headings from data: a heading has text where its column has scores."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.scored = score_columns(grid)
        kinds = grid.kinds[:, self.scored]
        counts = grid.counts[:, self.scored]
        numeric = counts[NUMBER] + counts[SPOILT] > counts[RATING] + counts[LETTER]
        misfit = (kinds == TEXT) | ((kinds >= RATING) & numeric)
        self.misfits = np.count_nonzero(misfit, axis=1)
        self.fits = np.count_nonzero((kinds >= MARK) & ~misfit, axis=1)
        self.after_gap = np.diff(grid.rows, prepend=-2) > 1
        self.heading = np.zeros(grid.height, bool)
        self._find_headings()
        self.data = (self.fits > 0) & ~self.heading

    def _find_headings(self) -> None:
        grid, n_scored = self.grid, int(self.scored.sum())
        wordy = (self.misfits >= min(2, max(n_scored, 1))) & (self.misfits >= self.fits)
        opens = self.after_gap | np.roll(wordy | (self.fits == 0), 1)
        for i in np.flatnonzero(wordy & (opens | (self.misfits >= 0.6 * n_scored)))[: 50 * _SAMPLE].tolist():
            self.heading[i] = i < _TOP_ROWS or n_scored > 1
            entries = [code for code in grid.codes[i, self.scored].tolist() if code]
            fewest = min(2, n_scored) if self.after_gap[i] else max(min(2, n_scored), len(entries) / 2)
            if self.fits[:i].any() and len(set(entries)) < fewest:
                self.heading[i] = False  # one word across a student's row, or grades under columns of marks
        n_data = 0
        for i in range(min(grid.height - 1, _TOP_ROWS)):
            if not self.heading[i]:
                headed = (self.heading[:i] & (self.misfits[:i] + self.fits[:i] > 0.6 * n_scored)).any()
                self.heading[i] = self._heads_the_names(i) or (not headed and self._numbers_the_items(i))
            n_data += not self.heading[i] and self.fits[i] > max(1, n_scored / 2)
            if n_data > 2:
                break
        for i in np.flatnonzero(opens & (self.fits > 1) & ~self.heading)[:_SAMPLE].tolist():
            self.heading[i] = self._heads_the_names(i)
        for i in np.flatnonzero(self.heading & (self.fits > self.misfits))[:3].tolist():
            self.heading |= (grid.codes == grid.codes[i]).all(axis=1) & (grid.kinds[i] == TEXT).any()

    def _heads_the_names(self, i: int) -> bool:
        grid = self.grid
        texts = [grid.text(i, j) for j in np.flatnonzero(grid.kinds[i, :3] >= RATING).tolist()]
        return (
            bool(texts)
            and self.fits[i] + self.misfits[i] > 1
            and all(
                words.only(text, _HEADS_THE_NAMES, words.BESIDE_PERSON)
                and not any(map(str.isdigit, text))
                and len(text) > 1
                for text in texts[:1]
            )
            and not (grid.codes[i + 1 : i + 2, 0] == grid.codes[i, 0]).any() | (i + 1 == grid.height)
        )

    def _numbers_the_items(self, i: int) -> bool:
        """Whether a row of rising numbers is a header, and not the first of many such rows of scores."""
        at = np.flatnonzero(self.scored & (self.grid.kinds[i] == NUMBER))
        if len(at) < 2:
            return False
        below = self.grid.take(slice(i + 1, i + _SAMPLE), at).values
        row = self.grid.lexicon.values[self.grid.codes[i, at]]
        highest = np.fmax.reduce(below, axis=0)
        if (
            len(below) > 3
            and len(set(row.tolist())) == len(row)
            and (row > 3 * np.fmax.reduce(highest) + 20).all()
        ):
            return True  # years, or the ids of students in columns
        usual = self.misfits[i] < 2 and np.mean((np.diff(below, axis=1) > 0).all(axis=1)) > 0.4
        if usual or (np.diff(row) <= 0).any():
            return False
        counts_up = row[0] in (0, 1) and (np.diff(row) == 1).all()
        named = not self.scored.all()
        if self.misfits[i] or np.isnan(highest).all():
            return len(row) > 2 or bool(counts_up)
        if counts_up:
            return (
                len(row) >= (3 if named and len(below) > 4 else 6)
                or (len(below) > 4 and (row > highest).sum() > 1)
                or (named and not self.grid.codes[i, ~self.scored].any())
            )
        return named and len(row) > 5

    def _groups(self) -> list[tuple[int, int]]:
        """Each run of headings that has data under it, as its first and last row."""
        solid = np.cumsum(self.data & (self.fits >= min(2, self.scored.sum())))
        groups: list[tuple[int, int]] = []
        for i in np.flatnonzero(self.heading).tolist():
            if solid[i] == solid[-1] and (
                (groups and solid[i] > solid[groups[-1][1]] + 1) or (not groups and solid[i] > 1)
            ):
                break  # a footer
            close = (
                groups
                and not self.after_gap[groups[-1][0] + 1 : i + 1].any()
                and not self._heads_the_names(i)
            )
            if groups and solid[i] - solid[groups[-1][1]] < (4 if close else 2):
                groups[-1] = (groups[-1][0], i)
            elif not (groups and self._repeats(i, *groups[-1])):
                groups.append((i, i))
        return groups

    def _repeats(self, i: int, first: int, last: int) -> bool:
        """Whether a header is only repeated, as at the top of a page."""
        grid = self.grid
        same = (grid.codes[first : last + 1] == grid.codes[i]).all(axis=1).any()
        closed = any(words.has(grid.text(i - 1, j), words.TOTAL) for j in range(min(2, grid.width)))
        return bool(same and self.data[i - 1] and not self.after_gap[i] and not closed)

    def cuts(self) -> list[int]:
        """The rows where another table begins, with its titles."""
        firsts = [first for first, _ in self._groups()]
        if firsts and np.count_nonzero(self.data[: firsts[0]] & (self.fits[: firsts[0]] > 1)) < 4:
            firsts.pop(0)
        return [int(np.flatnonzero(self.data[:first])[-1]) + 1 for first in firsts]

    def block(self) -> Block:
        grid, groups = self.grid, self._groups()
        if not groups:
            filled = np.count_nonzero(grid.kinds[:_TOP_ROWS] != EMPTY, axis=1)
            first = int(np.argmax(filled > max(1, 0.6 * filled.max())))
            if self.scored.sum() < 2 and not self.fits[first]:
                return Block(grid, first, first + 1)
            return Block(grid, None, int(self.data.argmax()))
        first, last = groups[0]
        header = max((i for i in range(first, last + 1) if self.heading[i]), key=self._merit)
        early = np.flatnonzero(self.data[header:last] & (self.fits[header:last] > 1))
        start = header + int(early[0]) if len(early) else last + 1
        while start < grid.height - 1 and not self.data[start] and self.misfits[start]:
            start += 1
        return Block(grid, header, start)

    def _merit(self, i: int) -> tuple[int, int]:
        """A header names the most columns. Of two such rows, it heads the names, and in words."""
        wide = self.scored if self.scored.sum() > 1 else np.ones(self.grid.width, bool)
        named = self.grid.codes[i, wide & (self.grid.kinds[i] != EMPTY)].tolist()
        heads = self._heads_the_names(i)
        return len(named) + len(set(named)) + 3 * heads, heads * (1 + int(self.misfits[i]))
