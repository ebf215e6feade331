"""What would make a student's mark or result wrong, and is therefore asked about."""

from itertools import compress

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.findings import Remedy
from alphasheet.reading.applying.checks import WITH_THE_SCALE, if_no_answer
from alphasheet.reading.applying.points import points
from alphasheet.reading.cells import label, tidy
from alphasheet.reading.grid import NUMBER, RATING
from alphasheet.reading.layout import ColumnLayout, Layout
from alphasheet.reading.naming import all_named
from alphasheet.reading.pass_mark import STANDARDS, read_grades, read_pass_mark
from alphasheet.reading.proposing.arithmetic import HUNDREDTH, ROUNDING, rounding_step
from alphasheet.reading.proposing.draft import Claims, Doubt, Draft, confirming
from alphasheet.wording import counted, listed, shortened

_MOST_WORDS = 20  # to list
_SHORTEST_PAPER = 3  # items


def check_marks(draft: Draft) -> Claims:
    items = draft.items()
    if not items or draft.table.categories:
        return
    yield from _unknown_words(draft, items)
    values = draft.points_in(draft.students)
    yield from _above_the_maximum(draft, items, values)
    yield from _against_the_total(draft, items, values)
    if draft.table.pass_mark or draft.table.grades:
        yield from _unstated_maxima(draft, items, values)
        yield from _unexplained_blanks(draft, items, values)
        yield from _pass_mark_of_another_total(draft, items, values)


def _unknown_words(draft: Draft, items: list[int]) -> Claims:
    """One question for all of them. A word that only ever fills a run of items is proposed as an absence."""
    grid = draft.students
    at = [j for j in items if draft.has_points(j) and grid.entries[j] > grid.counts[NUMBER, j]]
    at = [j for j in at if not draft.columns[j].is_keyed]
    if not at:
        return
    unread = np.column_stack([points(grid, j, draft.columns[j])[1] for j in at])
    unread &= grid.kinds[:, at] >= RATING
    codes = np.where(unread, grid.codes[:, at], 0)
    found = {
        code: text for code in np.unique(codes).tolist() if isinstance(text := grid.lexicon.cells[code], str)
    }
    if not found:
        return
    texts = tuple({tidy(text): text.strip() for text in found.values()}.values())
    i, j = np.argwhere(np.isin(codes, list(found)))[0]
    text = f'{grid.address(i, at[j])} holds "{shortened(grid.text(i, at[j]), 40)}", which is not a score.'
    if len(texts) > 1:
        quoted = (f'"{shortened(each, 40)}"' for each in texts)
        text += f" The words among the scores are {listed(quoted, _MOST_WORDS)}."
    n_words = unread.sum(axis=1)
    spans = len(at) - unread[:, ::-1].argmax(axis=1) - unread.argmax(axis=1)  # from first word to last
    fill_papers = bool(((n_words == spans) & (n_words >= _SHORTEST_PAPER))[n_words > 0].all())
    few = texts if len(texts) <= _MOST_WORDS else ()
    if any(draft.columns[j].words for j in at):  # ratings have no wrong answer
        remedies: tuple[Remedy, ...] = (
            WITH_THE_SCALE,
            if_no_answer(*few),
            Remedy("With its points", "words"),
        )
    else:
        as_wrong = tuple(f"{each}=0" for each in few)
        remedies = (
            Remedy("If it means that the student was absent", "missing", few),
            Remedy("If it is a wrong answer, worth 0", "words", as_wrong),
        )
    if len(columns := np.flatnonzero(unread.any(axis=0))) == 1 and draft.context.is_range:
        name = draft.labels[at[columns[0]]]  # such as grades from 1 to 9 and U
        remedies += (Remedy("If that column is no item", "exclude", (name,)),)
    if fill_papers:
        text += " It is proposed that it marks an absence."
    yield Doubt("words", text, Layout(missing=texts) if fill_papers else None, remedies, words=texts)


def _maxima(draft: Draft, items: list[int]) -> Floats:
    return np.array([draft.column_choices[j].get("highest", draft.highest(j)) for j in items])


def _above_the_maximum(draft: Draft, items: list[int], values: Floats) -> Claims:
    """An item that is worth 0 is extra credit. A rating beyond its scale is refused when it is read."""
    limited = compress(items, _maxima(draft, items) > 0)
    items = [j for j in limited if not (draft.columns[j].lowest or draft.columns[j].key)]
    maxima = _maxima(draft, items)
    above = values[:, items] > maxima + HUNDREDTH
    if not above.any():
        return
    i, at = np.argwhere(above)[0]
    columns = np.flatnonzero(above.any(axis=0)).tolist()
    j, n_cells = items[at], np.count_nonzero(above)
    where = draft.students.address(i, j)
    text = f"{where} holds {values[i, j]:g}, and {draft.labels[j]} is out of {maxima[at]:g}."
    if n_cells > 1:
        text += f" In all, {n_cells:,} scores are above their maximum."
    text += " Correct the cell if it was mistyped. As it stands, it counts as extra credit."
    names = tuple(draft.labels[items[at]] for at in columns)
    best = np.fmax.reduce(values[:, items], axis=0)
    as_proposed = confirming(*(f"{draft.labels[items[at]]} up to {best[at]:g}" for at in columns))
    is_never_a_score = n_cells == np.count_nonzero(values[:, items] == values[i, j])
    missing = if_no_answer(label(values[i, j]))
    yield Doubt("above-maximum", text, as_proposed, (missing,) if is_never_a_score else (), names)


