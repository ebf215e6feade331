"""Cuts a sheet into a region for each table, and finds each region's header."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Ints
from alphasheet.reading import words
from alphasheet.reading.grid import EMPTY, LETTER, MARK, NUMBER, RATING, SAMPLE, SPOILT, TEXT, Grid
from alphasheet.reading.systems import is_known_as

TOP_ROWS = 30  # how far down titles and export details may push the header
LABEL_COLUMNS = 3  # how far right numbers and ids may push the names
_MOST = 0.6  # of the columns, for a row to be headings or a full header
MOSTLY_DIFFERENT = 0.7  # of a column's entries, for it to list names
_UNDER_A_HEADER = 3  # rows of figures, such as maxima and weights, that may stand among the headings
_FEWEST_NUMBERED = 3  # items, for a row that counts 1, 2, 3 beside names to be their header
_SURELY_NUMBERED = 6  # no student scores 1, 2, 3, 4, 5, 6
_RISING_IS_USUAL = 1 / 3  # of the rows, with scores that rise from left to right
_FAR_ABOVE = 10  # times any score, as years and ids are
_HEADS_THE_NAMES = words.PERSON | words.ID | words.NUMBERING | words.ITEM


@dataclass(frozen=True)
class Region:
    """One table with what stands around it. `headings` are all its rows of them, the header among them."""

    grid: Grid
    header: int | None
    headings: tuple[int, ...] = ()

    @property
    def start(self) -> int:
        return max(self.headings, default=-1) + 1

    @property
    def title(self) -> str | None:
        """The first line of the last run of lone texts above the header."""
        grid, top = self.grid, self.start if self.header is None else self.header
        filled = grid.kinds[:top] != EMPTY
        lone = np.flatnonzero((filled.sum(axis=1) == 1) & (grid.kinds[:top, :2] == TEXT).any(axis=1))
        if not len(lone):
            return None
        first = lone[np.flatnonzero(np.diff(grid.rows[lone], prepend=-2) != 1)[-1]]
        text = grid.text(first, int(filled[first].argmax()))
        return " ".join(text.split()) if any(map(str.isalpha, text)) else None


def regions(grid: Grid) -> Iterator[Region]:
    """From the top left on."""
    grid = grid.trimmed()
    if grid.height < 2 or grid.width < 2:
        return
    if len(own_headers(grid)):
        yield Region(grid, None)
    elif cuts := _cuts_between_neighbours(grid.take(slice(SAMPLE))):
        for left, right in itertools.pairwise([0, *cuts, grid.width]):
            yield from regions(grid.take(columns=slice(left, right)))
    elif cuts := (rows := _Headings(grid)).cuts():
        for top, bottom in itertools.pairwise([0, *cuts, grid.height]):
            yield from regions(grid.take(slice(top, bottom)))
    else:
        yield rows.region()


def whole(grid: Grid) -> Region:
    """The cells as one table."""
    return _Headings(grid).region()


def own_headers(grid: Grid) -> Ints:
    """The rows of headings, where every student's row has one above it, and they differ."""
    first = int(np.argmax(np.count_nonzero(grid.kinds[:TOP_ROWS] == TEXT, axis=1) > 2))
    headers = np.flatnonzero(grid.codes[:-1, 0] == grid.codes[first, 0])
    if len(headers) > 2 and (np.diff(headers) == 2).all() and grid.kinds[first, 0] == TEXT:
        differ = (grid.codes[headers] != grid.codes[first]).any(axis=0)
        worded, scored = grid.kinds[headers][:, differ] == TEXT, grid.kinds[headers + 1][:, differ] == NUMBER
        if 2 * (worded & scored).sum() > np.count_nonzero(grid.codes[headers + 1][:, differ]):
            return headers
    return headers[:0]


def _is_filler(text: str) -> bool:
    return is_known_as("filler", text)


def _heads_the_names(text: str) -> bool:
    plain = len(text) > 1 and not any(map(str.isdigit, text))
    return plain and words.only(text, _HEADS_THE_NAMES, words.BESIDE_PERSON)


