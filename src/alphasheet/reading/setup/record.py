"""Telling what the user typed in a Setup sheet, from its values alone.

A hidden cell in each row records what alphasheet wrote there. Whatever differs from the record is the
user's choice, and so is what the record notes as their choice already. The rest is proposed afresh.
"""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from alphasheet.errors import AlphasheetError
from alphasheet.reading.cells import address, label, tidy
from alphasheet.reading.layout import Layout
from alphasheet.reading.setup.cells import FIELDS, Key, Slot, cells_of, choice, field_at, layout_of
from alphasheet.reading.sheets import Sheet
from alphasheet.wording import shortened

HEADINGS = ("Name", "Place", *(each.label for each in FIELDS["column"].values()))
# Under which of the headings a field stands. Any other is under the third.
_PLACES = {name: j for j, name in enumerate(("label", "number", *FIELDS["column"]))}
_PLACES |= {"version": 3, "question": 3}
_ITEM_PLACES = {
    "credit": 2,
    "part_of": 3,
    "standard": 4,
    "paper": 5,
    "missing": 6,
    "marker": 7,
    "rescored": 8,
}
SAME_AS = "same as "  # a column's place, in lieu of its answer words
_TAG = "_alphasheet:"
_PIECE = 30_000  # characters of a record in one cell, which holds 32,767


def place_of(key: Key, name: str) -> int:
    if key[0] == "choice":
        return 2
    return (_PLACES | _ITEM_PLACES if key[0].endswith("item") else _PLACES).get(name, 2)


def is_a_setup(sheet: Sheet) -> bool:
    return any(isinstance(cell, str) and cell.startswith(_TAG) for row in sheet.rows[:1] for cell in row)


def record(texts: Iterable[str], **facts: object) -> list[str]:
    """The hidden cells of a row in which alphasheet wrote `texts`.

    The facts are `title`, `turn` and `taken_over` in the row of headings. In a line they are its `key`, its
    `name` and `place` as shown, what each cell `was`, the fields that the user chose (`said`), the
    `fingerprint` of a column that has no heading, and for an answer the `edits` that it makes.
    """
    facts["ours"] = [_checksum(text) for text in texts if text]
    text = json.dumps(facts, separators=(",", ":"))
    return [f"{_TAG}{text[at : at + _PIECE]};" for at in range(0, len(text), _PIECE)]


def fingerprint(sheet: Sheet, j: int) -> int:
    """Of a column's cells, in whatever order."""
    return _checksum("|".join(sorted(filter(None, (label(row[j]) for row in sheet.rows if j < len(row))))))


def _checksum(text: str) -> int:
    return zlib.crc32("".join(text.split()).encode(errors="replace"))


@dataclass
class Setup:
    """The user's choices on one Setup sheet."""

    sheet: Sheet
    subject: str = ""  # the name of the sheet of scores
    title: str | None = None  # of its table
    turn: int = 0  # among the tables of that sheet that have the same title and columns
    columns: list[str] = field(default_factory=list)
    choices: dict[Slot, str] = field(default_factory=dict)
    changed: set[Slot] = field(default_factory=set)  # since it was written; cleared, if it is no choice
    places: dict[Slot, tuple[int, int]] = field(default_factory=dict)
    notes: dict[Key, list[str]] = field(default_factory=lambda: defaultdict(list))  # all else that is typed
    fingerprints: dict[str, int] = field(default_factory=dict)  # of the columns that have no heading
    taken_over: list[int] = field(default_factory=list)  # the `checksums` of the sheets that it replaced
    asked: bool = False  # whether it has a question
    edits: tuple[Layout, ...] = ()

    def checksums(self) -> dict[Slot, int]:
        """Of the cells that were changed."""
        return {slot: _checksum(repr((slot, self.choices.get(slot)))) for slot in self.changed}

    def as_shown(self) -> dict[Slot, str]:
        """What it says, written as a new sheet would write it."""
        choices = {
            slot: field_at(slot).type.show(self.value(slot))
            for slot in self.choices
            if slot[0][0] == "choice"
        }
        return cells_of(layout_of(self.choices)) | choices

    def is_twin(self, other: "Setup") -> bool:
        return all(
            getattr(self, name) == getattr(other, name) for name in ("subject", "title", "columns", "turn")
        )

    def value(self, slot: Slot) -> Any:
        try:
            return field_at(slot).type.read(self.choices[slot])
        except ValueError as error:
            raise self.mistake(slot, str(error)) from None

    def mistake(self, slot: Slot, advice: str) -> AlphasheetError:
        cell = address(*self.places[slot], self.sheet.name)
        return AlphasheetError(f'{cell} says "{shortened(self.choices.get(slot, ""), 60)}". {advice}')


