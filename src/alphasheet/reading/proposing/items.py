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
from alphasheet.reading.scores import USUAL_RATING, WELL_SHORT

_BACKGROUND = "questions that belong to no scale"
_BESIDE_EXTRA = words.SCORE | words.ITEM | {"credit"}  # unlike Extra reading
_QUESTION_SIGN = re.compile(r"(?<=\d)[\W_]*q$", re.IGNORECASE)  # the Q of P1Q3, which is no part of "P1"
_SAME_SCALE = 0.6  # of the best score on another item: what the best of a class reach even on a hard one
_SAME_SIZE = 3  # times the usual best score, or a third of it
_NARROW = 0.7  # the lowest over the highest, in a column of ages or years
_SHORT_SCALE = 5  # items
_ENOUGH_ANSWERS = 30  # among so many, the two top steps of a scale seldom go unused


def items(draft: Draft) -> Claims:
    if draft.table.categories:
        yield from (column(j, "no marker's codes", role="ignored") for j in draft.unsettled())
        return
    every = candidates(draft)
    columns = [each for each in every if each.at not in draft.excluded]
    blocks = rated_blocks(draft, columns)
    if draft.choices.pass_mark or draft.choices.grades:
        yield table("there is a pass mark or a grade", kind="test")
    if any(draft.columns[each.at].has_maximum for each in columns):
        yield table("the points possible are stated", kind="test")
    if _is_a_questionnaire(draft, columns, blocks):
        yield table("ratings", kind="questionnaire")
    yield table("marks", kind="test")
    added, unmarked_parts = draft.added_up(), _parts_of_a_mark(draft, columns)
    for each in every:
        if draft.is_selected(each.at):
            yield column(each.at, "selected", role="item")
        elif each.at in unmarked_parts:
            yield column(
                each.at, "a part of a mark that has its own points possible", role="item", doubtful=True
            )
        elif each.at in added:
            yield column(each.at, "added up in a total", role="item")
        elif draft.columns[each.at].has_maximum:
            yield column(each.at, "has its points possible", role="item")
    if draft.region.header is None and draft.students.numeric.all():
        bare = _without_ages(columns, columns)
        yield from (column(each.at, "one of the numbers, with no heading", role="item") for each in bare)
    if draft.table.kind == "questionnaire" and blocks:
        yield from _scales(draft, columns, blocks)
    else:
        yield from _test_items(draft, columns)
    # To exclude an item voids it, which the report shows. To exclude any other column does not.
    runs = {each.series for each in columns if draft.role(each.at) == "item"} - {None}
    voided = [each for each in every if each.at in draft.excluded and each.series in runs]
    yield from (column(each.at, "one of a run", role="item") for each in _without_ages(voided, columns))


def _parts_of_a_mark(draft: Draft, columns: list[Candidate]) -> set[int]:
    """Two proofs can disagree: a column has points possible as the items have, and adds up some with none."""
    marked = {j for j, known in enumerate(draft.columns) if known.has_maximum}
    if marked.isdisjoint(each.at for each in columns):
        return set()
    sums = (draft.columns[j].adds for j in marked)
    return {part for parts in sums if marked.isdisjoint(parts) for part in parts}


def _in_doubt(each: Candidate, counts: bool) -> Claim:
    reason = "beside the items, and marked like them" if counts else "beside the items, and unlike them"
    return column(each.at, reason, role="item" if counts else "ignored", doubtful=True)


def _is_a_questionnaire(draft: Draft, columns: list[Candidate], blocks: list[list[Candidate]]) -> bool:
    """Ratings are answer words, or small numbers that start at 1 or stand under statements."""
    rated = [each for block in blocks if not is_ticked(block) for each in block]
    has_names = bool(draft.having("name"))
    if not blocks:
        return False
    if draft.table.is_survey:
        return True
    if not rated:  # only ticks, which are opinions if they are words such as yes and no
        return blocks[0][0].is_worded and not has_names
    if any(each.is_worded for each in rated):
        n_marks = sum(not each.is_worded and each.series is not None for each in columns)
        return not has_names or n_marks < FEWEST
    titles = [draft.names[j] for j in (*(each.at for each in rated), *draft.having("name"))]
    if any(not is_sentence(title) and words.has(title, words.WORK | words.PUPIL) for title in titles):
        return False
    if all(is_sentence(draft.names[each.at]) for each in rated):
        return True
    return _are_bare_ratings(draft, rated, [each for each in columns if each not in rated])


