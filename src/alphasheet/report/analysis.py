"""What every figure of a report starts from. It never changes, and computes each thing when first asked."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, wraps
from typing import Any, Literal, TypeVar

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.core.advice import Judgement, judge
from alphasheet.core.bootstrap import Resampling
from alphasheet.core.estimates import Estimates, best_estimates
from alphasheet.core.pairwise import Pairwise, pairwise
from alphasheet.core.sample import FEWEST_LINKING, Sample, UnlinkedError
from alphasheet.errors import UndefinedError
from alphasheet.reading.layout.fields import fields_of
from alphasheet.reading.scores import Scores, item_scales
from alphasheet.report.facets import ByMarker, by_marker
from alphasheet.report.kinds import TableKind, kind_of

T = TypeVar("T")
NO_GROUPS = "none"


@dataclass(frozen=True)
class Request:
    """What the user asks of a report, beyond how the table is read.

    An attribute that has the name of a `file` field in `reading/layout/fields.py` gets that option's value.
    """

    resampling: Resampling = field(default_factory=Resampling)
    by: str | None = None  # the name of a background column, or NO_GROUPS
    pass_mark: str | None = None  # "25" or "50%"
    model: Literal["graded", "rasch"] | None = None
    grades: str | None = None  # the lowest mark, or share, of each: "U=0,3=20" or "C=50%,B=65%"
    decide_by: Literal["points", "fair"] = "points"


# The options about a whole file that a Request takes as they are, under their own names.
REQUEST_OPTIONS = tuple(
    each.name for each in fields(Request) if each.name in fields_of("file").keys() - {"by"}
)


@dataclass(frozen=True, eq=False)
class Analysis:
    """One table and what is asked of it. It raises UndefinedError if no two items have a correlation."""

    scores: Scores
    request: Request = field(default_factory=Request)
    pool: "Analysis | None" = None  # several classes together, which then judge this one's items
    is_scale: bool = False  # of a larger table, and so not to be divided again
    _cache: dict[object, Any] = field(default_factory=dict, init=False, repr=False)  # for `once`

    def __post_init__(self) -> None:
        scores = self.scores.as_marked()
        # Row by row, or each sum over a student's answers would first copy a table stored by columns.
        object.__setattr__(self, "scores", replace(scores, values=np.ascontiguousarray(scores.values)))
        _ = self.linked_sets  # fails here, and not in the middle of a report

    @cached_property
    def kind(self) -> TableKind:
        return kind_of(self.scores)

    @cached_property
    def pairs(self) -> Pairwise:
        return pairwise(self.scores.values)

    @cached_property
    def by_marker(self) -> ByMarker:
        return by_marker(self.scores)

    @property
    def linking(self) -> int:
        """How many students two columns must share to be on one scale."""
        if self.kind.columns_are_items:
            return FEWEST_LINKING
        # Stations link circuits that share no student.
        return 0 if self.scores.markers and self.by_marker.has_stations else 1

    @cached_property
    def _observed(self) -> Estimates | UndefinedError:
        if self.scores.categories:
            return UndefinedError("These are codes that have no order, so they have agreement and no scores.")
        try:
            return Estimates(Sample.of(self.scores.values, self.scores.items, self.pairs, self.linking))
        except UnlinkedError as error:
            return error

    @property
    def observed(self) -> Estimates:
        """The pairwise estimates."""
        if isinstance(self._observed, UndefinedError):
            raise self._observed
        return self._observed

    @property
    def unlinked(self) -> UnlinkedError | None:
        """Why the table has no figures as a whole, if its items fall into sets that no students link."""
        return self._observed if isinstance(self._observed, UnlinkedError) else None

    @cached_property
    def linked_sets(self) -> "list[tuple[Ints, Analysis]]":
        """The columns and the analysis of each set, if the table is `unlinked`."""
        if not self.unlinked:
            return []
        request = replace(self.request, by=NO_GROUPS, pass_mark=None, grades=None)  # only for the whole
        return [(at, Analysis(self.scores.take_items(at), request)) for at in self.unlinked.groups]

    @cached_property
    def best(self) -> Estimates:
        """The `observed` estimates; or for an adaptive test a model's, if one fits."""
        with suppress(UndefinedError):
            return best_estimates(self.observed)
        return self.observed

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

    @property
    def floors(self) -> Floats:
        """Where each item's marks count from: 0, or its lowest score if that is negative."""
        return np.fmin(self.minima, 0)

    @property
    def n_scores(self) -> Ints:
        """How many students have a score on each item."""
        return self.pairs.counts.diagonal()

    @cached_property
    def given(self) -> Bools:
        """The cells that have a score."""
        return ~np.isnan(self.scores.values)

    @cached_property
    def sat(self) -> Bools:
        """The cells that have a score, and the blanks that earn nothing though the item was given."""
        return self.given if self.scores.unexplained is None else self.given | self.scores.unexplained

    @cached_property
    def rows(self) -> Ints:
        """The rows that have a score. A figure for each student is in this order."""
        return np.flatnonzero(self.given.any(axis=1))

    @cached_property
    def absent(self) -> Bools:
        """For every row, whether the student missed a whole paper."""
        return np.zeros(len(self.given), bool) if self.scores.absent is None else self.scores.absent

    @cached_property
    def used(self) -> Ints:
        """The columns of the items that count towards the coefficients."""
        if isinstance(self._observed, Estimates):
            return self._observed.sample.items
        if self.unlinked:
            return np.sort(np.concatenate([at[each.used] for at, each in self.linked_sets]))
        return np.flatnonzero(self.given.any(axis=0))  # of codes

    @property
    def mean_answered(self) -> float:
        return float(self.n_scores[self.used].sum() / len(self.rows))

    @property
    def confidence(self) -> float:
        return self.request.resampling.confidence

    @property
    def person(self) -> str:
        return self.kind.person

    def names(self, columns: Ints) -> tuple[str, ...]:
        return tuple(self.scores.items[j] for j in columns.tolist())

    def case_names(self, rows: Ints) -> list[str]:
        return [self.scores.cases[row] for row in rows.tolist()]

    def positions(self, rows: Ints) -> Ints:
        """Where these rows of the table are among `rows`, and so in a figure for each student."""
        return self.rows.searchsorted(rows)

    def scores_without(self, cells: Bools) -> Scores:
        """With these cells blank, as if they had not been given."""
        values = np.where(cells, np.nan, self.scores.values)
        return replace(self.scores, values=values, skipped=None, unexplained=None)

    def as_scale(self, scores: Scores) -> "Analysis":
        """Of some of this table's scores, taken as one scale."""
        return Analysis(scores, self.request, is_scale=True)


def once(compute: Callable[[Analysis], T]) -> Callable[[Analysis], T]:
    """Keeps the result with the analysis, so that sections can share it."""

    @wraps(compute)
    def kept(analysis: Analysis) -> T:
        if kept not in analysis._cache:
            analysis._cache[kept] = compute(analysis)
        result: T = analysis._cache[kept]
        return result

    return kept


@contextmanager
def noting(reasons: list[str]) -> Iterator[None]:
    """Like `suppress(UndefinedError)`, but it adds why the figure is undefined to the `reasons`."""
    try:
        yield
    except UndefinedError as error:
        reasons.append(str(error))
