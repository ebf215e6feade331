"""Versions of a test: which are one test, and where each student has each item."""

import itertools
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.errors import AlphasheetError
from alphasheet.findings import Finding, Severity
from alphasheet.reading import words
from alphasheet.reading.applying.cells import Cells
from alphasheet.reading.applying.points import option, points
from alphasheet.reading.cells import tidy
from alphasheet.reading.grid import MARK
from alphasheet.reading.scores import Responses

_BEYOND_CHANCE = 3  # standard errors: even a student who only guesses passes it once in 700


def on_versions() -> Finding:
    return Finding(
        "versions",
        "The versions have different keys, so each is analysed by itself. To make them one test, say which "
        'question is which: under "Same as item" in the Setup sheet, or in a row "Order B" below the keys.',
        Severity.ADVICE,
    )


def separate_tests(cells: Cells) -> list[tuple[str | None, Bools]]:
    """A version belongs with the first if it has the same keys, or says which question each column holds."""
    keys: dict[str, dict[int, str | None]] = defaultdict(dict)
    ordered: set[str] = set()
    for j in cells.items:
        for version in cells.columns[j].versions or ():
            keys[option(version.name)][j] = version.key
            if version.question:
                ordered.add(option(version.name))
    if cells.sat is None:
        if keys:
            raise AlphasheetError(
                "The items have versions, and no column says which version each student sat."
            )
        return [(None, np.ones(0, bool))]
    sat = np.array(cells.sat)
    answered = np.asarray((cells.grid.kinds[:, cells.items] > MARK).any(axis=1))
    keyed = [name for name in keys if any(keys[name].values())]
    if keyed and (lost := answered & ~np.isin(sat, keyed)).any():
        where = cells.grid.address(int(lost.argmax()), cells.having("version")[0])
        raise AlphasheetError(f"{where} should say which version this student sat: {' or '.join(keyed)}.")
    first, *later = [name for name in keys if name not in ordered] or [""]
    apart = [name for name in later if name in sat and (keys[name] != keys[first] or not keyed)]
    tests = [(first, ~np.isin(sat, apart)), *((name, sat == name) for name in apart)]
    return [(name, rows) for name, rows in tests if np.any(rows & answered)] if apart else [(None, answered)]


def misticked(cells: Cells, own: Cells) -> Iterator[Finding]:
    """Those of the `own` students who do far better on another version's key, by the sign test."""
    if own.sat is None:
        return
    grid, sat = own.grid, np.array(own.sat)
    keyed = [j for j in cells.items if any(each.key for each in cells.columns[j].versions or ())]
    right = {
        name: np.column_stack([points(grid, j, cells.columns[j], [name] * len(sat))[0] > 0 for j in keyed])
        for name in (dict.fromkeys(cells.sat or ()) if keyed else ())
    }
    for name, other in itertools.permutations(right, 2):
        ours, theirs = right[name].sum(axis=1), right[other].sum(axis=1)
        differ = np.count_nonzero(right[name] != right[other], axis=1)
        for i in np.flatnonzero((sat == name) & (theirs - ours > _BEYOND_CHANCE * np.sqrt(differ))).tolist():
            text = (
                f"Check the version in {grid.address(i, cells.having('version')[0])}: that student has "
                f"{ours[i]} of {len(keyed)} on the key of {name}, and {theirs[i]} on the key of {other}."
            )
            yield Finding("version-misticked", text, Severity.FAULT)


def item_places(cells: Cells) -> Ints | None:
    """Rows × items: the column in which each student has each item, where the versions differ in that."""
    columns = [cells.columns[j] for j in cells.items]
    names = {
        name: at
        for at, column in enumerate(columns)
        for name in (words.item_number(column.name), tidy(column.name))
    }
    orders: dict[str, Ints] = {}
    for at, column in enumerate(columns):
        for version in (each for each in column.versions or () if each.question):
            asked = version.question or ""
            held = names.get(tidy(asked), names.get(words.item_number(asked)))
            if held is None:
                raise AlphasheetError(
                    f'In version {version.name}, {column.name} is said to be "{asked}", which is no item.'
                )
            orders.setdefault(option(version.name), np.arange(len(columns)))[at] = held
    if not orders or cells.sat is None:
        return None
    moves = np.tile(np.arange(len(columns)), (cells.grid.height, 1))
    for name, order in orders.items():
        if (twice := np.bincount(order) > 1).any():
            raise AlphasheetError(
                f"The order of version {name} has {columns[int(twice.argmax())].name} twice."
            )
        moves[np.array(cells.sat) == name] = np.argsort(order)
    return moves


def moved(responses: Responses, moves: Ints, values: Floats) -> Responses:
    """Where a version shuffles the options too, its letters mean other answers, so no item has one key."""
    chosen = np.take_along_axis(responses.chosen, moves, 1)
    shuffled = ((chosen == responses.key) & (values == 0)).any()
    return Responses(responses.options, chosen, np.where(shuffled, -1, responses.key))
