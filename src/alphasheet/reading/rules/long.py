"""Tables with one row per score: a student, an item and the score."""

import itertools
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.errors import AlphasheetError
from alphasheet.limits import check_size
from alphasheet.reading.naming import all_named
from alphasheet.reading.options import Options
from alphasheet.reading.rules import words
from alphasheet.reading.rules.answers import scale_of, score_against, score_words
from alphasheet.reading.rules.attempts import one_each, same_in
from alphasheet.reading.rules.checks import check_cells
from alphasheet.reading.rules.columns import name_columns
from alphasheet.reading.rules.describing import (
    Reading,
    case_names,
    count_marks,
    span,
)
from alphasheet.reading.rules.frame import Frame
from alphasheet.reading.rules.grid import LETTER, NUMBER, RATING, SPOILT
from alphasheet.reading.rules.numbers import n_distinct
from alphasheet.reading.scores import Scores
from alphasheet.wording import listed

_WHO = words.PERSON | words.ID | {"subject"}
_VALUE = words.SCORE | words.RIGHT | {"value", "rating", "resp", "wert", "valeur", "valor"}
_BESIDE = words.ID | words.NUMBERING | words.NAME | words.BESIDE_PERSON | {"title", "label", "text"}
_TOP_ROWS = 3_000


@dataclass(frozen=True)
class LongColumns:
    student: list[int]
    item: list[int]
    score: int
    key: int | None = None  # when `score` holds answers, the column of the right ones


def find_long_columns(frame: Frame, insist: bool) -> LongColumns | None:
    """The three roles, if the table is long: students and items come again and again, but seldom together."""
    grid = frame.grid
    if grid.width < 3 or grid.height < 4 or (grid.width > 30 and not insist):
        return None
    top = grid.take(slice(_TOP_ROWS))
    names, columns = frame.names, range(grid.width)
    plain = [not any(map(str.isdigit, name)) for name in names]
    filled = top.counts[NUMBER:].sum(axis=0) > 0.9 * top.height
    item = [j for j in columns if filled[j] and plain[j] and words.only(names[j], words.ITEM, _BESIDE)]
    student = [j for j in columns if filled[j] and j not in item and words.only(names[j], _WHO, _BESIDE)]
    scorable = [
        j
        for j in columns
        if j not in item + student
        and 2 * top.counts[NUMBER : RATING + 1, j].sum() > top.counts[NUMBER:, j].sum()
        and (top.codes[:, j] != top.codes[0, j]).any()
        and not words.has(names[j], words.MOST | words.POSSIBLE | words.FACT | words.SHARE)
    ]
    for known in (words.SCORE, _VALUE, words.ANSWER):
        named = [
            j
            for j in scorable
            if plain[j] and words.only(names[j], known, words.ITEM | words.BESIDE_SCORE | {"is", "awarded"})
        ]
        if named:
            break
    if not insist and sum(map(frame.in_series, scorable)) > 1:
        return None
    given = [j for j in columns if words.only(names[j], words.ANSWER, words.PERSON | {"given"})]
    right = [
        j
        for j in columns
        if words.only(names[j], words.KEY | words.RIGHT, words.ANSWER) and top.counts[LETTER, j]
    ]
    if item and student and given and right and not named:
        return LongColumns(student, _telling(frame, item, student), given[0], right[0])
    if item and student and (named or len(scorable) == 1):
        student = [j for j in student if n_distinct(grid.codes[:, j]) < grid.height] or student
        found = LongColumns(student, _telling(frame, item, student), (named or scorable)[0])
        if insist or _is_crossed(frame, found, 0.2):
            return found
    others = [j for j in columns if filled[j] and 2 * top.counts[RATING, j] < top.height]
    for score in named[:1] or scorable[::-1][:2]:
        labels = [j for j in others if j != score][:6]
        sides = [[j] for j in labels] + [
            [j, j + 1] for j in labels if j + 1 in labels and not top.counts[NUMBER, [j, j + 1]].any()
        ]
        for one, other in itertools.combinations(sides, 2):
            rest = set(scorable) - {score, *one, *other}
            if set(one) & set(other) or (rest and not (named or insist)) or (len(rest) > 1 and not insist):
                continue
            found = _orient(frame, one, other, score, student, item)
            if _is_crossed(frame, found, 0.95) and (insist or _is_ordered(frame, found)):
                return found
    if insist:
        raise AlphasheetError(
            "The columns of a long table were not found. Head them Student, Item and Score."
        )
    return None


def _telling(frame: Frame, item: list[int], student: list[int]) -> list[int]:
    """Of columns such as Quiz, Question id and Question title, as few as tell the items apart."""
    if len(item) == 1:
        return item
    whole = same_in(frame.grid, item).max()
    alone = [j for j in item if same_in(frame.grid, [j]).max() == whole]
    return [min(alone, key=lambda j: frame.grid.counts[NUMBER, j])] if alone else item


def _orient(
    frame: Frame, one: list[int], other: list[int], score: int, student: list[int], item: list[int]
) -> LongColumns:
    def like_students(side: list[int]) -> tuple[int, int, int]:
        texts = set(frame.sample.texts(side[0]))
        hinted = (side[0] in student) - (side[0] in item)
        worded = sum(words.has(text, words.PERSON) - words.has(text, words.ITEM) for text in texts)
        own_name = sum(not any(map(str.isdigit, text)) and " " in text and text.istitle() for text in texts)
        return (
            hinted,
            round((worded + own_name) / len(texts)),
            n_distinct(frame.grid.codes[:, side[0]]) * len(side),
        )

    items, students = sorted((other, one), key=like_students)
    return LongColumns(students, items, score)


