"""Reading the Setup sheets of a workbook, from their values alone, and obeying them.

A hidden cell in each row records what alphasheet wrote there. Whatever differs from the record is the
user's word, and so is what the record notes as their word already. The rest is proposed afresh.
"""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from alphasheet.errors import AlphasheetError
from alphasheet.reading.areas import column_letters
from alphasheet.reading.cells import address, label, tidy
from alphasheet.reading.layout import Layout
from alphasheet.reading.naming import named
from alphasheet.reading.options import Options
from alphasheet.reading.own_sheets import SETUP_MARK
from alphasheet.reading.setup_cells import Key, Spot, choice, field_at, layout_of
from alphasheet.reading.setup_fields import COLUMN, NONE, WORKBOOK
from alphasheet.reading.sheets import Sheet
from alphasheet.wording import shortened

HEADINGS = ("Name", "Place", *(each.label for each in COLUMN.values()))
# Under which of the headings a field stands. Any other is under the third.
_PLACES = {name: j for j, name in enumerate(("label", "number", *COLUMN))} | {"version": 3, "question": 3}
SAME_AS = "same as "  # a column's place, in lieu of its answer words
_TAG = "_alphasheet:"
_PIECE = 30_000  # characters of a record in one cell, which holds 32,767
_TOP_ROWS = 100  # of a sheet of scores, in which to look for a heading that the Setup sheet does not list yet


def place_of(name: str) -> int:
    return _PLACES.get(name, 2)


