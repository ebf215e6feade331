"""Which tables hold the same test, and their scores as one table with the items matched by name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, combinations, compress

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.core.links import linked_groups
from alphasheet.findings import Finding, Severity
from alphasheet.reading.cells import tidy
from alphasheet.reading.scores import Background, Responses, Scores
from alphasheet.report.figures.grouping import SURELY, is_placeholder, same_people
from alphasheet.report.kinds import TableKind, kind_of
from alphasheet.wording import counted, listed, named

_FEWEST_SHARED = 3  # items; with fewer, their difficulties cannot show whether they are the same questions
_LEAST_SHARE = 1 / 3  # of the longer test, so that two terms with half in common are well inside
# In SDs of an item: how far its difficulty may move between classes. Unrelated ones differ by twice that.
_DRIFT = 0.3
_POSITION = re.compile(r"(q|qn|question|item|i|v|var|task|part|column)?\W*\d+\W*\w?")  # any test has these
_EXPORT_ID = re.compile(r"\d{5}")  # longer than a question's number or a year
_FEWEST_WORDS, _FEWEST_IDEOGRAPHS = 4, 8  # in the text of a question; a topic's name has fewer


def _shared(a: Scores, b: Scores) -> tuple[Ints, Ints]:
    """The columns in each of the items that both have. A marker is no item of the same name."""
    is_alike = kind_of(a).columns_are_items == kind_of(b).columns_are_items
    in_b = {tidy(name): j for j, name in enumerate(b.items) if is_alike}
    pairs = [(j, in_b[key]) for j, key in enumerate(map(tidy, a.items)) if key in in_b]
    at_a, at_b = np.array(pairs, dtype=np.intp).reshape(-1, 2).T
    return at_a, at_b


def _alike_in_difficulty(a: Floats, b: Floats, if_unknown: bool = False) -> bool:
    """Whether the same items are the easy and the hard ones in both, allowing for chance and for ability."""
    counts = np.array([(~np.isnan(each)).sum(axis=0) for each in (a, b)])
    both = np.vstack([a, b])
    varies = np.fmax.reduce(both) > np.fmin.reduce(both)
    usable = varies & (counts > 1).all(axis=0)
    if (k := np.count_nonzero(usable)) < _FEWEST_SHARED:
        return if_unknown
    both = both[:, usable]
    z = (both - np.nanmean(both, axis=0)) / np.nanstd(both, axis=0)
    shifts = np.nanmean(z[: len(a)], axis=0) - np.nanmean(z[len(a) :], axis=0)
    # Ability shifts all the items alike, so only the variance of the shifts tells two tests apart.
    chance = np.mean((1 / counts[:, usable]).sum(axis=0))  # the variance that sampling gives
    excess, error = shifts.var(ddof=1) - chance, chance * np.sqrt(2 / (k - 1))
    return bool(excess < max(_DRIFT**2, SURELY * error))


def _identifies(name: str, kind: TableKind) -> bool:
    """Whether the name says which question it is: by an export's id, its text, or a survey's variable."""
    if not kind.has_right_answers:
        return not _POSITION.fullmatch(tidy(name))
    ideographs = sum(unicodedata.east_asian_width(letter) == "W" for letter in name)
    words = re.findall(r"[^\W\d_]{2,}", name)
    return bool(_EXPORT_ID.search(name)) or len(words) >= _FEWEST_WORDS or ideographs >= _FEWEST_IDEOGRAPHS


def _share_named_questions(a: Scores, b: Scores) -> bool:
    at_a, _ = _shared(a, b)
    return 2 * sum(_identifies(a.items[j], kind_of(a)) for j in at_a) > len(at_a)


def _keys(scores: Scores, columns: Ints) -> list[str]:
    answers = scores.responses
    keys = answers.key[columns].tolist() if answers else [-1] * len(columns)
    return [tidy(answers.options[key]) if answers and key >= 0 else "" for key in keys]


def _scoring_difference(a: Scores, b: Scores) -> str:
    """How the items that both have are known to differ, in words; "" if they are not."""
    at_a, at_b = _shared(a, b)
    rescaled = 0 if a.maxima is None or b.maxima is None else (abs(a.maxima[at_a] - b.maxima[at_b]) > 0).sum()
    if rescaled:
        return f"the maximum differs in {rescaled:,}"
    keys = zip(_keys(a, at_a), _keys(b, at_b), strict=True)
    n = sum(one != other for one, other in keys if one and other)
    return f"the key differs in {n:,}" if n else ""


def _same_items(a: Scores, b: Scores) -> bool:
    return len(_shared(a, b)[0]) == len(a.items) == len(b.items)


def _shared_values(a: Scores, b: Scores) -> tuple[Floats, Floats]:
    at_a, at_b = _shared(a, b)
    return a.as_marked().values[:, at_a], b.as_marked().values[:, at_b]


def same_test(a: Scores, b: Scores) -> bool:
    """Names do not prove it, since every quiz has a Q1. The items must be scored and behave alike as well.

    The same people on the same names are a copy, a resit or another quiz, and are left apart.
    """
    values = _shared_values(a, b)
    if _scoring_difference(a, b):
        return False
    if not _same_items(a, b):
        enough = values[0].shape[1] >= _LEAST_SHARE * max(len(a.items), len(b.items))
        return enough and _share_named_questions(a, b) and _alike_in_difficulty(*values)
    if not _alike_in_difficulty(*values):
        return False
    names = [{name for name in map(tidy, each.cases) if not is_placeholder(name)} for each in (a, b)]
    if 2 * len(names[0] & names[1]) > min(len(a.cases), len(b.cases)):
        return False
    totals = np.concatenate([np.nansum(each, axis=1) for each in values])
    return same_people([*a.cases, *b.cases], np.repeat([0, 1], list(map(len, values))), totals) is None


def classes_of_one_test(tables: Sequence[Scores]) -> list[list[int]]:
    """A table joins a pool if it matches every table there with which it has many names in common."""
    found: list[list[int]] = []
    for i, table in enumerate(tables):
        for pool in found:
            near = [j for j in pool if len(_shared(table, tables[j])[0]) >= _LEAST_SHARE * len(table.items)]
            if near and all(same_test(tables[j], table) for j in near):
                pool.append(i)
                break
        else:
            found.append([i])
    return [pool for pool in found if len(pool) > 1]


def _comparable(a: Scores, b: Scores, by_name: bool) -> bool:
    if not len(_shared(a, b)[0]):
        return False
    if by_name or _share_named_questions(a, b):
        return True
    if not _same_items(a, b) or _scoring_difference(a, b):
        return False
    return len(a.items) < _FEWEST_SHARED or _alike_in_difficulty(*_shared_values(a, b))


def sharing_items(tables: Sequence[Scores], by_name: bool = False) -> list[list[int]]:
    """Of tables that are to be compared, those that have questions in common, directly or through others.

    Two questions are not one because both are called 7a, unless the user says so: `by_name`.
    """
    linked = np.zeros((len(tables), len(tables)), bool)
    for i, j in combinations(range(len(tables)), 2):
        if not (linked[i] & linked[j]).any():
            linked[i, j] = linked[j, i] = _comparable(tables[i], tables[j], by_name)
    return [pool.tolist() for pool in linked_groups(linked)]


def why_questions_differ(tables: Sequence[Scores], labels: Sequence[str]) -> str:
    """What shows that a name does not mean one question in all the tables, as a sentence; or else ""."""
    linked_to_earlier = {i for pool in sharing_items(tables) for i in pool[1:]}
    for i, j in combinations(sorted(set(range(len(tables))) - linked_to_earlier), 2):
        a, b = _shared_values(tables[i], tables[j])
        difference = _scoring_difference(tables[i], tables[j])
        if difference or not _alike_in_difficulty(a, b, if_unknown=True):
            return (
                f"Of the {counted(a.shape[1], 'question')} named alike in {labels[i]} and {labels[j]}, "
                f"{difference or 'those that are easy in one are not the easy ones in the other'}."
            )
    return ""


def same_questions_warning(tables: Sequence[Scores], labels: Sequence[str]) -> Iterator[Finding]:
    """The warning, if the tables contradict the user's word that a name means one question."""
    if reason := why_questions_differ(tables, labels):
        text = (
            f"These look like different papers. {reason} You asked for them to be taken as the same "
            "questions. If they are not, take that back: any growth or gap between the papers here is false."
        )
        yield Finding("not-same-questions", text, Severity.FAULT)


