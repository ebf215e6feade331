"""The sentences at the top of a report: how reliable the test is, how sure that is, and what to do next."""

import math
import statistics
from collections.abc import Iterable, Iterator, Sequence

from alphasheet.core.items import wild_scores
from alphasheet.reading.scores import Scores
from alphasheet.report.findings import BARELY_ANSWERED, GAIN_WORTH_A_DROP, WEAK_ITEM_REST, grade, shown
from alphasheet.report.model import Report
from alphasheet.wording import counted, listed, percent

_WIDE = 0.3
_TOO_FEW_PER_PAIR = 5
_CLEAR_GAP = 0.05  # between two reliabilities


def summary(report: Report, problems: Sequence[str], scores: Scores) -> tuple[str, ...]:
    """`problems` says why figures are undefined."""
    if report.groups:
        each = listed(f"{shown(group.reliability.estimate)} in {group.title}" for group in report.groups)
        return problems[0], f"Taken alone, their reliability is {each}."
    if math.isnan(report.reliability.estimate):
        return next(problem for problem in problems if problem.startswith("Alpha")), *_repairs(report, scores)
    step = next(_repairs(report, scores), None) or _improvement(report)
    return *_how_reliable(report), _how_sure(report), step


def _named(names: Iterable[str]) -> str:
    """Items in a sentence. A bare "2" would not read as one."""
    words = list(names)
    return (("items " if len(words) > 1 else "item ") if words[0][0].isdigit() else "") + listed(words, 5)


def _how_reliable(report: Report) -> Iterator[str]:
    result = report.reliability
    word, taken = grade(result.estimate)[0], report.reliability_as_taken
    use = grade(taken)[1] if result.low >= 0.5 or taken < 0.7 else "Take that as a first impression."
    sds = {item.name: item.sd for item in report.items if item.used}
    usual = statistics.median_low(sds.values())
    heavy = [name for name, sd in sds.items() if sd > 3 * usual]
    of_points = report.cronbach_alpha if math.isnan(report.omega) else report.omega
    if heavy and of_points < result.estimate - _CLEAR_GAP:
        use = (
            f"That is with all items weighing the same. The total of points rests mostly on {_named(heavy)}, "
            f"and reaches only {shown(of_points)}."
        )
    if report.mean_answered >= 0.9 * report.n_items:
        yield f"Reliability is {shown(result.estimate)}, which is {word}. {use}"
    else:
        yield (
            f"Reliability is {shown(result.estimate)} for all {report.n_items:,} items "
            f"together, which is {word}."
        )
        yield (
            f"Students answered {report.mean_answered:.3g} of them on average, and at that length it is "
            f"{shown(taken)}. {use}"
        )


def _how_sure(report: Report) -> str:
    result, per_pair = report.reliability, report.design.median_per_pair
    size = f"With {counted(report.n_cases, 'student')} and {counted(report.n_items, 'item')}"
    if math.isnan(result.low):
        return f"{size}, there is too little to say how sure that is."
    span = f"between {shown(result.low)} and" if result.low >= 0 else "anywhere up to"
    level = percent(result.confidence)
    sentence = f"{size}, the true figure is likely to lie {span} {shown(result.high)} ({level} interval)."
    if per_pair < min(_TOO_FEW_PER_PAIR, report.n_cases / 2):
        return (
            f"{sentence} But most pairs of items share only {per_pair} students or so, too "
            "few to trust these ranges."
        )
    return sentence + " That is a wide range, and more students would narrow it." * (
        result.high - result.low > _WIDE
    )


def _repairs(report: Report, scores: Scores) -> Iterator[str]:
    """The likeliest mistake in the scores themselves, if there is one."""
    alpha = report.reliability.estimate
    thin = [item for item in report.items if item.flag == BARELY_ANSWERED]
    swaying = [item for item in thin if abs(item.alpha_if_dropped - alpha) >= 2 * GAIN_WORTH_A_DROP]
    if wild := wild_scores(scores.values):
        yield (
            f"Next: check the score {wild[0][1]:g} in "
            f"{_named(scores.items[j] for j, s in wild if s == wild[0][1])}, "
            "which is far from all the others. If it is a slip or a code for no answer, correct or clear it."
        )
    elif swaying:
        item = max(swaying, key=lambda item: abs(item.alpha_if_dropped - alpha))
        yield (
            f"Next: leave out {_named([item.name])} for now. Only {item.n} students answered it, and "
            f"without it reliability is {shown(item.alpha_if_dropped)}."
        )
    elif doubted := [option.item for option in report.options if option.looks_right]:
        yield f"Next: check the answer key of {_named(doubted)}. Stronger students chose another option."
    elif report.against and not report.alpha_if_reversed < alpha + GAIN_WORTH_A_DROP:
        yield (
            f"Next: check the scoring of {_named(report.against)}, where stronger students score lower. "
            f"Scored the other way round, reliability would be {shown(report.alpha_if_reversed)}."
        )


def _improvement(report: Report) -> str:
    alpha = report.reliability.estimate
    weak = {item.name for item in report.items if item.item_rest < WEAK_ITEM_REST}
    first = report.drops[:3]
    if first and first[-1].alpha - alpha >= (2 * GAIN_WORTH_A_DROP if first[0].item in weak else _CLEAR_GAP):
        them = "it" if len(first) == 1 else "them"
        return (
            f"Next: review {_named(drop.item for drop in first)}. Without {them}, reliability would be "
            f"{shown(first[-1].alpha)}."
        )
    for target, needed in report.items_needed.items():
        if round(report.reliability_as_taken, 2) < target <= 0.8:
            return f"Next: to reach {target:.2f}, give each student about {needed:,} items like these."
    if not report.items_needed:
        return "Next: check that the items are meant to measure the same thing."
    return "Next: nothing needs changing for the sake of reliability."
