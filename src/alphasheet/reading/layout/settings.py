"""The settings file: options, and edits to each table's Layout, as TOML."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from alphasheet.errors import AlphasheetError
from alphasheet.reading.layout import ColumnLayout, Layout, RowLayout, Version
from alphasheet.reading.layout.fields import Scope, fields_of, type_of
from alphasheet.reading.layout.values import NAMES, ROW_NUMBER, TEXT, ValueType, whole


class _Part(NamedTuple):
    """What stands under one heading, such as [[table.column]]."""

    type: type
    found_by: dict[str, ValueType]  # a part that is no table needs the first of these
    parts: dict[Scope, str]  # the headings under it, and the attribute that holds each


_PARTS: dict[Scope, _Part] = {
    "table": _Part(
        Layout,
        {"sheet": TEXT, "title": TEXT, "headings": NAMES, "turn": whole(0)},
        {"column": "columns", "row": "rows"},
    ),
    "column": _Part(ColumnLayout, {"name": TEXT}, {"version": "versions"}),
    "row": _Part(RowLayout, {"number": ROW_NUMBER, "label": TEXT}, {}),
    "version": _Part(Version, {"name": TEXT}, {}),
}


def read_settings(path: Path) -> dict[str, Any]:
    """The options in a settings file, as arguments for `Options`."""
    try:
        return parse_settings(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise AlphasheetError(f"The settings file {path} cannot be opened: {error.strerror}.") from None
    except ValueError as error:
        raise AlphasheetError(f"The settings file {path} cannot be used: {error}") from None


def parse_settings(text: str) -> dict[str, Any]:
    import tomllib

    try:
        settings = tomllib.loads(text)
    except RecursionError:
        raise ValueError("its lists are nested too deeply.") from None
    if {"layouts", "shared", "stored"} & settings.keys():
        raise ValueError("it has a setting that does not exist.")
    tables = _loaded("table", settings.pop("table", []))
    layouts = tuple(replace(each, source="settings") for each in tables)
    return {**settings, "layouts": layouts, "stored": frozenset(settings)}


def settings_text(given: Mapping[str, object], layouts: Sequence[Layout]) -> str:
    import tomli_w

    options = {name: type_of(name).to_toml(value) for name, value in given.items()}
    tables = [_stored("table", each) for each in layouts]
    return tomli_w.dumps(options | ({"table": tables} if tables else {}))


def _types(scope: Scope) -> dict[str, ValueType]:
    return _PARTS[scope].found_by | {name: field.type for name, field in fields_of(scope).items()}


def _stored(scope: Scope, part: object) -> dict[str, Any]:
    settings = {
        name: of.to_toml(value)
        for name, of in _types(scope).items()
        if (value := getattr(part, name)) != getattr(type(part), name, None)
    }
    for heading, attribute in _PARTS[scope].parts.items():
        if parts := getattr(part, attribute):
            settings[heading] = [_stored(heading, each) for each in parts]
    return settings


def _loaded(scope: Scope, parts: object) -> tuple[Any, ...]:
    part, types = _PARTS[scope], _types(scope)
    needed = None if scope == "table" else next(iter(part.found_by))
    if not isinstance(parts, list) or not all(isinstance(each, dict) for each in parts):
        raise ValueError(f"each {scope} stands under a heading in [[ ]].")
    found = []
    for settings in parts:
        if needed and needed not in settings:
            raise ValueError(f"each {scope} has a {needed}.")
        arguments = {}
        for name, value in settings.items():
            if name in part.parts:
                arguments[part.parts[name]] = _loaded(name, value)
            elif name not in types:
                raise ValueError(f'there is no setting "{name}". The settings are: {", ".join(types)}.')
            else:
                try:
                    arguments[name] = types[name].load(value)
                except ValueError as error:
                    raise ValueError(f'{name} is "{value}". {error}') from None
        found.append(part.type(**arguments))
    return tuple(found)
