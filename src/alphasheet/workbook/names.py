"""Defined names: as labels for tables, and as a place to keep a text that outlasts saving."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import count, takewhile

from alphasheet.reading.areas import column_letters
from alphasheet.workbook.canvas import Canvas
from alphasheet.workbook.titles import absolute, quoted

_LONGEST = 250  # characters of a text in a formula
_LOOKS_LIKE_A_CELL = re.compile(r"[a-z]{1,3}\d+|r\d*c?\d*|c\d*|\d.*", re.IGNORECASE)


def sheet_names(canvas: Canvas) -> dict[str, str]:
    """Those of its tables, of how it is printed, and of its mark."""
    sheet = quoted(canvas.title)
    # LibreOffice prints a hidden sheet that has a print area.
    printed = canvas.printed if canvas.state == "visible" else None
    areas = canvas.names | {"_xlnm.Print_Area": printed, "_xlnm._FilterDatabase": canvas.filtered}
    names = {name: absolute(area, canvas.title) for name, area in areas.items() if area}
    if canvas.printed_name:
        names["_xlnm.Print_Area"] = canvas.printed_name
    repeated = []
    if canvas.repeated_columns:
        repeated.append(f"{sheet}!$A:${column_letters(canvas.repeated_columns - 1)}")
    if rows := canvas.repeated_rows:
        repeated.append(f"{sheet}!${rows[0] + 1}:${rows[1] + 1}")
    if repeated:
        names["_xlnm.Print_Titles"] = ",".join(repeated)
    if canvas.mark:
        names[canvas.mark] = f"{sheet}!$A$1"
    return names


def free_name(key: str, taken: Iterable[str]) -> str:
    """A name that Excel accepts, numbered from the second of its kind.

    >>> free_name("pass-mark", ["Pass_mark"]), free_name("q1", [])
    ('pass_mark_2', 'table_q1')
    """
    name = re.sub(r"\W", "_", key, flags=re.ASCII).strip("_")[:_LONGEST]
    name = f"table_{name}" if not name or _LOOKS_LIKE_A_CELL.fullmatch(name) else name
    used = set(map(str.casefold, taken))
    return next(each for each in _series(name) if each.casefold() not in used)


def numbered_names(name: str, formulas: Iterable[str]) -> dict[str, str]:
    return dict(zip(_series(name), formulas, strict=False))


def numbered(names: Mapping[str, str], name: str) -> dict[str, str]:
    """Those that `numbered_names` made."""
    return {each: names[each] for each in takewhile(names.__contains__, _series(name))}


def text_names(name: str, text: str) -> dict[str, str]:
    """A long text goes on in further names. It must have no quotation mark."""
    return numbered_names(name, (f'"{text[at : at + _LONGEST]}"' for at in range(0, len(text), _LONGEST)))


def named_text(names: Mapping[str, str], name: str) -> str:
    return "".join(piece.strip('"') for piece in numbered(names, name).values())


def _series(name: str) -> Iterator[str]:
    return (f"{name}_{number}" if number > 1 else name for number in count(1))
