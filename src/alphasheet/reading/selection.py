"""What in a selected range is plainly no score: the header, names and ids, and totals beside or below.

Someone chose these cells, so only what the labels and the numbers both show is left out. Finding the tables
in a whole file is the job of `gradebook.layout`.
"""

import itertools
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.reading.cells import CellRule, is_error_value, label, tidy

Cells = Any  # one column: a sequence of cells, or an array of numbers

_PEOPLE = "student|pupil|case|candidate|participant|respondent|person|subject|schüler|élève|alumno|leerling"
_CASE = re.compile(
    rf"(?:{_PEOPLE})s?|(?:[^\W\d]+[ _])*(?:id|no|nr|num|number|name|nom|naam|nombre|nome)\.?"
    rf"|(?:{_PEOPLE}|user)(?:id|name)|#|unnamed: 0"
)
_FORM = re.compile(r"booklet|version")
_TOTAL = re.compile(r"tota|sum|somm|gesamt|score|points|average|mean|moyenne|media|schnitt|percent|%")
_WHOLE_CLASS = re.compile(
    r"(?:class |overall )?(?:totals?|sum|average|avg|mean|median|sd|variance|max(?:imum)?|min(?:imum)?)"
    r"(?: (?:points|score|marks))?[.:]?|points possible|out of"
)
_ENOUGH_FOR_IDS = 10


def _is_word(cell: object) -> bool:
    """Whether a cell can only be a label. An error value, or a number in doubt, is a score gone wrong."""
    if isinstance(cell, str):
        return CellRule(".").read(cell) is None and not is_error_value(cell)
    return hasattr(cell, "isoformat") and bool(label(cell))


def holds_names(cells: Cells) -> bool:
    """Whether most of a column's first entries are words, and not just a slip among scores."""
    if isinstance(cells, np.ndarray):
        return False
    entries = list(itertools.islice((cell for cell in cells if label(cell)), 50))
    return 2 * sum(map(_is_word, entries)) > len(entries)


def _all_differ(cells: Cells) -> bool:
    entries = [text for text in map(label, cells[:200]) if text]
    return len(set(entries)) == len(entries)


def _numbers(cells: Cells) -> Floats:
    values = CellRule().read_column(list(cells[:200])).values
    numbers: Floats = values[values == values]
    return numbers


def _count_name_columns(columns: Sequence[Cells]) -> int:
    """The columns of names on the left, with any empty columns, or one of ids, before each."""
    count, ids_met = 0, False
    for j, column in enumerate(columns):
        if holds_names(column):
            count, ids_met = j + 1, False
        elif any(map(label, column)):
            if ids_met or not _all_differ(column):
                break
            ids_met = True
    return count if count < len(columns) else 0


def count_label_columns(header: Sequence[str], columns: Sequence[Cells]) -> int:
    """The columns on the left that say who a student is. One that is headed like the items never is."""
    count = _count_name_columns(columns)
    while count < len(columns) - 1 and _holds_ids(header, columns, count):
        count += 1
    stems = [re.sub(r"\d+", "1", tidy(name)) for name in header]
    return next((j for j in range(count) if "1" in stems[j] and stems[j] in stems[count:]), count)


def _holds_ids(header: Sequence[str], columns: Sequence[Cells], j: int) -> bool:
    """Known by its header; or, under a header row, by whole numbers that count up or are off the scale."""
    name = tidy(header[j])
    if _FORM.fullmatch(name) or (_CASE.fullmatch(name) and (name.endswith("id") or _all_differ(columns[j]))):
        return True
    if not any(header) or len(columns[j]) < _ENOUGH_FOR_IDS or not _all_differ(columns[j]):
        return False
    ids = _numbers(columns[j])
    if len(ids) < _ENOUGH_FOR_IDS or (ids % 1).any():
        return False
    return bool((np.diff(ids) == 1).all() or ids.min() > max(100, 10 * _highest(columns[j + 1 :])))


def _highest(columns: Sequence[Cells]) -> float:
    return float(max(_numbers(column).max(initial=0) for column in columns))


def find_header(columns: Sequence[Cells]) -> tuple[int, list[str]]:
    """The first row of scores, and the item names above it. Titles and empty rows may come before those."""
    skip = _count_name_columns([column[1:] for column in columns])
    for i, row in enumerate(zip(*columns, strict=True)):
        filled = [cell for cell in row if label(cell)]
        if not filled or (len(filled) == 1 < len(row) and _is_word(filled[0])):
            continue
        words = sum(map(_is_word, row[skip:]))
        titled = any(_CASE.fullmatch(tidy(label(cell))) for cell in row[: max(skip, 1)])
        below = [column[i + 1 : i + 201] for column in columns]
        if words > len(_numbers(row[skip:])) or titled or _numbers_the_items(row, below, skip):
            return i + 1, [label(cell) for cell in row]
        break
    return 0, [""] * len(columns)


def _numbers_the_items(row: Sequence[object], below: Sequence[Cells], skip: int) -> bool:
    """Whether a row of rising numbers is a header, and not a first student who happens to have scored so."""
    numbers = _numbers(row[skip:])
    if len(numbers) < 2 or len(below[0]) < 2 or (np.diff(numbers) <= 0).any():
        return False
    if skip and not any(map(label, row[:skip])):
        return True
    if len(numbers) < 4 or not np.array_equal(numbers, np.arange(1, len(numbers) + 1)):
        return False
    next_rises_too = (np.diff(_numbers([column[0] for column in below[skip:]])) == 1).all()
    return bool(skip and not next_rises_too) or len(numbers) > _highest(below[skip:]) + 1


def rows_on_the_class(cases: Sequence[str], values: Floats) -> list[int]:
    """Of the first and last rows, those labelled as totals, averages or maxima, and a last row of sums."""
    n = len(values)
    ends = sorted({*range(min(n, 3)), *range(max(n - 8, 0), n)})
    rows = [i for i in ends if _WHOLE_CLASS.fullmatch(tidy(cases[i]))]
    if (
        not rows
        and n > 4
        and values.shape[1] > 1
        and (values[-1] > np.fmax.reduce(values[:-1], axis=0)).all()
    ):
        return [n - 1] if np.allclose(values[-1], np.nansum(values[:-1], axis=0), rtol=1e-9, atol=0) else []
    return rows


def total_columns(names: Sequence[str], values: Floats) -> list[int]:
    """The columns that are headed as a total, mean or percentage, and are one of the other columns."""
    headed = [j for j, name in enumerate(names) if _TOTAL.search(tidy(name))]
    if not headed or len(names) - len(headed) < 2:
        return []
    first = np.delete(values[:200], headed, axis=1)
    sums = np.nansum(first, axis=1)
    means = sums / np.maximum(np.count_nonzero(first == first, axis=1), 1)
    return [
        j for j in headed if _proportional(values[:200, j], sums) or _proportional(values[:200, j], means)
    ]


def _proportional(column: Floats, figures: Floats) -> bool:
    """To within the rounding of a mean to one decimal."""
    column, figures = column[column == column], figures[column == column]
    if len(column) < 3 or not figures.sum() or not np.ptp(column):
        return False
    return bool(np.abs(column - figures * (column.sum() / figures.sum())).max() <= 0.04 * np.ptp(column))
