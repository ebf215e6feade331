"""Chooses the items.

A questionnaire's blocks are its scales, and its background questions belong to none. A test's parts are one
test. No correlation is looked at: a column that disagrees with the rest is what users came to find.
"""

from collections import Counter

import numpy as np

from alphasheet.findings import Finding, Remedy
from alphasheet.reading import words
from alphasheet.reading.layout import Doubt
from alphasheet.reading.naming import is_sentence
from alphasheet.reading.rules.blocks import (
    FEWEST,
    GENERIC,
    HIGHEST_MARK,
    Candidate,
    candidates,
    is_ticked,
    rated_blocks,
)
from alphasheet.reading.rules.draft import Claims, Draft, column, table
from alphasheet.reading.rules.text_columns import ONLY_TEXT, other_block
from alphasheet.reading.scores import USUAL_RATING
from alphasheet.wording import listed

_BACKGROUND = "questions that belong to no scale"
_SAME_SCALE = 0.6  # of the items' lowest maximum: what the best of a class reach even on a hard item
_NARROW = 0.7  # the lowest over the highest, in a column of ages or years
_SHORT_SCALE = 5  # items
_OTHER_UNIT = 3  # times the usual highest score, or that part of it
_FEWEST_ROWS = 8  # for the range of a column to say anything


def items(draft: Draft) -> Claims:
    columns = candidates(draft)
    blocks = rated_blocks(draft, columns)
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


def _is_a_questionnaire(draft: Draft, columns: list[Candidate], blocks: list[list[Candidate]]) -> bool:
    rated = [each for block in blocks if not is_ticked(block) for each in block]
    named, taken = draft.having("name"), {each.at for block in blocks for each in block}
    rest = [each for each in columns if each.at not in taken and not each.is_worded]
    if not rated:
        return bool(blocks) and (draft.table.get("survey") or (blocks[0][0].is_worded and not named))
    if draft.table.get("survey") or (not rest and any(said.get("reversed") for said in draft.columns)):
        return True
    if any(each.is_worded for each in rated):
        return not (
            named and sum(not each.is_worded and each.series is not None for each in columns) >= FEWEST
        )
    stems = {each.stem for each in rated}
    titles = [draft.names[j] for j in (*(each.at for each in rated), *named)]
    if any(not is_sentence(title) and words.has(title, words.WORK | words.PUPIL) for title in titles):
        return False
    from_one = not any(each.low == 0 for each in rated) or any(each.low < 0 for each in rated)
    usual = from_one and max(each.high for each in rated) <= USUAL_RATING
    sentences = all(is_sentence(draft.names[each.at]) for each in rated)
    own_stems = all(stem and not words.only(stem, GENERIC) for stem in stems)
    if named or not any(draft.names):
        return (usual and not rest and len(rated) == len(taken)) or sentences
    parts_of_a_test = any(each.low == 0 and each.stem in stems - {None} for each in columns if each.high <= 1)
    stand_out = not rest or None not in stems or len(rated) > FEWEST + 1
    return not parts_of_a_test and (sentences or own_stems or (usual and stand_out))


def _scales(draft: Draft, columns: list[Candidate], blocks: list[list[Candidate]]) -> Claims:
    added = draft.added()
    rated = [
        b for b in blocks if not is_ticked(b) or all(each.at in added or draft.role(each.at) for each in b)
    ]
    in_blocks = {each.at for block in blocks for each in block}
    stems = Counter(each.stem for each in columns if each.stem and each.at not in in_blocks)
    others = [
        [each for each in columns if each.stem == stem] for stem, size in stems.items() if size >= FEWEST
    ]
    others = [block for block in others if in_blocks.isdisjoint(each.at for each in block)]
    for block in [each for each in blocks if each not in rated] + others if rated else ():
        yield from _other_block(draft, block)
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
        beside = [other for other in members if abs(other.place - each.place) == 1]
        fits = any(other.family == each.family for other in beside) and low <= each.low and each.high <= top
        if each.at in added:
            yield column(each.at, "added up in a total", role="item")
        elif each.family in scales and any(abs(other.place - each.place) <= 2 for other in members):
            yield column(each.at, "answered on the scale of the items", role="item")
        elif fits and len(blocks) == 1 and (each.high >= top - 1 or each.stem == beside[0].stem is not None):
            doubted[each.high >= top - 1].append(each.at)
        else:
            yield column(each.at, _BACKGROUND, role="ignored")
    yield from _in_doubt(draft, doubted)


def _other_block(draft: Draft, block: list[Candidate]) -> Claims:
    """Beside ratings, a grid of ticks is a list to choose from. A series of its own may be a scale."""
    at, stem = [each.at for each in block if not draft.role(each.at)], block[0].stem
    own_name = stem and not words.only(stem, GENERIC) and "[" not in draft.names[block[0].at]
    may_be_scores = all(0 <= each.low < each.high <= HIGHEST_MARK for each in block)
    if own_name and may_be_scores and len(at) >= _SHORT_SCALE and not draft.table.get("survey"):
        yield from (column(j, scale=stem) for j in at)
        yield from _in_doubt(draft, {False: at}, "not answered")
        return
    yield from (column(j, "tick boxes" if is_ticked(block) else _BACKGROUND, role="ignored") for j in at)
    if len(at) >= FEWEST:
        yield other_block(
            draft, at, "only two answers" if is_ticked(block) else "numbers that are no ratings"
        )


