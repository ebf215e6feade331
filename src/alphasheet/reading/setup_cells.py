"""A Layout as the cells of a Setup sheet, and back. A cell is known by its line's key and its field."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from alphasheet.findings import ROW_ROLES, SETUP_CELLS, is_row
from alphasheet.reading.cells import tidy
from alphasheet.reading.layout import Column, Layout, Row, Version
from alphasheet.reading.naming import all_named
from alphasheet.reading.options import Options
from alphasheet.reading.setup_fields import COLUMN, FIELDS, NEW_ROW, ROW, TABLE, VERSION, WORKBOOK, Field

# ("column", name), ("version", column, version), ("row", number, label) or ("choice", field)
Key = tuple[str, ...]
Spot = tuple[Key, str]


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


def edits(setting: str, values: tuple[str, ...], layout: Layout) -> dict[Spot, str]:
    """The cells that say what an option says, given the layout that was proposed with it."""
    name, fixed = SETUP_CELLS.get(setting, (setting, None))
    if name in TABLE | WORKBOOK:
        return {
            choice(name): fixed or (field_at(choice(name)).show(values) if name == "missing" else values[0])
        }
    cells = cells_of(layout)
    found = {spot: cells[spot] for spot in _governed(setting, values, layout) if spot in cells}
    rows = {row.number: row for row in layout.rows}
    for place in filter(is_row, values if setting in ROW_ROLES else ()):
        number = NEW_ROW["number"].read(place.split()[1])
        found[row_key(rows.get(number, Row(number))), "role"] = ROW_ROLES[setting]
    return found


def _governed(setting: str, values: tuple[str, ...], layout: Layout) -> Iterator[Spot]:
    names = [column.name for column in layout.columns]
    items = [column for column in layout.columns if column.role == "item"]
    pairs = [value.rpartition("=")[0] for value in values if "=" in value]  # such as Q7=C
    some = [layout.columns[j] for j in all_named(pairs, names)]
    if setting in ("include", "exclude", "reverse", "items"):
        for j in range(len(names)) if setting == "items" else all_named(values, names):
            yield ("column", names[j]), SETUP_CELLS[setting][0]
    elif setting == "key":
        for name, _, version in (pair.rpartition(" in ") for pair in pairs):  # such as Q7 in B=C
            for column in (layout.columns[j] for j in all_named([name] if name else [], names)):
                keyed = (each.name for each in column.versions or () if tidy(each.name) == tidy(version))
                yield from ((("version", column.name, each), "key") for each in keyed)
        for column in some if all("=" in each or is_row(each) for each in values) else items:
            yield from [(("column", column.name), "key")] if column.key else ()
            yield from ((("version", column.name, each.name), "key") for each in column.versions or ())
    elif setting == "scale":
        for column in some or items:
            for name in ("lowest", "highest", *["words"] * bool(column.words)):
                yield ("column", column.name), name


def given(options: Options, layout: Layout) -> dict[Spot, str]:
    """The cells that say what these options say of one table."""
    found: dict[Spot, str] = {}
    for name, value in vars(options).items():
        if value and name not in ("shared", "layouts", "scales", *WORKBOOK):
            values = value if isinstance(value, tuple) else (str(value).rpartition("!")[2],)
            found |= edits(name, values, layout)
    for items, steps in options.scales:
        found |= edits("scale", (f"{items}=",) if items else steps, layout)
    return found
