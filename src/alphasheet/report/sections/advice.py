"""What to correct and what to review, or that there is nothing."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from alphasheet.arrays import Floats, Ints
from alphasheet.core.advice import USEFUL_ITEM_REST, critical_z
from alphasheet.core.alpha import step_up
from alphasheet.core.items import drop_order, totals_of_the_rest, wild_scores
from alphasheet.core.pairwise import mean_correlation
from alphasheet.findings import Finding, Remedy, Severity
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.flags import SUSPECT, Flag, flagged, groups, totals
from alphasheet.report.keys import gains_if_rekeyed, right_answers
from alphasheet.report.partition import several
from alphasheet.report.parts import Column, Section, Table
from alphasheet.report.sections.cuts import moves
from alphasheet.report.sections.grades import grading
from alphasheet.report.sections.pass_mark import cut, decisions, passes_turned
from alphasheet.report.sections.students import students
from alphasheet.wording import counted, listed, named, short_names, shortened

_LONGEST_NAME = 40  # of an answer in a sentence
_MOST_LISTED = 10  # items in a note; the table of items has them all
_REMARKS = {
    Flag.VERY_EASY: "That is no fault, but such an item tells few students apart.",
    Flag.VERY_HARD: "Check {key}, and that it was taught.",
}


@dataclass(frozen=True)
class Drop:
    """One step of scale building."""

    item: str
    alpha: float  # the sparse alpha without it and the items dropped before it


@once
def drops(analysis: Analysis) -> tuple[Drop, ...]:
    """Only items with evidence against them, and none that a new key or reversing would mend."""
    candidates = np.union1d(flagged(analysis, Flag.WEAK), _against(analysis, reversible=False))
    return tuple(
        Drop(analysis.scores.items[group.columns[j]], alpha)
        for group in totals(analysis)
        for j, alpha in drop_order(group.keyed.best.correlations, np.isin(group.columns, candidates))
    )


def drops_table(steps: Sequence[Drop]) -> Table:
    return Table(
        "drops",
        "Items to drop",
        "Each falls short by more than chance. Dropped in this order, each raises the sparse alpha of these "
        "scores, though new students will show less gain. Check its scoring before you drop one.",
        (
            Column("item", "Item", [drop.item for drop in steps]),
            Column("step", "Step", range(1, len(steps) + 1), 0),
            Column("alpha", "Alpha after", [drop.alpha for drop in steps], 2),
        ),
    )


def _against(analysis: Analysis, reversible: bool) -> Ints:
    """A rating can be worded the other way round. An answer that is right, wrong or skipped cannot."""
    columns = flagged(analysis, Flag.AGAINST)
    values = analysis.scores.values[:, columns]
    are_ratings = ((values > 0) & (values < analysis.maxima[columns])).any(axis=0)
    return columns.compress((are_ratings | (analysis.scores.kind == "questionnaire")) == reversible)


def _alpha_if_reversed(analysis: Analysis) -> float:
    signs = np.where(np.isin(analysis.used, flagged(analysis, Flag.AGAINST)), -1, 1)
    if signs.min() > 0:
        return math.nan
    return float(step_up(mean_correlation(analysis.best.correlations * np.outer(signs, signs)), len(signs)))


def section(analysis: Analysis) -> Section:
    if analysis.parts:
        return Section(findings=tuple(_notes(analysis)))
    fields = {
        "against": analysis.names(flagged(analysis, Flag.AGAINST)),
        "alpha_if_reversed": _alpha_if_reversed(analysis),
        "drops": drops(analysis),
    }
    # Where there are several scales, their own section says what to reverse.
    said = [each for each in advice(analysis) if each.code != "reversed-wording" or not several(analysis)]
    said = [
        replace(each, text=each.text + _if_changed(analysis, gains_if_rekeyed(analysis)))
        if each.code == "wrong-key"
        else each
        for each in said
    ]
    return Section(fields, (*said, *_notes(analysis)), (drops_table(drops(analysis)),))


@once
def advice(analysis: Analysis) -> tuple[Finding, ...]:
    """The faults in the scores, a wrong key first, and then the items to review. Never empty."""
    found = (*_wrong_keys(analysis), *_slips(analysis), *_to_check(analysis))
    return found or (_nothing_found(analysis),)


def _named(analysis: Analysis, names: Sequence[str]) -> str:
    return named(short_names(names, analysis.scores.items))


def _key(analysis: Analysis, names: Sequence[str]) -> str:
    """What there is to check of these items."""
    answers, items = analysis.scores.responses, analysis.scores.items
    has_key = answers is not None and any(answers.key[items.index(name)] >= 0 for name in names)
    return "the key" if has_key else "the marking"


def _in_the_pool(analysis: Analysis) -> str:
    pool = analysis.pooled
    return f" That is judged on all {counted(len(pool.rows), pool.person)} together." if pool else ""


def _wrong_keys(analysis: Analysis) -> Iterator[Finding]:
    names = analysis.names(flagged(analysis, Flag.WRONG_KEY))
    if not names:
        return
    right = [right_answers(analysis)[name] for name in names]
    answers = listed((f'"{shortened(a, _LONGEST_NAME)}"' if len(a) > 1 else a for a in right), 5)
    gains = gains_if_rekeyed(analysis)
    up, down = np.count_nonzero(gains > 0), np.count_nonzero(gains < 0)
    keys, that = ("key", "that is") if len(names) == 1 else ("keys", "those are")
    text = (
        f"Check the {keys} of {_named(analysis, names)}: stronger students chose {answers} instead."
        f"{_in_the_pool(analysis)} Correcting the {keys} would change {counted(int(up + down), 'score')} "
        f"({up:,} up, {down:,} down)."
    )
    remedy = Remedy(f"If {that} right", "key", tuple(map(analysis.scores.key_entry, names, right)))
    yield Finding("wrong-key", text, Severity.FAULT, names, (remedy,))


def _if_changed(analysis: Analysis, gains: Floats) -> str:
    """What it would do to passes and grades if each row had these further points; "" without either."""
    marks, text = students(analysis).marks + gains[analysis.rows], ""
    if decided := decisions(analysis):
        turned = moves(decided.levels, cut(analysis).levels(marks))
        text += f" Then {passes_turned(int((turned > 0).sum()), int((turned < 0).sum()), 'would go')}."
    if graded := grading(analysis):
        changed = int(np.count_nonzero(moves(graded.placed.levels, graded.cuts.levels(marks))))
        text += f" It would change {counted(changed, 'grade')}."
    return text


def _slips(analysis: Analysis) -> Iterator[Finding]:
    if wild := wild_scores(analysis.scores.values):
        score = wild[0][1]
        names = tuple(analysis.scores.items[j] for j, other in wild if other == score)
        text = (
            f"Check the score {score:g} in {_named(analysis, names)}, which is far from all the others. "
            "If it is a slip, correct it."
        )
        remedy = Remedy("If it is a code for no answer", "missing", (f"{score:g}",))
        yield Finding("wild-score", text, Severity.FAULT, names, (remedy,))


def reversing(analysis: Analysis, against: Sequence[str]) -> tuple[str, tuple[Remedy, ...]]:
    """What to do about ratings that run against the rest, of which some may have been reversed by mistake."""
    turned = analysis.scores.reversed
    mistaken = [name for name in against if name in turned]
    step = "Nothing is reversed unless you ask."
    if mistaken:
        step = f"You asked for {_named(analysis, mistaken)} to be reversed: take that back."
    # The setting may replace the one that was given, so it keeps what is rightly reversed already.
    wanted = tuple(name for name in analysis.scores.items if (name in against) != (name in turned))
    remedy = Remedy("If the wording is the other way round", "reverse", wanted)
    return step, (remedy,) if len(mistaken) < len(against) else ()


def _to_check(analysis: Analysis) -> Iterator[Finding]:
    pool, is_test = _in_the_pool(analysis), analysis.scores.kind == "test"
    if names := analysis.names(_against(analysis, reversible=True)):
        step, remedies = reversing(analysis, names)
        text = (
            f"Check the scoring of {_named(analysis, names)}, where those who are high on the other "
            f"items are low.{pool} {step}"
        )
        yield Finding("reversed-wording", text, Severity.FAULT, names, remedies)
    if names := analysis.names(_against(analysis, reversible=False)):
        which = _named(analysis, names)
        text = f"Check {_key(analysis, names)} of {which}, where stronger students score lower.{pool}"
        yield Finding("against", text, Severity.FAULT, names)
    if is_test and (names := analysis.names(_nobody_right(analysis))):
        yield Finding(
            "nobody-right",
            f"Check {_key(analysis, names)} of {_named(analysis, names)}: nobody scored.",
            Severity.ADVICE,
            names,
        )
    if names := analysis.names(flagged(analysis, Flag.BARELY_ANSWERED)):
        text = f"Hardly anyone answered {_named(analysis, names)}. That can sway the figures."
        remedy = Remedy("To do without them for now", "exclude", names)
        yield Finding("barely-answered", text, Severity.ADVICE, names, (remedy,))
    if names := analysis.names(flagged(analysis, Flag.WEAK)):
        says, it = ("says", "it") if len(names) == 1 else ("say", "them")
        step = f"Check {_key(analysis, names)}, then reword" if is_test else "Reword"
        text = (
            f"Review {_named(analysis, names)}, which {says} next to nothing about the rest.{pool} "
            f"{step} or replace {it}."
        )
        yield Finding("review-items", text, Severity.ADVICE, names)


def _nobody_right(analysis: Analysis) -> Ints:
    """Among so many students that an item of middle difficulty would not do that by chance (a sign test)."""
    columns = flagged(analysis, Flag.CONSTANT)
    enough = analysis.pairs.counts.diagonal()[columns] > critical_z(len(analysis.scores.items)) ** 2
    return columns[enough & (analysis.pairs.means[columns] <= 0)]


def _nothing_found(analysis: Analysis) -> Finding:
    judged = analysis.pooled or analysis
    judgements = [group.scored.judgement for group in groups(judged)]
    if np.median([each.agreement for each in judgements]) < USEFUL_ITEM_REST:
        text = "No single item stands out as the fault: the items all agree only weakly with each other."
        return Finding("all-weak", text, Severity.ADVICE)
    if np.concatenate([each.telling for each in judgements]).mean() >= 0.5:
        text = "Nothing to fix in the items: none falls short of the others by more than chance."
        return Finding("nothing-to-fix", text + _in_the_pool(analysis), Severity.ADVICE)
    answers = int(np.median(judged.pairs.counts.diagonal()[judged.used]))
    more = "Pool several classes" if judged.scores.kind == "test" else "Gather more answers"
    text = (
        f"Nothing to fix in the items, as far as {counted(answers, 'answer')} to each can show. That is too "
        f"few to tell a weak item from bad luck. {more} to find out."
    )
    return Finding("too-few-to-tell", text, Severity.ADVICE)


def _notes(analysis: Analysis) -> Iterator[Finding]:
    scores = analysis.scores
    for flag in Flag:
        if flag not in (*SUSPECT, Flag.BARELY_ANSWERED) and (
            names := analysis.names(flagged(analysis, flag))
        ):
            text = f"{listed(short_names(names, analysis.scores.items), _MOST_LISTED)}. {flag.value}."
            if flag in _REMARKS:
                severity = Severity.DETAIL if flag is Flag.VERY_EASY else Severity.NOTE
                remark = _REMARKS[flag].format(key=_key(analysis, names))
                yield Finding(flag.name.lower().replace("_", "-"), f"{text} {remark}", severity, names)
            else:
                yield Finding("item-left-out", text, items=names)
    if len(scores.items) > 2:
        for name in (scores.items[j] for j in totals_of_the_rest(scores.values)):
            text = f"{name} is the sum of the other items, which inflates alpha."
            remedy = Remedy("If it is a total", "exclude", (name,))
            yield Finding("item-is-total", text, items=(name,), remedies=(remedy,))
