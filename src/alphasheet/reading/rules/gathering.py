"""Tables whose columns are not their items. The scores are gathered into a grid with a column per item."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from alphasheet.arrays import Ints
from alphasheet.errors import AlphasheetError
from alphasheet.findings import Finding
from alphasheet.limits import check_size
from alphasheet.reading import words
from alphasheet.reading.cells import tidy
from alphasheet.reading.grid import LETTER, MARK, NUMBER, RATING, Grid
from alphasheet.reading.layout import Column, ColumnRole
from alphasheet.reading.rules.draft import Claim, Draft, column, table
from alphasheet.reading.rules.regions import TOP_ROWS, own_headers
from alphasheet.wording import listed

_WHO = words.PERSON | words.ID | words.vocabulary("subject essay script")
_VALUE = words.RIGHT | words.vocabulary("value rating resp wert valeur valor")
_BESIDE = words.ID | words.NUMBERING | words.NAME | words.BESIDE_PERSON | words.vocabulary("title label text")
_NEARLY_ALL = 0.9  # of the rows
_MOST_ATTEMPTS = 5  # on average, of a student on an item
_MOST_UNNAMED = 6  # columns, in which students and items are looked for by their cells alone
_OPTIONS_LISTED = re.compile(r"\s*\n[:;] |\s+; ")  # Moodle puts the options after the question, shuffled


@dataclass(frozen=True)
class Gathered:
    grid: Grid
    names: list[str]
    claims: list[Claim | Finding]
    axes: list[Column] = field(default_factory=list)  # the columns that named the items and held the scores


def _gather(grid: Grid, carried: list[int], student: Ints, item: Ints, cells: tuple[Ints, Ints]) -> Grid:
    """A row for each student, with a further one for each repeat of an item, after the `carried` columns."""
    n_items, (i, j) = int(item.max()) + 1, cells
    check_size(int(student.max()) + 1, n_items)
    pair = student * n_items + item
    order = np.argsort(pair, kind="stable")
    repeat = np.empty_like(order)
    repeat[order] = np.arange(len(order)) - np.searchsorted(pair[order], pair[order])
    _, first, line = np.unique(student * (repeat.max() + 1) + repeat, True, True)
    check_size(len(first), n_items)
    sources = np.empty((2, len(first), len(carried) + n_items), np.int32)
    sources[0], sources[1] = i[first, None], [*carried, *[j[0]] * n_items]
    sources[:, line, len(carried) + item] = i, j
    codes = np.zeros(sources.shape[1:], np.int32)
    codes[:, : len(carried)], codes[line, len(carried) + item] = (
        grid.codes[i[first]][:, carried],
        grid.codes[i, j],
    )
    origins = np.stack(
        [grid.rows.astype(np.int32)[sources[0]], grid.columns.astype(np.int32)[sources[1]]], -1
    )
    columns = np.concatenate([grid.columns[carried], np.full(n_items, -1)])
    return replace(grid, codes=codes, rows=grid.rows[i[first]], columns=columns, origins=origins)


def _numbered(labels: Sequence[object]) -> tuple[Ints, Ints]:
    """A number for each label, in order of first appearance, and where each number first appears."""
    known: dict[object, int] = {}
    numbers = np.array([known.setdefault(each, len(known)) for each in labels], np.intp)
    return numbers, np.unique(numbers, return_index=True)[1]


def header_per_student(grid: Grid) -> Gathered | None:
    """ILIAS heads each student's row anew when its questions were drawn at random."""
    headers = own_headers(grid)
    if not len(headers):
        return None
    first = int(headers[0])
    fixed = (grid.codes[headers] == grid.codes[first]).all(axis=0)
    carried = list(range(int(fixed.argmin())))
    student, j = np.nonzero(grid.codes[headers, len(carried) :])
    j += len(carried)
    item, firsts = _numbered(grid.codes[headers[student], j].tolist())
    names = [grid.text(headers[student[at]], j[at]) for at in firsts.tolist()]
    note = "Each student has a header of their own, so the scores were gathered by the questions' titles."
    claims: list[Claim | Finding] = [Finding("where", note), table("the export's marks", kind="test")]
    claims += [column(len(carried) + at, "a question's title", role="item") for at in range(len(names))]
    gathered = _gather(grid, carried, student, item, (headers[student] + 1, j))
    return Gathered(gathered, [*grid.row_texts(first)[: len(carried)], *names], claims)


