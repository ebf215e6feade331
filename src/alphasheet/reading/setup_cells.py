"""A Layout as the cells of a Setup sheet, and back. A cell is known by its line's key and its field."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from alphasheet.findings import SETUP_CELLS
from alphasheet.reading.layout import Column, Layout, Row, Version
from alphasheet.reading.naming import all_named
from alphasheet.reading.options import Options
from alphasheet.reading.setup_fields import COLUMN, FIELDS, ROW, TABLE, VERSION, WORKBOOK, Field

# ("column", name), ("version", column, version), ("row", number, label) or ("choice", field)
Key = tuple[str, ...]
Spot = tuple[Key, str]

_DEFAULTS = Options()


def choice(name: str) -> Spot:
    return ("choice", name), name


def field_at(spot: Spot) -> Field:
    return FIELDS[spot[0][0]][spot[1]]


def row_key(row: Row) -> Key:
    return "row", str(row.number), row.label


def cells_of(layout: Layout, options: Options | None = None) -> dict[Spot, str]:
    """The text of every cell on which the layout, or the options for the whole workbook, have a word."""
    parts: list[tuple[Key, object, Mapping[str, Field]]] = []
    for column in layout.columns:
        parts.append((("column", column.name), column, COLUMN))
        parts += [(("version", column.name, each.name), each, VERSION) for each in column.versions or ()]
    parts += [(row_key(row), row, ROW) for row in layout.rows]
    parts += [(("choice", name), layout, {name: field}) for name, field in TABLE.items()]
    parts += [(("choice", name), options, {name: field}) for name, field in WORKBOOK.items() if options]
    return {
        (key, name): field.show(value)
        for key, part, fields in parts
        for name, field in fields.items()
        if (value := getattr(part, name)) is not None and (value or part is not options or name == "seed")
    }


def layout_of(cells: Mapping[Spot, str], names: list[str], sheet: str | None, title: str | None) -> Layout:
    """The user's word. It lists all the columns in `names`, by which its table is known."""
    said: dict[Key, dict[str, Any]] = defaultdict(dict)
    for spot, text in cells.items():
        said[spot[0]][spot[1]] = field_at(spot).read(text)
    versions: dict[str, tuple[Version, ...]] = {}
    rows = []
    for (kind, *which), values in said.items():
        if kind == "version":
            versions[which[0]] = (*versions.get(which[0], ()), Version(which[1], **values))
        elif kind == "row":
            rows.append(Row(int(which[0]), which[1], **values))
        elif kind == "new row":
            rows.append(Row(**{"number": 0, "role": "ignored", **values}))
    return Layout(
        sheet,
        title,
        columns=tuple(
            Column(name, versions=versions.get(name), **said["column", name]) for name in dict.fromkeys(names)
        ),
        rows=tuple(rows),
        **{name: said["choice", name][name] for name in TABLE if said["choice", name]},
    )


def governed(setting: str, values: tuple[str, ...], layout: Layout) -> Iterator[Spot]:
    """The cells that say what an option says, in a layout that was proposed with that option."""
    items = [column for column in layout.columns if column.role == "item"]
    names = [column.name for column in layout.columns]
    if setting in ("include", "exclude", "reverse"):
        field = "reversed" if setting == "reverse" else "role"
        yield from ((("column", names[j]), field) for j in all_named(values, names))
    elif setting == "items":
        yield from ((("column", name), "role") for name in names)
    elif setting == "key":
        some = all_named([value.rpartition("=")[0] for value in values if "=" in value], names)
        for column in [layout.columns[j] for j in some] or items:
            yield from [(("column", column.name), "key")] if column.key else ()
            yield from ((("version", column.name, each.name), "key") for each in column.versions or ())
    elif setting in ("scale", "scales"):
        for column in items:
            fields = ("words",) if column.words else ("lowest", "highest")
            yield from (
                (("column", column.name), name) for name in fields if getattr(column, name) is not None
            )
    elif (name := SETUP_CELLS.get(setting, (setting,))[0]) in TABLE | WORKBOOK:
        yield choice(name)


def given(options: Options, layout: Layout) -> set[Spot]:
    """The cells that say what these options say."""
    return {
        spot
        for name, value in vars(options).items()
        if value != getattr(_DEFAULTS, name) and (name, value) != ("by", "file")
        for spot in governed(name, value, layout)
    }
