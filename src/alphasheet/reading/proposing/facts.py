"""The columns that say who a student is, and what the headings state about the others."""

import itertools
import re
from collections.abc import Iterator

import numpy as np

from alphasheet.findings import Finding, Remedy
from alphasheet.reading import words
from alphasheet.reading.applying.attempts import own_ids
from alphasheet.reading.cells import points_possible
from alphasheet.reading.grid import LETTER, NUMBER, RATING, TEXT
from alphasheet.reading.layout import ColumnRole, Layout
from alphasheet.reading.naming import named
from alphasheet.reading.proposing.draft import Claim, Claims, Doubt, Draft, column, table
from alphasheet.reading.proposing.ids import counts_the_rows, far_larger, identifiers
from alphasheet.reading.proposing.regions import LABEL_COLUMNS, MOSTLY_DIFFERENT
from alphasheet.reading.systems import SKIP_MARKS, is_an_export, is_known_as, stated_maximum
from alphasheet.wording import opening

ABOUT, WORKED_OUT = "facts about the students", "totals, or other figures worked out from the scores"
_EMAIL = re.compile(r"\S+@\S+")
_ENDS_AN_ID = words.vocabulary("id no nr nummer number")
_SAYS_WHO = words.PERSON | words.ID | words.NUMBERING
_NOT_A_NAME = words.FACT - words.PERSON - words.NUMBERING
_NOT_AN_ID = words.FACT - _SAYS_WHO - {"status"}  # "Class number" is none
_PADDED = re.compile(r"0\d\d")
_LONGEST_NAME = 50  # characters
_MOST_ATTEMPTS = 6  # rows for each id, on average; a value that recurs more often is a group's
_ALIKE = 0.2  # the share by which the best scores on two items with one maximum may differ
_ANOTHER_TOP = 0.15  # the share by which a column's highest value differs from every item's, as 5 does from 6
_FEW_ROWS = 6  # among which anything may happen by chance
_MOST_WAVES = 6  # with more values, a column named Time holds times
_FEWEST_ALIKE = 3  # cells that count up, or that have leading zeros
_FIRST_ROWS = 30  # are enough to see the shape of a column's texts


def signatures(draft: Draft) -> Claims:
    """What the known exports call their totals and their facts. One such heading alone proves nothing."""
    n_scores = sum(
        words.words_of(name)[-1:] == ("score",) and not is_known_as("total", name) for name in draft.names
    )
    # After Quiz Score and Lab Score, a Final Score is an item. Then only the headings under the name count.
    first = 1 if n_scores > 1 else 0
    headings = {j: draft.headings(j) for j in draft.unsettled()}
    facts = [j for j, texts in headings.items() if any(is_known_as("fact", text) for text in texts)]
    totals = [j for j, texts in headings.items() if any(is_known_as("total", text) for text in texts[first:])]
    is_survey = any(
        is_known_as("survey", text) for j in range(draft.grid.width) for text in draft.headings(j)
    )
    known = [text for j in {*facts, *totals} for text in headings[j]]
    if is_survey or any(is_known_as("export", name) for name in draft.names) or is_an_export(known):
        yield table("a known export", is_export=True)
        yield from (_fact(draft, j) for j in facts)
        yield from (column(j, WORKED_OUT, role="ignored", is_derived=True) for j in totals)
    if is_survey or draft.grid.sheet.variables:
        yield table("a survey's export", is_survey=True)
    slots = [name for name in draft.names if is_known_as("slot", name)]
    if len(slots) > 1:
        yield table("a quiz's export", is_quiz=True, is_export=True)
        yield Finding(
            "slots",
            "If the quiz drew its questions at random, a column holds different questions for different "
            "students. Moodle's Responses export, with the questions and right answers, tells them apart.",
        )
        yield table("the export's mark", skipped=(*SKIP_MARKS, "-"))
    yield table("the export's mark", skipped=SKIP_MARKS)


def maxima(draft: Draft) -> Claims:
    for j in draft.possible_items():
        stated = list(_stated_maxima(draft, j))
        if highest := next((float(each) for each in stated if each > 0), None):
            yield column(j, highest=highest, has_maximum=True)
        elif 0 in stated and draft.sample.entries[j]:  # extra credit, or a question that does not count
            yield column(j, highest=0.0)


