"""What the rest of a workbook states: lists of the items, legends of answer words, and grade boundaries."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from alphasheet.errors import AlphasheetError
from alphasheet.limits import MAX_ITEMS
from alphasheet.reading import words
from alphasheet.reading.cells import CellRule, label
from alphasheet.reading.grid import LETTER, Grid
from alphasheet.reading.pass_mark import read_grades
from alphasheet.reading.sheets import Sheet

_LONGEST_LEGEND = 30  # rows
_MOST_DETAILS = 5  # rows, of a list that has the items across; with more, those are students
_FEWEST_GRADES, _MOST_GRADES = 3, 15
_BOUNDARY = words.SCORE | words.SHARE | words.vocabulary("boundary threshold cut cutoff")
_BESIDE_BOUNDARY = words.vocabulary("min minimum lowest lower from ab raw total grade")


@dataclass(frozen=True, eq=False)
class ItemList:
    sheet: Sheet
    items: list[str]
    details: dict[str, list[Any]]  # by the name of a ColumnLayout's field


class Companions:
    """Each kind is looked for once, however many tables the workbook has."""

    def __init__(self, sheets: Sequence[Sheet] = ()) -> None:
        self.sheets = [sheet for sheet in sheets if len(sheet.rows) <= MAX_ITEMS]

    @cached_property
    def item_lists(self) -> list[ItemList]:
        if len(self.sheets) < 2:
            return []
        known = words.KEY_LABEL | words.ITEM | words.STANDARD
        found = []
        for sheet in self.sheets:
            corner = [sheet.name, *(cell for row in sheet.rows[:2] for cell in row[:2])]
            if any(isinstance(text, str) and words.only(text, known, words.NUMBERING) for text in corner):
                grid = Grid.of(sheet)
                ways = [grid, grid.transposed()] if grid.height <= _MOST_DETAILS else [grid]
                found += [ItemList(sheet, way.texts(0), dict(_details(way))) for way in ways if way.width > 1]
        return [each for each in found if each.details]

    @cached_property
    def legends(self) -> list[tuple[Sheet, dict[str, float]]]:
        """A small sheet that lists the answers beside their points."""
        found = []
        for sheet in (each for each in self.sheets if len(each.rows) <= _LONGEST_LEGEND):
            grid = Grid.of(sheet)
            numeric = np.flatnonzero(grid.numeric).tolist()
            headed = [
                j for j in numeric if any(words.has(text, words.SCORE | {"value"}) for text in grid.texts(j))
            ]
            if len(with_points := headed or numeric) != 1:
                continue
            for j in np.flatnonzero(~grid.numeric).tolist():
                given = zip(grid.texts(j), grid.values[:, with_points[0]].tolist(), strict=True)
                pairs = [(text, points) for text, points in given if text and not np.isnan(points)]
                if len(worth := dict(pairs)) == len(pairs) > 1:
                    found.append((sheet, worth))
        return found

    @cached_property
    def grades(self) -> list[tuple[Sheet, str]]:
        """Two columns that are headed as grades and as marks or percentages, with each grade once."""
        found = []
        for sheet in self.sheets:
            for i, row in enumerate(sheet.rows):
                for j in (j for j, cell in enumerate(row) if type(cell) is str and _names_grades(cell)):
                    found += [
                        (sheet, text) for at in (j - 1, j + 1) if (text := _boundaries(sheet, i, j, at))
                    ]
        return found


def _details(grid: Grid) -> Iterator[tuple[str, list[Any]]]:
    title, lettered = grid.sheet.name or "", np.flatnonzero(grid.counts[LETTER] > 1).tolist()
    for j, heading in list(enumerate(grid.row_texts(0)))[1:]:
        is_only_answers = lettered == [j] and words.only(title, words.KEY_LABEL, words.ITEM)
        if is_only_answers or (words.only(heading, words.KEY_LABEL, words.ITEM) and j in lettered):
            yield "key", grid.texts(j)
        elif words.only(heading, words.TOPIC) and not grid.numeric[j]:
            yield "scale", grid.texts(j)
        elif words.only(heading, words.MOST | words.POSSIBLE, words.SCORE) and grid.numeric[j]:
            yield "highest", grid.values[:, j].tolist()
        elif grid.numeric[j] and (
            words.only(heading, words.STANDARD, words.SUM | words.SCORE | {"rating"})
            or (words.has(title, words.STANDARD) and words.only(heading, words.SUM))
        ):
            yield "standard", grid.values[:, j].tolist()


def _names_grades(text: str) -> bool:
    return text.strip().casefold() in words.GRADE


def _boundaries(sheet: Sheet, header: int, grades: int, marks: int) -> str | None:
    def cell(i: int, j: int) -> object:
        return sheet.rows[i][j] if i < len(sheet.rows) and 0 <= j < len(sheet.rows[i]) else None

    heading, pairs = label(cell(header, marks)), []
    if not words.only(heading, _BOUNDARY, _BESIDE_BOUNDARY):
        return None
    for i in range(header + 1, header + _MOST_GRADES + 2):
        name, lowest = label(cell(i, grades)), CellRule(".").read(cell(i, marks))
        if not name or lowest is None or np.isnan(lowest):
            break
        pairs.append((name, lowest))
    steps = np.diff([lowest for _, lowest in pairs])
    if not _FEWEST_GRADES <= len(pairs) <= _MOST_GRADES or not ((steps > 0).all() or (steps < 0).all()):
        return None
    sign = "%" if words.has(heading, words.SHARE) and max(lowest for _, lowest in pairs) > 1 else ""
    text = "; ".join(f"{name}={lowest:g}{sign}" for name, lowest in pairs)
    with suppress(AlphasheetError):
        read_grades(text)
        return text
    return None
