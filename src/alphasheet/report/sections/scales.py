"""Each scale of a questionnaire, or topic of a test: its verdict and its figures."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.core.dimensions import FEWEST_ITEMS
from alphasheet.findings import Finding, Remedy, Severity
from alphasheet.reading.scores import turned_over
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures.headline import reliability, verdict_words
from alphasheet.report.figures.partition import (
    LEAST_GENERAL,
    can_be_divided,
    dimension_columns,
    has_distinct_scales,
    has_wording_factor,
    multidimensional,
    omega_hierarchical,
    opposed,
    questionnaire_scales,
    scales,
    stated_columns,
)
from alphasheet.report.figures.scales import (
    BY_SCALE,
    ScaleFigures,
    heterotrait_ratios,
    reports_each_scale,
    scale_correlations,
    scale_figures,
)
from alphasheet.report.figures.waves import waves
from alphasheet.report.parts import Column, Place, Section, Table
from alphasheet.report.phrases import WHICH_END, interval_columns, reversing
from alphasheet.wording import listed, percent, short_names, shortened, shown


def section(analysis: Analysis) -> Section:
    general = {"omega_hierarchical": omega_hierarchical(analysis)}
    if not (figures := scale_figures(analysis)):
        return Section(general, tuple(_wording(analysis)))
    findings = [*_verdict(analysis, figures), *_wording(analysis), *_mixed(analysis), *_why_blank(analysis)]
    tables = [_scales_table(analysis, figures)]
    ratios, awaits_reversing = None, any(scale.against for scale in figures)
    if len(figures) > 1 and reports_each_scale(analysis):
        tables.append(_correlations_table(figures))
    if awaits_reversing:
        tables.insert(1, _if_reversed(_scales_table(analysis, _aligned(figures))))
        if len(figures) > 1:
            tables.append(_if_reversed(_correlations_table(_aligned(figures))))
    if len(scales(analysis)) > 1 and reports_each_scale(analysis):
        ratios = heterotrait_ratios(analysis)
        tables.append(_htmt_table([scale.name for scale in scales(analysis)], ratios))
    fields = {"scales": figures, "scale_correlations": scale_correlations(figures), "htmt": ratios}
    return Section(general | fields, tuple(findings), tuple(tables))


def _aligned(figures: Sequence[ScaleFigures]) -> list[ScaleFigures]:
    return [scale.if_reversed or scale for scale in figures]


def _short(names: Sequence[str], most: int) -> str:
    return listed((shortened(name) for name in names), most)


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
    if multidimensional(analysis):
        yield from _separate_verdicts(analysis, figures, parts)
    elif has_distinct_scales(analysis):
        text = (
            f"The items fall into {len(parts)} related parts: {_parts(analysis, parts)}. Their total stands, "
            f"since most of its variance is what they share (hierarchical omega is {shown(general)}). "
            f"Taken alone, reliability is {_verdicts(parts)}."
        )
        yield Finding("scales", text, Severity.VERDICT)
    elif len(questionnaire_scales(analysis)) > 1:
        text = "The scales agree so closely that they measure one thing. Taken alone, reliability is"
        yield Finding("scales", f"{text} {_verdicts(parts)}.", Severity.VERDICT)


def _separate_verdicts(
    analysis: Analysis, figures: Sequence[ScaleFigures], parts: Sequence[ScaleFigures]
) -> Iterator[Finding]:
    against = tuple(item for scale in parts for item in scale.against)
    opposite = None if against else _opposite_parts(analysis, parts)
    general = omega_hierarchical(analysis)
    if opposite and len(parts) == 2 and general >= LEAST_GENERAL:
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
    yield Finding("scales", f"{lead} {_verdicts(figures)}.", Severity.VERDICT)
    if against:
        yield _reversal(analysis, figures, against)
    elif opposite:
        yield opposite


def _opposite_parts(analysis: Analysis, parts: Sequence[ScaleFigures]) -> Finding | None:
    """Parts that pull against the rest may be the same scale, worded negatively."""
    scores = analysis.scores
    if not questionnaire_scales(analysis) or stated_columns(analysis) or scores.reversed:
        return None
    against = [scale for scale in parts if scale.name in opposed(analysis)]
    if len(parts) == 2:  # too few to show a general factor, so their correlation decides
        smaller = min(reversed(parts), key=lambda scale: len(scale.items))
        against = [smaller] if scale_correlations(parts)[0, 1] < 0 else []
    if not against:
        return None
    items = tuple(item for scale in against for item in scale.items)
    total = reliability(analysis.as_scale(turned_over(scores, items))).estimate
    runs, it = ("runs", "it") if len(against) == 1 else ("run", "them")
    text = (
        f"{_short([scale.name for scale in against], 4)} {runs} opposite to the rest, as a wording factor "
        f"does. With {it} reversed, the total would have a reliability of {shown(total)} and a hierarchical "
        f"omega of {shown(omega_hierarchical(analysis))}."
    )
    remedy = Remedy("If they are one scale, worded both ways", "reverse", items)
    return Finding("opposite-parts", f"{text} {WHICH_END}", Severity.ADVICE, items, (remedy,))


def _wording(analysis: Analysis) -> Iterator[Finding]:
    if can_be_divided(analysis) and not has_distinct_scales(analysis) and has_wording_factor(analysis):
        text = (
            "The reversed items form a wording factor, which is common, and no second thing measured. "
            f"Hierarchical omega, which counts it as error, is {shown(omega_hierarchical(analysis))}."
        )
        yield Finding("wording-factor", text, Severity.VERDICT)


def _verdicts(figures: Sequence[ScaleFigures]) -> str:
    """From the best down: "good for N (0.81); acceptable for E (0.76) and C (0.73)"."""
    by_word: dict[str, list[str]] = {}
    for scale in sorted(figures, key=lambda scale: -np.nan_to_num(scale.reliability.estimate, nan=-math.inf)):
        name, value = shortened(scale.name), scale.reliability.estimate
        word, entry = (
            ("undefined", name)
            if math.isnan(value)
            else (verdict_words(value)[0], f"{name} ({shown(value)})")
        )
        by_word.setdefault(word, []).append(entry)
    text = "; ".join(f"{word} for {listed(entries, 5)}" for word, entries in by_word.items())
    if names := [scale.name for scale in figures if scale.has_blanks and _differs_from_alpha(scale)]:
        text += f". Unlike alpha, the figure for {_short(names, 5)} allows for blank answers"
    return text


def _differs_from_alpha(scale: ScaleFigures) -> bool:
    both = scale.reliability.estimate, scale.alpha.estimate
    return not np.isnan(both).any() and shown(both[0]) != shown(both[1])


def _reversal(analysis: Analysis, figures: Sequence[ScaleFigures], against: tuple[str, ...]) -> Finding:
    changed = _verdicts([scale.if_reversed for scale in figures if scale.if_reversed])
    run, its, it = ("runs", "its", "it") if len(against) == 1 else ("run", "their", "them")
    step, remedies = reversing(analysis, against)
    text = (
        f"{_items(analysis, against, 30)} {run} against the rest of {its} scale. "
        f"With {it} reversed, reliability would be {changed}. {step}"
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
                f"The items of {shortened(name)} measure {len(groups)} different things: "
                f"{apart}. Consider a scale for each.",
                Severity.ADVICE,
                analysis.names(columns),
            )


def _why_blank(analysis: Analysis) -> Iterator[Finding]:
    """Why a scale lacks a figure, each reason once."""
    where: dict[str, list[str]] = {}
    for figures in scale_figures(analysis):
        for reason in figures.reasons:
            where.setdefault(reason, []).append(figures.name)
    present = {scale.name for scale in scales(analysis)}
    if absent := [name for name in stated_columns(analysis) if name not in present]:
        where["No reliability, which takes two or more items that vary, linked by people in common."] = absent
    for reason, names in where.items():
        is_the_whole = scales(analysis)[0].analysis is analysis
        yield Finding("undefined", reason if is_the_whole else f"{_short(names, 8)}: {reason}")


def _scales_table(analysis: Analysis, figures: Sequence[ScaleFigures]) -> Table:
    noun = analysis.kind.stated_scale if stated_columns(analysis) else analysis.kind.found_scale
    columns = [
        Column.of(figures, "name", noun),
        Column("items", "Items", [len(scale.items) for scale in figures], 0),
        Column.of(figures, "n", "n", 0),
        Column.of(figures, "mean", "Mean", 2),
        Column.of(figures, "sd", "SD", 2),
    ]
    if reports_each_scale(analysis):
        columns += interval_columns("alpha", "Alpha", [scale.alpha for scale in figures])
        columns += interval_columns("omega", "Omega", [scale.omega for scale in figures])
        columns += [Column.of(figures, name, entry.title, 2) for name, entry in BY_SCALE.items()]
    else:
        columns += interval_columns("reliability", "Reliability", [scale.reliability for scale in figures])
    caption = (
        f"Mean and SD are of each {analysis.person}'s {analysis.kind.scale_score}; low and high are the "
        f"{percent(analysis.confidence)} interval."
    )
    if waves(analysis):
        caption += " Each row of every wave counts here, so quote the figures of each wave."
    title = "Reliability of each topic" if noun == "Topic" else f"{noun}s"
    place: Place = "summary" if reports_each_scale(analysis) else "details"
    return Table("scales", title, caption, tuple(columns), place, row_keys=[scale.name for scale in figures])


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
        scale_correlations(figures),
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
        caption="What reversing the items that run against their scale would give. Where your scoring key "
        "reverses the other items instead, that scale is upside down here.",
    )
