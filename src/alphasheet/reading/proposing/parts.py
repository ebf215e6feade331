"""Exports that give each question several columns: the answer, its score, perhaps feedback."""

import itertools
import re
from collections import Counter, defaultdict

import numpy as np

from alphasheet.reading import words
from alphasheet.reading.cells import tidy
from alphasheet.reading.grid import NUMBER
from alphasheet.reading.proposing.arithmetic import is_copy
from alphasheet.reading.proposing.draft import Claims, Draft, column, table
from alphasheet.reading.ratings import YES_NO

BESIDE = "answers or details that stand beside the scores"
_NUMBERED_QUESTION = re.compile(r"\d{3,}: ")  # as Canvas has them
_REACH = 3  # columns, within which a question's parts stand

Scored = dict[int, int | None]  # each column of scores, and the column of its answers


def questions_of_bare_scores(draft: Draft) -> dict[int, tuple[int, float | None]]:
    """Each score that is headed only by its maximum or by one word, with its question and that maximum."""
    names, rule = draft.names, draft.grid.lexicon.rule
    repeats = Counter(map(tidy, names))
    # pandas tells repeated names apart as 1.0, 1.0.1, 1.0.2
    numbers = [rule.read(re.sub(r"(?<=\.\d)\.\d+$", "", name)) if name else None for name in names]
    bare = [
        number is not None or (repeats[tidy(name)] > 1 and words.only(name, words.SCORE))
        for name, number in zip(names, numbers, strict=True)
    ]
    scores = [j for j in range(1, len(names)) if bare[j] and not bare[j - 1]]
    if len(scores) < 2 or 2 * len(scores) <= sum(bare):
        return {}
    if np.median(np.diff(scores)) > _REACH and any(numbers[j] is not None for j in scores):
        return {}
    is_unique = [repeats[tidy(name)] == 1 for name in names]  # working columns repeat their headings too
    asked = {
        j: next((at for at in range(j - 1, before, -1) if is_unique[at]), j - 1)
        for before, j in itertools.pairwise([-1, *scores])
    }
    asks = [bool(_NUMBERED_QUESTION.match(names[at])) or _decides(draft, at, j) for j, at in asked.items()]
    return {j: (at, numbers[j]) for j, at in asked.items()} if np.mean(asks) > 0.5 else {}


def scores_beside_answers(draft: Draft) -> Claims:
    scored = _after_the_question(draft) or _named_after_the_question(draft) or _one_series_of_several(draft)
    scored = {j: answers for j, answers in scored.items() if draft.role(j) in (None, "item")}
    if len(scored) < 2 or (draft.selection is not None and not any(map(draft.is_selected, scored))):
        return
    rated = [j for j in scored.values() if j is not None and _holds_ratings(draft, j)]
    if len(rated) > 2 and 2 * len(rated) > len(scored):  # a survey that was set up as a quiz
        yield from (column(j, "the points for an opinion", role="ignored") for j in scored)
        return
    yield table("the export's marks", kind="test", is_export=True)
    first, last = min(scored), max(scored)
    for j, answers in scored.items():
        if draft.students.entries[j]:
            name = None if answers is None else draft.labels[answers]
            yield column(j, "the score beside an answer", role="item", answers=name)
    for j in range(min(first, scored[first] or first), min(last + _REACH, draft.grid.width)):
        if j <= last or not words.has(draft.names[j], words.SUM | words.SCORE | words.FACT):
            yield column(j, BESIDE, role="ignored")


def _holds_ratings(draft: Draft, j: int) -> bool:
    ratings = draft.grid.lexicon.ratings
    own = [ratings[code].scale != YES_NO for code in draft.sample.codes[:, j].tolist() if code in ratings]
    return bool(2 * sum(own) > draft.sample.entries[j])


