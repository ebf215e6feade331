"""From a range, a list of rows, an array or a DataFrame to Scores. A selection is taken at its word."""

import itertools
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.errors import AlphasheetError, UndefinedError
from alphasheet.findings import Finding, Severity
from alphasheet.limits import check_extent, check_size
from alphasheet.reading.applying.blanks import design
from alphasheet.reading.applying.checks import check_magnitude
from alphasheet.reading.cells import address, label, plain_column
from alphasheet.reading.grid import SAMPLE, Grid
from alphasheet.reading.options import Options
from alphasheet.reading.proposing import codes
from alphasheet.reading.proposing.blocks import are_ratings
from alphasheet.reading.proposing.ids import counts_the_rows
from alphasheet.reading.proposing.scoring import by_their_pattern
from alphasheet.reading.reader import ScoreTable, read_selection
from alphasheet.reading.scores import Labels, Scores
from alphasheet.reading.sheets import Sheet
from alphasheet.wording import listed

_NOT_A_TABLE = (
    "The scores must be a table with a row per student and a column per item: a range, a DataFrame, a 2-D "
    "array or a list of rows."
)
_PLAIN_SERIES = re.compile(r"(?:q|item|question|v|x|i)?[ _.]?\d+", re.IGNORECASE)
_FOR_FILES = ("sheet", "range", "encoding", "subscales")
_AFTER_READING = ("blanks", "markers", "by", "yes")  # which Scores can take
_RANGES_KEPT = 8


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
    cells = data if isinstance(data, Range) else Range(data)
    found = _numbers_or_cells(
        cells, is_as_given=not options.layouts and options.given.keys() <= {*_AFTER_READING} - {"by"}
    )
    if isinstance(found, Scores):
        if explained or np.isinf(found.values).any():  # a coefficient is the same in any unit
            check_magnitude(found.values, partial(_where, found, cells))
        return _explained(_described(found, cells), options) if explained else found
    table = read_selection(found, options)
    if unknown := next((each for each in table.doubts if each.code == "words"), None):
        raise AlphasheetError(unknown.text.partition(" It is proposed")[0], unknown.remedies)
    scores, *versions = table.scores
    if versions:
        raise AlphasheetError(next(each.text for each in scores.findings if each.code == "versions"))
    doubts = (
        replace(each.finding, severity=Severity.FAULT if each.code == "row" else Severity.ADVICE)
        for each in table.doubts
    )
    scores = replace(scores, findings=(*scores.findings, *doubts), sheet=None, title=None)
    if isinstance(data, Range) and isinstance(scores.cases, Labels):
        scores = replace(scores, cases=Labels(np.add(scores.cases.keys, data.top)))
    return _numbered(scores, table)


def _refuse_unheeded(options: Options, data: object) -> None:
    given = list(options.given)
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


def is_pandas(value: object, kind: str) -> bool:
    pandas = sys.modules.get("pandas")  # whoever passes one of its types has imported it
    return bool(pandas and isinstance(value, getattr(pandas, kind)))


def has_the_rows_of(frame: Any, analysed: Any) -> bool:
    """Whether a DataFrame has the cells of another in the same rows. It may have more columns."""
    frame, analysed = (
        each.loc[:, ~each.columns.duplicated()].reset_index(drop=True) for each in (frame, analysed)
    )
    return bool(frame.reindex(columns=analysed.columns).equals(analysed))


def _numbers_or_cells(cells: Range, is_as_given: bool) -> Scores | Grid:
    """Bare numbers have nothing to prove, and a run such as Q1 to Q20 over them proves itself."""
    rows = cells.rows
    if is_pandas(rows, "DataFrame"):
        return _from_frame(rows, is_as_given)
    if isinstance(rows, np.ndarray) and rows.ndim == 2:
        check_size(*rows.shape)
        if rows.dtype.kind in "biuf":
            values = np.asarray(
                rows if type(rows) is np.ndarray else np.ma.filled(rows.astype(float), np.nan), float
            )
            if not is_as_given:
                return Grid.of_columns(_numbered_items(values), list(values.T))
            return _bare(values, [], cells)
        rows = rows.tolist()
    if not isinstance(rows, Sequence) or not all(
        isinstance(row, list | tuple | np.ndarray) for row in rows[:1]
    ):
        raise AlphasheetError(_NOT_A_TABLE)
    try:
        return _from_rows(replace(cells, rows=rows), is_as_given)
    except TypeError as error:
        raise AlphasheetError("A cell holds a list or the like. Each must hold one score.") from error


def _from_rows(cells: Range, is_as_given: bool) -> Scores | Grid:
    rows, end = cells.rows, len(cells.rows)
    while end and _is_empty(rows[end - 1]):
        end -= 1
    if not end:
        raise UndefinedError("The cells hold no scores.")
    check_extent(end, len(rows[0]) * (not _is_empty(rows[0][-1:])))
    if is_as_given and (scores := _bare_rows(rows[:end], cells)):
        return scores
    sheet = Sheet(cells.sheet, [row.tolist() if isinstance(row, np.ndarray) else row for row in rows[:end]])
    return replace(Grid.of(sheet), locate=cells.where)


