"""What to correct and what to review, or that there is nothing."""

from collections.abc import Iterator, Sequence

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.core.advice import USEFUL_ITEM_REST
from alphasheet.findings import Finding, Remedy, Severity
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures.decisions import grading, moves, passing
from alphasheet.report.figures.flags import (
    SUSPECT,
    Flag,
    flagged,
    judged_sets,
    nobody_right,
    running_against,
    totals_among_items,
)
from alphasheet.report.figures.items import Drop, alpha_if_reversed, drops
from alphasheet.report.figures.keys import gains_if_rekeyed, options, right_answers
from alphasheet.report.figures.outliers import Outlier, outliers, wild_scores
from alphasheet.report.figures.partition import multidimensional
from alphasheet.report.figures.students import students
from alphasheet.report.parts import Column, Section, Table
from alphasheet.report.phrases import named_items, passes_turned, reversing
from alphasheet.wording import counted, listed, short_names, shortened

_MOST_LISTED = 10  # items in a note; the table of items has them all
_LEAST_TELLING = 0.5  # of the items must have answers enough to show a weak one, to say that none is
_WHOLE_COHORT = 100  # answers; over three classes' worth, so there are seldom others to pool them with
_REMARKS = {
    Flag.VERY_EASY: "That is no fault, but such an item tells few students apart.",
    Flag.VERY_HARD: "Check {key}, and that it was taught.",
}


def drops_table(steps: Sequence[Drop]) -> Table:
    return Table(
        "drops",
        "Items to drop",
        "Each falls short by more than chance. Dropped in this order, each raises the sparse alpha of these "
        "scores, though new students will show less gain. Check its scoring before you drop one.",
        (
            Column.of(steps, "item", "Item"),
            Column("step", "Step", range(1, len(steps) + 1), 0),
            Column.of(steps, "alpha", "Alpha after", 2),
        ),
    )


def section(analysis: Analysis) -> Section:
    if analysis.unlinked:  # each linked set has its own advice
        return Section(findings=tuple(_notes(analysis)))
    fields = {
        "against": analysis.names(flagged(analysis, Flag.AGAINST)),
        "alpha_if_reversed": alpha_if_reversed(analysis),
        "drops": drops(analysis),
    }
    # Where there are several scales, their own section says what to reverse.
    found = (
        each for each in advice(analysis) if each.code != "reversed-wording" or not multidimensional(analysis)
    )
    return Section(fields, (*found, *_notes(analysis)), (drops_table(drops(analysis)),))


def advice(analysis: Analysis) -> tuple[Finding, ...]:
    """The faults in the scores, and then the items to review. Never empty."""
    found = (*_scores_to_check(analysis), *_wrong_keys(analysis), *_to_check(analysis))
    return found or (_nothing_found(analysis),)


def outlier_section(analysis: Analysis) -> Section:
    """A section of its own, to be said first: one such score may spoil every figure."""
    return Section(findings=(*_scores_to_check(analysis), *_rows_of_outliers(analysis)))


def _scores_to_check(analysis: Analysis) -> Iterator[Finding]:
    as_codes = [each for each in analysis.scores.findings if each.code == "suspect-codes"]
    yield from as_codes
    coded = {name for each in as_codes for name in each.items}
    if wild := [each for each in wild_scores(analysis) if analysis.scores.items[each.column] not in coded]:
        text = (
            f"Check {_scores_in_items(analysis, wild)}, far from all the others. Correct any that was "
            "mistyped before you rely on the figures here."
        )
        codes = tuple(dict.fromkeys(f"{each.score:g}" for each in wild))
        remedies = (
            Remedy("If it is a code for no answer", "missing", codes),
            Remedy("If the item is worth that much", "maximum"),
        )
        yield Finding("wild-score", text, Severity.FAULT, _items_of(analysis, wild), remedies)
    if low := [each for each in outliers(analysis) if not each.is_wild]:
        text = f"Check {_scores_in_items(analysis, low)}, far below all the others. That sways the figures."
        yield Finding("low-score", text, Severity.ADVICE, _items_of(analysis, low))


