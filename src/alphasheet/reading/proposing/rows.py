"""Tells students from the rows around them: maxima, keys, topics, figures on the class and remarks.

Any word may be a pupil's name. So a label is proof only where the row's cells bear it out.
"""

import itertools
from functools import partial

import numpy as np

from alphasheet.arrays import Ints
from alphasheet.reading import words
from alphasheet.reading.grid import EMPTY, LETTER, NUMBER, RATING, SAMPLE, TEXT
from alphasheet.reading.proposing.body import FEWEST_TO_COMPARE, FIRST, KEY_WORDS, LAST, NEARLY_ALL, Body
from alphasheet.reading.proposing.draft import Claim, Claims, row
from alphasheet.reading.systems import is_known_as

_REASONS = {
    "maximum": "the points possible",
    "class figure": "figures on the whole class",
    "key": "the answer key",
    "topic": "the topics",
    "order": "the order of a version's questions",
    "student": "a student's",
}
_HEADINGS = "titles or headings"
_MOST_OPTIONS = 10  # of a multiple-choice question
_KEY_AGREES = 0.7  # of the commonest answers, unless the test is very hard
_ALSO_NAMES = words.SCORE | words.vocabulary("max min maks mean sum low high dev som soma suma")
_MAXIMUM = words.MOST | words.POSSIBLE
_TELLING = KEY_WORDS | words.ORDER | words.STATISTIC | words.POSSIBLE | words.SCORE


def sort_rows(body: Body) -> Claims:
    for rule in (
        _headings,
        _formulas,
        _labelled,
        _full_marks,
        _statistics,
        _unlabelled_key,
        _details,
        _unlike,
        _remarks,
    ):
        yield from rule(body)
    region = body.draft.region
    for i in filter(body.is_open, range(region.start)):
        if i in region.headings or i < (region.header or 0) or body.stands_apart(i):
            yield row(i, _HEADINGS, role="ignored")


def _proved(i: int, role: str, version: str | None = None) -> Claim:
    return row(i, _REASONS[role], role=role, version=version)


def _proposed(body: Body, i: int, role: str) -> Claims:
    """In a selection, a row is a student's unless something proves otherwise."""
    selection = body.draft.selection
    if selection is None:
        yield row(i, _REASONS[role], role=role, doubtful=True)
    elif not selection[0][i]:
        yield _proved(i, role)


def _headings(body: Body) -> Claims:
    grid, region = body.grid, body.draft.region
    for i in filter(body.is_open, range(min(region.start + FIRST, grid.height))):
        first, *others = [*filter(None, grid.row_texts(i)), ""]
        is_worded = 2 * np.count_nonzero(grid.kinds[i, body.scored] >= RATING) > body.scored.sum()
        if words.only(first, words.TOPIC) and is_worded and 2 * len(set(others)) > FEWEST_TO_COMPARE:
            yield _proved(i, "topic")
        elif i in region.headings and not words.has(body.label(i), KEY_WORDS | _MAXIMUM):
            yield row(i, _HEADINGS, role="ignored")
    if region.header is not None:
        again = np.flatnonzero(grid.repeats(region.header))
        same = (
            np.mean(grid.codes[again] == grid.codes[region.header], axis=1) > 0.5
        )  # not a pupil called Name
        for i in again[(again > region.header) & same].tolist():
            yield row(i, "the header again", role="ignored")


def _worth_reading(body: Body) -> list[int]:
    """In a long table, only the rows at its ends and those that stand out."""
    at = np.arange(body.grid.height)
    ends = (at < body.draft.region.start + FIRST) | (at >= len(at) - LAST)
    unusual = body.incomplete | body.off_scale
    unusual &= np.cumsum(unusual) <= SAMPLE
    return list(filter(body.is_open, np.flatnonzero(ends | unusual | (len(at) <= SAMPLE)).tolist()))


