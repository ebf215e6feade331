"""Names the students and the items, and says where they were found and what was left out."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from alphasheet.reading.areas import Area
from alphasheet.reading.cells import label
from alphasheet.reading.rules.blocks import Block
from alphasheet.reading.rules.frame import Frame
from alphasheet.reading.rules.grid import MARK, Grid
from alphasheet.reading.rules.roll import KEY
from alphasheet.reading.rules.rows import Rows
from alphasheet.reading.scores import Scores
from alphasheet.wording import listed


@dataclass(frozen=True)
class Reading:
    scores: Scores
    area: Area | None
    columns: list[str]  # the name of every column, item or not


def span(grid: Grid, first: int, last: int) -> str:
    return f"{grid.address(0, first)}:{grid.address(grid.height - 1, last).rpartition('!')[2]}"


def plain_area(grid: Grid, items: list[int]) -> Area | None:
    area = Area(*grid.place(0, items[0]), *grid.place(grid.height - 1, items[-1]))
    whole = (area.bottom - area.top + 1, area.right - area.left + 1) == (grid.height, len(items))
    readable = not grid.lexicon.numbered or not np.isin(grid.codes[:, items], grid.lexicon.numbered).any()
    return area if whole and readable and not grid.turned else None


def name_by_place(grid: Grid, j: int) -> str:
    return _capital(grid.column_name(j))


def item_names(block: Block, frame: Frame, items: list[int]) -> tuple[str, ...]:
    """The header's names. Those that repeat take the group's heading above them, or else their place."""
    names = [frame.names[j] or name_by_place(frame.grid, j) for j in items]
    if len(set(names)) < len(names) and block.header:
        above = [block.grid.text(block.header - 1, j) for j in range(block.grid.width)]
        groups = [next((text for text in above[j:0:-1] if text), "") for j in items]
        grouped = [f"{group} {name}".strip() for group, name in zip(groups, names, strict=True)]
        names = grouped if len(set(grouped)) == len(names) else names
    repeats = Counter(names)
    return tuple(
        name if repeats[name] == 1 else f"{name} ({frame.grid.column_name(j)})"
        for name, j in zip(names, items, strict=True)
    )


def case_names(grid: Grid, columns: list[int]) -> list[str]:
    parts = [grid.texts(j) for j in columns]
    names = parts[0] if len(parts) == 1 else [" ".join(each).strip() for each in zip(*parts, strict=True)]
    if not names and not grid.turned:
        return [f"Row {row + 1}" for row in grid.rows.tolist()]
    return [name or _capital(grid.row_name(i)) for i, name in enumerate(names or [""] * grid.height)]


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


def count_marks(grid: Grid, items: list[int]) -> Counter[str]:
    marks: Counter[str] = Counter()
    if grid.counts[MARK, items].any():
        codes = grid.codes[:, items][grid.kinds[:, items] == MARK]
        for code, count in zip(*np.unique(codes, return_counts=True), strict=True):
            marks[label(grid.lexicon.cells[code])] += int(count)
    return marks


def left_out_notes(block: Block, rows: Rows, frame: Frame) -> list[str]:
    """Rows are named by their place alone, since a label may be a student's name."""
    grid = block.grid
    found: dict[str, list[str]] = defaultdict(list)
    for j, reason in sorted(frame.left_out.items()):
        name = " ".join(frame.names[j].split())
        name = name if len(name) <= 40 else name[:39] + "…"
        found[reason].append(f"{name} ({grid.column_name(j).split()[1]})" if name else grid.column_name(j))
    for i in range(block.start):
        if i != block.header and i not in rows.others:
            found["titles or headings"].append(grid.row_name(i))
    for i, reason in sorted(rows.others.items()):
        if reason != KEY:
            found[reason].append(grid.row_name(i))
    return [f"Left out as {reason}: {listed(names, 12)}." for reason, names in found.items()]
