"""The figures of an item response model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from alphasheet.core.irt.results import Results
from alphasheet.report.analysis import Analysis, once


@dataclass(frozen=True)
class ModelFigures:
    name: str
    log_likelihood: float
    reliability: float
    separation_reliability: float
    variance: float
    items: Sequence[dict[str, Any]]
    students: Sequence[dict[str, Any]]


@once
def model_results(analysis: Analysis) -> Results:
    return Results(analysis.scores.values, analysis.request.model or "graded")