def record(texts: Iterable[str], **facts: object) -> list[str]:
    """The hidden cells of a row in which alphasheet wrote `texts`.

    The facts are `title` and `turn` in the row of headings. In a line they are its `key`, its `name` and
    `place` as shown, what each cell `was`, the fields that are `said` by the user, the `fingerprint` of a
    column that has no heading, and for an answer the `edits` that it makes.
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
    """What the user says on one Setup sheet."""

    sheet: Sheet
    subject: str = ""  # the name of the sheet of scores
    title: str | None = None  # of its table
    turn: int = 0  # among the tables of that sheet that have the same title and columns
    columns: list[str] = field(default_factory=list)
    said: dict[Spot, str] = field(default_factory=dict)
    changed: set[Spot] = field(default_factory=set)  # since the sheet was written; one not said was cleared
    places: dict[Spot, tuple[int, int]] = field(default_factory=dict)
    notes: dict[Key, list[str]] = field(default_factory=lambda: defaultdict(list))  # all else that is typed
    fingerprints: dict[str, int] = field(default_factory=dict)  # of the columns that have no heading
    word: Layout = field(default_factory=Layout)

    def is_twin(self, other: "Setup") -> bool:
        return (self.subject, self.title, self.columns) == (other.subject, other.title, other.columns)

    def slip(self, spot: Spot, advice: str) -> AlphasheetError:
        cell = address(*self.places[spot], self.sheet.name)
        return AlphasheetError(f'{cell} says "{shortened(self.said.get(spot, ""), 60)}". {advice}')


def obeyed(sheets: Sequence[Sheet], options: Options | None = None) -> Options:
    """The options, with what the Setup sheets among `sheets` add to them. Raises for a slip."""
    options = options or Options()
    return merged(options, read_setups(sheets, options))


def subject(sheet: Sheet) -> str:
    """The name of the sheet of scores that a Setup sheet is about."""
    return _read(sheet).subject


def read_setups(sheets: Sequence[Sheet], options: Options) -> list[Setup]:
    """Those that are about the sheets to be read."""
    theirs = {tidy(sheet.name or ""): sheet for sheet in sheets if not sheet.mark}
    setups: list[Setup] = []
    for setup in (_read(sheet) for sheet in sheets if sheet.mark == SETUP_MARK):
        home = next(iter(theirs.values())) if len(theirs) == 1 else theirs.get(tidy(setup.subject))
        if home is None:
            if setup.said and not options.sheet:
                setup.said[choice("sheet")] = setup.subject
                advice = "There is no such sheet. Type its new name, or delete this Setup sheet."
                raise setup.slip(choice("sheet"), advice)
        elif not options.sheet or tidy(options.sheet) == tidy(home.name or ""):
            setup.subject = home.name or ""
            _check(setup, home)
            _follow_nameless(setup, home)
            setup.word = layout_of(setup.said, setup.columns, home.name, setup.title)
            for other in filter(setup.is_twin, setups):
                if other.turn == setup.turn:
                    both = f"{other.sheet.name} and {setup.sheet.name}"
                    raise AlphasheetError(f"The sheets {both} are about the same table. Delete one.")
            setups.append(setup)
    return setups


def merged(options: Options, setups: Sequence[Setup]) -> Options:
    """An option that was given wins. Among the Setup sheets, the one that was just changed does."""
    if not setups:
        return options
    values: dict[str, Any] = {}
    for name, each in WORKBOOK.items():
        spot = choice(name)
        speakers = [setup for setup in setups if spot in setup.changed]
        for other in speakers[1:]:
            if spot in other.said and other.said[spot] != speakers[0].said.get(spot):
                first = address(*speakers[0].places[spot], speakers[0].sheet.name)
                raise other.slip(spot, f"This holds for the whole workbook, and {first} says otherwise.")
        texts = [setup.said[spot] for setup in speakers or setups if spot in setup.said]
        if texts and getattr(options, name) == getattr(Options, name):
            values[name] = each.read(texts[0])
    only = choice("only")
    alone = [setup.subject for setup in setups if field_at(only).read(setup.said.get(only, NONE))]
    return replace(
        options,
        **values,
        sheet=options.sheet or next(iter(alone), None),
        layouts=(*options.layouts, *_words(setups)),
        shared=options.shared | values.keys(),
    )


def _words(setups: Sequence[Setup]) -> Iterator[Layout]:
    """Tables that look alike take their words in turn, so one without a Setup sheet gets an empty word."""
    for setup in sorted(setups, key=lambda each: each.turn):
        turns = [each.turn for each in setups if each.turn < setup.turn and each.is_twin(setup)]
        yield from [layout_of({}, setup.columns, setup.subject, setup.title)] * (
            setup.turn - 1 - max(turns, default=-1)
        )
        yield setup.word


def _read(sheet: Sheet) -> Setup:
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
        typed = {name: texts.pop(at[place_of(name)], "") for name in facts.get("was", ())}
        setup.places |= {(key, name): (i, at[place_of(name)]) for name in typed}
        setup.notes[key] += [text for text in texts.values() if _checksum(text) not in ours]
        lines += [(key, facts, typed)] if key else []
    for (i, _), formula in sheet.formulas.items():
        setup.notes[tuple(rows[i][1].get("key", ())) if i < len(rows) else ()].append(f"={formula.text}")

    words = {
        tidy(facts[by]): typed["words"]
        for key, facts, typed in lines
        if key[0] == "column"
        for by in ("name", "place")
    }
    for key, facts, typed in lines:
        setup.columns += key[1:] if key[0] == "column" else ()
        setup.fingerprints |= {key[1]: facts["fingerprint"]} if "fingerprint" in facts else {}
        for name, text in typed.items():
            if name == "words" and tidy(text).startswith(SAME_AS):
                text = words.get(tidy(text).removeprefix(SAME_AS), text)
            _hear(setup, (key, name), text, facts["was"][name], name in facts["said"])
        if key == choice("sheet")[0]:
            setup.subject = setup.said.pop(choice("sheet"), facts["was"]["sheet"])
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
            found = {text: j for j, text in reversed(texts.items())}
            if lost := [heading for heading in HEADINGS if heading not in found]:
                raise AlphasheetError(
                    f'Row {i + 1} of {setup.sheet.name} lacks the heading "{lost[0]}". Retype it, {remedy}'
                )
            return [found[heading] for heading in HEADINGS]
    raise AlphasheetError(
        f"{setup.sheet.name} has lost its row of headings or its hidden column. Undo that, {remedy}"
    )


def _hear(setup: Setup, spot: Spot, text: str, was: str, was_said: bool) -> None:
    """To clear a proposal says "none", where that means something. To clear one's own word withdraws it."""
    if tidy(text) != tidy(was) or (text != was and not field_at(spot).choices):
        setup.changed.add(spot)
        if not text and not was_said and field_at(spot).nothing is not None:
            text = field_at(spot).show(field_at(spot).nothing)
    if text and (was_said or spot in setup.changed):
        setup.said[spot] = text


