"""Whether a table has its students in rows or in columns."""

import re
from collections.abc import Sequence
from typing import Literal

import numpy as np

from alphasheet.reading import words
from alphasheet.reading.grid import EMPTY, NUMBER, TEXT, Grid
from alphasheet.reading.naming import series_of
from alphasheet.reading.proposing.regions import LABEL_COLUMNS, Region

_SUB_QUESTION = re.compile(r"\d{1,2}(?:[.(]? ?[a-z]{1,3}\)?|\.\d)")
_STUDENT_NUMBER = re.compile(r"#?\d{4,}|[a-zA-Z]\w{0,4}\d{5,}|(?i:s|p|r|st|stu|id|vp)[-_ ]?\d+")
_FEW_LABELS = 60  # are enough to tell what they name
_MOST_WORDS_IN_A_NAME = 4
_FEWEST_ACROSS = 12  # students, before the shape of the table counts as a sign

Answer = Literal["yes", "perhaps", "no"]
Named = Literal["items", "people", "series", "full names", "words", "other"]


def what_they_name(labels: Sequence[str]) -> Named:
    """What most of these labels look like. "Full names" and "words" may be those of topics as well."""

    def is_item(text: str) -> bool:
        numbered = any(map(str.isdigit, text)) and words.has(text, words.ITEM)
        return numbered or bool(_SUB_QUESTION.fullmatch(text)) or text.endswith("?")

    def is_person(text: str) -> bool:
        own = "@" in text or _STUDENT_NUMBER.fullmatch(text) or ("," in text and is_name(text, 2))
        return bool(own) or (words.has(text, words.PERSON) and len(text.split()) <= 2)

    signs: dict[Named, int] = {
        "items": sum(map(is_item, labels)),
        "people": sum(map(is_person, labels)),
        "series": sum(each is not None and bool(each.stem) for each in series_of(labels)),
        "full names": sum(is_name(text, 2) and not words.has(text, words.ITEM) for text in labels),
        "words": sum(is_name(text, 1) for text in labels),
    }
    return next((named for named, count in signs.items() if 2 * count > len(labels)), "other")


def is_name(text: str, fewest_words: int) -> bool:
    parts = text.split()
    if not fewest_words <= len(parts) <= _MOST_WORDS_IN_A_NAME or any(map(str.isdigit, text)):
        return False
    return not (parts[0][0].islower() or parts[-1][0].islower())


def lies_on_its_side(region: Region) -> Answer:
    """Whether the headings are more like students, and the labels down the side more like items."""
    if region.header is None:
        return "no"
    under = [i for i in region.headings if i > region.header]  # names may stand under their numbers
    if under and _heads_students(region, under[0]) == "yes":
        return "yes"
    return _heads_students(region, region.header)


def _heads_students(region: Region, header: int) -> Answer:
    grid, body = region.grid, slice(header + 1, header + 1 + _FEW_LABELS)
    wordy = [j for j in range(min(LABEL_COLUMNS, grid.width)) if not grid.scored[j]]
    side = next((j for j in wordy if _are_distinct(grid.texts(j, body))), 0)
    corner = grid.text(header, side)
    down = list(filter(None, grid.texts(side, body)))
    headed = [grid.text(header, j) for j in np.flatnonzero(grid.scored)[:_FEW_LABELS].tolist() if j != side]
    across = list(filter(None, headed))
    if len(across) < 3 or len(down) < 2:
        return "no"
    if not _are_distinct(across) or not (_are_distinct(down) or grid.scored[side]):
        return "no"
    rows, columns = what_they_name(down), what_they_name(across)
    if columns == "items" or rows == "people":
        return "no"
    wide = grid.scored.sum() > grid.height - region.start
    very_wide = grid.scored.sum() >= max(_FEWEST_ACROSS, 2 * (grid.height - region.start))
    people = columns in ("people", "full names")
    if words.only(corner, words.ITEM, words.NUMBERING) and (people or wide or rows == "items"):
        return "yes"
    if grid.scored[side]:  # nothing labels the rows
        are_topics = any(words.has(text, words.WORK | words.SCORE | words.FACT) for text in across)
        if people and very_wide:
            return "yes"
        may_be_items = are_topics or (not wide and all(series_of(across)))  # as P1 and P2 are
        return "perhaps" if people and not (may_be_items or wordy) else "no"
    if rows == "items" and (people or wide):
        return "yes"
    if rows == "full names":
        return "no"
    if wide and people:
        return "yes" if rows == "series" or not words.has(corner, words.PERSON) else "perhaps"
    return "perhaps" if very_wide and columns == "words" else "no"


def _are_distinct(labels: Sequence[str]) -> bool:
    """But for a few namesakes and gaps."""
    return 3 * len(set(labels) - {""}) > 2 * len(labels)


def turned(region: Region) -> Grid:
    """The table with its rows as columns, without the titles above it."""
    grid = region.grid
    keep = np.count_nonzero(grid.kinds != EMPTY, axis=1) > 1
    above, header = slice(region.header or 0), grid.kinds[region.header or 0]
    heads_the_rest = ((grid.kinds[above] == TEXT) & (header == EMPTY)).sum(axis=1) > 1
    keep[above] = heads_the_rest | (np.mean(np.isin(grid.kinds[above], (NUMBER, TEXT)), axis=1) > 0.5)
    return grid.take(keep).transposed()
