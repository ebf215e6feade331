"""The groups that a caller gives with a range or a DataFrame: a column's name, or a label for each row."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from alphasheet.errors import AlphasheetError
from alphasheet.reading import naming
from alphasheet.reading.cells import is_error_value, label, tidy
from alphasheet.reading.options import Options
from alphasheet.reading.ranges import Range, as_scores, is_pandas
from alphasheet.reading.scores import Background, Scores


def with_groups(data: object, by: object, options: Options | None = None) -> tuple[Scores, str]:
    """The scores with the groups among their background, and the name of that column."""
    options = options or Options()
    if isinstance(by, str):
        return _named(data, by, options), by
    if not isinstance(by, Iterable):
        raise AlphasheetError("by must be the name of a column, or a label for each row.")
    if is_pandas(data, "DataFrame") and is_pandas(by, "Series"):
        by = _aligned(data, by)
    return _added(as_scores(data, options), label(getattr(by, "name", None)), list(by), data)


def _aligned(frame: Any, series: Any) -> Any:
    """By the index, as pandas does, where the two have the same one in another order."""
    same = series.index.is_unique and frame.index.is_unique and frame.index.isin(series.index).all()
    return series.reindex(frame.index) if same else series


def _added(scores: Scores, name: str, cells: list[object], data: Any) -> tuple[Scores, str]:
    """The labels may leave out the rows above the scores, or have a heading though the scores have none."""
    if isinstance(data, Scores) or scores.places is None:
        first, height, places = 0, len(scores.values), np.arange(len(scores.values))
    else:
        first = 0 if scores.header is None else scores.header + 1
        height, places = len(data.rows if isinstance(data, Range) else data), np.asarray(scores.places)
    above = len(cells) - (height - first)  # how many of the labels stand above the first row of scores
    if above not in (0, 1, first):
        raise AlphasheetError(
            f"There are {len(cells):,} labels of groups for {height - first:,} rows of scores. "
            "Give one for each row."
        )
    if spoilt := next(filter(is_error_value, cells), None):
        raise AlphasheetError(f"The labels of the groups hold the error {spoilt}.")
    name = name or (label(cells[above - 1]) if above else "") or "Group"
    column = Background(name, "group", [label(cells[at]) for at in (places - first + above).tolist()])
    others = (each for each in scores.background if tidy(each.name) != tidy(name))
    return replace(scores, background=(*others, column)), name


def _named(data: Any, name: str, options: Options) -> Scores:
    """The reader keeps the column out of the items. In Scores that were read before, it may be among them."""
    if is_pandas(data, "DataFrame") and name in data.index.names:
        return with_groups(data, data.index.get_level_values(name), options)[0]
    scores = as_scores(data, options.but(by=name))
    if not (found := naming.named(name, scores.items)):
        return scores
    rest = scores.take_items(np.delete(np.arange(len(scores.items)), found[0]))
    cells = scores.values[:, found[0]].tolist()
    return _added(replace(rest, scales=scores.scales), scores.items[found[0]], cells, rest)[0]
