"""The names of items: telling them apart, their series, and finding those that the user names."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from alphasheet.reading.cells import tidy

# What a system adds to a name: "Quiz 1 (88210)", "Q. 1 /1.00", "Points - Why?".
_DECORATION = re.compile(
    r"(?: ?(?:\([^()]*\)|\[[^\[\]]*\]|<[^<>]*>|\|\d+|/[\d.,]+)| points grade)+$|^points - ",
    re.IGNORECASE,
)
_SENTENCE = 4  # words
_LONGEST_STEM = 200  # characters that are looked at
_GRID_ROW = re.compile(r"(.*?\S)\s*(?:\[.+\]| - .+)", re.DOTALL)  # "How often? [At home]"
_NUMBER_LAST = re.compile(r"(.*?)[\W_]*\d+[\W_]*(?:[a-z]|rev\w*|rec\w*|inv)?\W*", re.IGNORECASE)
_NUMBER_WITHIN = re.compile(r"(\D+?)[\W_]*\d+([\W_]+\w{1,16})")  # s1_2 and s2_2, of the second wave
_NUMBER_FIRST = re.compile(r"(\D*?)[\W_]*\d")


class NameSeries(NamedTuple):
    """Columns that are named alike."""

    stem: str  # "Q" for Q1 and Q2b
    tight: bool  # they are the rows of one grid, or differ only in their numbers; unlike Q1Age and Q2Sex


def undecorated(name: str) -> str:
    return _DECORATION.sub("", name) or name


def is_sentence(name: str) -> bool:
    return len(name.split()) >= _SENTENCE


def series_of(names: Sequence[str]) -> list[NameSeries | None]:
    """Each name's series, where it shares one with another.

    >>> [each and each.stem for each in series_of(["Name", "A1", "A2r", "Fear[x]", "Fear[y]", "B1"])]
    [None, 'A', 'A', 'Fear', 'Fear', None]
    """
    found: list[NameSeries | None] = [None] * len(names)
    short = [undecorated(name)[:_LONGEST_STEM] for name in names]
    # The patterns are tried in turn, and a name keeps the first series that it is found in.
    within = [match and f"{match[1]}…{match[2]}" for match in map(_NUMBER_WITHIN.fullmatch, short)]
    for wave, run in itertools.groupby(range(len(names)), within.__getitem__):
        if wave and len(at := list(run)) > 2:
            found[at[0] : at[-1] + 1] = [NameSeries(wave, True)] * len(at)
    for tight, matches in (
        (True, list(map(_GRID_ROW.fullmatch, names))),
        (True, list(map(_NUMBER_LAST.fullmatch, short))),
        (False, list(map(_NUMBER_FIRST.match, short))),
    ):
        sizes = Counter(tidy(match[1]) for match in matches if match)
        spelt = {tidy(match[1]): match[1] for match in matches if match}
        for j, match in enumerate(matches):
            if match and not found[j] and sizes[stem := tidy(match[1])] > 1:
                found[j] = NameSeries(spelt[stem], tight)
    # Microsoft Forms numbers a repeated question from its second time: "Why?", "Why?2", "Why?3".
    second = {tidy(name)[:-1].strip(): found[j] for j, name in enumerate(names) if re.search(r"\D2$", name)}
    firsts = {tidy(name)[:-1].strip() for name in short if re.search(r"\D1$", name)}
    for j, name in enumerate(map(tidy, short)):
        found[j] = found[j] or (second.get(name) if name not in firsts else None)
    return found


def made_distinct(names: Iterable[str]) -> list[str]:
    """
    >>> made_distinct(["a", "a", "a (2)"])
    ['a', 'a (2)', 'a (2) (2)']
    """
    taken: dict[str, None] = {}
    numbers: dict[str, itertools.count[int]] = {}
    for name in names:
        free = name
        while free in taken:
            free = f"{name} ({next(numbers.setdefault(name, itertools.count(2)))})"
        taken[free] = None
    return list(taken)


def named(wanted: str, names: Sequence[str]) -> list[int]:
    """The places in `names` that a name, a pattern or a run stands for.

    >>> items = ["Q1", "Q2 (max 5)", "Q3", "Essay"]
    >>> named("q2", items), named("Q*", items), named("Q2:Essay", items), named("Q9", items)
    ([1], [0, 1, 2], [1, 2, 3], [])
    """
    tidied, text = [tidy(name) for name in names], tidy(wanted)
    bare = [undecorated(name) for name in tidied]
    for forms, sought in ((names, wanted), (tidied, text), (bare, text)):
        if found := [j for j, name in enumerate(forms) if name == sought]:
            return found
    if "*" in text:
        return [j for j, name in enumerate(tidied) if fnmatchcase(name, text.replace("[", "[[]"))]
    if wanted.count(":") == 1:
        first, last = (named(end.strip(), names) for end in wanted.split(":"))
        if first and last:
            return list(range(min(first[0], last[0]), max(first[-1], last[-1]) + 1))
    return []


def all_named(wanted: Sequence[str], names: Sequence[str]) -> list[int]:
    return sorted({j for each in wanted for j in named(each, names)})
