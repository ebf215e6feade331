"""Turns what the user does in the page into choices."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from alphasheet.app.messages import Answer, Choices, Confirm, MisfitError, Set, Settings, Step, Words, pick
from alphasheet.errors import AlphasheetError
from alphasheet.reading.layout import ColumnLayout, Layout, RowLayout
from alphasheet.reading.layout.fields import OPTIONS, Field, fields_of
from alphasheet.reading.layout.settings import parse_settings
from alphasheet.reading.options import Options
from alphasheet.reading.reader import ScoreTable
from alphasheet.reading.sheets import Sheet

ABSENT = "absent"


def _value(field: Field, text: str) -> Any:
    """An emptied control stands for none of the thing, or else leaves it to the file."""
    try:
        return field.type.read(text.strip()) if text.strip() else field.type.nothing
    except ValueError as error:
        raise AlphasheetError(f'{field.label or field.name} cannot be "{text}". {error}') from None


def _field(step: Set) -> Field:
    if not (field := fields_of(step.scope).get(step.field)):
        raise MisfitError
    return field


def options_of(choices: Choices | None) -> Options:
    choices, fields = choices or Choices(), fields_of("file")
    if not all(name in fields for name, _ in choices.options):
        raise MisfitError
    given = {name: _value(fields[name], text) for name, text in choices.options}
    return Options(layouts=choices.layouts, **given)


def after(step: Step, choices: Choices, sheets: Sequence[Sheet], tables: Sequence[ScoreTable]) -> Choices:
    """The choices once the step is taken. The `tables` are as those before it had them read."""
    match step:
        case Set(scope="file"):
            return _with_option(choices, _field(step), step.text)
        case Set():
            return _with_value(choices, step, pick(sheets, step.sheet), tables)
        case Answer():
            return _with_answer(choices, step, tables)
        case Words():
            return _with_edit(choices, _words(step, pick(tables, step.table)))
        case Confirm():
            return replace(choices, layouts=options_of(choices).accepted(tables).layouts)
        case Settings():
            return _with_settings(choices, step.text)


def _with_settings(choices: Choices, text: str) -> Choices:
    try:
        stored = Options(**parse_settings(text))
    except ValueError as error:
        raise AlphasheetError(f"The settings file cannot be used: {error}") from None
    for name, field in fields_of("file").items():
        if name in stored.given:
            choices = _with_option(choices, field, field.type.show(stored.given[name]))
    edits = (*stored.layouts, replace(stored.edit, source="settings"))
    return replace(choices, layouts=(*choices.layouts, *edits))


def _with_edit(choices: Choices, edit: Layout) -> Choices:
    return replace(choices, layouts=(*choices.layouts, edit))


def _with_option(choices: Choices, field: Field, text: str) -> Choices:
    options = {name: each for name, each in choices.options if name != field.name}
    if _value(field, text) is not None:
        options[field.name] = text
    return replace(choices, options=tuple(options.items()))


def _with_answer(choices: Choices, step: Answer, tables: Sequence[ScoreTable]) -> Choices:
    """As an edit, not an option, so that a later edit can overrule it."""
    remedy = step.remedy
    if remedy.setting not in OPTIONS or not remedy.is_ready:
        raise MisfitError
    if (field := OPTIONS[remedy.setting][1]).scope == "file":
        return _with_option(choices, field, ",".join(remedy.values) or "yes")
    try:
        if step.table is None:
            return _with_edit(choices, Options().answered(remedy).edit)
        return _with_edit(choices, pick(tables, step.table).answer(remedy))
    except ValueError:
        raise MisfitError from None


def _words(step: Words, table: ScoreTable) -> Layout:
    number = fields_of("column")["highest"]
    points = tuple((word, _value(number, text) or 0.0) for word, text in step.worth if text != ABSENT)
    absent = tuple(word for word, text in step.worth if text == ABSENT)
    return table.edit(words=points or None, missing=absent or None)


def _with_value(choices: Choices, step: Set, sheet: Sheet, tables: Sequence[ScoreTable]) -> Choices:
    change: dict[str, Any] = {step.field: _value(_field(step), step.text)}
    if step.table is None:
        if step.scope != "table":
            raise MisfitError
        edit = Layout(sheet=sheet.name, **change)
    elif step.scope == "table":
        edit = pick(tables, step.table).edit(**change)
    elif step.scope == "column":
        edit = pick(tables, step.table).edit(
            columns=tuple(ColumnLayout(name, **change) for name in step.columns)
        )
    elif step.scope == "row":
        table = pick(tables, step.table)
        roles = {row.number - 1: row.role for row in table.layout.rows}  # a version holds only with a role
        rows = (replace(RowLayout(at + 1, role=roles.get(at)), **change) for at in step.rows)
        edit = table.edit(rows=tuple(rows))
    else:
        raise MisfitError
    is_emptied = change[step.field] is None
    if is_emptied or _field(step).type.is_list:  # edits add to a list, but its control holds all of it
        choices = replace(choices, layouts=tuple(_without(step, each, edit) for each in choices.layouts))
    return choices if is_emptied else _with_edit(choices, edit)


def _without(step: Set, earlier: Layout, edit: Layout) -> Layout:
    """An earlier edit, less what it said of this step's field."""
    unsaid: dict[str, Any] = {step.field: None}
    is_other_table = earlier.headings and (earlier.title, earlier.turn) != (edit.title, edit.turn)
    if earlier.sheet not in (None, edit.sheet) or is_other_table:
        return earlier
    if step.scope == "column":
        columns = (replace(each, **unsaid) if each.name in step.columns else each for each in earlier.columns)
        return replace(earlier, columns=tuple(columns))
    if step.scope == "row":
        rows = (replace(each, **unsaid) if each.number - 1 in step.rows else each for each in earlier.rows)
        return replace(earlier, rows=tuple(rows))
    if step.field == "key":  # the whole key stands for each item's own too
        unsaid["columns"] = tuple(replace(each, key=None) for each in earlier.columns)
    return replace(earlier, **unsaid)
