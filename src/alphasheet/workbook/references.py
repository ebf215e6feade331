"""What the rest of a workbook reads from one of our sheets, and whether a new drawing would move it."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from alphasheet.errors import AlphasheetError
from alphasheet.reading.areas import Area
from alphasheet.workbook.canvas import Canvas, stored_text
from alphasheet.workbook.titles import quoted
from alphasheet.workbook.workbook_file import Tab, WorkbookFile

_TARGET = r"([\w$.]+(?::[\w$]+)?)"
_FORMULA_START = re.compile(r'<(?:\w+:)?f [^>]*t="shared"[^>]*\bref="([^"]+)"[^>]*>[^<]*$')
_PIVOT_SOURCE = re.compile(r"<(?:\w+:)?worksheetSource\b[^>]*>")
_LONGEST_FORMULA = 8192


def texts_of(book: WorkbookFile, tabs: Sequence[Tab]) -> list[str]:
    """All that could hold a reference: these sheets with their charts and pivot tables, and the names."""
    scopes = [None, *(tab.position for tab in tabs)]
    texts = [text for scope in scopes for text in book.names(scope).values()]
    for part in book.package.reachable(tab.part for tab in tabs):
        if part.endswith(".xml") and part in book.package:
            content = book.package.read(part)
            if b"!" in content or b"worksheetSource" in content:
                texts.append(html.unescape(content.decode(errors="replace")))
    return texts


def references(title: str, texts: Iterable[str]) -> list[Area | str]:
    """The areas and the names of this sheet that the texts refer to."""
    pattern = re.compile(rf"(?:{re.escape(quoted(title))}|(?<![\w.'\]]){re.escape(title)})!{_TARGET}", re.I)
    found: list[Area | str] = []
    for text in texts:
        for match in pattern.finditer(text):
            target = _area(match[1]) or match[1]
            filled = _FORMULA_START.search(text, max(0, match.start() - _LONGEST_FORMULA), match.start())
            if filled and isinstance(target, Area) and (cells := _area(filled[1])):  # written once for many
                down, across = cells.bottom - cells.top, cells.right - cells.left
                target = replace(target, bottom=target.bottom + down, right=target.right + across)
            found.append(target)
        for source in _PIVOT_SOURCE.findall(text):
            if f'sheet="{title}"' in source and (read := re.search(rf'(?:ref|name)="{_TARGET}', source)):
                found.append(_area(read[1]) or read[1])
    return found


def stay_put(
    targets: Iterable[Area | str], rows: Sequence[Sequence[object]], names: Mapping[str, str], new: Canvas
) -> bool:
    """Whether each cell that is read from a table of the old sheet has the same labels in the new one."""
    tables = {
        name.casefold(): area
        for name, text in names.items()
        if name[0] != "_" and (area := _area(text.rpartition("!")[2]))
    }
    new_tables = {name.casefold(): area for name, area in new.names.items()}

    def stays(target: Area | str) -> bool:
        if isinstance(target, Area):
            labels = (at for table in tables.values() for at in _labels(target, table))
            return all(_text(rows, *at) == _text(new.rows, *at) for at in labels)
        old, now = tables.get(target.casefold()), new_tables.get(target.casefold())
        if not old or not now:
            return False
        return all(  # a name follows its table, whose columns are counted from the left
            _text(rows, old.top, old.left + at) == _text(new.rows, now.top, now.left + at)
            for at in range(old.right - old.left + 1)
        )

    return all(map(stays, targets))


def _labels(target: Area, table: Area) -> Iterator[tuple[int, int]]:
    rows = range(max(target.top, table.top), min(target.bottom, table.bottom) + 1)
    columns = range(max(target.left, table.left), min(target.right, table.right) + 1)
    if rows and columns:
        yield from ((table.top, column) for column in columns)
        if target.bottom < Area.parse("A:A").bottom:  # whole columns are read for whatever rows they have
            yield from ((row, table.left) for row in rows)


def _text(rows: Sequence[Sequence[object]], row: int, column: int) -> object:
    value = rows[row][column] if row < len(rows) and column < len(rows[row]) else None
    return stored_text(value).strip() or None if isinstance(value, str) else value


def _area(text: str) -> Area | None:
    """None for a name."""
    with suppress(AlphasheetError):
        if ":" in text or text[-1:].isdigit():
            return Area.parse(text if ":" in text else f"{text}:{text}")
    return None
