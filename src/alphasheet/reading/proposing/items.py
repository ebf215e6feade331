"""Chooses the items, and says what proves each choice.

A questionnaire's blocks are its scales, and a test's parts are one test. No correlation is looked at: a
column that disagrees with the rest is what users came to find.
"""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from alphasheet.reading import words
from alphasheet.reading.naming import is_sentence
from alphasheet.reading.proposing.blocks import (
    FEWEST,
    GENERIC,
    Candidate,
    candidates,
    is_ticked,
    rated_blocks,
)
from alphasheet.reading.proposing.draft import Claim, Claims, Draft, column, table
from alphasheet.reading.proposing.text_columns import ONLY_TEXT, other_block
from alphasheet.reading.scores import USUAL_RATING

_BACKGROUND = "questions that belong to no scale"
_SAME_SCALE = 0.6  # of the best score on another item: what the best of a class reach even on a hard one
_NARROW = 0.7  # the lowest over the highest, in a column of ages or years
_SHORT_SCALE = 5  # items
_ENOUGH_ANSWERS = 30  # among so many, the two top steps of a scale seldom go unused


def items(draft: Draft) -> Claims:
    if draft.table.get("categories"):
        yield from (column(j, "no marker's codes", role="ignored") for j in draft.having(None))
        return
    every = candidates(draft)
    columns = [each for each in every if each.at not in draft.excluded]
    blocks = rated_blocks(draft, columns)
    if draft.choices.pass_mark or draft.choices.grades:
        yield table("there is a pass mark or a grade", kind="test")
    if any(draft.columns[each.at].get("marked") for each in columns):
        yield table("the points possible are stated", kind="test")
    yield table("ratings", kind="questionnaire" if _is_a_questionnaire(draft, columns, blocks) else None)
    yield table("marks", kind="test")
    added = draft.added()
    for each in every:
        if draft.is_selected(each.at):
            yield column(each.at, "selected", role="item")
        elif each.at in added:
            yield column(each.at, "added up in a total", role="item")
        elif draft.columns[each.at].get("marked"):
            yield column(each.at, "has its points possible", role="item")
    if draft.table["kind"] == "questionnaire" and blocks:
        yield from _scales(draft, columns, blocks)
    else:
        yield from _parts(draft, columns)
    runs = {each.series for each in columns if draft.role(each.at) == "item"} - {None}
    for each in every:
        if each.at in draft.excluded and each.series in runs and not _is_far_up(each, columns):
            yield column(each.at, "one of a run", role="item")


def _in_doubt(each: Candidate, counts: bool) -> Claim:
    reason = "beside the items, and marked like them" if counts else "beside the items, and unlike them"
    return column(each.at, reason, role="item" if counts else "ignored", doubtful=True)


def _is_a_questionnaire(draft: Draft, columns: list[Candidate], blocks: list[list[Candidate]]) -> bool:
    """Ratings are answer words, or small numbers that start at 1 or stand under statements."""
    rated = [each for block in blocks if not is_ticked(block) for each in block]
    has_names = bool(draft.having("name"))
    if draft.table.get("survey") or not rated:
        return bool(blocks) and (draft.table.get("survey") or (blocks[0][0].is_worded and not has_names))
    others = [each for each in columns if each not in rated and not each.is_worded]
    if any(each.is_worded for each in rated):
        return not (has_names and sum(not each.is_worded and bool(each.series) for each in columns) >= FEWEST)
    titles = [draft.names[j] for j in (*(each.at for each in rated), *draft.having("name"))]
    if any(not is_sentence(title) and words.has(title, words.WORK | words.PUPIL) for title in titles):
        return False
    if all(is_sentence(draft.names[each.at]) for each in rated):
        return True
    if not others and any(known.get("reversed") for known in draft.columns):
        return True
    lows, top = [each.low for each in rated], max(each.high for each in rated)
    are_ratings = (min(lows) > 0 or 1 < top <= 1 - min(lows)) and top <= USUAL_RATING
    if has_names or not any(draft.names):
        return are_ratings and not others
    stems = {each.stem for each in rated} - {None}
    if any(each.is_tick and each.low == 0 and each.stem in stems for each in columns):
        return False  # right/wrong items in the same run
    return are_ratings or all(each.stem and not words.only(each.stem, GENERIC) for each in rated)


