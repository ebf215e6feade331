"""Tables whose columns are not their items: which columns say whose each score is, and on what."""

import itertools
import re
from dataclasses import dataclass, replace

import numpy as np

from alphasheet.errors import AlphasheetError
from alphasheet.findings import Remedy
from alphasheet.reading import words
from alphasheet.reading.applying.reshaping import NOT_LONG, Gathered, gathered, under_own_headers
from alphasheet.reading.grid import LETTER, NUMBER, RATING, Grid
from alphasheet.reading.layout import ColumnLayout, ColumnRole, Layout, Orientation
from alphasheet.reading.proposing.draft import Claim, Doubt, Draft, column, table
from alphasheet.reading.proposing.facts import ABOUT
from alphasheet.reading.proposing.regions import TOP_ROWS, own_headers
from alphasheet.wording import listed

_WHO = words.PERSON | words.ID | words.vocabulary("subject essay script")
_VALUE = words.RIGHT | words.vocabulary("value rating resp outcome wert valeur valor")
_BESIDE = words.ID | words.NUMBERING | words.NAME | words.BESIDE_PERSON | words.vocabulary("title label text")
_BESIDE_SCORE = words.ITEM | words.BESIDE_SCORE | words.vocabulary("is awarded auto manual")
_NEARLY_ALL = 0.9  # of the rows
_MOST_ATTEMPTS = 5  # on average, of a student on an item
_RECUR = 1.5  # rows for each student and for each item, on average
_MOST_UNNAMED = 6  # columns, in which students and items are looked for by their cells alone
Roles = dict[int, ColumnRole]


@dataclass(frozen=True)
class Reshaped:
    """A table with its items gathered, and what is known of that table already."""

    grid: Grid
    names: list[str]
    claims: list[Claim | Doubt]


def _reshaped(found: Gathered, names: list[str], claims: list[Claim | Doubt], reason: str) -> Reshaped:
    for j, item in enumerate(found.items, len(names)):
        if not words.only(item.name, words.SUM | words.SHARE, words.SCORE | words.BESIDE_SCORE):
            role = "item" if found.grid.entries[j] else None
            claims.append(
                column(j, reason, role=role, key=item.key, marker=item.marker, part_of=item.part_of)
            )
    return Reshaped(found.grid, [*names, *(item.name for item in found.items)], claims)


def header_per_student(grid: Grid) -> Reshaped | None:
    """ILIAS heads each student's row anew when its questions were drawn at random."""
    headers = own_headers(grid)
    if not len(headers):
        return None
    first = int(headers[0])
    n_fixed = int((grid.codes[headers] == grid.codes[first]).all(axis=0).argmin())
    shape = table("the export's", orientation="header-per-student", header=int(grid.rows[first]) + 1)
    claims: list[Claim | Doubt] = [
        shape,
        table("the export's marks", kind="test", is_export=True, blanks="missing"),
    ]
    found = under_own_headers(grid, first, n_fixed)
    return _reshaped(found, grid.row_texts(first)[:n_fixed], claims, "a question's title")


def _gathered(draft: Draft, roles: Roles, orientation: Orientation) -> tuple[Gathered, list[Claim | Doubt]]:
    """The user's roles win, as they will in the Layout, so that applying it gathers the same items."""
    roles = roles | {j: chosen["role"] for j, chosen in enumerate(draft.column_choices) if "role" in chosen}
    columns = [replace(draft.column(j), role=roles.get(j)) for j in range(draft.grid.width)]
    found = gathered(draft.students, columns, orientation)
    reason = "a row per score" if orientation == "long" else "the columns beside each score"
    claims: list[Claim | Doubt] = [table(reason, orientation=orientation)]
    claims += [column(j, ABOUT if role in ("name", "id") else reason, role=role) for j, role in roles.items()]
    if "marker" in roles.values():
        claims.append(table("a column of markers", kind="markers"))
    return found, claims


def slots(draft: Draft) -> Reshaped | None:
    """Moodle's Question 1, Response 1, Right answer 1; or an examiner's name before each station's score."""
    names, grid = draft.names, draft.students
    roles: Roles = {}
    for j in range(1, len(names) - 1):
        numbers = re.findall(r"\d+", names[j])
        if not numbers or numbers != re.findall(r"\d+", names[j + 1]):
            continue
        if words.only(names[j], words.ANSWER) and words.only(names[j + 1], words.RIGHT, words.ANSWER):
            if grid.entries[j + 1]:  # an essay has no right answer
                if words.only(names[j - 1], words.ITEM):
                    roles[j - 1] = "question"
                roles |= {j: "score", j + 1: "key"}
        elif words.has(names[j], words.MARKER) and not grid.numeric[j] and grid.numeric[j + 1]:
            roles |= {j: "marker", j + 1: "score"}
    if draft.choices.orientation == "slots" and draft.having("score"):
        roles = _chosen(draft, "question", "marker", "score", "key")
    if list(roles.values()).count("score") < 2:
        return None
    found, claims = _gathered(draft, roles, "slots")
    claims += [column(j, "details beside the scores", role="ignored") for j in range(min(roles), len(names))]
    if "key" in roles.values():
        claims += [
            table("the export's mark", skipped=("-",), is_export=True),
            table("answers and a key", kind="test"),
            table("questions drawn at random", blanks="missing"),
        ]
    return _reshaped(found, names, claims, "named beside its scores")


