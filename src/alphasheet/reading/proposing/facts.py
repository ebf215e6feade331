"""The columns that say who a student is, and what the headings state about the others."""

import itertools
import re

import numpy as np

from alphasheet.findings import Finding, Remedy
from alphasheet.reading import words
from alphasheet.reading.applying.attempts import own_ids
from alphasheet.reading.cells import points_possible
from alphasheet.reading.grid import LETTER, NUMBER, RATING, TEXT
from alphasheet.reading.layout import Layout
from alphasheet.reading.naming import named
from alphasheet.reading.proposing.draft import Claim, Claims, Doubt, Draft, column, table
from alphasheet.reading.proposing.ids import counts_the_rows, far_larger, identifiers
from alphasheet.reading.proposing.regions import LABEL_COLUMNS
from alphasheet.reading.systems import SKIP_MARKS, is_an_export, is_known_as, stated_maximum
from alphasheet.wording import opening

ABOUT, WORKED_OUT = "facts about the students", "totals, or other figures worked out from the scores"
_EMAIL = re.compile(r"\S+@\S+")
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d{2,4}")
_ENDS_AN_ID = words.vocabulary("id no nr nummer number")
_SAYS_WHO = words.PERSON | words.ID | words.NUMBERING
_MOSTLY_DIFFERENT = 0.7  # of a column's entries, for them to be names
_LONGEST_NAME = 50  # characters
_MOST_ATTEMPTS = 6  # rows for each id, on average; a value that recurs more often is a group's
_ALIKE = 0.2  # the share by which the best scores on two items with one maximum may differ
_ANOTHER_TOP = 0.15  # the share by which a column's highest value differs from every item's, as 5 does from 6
_FEW_ROWS = 6  # among which anything may happen by chance
_FIRST_ROWS = 30  # are enough to see the shape of a column's texts


def signatures(draft: Draft) -> Claims:
    """What the known exports call their totals and their facts. One such heading alone proves nothing."""
    n_scores = sum(
        words.words_of(name)[-1:] == ("score",) and not is_known_as("total", name) for name in draft.names
    )
    own = 1 if n_scores > 1 else 0  # Final Score is an item if it comes after Quiz Score and Lab Score
    headings = {j: draft.headings(j) for j in draft.having(None)}
    facts = [j for j, texts in headings.items() if any(is_known_as("fact", text) for text in texts)]
    totals = [j for j, texts in headings.items() if any(is_known_as("total", text) for text in texts[own:])]
    is_survey = any(
        is_known_as("survey", text) for j in range(draft.grid.width) for text in draft.headings(j)
    )
    known = [text for j in {*facts, *totals} for text in headings[j]]
    if is_survey or any(is_known_as("export", name) for name in draft.names) or is_an_export(known):
        yield table("a known export", export=True)
        yield from (_fact(draft, j) for j in facts)
        yield from (column(j, WORKED_OUT, role="ignored", derived=True) for j in totals)
    if is_survey or draft.grid.sheet.variables:
        yield table("a survey's export", survey=True)
    slots = [name for name in draft.names if is_known_as("slot", name)]
    if len(slots) > 1:
        yield table("a quiz's export", quiz=True, export=True)
        yield Finding(
            "slots",
            "If the quiz drew its questions at random, a column holds different questions for different "
            "students. Moodle's Responses export, with the questions and right answers, tells them apart.",
        )
    yield table("the export's mark", skipped=(*SKIP_MARKS, *["-"] * (len(slots) > 1)))


