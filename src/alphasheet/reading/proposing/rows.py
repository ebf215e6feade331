"""Tells students from the rows around them: maxima, keys, topics, figures on the class and remarks.

Any word may be a pupil's name. So a label is proof only where the row's cells bear it out.
"""

import itertools
from functools import partial

import numpy as np

from alphasheet.arrays import Ints
from alphasheet.reading import words
from alphasheet.reading.grid import EMPTY, NUMBER, RATING, SAMPLE, TEXT
from alphasheet.reading.proposing.body import FEWEST_TO_COMPARE, FIRST_ROWS, LAST_ROWS, Body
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
# Labels that are also people's names, as Max, Mark and Min are.
_ALSO_NAMES = words.SCORE | words.KEY | words.vocabulary("max min maks mean sum low high dev som soma suma")
_MAXIMUM = words.MOST | words.POSSIBLE
_TELLING = words.KEY_LABEL | words.ORDER | words.STATISTIC | words.POSSIBLE | words.SCORE


def sort_rows(body: Body) -> Claims:
    for rule in (_headings, _formulas, _labelled, _unlabelled, _statistics, _details, _unlike, _remarks):
        yield from rule(body)
    region = body.draft.region
    for i in filter(body.is_unsettled, range(region.start)):
        if i in region.headings or i < (region.header or 0) or body.stands_apart(i):
            yield row(i, _HEADINGS, role="ignored")


def _proved(i: int, role: str, version: str | None = None) -> Claim:
    return row(i, _REASONS[role], role=role, version=version)


def _proposed(body: Body, i: int, role: str, version: str | None = None) -> Claims:
    """In a selection, a row is a student's unless something proves otherwise."""
    selection = body.draft.selection
    if selection is None:
        yield row(i, _REASONS[role], role=role, version=version, doubtful=True)
    elif not selection[0][i]:
        yield _proved(i, role, version)


def _headings(body: Body) -> Claims:
    grid, region = body.grid, body.draft.region
    for i in filter(body.is_unsettled, range(min(region.start + FIRST_ROWS, grid.height))):
        first, *others = [*filter(None, grid.row_texts(i)), ""]
        is_worded = 2 * np.count_nonzero(grid.kinds[i, body.scored] >= RATING) > body.scored.sum()
        if words.only(first, words.TOPIC) and is_worded and len(set(others) - {""}) > 1:
            yield _proved(i, "topic")
        elif i in region.headings and not words.has(body.label(i), words.KEY_LABEL | _MAXIMUM):
            yield row(i, _HEADINGS, role="ignored")
    if region.header is not None:
        again = np.flatnonzero(grid.repeats(region.header))
        # Most of the headings come again, which they do not for a pupil called Name.
        same = np.mean(grid.codes[again] == grid.codes[region.header], axis=1) > 0.5
        for i in again[(again > region.header) & same].tolist():
            yield row(i, "the header again", role="ignored")


def _worth_reading(body: Body) -> list[int]:
    """In a long table, only the rows at its ends and those that stand out."""
    at = np.arange(body.grid.height)
    ends = (at < body.draft.region.start + FIRST_ROWS) | (at >= len(at) - LAST_ROWS)
    unusual = body.lacks_a_name | body.off_scale
    unusual &= np.cumsum(unusual) <= SAMPLE
    return list(filter(body.is_unsettled, np.flatnonzero(ends | unusual | (len(at) <= SAMPLE)).tolist()))


def _formulas(body: Body) -> Claims:
    """Rows whose formulas read down their own columns."""
    grid = body.grid
    if not grid.sheet.formulas:
        return
    for i in _worth_reading(body):
        cells = np.flatnonzero(body.scored & (grid.kinds[i] != EMPTY))[:LAST_ROWS].tolist()
        written = [j for j in cells if grid.place(i, j) in grid.sheet.formulas]
        down = (
            any(across[j] and rows.sum() > 2 and not rows[i] for rows, across in grid.formula_reads(i, j))
            for j in written
        )
        if 2 * len(written) > len(cells) and 2 * sum(down) > len(cells):
            yield _proved(i, "class figure")