def _bare_rows(rows: Sequence[Sequence[object]], cells: Range) -> Scores | None:
    """Numbers alone, or under a run of headings. Empty columns on the right are left off."""
    header = [cell for cell in rows[0] if isinstance(cell, str) and not cell.isdigit()]
    start = int(len(header) == len(rows[0]) and _is_plain_series(header))
    columns = []
    for each in itertools.zip_longest(*rows[start:]):
        if (column := plain_column(each)) is None:
            return None
        columns.append(column)
    while not start and columns and np.isnan(columns[-1]).all():
        columns.pop()
    if not columns or (start and len(header) != len(columns)):
        return None
    return _bare(np.array(columns).T, header, cells, start)


def _from_frame(frame: Any, is_as_given: bool) -> Scores | Grid:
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
    is_numbered = index is None or index.dtype.kind in "iuf"  # a word may label the maxima, or an average
    is_plain = unread or (_is_plain_series(header) and is_numbered)
    if all(numeric) and is_as_given and is_plain:
        check_size(*frame.shape)
        scores = _bare(frame.to_numpy(dtype=float, na_value=np.nan), [] if unread else header, Range(frame))
        return scores if index is None else replace(scores, cases=list(map(label, index.tolist())))
    if unread:
        return _from_rows(Range(frame.to_numpy(dtype=object).tolist()), is_as_given)
    columns = [
        column.to_numpy(dtype=float, na_value=np.nan)
        if plain
        else column.to_numpy(object, na_value=None).tolist()
        for plain, (_, column) in zip(numeric, frame.items(), strict=True)
    ]
    if index is not None:
        header, columns = (
            ["ID" if is_numbered else "Name", *header],
            [list(map(label, index.tolist())), *columns],
        )

    def where(i: int, j: int) -> str:
        return f"{f'Row {i + 1}' if index is None else label(index[i])}, column {header[j] or j + 1},"

    try:
        return replace(Grid.of_columns(header, columns), locate=where)
    except TypeError as error:
        raise AlphasheetError("A cell holds a list or the like. Each must hold one score.") from error


def _is_empty(cells: Sequence[object]) -> bool:
    """The first test is the quick one, for the million empty rows of a whole column."""
    return set(map(type, cells)) <= {type(None)} or not any(map(label, cells))


def _is_plain_series(header: Sequence[str]) -> bool:
    """Such as Q1 to Q20."""
    return all(map(_PLAIN_SERIES.fullmatch, header)) and len(set(header)) == len(header) > 1


def _numbered_items(values: Floats) -> list[str]:
    return [f"Item {j + 1}" for j in range(values.shape[1])]


def _bare(values: Floats, names: Sequence[str], cells: Range, start: int = 0) -> Scores:
    """Every number counts. They begin in the row `start` of the range."""
    places = range(start, start + len(values))
    cases = Labels(range(cells.top + start + 1, cells.top + start + len(values) + 1))
    return Scores(
        values, tuple(names or _numbered_items(values)), cases, places=places, header=0 if start else None
    )


def _where(bare: Scores, cells: Range, i: int, j: int) -> str:
    return cells.where(i if bare.header is None else i + 1, j)


def _described(scores: Scores, cells: Range) -> Scores:
    """For a report on bare numbers: whether they are ratings, why some are blank, and which are suspect."""
    values = scores.values
    scores = replace(scores, findings=tuple(_suspect_numbers(scores, cells)))
    if are_ratings(values):
        return replace(scores, kind="questionnaire")
    if not np.isnan(values).any():
        return scores
    return _with_blanks(scores, (by_their_pattern(values) or ("unknown",))[0])


def _suspect_numbers(scores: Scores, cells: Range) -> Iterator[Finding]:
    values = scores.values
    if found := list(codes.missing_codes(values)):
        j = found[0].column
        where = _where(scores, cells, int(np.isin(values[:, j], found[0].codes).argmax()), j)
        suspects = [label(code) for code in sorted({code for each in found for code in each.codes})]
        yield codes.note(where, suspects, tuple(scores.items[each.column] for each in found))
    for line, edge, what in (("row", values[:1], "headings"), ("column", values[:, :1], "ids")):
        if counts_the_rows(edge.ravel()):
            text = f"The first {line} counts up, and is taken for scores. If those are {what}, leave it out."
            yield Finding("suspect-numbering", text, Severity.FAULT)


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
    if blanks == "design" and (found := design(~blank)):
        blanks, blank = "unknown", blank & found.sat
    blank &= ~np.isnan(scores.values).all(axis=1, keepdims=True) & ~np.isnan(scores.values).all(axis=0)
    masks = {
        name: blank if blanks == meant and blank.any() else None
        for name, meant in (("skipped", "zero"), ("unexplained", "unknown"))
    }
    return replace(scores, skipped=masks["skipped"], unexplained=masks["unexplained"])


def _numbered(scores: Scores, table: ScoreTable) -> Scores:
    """A selection does not know its columns' letters, so an item without a heading goes by its place."""
    unnamed = {each.name for each in table.layout.columns if each.name == f"Column {each.place}"}
    if not unnamed.intersection(scores.items) or scores.scales:
        return scores
    return replace(
        scores,
        items=tuple(f"Item {n}" if name in unnamed else name for n, name in enumerate(scores.items, 1)),
    )
