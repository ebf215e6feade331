"""The reader: finds the tables in sheets, proposes a Layout for each, and applies it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, takewhile
from typing import Any

import numpy as np

from alphasheet.errors import AlphasheetError, UndefinedError
from alphasheet.findings import Finding, Remedy
from alphasheet.progress import step
from alphasheet.reading.applying import apply
from alphasheet.reading.applying.cells import Cells
from alphasheet.reading.applying.checks import UnscoredError
from alphasheet.reading.applying.describing import in_one_line
from alphasheet.reading.cells import tidy
from alphasheet.reading.grid import NUMBER, Grid
from alphasheet.reading.layout import Layout
from alphasheet.reading.locating import located, selected_region
from alphasheet.reading.naming import all_named
from alphasheet.reading.options import Options
from alphasheet.reading.proposing.companions import Companions
from alphasheet.reading.proposing.draft import Context, Doubt
from alphasheet.reading.proposing.propose import Proposal, propose
from alphasheet.reading.proposing.regions import Region, regions, whole
from alphasheet.reading.proposing.side_tables import are_side_tables
from alphasheet.reading.scores import Scores
from alphasheet.reading.sheets import Sheet
from alphasheet.reading.systems import is_known_as
from alphasheet.reading.unmatched import left_behind, unknown_names
from alphasheet.wording import listed

_MOST_LISTED = 20
_IF_LONG = Remedy(
    "If each row is one score, with the columns that are the id, the question and the score", "role"
)
_NOT_YET_APPLIED = ("words", "retired")  # the doubts whose proposal is not in the Layout until it is accepted
_MOST_ROUNDS = 5  # of accepting: one answer may bring another doubt to light, such as on blanks


@dataclass(frozen=True, eq=False)
class ScoreTable:
    """One table, with the reading that is proposed for it. It has a Layout even if `scores` is refused."""

    sheet_grid: Grid
    found: Region | None  # None if it is a selection where no table was found
    context: Context
    proposal: Proposal
    doubts: tuple[Doubt, ...]
    options: Options
    turn: int = 0  # which of them, from 0, if several tables of its sheet have this title and these headings
    findings: tuple[Finding, ...] = ()  # on the rest of its file

    @classmethod
    def read(
        cls, grid: Grid, found: Region | None, context: Context, options: Options
    ) -> "ScoreTable | None":
        region = selected_region(grid, found, context.choices)
        proposal = propose(region, context) if region else None
        return cls(grid, found, context, proposal, proposal.doubts, options) if proposal else None

    @property
    def layout(self) -> Layout:
        return self.proposal.layout

    @property
    def sheet(self) -> str | None:
        return self.layout.sheet

    @property
    def title(self) -> str | None:
        return self.layout.title

    @property
    def headings(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.layout.columns)

    @property
    def items(self) -> list[str]:
        return [column.name for column in self.layout.columns if column.role == "item"]

    @property
    def choices(self) -> Layout:
        """All the user's choices for this table, as one edit."""
        return self._bound(self.proposal.choices)

    @cached_property
    def cells(self) -> Cells:
        return Cells.of(self.sheet_grid, self.layout)

    @cached_property
    def scores(self) -> tuple[Scores, ...]:
        """Usually one; more for versions that have no map between them, and for subscales."""
        found = []
        for scores in apply(self.sheet_grid, self.layout):
            findings = (*scores.findings, *self.proposal.findings, *self.findings)
            before = scores.before and replace(
                scores.before, pass_mark=self._first_pass_mark or scores.pass_mark
            )
            options = self.options.about_the_file
            found.append(replace(scores, findings=findings, file_options=options, before=before))
            found += self._subscales(found[-1])
        return tuple(found)

    def _subscales(self, scores: Scores) -> Iterator[Scores]:
        where = [finding for finding in scores.findings if finding.code in ("where", "reversed")]
        for name, wanted in self.options.subscales:
            if len(at := all_named(wanted, scores.items)) > 1:
                note = Finding("subscale", f"A subscale of {len(at)} items.")
                title = name if scores.title == self.title else f"{scores.title}, {name}"
                part = scores.take_items(at)
                yield replace(part, title=title, findings=(note, *where), pass_mark=None, grades=None)

    @property
    def in_one_line(self) -> str:
        """The proposal, as it would be read."""
        with suppress(AlphasheetError):
            if any(each.confirmation and each.code in _NOT_YET_APPLIED for each in self.doubts):
                accepted = self.accepted()
                return in_one_line(accepted.cells, accepted.scores[0].values)
            if self.layout.attempts:  # which leaves fewer students than there are rows
                return in_one_line(self.cells, self.scores[0].values)
        return in_one_line(self.cells)

    @property
    def _first_pass_mark(self) -> str | None:
        """The one that held before any item was voided."""
        earlier = takewhile(
            lambda edit: all(each.role != "ignored" for each in edit.columns), self.context.live_edits
        )
        return next((edit.pass_mark for edit in reversed(list(earlier)) if edit.pass_mark), None)

    def _bound(self, edit: Layout) -> Layout:
        """The edit with all that tells this table from the others."""
        area = edit.area
        if area is None and self.context.other_areas:
            area = self.layout.area
        return replace(
            edit, sheet=self.sheet, title=self.title, headings=self.headings, turn=self.turn, area=area
        )

    def edit(self, **fields: Any) -> Layout:
        """An edit that is for this table alone."""
        return self._bound(Layout(**fields))

    def answer(self, remedy: Remedy) -> Layout:
        """The remedy as such an edit. One that is about the whole file has to be given as an option."""
        return self._bound(Options().answered(remedy).edit)

    def answered(self, remedy: Remedy) -> "ScoreTable":
        """The table as it is read when the remedy is given."""
        decimal = Options().answered(remedy).decimal or self.context.decimal
        return self.within(replace(self.context.edited(self.answer(remedy)), decimal=decimal))

    def within(self, context: Context) -> "ScoreTable":
        if not (table := ScoreTable.read(self.sheet_grid, self.found, context, self.options)):
            raise AlphasheetError(_nothing_found(context.choices.area))
        return replace(table, turn=self.turn, findings=self.findings)

    def accepted(self) -> "ScoreTable":
        """With every proposal confirmed. A doubt that has no proposal stays."""
        table = self
        for _ in range(_MOST_ROUNDS):
            if not (kept := [each.confirmation for each in table.doubts if each.confirmation]):
                break
            table = table.within(table.context.edited(*kept))
        return table

    def confirmation(self) -> Layout:
        """The edit that accepts the proposal."""
        return self.accepted().choices