def _are_bare_ratings(draft: Draft, rated: list[Candidate], others: list[Candidate]) -> bool:
    """For small numbers under headings that say neither that they are marks nor that they are opinions."""
    others = [each for each in others if not each.is_worded]
    if not others and any(known.reversed for known in draft.columns):
        return True
    low, top = min(each.low for each in rated), max(each.high for each in rated)
    is_a_rating_scale = top <= USUAL_RATING and (low > 0 or 1 < top <= 1 - low)  # as 1 to 5, or −2 to 2
    if draft.having("name") or not any(draft.names):
        return is_a_rating_scale and not others
    stems = {each.stem for each in rated} - {None}
    if any(each.is_tick and each.low == 0 and each.stem in stems for each in (*rated, *others)):
        return False  # right/wrong items in the same run
    return is_a_rating_scale or all(each.stem and not words.only(each.stem, GENERIC) for each in rated)


def _scales(draft: Draft, columns: list[Candidate], blocks: list[list[Candidate]]) -> Claims:
    """Beside ratings, a grid of ticks is a list to choose from, unless something says that it is a scale."""
    scales = [b for b in blocks if not is_ticked(b) or all(draft.role(each.at) for each in b)] or blocks
    has_runs = any(block[0].stem is not None for block in scales)
    scales = [block for block in scales if not _stand_between_grids(draft, block, scales)]
    for block, name in zip(scales, _scale_names(draft, scales), strict=True):
        yield from _scale(draft, block, name, has_runs)
    for block in blocks:
        if block not in scales and len(block) >= FEWEST and is_ticked(block):
            yield from _tick_boxes(draft, block)
    yield from _beside_the_scales(draft, columns, scales)


