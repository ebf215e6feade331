"""Where each student stands against a pass mark or the boundaries of grades, and how sure that is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.core.decisions import TrueScores, other_levels
from alphasheet.errors import AlphasheetError
from alphasheet.report import measured
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.sections.students import students
from alphasheet.wording import named

NO_RESULT = -1  # the level of a student who was absent
_STEPS = (1, 0.5, 0.25)  # in which marks are given
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Cuts:
    """From the lowest up."""

    marks: Floats
    out_of: float
    needed: Floats  # students × cuts, in the marks that each student sat for
    overall: Floats  # on the scale of all the items

    def levels(self, marks: Floats) -> Ints:
        """How many cuts each mark reaches."""
        reached = np.count_nonzero(marks[:, None] >= self.needed - _ROUNDING, axis=1)
        return np.where(np.isnan(marks), NO_RESULT, reached)


@dataclass(frozen=True, eq=False)
class Placing:
    """In the order of the report's students."""

    levels: Ints
    lower: Floats  # the chance that the true score is at a lower level
    higher: Floats
    consistency: float  # the share of students whom a second sitting would put at the same level

    @property
    def accuracy(self) -> float:
        """The share whose level is expected to be that of their true score."""
        return math.nan if math.isnan(self.consistency) else 1 - float(np.nanmean(self.lower + self.higher))


@once
def knows_the_maxima(analysis: Analysis) -> bool:
    """Whether each item's maximum is stated, or is the 1 of an item that is scored 0 or 1."""
    scores = analysis.scores
    unstated = scores.values if scores.maxima is None else scores.values[:, np.isnan(scores.maxima)]
    return bool(((unstated == 0) | (unstated == 1) | np.isnan(unstated)).all())


def typed_cuts(analysis: Analysis, numbers: Sequence[float], are_shares: bool, what: str) -> Cuts:
    """Marks are out of what the usual student sat for or, if they are above that, of all the items."""
    found, marks = students(analysis), np.array(numbers, dtype=float)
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
        return Cuts(marks, out_of, np.tile(marks, (len(found.rows), 1)), marks)
    return Cuts(marks, out_of, np.outer(found.possible / out_of, marks), marks * (found.out_of / out_of))


def cut_of_standards(analysis: Analysis) -> Cuts:
    """Angoff's: each student needs the sum of the standards of the items that they sat."""
    scores, found = analysis.scores, students(analysis)
    if scores.standards is None:
        raise AlphasheetError("The items have no standards to add up. Give the pass mark in marks.")
    sat = analysis.given if scores.unexplained is None else analysis.given | scores.unexplained
    in_use = sat.any(axis=0) & (analysis.maxima != 0)
    if lacking := analysis.names(np.flatnonzero(in_use & np.isnan(scores.standards))):
        raise AlphasheetError(
            f"The pass mark is the sum of the items' standards, and there is none for {named(lacking)}."
        )
    standards = np.where(in_use, scores.standards, 0)
    overall = np.array([standards.sum()])
    shares = found.possible / found.out_of
    # A fair mark already allows for which items were sat.
    needed = shares * overall if found.by_fair else np.where(sat[found.rows], standards, 0).sum(axis=1)
    return Cuts(overall * found.usual / found.out_of, found.usual, needed[:, None], overall)


def step(marks: Floats) -> float:
    """The largest in which all these marks come; 0 if there is none."""
    return next((size for size in _STEPS if not np.nansum(marks % size)), 0)


def least_marks(needed: Floats, size: float) -> Floats:
    """The lowest marks that reach the cuts, where marks come in steps of this size."""
    return np.ceil(needed / size - _ROUNDING) * size if size else needed


def errors(analysis: Analysis) -> Floats:
    """Of each score. The bands say whose is the larger, and the headline how large they are on average."""
    own, typical = students(analysis).error, measured.measurement(analysis).error / measured.unit(analysis)
    return np.asarray(own * typical / (np.sqrt(np.nanmean(own**2)) or 1))


def moves(before: Ints, after: Ints) -> Ints:
    """By how many levels each student rose. 0 for one without a result."""
    return np.where((before == NO_RESULT) | (after == NO_RESULT), 0, after - before)


def placing(analysis: Analysis, cuts: Cuts) -> Placing:
    found, levels = students(analysis), cuts.levels(students(analysis).marks)
    lower, higher = np.full((2, len(levels)), np.nan)
    known = ~np.isnan(found.marks + found.score + found.error)
    if np.count_nonzero(known) < 2:
        return Placing(levels, lower, higher, math.nan)
    true = TrueScores.of(found.score[known], errors(analysis)[known] ** 2)
    lower[known], higher[known] = other_levels(true.above(cuts.overall), levels[known])
    to_whole = np.divide(found.out_of, found.possible, out=np.ones(len(levels)), where=found.possible > 0)
    # Marks come in steps, so a sitting reaches a cut from half a step below the lowest mark that does.
    size = step(found.marks)
    edges = (least_marks(cuts.needed, size) - size / 2) * to_whole[:, None]
    again = true.as_marks(found.score[known], (found.marks * to_whole)[known])
    return Placing(levels, lower, higher, again.consistency(edges[known], levels[known]))