@step("finding the tables")
def read_tables(sheets: Sequence[Sheet], options: Options | None = None) -> list[ScoreTable]:
    """Every table of scores as it is proposed, in order. Raises AlphasheetError when there is none."""
    options = options or Options()
    companions = Companions([sheet for sheet in sheets if not sheet.mark])
    context = Context((), companions, options.decimal, options.by, key_is_shared="key" in options.shared)
    read: list[ScoreTable] = []
    without = []
    for sheet in _chosen(sheets, options.edit.sheet or options.sheet):
        grid = Grid.of(sheet)
        found = list(_tables(grid, context, options))
        read += found
        if grid.height and not any(map(_has_scores, found)):
            without.append(sheet.name or "")
    tables, notes = _analysable(list(filter(_has_scores, read)))
    unknown = list(
        unknown_names(options, [table.layout for table in read], [table.layout for table in tables])
    )
    if not tables:
        raise AlphasheetError(
            _nothing_found(options.range), [Remedy("If it is there, with its cells", "range"), _IF_LONG]
        )
    if without:
        notes.append(Finding("no-table", f"No table of scores was found in {listed(without)}."))
    doubts = [each for each in unknown if isinstance(each, Doubt)]
    doubts += left_behind(options, [edit for table in read for edit in table.context.edits])
    if doubts:
        tables[0] = tables[0].within(replace(tables[0].context, doubts=tuple(doubts)))
    findings = (*(each for each in unknown if isinstance(each, Finding)), *notes)
    return [replace(table, findings=findings) for table in tables]


