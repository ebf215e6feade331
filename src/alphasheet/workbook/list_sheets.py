"""The Items and Students sheets: one list each, with filters, that always starts at the same place."""

import math
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from alphasheet.reading.areas import Area
from alphasheet.report.parts import Column, Document, Table, Value
from alphasheet.report.render.measure import DIGIT, LINE, PADDING, count_lines, text_width, within
from alphasheet.wording import one_line, shortened
from alphasheet.workbook import looks, style
from alphasheet.workbook.blocks import COLUMN_WIDTH, COLUMNS
from alphasheet.workbook.canvas import TALLEST_ROW, Canvas
from alphasheet.workbook.style import Look

MOST_ROWS = 100_000
# In points. A page is the narrower of A4 and Letter, at our scale.
_PORTRAIT, _LANDSCAPE = COLUMNS * COLUMN_WIDTH * DIGIT, 750
_NARROWEST, _WIDEST_NAME, _WIDEST_TEXT, _NARROWEST_TEXT = 30, 330, 190, 80
_AIR = 9  # that a column gets where the page has room
_WIDEST_LETTER = 11  # so that most texts need not be measured
_ROW, _FILTER_BUTTON = 14.25, 14
_TABLE_TITLE = looks.HEADING.but(fill=style.PALE_BLUE, wrap=False, size=10, border="box")


@dataclass
class ListColumn:
    """A column of the list, with its cells from all the documents."""

    table_title: str
    column: Column
    look: Look
    looks: list[Look]
    width: float = 0


def draw_items(canvas: Canvas, documents: Sequence[Document]) -> None:
    """Row 1 has the title, row 2 the tables' titles and row 3 the headings. The captions come last."""
    columns = _list_columns(documents, "items")
    name = documents[0].name if len(documents) == 1 else ""
    if not columns:
        return
    pages = draw_list(canvas, columns, 2, "items")
    last = pages[0] - 1
    room = DIGIT * sum(canvas.widths[: last + 1])
    title = looks.TITLE.but(wrap=False)
    canvas.put(0, 0, within(f"Items: {name}" if name else "Items", room / 1.1, title.size), title)
    canvas.heights[0] = 24
    tables_and_pages = [(listed.table_title, bisect(pages, j)) for j, listed in enumerate(columns)]
    for (table_title, _), run in groupby(range(len(columns)), tables_and_pages.__getitem__):
        at = list(run)
        text = within(table_title, DIGIT * sum(canvas.widths[at[0] : at[-1] + 1]) - PADDING)
        canvas.line(1, at[0], [text, *[None] * (len(at) - 1)], [_TABLE_TITLE] * len(at))
        if len(at) > 1:
            canvas.merged.append(Area(1, at[0], 1, at[-1]))
    canvas.repeated_rows = (1, 2)
    tables = (table for document in documents for _, joined in _joined(document, "items") for table in joined)
    captions = {table.title: table.caption for table in tables if table.caption}
    for row, (table_title, caption) in enumerate(captions.items(), len(canvas.rows) + 1):
        text = one_line(f"{table_title}: {caption}")
        left = 1 if len(pages) > 1 else 0  # clear of the column that is repeated on each page
        canvas.put(row, left, text, looks.CAPTION)
        if last > left:
            canvas.merged.append(Area(row, left, row, last))
        canvas.heights[row] = _height(count_lines(text, DIGIT * sum(canvas.widths[left : last + 1])))


def draw_students(canvas: Canvas, documents: Sequence[Document]) -> None:
    """Nothing but the headings, in row 1, and the students, so that it can be saved as CSV and uploaded."""
    if columns := _list_columns(documents, "students"):
        draw_list(canvas, columns, 0, "students")


def _joined(document: Document, joins: str) -> Iterator[tuple[str, list[Table]]]:
    if tables := [table for table in document.tables.values() if table.joins == joins]:
        yield document.name, sorted(tables, key=lambda table: table.key != joins)  # the main one first
    else:
        for part in document.parts:
            name = " · ".join(filter(None, (document.name, part.name.rpartition(" · ")[2])))
            yield from _joined(replace(part, name=name), joins)


def _list_columns(documents: Sequence[Document], joins: str) -> list[ListColumn]:
    """The tables side by side, and the documents one below the other, named in a column of their own."""
    lists = [each for document in documents for each in _joined(document, joins)]
    size = sum(len(tables[0]) for _, tables in lists)
    columns: dict[tuple[str, ...], ListColumn] = {}
    values: dict[tuple[str, ...], list[Value]] = {}
    top = 0
    for name, tables in lists:
        first, n = tables[0], len(tables[0])
        rows = {at: mark for table in tables for at, mark in table.highlights.items() if at[1] is None}
        own = [(table, column) for table in tables for column in table.columns[0 if table is first else 1 :]]
        if len(lists) > 1:
            own.insert(1, (first, Column("", "Table", [shortened(name, 60)] * n)))
        for at, (table, column) in enumerate(own):
            key = (table.key, column.key, column.heading) if at else ()
            if key not in columns:
                values[key], look = [math.nan] * size, looks.look_of(column, not at)
                columns[key] = ListColumn(
                    table.title, replace(column, values=values[key]), look, [look] * size
                )
            listed = columns[key]
            values[key][top : top + n] = looks.cells_of(column)
            listed.looks[top : top + n] = looks.column_looks(
                replace(table, highlights={**table.highlights, **rows}), column, listed.look
            )
        top += n
    table_titles = list(dict.fromkeys(listed.table_title for listed in columns.values()))
    return sorted(columns.values(), key=lambda listed: table_titles.index(listed.table_title))


