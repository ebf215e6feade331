"""Test reliability for scores with gaps.

`data` is a DataFrame, a 2-D array or a list of rows: a row per student, a column per item, and a blank
(None or NaN) where a student was not given the item. A header row and a column of names are recognised.

>>> import alphasheet as al
>>> scores = [[1, 2, None], [2, 1, 2], [3, 4, 2], [4, 3, 5], [5, None, 4], [None, 5, 4]]
>>> round(al.sparse_alpha(scores), 4)
0.8039
"""

from alphasheet import api as _api
from alphasheet.api import (
    analyze,
    item_analysis,
    items_needed,
    sparse_correlations,
    spearman_brown,
    student_scores,
)
from alphasheet.core.booklets import plan_booklets
from alphasheet.core.interval import Interval
from alphasheet.errors import AlphasheetError
from alphasheet.report.model import Report

sparse_alpha = _api.coefficient("sparse_alpha")
eigen_ratio = _api.coefficient("eigen_ratio")
cronbach_alpha = _api.coefficient("cronbach_alpha")
ml_alpha = _api.coefficient("ml_alpha")
omega = _api.coefficient("omega")
sparse_alpha_ci = _api.with_interval("sparse_alpha")
eigen_ratio_ci = _api.with_interval("eigen_ratio")

__all__ = [
    "AlphasheetError",
    "Interval",
    "Report",
    "analyze",
    "cronbach_alpha",
    "eigen_ratio",
    "eigen_ratio_ci",
    "item_analysis",
    "items_needed",
    "ml_alpha",
    "omega",
    "plan_booklets",
    "sparse_alpha",
    "sparse_alpha_ci",
    "sparse_correlations",
    "spearman_brown",
    "student_scores",
]
