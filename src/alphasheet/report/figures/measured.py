"""An analysis's scores as a total: what the headline, the students' scores and the length needed share."""

from collections.abc import Sequence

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
from alphasheet.report.facets import numbered
from alphasheet.report.figures.questions import named_parts, questions
from alphasheet.report.figures.standing import row_sums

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
    return np.where(unknown, np.median(marks[marks > 0]), marks) if (marks > 0).any() else marks


def _worth(analysis: Analysis, maxima: Floats) -> Floats:
    """Each item's marks. A question that everyone left blank still has them."""
    return np.where(analysis.sat.any(axis=0), np.nan_to_num(maxima), 0)


def points_on(analysis: Analysis, at: slice | Ints) -> tuple[Floats, Floats]:
    """The points that each of the analysis's rows earned on these items, and those that they sat for."""
    sat, marks = analysis.sat[:, at], _worth(analysis, maxima(analysis))[at]
    points = analysis.scores.values[:, at].sum(axis=1, where=analysis.given[:, at])
    # All who had every item get the very same float, so that `possible == out_of` can be tested.
    possible = np.where(sat.all(axis=1, where=marks != 0), marks.sum(), row_sums(sat, marks))
    return points[analysis.rows], possible[analysis.rows]


def _paper(analysis: Analysis, maxima: Floats) -> tuple[Paper, Estimates]:
    """The `rows` on the `columns`. Fails where no students link them."""
    observed, at, values = analysis.observed, columns(analysis), analysis.scores.values
    if len(rows(analysis)) < len(values):
        values = values[rows(analysis)]
    everyone = _present(analysis).all()
    if len(at) < values.shape[1] or not everyone:
        values = values[:, at]
        pairs = analysis.pairs.take(at) if everyone else None  # those of all the rows cannot serve for some
        observed = Estimates(Sample.of(values, analysis.names(at), pairs, analysis.linking))
    lowest = np.fmin(np.fmin.reduce(values, axis=0), analysis.minima[at])
    return Paper(values, lowest, np.fmax(np.fmax.reduce(values, axis=0), maxima[at])), observed


@once
def by_item(analysis: Analysis) -> Measurement:
    """With every item as evidence of its own."""
    return Measurement(*_paper(analysis, maxima(analysis)))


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


def _regrouped(
    analysis: Analysis, whole: Measurement, paper: Paper, names: Sequence[str], why: str
) -> Regrouped:
    try:
        observed = Estimates(Sample.of(paper.values, names, linking=analysis.linking))
    except UndefinedError as reason:
        raise UndefinedError(f"{why} {reason}") from reason
    return Regrouped(whole.paper, whole.observed, Measurement(paper, observed, whole.markers))


class Sum:
    """A student's score is the sum of their points on the items."""

    def earned(self, analysis: Analysis) -> tuple[Floats, Floats, float]:
        """Each student's points, the marks that they sat for, and the marks of all items."""
        return *points_on(analysis, slice(None)), float(_worth(analysis, maxima(analysis)).sum())

    def measurement(self, analysis: Analysis) -> Measurement:
        items, groups = by_item(analysis), question_parts(analysis)
        if not 1 < len(groups) < len(columns(analysis)):
            return items
        names = analysis.names(columns(analysis)[[group[0] for group in groups]])
        why = "The parts of a question count as one item."
        return _regrouped(analysis, items, by_question(items.paper, groups), names, why)

    def scores(self, analysis: Analysis, points: Floats) -> Floats:
        """From the points that the `rows` earned, with what is expected on the items they were not given."""
        found, unexplained = measurement(analysis), analysis.scores.unexplained
        if unexplained is None:
            return points + found.predicted
        not_given = ~found.paper.given & ~unexplained[np.ix_(rows(analysis), columns(analysis))]
        return points + found.expected(not_given)

    def divisor(self, analysis: Analysis) -> float:
        """What the measurement's total is divided by to give a score."""
        return 1


class MeanMark(Sum):
    """A student's score is the mean of their marks, adjusted for who gave them."""

    def earned(self, analysis: Analysis) -> tuple[Floats, Floats, float]:
        means = np.nanmean(analysis.scores.values[analysis.rows], axis=1)
        out_of = float(_worth(analysis, self._maxima(analysis)).max())
        return means, np.full(len(means), out_of), out_of

    def measurement(self, analysis: Analysis) -> Measurement:
        """A marker's marks on several criteria share an impression, and a station's markers a performance."""
        paper, observed = _paper(analysis, self._maxima(analysis))
        whole = Measurement(self._on_one_scale(paper.values, paper), observed, markers=True)
        if not analysis.scores.markers:
            return whole
        found = analysis.by_marker
        values = found.values
        if found.shares_stations:
            values = means_by(values - fit_additive(values, found.stations).item_effects, found.stations)
        means = self._on_one_scale(without_empty(values[rows(analysis)]), paper)
        return _regrouped(analysis, whole, means, found.names, "Each marker's marks count as one item.")

    def scores(self, analysis: Analysis, points: Floats) -> Floats:
        return measurement(analysis).totals / self.divisor(analysis)

    def divisor(self, analysis: Analysis) -> float:
        return len(columns(analysis))

    def _maxima(self, analysis: Analysis) -> Floats:
        """With criteria or stations, each is the mean of theirs."""
        marks, scores = maxima(analysis), analysis.scores
        if not scores.questions:
            return marks
        question = numbered(scores.questions, scores.items)[1]
        tops = [np.fmax.reduce(marks[question == each]) for each in np.unique(question)]
        return np.full(len(marks), np.mean(tops))

    def _on_one_scale(self, values: Floats, marks: Paper) -> Paper:
        lowest = min(marks.lowest.min(), np.nanmin(values))
        highest = max(marks.highest.max(), np.nanmax(values))
        return Paper(values, np.full(values.shape[1], lowest), np.full(values.shape[1], highest))


def scoring(analysis: Analysis) -> Sum:
    return Sum() if analysis.kind.columns_are_items else MeanMark()


@once
def measurement(analysis: Analysis) -> Measurement:
    """From questions' totals or markers' means, where they have parts. Fails where no students link them."""
    return scoring(analysis).measurement(analysis)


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
    if not analysis.kind.has_right_answers or not found.classical:
        return everything
    ends = speededness.reached(found.paper.values)
    if not is_regrouped(analysis):
        return ends
    groups = question_parts(analysis)
    return np.array([*(group[0] for group in groups), len(columns(analysis))])[ends]


def error(analysis: Analysis) -> float:
    """The standard error of measurement of a student's score."""
    return measurement(analysis).error / scoring(analysis).divisor(analysis)


def is_speeded(analysis: Analysis) -> bool:
    return bool((reached(analysis) < len(columns(analysis))).any())
