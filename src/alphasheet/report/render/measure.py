"""The room that text takes. Spreadsheets do not fit merged cells or charts' labels themselves."""

from functools import lru_cache

from alphasheet.wording import shortened

DIGIT = 5.25  # points in a unit of column width, which is 7 pixels
PADDING = 5  # points of a cell's width that hold no text
LINE = 1.25  # the height of a line of Calibri, in ems
_HINTING = 1.05  # on a screen, letters are rounded up to whole pixels
_BOLD = 1.04
# Calibri's widths in ems, by class.
_WIDTHS = {
    letter: width
    for letters, width in (
        (" ijlI.,:;'’", 0.24),
        ("frtJ()[]-!", 0.33),
        ('szcL"/', 0.41),
        ("agkvxyEFSTYZ?", 0.465),
        ("ABCDGHKNOQRUVX&", 0.62),
        ("mwMW%@…", 0.8),
    )
    for letter in letters
}


@lru_cache(maxsize=1 << 14)
def _ems(text: str) -> float:
    return sum(
        _WIDTHS.get(letter) or (0.51 if letter < "Ͱ" else 0.58 if letter < "⺀" else 1) for letter in text
    )


def text_width(text: str, size: float = 10, bold: bool = False) -> float:
    """In points."""
    return _ems(text) * size * _HINTING * (_BOLD if bold else 1)


@lru_cache(maxsize=1 << 12)
def count_lines(text: str, width: float, size: float = 10, bold: bool = False) -> int:
    """How many lines a cell of this width, in points, wraps the text into."""
    room, space, lines = (width - PADDING) / (size * _HINTING * (_BOLD if bold else 1)), _ems(" "), 0
    for paragraph in text.split("\n"):
        lines, used = lines + 1, -space
        for word in map(_ems, paragraph.split()):
            if used > 0 and used + space + word > room:
                lines, used = lines + 1, -space
            more, used = divmod(used + space + word, room)  # a word longer than a line is broken
            lines += int(more)
    return lines


def within(text: str, width: float, size: float = 10) -> str:
    """Shortened to this many points."""
    most = min(len(text), int(width))
    while most > 3 and text_width(shortened(text, most), size) > width:
        most -= 1 + most // 20
    return shortened(text, most) if text else text
