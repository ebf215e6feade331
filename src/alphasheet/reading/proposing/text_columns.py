"""The columns that have no points: text, empty ones, and answers that wait for a key or an order."""

from collections import Counter
from collections.abc import Sequence

from alphasheet.findings import Finding, Remedy
from alphasheet.reading import words
from alphasheet.reading.grid import EMPTY, LETTER, MARK, NUMBER, SPOILT
from alphasheet.reading.proposing.blocks import FEWEST, GENERIC
from alphasheet.reading.proposing.draft import Claims, Draft, column
from alphasheet.reading.ratings import YES_NO
from alphasheet.wording import listed, shortened

ONLY_TEXT = "text"
_UNKNOWN_POINTS = "answers whose points are not known"
_SOME_NUMBERS = 0.2  # of a column's entries: more than a column of remarks has
_MOST_ANSWERS = 13  # different ones, in a column of closed questions


def lettered(draft: Draft) -> list[int]:
    return [j for j in draft.possible_items() if draft.students.is_mostly(LETTER, j)]


def text_and_empty(draft: Draft) -> Claims:
    """Columns without points. Those that look like answers are items all the same, which wait for a key."""
    scored = [j for j in draft.possible_items() if draft.has_points(j) and j not in draft.excluded]
    unread = _unread_answers(draft)
    if not unread and len(scored) < FEWEST:
        unread = _typed_answers(draft, scored)
    runs = {series for j in scored if (series := draft.series[j])}
    has_a_block = len(scored) >= FEWEST and bool(runs or len(scored) > len(unread))
    yield from _answers_without_points(draft, unread, has_a_block)
    yield from _most_of_the_questions(draft, scored)
    for j in draft.unsettled():
        series = draft.series[j]
        is_among_items = bool(series and series.tight and series in runs)
        if not draft.students.entries[j]:
            role = "item" if draft.is_selected(j) and is_among_items else "ignored"
            yield column(j, "having no scores", role=role)
        elif draft.has_points(j):
            yield from _jottings(draft, j)
        elif (is_among_items or draft.highest(j) > 0) and _was_meant_as_scores(draft, j):
            yield column(j, "named like the items", role="item")
        elif _may_be_ratings(draft, j) and draft.is_selected(j):
            yield column(j, _UNKNOWN_POINTS, role="item")
        elif _may_be_ratings(draft, j) and not draft.table.is_export:
            yield column(j, _UNKNOWN_POINTS, role="ignored", doubtful=draft.selection is None)
        else:
            yield column(j, ONLY_TEXT, role="ignored")
    left_out = [j for j in unread if draft.role(j) != "item" and not draft.columns[j].doubtful]
    if len(left_out) >= FEWEST:
        yield other_block(draft, left_out, _UNKNOWN_POINTS)


def _answers_without_points(draft: Draft, unread: list[int], has_a_block: bool) -> Claims:
    """Beside a block of scores they count only if they are selected, or are a run of lettered answers."""
    letters = set(lettered(draft)) & set(unread)
    are_several = len(unread) >= FEWEST
    for j in (j for j in unread if not draft.role(j)):
        is_multiple_choice = len(letters) >= FEWEST and j in letters and draft.series[j]
        is_selected = are_several and draft.is_selected(j) and not draft.context.is_range
        if not has_a_block or is_multiple_choice or is_selected:
            yield column(j, "answers that have no points yet", role="item")
        elif are_several and not draft.table.is_export and draft.selection is None:
            yield column(j, _UNKNOWN_POINTS, role="ignored", doubtful=True)


def _most_of_the_questions(draft: Draft, scored: list[int]) -> Claims:
    """Numbered questions with a few answers in words are no mere background, if they outnumber the scores."""
    unscored = (j for j in draft.unsettled() if draft.series[j] and not draft.has_points(j))
    closed = [j for j in unscored if draft.sample.distinct[j] > 1 and _has_few_answers(draft, j)]
    if draft.selection is None and len(closed) > max(len(scored), FEWEST):
        yield from (column(j, _UNKNOWN_POINTS, role="ignored", doubtful=True) for j in closed)


def _has_few_answers(draft: Draft, j: int) -> bool:
    return bool(draft.sample.distinct[j] <= min(_MOST_ANSWERS, draft.sample.entries[j] / 2))


def _was_meant_as_scores(draft: Draft, j: int) -> bool:
    """A column of words that is named or marked as an item. Its words are then asked about."""
    grid, series = draft.students, draft.series[j]
    has_numbers = grid.counts[NUMBER, j] + grid.counts[SPOILT, j] > _SOME_NUMBERS * grid.entries[j]
    is_a_question = bool(series and words.only(series.stem, GENERIC)) and j in lettered(draft)
    return bool(has_numbers) or is_a_question or draft.is_selected(j)


def _may_be_ratings(draft: Draft, j: int) -> bool:
    """A few answers, of which some are known as steps of a scale. In a file, the user can be asked."""
    sample, ratings = draft.sample, draft.grid.lexicon.ratings
    if draft.context.is_range or not _has_few_answers(draft, j):
        return False
    return any(code in ratings and ratings[code].scale != YES_NO for code in set(sample.codes[:, j].tolist()))


def _jottings(draft: Draft, j: int) -> Claims:
    """Numbers without a heading, where the others have one. In a text file, they are a row that slipped."""
    grid = draft.students
    if draft.names[j] or draft.is_selected(j) or grid.sheet.name is None:
        return
    has_headings = 2 * sum(map(bool, draft.names)) > grid.width
    are_few, stands_beyond = 2 * grid.counts[EMPTY, j] > grid.height, not any(draft.names[j - 1 :])
    if has_headings and (are_few or stands_beyond):
        is_well_filled = 2 * grid.entries[j] > grid.height
        yield column(j, "jottings beside the table", role="ignored", doubtful=is_well_filled)


def _typed_answers(draft: Draft, scored: list[int]) -> list[int]:
    """A run such as Q1, Q2 and Q3 that holds free text."""
    in_a_run = (j for j in draft.unsettled() if (series := draft.series[j]) and series.tight)
    filled = [j for j in in_a_run if draft.students.entries[j]]
    return [j for j in filled if j not in scored] if len(filled) >= FEWEST else []


def _unread_answers(draft: Draft) -> list[int]:
    """Columns of text that share a few entries, as answers on a scale or to multiple choice do."""
    sample = draft.sample
    entries = {
        j: set(sample.codes[sample.kinds[:, j] > MARK, j].tolist())
        for j in draft.unsettled()
        if not draft.has_points(j) and sample.counts[LETTER:, j].any()
        if 1 < sample.distinct[j] <= min(_MOST_ANSWERS, sample.entries[j] - 1)
    }
    met = Counter(code for codes in entries.values() for code in codes)
    return [j for j, codes in entries.items() if 2 * sum(met[code] > 1 for code in codes) > len(codes)]


def other_block(draft: Draft, at: Sequence[int], what: str) -> Finding:
    names = tuple(draft.labels[j] for j in at)
    text = f"Not analysed: {listed((shortened(name, 30) for name in names), 3)}, which hold {what}."
    is_a_run = at[-1] - at[0] < len(at) and ":" not in names[0] + names[-1]
    run = (f"{names[0]}:{names[-1]}",) if is_a_run else names
    return Finding(
        "other-block", text, items=names, remedies=(Remedy("To analyse those instead", "items", run),)
    )
