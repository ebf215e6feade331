"""Finds the blocks of items: columns side by side that share a stem, a set of answers or a stated maximum.

A questionnaire's blocks are its scales, and its background questions belong to none. A test's parts are one
test. No correlation is looked at: a column that disagrees with the rest is what users came to find.
"""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.findings import Finding, Remedy
from alphasheet.reading import words
from alphasheet.reading.grid import EMPTY, LETTER, MARK, NUMBER, SAMPLE, SPOILT
from alphasheet.reading.layout import Doubt
from alphasheet.reading.naming import Series, is_sentence
from alphasheet.reading.ratings import YES_NO
from alphasheet.reading.rules.draft import Claims, Draft, column, table
from alphasheet.reading.rules.keys import lettered
from alphasheet.reading.scores import LONGEST_RATING, USUAL_RATING
from alphasheet.wording import listed, shortened

_BACKGROUND, _TEXT = "questions that belong to no scale", "text"
_SMALL, _POINTS = "small whole numbers", "points"
_FEWEST = 3  # columns, for them to be a block by their answers alone
_MOST_ANSWERS = 13  # different ones, in a column of closed questions
_HIGHEST_MARK = 100
_SAME_SCALE = 0.6  # of the items' lowest maximum: what the best of a class reach even on a hard item
_NARROW = 0.7  # the lowest over the highest, in a column of ages or years
_FEWEST_ROWS = 8  # for the range of a column to say anything
_BUT_FOR_SLIPS = 0.95  # of a column's scores
_GENERIC = words.ITEM | words.vocabulary("v x i var")


@dataclass(frozen=True)
class _Column:
    at: int
    family: object  # a scale of words, _SMALL or _POINTS
    low: float
    high: float
    series: Series | None
    is_statement: bool  # its heading is one, and its numbers can be agreement with it

    @property
    def stem(self) -> str | None:
        return self.series.stem if self.series and self.series.tight else None

    @property
    def is_worded(self) -> bool:
        return self.family not in (_SMALL, _POINTS)

    def is_like(self, other: "_Column") -> bool:
        """Whether they may share a set of answers, though a class leaves a step or two unused."""
        if self.family != other.family or self.is_worded:
            return self.family == other.family
        if self.is_statement and other.is_statement:  # a negative one may draw only 1 and 2
            return True
        return self.is_tick == other.is_tick and abs(self.high - other.high) <= 2

    @property
    def is_tick(self) -> bool:
        return self.high <= 2 and self.high - self.low <= 1


def _columns(draft: Draft) -> list[_Column]:
    values, found = draft.values, []
    fitting = np.where((values % 1 == 0) & (abs(values) <= LONGEST_RATING), values, np.nan)
    n_scores, n_fitting = (np.count_nonzero(~np.isnan(each), axis=0) for each in (values, fitting))
    small = n_fitting >= _BUT_FOR_SLIPS * n_scores
    whole = np.nansum(values % 1, axis=0) == 0
    shown = np.where(small, fitting, values)
    low, high = (np.nan_to_num(pick.reduce(shown, axis=0)).tolist() for pick in (np.fmin, np.fmax))
    for j in filter(draft.has_points, draft.having(None, "item")):
        said, variable = draft.columns[j], draft.grid.sheet.variables.get(int(draft.grid.columns[j]))
        own = draft.series[j]
        slider = draft.table.get("survey") and own and own.tight and whole[j] and high[j] <= _HIGHEST_MARK
        family = said.get("family") or said.get("words") or (_SMALL if small[j] or slider else _POINTS)
        if variable and len(variable.values) > 2 and not draft.series[j]:
            family = tuple(variable.values.values())
        name = draft.names[j]
        is_statement = is_sentence(name) and "?" not in name and 1 <= low[j] <= high[j] <= USUAL_RATING
        found.append(
            _Column(
                j,
                family,
                low[j],
                high[j],
                draft.series[said.get("copy_of", j)] or draft.series[j],
                is_statement,
            )
        )
    return found