def read_setup(sheet: Sheet) -> Setup:
    rows = list(_rows(sheet))
    records = [facts for _, facts in rows if facts]
    ours = {checksum for facts in records for checksum in facts["ours"]}
    setup = Setup(sheet)
    at = _find_headings(setup, rows)
    # Sorting the visible cells leaves the records behind, so a column's is found by its name.
    by_name = {facts["name"]: facts for facts in records if facts.get("key", [""])[0] == "column"}
    lines = []
    for i, (texts, facts) in enumerate(rows):
        if facts.get("key", [""])[0] == "column" and (name := texts.get(at[0], "")) != facts["name"]:
            facts = by_name.get(name, facts)
        key: Key = tuple(facts.get("key", ()))
        typed = {name: texts.pop(at[place_of(key, name)], "") for name in facts.get("was", ())}
        setup.places |= {(key, name): (i, at[place_of(key, name)]) for name in typed}
        setup.notes[key] += [text for text in texts.values() if _checksum(text) not in ours]
        if key:
            lines.append((key, facts, typed))
    for (i, _), formula in sheet.formulas.items():
        setup.notes[tuple(rows[i][1].get("key", ())) if i < len(rows) else ()].append(f"={formula.text}")

    words = {
        tidy(facts[by]): typed["words"]
        for key, facts, typed in lines
        if key[0] == "column"
        for by in ("name", "place")
    }
    for key, facts, typed in lines:
        if key[0] == "column":
            setup.columns.append(key[1])
        if "fingerprint" in facts:
            setup.fingerprints[key[1]] = facts["fingerprint"]
        for name, text in typed.items():
            if name == "words" and tidy(text).startswith(SAME_AS):
                text = words.get(tidy(text).removeprefix(SAME_AS), text)
            _take_cell(setup, (key, name), text, facts["was"][name], name in facts["said"])
        if key == choice("sheet")[0]:
            setup.subject = setup.choices.pop(choice("sheet"), facts["was"]["sheet"])
    _complete_versions(setup, lines)
    _take_answers(setup, lines)
    return setup


Lines = list[tuple[Key, dict[str, Any], dict[str, str]]]  # each with its record, and the text in its fields


def _rows(sheet: Sheet) -> Iterator[tuple[dict[int, str], dict[str, Any]]]:
    """Each row's texts by column, and its record if it has one."""
    for i, row in enumerate(sheet.rows):
        texts = {j: text for j, cell in enumerate(row) if (text := label(cell))}
        pieces = [texts.pop(j)[len(_TAG) : -1] for j in list(texts) if texts[j].startswith(_TAG)]
        try:
            yield texts, json.loads("".join(pieces) or "{}")
        except ValueError:
            raise AlphasheetError(
                f"A hidden cell in row {i + 1} of {sheet.name} was changed. Undo that, or delete the row."
            ) from None


def _find_headings(setup: Setup, rows: list[tuple[dict[int, str], dict[str, Any]]]) -> list[int]:
    """The column of each heading, since the user may have inserted some."""
    remedy = "or delete the sheet to get a fresh one."
    for i, (texts, facts) in enumerate(rows):
        if "title" in facts:
            setup.title, setup.turn = facts["title"], facts["turn"]
            setup.taken_over = facts.get("taken_over", [])
            found = {text: j for j, text in reversed(texts.items())}
            if lost := [heading for heading in HEADINGS if heading not in found]:
                raise AlphasheetError(
                    f'Row {i + 1} of {setup.sheet.name} lacks the heading "{lost[0]}". Retype it, {remedy}'
                )
            return [found[heading] for heading in HEADINGS]
    raise AlphasheetError(
        f"{setup.sheet.name} has lost its row of headings or its hidden column. Undo that, {remedy}"
    )


def _take_cell(setup: Setup, slot: Slot, text: str, was: str, was_chosen: bool) -> None:
    """To clear a proposal says "none", where that means something. To clear a choice withdraws it."""
    of = field_at(slot).type
    if tidy(text) != tidy(was) or (text != was and not of.choices):
        setup.changed.add(slot)
        if not text and not was_chosen and of.nothing is not None:
            text = of.show(of.nothing)
    if text and (was_chosen or slot in setup.changed):
        setup.choices[slot] = text


def _complete_versions(setup: Setup, lines: Lines) -> None:
    """A Layout has all that is known of a column's versions, or nothing."""
    touched = {key[1] for key, _ in setup.choices if key[0] == "version"}
    for key, _, typed in lines:
        if key[0] == "version" and key[1] in touched:
            setup.choices |= {(key, name): text for name, text in typed.items() if text}


def _take_answers(setup: Setup, lines: Lines) -> None:
    """An answer stands for edits to other cells, and gives way to those that were just made by hand."""
    answered: dict[str, Slot] = {}
    setup.asked = any(key[0] == "answer" for key, _, _ in lines)
    for key, facts, _ in lines:
        if (slot := (key, "answer")) not in setup.choices:
            continue
        if setup.value(slot):
            if (first := answered.setdefault(key[1], slot)) != slot:
                raise setup.mistake(slot, f"So does {address(*setup.places[first])}. Choose one answer.")
            for where, name, text in facts["edits"]:
                if (edit := (tuple(where), name)) not in setup.changed:
                    if text:
                        setup.choices[edit] = text
                    setup.changed.add(edit)
                    setup.places.setdefault(edit, setup.places[slot])
        del setup.choices[slot]
