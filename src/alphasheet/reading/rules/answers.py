"""Gives points to answers: letters against a key, and answer words by their place on a scale."""

import re
from collections import Counter

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.errors import AlphasheetError
from alphasheet.reading.cells import label, tidy
from alphasheet.reading.rules import words
from alphasheet.reading.rules.frame import Frame
from alphasheet.reading.rules.grid import LETTER, MARK, NUMBER, RATING, SPOILT, TEXT, Grid
from alphasheet.reading.rules.ratings import AGREEMENT, GIVEN, Rating, is_no_answer, rating, scale_points
from alphasheet.reading.scores import Responses

_EITHER = re.compile(r" ?(?:/|\|| or | oder | ou ) ?")
_MOST_OPTIONS = 12
# One student's key: for each keyed column, the cell that holds the right answer.
Key = dict[int, object]


def _option(cell: object) -> str:
    """An answer as it is compared. Several letters count in any order."""
    text = tidy(label(cell)).strip("().")
    if re.fullmatch(r"-?\d+[.,]0+", text):
        return re.split("[.,]", text)[0]
    if re.fullmatch(r"[a-h](?:[,;+ ]*[a-h])+", text):
        return "".join(sorted(filter(str.isalpha, text))).upper()
    return text.upper() if len(text) == 1 else text


def key_in_row(frame: Frame, grid: Grid, i: int) -> Key:
    """The answers in a key row, without its label and without its points for an essay or a total."""
    kinds, counts = grid.kinds[i], frame.grid.counts
    n_students = counts[NUMBER:].sum(axis=0)
    answered = [
        j
        for j in np.flatnonzero(kinds > MARK).tolist()
        if n_students[j] and (kinds[j] == LETTER or not words.has(grid.text(i, j), words.KEY | words.ANSWER))
    ]
    answered = [
        j
        for j in answered
        if len(np.unique(frame.sample.codes[:, j])) <= max(_MOST_OPTIONS, 0.5 * n_students[j])
        and j not in frame.left_out
    ]
    lettered = [j for j in answered if kinds[j] >= RATING]
    if len(lettered) > len(answered) / 2:
        answered = [
            j
            for j in answered
            if j in lettered or (frame.in_series(j) and not _is_maximum(frame, grid.values[i, j], j))
        ]
    return {j: grid.cell(i, j) for j in answered}


def _is_maximum(frame: Frame, number: float, j: int) -> bool:
    return bool(number >= np.fmax.reduce(frame.grid.values[:, j]))


def unnamed_key(frame: Frame) -> int | None:
    """A first or last row of letters that most students agree with, and that is no student's row."""
    grid = frame.grid
    letters = np.flatnonzero(grid.counts[LETTER] > grid.height / 2)
    numbered = np.flatnonzero(
        (grid.counts[NUMBER] == grid.height - 1) | (grid.counts[TEXT] == grid.height - 1)
    )
    if len(letters) < 3 or grid.height < 6:
        return None
    commonest = np.array([np.bincount(column).argmax() for column in grid.codes[:, letters].T])
    for i in (0, grid.height - 1):
        agreement = np.mean(grid.codes[i, letters] == commonest)
        set_off = np.flatnonzero(np.diff(grid.rows) > 1).tolist() == [max(i - 1, 0)]
        one_word = any(
            [at for at, text in enumerate(grid.texts(j)) if " " not in text] == [i]
            for j in np.flatnonzero(grid.counts[TEXT] == grid.height)[:2]
        )
        if (grid.kinds[i, letters] == LETTER).all() and (
            (agreement >= 0.5 and (grid.codes[i, numbered] == 0).any())
            or (agreement >= 0.7 and (set_off or one_word))
        ):
            return i
    return None


def score_against(frame: Frame, keys: list[Key], version: Ints) -> None:
    """1 for the key's answer, 0 for another, no score for none. `version` says which key is whose."""
    grid, cells = frame.grid, frame.grid.lexicon.cells
    for j in sorted(set().union(*keys)):
        codes, at = np.unique(grid.codes[:, j], return_inverse=True)
        kinds = grid.lexicon.kinds[codes]
        options = [_option(cells[code]) for code in codes]
        lettered = (
            all(len(_option(key[j])) < 6 for key in keys if j in key)
            and grid.counts[LETTER, j] > grid.counts[TEXT, j]
        )
        stray = [
            kind == SPOILT or (lettered and kind > MARK and not re.fullmatch(r"[A-Z]+|[^\d]|\*+", option))
            for kind, option in zip(kinds, options, strict=True)
        ]
        if any(stray):
            i = int(np.array(stray)[at].argmax())
            raise AlphasheetError(
                f'{grid.address(i, j)} holds "{grid.text(i, j)[:40]}", which is not one of the answers. '
                "Type the letter, or leave the cell empty."
            )
        points = np.full((len(keys), len(codes)), np.nan)
        for row, key in zip(points, keys, strict=True):
            if j in key:
                right = {_option(key[j])} | (
                    {*map(_option, _EITHER.split(tidy(label(key[j]))))} if lettered else set()
                )
                row[:] = [
                    np.nan if kind <= MARK else option in right
                    for kind, option in zip(kinds, options, strict=True)
                ]
        frame.scored[j], frame.maxima[j] = points[version, at], 1


