"""Sheet titles that Excel accepts, and references to their cells."""

import re
from collections.abc import Iterable
from itertools import count

from alphasheet.reading.areas import Area, column_letters

_LONGEST = 31
_FORBIDDEN = re.compile(r"[\\/?*:\[\]\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def free_title(preferred: str, taken: Iterable[str] = ()) -> str:
    """The preferred one, cleaned and cut to length, and numbered if another sheet has it in any case."""
    used = {title.casefold() for title in taken} | {"history"}  # Excel keeps that one for itself
    clean = _FORBIDDEN.sub(" ", preferred).strip("' ") or "Sheet"
    endings = ("" if number == 1 else f" ({number})" for number in count(1))
    titles = (cut(clean, _LONGEST - len(ending)).rstrip("' ") + ending for ending in endings)
    return next(title for title in titles if title.casefold() not in used)


def cut(text: str, length: int) -> str:
    """Excel counts in UTF-16, where an emoji is two characters."""
    return text.encode("utf-16-le", "replace")[: 2 * length].decode("utf-16-le", "ignore")


def quoted(title: str) -> str:
    """As a formula names the sheet."""
    return "'" + title.replace("'", "''") + "'"


def absolute(area: Area, title: str | None = None) -> str:
    """The reference to an area.

    >>> absolute(Area(0, 1, 9, 2), "7a"), absolute(Area(3, 0, 3, 0))
    ("'7a'!$B$1:$C$10", '$A$4')
    """
    corners = dict.fromkeys([(area.top, area.left), (area.bottom, area.right)])
    cells = ":".join(f"${column_letters(column)}${row + 1}" for row, column in corners)
    return f"{quoted(title)}!{cells}" if title else cells
