"""Tells students from the rows around them: points possible, answer keys, averages and remarks."""

from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Ints
from alphasheet.reading.rules import words
from alphasheet.reading.rules.blocks import Block
from alphasheet.reading.rules.figure_rows import (
    leave_group_figures,
    leave_off_scale,
    leave_unnamed_maximum,
    leave_weights,
    peel,
)
from alphasheet.reading.rules.grid import EMPTY, LETTER, NUMBER, RATING, TEXT
from alphasheet.reading.rules.roll import (
    ALSO_NAMES,
    EDGE,
    KEY,
    MAXIMUM,
    READ_EVERY_LABEL,
    REMARK,
    SUMMARY,
    Roll,
)
from alphasheet.reading.rules.systems import is_known_as

_DUMMY, _HEADER = "a test student", "the header again"
_KEY_WORDS = words.KEY | words.RIGHT | words.ANSWER


@dataclass(frozen=True)
class Rows:
    students: Ints
    others: dict[int, str]  # why each is left out

    def of_kind(self, kind: str) -> list[int]:
        return sorted(i for i, reason in self.others.items() if reason == kind)


def _figure_named(labels: list[str], near_top: bool, apart: bool) -> str | None:
    text = " ".join(labels)
    if words.only(text, words.MOST | words.POSSIBLE, words.BESIDE_STATISTIC | words.SUM):
        return MAXIMUM if near_top or words.has(text, words.POSSIBLE | words.SCORE) else SUMMARY
    if near_top and words.only(text, words.SCORE, frozenset({"total"})):
        return MAXIMUM
    if words.only(text, words.STATISTIC, words.BESIDE_STATISTIC) or words.has(labels[0], words.TOTAL):
        return SUMMARY
    if apart and len(labels) == 1 and words.has(text, words.STATISTIC - ALSO_NAMES | {"mean"}):
        return SUMMARY
    return None


def sort_rows(block: Block) -> Rows:
    roll = Roll(block)
    grid, body, header = roll.grid, roll.body, roll.block.header
    edge = np.zeros(grid.height, bool)
    edge[: roll.block.start + 3] = edge[-EDGE:] = True
    if header is not None and (grid.kinds[header] == TEXT).any():
        roll.leave(body[(grid.codes[body] == grid.codes[header]).all(axis=1)], _HEADER)
    odd = roll.odd & (np.cumsum(roll.odd) < READ_EVERY_LABEL)
    for i in np.flatnonzero(edge | odd | (grid.height < READ_EVERY_LABEL)).tolist():
        if (
            i != header
            and i not in roll.others
            and (reason := _by_label(roll, i, bool(edge[i])) or _by_formulas(roll, i, bool(edge[i])))
        ):
            roll.others[i] = reason
    _leave_test_student(roll)
    _leave_subheadings(roll)
    if len(body) <= EDGE and len(body) < 2 * sum(
        words.only(" ".join(roll.labels(i)), words.STATISTIC, words.BESIDE_STATISTIC) for i in body.tolist()
    ):
        roll.leave(body, SUMMARY)
    leave_weights(roll)
    leave_group_figures(roll)
    for from_top in (True, False):
        peel(roll, from_top)
    leave_off_scale(roll)
    leave_unnamed_maximum(roll)
    _leave_appendices(roll)
    _leave_remarks(roll)
    return Rows(roll.students(), roll.others)


def _by_label(roll: Roll, i: int, at_edge: bool) -> str | None:
    labels = roll.labels(i)
    if not labels:
        return None
    text, odd = " ".join(labels), roll.odd[i]
    if any(is_known_as("dummy", each) for each in {*labels, " ".join(labels[:2])}):
        return _DUMMY
    if not roll.has_scores[i] and not words.has(text, words.KEY):
        return None
    if _is_key(roll, i, text, at_edge):
        return KEY
    said = words.words_of(text)
    may_be_a_name = len(said) == 1 and said[0] in ALSO_NAMES and text.istitle() and text.isalpha()
    if may_be_a_name and not (at_edge and (odd or roll.compare(i, roll.students_but(i)).is_a_statistic())):
        return None
    return _figure_named(labels, near_top=i < roll.block.start + 3, apart=bool(odd and at_edge))