def text_and_empty(draft: Draft) -> Claims:
    """Columns without points. Those that look like answers are items all the same, which wait for a key."""
    grid, unread = draft.students, _unread_answers(draft)
    scored = [j for j in draft.having(None, "item") if draft.has_points(j)]
    stems = {draft.series[j] for j in scored} - {None}
    has_a_block = len(scored) >= _FEWEST and bool(stems or len(scored) > len(unread))
    if len(scored) < _FEWEST and not unread:  # such as typed answers to Q1, Q2 and so on
        numbered = [
            j for j in draft.having(None) if (each := draft.series[j]) and each.tight and grid.entries[j]
        ]
        unread = [j for j in numbered if j not in scored] if len(numbered) >= _FEWEST else []
    letters = set(lettered(draft)) & set(unread)
    for j in draft.having(None):
        series, numbers = draft.series[j], grid.counts[NUMBER, j] + grid.counts[SPOILT, j]
        among_items = bool(series and series.tight and series in stems)
        if j in unread and (not has_a_block or (len(letters) >= _FEWEST and j in letters and series)):
            yield column(j, "answers that have no points yet", role="item")
        elif not grid.entries[j]:
            yield column(
                j, "having no scores", role="item" if draft.setting.selected and among_items else "ignored"
            )
        elif not draft.has_points(j):
            spoilt = (among_items or draft.highest(j) > 0) and (
                5 * numbers > grid.entries[j] or draft.setting.selected
            )
            yield column(j, "named like the items" if spoilt else _TEXT, role="item" if spoilt else "ignored")
        elif (
            not draft.names[j]
            and 2 * sum(map(bool, draft.names)) > grid.width
            and 2 * grid.counts[EMPTY, j] > grid.height
            and grid.sheet.name is not None  # in a text file, it is a row that slipped
        ):
            yield column(j, "jottings beside the table", role="ignored")
    if len(left_out := [j for j in unread if draft.role(j) != "item"]) >= _FEWEST:
        yield _not_analysed(draft, left_out, "answers whose points are not known")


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


def _not_analysed(draft: Draft, at: Sequence[int], what: str) -> Finding:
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


def items(draft: Draft) -> Claims:
    columns = _columns(draft)
    blocks = _rated_blocks(draft, columns)
    stems = {each.series.stem if each.series else draft.names[each.at] for each in columns}
    if columns and all(
        words.only(stem, words.MARKER) or words.only(stem[:-1], words.MARKER) for stem in stems
    ):
        yield table("the columns are named as markers", kind="markers")
    if any(draft.columns[each.at].get("marked") for each in columns):
        yield table("the points possible are stated", kind="test")
    yield table("ratings", kind="questionnaire" if _is_a_questionnaire(draft, columns, blocks) else None)
    yield table("marks", kind="test")
    if draft.table["kind"] == "questionnaire" and blocks:
        yield from _scales(draft, columns, blocks)
    else:
        yield from _parts(draft, columns)


