"""The settings file: options, and how each table is read, as TOML."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, get_args

from alphasheet.errors import AlphasheetError
from alphasheet.findings import LIST_OPTIONS
from alphasheet.reading.layout import (
    Blanks,
    Column,
    ColumnRole,
    Kind,
    Layout,
    Orientation,
    Row,
    RowRole,
    Version,
)
from alphasheet.reading.options import CHOICES, Options

_TYPES = {"n_resamples": int, "seed": int, "header": int, "number": int, "markers": bool, "reversed": bool}
_FIGURES = ("confidence", "lowest", "highest")
_IN_WORDS = {int: "a whole number", bool: "true or false", str: "text in quotes"}
_NOT_STORED = ("shared", "place", "reason", "reasons", "doubtful")
# A list of parts is written as [[table]], [[table.column]] and so on.
_PARTS = {
    "layouts": ("table", Layout),
    "columns": ("column", Column),
    "rows": ("row", Row),
    "versions": ("version", Version),
}
_CHOICES: dict[tuple[type, str], tuple[str, ...]] = {
    (Layout, "orientation"): get_args(Orientation),
    (Layout, "kind"): get_args(Kind),
    (Layout, "blanks"): get_args(Blanks),
    (Layout, "attempts"): CHOICES["attempts"],
    (Column, "role"): get_args(ColumnRole),
    (Row, "role"): get_args(RowRole),
}


def read_settings(path: Path) -> dict[str, Any]:
    """The options in a settings file, as arguments for `Options`."""
    import tomllib

    try:
        return _arguments(Options, tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except OSError as error:
        raise AlphasheetError(f"The settings file {path} cannot be opened: {error.strerror}.") from None
    except ValueError as error:
        raise AlphasheetError(f"The settings file {path} cannot be used: {error}") from None


def settings_text(options: Options, layouts: Sequence[Layout]) -> str:
    """Settings that read these tables as they were read."""
    import tomli_w

    return tomli_w.dumps(_stored(replace(options, layouts=tuple(layouts))))


def given_options(given: Mapping[str, object]) -> Options:
    """From Python's keyword arguments, which are named and written like the settings."""
    settings = {name: _as_toml(value) for name, value in given.items() if value is not None}
    try:
        return Options(**_arguments(Options, settings))
    except ValueError as error:
        raise AlphasheetError(f"The options cannot be used: {error}") from None


def _as_toml(value: Any) -> object:
    """With a list for any collection, such as a frame's columns, and Python's own types for numpy's."""
    if isinstance(value, Mapping):
        return {name: _as_toml(each) for name, each in value.items()}
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(map(_as_toml, value)) if isinstance(value, Iterable) and not isinstance(value, str) else value


def _names(kind: type) -> dict[str, str]:
    """The field for each name in the file."""
    stored = [field.name for field in fields(kind) if field.name not in _NOT_STORED]
    return {_PARTS[name][0] if name in _PARTS else name: name for name in stored}


def _stored(part: Any) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for written, name in _names(type(part)).items():
        if (value := getattr(part, name)) == getattr(type(part), name, None):
            continue
        if name in _PARTS:
            value = list(map(_stored, value))
        elif name in ("subscales", "words"):
            value = dict(value)
        elif name == "scales":
            value = [{"items": items, "steps": steps} for items, steps in value]
        settings[written] = value
    return settings


def _arguments(kind: type, settings: Mapping[str, object]) -> dict[str, Any]:
    known = _names(kind)
    for name in settings:
        if name not in known:
            raise ValueError(f'there is no setting "{name}". The settings are: {", ".join(known)}.')
    return {known[name]: _value(kind, known[name], value) for name, value in settings.items()}


def _value(kind: type, name: str, value: Any) -> object:
    if name in _PARTS:
        written, part = _PARTS[name]
        needed = fields(part)[0].name if part is not Layout else None
        if not _are_tables(value) or any(needed and needed not in each for each in value):
            raise ValueError(
                f"each {written} stands under a heading in [[ ]]{f', and has a {needed}' if needed else ''}."
            )
        return tuple(part(**_arguments(part, each)) for each in value)
    if name == "subscales":
        if not isinstance(value, Mapping):
            raise ValueError('write [subscales] on a line, and under it lines like Algebra = ["Q1", "Q2"].')
        return tuple((title, _list(title, items)) for title, items in value.items())
    if name == "scales":
        if not _are_tables(value) or any(each.keys() - {"items"} != {"steps"} for each in value):
            raise ValueError('write scales = [{items = "Q1:Q5", steps = [1, 2, 3]}].')
        return tuple((str(each.get("items", "")), _list("steps", each["steps"])) for each in value)
    if name == "words":
        if not isinstance(value, Mapping):
            raise ValueError("write words = {no = 0, yes = 1}.")
        return tuple((word, _figure(word, points)) for word, points in value.items())
    if (name in LIST_OPTIONS and kind is Options) or (name in ("missing", "skipped") and kind is Layout):
        return _list(name, value)
    if name == "missing" and kind is Column:
        return tuple(_figure(name, each) for each in (value if isinstance(value, list) else [value]))
    if name in _FIGURES:
        return _figure(name, value)
    if name in ("pass_mark", "key", "question") and type(value) in (int, float):
        return str(value)
    if type(value) is not (wanted := _TYPES.get(name, str)):
        raise ValueError(f"{name} must be {_IN_WORDS[wanted]}.")
    if (choices := _CHOICES.get((kind, name))) and value not in choices:
        raise ValueError(f'{name} is "{value}". Choose from: {", ".join(choices)}.')
    return value


def _are_tables(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(each, dict) for each in value)


def _figure(name: str, value: Any) -> float:
    if type(value) not in (int, float):
        raise ValueError(f"{name} must be a number.")
    return float(value)


def _list(name: str, value: object) -> tuple[str, ...]:
    values = value if isinstance(value, list) else [value]
    if not all(type(each) in (str, int, float) for each in values):
        raise ValueError(f'{name} must be a list such as ["Q1", "Q2"].')
    return tuple(map(str, values))