def _items_of(analysis: Analysis, found: Sequence[Outlier]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(analysis.scores.items[each.column] for each in found))


def _scores_in_items(analysis: Analysis, found: Sequence[Outlier]) -> str:
    """Such as "the scores 11 in Q3 and 12 in Q6"."""
    items_with: dict[float, list[str]] = {}
    for each in found:
        items_with.setdefault(each.score, []).append(analysis.scores.items[each.column])
    which = listed(f"{score:g} in {named_items(analysis, names)}" for score, names in items_with.items())
    return f"the {'score' if len(items_with) == 1 else 'scores'} {which}"


def _rows_of_outliers(analysis: Analysis) -> Iterator[Finding]:
    """A note apart from the advice, so that what is shared can leave it out."""
    scores = analysis.scores
    if scores.places is None or not scores.file:  # only a file's rows are numbered as its user sees them
        return
    places = []
    for each in outliers(analysis):
        rows = np.asarray(scores.places)[each.rows] + 1
        item = named_items(analysis, [scores.items[each.column]])
        places.append(f"{each.score:g} in {item} ({listed((f'row {row}' for row in rows), 3)})")
    if places:
        yield Finding("outlier-rows", f"Far from the other scores: {listed(places)}.")


def _what_to_check(analysis: Analysis, names: Sequence[str]) -> str:
    answers, items = analysis.scores.responses, analysis.scores.items
    columns = [items.index(name) for name in names]
    has_options = answers is not None and (answers.chosen[:, columns] >= 0).any()
    return "the key" if has_options else "the marking"


def _in_the_pool(analysis: Analysis) -> str:
    pool = analysis.pool
    return f" That is judged on all {counted(len(pool.rows), pool.person)} together." if pool else ""


def _wrong_keys(analysis: Analysis) -> Iterator[Finding]:
    names = analysis.names(flagged(analysis, Flag.WRONG_KEY))
    if not names:
        return
    right = [right_answers(analysis)[name] for name in names]
    answers = listed((f'"{shortened(a)}"' if len(a) > 1 else a for a in right), 5)
    gains = gains_if_rekeyed(analysis)
    up, down = np.count_nonzero(gains > 0), np.count_nonzero(gains < 0)
    keys, that = ("key", "that is") if len(names) == 1 else ("keys", "those are")
    text = (
        f"Check the {keys} of {named_items(analysis, names)}: stronger students chose {answers} instead."
        f"{_in_the_pool(analysis)} Correcting the {keys} would change {counted(int(up + down), 'score')} "
        f"({up:,} up, {down:,} down).{_effect_on_results(analysis, gains)}"
    )
    remedies = [Remedy(f"If {that} right", "key", tuple(map(analysis.scores.key_entry, names, right)))]
    keyed = [
        each.option
        for own in options(analysis).values()
        for each in own
        if each.is_key and each.item in names
    ]
    if len(names) == 1 and keyed and all(len(each) == 1 for each in (*keyed, *right)):  # letters
        both = analysis.scores.key_entry(names[0], "/".join([*keyed, *right]))
        remedies.append(Remedy("To accept both answers", "key", (both,)))
    yield Finding("wrong-key", text, Severity.FAULT, names, tuple(remedies))


def _effect_on_results(analysis: Analysis, gains: Floats) -> str:
    """What it would do to passes and grades if each row had these further points; "" without either."""
    marks, text = students(analysis).marks + gains[analysis.rows], ""
    if placed := passing(analysis):
        turned = moves(placed.levels, placed.cuts.levels(marks))
        text += f" Then {passes_turned(int((turned > 0).sum()), int((turned < 0).sum()), 'would go')}."
    if graded := grading(analysis):
        changed = int(np.count_nonzero(moves(graded.levels, graded.cuts.levels(marks))))
        text += f" It would change {counted(changed, 'grade')}."
    return text