def maxima(draft: Draft) -> Claims:
    """From a row of them, from the heading, from cells like "1.00 / 2", or from the next column."""
    grid, sample = draft.grid, draft.sample
    for j in draft.having(None, "item"):
        stated = [grid.values[i, j] for i in draft.rows_having("maximum") if grid.kinds[i, j] == NUMBER]
        if sample.numeric[j]:
            stated += map(stated_maximum, draft.headings(j))
            cells = (grid.lexicon.cells[code] for code in set(sample.codes[:_FIRST_ROWS, j].tolist()))
            found = set(map(points_possible, cells)) - {None}
            typical = np.nanmedian(sample.values[:, j]) if found else 0  # the 2022/1 of a term is no score
            stated += [each for each in found if len(found) == 1 and each and typical <= each]
        beside = draft.names[j + 1] if j + 1 < grid.width and sample.distinct[j + 1] == 1 else ""
        if words.has(beside, words.MOST | words.POSSIBLE) and beside.startswith(draft.short_names[j]):
            stated.append(np.fmax.reduce(sample.values[:, j + 1]))
        if highest := next((float(each) for each in stated if each and each > 0), None):
            yield column(j, highest=highest, marked=True)
        elif 0 in stated and sample.entries[j]:  # extra credit, or a question that does not count
            yield column(j, highest=0.0)


def names_and_ids(draft: Draft) -> Claims:
    sample, names = draft.sample, draft.names
    for j in named(draft.context.by or "", draft.labels):
        is_version = (
            words.has(names[j], words.VERSION | words.KEY | {"form"}) and len(draft.rows_having("key")) > 1
        )
        role = "version" if is_version or _fact(draft, j).values["role"] == "version" else "group"
        yield column(j, "the groups to compare", role=role)
    for j in _name_columns(draft):
        yield column(j, ABOUT, role="name")
    for j in (j for j in draft.having(None) if 2 * sample.counts[TEXT, j] > sample.entries[j]):
        if all(map(_EMAIL.fullmatch, sample.answers(j)[:_FIRST_ROWS])):
            yield _fact(draft, j, numbers_them=True)
    large, found = far_larger(sample), identifiers(sample)
    if draft.students.height > sample.height:  # a sample of a running number does not count up
        found |= identifiers(draft.students.take(slice(sample.height)))
    for j in draft.having(None):
        series = draft.series[j]
        if draft.highest(j) > 0 or not sample.numeric[j] or (series and not words.has(names[j], words.ID)):
            continue
        seen = sample.values[:, j]
        padded = sum(bool(re.match(r"0\d\d", text)) for text in sample.texts(j, slice(_FIRST_ROWS))) > 2
        unheaded = not names[j] and any(names) and sample.distinct[j] == sample.height
        opens = j == 0 and (unheaded or (any(draft.series) and counts_the_rows(seen, 3)))
        if (large[j] or found[j] or padded or opens) and not words.has(names[j], words.SUM | words.SCORE):
            steps = np.diff(draft.students.values[:, j])
            rises = j < LABEL_COLUMNS and len(steps) > 2 * _FEW_ROWS and (steps >= 1).all()
            counts_exactly = rises or (len(steps) >= _FEW_ROWS and (steps == 1).all())
            is_proved = padded or counts_exactly or words.has(names[j], words.FACT | words.TIMING)
            if is_proved or draft.table.get("export") or not draft.is_selected(j):
                yield _fact(
                    draft, j, numbers_them=True, doubtful=not (is_proved or draft.table.get("export"))
                )


def _name_columns(draft: Draft) -> list[int]:
    """Those headed as names; or failing that, the first column of short texts that differ."""
    sample, names = draft.sample, draft.names
    if draft.having("name"):
        return []
    wordy = [j for j in draft.having(None) if 2 * sample.counts[RATING:, j].sum() > sample.height]
    for known in (words.NAME, words.PERSON | {"player"}, frozenset({"first", "last"})):
        if headed := [j for j in wordy if words.only(names[j], known, words.BESIDE_PERSON | words.PERSON)]:
            return headed[:2]
    for j in wordy[: 2 * LABEL_COLUMNS]:
        texts = list(filter(None, sample.texts(j, slice(_FIRST_ROWS))))
        lettered = all(
            len(text) <= _LONGEST_NAME and 3 * sum(map(str.isalpha, text)) > len(text) for text in texts
        )
        free = (
            not draft.series[j]
            and not words.has(names[j], words.FACT - words.PERSON - words.NUMBERING)
            and not names[j].endswith("?")
        )
        if (
            free
            and lettered
            and len(set(texts)) > _MOSTLY_DIFFERENT * len(texts)
            and sample.counts[LETTER:, j].any()
        ):
            return [j]
    return []


