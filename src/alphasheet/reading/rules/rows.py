"""Tells students from the rows around them: maxima, keys, figures on the class and remarks.

Any word may be a pupil's name. So a label settles nothing unless the row's cells bear it out.
"""

import warnings
from functools import cached_property

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.findings import Remedy
from alphasheet.reading import words
from alphasheet.reading.codes import USUAL_CODES
from alphasheet.reading.grid import EMPTY, LETTER, NUMBER, RATING, SAMPLE, TEXT
from alphasheet.reading.layout import Doubt
from alphasheet.reading.rules.arithmetic import ROUNDING, rounding_step
from alphasheet.reading.rules.draft import Claim, Claims, Draft, row
from alphasheet.reading.rules.ids import identifiers
from alphasheet.reading.systems import is_known_as

_MAXIMUM, _FIGURES, _REMARK = "the points possible", "figures on the whole class", "text that is no student's"
_FIRST, _LAST = 4, 12  # rows at the two ends, where those that are no student's usually stand
_NEARLY_ALL = 0.85  # of the columns or rows: a total or a slip may not fit
_FEWEST_TO_COMPARE = 4  # students
_FINEST_MARK = 0.25  # a mean is finer than the quarter points that teachers give
_MOST_OPTIONS = 10  # of a multiple-choice question
_KEY_AGREES = 0.7  # of the commonest answers, unless the test is very hard
_KEY_WORDS = words.KEY | words.RIGHT | words.ANSWER
_ALSO_NAMES = words.SCORE | words.vocabulary("max min maks mean sum low high dev som soma suma")


