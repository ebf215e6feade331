"""The user's choices: finds the rows and columns that the edits mean, and asks about those out of date."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from alphasheet.errors import AlphasheetError
from alphasheet.findings import Remedy, is_row
from alphasheet.reading.applying.points import accepted
from alphasheet.reading.areas import areas
from alphasheet.reading.cells import label, tidy
from alphasheet.reading.layout import ColumnLayout, Layout, RowLayout, Source
from alphasheet.reading.layout.fields import fields_of
from alphasheet.reading.naming import all_named, named
from alphasheet.reading.proposing.draft import CHOSEN, Claims, Doubt, Draft, column, confirming, row, table
from alphasheet.wording import listed, shortened

_A_BLANK_MEANS = {"skipped": "zero", "not given": "missing"}
# The rules use what the file states for these, so that its totals still add up. The user's value comes last.
_AFTER_THE_FILE = ("key", "versions", "highest", "scale")
_MOST_NAMED = 3  # items in a question; with more that contradict it, the settings are for another paper
_WHERE = {"setup": "The Setup sheet has", "settings": "The settings have"}


def chosen_fields(entry: ColumnLayout) -> dict[str, Any]:
    chosen = {name: getattr(entry, name) for name in (*fields_of("column"), "versions")}
    return {name: value for name, value in chosen.items() if value is not None}


def has_choices(edit: Layout) -> bool:
    on_the_table = any(getattr(edit, name) is not None for name in fields_of("table"))
    return on_the_table or bool(edit.rows) or any(map(chosen_fields, edit.columns))


def _row_of(draft: Draft, chosen: RowLayout) -> int | None:
    """By its label, wherever it has moved; or by its number, if it has none."""
    grid = draft.grid
    found = np.flatnonzero(grid.rows == chosen.number - 1).tolist()
    has_moved = chosen.label is not None and [tidy(draft.row_label(i)) for i in found] != [tidy(chosen.label)]
    if has_moved:
        found = [
            i for i in range(grid.height) if chosen.label and tidy(draft.row_label(i)) == tidy(chosen.label)
        ]
    return min(found, key=lambda i: abs(grid.rows[i] + 1 - chosen.number), default=None)


def on_rows(draft: Draft) -> Claims:
    grid = draft.grid
    for edit in reversed(draft.context.live_edits):
        roles = [(each.name, "student" if each.role == "item" else each.role) for each in edit.columns[::-1]]
        for name, role in (*((name, "key") for name in edit.key or ()), *roles):
            if is_row(name) and role in fields_of("row")["role"].type.choices:
                at = (i for i in range(grid.height) if grid.row_name(i).casefold() == tidy(name))
                yield from (row(i, CHOSEN, role=role) for i in at)
        for chosen in edit.rows:
            if chosen.role and (i := _row_of(draft, chosen)) is not None:
                yield row(i, CHOSEN, role=chosen.role, version=chosen.version)


def _finder(draft: Draft) -> Callable[[str], list[int]]:
    exact = {name: j for j, name in enumerate(draft.labels)}
    return lambda name: [exact[name]] if name in exact else named(name, draft.labels)


def on_columns(draft: Draft) -> Claims:
    """Those that are to be left out stay in until the end, since a total may add them up."""
    for edit in draft.context.live_edits:
        _note_choices(draft, edit)
    for j, chosen in enumerate(draft.column_choices):
        if chosen.get("role") == "item":
            draft.excluded.discard(j)
        elif chosen.get("role") == "ignored" or not (draft.selection is None or draft.is_selected(j)):
            draft.excluded.add(j)
        if (answers := chosen.get("answers")) and answers not in draft.labels:
            raise AlphasheetError(f'There is no column "{answers}" to hold the answers of {draft.labels[j]}.')
        now = {name: value for name, value in chosen.items() if name not in _AFTER_THE_FILE}
        if now.get("role") == "ignored":
            del now["role"]
        if now:
            yield column(j, CHOSEN, **now)


def _note_choices(draft: Draft, edit: Layout) -> None:
    find = _finder(draft)
    if items := all_named(edit.items or (), draft.labels):
        draft.excluded = set(range(len(draft.labels))) - set(items)
        for j, chosen in enumerate(draft.column_choices):
            if j not in draft.excluded:
                chosen["role"] = "item"
            elif chosen.get("role") == "item":
                del chosen["role"]
    for each in edit.columns:
        for j in find(each.name):
            draft.column_choices[j] |= chosen_fields(each)
    for j, version, answer in corrections(draft, edit.key or ()):
        if version is None:
            draft.column_choices[j]["key"] = answer


def on_the_table(draft: Draft) -> Claims:
    chosen = draft.choices
    yield table(CHOSEN, kind=chosen.kind, blanks=chosen.blanks, attempts=chosen.attempts)
    yield table(CHOSEN, pass_mark=chosen.pass_mark, grades=chosen.grades)
    yield table(CHOSEN, skipped=chosen.skipped)
    if chosen.blanks == "missing":  # then not even an export's "Omitted" counts as 0
        yield table(CHOSEN, skipped=())
    for i in range(draft.region.header or 0):  # as in the gradebook template
        question, answer = [*filter(None, map(tidy, draft.grid.row_texts(i))), "", ""][:2]
        if question.rstrip(":") == "a blank means":
            yield table(f"said in {draft.grid.row_name(i)}", blanks=_A_BLANK_MEANS.get(answer))


def after_the_file(draft: Draft, field: str) -> Claims:
    """The user's value for a field in _AFTER_THE_FILE. Where the file has its own, that is only noted."""
    for j, chosen in enumerate(draft.column_choices):
        if field not in chosen:
            continue
        if (stated := getattr(draft.columns[j], field)) is not None:
            draft.stated[j][field] = stated
        elif not (field == "key" and draft.columns[j].answers):
            yield column(j, **{field: chosen[field]})


