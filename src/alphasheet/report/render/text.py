"""The report for a terminal."""

import textwrap
import unicodedata
from dataclasses import replace

from alphasheet.findings import Finding, Interface
from alphasheet.report.parts import Column, Document, Table
from alphasheet.wording import labels, one_line

_WIDTH = 100
_LONGEST_NAME = 40
_SIGNS = {"key": "*", "flagged": "!"}  # before a marked figure


def render(document: Document, interface: Interface, *, full: bool = False, students: bool = False) -> str:
    """The summary, the flagged items and the notes. The other tables appear only when asked for."""
    title = one_line(document.heading)
    summary = "\n".join(_finding_text(finding, interface) for finding in document.summary)
    heading = [title, "=" * min(_width(title), _WIDTH), one_line(document.read)]
    blocks = ["\n".join(filter(None, heading)), summary]
    for table in document.tables.values():
        if full and table.excerpt_of:
            continue
        is_shown_whole = students if table.place == "students" else (full or table.place == "summary")
        if is_shown_whole:
            blocks.append(table_text(table.without_repeats()))
        elif table.place == "items" and len(flagged := _flagged(table)):
            blocks.append(table_text(flagged))
    if notes := document.notes if full else document.plain_notes:
        bullets = (_finding_text(note, interface, "- ") for note in notes)
        blocks.append("\n".join(["Notes", "-----", *bullets]))
    parts = (render(part, interface, full=full, students=students) for part in document.parts)
    return "\n\n".join([*blocks, *parts])


def _flagged(table: Table) -> Table:
    """Long names are cut first, so that each is told from those that are not shown."""
    names, *others = table.columns
    return replace(table, columns=(replace(names, values=_cells(names, table)), *others)).flagged()


def _finding_text(finding: Finding, interface: Interface, bullet: str = "") -> str:
    """Each remedy has a line to itself, unbroken, so that it can be pasted."""
    remedies = (f"  {one_line(remedy.worded(interface))}" for remedy in finding.remedies)
    return "\n".join([_wrapped(finding.text, bullet), *remedies])


def _wrapped(text: str, bullet: str = "") -> str:
    return textwrap.fill(one_line(text), _WIDTH, initial_indent=bullet, subsequent_indent=" " * len(bullet))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    # In a terminal, a wide character takes two columns and a combining accent none.
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else not unicodedata.combining(c) for c in text)


def _cells(column: Column, table: Table) -> list[str]:
    """Only the last column may run long."""
    texts = list(map(column.shown, column.cells()))
    for (row, key), mark in table.highlights.items():
        if key == column.key and column.decimals is not None:
            texts[row] = _SIGNS[mark] + texts[row]
    return list(map(one_line, texts)) if column is table.columns[-1] else labels(texts, _LONGEST_NAME)


def table_text(table: Table) -> str:
    columns = []
    for column in table.columns:
        cells = [one_line(column.heading), *_cells(column, table)]
        widths = list(map(_width, cells))
        widest = max(widths)
        pads = (" " * (widest - width) for width in widths)
        left = column.decimals is None
        columns.append([cell + pad if left else pad + cell for cell, pad in zip(cells, pads, strict=True)])
    lines = ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]
    indent = sum(_width(cells[0]) + 2 for cells in columns[:-1])
    if table.place == "summary" and table.columns[-1].decimals is None and indent < _WIDTH / 2:
        lines = [textwrap.fill(line, _WIDTH, subsequent_indent=" " * indent) for line in lines]
    caption = [_wrapped(table.caption), ""] if table.caption else []
    title = one_line(table.title)
    return "\n".join([title, "-" * _width(title), *caption, *lines])
