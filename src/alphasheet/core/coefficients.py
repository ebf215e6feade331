"""The one table of coefficients. Python, the worksheet functions and the report all take them from here."""

from collections.abc import Callable
from dataclasses import dataclass

from alphasheet.core import scale_coefficients
from alphasheet.core.estimates import Estimates, Statistic, best_estimates, modelled


@dataclass(frozen=True)
class Coefficient:
    name: str  # in Python and JSON
    formula: str  # in a worksheet
    title: str
    meaning: str  # a few words, for the report
    help: str  # at most 255 characters, the most that Excel's function wizard takes
    source: str  # the definition, and the same figure in R
    compute: Callable[[Estimates], float]
    resampled: Statistic | None = None  # what its interval resamples, if it has one
    follows_model: bool = False  # whether the report on an adaptive test takes it from the model
    by_model: bool = False  # whether a model gives it, which links items whenever students do
    by_scale: bool = False  # whether the report gives it for each scale, and not for the whole


_TABLE = (
    Coefficient(
        "sparse_alpha",
        "SPARSE_ALPHA",
        "Sparse alpha",
        "Of all items, from each pair's correlation",
        "Lopez's sparse alpha: how reliable the total of all the items would be, had everyone answered them "
        "all. For the reliability of the scores that students got, use TEST_RELIABILITY.",
        "Lopez's (2007) k·r / (1 + (k − 1)·r), where r is the mean of the pairwise correlations. "
        "In R: `psych::alpha(x)$total$std.alpha`.",
        Estimates.alpha,
        "alpha",
    ),
    Coefficient(
        "eigen_ratio",
        "EIGEN_RATIO",
        "Eigen ratio",
        "Share that one capability explains",
        "The share of the differences between students that one capability explains "
        "(Marinoiu's eigen ratio). It is no reliability: for that, use TEST_RELIABILITY.",
        "Marinoiu's (2005) ratio: the covariance matrix's largest eigenvalue over its trace. "
        "In R, on complete data: `eigen(cov(x))$values[1] / sum(diag(cov(x)))`.",
        Estimates.eigen_ratio,
        "eigen ratio",
        follows_model=True,
    ),
    Coefficient(
        "cronbach_alpha",
        "CRONBACH_ALPHA",
        "Cronbach's alpha",
        "Alpha of the raw points",
        "Cronbach's alpha of the raw points (KR-20 on right/wrong items), without "
        "dropping students who have gaps. With many gaps or unequal points, use TEST_RELIABILITY.",
        "From pairwise covariances. In R: psych's `raw_alpha`.",
        Estimates.raw_alpha,
        follows_model=True,
    ),
    Coefficient(
        "ml_alpha",
        "ML_ALPHA",
        "ML alpha",
        "Of all items, from a model",
        "The alpha of all the items of an adaptive test, where earlier scores decide who gets which. From a "
        "model. For the reliability of the scores that students got, use TEST_RELIABILITY.",
        "Standardized alpha of the correlations that a one-factor model implies, fitted to all observed "
        'scores by maximum likelihood. In R: lavaan with `missing = "fiml"`. On an adaptive test of items '
        "with few categories, the model is the graded response one.",
        lambda estimates: modelled(estimates).alpha(),
        by_model=True,
    ),
    Coefficient(
        "omega",
        "MCDONALD_OMEGA",
        "McDonald's omega",
        "Allows for items of unequal quality",
        "McDonald's omega: a reliability that allows for items of unequal quality, of the total over all "
        "items. For the reliability of the scores that students got, use TEST_RELIABILITY.",
        "(Σ loadings)² / ((Σ loadings)² + Σ uniquenesses), from the fit of `ml_alpha`.",
        lambda estimates: best_estimates(estimates).omega(),
        by_model=True,
    ),
    Coefficient(
        "ordinal_alpha",
        "ORDINAL_ALPHA",
        "Ordinal alpha",
        "Alpha of the attitudes behind the ratings",
        "Alpha for ratings with up to 11 answers, from polychoric correlations. It describes the attitudes "
        "behind the ratings, so it is higher than the reliability of their total.",
        "Standardized alpha of the two-step polychoric correlations. "
        "In R: from `psych::polychoric(x, correct = 0, global = FALSE)`.",
        scale_coefficients.ordinal_alpha,
        by_scale=True,
    ),
    Coefficient(
        "guttman_lambda6",
        "GUTTMAN_LAMBDA6",
        "Lambda 6",
        "From how well the others predict each item",
        "Guttman's lambda 6: a reliability from how well the other items predict each one. It needs many "
        "more people than items.",
        "1 − Σ (1 − squared multiple correlation) / Σ correlations. In R: psych's `G6(smc)`.",
        scale_coefficients.guttman_lambda6,
        by_scale=True,
    ),
    Coefficient(
        "split_half",
        "SPLIT_HALF",
        "Split-half",
        "Odd items against even",
        "The split-half reliability: the odd items' total against the even items', stepped up to the whole "
        "length by the Spearman-Brown formula.",
        "2r / (1 + r), where r is the correlation of the two totals, from pairwise covariances.",
        scale_coefficients.split_half,
        by_scale=True,
    ),
)
ALL_COEFFICIENTS = {coefficient.name: coefficient for coefficient in _TABLE}
COEFFICIENTS = {coefficient.name: coefficient for coefficient in _TABLE if not coefficient.by_scale}
