"""A Layout in sentences: where the scores were found, what was left out, and how answers became points.

Rows are named by their place alone, since a label may be a student's name.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.findings import Finding
from alphasheet.reading.applying.cells import Cells
from alphasheet.reading.areas import areas
from alphasheet.reading.cells import label
from alphasheet.reading.grid import MARK, line_name
from alphasheet.reading.layout import SCORING_ROLES
from alphasheet.wording import counted, labels, listed

_FEWEST_LISTED, _MOST_LISTED = 2, 12
_LONGEST_NAME, _LONGEST_LIST = 40, 300  # characters
_SHAPES = {
    "items-in-rows": "a column per student",
    "long": "a row per score",
    "slots": "the scores gathered by the question or marker beside each",
    "header-per-student": "a header for each student",
}


def in_one_line(cells: Cells, values: Floats | None = None) -> str:
    """Such as: 30 students and 12 items (Q1 to Q12) from B2:M31, leaving out Total and row 32."""
    grid, layout = cells.grid, cells.layout
    if not (cells.items and grid.height):
        return "no scores"
    given = grid.kinds[:, cells.items] > MARK if values is None else ~np.isnan(values)
    n_students = np.count_nonzero(given.any(axis=1))
    has_repeats = layout.attempts == "all" or (layout.attempts and values is None)
    who = counted(int(n_students), "row" if has_repeats else layout.worded("student"))
    text = f"{who} and {_what_is_scored(cells)}"
    if not grid.locate:
        text += f" from {layout.area if ',' in (layout.area or '') else scores_area(cells)}"
    if shape := _SHAPES.get(layout.orientation or ""):
        text += f", with {layout.worded(shape)}"
    within = grid.covered(*areas(layout.area))[1] if layout.area else np.ones(grid.width, bool)
    left_out = [
        each.name if _is_short(each.name) or not each.place else grid.column_name(j)
        for j, each in enumerate(cells.columns)
        if each.role == "ignored" and within[j] and (grid.numeric[j] or each.original)
    ]
    left_out = labels(left_out, _LONGEST_NAME // 2)
    left_out += [_row_name(cells, row.number) for row in layout.rows if row.role == "class figure"]
    return f"{text}, leaving out {listed(left_out, 3)}" if left_out else text


def _what_is_scored(cells: Cells) -> str:
    columns = [cells.columns[j] for j in cells.items]
    if markers := {each.marker for each in columns if each.marker}:
        tasks = {each.part_of for each in columns}
        return f"{counted(len(markers), 'marker')} on {counted(len(tasks), 'task')}"
    text = counted(len(columns), "marker" if cells.layout.kind == "markers" else "item")
    first, last = columns[0].name, columns[-1].name
    return f"{text} ({first} to {last})" if _is_short(first) and _is_short(last) else text


def _is_short(name: str) -> bool:
    return len(name) <= _LONGEST_NAME // 2


def scores_area(cells: Cells) -> str:
    """The cells from the first score to the last."""
    if cells.grid.origins is not None:
        return cells.layout.extent or ""
    return cells.grid.span(cells.items[0], cells.items[-1]).rpartition("!")[2]


def _row_name(cells: Cells, number: int) -> str:
    """A formula's range and a DataFrame count their rows from their own top."""
    name = line_name(number - 1, not cells.grid.turned)
    return f"{name} of the selection" if cells.grid.locate else name


def described(cells: Cells) -> Iterator[Finding]:
    grid, layout, items = cells.grid, cells.layout, [cells.columns[j] for j in cells.items]
    if items and grid.height and not grid.locate:
        where = f"{grid.sheet.name}!{scores_area(cells)}" if grid.sheet.name else scores_area(cells)
        shape = layout.worded(_SHAPES.get(layout.orientation or "", "a row per student"))
        named = f"the headings in {_row_name(cells, layout.header)}" if layout.header else "no header"
        yield Finding("where", f"Scores were read from {where}, with {shape} and {named}.")
    if any(column.has_key for column in items):
        rows = [_row_name(cells, row.number) for row in layout.rows if row.role == "key"]
        yield Finding("key", f"Answers were marked against the key{f' in {listed(rows)}' if rows else ''}.")
    for worth in dict.fromkeys(filter(None, (layout.words, *(column.words for column in items)))):
        legend = {points: word for word, points in reversed(worth)}
        scale = ", ".join(f"{legend[points]} = {points:g}" for points in sorted(legend))
        yield Finding("words", f"Answer words were scored as {scale}.")
    if coded := tuple(column.name for column in items if column.missing):
        codes = map(label, sorted({code for column in items for code in column.missing or ()}))
        text = f"Not counted, as codes for no answer: {listed(codes)} in {listed(coded)}."
        yield Finding("missing-codes", text, items=coded)
    yield from _left_out(cells)
    if grid.sheet.hidden:
        yield Finding("hidden", "The sheet is hidden.")


def _left_out(cells: Cells) -> Iterator[Finding]:
    layout, by_reason = cells.layout, defaultdict(list)
    others = [each for each in cells.columns if each.role not in SCORING_ROLES]
    names = labels([" ".join(column.name.split()) for column in others], _LONGEST_NAME)
    for column, name in zip(others, names, strict=True):
        placed = column.place and not name.endswith(f" {column.place}") and not cells.grid.locate
        by_reason[column.reason].append(f"{name} ({column.place})" if placed else name)
    for row in layout.rows:
        if row.role not in ("student", "key"):
            by_reason[row.reason].append(_row_name(cells, row.number))
    for reason, names in by_reason.items():
        most = _MOST_LISTED if len("".join(names[:_MOST_LISTED])) <= _LONGEST_LIST else _FEWEST_LISTED
        yield Finding("left-out", f"Left out as {layout.worded(reason)}: {listed(names, most)}.")
