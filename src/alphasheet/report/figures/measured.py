"""An analysis's scores as a total: what the headline, the students' scores and the length needed share."""

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.core import speededness
from alphasheet.core.additive import fit_additive
from alphasheet.core.estimates import Estimates
from alphasheet.core.icc import without_empty
from alphasheet.core.markers import means_by
from alphasheet.core.sample import Sample
from alphasheet.core.scoring.measurement import Measurement, Regrouped
from alphasheet.core.scoring.paper import Paper
from alphasheet.core.testlets import by_question
from alphasheet.errors import UndefinedError
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.facets import ByMarker, by_marker, numbered
from alphasheet.report.figures.questions import named_parts, questions
from alphasheet.report.kinds import MARKERS, TEST

_FEWEST_PRESENT = 3  # students; with fewer there is no interval


@once
def bonus(analysis: Analysis) -> Bools:
    """For each item, whether it is extra credit: the file or the user gives it a maximum of 0."""
    scores = analysis.scores
    if scores.maxima is None:
        return np.zeros(len(scores.items), bool)
    return np.asarray((scores.maxima == 0) & (np.fmax.reduce(scores.values, axis=0) > 0))


@once
def _present(analysis: Analysis) -> Bools:
    """The rows of those who missed no paper; or all of them, where hardly anyone would be left."""
    present = ~analysis.absent
    return present if np.count_nonzero(present[analysis.rows]) >= _FEWEST_PRESENT else np.ones_like(present)


@once
def columns(analysis: Analysis) -> Ints:
    """The columns of the items that make up everyone's total."""
    return np.flatnonzero(analysis.given.any(axis=0, where=_present(analysis)[:, None]) & ~bonus(analysis))


@once
def rows(analysis: Analysis) -> Ints:
    """The rows of the students who are given a total."""
    return np.flatnonzero(analysis.given[:, columns(analysis)].any(axis=1) & _present(analysis))


@once
def maxima(analysis: Analysis) -> Floats:
    """An item on which nobody scored, and whose marks are not stated, is worth what the usual one is.

    One that only takes marks away is worth none.
    """
    marks, stated = np.maximum(analysis.maxima, 0), analysis.scores.maxima
    unknown = (analysis.maxima == 0) & (True if stated is None else np.isnan(stated))
    marks = np.where(unknown, np.median(marks[marks > 0]), marks) if (marks > 0).any() else marks
    if analysis.kind is MARKERS and analysis.scores.questions:  # a mark is their mean
        question = numbered(analysis.scores.questions, analysis.scores.items)[1]
        marks[:] = np.mean([np.fmax.reduce(marks[question == each]) for each in np.unique(question)])
    return marks


@once
def by_item(analysis: Analysis) -> Measurement:
    """With every column as evidence of its own. Fails where no students link them."""
    observed, at, values = analysis.observed, columns(analysis), analysis.scores.values
    if len(rows(analysis)) < len(values):
        values = values[rows(analysis)]
    everyone = _present(analysis).all()
    if len(at) < values.shape[1] or not everyone:
        values = values[:, at]
        pairs = analysis.pairs.take(at) if everyone else None  # those of all the rows cannot serve for some
        observed = Estimates(Sample.of(values, analysis.names(at), pairs, analysis.linking))
    markers = analysis.kind is MARKERS
    lowest = np.fmin(np.fmin.reduce(values, axis=0), analysis.minima[at])
    highest = np.fmax(np.fmax.reduce(values, axis=0), maxima(analysis)[at])
    if markers:  # they mark on one scale
        lowest[:], highest[:] = lowest.min(), highest.max()
    return Measurement(Paper(values, lowest, highest), observed, markers)


@once
def question_parts(analysis: Analysis) -> list[Ints]:
    """Each question's positions among the `columns`."""
    return questions(named_parts(analysis), analysis.names(columns(analysis)))


@once
def knows_the_maxima(analysis: Analysis) -> bool:
    """Whether each item's maximum is stated, or is the 1 of an item that is scored 0 or 1."""
    scores = analysis.scores
    unstated = scores.values if scores.maxima is None else scores.values[:, np.isnan(scores.maxima)]
    return bool(((unstated == 0) | (unstated == 1) | np.isnan(unstated)).all())


@once
def marker_marks(analysis: Analysis) -> ByMarker:
    return by_marker(analysis.scores)


def _by_marker(analysis: Analysis) -> Paper:
    """A marker's marks on several criteria share an impression, and a station's markers a performance."""
    found, paper = marker_marks(analysis), by_item(analysis).paper
    values = found.values
    if found.shares_stations:
        values = means_by(values - fit_additive(values, found.stations).item_effects, found.stations)
    values = without_empty(values[rows(analysis)])
    lowest = min(paper.lowest.min(), np.nanmin(values))
    highest = max(paper.highest.max(), np.nanmax(values))
    return Paper(values, np.full(values.shape[1], lowest), np.full(values.shape[1], highest))


@once
def measurement(analysis: Analysis) -> Measurement:
    """From questions' totals or markers' means, where they have parts. Fails where no students link them."""
    items, groups = by_item(analysis), question_parts(analysis)
    if items.markers and analysis.scores.markers:
        paper, why = _by_marker(analysis), "Each marker's marks count as one item."
        names = marker_marks(analysis).names
    elif 1 < len(groups) < len(columns(analysis)):
        paper, why = by_question(items.paper, groups), "The parts of a question count as one item."
        names = analysis.names(columns(analysis)[[group[0] for group in groups]])
    else:
        return items
    try:
        observed = Estimates(Sample.of(paper.values, names, linking=analysis.linking))
    except UndefinedError as reason:
        raise UndefinedError(f"{why} {reason}") from reason
    return Regrouped(items.paper, items.observed, Measurement(paper, observed, items.markers))


def is_regrouped(analysis: Analysis) -> bool:
    """Whether the reliability is of questions' totals or markers' means, and not of the columns."""
    return isinstance(measurement(analysis), Regrouped)


def units(analysis: Analysis) -> Measurement:
    """What the reliability is worked out from: the items, the questions or the markers."""
    found = measurement(analysis)
    return found.units if isinstance(found, Regrouped) else found


@once
def reached(analysis: Analysis) -> Ints:
    """How many of the `columns` each student reached. Only a fixed paper has an order that is known."""
    everything = np.full(len(rows(analysis)), len(columns(analysis)))
    try:
        found = units(analysis)
    except UndefinedError:
        return everything
    if analysis.kind is not TEST or not found.classical:
        return everything
    ends = speededness.reached(found.paper.values)
    if not is_regrouped(analysis):
        return ends
    groups = question_parts(analysis)
    return np.array([*(group[0] for group in groups), len(columns(analysis))])[ends]


def error(analysis: Analysis) -> float:
    """The standard error of measurement of a student's score."""
    return measurement(analysis).error / divisor(analysis)


def is_speeded(analysis: Analysis) -> bool:
    return bool((reached(analysis) < len(columns(analysis))).any())


def divisor(analysis: Analysis) -> float:
    """What a total is divided by to give a score. From markers, a score is their mean mark."""
    return len(columns(analysis)) if analysis.kind is MARKERS else 1
