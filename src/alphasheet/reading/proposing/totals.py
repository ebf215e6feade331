"""The columns that are worked out from others: totals, means, percentages, ranks, grades and copies."""

import re
from collections import Counter, defaultdict

import numpy as np

from alphasheet.reading import words
from alphasheet.reading.cells import tidy
from alphasheet.reading.naming import is_sentence
from alphasheet.reading.proposing.arithmetic import (
    Operation,
    Recipe,
    Sums,
    follows_the_order,
    is_copy,
    rounding_step,
)
from alphasheet.reading.proposing.draft import Claim, Claims, Draft, column
from alphasheet.reading.proposing.facts import WORKED_OUT
from alphasheet.reading.proposing.parts import BESIDE

_FIGURE = words.SUM | words.SHARE | words.STANDING
_ALSO_TOPICS = words.vocabulary("average averages overall place position")
_NEVER_A_TOPIC = (words.TOTAL | words.SCORE | words.STANDING | {"%"}) - _ALSO_TOPICS
_ENDS_A_TOTAL = ("合計", "总分", "summe", "total")  # in languages, and variable names, that join their words
_MARKS_AN_ANSWER = re.compile(r"(?:IF\(|--\(|\()\$?[A-Z]+\d+=", re.IGNORECASE)
_ADDS_UP = re.compile(r"SUM\([^()]*\)", re.IGNORECASE)
_REVERSED = re.compile(r"(?:r|rev\w*|inv\w*|rec\w*)\W*$|^r(?:ev)?[\W_]", re.IGNORECASE)
_LONGEST_TITLE = 4  # words; a longer heading is a question, whatever words it has
_LARGER = 1.25  # times the usual item's maximum
_LIKE_A_TOTAL = 0.9  # a correlation with the others' sum that hardly any item reaches
_AT_THE_END = 4  # columns, where totals, ranks and grades usually stand
_MOST_SUSPECTS = 150
_MOST_TRACED = 20  # totals, whose parts are then looked for
_ROWS_FOR_FORMULAS = 9
_FEWEST_TO_JUDGE = 8  # rows, for a correlation to say anything
_FEWEST_FOR_A_COPY = 20  # rows, for two ratings not to mirror each other by chance


def _derived(j: int, **known: object) -> Claim:
    return column(j, WORKED_OUT, role="ignored", derived=True, **known)


def formulas(draft: Draft) -> Claims:
    grid, open_ = draft.sample, draft.having(None, "item")
    for j in draft.having(None) if grid.sheet.formulas else ():
        rows = np.flatnonzero(grid.codes[:, j])[:_ROWS_FOR_FORMULAS].tolist()
        written = [i for i in rows if grid.place(i, j) in grid.sheet.formulas]
        if 2 * len(written) > len(rows):
            i = written[-1]
            read = {
                at for down, across in grid.formula_reads(i, j) if down[i] for at in open_ if across[at]
            } - {j}
            text = grid.sheet.formulas[grid.place(i, j)].text
            if (
                len(read) == 1
                and _MARKS_AN_ANSWER.match(text)
                and draft.series[j]
                and not draft.role(min(read))
            ):
                yield column(min(read), BESIDE, role="ignored")
            elif len(read) == 1 and re.fullmatch(r"\(?\d+\s*-\s*\$?[A-Z]+\d+\)?", text):
                continue  # a reversed copy, which counts in place of its original
            elif read:
                adds = sorted(read) if _ADDS_UP.fullmatch(text) else None
                yield _derived(j, adds=adds, averages="AVERAGE" in text.upper())