def _scales(draft: Draft, columns: list[Candidate], blocks: list[list[Candidate]]) -> Claims:
    """Beside ratings, a grid of ticks is a list to choose from, unless something says that it is a scale."""
    scales = [b for b in blocks if not is_ticked(b) or all(draft.role(each.at) for each in b)] or blocks
    has_runs = any(block[0].stem is not None for block in scales)
    scales = [block for block in scales if not _stand_between_grids(draft, block, scales)]
    for block, name in zip(scales, _scale_names(draft, scales), strict=True):
        spans = {draft.spans[each.at] for each in block}
        for each in block:
            yield column(each.at, scale=draft.spans[each.at] if len(spans) > 1 and "" not in spans else name)
            if "copy_of" in draft.columns[each.at] or _is_rated_like(draft, each, block, has_runs):
                yield column(each.at, "one of a block of ratings", role="item")
            else:
                yield _in_doubt(
                    each, counts=each.is_tick == is_ticked(block) and _has_labels_of(draft, each, block)
                )
    members = [each for block in scales for each in block]
    for block in (each for each in blocks if each not in scales and len(each) >= FEWEST and is_ticked(each)):
        yield from (column(each.at, scale=each.stem) for each in block)
        if draft.table.get("survey") or "[" in draft.names[block[0].at]:
            yield from (column(each.at, "tick boxes", role="ignored") for each in block)
            yield other_block(draft, [each.at for each in block], "only two answers")
    sizes = Counter(each.family for each in columns)
    for each in (each for each in columns if not draft.role(each.at)):
        beside = [other for other in members if abs(other.place - each.place) <= 1 + each.is_worded]
        fits = any(each.is_like(other) and abs(each.high - other.high) <= 1 for other in beside)
        if "copy_of" in draft.columns[each.at] and (
            run := [other for other in members if other.stem == each.stem]
        ):
            yield column(
                each.at, "in place of its reverse", role="item", scale=draft.columns[run[0].at]["scale"]
            )
        elif each.is_worded and fits:
            yield column(each.at, "answered in the words of the items", role="item")
        elif not fits and _is_background(draft, each, sizes[each.family]):
            yield column(each.at, _BACKGROUND, role="ignored")
        else:
            yield _in_doubt(each, counts=fits and len(scales) == 1 and each.stem in (None, beside[0].stem))


def _stand_between_grids(draft: Draft, block: list[Candidate], blocks: list[list[Candidate]]) -> bool:
    """Beside a grid V4_1, V4_2, the names V1, V2 and V3 are only the numbers of single questions."""
    stem = block[0].stem
    if not stem or block[0].is_worded or all(draft.role(each.at) for each in block):
        return False
    has_a_grid = any(re.fullmatch(rf"{re.escape(stem)}[\W_]*\d+", other[0].stem or "") for other in blocks)
    return has_a_grid and (len(block) < _SHORT_SCALE or len({each.high for each in block}) > 2)


def _is_background(draft: Draft, each: Candidate, n_alike: int) -> bool:
    """Whether the file shows that a column beside the scales is a question by itself."""
    variable = draft.variable(each.at)
    has_own_answers = (each.is_worded and n_alike < FEWEST) or bool(variable and len(variable.values) > 1)
    is_export = draft.table.get("export")
    return has_own_answers or bool(is_export) or draft.sample.distinct[each.at] < 2


def _has_labels_of(draft: Draft, each: Candidate, block: Sequence[Candidate]) -> bool:
    """Whether an SPSS or Stata file labels its answers as it does another of the block's."""
    own, *others = (getattr(draft.variable(one.at), "values", None) for one in (each, *block))
    return not own or sum(bool(labels) and labels == own for labels in others) > 1