def _complete_versions(setup: Setup, lines: Lines) -> None:
    """A Layout has all that is known of a column's versions, or nothing."""
    touched = {key[1] for key, _ in setup.said if key[0] == "version"}
    for key, _, typed in lines:
        if key[0] == "version" and key[1] in touched:
            setup.said |= {(key, name): text for name, text in typed.items() if text}


def _take_answers(setup: Setup, lines: Lines) -> None:
    """An answer stands for edits to other cells, and gives way to those that were just made by hand."""
    answered: dict[str, Spot] = {}
    for key, facts, _ in lines:
        if (spot := (key, "answer")) not in setup.said:
            continue
        if _value(setup, spot):
            if (first := answered.setdefault(key[1], spot)) != spot:
                raise setup.slip(spot, f"So does {address(*setup.places[first])}. Choose one answer.")
            for where, name, text in facts["edits"]:
                if (edit := (tuple(where), name)) not in setup.changed:
                    setup.said[edit] = text
                    setup.changed.add(edit)
                    setup.places.setdefault(edit, setup.places[spot])
        del setup.said[spot]


def _follow_nameless(setup: Setup, home: Sheet) -> None:
    """A column without a heading is called after its place, so it has another name once it has moved."""
    width = max(map(len, home.rows), default=0) if setup.fingerprints else 0
    now = {f"Column {column_letters(j)}": fingerprint(home, j) for j in range(width)}
    holders = {found: name for name, found in now.items()}
    moved = {
        name: holders[was]
        for name, was in setup.fingerprints.items()
        if was != now.get(name) and was in holders
    }

    def followed(key: Key) -> Key:
        return (
            (key[0], moved.get(key[1], key[1]), *key[2:]) if key[:1] in (("column",), ("version",)) else key
        )

    setup.columns = [moved.get(name, name) for name in setup.columns]
    setup.said = {(followed(key), name): text for (key, name), text in setup.said.items()}
    setup.changed = {(followed(key), name) for key, name in setup.changed}
    notes, setup.notes = setup.notes, defaultdict(list)
    for key, texts in notes.items():
        setup.notes[followed(key)] += texts


def _value(setup: Setup, spot: Spot) -> Any:
    try:
        return field_at(spot).read(setup.said[spot])
    except ValueError as error:
        raise setup.slip(spot, str(error)) from None


def _check(setup: Setup, home: Sheet) -> None:
    for spot, text in setup.said.items():
        if spot[1] == "words" and tidy(text).startswith(SAME_AS):
            raise setup.slip(spot, "No column with answer words of its own stands at that place.")
    values = {spot: _value(setup, spot) for spot in setup.said}

    def is_column(name: str) -> bool:
        top = (label(cell) for row in home.rows[:_TOP_ROWS] for cell in row)
        return bool(named(name, setup.columns) or named(name, list(top)))

    for spot, value in values.items():
        key, name = spot
        if name == "lowest" and value >= values.get((key, "highest"), float("inf")):
            raise setup.slip(spot, "The lowest score must be less than the highest.")
        if key[0] == "new row" and not {(key, "label"), (key, "number")} & values.keys():
            raise setup.slip(spot, "Type the row's name or number beside it.")
        wanted = [item for _, items in value for item in items] if name == "subscales" else []
        wanted += [value] if name == "by" and tidy(value) not in ("sheet", "file", NONE) else []
        if spot in setup.changed and (unknown := [each for each in wanted if not is_column(each)]):
            raise setup.slip(spot, f'There is no column "{shortened(unknown[0], 60)}" in {home.name}.')
