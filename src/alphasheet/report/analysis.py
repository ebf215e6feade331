"""What every section of a report starts from. Each part is computed when first asked for."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import Any, Literal, TypeVar

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.core.advice import Judgement, judge
from alphasheet.core.bootstrap import Resampling
from alphasheet.core.estimates import Estimates, best_estimates
from alphasheet.core.pairwise import pairwise
from alphasheet.core.sample import FEWEST_LINKING, Sample, UnlinkedError
from alphasheet.errors import UndefinedError
from alphasheet.findings import Finding
from alphasheet.reading.scores import Scores, item_scales
from alphasheet.report.facets import by_marker

T = TypeVar("T")
NO_GROUPS = "none"


@dataclass(frozen=True)
class Request:
    """What the user asks of a report, beyond how the table is read."""

    resampling: Resampling = field(default_factory=Resampling)
    by: str | None = None  # the name of a background column, or NO_GROUPS
    pass_mark: str | None = None  # "25" or "50%"
    model: Literal["graded", "rasch"] | None = None
    grades: str | None = None  # the lowest mark, or share, of each: "U=0,3=20" or "C=50%,B=65%"
    decide_by: Literal["points", "fair"] = "points"


class Analysis:
    """One table's figures. Where its items fall into unlinked groups, each of `parts` analyses one."""

    def __init__(self, scores: Scores, request: Request | None = None) -> None:
        scores = scores.as_marked()
        # Row by row, or each sum over a student's answers would first copy a table stored by columns.
        self.scores = replace(scores, values=np.ascontiguousarray(scores.values))
        self.request = request or Request()
        self.pairs = pairwise(self.scores.values)
        self.problems: list[Finding] = []  # why some figures are undefined
        self.computed: dict[object, Any] = {}
        self.parts: list[tuple[Ints, Analysis]] = []
        self.pooled: Analysis | None = None  # several classes together, which then judge this one's items
        self.unlinked: UnlinkedError | None = None
        self.linking = 1 if scores.kind == "markers" else FEWEST_LINKING
        if scores.categories:
            return
        if scores.markers and by_marker(scores).has_stations:
            self.linking = 0  # the stations link circuits that share no student
        try:
            self._observed = Estimates(Sample.of(self.scores.values, scores.items, self.pairs, self.linking))
        except UnlinkedError as error:
            self.unlinked = error
            alone = replace(
                self.request, by=NO_GROUPS, pass_mark=None, grades=None
            )  # those are asked of the whole
            self.parts = [(at, Analysis(scores.take_items(at), alone)) for at in error.groups]

    @property
    def observed(self) -> Estimates:
        if self.scores.categories:
            raise UndefinedError("These are codes that have no order, so they have agreement and no scores.")
        if self.unlinked:
            raise self.unlinked
        return self._observed

    @cached_property
    def best(self) -> Estimates:
        """The pairwise estimates, or for an adaptive test a model's."""
        observed = self.observed
        try:
            return best_estimates(observed)
        except UndefinedError as error:
            self.undefined(f"This test looks adaptive, so its pairwise figures are too low. {error}")
            return observed

    @cached_property
    def judgement(self) -> Judgement:
        """Which of the items in use fall short of the others."""
        return judge(self.best)

    @cached_property
    def _ends(self) -> tuple[Floats, Floats]:
        return item_scales(self.scores)

    @property
    def minima(self) -> Floats:
        return self._ends[0]

    @property
    def maxima(self) -> Floats:
        return self._ends[1]

    @cached_property
    def given(self) -> Bools:
        return ~np.isnan(self.scores.values)

    @cached_property
    def rows(self) -> Ints:
        """Those of the students who have a score."""
        return np.flatnonzero(self.given.any(axis=1))

    @cached_property
    def used(self) -> Ints:
        """The columns of the items that count in k."""
        if self.scores.categories:
            return np.flatnonzero(self.given.any(axis=0))
        if self.parts:
            return np.sort(np.concatenate([at[part.used] for at, part in self.parts]))
        return self.observed.sample.items

    @property
    def mean_answered(self) -> float:
        return float(self.pairs.counts.diagonal()[self.used].sum() / len(self.rows))

    @property
    def person(self) -> str:
        if self.scores.categories:
            return "unit"
        return "respondent" if self.scores.kind == "questionnaire" else "student"

    def names(self, columns: Ints) -> tuple[str, ...]:
        return tuple(self.scores.items[j] for j in columns.tolist())

    def undefined(self, reason: str) -> None:
        self.problems.append(Finding("undefined", reason))

    def attempt(self, figure: Callable[..., float], *arguments: object) -> float:
        """The figure; or NaN, and a note that says why."""
        try:
            return figure(*arguments)
        except UndefinedError as error:
            self.undefined(str(error))
            return math.nan


def once(compute: Callable[[Analysis], T]) -> Callable[[Analysis], T]:
    """Keeps the result with the analysis, so that sections can share it."""

    @wraps(compute)
    def kept(analysis: Analysis) -> T:
        if kept not in analysis.computed:
            analysis.computed[kept] = compute(analysis)
        result: T = analysis.computed[kept]
        return result

    return kept