def _rated_blocks(draft: Draft, columns: list[_Column]) -> list[list[_Column]]:
    """The series that hold ratings or ticks, and then the runs of other columns that share their answers."""
    members: dict[object, list[_Column]] = defaultdict(list)
    for each in columns:
        if each.stem is not None and each.family != _POINTS:
            members[each.stem, each.family].append(each)
    blocks = []
    for series in members.values():
        usual = sorted(series, key=lambda each: each.high)[len(series) // 2]
        beside: set[int] = set()
        for a, b in itertools.pairwise(series):
            beside |= {a.at, b.at} if a.is_like(b) and not a.is_tick else set()
        fit = [each.at for each in series if each.is_like(usual) or each.at in beside]
        block = [each for each in series if fit[0] <= each.at <= fit[-1]]
        generic = not usual.stem or (words.only(usual.stem, _GENERIC) and not usual.stem[-1].isdigit())
        together = 2 * np.count_nonzero(np.diff([each.at for each in block]) == 1) >= len(block) - 1
        counts_up = len(fit) > 2 or _are_consecutive([draft.short_names[j] for j in fit])  # not Age3 and Age5
        if len(fit) >= 2 + generic and counts_up and (together or not generic):
            blocks.append(block)
    taken = {each.at for block in blocks for each in block}
    runs: list[list[_Column]] = []
    for each in (each for each in columns if each.at not in taken and each.family != _POINTS):
        if runs and each.at - runs[-1][-1].at <= 1 + each.is_worded and each.is_like(runs[-1][-1]):
            runs[-1].append(each)
        else:
            runs.append([each])
    for run in runs:  # beside named scales, background questions with codes of all sizes make runs too
        one_top = 4 * max(Counter(each.high for each in run).values()) >= 3 * len(run)
        if len(run) >= _FEWEST - run[0].is_worded and (one_top or run[0].is_worded or not taken):
            cuts = [0, *(n for n in range(1, len(run)) if run[n].at > run[n - 1].at + 1), len(run)]
            grids = [run[start:end] for start, end in itertools.pairwise(cuts)]
            blocks += grids if min(map(len, grids)) >= _FEWEST else [run]
    return sorted(blocks, key=lambda block: block[0].at)


def _are_consecutive(names: list[str]) -> bool:
    numbers = [int(found[-1]) for name in names if (found := re.findall(r"\d{1,9}", name))]
    return len(numbers) < 2 or abs(numbers[0] - numbers[1]) <= 1


def are_ratings(values: Floats) -> bool:
    """For a bare block of numbers: whole ones from 1 to the top of a usual scale, or on both sides of 0."""
    sample = values[:: len(values) // SAMPLE + 1]
    low, high = (pick.reduce(sample, axis=None, initial=np.nan) for pick in (np.fmin, np.fmax))
    return bool(low != 0 and low + 1 < high <= USUAL_RATING and low >= -high and not np.nansum(sample % 1))


def _is_ticked(block: list[_Column]) -> bool:
    """Or constant, as are the columns that only mark a page as shown."""
    return (
        block[0].family == YES_NO or max(each.high for each in block) - min(each.low for each in block) <= 1
    )


def _is_a_questionnaire(draft: Draft, columns: list[_Column], blocks: list[list[_Column]]) -> bool:
    rated = [each for block in blocks if not _is_ticked(block) for each in block]
    named, taken = draft.having("name"), {each.at for block in blocks for each in block}
    rest = [each for each in columns if each.at not in taken and not each.is_worded]
    if not rated:
        return bool(blocks) and (draft.table.get("survey") or (blocks[0][0].is_worded and not named))
    if draft.table.get("survey") or (not rest and any(said.get("reversed") for said in draft.columns)):
        return True
    if any(each.is_worded for each in rated):
        return not (
            named and sum(not each.is_worded and each.series is not None for each in columns) >= _FEWEST
        )
    stems = {each.stem for each in rated}
    titles = [draft.names[j] for j in (*(each.at for each in rated), *named)]
    if any(not is_sentence(title) and words.has(title, words.WORK | words.PUPIL) for title in titles):
        return False
    from_one = not any(each.low == 0 for each in rated) or any(each.low < 0 for each in rated)
    usual = from_one and max(each.high for each in rated) <= USUAL_RATING
    sentences = all(is_sentence(draft.names[each.at]) for each in rated)
    own_stems = all(stem and not words.only(stem, _GENERIC) for stem in stems)
    if named or not any(draft.names):
        return (usual and not rest and len(rated) == len(taken)) or sentences
    parts_of_a_test = any(each.low == 0 and each.stem in stems - {None} for each in columns if each.high <= 1)
    stand_out = not rest or None not in stems or len(rated) > _FEWEST + 1
    return not parts_of_a_test and (sentences or own_stems or (usual and stand_out))


def _scales(draft: Draft, columns: list[_Column], blocks: list[list[_Column]]) -> Claims:
    added = draft.added()
    rated = [
        b for b in blocks if not _is_ticked(b) or all(each.at in added or draft.role(each.at) for each in b)
    ]
    for block in blocks if rated else ():
        if block not in rated:
            yield from (column(each.at, "tick boxes", role="ignored") for each in block)
            if len(block) >= _FEWEST:
                yield _not_analysed(draft, [each.at for each in block], "only two answers")
    blocks = rated or blocks
    for block, name in zip(blocks, _scale_names(draft, blocks), strict=True):
        topics = {draft.topics[each.at] for each in block}
        for each in block:
            scale = draft.topics[each.at] if len(topics) > 1 and "" not in topics else name
            yield column(each.at, "one of a block of ratings", role="item", scale=scale)
    members = [each for block in blocks for each in block]
    low, top = min(each.low for each in members), max(each.high for each in members)
    scales = {each.family for each in members if each.is_worded}
    doubted: dict[bool, list[int]] = {True: [], False: []}
    for each in columns:
        if draft.role(each.at):
            continue
        beside = [other for other in members if abs(other.at - each.at) == 1]
        fits = any(other.family == each.family for other in beside) and low <= each.low and each.high <= top
        if each.at in added:
            yield column(each.at, "added up in a total", role="item")
        elif each.family in scales and any(abs(other.at - each.at) <= 2 for other in members):
            yield column(each.at, "answered on the scale of the items", role="item")
        elif fits and len(blocks) == 1 and (each.high >= top - 1 or each.stem == beside[0].stem is not None):
            doubted[each.high >= top - 1].append(each.at)
        else:
            yield column(each.at, _BACKGROUND, role="ignored")
    yield from _doubted(draft, doubted)


def _scale_names(draft: Draft, blocks: list[list[_Column]]) -> list[str]:
    """A single block is the whole questionnaire, and needs no name."""
    names = [draft.topics[block[0].at] or block[0].stem or "" for block in blocks]
    if len(blocks) == 1:
        return [""]
    return [name if name and names.count(name) == 1 else f"Block {n}" for n, name in enumerate(names, 1)]


def _parts(draft: Draft, columns: list[_Column]) -> Claims:
    """A test is all its marks. A column is left out only where the file shows that it is none of them."""
    numeric = [each for each in columns if not each.is_worded]
    stems = {each.series for each in numeric} - {None}
    for each in columns:
        if each.is_worded and len(numeric) > 1 and each.series not in stems:
            yield column(each.at, _TEXT, role="ignored")
    columns = [each for each in columns if draft.role(each.at) != "ignored"]
    added = draft.added()
    signs = {
        "added up in a total": [each for each in columns if each.at in added],
        "has its points possible": [each for each in columns if draft.columns[each.at].get("marked")],
        "one of a series": [each for each in columns if each.series or draft.columns[each.at].get("answers")],
    }
    for reason, found in signs.items():
        yield from (column(each.at, reason, role="item") for each in found)
    core = [each for each in columns if draft.role(each.at) == "item"]
    closed = any(2 * len(found) > max(len(columns), _FEWEST + 1) for found in list(signs.values())[:2])
    if not any(draft.names) or (
        not closed and (len(core) < _FEWEST or (draft.having("name") and 2 * len(core) <= len(columns)))
    ):
        core = []
    yield from _outsiders(
        draft, [each for each in columns if not draft.role(each.at)], core or columns, bool(core), closed
    )
    topics = [draft.topics[each.at] or each.stem or "" for each in columns]
    sizes = Counter(topic for topic in topics if any(map(str.isalpha, topic)))
    if sum(size > 1 for size in sizes.values()) > 1:
        yield from (
            column(each.at, scale=topic)
            for each, topic in zip(columns, topics, strict=True)
            if sizes[topic] > 1
        )


def _outsiders(
    draft: Draft, others: list[_Column], core: list[_Column], has_core: bool, closed: bool
) -> Claims:
    """`closed`: a total or the points possible take in most of the columns, and none of these."""
    tops = [each.high for each in core]
    doubted: dict[bool, list[int]] = {True: [], False: []}
    named, enough = bool(draft.having("name")), draft.sample.height >= _FEWEST_ROWS and any(draft.names)
    for each in others:
        before = each.at < core[0].at if has_core else each is core[0] or each.at < core[len(core) // 2].at
        far_up = enough and each.low > max(np.median(tops), _NARROW * each.high)
        like_them = _SAME_SCALE * min(tops) <= each.high <= max(tops) / _SAME_SCALE and not far_up
        is_work = words.has(draft.names[each.at], words.WORK) and not (before and closed)
        no_mark = each.low < 0 or each.high > max(_HIGHEST_MARK, *tops) or draft.sample.distinct[each.at] < 2
        data_set = not named and len(others) > _FEWEST
        if is_work or not (has_core or (far_up and before)):
            yield column(each.at, "marks beside the other items", role="item")
        elif like_them and not (closed or before) and (named or each.at < core[-1].at):
            yield column(each.at, "marked on the scale of the items", role="item")
        elif no_mark or data_set or (before and (far_up or closed)) or (closed and not like_them):
            yield column(each.at, "outside the block of items", role="ignored")
        else:
            doubted[like_them and not (closed or before)].append(each.at)
    yield from _doubted(draft, doubted)


def _doubted(draft: Draft, doubted: dict[bool, list[int]]) -> Claims:
    """Columns that may be items or not, by whether they count as items meanwhile."""
    for counts, at in doubted.items():
        if not at:
            continue
        names = tuple(draft.labels[j] for j in at)
        are, them = ("is", "it") if len(at) == 1 else ("are", "them")
        remedies = [
            Remedy(f"To leave {them} out", "exclude", names),
            Remedy(f"To count {them}", "include", names),
        ]
        counted = counts or draft.setting.selected or bool(draft.options.range)
        for j in at:
            yield column(j, "beside the block of items", role="item" if counted else "ignored", doubtful=True)
        text = f"{listed(names)} {are} beside the items, but {are} not named like them."
        if draft.options.range:
            yield Finding("column", text, items=names, remedies=(remedies[0],))
        else:
            yield Doubt("column", text, remedies[counted], remedies[not counted], names)
