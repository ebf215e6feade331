"""All the user's choices: options by their names in the table of fields, and edits to Layouts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Protocol

from alphasheet.errors import AlphasheetError
from alphasheet.findings import Remedy
from alphasheet.reading.layout import ColumnLayout, Layout
from alphasheet.reading.layout.fields import OPTIONS, Field, Option, fields_of, type_of
from alphasheet.reading.layout.values import GROUPS, NAMES, WORTH


class Proposed(Protocol):
    """A table, as far as its confirmation goes."""

    @property
    def doubts(self) -> Sequence[object]: ...

    def confirmation(self) -> Layout: ...


class Options:
    """Each option is a keyword and an attribute. Of the `layouts`, a later one wins; an option wins over all.

    Items are given by name, by a pattern such as `Q1_*`, or as a run such as `Q1:Q5`. Where a file lacks an
    item, that is an error; but a note if the option is among the `shared`, which are meant for many files,
    and a question if it is among the `stored`, which come from a settings file.

    >>> Options(exclude=["Q3"], pass_mark=25).edit.columns[0].role
    'ignored'
    """

    def __init__(
        self,
        *,
        layouts: Iterable[Layout] = (),
        shared: Iterable[str] = (),
        stored: Iterable[str] = (),
        **given: object,
    ) -> None:
        self.layouts = tuple(layouts)
        self.shared = frozenset(shared)
        self.stored = frozenset(stored)
        loaded = {name: _loaded(name, value) for name, value in given.items() if value is not None}
        self.given = {name: value for name, value in loaded.items() if value != _default(name)}

    def __getattr__(self, name: str) -> Any:
        if name not in OPTIONS:
            raise AttributeError(name)
        return self.given.get(name, _default(name))

    def _all(self) -> tuple[object, ...]:
        return frozenset(self.given.items()), self.layouts, self.shared, self.stored

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Options) and self._all() == other._all()

    def __hash__(self) -> int:
        return hash(self._all())

    def __repr__(self) -> str:
        return f"Options(layouts={self.layouts!r}, **{self.given!r})"

    @property
    def about_the_file(self) -> dict[str, Any]:
        """Those given that are about the whole file, and so are no edit to a table."""
        return {name: value for name, value in self.given.items() if name in fields_of("file")}

    def but(self, **changes: Any) -> "Options":
        own: dict[str, Any] = {"layouts": self.layouts, "shared": self.shared, "stored": self.stored}
        return Options(**own | self.given | changes)

    def answered(self, remedy: Remedy) -> "Options":
        """With the remedy's option. One that takes a list keeps what it had."""
        value = remedy_value(remedy)
        if type_of(remedy.setting).is_list:
            value = (*getattr(self, remedy.setting), *value)
        return self.but(**{remedy.setting: value})

    def accepted(self, tables: Iterable[Proposed]) -> "Options":
        """With the proposals for these tables confirmed."""
        return self.but(layouts=(*self.layouts, *(table.confirmation() for table in tables if table.doubts)))

    @cached_property
    def edit(self) -> Layout:
        """What the options say of every table."""
        columns: list[ColumnLayout] = []
        values: dict[str, Any] = {}
        for name, (option, field) in OPTIONS.items():
            if (value := self.given.get(name)) is None or field.scope == "file":
                continue
            if field.scope == "column":
                columns += _columns(option, field, value)
            elif field.type.is_list:
                values[field.name] = (*values.get(field.name, ()), *value)
            else:
                values[field.name] = option.sets or value
        sheet, _, area = values.pop("area", "").rpartition("!")
        return Layout(sheet=sheet.strip("'") or None, area=area or None, columns=tuple(columns), **values)


def remedy_value(remedy: Remedy) -> Any:
    """The value of the option that a remedy gives."""
    of = type_of(remedy.setting)
    if not remedy.values:
        return True
    if of is NAMES or remedy.setting == "scale":
        return of.load(remedy.values)
    if of is WORTH:  # a word may hold a separator
        return of.load([each.rpartition("=")[::2] for each in remedy.values])
    if of.is_list:
        return tuple(each for text in remedy.values for each in of.parse(text))
    return of.parse(remedy.values[0])


def _columns(option: Option, field: Field, value: Any) -> Iterator[ColumnLayout]:
    if option.sets is not None:
        pairs = [(item, option.sets) for item in value]
    elif option.type is GROUPS:
        pairs = [(item, name) for name, items in value for item in items]
    else:
        pairs = value
    for item, each in pairs:
        chosen: dict[str, Any] = {field.name: each}
        yield ColumnLayout(item, **chosen)


def _default(name: str) -> object:
    option, field = OPTIONS[name]
    if type_of(name).is_list:
        return ()
    return False if option.sets else field.default


def _loaded(name: str, value: object) -> Any:
    if name not in OPTIONS:
        raise AlphasheetError(f'There is no setting "{name}". The settings are: {", ".join(OPTIONS)}.')
    try:
        return type_of(name).load(_plain(value))
    except ValueError as error:
        raise AlphasheetError(f'{name} is "{value}". {error}') from None


def _plain(value: Any) -> object:
    """With a list for any collection, such as a frame's columns, and Python's own types for numpy's."""
    if isinstance(value, Mapping):
        return {name: _plain(each) for name, each in value.items()}
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(map(_plain, value)) if isinstance(value, Iterable) and not isinstance(value, str) else value