def _is_rated_like(draft: Draft, each: Candidate, block: list[Candidate], beside_runs: bool) -> bool:
    """Whether the column's heading and its values both make it one of the block."""
    usual = sorted(block, key=lambda one: one.high)[len(block) // 2]
    if each.is_worded or not _has_labels_of(draft, each, block):
        return each.is_worded
    if each.stem is None:  # neighbours on one scale
        is_alike = each.is_statement or (abs(each.high - usual.high) <= 1 and each.is_tick == usual.is_tick)
        return is_alike and (not beside_runs or is_sentence(draft.names[each.at]))
    if each.stem and not words.only(each.stem, GENERIC):
        return True
    stops_short = each.high <= usual.high - 2 and draft.sample.height >= _ENOUGH_ANSWERS
    return bool(draft.having("name")) or (each.is_like(usual) and not stops_short)


def _scale_names(draft: Draft, blocks: list[list[Candidate]]) -> list[str]:
    """A single block is the whole questionnaire, and needs no name."""
    names = [draft.spans[block[0].at] or block[0].stem or "" for block in blocks]
    if len(blocks) == 1:
        return [""]
    return [name if name and names.count(name) == 1 else f"Block {n}" for n, name in enumerate(names, 1)]


def _parts(draft: Draft, columns: list[Candidate]) -> Claims:
    """A test is its runs of questions; or, where it has none, its neighbours on one scale."""
    numeric = [each for each in columns if not each.is_worded]
    numbered = {each.series for each in numeric} - {None}
    worded = [each for each in columns if each.is_worded and len(numeric) > 1 and each.series not in numbered]
    for each in worded:
        is_alone = len(worded) < FEWEST or draft.table.get("export")
        yield column(each.at, ONLY_TEXT, role="ignored") if is_alone else _in_doubt(each, counts=False)
    columns = [each for each in columns if each not in worded]
    for run, members in _runs(columns).items():
        is_work = not run or words.has(run, words.ITEM | words.WORK | words.MARKER)
        has_one_scale = len(members) >= FEWEST and _on_one_scale([each for each in columns if each.series])
        for each in members if is_work or has_one_scale else ():
            if draft.having("name") or not _is_far_up(each, members):
                yield column(each.at, "one of a run", role="item")
    core = [each for each in columns if draft.role(each.at) == "item"]
    others = [each for each in columns if not draft.role(each.at)]
    is_closed = 2 * sum(
        each.at in draft.added() or "marked" in draft.columns[each.at] for each in core
    ) > len(columns)
    for each in others:
        changes_no_mark = (
            each.high == 0 or all(each.at < other.at for other in core) or draft.table.get("export")
        )
        if draft.sample.distinct[each.at] < 2 and len(core) > 1 and (changes_no_mark or is_closed):
            yield column(each.at, "the same for everyone", role="ignored")
        elif is_closed and draft.table.get("export"):
            yield column(each.at, "having no points possible", role="ignored")
        elif len(core) <= 2 and _on_one_scale(columns):
            yield column(each.at, "marked on the scale of its neighbours", role="item")
        elif words.has(draft.names[each.at], words.EXTRA) and core and each.at > core[0].at:
            yield column(each.at, "extra credit", role="item", highest=0.0)
        else:
            yield _in_doubt(each, _may_be_marks(draft, each, core if len(core) > 2 else columns, is_closed))
    topics = [draft.spans[each.at] or each.stem or "" for each in columns]
    named = Counter(topic for topic in topics if any(map(str.isalpha, topic)))
    if sum(size > 1 for size in named.values()) > 1:
        yield from (column(each.at, scale=t) for each, t in zip(columns, topics, strict=True) if named[t] > 1)


def _runs(columns: list[Candidate]) -> dict[str, list[Candidate]]:
    found: dict[str, list[Candidate]] = {}
    for each in columns:
        if each.series:
            found.setdefault(each.series.stem, []).append(each)
    return found


def _is_far_up(each: Candidate, others: Sequence[Candidate]) -> bool:
    """As ages and years are: narrow, and above what the others reach."""
    return bool(others and each.low > max(_NARROW * each.high, np.median([other.high for other in others])))


def _on_one_scale(columns: Sequence[Candidate]) -> bool:
    if all(each.high <= 1 and each.low >= 0 for each in columns):
        return True
    tops = [each.high - min(0, *(other.low for other in columns[:FEWEST])) for each in columns]
    is_one_kind = len({each.is_fine for each in columns}) == 1
    return (
        is_one_kind
        and min(tops) >= _SAME_SCALE * max(tops)
        and not any(_is_far_up(e, columns) for e in columns)
    )


def _may_be_marks(draft: Draft, each: Candidate, core: list[Candidate], is_closed: bool) -> bool:
    """The proposal for a column that nothing proves. `is_closed`: a total or the maxima cover the others."""
    tops, stands_before = [other.high for other in core], each.at < core[0].at
    if words.has(draft.names[each.at], words.WORK) and not (stands_before and is_closed):
        return True
    if is_closed or stands_before or _is_far_up(each, core):
        return False
    if each in core:  # nothing is proved, so all that are of about one size are proposed
        usual = float(np.median(tops))
        return bool(draft.having("name")) or usual / FEWEST <= each.high <= usual * FEWEST
    return each.series is not None or _SAME_SCALE * min(tops) <= each.high <= max(tops) / _SAME_SCALE
