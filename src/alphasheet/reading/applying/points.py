"""Gives points to a column's cells as its entry in the Layout says: by a key, by words, or as they stand."""

import re
from collections.abc import Sequence

import numpy as np

from alphasheet.arrays import Bools, Floats
from alphasheet.reading.cells import label, tidy
from alphasheet.reading.grid import LETTER, MARK, NUMBER, SPOILT, TEXT, Grid
from alphasheet.reading.layout import ColumnLayout, Worth
from alphasheet.reading.ratings import is_no_answer
from alphasheet.reading.words import item_number

_EITHER = re.compile(r" ?(?:/|\|| or | oder | ou ) ?", re.IGNORECASE)
_SCANNED = re.compile(r"[A-Z]+|[^\d]|\*+|mult\w*|\w+ [a-h]")  # letters, or a scanner's sign for a double mark


def option(cell: object) -> str:
    """An answer as it is compared. Several letters count in any order.

    >>> [option(cell) for cell in ("(b)", "c, a", 2.0, "Paris")]
    ['B', 'AC', '2', 'paris']
    """
    text = tidy(label(cell))
    if re.fullmatch(r"\(?\w[.)]*", text):
        return text.strip("().").upper()
    if re.fullmatch(r"-?\d+[.,]0+", text):
        return re.split("[.,]", text)[0]
    if re.fullmatch(r"[a-h](?:[,;+ ]*[a-h])+", text):
        letters = re.findall(r"\w", text)
        if len(set(letters)) == len(letters):  # else it is a word, such as "added"
            return "".join(sorted(letters)).upper()
    return text


def accepted(key: str, given: Sequence[str] = ()) -> list[str]:
    """The answers that a key allows: both of "A/C", but not the 1 of "1/2" where that was an answer."""
    parts = [option(part) for part in _EITHER.split(key)]
    return parts if all(len(part) == 1 for part in parts) and option(key) not in given else [option(key)]


def is_question(asked: str, name: str) -> bool:
    """Whether a version's order means this item, by its name or its number."""
    return tidy(asked) == tidy(name) or item_number(asked) == item_number(name)


def points(
    grid: Grid, j: int, column: ColumnLayout, versions: Sequence[str] | None = None
) -> tuple[Floats, Bools]:
    """Each row's points, and whether its cell cannot be read. `versions` says which each student sat."""
    if column.has_key:
        return _by_key(grid, j, column, versions)
    if column.words:
        return _by_words(grid, j, column.words)
    values = grid.lexicon.values[grid.codes[:, j]]
    if column.missing:
        values[np.isin(values, column.missing)] = np.nan
    return values, grid.kinds[:, j] >= SPOILT


def _by_words(grid: Grid, j: int, words: Worth) -> tuple[Floats, Bools]:
    codes, at = np.unique(grid.codes[:, j], return_inverse=True)
    worth = {tidy(word): value for word, value in (*words, *grid.lexicon.rule.worth)}
    texts = [tidy(label(grid.lexicon.cells[code])) for code in codes.tolist()]
    known = np.array([worth.get(text, np.nan) for text in texts])
    is_answer = (grid.lexicon.kinds[codes] > MARK) & ~np.array(list(map(is_no_answer, texts)), bool)
    return known[at], (np.isnan(known) & is_answer)[at]


def _by_key(grid: Grid, j: int, column: ColumnLayout, versions: Sequence[str] | None) -> tuple[Floats, Bools]:
    keys = {option(each.name): each.key for each in column.versions or () if each.key}
    codes, at = np.unique(grid.codes[:, j], return_inverse=True)
    cells, kinds = [grid.lexicon.cells[code] for code in codes.tolist()], grid.lexicon.kinds[codes]
    given = list(map(option, cells))
    unanswered = (kinds <= MARK) | np.isin(grid.lexicon.values[codes], column.missing or ())
    # "AB" is two options, and no mark of absence, where the student's other answers are letters.
    letters = set("".join(each for each in given if len(each) == 1) + "AB")
    are_options = (kinds == MARK) & [bool(each) and set(each) <= letters for each in given]
    blank = unanswered[at]
    if are_options.any():
        blank &= ~(are_options[at] & (grid.kinds == LETTER).any(axis=1))

    worth_if_right = 1.0 if column.highest is None else column.highest

    def marked(key: str) -> Floats:
        right = np.isin(given, accepted(key, given))
        return np.where(right[at], worth_if_right, np.where(blank, np.nan, 0.0))

    values = marked(column.key) if column.key else np.full(grid.height, np.nan)
    if keys and versions:
        sat = np.array(list(map(option, versions)))
        for name, key in keys.items():
            values = np.where(sat == name, marked(key), values)
    stray = kinds == SPOILT
    if grid.counts[LETTER, j] > grid.counts[TEXT, j] + grid.counts[NUMBER, j]:
        stray |= ~unanswered & ~np.array([bool(_SCANNED.fullmatch(each)) for each in given])
    return values, stray[at]