def read_selection(grid: Grid, options: Options) -> ScoreTable:
    """A formula's range or a DataFrame: one table, however small."""
    context = Context((*options.layouts, options.edit), decimal=options.decimal, by=options.by, is_range=True)
    if not (table := ScoreTable.read(grid, whole(grid), context, options)):
        raise UndefinedError("The cells hold no scores.")
    unknown = unknown_names(options, [table.layout], [table.layout])
    return replace(table, findings=tuple(each for each in unknown if isinstance(each, Finding)))


def _chosen(sheets: Sequence[Sheet], name: str | None) -> list[Sheet]:
    if name is None or all(sheet.name is None for sheet in sheets):
        theirs = [sheet for sheet in sheets if not sheet.mark]
        return [sheet for sheet in theirs if is_known_as("sole sheet", sheet.name or "")] or theirs
    exact = [sheet for sheet in sheets if sheet.name == name]
    if found := exact or [sheet for sheet in sheets if tidy(sheet.name or "") == tidy(name)]:
        return found
    there = listed((sheet.name or "" for sheet in sheets), _MOST_LISTED)
    raise AlphasheetError(f'There is no sheet "{name}". The sheets are {there}.')


def _tables(grid: Grid, context: Context, options: Options) -> Iterator[ScoreTable]:
    name = grid.sheet.name
    edits = [
        each
        for each in options.layouts
        if None in (each.sheet, name) or tidy(each.sheet or "") == tidy(name or "")
    ]
    found = list(regions(grid.read_as(replace(options.edit, decimal=options.decimal))))
    every = list(located(found, [*edits, options.edit]))
    turns: Counter[object] = Counter()
    for region, own in every:
        if options.range and options.edit not in own:
            continue
        in_same_cells = (edit for other, theirs in every if other is region for edit in theirs)
        others = tuple(edit.area for edit in in_same_cells if edit.area and edit not in own)
        if table := ScoreTable.read(
            grid, region, replace(context, edits=tuple(own), other_areas=others), options
        ):
            yield replace(table, turn=turns[table.title, table.headings])
            turns[table.title, table.headings] += 1


def _has_scores(table: ScoreTable) -> bool:
    if len(table.items) < 2:
        return False
    grid, items = table.cells.grid, table.cells.items
    return int(np.count_nonzero((grid.kinds[:, items] >= NUMBER).any(axis=1))) > 1


def _analysable(tables: list[ScoreTable]) -> tuple[list[ScoreTable], list[Finding]]:
    """Without those that hold figures on another, or answers without points beside one that has them."""
    if len(tables) < 2:
        return tables, []
    notes = []
    side_tables = compress(tables, are_side_tables([table.cells for table in tables]))
    aside = [table for table in side_tables if not table.layout.area]  # a selection is always analysed
    if aside:
        places = dict.fromkeys(table.sheet or "a small table" for table in aside)
        notes.append(Finding("side-table", f"Left out as figures on another table: {listed(places)}."))
    tables = [table for table in tables if table not in aside]
    unscored = {table: problem for table in tables if len(tables) > 1 and (problem := _unscored(table))}
    if len(unscored) == len(tables):
        return tables, notes
    notes += (
        Finding("not-analysed", f"Not analysed: {each.text}", remedies=each.remedies)
        for each in unscored.values()
    )
    return [table for table in tables if table not in unscored], notes


def _unscored(table: ScoreTable) -> Finding | None:
    """That its answers have no points. Any other fault stops the whole file, so no sheet is skipped."""
    try:
        _ = table.scores
    except AlphasheetError as error:
        return error.finding if isinstance(error, UnscoredError) else None
    return None


def _nothing_found(area: str | None) -> str:
    return (
        f"No table of scores was found{f' in {area}' if area else ''}. One needs at "
        "least two students and two items, not counting ids and totals."
    )
