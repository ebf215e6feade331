"""Finds the columns that are worked out from others: totals, means, percentages, ranks and grades."""

import re
from collections import Counter

import numpy as np

from alphasheet.reading.cells import tidy
from alphasheet.reading.rules import words
from alphasheet.reading.rules.frame import ANSWERS, WORKED_OUT, Frame
from alphasheet.reading.rules.numbers import correlation
from alphasheet.reading.rules.sums import EVERY_RUN, Form, Recipe, Sums, in_order
from alphasheet.reading.rules.systems import is_known_as

_FIGURE = words.SUM | words.SHARE | words.STANDING
_BESIDE_FIGURE = words.BESIDE_SCORE | words.NUMBERING | words.GROUP
_ALSO_TOPICS = words.vocabulary("average averages place position")
_NEVER_A_TOPIC = (words.TOTAL | words.SCORE | words.STANDING | {"%"}) - _ALSO_TOPICS
_ENDS_A_TOTAL = ("合計", "总分", "summe")  # in languages that join their words
_MARKS_AN_ANSWER = re.compile(r"(?:IF\(|--\(|\()\$?[A-Z]+\d+=", re.IGNORECASE)
_POINTS_POSSIBLE = re.compile(r"[\[(<][^\[(<]*[:/\s]\s?\d[^\[(<]*[\])>]")  # as in [Total Pts: 10]
_MOST_SUSPECTS = 150


def leave_out_derived(frame: Frame) -> set[int]:
    """Gives the columns that those left out were found to be worked out from."""
    columns = frame.remaining()
    search = _Search(frame, columns)
    search.by_formula()
    search.by_name()
    while search.by_sums() or search.by_regression():
        pass
    search.trace_named()
    search.by_likeness()
    search.by_order()
    frame.leave_out([columns[t] for t in search.derived], WORKED_OUT)
    return {columns[t] for t in search.sources}


