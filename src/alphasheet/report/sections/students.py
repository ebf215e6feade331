"""Each student's score, with its band."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.core.students import student_scores
from alphasheet.errors import UndefinedError
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.parts import Column, Section, Table
from alphasheet.report.render.json import Records


@dataclass(frozen=True, eq=False)
class Students(Records):
    """An entry for each student who has a score."""

    rows: Ints  # where each is in the scores
    names: Sequence[str]
    answered: Ints
    capability: Floats
    score: Floats  # the total over all items, with each blank predicted from the student's other scores
    low: Floats
    high: Floats

    def columns(self) -> Mapping[str, Any]:
        figures = ("answered", "capability", "score", "low", "high")
        return {"name": list(self.names)} | {name: getattr(self, name) for name in figures}


def scored(analysis: Analysis) -> Students:
    """Fails where the report would leave the scores blank."""
    figures = np.full((4, len(analysis.given)), np.nan)
    figures[:, analysis.best.sample.rows] = _figures(analysis)
    return _students(analysis, figures)


@once
def students(analysis: Analysis) -> Students:
    try:
        return scored(analysis)
    except UndefinedError as error:
        if not analysis.parts:
            analysis.undefined(str(error))
        return _students(analysis, np.full((4, len(analysis.given)), np.nan))


def _students(analysis: Analysis, figures: Floats) -> Students:
    rows, cases = analysis.rows, analysis.scores.cases
    names = cases if len(rows) == len(cases) else [cases[i] for i in rows.tolist()]
    return Students(rows, names, analysis.given.sum(axis=1)[rows], *figures[:, rows])


def _figures(analysis: Analysis) -> list[Floats]:
    """Capability, score, low and high for each of the sample's cases."""
    sample = analysis.observed.sample
    capability, score, spread = student_scores(analysis.observed, analysis.best.component)
    # An item that is not in use still carries points: its own, or else its mean.
    answered = analysis.pairs.counts.diagonal() > 0
    others = np.setdiff1d(np.flatnonzero(answered), sample.items)
    extra = analysis.scores.values[np.ix_(sample.rows, others)]
    score = score + np.where(np.isnan(extra), analysis.pairs.means[others], extra).sum(axis=1)
    margin = (
        NormalDist().inv_cdf(0.5 + analysis.request.resampling.confidence / 2)
        * analysis.best.error_of_total()
        * spread
    )
    values = analysis.scores.values
    least = np.fmin(np.fmin.reduce(values, axis=0), 0)[answered].sum()
    most = np.fmax(np.fmax.reduce(values, axis=0), analysis.maxima)[answered].sum()
    score = np.clip(score, least, most)
    return [capability, score, np.maximum(score - margin, least), np.minimum(score + margin, most)]


def students_table(found: Students) -> Table:
    return Table(
        "students",
        "Students",
        "Score is the total over all items, with each blank predicted from the student's other answers, so "
        "that an easy booklet gives no advantage. Low and high are its error band. Capability weighs each "
        "item by how much it says about what the test measures.",
        (
            Column("name", "Student", found.names),
            Column("answered", "Answered", found.answered, 0),
            Column("score", "Score", found.score, 1),
            Column("low", "Low", found.low, 1),
            Column("high", "High", found.high, 1),
            Column("capability", "Capability", found.capability, 2),
        ),
        "students",
        joins="students",
    )


def section(analysis: Analysis) -> Section:
    found = students(analysis)
    return Section({"students": found}, tables=() if analysis.parts else (students_table(found),))
