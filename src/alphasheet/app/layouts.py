"""How each table is read, and the controls that change it, as the page shows them."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from alphasheet.pipeline import Source
from alphasheet.reading.areas import Area, column_number
from alphasheet.reading.layout import ColumnLayout, Layout, RowLayout
from alphasheet.reading.layout.fields import FIELDS, Scope, shown_fields
from alphasheet.reading.layout.values import NAMES, NONE, SWITCH
from alphasheet.reading.options import Options
from alphasheet.reading.reader import ScoreTable
from alphasheet.reading.sheets import Sheet
from alphasheet.wording import opening, place_name

_NOT_IN_SETUP = {("file", "encoding"): "Encoding", ("table", "key"): "Key"}
# A version's choices are made by giving a row the role of a key or an order.
CONTROLS = {
    (field.scope, field.name): field
    for field in FIELDS
    if (field.label and field.scope != "version") or (field.scope, field.name) in _NOT_IN_SETUP
}
# The controls that are shown unasked. The rest are behind "More choices".
_FOR_TESTS = ("pass_mark", "grades", "blanks", "by")
_FOR_QUESTIONNAIRES = ("blanks", "by", "missing")
_FOR_MARKED_ITEMS = ("role", "scale", "key", "highest", "credit")
_FOR_RATED_ITEMS = ("role", "scale", "reversed", "lowest", "highest")
_MAY_BE_GROUPS = ("group", "version", "ignored")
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
    "none": "None: keep apart",
}
_EXAMPLES = {"pass_mark": "e.g. 50%", "grades": "e.g. U=0, C=8, A=13"}
_CHOICES = {"by": (NONE,)}  # it is chosen from a list too, to which each table adds its columns


def _worded(choice: str) -> str:
    return _WORDING.get(choice) or opening(choice.replace("-", " "))


def _why(reason: str, layout: Layout) -> str:
    return f"Why: {layout.worded(reason)}." if reason else ""


def controls() -> list[dict[str, Any]]:
    return [
        {
            "scope": field.scope,
            "name": field.name,
            "label": field.label or _NOT_IN_SETUP[field.scope, field.name],
            "help": field.help,
            "choices": [(each, _worded(each)) for each in _CHOICES.get(field.name, field.type.choices)],
            "example": _EXAMPLES.get(field.name, ""),
            "isSwitch": field.type is SWITCH,
        }
        for field in CONTROLS.values()
    ]


def _values(subject: object, scope: Scope) -> dict[str, str]:
    shown = (
        (name, field.type.show(value))
        for name, field in shown_fields(scope).items()
        if (value := getattr(subject, name)) is not None
    )
    return {name: text for name, text in shown if text != NONE or name in ("by", "header")}


def file_view(options: Options, source: Source) -> dict[str, Any]:
    """The encoding is shown unasked where it had to be guessed."""
    encoding = source.book.encoding or ""
    is_guessed = encoding and not encoding.lower().startswith("utf") and not source.content.isascii()
    shown = ["encoding"] if is_guessed else []
    return {"values": _values(options, "file") | {"encoding": encoding}, "shown": shown}


def _column_label(column: ColumnLayout, holds_answers: bool) -> str:
    role = column.role or "ignored"
    if role == "ignored" and column.original:
        return "Voided"
    if role == "ignored" and holds_answers:
        return "Answers"
    if column.credit:
        return "Credited"
    return "Reversed" if column.reversed else _worded(role)


def _column_controls(column: ColumnLayout, layout: Layout) -> list[str]:
    shown = ["role"]
    if column.role == "item":
        shown = list(_FOR_MARKED_ITEMS if layout.kind == "test" else _FOR_RATED_ITEMS)
    return [*shown, "rescored"] if column.original else shown


def _position(place: str) -> int | None:
    """From 0. The place is a row's number in a table on its side, and empty for a gathered item."""
    if place.isdecimal():
        return int(place) - 1
    return column_number(place) if place else None


def _column(
    column: ColumnLayout, layout: Layout, in_doubt: set[str], answers: set[str | None]
) -> dict[str, Any]:
    return {
        "name": column.name,
        "at": _position(column.place),
        "role": column.role or "ignored",
        "label": _column_label(column, column.name in answers),
        "reason": _why(column.reason, layout),
        "doubtful": column.doubtful or column.name in in_doubt,
        "values": _values(column, "column"),
        "shown": _column_controls(column, layout),
    }


def _row(row: RowLayout, layout: Layout) -> dict[str, Any]:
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


def _first_doubt(table: ScoreTable, view: dict[str, Any], sheet: Sheet) -> tuple[int, int]:
    """The row and the column of the sheet at which to look. It is −1 where any will do."""
    if words := {word for doubt in table.doubts for word in doubt.words}:
        items = {column["at"] for column in view["columns"] if column["role"] in ("item", "score")}
        for i in range(view["extent"]["top"], view["extent"]["bottom"] + 1):
            for j, cell in enumerate(sheet.rows[i]):
                if cell in words and (i if view["turned"] else j) in items:
                    return i, j

    def first(lines: list[dict[str, Any]]) -> int:
        return next((line["at"] for line in lines if line["doubtful"] and line["at"] is not None), -1)

    row, column = first(view["rows"]), first(view["columns"])
    return (column, row) if view["turned"] else (row, column)


def table_view(table: ScoreTable, sheets: Sequence[Sheet]) -> dict[str, Any]:
    layout = table.layout
    keys = [column.key or "" for column in layout.columns if column.role == "item"]
    values = _values(layout, "table") | {"key": NAMES.show(keys) if keys and all(keys) else ""}
    shown = [*(_FOR_QUESTIONNAIRES if layout.kind == "questionnaire" else _FOR_TESTS)]
    shown += (name for name in ("attempts", "area") if name in values)
    groupings = [(each.name, each.name) for each in layout.columns if each.role in _MAY_BE_GROUPS]
    if len(sheets) > 1:
        groupings.append(("sheet", "The sheets, pooled"))
    scales = dict.fromkeys(column.scale for column in layout.columns if column.scale)
    in_doubt = {item for doubt in table.doubts if not doubt.words for item in doubt.items}
    answers = {column.answers for column in layout.columns}
    sheet = [each.name for each in sheets].index(layout.sheet)
    view = {
        "sheet": sheet,
        "name": place_name(layout.sheet, layout.title),
        "proposal": f"{opening(table.in_one_line)}." if table.doubts else "",
        "extent": asdict(Area.parse(layout.extent or "A1:A1")),
        "turned": layout.orientation == "items-in-rows",
        "header": layout.header - 1 if layout.header else None,
        "columns": [_column(column, layout, in_doubt, answers) for column in layout.columns],
        "rows": [_row(row, layout) for row in layout.rows],
        "student": _row(RowLayout(0, role="student"), layout),
        "values": values,
        "shown": shown,
        "reasons": {name: _why(reason, layout) for name, reason in layout.reasons},
        "suggestions": {
            "by": groupings,
            "scale": [(name, name) for name in scales],
        },
        "unknownWords": [word for doubt in table.doubts for word in doubt.words],
    }
    return view | {"firstDoubt": _first_doubt(table, view, sheets[sheet])}
