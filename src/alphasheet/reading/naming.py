"""Finds the items that the user names."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from alphasheet.reading.cells import tidy

# What a system adds to a name: "Quiz 1 (88210)", "Q. 1 /1.00", "Points - Why?".
_DECORATION = re.compile(
    r"(?: ?(?:\([^()]*\)|\[[^\[\]]*\]|<[^<>]*>|\|\d+|/[\d.,]+)| points grade)+$|^points - "
)


def named(wanted: str, names: Sequence[str]) -> list[int]:
    """The places in `names` that a name, a pattern or a run stands for.

    >>> items = ["Q1", "Q2 (max 5)", "Q3", "Essay"]
    >>> named("q2", items), named("Q*", items), named("Q2:Essay", items), named("Q9", items)
    ([1], [0, 1, 2], [1, 2, 3], [])
    """
    tidied, text = [tidy(name) for name in names], tidy(wanted)
    bare = [_DECORATION.sub("", name) for name in tidied]
    for forms, sought in ((names, wanted), (tidied, text), (bare, text)):
        if found := [j for j, name in enumerate(forms) if name == sought]:
            return found
    if "*" in text:
        return [j for j, name in enumerate(tidied) if fnmatchcase(name, text.replace("[", "[[]"))]
    if text.count(":") == 1:
        first, last = (named(end.strip(), names) for end in wanted.split(":")) if ":" in wanted else ([], [])
        if first and last:
            return list(range(min(first[0], last[0]), max(first[-1], last[-1]) + 1))
    return []


def all_named(wanted: Sequence[str], names: Sequence[str]) -> list[int]:
    return sorted({j for each in wanted for j in named(each, names)})
