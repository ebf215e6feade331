"""A Layout in sentences: where the scores were found, what was left out, and how answers became points."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from alphasheet.findings import Finding
from alphasheet.reading.grid import Grid, line_name
from alphasheet.reading.layout import Column, Layout
from alphasheet.wording import labels, listed

_FEWEST_LISTED, _MOST_LISTED = 2, 12
_LONGEST_NAME, _LONGEST_LIST = 40, 300  # characters


def described(grid: Grid, columns: Sequence[Column], layout: Layout) -> Iterator[Finding]:
    """Rows are named by their place alone, since a label may be a student's name."""
    items = [j for j, column in enumerate(columns) if column.role == "item"]

    def row_name(number: int) -> str:
        return line_name(number - 1, not grid.turned)

    if items and grid.height and grid.origins is None and not grid.locate:
        lying = layout.worded(f"a {'column' if grid.turned else 'row'} per student")
        named = f"the item names in {row_name(layout.header)}" if layout.header else "no header"
        yield Finding(
            "where", f"Scores were read from {grid.span(items[0], items[-1])}, with {lying} and {named}."
        )
    if any(columns[j].key or any(each.key for each in columns[j].versions or ()) for j in items):
        rows = [row_name(row.number) for row in layout.rows if row.role == "key"]
        yield Finding("key", f"Answers were marked against the key{f' in {listed(rows)}' if rows else ''}.")
    for worth in dict.fromkeys(filter(None, (columns[j].words for j in items))):
        legend = {points: word for word, points in reversed(worth)}
        said = ", ".join(f"{legend[points]} = {points:g}" for points in sorted(legend))
        yield Finding("words", f"Answer words were scored as {said}.")
    left_out = defaultdict(list)
    others = [column for column in columns if column.role != "item"]
    names = labels([" ".join(column.name.split()) for column in others], _LONGEST_NAME)
    for column, name in zip(others, names, strict=True):
        placed = column.place and not name.endswith(f" {column.place}") and not grid.locate
        left_out[column.reason].append(f"{name} ({column.place})" if placed else name)
    for row in layout.rows:
        if row.role not in ("student", "key"):
            left_out[row.reason].append(row_name(row.number))
    for reason, names in left_out.items():
        most = _MOST_LISTED if len("".join(names[:_MOST_LISTED])) <= _LONGEST_LIST else _FEWEST_LISTED
        yield Finding("left-out", f"Left out as {layout.worded(reason)}: {listed(names, most)}.")
    if grid.sheet.hidden:
        yield Finding("hidden", "The sheet is hidden.")
