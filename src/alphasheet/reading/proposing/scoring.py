"""What the scores mean: their missing codes, their ranges, and the reason for a blank."""

from collections import defaultdict

import numpy as np

from alphasheet.arrays import Floats, is_fractional
from alphasheet.findings import Finding, Remedy
from alphasheet.reading.applying.blanks import design
from alphasheet.reading.applying.checks import if_no_answer
from alphasheet.reading.cells import label
from alphasheet.reading.grid import NUMBER
from alphasheet.reading.layout import ColumnLayout, Layout
from alphasheet.reading.layout.values import NONE
from alphasheet.reading.proposing import codes
from alphasheet.reading.proposing.answer_words import scale_lists
from alphasheet.reading.proposing.arithmetic import Operation
from alphasheet.reading.proposing.blocks import FEWEST
from alphasheet.reading.proposing.draft import CHOSEN, Claims, Doubt, Draft, column, confirming, table
from alphasheet.reading.ratings import is_no_answer, numbered
from alphasheet.reading.scores import LONGEST_RATING, WELL_SHORT, working_ranges
from alphasheet.wording import listed

_USUAL_TOPS = (5, 7)  # of scales that start at 1
_STRAY = 3  # times rarer than the 1s: a step of the scale would be chosen more often
_ENOUGH_ONES = 20  # among fewer, 0s are rare by chance
_ROUNDED = 0.02  # of a percentage that is shown without decimals
_ALL_SCORES = Remedy("If every number is a score", "missing", (NONE,))


def missing_codes(draft: Draft) -> Claims:
    """Those that the file labels as no answer. Those that are only suspected are kept from the later rules
    too, so that a 99 does not hide a total or a scale; `doubtful_codes` asks about them."""
    if NONE in (draft.choices.missing or ()):
        return
    grid = draft.students
    at = [j for j in draft.possible_items() if grid.numeric[j] and not _is_worded(draft, j)]
    series = defaultdict(list)
    for j in at:
        series[draft.series[j]].append(j)
        if declared := tuple(code for code, text in draft.value_labels(j).items() if is_no_answer(text)):
            yield column(j, missing=declared)
    blocks = [
        block for stem, block in series.items() if stem and stem.tight and FEWEST <= len(block) < len(at)
    ]
    for block in (*blocks, at):  # a 9 may be a code in one scale and a score in the next
        for found in codes.missing_codes(grid.values[:, block]):
            j = block[found.column]
            most = 0 if draft.columns[j].key else draft.highest(j)
            labelled = draft.value_labels(j)
            suspects = tuple(code for code in found.codes if not 0 < code <= most and code not in labelled)
            if suspects and draft.columns[j].missing is None:
                yield column(j, suspects=suspects)
    suspected = {j: known.suspects for j, known in enumerate(draft.columns) if known.suspects}
    may_be_full_marks = len(suspected) == 1 and all(
        0 < code <= LONGEST_RATING for each in suspected.values() for code in each
    )
    if not (may_be_full_marks or draft.context.is_range):
        yield from (column(j, missing=suspects) for j, suspects in suspected.items())


def _is_worded(draft: Draft, j: int) -> bool:
    """The 8 of "Agree (8)" is an answer, wherever the others end."""
    entries = np.flatnonzero(draft.sample.kinds[:, j] == NUMBER)[:1].tolist()
    return bool(draft.columns[j].words) or any(numbered(draft.sample.text(i, j)) for i in entries)


def doubtful_codes(draft: Draft) -> Claims:
    """No number is recoded unasked. A −1 among 0 and 1 may be a penalty, and a 0 among ratings a step."""
    grid, items = draft.students, draft.items()
    if NONE in (draft.choices.missing or ()) or not items:
        return
    if suspects := {j: draft.columns[j].suspects for j in items if draft.columns[j].suspects}:
        yield _far_from_the_scores(draft, suspects)
        if draft.context.is_range:
            return
    values = draft.values[:, items]
    if is_fractional(values).any() or any(draft.columns[j].lowest is not None for j in items):
        return
    lowest = codes.extremes(values)[0]
    may_be_a_penalty = lowest == -1 and (values == 1).any() and not draft.added_up()
    may_be_stray = lowest == 0 and draft.table.kind == "questionnaire" and _has_stray_zeros(values)
    if may_be_a_penalty or may_be_stray:
        at = [j for j, own in zip(items, values.T, strict=True) if lowest in own]
        where = grid.address(int((grid.values[:, at[0]] == lowest).argmax()), at[0])
        text = f"{where} holds {lowest:g}, which counts as a score but may be a code for no answer."
        missing = if_no_answer(f"{lowest:g}")
        names = tuple(draft.labels[j] for j in at)
        yield Doubt("missing-code", text, confirming(f"{lowest:g} is a score"), (missing,), names)


