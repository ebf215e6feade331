"""From a range, a list of rows, an array or a DataFrame to Scores."""

import itertools
import math
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.errors import AlphasheetError, UndefinedError
from alphasheet.findings import Finding
from alphasheet.limits import check_extent, check_size
from alphasheet.reading import codes, words
from alphasheet.reading.cells import address, label, plain_column
from alphasheet.reading.grid import SAMPLE, Grid
from alphasheet.reading.options import Options
from alphasheet.reading.reader import Table, read_selection
from alphasheet.reading.rules.blocks import are_ratings
from alphasheet.reading.rules.body import FIRST, KEY_WORDS, LAST
from alphasheet.reading.rules.regions import could_number_items
from alphasheet.reading.rules.scoring import is_by_design, only_ticks
from alphasheet.reading.scores import LONGEST_RATING, Labels, Scores
from alphasheet.reading.sheets import Sheet
from alphasheet.wording import listed

_NOT_A_TABLE = (
    "The scores must be a table with a row per student and a column per item: a range, a DataFrame, a 2-D "
    "array or a list of rows."
)
_PLAIN_SERIES = re.compile(r"(?:q|item|question|v|x|i)?[ _.]?\d+", re.IGNORECASE)
_FOR_FILES = ("sheet", "range", "encoding", "subscales")
_AFTER_READING = ("blanks", "markers", "by", "shared")  # the options that Scores can still take
_STANDS_OUT = 3  # times the lowest of the columns' highest scores
_RANGES_KEPT = 8
_FEWEST_SUMMED = 4  # rows, for a last one to be their sums and not a good student


@dataclass(frozen=True)
class Range:
    """Cells that know where they are, for the addresses in messages. `top` and `left` count from 0."""

    rows: Any  # a sequence of rows, or a 2-D array
    sheet: str | None = None
    top: int = 0
    left: int = 0

    def where(self, i: int, j: int) -> str:
        if self.sheet is None and self.top == self.left == 0:
            return f"Row {i + 1}, column {j + 1} of the range ({address(i, j)} if it starts at A1)"
        return address(self.top + i, self.left + j, self.sheet)


def as_scores(data: object, options: Options | None = None, explained: bool = True) -> Scores:
    """The scores in `data`. A coefficient takes every blank as missing, and needs none `explained`.

    Nobody can be asked here, so each doubt is a note.
    """
    options = options or Options()
    _refuse_unheeded(options, data)
    if isinstance(data, Scores):
        return _explained(data, options) if options.blanks or options.markers else data
    if isinstance(data, Range) and (key := _as_key(data, options)):
        return _remembered(key, options, explained)
    return _read(data, options, explained)


def _as_key(cells: Range, options: Options) -> Range | None:
    """The formulas of a sheet share a few small ranges, and need not each read theirs again."""
    rows = cells.rows
    if (
        not isinstance(rows, list | tuple)
        or not 0 < len(rows) <= SAMPLE
        or not isinstance(rows[0], list | tuple)
    ):
        return None
    try:
        hash((key := replace(cells, rows=tuple(map(tuple, rows))), options))
    except TypeError:
        return None
    return key


def _read(data: object, options: Options, explained: bool) -> Scores:
    found = _numbers_or_cells(data, options)
    if isinstance(found, Scores):
        return _explained(_as_the_rules_would(found), options) if explained else found
    table = read_selection(found, options)
    scores, *versions = table.scores
    if versions:
        raise AlphasheetError(next(each.text for each in scores.findings if each.code == "versions"))
    doubts = (
        Finding(each.code, each.text, items=each.items, remedies=(each.other,)) for each in table.doubts
    )
    scores = replace(scores, findings=(*scores.findings, *doubts), sheet=None, title=None)
    if isinstance(data, Range) and isinstance(scores.cases, Labels):
        scores = replace(scores, cases=Labels(np.add(scores.cases.keys, data.top)))
    return _numbered(scores, table)


def _refuse_unheeded(options: Options, data: object) -> None:
    given = [name for name, value in vars(options).items() if value != getattr(Options, name)]
    if isinstance(data, Scores) and (late := [name for name in given if name not in _AFTER_READING]):
        raise AlphasheetError(f"This table is read already. Give {listed(late)} to `read`.")
    if unheeded := [name for name in given if name in _FOR_FILES]:
        raise AlphasheetError(f"Only `read`, which takes a file, has {listed(unheeded)}.")


_remembered = lru_cache(maxsize=_RANGES_KEPT)(_read)


def places_in_range(scores: Scores, cases: Ints) -> tuple[int | None, list[int]]:
    """The range's row of headings, and the row of each of these cases."""
    if scores.places is None:
        raise AlphasheetError("The range has no row for each student, so nothing can stand beside it.")
    return scores.header, np.asarray(scores.places)[cases].tolist()


