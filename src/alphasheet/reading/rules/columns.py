"""Tells the items from the other columns."""

import re
from collections import Counter

import numpy as np

from alphasheet.arrays import Bools
from alphasheet.reading.rules import words
from alphasheet.reading.rules.answers import scale_of
from alphasheet.reading.rules.frame import ABOUT, ANSWERS, NO_SCORES, UNLIKE, WORDS, WORKED_OUT, Frame
from alphasheet.reading.rules.grid import EMPTY, LETTER, MARK, NUMBER, RATING, SPOILT, TEXT
from alphasheet.reading.rules.numbers import ability, correlation, counts_the_rows, identifiers
from alphasheet.reading.rules.ratings import GIVEN, YES_NO
from alphasheet.reading.rules.sums import Form, Sums
from alphasheet.reading.rules.systems import is_known_as

_ENDS_A_FACT = words.vocabulary("id no nr nummer")
_SORTS_STUDENTS = words.GROUP | words.NUMBERING | words.ID | words.PERSON | {"level", "year"}
_ALWAYS_A_FACT = words.vocabulary("id ids age gender sex timestamp")


def leave_out_facts(frame: Frame) -> None:
    """Ids, running numbers, ages and the like, by their names, their numbers and their place."""
    sample = frame.sample
    for j in frame.remaining():
        if _is_named_as_a_fact(frame, j):
            frame.left_out[j] = ABOUT
    numeric = frame.grid.counts[NUMBER] > frame.grid.counts[SPOILT:].sum(axis=0)
    unnumbered = [j for j in frame.remaining() if numeric[j] and not _is_an_item_by_name(frame, j)]
    found = identifiers(sample.values, numeric)
    large = identifiers(sample.values, numeric, may_count=False) & np.isnan(frame.maxima)
    frame.leave_out([j for j in np.flatnonzero(large).tolist() if not frame.stems[j]], ABOUT)
    for j in unnumbered:
        column = sample.values[:, j]
        first_of_series = j == 0 and any(frame.stems) and not frame.stems[0] and counts_the_rows(column, 3)
        index = j == 0 and not frame.names[0] and any(frame.names) and len(np.unique(column)) == len(column)
        padded = (
            sum(
                text[:1] == "0" and text[:2].isdigit() and len(text) > 2
                for text in sample.texts(j, slice(10))
            )
            > 2
        )
        if (
            (found[j] and np.isnan(frame.maxima[j]))
            or first_of_series
            or index
            or padded
            or (
                frame.grid.height > sample.height
                and j < 3
                and counts_the_rows(frame.grid.values[:300, j], 50)
            )
        ):
            frame.left_out[j] = ABOUT
    _restore_criteria(frame, numeric)
    _restore_addends(frame, numeric)
    if (names := name_columns(frame)) and any(frame.names):
        left = [j for j in frame.remaining() if numeric[j] and j < names[0]]
        right = [j for j in frame.remaining() if numeric[j] and j > names[0]]
        if (
            len(left) < len(right) > 1
            or frame.grid.counts[RATING : LETTER + 1, names[0] :].sum() > len(left) * frame.grid.height
        ):
            frame.leave_out([j for j in left if j in unnumbered], ABOUT)


def _restore_criteria(frame: Frame, numeric: Bools) -> None:
    """A "Time" or "Attendance" is an item when it opens or parts the items and is marked as they are."""
    items = [j for j in frame.remaining() if numeric[j] and not words.has(frame.names[j], words.SUM)]
    for j in range(max(items[0] - 1, 0), items[-1]) if len(items) > 2 else ():
        first = j < items[0]
        if (
            numeric[j]
            and j in frame.left_out
            and (first or {j - 1, j + 1} <= set(items))
            and not frame.in_series(j)
            and not words.has(frame.names[j], _ALWAYS_A_FACT | words.MOST)
            and not (first and (not frame.names[j] or words.has(frame.names[j], _SORTS_STUDENTS)))
        ):
            column, others = frame.sample.values[:, j], frame.sample.values[:, items]
            size = np.fmax.reduce(column) / max(np.fmax.reduce(others, axis=None), 1e-9)
            if (0.8 if first else 0) <= size <= 1 and correlation(column, ability(others)) > (
                max(0.35, 2.5 / len(column) ** 0.5) if first else 0.35
            ):
                del frame.left_out[j]


def _restore_addends(frame: Frame, numeric: Bools) -> None:
    """Whatever its name, a column is an item when the total adds it to the others."""
    columns = np.flatnonzero(numeric).tolist()
    kept = [at for at, j in enumerate(columns) if j not in frame.left_out]
    sums = Sums(frame.sample.values[:, columns], frame.maxima[columns])
    if len(kept) < 3 or frame.sample.height < 6:
        return
    total = max(kept, key=lambda at: (words.has(frame.names[columns[at]], words.SUM), sums.maxima[at]))
    parts = [at for at in range(len(columns)) if at != total and 0 < sums.maxima[at] < sums.maxima[total]]
    for run, form in sums.nearest(total, parts) if set(parts) - set(kept) else ():
        if form == Form.SUM and np.allclose(sums.figure(run, form), sums.values[:, total], equal_nan=True):
            for at in run:
                frame.left_out.pop(columns[at], None)


def _is_an_item_by_name(frame: Frame, j: int) -> bool:
    return frame.in_series(j) and not words.has(
        frame.names[j], words.ID | words.NUMBERING - {"#", "no", "nr"}
    )


