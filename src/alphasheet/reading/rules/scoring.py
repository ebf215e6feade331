"""What the scores mean: their missing codes, their ranges, and the reason for a blank."""

from collections import Counter, defaultdict

import numpy as np

from alphasheet.arrays import Bools, Floats
from alphasheet.findings import Remedy
from alphasheet.reading import codes, words
from alphasheet.reading.grid import NUMBER
from alphasheet.reading.layout import Doubt
from alphasheet.reading.points import points
from alphasheet.reading.ratings import numbered
from alphasheet.reading.rules.answer_words import scale_lists
from alphasheet.reading.rules.arithmetic import Operation
from alphasheet.reading.rules.draft import Claims, Draft, column, table
from alphasheet.reading.rules.said import barred
from alphasheet.reading.scores import LONGEST_RATING, working_ranges

_NEARLY_ALL = 0.9  # of the students
_NOT_GIVEN = 0.15  # of the items: even the best students lack so many only if they were not given them
_A_BOOKLET = 0.1  # of the students, who share one pattern of blanks
_USUAL_TOPS = (5, 7)  # of scales that start at 1
_STRAY = 3  # times rarer than the 1s: a step of the scale would be chosen more often
_ENOUGH_ONES = 20  # among fewer, 0s are rare by chance
_ROUNDED = 0.02  # of a percentage that is shown without decimals
_FEWEST_SCORES = 3  # a column with fewer is a bonus for somebody, or is not marked yet


def missing_codes(draft: Draft) -> Claims:
    if codes.NO_CODES in draft.options.missing:
        return
    grid = draft.students
    at = [j for j in draft.having(None, "item") if grid.numeric[j] and not _is_worded(draft, j)]
    series = defaultdict(list)
    for j in at:
        series[draft.series[j]].append(j)
    blocks = [block for stem, block in series.items() if stem and stem.tight and 2 < len(block) < len(at)]
    for block in (*blocks, at):  # a 9 may be a code in one scale and a score in the next
        for found in codes.missing_codes(grid.values[:, block]):
            j = block[found.column]
            most = 0 if draft.columns[j].get("key") else draft.highest(j)
            beyond = tuple(code for code in found.codes if not 0 < code <= most)
            if beyond and "missing" not in draft.columns[j]:
                yield column(j, missing=beyond, n_coded=found.n_cells)


def _is_worded(draft: Draft, j: int) -> bool:
    """The 8 of "Agree (8)" is an answer, wherever the others end."""
    entries = np.flatnonzero(draft.sample.kinds[:, j] == NUMBER)[:1].tolist()
    return bool(draft.columns[j].get("words")) or any(numbered(draft.sample.text(i, j)) for i in entries)


def doubtful_codes(draft: Draft) -> Claims:
    """One 99 may be a slip for 9, one column's 9 its full marks, a −1 a penalty, and a 0 a rating."""
    grid, items = draft.students, _items(draft)
    if draft.setting.said.missing is not None or codes.NO_CODES in draft.options.missing:
        return
    coded = [j for j in items if draft.columns[j].get("n_coded")]
    found = {code for j in coded for code in draft.columns[j]["missing"]}
    scores = Remedy("If it is a score", "missing", (codes.NO_CODES,))
    if (
        len(coded) == 1
        and min(found) > 0
        and (draft.columns[coded[0]]["n_coded"] == 1 or min(found) < LONGEST_RATING)
    ):
        i = int(np.isin(grid.values[:, coded[0]], list(found)).argmax())
        text = (
            f"{grid.address(i, coded[0])} holds {grid.text(i, coded[0])}, far from the item's other scores."
        )
        yield Doubt("missing-code", text, _no_answer(draft, found), scores, (draft.labels[coded[0]],))
    elif coded:
        yield codes.note(found, tuple(draft.labels[j] for j in coded))
    values = draft.values[:, items]
    lowest, whole = np.fmin.reduce(values, axis=None, initial=1), not np.nansum(values % 1)
    rated = (
        draft.table["kind"] == "questionnaire" and np.fmax.reduce(values, axis=None, initial=0) in _USUAL_TOPS
    )
    rated = rated and np.fmax.reduce(values, axis=0).min() > 2  # no scale of 0 and 1 is among them
    n_zeros, n_ones = (int(np.count_nonzero(values == step)) for step in (0, 1))
    stray_zeros = rated and n_ones > max(_STRAY * n_zeros, _ENOUGH_ONES)
    if whole and (lowest == -1 or (lowest == 0 and stray_zeros)):
        at = [j for j, own in zip(items, values.T, strict=True) if lowest in own]
        where = grid.address(int((grid.values[:, at[0]] == lowest).argmax()), at[0])
        text = f"{where} holds {lowest:g}, which may be a score or a code for no answer."
        yield Doubt(
            "missing-code", text, scores, _no_answer(draft, {lowest}), tuple(draft.labels[j] for j in at)
        )


def _no_answer(draft: Draft, found: set[float]) -> Remedy:
    return Remedy("If it means no answer", "missing", (*draft.options.missing, *codes.shown(found)))


def _items(draft: Draft) -> list[int]:
    return sorted(set(draft.having("item")) - barred(draft))