def _has_stray_zeros(ratings: Floats) -> bool:
    """Whether the scale looks like one from 1, with 0 too rare to be its lowest step."""
    tops = np.fmax.reduce(ratings, axis=0)
    if np.fmax.reduce(tops) not in _USUAL_TOPS or tops.min() <= 2:  # or a scale of 0 and 1 is among them
        return False
    n_zeros, n_ones = (int(np.count_nonzero(ratings == step)) for step in (0, 1))
    return n_ones > max(_STRAY * n_zeros, _ENOUGH_ONES)


def _far_from_the_scores(draft: Draft, suspects: dict[int, tuple[float, ...]]) -> Doubt | Finding:
    grid, j, names = draft.students, min(suspects), tuple(draft.labels[j] for j in suspects)
    found = tuple(map(label, sorted({code for each in suspects.values() for code in each})))
    i = int(np.isin(grid.values[:, j], suspects[j]).argmax())
    if draft.context.is_range:
        return codes.note(grid.address(i, j), found, names)
    text = f"{grid.address(i, j)} holds {grid.text(i, j)}, far from the other scores."
    missing = if_no_answer(*found)
    if draft.columns[j].missing is None:
        text += f" It is proposed that {' or '.join(found)} is a score."
        return Doubt("missing-code", text, confirming(f"{names[0]} up to {found[-1]}"), (missing,), names)
    text += f" It is proposed that {' or '.join(found)} means no answer in {listed(names, 3)}."
    as_proposed = Layout(
        columns=tuple(ColumnLayout(draft.labels[j], missing=each) for j, each in suspects.items())
    )
    return Doubt("missing-code", text, as_proposed, (missing, _ALL_SCORES), names)


def given_ranges(draft: Draft) -> Claims:
    """The user's lists of numbers. One that names no items is for those that it is the narrowest to fit."""
    lists = [each for each in scale_lists(draft) if each.ends]
    general = []
    for each in sorted(lists, key=lambda each: (np.ptp(each.ends), each.columns, each.ends)):
        low, high = each.ends
        yield from (column(j, CHOSEN, lowest=low, highest=high) for j in each.columns)
        if not each.columns:
            general.append((low, high))
    if not general:
        return
    items = [j for j in draft.items() if draft.students.numeric[j]]
    for j in items:
        block = draft.same_scale(j, items)
        has_other_scales = len(block) < len(items)
        own = draft.values[:, block if has_other_scales else [j]]
        fitting = [(low, high) for low, high in general if not ((own < low) | (own > high)).any()]
        if fitting or not has_other_scales:  # a score that fits no list is then refused, with its cell
            low, high = fitting[0] if fitting else general[-1]
            yield column(j, CHOSEN, lowest=low, highest=high)


def labelled_ranges(draft: Draft) -> Claims:
    """From the value labels of an SPSS or Stata file."""
    for j in filter(draft.students.numeric.__getitem__, draft.items()):
        steps = [code for code, text in draft.value_labels(j).items() if not is_no_answer(text)]
        own = draft.values[:, j]
        if len(steps) > 1 and not ((own < min(steps)) | (own > max(steps))).any():
            yield column(j, lowest=float(min(steps)), highest=float(max(steps)))


