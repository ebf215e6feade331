"""The options that `report` and `fill` share."""

import argparse
import csv
from dataclasses import fields
from pathlib import Path
from typing import Any

from alphasheet.reading.options import CHOICES, Options, read_settings


def _names(text: str) -> list[str]:
    """Names between commas. One that holds a comma goes in double quotes."""
    return [
        name.strip()
        for row in csv.reader(text.splitlines(), skipinitialspace=True)
        for name in row
        if name.strip()
    ]


def _subscale(text: str) -> tuple[str, tuple[str, ...]]:
    name, _, items = text.partition("=")
    if not name.strip() or not _names(items):
        raise argparse.ArgumentTypeError("give a name and its items, such as Algebra=Q1,Q2,Q3")
    return name.strip(), tuple(_names(items))


def add_options(parser: argparse.ArgumentParser) -> None:
    reading = parser.add_argument_group(
        "reading", "None is needed for most files. An ITEM is a name, a pattern (Q1_*) or a run (Q1:Q5)."
    )
    add = reading.add_argument
    add("--sheet", help="read only this sheet")
    add("--range", metavar="A1:D9", help="read only these cells")
    for flag, metavar, purpose in (
        ("--items", "ITEM,...", "use exactly these items"),
        ("--exclude", "ITEM,...", "leave these out"),
        ("--reverse", "ITEM,...", "score these items the other way round"),
        ("--missing", "MARK,...", "further marks or codes that mean no score, such as 99"),
        ("--scale", "WORD,...", "the answer words, from lowest to highest"),
        ("--key", "LETTERS", "the right answers, such as CADB or C,A,D,B"),
    ):
        add(flag, type=_names, action="extend", metavar=metavar, help=purpose)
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
    add("--by", metavar="COLUMN", help='compare the groups in this column; or each "sheet", or each "file"')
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
    shared = stored.keys() | typed.keys() if batch else stored.keys() - typed.keys()
    return Options(**stored | typed, shared=frozenset(shared))