def _is_crossed(frame: Frame, found: LongColumns, distinct: float) -> bool:
    student, item = same_in(frame.grid, found.student), same_in(frame.grid, found.item)
    n_students, n_items, n = student.max() + 1, item.max() + 1, frame.grid.height
    n_pairs = n_distinct(student * n_items + item)
    return bool(
        n_students > 1
        and n_items > 1
        and n_pairs >= distinct * n
        and n_pairs >= 1.5 * max(n_students, n_items)
    )


def _is_ordered(frame: Frame, found: LongColumns) -> bool:
    """Three items of a wide table may be crossed by chance, but not with each value's rows in one run."""
    grid = frame.grid
    if (
        not grid.counts[NUMBER : SPOILT + 1, found.item].any()
        or not grid.counts[NUMBER : SPOILT + 1, found.student].any()
    ):
        return True
    runs = [
        np.count_nonzero(np.diff(side := same_in(grid, columns))) == side.max()
        for columns in (found.student, found.item)
    ]
    pairs = same_in(grid, found.student + found.item).max() + 1
    return (
        any(runs)
        and grid.height >= 20
        and pairs == grid.height
        and grid.height > 2.9 * (same_in(grid, found.student).max() + 1)
    )


@dataclass(frozen=True)
class Pivot:
    values: Floats
    student_rows: Ints  # the first row of each student
    item_rows: Ints
    notes: list[str]


def pivot(frame: Frame, found: LongColumns, scores: Floats, policy: str | None) -> Pivot:
    grid = frame.grid
    for j in (found.student[0], found.item[0]):
        if (unnamed := (grid.codes[:, j] == 0) & ~np.isnan(scores)).any():
            raise AlphasheetError(
                f"{grid.address(int(unnamed.argmax()), j)} is empty, so the score beside it belongs "
                "nowhere. Fill it in."
            )
    student, item = same_in(grid, found.student), same_in(grid, found.item)
    student_rows, item_rows = (np.unique(side, return_index=True)[1] for side in (student, item))
    check_size(len(student_rows), len(item_rows))
    rows = np.flatnonzero(~np.isnan(scores))
    pair = (student * len(item_rows) + item)[rows]
    kept, chosen = one_each(pair, scores[rows, None], _attempt_numbers(frame)[rows], policy or "first")
    notes = []
    if len(kept) < len(rows):
        if policy in (None, "all"):
            second = int(np.setdiff1d(np.arange(len(rows)), kept)[0])
            both = np.sort(rows[pair == pair[second]])[:2]
            raise AlphasheetError(
                f"{grid.address(both[0], found.score)} and {grid.address(both[1], found.score)} are "
                "scores of the "
                "same student on the same item. Say which counts with --attempts first, last, best or mean."
            )
        notes.append(f"Where a student has several scores on an item, the {policy} counts.")
    values = np.full((len(student_rows), len(item_rows)), np.nan)
    values.flat[pair[kept]] = chosen[:, 0]
    return Pivot(values, student_rows, item_rows, notes)


def _attempt_numbers(frame: Frame) -> Floats:
    for j, name in enumerate(frame.names):
        if words.only(name, words.ATTEMPT, words.NUMBERING):
            return np.nan_to_num(frame.grid.values[:, j])
    return np.arange(frame.grid.height, dtype=float)


def read_long(frame: Frame, found: LongColumns, options: Options) -> Reading | None:
    grid, j = frame.grid, found.score
    notes = score_words(frame, [j]) if found.key is None and scale_of(frame, j) else []
    if found.key is not None:
        codes, version = np.unique(grid.codes[:, found.key], return_inverse=True)
        score_against(frame, [{j: grid.lexicon.cells[code]} if code else {} for code in codes], version)
        notes.append(f"Answers were scored 1 or 0 against the key in {grid.column_name(found.key)}.")
    check_cells(frame, [] if frame.scored else [j], doubt_codes=False)
    table = pivot(frame, found, frame.scored.get(j, grid.values[:, j]), options.attempts)
    names = case_names(grid.take(table.item_rows), found.item)
    totals = [
        at
        for at, name in enumerate(names)
        if words.only(name, words.SUM | words.SHARE, words.SCORE | words.BESIDE_SCORE)
    ]
    empty = np.flatnonzero(np.isnan(table.values).all(axis=0)).tolist()
    items = all_named(options.items, names) or sorted(set(range(len(names))) - {*totals, *empty})
    items = sorted(set(items) - set(all_named(options.exclude, names)))
    if len(items) < 2:
        return None
    if len(items) < len(names):
        notes.append(
            "Left out as totals, as having no scores or as asked: "
            f"{listed(name for at, name in enumerate(names) if at not in items)}."
        )
    roles = {"students": found.student, "items": found.item, "scores": [j]}
    where = listed(
        f"the {role} in {listed(map(grid.column_name, columns))}" for role, columns in roles.items()
    )
    possible = [
        at
        for at, name in enumerate(frame.names)
        if words.only(name, words.MOST | words.POSSIBLE, words.SCORE)
    ]
    scores = Scores(
        table.values[:, items],
        tuple(names[at] for at in items),
        case_names(
            grid.take(table.student_rows),
            [each for each in name_columns(frame) if each in found.student] or found.student[:2],
        ),
        grid.values[table.item_rows, possible[0]][items] if possible else None,
        count_marks(grid, [j]),
        (
            f"Scores were read from {span(grid, 0, grid.width - 1)}, a row per score, with {where}.",
            *notes,
            *table.notes,
        ),
    )
    return Reading(scores, None, names)
