"""The rows of a table while they are sorted: who is still taken for a student, and how each compares."""

import numpy as np

from alphasheet.arrays import Bools, Ints
from alphasheet.reading.rules.blocks import Block, score_columns
from alphasheet.reading.rules.figures import Comparison
from alphasheet.reading.rules.grid import EMPTY, NUMBER, RATING, TEXT
from alphasheet.reading.rules.numbers import identifiers, spread_evenly

MAXIMUM, KEY, SUMMARY = "the points possible", "the answer key", "figures on the whole class"
REMARK = "text that is no student's"
EDGE = 12  # rows at either end that may be something other than students
READ_EVERY_LABEL = 2_000  # in a longer table, only the ends and the odd rows
ALSO_NAMES = frozenset(
    {"max", "min", "maks", "mean", "sum", "low", "dev", "mark", "marks", "som", "soma", "suma"}
)


class Roll:
    """Rows are taken out of the body one kind at a time. `named` marks the columns of names and ids."""

    def __init__(self, block: Block) -> None:
        self.block, self.grid = block, block.grid
        grid = self.grid
        self.body = np.arange(block.start, grid.height)
        self.others: dict[int, str] = {}
        sample = grid.take(self.body[spread_evenly(len(self.body))])
        scored = score_columns(sample)
        ids = identifiers(sample.values, scored & (sample.counts[NUMBER] > 0))
        self.ids, self.scored = ids, scored & ~ids
        self.numeric = np.flatnonzero(
            self.scored & (sample.counts[NUMBER] > sample.counts[RATING:TEXT].sum(axis=0))
        )
        self.scores = grid.values[:, self.numeric]
        distinct = np.array([len(set(column) - {0}) for column in sample.codes.T.tolist()])
        self.few_options = np.median(distinct) < 7
        filled = sample.height - sample.counts[EMPTY]
        self.named = (ids | (~scored & (distinct > 0.5 * filled))) & (filled >= 0.6 * sample.height)
        first = self.scored.argmax()
        if self.named[:first].any():  # text after the scores is comments
            self.named[first:] &= ids[first:]
        self.named_at: list[int] = np.flatnonzero(self.named).tolist()
        self.worded_at = [j for j in self.named_at if not ids[j]][:2]
        self.shapes: dict[tuple[int, int], tuple[bool, bool, bool]] = {}
        usual = self.named & (filled >= sample.height - max(3, 0.25 * sample.height))
        # A row is odd when it lacks a name or number that students have.
        kinds, wordy = grid.kinds[:, usual], sample.counts[TEXT, usual] > 0.8 * sample.height
        misfit = (kinds == EMPTY) | np.where(kinds == NUMBER, wordy, ids[usual])
        self.odd: Bools = np.asarray(misfit.any(axis=1))
        entries = grid.kinds[:, self.scored]
        self.has_scores: Bools = np.asarray(((entries >= NUMBER) & (entries < TEXT)).any(axis=1))

    def leave(self, rows: Ints, reason: str) -> None:
        self.others.update(dict.fromkeys(rows.tolist(), reason))

    def students(self) -> Ints:
        kept = np.ones(self.grid.height, bool)
        kept[list(self.others)] = False
        return self.body[kept[self.body]]

    def scored_students(self) -> Ints:
        rows = self.students()
        return rows[self.has_scores[rows]]

    def students_but(self, i: int) -> Ints:
        return np.setdiff1d(self.students(), [i])

    def labels(self, i: int) -> list[str]:
        kinds = self.grid.kinds[i].tolist()
        at = [j for j in self.named_at if kinds[j] >= RATING][:3]
        # Where a student's number stands in place of a name, any text is a comment.
        if not at and TEXT in kinds and (self.odd[i] or not self.named_at):
            at = [kinds.index(TEXT)]
        return [self.grid.text(i, j) for j in at]

    def unlike_the_names(self, i: int, students: Ints) -> bool:
        """Whether the students' labels share a shape, such as "Last, First", that this one lacks."""
        for j in self.worded_at if len(students) > 5 else ():
            shapes = [self._shape(row, j) for row in (i, *students[:30].tolist())]
            if any(len(set(others)) == 1 and own != others[0] for own, *others in zip(*shapes, strict=True)):
                return True
        return False

    def compare(self, i: int, students: Ints) -> Comparison:
        return Comparison(self.scores[i], self.scores[students])

    def _shape(self, i: int, j: int) -> tuple[bool, bool, bool]:
        if (i, j) not in self.shapes:
            text = self.grid.text(i, j)
            self.shapes[i, j] = ("," in text, " " in text, any(map(str.isdigit, text)))
        return self.shapes[i, j]
