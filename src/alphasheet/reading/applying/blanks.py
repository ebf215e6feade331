"""What each blank is: skipped, not given, unexplained, or part of an absence."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.reading.applying.cells import Cells
from alphasheet.reading.cells import PLAIN_BLANKS, label, tidy
from alphasheet.reading.grid import EMPTY, MARK, NUMBER

_FEWEST_ALIKE = 3  # students with the same items, or as many, before that is more than chance
_MOST_BOOKLETS = 100
_A_PAPER = 1 / 3  # of the items, where the papers have no names: an exam seldom has more than three


class Design(NamedTuple):
    sat: Bools  # the items that each student was given
    is_exact: bool  # after a draw it is known only how many those were, and not which


class Gaps(NamedTuple):
    skipped: Bools
    unexplained: Bools
    absent: Bools  # for each student


def design(given: Bools, booklets: Ints | None = None) -> Design | None:
    """Where the blanks have an exact structure: stated booklets, repeated sets of items, or equal draws.

    >>> design(np.array([[1, 1, 0], [0, 1, 1], [1, 0, 1], [1, 0, 0]], bool)).sat.sum(axis=1).tolist()
    [2, 2, 2, 2]
    >>> design(np.array([[1, 1, 1], [0, 1, 1], [0, 1, 1], [0, 1, 1]], bool)) is None
    True
    """
    counts, n_items = given.sum(axis=1), np.count_nonzero(given.any(axis=0))
    if booklets is not None and np.median(np.bincount(booklets)) >= _FEWEST_ALIKE:
        sets = np.array([given[booklets == each].any(axis=0) for each in range(booklets.max() + 1)])
        if (sets.sum(axis=1)[booklets[counts > 0]] < n_items).any():
            return Design(sets[booklets], is_exact=True)
    most = counts.max(initial=0)
    if most == n_items:
        return None
    n_full = np.count_nonzero(counts == most)
    if n_full == np.count_nonzero(counts) >= _FEWEST_ALIKE:
        return Design(given, is_exact=True)
    if (sat := _repeated_sets(given)) is not None:
        return Design(sat, is_exact=True)
    if n_full < max(_FEWEST_ALIKE, np.count_nonzero(counts) / 2):
        return None
    # Most have the same number. Whoever has fewer is taken to have skipped their first few blanks.
    blank = ~given & given.any(axis=0)
    return Design(given | (blank & (blank.cumsum(axis=1) <= (most - counts)[:, None])), is_exact=False)


def _repeated_sets(given: Bools) -> Bools | None:
    """Each student's set, if all that anyone answered lies within one of a few sets that recur."""
    packed = np.ascontiguousarray(np.packbits(given, axis=1))
    _, firsts, sizes = np.unique(packed.view(f"V{packed.shape[1]}"), return_index=True, return_counts=True)
    sets = given[firsts[sizes >= _FEWEST_ALIKE]]
    if not 1 < len(sets) <= _MOST_BOOKLETS:
        return None
    sets = sets[np.argsort(-sets.sum(axis=1), kind="stable")]
    fits = given.astype(np.float32) @ (~sets).T.astype(np.float32) == 0
    return sets[fits.argmax(axis=1)] if fits.any(axis=1).all() else None


def gaps(cells: Cells, values: Floats) -> Gaps:
    """A mark such as "abs" says that its item was not given. Any other blank is what the Layout says."""
    meaning = cells.layout.blanks
    blank: Bools = np.isnan(values)
    absent = np.zeros(len(values), bool)
    if not blank.any():
        return Gaps(blank, blank, absent)
    given: Bools = ~blank
    is_skip, is_plain = _marks(cells)
    columns = [cells.columns[j] for j in cells.items]
    is_extra = np.array([each.highest == 0 for each in columns])
    blank &= given.any(axis=1, keepdims=True) & given.any(axis=0) & ~is_extra
    is_away: Bools = blank & ~is_plain & ~is_skip
    # The plain blanks on items that the student was given, or may have been.
    unearned: Bools = blank & is_plain & (meaning != "missing")
    counts_as_zero = meaning == "zero"
    if meaning == "design" and (found := design(given, booklets_of(cells))):
        unearned &= found.sat
        counts_as_zero = found.is_exact and any(each.key or each.versions for each in columns)
    papers = defaultdict(list)
    for at, column in enumerate(columns):
        papers[column.paper].append(at)
    for paper in (at for name, at in papers.items() if name):
        missed = np.asarray(
            (unearned[:, paper] | is_away[:, paper]).any(axis=1) & ~given[:, paper].any(axis=1)
        )
        unearned[:, paper] &= ~missed[:, None]
        absent |= missed
    if not any(papers) and is_away.any(axis=1).mean() < 0.5:  # a mark that most have is no absence
        absent = is_away.sum(axis=1) >= max(_FEWEST_ALIKE, _A_PAPER * len(columns))
    if counts_as_zero:
        return Gaps((blank & is_skip) | unearned, np.zeros_like(blank), absent)
    return Gaps(blank & is_skip, unearned, absent)


def booklets_of(cells: Cells) -> Ints | None:
    version = cells.having("version")[:1]
    return cells.grid.alike(version) if version else None


def _marks(cells: Cells) -> tuple[Bools, Bools]:
    """Which cells hold the export's mark for a skipped question, and which say nothing of their reason."""
    lexicon = cells.grid.lexicon
    is_plain = (lexicon.kinds == EMPTY) | (lexicon.kinds == NUMBER)
    is_skip = np.zeros_like(is_plain)
    for code in np.flatnonzero(lexicon.kinds == MARK).tolist():
        mark = tidy(label(lexicon.cells[code]))
        is_skip[code] = mark in (cells.layout.skipped or ())
        is_plain[code] = mark in PLAIN_BLANKS or mark.lstrip("-").replace(".", "", 1).isdigit()
    codes = cells.grid.codes[:, cells.items]
    return is_skip[codes], (is_plain & ~is_skip)[codes]