def versions(frame: Frame, grid: Grid, key_rows: list[int]) -> tuple[int | None, Ints]:
    """The column that says which of several keys is whose, and each student's key."""
    if len(key_rows) == 1:
        return None, np.zeros(frame.grid.height, np.intp)
    in_label = [
        next(
            (_option(grid.text(i, j).split()[-1]) for j in range(grid.width) if grid.kinds[i, j] == TEXT), ""
        )
        for i in key_rows
    ]
    for j in range(grid.width):
        if words.has(frame.names[j], words.GROUP | words.KEY):
            taken = [_option(text) for text in frame.grid.texts(j)]
            for offered in ([_option(grid.cell(i, j)) for i in key_rows], in_label):
                if len(set(offered)) == len(offered) and set(taken) <= set(offered):
                    return j, np.array([offered.index(each) for each in taken], np.intp)
    raise AlphasheetError(
        f"There are {len(key_rows)} answer keys, and it is not clear which is whose. Add a column named "
        "Version that has an entry for every key and every student."
    )


def responses(answers: Grid, columns: list[int | None], key: list[object]) -> Responses | None:
    """The options chosen. `columns` has each item's column of answers, if any, and `key` its right answer."""
    cells, kinds = answers.lexicon.cells, answers.lexicon.kinds
    used = np.unique(answers.codes[:, [j for j in columns if j is not None]])
    option_of = {code: _option(cells[code]) for code in used[kinds[used] > MARK].tolist()}
    options = sorted(
        {*option_of.values(), *(_option(cell) for j, cell in zip(columns, key, strict=True) if j is not None)}
    )
    if not options or len(options) > 3 * _MOST_OPTIONS:
        return None
    position = np.full(len(cells), -1, np.intp)
    position[list(option_of)] = [options.index(option) for option in option_of.values()]
    chosen = np.column_stack(
        [np.full(answers.height, -1) if j is None else position[answers.codes[:, j]] for j in columns]
    )
    right = [-1 if j is None else options.index(_option(cell)) for j, cell in zip(columns, key, strict=True)]
    return Responses(tuple(options), chosen, np.array(right, np.intp))


def scale_of(frame: Frame, j: int) -> str | None:
    """The scale that most of a column's entries are words of."""
    grid = frame.grid
    if 2 * grid.counts[RATING, j] <= grid.counts[NUMBER:, j].sum():
        return None
    scales = Counter(found.scale for found in _ratings(grid, j, None).values())
    return max(
        scales, key=lambda scale: sum(found.scale == scale for found in _ratings(grid, j, scale).values())
    )


def _ratings(grid: Grid, j: int, scale: str | None) -> dict[int, Rating]:
    """What each answer word in the column means, by its code; on this scale, where it can."""
    lexicon = grid.lexicon
    found = {
        code: lexicon.ratings[code] for code in np.unique(grid.codes[grid.kinds[:, j] == RATING, j]).tolist()
    }
    return {
        code: own
        if scale is None or own.scale in (scale, GIVEN)
        else rating(label(lexicon.cells[code]), scale) or own
        for code, own in found.items()
    }


def score_words(frame: Frame, columns: list[int]) -> list[str]:
    """Scores columns of answer words, and says for each scale which word gave how many points."""
    grid, lexicon = frame.grid, frame.grid.lexicon
    scales = {j: scale_of(frame, j) or AGREEMENT for j in columns}
    ratings = {j: _ratings(grid, j, scale) for j, scale in scales.items()}
    levels: dict[int, Counter[int]] = {j: Counter() for j in columns}
    for j in columns:
        for code, own in ratings[j].items():
            if own.scale == scales[j]:
                levels[j][own.level] += int(np.count_nonzero(grid.codes[:, j] == code))
    used: dict[tuple[object, ...], dict[float, str]] = {}
    for j, scale in scales.items():
        points = scale_points(
            levels[j], [levels[other] for other in columns if scales[other] == scale], scale
        )
        legend = used.setdefault((scale, *(points if scale == AGREEMENT else ())), {})
        codes, at = np.unique(grid.codes[:, j], return_inverse=True)
        worth: Floats = np.full(len(codes), np.nan)
        for place, code in enumerate(codes.tolist()):
            found, text = ratings[j].get(code), label(lexicon.cells[code])
            if found and found.scale == scale:
                worth[place] = points[found.level]
                legend.setdefault(points[found.level], text)
            elif lexicon.kinds[code] > MARK and not is_no_answer(text):
                raise AlphasheetError(
                    f'{grid.address(int(np.argmax(at == place)), j)} holds "{text[:40]}", and its place '
                    "among the "
                    "other answers is not known. Correct it, name it with --missing, or list all the answers "
                    "from lowest to highest with --scale."
                )
        frame.scored[j] = worth[at]
    return [
        "Answer words were scored as "
        + ", ".join(f"{text} = {point:g}" for point, text in sorted(legend.items()))
        + "."
        for legend in used.values()
    ]