def split_version(name: str, labels: Sequence[str]) -> tuple[str, str | None]:
    """The item and the version in "Q7 in B"."""
    item, _, version = name.rpartition(" in ")
    return (item, version) if item and not named(name, labels) else (name, None)


def corrections(draft: Draft, key: Sequence[str]) -> Iterator[tuple[int, str | None, str]]:
    """The column, the version and the answer of each entry of the key that is like Q7=C or Q7 in B=C."""
    for entry in key:
        for sign in re.finditer("=", entry):
            name, version = split_version(entry[: sign.start()], draft.labels)
            if name and (found := named(name, draft.labels)):
                yield from ((j, version, entry[sign.end() :].strip()) for j in found)
                break


def against_the_file(draft: Draft) -> Iterator[tuple[int, str, str]]:
    """Each column and field on which the user contradicts the file, with the words that confirm that."""
    for j, stated in enumerate(draft.stated):
        for field, value in stated.items():
            own = draft.column_choices[j].get(field, value)
            if own != value and not (field == "key" and set(accepted(value)) <= set(accepted(own))):
                yield j, field, f"{draft.labels[j]}: not {label(value)}"


def contradictions(draft: Draft) -> Claims:
    """Settings that were made for another paper. What this file states is proposed."""
    find = _finder(draft)
    source_of: dict[tuple[int, str], Source] = {}  # of the latest choice, by column and field
    for edit in draft.context.live_edits:
        source_of |= {
            (j, name): edit.source
            for each in edit.columns
            for j in find(each.name)
            for name in chosen_fields(each)
        }
        source_of |= {(j, "key"): "given" for j, _, _ in corrections(draft, edit.key or ())}
    found = [
        (j, field)
        for j, field, confirmation in against_the_file(draft)
        if source_of.get((j, field)) == "settings" and not draft.is_confirmed(confirmation)
    ]
    if not found:
        return
    names = tuple(dict.fromkeys(draft.labels[j] for j, _ in found))
    j, field = found[0]
    text = (
        f"The settings contradict the file on {listed(map(shortened, names), _MOST_NAMED)}: "
        f"{fields_of('column')[field].label} is {label(draft.column_choices[j][field])} in the settings and "
        f"{label(draft.stated[j][field])} in the file. The file's word is proposed."
    )
    remedies = []
    for name, what, option in (("key", "keys", "key"), ("highest", "maxima", "maximum")):
        at = [j for j, field in found if field == name]
        values = tuple(f"{draft.labels[j]}={label(draft.column_choices[j][name])}" for j in at)
        if values and len(names) <= _MOST_NAMED:
            remedies.append(Remedy(f"To keep the settings' {what}", option, values))
    as_proposed = Layout(
        columns=tuple(ColumnLayout(draft.labels[j], **{of: draft.stated[j][of]}) for j, of in found)
    )
    for j, field in found:
        del draft.column_choices[j][field]
    yield Doubt("contradiction", text, as_proposed, tuple(remedies), names)


def gone(draft: Draft, source: Draft) -> Claims:
    """Stored choices that no longer find their column, or their row in the `source` of the table."""
    find = _finder(draft)
    yield from draft.context.doubts
    for edit in (each for each in draft.context.edits if each.source == "retired"):
        text = (
            f"The sheet {edit.confirmed and edit.confirmed[0]} was changed, though a newer Setup sheet "
            "counts. It is proposed to take those changes over. If they are not wanted, delete that sheet."
        )
        yield Doubt("retired", text, replace(edit, source="given"))
    for edit in (each for each in draft.context.edits if each.source in _WHERE):
        columns = [
            each.name
            for each in edit.columns
            if chosen_fields(each) and not (find(each.name) or is_row(each.name))
        ]
        rows = [each for each in edit.rows if each.role and _row_of(source, each) is None]
        lost = [f'"{shortened(name, 40)}"' for name in columns]
        lost += [f'"{each.label}"' if each.label else f"row {each.number}" for each in rows]
        if lost := [each for each in lost if not draft.is_confirmed(f"without {each}")]:
            text = (
                f"{_WHERE[edit.source]} a choice for {listed(lost, 3)}, which the table does not have. If "
                "that was renamed or mistyped, make the choice again. Otherwise it is passed over."
            )
            yield Doubt("gone", text, confirming(*(f"without {each}" for each in lost)))


def beyond_the_selection(draft: Draft, has_scores: np.ndarray) -> Claims:
    """Students who stand outside a stored selection may have been added since."""
    if draft.selection is None or not draft.choices.area:
        return
    rows = draft.student_rows()
    theirs = draft.grid.covered(*areas(",".join((draft.choices.area, *draft.context.other_areas))))[0]
    outside = rows[~theirs[rows] & has_scores[rows]]
    stated_by = next(edit for edit in reversed(draft.context.live_edits) if edit.area)
    if len(outside):
        as_proposed = confirming(f"{len(outside)} outside {draft.choices.area}")
        if stated_by.source == "given":
            yield table(CHOSEN, confirmed=as_proposed.confirmed)
            return
        both = draft.grid.take(np.union1d(outside, rows[draft.selection[0][rows]]), draft.selection[1])
        places = listed(map(draft.grid.row_name, outside.tolist()), 3)
        text = f"The stored cells {draft.choices.area} leave out {places}, with scores."
        yield Doubt("outside", text, as_proposed, (Remedy("To count them", "range", (str(both.extent),)),))
