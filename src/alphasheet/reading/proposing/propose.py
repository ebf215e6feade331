"""Proposes the Layout of one table, by the rules in order of their strength."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from alphasheet.findings import Finding, Remedy
from alphasheet.limits import check_columns
from alphasheet.reading.layout import ColumnLayout, Layout, RowLayout
from alphasheet.reading.proposing import (
    answer_words,
    facts,
    gathering,
    grouping,
    items,
    keys,
    marks,
    overrides,
    parts,
    scoring,
    text_columns,
    totals,
)
from alphasheet.reading.proposing.body import Body
from alphasheet.reading.proposing.draft import CHOSEN, Claims, Context, Doubt, Draft, column, table
from alphasheet.reading.proposing.orientation import lies_on_its_side, turned
from alphasheet.reading.proposing.regions import Region, whole
from alphasheet.reading.proposing.rows import sort_rows
from alphasheet.wording import listed, opening, shortened

_COLUMN_RULES: tuple[Callable[[Draft], Claims], ...] = (
    # What an export's signature and the headings state
    grouping.codes_of_markers,
    facts.signatures,
    facts.maxima,
    partial(grouping.listed_details, field="highest"),
    partial(overrides.after_the_file, field="highest"),
    parts.scores_beside_answers,
    parts.remarks_beside_marks,
    facts.names_and_ids,
    facts.student_numbers,
    # How cells become points
    answer_words.given_words,
    keys.keys,
    keys.versions_marked_apart,
    answer_words.legends,
    answer_words.known_words,
    answer_words.labelled_ends,
    scoring.missing_codes,
    # Formulas, then arithmetic, then headings that agree with their values
    facts.rankings,
    totals.formulas,
    totals.copies,
    totals.arithmetic,
    facts.named_facts,
    grouping.topics,
    partial(overrides.after_the_file, field="scale"),
    grouping.markers,
    text_columns.text_and_empty,
    items.items,
    # What the chosen scores mean
    overrides.contradictions,
    grouping.papers_and_parts,
    grouping.standards,
    grouping.grades,
    scoring.doubtful_codes,
    scoring.given_ranges,
    scoring.labelled_ranges,
    scoring.ranges_to_reverse_on,
    scoring.blanks,
    facts.attempts,
    marks.check_marks,
)


@dataclass(frozen=True, eq=False)
class Proposal:
    layout: Layout
    choices: Layout  # all that the user chose for the table, column by column and row by row
    doubts: tuple[Doubt, ...]
    findings: tuple[Finding, ...]
    contradicted: tuple[str, ...]  # what would confirm each choice that contradicts the file


@np.errstate(all="ignore")  # a column of huge numbers, or of none, is no evidence of anything
def propose(found: Region, context: Context) -> Proposal | None:
    """None where there are no students."""
    reshaped = gathering.header_per_student(found.grid)
    is_turned, doubts = (False, []) if reshaped else _orientation(found, context)
    cells = turned(found) if is_turned else found.grid
    if not cells.height:
        return None
    if not context.choices.items and not reshaped:  # the rules would take minutes to find as much
        check_columns(cells.width)
    region = _with_header(whole(cells) if is_turned else found, context.choices.header)
    # The rows are settled in the `source`. If the items must be gathered, the columns get another draft.
    source = draft = Draft(region, context)
    if not reshaped:
        _settle_rows(draft)
        if not draft.students.height:
            return None
        _name_by_their_questions(draft)
        draft.accept(overrides.on_columns(draft))
        reshaped = None if is_turned else _gathered(draft)
    if reshaped:
        draft = Draft(Region(reshaped.grid, None), context, reshaped.names)
        draft.accept(overrides.on_columns(draft))
        draft.accept(reshaped.claims)
    draft.accept(overrides.on_the_table(draft))
    draft.accept(_shape(region, context, is_turned))
    for rule in _COLUMN_RULES:
        draft.accept(rule(draft))
    draft.accept(overrides.gone(draft, source))
    layout = _layout(draft, source, found)
    doubts += [*_column_doubts(layout), *_row_doubts(source)]
    if reshaped:
        doubts += source.doubts
    doubts += draft.doubts
    contradicted = tuple(confirmation for _, _, confirmation in overrides.against_the_file(draft))
    choices = _choices(draft, source, layout)
    return Proposal(layout, choices, tuple(doubts), tuple(draft.findings), contradicted)


def _orientation(found: Region, context: Context) -> tuple[bool, list[Doubt]]:
    """Whether the students are taken to be the columns; and the doubt about that, if there is one."""
    stated = context.choices.orientation
    if stated or (context.is_range and context.choices.kind == "markers"):
        return stated == "items-in-rows", []
    if (answer := lies_on_its_side(found)) != "perhaps":
        return answer == "yes", []
    if context.is_range:
        other = Remedy("If each column is a student", "layout", ("items-in-rows",))
        text = "The headings may name the students."
        return False, [Doubt("orientation", text, Layout(orientation="students-in-rows"), (other,))]
    other = Remedy("If each row is a student", "layout", ("students-in-rows",))
    text = "The headings look like students' names, so each column is taken for a student."
    return True, [Doubt("orientation", text, Layout(orientation="items-in-rows"), (other,))]


def _shape(region: Region, context: Context, is_turned: bool) -> Claims:
    reason = f"the headings name the {'students' if is_turned else 'items'}"
    orientation = "items-in-rows" if is_turned else "students-in-rows"
    yield table(CHOSEN if context.choices.orientation else reason, orientation=orientation)
    yield table("", header=0 if region.header is None else int(region.grid.rows[region.header]) + 1)


def _settle_rows(draft: Draft) -> None:
    draft.accept(overrides.on_rows(draft))
    # Markers' codes in words would all pass for headings.
    are_codes = draft.context.is_range and draft.choices.kind == "markers" and draft.grid.numeric.sum() < 2
    if len(draft.student_rows()) > 1 and not are_codes:
        body = Body(draft)
        draft.accept(sort_rows(body))
        draft.accept(overrides.beyond_the_selection(draft, body.has_scores))


def _gathered(draft: Draft) -> gathering.Reshaped | None:
    """None for a table whose columns are its items."""
    orientation = draft.choices.orientation
    found = None if orientation == "long" else gathering.slots(draft)
    return found or (gathering.row_per_score(draft) if orientation in (None, "long") else None)


def _with_header(region: Region, number: int | None) -> Region:
    """With the header that the user gave, by its row in the sheet. 0 is none."""
    if number == 0:
        return Region(region.grid, None)
    at = np.flatnonzero(region.grid.rows + 1 == number).tolist()
    return Region(region.grid, at[0], (at[0],)) if at and at[0] != region.header else region


def _name_by_their_questions(draft: Draft) -> None:
    for j, (question, highest) in parts.questions_of_bare_scores(draft).items():
        name = draft.names[question] or draft.names[j]
        draft.names[question], draft.names[j] = f"{name} (answer)", name
        draft.accept([column(j, question=question, highest=highest, has_maximum=True)])


def _layout(draft: Draft, source: Draft, found: Region) -> Layout:
    own = list(map(draft.column, range(draft.grid.width)))
    edited = [
        replace(replace(each, **chosen), role=each.role) if chosen else each
        for each, chosen in zip(own, draft.column_choices, strict=True)
    ]
    edited = keys.with_corrected_versions(draft, edited)
    own = keys.without_stray_keys(own)
    chosen = {
        name: getattr(draft.table, name)
        for name in draft.reasons
        if hasattr(Layout, name) and name != "confirmed"
    }
    return Layout(
        sheet=draft.grid.sheet.name,
        title=found.title,
        extent=str(found.grid.extent) if found.grid.rows[0] >= 0 else None,  # a DataFrame has no place
        area=draft.choices.area or None,
        missing=draft.choices.missing or (),
        words=draft.choices.words,
        decimal=draft.choices.decimal,
        columns=tuple(_column(draft, j, own[j], edited[j]) for j in range(len(own))),
        rows=tuple(source.rows[i] for i in sorted(source.rows)),
        reasons=tuple((name, draft.reasons[name]) for name in chosen if draft.reasons[name]),
        **chosen,
    )


def _column(draft: Draft, j: int, own: ColumnLayout, edited: ColumnLayout) -> ColumnLayout:
    """From the column as the file has it, and as the user has edited it."""
    is_excluded_by_name = draft.column_choices[j].get("role") == "ignored"
    may_be_rescored = draft.table.kind == "test" and draft.is_proved_item(j)
    if j in draft.excluded and (is_excluded_by_name or own.role in (None, "item") or own.doubtful):
        original = replace(own, credit=None) if is_excluded_by_name and may_be_rescored else None
        reason = CHOSEN if is_excluded_by_name or draft.selection is None else "outside the selection"
        return ColumnLayout(
            own.name, "ignored", place=own.place, reason=reason, rescored=own.rescored, original=original
        )
    if own.role != "item":
        return ColumnLayout(
            own.name, own.role or "ignored", place=own.place, reason=own.reason, doubtful=own.doubtful
        )
    if edited is own and not own.credit:
        return own
    original = keys.with_the_keys_of(own, edited)
    is_rekeyed = (edited.key or None, edited.versions or None) != (original.key or None, original.versions)
    if may_be_rescored and (edited.credit or is_rekeyed):
        return replace(edited, original=original)
    return edited


def _choices(draft: Draft, source: Draft, layout: Layout) -> Layout:
    columns = []
    for j, each in enumerate(layout.columns):
        chosen = dict(draft.column_choices[j])
        would_count = draft.role(j) in (None, "item") or draft.columns[j].doubtful
        if draft.choices.items and j in draft.excluded and would_count:
            chosen["role"] = "ignored"
        if each.versions:  # which hold a corrected key
            was_rekeyed = chosen.pop("key", None)
            if was_rekeyed or each.versions != draft.columns[j].versions:
                chosen["versions"] = each.versions
        if chosen:
            columns.append(ColumnLayout(each.name, **chosen))
    rows = tuple(
        RowLayout(each.number, each.label, each.role, each.version)
        for each in layout.rows
        if each.reason == CHOSEN
    )
    confirmed = tuple(dict.fromkeys((*(draft.choices.confirmed or ()), *(source.table.confirmed or ()))))
    return replace(
        draft.choices,
        items=None,
        key=None,
        scales=None,
        decimal=None,
        confirmed=confirmed or None,
        missing=draft.choices.missing and tuple(dict.fromkeys(draft.choices.missing)),
        words=draft.choices.words and tuple(dict(draft.choices.words).items()),
        columns=tuple(columns),
        rows=rows,
    )


def _column_doubts(layout: Layout) -> Iterator[Doubt]:
    for counts in (True, False):
        columns = [each for each in layout.columns if each.doubtful and (each.role == "item") == counts]
        if not columns:
            continue
        names, them = tuple(each.name for each in columns), "it" if len(columns) == 1 else "them"
        as_proposed = Layout(columns=tuple(ColumnLayout(each.name, each.role) for each in columns))
        text = f"Nothing proves whether {listed((shortened(name, 40) for name in names), 5)} "
        text += f"{'is an item' if len(names) == 1 else 'are items'}."
        if counts:
            text += f" It is proposed to count {them}."
            other = Remedy(f"To leave {them} out", "exclude", names)
        else:
            text += f" It is proposed to leave {them} out."
            other = Remedy(f"To count {them}", "include", names)
        yield Doubt("column", text, as_proposed, (other,), names)


def _row_doubts(draft: Draft) -> Iterator[Doubt]:
    doubtful = [i for i, row in sorted(draft.rows.items()) if row.doubtful]
    for reason in dict.fromkeys(draft.rows[i].reason for i in doubtful):
        at = [i for i in doubtful if draft.rows[i].reason == reason]
        places, rows = tuple(map(draft.grid.row_name, at)), [draft.rows[i] for i in at]
        as_proposed = Layout(rows=tuple(RowLayout(each.number, each.label, each.role) for each in rows))
        within = " of the selection" if draft.context.is_range else ""
        subject = f"{opening(listed(places, 3))}{within} {'looks' if len(at) == 1 else 'look'}"
        if rows[0].role == "student":
            text = f"{subject} unlike the other students'."
            other = Remedy("If no student's", "exclude", places)
        else:
            text = f"{subject} like {reason}, but may be a student's."
            other = Remedy("If a student's", "include", places)
        yield Doubt("row", text, as_proposed, (other,))
