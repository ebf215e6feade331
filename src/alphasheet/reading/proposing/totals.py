"""The columns that are worked out from others: totals, means, percentages, ranks, grades and copies."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from alphasheet.arrays import is_fractional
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
_REVERSES = re.compile(r"\(?\d+\s*-\s*\$?[A-Z]+\d+\)?")  # as 6-B2 does
_ADDS_UP = re.compile(r"SUM\([^()]*\)", re.IGNORECASE)
_REVERSED = re.compile(r"(?:r|rev\w*|inv\w*|rec\w*)\W*$|^r(?:ev)?[\W_]", re.IGNORECASE)
_LONGEST_TITLE = 4  # words; a longer heading is a question, whatever words it has
_LARGER = 1.25  # times the usual item's maximum
_HALF_MARK = 0.5  # one item may be marked in halves where the others have whole marks
_PLAIN_TOTAL = words.SUM - words.MEAN
_LIKE_A_TOTAL = 0.9  # a correlation with the others' sum that hardly any item reaches
_AT_THE_END = 4  # columns, where totals, ranks and grades usually stand
_FEWEST_COLUMNS = 3  # for one to be made from the others
_FEWEST_RANKS = 4  # different values; fewer follow a sum of scores by chance too easily
_MOST_SUSPECTS = 150  # with the next two, a bound on the time that the search takes
_MOST_SCATTERED = 8  # series that other columns interrupt
_MOST_TRACED = 20  # totals, whose parts are then looked for
_ROWS_FOR_FORMULAS = 9  # are enough to see whether most of a column has them
_FEWEST_TO_JUDGE = 8  # rows, for a correlation to say anything
_FEWEST_FOR_A_COPY = 20  # rows, for two ratings not to mirror each other by chance


def _derived(j: int, **known: object) -> Claim:
    return column(j, WORKED_OUT, role="ignored", is_derived=True, **known)


def formulas(draft: Draft) -> Claims:
    """A column whose formulas read other scores in their own rows."""
    grid, possible = draft.sample, draft.possible_items()
    if not grid.sheet.formulas:
        return
    for j in draft.unsettled():
        rows = np.flatnonzero(grid.codes[:, j])[:_ROWS_FOR_FORMULAS].tolist()
        written = [i for i in rows if grid.place(i, j) in grid.sheet.formulas]
        if 2 * len(written) <= len(rows):
            continue
        i = written[-1]
        text = grid.sheet.formulas[grid.place(i, j)].text
        in_its_row = (across for down, across in grid.formula_reads(i, j) if down[i])
        read = sorted({at for across in in_its_row for at in possible if across[at]} - {j})
        if draft.is_selected(j) and not any(map(draft.is_selected, read)):
            continue  # without its parts, a selected total is an item
        if len(read) == 1 and _MARKS_AN_ANSWER.match(text) and draft.series[j] and not draft.role(read[0]):
            yield column(read[0], BESIDE, role="ignored")
        elif len(read) == 1 and _REVERSES.fullmatch(text):
            continue  # a reversed copy counts in place of its original
        elif read:
            yield _derived(
                j, adds=tuple(read) if _ADDS_UP.fullmatch(text) else (), averages="AVERAGE" in text.upper()
            )


def copies(draft: Draft) -> Claims:
    """An item beside its own reversed copy counts once, as the copy. So does one beside its percentage."""
    values, by_pattern = draft.values, defaultdict(list)
    for j in filter(draft.has_points, draft.possible_items()):
        seen = np.unique(values[:, j][~np.isnan(values[:, j])], return_inverse=True)[1]
        if seen.any():
            ranks, reverse = seen.tobytes(), (seen.max() - seen).tobytes()
            by_pattern[min(ranks, reverse)].append(j)  # the same key for a column and for its reverse
    for first, *later in by_pattern.values():
        for j in later:
            if draft.columns[first].key or not {first, j} & draft.excluded:
                yield from _copy(draft, first, j)


def _copy(draft: Draft, first: int, j: int) -> Claims:
    """For two columns that put the students in the same order, or in the opposite one."""
    name, other_name = draft.short_names[first], draft.short_names[j]
    x, y = draft.values[:, [first, j]].T
    sums = np.round(x + y, 9)[~np.isnan(x + y)]
    are_named_alike = bool(name) and _is_named_after(name, other_name)
    n_unusual = np.count_nonzero(y[~np.isnan(y)] != np.nanmedian(y))
    is_beyond_chance = (
        len(sums) >= _FEWEST_FOR_A_COPY
        and draft.sample.distinct[j] > 2
        and n_unusual >= _FEWEST_TO_JUDGE
        and not (draft.is_selected(first) and draft.is_selected(j))
    )
    are_statements = is_sentence(name) and is_sentence(other_name)
    is_reverse = len(sums) > 0 and not np.ptp(sums)
    if is_reverse and (are_named_alike or (is_beyond_chance and not are_statements)):
        first_is_copy = _REVERSED.search(name) and not _REVERSED.search(other_name)
        out, kept = (j, first) if first_is_copy or draft.columns[first].reversed else (first, j)
        reason = f"the reverse of {draft.labels[kept]}"
        yield column(out, reason, role="ignored", is_derived=True, doubtful=not are_named_alike)
        yield column(kept, copy_of=min(out, kept))
        return
    is_in_other_units = are_named_alike and (name != other_name or words.has(draft.names[j], words.SHARE))
    if (is_in_other_units or draft.columns[first].key) and is_copy(x, y):
        yield _derived(j)
    elif is_beyond_chance and draft.series[first] != draft.series[j] and np.array_equal(x, y, equal_nan=True):
        out, kept = (first, j) if draft.series[j] and not draft.series[first] else (j, first)
        yield column(out, f"a copy of {draft.labels[kept]}", role="ignored", is_derived=True)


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
        self.has_totals_name = [
            0 < len(words.words_of(name)) <= _LONGEST_TITLE
            and (words.has(name, _FIGURE) or tidy(name).endswith(_ENDS_A_TOTAL))
            for name in draft.short_names
        ]

    def left(self) -> list[int]:
        """The columns with scores that may still be items."""
        return [j for j in self.draft.possible_items() if self.n_scores[j]]

    def possible_parts(self, t: int) -> list[int]:
        """Those that column `t` may be made from. Without its parts, a selected total is an item."""
        others = [j for j in self.left() if j != t]
        if self.draft.is_selected(t) and not self.draft.role(t):
            return list(filter(self.draft.is_selected, others))
        return others

    def suspects(self) -> list[int]:
        """The smallest first, so that a subtotal is gone before its total is looked at."""
        draft, left, maxima = self.draft, self.left(), self.sums.maxima
        if len(left) < _FEWEST_COLUMNS:
            return []
        coarse = np.count_nonzero(is_fractional(self.sums.values), axis=0) == 0
        usual = np.quantile(maxima[left], 1 / 3)  # totals may be many, but not most
        unusual = (maxima > _LARGER * usual) | (~coarse & (coarse[left].mean() > 0.5)) | self.has_totals_name
        ends = {j for j in (left[0], *left[-_AT_THE_END:]) if not draft.series[j]}
        found = [
            j
            for j in left
            if (unusual[j] or j in ends) and not draft.role(j) and draft.sample.distinct[j] > 1
            if self.has_totals_name[j] or not (draft.is_selected(j) and draft.series[j])
        ]
        found = sorted(found, key=lambda j: (not self.has_totals_name[j], bool(draft.series[j])))[
            :_MOST_SUSPECTS
        ]
        return sorted(found, key=lambda j: maxima[j])

    def is_on_the_scale_of(self, t: int, others: list[int]) -> bool:
        """Whether its numbers are neither much larger than theirs, nor finer."""
        if not others or self.sums.maxima[t] > _LARGER * self.sums.maxima[others].max():
            return False
        values = self.draft.values
        return rounding_step(values[:, t]) >= min(_HALF_MARK, rounding_step(values[:, others]))

    def weighted_total(self) -> int | None:
        counted = [j for j in self.left() if self.draft.selection is None or self.draft.is_selected(j)]
        suspects = [j for j in self.suspects() if j in counted]
        return self.sums.weighted_total(counted, suspects) if suspects else None

    def recipe(self, t: int) -> Recipe | None:
        others, members = self.possible_parts(t), defaultdict(list)
        for j in others:
            members[self.draft.series[j]].append(j)
        scattered = [at for series, at in members.items() if series and at[-1] - at[0] >= len(at)]
        return self.sums.recipe(t, others, scattered[:_MOST_SCATTERED], self.has_totals_name[t])


def arithmetic(draft: Draft) -> Claims:
    search = _Search(draft)
    sums = search.sums
    for t in search.suspects():
        answered = sums.present[:, search.possible_parts(t)].sum(axis=1)
        counts_them = len(answered) >= _FEWEST_TO_JUDGE and np.array_equal(sums.values[:, t], answered)
        if counts_them or (draft.sample.distinct[t] > 2 and search.recipe(t)):
            yield _derived(t)
    while (found := search.weighted_total()) is not None:
        yield _derived(found)
    yield from _ranks(search, by_name=True)
    yield from _named(search)
    yield from _ranks(search, by_name=False)
    derived = [j for j, known in enumerate(draft.columns) if known.is_derived and sums.maxima[j] > 1]
    for t in sorted(derived, key=lambda j: -sums.maxima[j])[:_MOST_TRACED]:
        if recipe := search.recipe(t):
            adds = tuple(recipe.parts) if recipe.operation == Operation.SUM else ()
            yield column(t, recipe=recipe, adds=adds)


def _named(search: _Search) -> Claims:
    """A total that no arithmetic gives may take in other work, or may show that the points are wrong."""
    draft, left = search.draft, search.left()
    is_mostly_a_run = 2 * sum(bool(draft.series[j]) for j in left) > len(left)
    for t in _with_a_figures_name(search):
        name, series = draft.short_names[t], draft.series[t]
        others = search.possible_parts(t)
        is_in_a_run = bool(series and (series.tight or not words.only(name, _FIGURE)))
        is_named_so = not is_in_a_run and (
            _ends_like_a_figure(name) or words.only(name, _FIGURE, words.BESIDE_SCORE | words.SCORE)
        )
        can_be_judged = search.n_scores[t] >= _FEWEST_TO_JUDGE and len(others) > 1
        follows = can_be_judged and search.sums.likeness(t, others) > _LIKE_A_TOTAL
        is_on_scale = search.is_on_the_scale_of(t, others)
        behaves_so = follows and not is_on_scale
        if draft.table.is_export or not draft.has_points(t):
            is_proved = is_named_so or behaves_so
        elif draft.is_selected(t):
            is_proved = behaves_so
        else:  # a plain Total that is not the sum of the points is worth a question
            is_proved = behaves_so and is_named_so and not words.only(name, _PLAIN_TOTAL, words.SCORE)
        if is_proved:
            yield _derived(t)
        elif draft.is_selected(t) or not (is_named_so or behaves_so):
            continue
        elif follows or not is_on_scale or is_mostly_a_run or words.has(name, _NEVER_A_TOPIC):
            yield _derived(t, doubtful=True)
        elif words.only(name, _FIGURE - _ALSO_TOPICS):
            yield column(t, "named like a total, but marked like the items", role="item", doubtful=True)


def _ends_like_a_figure(name: str) -> bool:
    return words.words_of(name)[-1] in _FIGURE | words.SCORE or tidy(name).endswith(_ENDS_A_TOTAL)


def _with_a_figures_name(search: _Search) -> Iterator[int]:
    """Not the Final Score after a Quiz Score and a Lab Score, nor an Essay mark."""
    draft, n_left = search.draft, len(search.left())
    parts = {j: words.words_of(draft.short_names[j]) for j in draft.unsettled()}
    endings = Counter(own[-1] for j, own in parts.items() if search.n_scores[j] and len(own) > 1)
    for j, own in parts.items():
        name = draft.short_names[j]
        if not 0 < len(own) <= _LONGEST_TITLE or not draft.students.scored[j]:
            continue
        if len(own) > 1 and 2 * endings[own[-1]] > n_left:
            continue
        is_work = draft.series[j] or words.has(name, words.WORK - {"final", "test"})
        if search.has_totals_name[j] or (_ends_like_a_figure(name) and not is_work):
            yield j


def _ranks(search: _Search, by_name: bool) -> Claims:
    """A rank or a grade stands at an end, and never goes against the order of the total."""
    draft, sums = search.draft, search.sums
    left = search.left()
    for t in (*reversed(left[-_AT_THE_END:]), *left[:1]):
        others = search.possible_parts(t)
        is_named = search.has_totals_name[t] or words.has(draft.names[t], words.SCORE)
        if draft.role(t) or draft.series[t] or len(others) < _FEWEST_COLUMNS or is_named != by_name:
            continue
        totals = [j for j, known in enumerate(draft.columns) if known.is_derived][-_AT_THE_END:]
        # An item that outweighs the rest follows the total too, but it stands on the items' side of it.
        orders = [sums.values[:, j] for j in totals if min(t, others[0]) < j < max(t, others[0])]
        follows_one_item = follows_the_order(sums.values[:, others[0]], sums.values[:, t])
        if draft.sample.distinct[t] >= _FEWEST_RANKS and not follows_one_item:
            orders += [
                sums.figure(Recipe(others, operation)) for operation in (Operation.SUM, Operation.MEAN)
            ]
        may_go = is_named or totals or not draft.is_selected(t)
        if may_go and any(follows_the_order(order, sums.values[:, t]) for order in orders):
            yield _derived(t, doubtful=not (is_named or totals))