class _Search:
    """From the strongest evidence to the weakest. Columns are counted here by their place in `columns`."""

    def __init__(self, frame: Frame, columns: list[int]) -> None:
        self.frame, self.columns = frame, columns
        self.values = frame.sampled_values(columns)
        self.sums = Sums(self.values, frame.maxima[columns])
        self.n_scores = self.sums.present.sum(axis=0)
        self.n_distinct = [len(set(column[~np.isnan(column)].tolist())) for column in self.values.T]
        self.names = [_POINTS_POSSIBLE.sub("", frame.names[j]) for j in columns]
        self.in_series = [frame.in_series(j) for j in columns]
        self.hinted = [words.has(name, _FIGURE) or tidy(name).endswith(_ENDS_A_TOTAL) for name in self.names]
        shapes = [re.sub(r"[\d.,]+[a-z]?\b|\d+", "#", tidy(name)) for name in self.names]
        alike = Counter(shapes)
        # The bulk of the items, named alike, are above suspicion.
        self.plain = [
            bool(shape) and alike[shape] > max(2, len(shapes) / 2) and not hinted
            for shape, hinted in zip(shapes, self.hinted, strict=True)
        ]
        self.derived: list[int] = []
        self.sources: set[int] = set()

    def by_formula(self) -> None:
        grid = self.frame.sample
        for t, j in enumerate(self.columns if grid.sheet.formulas else ()):
            rows = np.flatnonzero(grid.codes[:, j])[:9].tolist()
            written = [i for i in rows if grid.place(i, j) in grid.sheet.formulas]
            if len(written) <= len(rows) / 2:
                continue
            i = written[-1]
            in_row = [across[self.columns] for down, across in grid.formula_reads(i, j) if down[i]]
            read = set(np.flatnonzero(np.any(in_row, axis=0)).tolist()) - {t}
            marks = _MARKS_AN_ANSWER.match(grid.sheet.formulas[grid.place(i, j)].text) and self.in_series[t]
            if len(read) == 1 and marks and self.columns[min(read)] not in self.frame.scored:
                self.frame.leave_out([self.columns[min(read)]], ANSWERS)
                self.derived.append(min(read))
            elif read:
                self.derived.append(t)
                self.sources |= read

    def by_name(self) -> None:
        """A name that some system gives its totals, or that says nothing but "total" or "grade"."""
        for t in self._left():
            name, j = self.names[t], self.columns[t]
            known = is_known_as("total", self.frame.names[j])
            bare = words.only(name, _FIGURE | words.SCORE, _BESIDE_FIGURE) and not self._may_be_an_item(t)
            marked = any(is_known_as("total", text) for text in self.frame.headings[j])
            if marked or ((known or bare) and not self._is_named_like_the_rest(t)):
                self.derived.append(t)

    def by_sums(self) -> bool:
        before = len(self.derived)
        for t in self._suspects():
            if self._find_sources(t):
                self.derived.append(t)
        return len(self.derived) > before

    def by_regression(self) -> bool:
        varied, suspects = [t for t in self._left() if self.n_distinct[t] > 1], self._suspects()
        found = (
            self.sums.predicted(varied, suspects) if suspects and 3 <= len(varied) <= _MOST_SUSPECTS else None
        )
        if found is not None:
            self.derived.append(found)
        return found is not None

    def trace_named(self) -> None:
        """What a total adds up is a score, whatever the weaker evidence may say."""
        for t in [t for t in self.derived if self.n_distinct[t] > 2][:3]:
            if any(not (self.plain[s] or s in self.sources) for s in self._left()):
                self._find_sources(t)

    def by_likeness(self) -> None:
        """Totals that drop the lowest score or take in other work, and an item again as a percentage."""
        for t in self._suspects():
            if self._is_like_a_total(t) if self.hinted[t] else self._agrees_too_well(t):
                self.derived.append(t)

    def by_order(self) -> None:
        """A rank or a grade: it never goes against the order of the total."""
        for t in reversed(self._left()):
            among_scores = self.sources and min(self.sources) <= t <= max(self.sources)
            if (
                self.plain[t]
                or self.in_series[t]
                or among_scores
                or EVERY_RUN < t < len(self.columns) - EVERY_RUN
            ):
                continue
            others, column, fine = self._left(but=t), self.values[:, t], self.n_distinct[t] > 3
            not_added = len(self.sources.intersection(others)) > 0.7 * len(others)
            fewest = 16 if self.n_distinct[t] < 3 else 7 if not_added and fine else 10
            if len(others) < 2 or self.n_distinct[t] < 2 or self.n_scores[t] < fewest:
                continue
            # An item that outweighs the rest follows the total too, but it is large and on the items' side.
            falls = self.sums.likeness(t, others, Form.SUM) < 0
            middle, maxima = others[len(others) // 2], self.sums.maxima
            totals = [
                self.values[:, d]
                for d in self.derived
                if not_added
                or min(t, middle) < d < max(t, middle)
                or (fine and (falls or maxima[t] < maxima[d] / 4))
            ]
            if fine and self._at_an_end(t) and not in_order(self.values[:, others[0]], column):
                totals += [self.sums.figure(others, form) for form in (Form.SUM, Form.MEAN)]
            if any(in_order(total, column) for total in totals):
                self.derived.append(t)

    def _left(self, but: int = -1) -> list[int]:
        gone = {but, *self.derived}
        return [t for t in range(len(self.columns)) if t not in gone]

    def _at_an_end(self, t: int) -> bool:
        left = self._left()
        return t in (left[0], *left[-3:])

    def _suspects(self) -> list[int]:
        suspects = [t for t in self._left() if not self.plain[t] and self.n_distinct[t] > 2]
        if len(suspects) > _MOST_SUSPECTS:  # among so many, a total stands out by its many values
            usual = 1.5 * np.median(self.n_distinct)
            suspects = [t for t in suspects if self.hinted[t] or self.n_distinct[t] > usual]
        return sorted(suspects, key=lambda t: (not self.hinted[t], -self.sums.maxima[t]))[:_MOST_SUSPECTS]

    def _may_be_an_item(self, t: int) -> bool:
        """Such as Score 1 and Score 2, an Exam mark, or Mean among the topics of a mathematics test."""
        name, maxima = self.names[t], self.sums.maxima
        if self.plain[t] or (self.in_series[t] and not re.search(r"/ ?[\d.,]+$", name)):
            return True
        if not self.hinted[t]:
            return self.names.count(name) > 1 or "exam" in words.words_of(name)
        on_scale = maxima[t] <= 1.25 * np.median(maxima) and (self.n_distinct[t] > 2 or maxima.max() == 1)
        topic = on_scale and not words.has(name, _NEVER_A_TOPIC)
        return bool(topic and self.n_scores[t] > 7 and self._best_likeness(t) < 0.85)

    def _is_named_like_the_rest(self, t: int) -> bool:
        """Such as Final Score after Quiz Score and Midterm Score. Only its numbers can make that a total."""
        said = words.words_of(self.names[t])
        if self.hinted[t] or len(said) != 2 or said[0] != "final":
            return False
        rest = [words.words_of(name) for name in self.names if not is_known_as("total", name)]
        return sum(each[-1:] == said[1:] for each in rest) >= max(2, len(rest) / 2)

    def _recipes(self, t: int) -> list[Recipe]:
        others = self._left(but=t)
        recipes = self.sums.nearest(t, others)
        stems = [self.frame.stems[self.columns[s]] for s in others]
        for stem, size in Counter(stems).most_common(8):
            at = [place for place, own in enumerate(stems) if own == stem]
            if stem is not None and at[-1] - at[0] >= size:  # a series whose columns are not side by side
                recipes += [([others[place] for place in at], form) for form in (Form.SUM, Form.MEAN)]
        return recipes

    def _find_sources(self, t: int) -> bool:
        """Whether the column is worked out from a run of others, or counts the student's scores."""
        for run, form in self._recipes(t):
            if self.sums.is_multiple(t, run, form, self.hinted[t], self.in_series[t]):
                self.sources.update(run)
                return True
        answered = self.sums.present[:, self._left(but=t)].sum(axis=1)
        return len(answered) > 7 and np.array_equal(self.values[:, t], answered)

    def _best_likeness(self, t: int) -> float:
        recipes = [*self._recipes(t), *((self._left(but=t), form) for form in Form)]
        return max(abs(self.sums.likeness(t, run, form)) for run, form in recipes)

    def _is_like_a_total(self, t: int) -> bool:
        unhinted = [s for s in self._left(but=t) if not self.hinted[s]]
        beside = [s for s in unhinted if abs(s - t) <= 2]
        if self.n_scores[t] > 3 and any(
            correlation(self.values[:, s], self.values[:, t]) > 0.999 for s in beside
        ):
            return True
        testable = self.n_scores[t] > 5 and t not in self.sources and len(self._left()) > 2 and unhinted
        return bool(testable and self._best_likeness(t) > 0.93)

    def _agrees_too_well(self, t: int) -> bool:
        """A last or first column that follows the others' sum far more closely than any of them does."""
        others = self._left(but=t)
        outsider = self.names[t] and not self.in_series[t] and t not in self.sources and self._at_an_end(t)
        if not outsider or self.n_scores[t] < 7 or len(others) < 4:
            return False
        own, usual = (0.97, 0.92) if self.n_scores[t] >= 12 else (0.997, 0.98)
        return max(self.sums.likeness(t, others, form) for form in Form) > own and all(
            self.sums.likeness(s, [r for r in others if r != s], Form.SHARE) < usual
            for s in others[:12]
            if s not in self._left()[-3:]
        )