def _numbers_or_cells(data: object, options: Options) -> Scores | Grid:
    """A bare block of numbers is all items, and needs no rules."""
    cells = data if isinstance(data, Range) else Range(data)
    rows, pandas = cells.rows, sys.modules.get("pandas")  # whoever passes a DataFrame has imported it
    if pandas and isinstance(rows, pandas.DataFrame):
        return _from_frame(rows, options)
    if isinstance(rows, np.ndarray) and rows.ndim == 2:
        check_size(*rows.shape)
        if rows.dtype.kind in "biuf":
            values = np.asarray(
                rows if type(rows) is np.ndarray else np.ma.filled(rows.astype(float), np.nan), float
            )
            if not _leaves_it_bare(options):
                return Grid.of_columns(_numbered_items(values), list(values.T), options)
            if scores := _bare(values, [], cells.top):
                return scores
        rows = rows.tolist()
    if not isinstance(rows, Sequence) or not all(
        isinstance(row, list | tuple | np.ndarray) for row in rows[:1]
    ):
        raise AlphasheetError(_NOT_A_TABLE)
    try:
        return _from_rows(replace(cells, rows=rows), options)
    except TypeError as error:
        raise AlphasheetError("A cell holds a list or the like. Each must hold one score.") from error


def _from_rows(cells: Range, options: Options) -> Scores | Grid:
    rows, end = cells.rows, len(cells.rows)
    while end and _is_empty(rows[end - 1]):
        end -= 1
    if not end:
        raise UndefinedError("The cells hold no scores.")
    check_extent(end, len(rows[0]) * (not _is_empty(rows[0][-1:])))
    if _leaves_it_bare(options) and (scores := _bare_rows(rows[:end], cells.top)):
        return scores
    sheet = Sheet(cells.sheet, [row.tolist() if isinstance(row, np.ndarray) else row for row in rows[:end]])
    return replace(Grid.of(sheet, None, options), locate=cells.where)


def _leaves_it_bare(options: Options) -> bool:
    return options == Options(blanks=options.blanks, markers=options.markers, shared=options.shared)


def _bare_rows(rows: Sequence[Sequence[object]], top: int) -> Scores | None:
    """Numbers alone, or under a header such as Q1 to Q20. Empty columns on the right are left off."""
    header = [cell for cell in rows[0] if isinstance(cell, str) and not cell.isdigit()]
    start = int(len(header) == len(rows[0]) and _is_plain_series(header))
    columns = []
    for cells in itertools.zip_longest(*rows[start:]):
        if (column := plain_column(cells)) is None:
            return None
        columns.append(column)
    while not start and columns and np.isnan(columns[-1]).all():
        columns.pop()
    if not columns or (start and len(header) != len(columns)):
        return None
    values = np.array(columns).T
    if _ends_in_sums(values) or (not _share_a_scale(values) if start else could_number_items(values)):
        return None
    scores = _bare(values, header, top + start)
    return scores and replace(scores, header=0 if start else None, places=range(start, len(rows)))


def _from_frame(frame: Any, options: Options) -> Scores | Grid:
    check_extent(*frame.shape)
    if not frame.size:
        raise AlphasheetError(_NOT_A_TABLE)
    header = [
        " ".join(map(label, name)) if isinstance(name, tuple) else label(name) for name in frame.columns
    ]
    header = [re.sub(r"^Unnamed: \d+$", "", name) for name in header]
    unread = type(frame.columns).__name__ == "RangeIndex"  # no header was read, so one may be among the rows
    index = None if type(frame.index).__name__ == "RangeIndex" else frame.index
    numeric = [dtype.kind in "biuf" for dtype in frame.dtypes]
    is_plain = unread or (_is_plain_series(header) and not _may_label_other_rows(index))
    if all(numeric) and _leaves_it_bare(options) and is_plain:
        check_size(*frame.shape)
        values = frame.to_numpy(dtype=float, na_value=np.nan)
        if (unread or _share_a_scale(values)) and (scores := _bare(values, [] if unread else header, 0)):
            return scores if index is None else replace(scores, cases=list(map(label, index.tolist())))
    if unread:
        return _from_rows(Range(frame.to_numpy(dtype=object).tolist()), options)
    columns = [
        column.to_numpy(dtype=float, na_value=np.nan)
        if plain
        else column.to_numpy(object, na_value=None).tolist()
        for plain, (_, column) in zip(numeric, frame.items(), strict=True)
    ]
    if index is not None:
        is_numbered = index.dtype.kind in "iuf"
        header, columns = (
            ["ID" if is_numbered else "Name", *header],
            [list(map(label, index.tolist())), *columns],
        )

    def where(i: int, j: int) -> str:
        return f"{f'Row {i + 1}' if index is None else label(index[i])}, column {header[j] or j + 1},"

    try:
        return replace(Grid.of_columns(header, columns, options), locate=where)
    except TypeError as error:
        raise AlphasheetError("A cell holds a list or the like. Each must hold one score.") from error