def row_per_score(draft: Draft) -> Reshaped | None:
    """Students and items come again and again, but seldom together. Their headings prove which is which."""
    grid, names = draft.students, draft.names
    is_stated = draft.choices.orientation == "long" or bool(draft.having("score"))
    headed = roles = None
    if grid.width > 2:
        headed = _by_headings(draft, is_stated)
        roles = headed or _by_cells(draft, is_stated)
    if not roles:
        if is_stated:
            raise AlphasheetError(
                NOT_LONG,
                [Remedy("Or, to say which is the name, the question and the score", "role")],
            )
        return None
    for j, name in enumerate(names):
        if words.only(name, words.ATTEMPT, words.NUMBERING):
            roles.setdefault(j, "attempt")
    found, claims = _gathered(draft, roles, "long")
    constant = _is_the_students_own(grid, _with(roles, "name", "id"))
    others = [j for j in range(len(names)) if j not in roles and (grid.numeric[j] or not constant[j])]
    claims += [column(j, "details beside the scores", role="ignored") for j in others]
    for j in _headed(draft, words.MOST | words.POSSIBLE, words.SCORE)[:1]:
        tops = grid.values[found.first_rows, j].tolist()
        claims += [column(at, highest=top) for at, top in enumerate(tops, len(names)) if top > 0]
    scores = _with(roles, "score")
    rivals = [j for j in _scorable(draft) if j not in roles and not constant[j] and grid.numeric[j]]
    is_headed = all(words.has(names[j], words.SCORE | _VALUE | words.ANSWER) for j in scores)
    is_proved = draft.having("score") or (headed and (is_headed or not rivals))
    if not is_proved:
        claims.append(_may_be_long(draft, roles))
    return _reshaped(found, names, claims, "named in a row")


def _may_be_long(draft: Draft, roles: Roles) -> Doubt:
    parts = {"students": ("name", "id"), "items": ("question", "marker"), "scores": ("score",)}
    places = (
        f"the {what} in {listed(draft.labels[j] for j in _with(roles, *of))}" for what, of in parts.items()
    )
    columns = tuple(ColumnLayout(draft.labels[j], role) for j, role in roles.items())
    remedies = (
        Remedy("If each row is a student", "layout", ("students-in-rows",)),
        Remedy("To say which column is the name, the question or the score", "role"),
    )
    text = f"Each row looks like one score, with {listed(places)}."
    return Doubt("orientation", text, Layout(orientation="long", columns=columns), remedies)


def _chosen(draft: Draft, *roles: ColumnRole) -> Roles:
    """The columns to which the user gave these roles."""
    return {j: role for j, known in enumerate(draft.columns) for role in roles if known.role == role}


def _with(roles: Roles, *wanted: str) -> list[int]:
    return sorted(j for j, role in roles.items() if role in wanted)


def _is_the_students_own(grid: Grid, who: list[int]) -> np.ndarray:
    """For each column, whether it is the same in all of a student's rows, as their total is."""
    student = grid.alike(who)
    return np.asarray(
        (grid.codes == grid.codes[np.unique(student, return_index=True)[1][student]]).all(axis=0)
    )


def _scorable(draft: Draft) -> list[int]:
    sample, never = draft.sample, words.MOST | words.POSSIBLE | words.FACT | words.SHARE | words.MARKER
    fit = (2 * sample.counts[NUMBER : RATING + 1].sum(axis=0) > sample.entries) & (sample.distinct > 1)
    return [
        j
        for j in np.flatnonzero(fit).tolist()
        if not words.has(draft.names[j], never) and j not in draft.excluded
    ]


def _headed(draft: Draft, known: frozenset[str], beside: frozenset[str] = _BESIDE) -> list[int]:
    """The filled columns that have such a heading, without a number: "Question", but not "Question 1"."""
    plain = (
        j
        for j, name in enumerate(draft.names)
        if draft.students.entries[j] and not any(map(str.isdigit, name))
    )
    return [j for j in plain if words.only(draft.names[j], known, beside)]


def _who(draft: Draft, columns: list[int]) -> Roles:
    is_id = [draft.students.numeric[j] or words.has(draft.names[j], words.ID) for j in columns]
    return {j: "id" if numbers else "name" for j, numbers in zip(columns, is_id, strict=True)}


