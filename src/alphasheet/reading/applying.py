"""Applies a Layout to its cells. Nothing is guessed: what cannot be read as it says is refused."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.errors import AlphasheetError
from alphasheet.findings import Finding
from alphasheet.limits import check_size
from alphasheet.reading import words
from alphasheet.reading.areas import Area
from alphasheet.reading.cells import PLAIN_BLANKS, label, tidy
from alphasheet.reading.checks import check_percentages, check_range, check_row_lengths, refusal
from alphasheet.reading.describing import described
from alphasheet.reading.grid import EMPTY, MARK, NUMBER, Grid
from alphasheet.reading.layout import Column, Layout
from alphasheet.reading.points import accepted, option, points
from alphasheet.reading.scores import Background, Labels, Responses, Scores, reverse_items

_MOST_OPTIONS = 30  # of one item; with more, its answers were typed and not chosen


class Cells:
    """The students' rows, with the Layout's entry for each column."""

    def __init__(self, grid: Grid, layout: Layout) -> None:
        self.grid, self.layout = grid, layout
        self.columns = layout.columns[len(layout.columns) - grid.width :]
        self.items = self.having("item")
        version = self.having("version")[:1]
        has_versions = version and any(self.columns[j].versions for j in self.items)
        self.sat = list(map(option, grid.texts(version[0]))) if has_versions else None

    @classmethod
    def of(cls, grid: Grid, layout: Layout) -> "Cells":
        others = [row.number for row in layout.rows if row.role != "student"]
        return cls(grid.take((grid.rows >= (layout.header or 0)) & ~np.isin(grid.rows + 1, others)), layout)

    def having(self, *roles: str) -> list[int]:
        return [j for j, column in enumerate(self.columns) if column.role in roles]

    def answers_of(self, j: int) -> int:
        told = self.columns[j].answers
        return next((at for at, column in enumerate(self.columns) if column.name == told), j) if told else j


def apply(cells: Cells) -> tuple[Scores, ...]:
    """One Scores; or one for each version, where their questions stand in orders that are not known."""
    layout = cells.layout
    check_size(cells.grid.height, len(cells.items))
    check_row_lengths(cells.grid, layout.header, cells.items)
    found = []
    for version, rows in _tests(cells):
        scores = _scores(cells if version is None else Cells(cells.grid.take(rows), layout))
        findings = (*described(cells.grid, cells.columns, layout), *scores.findings)
        if version is not None:
            findings = (_on_versions(), *findings)
            scores = replace(
                scores,
                title=", ".join(filter(None, (layout.title, f"Version {version}"))),
                version=version,
                area=None,
            )
        turned = [cells.columns[j].name for j in cells.items if cells.columns[j].reversed]
        found.append(reverse_items(replace(scores, findings=findings), turned))
    return tuple(found)


def _on_versions() -> Finding:
    return Finding(
        "versions",
        "The versions have different keys, so a column holds different questions, and each version is "
        'analysed by itself. To analyse them as one test, add a row such as "Order B" under the keys, which '
        "gives for each of B's questions its number in the first version.",
    )


def _tests(cells: Cells) -> list[tuple[str | None, Bools]]:
    """A version belongs with the first if it has the same keys, or says which question each column holds."""
    keys: dict[str, dict[int, str | None]] = defaultdict(dict)
    ordered: set[str] = set()
    for j in cells.items:
        for version in cells.columns[j].versions or ():
            keys[option(version.name)][j] = version.key
            ordered |= {option(version.name)} if version.question else set()
    if cells.sat is None:
        if keys:
            raise AlphasheetError(
                "The items have versions, and no column says which version each student sat."
            )
        return [(None, np.ones(0, bool))]
    sat = np.array(cells.sat)
    answered = np.asarray((cells.grid.kinds[:, cells.items] > MARK).any(axis=1))
    keyed = [name for name in keys if any(keys[name].values())]
    if keyed and (lost := answered & ~np.isin(sat, keyed)).any():
        where = cells.grid.address(int(lost.argmax()), cells.having("version")[0])
        raise AlphasheetError(f"{where} should say which version this student sat: {' or '.join(keyed)}.")
    first, *later = [name for name in keys if name not in ordered] or [""]
    apart = [name for name in later if name in sat and (keys[name] != keys[first] or not keyed)]
    tests = [(first, ~np.isin(sat, apart)), *((name, sat == name) for name in apart)]
    return [(name, rows) for name, rows in tests if np.any(rows & answered)] if apart else [(None, answered)]


def _scores(cells: Cells) -> Scores:
    grid, layout, columns = cells.grid, cells.layout, [cells.columns[j] for j in cells.items]
    values = _points(cells)
    skipped, unexplained = _blanks(cells, values)
    responses = _responses(cells, values)
    if (moves := _moves(cells)) is not None:
        values = np.take_along_axis(values, moves, 1)
        skipped, unexplained = (np.take_along_axis(each, moves, 1) for each in (skipped, unexplained))
        responses = responses and _moved(responses, moves, values)
    rows, findings = np.arange(grid.height), []
    if layout.attempts not in (None, "all"):
        rows, values = _attempts(cells, values)
        skipped, unexplained = (each[rows] & np.isnan(values) for each in (skipped, unexplained))
        whole_rows = layout.attempts != "mean" and layout.orientation != "long"
        responses = replace(responses, chosen=responses.chosen[rows]) if responses and whole_rows else None
        how = "the mean of the attempts" if layout.attempts == "mean" else f"the {layout.attempts} attempt"
        findings += [Finding("attempts", f"Where a student has several attempts, {how} counts.")] * (
            len(rows) < grid.height
        )
    students, scales = grid.take(rows), defaultdict(list)
    for column in columns:
        scales[column.scale].append(column.name)
    lowest, highest = (
        np.array([getattr(each, end) for each in columns], float) for end in ("lowest", "highest")
    )
    in_rows = not grid.turned and grid.origins is None
    return Scores(
        values,
        tuple(column.name for column in columns),
        _cases(students, cells.having("name") or cells.having("id")[:1]),
        maxima=None if np.isnan(highest).all() else highest,
        minima=None if np.isnan(lowest).all() else lowest,
        marks=_marks(students, cells.items),
        findings=tuple(findings),
        responses=responses,
        skipped=skipped if skipped.any() else None,
        unexplained=unexplained if unexplained.any() else None,
        scales={name: tuple(items) for name, items in scales.items() if name},
        background=tuple(_background(students, cells.columns)),
        kind=layout.kind or "test",
        sheet=layout.sheet,
        title=layout.title,
        area=_area(students, cells.items, columns) if in_rows else None,
        header=layout.header - 1 if in_rows and layout.header else None,
        places=students.rows if in_rows else None,
    )


def _points(cells: Cells) -> Floats:
    grid = cells.grid
    values = grid.lexicon.values[grid.codes[:, cells.items]]
    unreadable = grid.entries > grid.counts[NUMBER]
    for at, j in enumerate(cells.items):
        column = cells.columns[j]
        if column.key or column.versions or column.words or column.missing or unreadable[j]:
            keyed = column.key or any(version.key for version in column.versions or ())
            source = cells.answers_of(j) if keyed else j
            values[:, at], unread = points(grid, source, column, cells.sat)
            if unread.any():
                raise refusal(grid, int(unread.argmax()), source, cells.columns)
        if column.lowest is not None and column.highest is not None:
            check_range(grid, j, values[:, at], column)
    check_percentages(grid, cells.items)
    return values


def _blanks(cells: Cells, values: Floats) -> tuple[Bools, Bools]:
    """The skipped blanks and the unexplained. A mark such as "abs" says that its item was not given."""
    grid, layout, blank = cells.grid, cells.layout, np.isnan(values)
    if not blank.any():
        return blank, blank
    blank = blank & ~blank.all(axis=1, keepdims=True) & ~blank.all(axis=0)
    kinds = grid.lexicon.kinds
    plain, skips = (kinds == EMPTY) | (kinds == NUMBER), np.zeros(len(kinds), bool)
    for code in np.flatnonzero(kinds == MARK).tolist():
        mark = tidy(label(grid.lexicon.cells[code]))
        skips[code] = mark in (layout.skipped or ())
        plain[code] = mark in PLAIN_BLANKS or mark.lstrip("-").replace(".", "", 1).isdigit()
    codes = grid.codes[:, cells.items]
    skipped, open_ = blank & skips[codes], blank & (plain & ~skips)[codes]
    return skipped | (open_ & (layout.blanks == "zero")), open_ & (layout.blanks == "unknown")


def _responses(cells: Cells, values: Floats) -> Responses | None:
    """The options chosen. Where an export has marked them, the key is the one that most often earned most."""
    grid = cells.grid
    options: dict[str, int] = defaultdict(itertools.count().__next__)
    columns = [cells.columns[j] for j in cells.items]
    if not any(column.key or column.versions or column.answers for column in columns):
        return None
    chosen, key = np.full(values.shape, -1, np.intp), np.full(len(columns), -1, np.intp)
    for at, (j, column) in enumerate(zip(cells.items, columns, strict=True)):
        own = {option(each.name): each.key for each in column.versions or () if not each.question}
        right = column.key or next(
            (own[name] for name in dict.fromkeys(cells.sat or ()) if own.get(name)), None
        )
        codes, inverse = np.unique(grid.codes[:, cells.answers_of(j)], return_inverse=True)
        if (right or column.answers) and len(codes) <= _MOST_OPTIONS:
            given = [option(grid.lexicon.cells[code]) for code in codes.tolist()]
            answered = (grid.lexicon.kinds[codes] > MARK).tolist()
            numbers = [options[each] if real else -1 for each, real in zip(given, answered, strict=True)]
            chosen[:, at] = np.where(np.isnan(values[:, at]), -1, np.array(numbers)[inverse])
            best = chosen[(values[:, at] == np.fmax.reduce(values[:, at])) & (values[:, at] > 0), at]
            if right:
                key[at] = options[accepted(right, given)[0]]
            elif (best >= 0).any():
                key[at] = np.bincount(best[best >= 0]).argmax()
    if (key < 0).all():
        return None
    ranks = np.append(np.argsort(np.argsort(list(options))), -1)
    return Responses(tuple(sorted(options)), np.where(key < 0, -1, ranks[chosen]), ranks[key])


def _moves(cells: Cells) -> Ints | None:
    """Rows × items: the column in which each student has each item, where the versions differ in that."""
    columns = [cells.columns[j] for j in cells.items]
    names = {
        name: at
        for at, column in enumerate(columns)
        for name in (words.item_number(column.name), tidy(column.name))
    }
    orders: dict[str, Ints] = {}
    for at, column in enumerate(columns):
        for version in (each for each in column.versions or () if each.question):
            asked = version.question or ""
            held = names.get(tidy(asked), names.get(words.item_number(asked)))
            if held is None:
                raise AlphasheetError(
                    f'In version {version.name}, {column.name} is said to be "{asked}", which is no item.'
                )
            orders.setdefault(option(version.name), np.arange(len(columns)))[at] = held
    if not orders or cells.sat is None:
        return None
    moves = np.tile(np.arange(len(columns)), (cells.grid.height, 1))
    for name, order in orders.items():
        if (twice := np.bincount(order) > 1).any():
            raise AlphasheetError(
                f"The order of version {name} has {columns[int(twice.argmax())].name} twice."
            )
        moves[np.array(cells.sat) == name] = np.argsort(order)
    return moves


def _moved(responses: Responses, moves: Ints, values: Floats) -> Responses:
    """Where a version shuffles the options too, its letters mean other answers, and none are kept."""
    chosen = np.take_along_axis(responses.chosen, moves, 1)
    shuffled = ((chosen == responses.key) & (values == 0)).any(axis=0)
    return Responses(responses.options, np.where(shuffled, -1, chosen), np.where(shuffled, -1, responses.key))


def own_ids(grid: Grid, ids: list[int]) -> list[int]:
    """Those that are the student's, and do not number the rows or the responses."""
    return [j for j in ids if not (np.diff(grid.lexicon.values[grid.codes[:, j]]) == 1).all()]


