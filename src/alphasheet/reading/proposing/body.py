"""The rows under a header while they are sorted, and how each compares with the usual student's."""

import warnings
from functools import cached_property

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints, is_fractional
from alphasheet.reading import words
from alphasheet.reading.grid import EMPTY, LETTER, NUMBER, RATING, TEXT
from alphasheet.reading.proposing.arithmetic import ROUNDING, rounding_step
from alphasheet.reading.proposing.codes import USUAL_CODES
from alphasheet.reading.proposing.draft import Draft
from alphasheet.reading.proposing.ids import identifiers

# How many rows at each end of the class are usually looked at: keys and maxima come first, statistics last.
FIRST_ROWS, LAST_ROWS = 4, 12
NEARLY_ALL = 0.85  # of the columns or rows: a total or a slip may not fit
FEWEST_TO_COMPARE = 4  # students
_FAR_LARGER = 3  # times the upper quartile of a column, as a sum of its scores is
_FEW_EMPTY = 3  # cells, which even a small class may have in its column of names
_MOST_LABELS = 3  # in a row: a given name, a surname and an id
_MOST_OPTIONS = 10  # of a multiple-choice question
_FEWEST_LETTERS = 3  # in a row, for it to hold answers and not a grade or an initial
_FINEST_MARK = 0.25  # a mean is finer than the quarter points that teachers give


def is_finer_than_marks(scores: Floats) -> Bools:
    return is_fractional(scores / _FINEST_MARK)


