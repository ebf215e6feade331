"""Each scale of a questionnaire, or topic of a test: its verdict, and the tables and sentence for a paper."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

import numpy as np

from alphasheet.core.dimensions import FEWEST_ITEMS
from alphasheet.core.interval import Interval
from alphasheet.findings import Finding, Remedy, Severity
from alphasheet.report.analysis import Analysis
from alphasheet.report.partition import dimension_columns, scales, several, stated_columns
from alphasheet.report.parts import Column, Section, Table
from alphasheet.report.sections.advice import reversing
from alphasheet.report.sections.headline import grade
from alphasheet.report.sections.scale_figures import (
    BY_SCALE,
    LONGEST_NAME,
    ScaleFigures,
    correlations,
    for_a_paper,
    scale_figures,
)
from alphasheet.wording import counted, listed, percent, short_names, shortened, shown


def section(analysis: Analysis) -> Section:
    if not (figures := scale_figures(analysis)):
        return Section()
    findings = [*_verdict(analysis, figures), *_mixed(analysis), *_blanks(analysis)]
    tables = [_scales_table(analysis, figures)]
    matrix, waiting = correlations(figures), any(scale.against for scale in figures)
    if len(figures) > 1 and for_a_paper(analysis):
        tables.append(_correlations_table(figures))
    if waiting:
        tables.insert(1, _if_reversed(_scales_table(analysis, _keyed(figures))))
        if len(figures) > 1:
            tables.append(_if_reversed(_correlations_table(_keyed(figures))))
    apa = None
    if analysis.scores.kind == "questionnaire" and waiting:
        findings.append(
            Finding("apa", "The sentence for a paper follows once no item runs against its scale.")
        )
    elif analysis.scores.kind == "questionnaire" and (apa := apa_sentence(analysis, figures)):
        findings.append(Finding("apa", f"For a paper: {apa}"))
    return Section(
        {"scales": figures, "scale_correlations": matrix, "apa": apa}, tuple(findings), tuple(tables)
    )


def _keyed(figures: Sequence[ScaleFigures]) -> list[ScaleFigures]:
    return [scale.if_reversed or scale for scale in figures]


def _short(names: Sequence[str], most: int) -> str:
    return listed((shortened(name, LONGEST_NAME) for name in names), most)


def _items(analysis: Analysis, names: Sequence[str], most: int) -> str:
    return listed(short_names(names, analysis.scores.items), most)


def _verdict(analysis: Analysis, figures: Sequence[ScaleFigures]) -> Iterator[Finding]:
    """Where the whole has a verdict, the headline gives it, and the items' section says what to reverse."""
    if not several(analysis):
        if analysis.scores.kind == "questionnaire" and len(figures) > 1:
            text = "The scales agree so closely that they measure one thing. Taken alone, reliability is"
            yield Finding("scales", f"{text} {_graded(figures)}.", Severity.VERDICT)
        return
    stated = stated_columns(analysis)
    things = "different things" if stated else f"{len(figures)} different things"
    parts = _short([scale.name for scale in figures], 8)
    if not stated and not all(item.startswith(scale.name) for scale in figures for item in scale.items):
        parts = listed((f"{scale.name} ({_items(analysis, scale.items, 4)})" for scale in figures), 6)
    text = f"These items measure {things}: {parts}. Score each apart, because their total would mix them."
    yield Finding("dimensions", text, Severity.VERDICT)
    against = tuple(item for scale in figures for item in scale.against)
    lead = "As scored, reliability is" if against else "Reliability is"
    yield Finding("scales", f"{lead} {_graded(figures)}.", Severity.VERDICT)
    if against:
        yield _reversal(analysis, figures, against)
    elif not stated and len(figures) == 2 and not analysis.scores.reversed:
        yield from _opposites(analysis, figures)


def _opposites(analysis: Analysis, figures: Sequence[ScaleFigures]) -> Iterator[Finding]:
    """Two parts that pull against each other may be one scale, half of it worded negatively."""
    larger, smaller = sorted(figures, key=lambda scale: -len(scale.items))
    if analysis.scores.kind == "questionnaire" and (r := correlations(figures)[0, 1]) < 0:
        text = f"{smaller.name} runs opposite to {larger.name} (they correlate at {shown(r)})."
        remedy = Remedy("If they are one scale, worded both ways", "reverse", smaller.items)
        yield Finding("opposite-parts", text, Severity.ADVICE, smaller.items, (remedy,))


def _graded(figures: Sequence[ScaleFigures]) -> str:
    """From the best down: "good for N (0.81); acceptable for E (0.76) and C (0.73)"."""
    by_grade: dict[str, list[str]] = {}
    for scale in sorted(figures, key=lambda scale: -np.nan_to_num(scale.reliability.estimate, nan=-math.inf)):
        name, value = shortened(scale.name, LONGEST_NAME), scale.reliability.estimate
        word, entry = (
            ("undefined", name) if math.isnan(value) else (grade(value)[0], f"{name} ({shown(value)})")
        )
        by_grade.setdefault(word, []).append(entry)
    return "; ".join(f"{word} for {listed(entries, 5)}" for word, entries in by_grade.items())


