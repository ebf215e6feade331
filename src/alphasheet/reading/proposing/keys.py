"""Answer keys: given as an option, in rows of the table, or on a sheet of their own."""

from dataclasses import replace

import numpy as np

from alphasheet.arrays import Ints
from alphasheet.errors import AlphasheetError
from alphasheet.reading import words
from alphasheet.reading.applying.points import is_question, option
from alphasheet.reading.grid import LETTER, MARK, RATING, TEXT
from alphasheet.reading.layout import Column, Version
from alphasheet.reading.proposing.draft import CHOSEN, Claims, Draft, column, table
from alphasheet.reading.proposing.facts import ABOUT
from alphasheet.reading.proposing.grouping import listed_details
from alphasheet.reading.proposing.overrides import after_the_file, corrections, is_place
from alphasheet.reading.proposing.text_columns import lettered

_MOST_OPTIONS = 12


def keys(draft: Draft) -> Claims:
    yield from _given(draft)
    yield from _in_rows(draft)
    yield from listed_details(draft, "key") if lettered(draft) else ()
    yield from after_the_file(draft, "key")
    keyed = [
        j
        for j in draft.having(None, "item")
        if draft.columns[j].get("key") or draft.columns[j].get("versions")
    ]
    for j in keyed:
        yield column(j, "scored against a key", role="item", lowest=0.0, highest=1.0)
        yield table("answers and a key", kind="test")


def _given(draft: Draft) -> Claims:
    letters = lettered(draft)
    keys = (
        [each for each in edit.key or () if "=" not in each and not is_place(each)]
        for edit in draft.context.live_edits
    )
    key: list[str] = next(filter(None, reversed(list(keys))), [])
    if not key or (not letters and draft.context.key_is_shared and not any(map(str.isdigit, key))):
        return
    answers, out = list(key[0]) if len(key) == 1 else key, draft.excluded
    open_ = [j for j in draft.having(None, "item") if draft.students.entries[j]]
    few = [j for j in open_ if draft.sample.distinct[j] <= _MOST_OPTIONS]
    for columns in (letters, few, open_):
        for fewer in (columns, [j for j in columns if draft.series[j]], [j for j in columns if j not in out]):
            if len(fewer) == len(answers):
                yield from (column(j, CHOSEN, key=answer) for j, answer in zip(fewer, answers, strict=True))
                return
    raise AlphasheetError(
        f"The key has {len(answers)} answers, and the table has {len(letters or few)} columns of answers."
    )


def _answers_in(draft: Draft, i: int) -> dict[int, str]:
    """A key row without its label, and without its points for an essay or a total."""
    grid, sample, kinds = draft.grid, draft.sample, draft.grid.kinds[i]
    answered = [
        j
        for j in draft.having(None, "item")
        if kinds[j] > MARK
        and 0 < sample.distinct[j] <= max(_MOST_OPTIONS, sample.entries[j] / 2)
        and (kinds[j] == LETTER or not words.has(grid.text(i, j), words.KEY | words.ANSWER))
        and not words.only(
            draft.names[j],
            words.SUM | words.SCORE | words.GROUP | words.ID | words.NEVER_MARKED,
            words.BESIDE_SCORE,
        )
    ]
    if 2 * np.count_nonzero(kinds[answered] == LETTER) > len(answered):  # a word is then a remark
        answered = [j for j in answered if draft.series[j] or kinds[j] != TEXT or sample.counts[LETTER, j]]
    if 2 * np.count_nonzero(kinds[answered] >= RATING) > len(answered):
        most = np.fmax.reduce(sample.values, axis=0)
        answered = [
            j for j in answered if kinds[j] >= RATING or (draft.series[j] and grid.values[i, j] < most[j])
        ]
    return {j: grid.text(i, j) for j in answered}


