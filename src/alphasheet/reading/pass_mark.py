"""A pass mark as people write it."""

import re

from alphasheet.errors import AlphasheetError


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
