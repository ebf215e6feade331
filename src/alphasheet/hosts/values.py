"""Cells as Excel and xlwings hand them over, and tables as Excel can take them back."""

from datetime import datetime
from typing import Any

from alphasheet.reading.ranges import Range

# COM hands an error cell over as an integer, this plus Excel's number for it. A score is never an integer.
_ERROR_BASE = -2146828288
_ERRORS = {
    2000: "#NULL!",
    2007: "#DIV/0!",
    2015: "#VALUE!",
    2023: "#REF!",
    2029: "#NAME?",
    2036: "#NUM!",
    2042: "#N/A",
    2043: "#GETTING_DATA",
    2045: "#SPILL!",
    2046: "#CONNECT!",
    2047: "#BLOCKED!",
    2048: "#UNKNOWN!",
    2049: "#FIELD!",
    2050: "#CALC!",
    2051: "#BUSY!",
}
_OMITTED = -2147352572


def read_range(value: Any) -> Range | list[list[object]]:
    """A lone value, an array, or the (values, sheet, first row, first column) that our VBA sends."""
    if _is_placed(value):
        cells, sheet, row, column = value
        return Range(read_rows(cells), sheet, row - 1, column - 1)
    return read_rows(value)


def read_value(value: Any) -> object:
    """One cell's value. Several cells stay a table, for the function to refuse."""
    rows = read_rows(value[0] if _is_placed(value) else value)
    return rows[0][0] if len(rows) == len(rows[0]) == 1 else rows


def read_rows(value: Any) -> list[list[object]]:
    """A lone value, a row or a table, as a table of what `cells` can read."""
    if not isinstance(value, list | tuple):
        value = [value]
    if not isinstance(value[0], list | tuple):
        value = [value]
    return [[cell if type(cell) is float or cell is None else _cell(cell) for cell in row] for row in value]


def _is_placed(value: Any) -> bool:
    # No array from a formula looks like this: its numbers are floats.
    return type(value) is tuple and [type(part) for part in value[1:]] == [str, int, int] and value[2] > 0


def _cell(cell: object) -> object:
    if type(cell) is int:
        if 2000 <= cell - _ERROR_BASE < 2100:
            return _ERRORS.get(cell - _ERROR_BASE, "#ERROR!")
        return None if cell == _OMITTED else float(cell)
    if isinstance(cell, datetime):
        return datetime.combine(cell.date(), cell.time())  # COM claims that every date is in UTC
    return None if cell == "" else cell
