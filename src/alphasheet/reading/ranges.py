"""From a range, a list of rows, an array or a DataFrame to Scores."""

import itertools
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, overload

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.errors import AlphasheetError
from alphasheet.limits import check_size
from alphasheet.reading import selection
from alphasheet.reading.cells import CellRule, address, label, plain_column
from alphasheet.reading.scores import Scores
from alphasheet.wording import listed


@dataclass(frozen=True)
class Range:
    """Cells that know where they are, for the addresses in messages. `top` and `left` count from 0."""

    rows: Any  # a sequence of rows, or a 2-D array
    sheet: str | None = None
    top: int = 0
    left: int = 0

    def where(self, i: int, j: int) -> str:
        if self.sheet is None and self.top == self.left == 0:
            return f"Row {i + 1}, column {j + 1} of the range ({address(i, j)} if it starts at A1)"
        return address(self.top + i, self.left + j, self.sheet)


class Numbered(Sequence[str]):
    """Labels for rows that have none: "Row 1", "Row 2" and so on, each made when it is asked for."""

    def __init__(self, numbers: range) -> None:
        self.numbers = numbers

    def __len__(self) -> int:
        return len(self.numbers)

    @overload
    def __getitem__(self, at: int) -> str: ...
    @overload
    def __getitem__(self, at: slice) -> "Numbered": ...
    def __getitem__(self, at: int | slice) -> "str | Numbered":
        return Numbered(self.numbers[at]) if isinstance(at, slice) else f"Row {self.numbers[at]}"


def as_scores(data: object) -> Scores:
    """The scores in `data`, without its header row and its columns of names."""
    if isinstance(data, Scores):
        return data
    if isinstance(data, Range) and isinstance(data.rows, np.ndarray):
        data = data.rows
    pandas = sys.modules.get("pandas")  # whoever passes a DataFrame has imported it
    if pandas and isinstance(data, pandas.DataFrame):
        return _from_frame(data)
    if isinstance(data, np.ndarray) and data.ndim == 2:
        check_size(*data.shape)
        if data.dtype.kind in "biuf":
            values = np.ma.filled(data.astype(float), np.nan) if type(data) is not np.ndarray else data
            values = np.asarray(values, dtype=float)
            if not np.isinf(values).any():
                return Scores(
                    values, tuple(_item_names([""] * data.shape[1])), Numbered(range(1, len(data) + 1))
                )
        data = data.tolist()
    if isinstance(data, Range):
        return _from_rows(data)
    if isinstance(data, list | tuple) and all(isinstance(row, list | tuple | np.ndarray) for row in data):
        return _from_rows(Range(data))
    raise AlphasheetError(
        "The scores must be a table with a row per student and a column per item: a range, a DataFrame, "
        "a 2-D array or a list of rows."
    )


def _from_frame(frame: Any) -> Scores:
    check_size(*frame.shape)
    header = [
        " ".join(map(label, name)) if isinstance(name, tuple) else label(name) for name in frame.columns
    ]
    plain_index = type(frame.index).__name__ == "RangeIndex"
    if type(frame.columns).__name__ == "RangeIndex":  # no header was read, so one may be among the rows
        header = [""] * len(header)
        if any(dtype.kind not in "biuf" for dtype in frame.dtypes):
            return as_scores(frame.to_numpy(dtype=object))
    cases = (
        Numbered(range(1, len(frame) + 1)) if plain_index else [label(name) for name in frame.index.tolist()]
    )
    columns = [
        column.to_numpy(dtype=float, na_value=np.nan) if column.dtype.kind in "biuf" else column.tolist()
        for _, column in frame.items()
    ]
    return _scores(header, columns, cases, lambda i, j: f"{cases[i]}, column {header[j] or j + 1},")


def _from_rows(cells: Range) -> Scores:
    rows, end = cells.rows, len(cells.rows)
    while end and _is_empty(rows[end - 1]):
        end -= 1
    if end and len(rows[0]) and not _is_empty(rows[0][-1:]):
        check_size(
            end - 1, len(rows[0]) - 3
        )  # quick, before the labels are known; Scores has the exact check
    columns = list(itertools.zip_longest(*rows[:end]))
    while columns and _is_empty(columns[-1]):
        columns.pop()
    try:
        start, header = selection.find_header(columns)
        cases = Numbered(range(cells.top + start + 1, cells.top + end + 1))
        body = [column[start:] for column in columns]
        return replace(_scores(header, body, cases, lambda i, j: cells.where(start + i, j)), first_row=start)
    except TypeError as error:
        raise AlphasheetError("A cell holds a list or the like. Each must hold one score.") from error


def _is_empty(cells: Sequence[object]) -> bool:
    """The first test is the quick one, for the million empty rows of a whole column."""
    return set(map(type, cells)) <= {type(None)} or not any(map(label, cells))


def _scores(
    header: Sequence[str], columns: Sequence[Any], cases: Sequence[str], where: Callable[[int, int], str]
) -> Scores:
    skip = selection.count_label_columns(header, columns)
    labels = [j for j in range(skip) if not _is_empty(columns[j])]
    if labels:
        texts = [columns[j] for j in labels if selection.holds_names(columns[j])] or [columns[labels[0]]]
        joined = (" ".join(filter(None, map(label, parts))) for parts in zip(*texts, strict=True))
        cases = [name or cases[i] for i, name in enumerate(joined)]
    values, marks = _read(columns[skip:], len(cases), lambda i, j: where(i, skip + j))
    names = _item_names(header[skip:])
    rows = selection.rows_on_the_class(cases, values)
    values[rows] = np.nan
    totals = selection.total_columns(names, values)
    left_out = {
        "labels of the students": [header[j] or f"column {j + 1}" for j in labels],
        "totals": [names[j] for j in totals],
        "figures on the whole class": [cases[i] for i in rows],
    }
    notes = tuple(f"Left out as {reason}: {listed(what)}." for reason, what in left_out.items() if what)
    if totals:
        values, names = np.delete(values, totals, axis=1), [n for j, n in enumerate(names) if j not in totals]
    return Scores(values, tuple(names), cases, marks=marks, notes=notes)


def _read(
    columns: Sequence[Any], height: int, where: Callable[[int, int], str]
) -> tuple[Floats, Counter[str]]:
    """The cells as scores, and the missing marks among them."""
    plain = list(map(plain_column, columns))
    rule = CellRule.for_columns(cells for cells, column in zip(columns, plain, strict=True) if not column)
    values = np.empty((height, len(columns)), order="F")
    marks: Counter[str] = Counter()
    for j, cells in enumerate(columns):
        column = plain[j] or rule.read_column(cells)
        if column.refused.any():
            i = int(column.refused.argmax())
            raise AlphasheetError(rule.why_refused(cells[i], where(i, j)))
        values[:, j] = column.values
        marks += column.marks
    return values, marks


def _item_names(header: Sequence[str]) -> list[str]:
    """A name for every item, no two alike."""
    names: dict[str, None] = {}
    for j, text in enumerate(header):
        name = text or f"Item {j + 1}"
        candidates = itertools.chain([name], (f"{name} ({number})" for number in itertools.count(2)))
        names[next(free for free in candidates if free not in names)] = None
    return list(names)
