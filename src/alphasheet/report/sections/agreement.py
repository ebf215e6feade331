"""How well markers agree, by the usual names, and the sentence for a paper."""

import math
from dataclasses import replace

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.core.icc import ratings_each, without_empty
from alphasheet.core.polychoric import MOST_CATEGORIES
from alphasheet.errors import UndefinedError
from alphasheet.findings import Finding, Severity
from alphasheet.report.analysis import Analysis
from alphasheet.report.apa import for_a_paper, stated
from alphasheet.report.figures.agreement import AgreementFigures, agreement_figures, agreement_of
from alphasheet.report.figures.students import students
from alphasheet.report.parts import Place, Section, Table
from alphasheet.report.phrases import Figure, figures_table, undefined
from alphasheet.wording import counted, percent, shown

_MODELS = {
    "1": "one-way random effects",
    "2": "two-way random effects, absolute agreement",
    "3": "two-way mixed effects, consistency",
}
_FIRM, _TENTATIVE = 0.8, 2 / 3  # Krippendorff's least alphas for conclusions of each kind


def agreement_table(found: AgreementFigures, confidence: float) -> Table:
    rows = [
        Figure("Percent agreement", found.percent, "The share of pairs of ratings that are the same"),
        Figure(f"{found.kappa_name} kappa", found.kappa, "Exact agreement beyond chance, unweighted"),
        Figure(
            "Gwet's AC1", found.gwet_ac1, "The same, and steadier where one category is much the commonest"
        ),
        Figure(
            "Krippendorff's alpha", found.krippendorff_alpha, f"At the {found.level} level; made for gaps"
        ),
    ]
    for form, result in found.icc.items():
        whose = "One rater" if form.endswith("1") else "The raters' mean"
        rows.append(Figure(f"ICC({form})", result, f"{whose}: {_MODELS[form[0]]}"))
    return figures_table("agreement", "Agreement", confidence, rows).without_column("se")


def _section(analysis: Analysis, found: AgreementFigures, apa: str | None, place: Place) -> Section:
    whole = agreement_table(found, analysis.confidence)
    known = whole.take(np.flatnonzero(~np.isnan(np.array(whole.columns[1].values, float))).tolist())
    findings = (*undefined(found.reasons), *for_a_paper(apa))
    return Section({"agreement": found, "apa": apa}, findings, (replace(known, place=place),))


def of_codes(analysis: Analysis) -> Section:
    """Their agreement is the whole report."""
    found = agreement_figures(agreement_of(analysis.scores, "nominal", analysis.request.resampling))
    no_marks = np.full(len(analysis.rows), np.nan)
    units = replace(students(analysis), points=no_marks, possible=no_marks)
    if math.isnan(found.percent.estimate):
        return Section({"agreement": found, "students": units}, undefined(found.reasons))
    plain = _section(analysis, found, _sentence_on_codes(found), "summary")
    return Section({**plain.fields, "students": units}, (*plain.findings, _verdict(found)), plain.tables)


def of_marks(analysis: Analysis) -> Section:
    if (marks := analysis.by_marker).has_stations:
        return Section()  # markers at different stations saw different things, and have nothing to agree on
    try:
        agreement = agreement_of(analysis.scores, "interval", analysis.request.resampling)
    except UndefinedError:
        return Section()  # the markers' own section says why
    # Exact agreement means something on a short scale, and nothing for means over criteria.
    is_short_scale = not analysis.scores.markers and agreement.n_categories <= MOST_CATEGORIES
    found = agreement_figures(agreement, exact=is_short_scale)
    return _section(analysis, found, _sentence_on_marks(found, marks.values), "details")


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
