"""What the scores mean: their missing codes, their ranges, and the reason for a blank."""

from collections import defaultdict

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.findings import Finding, Remedy
from alphasheet.reading.applying.blanks import design
from alphasheet.reading.cells import label
from alphasheet.reading.grid import NUMBER
from alphasheet.reading.layout import Column, Layout
from alphasheet.reading.layout.values import NONE
from alphasheet.reading.proposing import codes
from alphasheet.reading.proposing.answer_words import scale_lists
from alphasheet.reading.proposing.arithmetic import Operation
from alphasheet.reading.proposing.draft import CHOSEN, Claims, Doubt, Draft, column, confirming, table
from alphasheet.reading.ratings import is_no_answer, numbered
from alphasheet.reading.scores import LONGEST_RATING, working_ranges
from alphasheet.wording import listed

_USUAL_TOPS = (5, 7)  # of scales that start at 1
_STRAY = 3  # times rarer than the 1s: a step of the scale would be chosen more often
_ENOUGH_ONES = 20  # among fewer, 0s are rare by chance
_ROUNDED = 0.02  # of a percentage that is shown without decimals
_ALL_SCORES = Remedy("If every number is a score", "missing", (NONE,))


def missing_codes(draft: Draft) -> Claims:
    """Those that the file labels as no answer; and for the rules' sake those that are only suspected."""
    if NONE in (draft.choices.missing or ()):
        return
    grid = draft.students
    at = [j for j in draft.having(None, "item") if grid.numeric[j] and not _is_worded(draft, j)]
    series = defaultdict(list)
    for j in at:
        series[draft.series[j]].append(j)
        labels = variable.values if (variable := draft.variable(j)) else {}
        yield column(j, missing=tuple(code for code, text in labels.items() if is_no_answer(text)) or None)
    blocks = [block for stem, block in series.items() if stem and stem.tight and 2 < len(block) < len(at)]
    for block in (*blocks, at):  # a 9 may be a code in one scale and a score in the next
        for found in codes.missing_codes(grid.values[:, block]):
            j = block[found.column]
            most = 0 if draft.columns[j].get("key") else draft.highest(j)
            labelled = variable.values if (variable := draft.variable(j)) else {}
            suspects = tuple(code for code in found.codes if not 0 < code <= most and code not in labelled)
            if suspects and "missing" not in draft.columns[j]:
                yield column(j, suspects=suspects)
    suspected = {j: known["suspects"] for j, known in enumerate(draft.columns) if "suspects" in known}
    # A single digit in one column is more likely its full marks.
    is_likely = len(suspected) > 1 or any(
        not 0 < code <= LONGEST_RATING for each in suspected.values() for code in each
    )
    if is_likely and not draft.context.is_range:
        yield from (column(j, missing=suspects) for j, suspects in suspected.items())


def _is_worded(draft: Draft, j: int) -> bool:
    """The 8 of "Agree (8)" is an answer, wherever the others end."""
    entries = np.flatnonzero(draft.sample.kinds[:, j] == NUMBER)[:1].tolist()
    return bool(draft.columns[j].get("words")) or any(numbered(draft.sample.text(i, j)) for i in entries)


def doubtful_codes(draft: Draft) -> Claims:
    """No number is recoded unasked. A −1 among 0 and 1 may be a penalty, and a 0 among ratings a step."""
    grid, items = draft.students, draft.items()
    if NONE in (draft.choices.missing or ()) or not items:
        return
    if suspects := {j: draft.columns[j]["suspects"] for j in items if "suspects" in draft.columns[j]}:
        yield _far_from_the_scores(draft, suspects)
        if draft.context.is_range:
            return
    values = draft.values[:, items]
    if np.nansum(values % 1) or any("lowest" in draft.columns[j] for j in items):
        return
    lowest = codes.extremes(values)[0]
    may_be_a_penalty = lowest == -1 and (values == 1).any() and not draft.added()
    if may_be_a_penalty or (
        lowest == 0 and draft.table["kind"] == "questionnaire" and _has_stray_zeros(values)
    ):
        at = [j for j, own in zip(items, values.T, strict=True) if lowest in own]
        where = grid.address(int((grid.values[:, at[0]] == lowest).argmax()), at[0])
        text = f"{where} holds {lowest:g}, which counts as a score but may be a code for no answer."
        missing = Remedy("If it means no answer", "missing", (f"{lowest:g}",))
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
    missing = Remedy("If it means no answer", "missing", found)
    if "missing" not in draft.columns[j]:
        text += f" It is proposed that {' or '.join(found)} is a score."
        return Doubt("missing-code", text, confirming(f"{names[0]} up to {found[-1]}"), (missing,), names)
    text += f" It is proposed that {' or '.join(found)} means no answer in {listed(names, 3)}."
    as_proposed = Layout(columns=tuple(Column(draft.labels[j], missing=each) for j, each in suspects.items()))
    return Doubt("missing-code", text, as_proposed, (missing, _ALL_SCORES), names)