def _fact(draft: Draft, j: int, numbers_them: bool = False, doubtful: bool = False) -> Claim:
    """A fact about the students is an id, a version, an attempt, a group to compare, or none of these."""
    sample, name = draft.sample, draft.names[j]
    few = 1 < sample.distinct[j] <= sample.height / 2
    if sample.numeric[j] and words.only(name, words.ATTEMPT, words.NUMBERING):
        return column(j, ABOUT, role="attempt", doubtful=doubtful)
    if few and words.only(name, words.VERSION, words.BESIDE_FACT | words.NUMBERING):
        return column(j, ABOUT, role="version", doubtful=doubtful)
    if few and (
        words.has(name, words.GROUP) or (words.only(name, words.WAVE) and sample.distinct[j] <= _FEW_ROWS)
    ):
        return column(j, ABOUT, role="group", doubtful=doubtful)
    says_who = words.has(name, _SAYS_WHO)
    own = (says_who or numbers_them) and not words.has(name, words.FACT - _SAYS_WHO - {"status"})
    differ = (
        sample.distinct[j] > max(2, sample.height / _MOST_ATTEMPTS) and 2 * sample.entries[j] > sample.height
    )
    return column(j, ABOUT, role="id" if own and differ else "ignored", doubtful=doubtful)


def named_facts(draft: Draft) -> Claims:
    """Ages, classes and times. The heading proposes that, and values unlike the items' prove it.

    What a total adds up is an item under any name.
    """
    added, (lowest, highest) = (
        draft.added(),
        (pick.reduce(draft.values, axis=0) for pick in (np.fmin, np.fmax)),
    )
    facts = [j for j in draft.having(None) if j not in added and _is_named_as_a_fact(draft, j)]
    others = [j for j in draft.having(None, "item") if j not in facts and draft.has_points(j)]
    others = [j for j in others if j not in draft.excluded and not np.isnan(highest[j])]
    usual_top = np.median(highest[others]) if others else np.inf
    for j in facts:
        name, n_different = draft.names[j], draft.sample.distinct[j]
        is_apart = not draft.has_points(j) or n_different < 2 or lowest[j] > usual_top
        is_own_number = words.has(name, words.ID) and n_different == draft.sample.height > _FEW_ROWS
        is_own_number = is_own_number and highest[j] > usual_top / (1 - _ALIKE)
        beside = highest[[at for at in (j - 1, j + 1) if at in others] or others]
        if others and all(draft.series[at] for at in others) and not words.only(name, words.MAY_BE_MARKED):
            has_another_top = (
                abs(highest[others] - highest[j]) >= np.fmax(1, _ANOTHER_TOP * highest[others])
            ).all()
            is_apart |= has_another_top or not ({j - 1, j + 1} & {*others} or draft.is_selected(j))
        is_marked_alike = bool((abs(beside - highest[j]) <= highest[j] * _ALIKE).any())
        if is_apart or is_own_number or (bool(others) and added.issuperset(others)):
            yield _fact(draft, j)
        elif draft.is_selected(j):
            continue
        elif not is_marked_alike or draft.table.get("export") or words.has(name, words.NEVER_MARKED):
            yield _fact(
                draft,
                j,
                doubtful=bool(others)
                and words.only(name, words.MAY_BE_MARKED)
                and not draft.table.get("export"),
            )
        elif words.only(name, words.MAY_BE_MARKED) or not any(draft.series[at] for at in others):
            yield column(j, "named like a fact, but marked like the items", role="item", doubtful=True)
        else:
            yield _fact(draft, j, doubtful=True)


