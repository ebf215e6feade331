"""The types of a choice's value: how each is typed and shown, and how a settings file holds it."""

import csv
import io
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from alphasheet.limits import LARGEST_NUMBER
from alphasheet.reading.areas import areas, column_number
from alphasheet.reading.cells import CellRule, label, tidy
from alphasheet.reading.layout import Worth
from alphasheet.reading.pass_mark import STANDARDS, read_grades, read_pass_mark

NONE = "none"
_YES, _NO = ("yes", "y", "true", "x", "1"), ("no", "n", "false", "0")
Group = tuple[str, tuple[str, ...]]  # a name with its items, or some items with their steps


@dataclass(frozen=True)
class ValueType:
    """Its functions raise ValueError, which says what to give."""

    parse: Callable[[str], Any]
    format: Callable[[Any], str] = label
    from_toml: Callable[[Any], Any] | None = None  # where a value is more than one text or number
    to_toml: Callable[[Any], Any] = lambda value: value
    choices: tuple[str, ...] = ()
    nothing: object = None  # the value that "none" stands for, if there is one
    is_list: bool = False  # so an option of this type may be repeated

    def read(self, text: str) -> Any:
        return self.nothing if self.nothing is not None and tidy(text) == NONE else self.parse(text)

    def show(self, value: object) -> str:
        return self.format(value) or NONE

    def load(self, value: Any) -> Any:
        """From a settings file or from Python."""
        if self.from_toml:
            return self.from_toml(value)
        if type(value) not in (str, int, float):
            raise ValueError("Give one text or number.")
        return self.nothing if value == self.nothing else self.parse(str(value))


def split(text: str, separator: str = ",") -> list[str]:
    """Names between separators. One that holds a separator goes in double quotes."""
    try:
        rows = list(csv.reader(text.splitlines(), delimiter=separator, skipinitialspace=True))
    except csv.Error:
        raise ValueError("That is too long for a list of names.") from None
    return [name.strip() for row in rows for name in row if name.strip()]


def _joined(parts: Iterable[str], separator: str) -> str:
    """As `split` takes them apart."""

    def quoted(part: str) -> str:
        csv.writer(line := io.StringIO(), delimiter=separator).writerow([part])
        return line.getvalue().removesuffix("\r\n")

    return f"{separator} ".join(map(quoted, parts))


def one_of(*choices: str) -> ValueType:
    known = {each.replace("-", " "): each for each in choices}

    def parse(text: str) -> str:
        if (choice := known.get(tidy(text).replace("-", " "))) is None:
            raise ValueError(f"Choose from: {' | '.join(choices)}")
        return choice

    return ValueType(parse, choices=choices)


def whole(lowest: int, highest: int | None = None) -> ValueType:
    def parse(text: str) -> int:
        if not text.isdecimal() or not lowest <= int(text) <= (highest or 2**63):
            raise ValueError(f"Give a whole number from {lowest} {f'to {highest:,}' if highest else 'up'}.")
        return int(text)

    return ValueType(parse)


def _switch(text: str) -> bool:
    if tidy(text) not in _YES + _NO:
        raise ValueError("Type yes or no.")
    return tidy(text) in _YES


