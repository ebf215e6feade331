"""What the page sends: a line of JSON, and then the bytes of any files. `page/types.d.ts` has the replies."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from alphasheet.errors import AlphasheetError
from alphasheet.findings import Remedy
from alphasheet.reading.areas import Area
from alphasheet.reading.layout import Layout
from alphasheet.reading.layout.fields import Scope
from alphasheet.report.parts import Place

T = TypeVar("T")
Reply = dict[str, Any]  # its "content" is the bytes of a file


class MisfitError(AlphasheetError):
    """A request that the page would not send, or that is about something that is no longer there."""

    def __init__(self) -> None:
        super().__init__("That does not fit the file as it is read now. Try again.")


def pick(among: Sequence[T], index: int) -> T:
    """What a request refers to by its number."""
    if index >= len(among):
        raise MisfitError
    return among[index]


@dataclass(frozen=True)
class Choices:
    """All that the user has said. The page holds it, so stopping Python loses nothing."""

    options: tuple[tuple[str, str], ...] = ()  # those about the whole file, as typed
    layouts: tuple[Layout, ...] = ()


@dataclass(frozen=True)
class File:
    id: str
    name: str
    size: int
    choices: Choices | None = None
    problem: str = ""  # why it could not be read, and so is not sent again
    sent: bool = field(default=False, compare=False)  # its bytes follow

    @property
    def files(self) -> tuple["File", ...]:
        return (self,)


@dataclass(frozen=True)
class Several:
    """Files that are compared, the earliest first."""

    files: tuple[File, ...]
    choices: Choices | None = None

    def __post_init__(self) -> None:
        if not self.files:
            raise MisfitError


@dataclass(frozen=True)
class Set:
    """A control was changed. Without a table, it is for whatever is on the sheet."""

    do: Literal["set"]
    sheet: int
    table: int | None
    scope: Scope
    field: str
    text: str
    columns: tuple[str, ...] = ()
    rows: tuple[int, ...] = ()


@dataclass(frozen=True)
class Answer:
    do: Literal["answer"]
    table: int | None
    remedy: Remedy


@dataclass(frozen=True)
class Words:
    do: Literal["words"]
    table: int
    worth: tuple[tuple[str, str], ...]  # each word with its points, or "absent"


@dataclass(frozen=True)
class Confirm:
    do: Literal["confirm"]


@dataclass(frozen=True)
class Settings:
    do: Literal["settings"]
    text: str  # of a settings file


Step = Set | Answer | Words | Confirm | Settings


@dataclass(frozen=True)
class Open:
    ask: Literal["open"]
    about: File


@dataclass(frozen=True)
class Cells:
    ask: Literal["cells"]
    about: File
    sheet: int
    area: Area


@dataclass(frozen=True)
class View:
    ask: Literal["view"]
    about: File | Several
    step: Step | None = None


@dataclass(frozen=True)
class Figures:
    ask: Literal["figures"]
    about: File | Several
    report: int
    place: Place


@dataclass(frozen=True)
class Evidence:
    ask: Literal["evidence"]
    about: File | Several
    report: int
    finding: int


@dataclass(frozen=True)
class Students:
    ask: Literal["students"]
    about: File | Several
    report: int
    count: int
    search: str = ""
    sort: str | None = None  # a heading
    descending: bool = False


@dataclass(frozen=True)
class Save:
    ask: Literal["save"]
    about: File | Several
    what: str


@dataclass(frozen=True)
class ReadyMade:
    ask: Literal["example", "template"]
    name: str


Request = Open | Cells | View | Figures | Evidence | Students | Save | ReadyMade

_hints = cache(get_type_hints)


def _as(kind: Any, value: object) -> Any:
    """A value from JSON as that type. Raises TypeError if it is no such value."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        for each in arguments:
            try:
                return _as(each, value)
            except TypeError:
                continue
    elif origin is Literal and value in arguments:
        return value
    elif origin is tuple and isinstance(value, list):
        kinds = arguments[:1] * len(value) if arguments[-1] is ... else arguments
        if len(kinds) == len(value):
            return tuple(map(_as, kinds, value))
    elif isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        if value.keys() <= (hints := _hints(kind)).keys():
            return kind(**{name: _as(hints[name], each) for name, each in value.items()})
    elif kind is float and isinstance(value, int | float):
        if math.isfinite(value):
            return float(value)
    elif kind is str and isinstance(value, str):
        return value.encode(errors="replace").decode()  # JSON can hold half of a character
    elif type(value) is kind and not (isinstance(value, int) and value < 0):  # no count or place is negative
        return value
    raise TypeError


def parse(message: bytes) -> tuple[Request, bytes]:
    line, _, content = message.partition(b"\n")
    try:
        return _as(Request, json.loads(line)), content
    except (TypeError, ValueError, OverflowError, RecursionError):
        raise MisfitError from None