def _formulas(body: Body) -> Claims:
    """Rows whose formulas read down their own columns."""
    grid = body.grid
    for i in _worth_reading(body) if grid.sheet.formulas else ():
        cells = np.flatnonzero(body.scored & (grid.kinds[i] != EMPTY))[:LAST].tolist()
        written = [j for j in cells if grid.place(i, j) in grid.sheet.formulas]
        down = (
            any(across[j] and rows.sum() > 2 and not rows[i] for rows, across in grid.formula_reads(i, j))
            for j in written
        )
        if 2 * len(written) > len(cells) and 2 * sum(down) > len(cells):
            yield _proved(i, "class figure")


def _labelled(body: Body) -> Claims:
    grid, dummies = body.grid, []
    for i in _worth_reading(body):
        text = " ".join(labels := body.labels(i))
        if any(is_known_as("dummy", each) for each in {*labels, " ".join(labels[:2])}):
            dummies.append(i)
        elif words.has(text, _TELLING if body.has_scores[i] else words.KEY):
            yield from _by_its_label(body, i, text)
    # In any language, Canvas puts its test student last, with a login unlike anyone else's.
    last = int(body.students().max(initial=1))
    if body.incomplete[last]:
        logins = [[is_known_as("dummy login", text) for text in grid.row_texts(i)] for i in (last - 1, last)]
        if (np.greater(logins[1], logins[0]) & (grid.kinds[last] == TEXT)).any():
            dummies.append(last)
    yield from (row(i, "a test student", role="ignored") for i in dummies)


def _by_its_label(body: Body, i: int, text: str) -> Claims:
    rows, said = body.students(), words.words_of(text)
    place, above = int(np.searchsorted(rows, i)), i < body.draft.region.start
    at_an_end = above or i in (*rows[:1], *rows[-1:])
    apart = above or body.follows_the_class(i) or body.stands_apart(i)
    if not apart and FIRST <= place < len(rows) - LAST:
        return
    is_written_as_a_name = text.replace(" ", "").isalpha() and (len(said) == 1 or text.istitle())
    may_be_a_name = is_written_as_a_name and _ALSO_NAMES.issuperset(said)
    meant, version = _without_version(text)
    counts_right_answers = words.only(meant, words.RIGHT) and len(body.numeric)
    is_points = place < FIRST and words.only(text, words.SCORE, frozenset({"total"}))
    if words.only(meant, KEY_WORDS, words.GROUP | {"mc"}) and not counts_right_answers:
        yield from _key(body, i, version, apart or len(said) > 1 or bool(version), at_an_end or bool(version))
    elif version and words.only(meant, words.ORDER, words.ITEM | words.GROUP):
        yield _proved(i, "order", version)
    elif is_points or words.only(text, _MAXIMUM, words.BESIDE_STATISTIC | words.SUM):
        is_stated = place < FIRST or words.has(text, words.POSSIBLE | words.SCORE)
        role = "maximum" if is_stated or not body.is_statistic(i, body.others(i)) else "class figure"
        signs = [body.tops(i), apart, not may_be_a_name]
        is_unmistakable = (
            place < FIRST and not may_be_a_name and words.has(text, _MAXIMUM - {"out", "full", "worth"})
        )
        if above or body.incomplete[i] or is_unmistakable or signs.count(True) > 1:
            yield _proved(i, role)
        elif at_an_end and any(signs):
            yield from _proposed(body, i, role)
    elif words.only(text, words.STATISTIC, words.BESIDE_STATISTIC) or (
        apart and words.has(text, words.TOTAL)
    ):
        fits = body.is_statistic(i, body.others(i))
        if body.off_scale[i] or body.incomplete[i] or (fits and (apart or not is_written_as_a_name)):
            yield _proved(i, "class figure")
        elif (at_an_end or apart) and (fits or not may_be_a_name):
            yield from _proposed(body, i, "class figure")


