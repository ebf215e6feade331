"""Small pieces of English that the messages share."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile
from operator import eq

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


def opening(text: str) -> str:
    """For the start of a sentence. Unlike `str.capitalize`, it leaves the B of "column B" alone."""
    return text[:1].upper() + text[1:]


def one_line(text: str) -> str:
    """Without control characters, which in a name would break a line, or move or recolour a terminal."""
    return _CONTROLS.sub(" ", text)


def shortened(text: str, most: int = 30) -> str:
    """On one line. Long texts often differ only at their end, so the middle is what gives way."""
    text = one_line(text)
    return text if len(text) <= most else f"{text[: most - most // 3 - 1]}…{text[-(most // 3) :]}"


def told_apart(names: Iterable[str], most: int) -> dict[str, str]:
    """Each name cut to its start, and the words at which it parts from the name most like it.

    One that would still look like another is left out.

    >>> [*told_apart([f"What is the mean of sample {each} here?" for each in "AB"], 24).values()]
    ['What is…sample A here?', 'What is…sample B here?']
    """
    ordered = sorted(set(names))
    shared = [0, *(sum(takewhile(bool, map(eq, *pair))) for pair in pairwise(ordered)), 0]
    short = {name: _telling(one_line(name), max(shared[i : i + 2]), most) for i, name in enumerate(ordered)}
    uses = Counter(short.values())
    return {name: each for name, each in short.items() if uses[each] == 1}


def _telling(name: str, shared: int, most: int) -> str:
    """The character after the `shared` ones stays, with the word before its own if there is room."""
    if len(name) <= most or shared < most - 1:
        return _start(name, most, shared)
    head = _start(name, most // 3 + 1)
    room = most - len(head)
    words = [found.end() for found in re.finditer(" ", name[:shared])][-2:]
    at = next((at for at in words if shared - at < room - 1), shared - room // 2)
    return head + _start(name[at:], room, shared - at)


def _start(text: str, most: int, kept: int = 0) -> str:
    """Cut between words, unless that loses half of the room, or the character at `kept`."""
    if len(text) <= most:
        return text
    space = text.rfind(" ", max(kept + 1, most // 2), most)
    return f"{text[: space if space > 0 else most - 1]}…"


def short_names(chosen: Iterable[str], names: Iterable[str], most: int = 60) -> list[str]:
    """Some of the `names`, for a sentence. A long one is in quotes, and whole if nothing less tells it."""
    short = told_apart(names, most)
    return [name if short.get(name) == name else f'"{short.get(name) or one_line(name)}"' for name in chosen]


def labels(names: Sequence[str], most: int) -> list[str]:
    """The names for a column or an axis, none longer than `most`."""
    short = told_apart(names, most) if max(map(len, names), default=0) > most else {}
    return [short.get(name) or shortened(name, most) for name in names]


def percent(share: float) -> str:
    """A level such as 0.95 or 0.995 as a percentage, with the digits it has."""
    return f"{100 * share:.6g}%"


def named(names: Iterable[str]) -> str:
    """Items in a sentence. A bare "2" would not read as one."""
    words = list(names)
    return (("items " if len(words) > 1 else "item ") if words[0][0].isdigit() else "") + listed(words, 5)


def half_up(figure: float) -> float:
    """For formatting, so that a half rounds away from zero, as it does in a spreadsheet's 15 digits.

    >>> f"{half_up(0.325):.0%}", f"{half_up(-2.675):.2f}"
    ('33%', '-2.68')
    """
    return figure * (1 + 1e-15)


def shown(figure: float) -> str:
    """A coefficient in a sentence."""
    return "undefined" if math.isnan(figure) else f"{half_up(figure):z.2f}"


def place_name(sheet: str | None, title: str | None) -> str:
    """A table by its sheet and title, or by the title alone where that holds the sheet's name.

    >>> place_name("Algebra", "Algebra test"), place_name("9", "9B")
    ('Algebra test', '9 · 9B')
    """
    repeats = sheet and title and re.search(rf"(?<!\w){re.escape(sheet)}(?!\w)", title)
    return " · ".join(filter(None, (None if repeats else sheet, title)))
