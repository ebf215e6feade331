"""A function's table as Excel for Windows can take it."""

import textwrap

from alphasheet.formulas.function import Spill

MAX_TEXT = 255  # one longer text in a VBA function's table turns the whole table into #VALUE!


def fitted(table: Spill, height: int, width: int) -> Spill:
    """The table with no text too long for Excel, and blanks out to the size of a fixed array formula."""
    rows = [line for row in table for line in _within_text_limit(row, wrap=_is_prose(table[0]))]
    width = max(width, len(table[0]))
    return [row + [""] * (width - len(row)) for row in rows + [[]] * (height - len(rows))]


def _is_prose(row: list[float | str]) -> bool:
    return isinstance(row[0], str) and row[0] != "" and row.count("") == len(row) - 1


def _within_text_limit(row: list[float | str], wrap: bool) -> Spill:
    """In a report a sentence goes on in the rows below. Elsewhere text is cut, so that no row moves."""
    if wrap and _is_prose(row) and len(sentence := str(row[0])) > MAX_TEXT:
        return [[line] for line in textwrap.wrap(sentence, MAX_TEXT)]
    return [[f"{c[: MAX_TEXT - 1]}…" if isinstance(c, str) and len(c) > MAX_TEXT else c for c in row]]