def _without_version(text: str) -> tuple[str, str]:
    """
    >>> _without_version("Key (B)"), _without_version("Key Al")
    (('Key', 'B'), ('Key Al', ''))
    """
    opening, _, last = text.rpartition(" ")
    last = last.strip("():")
    return (
        (opening, last)
        if opening and (len(last) == 1 or (len(last) == 2 and not last.istitle()))
        else (text, "")
    )


def _key(body: Body, i: int, version: str, is_no_name: bool, at_an_end: bool) -> Claims:
    """A row labelled "Key". Marks are no answers: those start at 1, and have a few options."""
    usual, draft, kinds = body.usual.values[:, body.numeric], body.draft, body.grid.kinds[i]
    are_marks = 2 * np.count_nonzero(((usual == 0) | (usual > _MOST_OPTIONS)).any(axis=0)) > usual.shape[1]
    is_worded = np.count_nonzero(kinds >= RATING) > 2 or (body.is_sparse(i) and LETTER in kinds[body.scored])
    is_needed = at_an_end and not (draft.rows_having("key") or body.has_a_given_key)
    holds_answers = is_worded or (at_an_end and not are_marks)
    if body.incomplete[i] or (is_worded and is_needed) or (is_no_name and holds_answers):
        yield _proved(i, "key", version)
    elif is_needed and (is_no_name or not are_marks) and _agreement(body, i) >= _KEY_AGREES:
        yield from _proposed(body, i, "key")


def _agreement(body: Body, i: int) -> float:
    """The share of the row's answers that are the commonest in their columns."""
    answered = np.flatnonzero(body.scored & (body.grid.kinds[i] >= NUMBER))
    commonest = [np.bincount(body.usual.codes[:, j]).argmax() for j in answered.tolist()]
    return float(np.mean(body.grid.codes[i, answered] == commonest)) if len(answered) else 0.0


def _unlabelled_key(body: Body) -> Claims:
    """A scanner has its key over the header. An odd first or last row that most follow may be one."""
    grid, draft, rows = body.grid, body.draft, body.students()
    lettered = 2 * body.usual.counts[LETTER] > body.usual.height
    if lettered.sum() < 3 or draft.rows_having("key") or body.has_a_given_key or not len(rows):
        return
    for i in filter(body.is_open, [*range(draft.region.header or 0), int(rows[0]), int(rows[-1])]):
        if np.mean(grid.kinds[i, lettered] == LETTER) < NEARLY_ALL:
            continue
        if i < rows[0]:
            yield _proved(i, "key")
            return
        if (body.follows_the_class(i) or body.stands_apart(i)) and _agreement(body, i) >= _KEY_AGREES:
            yield from _proposed(body, i, "key")
            return


def _full_marks(body: Body) -> Claims:
    """At either end, in a row that lacks what students have, such as an id or a total."""
    rows = body.students()
    if len(rows) <= 2 * FEWEST_TO_COMPARE or body.draft.rows_having("maximum"):
        return
    for i in filter(body.has_full_marks, rows[[0, -1]].tolist()):
        if body.incomplete[i] or body.lacks_a_total(i) or body.is_unbeaten(i):
            yield from _proposed(body, i, "maximum")
            return


def _statistics(body: Body) -> Claims:
    """Under any name: the exact means or sums of a class, with the other statistics around them."""
    rows, start = body.students(), 0
    if body.draft.context.is_range and not body.named.any():
        return
    for at in np.flatnonzero(body.off_scale[rows])[-SAMPLE:].tolist():
        if body.is_open(int(rows[at])) and (figures := _run_of_statistics(body, rows, start, at)):
            yield from (_proved(int(rows[each]), "class figure") for each in figures)
            start = figures.stop


