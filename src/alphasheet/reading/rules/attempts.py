"""Students who have more than one row."""

import warnings
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.errors import AlphasheetError
from alphasheet.reading.cells import tidy
from alphasheet.reading.rules import words
from alphasheet.reading.rules.frame import ABOUT, ANSWERS, WORDS, Frame
from alphasheet.reading.rules.grid import EMPTY, NUMBER, Grid
from alphasheet.reading.rules.numbers import counts_the_rows

_ADVICE = "Say which counts with --attempts first, last, best or mean; --attempts all keeps every row."


@dataclass(frozen=True)
class Attempts:
    """`values` has a row per student, which comes from that row of `rows` (the first, for a mean)."""

    rows: Ints
    values: Floats
    notes: list[str]


def same_in(grid: Grid, columns: list[int]) -> Ints:
    """A number for each row, in order of first appearance, shared by the rows that read the same in these
    columns.
    """
    numbers = np.zeros(grid.height, np.intp)
    for j in columns:
        codes, at = np.unique(grid.codes[:, j], return_inverse=True)
        known: dict[object, int] = {}
        cells, values = grid.lexicon.cells, grid.lexicon.values[codes].tolist()
        same = [
            known.setdefault(value if value == value else tidy(str(cells[code])), len(known))
            for code, value in zip(codes.tolist(), values, strict=True)
        ]
        _, first, numbers = np.unique(
            numbers * len(known) + np.array(same)[at], return_index=True, return_inverse=True
        )
        numbers = np.argsort(np.argsort(first))[numbers]
    return numbers


def settle_attempts(frame: Frame, names: list[int], values: Floats, policy: str | None) -> Attempts:
    grid = frame.grid
    everyone = Attempts(np.arange(grid.height), values, [])
    facts = [j for j, reason in sorted(frame.left_out.items()) if reason in (ABOUT, WORDS, ANSWERS)]
    ids = [j for j in facts if _identifies(frame, j)]
    if not (ids or names) or policy == "all":
        return everyone
    counter = next(
        (
            j
            for j in facts
            if words.only(frame.names[j], words.ATTEMPT, words.NUMBERING) and grid.counts[NUMBER, j]
        ),
        None,
    )
    groups = [
        j
        for j in facts
        if words.only(
            frame.names[j],
            words.GROUP - {"form", "version", "booklet", "variant"},
            words.NUMBERING | words.ID,
        )
    ]
    student = same_in(grid, sorted({*ids, *names, *groups}))
    unknown = (grid.kinds[:, [*ids, *names]] <= EMPTY + 1).all(axis=1) | np.isnan(values).all(axis=1)
    student[unknown] = grid.height + np.flatnonzero(unknown)
    repeats = np.bincount(student)[student]
    if repeats.max() == 1 or (repeats.max() > max(grid.height / 2, 3) and counter is None):  # all "anonymous"
        return everyone
    first, second = np.flatnonzero(student == student[np.argmax(repeats > 1)])[:2]
    where = f"{grid.row_name(first).capitalize()} and {grid.row_name(second)}"
    if policy is None:
        if (
            ids
            or counter is not None
            or (np.mean(repeats > 1) > 0.5 and " " in " ".join(grid.text(first, j) for j in names))
        ):
            sheet = f" of {grid.sheet.name}" if grid.sheet.name else ""
            raise AlphasheetError(
                f"{where}{sheet} are the same student, perhaps on repeat attempts. {_ADVICE}"
            )
        note = f"{where} have the same name. They count as two students, unless you use --attempts."
        return Attempts(everyone.rows, values, [note])
    order = np.arange(grid.height) if counter is None else np.nan_to_num(grid.values[:, counter])
    rows, values = one_each(student, values, order, policy)
    how = "the mean of the attempts" if policy == "mean" else f"the {policy} attempt"
    return Attempts(
        rows,
        values,
        [f"Where a student has several attempts, {how} counts: {grid.height - len(rows):,} rows fewer."],
    )


def one_each(group: Ints, values: Floats, order: Floats | Ints, policy: str) -> tuple[Ints, Floats]:
    """One row for each group, and its scores."""
    merit = {"last": -order, "best": -np.nansum(values, axis=1)}.get(policy, order)
    ranked = np.lexsort((merit, group))
    starts = np.flatnonzero(np.diff(group[ranked], prepend=-1))
    rows = ranked[starts]
    chosen = values[rows]
    if policy == "mean":
        with warnings.catch_warnings(action="ignore"):
            chosen = np.add.reduceat(np.nan_to_num(values[ranked]), starts) / np.add.reduceat(
                (~np.isnan(values[ranked])).astype(int), starts
            )
    in_order = np.argsort(rows)
    return rows[in_order], chosen[in_order]


def _identifies(frame: Frame, j: int) -> bool:
    """Whether a column holds a student's own id or address, and not the number of a row, a response or a
    class.
    """
    sample, name = frame.sample, frame.names[j]
    if (
        words.has(name, words.GROUP | words.ATTEMPT | words.ANSWER | {"submission", "quiz"})
        or sample.counts[NUMBER:, j].sum() < sample.height / 2
    ):
        return False
    column = sample.values[:, j]
    if len(set(sample.codes[:, j].tolist())) < max(3, sample.height / 6) or (
        counts_the_rows(column, 3) and (np.diff(column) == 1).all()
    ):
        return False
    large = (
        np.fmin.reduce(column) >= 10_000
        and not (column[~np.isnan(column)] % 1).any()
        and not words.has(name, words.FACT - words.ID - words.NUMBERING - words.PERSON)
    )
    return bool(
        large
        or "@" in sample.text(0, j)
        or words.has(name, words.ID)
        or (words.only(name, words.PERSON, words.NUMBERING) and sample.counts[NUMBER, j] > 0)
    )