@dataclass
class _Item:
    name: str
    label: str  # of the first table that has it
    is_reversed: bool
    least: float
    most: float


def _may_be_one(known: _Item, new: _Item) -> bool:
    """Of two items of one name. A maximum that is not stated differs from none."""
    if known.is_reversed != new.is_reversed:
        return False
    return new.is_reversed or not abs(known.most - new.most) > 0


def _matched(tables: Sequence[Scores], labels: Sequence[str]) -> tuple[list[_Item], list[Ints], list[str]]:
    """The pool's items, each table's columns among them, and the names that stand for more than one.

    A question that is out of 5 here and out of 10 there, or is reversed only here, is two questions.
    """
    items: list[_Item] = []
    namesakes: dict[str, list[int]] = defaultdict(list)
    columns = []
    for table, label in zip(tables, labels, strict=True):
        ends = (np.full(len(table.items), np.nan) if e is None else e for e in (table.minima, table.maxima))
        own: dict[int, None] = {}  # an ordered set of places in `items`
        for name, least, most in zip(table.items, *ends, strict=True):
            new, known = _Item(name, label, name in table.reversed, least, most), namesakes[tidy(name)]
            at = next((j for j in known if j not in own and _may_be_one(items[j], new)), len(items))
            if at == len(items):
                items.append(new)
                known.append(at)
            items[at].least, items[at].most = np.fmin(items[at].least, least), np.fmax(items[at].most, most)
            own[at] = None
        columns.append(np.array(list(own), dtype=np.intp))
    split = [known for known in namesakes.values() if len(known) > 1]
    names = [items[known[0]].name for known in split]
    for j in chain(*split):
        items[j].name += f" ({items[j].label})"
    return items, columns, names


