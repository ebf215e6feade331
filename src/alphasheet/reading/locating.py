"""Which of a sheet's tables each edit is about, and the table around a selection."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace

from alphasheet.reading.areas import Area, areas
from alphasheet.reading.cells import label, tidy
from alphasheet.reading.grid import Grid
from alphasheet.reading.layout import Layout
from alphasheet.reading.proposing.body import FIRST
from alphasheet.reading.proposing.regions import LABEL_COLUMNS, TOP_ROWS, Region, whole

Located = tuple[Region | None, list[Layout]]  # no region, for a selection where no table was found


def located(found: Sequence[Region], edits: Sequence[Layout]) -> Iterator[Located]:
    """Each table with its edits. Stored selections that differ are tables of their own."""
    about: list[list[Layout]] = [[] for _ in range(len(found) + 1)]
    labels = [_labels(region) for region in found] if any(map(_headings, edits)) else [set()] * len(found)
    for edit in edits:
        for at in _overlapped(found, edit.area) if edit.area else _alike(found, labels, edit):
            about[at].append(edit)
    for region, own in zip([*found, None], about, strict=True):
        stored = list(dict.fromkeys(edit.area for edit in own if edit.area and edit.source != "given"))
        if len(stored) < 2:
            yield from [(region, own)] if region or any(edit.area for edit in own) else []
            continue
        for area in stored:
            others = set(stored) - {area}
            yield (
                region,
                [e for e in own if e.area not in others and (e.area in (None, area) or area == stored[0])],
            )


def _overlapped(found: Sequence[Region], selection: str) -> list[int]:
    sizes = [
        rows.sum() * columns.sum() for rows, columns in (r.grid.covered(*areas(selection)) for r in found)
    ]
    return [sizes.index(max(sizes)) if any(sizes) else len(found)]


def _headings(edit: Layout) -> Sequence[str]:
    """Settings name their table by the columns that they speak of."""
    return edit.headings or ([each.name for each in edit.columns] if edit.source == "settings" else [])


def _alike(found: Sequence[Region], labels: Sequence[set[str]], edit: Layout) -> list[int]:
    names = set(map(tidy, _headings(edit)))
    if not found or not (names or edit.title):
        return list(range(len(found) + 1))
    fits = [(len(names & own), edit.title == region.title) for region, own in zip(found, labels, strict=True)]
    best = [at for at, fit in enumerate(fits) if fit == max(fits)]
    if edit.sheet is not None and names:
        return best[edit.turn : edit.turn + 1] or best[-1:]
    is_by_place = bool(names) and all(name.startswith("column ") for name in names)
    return best if any(max(fits)[: 1 if names else 2]) or is_by_place or edit.headings else []


def _labels(region: Region) -> set[str]:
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
        is_as_found = not found or found.grid.lexicon.rule == grid.lexicon.rule
        return found if is_as_found or not found else whole(replace(found.grid, lexicon=grid.lexicon))
    selected = grid.take(*grid.covered(*areas(choices.area))).trimmed()
    if not selected.height:
        return None
    corners = [astuple(each.extent) for each in (selected, *([found.grid] if found else []))]
    top, left, bottom, right = (
        pick(each) for pick, each in zip((min, min, max, max), zip(*corners, strict=True), strict=True)
    )
    if found and choices.orientation != "items-in-rows" and _starts_anew(selected, found, choices.header):
        top = int(selected.rows[0])
    return whole(grid.within(Area(top, left, bottom, right)).trimmed())


def _starts_anew(selected: Grid, found: Region, header: int | None) -> bool:
    """Whether the selection lies well below the headings that were found, and has its own or none."""
    if selected.rows[0] <= found.grid.rows[min(found.start + FIRST, found.grid.height - 1)]:
        return False
    if header is not None:
        return not 0 < header <= selected.rows[0]
    return selected.scored.sum() > 1 and whole(selected).header is not None
