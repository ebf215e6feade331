"""Quiz exports that give each question several columns: the answer, its score, perhaps feedback."""

import re
from collections import Counter, defaultdict

import numpy as np

from alphasheet.reading.cells import tidy
from alphasheet.reading.rules import words
from alphasheet.reading.rules.frame import ABOUT, ANSWERS, WORKED_OUT, Frame
from alphasheet.reading.rules.grid import MARK, NUMBER, SPOILT
from alphasheet.reading.rules.numbers import correlation

_NUMBERED_QUESTION = re.compile(r"\d{3,}: ")


def keep_only_scores(frame: Frame) -> list[int]:
    """If questions come as several columns, leaves out all but their scores, and gives those."""
    scores = _named_after_the_question(frame) or _headed_alike(frame) or _one_series_of_several(frame)
    if scores:
        others = sorted(set(frame.remaining()) - set(scores))
        frame.leave_out(
            [j for j in others if words.has(frame.names[j], words.SUM) and not scores[0] < j < scores[-1]],
            WORKED_OUT,
        )
        frame.leave_out([j for j in others if j < scores[0] - 2], ABOUT)
        frame.leave_out(others, ANSWERS)
    return scores


def _is_numeric(frame: Frame, j: int) -> bool:
    counts = frame.grid.counts[:, j]
    return bool(counts[NUMBER] > counts[SPOILT + 1 :].sum())


def _follows_from(frame: Frame, answer: int, score: int) -> bool:
    """Whether a column can be answers to the next: it is words, or it settles the score without measuring
    it.
    """
    if not _is_numeric(frame, answer):
        return bool(frame.grid.counts[NUMBER:, answer].sum() > frame.grid.counts[NUMBER, score] / 2)
    given, points = frame.sample.values[:, [answer, score]].T
    both = ~np.isnan(given + points)
    n_answers = len(set(given[both].tolist()))
    settled = len(set(zip(given[both].tolist(), points[both].tolist(), strict=True))) == n_answers
    return (
        settled
        and len(set(points[both].tolist())) < n_answers < 0.7 * both.sum()
        and abs(correlation(given, points)) < 0.99
    )


def _named_after_the_question(frame: Frame) -> list[int]:
    """Such as "Why? [Score]" or "Points - Why?" after "Why?", in any language."""
    names = [tidy(name) for name in frame.names]
    by_affix: dict[tuple[str, str], list[tuple[int, int]]] = defaultdict(list)
    for j, name in enumerate(names):
        for base in (j - 1, j - 2, j + 1):
            if 0 <= base < len(names) and names[base] and names[base] != name and names[base] in name:
                before, _, after = (
                    name.partition(names[base])
                    if name.startswith(names[base])
                    else name.rpartition(names[base])
                )
                if not (after[:1].isalnum() or before[-1:].isalnum()):
                    by_affix[before, after].append((base, j))
    for affix, pairs in by_affix.items():
        numeric = [(base, j) for base, j in pairs if _is_numeric(frame, j)]
        said = " ".join(affix)
        varied = sum(len(set(frame.sample.codes[:, j].tolist()) - {0}) > 1 for _, j in numeric)
        if (
            len(numeric) < 2
            or varied < len(numeric) / 2
            or words.has(said, words.MOST | words.SHARE | words.FACT | words.SUM)
        ):
            continue
        if (
            words.only(said, words.SCORE)
            or np.mean(
                [bool(frame.possible_in_cells(j)) or _follows_from(frame, base, j) for base, j in numeric]
            )
            > 0.5
        ):
            return [
                j for j, name in enumerate(names) if name.startswith(affix[0]) and name.endswith(affix[1])
            ]
    return []


def _headed_alike(frame: Frame) -> list[int]:
    """Score columns headed only by their maximum or by one word, each after the column that has the
    question.
    """
    names, rule = frame.names, frame.grid.lexicon.rule
    repeats = Counter(map(tidy, names))
    numbers = [rule.read(name) if name else None for name in names]
    bare = [
        number is not None or (repeats[tidy(name)] > 1 and words.only(name, words.SCORE))
        for name, number in zip(names, numbers, strict=True)
    ]
    scores = [
        j
        for j in range(1, len(names))
        if not bare[j - 1]
        and (
            bare[j]
            or (
                _NUMBERED_QUESTION.match(names[j - 1])
                and not _NUMBERED_QUESTION.match(names[j])
                and _is_numeric(frame, j)
                and any(bare[j - 2 : j + 3 : 4])
            )
        )
    ]
    if len(scores) < 2 or len(scores) < 0.7 * sum(bare) or (np.diff(scores) == 2).mean() < 0.5:
        return []
    asks = [bool(_NUMBERED_QUESTION.match(names[j - 1])) or _follows_from(frame, j - 1, j) for j in scores]
    if np.mean(asks) <= 0.5:
        return []
    for j in scores:
        frame.names[j] = names[j - 1] or names[j]
        frame.maxima[j] = numbers[j] or frame.maxima[j]
    return sorted({*scores, *(j for j in range(scores[0], len(names)) if bare[j])})


def _one_series_of_several(frame: Frame) -> list[int]:
    """Such as Points1, Points2 among Stu1, Mark1, Stu2, Mark2."""
    series: dict[str, dict[str, int]] = defaultdict(dict)
    for j, name in enumerate(frame.names):
        if len(numbers := re.findall(r"\d+", name)) == 1:
            series[re.sub(r"\d+", " ", name)][numbers[0]] = j
    for pattern, columns in series.items():
        scores = list(columns.values())
        beside = [
            other for name, other in series.items() if name != pattern and other.keys() == columns.keys()
        ]
        if (
            len(scores) > 1
            and beside
            and words.only(pattern, words.SCORE, words.ITEM)
            and all(_is_numeric(frame, j) or not frame.grid.counts[MARK + 1 :, j].any() for j in scores)
            and any(
                words.has(frame.names[next(iter(other.values()))], words.ANSWER | words.KEY | words.FACT)
                or not any(_is_numeric(frame, j) for j in other.values())
                for other in beside
            )
        ):
            return scores
    return []