def _by_headings(draft: Draft, is_stated: bool) -> Roles | None:
    """The roles of a long table's columns. `is_stated` if the user said that it is long."""
    grid = draft.students
    filled = grid.entries > grid.height / 2
    questions = draft.having("question") or [
        j for j in _headed(draft, words.ITEM | {"part", "station"}) if filled[j]
    ]
    markers = draft.having("marker") or [j for j in _headed(draft, words.MARKER) if filled[j]]
    axes = questions + markers
    student = draft.having("name", "id") or [j for j in _headed(draft, _WHO) if filled[j] and j not in axes]
    if not (axes and student):
        return None
    student = [j for j in student if grid.distinct[j] < grid.height] or student
    if len(questions) > 1:  # of Quiz, Question id and Question title, one may be enough
        alone = [j for j in questions if grid.distinct[j] == grid.alike(questions).max() + 1]
        questions = [min(alone, key=lambda j: bool(grid.numeric[j]))] if alone else questions
    markers_matter = (
        draft.having("marker") or draft.choices.kind == "markers" or _names_stations(draft, questions)
    )
    if questions and not markers_matter and _is_crossed(grid, student, questions, _NEARLY_ALL):
        markers = []  # each answer was marked once, so the column only says by whom
    constant = _is_the_students_own(grid, student)
    scorable = [j for j in _scorable(draft) if j not in axes + student and not constant[j]]
    if not (is_stated or markers) and sum(draft.series[j] is not None for j in scorable) > 1:
        return None
    roles = _who(draft, student)
    roles.update(dict.fromkeys(questions, "question"))
    roles.update(dict.fromkeys(markers, "marker"))
    roles |= _scores(draft, scorable, are_criteria=not questions)
    is_long = is_stated or _is_crossed(grid, student, questions + markers, 1 / _MOST_ATTEMPTS)
    return roles if is_long and "score" in roles.values() else None


def _names_stations(draft: Draft, questions: list[int]) -> bool:
    return any(words.has(draft.names[j], words.vocabulary("station criterion criteria")) for j in questions)


def _scores(draft: Draft, scorable: list[int], are_criteria: bool) -> Roles:
    """Those that are headed so; or answers beside the right ones; or else what is left."""
    grid = draft.students
    if chosen := _chosen(draft, "score", "key"):
        return chosen
    for known in (words.SCORE, _VALUE, words.ANSWER):
        if headed := [j for j in _headed(draft, known, _BESIDE_SCORE) if j in scorable]:
            fill_in = ((grid.kinds[:, headed] >= NUMBER).sum(axis=1) <= 1).all()  # as Auto and Manual do
            return dict.fromkeys(headed if fill_in else headed[:1], "score")
    right = [j for j in _headed(draft, words.KEY | words.RIGHT, words.ANSWER) if grid.counts[LETTER, j]]
    if right and (given := _headed(draft, words.ANSWER, words.PERSON | {"given"})):
        return {given[0]: "score", right[0]: "key"}
    scorable = [j for j in scorable if not words.has(draft.names[j], words.SUM)]
    return dict.fromkeys(scorable if are_criteria or len(scorable) == 1 else (), "score")


def _by_cells(draft: Draft, is_stated: bool) -> Roles | None:
    """Two columns whose entries are crossed, beside one of scores. Numbers must also come in runs."""
    grid, sample, scorable = draft.students, draft.sample, _scorable(draft)
    if grid.width > _MOST_UNNAMED and not is_stated:
        return None
    filled = (sample.entries > _NEARLY_ALL * sample.height) & (2 * sample.counts[RATING] < sample.height)
    headed = [j for j in _headed(draft, words.SCORE | _VALUE, _BESIDE_SCORE) if j in scorable]
    for score in headed[:1] or scorable[::-1][:2]:
        others = [j for j in np.flatnonzero(filled).tolist() if j != score][:_MOST_UNNAMED]
        for sides in map(list, itertools.combinations(others, 2)):
            if len(set(scorable) - {score, *sides}) > len(headed) and not is_stated:
                continue
            runs = np.count_nonzero(np.diff(grid.codes[:, sides], axis=0), axis=0) + 1
            in_runs = (
                (runs == grid.distinct[sides]).any() and grid.height > TOP_ROWS and draft.selection is None
            )
            item, student = sorted(sides, key=lambda j: (*_like_students(draft, j), -j))
            may_be_long = is_stated or in_runs or not grid.numeric[sides].all()
            if may_be_long and _is_crossed(grid, [student], [item], _NEARLY_ALL):
                return _who(draft, [student]) | {item: "question", score: "score"}
    return None


def _like_students(draft: Draft, j: int) -> tuple[int, int]:
    """To sort by: a column is more like the students by its heading, and then by having more values."""
    name = draft.names[j]
    by_heading = int(words.has(name, _WHO)) - int(words.has(name, words.ITEM | words.MARKER))
    return by_heading, int(draft.students.distinct[j])


def _is_crossed(grid: Grid, student: list[int], item: list[int], once: float) -> bool:
    """Whether at least the share `once` of the rows are a new pair, and both sides recur."""
    students, items = grid.alike(student), grid.alike(item)
    sizes = students.max() + 1, items.max() + 1
    n_pairs = len(np.unique(students * sizes[1] + items))
    return bool(min(sizes) > 1 and n_pairs >= once * grid.height and n_pairs >= _RECUR * max(sizes))