def _decides(draft: Draft, answer: int, score: int) -> bool:
    """Whether a column can be the answers to a score: it is words, or settles it without measuring it."""
    sample = draft.sample
    if not sample.numeric[answer]:
        return bool(2 * sample.entries[answer] > sample.counts[NUMBER, score])
    given, earned = sample.values[:, [answer, score]].T
    both = ~np.isnan(given + earned)
    pairs = set(zip(given[both].tolist(), earned[both].tolist(), strict=True))
    n_answers, n_scores = len(np.unique(given[both])), len(np.unique(earned[both]))
    recur = 3 * n_answers < 2 * sample.entries[answer]
    return bool(n_scores < n_answers == len(pairs) and recur and not is_copy(given, earned))


def _after_the_question(draft: Draft) -> Scored:
    return {j: known.question for j, known in enumerate(draft.columns) if known.question is not None}


def _named_after_the_question(draft: Draft) -> Scored:
    """Such as "Why? [Score]" or "Points - Why?" after "Why?", in any language."""
    names, sample = list(map(tidy, draft.names)), draft.sample
    by_affix: dict[tuple[str, str], dict[int, int]] = defaultdict(dict)
    for j, name in enumerate(names):
        for base in (at for at in (j - 1, j - 2, j + 1) if 0 <= at < len(names)):
            if names[base] and names[base] != name and names[base] in name:
                split = name.partition if name.startswith(names[base]) else name.rpartition
                before, _, after = split(names[base])
                if not (after[:1].isalnum() or before[-1:].isalnum()):
                    by_affix[before, after][j] = base
    for affix, pairs in by_affix.items():
        added = " ".join(affix)
        varied = [j for j in pairs if sample.numeric[j] and sample.distinct[j] > 1]
        if len(varied) < 2 or words.has(added, words.MOST | words.SHARE | words.FACT | words.SUM):
            continue
        if words.only(added, words.SCORE) or np.mean([_decides(draft, pairs[j], j) for j in varied]) > 0.5:
            return dict(pairs)
    return {}


def _one_series_of_several(draft: Draft) -> Scored:
    """Points1 and Points2 among Stu1, Mark1, Stu2 and Mark2; or Q1 and Q2, each before its answers."""
    sample, members = draft.sample, defaultdict(list)
    for j, name in enumerate(draft.names):
        if len(re.findall(r"\d+", name)) == 1:
            members[re.sub(r"\d+", " ", name)].append(j)
    for stem, at in members.items():
        steps = set(np.diff(at).tolist())
        step = steps.pop() if len(steps) == 1 else 0  # how many columns each question has
        if not 1 < step <= _REACH + 1 or not sample.numeric[at].all():
            continue
        between = [j for j in range(at[0] - 1, at[-1]) if j not in at and j >= 0]
        worded = [j for j in between if j > at[0] and sample.entries[j] and not sample.numeric[j]]
        answered = any(words.has(draft.names[j], words.ANSWER | words.KEY) for j in between)
        if words.only(stem, words.SCORE, words.ITEM) and (worded or answered):
            # The answers stand before the points, perhaps with the key in between.
            back = next((n for n in range(1, step) if not words.has(draft.names[at[0] - n], words.KEY)), 0)
            return {j: j - back if back and j >= back else None for j in at}
        is_the_only_series = not any(draft.series[j] for j in worded or between[1:])
        if words.only(stem, words.ITEM) and is_the_only_series and (worded or draft.table.is_export):
            return {j: j + 1 if j + 1 < sample.width else None for j in at}
    return {}


def remarks_beside_marks(draft: Draft) -> Claims:
    """Words under the same title as a mark: "Q1 remark", or "Essay (Feedback)" after "Essay (Real)"."""
    numeric = draft.students.numeric
    titles = [name.rpartition("(")[0] or " ".join(re.findall(r"\d+", name)) for name in draft.names]
    for j in draft.unsettled():
        before = (at for at in range(max(j - _REACH, 0), j) if numeric[at] and titles[at] == titles[j])
        before = (at for at in before if draft.is_selected(at) or not draft.is_selected(j))
        worded_apart = (words.words_of(draft.names[at]) != words.words_of(draft.names[j]) for at in before)
        if titles[j] and not numeric[j] and any(worded_apart):
            yield column(j, BESIDE, role="ignored")