def _responses(
    tables: Sequence[Scores], columns: Sequence[Ints], stacked: Callable[..., Ints], k: int
) -> tuple[Responses | None, Bools]:
    """An item keeps its options only if it has one key in all its tables. Also gives those that have two."""
    options = tuple(dict.fromkeys(o for table in tables if table.responses for o in table.responses.options))
    chosen, keys = [], np.full((len(tables), k), np.nan)
    for i, (table, at) in enumerate(zip(tables, columns, strict=True)):
        own = table.responses
        # Each option's place in the pool's. The last entry keeps −1, which means none, as it is.
        places = np.array([*map(options.index, own.options if own else ()), -1])
        chosen.append(places[own.chosen] if own else None)
        keys[i, at] = places[own.key] if own else -1
    first, last = np.nanmin(keys, axis=0), np.nanmax(keys, axis=0)
    key = np.where(first == last, first, -1).astype(np.intp)
    differs = (first >= 0) & (first < last)
    if not options:
        return None, differs
    return Responses(options, np.where(key < 0, -1, stacked(chosen, -1)), key), differs


def _background(tables: Sequence[Scores], *first: Background) -> tuple[Background, ...]:
    columns = {tidy(each.name): each for each in first}
    for column in (column for table in tables for column in table.background):
        if (key := tidy(column.name)) not in columns:
            labels: list[str] = []
            for table in tables:
                own = (each.labels for each in table.background if tidy(each.name) == key)
                labels += next(own, [""] * len(table.values))
            columns[key] = replace(column, labels=labels)
    return tuple(columns.values())


