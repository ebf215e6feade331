"""Tells students from the rows around them: maxima, keys, figures on the class and remarks.

Any word may be a pupil's name. So a label settles nothing unless the row's cells bear it out.
"""

import numpy as np

from alphasheet.reading import words
from alphasheet.reading.grid import EMPTY, LETTER, NUMBER, RATING, SAMPLE, TEXT
from alphasheet.reading.rules.body import (
    FIGURES,
    FIRST,
    KEY_WORDS,
    LAST,
    MAXIMUM,
    NEARLY_ALL,
    Body,
    class_figure,
)
from alphasheet.reading.rules.draft import Claims, Draft, row
from alphasheet.reading.rules.unlabelled_rows import (
    appendix,
    details,
    off_scale_at_an_end,
    remarks,
    second_rows,
    statistics_of_the_rows_above,
    unlabelled_maximum,
)
from alphasheet.reading.systems import is_known_as

_MOST_OPTIONS = 10  # of a multiple-choice question
_KEY_AGREES = 0.7  # of the commonest answers, unless the test is very hard
_ALSO_NAMES = words.SCORE | words.vocabulary("max min maks mean sum low high dev som soma suma")


def sort_rows(draft: Draft) -> Claims:
    if len(draft.student_rows()) < 2:
        return
    body = Body(draft)
    for rule in (
        _repeats,
        _formulas,
        _labelled,
        unlabelled_maximum,
        statistics_of_the_rows_above,
        off_scale_at_an_end,
        _unlabelled_key,
        details,
        second_rows,
        appendix,
        remarks,
    ):
        yield from rule(body)
    for i in range(draft.region.start):
        above = i in draft.region.headings or i < (draft.region.header or 0)
        if body.is_open(i) and (above or body.stands_apart(i)):
            yield row(i, "titles or headings", role="ignored")


def _repeats(body: Body) -> Claims:
    grid, header = body.grid, body.draft.region.header
    for i in body.draft.region.headings:
        if i != header and not words.has(body.label(i), KEY_WORDS | words.POSSIBLE | words.MOST):
            yield row(i, "titles or headings", role="ignored")
    if header is not None:
        again = np.flatnonzero(grid.repeats(header))
        same = np.mean(grid.codes[again] == grid.codes[header], axis=1) > 0.5  # not a pupil called Name
        yield from (
            row(i, "the header again", role="ignored") for i in again[(again > header) & same].tolist()
        )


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
            yield row(i, FIGURES, role="class figure")


def _labelled(body: Body) -> Claims:
    grid, known = body.grid, KEY_WORDS | words.ORDER | words.STATISTIC | words.POSSIBLE | words.SCORE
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
    place = int(np.searchsorted(rows, i))
    near_top, at_end = place < FIRST, above or i in (*rows[:1], *rows[-1:])
    set_off = i in rows[-1:] and body.grid.rows[i] - body.grid.rows[i - 1] > 1
    apart = above or set_off or body.stands_apart(i)
    follows = body.draft.rows.get(i - 1, {}).get("role") == "class figure"
    if not (apart or follows or near_top or place >= len(rows) - LAST):
        return  # in the middle of the class, and like the others in every way
    written_so = text.replace(" ", "").isalpha() and (len(said) == 1 or text.istitle())
    may_be_a_name = written_so and _ALSO_NAMES.issuperset(said)
    *opening, last = text.split()
    last = last.strip("():")
    version = last if opening and len(last) <= 2 and (len(last) == 1 or not last.istitle()) else ""
    meant = " ".join(opening) if version else text
    if words.only(meant, KEY_WORDS, words.GROUP | {"mc"}) and not (
        words.only(meant, words.RIGHT) and len(body.numeric)
    ):
        yield from _key(
            body, i, version, proved=apart or len(said) > 1 or bool(version), at_end=at_end or bool(version)
        )
    elif version and words.only(meant, words.ORDER, words.ITEM | words.GROUP):
        yield row(i, "the order of a version's questions", role="order", version=version)
    elif words.only(text, words.MOST | words.POSSIBLE, words.BESIDE_STATISTIC | words.SUM) or (
        near_top and words.only(text, words.SCORE, frozenset({"total"}))
    ):
        worded_so = words.has(text, words.POSSIBLE | words.SCORE)
        stated = near_top or worded_so or not body.is_statistic(i, body.others(i))
        reason, role = (MAXIMUM, "maximum") if stated else (FIGURES, "class figure")
        tops = body.tops(i)
        if above or body.incomplete[i] or sum((tops, apart, not may_be_a_name)) > 1:
            yield row(i, reason, role=role)
        elif at_end and (tops or not may_be_a_name):
            yield from body.doubted(i, reason, role)
    elif words.only(text, words.STATISTIC, words.BESIDE_STATISTIC) or (
        apart and words.has(text, words.TOTAL)
    ):
        fits, is_phrase = body.is_statistic(i, body.others(i)), len(said) > 1 and not text.istitle()
        if body.off_scale[i] or body.incomplete[i] or (fits and (apart or follows or is_phrase)):
            yield class_figure(i)
        elif (at_end or apart) and (fits or not may_be_a_name):
            yield from body.doubted(i, FIGURES, "class figure")


def _key(body: Body, i: int, version: str, proved: bool, at_end: bool) -> Claims:
    """A row labelled "Key". Marks are no answers: those start at 1, and have a few options."""
    usual, draft = body.usual.values[:, body.numeric], body.draft
    marks = 2 * np.count_nonzero(((usual == 0) | (usual > _MOST_OPTIONS)).any(axis=0)) > usual.shape[1]
    kinds = body.grid.kinds[i]
    worded = np.count_nonzero(kinds >= RATING) > 2 or (body.is_sparse(i) and LETTER in kinds[body.scored])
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


def _unlabelled_key(body: Body) -> Claims:
    """A scanner's key: letters over the header; or an odd first or last row that most students follow."""
    grid, draft = body.grid, body.draft
    lettered = 2 * body.usual.counts[LETTER] > body.usual.height
    if lettered.sum() < 3 or draft.rows_having("key") or draft.options.key:
        return
    rows = body.students()
    for i in [*range(draft.region.header or 0), int(rows[0]), int(rows[-1])]:
        if body.is_open(i) and np.mean(grid.kinds[i, lettered] == LETTER) >= NEARLY_ALL:
            set_off = i == rows[-1] and grid.rows[i] - grid.rows[i - 1] > 1
            apart = body.incomplete[i] or set_off or body.is_unlike_the_names(i)
            if i < rows[0] or (apart and _agreement(body, i) >= _KEY_AGREES):
                yield row(i, "the answer key", role="key", version="")
                return
