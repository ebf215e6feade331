"""Which of a sheet's tables each edit is about, and the table around a selection."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from alphasheet.reading.areas import areas
from alphasheet.reading.cells import label, tidy
from alphasheet.reading.grid import Grid
from alphasheet.reading.layout import Layout
from alphasheet.reading.proposing.body import FIRST_ROWS
from alphasheet.reading.proposing.regions import LABEL_COLUMNS, TOP_ROWS, Region, whole

Located = tuple[Region | None, list[Layout]]  # no region, for a selection where no table was found


def located(found: Sequence[Region], edits: Sequence[Layout]) -> Iterator[Located]:
    """Each table with its edits. Stored selections that differ are tables of their own."""
    # By the table's index. The one after the last stands for the cells that are in no table.
    edits_of: list[list[Layout]] = [[] for _ in range(len(found) + 1)]
    needs_labels = any(map(_headings, edits))
    labels = [_labels(region) if needs_labels else set() for region in found]
    for edit in edits:
        for at in _overlapped(found, edit.area) if edit.area else _alike(found, labels, edit):
            edits_of[at].append(edit)
    for region, own in zip([*found, None], edits_of, strict=True):
        stored = list(dict.fromkeys(edit.area for edit in own if edit.area and edit.source != "given"))
        if len(stored) > 1:
            # A selection that was just made takes the place of the first.
            yield region, [edit for edit in own if edit.area not in stored[1:]]
            for area in stored[1:]:
                yield region, [edit for edit in own if edit.area in (None, area)]
        elif region or any(edit.area for edit in own):
            yield region, own


def _overlapped(found: Sequence[Region], selection: str) -> list[int]:
    """The table that has most of the selection's cells."""
    covered = (region.grid.covered(*areas(selection)) for region in found)
    sizes = [rows.sum() * columns.sum() for rows, columns in covered]
    return [sizes.index(max(sizes)) if any(sizes) else len(found)]


def _headings(edit: Layout) -> Sequence[str]:
    """Settings name their table by the columns that they speak of."""
    return edit.headings or ([each.name for each in edit.columns] if edit.source == "settings" else [])


def _alike(found: Sequence[Region], labels: Sequence[set[str]], edit: Layout) -> list[int]:
    """The tables that have most of the edit's headings, and among those its title."""
    names = set(map(tidy, _headings(edit)))
    if not found or not (names or edit.title):
        return list(range(len(found) + 1))
    fits = [(len(names & own), edit.title == region.title) for region, own in zip(found, labels, strict=True)]
    best = [at for at, fit in enumerate(fits) if fit == max(fits)]
    if edit.sheet is not None and names:
        return best[edit.turn : edit.turn + 1] or best[-1:]
    is_by_place = bool(names) and all(name.startswith("column ") for name in names)
    n_shared, has_the_title = max(fits)
    is_recognised = n_shared > 0 if names else has_the_title
    return best if is_recognised or is_by_place or edit.headings else []


def _labels(region: Region) -> set[str]:
    """The texts along its top and down its side."""
    grid = region.grid
    codes = {
        *grid.codes[:TOP_ROWS].ravel().tolist(),
        *grid.codes[: TOP_ROWS**2, :LABEL_COLUMNS].ravel().tolist(),
    }
    return {tidy(label(grid.lexicon.cells[code])) for code in codes}


def selected_region(sheet: Grid, found: Region | None, choices: Layout) -> Region | None:
    """A selection is a table, whatever was found. What was found around it gives its headings and names."""
    grid = sheet.read_as(choices)
    if not choices.area:
        if found and found.grid.lexicon.rule != grid.lexicon.rule:  # the choices change what its cells mean
            return whole(replace(found.grid, lexicon=grid.lexicon))
        return found
    selected = grid.take(*grid.covered(*areas(choices.area))).trimmed()
    if not selected.height:
        return None
    extent = selected.extent
    if found:
        extent = extent.joined(found.grid.extent)
        if choices.orientation != "items-in-rows" and _starts_anew(selected, found, choices.header):
            extent = replace(extent, top=int(selected.rows[0]))
    return whole(grid.within(extent).trimmed())


def _starts_anew(selected: Grid, found: Region, header: int | None) -> bool:
    """Whether the selection lies well below the headings that were found, and has its own or none."""
    if selected.rows[0] <= found.grid.rows[min(found.start + FIRST_ROWS, found.grid.height - 1)]:
        return False
    if header is not None:
        return not 0 < header <= selected.rows[0]
    return selected.scored.sum() > 1 and whole(selected).header is not None
