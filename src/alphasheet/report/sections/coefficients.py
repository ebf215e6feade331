"""The headline beside the named coefficients."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from alphasheet.core.coefficients import COEFFICIENTS, Coefficient
from alphasheet.core.estimates import ItemResponseEstimates
from alphasheet.core.interval import Interval
from alphasheet.findings import Finding, Severity
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures import measured
from alphasheet.report.figures.coefficients import coefficients, is_approximated
from alphasheet.report.figures.design import FEW_PER_PAIR, design
from alphasheet.report.figures.headline import METHOD_NAMES, mean_and_error, reliability, verdict
from alphasheet.report.parts import Section
from alphasheet.report.phrases import Figure, figures_table, undefined
from alphasheet.wording import counted, listed, shown

_OF_THE_PAPERS = ("sparse_alpha", "eigen_ratio")
_OTHER_RELIABILITIES = ("cronbach_alpha", "ml_alpha", "omega", "reliability_as_taken")
_LAST_DIGIT = 0.01


def _meaning(analysis: Analysis, coefficient: Coefficient) -> str:
    """With why the figure is not the one that its formula gives for the same cells."""
    scores, reasons = analysis.scores, []
    if scores.skipped is not None and scores.skipped.any():
        reasons.append("counts blanks as 0")
    if scores.reversed:
        reasons.append(f"has {counted(len(scores.reversed), 'item')} reversed")
    if scores.changes or scores.credited:
        reasons.append("is after rescoring")
    if coefficient.follows_model and analysis.best is not analysis.observed:
        reasons.append("is from a model, as stronger and weaker students had different items")
    if not reasons:
        return coefficient.meaning
    return f"{coefficient.meaning}. Unlike {coefficient.formula}, it {listed(reasons)}"


def _figures(analysis: Analysis) -> dict[str, Figure]:
    """In the order of the RELIABILITY formula, whose rows keep their places."""
    result, (mean, error), source = reliability(analysis), mean_and_error(analysis), "Undefined here"
    if not math.isnan(result.estimate):
        role = "The figure to quote" if verdict(analysis) else "Not one to quote"
        source = f"{role} ({METHOD_NAMES[measured.measurement(analysis).method]})"
    figures = {"reliability": Figure("Reliability", result, source)}
    for name, value in coefficients(analysis)[0].items():
        each = COEFFICIENTS[name]
        figures[name] = Figure(
            each.title, value if each.resampled else Interval(value), _meaning(analysis, each)
        )
    correlation = Interval(analysis.best.mean_correlation)
    as_taken = f"The same, at {analysis.mean_answered:.3g} items each"
    return figures | {
        "mean_correlation": Figure("Mean correlation", correlation, "How well two items agree"),
        "reliability_as_taken": Figure("Reliability as taken", Interval(result.estimate), as_taken),
        "mean_total": Figure("Mean total", Interval(mean), "Over all items, in points"),
        "sem": Figure("Error of measurement", Interval(error), "Typical error of a total over all items"),
    }


def _repeats(figures: Mapping[str, Figure]) -> Iterator[int]:
    """The rows of the reliabilities that are the same as the headline, or as another one above them."""
    above = [figures["reliability"].result.estimate]
    for row, (name, figure) in enumerate(figures.items()):
        if name in _OTHER_RELIABILITIES:
            if any(abs(figure.result.estimate - each) <= _LAST_DIGIT for each in above):
                yield row
            else:
                above.append(figure.result.estimate)


def section(analysis: Analysis) -> Section:
    (values, reasons), figures = coefficients(analysis), _figures(analysis)
    fields = values | {"mean_correlation": analysis.best.mean_correlation}
    whole = replace(
        figures_table("figures", "Figures", analysis.confidence, list(figures.values())),
        row_keys=list(figures),
        repeats=frozenset(_repeats(figures)),
        highlights={(0, None): "key"} if verdict(analysis) else {},
    )
    if analysis.scores.markers:  # the coefficients take each criterion for a marker, so they get no attention
        return Section(fields, tables=(whole,))
    excerpt = whole.take([whole.row_keys.index(name) for name in _OF_THE_PAPERS]).without_column("se")
    excerpt = replace(
        excerpt, key="coefficients", title="Coefficients", place="summary", excerpt_of="figures"
    )
    return Section(fields, (*_notes(analysis, values), *undefined(reasons)), (whole, excerpt))


def _notes(analysis: Analysis, values: Mapping[str, Any]) -> Iterator[Finding]:
    observed = analysis.observed
    if analysis.best is not observed:
        alpha = values["sparse_alpha"].estimate
        text = (
            f"Stronger and weaker {analysis.person}s had different items. That distorts the sparse alpha"
            f"{'' if math.isnan(alpha) else f' ({shown(alpha)} here)'}, so the correlations and the item "
            "figures come from a model."
        )
        yield Finding("adaptive", text)
    elif observed.adaptive:
        text = "This test looks adaptive, so its pairwise figures are too low, and no model fits it."
        yield Finding("undefined", text)
    if is_approximated(analysis):
        which = "the sparse alpha" + (" and the eigen ratio" if analysis.best is observed else "")
        text = f"Resampling this table is slow, so each row's influence gives the interval of {which}."
        yield Finding("interval-approximated", text, Severity.DETAIL)
    if 0 < (refits := values["eigen_ratio"].n_resamples) < analysis.request.resampling.n_resamples:
        text = f"The eigen ratio's interval is from {refits} resamples, since the model is fitted to each."
        yield Finding("interval-refitted", text, Severity.DETAIL)
    if (per_pair := design(analysis).median_per_pair) < min(FEW_PER_PAIR, len(analysis.rows) / 2):
        text = (
            f"Most pairs of {analysis.kind.column}s share only {per_pair} {analysis.person}s or so. That "
            "biases the sparse alpha and the eigen ratio, and leaves too few to trust their intervals."
        )
        yield Finding("coefficients-thin", text, Severity.DETAIL)
    is_one_factor = not isinstance(analysis.best, ItemResponseEstimates) and not math.isnan(values["omega"])
    if is_one_factor and observed.fit.without_error.any():
        names = analysis.names(observed.sample.items[observed.fit.without_error])
        text = (
            f"The one-factor model finds no error at all in {listed(names)} (a uniqueness at zero). That "
            "happens with few students or with items that repeat each other, so take omega and the ML alpha "
            "with care."
        )
        yield Finding("zero-uniqueness", text, items=names)