class Body:
    """The rows under the header, and how each compares with the usual student's."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.grid = draft.grid
        rows = draft.student_rows()
        used = rows[np.count_nonzero(self.grid.kinds[rows], axis=1) > 1]  # a template has rows to spare
        self.usual = usual = self.grid.take(used if len(used) else rows).sample  # the rows to compare with
        self.ids = identifiers(usual)
        self.scored = usual.scored & ~self.ids
        self.numeric = np.flatnonzero(self.scored & usual.numeric)
        self.scores = self.grid.lexicon.values[self.grid.codes[:, self.numeric]]
        named = self.ids | (~usual.scored & (2 * usual.distinct > usual.height))
        if named[: self.scored.argmax()].any():  # text after the scores is comments
            named &= self.ids | (np.arange(len(named)) < self.scored.argmax())
        self.named = named  # the columns that say who a student is
        self.headed_as_ids = [
            j for j, name in enumerate(draft.names) if words.has(name, words.ID | words.NUMBERING)
        ]
        answers = self.grid.kinds[:, self.scored]
        self.has_scores: Bools = np.asarray(((answers >= NUMBER) & (answers < TEXT)).any(axis=1))

    @cached_property
    def lacks_a_name(self) -> Bools:
        """The rows without a name or an id that students have, or with one of the wrong kind."""
        filled = self.named & (self.usual.counts[EMPTY] <= max(self.usual.height / 4, _FEW_EMPTY))
        kinds = self.grid.kinds[:, filled]
        holds_text = self.usual.counts[TEXT, filled] > NEARLY_ALL * self.usual.height
        is_wrong_kind = np.where(kinds == NUMBER, holds_text, self.ids[filled])
        return np.asarray(((kinds == EMPTY) | is_wrong_kind).any(axis=1))

    @cached_property
    def off_scale(self) -> Bools:
        """The rows with figures that are finer than the students' scores, or far larger."""
        usual = self.usual.values[:, self.numeric]
        n_scores = np.maximum(np.count_nonzero(~np.isnan(usual), axis=0), 1)
        coarse = np.count_nonzero(is_finer_than_marks(usual), axis=0) < n_scores / 4
        upper_quartile = np.sort(usual, axis=0)[3 * (n_scores - 1) // 4, np.arange(len(n_scores))]
        is_finer = is_finer_than_marks(self.grid.lexicon.values)[self.grid.codes[:, self.numeric[coarse]]]
        finer = np.count_nonzero(is_finer, axis=1)
        is_larger = self.scores > _FAR_LARGER * (abs(upper_quartile) + 1)
        is_larger[is_larger] = ~np.isin(self.scores[is_larger], USUAL_CODES)
        larger = np.count_nonzero(is_larger, axis=1)
        present = np.count_nonzero(~np.isnan(self.scores), axis=1)
        many_are_finer = (finer > 1) & (finer >= present / 3)  # some means are round by chance
        most_are_larger = (larger > 1) & (larger > present / 2)
        return np.asarray(many_are_finer | most_are_larger)

    @cached_property
    def are_options(self) -> bool:
        """Whether the numbers can be the options that were chosen: those start at 1, and are few."""
        usual = self.usual.values[:, self.numeric]
        are_marks = ((usual == 0) | (usual > _MOST_OPTIONS)).any(axis=0)
        return 2 * int(are_marks.sum()) <= len(are_marks)

    @cached_property
    def are_letters(self) -> bool:
        return int(np.count_nonzero(2 * self.usual.counts[LETTER] > self.usual.height)) >= _FEWEST_LETTERS

    @property
    def has_a_key(self) -> bool:
        """Whether a row is known as the key already, or the user gave one."""
        is_given = any("=" not in entry for entry in self.draft.choices.key or ())
        return is_given or bool(self.draft.rows_having("key"))

    def holds_letters(self, i: int) -> bool:
        """Whether the row has answers in letters or words. A key may cover only a few of the questions."""
        kinds = self.grid.kinds[i]
        has_a_few = self.is_sparse(i) and LETTER in kinds[self.scored]
        return has_a_few or int(np.count_nonzero(kinds >= RATING)) >= _FEWEST_LETTERS

    def students(self) -> Ints:
        """The rows with scores that may still be students'."""
        rows = self.draft.student_rows()
        return np.asarray(rows[self.has_scores[rows]])

    def is_unsettled(self, i: int) -> bool:
        return i not in self.draft.rows and i != self.draft.region.header

    def label(self, i: int) -> str:
        return " ".join(self.labels(i))

    def labels(self, i: int) -> list[str]:
        """Where a student's number stands in place of a name, any text is a comment and no label."""
        kinds = self.grid.kinds[i]
        at = np.flatnonzero(self.named & (kinds >= RATING))[:_MOST_LABELS]
        if not len(at) and (self.lacks_a_name[i] or not self.named.any()):
            at = np.flatnonzero(kinds == TEXT)[:1]
        in_place_of_an_id = (self.grid.text(i, j) for j in self.headed_as_ids if kinds[j] == TEXT)
        key = [text for text in in_place_of_an_id if text.isalpha() and words.only(text, words.KEY_LABEL)]
        return key or [self.grid.text(i, j) for j in at.tolist()]

    def is_nameless(self, i: int) -> bool:
        return bool(self.named.any() and not self.grid.codes[i, self.named].any())

    def has_an_odd_label(self, i: int) -> bool:
        """Whether it has none, or one without the shape that the students' share, such as "Last, First"."""
        if self.is_nameless(i):
            return True

        def shape(text: str) -> tuple[bool, ...]:
            return "," in text, " " in text, text.isupper(), any(map(str.isdigit, text))

        rows = self.students()
        n_at_the_foot = min(LAST_ROWS, len(rows) // 4)  # which may be no students either
        others = rows[rows != i][: -n_at_the_foot or None][:LAST_ROWS]
        shapes = np.array([shape(self.label(each)) for each in (i, *others.tolist())])
        return len(others) > FEWEST_TO_COMPARE and bool((shapes[1:] != shapes[0]).all(axis=0).any())

    def is_sparse(self, i: int) -> bool:
        """Whether it has under half as many scores as the usual row."""
        usual = np.median(np.count_nonzero(self.usual.kinds[:, self.scored] >= NUMBER, axis=1))
        return bool(2 * np.count_nonzero(self.grid.kinds[i, self.scored] >= NUMBER) < usual)

    def stands_apart(self, i: int) -> bool:
        return (
            bool(self.lacks_a_name[i] or self.off_scale[i]) or self.is_sparse(i) or self.has_an_odd_label(i)
        )

    def others(self, i: int) -> Ints:
        rows = self.students()
        return np.asarray(rows[(rows != i) & ~self.off_scale[rows]])

    def is_unbeaten(self, i: int) -> bool:
        """Whether nobody passes the row's figures, but for a bonus or two."""
        stated = np.flatnonzero(~np.isnan(self.scores[i]))
        is_beaten = (self.scores[:, stated] > self.scores[i, stated])[self.others(i)].any(axis=0)
        return len(stated) > 1 and bool(np.mean(~is_beaten) >= NEARLY_ALL)

    def is_statistic(self, i: int, students: Ints) -> bool:
        """Whether the row is one and the same statistic of these students' scores, in each column."""
        seen = ~np.isnan(self.scores[i]) & ~np.isnan(self.scores[students]).all(axis=0)
        if seen.sum() < 2 or len(students) < 2:
            return False
        own = self.scores[i, seen]
        near = abs(_statistics(self.scores[students][:, seen]) - own) <= ROUNDING * rounding_step(own)
        return bool((near.mean(axis=1) >= NEARLY_ALL).any())

    def follows_the_class(self, i: int) -> bool:
        """Whether the row stands near the end, after a gap or a figure on the class."""
        rows = self.students()
        place = int(np.searchsorted(rows, i))
        if place < max(len(rows) - LAST_ROWS, len(rows) / 2, 1):
            return False
        before = int(rows[place - 1])
        is_after_a_figure = any(before < at < i for at in self.draft.rows_having("class figure"))
        return is_after_a_figure or bool(self.grid.rows[i] - self.grid.rows[before] > i - before)

    def lacks_a_total(self, i: int) -> bool:
        """Whether the last column looks like the others' totals, and is empty in this row."""
        totals = self.scores[self.others(i), -1]
        is_total = np.mean(~np.isnan(totals)) > NEARLY_ALL and np.fmax.reduce(totals) > self.scores[i, 0]
        return bool(is_total and np.isnan(self.scores[i, -1]))


def _statistics(scores: Floats) -> Floats:
    """A row for each figure that a teacher might put under the columns."""
    with warnings.catch_warnings(action="ignore"):
        mean, count = np.nanmean(scores, axis=0), np.count_nonzero(~np.isnan(scores), axis=0)
        highest, variance = np.nanmax(scores, axis=0), np.nanvar(scores, axis=0)
        spreads = np.array([variance, variance * count / (count - 1)])
        middle = [np.nanmedian(scores, axis=0), mean, mean * count / len(scores), mean / highest]
        ends = [np.nanmin(scores, axis=0), highest, mean * count, count, 100 * mean / highest]
        return np.array([*middle, *ends, *spreads, *np.sqrt(spreads)])
