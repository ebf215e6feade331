"""Small tables that stand around the scores: item statistics, class means, grade boundaries."""

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.reading import words
from alphasheet.reading.naming import series_of
from alphasheet.reading.rules.arithmetic import rounding_step
from alphasheet.reading.rules.propose import Proposal

_SMALL_TABLE = 100  # rows
_FEW_GROUPS = 12


class _Shape:
    def __init__(self, table: Proposal) -> None:
        grid, layout = table.grid, table.layout
        columns = layout.columns[len(layout.columns) - grid.width :]
        at = [j for j, column in enumerate(columns) if column.role == "item"]
        others = [row.number for row in layout.rows if row.role != "student"]
        rows = np.flatnonzero((grid.rows >= (layout.header or 0)) & ~np.isin(grid.rows + 1, others))
        top = grid.take(rows[: _SMALL_TABLE + 1])
        self.height, self.items = len(rows), [columns[j].name for j in at]
        self.values: Floats = top.values[:, at]
        self.labels = [] if 0 in at else top.answers(0)
        self.has_people = any(column.role in ("name", "id") for column in columns)
        self.has_series = any(series_of(self.items)) or layout.kind == "questionnaire"


def sums_up(table: Proposal, other: Proposal) -> bool:
    """Whether a table holds figures on a larger one, and no scores of its own."""
    if table.grid.codes.size >= other.grid.codes.size or table.grid.height > _SMALL_TABLE:
        return False
    own, full = _Shape(table), _Shape(other)
    steps = np.diff(own.values, axis=0)
    boundaries = len(steps) > 2 and ((steps > 0).all(axis=0) | (steps < 0).all(axis=0)).all()
    labels = {label for label in own.labels if not label.isdigit()}  # students are numbered as items are
    row_per_item = 2 * len(labels & set(full.items)) > own.height
    few = own.height < _FEW_GROUPS and 2 * own.height < full.height
    means = few and rounding_step(own.values) <= 0.1 < rounding_step(full.values)
    statistics = 2 * sum(
        words.only(name, words.STATISTIC, words.BESIDE_STATISTIC) for name in own.items
    ) > len(own.items)
    nameless = full.has_series and not (own.has_series or own.has_people) and len(own.items) < len(full.items)
    return bool(
        boundaries
        or row_per_item
        or means
        or statistics
        or nameless
        or (few and other.layout.sheet in labels)
    )
