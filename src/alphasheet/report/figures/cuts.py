"""A pass mark or the boundaries of grades, as the marks that each student needs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.errors import AlphasheetError
from alphasheet.reading.pass_mark import STANDARDS, read_grades, read_pass_mark
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.figures.measured import knows_the_maxima
from alphasheet.report.figures.standing import row_sums
from alphasheet.report.figures.students import earned
from alphasheet.wording import named

NO_RESULT = -1  # the level of a student who was absent
_STEPS = (1, 0.5, 0.25)  # in which marks are given
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Cuts:
    """From the lowest up."""

    names: tuple[str, ...]  # of the levels that they part, so there is one more than there are cuts
    marks: Floats
    out_of: float
    needed: Floats  # students × cuts, in the marks that each student sat for
    overall: Floats  # on the scale of all the items
    floor: float = math.nan  # the mark at which the lowest level starts, if the user gave one

    def levels(self, marks: Floats) -> Ints:
        """How many cuts each mark reaches."""
        reached = np.count_nonzero(marks[:, None] >= self.needed - _ROUNDING, axis=1)
        return np.where(np.isnan(marks), NO_RESULT, reached)


def _typed_cuts(
    analysis: Analysis, names: tuple[str, ...], numbers: Sequence[float], are_shares: bool, what: str
) -> Cuts:
    """Marks are out of what the usual student sat for or, if they are above that, of all the items."""
    found, marks = earned(analysis), np.array(numbers, dtype=float)
    out_of, highest = found.usual, marks[-1]
    if are_shares and not out_of:
        raise AlphasheetError(f"No mark is above 0, so {what} cannot be a share. Give it in marks.")
    if are_shares and not knows_the_maxima(analysis):
        raise AlphasheetError(
            f"Nothing says what each question is out of, so {what} cannot be a share. Give it in marks, or "
            'put a row "Max marks" above the scores.'
        )
    if are_shares:
        marks *= out_of
    elif highest > out_of + _ROUNDING:
        out_of = found.out_of
        # Where the maxima are not stated, the top grade may be beyond the best scores seen.
        if (highest if knows_the_maxima(analysis) else marks[0]) > out_of + _ROUNDING:
            share = f"write {highest:g}%" if highest <= 100 else "end it with %"
            raise AlphasheetError(
                f"The marks only go up to {found.usual:g}, so {what} cannot be {highest:g}. If it is a "
                f"percentage, {share}."
            )
    if not out_of:  # marks are only taken away
        return Cuts(names, marks, out_of, np.tile(marks, (len(found.rows), 1)), marks)
    return Cuts(
        names, marks, out_of, np.outer(found.possible / out_of, marks), marks * (found.out_of / out_of)
    )


def _cut_of_standards(analysis: Analysis) -> Cuts:
    """Angoff's: each student needs the sum of the standards of the items that they sat."""
    scores, found = analysis.scores, earned(analysis)
    if scores.standards is None:
        raise AlphasheetError("The items have no standards to add up. Give the pass mark in marks.")
    in_use = analysis.sat.any(axis=0) & (analysis.maxima != 0)
    if lacking := analysis.names(np.flatnonzero(in_use & np.isnan(scores.standards))):
        raise AlphasheetError(
            f"The pass mark is the sum of the items' standards, and there is none for {named(lacking)}."
        )
    standards = np.where(in_use, scores.standards, 0)
    overall = np.array([standards.sum()])
    shares = found.possible / found.out_of
    # A fair mark already allows for which items were sat.
    needed = shares * overall if found.by_fair else row_sums(analysis.sat, standards)[found.rows]
    usual = overall * found.usual / found.out_of
    return Cuts(("Fail", "Pass"), usual, found.usual, needed[:, None], overall)


def mark_step(marks: Floats) -> float:
    """Whether these are whole, half or quarter marks: 1, 0.5 or 0.25; or else 0."""
    return next((size for size in _STEPS if not np.nansum(marks % size)), 0)


def least_marks(needed: Floats, size: float) -> Floats:
    """The lowest marks that reach the cuts, where marks come in steps of this size."""
    return np.ceil(needed / size - _ROUNDING) * size if size else needed


@once
def pass_cut(analysis: Analysis) -> Cuts | None:
    if not analysis.request.pass_mark:
        return None
    if analysis.request.pass_mark == STANDARDS:
        return _cut_of_standards(analysis)
    number, is_share = read_pass_mark(analysis.request.pass_mark)
    return _typed_cuts(analysis, ("Fail", "Pass"), [number], is_share, "the pass mark")


def pass_points(analysis: Analysis) -> float:
    """The pass mark in the marks that the usual student sat for; NaN if there is none."""
    if not (cut := pass_cut(analysis)):
        return math.nan
    usual = earned(analysis).usual
    return float(cut.marks[0] if usual == cut.out_of else cut.marks[0] * usual / cut.out_of)


@once
def grade_cuts(analysis: Analysis) -> Cuts | None:
    """The lowest grade has no cut. Unless it starts at 0, a grade such as "Below C" is put under it."""
    if not analysis.request.grades:
        return None
    boundaries = read_grades(analysis.request.grades)
    names, numbers = tuple(each.name for each in boundaries), [each.lowest for each in boundaries]
    are_shares = any(each.is_share for each in boundaries)
    if numbers[0] > 0 or len(numbers) == 1:
        return _typed_cuts(analysis, (f"Below {names[0]}", *names), numbers, are_shares, "a grade boundary")
    return replace(
        _typed_cuts(analysis, names, numbers[1:], are_shares, "a grade boundary"), floor=numbers[0]
    )


def checked(analysis: Analysis) -> Analysis:
    """Raises AlphasheetError for a pass mark or a boundary that cannot be meant for these scores."""
    pass_cut(analysis)
    grade_cuts(analysis)
    return analysis