def _run_of_statistics(body: Body, rows: Ints, start: int, at: int) -> range:
    """The places around `at` of statistics on the `rows` before them: all those, or from `start` on."""
    for end, first in itertools.product(range(at, at - FIRST, -1), {start, 0}):
        students = rows[first : max(end, 0)][~body.off_scale[rows[first : max(end, 0)]]]
        if len(students) > 2 and all(body.is_statistic(i, students) for i in rows[end : at + 1][::-1]):
            more = itertools.takewhile(partial(body.is_statistic, students=students), rows[at + 1 :])
            return range(end, at + 1 + len(list(more)))
    return range(0)


def _details(body: Body) -> Claims:
    """Weights, dates and kinds of the items, between the header and the first student."""
    grid, draft, rows = body.grid, body.draft, body.students()
    maxima = [i for i in draft.rows_having("maximum") if np.searchsorted(rows, i) < FIRST]
    for i in draft.student_rows()[:LAST].tolist():
        kinds = grid.kinds[i, body.scored]
        worded = (kinds == TEXT) | ((kinds >= RATING) & body.usual.numeric[body.scored])
        if i < max(maxima, default=0) and (body.stands_apart(i) or not body.label(i)):
            yield row(i, "details of the items", role="ignored")
        elif NUMBER not in kinds and worded.sum() >= max(2, len(kinds) / 2):
            one_word = len(set(grid.codes[i, body.scored].tolist())) == 1  # as a student's "away" is
            if not one_word or {i - 1, i + 1} & {*draft.rows_having("key")} or body.stands_apart(i):
                yield row(i, "details of the items", role="ignored")
        elif kinds.any():
            return


def _unlike(body: Body) -> Claims:
    """Rows that nothing proves to be anything else, but that do not look like the students'."""
    rows = body.students()
    if len(rows) <= 2 * FEWEST_TO_COMPARE:
        return
    ends = [int(rows[0]), int(rows[-1])]
    foot = rows[-LAST:].tolist()
    appended: list[int] = next((foot[at:] for at, i in enumerate(foot) if body.follows_the_class(i)), [])
    off_scale = rows[body.off_scale[rows]].tolist() if body.off_scale[rows].sum() <= LAST else []
    for i in filter(body.is_open, sorted({*ends, *appended, *off_scale})):
        is_nameless = body.named.any() and not body.grid.codes[i, body.named].any()
        is_unlike = is_nameless or body.is_unlike_the_names(i)
        if i in off_scale and (is_unlike or body.incomplete[i] or i in (*ends, *appended)):
            yield from _proposed(body, i, "class figure" if is_unlike or body.named.any() else "student")
        elif i in appended and (is_unlike or (body.is_sparse(i) and not body.label(i).istitle())):
            yield from _proposed(body, i, "class figure")
        elif i in ends and is_nameless and body.incomplete[rows].sum() < FIRST:
            yield from _proposed(
                body, i, "class figure" if body.is_statistic(i, body.others(i)) else "student"
            )
    labels = body.grid.codes[rows, int(body.usual.scored.argmin())].tolist()
    if len(set(labels[1::2])) == 1 and len(set(labels)) > len(rows) / 2 and body.draft.selection is None:
        yield from (row(i, "second rows", role="ignored", doubtful=True) for i in rows[1::2].tolist())


def _remarks(body: Body) -> Claims:
    """Lines of text under the table, or in a column where a cell that is no number would be refused."""
    grid, rows, last = body.grid, body.draft.student_rows(), body.students().max(initial=0)
    for i in rows[~body.has_scores[rows] & body.has_scores.any()].tolist():
        filled = np.flatnonzero(grid.kinds[i] != EMPTY)
        in_scores = (body.scored | body.ids)[grid.kinds[i] == TEXT].any()
        below = i > last and (body.incomplete[i] or grid.rows[i] - grid.rows[last] > i - last)
        alone = filled.tolist() == [0] and grid.kinds[i, 0] == TEXT
        if (below and (alone or in_scores)) or (alone and in_scores and " " in grid.text(i, 0)):
            yield row(i, "text that is no student's", role="ignored")
