"""Each wave's own figures, and how well the same people's scores agree from one wave to another."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.core.icc import intraclass
from alphasheet.core.interval import Interval
from alphasheet.errors import UndefinedError
from alphasheet.findings import Finding, Severity
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.partition import Scale, scales, total_scales, undivided
from alphasheet.report.parts import Column, Section, Table
from alphasheet.report.sections import paper
from alphasheet.report.sections.scale_figures import (
    LONGEST_NAME,
    ScaleFigures,
    figures_of,
    for_a_paper,
    scale_scores,
)
from alphasheet.report.waves import Waves, of_wave, waves
from alphasheet.wording import counted, listed, percent, shortened, shown


@dataclass(frozen=True)
class Wave:
    name: str
    n: int
    reliability: Interval


@dataclass(frozen=True)
class Stability:
    """Of one scale, or of a test's total."""

    name: str
    waves: tuple[Wave, ...]
    n_repeated: int  # who have a score in two waves or more
    icc: Interval  # ICC(2,1), in which a change of the mean counts as disagreement
    consistency: Interval  # ICC(3,1), in which it does not


@dataclass(frozen=True)
class Retest:
    by: str
    n_people: int
    scales: tuple[Stability, ...]


def _scales(analysis: Analysis) -> Sequence[Scale]:
    if for_a_paper(analysis) and scales(analysis):
        return (*scales(analysis), *total_scales(analysis))
    return (Scale("Total", np.arange(len(analysis.scores.items)), analysis),)


@once
def _by_wave(analysis: Analysis) -> dict[str, dict[str, ScaleFigures]]:
    """By wave and scale. The scales are those of all the rows together."""
    found: dict[str, dict[str, ScaleFigures]] = {}
    if times := waves(analysis):
        for number, name in enumerate(times.by.names):
            found[name] = {}
            for scale in _scales(analysis):
                with suppress(UndefinedError):
                    own = undivided(of_wave(scale.analysis, times.by, number), analysis)
                    if not own.parts:
                        found[name][scale.name] = figures_of(analysis, scale, own)
    return found


def _iccs(table: Floats, confidence: float) -> tuple[Interval, Interval]:
    try:
        found = intraclass(table, confidence)
    except UndefinedError:
        return Interval(), Interval()
    return found["2,1"], found["3,1"]


def _stability(analysis: Analysis, times: Waves, scale: Scale) -> Stability:
    table = times.side_by_side(scale_scores(scale.analysis))
    own = ((name, each.get(scale.name)) for name, each in _by_wave(analysis).items())
    repeated = table[np.count_nonzero(~np.isnan(table), axis=1) > 1]
    return Stability(
        scale.name,
        tuple(Wave(name, each.n, each.reliability) for name, each in own if each),
        len(repeated),
        *_iccs(repeated, analysis.request.resampling.confidence),
    )


def _sentence(analysis: Analysis, times: Waves, found: Retest) -> Iterator[str]:
    for number, each in enumerate(_by_wave(analysis).values()):
        n = int(np.count_nonzero(times.by.groups == number))
        yield paper.sentence(analysis, list(each.values()), n, f" at {times.by.called(number)}")
    iccs = [
        f"{paper.stated('ICC(2,1)', each.icc)}, for {each.name if len(found.scales) > 1 else 'the scale'} "
        f"(n = {each.n_repeated:,})"
        for each in found.scales
        if not math.isnan(each.icc.estimate)
    ]
    if iccs:
        yield f"Test-retest reliability (two-way random effects, absolute agreement) was {'; '.join(iccs)}."


def _finding(analysis: Analysis, times: Waves, found: Retest) -> Finding:
    sizes = (f"{n:,} in {times.by.called(g)}" for g, n in enumerate(np.bincount(times.by.groups).tolist()))
    text = f"These rows are {counted(found.n_people, analysis.person)} at several times: {listed(sizes, 4)}."
    (first, *others) = found.scales
    if others:
        iccs = (
            f"{shown(each.icc.estimate)} for {shortened(each.name, LONGEST_NAME)}" for each in found.scales
        )
        text += f" Test-retest reliability, as ICC(2,1), is {listed(iccs)}."
    else:
        within = listed((shown(each.reliability.estimate) for each in first.waves), 4)
        text += (
            f" Reliability within them is {within}."
            f" Test-retest reliability, as ICC(2,1), is {shown(first.icc.estimate)} for the "
            f"{first.n_repeated:,} who came again."
        )
    return Finding("retest", text, Severity.VERDICT)


def _with_limits(key: str, heading: str, results: Sequence[Interval]) -> list[Column]:
    parts = {"estimate": heading, "low": "Low", "high": "High"}
    return [
        Column(f"{key}_{p}", title, [getattr(each, p) for each in results], 2) for p, title in parts.items()
    ]


def _tables(analysis: Analysis, found: Retest) -> tuple[Table, Table]:
    rows = [(each.name, wave) for each in found.scales for wave in each.waves]
    level = f"Low and high are the {percent(analysis.request.resampling.confidence)} interval."
    by_wave = (
        Column("scale", "Scale", [name for name, _ in rows]),
        Column("wave", found.by, [wave.name for _, wave in rows]),
        Column("n", "n", [wave.n for _, wave in rows], 0),
        *_with_limits("reliability", "Reliability", [wave.reliability for _, wave in rows]),
    )
    across = (
        Column("scale", "Scale", [each.name for each in found.scales]),
        Column("n", "n", [each.n_repeated for each in found.scales], 0),
        *_with_limits("icc", "ICC(2,1)", [each.icc for each in found.scales]),
        *_with_limits("consistency", "ICC(3,1)", [each.consistency for each in found.scales]),
    )
    caption = f"ICC(2,1) counts a change of the mean as disagreement, and ICC(3,1) does not. {level}"
    return Table("waves", "Each wave", level, by_wave), Table("retest", "Test-retest", caption, across)


def section(analysis: Analysis) -> Section:
    if not (times := waves(analysis)):
        return Section()
    stabilities = tuple(_stability(analysis, times, scale) for scale in _scales(analysis))
    found = Retest(times.by.column.name, times.n_people, stabilities)
    fields: dict[str, object] = {"retest": found}
    findings, tables = [_finding(analysis, times, found)], [*_tables(analysis, found)]
    if paper.is_ready(analysis):
        fields["apa"] = apa = " ".join(filter(None, _sentence(analysis, times, found)))
        findings.append(Finding("apa", f"For a paper: {apa}", Severity.ADVICE))
        by_wave = [
            replace(scale, name=f"{scale.name}, {times.by.called(number)}")
            for number, each in enumerate(_by_wave(analysis).values())
            for scale in each.values()
        ]
        tables += paper.tables(analysis, by_wave)
    return Section(fields, tuple(findings), tuple(tables))
