"""The groups that a caller gives with a range or a DataFrame: a column's name, or a label for each row."""

import sys
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from alphasheet.errors import AlphasheetError
from alphasheet.reading import naming
from alphasheet.reading.cells import is_error_value, label, tidy
from alphasheet.reading.ranges import Range, as_scores
from alphasheet.reading.scores import Background, Scores

_TITLE_ROWS = 20  # above a header


def with_groups(data: object, by: object) -> tuple[Scores, str]:
    """The scores with the groups among their background, and the name of that column."""
    if isinstance(by, str):
        return _named(data, by), by
    if not isinstance(by, Iterable):
        raise AlphasheetError("by must be the name of a column, or a label for each row.")
    if _is(data, "DataFrame") and _is(by, "Series"):
        by = _aligned(data, by)
    scores = as_scores(data)
    return _added(scores, label(getattr(by, "name", None)), list(by), _height(data, scores))


def _is(value: object, kind: str) -> bool:
    pandas = sys.modules.get("pandas")  # whoever passes one of its types has imported it
    return bool(pandas and isinstance(value, getattr(pandas, kind)))


def _aligned(frame: Any, series: Any) -> Any:
    """By the index, as pandas does, where the two have the same one in another order."""
    same = series.index.is_unique and frame.index.is_unique and frame.index.isin(series.index).all()
    return series.reindex(frame.index) if same else series


def _rows(data: object) -> Any:
    rows = data.rows if isinstance(data, Range) else data
    return rows if isinstance(rows, list | tuple | np.ndarray) else ()


def _height(data: object, scores: Scores) -> int:
    return len(_rows(data)) or scores.first_row + len(scores.values)


def _added(scores: Scores, name: str, cells: list[object], height: int) -> tuple[Scores, str]:
    """The labels may leave out the rows above the scores, or have a heading though the scores have none."""
    above = len(cells) - (height - scores.first_row)
    if above not in (0, 1, scores.first_row):
        raise AlphasheetError(
            f"There are {len(cells):,} labels of groups for {height - scores.first_row:,} rows of scores. "
            "Give one for each row."
        )
    if spoilt := next(filter(is_error_value, cells), None):
        raise AlphasheetError(f"The labels of the groups hold the error {spoilt}.")
    name = name or (label(cells[above - 1]) if above else "") or "Group"
    column = Background(name, "group", [label(cell) for cell in cells[above : above + len(scores.values)]])
    others = (each for each in scores.background if tidy(each.name) != tidy(name))
    return replace(scores, background=(column, *others)), name


def _named(data: Any, name: str) -> Scores:
    """The column is taken out first, so that it may stand anywhere, and may hold numbers."""
    if _is(data, "DataFrame"):
        if found := naming.named(name, list(map(label, data.columns))):
            rest = data.iloc[:, np.delete(np.arange(data.shape[1]), found[0])]
            return with_groups(rest, data.iloc[:, found[0]])[0]
        if name in data.index.names:
            return with_groups(data, data.index.get_level_values(name))[0]
    rows = _rows(data)
    for row in rows[:_TITLE_ROWS]:
        if found := naming.named(name, [cell if isinstance(cell, str) else "" for cell in row]):
            j = found[0]
            rest = [[*row[:j], *row[j + 1 :]] for row in rows]
            scores = as_scores(replace(data, rows=rest) if isinstance(data, Range) else rest)
            return _added(
                scores, label(row[j]), [row[j] if j < len(row) else None for row in rows], len(rows)
            )[0]
    scores = as_scores(data)
    if not (found := naming.named(name, scores.items)):
        return scores
    rest = scores.take_items(np.delete(np.arange(len(scores.items)), found[0]))
    cells = scores.values[:, found[0]].tolist()
    return _added(
        replace(rest, scales=scores.scales), scores.items[found[0]], cells, scores.first_row + len(cells)
    )[0]
