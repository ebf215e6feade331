"""Each wave's own figures, and how well the same people's scores agree from one wave to another."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from alphasheet.findings import Finding, Severity
from alphasheet.report import apa
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures.retest import Retest, figures_by_wave, retest
from alphasheet.report.figures.waves import Waves, waves
from alphasheet.report.parts import Column, Section, Table
from alphasheet.report.phrases import interval_columns
from alphasheet.wording import counted, listed, percent, shortened, shown


def _sentence(analysis: Analysis, times: Waves, found: Retest) -> Iterator[str]:
    for number, each in enumerate(figures_by_wave(analysis).values()):
        n = int(np.count_nonzero(times.by.groups == number))
        yield apa.sentence(analysis, list(each.values()), n, f" at {times.by.called(number)}")
    iccs = [
        f"{apa.stated('ICC(2,1)', each.icc)}, for {each.name if len(found.scales) > 1 else 'the scale'} "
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
        iccs = (f"{shown(each.icc.estimate)} for {shortened(each.name)}" for each in found.scales)
        text += f" Test-retest reliability, as ICC(2,1), is {listed(iccs)}."
    else:
        within = listed((shown(each.reliability.estimate) for each in first.waves), 4)
        text += (
            f" Reliability within them is {within}."
            f" Test-retest reliability, as ICC(2,1), is {shown(first.icc.estimate)} for the "
            f"{first.n_repeated:,} who came again."
        )
    return Finding("retest", text, Severity.VERDICT)


def _tables(analysis: Analysis, found: Retest) -> tuple[Table, Table]:
    rows = [(each.name, wave) for each in found.scales for wave in each.waves]
    level = f"Low and high are the {percent(analysis.confidence)} interval."
    by_wave = (
        Column("scale", "Scale", [name for name, _ in rows]),
        Column("wave", found.by, [wave.name for _, wave in rows]),
        Column("n", "n", [wave.n for _, wave in rows], 0),
        *interval_columns("reliability", "Reliability", [wave.reliability for _, wave in rows]),
    )
    across = (
        Column("scale", "Scale", [each.name for each in found.scales]),
        Column("n", "n", [each.n_repeated for each in found.scales], 0),
        *interval_columns("icc", "ICC(2,1)", [each.icc for each in found.scales]),
        *interval_columns("consistency", "ICC(3,1)", [each.consistency for each in found.scales]),
    )
    caption = f"ICC(2,1) counts a change of the mean as disagreement, and ICC(3,1) does not. {level}"
    return Table("waves", "Each wave", level, by_wave), Table("retest", "Test-retest", caption, across)


def section(analysis: Analysis) -> Section:
    if not (times := waves(analysis)):
        return Section()
    found = retest(analysis, times)
    fields: dict[str, object] = {"retest": found}
    findings, tables = [_finding(analysis, times, found)], [*_tables(analysis, found)]
    if apa.is_ready(analysis):
        fields["apa"] = sentence = " ".join(filter(None, _sentence(analysis, times, found)))
        findings += apa.for_a_paper(sentence)
        by_wave = [
            replace(scale, name=f"{scale.name}, {times.by.called(number)}")
            for number, each in enumerate(figures_by_wave(analysis).values())
            for scale in each.values()
        ]
        tables += apa.tables(analysis, by_wave)
    return Section(fields, tuple(findings), tuple(tables))
