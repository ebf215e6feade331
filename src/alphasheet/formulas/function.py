"""What a worksheet function is, whatever the host."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

Spill = list[list[float | str]]  # rectangular; "" for an empty cell, never NaN


@dataclass(frozen=True)
class Argument:
    name: str
    kind: Literal["range", "number", "whole number", "text"]
    help: str  # at most 255 characters, the most that Excel's function wizard takes
    default: float | str | None = None  # None: the argument is required


@dataclass(frozen=True)
class Function:
    name: str
    help: str
    arguments: tuple[Argument, ...]
    gives: Literal["number", "table"]
    example: str  # a formula that works on a header row and scores in A1:C20
    compute: Callable[..., float | Spill]


@dataclass(frozen=True)
class CellError:
    """The answer of a function that has none. The host shows `code` as a real error value."""

    code: Literal["#VALUE!", "#NUM!"]
    message: str