def _in_rows(draft: Draft) -> Claims:
    rows, orders = draft.rows_having("key"), draft.rows_having("order")
    answers = [_answers_in(draft, i) for i in rows]
    if all(each == answers[0] for each in answers):
        yield from (column(j, key=key) for each in answers[:1] for j, key in each.items())
        rows, answers = [], []
    if not (rows or orders):
        return
    version, names = _version_column(draft, rows or orders)
    yield column(version, ABOUT, role="version")
    keys = dict(zip(names, answers, strict=False))
    asked = {option(draft.rows[i].get("version") or draft.grid.text(i, version)): i for i in orders}
    for j in draft.having(None, "item"):
        questions = {
            name: draft.grid.text(i, j) for name, i in asked.items() if draft.grid.kinds[i, j] > MARK
        }
        found = [Version(name, keys.get(name, {}).get(j), questions.get(name)) for name in {**keys, **asked}]
        if any(each.key or each.question for each in found):
            yield column(j, versions=tuple(found))


def _version_column(draft: Draft, rows: list[int]) -> tuple[int, list[str]]:
    """The column that says which version each student sat, and the version of each of these rows."""
    grid, labelled = draft.grid, [option(draft.rows[i].get("version", "")) for i in rows]
    headed = (
        j for j, name in enumerate(draft.names) if words.has(name, words.GROUP | words.VERSION | words.KEY)
    )
    for j in sorted({*draft.having("version"), *headed}, key=lambda j: draft.role(j) != "version"):
        sat = set(map(option, draft.students.answers(j)))
        for offered in (labelled, [option(grid.cell(i, j)) for i in rows]):
            if len(set(offered)) == len(offered) and sat & set(offered):
                return j, offered
    raise AlphasheetError(
        f"There are {len(rows)} answer keys or orders, and it is not clear which is whose. Label them like "
        '"Key A" and "Key B", and give each student\'s letter in a column named Version.'
    )


def versions_marked_apart(draft: Draft) -> Claims:
    """A scanner's export gives points, and its answers show that its groups had different keys."""
    grid = draft.students
    items = [j for j in draft.having("item") if draft.columns[j].get("answers")]

    def has_a_key_for_each(group: Ints, j: int) -> bool:
        right = grid.values[:, j] == np.fmax.reduce(grid.values[:, j])
        given = grid.codes[right, draft.labels.index(draft.columns[j]["answers"])].tolist()
        return len(set(given)) > 1 and len(set(zip(group[right], given, strict=True))) == len(
            set(group[right])
        )

    for at in draft.having(None, "version") if items else ():
        if words.has(draft.names[at], words.VERSION | words.GROUP) and 1 < grid.distinct[at] <= _MOST_OPTIONS:
            group = grid.alike([at])
            if 2 * sum(has_a_key_for_each(group, j) for j in items) > len(items):
                yield column(at, ABOUT, role="version")
                yield from (column(j, versions=tuple(map(Version, grid.answers(at)))) for j in items)
                return


def without_stray_keys(columns: list[Column]) -> list[Column]:
    """An item that has versions has its keys in those."""
    return [replace(each, key=None) if each.versions else each for each in columns]


def with_corrected_versions(draft: Draft, columns: list[Column]) -> list[Column]:
    """A key that names no version is the first one's. It follows its question into the other versions."""
    corrected = {
        (j, version and option(version)): answer
        for j, version, answer in corrections(draft, draft.choices.key or ())
    }
    for j, each in enumerate(columns):
        first = next((version for version in each.versions or () if not version.question), None)
        if first and each.key:
            corrected.setdefault((j, option(first.name)), each.key)
            for at, other in enumerate(columns):
                for version in other.versions or ():
                    if (
                        version.question
                        and is_question(version.question, each.name)
                        and version.key == first.key
                    ):
                        corrected.setdefault((at, option(version.name)), each.key)

    def rekeyed(j: int, each: Column) -> Column:
        versions = (
            replace(own, key=corrected.get((j, option(own.name)), own.key)) for own in each.versions or ()
        )
        return replace(each, key=None, versions=tuple(versions))

    return [rekeyed(j, each) if each.versions else each for j, each in enumerate(columns)]
