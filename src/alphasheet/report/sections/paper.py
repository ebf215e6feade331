"""A questionnaire's tables and sentence for a paper."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from alphasheet.findings import Finding
from alphasheet.report.analysis import Analysis
from alphasheet.report.apa import bare, for_a_paper, limits, stated
from alphasheet.report.figures.partition import dimension_names, dimensions, omega_hierarchical
from alphasheet.report.figures.retest import Retest, figures_by_wave, retest
from alphasheet.report.figures.scales import ScaleFigures, scale_figures
from alphasheet.report.figures.waves import waves
from alphasheet.report.parts import Column, Section, Table
from alphasheet.wording import counted, listed, percent, short_names


def section(analysis: Analysis) -> Section:
    figures = list(scale_figures(analysis))
    if any(scale.against for scale in figures):
        text = "The sentence for a paper follows once no item runs against its scale."
        return Section(findings=(Finding("apa", text),))
    if (times := waves(analysis)) and (again := retest(analysis)):
        figures, sentences = [], []
        for number, each in enumerate(figures_by_wave(analysis).values()):
            wave, n = times.by.called(number), len(times.by.members(number))
            figures += (replace(scale, name=f"{scale.name}, {wave}") for scale in each.values())
            sentences.append(_sentence(analysis, list(each.values()), n, f" at {wave}"))
        sentence = " ".join(filter(None, (*sentences, _on_retest(again))))
    else:
        sentence = _sentence(analysis, figures, len(analysis.rows))
    tables = _reliability(analysis, figures), _fit(figures), _loadings(analysis, figures)
    return Section({"apa": sentence or None}, for_a_paper(sentence), tables)


def _on_retest(found: Retest) -> str:
    iccs = "; ".join(
        f"{stated('ICC(2,1)', each.icc)}, for {each.name if len(found.scales) > 1 else 'the scale'} "
        f"(n = {each.n_repeated:,})"
        for each in found.scales
        if not math.isnan(each.icc.estimate)
    )
    return f"Test-retest reliability (two-way random effects, absolute agreement) was {iccs}." if iccs else ""


def _sentence(analysis: Analysis, figures: Sequence[ScaleFigures], n: int, when: str = "") -> str:
    parts = []
    for scale in figures:
        results = (("α", scale.alpha), ("ω", scale.omega))
        if known := [stated(symbol, result) for symbol, result in results if not math.isnan(result.estimate)]:
            name = scale.name if len(figures) > 1 or analysis.scores.scales else "the scale"
            parts.append(f"{', and '.join(known)}, for {name} ({counted(len(scale.items), 'item')})")
    if not parts:
        return ""
    if len(parts) > 1:
        parts[-1] = f"and {parts[-1]}"
    text = f"Internal consistency{when} (N = {n:,}) was {'; '.join(parts)}."
    whole = any(scale.is_total and len(scale.items) >= len(analysis.used) for scale in figures)
    if whole and not when and (general := bare(omega_hierarchical(analysis))):
        text += f" Hierarchical omega for the total was {general}."
    return text


def _figures(key: str, heading: str, values: Iterable[float], decimals: int = 2) -> Column:
    return Column(key, heading, [bare(value, decimals) for value in values], decimals)


def _reliability(analysis: Analysis, figures: Sequence[ScaleFigures]) -> Table:
    level = percent(analysis.confidence)

    def with_limits(key: str, symbol: str) -> Column:
        results = (getattr(scale, key) for scale in figures)
        cells = [f"{bare(each.estimate)} {limits(each)}".strip() for each in results]
        return Column(key, f"{symbol} [{level} CI]", cells, 2)

    return Table(
        "apa_scales",
        "For a paper: Descriptive Statistics and Reliability",
        "Note. M and SD are of each respondent's mean answer. α = Cronbach's alpha; ω = McDonald's omega; "
        "CI = confidence interval.",
        (
            Column.of(figures, "name", "Scale"),
            Column("items", "Items", [len(scale.items) for scale in figures], 0),
            Column.of(figures, "n", "n", 0),
            Column.of(figures, "mean", "M", 2),
            Column.of(figures, "sd", "SD", 2),
            with_limits("alpha", "α"),
            with_limits("omega", "ω"),
        ),
        is_apa=True,
    )


def _fit(figures: Sequence[ScaleFigures]) -> Table:
    known = [scale for scale in figures if not math.isnan(scale.ave)]
    return Table(
        "apa_fit",
        "For a paper: Fit of One Factor to Each Scale",
        "Note. Maximum likelihood, on all answers given. CFI = comparative fit index; RMSEA = root mean "
        "square error of approximation; SRMR = standardized root mean square residual; AVE = average "
        "variance extracted.",
        (
            Column.of(known, "name", "Scale"),
            Column("chi_square", "χ²", [scale.fit.chi_square for scale in known], 2),
            Column("df", "df", [scale.fit.df for scale in known], 0),
            *(
                _figures(key, key.upper(), (getattr(scale.fit, key) for scale in known), 3)
                for key in ("cfi", "rmsea", "srmr")
            ),
            _figures("ave", "AVE", (scale.ave for scale in known)),
        ),
        is_apa=True,
    )


def _loadings(analysis: Analysis, figures: Sequence[ScaleFigures]) -> Table:
    parts = [scale for scale in figures if not scale.is_total] or figures
    rows = [(item, scale.name, loading) for scale in parts for item, loading in scale.loadings.items()]
    turned = [item for item in analysis.scores.items if item in analysis.scores.reversed]
    columns = [
        Column("name", "Item", [f"{item} (R)" if item in turned else item for item, _, _ in rows]),
        Column("scale", "Scale", [scale for _, scale, _ in rows]),
        _figures("loading", "Loading", (loading for _, _, loading in rows)),
    ]
    note = "Note. A loading is standardized, from one factor fitted to the item's own scale."
    if len(names := dimension_names(analysis)) > 1:
        pattern = dict(zip(analysis.names(analysis.used), dimensions(analysis).loadings, strict=True))
        blank = np.full(len(names), np.nan)
        columns += [
            _figures(f"factor_{f}", f"Factor {f + 1}", (pattern.get(item, blank)[f] for item, _, _ in rows))
            for f in range(len(names))
        ]
        note += " The factors are of all the items, by minimum residuals with a promax rotation."
    if turned:
        note += f" (R) = reverse-scored: {listed(short_names(turned, analysis.scores.items), len(turned))}."
    return Table("apa_loadings", "For a paper: Factor Loadings", note, tuple(columns), is_apa=True)
