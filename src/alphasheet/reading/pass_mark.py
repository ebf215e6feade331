"""A pass mark and grade boundaries, as people write them."""

import re
from typing import NamedTuple

from alphasheet.errors import AlphasheetError

STANDARDS = "standards"  # as a pass mark: the sum of the items' own standards


class Boundary(NamedTuple):
    name: str
    lowest: float
    is_share: bool


def read_pass_mark(text: str) -> tuple[float, bool]:
    """The number, and whether it is a share of the marks. So is 0.5, which a cell of 50% holds.

    >>> [read_pass_mark(text) for text in ("25", "12,5", "50 %", "0.5")]
    [(25.0, False), (12.5, False), (0.5, True), (0.5, True)]
    """
    if found := re.fullmatch(r"(-?\d{0,9}[.,]?\d{1,17}) *(%?)", text.strip()):
        number = float(found[1].replace(",", "."))
        if not found[2]:
            return number, 0 < number < 1
        if 0 <= number <= 100:
            return number / 100, True
    raise AlphasheetError(
        f'The pass mark cannot be "{text}". Give a mark such as 25, or a share such as 50%.'
    )


def read_grades(text: str) -> list[Boundary]:
    """From the lowest grade up.

    >>> [tuple(each) for each in read_grades("B=65%; C=50%; U=0")]
    [('U', 0.0, False), ('C', 0.5, True), ('B', 0.65, True)]
    """
    pairs = [part.rpartition("=") for part in text.split(";" if ";" in text else ",") if part.strip()]
    try:
        grades = [Boundary(name.strip(), *read_pass_mark(lowest)) for name, _, lowest in pairs]
    except AlphasheetError:
        grades = []
    if not grades or not all(each.name for each in grades):
        raise AlphasheetError("Give each grade with its lowest mark or share, such as U=0,C=20,B=29.")
    if len({each.is_share for each in grades if each.lowest}) > 1:
        raise AlphasheetError("Give all the grade boundaries as marks, or all as shares.")
    if min(len({each.name for each in grades}), len({each.lowest for each in grades})) < len(grades):
        raise AlphasheetError("Each grade needs a name and a boundary of its own.")
    return sorted(grades, key=lambda each: each.lowest)