def copies(draft: Draft) -> Claims:
    """An item beside its own reversed copy counts once, as the copy. So does one beside its percentage."""
    values, labels = draft.values, draft.labels
    by_pattern = defaultdict(list)
    for j in filter(draft.has_points, draft.having(None, "item")):
        seen = np.unique(values[:, j][~np.isnan(values[:, j])], return_inverse=True)[1]
        if seen.any():
            by_pattern[min(seen.tobytes(), (seen.max() - seen).tobytes())].append(j)
    for first, j in ((first, j) for first, *later in by_pattern.values() for j in later):
        names, (x, y) = (draft.short_names[first], draft.short_names[j]), values[:, [first, j]].T
        both = np.round(x + y, 9)[~np.isnan(x + y)]
        akin = bool(names[0]) and _is_named_after(*names)
        n_telling = np.count_nonzero(y != np.nanmedian(y)) - np.count_nonzero(np.isnan(y))
        many = (
            len(both) >= _FEWEST_FOR_A_COPY and draft.sample.distinct[j] > 2 and n_telling >= _FEWEST_TO_JUDGE
        )
        is_share = akin and words.has(draft.names[j], words.SHARE)
        many = many and not (draft.is_selected(first) and draft.is_selected(j))
        if (first in draft.excluded or j in draft.excluded) and not draft.columns[first].get("key"):
            continue
        if len(both) and not np.ptp(both) and (akin or (many and not all(map(is_sentence, names)))):
            first_is_copy = _REVERSED.search(names[0]) and not _REVERSED.search(names[1])
            out, kept = (j, first) if first_is_copy or draft.columns[first].get("reversed") else (first, j)
            yield column(
                out, f"the reverse of {labels[kept]}", role="ignored", derived=True, doubtful=not akin
            )
            yield column(kept, copy_of=min(out, kept))
        elif ((akin and names[0] != names[1]) or draft.columns[first].get("key") or is_share) and is_copy(
            x, y
        ):
            yield _derived(j)
        elif many and draft.series[first] != draft.series[j] and np.array_equal(x, y, equal_nan=True):
            out, kept = (first, j) if draft.series[j] and not draft.series[first] else (j, first)
            yield column(out, f"a copy of {labels[kept]}", role="ignored", derived=True)


def _is_named_after(name: str, other: str) -> bool:
    """Such as Q2_rev after Q2, but not Q21."""
    short, long = sorted((tidy(name), tidy(other)), key=len)
    return short in long and re.findall(r"\d+", short) == re.findall(r"\d+", long)


