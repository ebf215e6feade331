"""Gives points to a column's cells as its entry in the Layout says: by a key, by words, or as they stand."""

import re
from collections.abc import Sequence

import numpy as np

from alphasheet.arrays import Bools, Floats
from alphasheet.reading.cells import label, tidy
from alphasheet.reading.grid import LETTER, MARK, NUMBER, SPOILT, TEXT, Grid
from alphasheet.reading.layout import Column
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
    if re.fullmatch(r"[a-h](?:[,;+ ]*[a-h])+", text) and len(set(letters := re.findall(r"\w", text))) == len(
        letters
    ):
        return "".join(sorted(letters)).upper()
    return text


def accepted(key: str, given: Sequence[str] = ()) -> list[str]:
    """The answers that a key allows: both of "A/C", but not the 1 of "1/2" where that was an answer."""
    parts = [option(part) for part in _EITHER.split(key)]
    return parts if all(len(part) == 1 for part in parts) and option(key) not in given else [option(key)]


def is_question(asked: str, name: str) -> bool:
    """Whether a version's order means this item, by its name or its number."""
    return tidy(asked) == tidy(name) or item_number(asked) == item_number(name)


def points(grid: Grid, j: int, column: Column, versions: Sequence[str] | None = None) -> tuple[Floats, Bools]:
    """Each row's points, and whether its cell cannot be read. `versions` says which each student sat."""
    keys = {option(each.name): each.key for each in column.versions or () if each.key}
    if not (keys or column.key or column.words):
        values = grid.lexicon.values[grid.codes[:, j]]
        values[np.isin(values, column.missing or ())] = np.nan
        return values, grid.kinds[:, j] >= SPOILT
    codes, at = np.unique(grid.codes[:, j], return_inverse=True)
    cells, kinds = [grid.lexicon.cells[code] for code in codes.tolist()], grid.lexicon.kinds[codes]
    if column.words and not (keys or column.key):
        worth = {tidy(word): value for word, value in (*column.words, *grid.lexicon.rule.worth)}
        texts = [tidy(label(cell)) for cell in cells]
        known = np.array([worth.get(text, np.nan) for text in texts])
        unknown = np.isnan(known) & (kinds > MARK) & ~np.array(list(map(is_no_answer, texts)))
        return known[at], unknown[at]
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
