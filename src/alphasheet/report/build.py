"""Puts the sections together."""

from dataclasses import replace
from pathlib import PurePath
from types import ModuleType

from alphasheet.progress import step
from alphasheet.reading.scores import Scores
from alphasheet.report.analysis import Analysis, Request
from alphasheet.report.grouping import groupings
from alphasheet.report.model import Report
from alphasheet.report.parts import Private, Section
from alphasheet.report.sections import (
    advice,
    agreement,
    board,
    changes,
    coefficients,
    design,
    grades,
    groups,
    headline,
    item_response,
    items,
    length,
    luck,
    markers,
    marks,
    options,
    pass_mark,
    reading,
    results,
    retest,
    scale_figures,
    scales,
    scree,
    slips,
    topics,
)

# In reading order. Items that no students link have no figures in common, and get the second list.
_SECTIONS = (
    headline,
    scales,
    retest,
    coefficients,
    pass_mark,
    grades,
    changes,
    topics,
    marks,
    markers,
    agreement,
    groups,
    luck,
    items,
    options,
    advice,
    length,
    design,
    scree,
    results,
    board,
    slips,
    item_response,
    scale_figures,
    reading,
)
_SECTIONS_OF_UNLINKED = (
    markers,
    groups,
    items,
    advice,
    design,
    results,
    pass_mark,
    grades,
    changes,
    board,
    slips,
    reading,
)
# Markers are no items to flag, drop or add. These sections give them their figures, and say nothing.
_SILENT_ON_MARKERS = (items, options, advice, design, scree)


def analyze(scores: Scores, request: Request | None = None) -> Report:
    """The whole report. It fails only when no two items have a correlation."""
    return report(Analysis(scores, request))


def report(analysis: Analysis) -> Report:
    parts = tuple(
        replace(report(part), title=f"Group {i}") for i, (_, part) in enumerate(analysis.parts, start=1)
    )
    silent: tuple[ModuleType, ...] = _SILENT_ON_MARKERS if analysis.scores.kind == "markers" else ()
    if analysis.scores.markers:  # the coefficients would take each criterion for another marker
        silent = (*silent, coefficients)
    modules = _SECTIONS_OF_UNLINKED if parts else _SECTIONS
    sections = []
    for module in (agreement, reading) if analysis.scores.categories else modules:
        with step(f"working out the {module.__name__.rpartition('.')[2].replace('_', ' ')}"):
            section = module.section(analysis)
        sections.append(Section(section.fields) if module in silent else section)
    if parts:
        sections.insert(0, headline.of_unlinked(analysis))
    if not (analysis.scores.categories or analysis.scores.markers):  # they have no coefficients to lack
        sections.insert(-1, Section(findings=tuple(analysis.problems)))
    return Report(
        sheet=analysis.scores.sheet,
        title=analysis.scores.title,
        file=analysis.scores.file,
        read=analysis.scores.read,
        n_cases=len(analysis.rows),
        n_items=len(analysis.used),
        mean_answered=analysis.mean_answered,
        groups=parts,
        person=analysis.person,
        private=_private(analysis),
        sections=tuple(sections),
        **{name: value for section in sections for name, value in section.fields.items()},
    )


def _private(analysis: Analysis) -> Private:
    scores = analysis.scores
    groups = [column.labels for column in scores.background if column.role in ("group", "version")]
    groups += (each.names for each in groupings(analysis))
    labels = {
        "File": [scores.file, PurePath(scores.file).stem],
        "Group": [name for names in groups for name in dict.fromkeys(names)],
        "Column": [column.name for column in scores.background],
        "Marker" if scores.kind == "markers" else "Item": [*scores.items, *scores.markers],
        "Topic": [*scores.scales, *scores.questions],
        "Changed item": [change.item for change in scores.changes if change.item not in scores.items],
        "Reason": [change.reason for change in scores.changes],
    }
    people = (scores.cases, *(column.labels for column in scores.background if column.role == "id"))
    return Private(people, scores.sheet or "", scores.title or "", labels, scores.findings)
