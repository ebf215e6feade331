"""Applies a Layout to its cells. Nothing is guessed: what cannot be read as it says is refused."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from alphasheet.arrays import Bools, Floats
from alphasheet.errors import AlphasheetError
from alphasheet.findings import Finding
from alphasheet.limits import check_size
from alphasheet.reading import words
from alphasheet.reading.applying import rescoring, versions
from alphasheet.reading.applying.attempts import one_attempt
from alphasheet.reading.applying.blanks import gaps
from alphasheet.reading.applying.cells import Cells
from alphasheet.reading.applying.checks import (
    check_magnitude,
    check_percentages,
    check_range,
    check_row_lengths,
    refusal,
)
from alphasheet.reading.applying.describing import described, in_one_line
from alphasheet.reading.applying.points import accepted, option, points
from alphasheet.reading.areas import Area
from alphasheet.reading.cells import label, tidy
from alphasheet.reading.grid import MARK, NUMBER, Grid
from alphasheet.reading.layout import SCORING_ROLES, ColumnLayout, Layout
from alphasheet.reading.scores import Background, Labels, Responses, Scores, reverse_items
from alphasheet.wording import opening

_MOST_OPTIONS = 30  # of one item; with more, its answers were typed and not chosen


def apply(sheet: Grid, layout: Layout) -> tuple[Scores, ...]:
    """One Scores; or one for each version, where their questions stand in orders that are not known."""
    found = _by_version(Cells.of(sheet, layout))
    if changes := tuple(rescoring.changes(layout)):
        with suppress(AlphasheetError):  # an item may be left out because it cannot be read
            before = _by_version(Cells.of(sheet, rescoring.undone(layout)))
            if [each.values.shape[0] for each in before] == [each.values.shape[0] for each in found]:
                found = [replace(a, changes=changes, before=b) for a, b in zip(found, before, strict=True)]
    return tuple(found)


def _by_version(cells: Cells) -> list[Scores]:
    layout, items = cells.layout, [cells.columns[j] for j in cells.items]
    check_size(cells.grid.height, len(items))
    check_row_lengths(cells.grid, layout.header, cells.items)
    found = []
    for version, rows in versions.separate_tests(cells):
        own = cells if version is None else Cells(cells.grid.take(rows), layout)
        scores = _scores(own)
        findings = (*described(cells), *scores.findings, *versions.misticked(cells, own))
        findings += tuple(rescoring.stray_reasons(items))
        if version is not None:
            findings = (versions.on_versions(), *findings)
            title = ", ".join(filter(None, (layout.title, f"Version {version}")))
            scores = replace(scores, title=title, version=version, area=None)
        scores = replace(scores, findings=findings, read=f"Read: {in_one_line(own, scores.values)}.")
        scores = reverse_items(scores, [column.name for column in items if column.reversed])
        found.append(rescoring.credited(scores, items))
    return found


def _scores(cells: Cells) -> Scores:
    grid, layout, columns = cells.grid, cells.layout, [cells.columns[j] for j in cells.items]
    values = _points(cells)
    skipped, unexplained, absent = gaps(cells, values)
    responses = _responses(cells, values)
    if (moves := versions.item_places(cells)) is not None:
        values = np.take_along_axis(values, moves, 1)
        skipped, unexplained = (np.take_along_axis(each, moves, 1) for each in (skipped, unexplained))
        responses = responses and versions.moved(responses, moves, values)
    findings = []
    rows, students = np.arange(grid.height), grid
    if layout.attempts not in (None, "all"):
        rows, values = one_attempt(cells, values)
        students = grid.take(rows)
        skipped, unexplained = (each[rows] & np.isnan(values) for each in (skipped, unexplained))
        whole_rows = layout.attempts != "mean" and layout.orientation != "long"
        responses = replace(responses, chosen=responses.chosen[rows]) if responses and whole_rows else None
        how = "the mean of the attempts" if layout.attempts == "mean" else f"the {layout.attempts} attempt"
        if len(rows) < grid.height:
            findings.append(Finding("attempts", f"Where a student has several attempts, {how} counts."))
    in_rows = not grid.turned and grid.origins is None
    return Scores(
        values,
        tuple(column.name for column in columns),
        _cases(students, _given_name_first(cells) or cells.having("id")[:1]),
        maxima=_figures(columns, "highest"),
        minima=_figures(columns, "lowest"),
        standards=_figures(columns, "standard"),
        marks=_marks(students, cells.items, values),
        findings=tuple(findings),
        responses=responses,
        skipped=_if_any(skipped),
        unexplained=_if_any(unexplained),
        absent=_if_any(absent[rows]),
        scales=_grouped(columns, "scale"),
        questions=_grouped(columns, "part_of"),
        markers=_grouped(columns, "marker"),
        categories=layout.categories,
        background=tuple(_background(students, cells.columns)),
        kind=layout.kind or "test",
        sheet=layout.sheet,
        title=layout.title,
        pass_mark=layout.pass_mark or None,
        grades=layout.grades or None,
        area=_area(students, cells.items, columns) if in_rows else None,
        header=layout.header - 1 if in_rows and layout.header else None,
        places=students.rows if in_rows else None,
    )


def _if_any(mask: Bools) -> Bools | None:
    return mask if mask.any() else None


def _figures(columns: Sequence[ColumnLayout], field: str) -> Floats | None:
    figures = np.array([getattr(column, field) for column in columns], float)
    return None if np.isnan(figures).all() else figures


def _grouped(columns: Sequence[ColumnLayout], field: str) -> dict[str, tuple[str, ...]]:
    groups = defaultdict(list)
    for column in columns:
        groups[getattr(column, field)].append(column.name)
    return {name: tuple(items) for name, items in groups.items() if name}


def _points(cells: Cells) -> Floats:
    grid = cells.grid
    if categories := cells.layout.categories:
        place_of = {tidy(name): place for place, name in enumerate(categories)}
        places = np.array([place_of.get(tidy(label(cell)), np.nan) for cell in grid.lexicon.cells])
        return np.asarray(places[grid.codes[:, cells.items]])
    values = grid.lexicon.values[grid.codes[:, cells.items]]
    unreadable = grid.entries > grid.counts[NUMBER]
    for at, j in enumerate(cells.items):
        column = cells.columns[j]
        if column.key or column.versions or column.words or column.missing or unreadable[j]:
            source = cells.answers_of(j) if column.has_key else j
            values[:, at], unread = points(grid, source, column, cells.sat)
            if unread.any():
                raise refusal(grid, int(unread.argmax()), source, cells.columns)
        if column.lowest is not None and column.highest is not None:
            check_range(grid, j, values[:, at], column)
    check_percentages(grid, cells.items)
    check_magnitude(values, lambda i, at: grid.address(i, cells.items[at]))
    return values


def _responses(cells: Cells, values: Floats) -> Responses | None:
    """The options chosen. Where an export has marked them, the key is the one that most often earned most."""
    grid = cells.grid
    options: dict[str, int] = defaultdict(itertools.count().__next__)
    columns = [cells.columns[j] for j in cells.items]
    if not any(column.key or column.versions or column.answers for column in columns):
        return None
    chosen, key = np.full(values.shape, -1, np.intp), np.full(len(columns), -1, np.intp)
    for at, (j, column) in enumerate(zip(cells.items, columns, strict=True)):
        right = column.key or _first_versions_key(column, cells.sat or ())
        codes, inverse = np.unique(grid.codes[:, cells.answers_of(j)], return_inverse=True)
        if (right or column.answers) and len(codes) <= _MOST_OPTIONS:
            given = [option(grid.lexicon.cells[code]) for code in codes.tolist()]
            answered = (grid.lexicon.kinds[codes] > MARK).tolist()
            numbers = [options[each] if real else -1 for each, real in zip(given, answered, strict=True)]
            chosen[:, at] = np.where(np.isnan(values[:, at]), -1, np.array(numbers)[inverse])
            earned = values[:, at]
            best = chosen[(earned == np.fmax.reduce(earned)) & (earned > 0), at]
            if right:
                key[at] = options[accepted(right, given)[0]]
            elif (best >= 0).any():
                key[at] = np.bincount(best[best >= 0]).argmax()
    if (key < 0).all():
        return None
    # The options are renumbered in alphabetical order. −1, for no answer, picks the −1 at the end.
    ranks = np.append(np.argsort(np.argsort(list(options))), -1)
    return Responses(tuple(sorted(options)), np.where(key < 0, -1, ranks[chosen]), ranks[key])


def _first_versions_key(column: ColumnLayout, sat: Sequence[str]) -> str | None:
    """Of the versions that have their own question in this column, the key of the first that was sat."""
    keys = {option(each.name): each.key for each in column.versions or () if not each.question}
    return next(filter(None, map(keys.get, sat)), None)


def _given_name_first(cells: Cells) -> list[int]:
    return sorted(cells.having("name"), key=lambda j: not words.has(cells.columns[j].name, words.GIVEN_NAME))


def _cases(grid: Grid, columns: list[int]) -> Sequence[str]:
    if not columns and not grid.turned:
        return Labels(grid.rows + 1)
    parts = zip(*(grid.texts(j) for j in columns), strict=True) if columns else [()] * grid.height
    names = map(str.strip, map(" ".join, parts))
    return [name or opening(grid.row_name(i)) for i, name in enumerate(names)]


def _background(grid: Grid, columns: Sequence[ColumnLayout]) -> Iterator[Background]:
    for j, column in enumerate(columns):
        if column.role not in SCORING_ROLES:
            variable = grid.sheet.variables.get(int(grid.columns[j]))
            make = partial(_label, grid.lexicon.cells, dict(variable.values) if variable else {})
            role = column.role if column.role in ("id", "group", "version") else "other"
            yield Background(column.name, role, Labels(grid.codes[:, j].astype(np.intp), make))


def _label(cells: list[object], value_labels: dict[Any, str], code: int) -> str:
    return value_labels.get(cells[code]) or label(cells[code])


def _marks(grid: Grid, items: list[int], values: Floats) -> Counter[str]:
    marks: Counter[str] = Counter()
    if grid.counts[MARK, items].any():
        codes = grid.codes[:, items][(grid.kinds[:, items] == MARK) & np.isnan(values)]
        for code, count in zip(*np.unique(codes, return_counts=True), strict=True):
            marks[label(grid.lexicon.cells[code])] += int(count)
    return marks


def _area(grid: Grid, items: list[int], columns: Sequence[ColumnLayout]) -> Area | None:
    """The cells of the scores, if they are plain numbers with no other row or column among them."""
    if not (grid.height and items) or any(each.key or each.versions or each.words for each in columns):
        return None
    area = Area(*grid.place(0, items[0]), *grid.place(-1, items[-1]))
    size = (area.bottom - area.top + 1, area.right - area.left + 1)
    return area if size == (grid.height, len(items)) else None