def _is_named_as_a_fact(frame: Frame, j: int) -> bool:
    if any(is_known_as("fact", text) for text in (frame.names[j], *frame.headings[j])):
        return True
    name = re.sub(r"(?<=.)\(.*=.*\)", "", frame.names[j])  # as in Gender (1 = F)
    if frame.in_series(j) or any(map(str.isdigit, name)):  # "Week 1" or "Set 2"; but Q7 may ask for an age
        return any(
            words.only(text, _ALWAYS_A_FACT | {"old"}, words.FACT | words.BESIDE_FACT)
            for text in frame.headings[j]
        )
    said = words.words_of(name)
    if words.only(name, words.MOST | words.POSSIBLE, words.SCORE | words.SUM) or (
        0 < len(said) < 4 and said[-1] in _ENDS_A_FACT
    ):
        return True
    return (
        words.only(
            name,
            words.FACT,
            words.BESIDE_FACT - {"test", "exam"}
            if words.has(name, words.GROUP - {"form", "version", "booklet"})
            else words.BESIDE_FACT,
        )
        and not frame.maxima[j] > 0
    )


def name_columns(frame: Frame) -> list[int]:
    """The columns that hold the students' names, or failing that some other text of their own."""
    sample = frame.sample
    wordy = np.flatnonzero(sample.counts[LETTER:].sum(axis=0) > 0.6 * sample.height).tolist()
    for known in (words.NAME, words.PERSON):
        if headed := [
            j for j in wordy if words.only(frame.names[j], known, words.BESIDE_PERSON | words.PERSON)
        ]:
            return headed[:2]
    if halves := [
        j
        for j in wordy
        if words.only(frame.names[j], words.BESIDE_PERSON)
        and words.has(frame.names[j], frozenset({"first", "last"}))
    ]:
        return halves[:2]
    for j in wordy[:8]:
        texts = sample.texts(j, slice(30))
        if (
            len(set(texts)) > 0.7 * len(texts)
            and max(map(len, texts)) <= 50
            and all(sum(map(str.isalpha, text)) > len(text) / 3 for text in texts if text)
            and not frame.in_series(j)
            and not words.has(frame.names[j], words.FACT - words.PERSON - words.ID - words.NUMBERING)
        ):
            return [j]
    return []


def leave_out_text(frame: Frame) -> list[int]:
    """Leaves out what is neither numbers nor answer words, and gives the columns of answer words that are
    items.
    """
    counts = frame.grid.counts
    scales: dict[int, str] = {}
    for j in frame.remaining():
        entries, numbers = counts[NUMBER:, j].sum(), counts[NUMBER : SPOILT + 1, j].sum()
        if j in frame.scored:
            continue
        if not entries:
            frame.left_out[j] = NO_SCORES
        elif 2 * numbers < entries and _is_about_a_score(frame, j):
            frame.left_out[j] = ANSWERS
        elif scale := scale_of(frame, j):
            scales[j] = scale
        elif numbers < entries * (0.2 if frame.in_series(j) or frame.maxima[j] > 0 else 0.5):
            frame.left_out[j] = WORDS
        elif (
            not frame.names[j]
            and any(frame.names)
            and 2 * counts[EMPTY, j] > frame.grid.height
            and frame.grid.sheet.name is not None
            and sum(map(bool, frame.names)) > frame.grid.width / 2
        ):
            frame.left_out[j] = UNLIKE  # jottings beside the table
    numeric = [j for j in frame.remaining() if j not in scales]
    rated = [j for j, scale in scales.items() if scale != YES_NO]
    ticked = [j for j, scale in scales.items() if scale == YES_NO]
    bulk = max(numeric, rated, ticked if len(ticked) > 1 else [], key=len)
    stems = {frame.stems[j] for j in bulk} - {None}
    for j in frame.remaining():
        if (
            j not in bulk
            and scales.get(j) != GIVEN
            and (frame.stems[j] not in stems or (j in ticked and bulk is rated))
        ):
            if j in scales:
                frame.left_out[j] = WORDS
            elif len(bulk) > 2:
                frame.left_out[j] = (
                    WORKED_OUT if words.has(frame.names[j], words.SUM | words.SCORE) else UNLIKE
                )
    return [j for j in scales if j not in frame.left_out]


def _is_about_a_score(frame: Frame, j: int) -> bool:
    """Whether a column of words only goes with the marks before it: "Q1 remark", or "Essay (Feedback)"."""
    counts, own = frame.grid.counts, _subject(frame.names[j])
    return bool(own) and any(
        counts[NUMBER, at] > counts[RATING:, at].sum()
        and _subject(frame.names[at]) == own
        and words.words_of(frame.names[at]) != words.words_of(frame.names[j])
        for at in range(max(j - 3, 0), j)
    )


def _subject(name: str) -> str:
    return name.rpartition("(")[0] or " ".join(re.findall(r"\d+", name))


def unread_answers(frame: Frame) -> list[int]:
    """Columns of text that share a few entries, as answers on a scale or to multiple choice do."""
    sample = frame.sample
    entries = {
        j: set(sample.codes[sample.kinds[:, j] > MARK, j].tolist())
        for j, reason in frame.left_out.items()
        if reason == WORDS
        and sample.counts[LETTER : TEXT + 1, j].any()
        and sample.counts[RATING:, j].sum() > 3
    }
    few = {j: codes for j, codes in entries.items() if 1 < len(codes) <= min(13, 0.8 * sample.height)}
    met = Counter(code for codes in few.values() for code in codes)
    return [j for j, codes in few.items() if np.mean([met[code] > 1 for code in codes]) > 0.5]
