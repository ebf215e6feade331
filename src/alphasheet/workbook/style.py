"""The look that every sheet shares."""

import re
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal

FONT = "Calibri"
INK, MUTED, WHITE, RULE = "1F2933", "5F6B76", "FFFFFF", "CBD2D9"
NAVY, BLUE, ORANGE, GREEN, RED = "1F3A5F", "2F6FB0", "C8610B", "1E6B3A", "A8261C"
PALE_BLUE, PALE_YELLOW, PALE_GREEN, PALE_RED = "E4EEF8", "FFF8DC", "E1F2E5", "FBE3E0"
PALE_GREY, GREY = "F3F5F7", "D9DDE1"
HEAT = {-1: "F0A050", 0: WHITE, 1: "6FA8DC"}  # the colours of correlations

NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Look:
    """How a cell appears. Derive one from another with `but`."""

    size: float = 11
    bold: bool = False
    italic: bool = False
    color: str = INK
    fill: str | None = None
    number_format: str = "General"
    align: Literal["left", "center", "right"] | None = None
    valign: Literal["top", "center", "bottom"] = "center"
    wrap: bool = False
    border: Literal["under", "box"] | None = None
    locked: bool = True
    indent: int = 0

    def but(self, **changes: Any) -> "Look":
        return _changed(self, **changes)


@cache
def _changed(look: Look, **changes: Any) -> Look:
    return replace(look, **changes)


BODY = Look()
TITLE = Look(size=18, bold=True, color=NAVY)
HEADING = Look(size=13, bold=True, color=NAVY, valign="bottom")
PROSE = Look(wrap=True, valign="top", align="left")
NOTE = PROSE.but(size=10, color=MUTED)
HEADER = Look(bold=True, color=WHITE, fill=NAVY, align="center", wrap=True)
LABEL = Look(align="left", border="under")
COUNT = Look(number_format="0", align="center", border="under")
FIGURE = COUNT.but(number_format="0.000")
KEY_FIGURE = FIGURE.but(bold=True, fill=PALE_BLUE)
INPUT = Look(fill=PALE_YELLOW, align="center", border="box", locked=False)
