"""Rows that their cells and their place show to be no student's, whatever they are called."""

import itertools
from functools import partial

import numpy as np

from alphasheet.arrays import Ints
from alphasheet.findings import Remedy
from alphasheet.reading.grid import EMPTY, NUMBER, RATING, SAMPLE, TEXT
from alphasheet.reading.layout import Doubt
from alphasheet.reading.rules.arithmetic import rounding_step
from alphasheet.reading.rules.body import (
    FEWEST_TO_COMPARE,
    FIGURES,
    FINEST_MARK,
    FIRST,
    LAST,
    MAXIMUM,
    NEARLY_ALL,
    Body,
    class_figure,
)
from alphasheet.reading.rules.draft import Claims, row

_DETAILS, _REMARK = "details of the items", "text that is no student's"


def statistics_of_the_rows_above(body: Body) -> Claims:
    """Under any name: means or sums of a class, with the other statistics that stand around them."""
    rows, start = body.students(), 0
    last_and_incomplete = body.incomplete[rows] & (rows >= body.grid.height - LAST)
    for at in np.flatnonzero(body.off_scale[rows] | last_and_incomplete)[-SAMPLE:].tolist():
        i = int(rows[at])
        if body.is_open(i) and body.off_scale[i] and (figures := _run_of_statistics(body, rows, start, at)):
            yield from (class_figure(int(rows[each])) for each in figures)
            start = figures.stop
        elif (
            body.is_open(i)
            and rounding_step(body.scores[i]) < FINEST_MARK
            and body.is_statistic(i, rows[:at])
        ):
            yield class_figure(i)


def _run_of_statistics(body: Body, rows: Ints, start: int, at: int) -> range:
    """The places around `at` of statistics on the `rows` before them: all those, or from `start` on."""
    for end, first in itertools.product(range(at, at - FIRST, -1), {start, 0}):
        students = rows[first : max(end, 0)][~body.off_scale[rows[first : max(end, 0)]]]
        if len(students) > 2 and all(body.is_statistic(i, students) for i in rows[end : at + 1][::-1]):
            more = itertools.takewhile(partial(body.is_statistic, students=students), rows[at + 1 :])
            return range(end, at + 1 + len(list(more)))
    return range(0)


def off_scale_at_an_end(body: Body) -> Claims:
    """Such as means that are out of date."""
    rows = body.students()
    if len(rows) <= 2 * FEWEST_TO_COMPARE or body.off_scale[rows].sum() > FIRST:
        return
    for i in (end for end in rows[[0, -1]].tolist() if body.off_scale[end]):
        if body.incomplete[i] or body.is_unlike_the_names(i) or body.is_statistic(i, body.others(i)):
            yield class_figure(i)
        elif np.mean(body.scores[i] % FINEST_MARK > 0) > 0.5:
            yield from body.doubted(i, FIGURES, "class figure")


def unlabelled_maximum(body: Body) -> Claims:
    """Full marks at either end, in a row that lacks what students have, such as an id or a total."""
    rows = body.students()
    if len(rows) <= 2 * FEWEST_TO_COMPARE or len(body.numeric) < 2 or body.draft.rows_having("maximum"):
        return
    highest = np.fmax.reduce(body.scores[rows], axis=0)
    has_total = np.mean(~np.isnan(body.scores[rows, -1])) > NEARLY_ALL and highest[-1] > highest[0]
    for i in (int(rows[0]), int(rows[-1])):
        lacking = body.incomplete[i] or (has_total and np.isnan(body.scores[i, -1]))
        if (lacking or (i == rows[0] and body.is_unlike_the_names(i))) and body.tops(i):
            unbeaten = body.scores[i] > np.fmax.reduce(body.scores[body.others(i)], axis=0)
            if lacking or unbeaten.mean() > 0.5:
                yield row(i, MAXIMUM, role="maximum")
            return