def ranges_to_reverse_on(draft: Draft) -> Claims:
    """Reversing needs both ends of an item's scale. Its own answers, or its block's, may not show them."""
    items = draft.items()
    turned = [j for j in items if draft.columns[j].reversed and draft.columns[j].highest is None]
    every = draft.points_in(draft.students) if turned else np.empty(0)
    for j in turned:
        block = draft.same_scale(j, items)
        values = every[:, block]
        lowest, highest = working_ranges(values, rated=True)
        at, rated = block.index(j), highest <= LONGEST_RATING
        if not rated[at] or highest[at] < 2 or is_fractional(values[:, at]).any():
            continue
        name, low, high = draft.labels[j], float(lowest[at]), float(highest[at])
        own = np.fmax.reduce(values[:, at])
        other_low = np.fmin.reduce(values[:, rated], axis=None)
        other_high = own if own <= high - WELL_SHORT else highest[rated].max()
        if (other_low, other_high) != (low, high):
            text = f"{name} is to be reversed, and the answers do not show its scale."
            text += f" It is proposed that it runs from {low:g} to {high:g}."
            steps = (f"{name}={other_low:g}", f"{other_high:g}")
            remedy = Remedy(f"If it runs from {other_low:g} to {other_high:g}", "scale", steps)
            yield Doubt(
                "range",
                text,
                Layout(columns=(ColumnLayout(name, lowest=low, highest=high),)),
                (remedy,),
                (name,),
            )


def by_their_pattern(values: Floats, booklets: np.ndarray | None = None) -> tuple[str, str] | None:
    """What the blanks of a test mean, and why, where the scores alone prove it."""
    low, high = codes.extremes(values)
    if low == high > 0:
        return "zero", "only the right answers have a mark"
    return ("design", "students were given different items") if design(~np.isnan(values), booklets) else None


def blanks(draft: Draft) -> Claims:
    kind, version = draft.table.kind, draft.having("version")[:1]
    items = [j for j in draft.items() if draft.highest(j) != 0]
    if kind != "test":
        yield table(
            "a rating scale" if kind == "questionnaire" else "markers share the work", blanks="missing"
        )
    if draft.table.blanks is not None or not items:
        return
    values = draft.points_in(draft.students)[:, items]
    if found := by_their_pattern(values, draft.students.alike(version) if version else None):
        meaning, reason = found
        yield table(reason, blanks=meaning)
    elif any(draft.columns[j].is_keyed for j in items):
        yield table("the answers are marked against a key", blanks="zero")
    elif total := _total_that_counts_blanks(draft):
        yield table(f"{total} counts a blank as 0", blanks="zero")
    yield table("nothing in the file says why", blanks="unknown")
    given = ~np.isnan(values)
    n_cells = np.count_nonzero(given.any(axis=1)) * np.count_nonzero(given.any(axis=0))
    if draft.table.blanks == "zero" and not found and 2 * np.count_nonzero(given) < n_cells:
        text = "Most of the cells are blank, and count as 0."
        yield Doubt(
            "blanks",
            text,
            Layout(blanks="zero"),
            (Remedy("If those items were not given", "blanks", ("missing",)),),
        )


def _total_that_counts_blanks(draft: Draft) -> str | None:
    """None if another figure leaves them out: a mean of the rest, or the points possible on the rest."""
    values = draft.values
    unstored = np.flatnonzero(np.isnan(values).all(axis=0)).tolist()  # formulas without their results
    if any(draft.columns[j].averages for j in unstored):
        return None
    found = [draft.labels[j] for j in unstored if draft.columns[j].adds]
    for j, known in enumerate(draft.columns):
        if not (recipe := known.recipe):
            continue
        parts, total = values[:, recipe.parts], values[:, j]
        sums = np.nansum(parts, axis=1)
        sums[sums <= 0] = np.nan
        has_blanks = np.isnan(parts).any(axis=1) & ~np.isnan(sums)
        telling = has_blanks & ~np.isnan(total)
        if 2 * telling.sum() <= has_blanks.sum():
            continue
        possible = ~np.isnan(parts) @ np.array(list(map(draft.highest, recipe.parts)))
        ratios = total / sums
        as_zero = np.isclose(ratios[telling], np.nanmedian(ratios), rtol=_ROUNDED).mean() > 0.5
        lists_the_possible = (values == possible[:, None])[~np.isnan(sums)].all(axis=0).any()
        if not as_zero or lists_the_possible:
            return None
        if recipe.operation == Operation.SUM:
            found.append(draft.labels[j])
    return next(iter(found), None)