def _to_check(analysis: Analysis) -> Iterator[Finding]:
    for name in totals_among_items(analysis):
        text = f"{name} is the sum of the other items, which inflates alpha."
        remedy = Remedy("If it is a total", "exclude", (name,))
        yield Finding("item-is-total", text, Severity.FAULT, (name,), (remedy,))
    pool = _in_the_pool(analysis)
    if names := analysis.names(running_against(analysis, reversible=True)):
        step, remedies = reversing(analysis, names)
        text = (
            f"Check the scoring of {named_items(analysis, names)}, where those who are high on the other "
            f"items are low.{pool} {step}"
        )
        yield Finding("reversed-wording", text, Severity.FAULT, names, remedies)
    if names := analysis.names(running_against(analysis, reversible=False)):
        what, which = _what_to_check(analysis, names), named_items(analysis, names)
        text = f"Check {what} of {which}, where stronger students score lower.{pool}"
        remedy = Remedy(f"To void {'it' if len(names) == 1 else 'them'}", "exclude", names)
        yield Finding("against", text, Severity.FAULT, names, (remedy,))
    if names := analysis.names(nobody_right(analysis)):
        text = f"Check {_what_to_check(analysis, names)} of {named_items(analysis, names)}: nobody scored."
        yield Finding("nobody-right", text, Severity.ADVICE, names)
    if names := analysis.names(flagged(analysis, Flag.BARELY_ANSWERED)):
        text = f"Hardly anyone answered {named_items(analysis, names)}. That can sway the figures."
        remedy = Remedy("To do without them for now", "exclude", names)
        yield Finding("barely-answered", text, Severity.ADVICE, names, (remedy,))
    if names := analysis.names(flagged(analysis, Flag.WEAK)):
        says, it = ("says", "it") if len(names) == 1 else ("say", "them")
        step = analysis.kind.weak_item_advice.format(key=_what_to_check(analysis, names))
        text = (
            f"Review {named_items(analysis, names)}, which {says} next to nothing about the rest.{pool} "
            f"{step} or replace {it}."
        )
        yield Finding("review-items", text, Severity.ADVICE, names)


def _nothing_found(analysis: Analysis) -> Finding:
    judged = analysis.pool or analysis
    judgements = [group.scored.judgement for group in judged_sets(judged)]
    if np.median([each.agreement for each in judgements]) < USEFUL_ITEM_REST:
        text = "No single item stands out as the fault: the items all agree only weakly with each other."
        return Finding("all-weak", text, Severity.ADVICE)
    if np.concatenate([each.telling for each in judgements]).mean() >= _LEAST_TELLING:
        text = "Nothing to fix in the items: none falls short of the others by more than chance."
        return Finding("nothing-to-fix", text + _in_the_pool(analysis), Severity.ADVICE)
    answers = int(np.median(judged.n_scores[judged.used]))
    text = f"Nothing to fix in the items, as far as {counted(answers, 'answer')} to each can show."
    if answers < _WHOLE_COHORT:
        text += f" That is too few to tell a weak item from bad luck. {analysis.kind.more_data} to find out."
    return Finding("too-few-to-tell", text, Severity.ADVICE)


def _notes(analysis: Analysis) -> Iterator[Finding]:
    for flag in Flag:
        names = analysis.names(flagged(analysis, flag))
        if names and flag not in (*SUSPECT, Flag.BARELY_ANSWERED):
            text = f"{listed(short_names(names, analysis.scores.items), _MOST_LISTED)}. {flag.value}."
            if flag in _REMARKS:
                severity = Severity.DETAIL if flag is Flag.VERY_EASY else Severity.NOTE
                remark = _REMARKS[flag].format(key=_what_to_check(analysis, names))
                yield Finding(flag.name.lower().replace("_", "-"), f"{text} {remark}", severity, names)
            else:
                yield Finding("item-left-out", text, items=names)