def _truth(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError("Give true or false.")
    return value


def _number(text: str) -> float:
    try:
        number = float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        raise ValueError("Give a number.") from None
    if not (number == 0 or 1 / LARGEST_NUMBER <= abs(number) <= LARGEST_NUMBER):
        raise ValueError("Give a number of at most 15 digits.")
    return number


def _row_number(text: str) -> int:
    """Or the letters of a column, where the students are columns."""
    if text.isascii() and text.isalpha() and len(text) <= len("XFD"):
        return column_number(text.upper()) + 1
    return int(whole(0).parse(text))


def _pass_mark(text: str) -> str:
    if tidy(text) == STANDARDS:
        return STANDARDS
    read_pass_mark(text)
    return text.replace(",", ".").replace(" ", "")


def _grades(text: str) -> str:
    read_grades(text)
    return text


def _stored_grades(value: object) -> str:
    if isinstance(value, Mapping):
        return _grades(";".join(f"{name}={lowest}" for name, lowest in value.items()))
    return _grades(str(value)) if value else ""


def _confidence(text: str) -> float:
    level = _number(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    if not 0 < level < 1:
        raise ValueError("Give a confidence level between 0 and 1, such as 0.95 or 95%.")
    return level


def _areas(text: str) -> str:
    areas(text)
    return text


def _names(value: object) -> tuple[str, ...]:
    values = value if isinstance(value, list | tuple) else [value]
    if not all(type(each) in (str, int, float) for each in values):
        raise ValueError('Give a list such as ["Q1", "Q2"].')
    return tuple(map(str, values))


def _list(text: str) -> tuple[str, ...]:
    return tuple(split(text, ";" if ";" in text else ","))


def _worth(text: str) -> Worth:
    """Answer words with their points, or in order, to be scored from 1 up.

    >>> _worth("no = 0; yes, mostly = 1"), _worth("low, high")
    ((('no', 0.0), ('yes, mostly', 1.0)), (('low', 1.0), ('high', 2.0)))
    """
    parts = split(text, ";" if ";" in text or text.count("=") == 1 else ",")
    try:
        if not any("=" in part for part in parts) and len(parts) > 1:
            return tuple((word, float(points)) for points, word in enumerate(parts, 1))
        pairs = (part.rsplit("=", 1) for part in parts)
        return tuple((word.strip(), _number(points)) for word, points in pairs)
    except ValueError:
        raise ValueError("Give the words from lowest to highest, or with points: no = 0; yes = 1") from None


def _pairs(value: object, example: str) -> list[tuple[str, Any]]:
    """Of a table in a settings file, or of the pairs that `parse` gave."""
    pairs = list(value.items()) if isinstance(value, Mapping) else value
    if not isinstance(pairs, list | tuple) or not all(
        isinstance(pair, list | tuple) and len(pair) == 2 for pair in pairs
    ):
        raise ValueError(f"Give a table such as {example}.")
    return [(str(name), each) for name, each in pairs]


def _stored_worth(value: object) -> Worth:
    return tuple((word, _number(str(points))) for word, points in _pairs(value, "{no = 0, yes = 1}"))


def _groups(text: str) -> tuple[Group, ...]:
    found = [part.partition("=") for part in split(text, ";")]
    if not found or not all(name.strip() and split(items) for name, _, items in found):
        raise ValueError("Give a name and its items, such as Algebra=Q1,Q2,Q3")
    return tuple((name.strip(), tuple(split(items))) for name, _, items in found)


def _stored_groups(value: object) -> tuple[Group, ...]:
    return tuple((name, _names(items)) for name, items in _pairs(value, '{Algebra = ["Q1", "Q2"]}'))


def _steps(text: str) -> tuple[Group]:
    """The items that they are for, if any, and the steps. A step may hold "=", as "1=never" and "<=5" do."""
    first, *others = steps = split(text) or [""]
    items, _, lowest = first.rpartition("=")
    if items and others and not items.endswith(("<", ">")) and not any("=" in each for each in others):
        return (_scale(items.strip(), (lowest.strip(), *others)),)
    return (_scale("", tuple(filter(None, steps))),)


def _scale(items: str, steps: tuple[str, ...]) -> Group:
    for number in filter(None, map(CellRule(".").read, steps)):
        if not math.isnan(number):
            _number(str(number))
    return items, steps


def _stored_steps(value: object) -> tuple[Group, ...]:
    """A plain list of steps is for whichever items it fits."""
    if not isinstance(value, list | tuple) or all(type(each) in (str, int, float) for each in value):
        return _steps(_joined(_names(value), ",")) if value else ()
    given = [
        (each.get("items", ""), each.get("steps")) if isinstance(each, Mapping) else each for each in value
    ]
    pairs = _pairs(given, '[{items = "Q*", steps = [1, 5]}]')
    return tuple(_scale(items, _names(steps)) for items, steps in pairs)


def for_items(of: ValueType) -> ValueType:
    """Values of a type, each for the items before its "=", as in "Q1:Q5=10"."""

    def parse(text: str) -> tuple[tuple[str, Any], ...]:
        items, _, value = text.partition("=")
        if not split(items) or not value:
            raise ValueError("Give the items, then =, then the value.")
        return tuple((each, of.parse(value.strip())) for each in split(items))

    def from_toml(value: object) -> tuple[tuple[str, Any], ...]:
        return tuple((items, of.load(each)) for items, each in _pairs(value, "{Q7 = …}"))

    return ValueType(parse, from_toml=from_toml, to_toml=dict, is_list=True)


TEXT = ValueType(str)
LABEL = ValueType(str, nothing="")
NUMBER = ValueType(_number)
SWITCH = ValueType(_switch, lambda on: "yes" if on else "no", _truth, choices=("yes", "no"), nothing=False)
ROW_NUMBER = ValueType(_row_number)
HEADER = replace(whole(0), format=lambda row: label(row or None), nothing=0)
PASS_MARK = ValueType(_pass_mark, nothing="")
GRADES = ValueType(_grades, from_toml=_stored_grades, nothing="")
CONFIDENCE = ValueType(_confidence)
AREAS = ValueType(_areas)
NAMES = ValueType(lambda text: tuple(split(text)), lambda names: _joined(names, ","), _names, is_list=True)
# With semicolons between, since a mark may have a decimal comma. "none" says that every number is a score.
MARKS = ValueType(
    _list, lambda marks: _joined(marks, ";" if len(marks) > 1 else ","), _names, nothing=(NONE,), is_list=True
)
CODES = ValueType(
    lambda text: tuple(map(_number, _list(text))),
    lambda codes: "; ".join(map(label, codes)),
    lambda value: tuple(map(_number, _names(value))),
    nothing=(),
)
WORTH = ValueType(
    _worth,
    lambda worth: _joined((f"{word} = {label(points)}" for word, points in worth), ";"),
    _stored_worth,
    dict,
    nothing=(),
    is_list=True,
)
GROUPS = ValueType(
    _groups,
    lambda groups: _joined((f"{name} = {_joined(items, ',')}" for name, items in groups), ";"),
    _stored_groups,
    dict,
    is_list=True,
)
STEPS = ValueType(
    _steps,
    from_toml=_stored_steps,
    to_toml=lambda lists: [{"items": items, "steps": steps} for items, steps in lists],
    is_list=True,
)