def _attempts(cells: Cells, values: Floats) -> tuple[Ints, Floats]:
    """One row for each student, and its scores. The order is that of an Attempt column, or of the rows."""
    grid, policy = cells.grid, cells.layout.attempts
    who, given = [*own_ids(grid, cells.having("id")), *cells.having("name")], ~np.isnan(values)
    student = grid.alike([*who, *cells.having("group")])
    unknown = ~(grid.kinds[:, who] > MARK).any(axis=1) | ~given.any(axis=1)
    student[unknown] = grid.height + np.flatnonzero(unknown)
    counters = (
        j for j, each in enumerate(cells.columns) if words.only(each.name, words.ATTEMPT, words.NUMBERING)
    )
    counter = next((j for j in counters if grid.numeric[j]), None)
    order = np.arange(grid.height) if counter is None else np.nan_to_num(grid.values[:, counter])
    merit = {"last": -order, "best": -np.nansum(values, axis=1)}.get(policy or "", order)
    ranked = np.lexsort((merit, student))
    starts = np.flatnonzero(np.diff(student[ranked], prepend=-1))
    values, given = values[ranked], given[ranked]
    if policy == "mean":
        counts = np.add.reduceat(given.astype(int), starts)
        chosen = np.add.reduceat(np.nan_to_num(values), starts) / np.where(counts, counts, np.nan)
    elif cells.layout.orientation != "long":
        chosen = values[starts]
    elif policy == "best":  # in a long table, each item has its own attempts
        chosen = np.fmax.reduceat(values, starts)
    else:
        firsts = np.minimum.reduceat(np.where(given, np.arange(len(values))[:, None], len(values)), starts)
        chosen = np.take_along_axis(np.vstack([values, values[:1] * np.nan]), firsts, 0)
    in_order = np.argsort(ranked[starts])
    return ranked[starts][in_order], chosen[in_order]