def _may_label_other_rows(index: Any) -> bool:
    """Such as Maximum or Average, which the rules must tell from students."""
    ends = [] if index is None else [*index[:FIRST], *index[-LAST:]]
    return any(
        words.has(label(name), KEY_WORDS | words.STATISTIC | words.POSSIBLE | words.MOST) for name in ends
    )


def _is_empty(cells: Sequence[object]) -> bool:
    """The first test is the quick one, for the million empty rows of a whole column."""
    return set(map(type, cells)) <= {type(None)} or not any(map(label, cells))


def _is_plain_series(header: Sequence[str]) -> bool:
    """Such as Q1 to Q20, where the rules would find nothing but items."""
    return all(map(_PLAIN_SERIES.fullmatch, header)) and len(set(header)) == len(header) > 1


def _share_a_scale(values: Floats) -> bool:
    """A question on age among ratings, or a total, stands out by its size."""
    tops = np.fmax.reduce(values[:SAMPLE], axis=0)
    return not np.fmax.reduce(tops) > max(_STANDS_OUT * np.fmin.reduce(tops), LONGEST_RATING)


def _ends_in_sums(values: Floats) -> bool:
    if len(values) <= _FEWEST_SUMMED or values.shape[1] < 2 or not (values[-1] > values[0]).all():
        return False
    return bool(np.allclose(values[-1], np.nansum(values[:-1], axis=0), rtol=1e-9, atol=0))


def _numbered_items(values: Floats) -> list[str]:
    return [f"Item {j + 1}" for j in range(values.shape[1])]


def _bare(values: Floats, names: Sequence[str], top: int) -> Scores | None:
    """None if a number is infinite, which the rules will refuse by its cell."""
    ends = codes.extremes(values)
    if math.inf in map(abs, ends):
        return None
    cases = Labels(range(top + 1, top + len(values) + 1))
    scores = Scores(values, tuple(names or _numbered_items(values)), cases, places=range(len(values)))
    if not (found := list(codes.missing_codes(values, ends))):
        return scores
    values = scores.values.copy()
    for each in found:
        values[np.isin(values[:, each.column], each.codes), each.column] = np.nan
    items = tuple(scores.items[each.column] for each in found)
    note = codes.note({code for each in found for code in each.codes}, items)
    return replace(scores, values=values, findings=(replace(note, remedies=()),))


def _as_the_rules_would(scores: Scores) -> Scores:
    """Says of a bare block whether it holds ratings, and why it has blanks."""
    values, given = scores.values, ~np.isnan(scores.values)
    if are_ratings(values):
        return replace(scores, kind="questionnaire")
    if given.all() or (is_by_design(given) and not only_ticks(values)):
        return scores
    return _with_blanks(scores, "zero" if only_ticks(values) else "unknown")


def _explained(scores: Scores, options: Options) -> Scores:
    scores = replace(scores, kind="markers") if options.markers else scores
    if options.blanks == "zero" and scores.marks:
        return _open_blanks_skipped(scores)
    return _with_blanks(scores, options.blanks or "missing") if options.blanks or options.markers else scores


def _open_blanks_skipped(scores: Scores) -> Scores:
    """A mark such as "abs" never counts as 0. Scores tell it only from the blanks that may be skipped."""
    masks = [each for each in (scores.skipped, scores.unexplained) if each is not None]
    if masks:
        return replace(scores, skipped=np.any(masks, axis=0), unexplained=None)
    if np.count_nonzero(np.isnan(scores.values)) > sum(scores.marks.values()):
        raise AlphasheetError("This table is read already, and has marks for absence. Give blanks to `read`.")
    return scores


def _with_blanks(scores: Scores, blanks: str | None) -> Scores:
    blank = np.isnan(scores.values)
    blank &= ~blank.all(axis=1, keepdims=True) & ~blank.all(axis=0)
    masks = {
        name: blank if blanks == meant and blank.any() else None
        for name, meant in (("skipped", "zero"), ("unexplained", "unknown"))
    }
    return replace(scores, skipped=masks["skipped"], unexplained=masks["unexplained"])


def _numbered(scores: Scores, table: Table) -> Scores:
    """A selection does not know its columns' letters, so an item without a heading goes by its place."""
    unnamed = {each.name for each in table.layout.columns if each.name == f"Column {each.place}"}
    if not unnamed.intersection(scores.items) or scores.scales:
        return scores
    return replace(
        scores,
        items=tuple(f"Item {n}" if name in unnamed else name for n, name in enumerate(scores.items, 1)),
    )
