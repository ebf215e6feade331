"""The options that `report`, `fill` and `read` share. They come from the table of fields."""

import argparse
from pathlib import Path
from typing import Any

from alphasheet.errors import AlphasheetError
from alphasheet.findings import TERMS, unescaped
from alphasheet.reading.layout.fields import OPTIONS, Field, type_of
from alphasheet.reading.layout.settings import read_settings
from alphasheet.reading.layout.values import SWITCH
from alphasheet.reading.options import Options

_HOW = "None is needed for most files. An ITEM is a name, a pattern (Q1_*) or a run (Q1:Q5)."


def _parsed(name: str, texts: list[str]) -> Any:
    """Of an option that is repeated, the last counts, unless it takes a list."""
    value_type = type_of(name)
    try:
        values = [_unescaped(value_type.parse(text)) for text in texts]
    except ValueError as error:
        raise AlphasheetError(f"{TERMS[name].flag} cannot take that. {error}") from None
    return sum(values, ()) if value_type.is_list else values[-1]


def _unescaped(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_unescaped, value))
    return unescaped(value) if isinstance(value, str) else value


def _section(field: Field) -> str:
    if field.is_statistical:
        return "statistics"
    return "items" if field.scope == "column" else "choices"


def add_options(parser: argparse.ArgumentParser) -> None:
    groups = {
        name: parser.add_argument_group(name, _HOW if name == "items" else None)
        for name in ("choices", "items", "statistics")
    }
    for name, (option, field) in OPTIONS.items():
        if not option.is_in_commands:
            continue
        value_type, group = type_of(name), groups[_section(field)]
        how: dict[str, Any] = {"dest": name, "help": option.help.replace("%", "%%")}
        if value_type is SWITCH:
            group.add_argument(TERMS[name].flag, action="store_true", default=None, **how)
        else:
            metavar = option.metavar or "|".join(value_type.choices)
            group.add_argument(TERMS[name].flag, action="append", metavar=metavar, **how)
    groups["choices"].add_argument(
        "--settings", type=Path, metavar="FILE", help="A TOML file that holds any of these."
    )


def typed_options(arguments: argparse.Namespace) -> dict[str, Any]:
    typed = {name: value for name in OPTIONS if (value := getattr(arguments, name, None)) is not None}
    return {name: value if value is True else _parsed(name, value) for name, value in typed.items()}


def read_options(arguments: argparse.Namespace, batch: bool = True) -> Options:
    """The settings file's options, overridden by those typed. In a `batch`, a file may lack a typed name."""
    settings = read_settings(arguments.settings) if arguments.settings else {}
    typed = typed_options(arguments)
    stored = settings.get("stored", frozenset()) - typed.keys()
    shared = stored | typed.keys() if batch else stored
    return Options(**settings | typed | {"stored": stored, "shared": shared})