def _cases(grid: Grid, columns: list[int]) -> Sequence[str]:
    if not columns and not grid.turned:
        return Labels(grid.rows + 1)
    parts = zip(*(grid.texts(j) for j in columns), strict=True) if columns else [()] * grid.height
    names = (" ".join(each).strip() for each in parts)
    return [name or grid.row_name(i)[0].upper() + grid.row_name(i)[1:] for i, name in enumerate(names)]


def _background(grid: Grid, columns: Sequence[Column]) -> Iterator[Background]:
    for j, column in enumerate(columns):
        if column.role != "item":
            variable = grid.sheet.variables.get(int(grid.columns[j]))
            make = partial(_label, grid.lexicon.cells, dict(variable.values) if variable else {})
            role = column.role if column.role in ("id", "group", "version") else "other"
            yield Background(column.name, role, Labels(grid.codes[:, j].astype(np.intp), make))


def _label(cells: list[object], value_labels: dict[Any, str], code: int) -> str:
    return value_labels.get(cells[code]) or label(cells[code])


def _marks(grid: Grid, items: list[int]) -> Counter[str]:
    marks: Counter[str] = Counter()
    if grid.counts[MARK, items].any():
        codes = grid.codes[:, items][grid.kinds[:, items] == MARK]
        for code, count in zip(*np.unique(codes, return_counts=True), strict=True):
            marks[label(grid.lexicon.cells[code])] += int(count)
    return marks


def _area(grid: Grid, items: list[int], columns: Sequence[Column]) -> Area | None:
    if not (grid.height and items) or any(each.key or each.versions or each.words for each in columns):
        return None
    area = Area(*grid.place(0, items[0]), *grid.place(-1, items[-1]))
    return (
        area
        if (area.bottom - area.top + 1, area.right - area.left + 1) == (grid.height, len(items))
        else None
    )
