"""Refuses cells among the chosen scores that cannot be read, or that could be read in two ways."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.errors import AlphasheetError
from alphasheet.findings import Remedy
from alphasheet.limits import LARGEST_NUMBER
from alphasheet.reading.grid import LETTER, MARK, NUMBER, RATING, Grid
from alphasheet.reading.layout import ColumnLayout
from alphasheet.wording import listed, shortened

WITH_THE_SCALE = Remedy("With all the answers from lowest to highest", "scale")
_LONGEST_QUOTE = 40  # characters
_MOST_QUOTED, _MOST_WORDS = 7, 30
_FULL_MARKS_AND_BONUS = 1.5  # as a share; a larger number beside percentages is not one


class UnscoredError(AlphasheetError):
    """A table holds answers, and there is no way to give them points."""

    words: tuple[str, ...] = ()  # the commonest of them


def if_no_answer(*texts: str) -> Remedy:
    return Remedy("If it means no answer", "missing", texts)


def refusal(grid: Grid, i: int, j: int, columns: Sequence[ColumnLayout]) -> AlphasheetError:
    """For a cell that has no points."""
    column, where, text = columns[j], grid.address(i, j), grid.text(i, j)
    missing = if_no_answer(text)
    quoted = f'{where} holds "{shortened(text, _LONGEST_QUOTE)}"'
    if column.words:
        return AlphasheetError(
            f"{quoted}, and its place among {_quoted(grid, [j], but=text)} is not known.",
            (WITH_THE_SCALE, missing),
        )
    if column.key or column.versions or column.role != "item":
        return AlphasheetError(
            f"{quoted}, which is not one of the answers. Type the letter, or clear the cell.", [missing]
        )
    unscored = [
        at
        for at, each in enumerate(columns)
        if each.role == "item" and not (grid.numeric[at] or each.words or each.key) and grid.entries[at]
    ]
    if j in unscored and (len(unscored) > 1 or grid.counts[LETTER, j] > 1):
        return _unscored(grid, j, unscored, columns)
    message = grid.lexicon.rule.why_refused(grid.cell(i, j), where)
    if grid.kinds[i, j] >= RATING and isinstance(grid.cell(i, j), str):
        return AlphasheetError(message, [missing])
    marks = [Remedy(f'If "{mark}" is the decimal mark', "decimal", (mark,)) for mark in ",."]
    return AlphasheetError(message, marks if grid.lexicon.rule.is_ambiguous(text) else ())


def _commonest(grid: Grid, columns: list[int], most: int, but: str = "") -> list[str]:
    met = Counter(text for j in columns for text in grid.sample.answers(j) if text != but)
    return sorted(text for text, _ in met.most_common(most))


def _quoted(grid: Grid, columns: list[int], but: str = "") -> str:
    return listed(
        f'"{shortened(text, _LONGEST_QUOTE)}"' for text in _commonest(grid, columns, _MOST_QUOTED, but)
    )


def _unscored(grid: Grid, j: int, unscored: list[int], columns: Sequence[ColumnLayout]) -> UnscoredError:
    """Names the first block: the columns that share answers with column `j`."""
    own, names = set(grid.sample.answers(j)), tuple(columns[at].name for at in unscored)
    has_letters = bool(grid.counts[LETTER, j])
    others_remain = sum(each.role == "item" for each in columns) > len(names) + 1 and not has_letters
    block = [at for at in unscored if at == j or own & set(grid.sample.answers(at))]
    error = UnscoredError(
        f"{grid.span(block[0], block[-1])} holds answers such as {_quoted(grid, block)}, and their points "
        "are not known. If they are right or wrong, add a row named Key.",
        (
            Remedy("Or, with the right answers", "key"),
            Remedy("For ratings or grades, with their order", "scale"),
            Remedy("Or, with the points for each", "words"),
            *([] if has_letters else [Remedy("If each column is a rater's codes", "markers")]),
            *([Remedy("To leave them out", "exclude", names)] if others_remain else []),
        ),
    )
    error.words = tuple(_commonest(grid, unscored, _MOST_WORDS))
    return error


def check_range(grid: Grid, j: int, values: Floats, column: ColumnLayout) -> None:
    """Only a rating is held to its range: marks may carry a bonus or a penalty."""
    low, high = column.lowest or 0, column.highest or 0
    if (low or column.reversed) and (outside := (values < low) | (values > high)).any():
        i = int(outside.argmax())
        missing = if_no_answer(grid.text(i, j))
        where = f"{grid.address(i, j)} holds {grid.text(i, j)}"
        raise AlphasheetError(f"{where}, and {column.name} runs from {low:g} to {high:g}.", [missing])


def check_magnitude(values: Floats, address: Callable[[int, int], str]) -> None:
    """No test gives such scores, and their squares would be past what a computer can hold."""
    largest = np.fmax(np.fmax.reduce(values, axis=0, initial=0), -np.fmin.reduce(values, axis=0, initial=0))
    is_absurd = (largest > LARGEST_NUMBER) | ((largest > 0) & (largest < 1 / LARGEST_NUMBER))
    for j in np.flatnonzero(is_absurd)[:1].tolist():
        i = int(np.nanargmax(abs(values[:, j])))
        size = "large" if largest[j] > 1 else "small"
        raise AlphasheetError(f"{address(i, j)} holds {values[i, j]:g}, which is too {size} to be a score.")


def check_percentages(grid: Grid, items: list[int]) -> None:
    """80% is 0.8, which must not stand beside a 75 that was meant as 75%."""
    percent = np.array([type(cell) is str and "%" in cell for cell in grid.lexicon.cells])
    if not (percent & (grid.lexicon.kinds == NUMBER)).any():
        return
    for j in items:
        signed = percent[grid.codes[:, j]] & (grid.kinds[:, j] == NUMBER)
        if signed.any() and (bare := ~signed & (grid.values[:, j] > _FULL_MARKS_AND_BONUS)).any():
            one, other = int(signed.argmax()), int(bare.argmax())
            raise AlphasheetError(
                f"{grid.address(one, j)} is a percentage ({grid.text(one, j)}) and {grid.address(other, j)} "
                f"is not ({grid.text(other, j)}). Write all of an item's scores in one way."
            )


def check_row_lengths(grid: Grid, header: int | None, items: list[int]) -> None:
    """In a text file, a row longer than the header has slipped, often at a decimal comma."""
    if grid.sheet.name is not None or grid.locate or not header or grid.turned or not items:
        return
    filled = grid.kinds[:, -1] >= MARK
    if grid.columns[-1] >= len(grid.sheet.rows[header - 1]) and grid.counts[NUMBER, -1] and not filled.all():
        raise AlphasheetError(
            f"{grid.row_name(int(filled.argmax())).capitalize()} has more cells than the header. If an entry "
            "holds the separator, as in 2,5, put it in quotation marks."
        )