def _labelled(body: Body) -> Claims:
    rows = body.students()
    middle = [words.words_of(body.label(i)) for i in rows[len(rows) // 2 :][:2].tolist()]
    everyones = middle[0] if len(set(middle)) < len(middle) else None  # as in ids such as "Sum 014"
    dummies = []
    for i in _worth_reading(body):
        labels = body.labels(i)
        text, full_name = " ".join(labels), " ".join(labels[:2])
        telling = _TELLING if body.has_scores[i] else words.KEY
        if any(is_known_as("dummy", each) for each in {*labels, full_name}):
            dummies.append(i)
        elif words.words_of(text) != everyones and words.has(text, telling):
            yield from _by_its_label(body, i, text)
    if _is_canvas_test_student(body, last := int(rows.max(initial=1))):
        dummies.append(last)
    yield from (row(i, "a test student", role="ignored") for i in dummies)


def _is_canvas_test_student(body: Body, last: int) -> bool:
    """In any language, Canvas puts its test student last, with a login unlike anyone else's."""
    grid = body.grid
    return bool(body.lacks_a_name[last]) and any(
        kind == TEXT and is_known_as("dummy login", own) and not is_known_as("dummy login", above)
        for kind, own, above in zip(
            grid.kinds[last], grid.row_texts(last), grid.row_texts(last - 1), strict=True
        )
    )


def _by_its_label(body: Body, i: int, text: str) -> Claims:
    """Such a row stands at an end of the class, or apart from it. One in its midst is a student's."""
    rows = body.students()
    place = int(np.searchsorted(rows, i))
    is_apart = body.follows_the_class(i) or body.stands_apart(i)
    if not is_apart and FIRST_ROWS <= place < len(rows) - LAST_ROWS:
        return
    role, version = _role_named_by(body, text, is_at_the_top=place < FIRST_ROWS)
    if role is None:
        return
    has_such_cells = _has_the_cells_of(body, i, role)
    may_be_the_best = place >= FIRST_ROWS and not words.has(text, words.POSSIBLE | words.SCORE)
    if role == "maximum" and may_be_the_best and body.is_statistic(i, body.others(i)):
        role = "class figure"  # a Max under the class that holds its best scores
    is_at_an_end = place == 0 or place >= len(rows) - 1
    may_be_a_name = _is_written_as_a_name(text) and not version
    is_a_known_name = may_be_a_name and _ALSO_NAMES.issuperset(words.words_of(text))
    has_no_students_place = i < body.draft.region.start or body.lacks_a_name[i]
    cells_bear_it_out = has_such_cells and (is_apart or not may_be_a_name)
    opens_with_the_maxima = role == "maximum" and place < FIRST_ROWS and not is_a_known_name
    is_the_only_key = role == "key" and is_at_an_end and _is_the_only_key(body, i)
    if has_no_students_place or cells_bear_it_out or opens_with_the_maxima or is_the_only_key:
        yield _proved(i, role, version)
    elif (is_at_an_end or is_apart) and (has_such_cells or not is_a_known_name):
        yield from _proposed(body, i, role, version)


def _is_written_as_a_name(label: str) -> bool:
    return label.replace(" ", "").isalpha() and (len(words.words_of(label)) == 1 or label.istitle())


def _is_the_only_key(body: Body, i: int) -> bool:
    return body.holds_letters(i) and not body.has_a_key


def _role_named_by(body: Body, label: str, is_at_the_top: bool) -> tuple[str | None, str | None]:
    """The role that the label speaks of, and the version that it is for."""
    opening, version = _without_version(label)
    counts_right_answers = words.only(opening, words.RIGHT) and len(body.numeric)
    if words.only(opening, words.KEY_LABEL, words.GROUP | {"mc"}) and not counts_right_answers:
        return "key", version
    if version and words.only(opening, words.ORDER, words.ITEM | words.GROUP):
        return "order", version
    is_points = is_at_the_top and words.only(label, words.SCORE, frozenset({"total"}))
    if is_points or words.only(label, _MAXIMUM, words.BESIDE_STATISTIC | words.SUM):
        return "maximum", None
    if words.only(label, words.STATISTIC, words.BESIDE_STATISTIC):
        return "class figure", None
    return None, None


def _has_the_cells_of(body: Body, i: int, role: str) -> bool:
    if role == "key":
        return body.holds_letters(i) or body.are_options
    if role == "maximum":
        return body.is_unbeaten(i)
    return role == "order" or bool(body.off_scale[i]) or body.is_statistic(i, body.others(i))


def _without_version(text: str) -> tuple[str, str]:
    """
    >>> _without_version("Key (B)"), _without_version("Key Al")
    (('Key', 'B'), ('Key Al', ''))
    """
    opening, _, last = text.rpartition(" ")
    last = last.strip("():")
    is_a_version = len(last) == 1 or (len(last) == 2 and not last.istitle())
    return (opening, last) if opening and is_a_version else (text, "")


def _unlabelled(body: Body) -> Claims:
    """A scanner has its key over the header. An odd first or last row may be a key, or the maxima."""
    for i in filter(body.is_unsettled, range(body.draft.region.header or 0)):
        if body.are_letters and _is_the_only_key(body, i):
            yield _proved(i, "key")
    rows = body.students()
    if len(rows) <= FEWEST_TO_COMPARE:
        return
    for i in filter(body.is_unsettled, rows[[0, -1]].tolist()):
        is_odd = body.lacks_a_name[i] or body.has_an_odd_label(i)
        if body.are_letters and _is_the_only_key(body, i) and (is_odd or body.follows_the_class(i)):
            yield from _proposed(body, i, "key")
        elif body.is_unbeaten(i) and not body.draft.rows_having("maximum"):
            remarks = set(body.grid.row_texts(i)) - set(body.labels(i))
            is_called_so = any(words.only(text, _MAXIMUM, words.SCORE) for text in remarks)
            if is_odd or is_called_so or body.lacks_a_total(i):
                yield from _proposed(body, i, "maximum")


def _statistics(body: Body) -> Claims:
    """Under any name: the exact means or sums of a class, with the other statistics around them."""
    rows, start = body.students(), 0
    if body.draft.context.is_range and not body.named.any():
        return
    for at in np.flatnonzero(body.off_scale[rows])[-SAMPLE:].tolist():
        if body.is_unsettled(int(rows[at])) and (figures := _run_of_statistics(body, rows, start, at)):
            yield from (_proved(int(rows[each]), "class figure") for each in figures)
            start = figures.stop


def _run_of_statistics(body: Body, rows: Ints, start: int, at: int) -> range:
    """The places around `at` of statistics on the `rows` before them: all those, or from `start` on.

    The row at `at` is off the scale. A few before it may be statistics too, as a highest score is.
    """
    for end, first in itertools.product(range(at, at - FIRST_ROWS, -1), {start, 0}):
        before = rows[first : max(end, 0)]
        students = before[~body.off_scale[before]]
        if len(students) > 2 and all(body.is_statistic(i, students) for i in rows[end : at + 1][::-1]):
            more = itertools.takewhile(partial(body.is_statistic, students=students), rows[at + 1 :])
            return range(end, at + 1 + len(list(more)))
    return range(0)


def _details(body: Body) -> Claims:
    """Weights, dates and kinds of the items, between the header and the first student."""
    grid, draft, rows = body.grid, body.draft, body.students()
    maxima = [i for i in draft.rows_having("maximum") if np.searchsorted(rows, i) < FIRST_ROWS]
    for i in draft.student_rows()[:LAST_ROWS].tolist():
        kinds = grid.kinds[i, body.scored]
        worded = (kinds == TEXT) | ((kinds >= RATING) & body.usual.numeric[body.scored])
        if i < max(maxima, default=0) and (body.stands_apart(i) or not body.label(i)):
            yield row(i, "details of the items", role="ignored")
        elif NUMBER not in kinds and worded.sum() >= max(2, len(kinds) / 2):
            one_word = len(set(grid.codes[i, body.scored].tolist())) == 1  # as a student's "away" is
            is_beside_the_key = any(abs(i - key) == 1 for key in draft.rows_having("key"))
            if not one_word or is_beside_the_key or body.stands_apart(i):
                yield row(i, "details of the items", role="ignored")
        elif kinds.any():
            return


def _unlike(body: Body) -> Claims:
    """Rows that nothing proves to be anything else, but that do not look like the students'."""
    rows = body.students()
    if len(rows) <= 2 * FEWEST_TO_COMPARE:
        return
    ends = {int(rows[0]), int(rows[-1])}
    foot = rows[-LAST_ROWS:].tolist()
    appended = set(itertools.dropwhile(lambda i: not body.follows_the_class(i), foot))  # after a gap
    off_scale = set(rows[body.off_scale[rows]].tolist())
    if len(off_scale) > LAST_ROWS:  # so many are students
        off_scale.clear()
    for i in filter(body.is_unsettled, sorted(ends | appended | off_scale)):
        if i in off_scale and (i in ends | appended or body.lacks_a_name[i] or body.has_an_odd_label(i)):
            yield from _proposed(body, i, "class figure" if body.named.any() else "student")
            if body.draft.context.is_range:  # a formula cannot ask, so the row counts and is pointed out
                yield row(i, _REASONS["student"], role="student", doubtful=True)
        elif i in appended and (body.has_an_odd_label(i) or body.is_sparse(i)):
            is_a_latecomer = body.label(i).istitle() and not body.has_an_odd_label(i)
            if not is_a_latecomer:
                yield from _proposed(body, i, "class figure")
        elif i in ends and body.is_nameless(i) and body.lacks_a_name[rows].sum() < FIRST_ROWS:
            is_a_figure = body.is_statistic(i, body.others(i))
            yield from _proposed(body, i, "class figure" if is_a_figure else "student")
    yield from _second_rows(body, rows)


def _second_rows(body: Body, rows: Ints) -> Claims:
    """Every second row has the same label, such as "Comment", and the others have names."""
    labels = body.grid.codes[rows, int(body.usual.scored.argmin())].tolist()
    if len(set(labels[1::2])) == 1 and len(set(labels)) > len(rows) / 2 and body.draft.selection is None:
        yield from (row(i, "second rows", role="ignored", doubtful=True) for i in rows[1::2].tolist())


def _remarks(body: Body) -> Claims:
    """Lines of text under the table, or in a column where a cell that is no number would be refused."""
    if not body.has_scores.any():
        return
    grid, rows = body.grid, body.draft.student_rows()
    last = body.students().max(initial=0)
    for i in rows[~body.has_scores[rows]].tolist():
        filled = np.flatnonzero(grid.kinds[i] != EMPTY)
        in_scores = (body.scored | body.ids)[grid.kinds[i] == TEXT].any()
        below = i > last and (body.lacks_a_name[i] or grid.rows[i] - grid.rows[last] > i - last)
        alone = filled.tolist() == [0] and grid.kinds[i, 0] == TEXT
        if (below and (alone or in_scores)) or (alone and in_scores and " " in grid.text(i, 0)):
            yield row(i, "text that is no student's", role="ignored")
