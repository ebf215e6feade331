"""Points for answer words: from the user's lists, from a legend, or by their meaning."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from alphasheet.reading.cells import label, tidy
from alphasheet.reading.grid import MARK, NUMBER, RATING, Grid
from alphasheet.reading.naming import named
from alphasheet.reading.proposing.draft import CHOSEN, Claim, Claims, Draft, column
from alphasheet.reading.ratings import AGREEMENT, Rating, graded, is_no_answer, rating, scale_points

_MOST_STEPS = 11  # of a rating scale: 0 to 10


def _scored(
    j: int, family: object, worth: dict[str, float], ends: Sequence[float], reason: str = ""
) -> Claim:
    ordered = tuple(sorted(worth.items(), key=lambda pair: pair[1]))
    return column(j, reason, words=ordered, lowest=min(ends), highest=max(ends), family=family)


def _fits(draft: Draft, j: int, steps: Sequence[str]) -> float:
    """The share of the column's answers that are among the steps."""
    known = set(map(tidy, steps))
    given = [text for text in draft.sample.answers(j) if not is_no_answer(text)]
    return sum(tidy(text) in known for text in given) / max(len(given), 1)


def _worded(draft: Draft) -> list[int]:
    open_ = (j for j in draft.having(None, "item") if not draft.has_points(j))
    return [j for j in open_ if 0 < draft.sample.distinct[j] <= 2 * _MOST_STEPS]


def scale_lists(draft: Draft) -> list[tuple[list[int], tuple[str, ...], list[float] | None]]:
    """The user's lists: the columns named for each, its steps, and those as numbers if they are."""
    found = []
    for wanted, steps in draft.choices.scales or ():
        numbers = [draft.grid.lexicon.rule.read(step) for step in steps]
        are_numbers = all(number is not None and not np.isnan(number) for number in numbers)
        if steps and (not wanted or (at := named(wanted, draft.labels))):
            found.append((at if wanted else [], steps, [n or 0.0 for n in numbers] if are_numbers else None))
    return found


def given_words(draft: Draft) -> Claims:
    """A list that names no items is for the columns whose answers it fits best."""
    lists = [(at, steps) for at, steps, numbers in scale_lists(draft) if numbers is None]
    for j in draft.having(None, "item") if lists else ():
        fit, steps = max(
            (2 if j in at else 0 if at else _fits(draft, j, steps), steps) for at, steps in lists
        )
        if fit > 0.5:
            yield _scored(
                j,
                steps,
                {step: float(n) for n, step in enumerate(steps, 1)},
                (1.0, float(len(steps))),
                CHOSEN,
            )


def legends(draft: Draft) -> Claims:
    worded = _worded(draft)
    for sheet, worth in draft.context.companions.legends if worded else ():
        fitting = (j for j in worded if sheet is not draft.grid.sheet and _fits(draft, j, list(worth)) == 1)
        yield from (_scored(j, tuple(worth), worth, list(worth.values())) for j in fitting)


def known_words(draft: Draft) -> Claims:
    """The columns on one scale share its steps, since few questions draw every answer."""
    grid = draft.students
    on_scale: dict[str, dict[int, dict[int, Rating]]] = defaultdict(dict)
    for j in _worded(draft):
        if 2 * grid.counts[RATING, j] > grid.entries[j]:
            codes = np.unique(grid.codes[grid.kinds[:, j] == RATING, j]).tolist()
            readings = {
                scale: _on(grid, codes, scale)
                for scale in sorted({grid.lexicon.ratings[c].scale for c in codes})
            }
            scale = max(readings, key=lambda each: len(readings[each]))
            on_scale[scale][j] = readings[scale]
        else:
            codes = np.unique(grid.codes[grid.kinds[:, j] > MARK, j]).tolist()
            answers = {
                code: text for code in codes if not is_no_answer(text := label(grid.lexicon.cells[code]))
            }
            if found := graded(list(answers.values())):
                on_scale[f"{AGREEMENT} {found[0]}"][j] = dict(zip(answers, found[1], strict=True))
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
            if not grid.counts[NUMBER, j] or (grid.lexicon.rule.worth and grid.counts[RATING, j]):
                yield _scored(j, scale, worth, list(steps.values()))


def _on(grid: Grid, codes: list[int], scale: str) -> dict[int, Rating]:
    """What these answer words mean on this scale, for those that are on it."""
    meant = {
        code: rating(label(grid.lexicon.cells[code]), scale) or grid.lexicon.ratings[code] for code in codes
    }
    return {code: own for code, own in meant.items() if own.scale == scale}


def labelled_ends(draft: Draft) -> Claims:
    """Scales such as "Not at all", 2, 3, 4, "Very much", where only the ends and the middle have words."""
    grid = draft.students
    mixed = [
        j for j in draft.having(None, "item") if grid.counts[RATING, j] > 1 and grid.counts[NUMBER, j] > 1
    ]
    block = grid.take(columns=[j for j in mixed if "words" not in draft.columns[j]])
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