def responses_by_slot(draft: Draft) -> Gathered | None:
    """Moodle's Responses export: Question 1, Response 1, Right answer 1. Students differ in their first."""
    names, grid = draft.names, draft.students
    slots = [
        j
        for j in range(2, len(names) - 1)
        if words.only(names[j], words.ANSWER)
        and words.only(names[j + 1], words.RIGHT, words.ANSWER)
        and re.findall(r"\d+", names[j]) == re.findall(r"\d+", names[j + 1]) != []
    ]
    if len(slots) < 2:
        return None
    asked = words.only(names[slots[0] - 1], words.ITEM)
    i, slot = np.nonzero(grid.kinds[:, np.add(slots, 1)] > MARK)  # an essay has no right answer
    if not len(i):
        return None
    j = np.array(slots)[slot]
    forms = {code: _question(grid.lexicon.cells[code]) for code in set(grid.codes[i, j - 1].tolist())}
    questions = (
        [forms[code] for code in grid.codes[i, j - 1].tolist()] if asked else [(names[at],) for at in j]
    )
    item, firsts = _numbered(list(zip(questions, grid.codes[i, j + 1].tolist(), strict=True)))
    carried = list(range(slots[0] - asked))
    note = (
        f"Answers were read from {grid.span(slots[0], slots[-1])}, and gathered by the question that each "
        "student drew. A right answer earns one point: weights and partial credit are not in the file."
    )
    claims: list[Claim | Finding] = [Finding("where", note), table("the export's mark", skipped=("-",))]
    claims += [table("answers and a key", kind="test"), table("questions drawn at random", blanks="missing")]
    for at, first in enumerate(firsts.tolist(), len(carried)):
        claims.append(
            column(at, "a question and its right answer", role="item", key=grid.text(i[first], j[first] + 1))
        )
    titles = [questions[first][0] for first in firsts.tolist()]
    return Gathered(_gather(grid, carried, i, item, (i, j)), [*names[: len(carried)], *titles], claims)


def _question(cell: object) -> tuple[str, ...]:
    text, *options = _OPTIONS_LISTED.split(str(cell).strip())
    return " ".join(text.split()), *sorted(map(tidy, options))


@dataclass(frozen=True)
class _Axes:
    student: list[int]
    item: list[int]
    score: int
    key: int | None = None  # when `score` holds answers, the column of the right ones


def row_per_score(draft: Draft) -> Gathered | None:
    """Students and items come again and again, but seldom together."""
    grid, names, insists = draft.students, draft.names, draft.options.layout == "long"
    axes = (_axes_by_name(draft, insists) or _axes_by_cells(draft, insists)) if grid.width > 2 else None
    if not axes:
        if insists:
            raise AlphasheetError(
                "The columns of a long table were not found. Head them Student, Item and Score."
            )
        return None
    for j in (axes.student[0], axes.item[0]):
        if (unnamed := (grid.codes[:, j] == 0) & (grid.kinds[:, axes.score] > MARK)).any():
            where = grid.address(int(unnamed.argmax()), j)
            raise AlphasheetError(f"{where} is empty, so the score beside it belongs nowhere. Fill it in.")
    student, item = grid.alike(axes.student), grid.alike(axes.item)
    of_student, of_item = (np.unique(side, return_index=True)[1] for side in (student, item))
    own = (grid.codes == grid.codes[of_student[student]]).all(axis=0)
    carried = sorted(
        {*axes.student, *np.flatnonzero(own & ~grid.numeric).tolist()} - {*axes.item, axes.score}
    )
    attempt = [j for j, name in enumerate(names) if words.only(name, words.ATTEMPT, words.NUMBERING)]
    i = np.argsort(grid.values[:, attempt[0]], kind="stable") if attempt else np.arange(grid.height)
    gathered = _gather(grid, carried, student[i], item[i], (i, np.full(len(i), axes.score)))
    titles = [" ".join(grid.text(first, j) for j in axes.item) for first in of_item.tolist()]
    marked = words.has(names[axes.item[0]], words.MARKER) or draft.role(axes.item[0]) == "marker"
    roles = {"students": axes.student, "markers" if marked else "items": axes.item, "scores": [axes.score]}
    where = listed(f"the {role} in {listed(map(grid.column_name, at))}" for role, at in roles.items())
    note = f"Scores were read from {grid.span(0, grid.width - 1)}, a row per score, with {where}."
    claims: list[Claim | Finding] = [Finding("where", note), table("a row per score", orientation="long")]
    claims.append(table("a column of markers", kind="markers" if marked else None))
    for j in axes.student:
        is_name = not grid.numeric[j] and not words.has(names[j], words.ID)
        claims.append(column(carried.index(j), "says whose each score is", role="name" if is_name else "id"))
    possible = [
        j for j, name in enumerate(names) if words.only(name, words.MOST | words.POSSIBLE, words.SCORE)
    ]
    for at, (title, first) in enumerate(zip(titles, of_item.tolist(), strict=True), len(carried)):
        if not words.only(title, words.SUM | words.SHARE, words.SCORE | words.BESIDE_SCORE):
            highest = grid.values[first, possible[0]] if possible else 0
            key = None if axes.key is None else grid.text(first, axes.key)
            role = "item" if gathered.entries[at] else None
            claims.append(
                column(at, "named in a row", role=role, key=key, highest=highest if highest > 0 else None)
            )
    named: dict[int, ColumnRole] = dict.fromkeys(axes.item, "marker" if marked else "question")
    named[axes.score] = "score"
    shown = [replace(draft.column(j), role=role, reason="a row per score") for j, role in (named).items()]
    return Gathered(gathered, [*(names[j] for j in carried), *titles], claims, shown)


