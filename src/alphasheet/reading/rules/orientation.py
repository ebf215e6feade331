"""Whether a table has its students in rows or in columns."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from alphasheet.reading.rules import words
from alphasheet.reading.rules.blocks import Block, score_columns
from alphasheet.reading.rules.grid import EMPTY, NUMBER, TEXT, Grid

_SUB_QUESTION = re.compile(r"\d{1,2}(?:[.(]? ?[a-z]{1,3}\)?|\.\d)")
_STUDENT_NUMBER = re.compile(r"[#a-zA-Z]?\d{4,}")
_SUBJECT_CODE = re.compile(r"(?:s|p|r|st|stu|id|vp)[-_ ]?\d+", re.IGNORECASE)
_SAMPLE = 60


def has_items_in_rows(block: Block) -> bool:
    if block.header is None:
        return False
    grid = block.grid
    rows = range(block.header, min(block.header + 3, grid.height))
    return any(
        _names_students(block, i) for i in rows if i < block.start or (grid.kinds[i] == TEXT).mean() > 0.8
    )


def _names_students(block: Block, header: int) -> bool:
    """Whether this row of headings is more like students, and the labels down the side more like items."""
    grid = block.grid
    scored = score_columns(grid)
    body = slice(max(block.start, header + 1), block.start + _SAMPLE)
    sides = (0, 1, 2, *([] if words.has(grid.text(header, 0), words.ITEM) else [grid.width - 1]))
    wordy = [j for j in sides if j < grid.width and not scored[j]]
    side = next((j for j in wordy if _are_distinct(grid.texts(j, body))), wordy[0] if wordy else 0)
    across = [grid.text(header, j) for j in np.flatnonzero(scored)[:_SAMPLE].tolist() if j != side]
    across = [text for text in across if text]
    down = [text for text in grid.texts(side, body) if text]
    if (
        len(across) < 3
        or len(down) < 2
        or not (_are_distinct(down) or scored.all())
        or not _are_distinct(across)
    ):
        return False
    corner = grid.text(header, side)
    lean = _like_items(down) - _like_people(down) + _like_people(across) - _like_items(across)
    if words.only(corner, words.ITEM, words.NUMBERING):
        lean += 1
    elif words.only(corner, words.PERSON | words.ID, words.BESIDE_PERSON | words.NUMBERING):
        lean -= 0.3  # it may head the row of names as well as the column
    elif scored[side]:
        return bool(scored.sum() > max(11, 2 * len(down)) and _like_people(across) > 0.55)
    wide = scored.sum() > grid.height - block.start
    lean -= 0.7 * np.mean([bool(_SUBJECT_CODE.fullmatch(text)) for text in down])
    very_wide = (
        scored.sum() > max(11, 2 * len(down))
        and not words.has(corner, words.PERSON)
        and _like_people(down) < 0.3
    )
    if very_wide and np.mean([_is_name(text, 1) for text in across]) > 0.9:
        lean += 0.7
    elif wide and _numbered_alike(down) > 0.35 and np.mean([_is_name(text, 1) for text in across]) > 0.8:
        lean += 0.5
    elif _like_items(down) > 0.5 and _like_people(across) > 0.55:
        lean += 0.3
    return bool(lean > (0.45 if wide else 0.95))


def _are_distinct(labels: Sequence[str]) -> bool:
    filled = [text for text in labels if text]
    return len(set(filled)) >= max(0.8 * len(filled), 0.5 * len(labels))


def turned(block: Block) -> Grid:
    """The block with its rows as columns, without the titles above it."""
    grid = block.grid
    keep = np.count_nonzero(grid.kinds != EMPTY, axis=1) > 1
    above = np.arange(grid.height) < (block.header or 0)
    keep[above] = np.mean(np.isin(grid.kinds[above], (NUMBER, TEXT)), axis=1) > 0.6
    return grid.take(keep).transposed()


def _like_items(labels: Sequence[str]) -> float:
    def is_item(text: str) -> bool:
        numbered = any(map(str.isdigit, text)) and not _STUDENT_NUMBER.fullmatch(text)
        return (
            (numbered and words.has(text, words.ITEM))
            or bool(_SUB_QUESTION.fullmatch(text))
            or text.endswith("?")
        )

    return sum(map(is_item, labels)) / len(labels)


def _like_people(labels: Sequence[str]) -> float:
    def likeness(text: str) -> float:
        if words.has(text, words.PERSON) or "@" in text or _STUDENT_NUMBER.fullmatch(text):
            return 1
        return (1 if "," in text else 0.6) if _is_name(text, 2) and not words.has(text, words.ITEM) else 0

    return sum(map(likeness, labels)) / len(labels)


def _is_name(text: str, fewest_words: int) -> bool:
    parts = text.split()
    return (
        fewest_words <= len(parts) <= 4
        and not any(map(str.isdigit, text))
        and not (parts[0][0].islower() or parts[-1][0].islower())
    )


def _numbered_alike(labels: Sequence[str]) -> float:
    """The share of the labels that are one word with different numbers, in whatever language."""
    stems = Counter(words.words_of(text)[:1] for text in labels if any(map(str.isdigit, text)))
    return max(stems.values(), default=0) / len(labels)
