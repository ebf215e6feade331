"""The report for a terminal."""

import math
import textwrap
import unicodedata

from alphasheet.findings import Interface
from alphasheet.report.parts import Column, Document, Table, Value
from alphasheet.wording import one_line

_WIDTH = 100
_LONGEST_NAME = 40


def render(document: Document, interface: Interface, students: bool = False) -> str:
    """The summary, the tables and the notes; each student's scores only when asked for."""
    title = one_line(document.heading)
    summary = "\n".join(_wrapped(finding.worded(interface)) for finding in document.summary)
    blocks = [f"{title}\n{'=' * min(_width(title), _WIDTH)}", summary]
    blocks += [_table(table) for table in document.tables.values() if students or table.place != "students"]
    if notes := [_wrapped(finding.worded(interface), "- ") for finding in document.notes]:
        blocks.append("\n".join(["Notes", "-----", *notes]))
    return "\n\n".join([*blocks, *(render(part, interface, students) for part in document.parts)])


def _wrapped(text: str, bullet: str = "") -> str:
    return textwrap.fill(one_line(text), _WIDTH, initial_indent=bullet, subsequent_indent=" " * len(bullet))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else not unicodedata.combining(c) for c in text)


def _cell(value: Value, column: Column, last: bool) -> str:
    if isinstance(value, str):
        text = one_line(value)
        # Long questions often differ only at their end, so the middle is what gives way.
        half = _LONGEST_NAME // 2
        return text if last or len(text) <= _LONGEST_NAME else f"{text[: half - 3]}...{text[-half:]}"
    return "" if math.isnan(value) else f"{value:z.{column.decimals}{'%' if column.as_percent else 'f'}}"


def _table(table: Table) -> str:
    columns = []
    for column in table.columns:
        last = column is table.columns[-1]
        cells = [column.heading, *(_cell(value, column, last) for value in column.cells())]
        widths = list(map(_width, cells))
        widest = max(widths)
        pads = (" " * (widest - width) for width in widths)
        left = column.decimals is None
        columns.append([cell + pad if left else pad + cell for cell, pad in zip(cells, pads, strict=True)])
    lines = ("  ".join(row).rstrip() for row in zip(*columns, strict=True))
    return "\n".join([table.title, "-" * len(table.title), _wrapped(table.caption), "", *lines])