def _against_the_total(draft: Draft, items: list[int], values: Floats) -> Claims:
    """The points decide, so a total of the file's own that differs from them is a question."""
    totals = {j: list(known.adds) for j, known in enumerate(draft.columns) if known.adds}
    if draft.table.kind != "test" or not totals or draft.selection is not None or draft.table.is_export:
        return
    t, every = max(totals, key=lambda j: len(totals[j])), draft.having("item")
    total = values[:, t]

    def differs_from(parts: list[int]) -> np.ndarray:
        step, parts_step = rounding_step(total[: len(draft.values)]), rounding_step(draft.values[:, parts])
        # A total may be rounded more than its parts, or be added up before they were rounded.
        slack = ROUNDING * step if step > parts_step else HUNDREDTH / 2
        if parts_step <= HUNDREDTH:
            slack += HUNDREDTH / 2 * len(parts)
        is_marked = ~np.isnan(values[:, parts]).all(axis=1)
        return np.asarray((abs(np.nansum(values[:, parts], axis=1) - total) > slack) & is_marked)

    # A total that differs for most students is on another scale.
    wrong = min(differs_from(every), differs_from(totals[t]), key=np.count_nonzero)
    if wrong.any() and wrong.mean() < 0.5:
        i, name = int(wrong.argmax()), draft.labels[t]
        text = (
            f"{name} differs from the points for {counted(int(wrong.sum()), 'student')}: "
            f"{draft.students.address(i, t)} holds {total[i]:g}, and the points add up to "
            f"{np.nansum(values[i, totals[t]]):g}. Correct whichever is wrong. "
            "As it stands, the points count."
        )
        yield Doubt("total", text, confirming(f"{name} differs for {wrong.sum()}"), items=(name,))
    added = {part for parts in totals.values() for part in parts}
    beyond = [j for j in items if j not in added and draft.sample.distinct[j] > 1 and draft.highest(j) != 0]
    names = tuple(
        draft.labels[j]
        for j in beyond
        if "role" not in draft.column_choices[j] and not draft.columns[j].doubtful
    )
    if names and len(beyond) < len(added) and differs_from(every).any():
        text = f"{draft.labels[t]} leaves out {listed(names, 3)}, which would count."
        as_proposed = Layout(columns=tuple(ColumnLayout(name, "item") for name in names))
        yield Doubt("total", text, as_proposed, (Remedy("To go by the total", "exclude", names),), names)


def _unstated_maxima(draft: Draft, items: list[int], values: Floats) -> Claims:
    """A share needs to know what it is a share of. Items that are all 0 or 1 are out of 1."""
    mark, grades = draft.table.pass_mark, draft.table.grades
    is_share = (mark and mark != STANDARDS and read_pass_mark(mark)[1]) or (
        grades and read_grades(grades)[-1].is_share
    )
    unstated = [j for j, top in zip(items, _maxima(draft, items), strict=True) if np.isnan(top)]
    best = np.fmax.reduce(values[:, unstated], axis=0, initial=0)
    if not is_share or draft.context.is_range or (best <= 1).all():
        return
    tops = {draft.labels[j]: float(top or np.median(best)) for j, top in zip(unstated, best, strict=True)}
    in_all = np.nansum(_maxima(draft, items)) + sum(tops.values())
    text = (
        f"A percentage needs the points possible, and the file does not state them for {listed(tops, 3)}. "
        f"The best score on each is proposed, which makes {in_all:g} in all."
    )
    as_proposed = Layout(columns=tuple(ColumnLayout(name, highest=top) for name, top in tops.items()))
    yield Doubt(
        "maximum",
        text,
        as_proposed,
        (Remedy("With the points possible, such as Q1:Q5=10", "maximum"),),
        tuple(tops),
    )


def _unexplained_blanks(draft: Draft, items: list[int], values: Floats) -> Claims:
    """They earn nothing. That is unfair to everyone if nobody was given all the items."""
    given = ~np.isnan(values[:, items])
    if (
        draft.table.blanks == "unknown"
        and not draft.choices.blanks
        and not given[:, given.any(axis=0)].all(axis=1).any()
    ):
        text = "Nobody has every item, and nothing says why. It is proposed that a blank earns nothing."
        remedies = (
            Remedy("If they were skipped", "blanks", ("zero",)),
            Remedy("If those items were not given", "blanks", ("missing",)),
        )
        yield Doubt("blanks", text, Layout(blanks="unknown"), remedies)


def _pass_mark_of_another_total(draft: Draft, items: list[int], values: Floats) -> Claims:
    """A pass mark in marks that was set before an item was voided."""
    mark, edits = draft.choices.pass_mark, draft.context.live_edits
    if not mark or mark == STANDARDS or read_pass_mark(mark)[1]:
        return
    since = edits[max(at for at, edit in enumerate(edits) if edit.pass_mark) + 1 :]
    left_out = [each.name for edit in since for each in edit.columns if each.role == "ignored"]
    voided = [j for j in all_named(left_out, draft.labels) if j in draft.excluded and draft.is_proved_item(j)]
    now, lost = (
        float(np.fmax(_maxima(draft, at), np.fmax.reduce(values[:, at], axis=0, initial=0)).sum())
        for at in (items, voided)
    )
    if lost:
        scaled = f"{read_pass_mark(mark)[0] * now / (now + lost):.4g}"
        text = f"The pass mark of {mark} was set for {now + lost:g} marks, and there are now {now:g}."
        yield Doubt(
            "pass-mark", text, Layout(pass_mark=mark), (Remedy("For the same share", "pass_mark", (scaled,)),)
        )
