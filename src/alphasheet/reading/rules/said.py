"""The user's word: the options, and then a Layout from the Setup sheet or a settings file."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from typing import Any

import numpy as np

from alphasheet.findings import Finding
from alphasheet.reading.cells import tidy
from alphasheet.reading.layout import Column, Layout, Row
from alphasheet.reading.naming import all_named, named
from alphasheet.reading.rules.draft import Claims, Draft, column, row, table

ASKED = "asked"
_NOT_CHOICES = {"name", "number", "label", "place", "reason", "doubtful"}
_PLACE = re.compile(r"row \d+|column [a-z]{1,3}")
_A_BLANK_MEANS = {"skipped": "zero", "not given": "missing"}


def choices(entry: Column | Row | Layout) -> dict[str, Any]:
    """What an entry says, without its name and its reason."""
    said = {field.name: getattr(entry, field.name) for field in fields(entry)}
    return {name: value for name, value in said.items() if name not in _NOT_CHOICES and value is not None}


def merged(layouts: list[Layout]) -> Layout:
    """Several words on one table as one. The later wins, field by field."""
    whole = Layout()
    for layout in layouts:
        columns = {each.name: each for each in whole.columns}
        for each in layout.columns:
            columns[each.name] = replace(columns.get(each.name, each), **choices(each))
        lists: dict[str, Any] = {"columns": tuple(columns.values()), "rows": layout.rows + whole.rows}
        whole = replace(whole, **choices(layout) | lists)
    return whole


def is_place(name: str) -> bool:
    """Such as "row 5", which the options take for a row that has no name to go by."""
    return _PLACE.fullmatch(tidy(name)) is not None


def on_rows(draft: Draft) -> Claims:
    grid, options = draft.grid, draft.options
    for names, role in ((options.include, "student"), (options.exclude, "ignored"), (options.key, "key")):
        for name in filter(is_place, names):
            yield from (
                row(i, ASKED, role=role) for i in range(grid.height) if tidy(grid.row_name(i)) == tidy(name)
            )
    for said in draft.setting.said.rows:
        found = np.flatnonzero(grid.rows == said.number - 1).tolist()
        if said.label and [tidy(draft.row_label(i)) for i in found] != [tidy(said.label)]:
            found = [i for i in range(grid.height) if tidy(draft.row_label(i)) == tidy(said.label)]
        if found and said.role:
            yield row(min(found, key=lambda i: abs(grid.rows[i] + 1 - said.number)), ASKED, **choices(said))


def said_columns(draft: Draft) -> dict[int, Column]:
    places = {tidy(name): j for j, name in enumerate(draft.labels)} | {
        name: j for j, name in enumerate(draft.labels)
    }
    found = (
        (places.get(each.name, places.get(tidy(each.name))), each) for each in draft.setting.said.columns
    )
    return {j: each for j, each in found if j is not None}


def on_columns(draft: Draft) -> Claims:
    """Those that are to be left out stay in until the end, since a total may add them up."""
    options, said = draft.options, draft.setting.said
    for j in all_named((*options.items, *options.include), draft.labels):
        yield column(j, ASKED, role="item")
    for j in all_named(options.reverse, draft.labels):
        yield column(j, reversed=True)
    yield from (column(j, key=answer) for j, version, answer in corrections(draft) if version is None)
    for j, each in said_columns(draft).items():
        yield column(j, ASKED, **choices(each) | {"role": None if each.role == "ignored" else each.role})
    yield table(ASKED, kind="markers" if options.markers else said.kind, blanks=options.blanks)
    yield table(ASKED, skipped=() if said.skipped is None and options.blanks == "missing" else said.skipped)
    yield table(ASKED, blanks=said.blanks, attempts=options.attempts, pass_mark=options.pass_mark)
    for i in range(draft.region.header or 0):  # as in the gradebook template
        question, answer = [*filter(None, map(tidy, draft.grid.row_texts(i))), "", ""][:2]
        if question.rstrip(":") == "a blank means":
            yield table(f"said in {draft.grid.row_name(i)}", blanks=_A_BLANK_MEANS.get(answer))


def split_version(name: str, labels: Sequence[str]) -> tuple[str, str | None]:
    """The item and the version in "Q7 in B"."""
    item, _, version = name.rpartition(" in ")
    return (item, version) if item and not named(name, labels) else (name, None)


def corrections(draft: Draft) -> Iterator[tuple[int, str | None, str]]:
    """The column, the version and the answer of each entry of the key that is like Q7=C or Q7 in B=C."""
    for entry in draft.options.key:
        for sign in re.finditer("=", entry):
            name, version = split_version(entry[: sign.start()], draft.labels)
            if name and (found := named(name, draft.labels)):
                yield from ((j, version, entry[sign.end() :].strip()) for j in found)
                break


def barred(draft: Draft) -> set[int]:
    """The columns that the user will not have as items."""
    options = draft.options
    wanted = set(all_named((*options.items, *options.include), draft.labels))
    out = {j for j, each in said_columns(draft).items() if each.role == "ignored"} - wanted
    if options.items and (wanted or "items" not in options.shared):
        out |= set(range(len(draft.labels))) - wanted
    return out | set(all_named(options.exclude, draft.labels))


def on_what_is_gone(said: Layout, layout: Layout) -> Claims:
    there = {tidy(each.name) for each in layout.columns}
    for each in said.columns:
        if tidy(each.name) not in there and choices(each) and each.role != "ignored":
            yield Finding("no-such-item", f'There is no column "{each.name}" (named in the setup).')
