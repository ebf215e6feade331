"""Small pieces of English that the messages share."""

import math
import re
from collections import Counter
from collections.abc import Iterable

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]+")


def listed(names: Iterable[str], most: int = 8) -> str:
    """Names in a sentence, cut short when there are many.

    >>> listed(["A", "B", "C"]), listed("ABCDE", most=3)
    ('A, B and C', 'A, B, C and 2 more')
    """
    words = list(names)
    if len(words) > most + 1:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str) -> str:
    """A number with its noun.

    >>> counted(1, "item"), counted(1200, "student")
    ('1 item', '1,200 students')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def one_line(text: str) -> str:
    """Without control characters, which in a name would break a line, or move or recolour a terminal."""
    return _CONTROLS.sub(" ", text)


def shortened(text: str, most: int) -> str:
    """On one line. Long questions often differ only at their end, so the middle is what gives way."""
    text = one_line(text)
    return text if len(text) <= most else f"{text[: most - most // 3 - 1]}…{text[-(most // 3) :]}"


def told_apart(names: Iterable[str], most: int) -> dict[str, str]:
    """Each name shortened, but only those that no other then looks like.

    >>> told_apart(["The mean of A is what?", "The mean of B is what?", "The mode of C?"], 12)
    {'The mode of C?': 'The mod…f C?'}
    """
    short = {name: shortened(name, most) for name in names}
    uses = Counter(short.values())
    return {name: each for name, each in short.items() if uses[each] == 1}


def percent(share: float) -> str:
    """A level such as 0.95 or 0.995 as a percentage, with the digits it has."""
    return f"{100 * share:.6g}%"


def named(names: Iterable[str]) -> str:
    """Items in a sentence. A bare "2" would not read as one."""
    words = list(names)
    return (("items " if len(words) > 1 else "item ") if words[0][0].isdigit() else "") + listed(words, 5)


def shown(figure: float) -> str:
    """A coefficient in a sentence."""
    return "undefined" if math.isnan(figure) else f"{figure:z.2f}"