def _is_named_as_a_fact(draft: Draft, j: int) -> bool:
    name = re.sub(r"(?<=.)\(.*=.*\)", "", draft.names[j])  # as in Gender (1 = F)
    variable = draft.variable(j)
    headings = [*draft.headings(j), *([variable.label] if variable else [])]
    beside = words.FACT | words.BESIDE_FACT | {"q"}
    if draft.columns[j].get("key") or draft.columns[j].get("marked"):
        return False
    if any(words.only(text, words.NEVER_MARKED, beside) for text in headings):
        return True
    if series := draft.series[j]:  # "Week 1" and "Set 2" are items
        return words.only(series.stem, words.TIMING, beside) or words.only(
            name, words.TIMING, beside | words.ITEM
        )
    parts = words.words_of(name)
    if words.only(name, words.MOST | words.POSSIBLE, words.SCORE | words.SUM) or (
        len(parts) in (2, 3) and (parts[-1] in _ENDS_AN_ID or parts[0] == "id")
    ):
        return True
    is_work = words.has(name, words.WORK) and not words.has(
        name, words.VERSION | words.TIMING | {"form", "date"}
    )
    return (
        not is_work
        and not any(map(str.isdigit, name))
        and words.only(name, words.FACT | words.TIMING, beside)
    )


def attempts(draft: Draft) -> Claims:
    """Students who have more than one row. Without an id, two of one name are two students, as a rule."""
    grid = draft.students
    ids = own_ids(grid, draft.having("id"))
    who = [*ids, *draft.having("name")]
    if not who or "attempts" in draft.table or (grid.distinct[who] == grid.entries[who]).any():
        return
    student, filled = grid.alike([*who, *draft.having("group")]), grid.kinds >= NUMBER
    known = filled[:, who].any(axis=1) & filled[:, draft.having("item")].any(axis=1)
    repeats = np.bincount(student, known)[student] * known
    long = draft.table.get("orientation") == "long"
    counted = bool(draft.having("attempt"))
    expected = long or counted or draft.table.get("quiz")
    anonymous = 2 * repeats.max() > grid.height > _FEW_ROWS and not expected
    if repeats.max() < 2 or anonymous:
        return
    pair = np.flatnonzero(known & (student == student[np.argmax(repeats > 1)]))[:2]
    where = f"{opening(grid.row_name(pair[0]))} and {grid.row_name(pair[1])}"
    where += f" of {grid.sheet.name}" if grid.sheet.name else ""
    first = Remedy("If the first attempt counts", "attempts", ("first",))
    if not (ids or expected or np.mean(repeats > 1) > 0.5) or (draft.context.is_range and not long):
        yield Finding(
            "namesakes", f"{where} have the same name, and count as two students.", remedies=(first,)
        )
        return
    others = [Remedy(f"If the {each} counts", "attempts", (each,)) for each in ("last", "best", "mean")]
    others += [] if long else [Remedy("To keep every row", "attempts", ("all",))]
    text = f"{where} are the same student. It is proposed that the first attempt counts."
    yield table("a student has several rows", attempts="first")
    yield Doubt("attempts", text, Layout(attempts="first"), tuple(others))


def registers_and_ranks(draft: Draft) -> Claims:
    """Days with only two entries, beside named marks; and k columns in which every row holds 1 to k once."""
    values, open_ = draft.values, [j for j in draft.having(None) if not draft.is_selected(j)]
    days = [j for j in open_ if _DATE.fullmatch(draft.names[j])]
    n_marks = sum(j not in days and bool(draft.series[j]) and draft.has_points(j) for j in open_)
    if n_marks > 1 and len(days) > 2 and np.median(draft.sample.distinct[days]) <= 2:
        yield from (column(j, "attendance", role="ignored") for j in days)
    highest = np.fmax.reduce(values, axis=0)
    for top, run in itertools.groupby(open_, lambda j: highest[j]):
        at = list(run)
        whole = values[:, at][~np.isnan(values[:, at]).any(axis=1)]
        if len(at) == top > 2 and len(whole) > _FEW_ROWS and (np.sort(whole) == np.arange(1, top + 1)).all():
            yield from (column(j, "ranks", role="ignored") for j in at)
