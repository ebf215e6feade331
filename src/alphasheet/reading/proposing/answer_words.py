"""Points for answer words: from the user's lists, from a legend, or by their meaning."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from alphasheet.reading.cells import label, tidy
from alphasheet.reading.grid import MARK, NUMBER, RATING, Grid
from alphasheet.reading.naming import named
from alphasheet.reading.proposing.draft import CHOSEN, Claim, Claims, Draft, column
from alphasheet.reading.ratings import AGREEMENT, Rating, graded, is_no_answer, rating, scale_points

_MOST_STEPS = 11  # of a rating scale: 0 to 10
Meanings = dict[int, Rating]  # of a column's answers, by their codes in the lexicon


class ScaleList(NamedTuple):
    """The steps of a scale, as the user gave them."""

    columns: list[int]  # none, if it is for whichever it fits
    steps: tuple[str, ...]
    ends: tuple[float, ...]  # the lowest and the highest if the steps are numbers, and else empty


def _scored(j: int, scale: object, worth: dict[str, float], ends: Sequence[float], reason: str = "") -> Claim:
    ordered = tuple(sorted(worth.items(), key=lambda pair: pair[1]))
    return column(j, reason, words=ordered, lowest=min(ends), highest=max(ends), word_scale=scale)


def _fits(draft: Draft, j: int, steps: Sequence[str]) -> float:
    """The share of the column's answers that are among the steps."""
    known = set(map(tidy, steps))
    given = [text for text in draft.sample.answers(j) if not is_no_answer(text)]
    return sum(tidy(text) in known for text in given) / max(len(given), 1)


def _worded(draft: Draft) -> list[int]:
    without_points = (j for j in draft.possible_items() if not draft.has_points(j))
    return [j for j in without_points if 0 < draft.sample.distinct[j] <= 2 * _MOST_STEPS]


def scale_lists(draft: Draft) -> list[ScaleList]:
    found = []
    for wanted, steps in draft.choices.scales or ():
        columns = named(wanted, draft.labels) if wanted else []
        if not steps or (wanted and not columns):
            continue
        numbers = np.array(list(map(draft.grid.lexicon.rule.read, steps)), float)
        ends = () if np.isnan(numbers).any() else (float(numbers.min()), float(numbers.max()))
        found.append(ScaleList(columns, steps, ends))
    return found


def given_words(draft: Draft) -> Claims:
    """A list that names no items is for the columns whose answers it fits best, and for the most part."""
    lists = [each for each in scale_lists(draft) if not each.ends]
    if not lists:
        return
    for j in draft.possible_items():
        own = [each.steps for each in lists if j in each.columns]
        fits = [(_fits(draft, j, each.steps), each.steps) for each in lists if not each.columns]
        fit, steps = (1.0, max(own)) if own else max(fits, default=(0.0, ()))
        if fit > 0.5:
            worth = {step: float(n) for n, step in enumerate(steps, 1)}
            yield _scored(j, steps, worth, (1.0, float(len(steps))), CHOSEN)


def legends(draft: Draft) -> Claims:
    worded = _worded(draft)
    if not worded:
        return
    for sheet, worth in draft.context.companions.legends:
        fitting = (j for j in worded if sheet is not draft.grid.sheet and _fits(draft, j, list(worth)) == 1)
        yield from (_scored(j, tuple(worth), worth, list(worth.values())) for j in fitting)


def known_words(draft: Draft) -> Claims:
    """The columns on one scale share its steps, since few questions draw every answer."""
    grid = draft.students
    on_scale: dict[str, dict[int, Meanings]] = defaultdict(dict)
    for j in _worded(draft):
        if found := _meanings(grid, j):
            scale, meanings = found
            on_scale[scale][j] = meanings
    for scale, columns in on_scale.items():
        levels: dict[int, Counter[int]] = {j: Counter() for j in columns}
        for j, ratings in columns.items():
            for code, own in ratings.items():
                levels[j][own.level] += int(np.count_nonzero(grid.codes[:, j] == code))
        for j, ratings in columns.items():
            steps = scale_points(
                levels[j], list(levels.values()), AGREEMENT if scale.startswith(AGREEMENT) else scale
            )
            alike = {
                code: own for each in columns.values() for code, own in each.items() if own.level in steps
            }
            worth = {
                label(grid.lexicon.cells[code]): steps[own.level] for code, own in (alike | ratings).items()
            }
            # Numbers among the words are for `labelled_ends`, unless they are the user's points for words.
            if not grid.counts[NUMBER, j] or (grid.lexicon.rule.worth and grid.counts[RATING, j]):
                yield _scored(j, scale, worth, list(steps.values()))


def _meanings(grid: Grid, j: int) -> tuple[str, Meanings] | None:
    """The scale that has most of the column's answers; or else that of the one word which they all grade."""
    if grid.is_mostly(RATING, j):
        codes = np.unique(grid.codes[grid.kinds[:, j] == RATING, j]).tolist()
        scales = sorted({grid.lexicon.ratings[code].scale for code in codes})
        return max(((scale, _on(grid, codes, scale)) for scale in scales), key=lambda each: len(each[1]))
    codes = np.unique(grid.codes[grid.kinds[:, j] > MARK, j]).tolist()
    answers = {code: text for code in codes if not is_no_answer(text := label(grid.lexicon.cells[code]))}
    if found := graded(list(answers.values())):
        word, ratings = found
        return f"{AGREEMENT} {word}", dict(zip(answers, ratings, strict=True))
    return None


def _on(grid: Grid, codes: list[int], scale: str) -> Meanings:
    """What these answer words mean on this scale, for those that are on it."""
    meant = {
        code: rating(label(grid.lexicon.cells[code]), scale) or grid.lexicon.ratings[code] for code in codes
    }
    return {code: own for code, own in meant.items() if own.scale == scale}


def labelled_ends(draft: Draft) -> Claims:
    """Scales such as "Not at all", 2, 3, 4, "Very much", where only the ends and the middle have words."""
    grid = draft.students
    mixed = [j for j in draft.possible_items() if grid.counts[RATING, j] > 1 and grid.counts[NUMBER, j] > 1]
    block = grid.take(columns=[j for j in mixed if draft.columns[j].words is None])
    numbers = np.unique(block.values[block.kinds == NUMBER])
    ratings = {
        code: grid.lexicon.ratings[code] for code in np.unique(block.codes[block.kinds == RATING]).tolist()
    }
    levels = sorted({own.level for own in ratings.values()})
    if block.width < 2 or len(levels) not in (2, 3) or (numbers % 1).any() or numbers[0] not in (1, 2):
        return
    ends = float(numbers[0] - 1), float(numbers[-1] + 1)
    steps = dict(zip(levels, np.linspace(*ends, len(levels)).tolist(), strict=True))
    worth = {label(grid.lexicon.cells[code]): steps[own.level] for code, own in ratings.items()}
    if len(levels) == 2 or steps[levels[1]] not in numbers:
        yield from (_scored(j, ends, worth | {f"{n:g}": n for n in numbers.tolist()}, ends) for j in mixed)
