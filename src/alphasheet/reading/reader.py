"""The reader: finds the tables in sheets, proposes a Layout for each, and applies it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import compress

import numpy as np

from alphasheet.errors import AlphasheetError, UndefinedError
from alphasheet.findings import Finding, Remedy
from alphasheet.progress import step
from alphasheet.reading.applying import apply
from alphasheet.reading.areas import Area
from alphasheet.reading.cells import label, tidy
from alphasheet.reading.checks import UnscoredError
from alphasheet.reading.grid import NUMBER, Grid
from alphasheet.reading.laid_out import Cells
from alphasheet.reading.layout import Doubt, Layout
from alphasheet.reading.naming import all_named, named
from alphasheet.reading.options import Options
from alphasheet.reading.rules.draft import Setting
from alphasheet.reading.rules.propose import Proposal, propose
from alphasheet.reading.rules.regions import LABEL_COLUMNS, TOP_ROWS, Region, regions, whole
from alphasheet.reading.rules.said import is_place, merged, split_version
from alphasheet.reading.rules.side_tables import are_side_tables
from alphasheet.reading.scores import Scores
from alphasheet.reading.sheets import Sheet
from alphasheet.reading.systems import is_known_as
from alphasheet.wording import listed

_MOST_LISTED = 20
_ADDED_TO = ("include", "exclude", "reverse")
# The Layout's fields that stand for an option of another name, or of none.
_AS_OPTION = {"orientation": "layout", "sheet": "", "blanks": ""}


@dataclass(frozen=True, eq=False)
class Table:
    """One table, with the reading that was proposed for it. It has a Layout even if `scores` is refused."""

    region: Region
    setting: Setting
    proposal: Proposal
    words: tuple[Layout, ...] = ()  # those of the options' layouts that are about this table
    findings: tuple[Finding, ...] = ()  # on the rest of its file

    @property
    def grid(self) -> Grid:
        return self.proposal.grid

    @property
    def layout(self) -> Layout:
        return self.proposal.layout

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        return self.proposal.doubts

    @property
    def options(self) -> Options:
        """With the user's word on this table merged in."""
        return self.setting.options

    @property
    def sheet(self) -> str | None:
        return self.layout.sheet

    @property
    def title(self) -> str | None:
        return self.layout.title

    @property
    def items(self) -> list[str]:
        return [column.name for column in self.layout.columns if column.role == "item"]

    @cached_property
    def cells(self) -> Cells:
        return Cells.of(self.grid, self.layout)

    @cached_property
    def scores(self) -> tuple[Scores, ...]:
        """Usually one; more for versions that have no map between them, and for subscales."""
        found = []
        for scores in apply(self.cells):
            found.append(
                replace(scores, findings=(*scores.findings, *self.proposal.findings, *self.findings))
            )
            for name, wanted in self.options.subscales:
                if len(at := all_named(wanted, scores.items)) > 1:
                    note = Finding("subscale", f"A subscale of {len(at)} items.")
                    where = [
                        finding for finding in found[-1].findings if finding.code in ("where", "reversed")
                    ]
                    title = name if scores.title == self.title else f"{scores.title}, {name}"
                    found.append(replace(scores.take_items(at), title=title, findings=(note, *where)))
        return tuple(found)

    def answered(self, remedy: Remedy) -> "Table":
        """The table as it is read when the remedy is given."""
        options = answered(self.options, remedy)
        region = replace(self.region, grid=self.region.grid.read_with(options))
        if not (proposal := propose(region, setting := replace(self.setting, options=options))):
            raise AlphasheetError(_nothing_found(options))
        layout = replace(proposal.layout, title=self.title)
        return replace(self, region=region, setting=setting, proposal=replace(proposal, layout=layout))