def stated_ranges(draft: Draft) -> Claims:
    """From value labels, or the user's lists: each for the items it names, or for those it fits best."""
    lists = sorted((max(n) - min(n), at, min(n), max(n)) for at, _, n in scale_lists(draft) if n)
    items = [j for j in draft.items() if draft.students.numeric[j]]
    for _, at, low, high in lists:
        yield from (column(j, CHOSEN, lowest=low, highest=high) for j in at)
    general = [(low, high) for _, at, low, high in lists if not at]
    for j in items if general else ():
        block = [at for at in items if draft.columns[at].get("scale") == draft.columns[j].get("scale")]
        own = draft.values[:, block if len(block) < len(items) else [j]]
        fitting = [(low, high) for low, high in general if not ((own < low) | (own > high)).any()]
        for low, high in fitting[:1] or ([] if len(block) < len(items) else general[-1:]):
            yield column(j, CHOSEN, lowest=low, highest=high)
    for j in items:
        variable, own = draft.variable(j), draft.values[:, j]
        steps = [code for code, text in variable.values.items() if not is_no_answer(text)] if variable else []
        if len(steps) > 1 and not ((own < min(steps)) | (own > max(steps))).any():
            yield column(j, lowest=float(min(steps)), highest=float(max(steps)))


def ranges_to_reverse_on(draft: Draft) -> Claims:
    """Reversing needs both ends of an item's scale. Its own answers, or its block's, may not show them."""
    items = draft.items()
    turned = [j for j in items if draft.columns[j].get("reversed") and "highest" not in draft.columns[j]]
    every = draft.points_in(draft.students) if turned else np.empty(0)
    for j in turned:
        block = [at for at in items if draft.columns[at].get("scale") == draft.columns[j].get("scale")]
        values = every[:, block]
        lowest, highest = working_ranges(values, rated=True)
        at, rated = block.index(j), highest <= LONGEST_RATING
        if not rated[at] or highest[at] < 2 or np.nansum(values[:, at] % 1):
            continue
        name, low, high = draft.labels[j], float(lowest[at]), float(highest[at])
        own = np.fmax.reduce(values[:, at])
        other = np.fmin.reduce(values[:, rated], axis=None), own if own <= high - 2 else highest[rated].max()
        if other != (low, high):
            text = f"{name} is to be reversed, and the answers do not show its scale."
            text += f" It is proposed that it runs from {low:g} to {high:g}."
            steps = (f"{name}={other[0]:g}", f"{other[1]:g}")
            remedy = Remedy(f"If it runs from {other[0]:g} to {other[1]:g}", "scale", steps)
            yield Doubt(
                "range", text, Layout(columns=(Column(name, lowest=low, highest=high),)), (remedy,), (name,)
            )


def by_their_pattern(values: Floats, booklets: np.ndarray | None = None) -> tuple[str, str] | None:
    """What the blanks of a test mean, and why, where the scores alone prove it."""
    low, high = codes.extremes(values)
    if low == high > 0:
        return "zero", "only the right answers have a mark"
    return ("design", "students were given different items") if design(~np.isnan(values), booklets) else None


def blanks(draft: Draft) -> Claims:
    kind, version = draft.table["kind"], draft.having("version")[:1]
    items = [j for j in draft.items() if draft.highest(j) != 0]
    if kind != "test":
        yield table(
            "a rating scale" if kind == "questionnaire" else "markers share the work", blanks="missing"
        )
    if "blanks" in draft.table or not items:
        return
    values = draft.points_in(draft.students)[:, items]
    if found := by_their_pattern(values, draft.students.alike(version) if version else None):
        yield table(found[1], blanks=found[0])
    elif any(draft.columns[j].get("key") or draft.columns[j].get("versions") for j in items):
        yield table("the answers are marked against a key", blanks="zero")
    elif total := _total_that_counts_blanks(draft):
        yield table(f"{total} counts a blank as 0", blanks="zero")
    yield table("nothing in the file says why", blanks="unknown")
    given = ~np.isnan(values)
    given = given[given.any(axis=1)][:, given.any(axis=0)]
    if draft.table["blanks"] == "zero" and not found and given.size and given.mean() < 0.5:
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
    unstored = [
        j for j, known in enumerate(draft.columns) if "averages" in known and np.isnan(values[:, j]).all()
    ]
    if any(draft.columns[j]["averages"] for j in unstored):
        return None
    found = [draft.labels[j] for j in unstored if "adds" in draft.columns[j]]  # a formula without its results
    for j, recipe in ((j, known["recipe"]) for j, known in enumerate(draft.columns) if "recipe" in known):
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
        if recipe.form == Operation.SUM:
            found.append(draft.labels[j])
    return next(iter(found), None)
