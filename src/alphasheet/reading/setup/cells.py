"""A Layout as the cells of a Setup sheet, and back. A cell is known by its line's key and its field."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from alphasheet.reading.layout import ColumnLayout, Layout, RowLayout, Version
from alphasheet.reading.layout.fields import Field, shown_fields
from alphasheet.reading.layout.values import ROW_NUMBER, SWITCH, TEXT

# ("column", name), ("item", name), ("version", column, version), ("row", number, label) or ("choice", field)
Key = tuple[str, ...]
Slot = tuple[Key, str]

_BESIDE_THE_NAME = ("role", "scale", "reversed", "key", "lowest", "highest", "words")
_NAME = Field("row", "label", TEXT, "Name", "")
TABLE, WORKBOOK = shown_fields("table"), shown_fields("file")
SUBJECT = {
    "sheet": Field("file", "sheet", TEXT, "Sheet of scores", "If you rename it, type its new name here."),
    "only": Field("file", "only", SWITCH, "Only this sheet", "Whether to leave the other sheets alone."),
}
# The fields of a line, by the first word of its key. An "item" line has a column's less usual choices.
FIELDS: dict[str, dict[str, Field]] = {
    "answer": {"answer": Field("table", "answer", SWITCH, "Answer", "")},
    "column": {name: shown_fields("column")[name] for name in _BESIDE_THE_NAME},
    "item": {name: each for name, each in shown_fields("column").items() if name not in _BESIDE_THE_NAME},
    "version": shown_fields("version"),
    "row": shown_fields("row"),
    "choice": shown_fields("table", "file") | SUBJECT,
}
FIELDS["new item"] = {"label": _NAME} | FIELDS["item"]
FIELDS["new row"] = {"label": _NAME, "number": Field("row", "number", ROW_NUMBER, "Row", "")} | FIELDS["row"]


def choice(name: str) -> Slot:
    return ("choice", name), name


def field_at(slot: Slot) -> Field:
    return FIELDS[slot[0][0]][slot[1]]


def row_key(row: RowLayout) -> Key:
    return "row", str(row.number), row.label or ""


def cells_of(layout: Layout) -> dict[Slot, str]:
    """The text of every cell on which the layout has a word."""
    parts: list[tuple[Key, object]] = [(row_key(row), row) for row in layout.rows]
    for column in layout.columns:
        parts += [(("column", column.name), column), (("item", column.name), column)]
        parts += [(("version", column.name, each.name), each) for each in column.versions or ()]
    values = {(key, name): getattr(part, name) for key, part in parts for name in FIELDS[key[0]]}
    values |= {choice(name): getattr(layout, name) for name in TABLE}
    return {slot: field_at(slot).type.show(value) for slot, value in values.items() if value is not None}


def layout_of(cells: Mapping[Slot, str]) -> Layout:
    """The edit that these cells make."""
    choices: dict[Key, dict[str, Any]] = defaultdict(dict)
    for slot, text in cells.items():
        choices[slot[0]][slot[1]] = field_at(slot).type.read(text)
    columns: dict[str, dict[str, Any]] = defaultdict(dict)
    rows = []
    for (kind, *which), values in choices.items():
        if kind == "version":
            own = columns[which[0]]
            own["versions"] = (*own.get("versions", ()), Version(which[1], **values))
        elif kind in ("column", "item"):
            columns[which[0]] |= values
        elif kind == "new item":
            columns[values.pop("label")] |= values
        elif kind == "row":
            rows.append(RowLayout(int(which[0]), which[1], **values))
        elif kind == "new row":
            rows.append(RowLayout(**{"number": 0, "role": "ignored", **values}))
    return Layout(
        columns=tuple(ColumnLayout(name, **values) for name, values in columns.items()),
        rows=tuple(rows),
        **{name: choices["choice", name][name] for name in TABLE if choices["choice", name]},
    )
