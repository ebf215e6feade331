"""Puts the sections together."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from importlib import import_module
from pathlib import PurePath
from typing import NamedTuple

from alphasheet.progress import step
from alphasheet.reading.scores import Scores
from alphasheet.report.analysis import Analysis, Request
from alphasheet.report.figures.grouping import groupings, is_small
from alphasheet.report.kinds import CODES, MARKERS, QUESTIONNAIRE, TEST, TableKind
from alphasheet.report.model import Report
from alphasheet.report.parts import Private, Section
from alphasheet.report.phrases import question_names

_SCORES = (TEST, QUESTIONNAIRE, MARKERS)
_ITEMS = (TEST, QUESTIONNAIRE)


class _Entry(NamedTuple):
    module: str  # in `sections`
    kinds: tuple[TableKind, ...]  # of table that get it
    function: str = "section"  # of that module, from an Analysis to a Section
    if_unlinked: bool = False  # also when no students link some items to the rest, so there is no headline


_SECTIONS = (  # in reading order
    _Entry("advice", _SCORES, "outlier_section", if_unlinked=True),
    _Entry("inflation", _ITEMS),
    _Entry("linked_sets", _SCORES, if_unlinked=True),
    _Entry("headline", (TEST,), "of_a_test"),
    _Entry("headline", (QUESTIONNAIRE,), "of_a_questionnaire"),
    _Entry("headline", (MARKERS,), "of_markers"),
    _Entry("scales", _ITEMS),
    _Entry("retest", _ITEMS),
    _Entry("paper", (QUESTIONNAIRE,)),
    _Entry("pass_mark", _SCORES, if_unlinked=True),
    _Entry("grades", _SCORES, if_unlinked=True),
    _Entry("changes", _SCORES, if_unlinked=True),
    _Entry("topics", (TEST,)),
    _Entry("marks", _SCORES),
    _Entry("markers", (MARKERS,), if_unlinked=True),
    _Entry("groups", _SCORES, if_unlinked=True),
    _Entry("coefficients", _SCORES),
    _Entry("agreement", (MARKERS,), "of_marks"),
    _Entry("agreement", (CODES,), "of_codes"),
    _Entry("markers_as_items", (MARKERS,), if_unlinked=True),
    _Entry("luck", (TEST,)),
    _Entry("items", (TEST,), "of_a_test", if_unlinked=True),
    _Entry("items", (QUESTIONNAIRE,), "of_a_questionnaire", if_unlinked=True),
    _Entry("options", _ITEMS),
    _Entry("advice", _ITEMS, if_unlinked=True),
    _Entry("length", _ITEMS),
    _Entry("design", _ITEMS, if_unlinked=True),
    _Entry("scree", _ITEMS),
    _Entry("students", (TEST,), "of_a_test", if_unlinked=True),
    _Entry("students", (QUESTIONNAIRE,), "of_a_questionnaire", if_unlinked=True),
    _Entry("students", (MARKERS,), "of_markers", if_unlinked=True),
    _Entry("board", (TEST, MARKERS), if_unlinked=True),
    _Entry("slips", (TEST,), "of_a_test", if_unlinked=True),
    _Entry("slips", (QUESTIONNAIRE, MARKERS), if_unlinked=True),
    _Entry("item_response", _SCORES),
    _Entry("item_response_charts", _ITEMS, "if_it_suits"),
    _Entry("item_response_charts", (MARKERS,), "if_asked_for"),
    _Entry("reading", (QUESTIONNAIRE,), "options_read_as_ratings"),
    _Entry("reading", (*_SCORES, CODES), if_unlinked=True),
)


def analyze(scores: Scores, request: Request | None = None) -> Report:
    """The whole report. It fails only when no two items have a correlation."""
    return report(Analysis(scores, request or Request()))


def _sections(analysis: Analysis) -> Iterator[Section]:
    for module, kinds, function, if_unlinked in _SECTIONS:
        if analysis.kind in kinds and (if_unlinked or not analysis.unlinked):
            with step(f"working out the {module.replace('_', ' ')}"):
                section = getattr(import_module(f"alphasheet.report.sections.{module}"), function)(analysis)
            yield section


def report(analysis: Analysis, added: Sequence[Section] = ()) -> Report:
    """`added` are sections that take other tables to make."""
    sections, scores = (*_sections(analysis), *added), analysis.scores
    figures = {name: value for section in sections for name, value in section.fields.items()}
    declared = {each.name: figures.pop(each.name) for each in fields(Report) if each.name in figures}
    sets = enumerate(analysis.linked_sets, start=1)
    return Report(
        sheet=scores.sheet,
        title=scores.title,
        file=scores.file,
        read=scores.read,
        n_cases=len(analysis.rows),
        n_items=len(analysis.used),
        mean_answered=analysis.mean_answered,
        groups=tuple(replace(report(each), title=f"Group {i}") for i, (_, each) in sets),
        person=analysis.person,
        private=_private(analysis),
        sections=sections,
        analysis=analysis,
        other_figures=figures,
        **declared,
    )


def _private(analysis: Analysis) -> Private:
    scores, items = analysis.scores, set(analysis.scores.items)
    groups = [column.labels for column in scores.background if column.role in ("group", "version")]
    groups += (each.names for each in groupings(analysis))
    labels = {
        "File": [scores.file, PurePath(scores.file).stem],
        "Group": [name for names in groups for name in dict.fromkeys(names)],
        "Column": [column.name for column in scores.background],
        analysis.kind.column.capitalize(): [*scores.items, *scores.markers],
        "Question": [name for name in question_names(analysis) if name not in items],  # as slips have them
        "Answer": scores.responses.options if scores.responses else (),
        "Topic": [*scores.scales, *scores.questions],
        "Changed item": [change.item for change in scores.changes if change.item not in items],
        "Reason": [change.reason for change in scores.changes],
    }
    people = (scores.cases, *(column.labels for column in scores.background if column.role == "id"))
    return Private(
        people, scores.sheet or "", scores.title or "", labels, scores.findings, is_small(analysis)
    )