def _reversal(analysis: Analysis, figures: Sequence[ScaleFigures], against: tuple[str, ...]) -> Finding:
    changed = _graded([scale.if_reversed for scale in figures if scale.if_reversed])
    run, its, it = ("runs", "its", "it") if len(against) == 1 else ("run", "their", "them")
    step, remedies = reversing(analysis, against)
    text = (
        f"{_items(analysis, against, 30)} {run} against the rest of {its} scale. {step} "
        f"With {it} reversed, reliability would be {changed}."
    )
    return Finding("reversed-wording", text, Severity.ADVICE, against, remedies)


def _mixed(analysis: Analysis) -> Iterator[Finding]:
    """Where the answers divide the items otherwise than the stated scales do."""
    found = dimension_columns(analysis)
    for name, columns in stated_columns(analysis).items():
        shared = [analysis.names(np.intersect1d(columns, group)) for group in found]
        if len(groups := [names for names in shared if len(names) >= FEWEST_ITEMS]) > 1:
            apart = listed((f"({_items(analysis, names, 3)})" for names in groups), 5)
            yield Finding(
                "mixed-scale",
                f"The items of {shortened(name, LONGEST_NAME)} measure {len(groups)} different things: "
                f"{apart}. Consider a scale for each.",
                Severity.ADVICE,
                analysis.names(columns),
            )


def _blanks(analysis: Analysis) -> Iterator[Finding]:
    """Why a scale lacks a figure, each reason once."""
    where: dict[str, list[str]] = {}
    for scale in scales(analysis):
        if scale.analysis is not analysis:
            for reason in dict.fromkeys(problem.text for problem in scale.analysis.problems):
                where.setdefault(reason, []).append(scale.name)
    present = {scale.name for scale in scales(analysis)}
    if absent := [name for name in stated_columns(analysis) if name not in present]:
        where["No reliability, which takes two or more items that vary, linked by people in common."] = absent
    for reason, names in where.items():
        yield Finding("undefined", f"{_short(names, 8)}: {reason}")


def _scales_table(analysis: Analysis, figures: Sequence[ScaleFigures]) -> Table:
    def column(key: str, heading: str, decimals: int | None = 2) -> Column:
        return Column(key.replace(".", "_"), heading, list(map(attrgetter(key), figures)), decimals)

    def with_interval(key: str, heading: str) -> list[Column]:
        return [
            column(f"{key}.estimate", heading),
            column(f"{key}.low", "Low"),
            column(f"{key}.high", "High"),
        ]

    ratings = analysis.scores.kind == "questionnaire"
    noun = "Scale" if ratings else "Topic" if stated_columns(analysis) else "Part"
    columns = [
        column("name", noun, None),
        Column("items", "Items", [len(scale.items) for scale in figures], 0),
        *(column("n", "n", 0), column("mean", "Mean"), column("sd", "SD")),
    ]
    if for_a_paper(analysis):
        columns += with_interval("alpha", "Alpha") + with_interval("omega", "Omega")
        columns += [column(name, entry.title) for name, entry in BY_SCALE.items()]
    else:
        columns += with_interval("reliability", "Reliability")
    score, level = "mean answer" if ratings else "points", percent(analysis.request.resampling.confidence)
    caption = f"Mean and SD are of each {analysis.person}'s {score}; low and high are the {level} interval."
    return Table(
        "scales", f"{noun}s", caption, tuple(columns), "summary" if for_a_paper(analysis) else "details"
    )


def _correlations_table(figures: Sequence[ScaleFigures]) -> Table:
    names = [scale.name for scale in figures]
    columns = (
        Column(f"scale_{i}", shortened(name, LONGEST_NAME), values, 2)
        for i, (name, values) in enumerate(zip(names, correlations(figures), strict=True), start=1)
    )
    return Table(
        "scale_correlations",
        "Correlations between scales",
        "Pearson's correlation of each two scale scores, over those who have both.",
        (Column("name", "Scale", names), *columns),
        heat=True,
    )


def _if_reversed(table: Table) -> Table:
    return replace(
        table,
        key=f"{table.key}_if_reversed",
        title=f"{table.title}, if reversed",
        caption="What reversing the items that run against their scale would give.",
    )


def apa_sentence(analysis: Analysis, figures: Sequence[ScaleFigures]) -> str | None:
    """In the style of the APA's manual: no zero before the point of a figure that cannot pass 1."""

    def bare(figure: float) -> str:
        return shown(figure).replace("0.", ".", abs(figure) < 1).replace("-", "−")

    def stated(symbol: str, result: Interval) -> str:
        span = f", {percent(result.confidence)} CI [{bare(result.low)}, {bare(result.high)}]"
        return f"{symbol} = {bare(result.estimate)}{span if math.isfinite(result.low) else ''}"

    parts = []
    for scale in figures:
        results = (("α", scale.alpha), ("ω", scale.omega))
        if known := [stated(symbol, result) for symbol, result in results if not math.isnan(result.estimate)]:
            name = scale.name if len(figures) > 1 or analysis.scores.scales else "the scale"
            parts.append(f"{', and '.join(known)}, for {name} ({counted(len(scale.items), 'item')})")
    if len(parts) > 1:
        parts[-1] = f"and {parts[-1]}"
    return f"Internal consistency (N = {len(analysis.rows):,}) was {'; '.join(parts)}." if parts else None
