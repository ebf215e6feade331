"""What the user may say about a gradebook to override a guess, and the settings file that holds it."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Literal

from alphasheet.errors import AlphasheetError
from alphasheet.reading.layout import Layout

CHOICES = {
    "attempts": ("first", "last", "best", "mean", "all"),
    "layout": ("students-in-rows", "items-in-rows", "long"),
    "blanks": ("zero", "missing"),
    "model": ("graded", "rasch"),
    "decimal": (".", ","),
}
_LISTS = ("items", "exclude", "reverse", "missing", "scale", "key")
_TYPES = {"n_resamples": int, "seed": int, "confidence": float, "markers": bool}
_IN_WORDS = {
    int: "a whole number",
    float: "a number such as 0.95",
    bool: "true or false",
    str: "text in quotes",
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


def read_settings(path: Path) -> dict[str, Any]:
    """The options in a TOML settings file, as arguments for `Options`."""
    import tomllib

    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return {name: _setting(name, value) for name, value in settings.items()}
    except OSError as error:
        raise AlphasheetError(f"The settings file {path} cannot be opened: {error.strerror}.") from None
    except ValueError as error:
        raise AlphasheetError(f"The settings file {path} cannot be used: {error}") from None


def _setting(name: str, value: object) -> object:
    known = [field.name for field in fields(Options) if field.name != "shared"]
    if name not in known:
        raise ValueError(f'there is no setting "{name}". The settings are: {", ".join(known)}.')
    if name == "subscales":
        if not isinstance(value, Mapping):
            raise ValueError('write [subscales] on a line, and under it lines like Algebra = ["Q1", "Q2"].')
        return tuple((title, _names(title, items)) for title, items in value.items())
    if name in _LISTS:
        return _names(name, value)
    if name == "pass_mark" and type(value) in (int, float):
        return str(value)
    if type(value) is not (kind := _TYPES.get(name, str)):
        raise ValueError(f"{name} must be {_IN_WORDS[kind]}.")
    return value


def _names(name: str, value: object) -> tuple[str, ...]:
    values = value if isinstance(value, list) else [value]
    if not all(type(each) in (str, int, float) for each in values):
        raise ValueError(f'{name} must be a list such as ["Q1", "Q2"].')
    return tuple(map(str, values))
