"""Proposes the Layout of one table, by the rules in order of their strength."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from alphasheet.findings import Finding, Remedy
from alphasheet.limits import check_columns
from alphasheet.reading.grid import Grid
from alphasheet.reading.layout import Column, Doubt, Layout
from alphasheet.reading.rules import (
    answer_words,
    facts,
    gathering,
    items,
    keys,
    parts,
    said,
    scoring,
    text_columns,
    totals,
)
from alphasheet.reading.rules.draft import Claims, Draft, Setting, column, table
from alphasheet.reading.rules.orientation import lies_on_its_side, turned
from alphasheet.reading.rules.regions import Region, whole
from alphasheet.reading.rules.rows import sort_rows

_COLUMN_RULES: tuple[Callable[[Draft], Claims], ...] = (
    # What an export's signature and the headings state
    facts.signatures,
    facts.maxima,
    parts.scores_beside_answers,
    parts.remarks_beside_marks,
    facts.names_and_ids,
    # How cells become points
    answer_words.given_words,
    keys.keys,
    keys.versions_marked_apart,
    answer_words.legends,
    answer_words.known_words,
    answer_words.labelled_ends,
    scoring.missing_codes,
    # Formulas, then arithmetic, then the header's words and structure
    facts.attendance,
    facts.ranks,
    totals.formulas,
    totals.copies,
    totals.arithmetic,
    facts.named_facts,
    text_columns.text_and_empty,
    items.items,
    # What the chosen scores mean
    scoring.doubtful_codes,
    scoring.stated_ranges,
    scoring.ranges_to_reverse_on,
    scoring.blanks,
    facts.attempts,
)


@dataclass(frozen=True, eq=False)
class Proposal:
    grid: Grid  # with a row per student, and a column for each of the Layout's but a long table's axes
    layout: Layout
    doubts: tuple[Doubt, ...]
    findings: tuple[Finding, ...]


@np.errstate(all="ignore")  # a column of huge numbers, or of none, is no evidence of anything
def propose(found: Region, setting: Setting) -> Proposal | None:
    """None where there are no students."""
    options = setting.options
    gathered = gathering.header_per_student(found.grid)
    side = "no" if gathered or options.layout else lies_on_its_side(found)
    lying = options.layout == "items-in-rows" or side == "yes" or (side == "perhaps" and not setting.selected)
    cells = turned(found) if lying else found.grid
    if not cells.height:
        return None
    if not options.items and not gathered:  # the rules would take minutes to find as much
        check_columns(cells.width)
    region = _with_header(whole(cells) if lying else found, setting.said.header)
    source = draft = Draft(region, setting)
    if not gathered:
        draft.accept(said.on_rows(draft))
        draft.accept(sort_rows(draft))
        if not len(draft.student_rows()):
            return None
        draft = _named_by_their_questions(draft)
        draft.accept(said.on_columns(draft))
        gathered = None if lying else gathering.responses_by_slot(draft)
        if not gathered and options.layout in (None, "long") and not lying:
            gathered = gathering.row_per_score(draft)
    if gathered:
        draft = Draft(Region(gathered.grid, None), setting, gathered.names)
        draft.accept(said.on_columns(draft))
        draft.accept(gathered.claims)
    why = said.ASKED if options.layout else "the headings name the " + ("students" if lying else "items")
    draft.accept([table(why, orientation="items-in-rows" if lying else "students-in-rows")])
    for rule in _COLUMN_RULES:
        draft.accept(rule(draft))
    layout = replace(
        _layout(draft, gathered.axes if gathered else []),
        title=found.title,
        area=_area(found),
        header=0 if region.header is None else int(region.grid.rows[region.header]) + 1,
        rows=tuple(source.row(i) for i in sorted(source.rows)),
    )
    draft.accept(said.on_what_is_gone(setting.said, layout))
    doubts = [
        *([_orientation_doubt(lying)] if side == "perhaps" else []),
        *(source.doubts if gathered else []),
    ]
    barred = {draft.labels[j] for j in said.barred(draft)}
    doubts += [doubt for doubt in draft.doubts if not (doubt.items and barred.issuperset(doubt.items))]
    return Proposal(draft.grid, layout, tuple(doubts), tuple(draft.findings))


def _with_header(region: Region, number: int | None) -> Region:
    at = np.flatnonzero(region.grid.rows + 1 == number).tolist()
    if number is None or at == [region.header] or (number and not at):
        return region
    return Region(region.grid, at[0] if at else None, tuple(at))


def _named_by_their_questions(draft: Draft) -> Draft:
    for j, (question, highest) in parts.questions_of_bare_scores(draft).items():
        name = draft.names[question] or draft.names[j]
        draft.names[question], draft.names[j] = f"{name} (answer)", name
        draft.accept([column(j, question=question, highest=highest, marked=True)])
    return draft


def _area(region: Region) -> str:
    grid = region.grid
    return grid.take(grid.rows >= 0).span(0, grid.width - 1).rpartition("!")[2]


def _orientation_doubt(lying: bool) -> Doubt:
    ways = (
        Remedy("If each row is a student", "layout", ("students-in-rows",)),
        Remedy("If each column is a student", "layout", ("items-in-rows",)),
    )
    text = "The headings may name the students, and the rows the items."
    return Doubt("orientation", text, ways[lying], ways[not lying])


def _layout(draft: Draft, axes: list[Column]) -> Layout:
    barred, columns = said.barred(draft), []
    for j in range(draft.grid.width):
        each = draft.column(j)
        if each.role is None or (j in barred and each.role == "item"):
            each = replace(each, role="ignored", reason=said.ASKED, doubtful=False)
        if each.role != "item":
            each = Column(each.name, each.role, place=each.place, reason=each.reason, doubtful=each.doubtful)
        columns.append(each)
    for j, each in said.said_columns(draft).items():
        if each.role == "ignored" and j in barred:
            columns[j] = replace(columns[j], role="ignored")
    chosen = {name: value for name, value in draft.table.items() if hasattr(Layout, name)}
    return Layout(
        sheet=draft.grid.sheet.name,
        missing=draft.options.missing,
        columns=(*axes, *keys.with_corrected_versions(draft, columns)),
        reasons=tuple((name, draft.reasons[name]) for name in chosen),
        **chosen,
    )
