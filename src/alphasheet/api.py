"""The Python interface. The worksheet functions call these too."""

import math
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Protocol, cast

from alphasheet.analyzing import analyze, read
from alphasheet.core import alpha
from alphasheet.core.agreement import Agreement, Level
from alphasheet.core.booklets import plan_booklets
from alphasheet.core.bootstrap import Resampling
from alphasheet.core.coefficients import ALL_COEFFICIENTS
from alphasheet.core.estimates import Estimates, Statistic
from alphasheet.core.hierarchy import general_factor
from alphasheet.core.interval import Interval
from alphasheet.core.irt.families import Model
from alphasheet.core.pairwise import pairwise
from alphasheet.core.sample import FEWEST_LINKING, Sample
from alphasheet.errors import AlphasheetError, UndefinedError
from alphasheet.frames import ItemResponse
from alphasheet.reading.options import Options
from alphasheet.reading.ranges import as_scores
from alphasheet.reading.scores import reverse_items
from alphasheet.report.analysis import Analysis, Request
from alphasheet.report.figures.agreement import agreement_of
from alphasheet.report.figures.items import items
from alphasheet.report.figures.measured import measurement
from alphasheet.report.figures.partition import dimension_columns
from alphasheet.report.figures.students import scored
from alphasheet.report.model import Report

if TYPE_CHECKING:
    import pandas as pd

__all__ = [
    "Agreement",
    "AlphasheetError",
    "Interval",
    "ItemResponse",
    "Report",
    "agreement",
    "analyze",
    "cronbach_alpha",
    "dimensions",
    "eigen_ratio",
    "eigen_ratio_ci",
    "guttman_lambda6",
    "item_analysis",
    "item_response",
    "items_needed",
    "ml_alpha",
    "omega",
    "omega_hierarchical",
    "ordinal_alpha",
    "plan_booklets",
    "read",
    "reliability",
    "sparse_alpha",
    "sparse_alpha_ci",
    "sparse_correlations",
    "spearman_brown",
    "split_half",
    "student_scores",
]


def _estimates(data: object, by_model: bool = False) -> Estimates:
    scores = as_scores(data, explained=False)
    return Estimates(Sample.of(scores.values, scores.items, linking=FEWEST_LINKING if by_model else None))


def analysis_of(
    data: object, reverse: str | Iterable[object] = (), request: Request | None = None
) -> Analysis:
    return Analysis(reverse_items(as_scores(data), reverse), request or Request())


class WithInterval(Protocol):
    def __call__(
        self, data: object, n_resamples: int = 2000, confidence: float = 0.95, seed: int = 0
    ) -> Interval: ...


def coefficient(name: str) -> Callable[[object], float]:
    """The function for an entry of the table of coefficients."""
    entry = ALL_COEFFICIENTS[name]

    def compute(data: object) -> float:
        return entry.compute(_estimates(data, entry.by_model))

    compute.__name__ = compute.__qualname__ = name
    compute.__doc__ = f"{entry.help}\n\n{entry.source}"
    return compute


def with_interval(name: str) -> WithInterval:
    entry = ALL_COEFFICIENTS[name]

    def compute(data: object, n_resamples: int = 2000, confidence: float = 0.95, seed: int = 0) -> Interval:
        plan = Resampling(n_resamples, confidence, seed)
        return _estimates(data).interval(cast(Statistic, entry.resampled), plan)

    compute.__name__ = compute.__qualname__ = f"{name}_ci"
    compute.__doc__ = f"`{name}` with its bootstrap standard error and interval. One seed, one result."
    return compute


sparse_alpha = coefficient("sparse_alpha")
eigen_ratio = coefficient("eigen_ratio")
cronbach_alpha = coefficient("cronbach_alpha")
ml_alpha = coefficient("ml_alpha")
omega = coefficient("omega")
ordinal_alpha = coefficient("ordinal_alpha")
guttman_lambda6 = coefficient("guttman_lambda6")
split_half = coefficient("split_half")
sparse_alpha_ci = with_interval("sparse_alpha")
eigen_ratio_ci = with_interval("eigen_ratio")


def omega_hierarchical(data: object, factors: int | None = None) -> float:
    """The share of a total's variance that is one general factor, by Schmid and Leiman's solution.

    There are as many group `factors` as the answers show, unless you give a number. Items that load against
    the general factor are turned over. In R: `psych::omega(x, nfactors)$omega_h`.
    """
    return general_factor(_estimates(data), factors).omega


