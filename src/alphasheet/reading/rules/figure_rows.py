"""Rows that their numbers show to be figures on the class, whatever they are called."""

import numpy as np

from alphasheet.arrays import Ints
from alphasheet.reading.rules import words
from alphasheet.reading.rules.figures import running_means
from alphasheet.reading.rules.numbers import spread_evenly
from alphasheet.reading.rules.roll import (
    ALSO_NAMES,
    EDGE,
    MAXIMUM,
    READ_EVERY_LABEL,
    REMARK,
    SUMMARY,
    Roll,
)

_FIGURE_WORDS = (words.STATISTIC | words.SCORE | words.POSSIBLE | {"number"}) - ALSO_NAMES


def peel(roll: Roll, from_top: bool) -> None:
    """Rows at one end that are figures on the rest, whatever they are called."""
    rows = roll.scored_students()
    rows = rows[::-1] if from_top else rows
    if from_top and len(rows) > 5:  # the figures at the foot are still there
        rows = rows[int(roll.odd[rows[:EDGE]].argmin()) :]
    if len(rows) < 5 or len(roll.numeric) < 2:
        return
    first = max(len(rows) - (3 if from_top else EDGE), 4)
    follows_summary = (
        SUMMARY in (roll.others.get(i) for i in range(rows[first], roll.grid.height)) and not from_top
    )
    means = running_means(roll.scores[rows], first)
    for cut in range(first, len(rows)):
        i, students = int(rows[cut]), rows[:cut]
        hinted = words.has(" ".join(roll.labels(i)), _FIGURE_WORDS)
        apart = (
            hinted
            or roll.odd[i]
            or roll.unlike_the_names(i, students)
            or (follows_summary and roll.others.get(i - 1) == SUMMARY)
        )
        ahead = np.flatnonzero(means[cut - first, cut - first :]) + cut  # rows that are the mean so far
        if len(ahead) and (ahead[0] == cut or apart or not means[ahead[0] - first, ahead[0] - first]):
            starts_here = all(
                roll.compare(between, students).is_a_statistic() for between in rows[cut : ahead[0]]
            )
        else:
            starts_here = (
                apart and (from_top or cut > len(rows) - 7) and roll.compare(i, students).is_a_statistic()
            )
        if not starts_here:
            continue
        for at, i in enumerate(rows[cut:].tolist(), cut - first):
            if (
                means[cut - first, at]
                or roll.compare(i, students).is_a_statistic()
                or roll.odd[i]
                or roll.compare(i, students).is_off_scale()
            ):
                roll.others[i] = (
                    MAXIMUM
                    if from_top and not means[cut - first, at] and roll.compare(i, students).tops()
                    else SUMMARY
                )
        return


def leave_unnamed_maximum(roll: Roll) -> None:
    rows = roll.scored_students()
    for i, rest in ((rows[0], rows[1:]), (rows[-1], rows[:-1])) if len(rows) > 8 else ():
        if _is_unnamed_maximum(roll, i, rest[spread_evenly(len(rest))], from_top=i < rest[0]):
            roll.others[int(i)] = MAXIMUM


def _is_unnamed_maximum(roll: Roll, i: int, students: Ints, from_top: bool) -> bool:
    """An unknown word for "maximum", among names of its shape, shows by its numbers and its place."""
    if MAXIMUM in roll.others.values() or not (figures := roll.compare(i, students)).tops():
        return False
    last = roll.scores[:, -1]
    lacks_a_total = np.isnan(last[i]) and np.isnan(last[students]).mean() < 0.1
    set_off = not from_top and roll.grid.rows[i] - roll.grid.rows[i - 1] > 1
    one_word = from_top and roll.named.any() and len(" ".join(roll.labels(i)).split()) == 1
    unbeaten = (figures.row >= figures.highest).all() and len(figures.row) > 2
    return bool((unbeaten and (lacks_a_total or set_off)) or (one_word and figures.tops_in_round_numbers()))


def leave_weights(roll: Roll) -> None:
    """A first row, labelled unlike the students, that stands over the maxima or lies below everybody."""
    rows = roll.scored_students()
    if len(rows) > 8 and (roll.odd[rows[0]] or roll.unlike_the_names(rows[0], rows[1:-4])):
        i = int(rows[0])
        if roll.others.get(i + 1) == MAXIMUM or roll.compare(i, rows[1:-4]).is_like_weights():
            roll.others[i] = REMARK


def leave_group_figures(roll: Roll) -> None:
    """Rows anywhere that are finer than the scores, and a statistic of the group above them."""
    rows = roll.scored_students()[:READ_EVERY_LABEL]
    quarters = roll.scores[rows] * 4
    fine = np.count_nonzero(quarters > np.floor(quarters), axis=1) > max(1, len(roll.numeric) / 3)
    if fine.sum() > len(rows) / 4:
        return
    group, start = rows[:0], 0
    for at in np.flatnonzero(fine).tolist():
        group, start = rows[start:at] if at > start else group, at + 1
        if len(group) > 2 and roll.compare(rows[at], group).is_a_statistic():
            roll.others[int(rows[at])] = SUMMARY


def leave_off_scale(roll: Roll) -> None:
    """Last rows with figures that no student has the like of, such as means that are out of date."""
    rows = roll.scored_students()
    for at in range(len(rows) - 1, max(len(rows) - 4, 7), -1):
        row = roll.scores[rows[at]]
        if (
            np.count_nonzero(row % 0.25 > 0) < 2
            or not roll.compare(rows[at], rows[: len(rows) - 3]).is_off_scale()
        ):
            return
        roll.others[int(rows[at])] = SUMMARY