def answered(options: Options, remedy: Remedy) -> Options:
    name, values = remedy.setting, remedy.values
    if name == "scale" and "=" in values[0]:
        items, _, lowest = values[0].rpartition("=")
        return replace(options, scales=(*options.scales, (items, (lowest, *values[1:]))))
    if name in _ADDED_TO or (name == "key" and all("=" in each or is_place(each) for each in values)):
        values = (*getattr(options, name), *values)
    value = values if isinstance(getattr(options, name), tuple) else values[0] if values else True
    return replace(options, **{name: value})  # type: ignore[arg-type]


@step("finding the tables")
def read_tables(sheets: Sequence[Sheet], options: Options | None = None) -> list[Table]:
    """Every table of scores, in order. Raises AlphasheetError when there is none."""
    options = options or Options()
    name, _, cells = (options.range or "").rpartition("!")
    theirs = [sheet for sheet in sheets if not sheet.mark]
    tables: list[Table] = []
    without, columns = [], []
    for sheet in _chosen(sheets, name.strip("'") or options.sheet):
        grid = Grid.of(sheet, Area.parse(cells) if options.range else None, options)
        found = list(_tables(grid, Setting(options, sheets=theirs)))
        columns += [column.name for table in found for column in table.layout.columns]
        found = [table for table in found if _has_scores(table)]
        tables += found
        without += [sheet.name or ""] * bool(grid.height and not found)
    aside = list(compress(tables, are_side_tables([table.cells for table in tables])))
    tables = [table for table in tables if table not in aside]
    findings = list(_unknown_names(options, columns, tables))
    if not tables:
        raise AlphasheetError(_nothing_found(options), [Remedy("If it is there, with its cells", "range")])
    unscored = {table: problem for table in tables if len(tables) > 1 and (problem := _unscored(table))}
    if len(unscored) < len(tables):
        tables = [table for table in tables if table not in unscored]
        findings += (
            replace(each, code="not-analysed", text=f"Not analysed: {each.text}")
            for each in unscored.values()
        )
    if aside:
        places = dict.fromkeys(table.sheet or "a small table" for table in aside)
        findings.append(Finding("side-table", f"Left out as figures on another table: {listed(places)}."))
    if without:
        findings.append(Finding("no-table", f"No table of scores was found in {listed(without)}."))
    return [replace(table, findings=tuple(findings)) for table in tables]


def read_selection(grid: Grid, options: Options) -> Table:
    """Cells that someone chose, or a DataFrame: one table, however small."""
    region, setting = whole(grid), Setting(options, selected=True)
    if not (proposal := propose(region, setting)):
        raise UndefinedError("The cells hold no scores.")
    table = Table(region, setting, proposal)
    columns = [column.name for column in table.layout.columns]
    return replace(table, findings=tuple(_unknown_names(options, columns, [table])))


def _chosen(sheets: Sequence[Sheet], name: str | None) -> list[Sheet]:
    if name is None or all(sheet.name is None for sheet in sheets):
        theirs = [sheet for sheet in sheets if not sheet.mark]
        return [sheet for sheet in theirs if is_known_as("sole sheet", sheet.name or "")] or theirs
    exact = [sheet for sheet in sheets if sheet.name == name]
    if found := exact or [sheet for sheet in sheets if tidy(sheet.name or "") == tidy(name)]:
        return found
    there = listed((sheet.name or "" for sheet in sheets), _MOST_LISTED)
    raise AlphasheetError(f'There is no sheet "{name}". The sheets are {there}.')


def _tables(grid: Grid, setting: Setting) -> Iterator[Table]:
    found = list(regions(grid))
    for region, words in zip(found, _words_on(found, setting.options.layouts), strict=True):
        said = merged(words)
        options = _with_word(setting.options, said)
        if said.area and not setting.options.range:
            title, region = region.title, whole(Grid.of(grid.sheet, Area.parse(said.area), options))
        else:
            title = region.title
            if (options.missing, options.decimal) != (setting.options.missing, setting.options.decimal):
                region = whole(region.grid.read_with(options))
        own = replace(setting, options=options, said=said)
        if proposal := propose(region, own):
            yield Table(
                region, own, replace(proposal, layout=replace(proposal.layout, title=title)), tuple(words)
            )


