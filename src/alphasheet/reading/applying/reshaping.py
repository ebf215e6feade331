"""Tables whose columns are not their items. The scores are gathered into further columns, one per item."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from alphasheet.arrays import Ints
from alphasheet.errors import AlphasheetError
from alphasheet.limits import check_size
from alphasheet.reading.cells import tidy
from alphasheet.reading.grid import MARK, Grid, in_order_met
from alphasheet.reading.layout import ColumnLayout, Orientation

NOT_LONG = "The columns of a long table were not found. Head them Student, Item and Score."
_OPTIONS_LISTED = re.compile(r"\s*\n[:;] |\s+; ")  # Moodle puts the options after the question, shuffled


@dataclass(frozen=True)
class Gathered:
    grid: Grid  # a row per student, with the table's own columns and then the items
    items: list[ColumnLayout]  # with what the cells say of each: its name, key, marker and question
    first_rows: list[int]  # where in the table each item first stands


def gathered(students: Grid, columns: Sequence[ColumnLayout], orientation: Orientation) -> Gathered:
    """For "long" and "slots". The roles of the `columns` say where each score belongs."""
    return (_long if orientation == "long" else _slots)(students, columns)


def _having(columns: Sequence[ColumnLayout], *roles: str) -> list[int]:
    return [j for j, column in enumerate(columns) if column.role in roles]


def _long(grid: Grid, columns: Sequence[ColumnLayout]) -> Gathered:
    """A row for each score. Several columns of scores are a marker's criteria, or fill in for each other."""
    who, scores = _having(columns, "name", "id"), _having(columns, "score")
    markers, questions = _having(columns, "marker"), _having(columns, "question")
    if not (who and scores and markers + questions):
        raise AlphasheetError(NOT_LONG)
    has_score = grid.kinds[:, scores] > MARK
    for axes in (who, markers + questions):
        if (unnamed := ~grid.codes[:, axes].any(axis=1) & has_score.any(axis=1)).any():
            where = grid.address(int(unnamed.argmax()), axes[0])
            raise AlphasheetError(f"{where} is empty, so the score beside it belongs nowhere. Fill it in.")
    rows = np.arange(grid.height)
    if attempt := _having(columns, "attempt"):
        rows = np.argsort(grid.values[:, attempt[0]], kind="stable")
    criteria = scores if markers and not questions and len(scores) > 1 else []
    if criteria:
        i, j = np.repeat(rows, len(criteria)), np.tile(criteria, len(rows))
    else:
        i, j = rows, np.array(scores)[has_score.argmax(axis=1)][rows]
    item, firsts = in_order_met(grid.alike(markers + questions)[i] * grid.width + (j if criteria else 0))
    items = []
    for row, column in zip(i[firsts].tolist(), j[firsts].tolist(), strict=True):
        marker, question = (" ".join(grid.text(row, at) for at in axis) for axis in (markers, questions))
        key = next((grid.text(row, at) for at in _having(columns, "key")), None)
        items.append(_item(marker, columns[column].name if criteria else question, key))
    return Gathered(_gather(grid, grid.width, grid.alike(who)[i], item, (i, j)), items, i[firsts].tolist())


def _slots(grid: Grid, columns: Sequence[ColumnLayout]) -> Gathered:
    """Before each score stands its question or its marker, and after it perhaps the right answer."""
    scores = _having(columns, "score")
    labels: list[tuple[object, ...]] = []
    cells: list[tuple[int, int]] = []
    items: dict[tuple[object, ...], ColumnLayout] = {}
    for before, j in zip([-1, *scores], scores, strict=False):
        axis = next((at for at in _having(columns, "question", "marker") if before < at < j), None)
        key = j + 1 if j + 1 in _having(columns, "key") else None
        texts = [columns[j].name] * grid.height if axis is None else grid.texts(axis)
        forms = {text: _question(text) for text in set(texts)}
        for i in np.flatnonzero(grid.kinds[:, j if key is None else key] > MARK).tolist():
            right = None if key is None else grid.text(i, key)
            if axis is not None and columns[axis].role == "marker":
                label, item = (j, *forms[texts[i]]), _item(texts[i], columns[j].name, right)
            else:
                label, item = (right, *forms[texts[i]]), _item("", forms[texts[i]][0], right)
            items.setdefault(label, item)
            labels.append(label)
            cells.append((i, j))
    if not cells:
        raise AlphasheetError("No column has the role score, with scores in it.")
    number_of = {label: number for number, label in enumerate(items)}
    rows, at = np.array(cells).T
    numbers = np.array([number_of[label] for label in labels])
    first_rows = rows[np.unique(numbers, return_index=True)[1]].tolist()
    return Gathered(_gather(grid, grid.width, rows, numbers, (rows, at)), list(items.values()), first_rows)


def under_own_headers(grid: Grid, header: int, n_fixed: int) -> Gathered:
    """ILIAS heads each student's row anew. The first `n_fixed` columns are the same for all."""
    headers = np.flatnonzero(grid.codes[:-1, 0] == grid.codes[header, 0])
    student, j = np.nonzero(grid.codes[headers, n_fixed:])
    i, j = headers[student] + 1, j + n_fixed
    if not len(i):
        raise AlphasheetError("The students have no headers of their own.")
    item, firsts = in_order_met(grid.codes[i - 1, j])
    items = [ColumnLayout(grid.text(i[at] - 1, j[at])) for at in firsts.tolist()]
    return Gathered(_gather(grid, n_fixed, student, item, (i, j)), items, i[firsts].tolist())


def _item(marker: str, question: str, key: str | None) -> ColumnLayout:
    if marker and question:
        return ColumnLayout(f"{marker} · {question}", key=key, marker=marker, part_of=question)
    return ColumnLayout(marker or question, key=key)


def _question(text: str) -> tuple[str, ...]:
    text, *options = _OPTIONS_LISTED.split(text)
    return " ".join(text.split()), *sorted(map(tidy, options))


def _gather(grid: Grid, n_carried: int, student: Ints, item: Ints, cells: tuple[Ints, Ints]) -> Grid:
    """A row for each student, and a further one for each repeat of an item. The first columns come along.

    For each score, `student` and `item` say whose it is and on what, and `cells` its row and column.
    """
    i, j = cells
    n_items = int(item.max()) + 1
    check_size(int(student.max()) + 1, n_items)
    pair = student * n_items + item
    order = np.argsort(pair, kind="stable")
    repeat = np.empty_like(order)  # how many scores on that item the student had before
    repeat[order] = np.arange(len(order)) - np.searchsorted(pair[order], pair[order])
    _, first, line = np.unique(student * (repeat.max() + 1) + repeat, return_index=True, return_inverse=True)
    check_size(len(first), n_items)
    sources = np.empty((2, len(first), n_carried + n_items), np.int32)  # each new cell's row and column
    sources[0] = i[first, None]
    sources[1] = [*range(n_carried), *np.full(n_items, j[0])]
    sources[:, line, n_carried + item] = i, j
    codes = np.zeros(sources.shape[1:], np.int32)
    codes[:, :n_carried] = grid.codes[i[first], :n_carried]
    codes[line, n_carried + item] = grid.codes[i, j]
    origins = np.stack(
        [grid.rows.astype(np.int32)[sources[0]], grid.columns.astype(np.int32)[sources[1]]], -1
    )
    columns = np.concatenate([grid.columns[:n_carried], np.full(n_items, -1)])
    return replace(grid, codes=codes, rows=grid.rows[i[first]], columns=columns, origins=origins)
