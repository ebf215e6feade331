"""Each scale of a questionnaire, or topic of a test: its verdict, and the tables and sentence for a paper."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.core.dimensions import FEWEST_ITEMS
from alphasheet.findings import Finding, Remedy, Severity
from alphasheet.reading.scores import turned_over
from alphasheet.report.analysis import Analysis
from alphasheet.report.partition import (
    LEAST_GENERAL,
    can_be_divided,
    dimension_columns,
    divided,
    has_wording_factor,
    omega_hierarchical,
    opposed,
    scales,
    several,
    stated_columns,
    total_scales,
    undivided,
)
from alphasheet.report.parts import Column, Section, Table
from alphasheet.report.sections import paper
from alphasheet.report.sections.advice import reversing
from alphasheet.report.sections.headline import grade, reliability
from alphasheet.report.sections.scale_figures import (
    BY_SCALE,
    LONGEST_NAME,
    ScaleFigures,
    correlations,
    for_a_paper,
    heterotrait_ratios,
    scale_figures,
)
from alphasheet.report.waves import waves
from alphasheet.wording import listed, percent, short_names, shortened, shown


def section(analysis: Analysis) -> Section:
    general = {"omega_hierarchical": omega_hierarchical(analysis)}
    if not (figures := scale_figures(analysis)):
        return Section(general, tuple(_wording(analysis)))
    findings = [*_verdict(analysis, figures), *_wording(analysis), *_mixed(analysis), *_blanks(analysis)]
    tables = [_scales_table(analysis, figures)]
    ratios, waiting = None, any(scale.against for scale in figures)
    if len(figures) > 1 and for_a_paper(analysis):
        tables.append(_correlations_table(figures))
    if waiting:
        tables.insert(1, _if_reversed(_scales_table(analysis, _keyed(figures))))
        if len(figures) > 1:
            tables.append(_if_reversed(_correlations_table(_keyed(figures))))
    if len(scales(analysis)) > 1 and for_a_paper(analysis):
        ratios = heterotrait_ratios(analysis)
        tables.append(_htmt_table([scale.name for scale in scales(analysis)], ratios))
    apa = None
    if analysis.scores.kind == "questionnaire" and waiting:
        findings.append(
            Finding("apa", "The sentence for a paper follows once no item runs against its scale.")
        )
    elif paper.is_ready(analysis) and not waves(analysis):  # which have theirs, for each wave
        tables += paper.tables(analysis, figures)
        if apa := paper.sentence(analysis, figures, len(analysis.rows)) or None:
            findings.append(Finding("apa", f"For a paper: {apa}", Severity.ADVICE))
    fields = {"scales": figures, "scale_correlations": correlations(figures), "htmt": ratios, "apa": apa}
    return Section(general | fields, tuple(findings), tuple(tables))


def _keyed(figures: Sequence[ScaleFigures]) -> list[ScaleFigures]:
    return [scale.if_reversed or scale for scale in figures]


def _short(names: Sequence[str], most: int) -> str:
    return listed((shortened(name, LONGEST_NAME) for name in names), most)


def _items(analysis: Analysis, names: Sequence[str], most: int) -> str:
    return listed(short_names(names, analysis.scores.items), most)


def _parts(analysis: Analysis, figures: Sequence[ScaleFigures]) -> str:
    """By name, and by their items where the names do not tell them."""
    if stated_columns(analysis) or all(item.startswith(each.name) for each in figures for item in each.items):
        return _short([scale.name for scale in figures], 8)
    return listed((f"{scale.name} ({_items(analysis, scale.items, 4)})" for scale in figures), 6)


def _verdict(analysis: Analysis, figures: Sequence[ScaleFigures]) -> Iterator[Finding]:
    """Where the whole has a verdict, the headline gives it, and the items' section says what to reverse."""
    parts, general = [scale for scale in figures if not scale.is_total], omega_hierarchical(analysis)
    if several(analysis):
        yield from _apart(analysis, figures, parts)
    elif divided(analysis):
        text = (
            f"The items fall into {len(parts)} related parts: {_parts(analysis, parts)}. Their total stands, "
            f"since most of its variance is what they share (hierarchical omega is {shown(general)}). "
            f"Taken alone, reliability is {_graded(parts)}."
        )
        yield Finding("scales", text, Severity.VERDICT)
    elif analysis.scores.kind == "questionnaire" and len(parts) > 1:
        text = "The scales agree so closely that they measure one thing. Taken alone, reliability is"
        yield Finding("scales", f"{text} {_graded(parts)}.", Severity.VERDICT)