def _stated_maxima(draft: Draft, j: int) -> Iterator[float]:
    """From a row of them, from the heading, from cells like "1.00 / 2", or from the next column."""
    grid, sample = draft.grid, draft.sample
    yield from (grid.values[i, j] for i in draft.rows_having("maximum") if grid.kinds[i, j] == NUMBER)
    if sample.numeric[j]:
        yield from (each for each in map(stated_maximum, draft.headings(j)) if each is not None)
        cells = (grid.lexicon.cells[code] for code in set(sample.codes[:_FIRST_ROWS, j].tolist()))
        out_of = {each for each in map(points_possible, cells) if each is not None}
        # A term such as 2022/1 is no score.
        if len(out_of) == 1 and (top := out_of.pop()) and np.nanmedian(sample.values[:, j]) <= top:
            yield top
    beside = draft.names[j + 1] if j + 1 < grid.width and sample.distinct[j + 1] == 1 else ""
    if beside and words.has(beside, words.MOST | words.POSSIBLE) and beside.startswith(draft.short_names[j]):
        yield np.fmax.reduce(sample.values[:, j + 1])


def names_and_ids(draft: Draft) -> Claims:
    sample = draft.sample
    has_versions = len(draft.rows_having("key")) > 1
    for j in named(draft.context.by or "", draft.labels):
        names_the_key = has_versions and words.has(draft.names[j], words.VERSION | words.KEY | {"form"})
        role = "version" if names_the_key or _role_of_fact(draft, j) == "version" else "group"
        yield column(j, "the groups to compare", role=role)
    for j in _name_columns(draft):
        yield column(j, ABOUT, role="name")
    for j in (j for j in draft.unsettled() if sample.is_mostly(TEXT, j)):
        if all(map(_EMAIL.fullmatch, sample.answers(j)[:_FIRST_ROWS])):
            yield _fact(draft, j, looks_like_ids=True)


def student_numbers(draft: Draft) -> Claims:
    """Numbers that count up, or are far above any score, propose an id. Its heading or its form proves it."""
    sample = draft.sample
    like_ids = far_larger(sample) | identifiers(sample)
    if draft.students.height > sample.height:  # a sample of a running number does not count up
        like_ids |= identifiers(draft.students.take(slice(sample.height)))
    for j in filter(sample.numeric.__getitem__, draft.unsettled()):
        name = draft.names[j]
        is_in_a_run = draft.series[j] and not words.has(name, words.ID)
        if is_in_a_run or draft.highest(j) > 0 or words.has(name, words.SUM | words.SCORE):
            continue
        padded = list(filter(_PADDED.match, sample.texts(j, slice(_FIRST_ROWS))))
        has_leading_zeros = len(padded) >= _FEWEST_ALIKE
        if not (like_ids[j] or has_leading_zeros or (j == 0 and _are_row_names(draft))):
            continue
        is_headed_so = words.has(name, words.FACT | words.TIMING) or draft.table.is_export
        if has_leading_zeros or is_headed_so or _only_goes_up(draft, j):
            yield _fact(draft, j, looks_like_ids=True)
        elif not draft.is_selected(j):
            yield _fact(draft, j, looks_like_ids=True, doubtful=True)


def _are_row_names(draft: Draft) -> bool:
    """Whether the first column is as R writes it, without a heading; or counts the rows before a run."""
    sample = draft.sample
    if not draft.names[0] and any(draft.names) and sample.distinct[0] == sample.height:
        return True
    return any(draft.series) and counts_the_rows(sample.values[:, 0], _FEWEST_ALIKE)


def _only_goes_up(draft: Draft, j: int) -> bool:
    """By one each time; or in one of the first columns, by any steps."""
    steps = np.diff(draft.students.values[:, j])
    if j < LABEL_COLUMNS and len(steps) > 2 * _FEW_ROWS:
        return bool((steps >= 1).all())
    return len(steps) >= _FEW_ROWS and bool((steps == 1).all())


def _name_columns(draft: Draft) -> list[int]:
    """Those headed as names; or failing that, the first column of short texts that differ."""
    sample, names = draft.sample, draft.names
    if draft.having("name"):
        return []
    wordy = [j for j in draft.unsettled() if 2 * sample.counts[RATING:, j].sum() > sample.height]
    for known in (words.NAME, words.PERSON | {"player"}, frozenset({"first", "last"})):
        if headed := [j for j in wordy if words.only(names[j], known, words.BESIDE_PERSON | words.PERSON)]:
            return headed[:2]
    for j in wordy[: 2 * LABEL_COLUMNS]:
        texts = list(filter(None, sample.texts(j, slice(_FIRST_ROWS))))
        if draft.series[j] or names[j].endswith("?") or words.has(names[j], _NOT_A_NAME):
            continue
        are_different = len(set(texts)) > MOSTLY_DIFFERENT * len(texts)
        if are_different and sample.counts[LETTER:, j].any() and all(map(_may_be_a_name, texts)):
            return [j]
    return []


