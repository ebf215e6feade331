"""Which of a report's figures the formulas can give: those for which they have the same inputs.

A formula sees the scores and little else. The report may also know the maxima, the answer key, who was absent
or which items belong together.
"""

from collections.abc import Callable
from functools import cache

from alphasheet.errors import UndefinedError
from alphasheet.findings import Severity
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures import measured
from alphasheet.report.figures.flags import SUSPECT, flags, summed_sets
from alphasheet.report.figures.inflation import inflation
from alphasheet.report.figures.marks import luck
from alphasheet.report.figures.partition import (
    has_distinct_scales,
    questionnaire_scales,
    scales,
    total_scales,
)
from alphasheet.report.figures.topics import untaught
from alphasheet.report.figures.waves import waves
from alphasheet.report.render.json import plain

_DECIMALS = 9  # a score that is reversed twice may come back a last digit off

Input = Callable[[Analysis], object]


def _scores(analysis: Analysis) -> object:
    return analysis.scores.values.round(_DECIMALS), analysis.scores.categories, analysis.used


def _kind(analysis: Analysis) -> object:
    return analysis.scores.kind


def _sum_or_mean(analysis: Analysis) -> object:
    return type(measured.scoring(analysis))


def _skipped(analysis: Analysis) -> object:
    return analysis.scores.skipped


def _unexplained(analysis: Analysis) -> object:
    return analysis.scores.unexplained


def _ends(analysis: Analysis) -> object:
    return analysis.floors, analysis.maxima, measured.maxima(analysis), measured.bonus(analysis)


def _stated_maxima(analysis: Analysis) -> object:
    """A formula takes an item's best score for its maximum, and a correction may change that score."""
    maxima = analysis.scores.maxima
    return None if maxima is None or (maxima == 1).all() else maxima


def _reading_faults(analysis: Analysis) -> object:
    """About the reading. A formula may suspect a score that the file's maxima show to be sound."""
    return sorted(each.code for each in analysis.scores.findings if each.severity <= Severity.FAULT)


def _sets(analysis: Analysis) -> object:
    return [(each.columns, _scores(each.aligned)) for each in summed_sets(analysis)]


def _inputs_of_measurement(analysis: Analysis, needs_ends: Callable[[Analysis], bool]) -> object:
    """Whose marks count, on which questions, and by what method. The ends of the scale matter to a model."""
    try:
        found = measured.measurement(analysis)
        ends = (found.paper.lowest, found.paper.highest) if needs_ends(analysis) else None
        counted = measured.rows(analysis), measured.columns(analysis), measured.question_parts(analysis)
        return counted, found.markers, bool(analysis.scores.markers), found.method, ends
    except UndefinedError:
        return None


def _inputs_of_method(analysis: Analysis) -> object:
    wholes = analysis, *(each.aligned for each in summed_sets(analysis))
    return [_inputs_of_measurement(each, _is_modelled) for each in wholes]


def _is_modelled(analysis: Analysis) -> bool:
    """Whether a model gives the headline, or fills the gaps in the questions that it is worked out from."""
    return _has_gaps(analysis) if measured.is_regrouped(analysis) else not measured.units(analysis).classical


def _has_gaps(analysis: Analysis) -> bool:
    return not measured.measurement(analysis).paper.complete


def _inputs_of_totals(analysis: Analysis) -> object:
    return _inputs_of_measurement(analysis, _has_gaps)


def _inputs_of_bands(analysis: Analysis) -> object:
    return _inputs_of_measurement(analysis, lambda _: True), analysis.confidence


def _intervals(analysis: Analysis) -> object:
    times = waves(analysis)
    return analysis.confidence, times and (times.by.rows, times.people)


def _resampling(analysis: Analysis) -> object:
    return analysis.request.resampling


def _scales(analysis: Analysis) -> object:
    every = *scales(analysis), *total_scales(analysis)
    return [
        (
            each.name,
            each.columns,
            _inputs_of_totals(each.analysis),
            _scores(each.aligned),
            _inputs_of_totals(each.aligned),
        )
        for each in every
    ]


def _scales_that_matter(analysis: Analysis) -> object:
    """A test's topics change nothing else while they measure one thing."""
    return _scales(analysis) if questionnaire_scales(analysis) or has_distinct_scales(analysis) else None


def _faults(analysis: Analysis) -> object:
    return [flag if flag in SUSPECT else None for flag in flags(analysis)], inflation(analysis)


def _draw(analysis: Analysis) -> object:
    """What the luck of the draw is measured with, where there was one."""
    return luck(analysis) and (_ends(analysis), _inputs_of_bands(analysis))


def _rescoring(analysis: Analysis) -> object:
    return analysis.scores.changes, sorted(analysis.scores.credited)


def _other_evidence(analysis: Analysis) -> object:
    """On the items, beyond their scores."""
    return bool(analysis.scores.responses), bool(analysis.pool), sorted(untaught(analysis))


_OUT_OF = (_ends, _stated_maxima)
_VERDICT = (
    _kind,
    _inputs_of_method,
    _intervals,
    _scales_that_matter,
    _faults,
    _reading_faults,
    _unexplained,
    _draw,
)
# By the keys of a table and of its column: what the figures depend on beside the scores. None is any column.
_INPUTS: dict[str, dict[str | None, tuple[Input, ...]]] = {
    "verdict": {None: _VERDICT},
    "items": {
        **dict.fromkeys(("n", "mean", "sd"), ()),
        "difficulty": _OUT_OF,
        "item_rest": (_sets,),
        "reliability_if_dropped": (_sets, _inputs_of_method),
        "flag": (_kind, *_OUT_OF, _scales_that_matter, _rescoring, _other_evidence),
    },
    "markers": {"n": (), "mean": ()},
    "answers": {
        "wrong": (_kind, _skipped, _unexplained),
        "blank": (_kind, _skipped, _unexplained),
        None: (_kind, *_OUT_OF, _unexplained),
    },
    "correlations": {None: ()},
    "students": {
        "answered": (_skipped,),
        "points": (_sum_or_mean,),
        "possible": (_sum_or_mean, *_OUT_OF, _unexplained),
        "capability": (_inputs_of_totals,),
        "score": (_inputs_of_totals, _unexplained),
        "fair": (_inputs_of_totals, _unexplained, *_OUT_OF),
        **dict.fromkeys(("low", "high"), (_inputs_of_bands, _unexplained)),
    },
    "coefficients": {
        "estimate": (),
        "meaning": (_skipped, _rescoring),
        None: (_resampling,),
    },
    "figures": {
        "estimate": (_inputs_of_totals,),
        "meaning": (*_VERDICT, _skipped, _rescoring),
        None: (_inputs_of_method, _intervals, _resampling),
    },
    "scales": {None: (_kind, _scales, _unexplained, _intervals)},
}


def what_can_be_live(filled: Analysis, of_formulas: Analysis) -> Callable[[str, str | None], bool]:
    """Says, by the keys of a table and of its column, whether both analyses have the same inputs for it."""

    @cache
    def is_shared(read: Input) -> bool:
        return bool(plain(read(filled)) == plain(read(of_formulas)))

    def can_be_live(table: str, column: str | None) -> bool:
        by_column = _INPUTS.get(table, {})
        inputs = by_column.get(column, by_column.get(None))
        return inputs is not None and all(map(is_shared, (_scores, *inputs)))

    return can_be_live
