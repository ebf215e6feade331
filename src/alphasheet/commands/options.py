"""The options that `report`, `fill` and `read` share."""

import argparse
from dataclasses import fields
from pathlib import Path
from typing import Any

from alphasheet.findings import unescaped
from alphasheet.reading.options import CHOICES, Options, split, subscale
from alphasheet.reading.settings import read_settings


def _names(text: str) -> list[str]:
    return list(map(unescaped, split(text)))


def _subscale(text: str) -> tuple[str, tuple[str, ...]]:
    try:
        name, items = subscale(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return name, tuple(map(unescaped, items))


def _scale(text: str) -> tuple[str, tuple[str, ...]]:
    """The items that it is for, if any, and the steps. A step may hold "=" too, as in "1=never" or "<=5"."""
    first, *others = steps = _names(text) or [""]
    items, _, lowest = first.rpartition("=")
    if items and others and not items.endswith(("<", ">")) and not any("=" in each for each in others):
        return items.strip(), (lowest.strip(), *others)
    return "", tuple(filter(None, steps))


def add_options(parser: argparse.ArgumentParser) -> None:
    reading = parser.add_argument_group(
        "reading", "None is needed for most files. An ITEM is a name, a pattern (Q1_*) or a run (Q1:Q5)."
    )
    add = reading.add_argument
    add("--sheet", type=unescaped, help="read only this sheet")
    add("--range", metavar="A1:D9", help="read only these cells")
    for flag, metavar, purpose in (
        ("--items", "ITEM,...", "use exactly these items"),
        ("--include", "ITEM,...", "count these as items too"),
        ("--exclude", "ITEM,...", "leave these out"),
        ("--reverse", "ITEM,...", "score these items the other way round"),
        ("--missing", "MARK,...", "further marks or codes that mean no score, such as 99"),
        ("--key", "LETTERS", "the right answers, such as CADB, C,A,D,B or Q7=C"),
    ):
        add(flag, type=_names, action="extend", metavar=metavar, help=purpose)
    add(
        "--scale",
        dest="scales",
        type=_scale,
        action="append",
        metavar="[ITEM=]STEP,...",
        help="the answer words or numbers, from lowest to highest; may be repeated",
    )
    add(
        "--subscale",
        dest="subscales",
        type=_subscale,
        action="append",
        metavar="NAME=ITEM,...",
        help="also report on these items alone; may be repeated",
    )
    add("--attempts", choices=CHOICES["attempts"], help="which of a student's repeat attempts counts")
    add("--layout", choices=CHOICES["layout"], help="how the table lies; long is one row per score")
    add("--decimal", choices=CHOICES["decimal"], metavar="MARK", help='the decimal mark, "." or ","')
    add("--encoding", help="the encoding of a text file, such as cp1251")
    add("--blanks", choices=CHOICES["blanks"], help="whether a blank was skipped, or the item not given")
    add("--settings", type=Path, metavar="FILE", help="a TOML file that holds any of these options")
    add = parser.add_argument_group("analysis").add_argument
    add(
        "--by",
        type=unescaped,
        metavar="COLUMN",
        help='compare the groups in this column; each "sheet" or "file"; or "none"',
    )
    add("--pass-mark", metavar="MARK", help="the lowest score that passes, such as 25 or 50%%")
    add("--markers", action="store_true", default=None, help="the columns are markers of the same work")
    add("--model", choices=CHOICES["model"], help="the item response model")
    add = parser.add_argument_group("intervals").add_argument
    add("--resamples", dest="n_resamples", type=int, metavar="B", help="bootstrap resamples (2000)")
    add("--confidence", type=float, metavar="LEVEL", help="the level of the intervals (0.95)")
    add("--seed", type=int, help="the seed of the resampling (0)")


def read_options(arguments: argparse.Namespace, batch: bool = True) -> Options:
    """The settings file's options, overridden by those typed.

    A file may lack an item that the settings file names. In a `batch` that goes for typed names too.
    """
    stored = read_settings(arguments.settings) if arguments.settings else {}
    typed: dict[str, Any] = {
        field.name: tuple(value) if isinstance(value, list) else value
        for field in fields(Options)
        if (value := getattr(arguments, field.name, None)) is not None
    }
    if len(typed.get("scales", ())) == 1 and not typed["scales"][0][0]:
        typed["scale"] = typed.pop("scales")[0][1]
    shared = stored.keys() | typed.keys() if batch else stored.keys() - typed.keys()
    return Options(**stored | typed, shared=frozenset(shared))
