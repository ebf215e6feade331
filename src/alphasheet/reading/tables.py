"""Finds the score tables in sheets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from alphasheet.errors import AlphasheetError
from alphasheet.limits import MAX_ITEMS
from alphasheet.reading.areas import Area
from alphasheet.reading.cells import tidy
from alphasheet.reading.naming import all_named, named
from alphasheet.reading.options import Options
from alphasheet.reading.rules import words
from alphasheet.reading.rules.blocks import Block, find_blocks
from alphasheet.reading.rules.describing import Reading
from alphasheet.reading.rules.grid import LETTER, Grid
from alphasheet.reading.rules.numbers import rounding_step
from alphasheet.reading.rules.orientation import has_items_in_rows, turned
from alphasheet.reading.rules.reading import UnscoredError, read_block
from alphasheet.reading.scores import Scores
from alphasheet.reading.sheets import Sheet
from alphasheet.wording import listed

__all__ = ["NOT_ANALYSED", "NO_SUCH_ITEM", "SUBSCALE_TOO_SMALL", "Area", "Table", "find_tables"]

# How the notes begin that a batch repeats: on another table of the file, and on options that it cannot meet.
NOT_ANALYSED, NO_SUCH_ITEM, SUBSCALE_TOO_SMALL = "Not analysed: ", "There is no item ", "The subscale "


@dataclass(frozen=True)
class Table:
    """`area` holds just the scores, without header or names, a row per case and a column per item.

    It is None unless a formula over those cells would give the figures of the report.
    """

    sheet: str | None
    title: str | None  # the heading above the table, or the name of a subscale
    scores: Scores
    area: Area | None = None
    reverse: tuple[str, ...] = ()  # the items to score the other way round; `scores` has them as they stand

    def with_notes(self, notes: Sequence[str]) -> "Table":
        return replace(self, scores=replace(self.scores, notes=(*self.scores.notes, *notes)))


@np.errstate(over="ignore", invalid="ignore")  # a column of huge numbers is no evidence of anything
def find_tables(sheets: Sequence[Sheet], options: Options | None = None) -> list[Table]:
    """Every score table, in order. Raises AlphasheetError when there is none, or one cannot be read."""
    options = options or Options()
    name, _, cells = (options.range or "").rpartition("!")
    area = Area.parse(cells) if options.range else None
    key = _outside_key(sheets, options)
    tables: list[Table] = []
    columns: list[str] = []
    unscored: list[str] = []
    without: list[str] = []
    for sheet in _chosen(sheets, name.strip("'") or options.sheet):
        grid = Grid.of(sheet, area, options)
        before = len(tables) + len(unscored)
        for title, block in _blocks(grid, options):
            try:
                reading = read_block(block, options, key)
            except UnscoredError as error:
                unscored.append(str(error))
                continue
            if reading:
                tables += _with_subscales(sheet, title, reading, options)
            columns += reading.columns if reading else _header(block)
        if grid.height and len(tables) + len(unscored) == before:
            without.append(sheet.name or "")
    summaries = [table for table in tables if any(_sums_up(table, other) for other in tables)]
    tables = [table for table in tables if all(table is not each for each in summaries)]
    notes = _unknown_names(options, columns, tables)
    if summaries:
        places = dict.fromkeys(table.title or table.sheet or "a small table" for table in summaries)
        notes.append(f"Left out as figures on another table: {listed(places)}.")
    if not tables:
        raise AlphasheetError(unscored[0] if unscored else _nothing_found(options))
    notes += [NOT_ANALYSED + problem for problem in unscored]
    if without:
        notes.append(f"No table of scores was found in {listed(without)}.")
    return [table.with_notes(notes) for table in tables]


def _sums_up(table: Table, other: Table) -> bool:
    """Whether a small table holds figures on another: a row for its sheet or each item, or item means."""
    own, full = table.scores, other.scores
    if own.values.size >= full.values.size or len(own.cases) > 100:
        return False
    steps = np.diff(own.values, axis=0)
    if len(steps) > 2 and ((steps > 0).all(axis=0) | (steps < 0).all(axis=0)).all():
        return True  # grade boundaries
    labels = {case for case in own.cases if not case.isdigit()}  # students are numbered as items are
    if (other.sheet in labels and len(labels) < 12) or 2 * len(labels & {*full.items}) > len(own.cases):
        return True
    return (
        2 * len(own.cases) < min(len(full.cases), 24)
        and 2 * len({*own.items} & {*full.items}) > len(own.items)
        and rounding_step(own.values.ravel()) <= 0.1 < rounding_step(full.values[:300].ravel())
    )


def _chosen(sheets: Sequence[Sheet], name: str | None) -> list[Sheet]:
    if name is None or all(sheet.name is None for sheet in sheets):
        return [sheet for sheet in sheets if not sheet.mark]
    found = [sheet for sheet in sheets if sheet.name == name] or [
        sheet for sheet in sheets if tidy(sheet.name or "") == tidy(name)
    ]
    if not found:
        raise AlphasheetError(
            f'There is no sheet "{name}". The sheets are '
            f"{listed((sheet.name or '' for sheet in sheets), 20)}."
        )
    return found


def _blocks(grid: Grid, options: Options) -> Iterator[tuple[str | None, Block]]:
    """Each block with its title, turned where need be so that its rows are the students."""
    for block in find_blocks(grid):
        if options.layout == "items-in-rows" or (options.layout is None and has_items_in_rows(block)):
            yield from ((block.title, each) for each in find_blocks(turned(block), whole=True))
        else:
            yield block.title, block


def _header(block: Block) -> list[str]:
    return [] if block.header is None else [block.grid.text(block.header, j) for j in range(block.grid.width)]


def _outside_key(sheets: Sequence[Sheet], options: Options) -> dict[str, object]:
    """The answers, by item, on a sheet named or headed as a key: a list down or across."""
    for sheet in sheets if len(sheets) > 1 else ():
        labels = [sheet.name, *(cell for row in sheet.rows[:2] for cell in row[:3])]
        if (
            not sheet.mark
            and len(sheet.rows) <= MAX_ITEMS
            and any(
                isinstance(text, str) and words.only(text, words.KEY | words.RIGHT | words.ANSWER, words.ITEM)
                for text in labels
            )
        ):
            grid = Grid.of(sheet, None, options)
            for way in (grid, grid.transposed()):
                lettered = np.flatnonzero(way.counts[LETTER] > 1)
                if len(lettered) == 1 and lettered[0] > 0:
                    return {
                        words.item_number(way.text(i, 0)): way.cell(i, lettered[0]) for i in range(way.height)
                    }
    return {}


def _with_subscales(sheet: Sheet, title: str | None, reading: Reading, options: Options) -> Iterator[Table]:
    scores = reading.scores
    if sheet.hidden:
        scores = replace(scores, notes=(*scores.notes, "The sheet is hidden."))
    reverse = tuple(scores.items[j] for j in all_named(options.reverse, scores.items))
    yield Table(sheet.name, title, scores, None if reverse else reading.area, reverse)
    for name, wanted in options.subscales:
        if len(at := all_named(wanted, scores.items)) > 1:
            part = replace(
                scores.take_items(at), notes=(f"A subscale of {len(at)} items. {scores.notes[0]}",)
            )
            yield Table(sheet.name, name, part, None, tuple(item for item in reverse if item in part.items))


def _unknown_names(options: Options, columns: list[str], tables: list[Table]) -> list[str]:
    """Refuses an item name that the file lacks; or gives a note, when the option is meant for many files."""
    items = list(dict.fromkeys(item for table in tables for item in table.scores.items))
    notes = []
    for option, wanted, known in (
        ("items", options.items, items + columns),
        ("exclude", options.exclude, columns),
        ("reverse", options.reverse, items),
        ("subscales", [item for _, part in options.subscales for item in part], items),
    ):
        if known and (unknown := [f'"{name}"' for name in wanted if not named(name, known)]):
            problem = f"{NO_SUCH_ITEM}{listed(unknown)} (named in {option})."
            if option not in options.shared:
                raise AlphasheetError(
                    f"{problem} There are {listed(filter(None, dict.fromkeys(known)), 20)}."
                )
            notes.append(problem)
    for name, _ in options.subscales:
        if tables and not any(table.title == name for table in tables):
            notes.append(f"{SUBSCALE_TOO_SMALL}{name} was not analysed: it has fewer than two items here.")
    return notes


def _nothing_found(options: Options) -> str:
    return (
        f"No table of scores was found{f' in {options.range}' if options.range else ''}. One needs at "
        "least two "
        "students and two items, not counting ids and totals. If it is there, point to it with --range "
        "or --items."
    )
