"""The Python interface. The worksheet functions call these too."""

import math
from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING

from alphasheet.core import alpha
from alphasheet.core.bootstrap import Resampling
from alphasheet.core.estimates import Estimates, ModelEstimates, best_estimates
from alphasheet.core.interval import Interval
from alphasheet.core.pairwise import pairwise
from alphasheet.core.sample import Sample
from alphasheet.errors import AlphasheetError, UndefinedError
from alphasheet.reading.ranges import as_scores
from alphasheet.report import analysis
from alphasheet.report.model import Report

if TYPE_CHECKING:
    import pandas as pd


def _estimates(data: object) -> Estimates:
    scores = as_scores(data)
    return Estimates(Sample.of(scores.values, scores.items))


def sparse_alpha(data: object) -> float:
    """Lopez's (2007) alpha, k·r / (1 + (k − 1)·r), where r is the mean of the pairwise correlations.

    It is the reliability of all k items together. In R: `psych::alpha(x)$total$std.alpha`.

    >>> sparse_alpha([[1, 2, 3, None], [2, 3, 4, 5], [3, 4, 5, 6], [4, 5, 6, 7]])  # the paper's Table 1
    1.0
    """
    return _estimates(data).alpha()


def cronbach_alpha(data: object) -> float:
    """Raw alpha (KR-20 on right/wrong items) from pairwise covariances. In R: psych's `raw_alpha`.

    >>> round(cronbach_alpha([[1, 2], [2, 1], [3, 4], [4, 3], [5, 5]]), 4)
    0.8889
    """
    return _estimates(data).raw_alpha()


def ml_alpha(data: object) -> float:
    """Standardized alpha of the correlations that a one-factor model implies: the one for adaptive tests.

    The model is fitted to all observed scores by maximum likelihood, as by lavaan with `missing = "fiml"`.
    """
    return ModelEstimates(_estimates(data)).alpha()


def omega(data: object) -> float:
    """McDonald's omega, (Σ loadings)² / ((Σ loadings)² + Σ uniquenesses), from the fit of `ml_alpha`."""
    return _estimates(data).omega()


def eigen_ratio(data: object) -> float:
    """Marinoiu's (2005) ratio: the covariance matrix's largest eigenvalue over its trace.

    In R, on complete data: `eigen(cov(x))$values[1] / sum(diag(cov(x)))`.

    >>> round(eigen_ratio([[1, 2], [2, 1], [3, 4], [4, 3], [5, 5]]), 4)
    0.9
    """
    return _estimates(data).eigen_ratio()


def sparse_alpha_ci(
    data: object, n_resamples: int = 2000, confidence: float = 0.95, seed: int = 0
) -> Interval:
    """The sparse alpha with its bootstrap standard error and interval. One seed, one result."""
    plan = Resampling(n_resamples, confidence, seed)
    return _estimates(data).interval("alpha", plan)


def eigen_ratio_ci(
    data: object, n_resamples: int = 2000, confidence: float = 0.95, seed: int = 0
) -> Interval:
    """The eigen ratio with its bootstrap standard error and interval (Marinoiu 2005, section 3)."""
    plan = Resampling(n_resamples, confidence, seed)
    return _estimates(data).interval("eigen ratio", plan)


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


def items_needed(data: object, target: float) -> int:
    """How many items like these a test needs to reach the `target` reliability."""
    if not 0 < target < 1:
        raise AlphasheetError(f"The target must be between 0 and 1, such as 0.8, not {target:g}.")
    return alpha.items_needed(best_estimates(_estimates(data)).mean_correlation, target)


def analyze(
    data: object,
    reverse: str | Iterable[object] = (),
    n_resamples: int = 2000,
    confidence: float = 0.95,
    seed: int = 0,
) -> Report:
    """The whole report, with the items in `reverse` turned over first. Print it, or call `.to_dict()`."""
    return analysis.analyze(
        as_scores(data), reverse=reverse, n_resamples=n_resamples, confidence=confidence, seed=seed
    )


def sparse_correlations(data: object) -> "pd.DataFrame":
    """Each pair's Pearson correlation over the students who have both items; NaN where there is none."""
    import pandas as pd

    scores = as_scores(data)
    return pd.DataFrame(pairwise(scores.values).matrix(), list(scores.items), list(scores.items))


def item_analysis(data: object, reverse: str | Iterable[object] = ()) -> "pd.DataFrame":
    """A row per item: n, mean, SD, difficulty, item-rest correlation, alpha if dropped and a flag."""
    import pandas as pd

    return pd.DataFrame(map(asdict, analysis.Analysis.of(as_scores(data), reverse).items)).set_index("name")


def student_scores(data: object, reverse: str | Iterable[object] = ()) -> "pd.DataFrame":
    """A row per student who has a score: items answered, capability, and a fair total with its 95% band."""
    import pandas as pd

    students = analysis.Analysis.of(as_scores(data), reverse).scored_students()
    columns = {name: getattr(students, name) for name in ("answered", "capability", "score", "low", "high")}
    return pd.DataFrame(columns, pd.Index(list(students.names), name="name"))
