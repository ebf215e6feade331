"""Each wave's own figures, and how well the same people's scores agree from one wave to another."""

import numpy as np

from alphasheet.findings import Finding, Severity
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures.retest import Retest, retest
from alphasheet.report.figures.waves import Waves, waves
from alphasheet.report.parts import Column, Section, Table
from alphasheet.report.phrases import interval_columns
from alphasheet.wording import counted, listed, percent, shortened, shown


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
    if not ((times := waves(analysis)) and (found := retest(analysis))):
        return Section()
    return Section({"retest": found}, (_finding(analysis, times, found),), _tables(analysis, found))
