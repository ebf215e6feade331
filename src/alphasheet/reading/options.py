"""What the user may say about a gradebook to override a guess."""

import csv
from dataclasses import dataclass
from typing import Literal

from alphasheet.errors import AlphasheetError
from alphasheet.reading.layout import Layout

CHOICES = {
    "attempts": ("first", "last", "best", "mean", "all"),
    "layout": ("students-in-rows", "items-in-rows", "long"),
    "blanks": ("zero", "missing"),
    "model": ("graded", "rasch"),
    "decimal": (".", ","),
}


@dataclass(frozen=True)
class Options:
    """Items are given by name, by a pattern such as `Q1_*`, or as a run such as `Q1:Q5`."""

    sheet: str | None = None
    range: str | None = None
    items: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    reverse: tuple[str, ...] = ()
    subscales: tuple[tuple[str, tuple[str, ...]], ...] = ()  # (name, items)
    missing: tuple[str, ...] = ()
    scale: tuple[str, ...] = ()  # answer words from lowest to highest
    scales: tuple[tuple[str, tuple[str, ...]], ...] = ()  # more such lists: (ITEM, or "" for any; words)
    key: tuple[str, ...] = ()  # the right answers, one by one or as one word
    attempts: str | None = None
    layout: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    blanks: str | None = None
    by: str | None = None  # a column, "sheet" or "file"
    pass_mark: str | None = None  # "25" or "50%"
    markers: bool = False
    model: Literal["graded", "rasch"] | None = None
    n_resamples: int = 2000
    confidence: float = 0.95
    seed: int = 0
    layouts: tuple[Layout, ...] = ()  # from a Setup sheet or a settings file; the options above win
    # The options that are meant for many files: a name in them that this file lacks is noted, not refused.
    shared: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) not in (None, *choices):
                raise AlphasheetError(f'{name} is "{value}". Choose from: {" ".join(choices)}')


def split(text: str, separator: str = ",") -> list[str]:
    """Names between separators. One that holds a separator goes in double quotes."""
    rows = csv.reader(text.splitlines(), delimiter=separator, skipinitialspace=True)
    return [name.strip() for row in rows for name in row if name.strip()]


def subscale(text: str) -> tuple[str, tuple[str, ...]]:
    name, _, items = text.partition("=")
    if not name.strip() or not split(items):
        raise ValueError("Give a name and its items, such as Algebra=Q1,Q2,Q3")
    return name.strip(), tuple(split(items))