def _scorable(draft: Draft) -> list[int]:
    sample, never = draft.sample, words.MOST | words.POSSIBLE | words.FACT | words.SHARE | words.MARKER
    fit = (2 * sample.counts[NUMBER : RATING + 1].sum(axis=0) > sample.entries) & (sample.distinct > 1)
    return [j for j in np.flatnonzero(fit).tolist() if not words.has(draft.names[j], never)]


def _headed(draft: Draft, known: frozenset[str], beside: frozenset[str] = _BESIDE) -> list[int]:
    filled = draft.sample.entries > draft.sample.height / 2
    plain = (j for j, name in enumerate(draft.names) if filled[j] and not any(map(str.isdigit, name)))
    return [j for j in plain if words.only(draft.names[j], known, beside)]


def _score_column(draft: Draft, taken: list[int]) -> int | None:
    scorable = [j for j in _scorable(draft) if j not in taken]
    beside = words.ITEM | words.BESIDE_SCORE | {"is", "awarded"}
    headed = (j for known in (words.SCORE, _VALUE, words.ANSWER) for j in _headed(draft, known, beside))
    return next(itertools.chain(draft.having("score"), (j for j in headed if j in scorable)), None)


def _axes_by_name(draft: Draft, insists: bool) -> _Axes | None:
    grid = draft.students
    questions, markers = _headed(draft, words.ITEM), _headed(draft, words.MARKER)
    item = (
        draft.having("question", "marker")
        or (markers if draft.options.markers else [])
        or questions
        or markers
    )
    student = draft.having("name", "id") or [j for j in _headed(draft, _WHO) if j not in item]
    if not (item and student):
        return None
    scorable = [j for j in _scorable(draft) if j not in item + student]
    if not insists and sum(draft.series[j] is not None for j in scorable) > 1:
        return None
    student = [j for j in student if grid.distinct[j] < grid.height] or student
    if len(item) > 1:  # of Quiz, Question id and Question title, one may be enough
        alone = [j for j in item if grid.distinct[j] == grid.alike(item).max() + 1]
        item = [min(alone, key=lambda j: bool(grid.numeric[j]))] if alone else item
    score, key = _score_column(draft, item + student), None
    right = [j for j in _headed(draft, words.KEY | words.RIGHT, words.ANSWER) if grid.counts[LETTER, j]]
    if score is None and right and (given := _headed(draft, words.ANSWER, words.PERSON | {"given"})):
        score, key = given[0], right[0]
    if score is None and len(scorable) != 1:
        return None
    axes = _Axes(student, item, scorable[0] if score is None else score, key)
    return axes if insists or _is_crossed(grid, axes, 1 / _MOST_ATTEMPTS) else None


def _axes_by_cells(draft: Draft, insists: bool) -> _Axes | None:
    """Three items of a wide table may be crossed by chance, but not with each value's rows in one run."""
    grid, sample = draft.students, draft.sample
    if grid.width > _MOST_UNNAMED and not insists:
        return None
    scorable, named = _scorable(draft), _score_column(draft, [])
    filled = (sample.entries > _NEARLY_ALL * sample.height) & (2 * sample.counts[RATING] < sample.height)
    for score in scorable[::-1][:2] if named is None else [named]:
        for sides in itertools.combinations(
            [j for j in np.flatnonzero(filled).tolist() if j != score][:_MOST_UNNAMED], 2
        ):
            if len(set(scorable) - {score, *sides}) > (named is not None) and not insists:
                continue
            item, student = sorted((sides[1], sides[0]), key=lambda j: _like_students(draft, j))
            runs = np.count_nonzero(np.diff(grid.codes[:, sides], axis=0), axis=0) + 1
            in_runs = (runs == grid.distinct[list(sides)]).any() and grid.height > TOP_ROWS
            axes = _Axes([student], [item], score)
            if (insists or in_runs or not grid.numeric[list(sides)].all()) and _is_crossed(
                grid, axes, _NEARLY_ALL
            ):
                return axes
    return None


def _like_students(draft: Draft, j: int) -> tuple[int, int, int]:
    def lean(text: str) -> int:
        return words.has(text, _WHO) - words.has(text, words.ITEM | words.MARKER)

    texts = draft.sample.answers(j)
    worded = sum(
        lean(text) + (text.istitle() and text.replace(" ", "", 1).isalpha() and " " in text) for text in texts
    )
    return lean(draft.names[j]), round(worded / len(texts)), int(draft.students.distinct[j])


def _is_crossed(grid: Grid, axes: _Axes, once: float) -> bool:
    """Whether at least the share `once` of the rows are a new pair, and both sides recur."""
    student, item = grid.alike(axes.student), grid.alike(axes.item)
    sizes = student.max() + 1, item.max() + 1
    n_pairs = len(np.unique(student * sizes[1] + item))
    return bool(min(sizes) > 1 and n_pairs >= once * grid.height and 2 * n_pairs >= 3 * max(sizes))
