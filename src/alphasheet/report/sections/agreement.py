"""How well markers agree, by the usual names, and the sentence for a paper."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.core.agreement import Agreement, Level
from alphasheet.core.bootstrap import Resampling
from alphasheet.core.icc import ratings_each, without_empty
from alphasheet.core.interval import Interval
from alphasheet.core.polychoric import MOST_CATEGORIES
from alphasheet.errors import UndefinedError
from alphasheet.findings import Finding, Severity
from alphasheet.reading.scores import Scores
from alphasheet.report import facets, measured
from alphasheet.report.analysis import Analysis
from alphasheet.report.parts import Section, Table
from alphasheet.report.sections.coefficients import figures_table
from alphasheet.report.sections.paper import stated
from alphasheet.report.sections.students import students
from alphasheet.wording import counted, percent, shown

_EXACT = ("percent", "kappa", "gwet_ac1")
_MODELS = {
    "1": "one-way random effects",
    "2": "two-way random effects, absolute agreement",
    "3": "two-way mixed effects, consistency",
}
_FIRM, _TENTATIVE = 0.8, 2 / 3  # Krippendorff's least alphas for conclusions of each kind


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
    return Agreement(facets.ratings(scores), level, plan, numbers=not scores.categories)


def figures(found: Agreement, exact: bool = True) -> AgreementFigures:
    """Without `exact`, those that count only equal ratings are left out."""
    known, reasons = {}, []
    for name in (*_EXACT, "krippendorff_alpha", "icc"):
        try:
            if exact or name not in _EXACT:
                known[name] = getattr(found, name)
        except UndefinedError as error:
            reasons.append(str(error))
    return AgreementFigures(
        found.level,
        found.n_units,
        found.n_raters,
        **{name: known.get(name, Interval()) for name in (*_EXACT, "krippendorff_alpha")},
        icc=known.get("icc", {}),
        reasons=tuple(dict.fromkeys(reasons)),
    )


def table(found: AgreementFigures, confidence: float) -> Table:
    rows = [
        ("Percent agreement", found.percent, "The share of pairs of ratings that are the same"),
        (f"{found.kappa_name} kappa", found.kappa, "Exact agreement beyond chance, unweighted"),
        ("Gwet's AC1", found.gwet_ac1, "The same, and steadier where one category is much the commonest"),
        ("Krippendorff's alpha", found.krippendorff_alpha, f"At the {found.level} level; made for gaps"),
    ]
    for form, result in found.icc.items():
        whose = "One rater" if form.endswith("1") else "The raters' mean"
        rows.append((f"ICC({form})", result, f"{whose}: {_MODELS[form[0]]}"))
    whole = figures_table("agreement", "Agreement", confidence, rows)
    return replace(
        whole, columns=tuple(each for each in whole.columns if each.key != "se"), repeats=frozenset()
    )


def _verdict(found: AgreementFigures) -> Finding:
    alpha = found.krippendorff_alpha.estimate
    text = (
        f"The markers agree {found.percent.estimate:.1%} of the time. Beyond chance, "
        f"{found.kappa_name} kappa is {shown(found.kappa.estimate)} and Krippendorff's alpha {shown(alpha)}."
    )
    if round(alpha, 2) >= _FIRM:
        text += " The codes can be relied on."
    elif alpha >= _TENTATIVE:
        text += " That is enough for tentative conclusions only."
    elif not math.isnan(alpha):
        text += " That is too low to draw conclusions from."
    return Finding("agreement", text, Severity.VERDICT)


def _sentence_on_codes(found: AgreementFigures) -> str:
    results = (f"{found.kappa_name} κ", found.kappa), ("Krippendorff's α", found.krippendorff_alpha)
    beyond = "".join(f"; {stated(name, each)}" for name, each in results if not math.isnan(each.estimate))
    return (
        f"Agreement among {counted(found.n_raters, 'rater')} on {counted(found.n_units, 'unit')} was "
        f"{percent(round(found.percent.estimate, 3))}{beyond}."
    )


def _sentence_on_marks(found: AgreementFigures, marks: Floats) -> str | None:
    if not found.icc or math.isnan(found.icc["2,k"].estimate):
        return None
    mean, one = (stated(f"ICC({form})", found.icc[form]) for form in ("2,k", "2,1"))
    design = f"{counted(found.n_raters, 'rater')}, N = {found.icc['2,k'].n_cases:,}; {_MODELS['2']}"
    if np.isnan(without_empty(marks)).any():
        design += f"; by REML, with k = {ratings_each(marks):.2g}"
    return f"Inter-rater reliability ({design}) was {mean}, for the mean rating, and {one}, for a single one."


def section(analysis: Analysis) -> Section:
    """Markers at different stations saw different things, so they have nothing to agree on."""
    scores, plan = analysis.scores, analysis.request.resampling
    if scores.kind != "markers" or (not scores.categories and measured.marks(analysis).has_stations):
        return Section()
    try:
        agreement = agreement_of(scores, "nominal" if scores.categories else "interval", plan)
    except UndefinedError:
        if scores.categories:
            raise
        return Section()  # the markers' own section says why
    # Exact agreement means something for codes and short scales, and nothing for means over criteria.
    is_short_scale = not scores.markers and agreement.n_categories <= MOST_CATEGORIES
    found = figures(agreement, exact=bool(scores.categories) or is_short_scale)
    whole = table(found, plan.confidence)
    known = whole.take(np.flatnonzero(~np.isnan(np.array(whole.columns[1].values, float))).tolist())
    findings = [Finding("undefined", reason) for reason in found.reasons]
    fields: dict[str, object] = {"agreement": found}
    if scores.categories:
        no_marks = np.full(len(analysis.rows), np.nan)
        fields["students"] = replace(students(analysis), points=no_marks, possible=no_marks)
    if scores.categories and not math.isnan(found.percent.estimate):
        apa: str | None = _sentence_on_codes(found)
        findings.append(_verdict(found))
        known = replace(known, place="summary")
    else:
        apa = _sentence_on_marks(found, measured.marks(analysis).values)
    if apa:
        findings.append(Finding("apa", f"For a paper: {apa}", Severity.ADVICE))
    return Section(fields | {"apa": apa}, tuple(findings), (known,))