def _scale_names(draft: Draft, blocks: list[list[Candidate]]) -> list[str]:
    """A single block is the whole questionnaire, and needs no name."""
    names = [draft.topics[block[0].at] or block[0].stem or "" for block in blocks]
    if len(blocks) == 1:
        return [""]
    return [name if name and names.count(name) == 1 else f"Block {n}" for n, name in enumerate(names, 1)]


def _parts(draft: Draft, columns: list[Candidate]) -> Claims:
    """A test is all its marks. A column is left out only where the file shows that it is none of them."""
    numeric = [each for each in columns if not each.is_worded]
    stems = {each.series for each in numeric} - {None}
    for each in columns:
        if each.is_worded and len(numeric) > 1 and each.series not in stems:
            yield column(each.at, ONLY_TEXT, role="ignored")
    if len(worded := [each.at for each in columns if draft.role(each.at) == "ignored"]) >= FEWEST:
        yield other_block(draft, worded, "answers in words")
    columns = [each for each in columns if draft.role(each.at) != "ignored"]
    added, sizes = draft.added(), Counter(each.series for each in columns)
    signs = {
        "added up in a total": [each for each in columns if each.at in added],
        "has its points possible": [each for each in columns if draft.columns[each.at].get("marked")],
        "one of a series": [
            each for each in columns if sizes[each.series] > 1 and _is_in_step(draft, each, columns)
        ],
    }
    for reason, found in signs.items():
        yield from (column(each.at, reason, role="item") for each in found)
    core = [each for each in columns if draft.role(each.at) == "item"]
    closed = any(2 * len(found) > max(len(columns), FEWEST + 1) for found in list(signs.values())[:2])
    if not any(draft.names) or (
        not closed and (len(core) < FEWEST or (draft.having("name") and 2 * len(core) <= len(columns)))
    ):
        core = []
    yield from _outsiders(
        draft, [each for each in columns if not draft.role(each.at)], core or columns, bool(core), closed
    )
    topics = [draft.topics[each.at] or each.stem or "" for each in columns]
    named = Counter(topic for topic in topics if any(map(str.isalpha, topic)))
    if sum(size > 1 for size in named.values()) > 1:
        yield from (
            column(each.at, scale=topic)
            for each, topic in zip(columns, topics, strict=True)
            if named[topic] > 1
        )


def _is_in_step(draft: Draft, each: Candidate, columns: list[Candidate]) -> bool:
    """In a series of marks. Among unnamed people, V1 may be an id and Q2Age an age."""
    if not each.series or draft.having("name") or draft.sample.height < _FEWEST_ROWS:
        return bool(each.series)
    far_up = each.low > _NARROW * each.high and each.low > columns[len(columns) // 2].high
    is_work = not each.series.stem or words.has(each.series.stem, words.ITEM | words.WORK)
    return not far_up and (each.series.tight or is_work)


def _outsiders(
    draft: Draft, others: list[Candidate], core: list[Candidate], has_core: bool, closed: bool
) -> Claims:
    """`closed`: a total or the points possible take in most of the columns, and none of these."""
    tops = [each.high for each in core]
    usual = np.median(tops) if tops else 0
    doubted: dict[bool, list[int]] = {True: [], False: []}
    named, enough = bool(draft.having("name")), draft.sample.height >= _FEWEST_ROWS and any(draft.names)
    for each in others:
        before = each.at < core[0].at if has_core else each is core[0] or each.at < core[len(core) // 2].at
        far_up = enough and each.low > max(np.median(tops), _NARROW * each.high)
        like_them = _SAME_SCALE * min(tops) <= each.high <= max(tops) / _SAME_SCALE and not far_up
        is_work = words.has(draft.names[each.at], words.WORK) and not (before and closed)
        no_mark = each.low < 0 or each.high > max(HIGHEST_MARK, *tops) or draft.sample.distinct[each.at] < 2
        data_set = not named and len(others) > FEWEST
        other_unit = not usual / _OTHER_UNIT <= each.high <= usual * _OTHER_UNIT
        if not (has_core or is_work) and enough and other_unit and (not named or "?" in draft.names[each.at]):
            doubted[not no_mark].append(each.at)  # nothing says that these columns are one test
        elif is_work or not (has_core or (far_up and before)):
            yield column(each.at, "marks beside the other items", role="item")
        elif like_them and not (closed or before) and (named or each.at < core[-1].at):
            yield column(each.at, "marked on the scale of the items", role="item")
        elif each.stem is not None and not (no_mark or closed):
            doubted[not before].append(each.at)
        elif no_mark or data_set or (before and (far_up or closed)) or (closed and not like_them):
            yield column(each.at, "outside the block of items", role="ignored")
        else:
            doubted[like_them and not (closed or before)].append(each.at)
    yield from _in_doubt(draft, doubted)


def _in_doubt(draft: Draft, doubted: dict[bool, list[int]], unlike: str = "not named") -> Claims:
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
        text = f"{listed(names)} {are} beside the items, but {are} {unlike} like them."
        if draft.options.range:
            yield Finding("column", text, items=names, remedies=(remedies[0],))
        else:
            yield Doubt("column", text, remedies[counted], remedies[not counted], names)
