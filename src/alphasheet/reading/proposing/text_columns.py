"""The columns that have no points: text, empty ones, and answers that wait for a key or an order."""

from collections import Counter
from collections.abc import Sequence

from alphasheet.findings import Finding, Remedy
from alphasheet.reading import words
from alphasheet.reading.grid import EMPTY, LETTER, MARK, NUMBER, SPOILT
from alphasheet.reading.proposing.blocks import FEWEST, GENERIC
from alphasheet.reading.proposing.draft import Claims, Draft, column
from alphasheet.wording import listed, shortened

ONLY_TEXT = "text"
_MOST_ANSWERS = 13  # different ones, in a column of closed questions


def lettered(draft: Draft) -> list[int]:
    counts = draft.students.counts
    return [j for j in draft.having(None, "item") if 2 * counts[LETTER, j] > draft.students.entries[j]]


def text_and_empty(draft: Draft) -> Claims:
    """Columns without points. Those that look like answers are items all the same, which wait for a key."""
    grid, unread = draft.students, _unread_answers(draft)
    scored = [j for j in draft.having(None, "item") if draft.has_points(j) and j not in draft.excluded]
    stems = {draft.series[j] for j in scored} - {None}
    has_a_block = len(scored) >= FEWEST and bool(stems or len(scored) > len(unread))
    if len(scored) < FEWEST and not unread:  # such as typed answers to Q1, Q2 and so on
        numbered = [
            j for j in draft.having(None) if (each := draft.series[j]) and each.tight and grid.entries[j]
        ]
        unread = [j for j in numbered if j not in scored] if len(numbered) >= FEWEST else []
    letters = set(lettered(draft)) & set(unread)
    for j in draft.having(None):
        series, numbers = draft.series[j], grid.counts[NUMBER, j] + grid.counts[SPOILT, j]
        among_items = bool(series and series.tight and series in stems)
        is_an_answer = len(letters) >= FEWEST and j in letters and series
        is_chosen = draft.is_selected(j) and not draft.context.is_range and len(unread) >= FEWEST
        if j in unread and (not has_a_block or is_an_answer or is_chosen):
            yield column(j, "answers that have no points yet", role="item")
        elif (
            j in unread
            and len(unread) >= FEWEST
            and not draft.table.get("export")
            and draft.selection is None
        ):
            yield column(j, "answers whose points are not known", role="ignored", doubtful=True)
        elif not grid.entries[j]:
            yield column(
                j, "having no scores", role="item" if draft.is_selected(j) and among_items else "ignored"
            )
        elif not draft.has_points(j):
            is_question = series and words.only(series.stem, GENERIC) and j in lettered(draft)
            spoilt = (among_items or draft.highest(j) > 0) and (
                5 * numbers > grid.entries[j] or is_question or draft.is_selected(j)
            )
            yield column(
                j, "named like the items" if spoilt else ONLY_TEXT, role="item" if spoilt else "ignored"
            )
        elif (
            not (draft.names[j] or draft.is_selected(j))
            and 2 * sum(map(bool, draft.names)) > grid.width
            and (2 * grid.counts[EMPTY, j] > grid.height or not any(draft.names[j - 1 :]))
            and grid.sheet.name is not None  # in a text file, it is a row that slipped
        ):
            yield column(
                j, "jottings beside the table", role="ignored", doubtful=2 * grid.entries[j] > grid.height
            )
    if (
        len(
            left_out := [
                j for j in unread if draft.role(j) != "item" and not draft.columns[j].get("doubtful")
            ]
        )
        >= FEWEST
    ):
        yield other_block(draft, left_out, "answers whose points are not known")


def _unread_answers(draft: Draft) -> list[int]:
    """Columns of text that share a few entries, as answers on a scale or to multiple choice do."""
    sample = draft.sample
    entries = {
        j: set(sample.codes[sample.kinds[:, j] > MARK, j].tolist())
        for j in draft.having(None)
        if not draft.has_points(j) and sample.counts[LETTER:, j].any()
        if 1 < sample.distinct[j] <= min(_MOST_ANSWERS, sample.entries[j] - 1)
    }
    met = Counter(code for codes in entries.values() for code in codes)
    return [j for j, codes in entries.items() if 2 * sum(met[code] > 1 for code in codes) > len(codes)]


def other_block(draft: Draft, at: Sequence[int], what: str) -> Finding:
    names = tuple(draft.labels[j] for j in at)
    text = f"Not analysed: {listed((shortened(name, 30) for name in names), 3)}, which hold {what}."
    run = (
        (f"{names[0]}:{names[-1]}",)
        if at[-1] - at[0] < len(at) and ":" not in names[0] + names[-1]
        else names
    )
    return Finding(
        "other-block", text, items=names, remedies=(Remedy("To analyse those instead", "items", run),)
    )