def _cuts_between_neighbours(grid: Grid) -> list[int]:
    """The columns where another table begins. An empty column alone may be just a spacer."""
    gaps = np.flatnonzero(np.diff(grid.columns) > 1) + 1
    cuts = [
        left
        for left, right in itertools.pairwise([*gaps.tolist(), grid.width])
        if grid.counts[NUMBER:TEXT, :left].any() and _stands_alone(grid, left, right)
    ]
    corner = next((i for i in range(min(grid.height, TOP_ROWS)) if _heads_the_names(grid.text(i, 0))), None)
    if cuts or corner is None:
        return cuts
    # With no gap between them, a second table shows by the heading of its names.
    again = np.flatnonzero(grid.codes[corner] == grid.codes[corner, 0]).tolist()
    other_students = np.mean(grid.codes == grid.codes[:, :1], axis=0) < 0.5
    return [j for j in again if j >= LABEL_COLUMNS and other_students[j] and _lists_names(grid, j)]


def _stands_alone(grid: Grid, left: int, right: int) -> bool:
    """Whether these columns have labels of their own, or headings beside the neighbour's scores."""
    part = grid.take(columns=slice(left, right)).trimmed()
    if part.height < 2:
        return False
    first = int(np.searchsorted(grid.rows, part.rows[0]))
    numbered_names = part.width > 1 and _lists_names(part, 1) and part.distinct[0] >= part.height - 1
    ends_early = 2 * part.height < grid.height and part.rows[-1] - part.rows[0] < part.height
    beside_scores = first > _UNDER_A_HEADER and np.mean(grid.kinds[first, :left] == NUMBER) > 0.5
    own_heading = part.codes[0, 0] == grid.codes[first, 0] or beside_scores or (ends_early and part.width > 1)
    return _lists_names(part, 0) or bool(numbered_names or (part.kinds[0, 0] == TEXT and own_heading))


def _lists_names(grid: Grid, j: int) -> bool:
    different = len(set(grid.codes[grid.kinds[:, j] >= LETTER, j].tolist()))
    return different > 2 and different >= MOSTLY_DIFFERENT * (grid.kinds[:, j:] != EMPTY).any(axis=1).sum()


