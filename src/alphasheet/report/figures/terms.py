"""From one sitting to the next: who moved against the cohort."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.core.movement import FEWEST_FOLLOWED, movement
from alphasheet.reading.cells import tidy
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.figures.decisions import errors, grading
from alphasheet.report.figures.grouping import NAMELESS, SURELY, is_placeholder
from alphasheet.report.figures.students import students
from alphasheet.report.kinds import MARKERS, TEST


@dataclass(frozen=True)
class Mover:
    name: str
    before: float
    after: float
    expected: float  # now, had they kept their place in the cohort
    grade_before: str  # "" without grades
    grade_after: str


@dataclass(frozen=True)
class Terms:
    since: str  # the earlier sheet or file
    followed: int  # the students who have a result in both
    up: tuple[Mover, ...]
    down: tuple[Mover, ...]
    steady: tuple[Mover, ...]


@once
def _students_by_label(analysis: Analysis) -> dict[str, dict[str, int]]:
    """For each column of ids, and last for the names: the student who alone has each label."""
    found, keys = students(analysis), {}
    columns = {
        tidy(column.name): [column.labels[row] for row in found.rows.tolist()]
        for column in analysis.scores.background
        if column.role == "id"
    }
    usable = found.has_band.tolist()
    for heading, column in (columns | {"": list(found.names)}).items():
        labels = list(map(tidy, column))
        uses = Counter(labels)
        keys[heading] = {
            label: i
            for i, label in enumerate(labels)
            if label and usable[i] and uses[label] == 1 and not NAMELESS.fullmatch(label)
        }
    return keys


def _followed(earlier: Analysis, later: Analysis) -> tuple[Ints, Ints] | None:
    """Where the students who sat both are in each, if there are enough to be a cohort.

    Any class may have a number 1, so such labels count only if the marks agree too.
    """
    if not {earlier.kind, later.kind} <= {TEST, MARKERS}:
        return None
    for heading, now in _students_by_label(later).items():
        was = _students_by_label(earlier).get(heading, {})
        if len(shared := [label for label in now if label in was]) < FEWEST_FOLLOWED:
            continue
        at_was, at_now = np.array([(was[label], now[label]) for label in shared]).T
        marks = students(earlier).score[at_was], students(later).score[at_now]
        if not all(map(np.ptp, marks)):
            continue
        marks_agree = np.corrcoef(*marks).item(0, 1) * np.sqrt(len(shared)) > SURELY
        if marks_agree or not all(map(is_placeholder, shared)):
            return at_was, at_now
    return None


def _shares(analysis: Analysis, at: Ints) -> tuple[Floats, Floats]:
    """Each score and its error, as shares of the way from the lowest mark to the highest."""
    found = students(analysis)
    floor = min(np.nanmin(found.low), 0)
    span = max(found.out_of, np.nanmax(found.score)) - floor
    return (found.score[at] - floor) / span, errors(analysis)[at] / span


def _grades(analysis: Analysis, at: Ints) -> list[str]:
    graded = grading(analysis)
    return [graded.cuts.names[level] for level in graded.levels[at]] if graded else [""] * len(at)


def terms(earlier: Analysis, later: Analysis, since: str) -> Terms | None:
    """None unless enough of the same students sat both."""
    if not (followed := _followed(earlier, later)):
        return None
    (was, now), old, new = followed, students(earlier), students(later)
    shares, share_errors = _shares(later, now)
    moved = movement(*_shares(earlier, was), shares, share_errors)
    marks_per_share = new.as_sat(float(np.ptp(new.score[now]) / np.ptp(shares)))[now]
    before, after = old.marks[was], new.marks[now]
    expected = after - (shares - moved.expected) * marks_per_share
    old_grades, new_grades = _grades(earlier, was), _grades(later, now)

    def movers(direction: int) -> tuple[Mover, ...]:
        return tuple(
            Mover(
                new.names[now[i]],
                float(before[i]),
                float(after[i]),
                float(expected[i]),
                old_grades[i],
                new_grades[i],
            )
            for i in np.flatnonzero(moved.directions == direction)
        )

    return Terms(since, len(now), movers(1), movers(-1), movers(0))