def stated_ranges(draft: Draft) -> Claims:
    """From value labels, or the user's lists: each for the items it names, or for those it fits best."""
    lists = sorted((max(n) - min(n), at, min(n), max(n)) for at, _, n in scale_lists(draft) if n)
    items = [j for j in _items(draft) if draft.students.numeric[j]]
    for _, at, low, high in lists:
        yield from (column(j, lowest=low, highest=high) for j in at)
    general = [(low, high) for _, at, low, high in lists if not at]
    for j in items if general else ():
        block = [at for at in items if draft.columns[at].get("scale") == draft.columns[j].get("scale")]
        own = draft.values[:, block if len(block) < len(items) else [j]]
        fitting = [(low, high) for low, high in general if not ((own < low) | (own > high)).any()]
        for low, high in fitting[:1] or ([] if len(block) < len(items) else general[-1:]):
            yield column(j, lowest=low, highest=high)
    for j in items:
        variable, own = draft.grid.sheet.variables.get(int(draft.grid.columns[j])), draft.values[:, j]
        steps = list(variable.values) if variable else []
        if len(steps) > 1 and not ((own < min(steps)) | (own > max(steps))).any():
            yield column(j, lowest=float(min(steps)), highest=float(max(steps)))


def ranges_to_reverse_on(draft: Draft) -> Claims:
    """Reversing needs both ends of an item's scale. Its own answers, or its block's, may not show them."""
    items = _items(draft)
    turned = [j for j in items if draft.columns[j].get("reversed") and "highest" not in draft.columns[j]]
    for j in turned:
        block = [at for at in items if draft.columns[at].get("scale") == draft.columns[j].get("scale")]
        values = np.column_stack([points(draft.students, at, draft.column(at))[0] for at in block])
        lowest, highest = working_ranges(values, rated=True)
        at, rated = block.index(j), highest <= LONGEST_RATING
        if not rated[at] or highest[at] < 2 or np.nansum(values[:, at] % 1):
            continue
        own, top = np.fmax.reduce(values[:, at]), highest[rated].max()
        kept = lowest[at], highest[at]
        other = np.fmin.reduce(values[:, rated], axis=None), own if own <= kept[1] - 2 else top
        if other != kept:
            name = draft.labels[j]
            first, second = (
                Remedy(f"If it runs from {low:g} to {high:g}", "scale", (f"{name}={low:g}", f"{high:g}"))
                for low, high in (kept, other)
            )
            text = f"{name} is to be reversed, and the answers do not show its scale."
            yield Doubt("range", text, first, second, (name,))


def is_by_design(given: Bools) -> bool:
    """Whether the blanks follow booklets, draws or routing, and not what students chose to leave out."""
    given = given[:, given.sum(axis=0) >= _FEWEST_SCORES]
    given = given[given.any(axis=1)]
    if given.all():
        return False
    n_blanks = np.count_nonzero(~given, axis=1)
    if np.quantile(n_blanks, 1 - _NEARLY_ALL) >= max(1, _NOT_GIVEN * given.shape[1]):
        return True
    equal_draws = np.bincount(n_blanks)[1:].max() >= _NEARLY_ALL * len(given)
    patterns = Counter(row.tobytes() for row in np.packbits(given[n_blanks > 1], axis=1))
    in_booklets = sum(
        size for size in patterns.values() if size >= max(_FEWEST_SCORES, _A_BOOKLET * len(given))
    )
    return bool(equal_draws or in_booklets >= _NEARLY_ALL * np.count_nonzero(n_blanks))


def only_ticks(values: Floats) -> bool:
    """Whether the marker wrote only what was right, and left the rest blank."""
    return bool(np.fmin.reduce(values, axis=None) == np.fmax.reduce(values, axis=None) > 0)


def blanks(draft: Draft) -> Claims:
    items = _items(draft)
    values, kind = draft.values[:, items], draft.table["kind"]
    regular = [not words.has(draft.names[j], words.EXTRA) for j in items]
    if kind != "test":
        yield table(
            "a rating scale" if kind == "questionnaire" else "markers share the work", blanks="missing"
        )
    elif items and only_ticks(values):
        yield table("only the right answers have a mark", blanks="zero")
    elif is_by_design(~np.isnan(values[:, regular])):
        yield table("students were given different items", blanks="missing")
    elif any(draft.columns[j].get("key") or draft.columns[j].get("versions") for j in items):
        yield table("the answers are marked against a key", blanks="zero")
    elif total := _total_that_counts_blanks(draft):
        yield table(f"{total} counts a blank as 0", blanks="zero")
    yield table("nothing in the file says why", blanks="unknown")


def _total_that_counts_blanks(draft: Draft) -> str | None:
    """None if another figure leaves them out: a mean of the rest, or the points possible on the rest."""
    values = draft.values
    unstored = [
        j for j, said in enumerate(draft.columns) if "averages" in said and np.isnan(values[:, j]).all()
    ]
    if any(draft.columns[j]["averages"] for j in unstored):
        return None
    found = [draft.labels[j] for j in unstored if "adds" in draft.columns[j]]  # a formula without its results
    for j, recipe in ((j, said["recipe"]) for j, said in enumerate(draft.columns) if "recipe" in said):
        parts, total = values[:, recipe.parts], values[:, j]
        sums = np.where(np.nansum(parts, axis=1) > 0, np.nansum(parts, axis=1), np.nan)
        telling = np.isnan(parts).any(axis=1) & ~np.isnan(sums + total)
        if 2 * telling.sum() <= np.count_nonzero(np.isnan(parts).any(axis=1) & ~np.isnan(sums)):
            continue
        possible = ~np.isnan(parts) @ np.array(list(map(draft.highest, recipe.parts)))
        ratios = total / sums
        as_zero = np.isclose(ratios[telling], np.nanmedian(ratios), rtol=_ROUNDED).mean() > 0.5
        if not as_zero or (values == possible[:, None])[~np.isnan(sums)].all(axis=0).any():
            return None
        found += [draft.labels[j]] * (recipe.form == Operation.SUM)
    return next(iter(found), None)