def agreement(
    data: object, level: Level = "nominal", n_resamples: int = 2000, confidence: float = 0.95, seed: int = 0
) -> Agreement:
    """How well raters agree: a row per unit, a column per rater, and a blank where one did not rate it.

    The result has `percent`, `kappa` (Cohen's, or Fleiss's for more than two raters), `gwet_ac1`,
    `krippendorff_alpha`, and for numbers `icc["2,1"]` and its five kin. The `level` is that of the alpha.

    >>> found = agreement([[1, 1], [1, 2], [2, 2], [2, 2], [3, 3], [3, 3]])
    >>> round(found.kappa.estimate, 2), round(found.icc["2,1"].estimate, 2)
    (0.75, 0.88)
    """
    scores = as_scores(data, Options(markers=True), explained=False)
    return agreement_of(scores, level, Resampling(n_resamples, confidence, seed))


def spearman_brown(reliability: float, factor: float) -> float:
    """The reliability of a test made `factor` times as long, with items like its own.

    >>> round(spearman_brown(0.6, 2), 2)
    0.75
    """
    if not -1 <= reliability <= 1:
        raise AlphasheetError(f"The reliability must be between -1 and 1, such as 0.7, not {reliability:g}.")
    if not 0 < factor < math.inf:
        raise AlphasheetError(
            f"The factor must be above 0 (2 doubles the test, 0.5 halves it), not {factor:g}."
        )
    stepped = float(alpha.step_up(reliability, factor))
    if math.isnan(stepped):
        raise UndefinedError("A test with a negative reliability cannot be lengthened that far.")
    return stepped


def reliability(data: object, reverse: str | Iterable[object] = (), confidence: float = 0.95) -> Interval:
    """The reliability of the score that each student is given: the headline of the report.

    On a complete test it is Cronbach's alpha, or omega where the points are unequal. Where students had
    different items, it comes from a model.

    >>> round(reliability([[1, 2, 1], [2, 1, 3], [3, 4, 2], [4, 3, 5], [5, 5, 4]]).estimate, 3)
    0.838
    """
    return measurement(analysis_of(data, reverse)).interval(Resampling(confidence=confidence).confidence)


def item_response(data: object, model: Model = "graded", pooled: bool = True) -> ItemResponse:
    """Fits Samejima's graded response model (the 2PL on right/wrong items), or "rasch" with partial credit.

    `pooled` lets items that few students answered borrow from the others. Without it, this is plain
    marginal maximum likelihood, as in R's mirt and TAM.
    """
    return ItemResponse(as_scores(data).as_marked(), model, pooled)


def items_needed(data: object, target: float) -> int:
    """How many items like these each student must answer to reach the `target` reliability."""
    if not 0 < target < 1:
        raise AlphasheetError(f"The target must be between 0 and 1, such as 0.8, not {target:g}.")
    return measurement(analysis_of(data)).items_needed(target)


def dimensions(data: object) -> list[list[str]]:
    """The names of the items that go together, from the answers alone: one list if they measure one thing."""
    analysis = analysis_of(data)
    return [list(analysis.names(columns)) for columns in dimension_columns(analysis)]


def sparse_correlations(data: object) -> "pd.DataFrame":
    """Each pair's Pearson correlation over the students who have both items; NaN where there is none."""
    import pandas as pd

    scores = as_scores(data)
    return pd.DataFrame(pairwise(scores.values).matrix(), list(scores.items), list(scores.items))


def item_analysis(data: object, reverse: str | Iterable[object] = ()) -> "pd.DataFrame":
    """A row per item: n, mean, SD, difficulty, item-rest correlation, alpha if dropped and a flag."""
    import pandas as pd

    return pd.DataFrame(map(vars, items(analysis_of(data, reverse)))).set_index("name")


def student_scores(
    data: object, reverse: str | Iterable[object] = (), blanks: str | None = None
) -> "pd.DataFrame":
    """A row per student who has a score: the points earned, and a fair score with its 95% band.

    A blank earns nothing, unless the pattern of the blanks or `blanks="missing"` says that it was not given.
    """
    import pandas as pd

    students = scored(analysis_of(as_scores(data, Options(blanks=blanks)), reverse))
    return pd.DataFrame(students.figures(), pd.Index(list(students.names), name="name"))