def _may_be_a_name(text: str) -> bool:
    return len(text) <= _LONGEST_NAME and sum(map(str.isalpha, text)) > len(text) / 3


def _fact(draft: Draft, j: int, looks_like_ids: bool = False, doubtful: bool = False) -> Claim:
    return column(j, ABOUT, role=_role_of_fact(draft, j, looks_like_ids), doubtful=doubtful)


def _role_of_fact(draft: Draft, j: int, looks_like_ids: bool = False) -> ColumnRole:
    """A fact about the students is an id, a version, an attempt, a group to compare, or none of these."""
    sample, name = draft.sample, draft.names[j]
    n_values = sample.distinct[j]
    if sample.numeric[j] and words.only(name, words.ATTEMPT, words.NUMBERING):
        return "attempt"
    if 1 < n_values <= sample.height / 2:
        if words.only(name, words.VERSION, words.BESIDE_FACT | words.NUMBERING):
            return "version"
        if words.has(name, words.GROUP) or (words.only(name, words.WAVE) and n_values <= _MOST_WAVES):
            return "group"
    may_be_an_id = (looks_like_ids or words.has(name, _SAYS_WHO)) and not words.has(name, _NOT_AN_ID)
    tells_apart = n_values > max(2, sample.height / _MOST_ATTEMPTS) and 2 * sample.entries[j] > sample.height
    return "id" if may_be_an_id and tells_apart else "ignored"


def named_facts(draft: Draft) -> Claims:
    """Ages, classes and times. The heading proposes that, and values unlike the items' prove it.

    What a total adds up is an item under any name.
    """
    added, highest = draft.added_up(), np.fmax.reduce(draft.values, axis=0)
    facts = [j for j in draft.unsettled() if j not in added and _is_named_as_a_fact(draft, j)]
    marks = [j for j in draft.possible_items() if j not in facts and draft.has_points(j)]
    marks = [j for j in marks if j not in draft.excluded and not np.isnan(highest[j])]
    for j in facts:
        name = draft.names[j]
        if _is_unlike_the_marks(draft, j, marks):
            yield _fact(draft, j)
            continue
        if draft.is_selected(j):
            continue
        neighbours = highest[[at for at in (j - 1, j + 1) if at in marks] or marks]
        is_marked_alike = bool((abs(neighbours - highest[j]) <= highest[j] * _ALIKE).any())
        may_be_a_criterion = words.only(name, words.MAY_BE_MARKED)
        if not marks or draft.table.is_export or words.has(name, words.NEVER_MARKED):
            yield _fact(draft, j)
        elif not is_marked_alike:
            yield _fact(draft, j, doubtful=may_be_a_criterion)
        elif may_be_a_criterion or not any(draft.series[at] for at in marks):
            yield column(j, "named like a fact, but marked like the items", role="item", doubtful=True)
        else:
            yield _fact(draft, j, doubtful=True)


def _is_unlike_the_marks(draft: Draft, j: int, marks: list[int]) -> bool:
    """Whether the values of a column that is named as a fact prove that it is one."""
    if not draft.has_points(j):
        return True
    stands_among_the_marks = bool(marks) and j > marks[0] and not draft.table.is_export
    if draft.sample.distinct[j] < 2 and not stands_among_the_marks:  # where everyone may have full marks
        return True
    if not marks:
        return False
    own, tops = draft.values[:, j], np.fmax.reduce(draft.values[:, marks], axis=0)
    if np.fmin.reduce(own) > np.median(tops) or draft.added_up().issuperset(marks):
        return True
    is_everyones_own = draft.sample.distinct[j] == draft.sample.height > _FEW_ROWS
    if is_everyones_own and words.has(draft.names[j], words.ID):
        return bool(np.fmax.reduce(own) * (1 - _ALIKE) > np.median(tops))
    if not all(draft.series[at] for at in marks) or words.only(draft.names[j], words.MAY_BE_MARKED):
        return False
    # The marks are a run, and this column stands away from it or has another highest value.
    stands_away = j - 1 not in marks and j + 1 not in marks and not draft.is_selected(j)
    return stands_away or bool((abs(tops - np.fmax.reduce(own)) >= np.fmax(1, _ANOTHER_TOP * tops)).all())