def second_rows(body: Body) -> Claims:
    """One label under each student's row, as "Recoded" or "Target" would be."""
    rows = body.students()
    if not 2 * FEWEST_TO_COMPARE <= len(rows) <= SAMPLE or not all(map(body.is_open, rows[1::2].tolist())):
        return
    labels = body.grid.codes[rows, int(body.usual.scored.argmin())].tolist()
    if len(set(labels[1::2])) == 1 and len(set(labels)) > len(rows) / 2 and labels[1]:
        places = tuple(map(body.grid.row_name, rows[1::2].tolist()))
        yield from (row(i, "second rows", role="ignored", doubtful=True) for i in rows[1::2].tolist())
        yield Doubt(
            "row",
            f"Every second row, from {places[0]} on, has the same label.",
            Remedy("To leave those rows out", "exclude", places),
            Remedy("If they are students", "include", places),
        )


def details(body: Body) -> Claims:
    """Weights, dates and kinds of the items, between the header and the first student."""
    grid, draft, rows = body.grid, body.draft, body.students()
    maxima = [i for i in draft.rows_having("maximum") if np.searchsorted(rows, i) < FIRST]
    for i in draft.student_rows()[:LAST].tolist():
        kinds = grid.kinds[i, body.scored]
        worded = (kinds == TEXT) | ((kinds >= RATING) & body.usual.numeric[body.scored])
        if i < max(maxima, default=0) and (body.stands_apart(i) or not body.label(i)):
            yield row(i, _DETAILS, role="ignored")
        elif NUMBER not in kinds and worded.sum() >= max(2, len(kinds) / 2):
            one_word = len(set(grid.codes[i, body.scored].tolist())) == 1  # as a student's "away" is
            if not one_word or {i - 1, i + 1} & {*draft.rows_having("key")} or body.stands_apart(i):
                yield row(i, _DETAILS, role="ignored")
        elif kinds.any():
            return


def appendix(body: Body) -> Claims:
    """The last rows, past a gap or a figure on the class, if none of them looks like a student's."""
    grid, rows = body.grid, body.students()
    listed = np.searchsorted(body.draft.student_rows(), rows)
    starts = np.flatnonzero(np.diff(grid.rows[rows]) > np.diff(listed)) + 1

    def is_unlike(i: int) -> bool:
        nameless = body.incomplete[i] and TEXT not in grid.kinds[i, body.named & ~body.ids]
        return bool(nameless) or body.is_unlike_the_names(i)

    def is_no_student(i: int, run: list[int]) -> bool:
        """Any two signs will do."""
        sparse = body.is_sparse(i)
        all_unlike = len(run) > 1 and all(map(is_unlike, run))
        no_name = sparse and body.label(i) and not body.label(i).istitle()
        return (
            bool(body.off_scale[i])
            or sum(map(bool, (sparse, no_name, is_unlike(i), all_unlike, body.incomplete[i]))) > 1
        )

    for end, start in itertools.pairwise([len(rows), *starts[::-1].tolist()]):
        run = rows[start:end].tolist()
        near_the_end = start > FEWEST_TO_COMPARE and len(rows) - start <= 2 * LAST
        if not (near_the_end and all(is_no_student(i, run) for i in run)):
            return
        yield from map(class_figure, run)


def remarks(body: Body) -> Claims:
    """Lines of text under the table, or in a column where a cell that is no number would be refused."""
    grid, rows, last = body.grid, body.draft.student_rows(), body.students().max(initial=0)
    for i in rows[~body.has_scores[rows] & body.has_scores.any()].tolist():
        filled = np.flatnonzero(grid.kinds[i] != EMPTY)
        in_scores = (body.scored | body.ids)[grid.kinds[i] == TEXT].any()
        below = i > last and (body.incomplete[i] or grid.rows[i] - grid.rows[last] > i - last)
        alone = filled.tolist() == [0] and grid.kinds[i, 0] == TEXT
        if (below and (alone or in_scores)) or (alone and in_scores and " " in grid.text(i, 0)):
            yield row(i, _REMARK, role="ignored")
