"""Obeying the Setup sheets of a workbook: what the user says there is checked, and joins the options."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from alphasheet.errors import AlphasheetError
from alphasheet.reading.areas import column_letters
from alphasheet.reading.cells import address, label, tidy
from alphasheet.reading.layout import Layout
from alphasheet.reading.naming import named
from alphasheet.reading.options import Options
from alphasheet.reading.own_sheets import SETUP_MARK
from alphasheet.reading.setup_cells import Key, choice, field_at, layout_of
from alphasheet.reading.setup_fields import NONE, WORKBOOK
from alphasheet.reading.setup_record import SAME_AS, Setup, fingerprint, read_setup
from alphasheet.reading.sheets import Sheet
from alphasheet.wording import shortened

_TOP_ROWS = 100  # of a sheet of scores, in which to look for a heading that the Setup sheet does not list yet


def obeyed(sheets: Sequence[Sheet], options: Options | None = None) -> Options:
    """The options, with what the Setup sheets among `sheets` add to them. Raises for a slip."""
    options = options or Options()
    return merged(options, read_setups(sheets, options))


def subject(sheet: Sheet) -> str:
    """The name of the sheet of scores that a Setup sheet is about."""
    return read_setup(sheet).subject


def read_setups(sheets: Sequence[Sheet], options: Options) -> list[Setup]:
    """Those that are about the sheets to be read."""
    theirs = {tidy(sheet.name or ""): sheet for sheet in sheets if not sheet.mark}
    setups: list[Setup] = []
    for setup in (read_setup(sheet) for sheet in sheets if sheet.mark == SETUP_MARK):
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


def _check(setup: Setup, home: Sheet) -> None:
    for spot, text in setup.said.items():
        if spot[1] == "words" and tidy(text).startswith(SAME_AS):
            raise setup.slip(spot, "No column with answer words of its own stands at that place.")
    values = {spot: setup.value(spot) for spot in setup.said}

    def is_column(name: str) -> bool:
        top = (label(cell) for row in home.rows[:_TOP_ROWS] for cell in row)
        return bool(named(name, setup.columns) or named(name, list(top)))

    for spot, value in values.items():
        key, name = spot
        if name == "lowest" and value >= values.get((key, "highest"), float("inf")):
            raise setup.slip(spot, "The lowest score must be less than the highest.")
        if name == "highest" and value < 0 and (key, "lowest") not in values:
            raise setup.slip(spot, "Type the points possible, from 0 up, or type the lowest score too.")
        if key[0] == "new row" and not {(key, "label"), (key, "number")} & values.keys():
            raise setup.slip(spot, "Type the row's name or number beside it.")
        wanted = [item for _, items in value for item in items] if name == "subscales" else []
        wanted += [value] if name == "by" and tidy(value) not in ("sheet", "file", NONE) else []
        if spot in setup.changed and (unknown := [each for each in wanted if not is_column(each)]):
            raise setup.slip(spot, f'There is no column "{shortened(unknown[0], 60)}" in {home.name}.')