class _Search:
    """The numeric columns that may be items or their totals. Suspects are unlike the usual one of them."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.sums = Sums(draft.values, np.array(list(map(draft.highest, range(draft.grid.width)))))
        self.n_scores = self.sums.present.sum(axis=0)
        self.hinted = [
            0 < len(words.words_of(name)) <= _LONGEST_TITLE
            and (words.has(name, _FIGURE) or tidy(name).endswith(_ENDS_A_TOTAL))
            for name in draft.short_names
        ]

    def left(self, but: int = -1) -> list[int]:
        return [j for j in self.draft.having(None, "item") if j != but and self.n_scores[j]]

    def suspects(self) -> list[int]:
        """The smallest first, so that a subtotal is gone before its total is looked at."""
        draft, left, maxima = self.draft, self.left(), self.sums.maxima
        if len(left) < 3:
            return []
        coarse = np.count_nonzero(self.sums.zeroed % 1, axis=0) == 0
        usual = np.quantile(maxima[left], 1 / 3)
        unusual = (maxima > _LARGER * usual) | (~coarse & (coarse[left].mean() > 0.5)) | self.hinted
        ends = {j for j in (left[0], *left[-_AT_THE_END:]) if not draft.series[j]}
        found = [
            j
            for j in left
            if (unusual[j] or j in ends) and not draft.role(j) and draft.sample.distinct[j] > 1
            if self.hinted[j] or not (draft.is_selected(j) and draft.series[j])
        ]
        found = sorted(found, key=lambda j: (not self.hinted[j], bool(draft.series[j])))[:_MOST_SUSPECTS]
        return sorted(found, key=lambda j: maxima[j])

    def recipe(self, t: int) -> Recipe | None:
        others, members = self.left(but=t), defaultdict(list)
        for j in others:
            members[self.draft.series[j]].append(j)
        scattered = [at for series, at in members.items() if series and at[-1] - at[0] >= len(at)]
        return self.sums.recipe(t, others, scattered[:_FEWEST_TO_JUDGE], self.hinted[t])


def arithmetic(draft: Draft) -> Claims:
    search = _Search(draft)
    sums = search.sums
    for t in search.suspects():
        answered = sums.present[:, search.left(but=t)].sum(axis=1)
        counts_them = len(answered) >= _FEWEST_TO_JUDGE and np.array_equal(sums.values[:, t], answered)
        if counts_them or (draft.sample.distinct[t] > 2 and search.recipe(t)):
            yield _derived(t)
    while (suspects := search.suspects()) and (
        found := sums.weighted_total(search.left(), suspects)
    ) is not None:
        yield _derived(found)
    yield from _ranks(search, by_name=True)
    yield from _named(search)
    yield from _ranks(search, by_name=False)
    derived = [j for j, known in enumerate(draft.columns) if known.get("derived") and sums.maxima[j] > 1]
    for t in sorted(derived, key=lambda j: -sums.maxima[j])[:_MOST_TRACED]:
        if recipe := search.recipe(t):
            yield column(t, recipe=recipe, adds=recipe.parts if recipe.form == Operation.SUM else None)


def _named(search: _Search) -> Claims:
    """A total that no arithmetic gives may take in other work, or may show that the points are wrong."""
    draft, maxima, left = search.draft, search.sums.maxima, search.left()
    known = {j: words.words_of(draft.short_names[j]) for j in draft.having(None)}
    endings = Counter(each[-1] for j, each in known.items() if search.n_scores[j] and len(each) > 1)
    in_series = 2 * sum(bool(draft.series[j]) for j in left) > len(left)
    for t, own in known.items():
        name = draft.short_names[t]
        like_the_rest = len(own) > 1 and 2 * endings[own[-1]] > len(
            left
        )  # Quiz Score, Lab Score, Final Score
        if not 0 < len(own) <= _LONGEST_TITLE or like_the_rest or not draft.students.scored[t]:
            continue
        ends_so = own[-1] in _FIGURE | words.SCORE or tidy(name).endswith(_ENDS_A_TOTAL)
        a_part = not search.hinted[t] and words.has(name, words.WORK - {"final", "test"})  # Essay mark
        if not (search.hinted[t] or ends_so) or a_part or (draft.series[t] and not search.hinted[t]):
            continue
        others, series = search.left(but=t), draft.series[t]
        is_in_a_run = bool(series and (series.tight or not words.only(name, _FIGURE)))
        judged = search.n_scores[t] >= _FEWEST_TO_JUDGE and len(others) > 1
        follows = judged and search.sums.likeness(t, others) > _LIKE_A_TOTAL
        on_scale = bool(others) and maxima[t] <= _LARGER * maxima[others].max()
        on_scale = on_scale and rounding_step(draft.values[:, t]) >= min(
            0.5, rounding_step(draft.values[:, others])
        )
        is_named_so = not is_in_a_run and (
            ends_so or words.only(name, _FIGURE, words.BESIDE_SCORE | words.SCORE)
        )
        is_like_a_total = follows and not on_scale
        if not draft.has_points(t) or (draft.table.get("export") and (is_named_so or is_like_a_total)):
            yield from [_derived(t)] if is_named_so or is_like_a_total else []
        elif draft.is_selected(t):
            yield from [_derived(t)] if is_like_a_total else []
        elif is_like_a_total and is_named_so and not words.only(name, words.SUM - words.MEAN, words.SCORE):
            yield _derived(t)
        elif is_like_a_total or (
            is_named_so and (not on_scale or follows or in_series or words.has(name, _NEVER_A_TOPIC))
        ):
            yield _derived(t, doubtful=True)
        elif is_named_so and words.only(name, _FIGURE - _ALSO_TOPICS):
            yield column(t, "named like a total, but marked like the items", role="item", doubtful=True)


def _ranks(search: _Search, by_name: bool) -> Claims:
    """A rank or a grade stands at an end, and never goes against the order of the total."""
    draft, sums = search.draft, search.sums
    for t in (*search.left()[: -_AT_THE_END - 1 : -1], *search.left()[:1]):
        others = search.left(but=t)
        is_named = search.hinted[t] or words.has(draft.names[t], words.SCORE)
        if draft.role(t) or draft.series[t] or len(others) < 3 or is_named != by_name:
            continue
        totals = [j for j, known in enumerate(draft.columns) if known.get("derived")][-_AT_THE_END:]
        # An item that outweighs the rest follows the total too, but it stands on the items' side of it.
        orders = [sums.values[:, j] for j in totals if min(t, others[0]) < j < max(t, others[0])]
        if draft.sample.distinct[t] > 3 and not follows_the_order(
            sums.values[:, others[0]], sums.values[:, t]
        ):
            orders += [sums.figure(Recipe(others, form)) for form in (Operation.SUM, Operation.MEAN)]
        may_go = is_named or totals or not draft.is_selected(t)
        if may_go and any(follows_the_order(order, sums.values[:, t]) for order in orders):
            yield _derived(t, doubtful=not (is_named or totals))
