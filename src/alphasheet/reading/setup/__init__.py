"""Reading the Setup sheets of a workbook: the user's choices there are checked, and join the options."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from alphasheet.errors import AlphasheetError
from alphasheet.reading.areas import column_letters
from alphasheet.reading.cells import address, label, tidy
from alphasheet.reading.layout import Layout, Source
from alphasheet.reading.layout.values import NONE
from alphasheet.reading.naming import named
from alphasheet.reading.options import Options
from alphasheet.reading.own_sheets import REPORT_MARK, SETUP_MARK
from alphasheet.reading.setup.cells import WORKBOOK, Key, Slot, choice, layout_of
from alphasheet.reading.setup.record import SAME_AS, Setup, fingerprint, is_a_setup, read_setup
from alphasheet.reading.sheets import Sheet
from alphasheet.wording import shortened

_TOP_ROWS = 100  # of a sheet of scores, in which to look for a heading that the Setup sheet does not list yet


def with_setup_choices(sheets: Sequence[Sheet], options: Options | None = None) -> Options:
    """The options, with what the Setup sheets among `sheets` add to them. Raises for a mistake in one.

    An option that was given wins. Among the Setup sheets, the one that was just changed does.
    """
    options = options or Options()
    if not (setups := read_setups(sheets, options)):
        return options
    values: dict[str, Any] = {}
    for name in WORKBOOK:
        slot = choice(name)
        changed_on = [setup for setup in setups if slot in setup.changed]
        for other in changed_on[1:]:
            if slot in other.choices and other.choices[slot] != changed_on[0].choices.get(slot):
                first = address(*changed_on[0].places[slot], changed_on[0].sheet.name)
                raise other.mistake(slot, f"This holds for the whole workbook, and {first} says otherwise.")
        typed = [setup.value(slot) for setup in changed_on or setups if slot in setup.choices]
        if typed and name not in options.given:
            values[name] = typed[0]
    alone = [
        setup.subject for setup in setups if choice("only") in setup.choices and setup.value(choice("only"))
    ]
    edits = (*(edit for setup in setups for edit in setup.edits), *_retired(sheets, setups))
    just_given = [edit for edit in options.layouts if edit.source == "given"]
    earlier = [edit for edit in options.layouts if edit.source != "given"]
    return options.but(
        **values,
        sheet=options.sheet or next(iter(alone), None),
        layouts=(*earlier, *edits, *just_given),
        shared=options.shared | values.keys(),
    )


def subject(sheet: Sheet) -> str:
    """The name of the sheet of scores that a Setup sheet is about."""
    return read_setup(sheet).subject


def read_setups(sheets: Sequence[Sheet], options: Options) -> list[Setup]:
    """Those that are about the sheets to be read."""
    theirs = {tidy(sheet.name or ""): sheet for sheet in sheets if not sheet.mark}
    every = [read_setup(sheet) for sheet in sheets if sheet.mark == SETUP_MARK]
    unclaimed = theirs.keys() - {tidy(setup.subject) for setup in every}
    setups: list[Setup] = []
    for setup in every:
        scores_sheet = theirs.get(tidy(setup.subject))
        if scores_sheet is None and setup.choices and (not options.sheet or tidy(options.sheet) in unclaimed):
            setup.choices[choice("sheet")] = setup.subject
            raise setup.mistake(
                choice("sheet"), "There is no such sheet. Type its new name, or delete this Setup sheet."
            )
        if scores_sheet is None and not setup.choices and len(theirs) == len(unclaimed) == 1:
            scores_sheet = theirs[unclaimed.pop()]  # it has no choices, and so can make way for that sheet's
        if scores_sheet and (not options.sheet or tidy(options.sheet) == tidy(scores_sheet.name or "")):
            setup.subject = scores_sheet.name or ""
            _check(setup, scores_sheet)
            _follow_nameless(setup, scores_sheet)
            setup.edits = tuple(_edits(setup))
            for other in setups:
                if setup.is_twin(other):
                    both = f"{other.sheet.name} and {setup.sheet.name}"
                    raise AlphasheetError(f"The sheets {both} are about the same table. Delete one.")
            setups.append(setup)
    return setups


def _edit(setup: Setup, cells: Mapping[Slot, str], source: Source) -> Layout:
    area = setup.value(choice("area")) if choice("area") in setup.choices else None
    return replace(
        layout_of(cells),
        sheet=setup.subject,
        title=setup.title,
        headings=tuple(setup.columns),
        turn=setup.turn,
        area=area,
        source=source,
    )


def _edits(setup: Setup) -> Iterator[Layout]:
    """Its earlier choices, and then those just typed. A range that was just typed is not out of date."""
    # Only a column's line can be split between the two. The versions of one column stay together too.
    lines = {key for key, _ in setup.changed if key[0] != "column"}
    with_versions = {key[1] for key in lines if key[0] == "version"}

    def is_new(slot: Slot) -> bool:
        key, _ = slot
        return slot in setup.changed or key in lines or (key[0] == "version" and key[1] in with_versions)

    new = {slot: text for slot, text in setup.choices.items() if is_new(slot)}
    yield _edit(setup, {slot: text for slot, text in setup.choices.items() if slot not in new}, "setup")
    yield _edit(setup, new, "setup")
    if choice("area") in new:
        yield _edit(setup, {}, "given")


def _retired(sheets: Sequence[Sheet], setups: Sequence[Setup]) -> Iterator[Layout]:
    """What was typed on an earlier Setup sheet after another took its place."""
    for sheet in (each for each in sheets if each.mark == REPORT_MARK and is_a_setup(each)):
        with suppress(AlphasheetError, ValueError):  # it is the user's now, to change as they like
            old = read_setup(sheet)
            for live in (each for each in setups if (each.subject, each.turn) == (old.subject, old.turn)):
                checksums = {
                    slot: checksum
                    for slot, checksum in old.checksums().items()
                    if old.choices.get(slot) not in (None, live.choices.get(slot))
                    and checksum not in live.taken_over
                }
                if checksums:
                    version = f"as of {sum(old.checksums().values()) % 10_000}"
                    edit = _edit(live, {slot: old.choices[slot] for slot in checksums}, "retired")
                    yield replace(edit, confirmed=(sheet.name or "", version))


def _follow_nameless(setup: Setup, scores_sheet: Sheet) -> None:
    """A column without a heading is called after its place, so it has another name once it has moved."""
    width = max(map(len, scores_sheet.rows), default=0) if setup.fingerprints else 0
    now = {f"Column {column_letters(j)}": fingerprint(scores_sheet, j) for j in range(width)}
    holders = {found: name for name, found in now.items()}
    moved = {
        name: holders[was]
        for name, was in setup.fingerprints.items()
        if was != now.get(name) and was in holders
    }

    def followed(key: Key) -> Key:
        if not key or key[0] not in ("column", "item", "version"):
            return key
        kind, name, *version = key
        return kind, moved.get(name, name), *version

    setup.columns = [moved.get(name, name) for name in setup.columns]
    setup.choices = {(followed(key), name): text for (key, name), text in setup.choices.items()}
    setup.changed = {(followed(key), name) for key, name in setup.changed}
    notes, setup.notes = setup.notes, defaultdict(list)
    for key, texts in notes.items():
        setup.notes[followed(key)] += texts


def _check(setup: Setup, scores_sheet: Sheet) -> None:
    for slot, text in setup.choices.items():
        if slot[1] == "words" and tidy(text).startswith(SAME_AS):
            raise setup.mistake(slot, "No column with answer words of its own stands at that place.")
    values = {slot: setup.value(slot) for slot in setup.choices}

    def is_column(name: str) -> bool:
        top = (label(cell) for row in scores_sheet.rows[:_TOP_ROWS] for cell in row)
        return bool(named(name, setup.columns) or named(name, list(top)))

    for slot, value in values.items():
        key, name = slot
        if name == "lowest" and value >= values.get((key, "highest"), float("inf")):
            raise setup.mistake(slot, "The lowest score must be less than the highest.")
        if name == "highest" and value < 0 and (key, "lowest") not in values:
            raise setup.mistake(slot, "Type the points possible, from 0 up, or type the lowest score too.")
        if key[0] == "new row" and not {(key, "label"), (key, "number")} & values.keys():
            raise setup.mistake(slot, "Type the row's name or number beside it.")
        if key[0] == "new item" and (key, "label") not in values:
            raise setup.mistake(slot, "Type the item's name beside it.")
        wanted = []
        if name == "subscales":
            wanted = [item for _, items in value for item in items]
        elif name == "by" and tidy(value) not in ("sheet", "file", NONE):
            wanted = [value]
        if slot in setup.changed and (unknown := [each for each in wanted if not is_column(each)]):
            raise setup.mistake(
                slot, f'There is no column "{shortened(unknown[0], 60)}" in {scores_sheet.name}.'
            )