def _scale(draft: Draft, block: list[Candidate], name: str, beside_runs: bool) -> Claims:
    spans = {draft.spans[each.at] for each in block}
    usual = sorted(block, key=lambda one: one.high)[len(block) // 2]
    for each in block:
        yield column(each.at, scale=draft.spans[each.at] if len(spans) > 1 and "" not in spans else name)
        if draft.columns[each.at].copy_of is not None or _is_rated_like(
            draft, each, block, usual, beside_runs
        ):
            yield column(each.at, "one of a block of ratings", role="item")
        else:
            is_alike = each.is_tick == is_ticked(block) and _has_labels_of(draft, each, block)
            yield _in_doubt(each, counts=is_alike)


def _tick_boxes(draft: Draft, block: list[Candidate]) -> Claims:
    yield from (column(each.at, scale=each.stem) for each in block)
    if draft.table.is_survey or "[" in draft.names[block[0].at]:
        yield from (column(each.at, "tick boxes", role="ignored") for each in block)
        yield other_block(draft, [each.at for each in block], "only two answers")


def _beside_the_scales(draft: Draft, columns: list[Candidate], scales: list[list[Candidate]]) -> Claims:
    members = [each for block in scales for each in block]
    for each in (each for each in columns if not draft.role(each.at)):
        beside = [other for other in members if each.is_beside(other)]
        fits = any(each.is_like(other) and abs(each.high - other.high) <= 1 for other in beside)
        run = [other for other in members if other.stem == each.stem]
        if run and draft.columns[each.at].copy_of is not None:
            scale = draft.columns[run[0].at].scale
            yield column(each.at, "in place of its reverse", role="item", scale=scale)
        elif each.is_worded and fits:
            yield column(each.at, "answered in the words of the items", role="item")
        elif not fits and (draft.table.is_export or draft.sample.distinct[each.at] < 2):
            yield column(each.at, _BACKGROUND, role="ignored")
        else:
            continues_the_scale = fits and len(scales) == 1 and each.stem in (None, beside[0].stem)
            yield _in_doubt(each, counts=continues_the_scale)


def _stand_between_grids(draft: Draft, block: list[Candidate], blocks: list[list[Candidate]]) -> bool:
    """Beside a grid V4_1, V4_2, the names V1, V2 and V3 are only the numbers of single questions."""
    stem = block[0].stem
    if not stem or block[0].is_worded or all(draft.role(each.at) for each in block):
        return False
    has_a_grid = any(re.fullmatch(rf"{re.escape(stem)}[\W_]*\d+", other[0].stem or "") for other in blocks)
    return has_a_grid and (len(block) < _SHORT_SCALE or len({each.high for each in block}) > 2)


def _has_labels_of(draft: Draft, each: Candidate, block: Sequence[Candidate]) -> bool:
    """Whether an SPSS or Stata file labels its answers as it does another of the block's."""
    own = draft.value_labels(each.at)
    return not own or sum(draft.value_labels(other.at) == own for other in block) > 1


def _is_rated_like(
    draft: Draft, each: Candidate, block: list[Candidate], usual: Candidate, beside_runs: bool
) -> bool:
    """Whether the column's heading and its values both make it one of the block, like the `usual` one."""
    if each.is_worded:
        return True
    if not _has_labels_of(draft, each, block):
        return False
    if each.stem is None:  # neighbours on one scale
        is_alike = each.is_statement or (abs(each.high - usual.high) <= 1 and each.is_tick == usual.is_tick)
        return is_alike and (not beside_runs or is_sentence(draft.names[each.at]))
    if each.stem and not words.only(each.stem, GENERIC):
        return True
    stops_short = each.high <= usual.high - WELL_SHORT and draft.sample.height >= _ENOUGH_ANSWERS
    return (each.is_like(usual) and not stops_short) or bool(draft.having("name"))


def _scale_names(draft: Draft, blocks: list[list[Candidate]]) -> list[str]:
    """A single block is the whole questionnaire, and needs no name."""
    names = [draft.spans[block[0].at] or block[0].stem or "" for block in blocks]
    if len(blocks) == 1:
        return [""]
    return [name if name and names.count(name) == 1 else f"Block {n}" for n, name in enumerate(names, 1)]


def _test_items(draft: Draft, columns: list[Candidate]) -> Claims:
    """A test is its runs of questions; or, where it has none, its neighbours on one scale."""
    numeric = [each for each in columns if not each.is_worded]
    numbered = {each.series for each in numeric} - {None}
    worded = [each for each in columns if each.is_worded and len(numeric) > 1 and each.series not in numbered]
    for each in worded:
        if len(worded) < FEWEST or draft.table.is_export:
            yield column(each.at, ONLY_TEXT, role="ignored")
        else:
            yield _in_doubt(each, counts=False)
    columns = [each for each in columns if each not in worded]
    are_on_one_scale = _on_one_scale([each for each in columns if each.series])
    runs = _runs(columns)
    if len(runs) > 1:  # beside Q1 and Q2, headings that are only numbers may be the days of a register
        runs.pop("", None)
    has_names = bool(draft.having("name"))
    for stem, run in runs.items():
        is_work = not stem or words.has(stem, words.ITEM | words.WORK | words.MARKER)
        # A survey numbers its questions too, whatever they ask and however their answers are coded.
        may_be_a_survey = not has_names and 2 * sum(is_sentence(draft.names[each.at]) for each in run) > len(
            run
        )
        if (is_work and not may_be_a_survey) or (len(run) >= FEWEST and are_on_one_scale):
            fitting = run if has_names else _without_ages(run, run)
            yield from (column(each.at, "one of a run", role="item") for each in fitting)
    yield from _beside_the_items(draft, columns)
    yield from _topics(draft, columns)


def _topics(draft: Draft, columns: list[Candidate]) -> Claims:
    """Several runs, or several headings that each span some items."""
    topics = {each.at: draft.spans[each.at] or _QUESTION_SIGN.sub("", each.stem or "") for each in columns}
    sizes = Counter(topic for topic in topics.values() if any(map(str.isalpha, topic)))
    if sum(size > 1 for size in sizes.values()) > 1:
        yield from (column(j, scale=topic) for j, topic in topics.items() if sizes[topic] > 1)


def _beside_the_items(draft: Draft, columns: list[Candidate]) -> Claims:
    """The columns of a test that are in no run, have no maximum, and are added up in no total."""
    proved = [each for each in columns if draft.role(each.at) == "item"]
    added = draft.added_up()
    n_covered = sum(each.at in added or draft.columns[each.at].has_maximum for each in proved)
    are_covered = 2 * n_covered > len(columns)  # by a total or by stated maxima, so the rest stand out
    is_export = draft.table.is_export
    others = [each for each in columns if not draft.role(each.at)]
    are_all_alike = bool(others) and len(proved) < FEWEST and _on_one_scale(columns)
    for each in others:
        stands_before = all(each.at < other.at for other in proved)
        is_no_mark = each.high == 0 or stands_before or is_export or are_covered
        if draft.sample.distinct[each.at] < 2 and len(proved) > 1 and is_no_mark:
            yield column(each.at, "the same for everyone", role="ignored")
        elif are_covered and is_export:
            yield column(each.at, "having no points possible", role="ignored")
        elif are_all_alike:
            yield column(each.at, "marked on the scale of its neighbours", role="item")
        elif words.only(draft.names[each.at], words.EXTRA, _BESIDE_EXTRA) and not stands_before:
            yield column(each.at, "extra credit", role="item", highest=0.0)
        else:
            compared = columns if len(proved) < FEWEST else proved
            yield _in_doubt(each, counts=_may_be_marks(draft, each, compared, are_covered))


def _runs(columns: list[Candidate]) -> dict[str, list[Candidate]]:
    found: dict[str, list[Candidate]] = {}
    for each in columns:
        if each.series:
            found.setdefault(each.series.stem, []).append(each)
    return found


def _without_ages(columns: Sequence[Candidate], others: Sequence[Candidate]) -> list[Candidate]:
    """Without those that are like ages and years: narrow, and above what the others reach."""
    usual = np.median([other.high for other in others]) if others else np.inf
    return [each for each in columns if each.low <= max(_NARROW * each.high, usual)]


def _on_one_scale(columns: Sequence[Candidate]) -> bool:
    if all(each.high <= 1 and each.low >= 0 for each in columns):
        return True
    bottom = min(0, *(each.low for each in columns[:FEWEST]))  # below 0 where a wrong answer costs a mark
    tops = [each.high - bottom for each in columns]
    is_one_kind = len({each.is_fine for each in columns}) == 1
    reach_alike = min(tops) >= _SAME_SCALE * max(tops)
    return is_one_kind and reach_alike and len(_without_ages(columns, columns)) == len(columns)


def _may_be_marks(draft: Draft, each: Candidate, others: list[Candidate], are_covered: bool) -> bool:
    """The proposal for a column that nothing proves. The `others` are the proved items, or else all."""
    tops = [other.high for other in others]
    stands_before = each.at < others[0].at
    if words.has(draft.names[each.at], words.WORK):
        return not (stands_before and are_covered)
    if are_covered or stands_before or not _without_ages([each], others):
        return False
    if each in others:  # nothing is proved, so all that are of about one size are proposed
        usual = float(np.median(tops))
        return bool(draft.having("name")) or usual / _SAME_SIZE <= each.high <= usual * _SAME_SIZE
    return each.series is not None or _SAME_SCALE * min(tops) <= each.high <= max(tops) / _SAME_SCALE