class Body:
    """The rows under the header, and how each compares with the usual student's."""

    def __init__(self, draft: Draft) -> None:
        self.draft, self.grid = draft, draft.grid
        self.usual = usual = self.grid.take(draft.student_rows()).sample
        self.ids = identifiers(usual)
        self.scored = usual.scored & ~self.ids
        self.numeric = np.flatnonzero(self.scored & usual.numeric)
        self.scores = self.grid.lexicon.values[self.grid.codes[:, self.numeric]]
        named = self.ids | (~usual.scored & (2 * usual.distinct > usual.height))
        if named[: self.scored.argmax()].any():  # text after the scores is comments
            named &= self.ids | (np.arange(len(named)) < self.scored.argmax())
        self.named = named
        self.headed_as_ids = [
            j for j, name in enumerate(draft.names) if words.has(name, words.ID | words.NUMBERING)
        ]
        answers = self.grid.kinds[:, self.scored]
        self.has_scores: Bools = np.asarray(((answers >= NUMBER) & (answers < TEXT)).any(axis=1))

    @cached_property
    def incomplete(self) -> Bools:
        """The rows that lack a name or a number that students have."""
        always = self.named & (self.usual.entries >= min(0.75 * self.usual.height, self.usual.height - 3))
        kinds = self.grid.kinds[:, always]
        wordy = self.usual.counts[TEXT, always] > _NEARLY_ALL * self.usual.height
        return np.asarray(((kinds == EMPTY) | np.where(kinds == NUMBER, wordy, self.ids[always])).any(axis=1))

    @cached_property
    def off_scale(self) -> Bools:
        """The rows with figures that are finer than the students' scores, or far larger."""
        usual = self.usual.values[:, self.numeric]
        n_scores = np.maximum(np.count_nonzero(~np.isnan(usual), axis=0), 1)
        coarse = np.count_nonzero(usual % _FINEST_MARK > 0, axis=0) < n_scores / 4
        upper_quartile = np.sort(usual, axis=0)[3 * (n_scores - 1) // 4, np.arange(len(n_scores))]
        finer = (self.scores[:, coarse] % _FINEST_MARK > 0).sum(axis=1) if coarse.any() else 0
        larger = ((self.scores > 3 * abs(upper_quartile) + 3) & ~np.isin(self.scores, USUAL_CODES)).sum(
            axis=1
        )
        present = np.count_nonzero(~np.isnan(self.scores), axis=1)
        return np.asarray((finer >= np.maximum(present / 3, 2)) | (larger >= np.maximum(present * 0.6, 2)))

    def students(self) -> Ints:
        rows = self.draft.student_rows()
        return np.asarray(rows[self.has_scores[rows]])

    def is_open(self, i: int) -> bool:
        return i not in self.draft.rows and i != self.draft.region.header

    def label(self, i: int) -> str:
        return " ".join(self.labels(i))

    def labels(self, i: int) -> list[str]:
        """Where a student's number stands in place of a name, any text is a comment and no label."""
        kinds = self.grid.kinds[i]
        at = np.flatnonzero(self.named & (kinds >= RATING))[:3]
        if not len(at) and (self.incomplete[i] or not self.named.any()):
            at = np.flatnonzero(kinds == TEXT)[:1]
        in_place_of_an_id = (self.grid.text(i, j) for j in self.headed_as_ids if kinds[j] == TEXT)
        key = [text for text in in_place_of_an_id if text.isalpha() and words.only(text, _KEY_WORDS)]
        return key or [self.grid.text(i, j) for j in at.tolist()]

    def is_unlike_the_names(self, i: int) -> bool:
        """Whether the students' labels share a shape, such as "Last, First", that this row's lacks."""

        def shape(text: str) -> tuple[bool, ...]:
            return "," in text, " " in text, text.isupper(), any(map(str.isdigit, text))

        rows = self.students()
        others = rows[rows != i][: -min(_LAST, len(rows) // 4) or None][:_LAST]
        shapes = np.array([shape(self.label(each)) for each in (i, *others.tolist())])
        return len(others) > _FEWEST_TO_COMPARE and bool((shapes[1:] != shapes[0]).all(axis=0).any())

    def stands_apart(self, i: int) -> bool:
        return bool(self.incomplete[i] or self.off_scale[i]) or self.is_unlike_the_names(i)

    def others(self, i: int) -> Ints:
        rows = self.students()
        return np.asarray(rows[(rows != i) & ~self.off_scale[rows]])

    def tops(self, i: int) -> bool:
        """Whether nobody passes the row's figures, but for a bonus or two."""
        highest = np.fmax.reduce(self.scores[self.others(i)], axis=0, initial=-np.inf)
        stated = ~np.isnan(self.scores[i])
        return stated.sum() > 1 and bool(np.mean((self.scores[i] >= highest)[stated]) >= _NEARLY_ALL)

    def is_statistic(self, i: int, students: Ints) -> bool:
        """Whether the row is one and the same statistic of these students' scores, in each column."""
        seen = ~np.isnan(self.scores[i]) & ~np.isnan(self.scores[students]).all(axis=0)
        if seen.sum() < 2 or len(students) < 2:
            return False
        own = self.scores[i, seen]
        near = abs(_statistics(self.scores[students][:, seen]) - own) <= ROUNDING * rounding_step(own)
        return bool((near.mean(axis=1) >= _NEARLY_ALL).any())

    def doubted(self, i: int, reason: str, role: str) -> Claims:
        place, kept = self.grid.row_name(i), "key" if role == "key" else "exclude"
        yield row(i, reason, role=role, doubtful=True)
        yield Doubt(
            "row",
            f"{place.capitalize()} looks like {reason}, but may be a student's.",
            Remedy("If it is no student's", kept, (place,)),
            Remedy("If it is a student's", "include", (place,)),
        )


def _statistics(scores: Floats) -> Floats:
    with warnings.catch_warnings(action="ignore"):
        mean, count = np.nanmean(scores, axis=0), np.count_nonzero(~np.isnan(scores), axis=0)
        highest, variance = np.nanmax(scores, axis=0), np.nanvar(scores, axis=0)
        spreads = np.array([variance, variance * count / (count - 1)])
        middle = [np.nanmedian(scores, axis=0), mean, mean * count / len(scores), mean / highest]
        ends = [np.nanmin(scores, axis=0), highest, mean * count, count, 100 * mean / highest]
        return np.array([*middle, *ends, *spreads, *np.sqrt(spreads)])


def sort_rows(draft: Draft) -> Claims:
    if len(draft.student_rows()) < 2:
        return
    body = Body(draft)
    for rule in (_repeats, _formulas, _labelled, _unlabelled_maximum, _figures, _unlabelled_key, _notes):
        yield from rule(body)
    for i in range(draft.region.start):
        above = i in draft.region.headings or i < (draft.region.header or 0)
        if body.is_open(i) and (above or body.stands_apart(i)):
            yield row(i, "titles or headings", role="ignored")


def _repeats(body: Body) -> Claims:
    grid, header = body.grid, body.draft.region.header
    for i in body.draft.region.headings:
        if i != header and not words.has(body.label(i), _KEY_WORDS | words.POSSIBLE | words.MOST):
            yield row(i, "titles or headings", role="ignored")
    if header is not None and (worded := np.flatnonzero(grid.kinds[header] == TEXT)).size:
        alike = np.flatnonzero(grid.codes[:, worded[0]] == grid.codes[header, worded[0]])
        for i in alike[(alike > header) & (grid.codes[alike] == grid.codes[header]).all(axis=1)].tolist():
            yield row(i, "the header again", role="ignored")


def _worth_reading(body: Body) -> list[int]:
    """In a long table, only the rows at its ends and those that stand out."""
    at = np.arange(body.grid.height)
    ends = (at < body.draft.region.start + _FIRST) | (at >= len(at) - _LAST)
    unusual = body.incomplete | body.off_scale
    unusual &= np.cumsum(unusual) <= SAMPLE
    return list(filter(body.is_open, np.flatnonzero(ends | unusual | (len(at) <= SAMPLE)).tolist()))


def _formulas(body: Body) -> Claims:
    """Rows whose formulas read down their own columns."""
    grid = body.grid
    for i in _worth_reading(body) if grid.sheet.formulas else ():
        cells = np.flatnonzero(body.scored & (grid.kinds[i] != EMPTY))[:_LAST].tolist()
        written = [j for j in cells if grid.place(i, j) in grid.sheet.formulas]
        down = (
            any(across[j] and rows.sum() > 2 and not rows[i] for rows, across in grid.formula_reads(i, j))
            for j in written
        )
        if 2 * len(written) > len(cells) and 2 * sum(down) > len(cells):
            yield row(i, _FIGURES, role="class figure")


def _labelled(body: Body) -> Claims:
    grid, known = body.grid, _KEY_WORDS | words.ORDER | words.STATISTIC | words.POSSIBLE | words.SCORE
    dummies = []
    for i in _worth_reading(body):
        text = " ".join(labels := body.labels(i))
        if any(is_known_as("dummy", each) for each in {*labels, " ".join(labels[:2])}):
            dummies.append(i)
        elif body.has_scores[i] | words.has(text, words.KEY) and words.has(text, known):
            yield from _by_its_label(body, i, text)
    last = int(
        body.students().max(initial=1)
    )  # in any language, Canvas puts it last, with a login unlike anyone else's
    if body.incomplete[last]:
        logins = [[is_known_as("dummy login", text) for text in grid.row_texts(i)] for i in (last - 1, last)]
        dummies += [last] * bool((np.greater(logins[1], logins[0]) & (grid.kinds[last] == TEXT)).any())
    for i in dummies:
        yield row(i, "a test student", role="ignored")


def _by_its_label(body: Body, i: int, text: str) -> Claims:
    said, rows, above = words.words_of(text), body.students(), i < body.draft.region.start
    near_top, at_end = np.searchsorted(rows, i) < _FIRST, above or i in (*rows[:1], *rows[-1:])
    apart = above or body.stands_apart(i)
    may_be_a_name = len(said) == 1 and text.isalpha() and said[0] in _ALSO_NAMES and not apart
    last = text.split()[-1].strip("():")
    version, meant = last if len(last) <= 2 else "", {word for word in said if len(word) > 2} - words.GROUP
    if words.only(" ".join(meant) or text, _KEY_WORDS) and (meant - words.RIGHT or not len(body.numeric)):
        yield from _key(body, i, version, proved=apart or len(said) > 1, at_end=at_end or bool(version))
    elif version and words.only(" ".join(meant), words.ORDER, words.ITEM):
        yield row(i, "the order of a version's questions", role="order", version=version)
    elif words.only(text, words.MOST | words.POSSIBLE, words.BESIDE_STATISTIC | words.SUM) or (
        near_top and words.only(text, words.SCORE, frozenset({"total"}))
    ):
        stated = near_top or words.has(text, words.POSSIBLE | words.SCORE)
        reason, role = (_MAXIMUM, "maximum") if stated else (_FIGURES, "class figure")
        is_first_name = text.isalpha() and said[0] in _ALSO_NAMES and not (above or body.incomplete[i])
        if (body.tops(i) and not may_be_a_name) or (apart and not is_first_name):
            yield row(i, reason, role=role)
        elif at_end and (body.tops(i) or not may_be_a_name):
            yield from body.doubted(i, reason, role)
    elif words.only(text, words.STATISTIC, words.BESIDE_STATISTIC) or (
        apart and words.has(text, words.TOTAL)
    ):
        fits = body.is_statistic(i, body.others(i))
        follows = body.draft.rows.get(i - 1, {}).get("role") == "class figure"
        if body.off_scale[i] or body.incomplete[i] or (fits and (apart or follows or len(said) > 1)):
            yield _figure(i)
        elif (at_end or apart) and (fits or said[0] not in _ALSO_NAMES):
            yield from body.doubted(i, _FIGURES, "class figure")


def _key(body: Body, i: int, version: str, proved: bool, at_end: bool) -> Claims:
    """A row labelled "Key". Marks are no answers: those start at 1, and have a few options."""
    usual, draft = body.usual.values[:, body.numeric], body.draft
    marks = 2 * np.count_nonzero(((usual == 0) | (usual > _MOST_OPTIONS)).any(axis=0)) > usual.shape[1]
    worded = np.count_nonzero(body.grid.kinds[i] >= RATING) > 2
    only_one = at_end and not (draft.rows_having("key") or draft.options.key)
    if body.incomplete[i] or (worded and (proved or only_one)) or (proved and at_end and not marks):
        yield row(i, "the answer key", role="key", version=version)
    elif only_one and (proved or not marks) and _agreement(body, i) >= _KEY_AGREES:
        yield from body.doubted(i, "the answer key", "key")


def _agreement(body: Body, i: int) -> float:
    """The share of the row's answers that are the commonest in their columns."""
    answered = np.flatnonzero(body.scored & (body.grid.kinds[i] >= NUMBER))
    commonest = [np.bincount(body.usual.codes[:, j]).argmax() for j in answered.tolist()]
    return float(np.mean(body.grid.codes[i, answered] == commonest)) if len(answered) else 0.0


def _figures(body: Body) -> Claims:
    """Under any name: means or sums of the rows above, with the other statistics that stand around them."""
    rows = body.students()
    odd = np.flatnonzero(body.off_scale[rows] | (body.incomplete[rows] & (rows >= body.grid.height - _LAST)))
    start = 0
    for at in odd[-SAMPLE:].tolist():
        if not body.is_open(int(rows[at])):
            continue
        spans = [
            (first, end) for end in range(at, at - _FIRST, -1) for first in {start, 0} if end > first + 2
        ]
        for students in (rows[first:end] for first, end in spans) if body.off_scale[rows[at]] else ():
            students = students[~body.off_scale[students]]
            between = rows[(rows > students.max(initial=rows[-1])) & (rows <= rows[at])]
            between = rows[(rows > students[-1]) & (rows <= rows[at])] if len(students) else between
            if len(between) and all(body.is_statistic(i, students) for i in between[::-1]):
                start = at + 1
                while start < len(rows) and body.is_statistic(rows[start], students):
                    start += 1
                yield from (_figure(i) for i in rows[np.searchsorted(rows, between[0]) : start].tolist())
                break
        else:
            if _is_mean(body, int(rows[at]), rows[:at]):
                yield _figure(int(rows[at]))
    rows = body.students()
    if len(rows) > 2 * _FEWEST_TO_COMPARE and body.off_scale[rows].sum() <= _FIRST:
        for i in {int(rows[0]), int(rows[-1])}:
            if not body.off_scale[i]:
                continue
            if body.incomplete[i] or body.is_unlike_the_names(i) or body.is_statistic(i, body.others(i)):
                yield _figure(i)
            elif np.mean(body.scores[i] % _FINEST_MARK > 0) > 0.5:
                yield from body.doubted(i, _FIGURES, "class figure")


def _is_mean(body: Body, i: int, students: Ints) -> bool:
    """Among scores as fine as their means, a row that lacks a name or an id may still be those."""
    fine = rounding_step(body.scores[i]) < _FINEST_MARK
    return fine and len(students) >= _FEWEST_TO_COMPARE and body.is_statistic(i, students)


def _figure(i: int) -> Claim:
    return row(i, _FIGURES, role="class figure")


def _unlabelled_key(body: Body) -> Claims:
    """A scanner's key: letters over the header; or an odd first or last row that most students follow."""
    grid, draft = body.grid, body.draft
    lettered = 2 * body.usual.counts[LETTER] > body.usual.height
    if lettered.sum() < 3 or draft.rows_having("key") or draft.options.key:
        return
    rows = body.students()
    for i in [*range(draft.region.header or 0), int(rows[0]), int(rows[-1])]:
        if body.is_open(i) and np.mean(grid.kinds[i, lettered] == LETTER) >= _NEARLY_ALL:
            set_off = i == rows[-1] and grid.rows[i] - grid.rows[i - 1] > 1
            apart = body.incomplete[i] or set_off or body.is_unlike_the_names(i)
            if i < rows[0] or (apart and _agreement(body, i) >= _KEY_AGREES):
                yield row(i, "the answer key", role="key", version="")
                return


def _unlabelled_maximum(body: Body) -> Claims:
    """Full marks at either end, in a row that lacks what students have, such as an id or a total."""
    rows = body.students()
    if len(rows) <= 2 * _FEWEST_TO_COMPARE or len(body.numeric) < 2 or body.draft.rows_having("maximum"):
        return
    highest = np.fmax.reduce(body.scores[rows], axis=0)
    has_total = np.mean(~np.isnan(body.scores[rows, -1])) > _NEARLY_ALL and highest[-1] > highest[0]
    for i in (int(rows[0]), int(rows[-1])):
        lacking = body.incomplete[i] or (has_total and np.isnan(body.scores[i, -1]))
        if (lacking or (i == rows[0] and body.is_unlike_the_names(i))) and body.tops(i):
            unbeaten = body.scores[i] > np.fmax.reduce(body.scores[body.others(i)], axis=0)
            if lacking or unbeaten.mean() > 0.5:
                yield row(i, _MAXIMUM, role="maximum")
            return


def _notes(body: Body) -> Claims:
    """Weights and dates over the students, jottings under them, and lines of text anywhere."""
    grid, draft, rows = body.grid, body.draft, body.students()
    if len(rows) < 2:
        return
    told = [i for i in draft.rows_having("maximum") if i < rows[min(_FIRST, len(rows)) - 1]]
    everyone = draft.student_rows()
    for i in everyone[everyone < max(told, default=0)].tolist():
        if body.stands_apart(i) or not body.label(i):
            yield row(i, "details of the items", role="ignored")
    for i in draft.student_rows()[:_LAST].tolist():
        kinds = grid.kinds[i, body.scored]
        worded = (kinds == TEXT) | ((kinds >= RATING) & body.usual.numeric[body.scored])
        if not kinds.any():
            continue
        if (kinds == NUMBER).any() or worded.sum() < max(2, len(kinds) / 2):
            break
        beside_a_key = any(abs(i - key) == 1 for key in draft.rows_having("key"))
        if len(set(grid.codes[i, body.scored].tolist())) > 1 or beside_a_key or body.stands_apart(i):
            yield row(i, "details of the items", role="ignored")
    yield from _appendix(body, body.students())
    last = body.students().max(initial=0)
    for i in everyone[~body.has_scores[everyone]].tolist():
        filled = np.flatnonzero(grid.kinds[i] != EMPTY)
        in_scores = (body.scored | body.ids)[filled[grid.kinds[i, filled] == TEXT]].any()
        below = i > last and (body.incomplete[i] or grid.rows[i] - grid.rows[last] > i - last)
        alone = filled.tolist() == [0] and grid.kinds[i, 0] == TEXT
        if (below and (alone or in_scores)) or (alone and in_scores and " " in grid.text(i, 0)):
            yield row(i, _REMARK, role="ignored")


def _appendix(body: Body, rows: Ints) -> Claims:
    """The last rows, past a gap or a figure on the class, if none of them looks like a student's."""
    grid = body.grid
    listed = np.searchsorted(body.draft.student_rows(), rows)
    starts = np.flatnonzero(np.diff(grid.rows[rows]) > np.diff(listed)) + 1
    answered = np.count_nonzero(grid.kinds[rows[-2 * _LAST :]][:, body.scored] >= NUMBER, axis=1)
    usual = np.median(np.count_nonzero(body.usual.kinds[:, body.scored] >= NUMBER, axis=1))
    sparse = dict(zip(rows[-2 * _LAST :].tolist(), 2 * answered < usual, strict=True))
    has_a_name = (grid.kinds[:, body.named & ~body.ids] == TEXT).any(axis=1)
    end = len(rows)
    for start in starts[::-1].tolist():
        run = rows[start:end].tolist()
        if start <= _FEWEST_TO_COMPARE or run[0] not in sparse:
            return
        unlike = [(body.incomplete[i] and not has_a_name[i]) or body.is_unlike_the_names(i) for i in run]
        signs = [
            body.off_scale[i]
            or sparse[i] + own + (len(run) > 1 and all(unlike)) + body.incomplete[i] > 1
            or (sparse[i] and body.label(i) and not body.label(i).istitle())
            for i, own in zip(run, map(int, unlike), strict=True)
        ]
        if not all(signs):
            return
        yield from map(_figure, run)
        end = start