class _Headings:
    """Tells headings from data: a heading has text where its column has scores.

    In the columns of scores, a row's `fits` are its cells that could be scores, and its `misfits` the rest.
    """

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.enough = int(
            np.clip(grid.scored.sum(), 1, 2)
        )  # cells to judge a row by: two, if it can have two
        kinds = grid.kinds[:, grid.scored]
        misfit = (kinds == TEXT) | ((kinds >= RATING) & grid.numeric[grid.scored])
        has_one_number = (grid.counts[NUMBER] == 1) & (grid.counts[RATING] > _UNDER_A_HEADER)
        misfit |= (kinds == NUMBER) & has_one_number[grid.scored]  # as a heading 3.1 over answer words
        self.misfits = np.count_nonzero(misfit, axis=1)
        self.fits = np.count_nonzero((kinds >= MARK) & ~misfit, axis=1)
        self.after_gap = np.diff(grid.rows, prepend=grid.rows[0] - 2) > 1
        self.top = self._top_headings()

    def _is_wordy(self, i: int) -> bool:
        """Whether it has more words than scores. One word across a row, such as "away", is a student's."""
        different = len(set(self.grid.codes[i, self.grid.scored].tolist()) - {0})
        spoilt = np.count_nonzero(self.grid.kinds[i] == SPOILT) if self.misfits[i] else 0
        wordy = self.misfits[i] + spoilt >= max(self.enough, self.fits[i] - spoilt)
        return bool(wordy and different >= self.enough)

    def _opens_with_a_heading(self, i: int) -> bool:
        """Such as "Name" or "Student ID", and not a word that the rows below have too, as "no" may be."""
        grid = self.grid
        worded = np.flatnonzero(grid.kinds[i, :LABEL_COLUMNS] >= RATING)
        if not len(worded) or np.count_nonzero(grid.kinds[i]) < 2 or i + 1 == grid.height:
            return False
        j = int(worded[0])
        if grid.codes[i, j] == grid.codes[i + 1, j] or not _heads_the_names(grid.text(i, j)):
            return False
        is_an_answer = np.count_nonzero((grid.codes[1:SAMPLE] == grid.codes[i, j]).any(axis=0)) > 1
        return not (is_an_answer and grid.numeric.sum() < 2)

    def _numbers_the_items(self, i: int) -> bool:
        """Whether a row of numbers is a header, and not a student who happens to have scored so."""
        grid = self.grid
        at = np.flatnonzero(grid.scored & (grid.kinds[i] == NUMBER))
        if len(at) < 2 or i + 1 == grid.height:
            return False
        row = grid.take([i], at).values[0]
        below = grid.take(slice(i + 1, i + SAMPLE), at).values
        highest = np.fmax.reduce(below, axis=0)
        if len(below) > _UNDER_A_HEADER and (row > _FAR_ABOVE * (abs(highest) + 1)).all():
            return len(set(row.tolist())) == len(row)
        steps = np.diff(row)
        if (steps <= 0).any():  # the numbers may start again in each part, as in 1, 2, 3, 1, 2
            in_parts = (row == 1).sum() > 1 and ((steps == 1) | (row[1:] == 1)).all() and row.max() > 2
            return bool(in_parts and not grid.codes[i, 0])
        if self.misfits[i] > 1:  # it has headings in words as well
            return True
        if np.mean((np.diff(below, axis=1) > 0).all(axis=1)) > _RISING_IS_USUAL:
            return False
        has_names = not grid.scored.all()
        if has_names and not grid.codes[i, ~grid.scored].any():  # but this row has none
            return True
        if row[0] in (0, 1) and (steps == 1).all():
            beside_names = has_names and len(row) >= _FEWEST_NUMBERED and len(below) > _SURELY_NUMBERED
            passes_the_scores = (row > highest + 1).sum() > 1
            return bool(beside_names or len(row) >= _SURELY_NUMBERED or passes_the_scores)
        return (has_names or self.misfits[i] > 0) and len(row) >= _SURELY_NUMBERED

    def _top_headings(self) -> list[int]:
        """The rows of headings before the scores begin."""
        found: list[int] = []
        n_scored = self.grid.scored.sum()
        n_data = 0  # rows of scores so far
        has_header = False  # a row of headings over most of the columns, unlike a title
        for i in range(min(self.grid.height - 1, TOP_ROWS)):
            is_a_frames_header = self.grid.rows[i] < 0
            if self._is_heading(i, has_header, n_data > 0) or is_a_frames_header:
                found.append(i)
                has_header |= self.misfits[i] + self.fits[i] > _MOST * n_scored
            elif self.fits[i] >= max(self.enough, n_scored / 2):
                n_data += 1
            if n_data > _UNDER_A_HEADER or (n_data > 1 and self.after_gap[i + 1]):
                break
        return found

    def _is_heading(self, i: int, after_header: bool, after_data: bool) -> bool:
        if after_header and not self.fits[i] and any(map(_is_filler, self.grid.row_texts(i))):
            return True
        if after_header and after_data:
            return self._is_wordy(i) and self.misfits[i] > _MOST * self.grid.scored.sum()
        if self._is_wordy(i):
            return True
        if after_header and self.fits[i]:
            return self._opens_with_a_heading(i) and self._numbers_the_items(i)
        is_first = not (after_header or after_data)
        return self._opens_with_a_heading(i) or (is_first and self._numbers_the_items(i))

    def cuts(self) -> list[int]:
        """The rows where another table begins, with its titles."""
        grid = self.grid
        is_data = (self.fits >= self.enough) & (self.fits > self.misfits)
        after_break = self.after_gap | np.roll(self.fits == 0, 1)
        may_be_header = (self.misfits >= self.enough) & (self.misfits >= self.fits)
        repeats_header = np.zeros(grid.height, bool)
        if self.top:
            repeats_header = grid.repeats(max(self.top, key=self._merit))
            numbered = after_break & is_data  # as a header of 1, 2, 3 would be
            may_be_header |= numbered & (np.cumsum(numbered) <= SAMPLE)
        cuts = []
        start = max(self.top, default=0)
        for i in np.flatnonzero(may_be_header).tolist():
            before = np.flatnonzero(is_data[start + 1 : i]) + start + 1
            if len(before) < 2 or np.count_nonzero(is_data[i + 1 : i + TOP_ROWS]) < 2:
                continue
            if after_break[i] or any(words.has(grid.text(i - 1, j), words.TOTAL) for j in range(2)):
                begins = self._opens_with_a_heading(i) or self._is_wordy(i)
            else:  # the same header again only begins another page
                begins = self._opens_with_a_heading(i) and not repeats_header[i]
            if begins:
                cuts.append(int(before[-1]) + 1)
                start = i
        return cuts

    def region(self) -> Region:
        grid = self.grid
        if self.top:
            return Region(grid, max(self.top, key=self._merit), tuple(self.top))
        filled = np.count_nonzero(grid.kinds[:TOP_ROWS], axis=1)
        first = int(np.argmax(filled > max(1, _MOST * filled.max())))
        worded = grid.codes[first, grid.kinds[first] >= RATING]
        recur = 2 * np.isin(worded, grid.codes[first + 1 : SAMPLE]).sum() > len(worded)
        if grid.scored.sum() < 2 and not (self.fits[first] or recur):  # the answers are all text
            return Region(grid, first, (first,))
        titles = (self.fits[:TOP_ROWS] == 0) & (filled == 1)
        return Region(grid, None, tuple(range(int(titles.argmin()))))

    def _merit(self, i: int) -> tuple[int, int]:
        """A header tells the most columns apart. Of two such rows, it heads the names, and comes first."""
        wide = self.grid.scored if self.grid.scored.sum() > 1 else np.ones(self.grid.width, bool)
        named = self.grid.codes[i, wide & (self.grid.kinds[i] != EMPTY)].tolist()
        heads = self._opens_with_a_heading(i)
        if _is_filler(self.grid.text(i, 0)):
            return 0, 0
        return len(named) + len(set(named)) + LABEL_COLUMNS * heads, heads * int(self.misfits[i])


