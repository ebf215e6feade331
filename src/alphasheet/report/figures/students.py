"""Each student's points, their fair score, and its band."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.errors import UndefinedError
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.figures import measured
from alphasheet.report.figures.topics import topic_columns
from alphasheet.report.render.json import Records

_DRAW_THAT_MATTERS = 0.025  # of the marks sat for: half a mark in twenty
_RESULTS = (
    "pass_chance",
    "passed",
    "grade",
    "to_next_grade",
    "lower_grade_chance",
    "higher_grade_chance",
    "work_on",
)
_ESTIMATED = ("capability", "score", "low", "high", "error")


def middle(marks: Floats) -> float:
    """The upper median, which is always one of the marks."""
    return float(np.sort(marks)[len(marks) // 2])


@dataclass(frozen=True, eq=False)
class Students(Records):
    """An entry for each student who has a score. From markers, points and scores are mean marks."""

    rows: Ints  # where each is in the scores
    names: Sequence[str]
    answered: Ints
    points: Floats  # earned
    possible: Floats  # the marks that they sat for
    out_of: float  # the marks of all items
    topics: Mapping[str, tuple[Floats, Floats]]  # the points earned and possible in each
    absent: Bools  # from a whole paper, and so without a result
    by_fair: bool  # whether the fair marks decide, as the user may ask
    capability: Floats
    score: Floats  # the points, and what is expected on the items that they were not given
    low: Floats
    high: Floats
    error: Floats  # the standard error of the score
    reasons: tuple[str, ...] = ()  # why the estimates are blank
    # In a report with a pass mark, or with grades. None is for a student who has no result.
    passed: Sequence[bool | None] | None = None
    pass_chance: Floats | None = None
    grade: Sequence[str | None] | None = None
    to_next_grade: Floats | None = None
    lower_grade_chance: Floats | None = None
    higher_grade_chance: Floats | None = None
    work_on: Sequence[Sequence[str]] | None = None  # in a report with topics: up to three topics or questions

    def as_sat(self, scores: Floats | float) -> Floats:
        """Scores over all items, as marks out of those that each student sat for."""
        return scores * (self.possible / (self.out_of if self.out_of > 0 else np.nan))

    @property
    def usual(self) -> float:
        """The marks that the middle student sat for."""
        possible = self.possible if self.absent.all() else self.possible[~self.absent]
        return middle(possible)

    @property
    def has_band(self) -> Bools:
        """Who has a result, and a score with its error."""
        return ~np.isnan(self.marks + self.score + self.error)

    @property
    def fair(self) -> Floats:
        return np.where(self.possible == self.out_of, self.score, self.as_sat(self.score))

    @property
    def marks(self) -> Floats:
        """What passes and grades go by. NaN for a student who has no result."""
        marks = np.where(np.isnan(self.fair), self.points, self.fair) if self.by_fair else self.points
        return np.where(self.absent, np.nan, marks)

    @property
    def draws(self) -> list[str]:
        """Whether each student's items were harder or easier than the whole, by enough to matter."""
        gains, least = np.where(self.absent, 0, self.fair - self.points), _DRAW_THAT_MATTERS * self.possible
        return list(np.select([gains > least, gains < -least], ["hard", "easy"], "").tolist())

    def figures(self) -> dict[str, Any]:
        names = ("answered", "capability", "score", "low", "high", "points", "possible", "fair", "error")
        return {name: getattr(self, name) for name in names}

    def columns(self) -> Mapping[str, Any]:
        columns = {"name": list(self.names), **self.figures()}
        for name in _RESULTS:
            values = getattr(self, name)
            columns[name] = [None] * len(self.rows) if values is None else values
        columns["absent"] = self.absent.tolist()
        if self.topics:
            by_student = zip(*(points.tolist() for points, _ in self.topics.values()), strict=True)
            columns["topics"] = [dict(zip(self.topics, each, strict=True)) for each in by_student]
        return columns


@once
def earned(analysis: Analysis) -> Students:
    """The facts, with every estimate blank."""
    scores, rows = analysis.scores, analysis.rows
    points, possible, out_of = measured.scoring(analysis).earned(analysis)
    answered = analysis.given.sum(axis=1)[rows]
    if scores.skipped is not None:
        answered -= scores.skipped.sum(axis=1)[rows]
    topics = {topic: measured.points_on(analysis, at) for topic, at in topic_columns(analysis).items()}
    names = scores.cases if len(rows) == len(scores.cases) else analysis.case_names(rows)
    blanks = np.full((len(_ESTIMATED), len(rows)), np.nan)
    absent, by_fair = analysis.absent[rows], analysis.request.decide_by == "fair"
    return Students(rows, names, answered, points, possible, out_of, topics, absent, by_fair, *blanks)


def scored(analysis: Analysis) -> Students:
    """The facts with their estimates. Raises UndefinedError where `students` leaves those blank."""
    found, facts, scoring = measured.measurement(analysis), earned(analysis), measured.scoring(analysis)
    among, divisor = analysis.positions(measured.rows(analysis)), scoring.divisor(analysis)
    weights = np.zeros(len(analysis.scores.items))
    weights[analysis.used] = analysis.best.component
    capability = found.weighted_totals(weights[measured.columns(analysis)])
    score = scoring.scores(analysis, facts.points[among])
    # A bonus moves the band with the score, and so does a blank that earns nothing.
    band = found.band(analysis.confidence)
    low, high = (each / divisor + score - found.totals / divisor for each in (band.low, band.high))
    floor, error = min(found.paper.lowest.sum(), 0), band.error / divisor
    figures = np.full((len(_ESTIMATED), len(facts.rows)), np.nan)
    figures[:, among] = capability, score, low.clip(floor, score), high.clip(score), error
    estimates: dict[str, Any] = dict(zip(_ESTIMATED, figures, strict=True))
    return replace(facts, **estimates)


@once
def students(analysis: Analysis) -> Students:
    try:
        return scored(analysis)
    except UndefinedError as error:
        return replace(earned(analysis), reasons=() if analysis.unlinked else (str(error),))