def draw_list(canvas: Canvas, columns: Sequence[ListColumn], top: int, name: str) -> list[int]:
    """With the headings in row `top`. Gives the column before which each printed page ends."""
    _fit(columns)
    headings = [one_line(listed.column.heading) for listed in columns]
    canvas.line(top, 0, headings, [looks.header_look(listed.look).but(valign="top") for listed in columns])
    lines = max(
        count_lines(text, listed.width + PADDING - looks.text_room(listed.look), bold=True)
        for text, listed in zip(headings, columns, strict=True)
    )
    canvas.heights[top] = min(_height(lines) + _FILTER_BUTTON, TALLEST_ROW)
    cells_by_column = [listed.column.cells()[:MOST_ROWS] for listed in columns]
    canvas.rows += map(list, zip(*cells_by_column, strict=True))
    canvas.looks += map(list, zip(*(listed.looks[:MOST_ROWS] for listed in columns), strict=True))
    for listed, cells in zip(columns, cells_by_column, strict=True):
        room = listed.width - looks.text_room(listed.look)
        for row, cell in enumerate(cells if listed.column.decimals is None else (), top + 1):
            may_wrap = isinstance(cell, str) and _WIDEST_LETTER * len(cell) > room
            if may_wrap and (lines := count_lines(str(cell), room)) > 1:
                canvas.heights[row] = max(canvas.heights.get(row, 0), _height(lines))
    canvas.filtered = canvas.names[name] = Area(top, 0, len(canvas.rows) - 1, len(columns) - 1)
    if (size := len(columns[0].looks)) > MOST_ROWS:
        note = f"These are the first {MOST_ROWS:,} of {size:,} rows. alphasheet report --students lists all."
        canvas.put(len(canvas.rows) + 1, 0, note, looks.CAPTION.but(wrap=False))
    canvas.widths, canvas.row_height = [listed.width / DIGIT for listed in columns], _ROW
    canvas.landscape = sum(listed.width for listed in columns) > _PORTRAIT
    canvas.frozen, canvas.repeated_rows = (top + 1, 1), (top, top)
    canvas.column_starts = _page_starts(columns)
    canvas.repeated_columns = int(bool(canvas.column_starts))
    return [*canvas.column_starts, len(columns)]


def _fit(columns: Sequence[ListColumn]) -> None:
    """Texts wrap more, if the list then takes one page across."""
    for listed in columns:
        heading, widest = looks.room_for(listed.column, listed.look)
        if listed.column.decimals is None:
            widest = min(widest, _WIDEST_NAME if listed is columns[0] else _WIDEST_TEXT)
            if hasattr(listed.column.values[0], "formula"):  # it may come to say more
                widest = _WIDEST_TEXT
        in_two_lines = text_width(listed.column.heading, bold=True) * 0.6 + PADDING
        listed.width = max(min(max(heading, in_two_lines), _WIDEST_TEXT), widest, _NARROWEST)
    texts = sorted((listed for listed in columns if listed.column.decimals is None), key=_length)
    spare = [max(listed.width - _NARROWEST_TEXT, 0) for listed in texts]
    width = sum(listed.width for listed in columns)
    if 0 < (excess := width - _LANDSCAPE + 0.01) < sum(spare):
        for listed, most in zip(texts, spare, strict=True):  # first those that say the least
            listed.width -= (taken := min(most, excess))
            excess -= taken
    elif excess > 0:
        columns[0].width = min(columns[0].width, _WIDEST_TEXT)  # it is on every page
    else:
        slack = (_PORTRAIT if width <= _PORTRAIT else _LANDSCAPE) - width - 0.01
        for listed in columns:
            listed.width += min(slack / len(columns), _AIR)


def _length(listed: ListColumn) -> int:
    return sum(len(cell) for cell in listed.column.cells() if isinstance(cell, str))


def _page_starts(columns: Sequence[ListColumn]) -> list[int]:
    """A table stays on one page if it can."""
    starts, used = [], 0.0
    for at, listed in enumerate(columns):
        needed = listed.width
        if at > 1 and listed.table_title != columns[at - 1].table_title:
            whole = sum(each.width for each in columns if each.table_title == listed.table_title)
            needed = whole if columns[0].width + whole <= _LANDSCAPE else needed
        if used + needed > _LANDSCAPE:
            starts.append(at)
            used = columns[0].width
        used += listed.width
    return starts


def _height(lines: int) -> float:
    return min(lines * looks.TEXT.size * LINE + 2.5, TALLEST_ROW)