def _words_on(found: list[Region], layouts: Sequence[Layout]) -> list[list[Layout]]:
    """For each region of a sheet, the layouts that are about it: by its headings, its title, or its turn."""
    about: list[list[Layout]] = [[] for _ in found]
    for layout in layouts if found else ():
        if layout.sheet is None or tidy(layout.sheet) == tidy(found[0].grid.sheet.name or layout.sheet):
            names = {tidy(column.name) for column in layout.columns}
            fits = [(len(names & _labels(region)), layout.title == region.title) for region in found]
            best = [at for at, fit in enumerate(fits) if fit == max(fits)]
            if layout.sheet is not None and names:
                best = [min(best, key=lambda at: len(about[at]))]
            elif (names and not max(fits)[0] and any(not is_place(name) for name in names)) or (
                layout.title and not names and not max(fits)[1]
            ):
                best = []
            for at in best:
                about[at].append(layout)
    return about


def _labels(region: Region) -> set[str]:
    grid = region.grid
    codes = {
        *grid.codes[:TOP_ROWS].ravel().tolist(),
        *grid.codes[: TOP_ROWS**2, :LABEL_COLUMNS].ravel().tolist(),
    }
    return {tidy(label(grid.lexicon.cells[code])) for code in codes}


def _with_word(options: Options, said: Layout) -> Options:
    """An option that was given wins."""
    told = {_AS_OPTION.get(field.name, field.name): getattr(said, field.name) for field in fields(said)}
    unset = (field.name for field in fields(options) if getattr(options, field.name) in (None, ()))
    return replace(options, **{name: told[name] for name in unset if told.get(name)})


def _has_scores(table: Table) -> bool:
    grid, items = table.cells.grid, table.cells.items
    return len(items) > 1 and int(np.count_nonzero((grid.kinds[:, items] >= NUMBER).any(axis=1))) > 1


def _unscored(table: Table) -> Finding | None:
    """Any other fault stops the whole file, so that no sheet is skipped unnoticed."""
    try:
        _ = table.scores
    except UnscoredError as error:
        return replace(error.finding, severity=Finding.severity)
    except AlphasheetError:
        pass
    return None


def _unknown_names(options: Options, columns: list[str], tables: list[Table]) -> Iterator[Finding]:
    """Refuses an item name that the file lacks; or gives a note, when the option is meant for many files."""
    items = list(dict.fromkeys(item for table in tables for item in table.items))
    rows = ("row ", "column ") if any(table.grid.turned for table in tables) else "row "
    for option, wanted, known in (
        ("items", options.items, columns),
        ("include", options.include, columns),
        ("exclude", options.exclude, columns),
        ("reverse", options.reverse, items),
        ("scales", [name for name, _ in options.scales if name], columns),
        (
            "key",
            [
                split_version(entry.partition("=")[0], columns)[0]
                for entry in options.key
                if entry.count("=") == 1
            ],
            columns,
        ),
        ("subscales", [item for _, part in options.subscales for item in part], items),
    ):
        unknown = [f'"{name}"' for name in wanted if not (named(name, known) or tidy(name).startswith(rows))]
        if known and unknown:
            problem = f"There is no item {listed(unknown)} (named in {option})."
            if option not in options.shared:
                raise AlphasheetError(f"{problem} There are {listed(dict.fromkeys(known), _MOST_LISTED)}.")
            yield Finding("no-such-item", problem)
    for name, wanted in options.subscales:
        if not any(len(all_named(wanted, table.items)) > 1 for table in tables):
            yield Finding(
                "small-subscale", f"The subscale {name} was not analysed: it has fewer than two items here."
            )


def _nothing_found(options: Options) -> str:
    return (
        f"No table of scores was found{f' in {options.range}' if options.range else ''}. One needs at "
        "least two students and two items, not counting ids and totals."
    )