def _apart(
    analysis: Analysis, figures: Sequence[ScaleFigures], parts: Sequence[ScaleFigures]
) -> Iterator[Finding]:
    against = tuple(item for scale in parts for item in scale.against)
    opposite = None if against else _opposite_parts(analysis, parts)
    general = omega_hierarchical(analysis)
    if opposite and general >= LEAST_GENERAL:
        text = (
            f"These items fall into two opposite parts, which cancel in a total: {_parts(analysis, parts)}."
        )
    else:
        things = "different things" if stated_columns(analysis) else f"{len(parts)} different things"
        why = "their total would mix them"
        if general < LEAST_GENERAL:
            why += f" (hierarchical omega is {shown(general)})"
        elif names := opposed(analysis):
            why = f"in a total {_short(names, 4)} would count against the rest"
        text = f"These items measure {things}: {_parts(analysis, parts)}. Score each apart, because {why}."
    yield Finding("dimensions", text, Severity.VERDICT)
    lead = "As scored, reliability is" if against else "Reliability is"
    yield Finding("scales", f"{lead} {_graded(figures)}.", Severity.VERDICT)
    if against:
        yield _reversal(analysis, figures, against)
    elif opposite:
        yield opposite


def _opposite_parts(analysis: Analysis, parts: Sequence[ScaleFigures]) -> Finding | None:
    """Two parts that pull against each other may be one scale, half of it worded negatively."""
    scores = analysis.scores
    if scores.kind != "questionnaire" or len(parts) != 2 or stated_columns(analysis) or scores.reversed:
        return None
    if not (r := correlations(parts)[0, 1]) < 0:
        return None
    larger, smaller = sorted(parts, key=lambda scale: -len(scale.items))
    total = reliability(undivided(turned_over(scores, smaller.items), analysis)).estimate
    text = (
        f"{smaller.name} runs opposite to {larger.name} (they correlate at {shown(r)}), as a wording factor "
        f"does. With it reversed, the total would have a reliability of {shown(total)} and a hierarchical "
        f"omega of {shown(omega_hierarchical(analysis))}."
    )
    remedy = Remedy("If they are one scale, worded both ways", "reverse", smaller.items)
    return Finding("opposite-parts", text, Severity.ADVICE, smaller.items, (remedy,))


def _wording(analysis: Analysis) -> Iterator[Finding]:
    if can_be_divided(analysis) and not divided(analysis) and has_wording_factor(analysis):
        text = (
            "The reversed items form a wording factor, which is common, and no second thing measured. "
            f"Hierarchical omega, which counts it as error, is {shown(omega_hierarchical(analysis))}."
        )
        yield Finding("wording-factor", text, Severity.VERDICT)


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
    for scale in (*scales(analysis), *total_scales(analysis)):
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
    if waves(analysis):
        caption += " Each row of every wave counts here, so quote the figures of each wave."
    title = "Reliability of each topic" if noun == "Topic" else f"{noun}s"
    return Table("scales", title, caption, tuple(columns), "summary" if for_a_paper(analysis) else "details")


def _matrix(key: str, title: str, caption: str, names: Sequence[str], matrix: Floats) -> Table:
    columns = (
        Column(f"scale_{i}", name, values, 2)
        for i, (name, values) in enumerate(zip(names, matrix, strict=True), start=1)
    )
    return Table(key, title, caption, (Column("name", "Scale", names), *columns), heat=True)


def _correlations_table(figures: Sequence[ScaleFigures]) -> Table:
    return _matrix(
        "scale_correlations",
        "Correlations between scales",
        "Pearson's correlation of each two scale scores, over those who have both.",
        [scale.name for scale in figures],
        correlations(figures),
    )


def _htmt_table(names: Sequence[str], ratios: Floats) -> Table:
    caption = (
        "The heterotrait-monotrait ratio estimates how closely two scales would correlate without error. "
        "Below 0.85 they are usually taken to be distinct."
    )
    return _matrix("htmt", "HTMT between scales", caption, names, ratios)


def _if_reversed(table: Table) -> Table:
    return replace(
        table,
        key=f"{table.key}_if_reversed",
        title=f"{table.title}, if reversed",
        caption="What reversing the items that run against their scale would give.",
    )
