"""Asking which cells are the scores, in Excel's own range box.

The box shows a selection, so its OK confirms just that. Any other doubt is left for the Setup sheet.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, product

from alphasheet import pipeline
from alphasheet.reading.areas import Area, areas
from alphasheet.reading.layout import Layout
from alphasheet.reading.options import Options
from alphasheet.reading.proposing.draft import Doubt
from alphasheet.reading.reader import ScoreTable
from alphasheet.workbook.titles import cut

_ABOUT_CELLS = ("column", "row", "outside")  # the codes of the doubts that a selection settles
# The box takes 255 characters as its prompt, and as many as its first answer. In R1C1 style, 12 blocks fit.
_LONGEST_PROMPT, _MOST_BLOCKS = 255, 12
_HOW = "\n\nChoose OK if the selected cells are the scores, or drag over the right ones (Ctrl adds more)."


@dataclass(frozen=True)
class RangeBox:
    prompt: str
    sheet: str
    cells: str  # the proposed scores, with commas between blocks


def settle(source: pipeline.Source, options: Options, picks: Sequence[str]) -> pipeline.Result | RangeBox:
    """The result, or the next box to show. `picks` are the cells that were given in the boxes so far."""
    result = pipeline.analyse(source, options)
    asked = [table for table in result.tables if _can_be_asked(table)]
    if len(picks) < len(asked):
        table = asked[len(picks)]
        return RangeBox(_prompt(table), table.sheet or "", ",".join(map(str, _blocks(table))))
    if not asked:
        return result
    edits = map(_edit, asked, picks)
    return pipeline.analyse(source, options.but(layouts=(*options.layouts, *edits)))


def _doubts(table: ScoreTable) -> list[Doubt]:
    return [doubt for doubt in table.doubts if doubt.code in _ABOUT_CELLS]


def _can_be_asked(table: ScoreTable) -> bool:
    """Scores gathered from a long list are no block of cells, and a hidden sheet has no selection."""
    if not _doubts(table) or table.cells.grid.origins is not None or table.sheet_grid.sheet.hidden:
        return False
    return 0 < len(_blocks(table)) <= _MOST_BLOCKS


def _prompt(table: ScoreTable) -> str:
    text, room = " ".join(doubt.text for doubt in _doubts(table)), _LONGEST_PROMPT - len(_HOW)
    if cut(text, room) != text:
        text = cut(text, room - 1).rpartition(" ")[0] + "…"
    return text + _HOW


def _blocks(table: ScoreTable) -> list[Area]:
    grid = table.cells.grid
    students, items = _runs(grid.rows.tolist()), _runs(grid.columns[table.cells.items].tolist())
    rows, columns = (items, students) if grid.turned else (students, items)
    return [Area(top, left, bottom, right) for (top, bottom), (left, right) in product(rows, columns)]


def _runs(numbers: Iterable[int]) -> list[tuple[int, int]]:
    """The first and last of each run of consecutive numbers.

    >>> _runs([1, 2, 3, 7])
    [(1, 3), (7, 7)]
    """
    runs = groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])
    return [(run[0][1], run[-1][1]) for run in (list(pairs) for _, pairs in runs)]


def _edit(table: ScoreTable, pick: str) -> Layout:
    """An accepted proposal is stored as roles and not as cells, so that later students are taken in."""
    if set(areas(pick)) != set(_blocks(table)):
        return table.edit(area=pick)
    kept = (doubt.confirmation for doubt in _doubts(table) if doubt.confirmation)
    return table.within(table.context.edited(*kept)).choices
