"""What the figures mean, in words for someone who has never heard of an eigenvalue."""

import math
from collections.abc import Iterator, Sequence

from alphasheet.core.items import totals_of_the_rest
from alphasheet.reading.scores import Scores
from alphasheet.report.model import Item, Report
from alphasheet.wording import counted, listed

# The least reliability for each grade, and what a test of that grade is fit for.
_GRADES = (
    (0.9, "excellent", "The scores are precise enough for important decisions about single students."),
    (0.8, "good", "The scores rank students dependably."),
    (0.7, "acceptable", "The scores will do for classroom use and for comparing groups."),
    (0.6, "doubtful", "Use the scores together with other evidence about a student."),
    (0.0, "poor", "Much of the difference between students' scores is chance."),
    (-math.inf, "below zero", "The items contradict each other, so their total means little."),
)
WEAK_ITEM_REST = 0.2
GAIN_WORTH_A_DROP = 0.01
VERY_HARD, VERY_EASY = 0.1, 0.95
_FEW_PER_PAIR = 10
BARELY_ANSWERED = "Too few answers to judge"


def grade(reliability: float) -> tuple[str, str]:
    """A word for this reliability as it is shown, to two decimals, and what such a test is fit for."""
    return next((word, use) for least, word, use in _GRADES if round(reliability, 2) >= least)


def flag(item: Item, most_answers: int, against: bool, gain: float, likely_key: str | None) -> str:
    """The most important thing wrong with an item. `gain` is what dropping it adds to alpha."""
    checks = (
        (item.n == 0, "Left out: no scores"),
        (item.n == 1, "Left out: only one score"),
        (likely_key is not None, f"Check the key: stronger students chose {likely_key}"),
        (item.sd == 0, "Left out: everyone scored the same"),
        (not item.used, "Left out: no other item to compare with"),
        (item.n < min(5, most_answers / 4), BARELY_ANSWERED),
        (against, "Runs against the rest"),
        (
            item.item_rest < WEAK_ITEM_REST and not gain < -GAIN_WORTH_A_DROP,
            "Weak: says little about the rest",
        ),
        (gain >= GAIN_WORTH_A_DROP, "Lowers the reliability"),
        (item.difficulty >= VERY_EASY, "Very easy"),
        (item.difficulty <= VERY_HARD, "Very hard"),
    )
    return next((words for applies, words in checks if applies), "")


def without_error(names: Sequence[str]) -> str:
    return (
        f"The one-factor model finds no error at all in {listed(names)} (a uniqueness at zero). That happens "
        "with few students or with items that repeat each other, so take omega and the ML alpha with care."
    )


def shown(figure: float) -> str:
    return "undefined" if math.isnan(figure) else f"{figure:z.2f}"


def notes(report: Report, problems: Sequence[str], scores: Scores) -> tuple[str, ...]:
    """The findings, then why any figure is blank, then what was read."""
    return (
        *_on_items(report, scores),
        *_on_design(report),
        *problems,
        *_on_cells(report, scores),
        *scores.notes,
    )


def _on_items(report: Report, scores: Scores) -> Iterator[str]:
    if report.against:
        yield (
            f"Running against the rest: {listed(report.against, 30)}. Nothing is flipped unless you ask. If "
            "the wording is negative, ask for it to be reversed; otherwise check the key. Reversed, "
            f"reliability would be {shown(report.alpha_if_reversed)}."
        )
    first, second, third, *_ = *report.scree, 1, 1, 1
    sds = [item.sd for item in report.items if item.used]
    alike = max(sds) < 2 * min(sds)  # or else the components are just the items with the most points
    if alike and report.n_items >= 6 and report.n_cases >= 30 and second > max(first / 2, 2 * third):
        yield (
            "The items seem to measure two things: a second component explains "
            f"{second:.0%} of the differences "
            f"between students, beside the first's {first:.0%}. Consider a score for each part."
        )
    left_out = [item for item in report.items if not item.used]
    for reason in dict.fromkeys(item.flag for item in left_out):
        yield f"{listed((item.name for item in left_out if item.flag == reason), 30)}. {reason}."
    if len(scores.items) > 2:
        for j in totals_of_the_rest(scores.values):
            yield (
                f"{scores.items[j]} is the sum of the other items. If it is a total, leave "
                "it out: it inflates alpha."
            )


def _on_design(report: Report) -> Iterator[str]:
    design = report.design
    if report.method == "ml":
        yield (
            "Which items a student got depended on their other scores, as in an adaptive test. That distorts "
            f"the sparse alpha ({shown(report.sparse_alpha.estimate)} here), so the "
            "reliability and the other "
            "figures come from a one-factor model, fitted by maximum likelihood."
        )
    if design.n_pairs_used < design.n_pairs:
        thin = design.n_pairs - design.n_pairs_used - design.n_pairs_unseen
        reasons = [f"{design.n_pairs_unseen:,} never seen together"] * (design.n_pairs_unseen > 0)
        reasons += [f"{thin:,} with too few students in common, or no variation among them"] * (thin > 0)
        yield (
            f"{design.n_pairs_used:,} of {design.n_pairs:,} pairs of items have a "
            f"correlation ({'; '.join(reasons)})."
        )
    if design.fewest_per_pair < min(_FEW_PER_PAIR, report.n_cases):
        yield (
            f"Some correlations rest on only {design.fewest_per_pair} students, so "
            "the item figures are rough."
        )


def _on_cells(report: Report, scores: Scores) -> Iterator[str]:
    if blanks := report.n_cases * len(report.items) - sum(item.n for item in report.items):
        share = blanks / (report.n_cases * len(report.items))
        yield f"Scores missing: {blanks:,} ({share:.1%}). A missing score is never counted as zero."
    if scores.marks:
        marks = listed(f'"{mark}" ({counted(count, "cell")})' for mark, count in scores.marks.items())
        yield f"Read as missing: {marks}."
    if empty := len(scores.values) - report.n_cases:
        yield f"Left out for having no score on these items: {counted(empty, 'row')}."