def _is_key(roll: Roll, i: int, text: str, at_edge: bool) -> bool:
    if not words.has(text, _KEY_WORDS):
        return False
    pure = all(word in _KEY_WORDS or word in words.GROUP or len(word) < 3 for word in words.words_of(text))
    if (roll.grid.kinds[i] == LETTER).sum() > 1:
        return bool(pure or roll.odd[i])
    no_surname = roll.odd[i] or roll.few_options or not text.istitle()
    return bool(pure and at_edge and no_surname and words.has(text, words.KEY | words.ANSWER))


def _by_formulas(roll: Roll, i: int, at_edge: bool) -> str | None:
    """A row whose formulas read down their own columns."""
    grid = roll.grid
    if not grid.sheet.formulas or not (at_edge or roll.odd[i]):
        return None
    cells = np.flatnonzero(roll.scored & (grid.kinds[i] != EMPTY))[:8].tolist()
    if sum(grid.place(i, j) in grid.sheet.formulas for j in cells) <= len(cells) / 2:
        return None
    down = [
        any(columns[j] and rows.sum() > 2 and not rows[i] for rows, columns in grid.formula_reads(i, j))
        for j in cells
    ]
    return SUMMARY if sum(down) > len(cells) / 2 else None


def _leave_test_student(roll: Roll) -> None:
    """In any language, Canvas puts it last, with no school id and a login unlike anyone else's."""
    grid, last = roll.grid, roll.grid.height - 1
    for j in np.flatnonzero(grid.kinds[last] == TEXT).tolist() if roll.odd[last] else ():
        if [is_known_as("dummy login", grid.text(i, j)) for i in (last - 1, last)] == [False, True]:
            roll.others[last] = _DUMMY


def _leave_subheadings(roll: Roll) -> None:
    """Dates or categories of the items, between the header and the first student."""
    kinds = roll.grid.kinds[:, roll.numeric]
    for i in roll.body[:EDGE].tolist():
        if i not in roll.others:
            if (kinds[i] == NUMBER).any() or np.count_nonzero(kinds[i] >= RATING) < max(
                2, len(roll.numeric) / 2
            ):
                return
            roll.others[i] = REMARK


def _leave_remarks(roll: Roll) -> None:
    """Lines of text, where the first column holds numbers and would refuse them."""
    grid, rows = roll.grid, roll.students()
    if not roll.has_scores[rows].any():
        return
    last = rows[roll.has_scores[rows]][-1]
    for i in rows[~roll.has_scores[rows] & (grid.kinds[rows] == TEXT).any(axis=1)].tolist():
        filled = np.flatnonzero(grid.kinds[i] != EMPTY)
        alone = filled.tolist() == [0]
        below = i > last and (roll.odd[i] or grid.rows[i] - grid.rows[last] > i - last)
        in_scores = roll.scored[0] and (i > last or roll.named.any() or len(grid.text(i, 0).split()) > 2)
        if (below and (alone or roll.scored[filled].any())) or (
            alone and (in_scores or (grid.kinds[last, 0] == NUMBER and not roll.scored[0]))
        ):
            roll.others[i] = REMARK


def _leave_appendices(roll: Roll) -> None:
    """Rows under the table, past an empty row or an average, of which none looks like a student."""
    grid, listed = roll.grid, roll.students()
    at = np.flatnonzero(roll.has_scores[listed])
    rows = listed[at]
    starts = np.flatnonzero(np.diff(grid.rows[rows]) > np.diff(at)) + 1
    has_a_name = (grid.kinds[:, roll.named & ~roll.ids] == TEXT).any(axis=1)
    end = len(rows)
    for start in starts[::-1].tolist():
        if start < 5 or len(rows) - start > 2 * EDGE:
            return
        students, run = rows[:start], rows[start:end].tolist()
        unlike = [(roll.odd[i] and not has_a_name[i]) or roll.unlike_the_names(i, students) for i in run]
        figures = SUMMARY in map(roll.others.get, range(students[-1], min(run[-1] + 2, grid.height)))
        usual = np.median(np.count_nonzero(grid.kinds[students[:50]][:, roll.scored] >= NUMBER, axis=1))
        sparse = [2 * np.count_nonzero(grid.kinds[i, roll.scored] >= NUMBER) < usual for i in run]
        signs = [
            (own and (few or figures or len(run) > 1))
            or (few and roll.odd[i])
            or (roll.named.any() and roll.compare(i, students).is_off_scale() and (few or figures))
            for i, own, few in zip(run, unlike, sparse, strict=True)
        ]
        if not all(signs):
            return
        roll.leave(rows[start:end], SUMMARY)
        end = start
