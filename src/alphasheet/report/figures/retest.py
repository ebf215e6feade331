"""Each wave's own figures, and how well the same people's scores agree from one wave to another."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.core.icc import intraclass
from alphasheet.core.interval import Interval
from alphasheet.errors import UndefinedError
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.figures.partition import Scale, scales, total_scales
from alphasheet.report.figures.scales import ScaleFigures, figures_of, reports_each_scale, scale_scores
from alphasheet.report.figures.waves import Waves, of_wave, waves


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
    if reports_each_scale(analysis) and scales(analysis):
        return (*scales(analysis), *total_scales(analysis))
    return (Scale("Total", np.arange(len(analysis.scores.items)), analysis),)


@once
def figures_by_wave(analysis: Analysis) -> dict[str, dict[str, ScaleFigures]]:
    """By wave and scale. The scales are those of all the rows together."""
    found: dict[str, dict[str, ScaleFigures]] = {}
    if times := waves(analysis):
        for number, name in enumerate(times.by.names):
            found[name] = {}
            for scale in _scales(analysis):
                with suppress(UndefinedError):
                    own = analysis.as_scale(of_wave(scale.analysis, times.by, number))
                    if not own.unlinked:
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
    own = ((name, each.get(scale.name)) for name, each in figures_by_wave(analysis).items())
    repeated = table[np.count_nonzero(~np.isnan(table), axis=1) > 1]
    return Stability(
        scale.name,
        tuple(Wave(name, each.n, each.reliability) for name, each in own if each),
        len(repeated),
        *_iccs(repeated, analysis.confidence),
    )


@once
def retest(analysis: Analysis) -> Retest | None:
    if not (times := waves(analysis)):
        return None
    stabilities = tuple(_stability(analysis, times, scale) for scale in _scales(analysis))
    return Retest(times.by.column.name, times.n_people, stabilities)