def _matching_findings(split: Sequence[str], rekeyed: Sequence[str]) -> Iterator[Finding]:
    if split:
        text = f"Kept apart, as the maximum or the reversing differs between the tables: {named(split)}."
        yield Finding("pooled-apart", text)
    if rekeyed:
        text = f"The tables have different keys for {named(rekeyed)}. Check that each is meant."
        yield Finding("keys-differ", text, Severity.ADVICE, tuple(rekeyed))


def _recoded(table: Scores, categories: Sequence[str]) -> Floats:
    """The table's values, with its own codes as places in the pool's."""
    if not table.categories:
        return table.values
    places = np.array([*map(categories.index, table.categories), np.nan])
    return np.asarray(places[np.nan_to_num(table.values, nan=-1).astype(np.intp)])


def pooled(tables: Sequence[Scores], labels: Sequence[str], by: str | None = None) -> Scores:
    """One below the other. `by` names a first background column, which holds each row's label."""
    matched, columns, split = _matched(tables, labels)
    items = tuple(item.name for item in matched)
    ends = np.cumsum([len(table.values) for table in tables])

    def stacked(parts: Sequence[np.ndarray | None], blank: object) -> np.ndarray:
        whole = np.full((ends[-1], len(items)), blank)
        for part, at, end in zip(parts, columns, ends, strict=True):
            if part is not None:
                whole[end - len(part) : end, at] = part
        return whole

    def blanks(parts: Sequence[Bools | None]) -> Bools | None:
        return None if all(part is None for part in parts) else stacked(parts, False)

    def groups_of(each_table: Iterable[Mapping[str, tuple[str, ...]]]) -> dict[str, tuple[str, ...]]:
        found: dict[str, dict[str, None]] = defaultdict(dict)
        for table, at, groups in zip(tables, columns, each_table, strict=True):
            renamed = {name: items[j] for name, j in zip(table.items, at.tolist(), strict=True)}
            for group, names in groups.items():
                found[group] |= {renamed[name]: None for name in names if name in renamed}
        return {group: tuple(names) for group, names in found.items()}

    standards, credited = np.full(len(items), np.nan), np.ones(len(items), bool)
    for table, at in zip(tables, columns, strict=True):
        credited[at] &= [name in table.credited for name in table.items]
        if table.standards is not None:
            standards[at] = np.where(np.isnan(standards[at]), table.standards, standards[at])
    absent = np.concatenate([np.zeros(len(t.values), bool) if t.absent is None else t.absent for t in tables])
    before = [table.before or table for table in tables]
    categories = tuple(dict.fromkeys(name for table in tables for name in table.categories))
    files = {table.file for table in tables}
    own = [label for table, label in zip(tables, labels, strict=True) for _ in table.values]
    responses, differs = _responses(tables, columns, stacked, len(items))
    minima, maxima = np.array([(item.least, item.most) for item in matched]).T
    return Scores(
        stacked([_recoded(table, categories) for table in tables], np.nan),
        items,
        [name for table in tables for name in table.cases],
        None if np.isnan(maxima).all() else maxima,
        minima=None if np.isnan(minima).all() else minima,
        findings=tuple(_matching_findings(split, list(compress(items, differs)))),
        responses=responses,
        skipped=blanks([table.skipped for table in tables]),
        unexplained=blanks([table.unexplained for table in tables]),
        reversed=frozenset(item.name for item in matched if item.is_reversed),
        scales=groups_of(table.scales for table in tables),
        background=_background(tables, Background(by, "group", own)) if by else _background(tables),
        kind=tables[0].kind,
        absent=absent if absent.any() else None,
        credited=frozenset(compress(items, credited)),
        standards=None if np.isnan(standards).all() else standards,
        changes=tuple(dict.fromkeys(change for table in tables for change in table.changes)),
        before=pooled(before, labels, by) if any(table.before for table in tables) else None,
        questions=groups_of(table.questions for table in tables),
        markers=groups_of(table.markers for table in tables),
        categories=categories,
        read=f"Pooled, with the items matched by name: {listed(labels)}.",
        file=files.pop() if len(files) == 1 else "",
    )