def _is_named_as_a_fact(draft: Draft, j: int) -> bool:
    name = re.sub(r"(?<=.)\(.*=.*\)", "", draft.names[j])  # as in Gender (1 = F)
    variable = draft.variable(j)
    headings = [*draft.headings(j), *([variable.label] if variable else [])]
    beside = words.FACT | words.BESIDE_FACT | {"q"}
    if words.only(name, words.MOST | words.POSSIBLE, words.SCORE | words.SUM) and not draft.series[j]:
        return True
    if draft.columns[j].key or draft.columns[j].has_maximum:
        return False
    if any(words.only(text, words.NEVER_MARKED, beside) for text in headings):
        return True
    if series := draft.series[j]:  # "Week 1" and "Set 2" are items
        is_an_items_time = words.only(name, words.TIMING, beside | words.ITEM)
        return is_an_items_time or words.only(series.stem, words.TIMING, beside)
    parts = words.words_of(name)
    if len(parts) in (2, 3) and (parts[-1] in _ENDS_AN_ID or parts[0] == "id"):
        return True
    if words.has(name, words.WORK) and not words.has(name, words.VERSION | words.TIMING | {"form", "date"}):
        return False  # "Class test" is work, and "Test date" is a fact
    return not any(map(str.isdigit, name)) and words.only(name, words.FACT | words.TIMING, beside)


def attempts(draft: Draft) -> Claims:
    """Students who have more than one row. Without an id, two of one name are two students, as a rule."""
    grid = draft.students
    ids = own_ids(grid, draft.having("id"))
    who = [*ids, *draft.having("name")]
    if not who or draft.table.attempts or (grid.take(columns=who).distinct == grid.entries[who]).any():
        return
    student = grid.alike([*who, *draft.having("group")])
    filled = grid.kinds >= NUMBER
    is_used = filled[:, who].any(axis=1) & filled[:, draft.having("item")].any(axis=1)
    n_rows = np.where(is_used, np.bincount(student, is_used)[student], 0)  # of each row's student
    is_long = draft.table.orientation == "long"
    are_expected = is_long or bool(draft.having("attempt")) or draft.table.is_quiz
    are_anonymous = not are_expected and 2 * n_rows.max() > grid.height > _FEW_ROWS  # one name for most
    if n_rows.max() < 2 or are_anonymous:
        return
    one, other, *_ = np.flatnonzero(is_used & (student == student[np.argmax(n_rows > 1)])).tolist()
    where = f"{opening(grid.row_name(one))} and {grid.row_name(other)}"
    if grid.sheet.name:
        where += f" of {grid.sheet.name}"
    first, last, best, mean = (
        Remedy(f"If the {what} counts", "attempts", (what.split()[0],))
        for what in ("first attempt", "last", "best", "mean")
    )
    may_be_namesakes = not (ids or are_expected or np.mean(n_rows > 1) > 0.5)
    is_taken_as_selected = draft.context.is_range if are_expected else draft.selection is not None
    if may_be_namesakes or (is_taken_as_selected and not is_long):
        text = f"{where} have the same {'id' if ids else 'name'}, and count as two students."
        yield Finding("namesakes", text, remedies=(first,))
    elif draft.table.kind == "questionnaire" and not are_expected:
        text = f"{where} are the same respondent. It is proposed that every row counts."
        yield table("a respondent has several rows", attempts="all")
        yield Doubt("attempts", text, Layout(attempts="all"), (first, last))
    else:
        every = () if is_long else (Remedy("To keep every row", "attempts", ("all",)),)
        text = f"{where} are the same student. It is proposed that the first attempt counts."
        yield table("a student has several rows", attempts="first")
        yield Doubt("attempts", text, Layout(attempts="first"), (last, best, mean, *every))


def rankings(draft: Draft) -> Claims:
    """A question that asks for an order has k columns, in which every row holds 1 to k once."""
    values = draft.values
    columns = [j for j in draft.unsettled() if not draft.is_selected(j)]
    highest = np.fmax.reduce(values, axis=0)
    for top, run in itertools.groupby(columns, lambda j: highest[j]):
        at = list(run)
        whole = values[:, at][~np.isnan(values[:, at]).any(axis=1)]
        if len(at) == top > 2 and len(whole) > _FEW_ROWS and (np.sort(whole) == np.arange(1, top + 1)).all():
            yield from (column(j, "ranks", role="ignored") for j in at)
