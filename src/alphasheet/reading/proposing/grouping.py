"""What the items belong to: topics, papers, questions with parts, and markers. Also their standards."""

import itertools
import re
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from alphasheet.reading import words
from alphasheet.reading.cells import label, tidy
from alphasheet.reading.grid import MARK, RATING
from alphasheet.reading.naming import made_distinct
from alphasheet.reading.pass_mark import STANDARDS, read_grades
from alphasheet.reading.proposing.draft import Claims, Draft, column, table

# 1a, Q3 (b), 2(b)(ii), 4.i; or 1.2 and Q1.2, but not a questionnaire's Q3_1.
_PART = re.compile(r"(.*?\d+)(?: ?[.(]? ?(?:[a-z]|[ivx]{2,4})\)?){1,2}|(\D*\d+)\.\d{1,2}", re.IGNORECASE)
_IN_A_PAPER = re.compile(r"([^\W\d]+ ?\d+)[\W_]*[^\W\d]+ ?\d+\w?")  # W1Q1, or Paper 2 Q7a
_MARKER_AND_TASK = re.compile(r"([^\W\d_]+[ _]?(?:\d+|[A-Z]\b))[\W_]*(.*)")
_PERCENT = 100


def _listed(draft: Draft, field: str) -> dict[int, Any]:
    """Each column's entry on another sheet that lists most of the items, by their names or their numbers."""
    scored = [j for j in draft.possible_items() if draft.students.scored[j] and draft.names[j]]
    lists = (each for each in draft.context.companions.item_lists if each.sheet is not draft.grid.sheet)
    ways: tuple[Callable[[str], str], ...] = (tidy, words.item_number)
    for found, key_of in itertools.product(lists, ways):
        entry_of = dict(zip(map(key_of, found.items), found.details.get(field, ()), strict=False))
        matched = {j: entry_of[key] for j in scored if (key := key_of(draft.names[j])) in entry_of}
        if len(scored) / 2 < len(matched) <= len(entry_of):
            return {j: entry for j, entry in matched.items() if label(entry)}
    return {}


def listed_details(draft: Draft, field: str) -> Claims:
    for j, entry in _listed(draft, field).items():
        yield column(j, **{field: entry}, has_maximum=field == "highest")


def topics(draft: Draft) -> Claims:
    for i in draft.rows_having("topic")[:1]:
        filled = (j for j in draft.possible_items() if draft.grid.kinds[i, j] > MARK and draft.has_points(j))
        yield from (column(j, scale=draft.grid.text(i, j)) for j in filled)
    yield from listed_details(draft, "scale")


def markers(draft: Draft) -> Claims:
    """Columns that are named as markers: "Rater 1", or "Rater 1 Ideas" for one of several criteria."""
    columns = [j for j in draft.possible_items() if j not in draft.excluded and draft.students.entries[j]]
    parts = {j: _MARKER_AND_TASK.fullmatch(draft.names[j]) for j in columns}
    named = {j: found for j, found in parts.items() if found and _names_a_marker(found[1])}
    if len(named) > 1 and all(j in named or not draft.has_points(j) for j in columns):
        yield table("the columns are named as markers", kind="markers")
    if draft.table.kind == "markers" and len({found[2] for found in named.values()}) > 1:
        yield from (column(j, marker=found[1], part_of=found[2]) for j, found in named.items())


def codes_of_markers(draft: Draft) -> Claims:
    """Columns of words that share them, where the user or the headings say that the columns are markers."""
    grid = draft.students
    worded = [
        j
        for j in draft.possible_items()
        if grid.entries[j] and not grid.numeric[j] and j not in draft.excluded
    ]
    if draft.choices.kind != "markers":
        worded = [
            j
            for j in worded
            if _MARKER_AND_TASK.fullmatch(draft.names[j]) and _names_a_marker(draft.names[j])
        ]
    used = {j: {tidy(text): text for text in grid.answers(j)} for j in worded}
    met = Counter(code for own in used.values() for code in own)
    coded = [j for j in worded if any(met[code] > 1 for code in used[j])]
    are_ratings = coded and (grid.counts[RATING, coded] == grid.entries[coded]).all()
    if len(coded) > 1 and not (are_ratings or draft.choices.scales or grid.origins is not None):
        categories = {code: text for j in coded for code, text in used[j].items()}
        yield table("the markers' codes", kind="markers", categories=tuple(sorted(categories.values())))
        yield from (column(j, "a marker's codes", role="item") for j in coded)


def _names_a_marker(text: str) -> bool:
    return words.only(text, words.MARKER) or words.only(text[:-1], words.MARKER)


def papers_and_parts(draft: Draft) -> Claims:
    if draft.table.kind != "test":
        return
    items = draft.having("item")
    papers, questions = {}, {}
    for j in items:
        prefix = _IN_A_PAPER.fullmatch(draft.short_names[j])
        title = draft.spans[j] or (prefix[1] if prefix else "")
        if words.has(title, words.SITTING):
            papers[j] = title
        number = draft.short_names[j].partition(":")[0]  # of "1.2: Limits (5 pts)"
        if found := _PART.fullmatch(draft.names[j]) or _PART.fullmatch(number):
            questions[j] = found[1] or found[2]
    if len(set(papers.values())) > 1:
        yield from (column(j, paper=title) for j, title in papers.items())
    if len({draft.names[j] for j in items}) < len(items):  # two papers may each have a question 7
        runs = [list(run) for question, run in itertools.groupby(items, questions.get) if question]
        names = made_distinct(questions[run[0]] for run in runs)
        questions = {j: name for run, name in zip(runs, names, strict=True) for j in run}
    sizes = Counter(questions.values())
    yield from (column(j, part_of=name) for j, name in questions.items() if 1 < sizes[name] < len(items))


def standards(draft: Draft) -> Claims:
    """Angoff's judges give a share of each item's marks, or a percentage."""
    stated = _listed(draft, "standard")
    tops = {j: np.nan_to_num(draft.highest(j), nan=1.0) for j in stated}
    for j, figure in stated.items():
        if max(stated.values()) <= 1:
            yield column(j, standard=float(figure * tops[j]))
        elif any(stated[at] > tops[at] for at in stated):
            yield column(j, standard=float(figure / _PERCENT * tops[j]))
        else:
            yield column(j, standard=figure)
    if all(draft.columns[j].standard is not None for j in draft.items()) and draft.items():
        yield table("the items have standards", pass_mark=STANDARDS)


def grades(draft: Draft) -> Claims:
    """The workbook's only table of boundaries, or that on the scores' own sheet, if the marks reach it."""
    if draft.table.kind != "test" or draft.context.is_range or draft.table.grades is not None:
        return
    found = draft.context.companions.grades
    texts = {text for sheet, text in found if sheet is draft.grid.sheet} or {text for _, text in found}
    if len(texts) == 1:
        text, items = texts.pop(), draft.having("item")
        top = read_grades(text)[-1]
        best = np.fmax.reduce(draft.values[:, items], axis=0, initial=0)
        possible = np.fmax(list(map(draft.highest, items)), best).sum()
        if top.is_share or possible / 2 < top.lowest <= possible:
            yield table("the table of boundaries", grades=text)
