"""Answer keys: given as an option, in rows of the table, or on a sheet of their own."""

from dataclasses import replace

import numpy as np

from alphasheet.arrays import Ints
from alphasheet.errors import AlphasheetError
from alphasheet.findings import is_row
from alphasheet.reading import words
from alphasheet.reading.applying.points import accepted, is_question, option
from alphasheet.reading.grid import LETTER, MARK, RATING, TEXT
from alphasheet.reading.layout import ColumnLayout, Version
from alphasheet.reading.proposing.draft import CHOSEN, Claims, Draft, column, table
from alphasheet.reading.proposing.facts import ABOUT
from alphasheet.reading.proposing.grouping import listed_details
from alphasheet.reading.proposing.overrides import after_the_file, corrections
from alphasheet.reading.proposing.text_columns import lettered
from alphasheet.wording import counted

_MOST_OPTIONS = 12  # different answers in a column: the options, and a few double marks
_NO_QUESTION = words.SUM | words.SCORE | words.GROUP | words.ID | words.NEVER_MARKED


def keys(draft: Draft) -> Claims:
    yield from _given(draft)
    yield from _in_rows(draft)
    if lettered(draft):
        yield from listed_details(draft, "key")
    yield from after_the_file(draft, "key")
    yield from (column(j, versions=chosen.get("versions")) for j, chosen in enumerate(draft.column_choices))
    keyed = [j for j in draft.possible_items() if draft.columns[j].is_keyed]
    for j in keyed:
        yield column(j, "scored against a key", role="item", lowest=0.0, highest=1.0)
        yield table("answers and a key", kind="test")


def _given(draft: Draft) -> Claims:
    """A whole key as an option is for the first set of columns that has as many as it has answers."""
    key: list[str] = []
    for edit in draft.context.live_edits:
        key = [each for each in edit.key or () if "=" not in each and not is_row(each)] or key
    if not key:
        return
    letters = lettered(draft)
    if draft.context.key_is_shared and not letters and not any(map(str.isdigit, key)):
        return  # it is for the batch's other files
    answers = list(key[0]) if len(key) == 1 else key
    filled = [j for j in draft.possible_items() if draft.students.entries[j]]
    few = [j for j in filled if draft.sample.distinct[j] <= _MOST_OPTIONS]
    for columns in (letters, few, filled):
        in_a_run = [j for j in columns if draft.series[j]]
        included = [j for j in columns if j not in draft.excluded]
        for fewer in (columns, in_a_run, included):
            if len(fewer) == len(answers):
                yield from (column(j, CHOSEN, key=answer) for j, answer in zip(fewer, answers, strict=True))
                return
    raise AlphasheetError(
        f"The key has {counted(len(answers), 'answer')}, and the table has {len(letters or few)} columns of "
        "answers. To accept two answers to one item, write them as B/D."
    )


def _answers_in(draft: Draft, i: int) -> dict[int, str]:
    """A key row without its label, and without its points for an essay or a total."""
    grid, sample, kinds = draft.grid, draft.sample, draft.grid.kinds[i]
    answered = [
        j
        for j in draft.possible_items()
        if kinds[j] > MARK
        and 0 < sample.distinct[j] <= max(_MOST_OPTIONS, sample.entries[j] / 2)
        and (kinds[j] == LETTER or not words.has(grid.text(i, j), words.KEY | words.ANSWER))
        and not words.only(draft.names[j], _NO_QUESTION, words.BESIDE_SCORE)
        and not _is_a_label(draft, i, j)
    ]
    if 2 * np.count_nonzero(kinds[answered] == LETTER) > len(answered):  # a word is then a remark
        answered = [j for j in answered if draft.series[j] or kinds[j] != TEXT or sample.counts[LETTER, j]]
    if 2 * np.count_nonzero(kinds[answered] >= RATING) > len(answered):  # and a number may be the points
        most = np.fmax.reduce(sample.values, axis=0)
        answered = [
            j for j in answered if kinds[j] >= RATING or (draft.series[j] and grid.values[i, j] < most[j])
        ]
    return {j: grid.text(i, j) for j in answered}


def _is_a_label(draft: Draft, i: int, j: int) -> bool:
    """Whether the cell opens a key row with a word that no student gave, in a column that is in no run."""
    if draft.grid.kinds[i, j] != TEXT or draft.grid.kinds[i, :j].any() or draft.series[j]:
        return False
    given = list(map(option, draft.students.answers(j)))
    return set(accepted(draft.grid.text(i, j), given)).isdisjoint(given)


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
    asked = {option(draft.rows[i].version or draft.grid.text(i, version)): i for i in orders}
    for j in draft.possible_items():
        questions = {
            name: draft.grid.text(i, j) for name, i in asked.items() if draft.grid.kinds[i, j] > MARK
        }
        found = [Version(name, keys.get(name, {}).get(j), questions.get(name)) for name in {**keys, **asked}]
        if any(each.key or each.question for each in found):
            yield column(j, versions=tuple(found))


def _version_column(draft: Draft, rows: list[int]) -> tuple[int, list[str]]:
    """The column that says which version each student sat, and the version of each of these rows."""
    grid, labelled = draft.grid, [option(draft.rows[i].version) for i in rows]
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
    items = {j: answers for j in draft.having("item") if (answers := draft.columns[j].answers)}
    if not items:
        return

    def has_a_key_for_each(group: Ints, j: int) -> bool:
        """Whether different answers earned full marks, but only one in each group."""
        right = grid.values[:, j] == np.fmax.reduce(grid.values[:, j])
        given = grid.codes[right, draft.labels.index(items[j])].tolist()
        pairs = set(zip(group[right], given, strict=True))
        return len(set(given)) > 1 and len(pairs) == len(set(group[right]))

    for at in draft.having(None, "version"):
        if words.has(draft.names[at], words.VERSION | words.GROUP) and 1 < grid.distinct[at] <= _MOST_OPTIONS:
            group = grid.alike([at])
            if 2 * sum(has_a_key_for_each(group, j) for j in items) > len(items):
                yield column(at, ABOUT, role="version")
                yield from (column(j, versions=tuple(map(Version, grid.answers(at)))) for j in items)
                return


def without_stray_keys(columns: list[ColumnLayout]) -> list[ColumnLayout]:
    """An item that has versions has its keys in those."""
    return [replace(each, key=None) if each.versions else each for each in columns]


def with_the_keys_of(own: ColumnLayout, edited: ColumnLayout) -> ColumnLayout:
    """The edited column before any key was corrected. To say which question it holds corrects nothing."""
    stated = {option(version.name): version.key for version in own.versions or ()}
    versions = (replace(each, key=stated.get(option(each.name), each.key)) for each in edited.versions or ())
    return replace(edited, key=own.key, versions=tuple(versions) or None, credit=None)


def with_corrected_versions(draft: Draft, columns: list[ColumnLayout]) -> list[ColumnLayout]:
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

    def rekeyed(j: int, each: ColumnLayout) -> ColumnLayout:
        versions = (
            replace(own, key=corrected.get((j, option(own.name)), own.key)) for own in each.versions or ()
        )
        return replace(each, key=None, versions=tuple(versions))

    return [rekeyed(j, each) if each.versions else each for j, each in enumerate(columns)]
