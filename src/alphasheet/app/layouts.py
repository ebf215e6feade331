"""How each table is read, and the controls that change it, as the page shows them."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from alphasheet.reading.applying.describing import in_one_line
from alphasheet.reading.areas import Area, column_number
from alphasheet.reading.layout import Column, Layout, Row
from alphasheet.reading.layout.fields import Scope, fields_of, shown_fields
from alphasheet.reading.layout.values import NONE, SWITCH
from alphasheet.reading.options import Options
from alphasheet.reading.reader import Table
from alphasheet.reading.sheets import Sheet
from alphasheet.wording import opening, place_name

# The fields come in order of use. So many fit on one line; the rest are behind "More choices".
_FIRST_OF_TABLE = tuple(shown_fields("table", "file"))[:4]
_FIRST_OF_COLUMN = tuple(shown_fields("column"))[:6]
_WORDING = {
    "ignored": "Left out",
    "id": "ID",
    "zero": "Count as 0",
    "missing": "Not given",
    "design": "Given by booklet or draw",
    "unknown": "Not stated",
    "long": "A row for each score",
    "slots": "Question beside each score",
    "fair": "Fair mark",
}

_EXAMPLES = {"pass_mark": "e.g. 50%", "grades": "e.g. U=0, C=8, A=13", "by": "Automatic"}


def _worded(choice: str) -> str:
    return _WORDING.get(choice) or opening(choice.replace("-", " "))


def _why(reason: str, layout: Layout) -> str:
    return f"Why: {layout.worded(reason)}." if reason else ""


def controls() -> list[dict[str, Any]]:
    encoding = replace(
        fields_of("file")["encoding"], label="Encoding"
    )  # a workbook's Setup has no use for it
    fields = [*shown_fields("table", "file").values(), encoding, *shown_fields("column").values()]
    return [
        {
            "scope": field.scope,
            "name": field.name,
            "label": field.label,
            "help": field.help,
            "choices": [(choice, _worded(choice)) for choice in field.type.choices],
            "example": _EXAMPLES.get(field.name, ""),
            "isSwitch": field.type is SWITCH,
        }
        for field in (*fields, *shown_fields("row").values())
    ]


def _values(subject: object, scope: Scope) -> dict[str, str]:
    shown = (
        (name, field.type.show(value))
        for name, field in shown_fields(scope).items()
        if (value := getattr(subject, name)) is not None
    )
    return {name: text for name, text in shown if text != NONE or name in ("by", "header")}


def file_values(options: Options, encoding: str | None) -> dict[str, Any]:
    """An encoding is shown unasked where it had to be guessed."""
    shown = list(_FIRST_OF_TABLE)
    if encoding and not encoding.lower().startswith("utf"):
        shown.append("encoding")
    return {"values": _values(options, "file") | {"encoding": encoding or ""}, "shown": shown}


def _column(column: Column, layout: Layout, in_doubt: set[str], answers: set[str | None]) -> dict[str, Any]:
    role, place = column.role or "ignored", column.place
    states = {
        "Voided": column.original and role == "ignored",
        "Credited": column.credit,
        "Reversed": column.reversed,
    }
    states["Answers"] = role == "ignored" and column.name in answers
    shown = list(_FIRST_OF_COLUMN) if role == "item" else ["role"]
    if role == "item" and layout.kind == "test":
        shown = [name for name in (*shown, "credit") if name not in ("reversed", "lowest")]
    elif not column.key:
        shown = [name for name in shown if name != "key"]
    if column.original:
        shown.append("rescored")
    return {
        "name": column.name,
        "at": None if not place else int(place) - 1 if place.isdecimal() else column_number(place),
        "role": role,
        "label": next((state for state, holds in states.items() if holds), _worded(role)),
        "reason": _why(column.reason, layout),
        "doubtful": column.doubtful or column.name in in_doubt,
        "values": _values(column, "column"),
        "shown": shown,
    }


def _row(row: Row, layout: Layout) -> dict[str, Any]:
    role = row.role or "student"
    return {
        "name": row.label or "",
        "at": row.number - 1,
        "role": role,
        "label": opening(layout.worded(role)) if role == "student" else _worded(role),
        "reason": _why(row.reason, layout),
        "doubtful": row.doubtful,
        "values": _values(row, "row"),
        "shown": ["role", "version"] if row.version else ["role"],
    }


def _first_doubt(view: dict[str, Any], sheet: Sheet) -> tuple[int, int]:
    """The row and the column of the sheet at which to look. It is −1 where any will do."""
    words, extent, turned = set(view["unknownWords"]), view["extent"], view["turned"]
    items = {column["at"] for column in view["columns"] if column["role"] in ("item", "score")}
    for i in range(extent["top"], extent["bottom"] + 1) if words else ():
        for j, cell in enumerate(() if words.isdisjoint(sheet.rows[i]) else sheet.rows[i]):
            if cell in words and (i if turned else j) in items:
                return i, j
    row, column = (
        next((line["at"] for line in view[lines] if line["doubtful"] and line["at"] is not None), -1)
        for lines in ("rows", "columns")
    )
    return (column, row) if turned else (row, column)


def table_view(table: Table, sheets: Sequence[Sheet]) -> dict[str, Any]:
    layout = table.layout
    values = _values(layout, "table")
    groupings = [column.name for column in layout.columns if column.role in ("group", "version")]
    in_doubt = {item for doubt in table.doubts if not doubt.words for item in doubt.items}
    answers = {column.answers for column in layout.columns}
    sheet = [each.name for each in sheets].index(layout.sheet)
    view = {
        "sheet": sheet,
        "name": place_name(layout.sheet, layout.title),
        "proposal": f"{opening(in_one_line(table.cells))}." if table.doubts else "",
        "extent": asdict(Area.parse(layout.extent or "A1:A1")),
        "turned": layout.orientation == "items-in-rows",
        "header": layout.header - 1 if layout.header else None,
        "columns": [_column(column, layout, in_doubt, answers) for column in layout.columns],
        "rows": [_row(row, layout) for row in layout.rows],
        "student": _row(Row(0, role="student"), layout),
        "values": values,
        "shown": [*_FIRST_OF_TABLE, *(name for name in ("attempts", "area") if name in values)],
        "reasons": {name: _why(reason, layout) for name, reason in layout.reasons},
        "suggestions": {
            "by": [*groupings, *(["sheet"] if len(sheets) > 1 else []), NONE],
            "scale": [*dict.fromkeys(column.scale for column in layout.columns if column.scale)],
        },
        "unknownWords": [word for doubt in table.doubts for word in doubt.words],
    }
    return view | {"firstDoubt": _first_doubt(view, sheets[sheet])}
