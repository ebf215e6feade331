"""How well markers agree, by the usual coefficients."""

from collections.abc import Mapping
from dataclasses import dataclass

from alphasheet.core.agreement import Agreement, Level
from alphasheet.core.bootstrap import Resampling
from alphasheet.core.interval import Interval
from alphasheet.reading.scores import Scores
from alphasheet.report import facets
from alphasheet.report.analysis import noting

_EXACT = ("percent", "kappa", "gwet_ac1")


@dataclass(frozen=True)
class AgreementFigures:
    level: Level
    n_units: int
    n_raters: int
    percent: Interval
    kappa: Interval
    gwet_ac1: Interval
    krippendorff_alpha: Interval
    icc: Mapping[str, Interval]
    reasons: tuple[str, ...]  # why some are undefined

    @property
    def kappa_name(self) -> str:
        return "Cohen's" if self.n_raters == 2 else "Fleiss's"


def agreement_of(scores: Scores, level: Level, plan: Resampling) -> Agreement:
    if scores.categories:
        return Agreement(facets.ratings(scores), level, plan, "codes")
    return Agreement(facets.ratings(scores), level, plan, "means" if scores.questions else "numbers")


def agreement_figures(found: Agreement, exact: bool = True) -> AgreementFigures:
    """Without `exact`, those that count only equal ratings are left out."""
    known = {}
    reasons: list[str] = []
    for name in (*_EXACT, "krippendorff_alpha", "icc"):
        if exact or name not in _EXACT:
            with noting(reasons):
                known[name] = getattr(found, name)
    return AgreementFigures(
        found.level,
        found.n_units,
        found.n_raters,
        **{name: known.get(name, Interval()) for name in (*_EXACT, "krippendorff_alpha")},
        icc=known.get("icc", {}),
        reasons=tuple(dict.fromkeys(reasons)),
    )