def column_names(region: Region) -> tuple[list[str], list[str]]:
    """Each column's name, and the heading that spans it and its neighbours, as a merged cell does."""
    grid, header = region.grid, region.header
    if header is None:
        return [""] * grid.width, [""] * grid.width
    names = ["" if _is_filler(name) else name for name in grid.row_texts(header)]
    spans = [""] * grid.width
    for i in (header - 1, header + 1):
        adjoins = 0 <= i < grid.height and abs(grid.rows[i] - grid.rows[header]) == 1
        if not adjoins or (grid.kinds[i] == LETTER).sum() > 2 or (grid.kinds[i] == NUMBER).any():
            continue
        texts, filled = grid.row_texts(i), np.flatnonzero(grid.kinds[i] != EMPTY).tolist()
        spans_columns = i < header and len(filled) > 1 and filled[-1] > 1  # unlike "Class:" and "9B"
        if i in region.headings or spans_columns:
            for j, end in zip(filled, [*filled[1:], grid.width], strict=False):
                if i < header and names[j]:
                    end = next((at for at in range(j, end) if not names[at]), end)
                    spans[j:end] = [texts[j] if end > j + 1 else ""] * (end - j)
                names[j] = names[j] or texts[j]
    with_spans = [f"{span} {name}".strip() for span, name in zip(spans, names, strict=True)]
    return with_spans if _has_repeats(names) and not _has_repeats(with_spans) else names, spans


def _has_repeats(names: list[str]) -> bool:
    filled = list(filter(None, names))
    return len(set(filled)) < len(filled)
