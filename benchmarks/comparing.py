"""Groups, pass marks and markers against the truth: `python -m benchmarks.comparing [SAMPLES [PART]]`."""

import sys
from dataclasses import replace

import numpy as np

from alphasheet.api import analysis_of
from alphasheet.core.dif import mantel_haenszel
from alphasheet.reading.group_labels import with_groups
from alphasheet.reading.ranges import as_scores
from alphasheet.report.analysis import Request
from alphasheet.report.pooling import same_test
from alphasheet.report.sections.comparison import comparisons
from alphasheet.report.sections.markers import marking
from alphasheet.report.sections.pass_mark import decisions
from alphasheet.report.sections.students import students
from benchmarks.r import in_r
from benchmarks.simulate import Bank, adaptive_bank, drawn, in_ring, routed, two_terms
from benchmarks.tables import header, row
from benchmarks.timing import agree, best_time, faster

RIGHT_WRONG = "right/wrong"


def _table(values, kind="test"):
    """Every blank is an item that was not given."""
    return replace(as_scores(values, explained=False), kind=kind)


def compared(scores, groups):
    table, by = with_groups(_table(scores), groups)
    return comparisons(analysis_of(table, request=Request(by=by)))[0]


def _as_it_is(scores, rng):
    return scores


def _true_totals(bank, abilities, rng):
    grid = np.linspace(-5, 5, 41)
    return np.interp(
        abilities, grid, [bank.answers(np.full(8000, at), rng).sum(axis=1).mean() for at in grid]
    )


# The kind and number of items, each group's size and mean ability, and who is given what.
CLASSES = {
    "5 classes of 28, one behind": (RIGHT_WRONG, 30, 28, (-0.6, 0, 0, 0, 0), _as_it_is),
    "2 groups of 100, alike": (RIGHT_WRONG, 20, 100, (0, 0), _as_it_is),
    "2 groups of 300, 0.5 SD apart": (RIGHT_WRONG, 20, 300, (0, 0.5), _as_it_is),
    "2 groups of 2,000, 1 SD apart": (RIGHT_WRONG, 20, 2000, (0, 1), _as_it_is),
    "2 groups of 100, part marks": ("rating", 12, 100, (0, 0.5), _as_it_is),
    "2 groups of 300, in booklets": (RIGHT_WRONG, 40, 300, (0, 0.5), lambda x, rng: in_ring(x, 4)),
    "2 groups of 300, 20 drawn of 60": (RIGHT_WRONG, 60, 300, (0, 0.5), lambda x, rng: drawn(x, 20, rng)),
    "2 terms of 30, half shared": (RIGHT_WRONG, 30, 30, (0, 0.6), lambda x, rng: two_terms(x)),
    "2 terms of 150, half shared": (RIGHT_WRONG, 30, 150, (0, 0.6), lambda x, rng: two_terms(x)),
}


def groups(samples, rng):
    """The unfair item is 0.8 SD of ability harder for the first group: a delta of about 2.3."""
    header("Design", "Means covered", "Error of the gap, marks", "Fair test flagged", "Unfair item found")
    for name, (kind, k, n, means, given) in CLASSES.items():
        bank, labels, results = Bank.of(kind, k), np.arange(len(means)).repeat(n), []
        truth = np.array(
            [bank.answers(rng.normal(mean, 1, 200_000), rng).sum(axis=1).mean() for mean in means]
        )
        for _ in range(samples):
            abilities = rng.normal(np.repeat(means, n))
            scores = bank.answers(abilities, rng)
            fair = compared(given(scores, rng), labels)
            scores[:n, k // 2] = bank.answers(abilities[:n] - 0.8, rng)[:, k // 2]
            unfair = compared(given(scores, rng), labels)
            covered = np.mean([g.low <= true <= g.high for g, true in zip(fair.groups, truth, strict=True)])
            error = fair.groups[1].mean - fair.groups[0].mean - truth[1] + truth[0]
            results.append((covered, error, any(i.flag for i in fair.items), bool(unfair.items[k // 2].flag)))
        covered, error, flagged, found = np.mean(results, axis=0)
        row(
            name,
            f"{covered:.1%}",
            f"{error:+.2f} of {truth[1] - truth[0]:.1f}",
            f"{flagged:.1%}",
            f"{found:.1%}",
        )


def pooling(samples, rng):
    def quiz(k):
        return Bank(RIGHT_WRONG, rng.uniform(0.5, 0.7, k), rng.uniform(-1, 1, k))

    header("Two sheets of 28, 0.5 SD apart", "Same test pooled", "Other test pooled")
    for k in (10, 20, 30):
        results = []
        for bank in (quiz(k) for _ in range(samples)):
            first, *others = (
                as_scores(each.answers(rng.normal(mean, 1, 28), rng))
                for each, mean in ((bank, 0), (bank, 0.5), (quiz(k), 0.5))
            )
            results.append([same_test(first, other) for other in others])
        row(f"{k} items", *(f"{share:.1%}" for share in np.mean(results, axis=0)))


# The bank, the number of students, the pass mark in per cent, and who is given what.
SITTINGS = {
    "28 × 20": (Bank.of(RIGHT_WRONG, 20), 28, 50, _as_it_is),
    "140 × 30": (Bank.of(RIGHT_WRONG, 30), 140, 50, _as_it_is),
    "140 × 30, pass at 80%": (Bank.of(RIGHT_WRONG, 30), 140, 80, _as_it_is),
    "140 × 10, part marks": (Bank.of("rating", 10), 140, 50, _as_it_is),
    "250, 20 drawn of 120": (Bank.of(RIGHT_WRONG, 120), 250, 50, lambda x, rng: drawn(x, 20, rng)),
    "300 × 40, adaptive": (adaptive_bank(RIGHT_WRONG, 40, 3, 1), 300, 50, lambda x, rng: routed(x, 3)),
}


def pass_marks(samples, rng):
    """In each fifth of the chances given: their mean, and the share who were truly above the mark."""
    header("Test", *(f"{low}–{low + 20}%" for low in range(0, 100, 20)), "Same again: said", "Found")
    for name, (bank, n, mark, given) in SITTINGS.items():
        abilities = rng.standard_normal((samples, n))
        chances, above, again = [], [], []
        for able, true in zip(abilities, _true_totals(bank, abilities, rng), strict=True):
            sittings = (given(bank.answers(able, rng), rng) for _ in range(2))
            one, two = (analysis_of(_table(each), request=Request(pass_mark=f"{mark}%")) for each in sittings)
            first, second = decisions(one), decisions(two)
            chances.append(first.chance)
            above.append(true >= mark / 100 * students(one).out_of)
            again.append((first.figures.consistency, np.mean(first.passed == second.passed)))
        chances, above = np.ravel(chances), np.ravel(above)
        fifths = [np.minimum(chances // 0.2, 4) == fifth for fifth in range(5)]
        cells = (f"{chances[at].mean():.0%}: {above[at].mean():.0%}" for at in fifths)
        row(name, *cells, *(f"{share:.1%}" for share in np.mean(again, axis=0)))


def marked(n, markers, each, rng):
    """Essays with an SD of 3 marks, markers whose severities have 1.5, and disagreement of 2."""
    quality, severity = rng.normal(12, 3, n), rng.normal(0, 1.5, markers)
    marks = drawn(quality[:, None] - severity + rng.normal(0, 2, (n, markers)), each, rng)
    return _table(marks, "markers"), quality, severity


def markers(samples, rng):
    header("Essays", "Raw: said", "True", "Adjusted: said", "True", "Severities covered")
    for n, pool, each in ((30, 4, 2), (60, 10, 2), (200, 20, 2), (200, 20, 3)):
        results = []
        for _ in range(samples):
            scores, quality, severity = marked(n, pool, each, rng)
            analysis = analysis_of(scores)
            found, marks = marking(analysis), students(analysis)
            raw, adjusted = (np.corrcoef(quality, mark)[0, 1] ** 2 for mark in (marks.points, marks.score))
            true = dict(zip(scores.items, severity - severity.mean(), strict=True))
            covered = np.mean([m.low <= true[m.name] <= m.high for m in found.markers])
            results.append((found.dependability_raw, raw, found.dependability_adjusted, adjusted, covered))
        *figures, covered = np.nanmean(results, axis=0)
        row(f"{n}, by {each} of {pool} markers", *(f"{figure:.3f}" for figure in figures), f"{covered:.1%}")


_MANTELHAEN = """
group <- factor(x[[1]]); items <- x[-1]
deltas <- function() {
  total <- factor(rowSums(items))
  sapply(items, function(item) mantelhaen.test(table(group, item, total))$estimate)
}
seconds <- min(replicate(5, sum(system.time(for (run in 1:5) deltas())[1:2]))) / 5
list(seconds = seconds, delta = unname(2.35 * log(deltas())))
"""


def speed():
    """On invented scores of the size of the First International Mathematics Study."""
    rng, labels = np.random.default_rng(0), np.arange(6371) % 2
    scores = Bank.of(RIGHT_WRONG, 14).answers(rng.normal(labels / 2), rng)
    job, peer = "Unfair items, 6,371 × 14", in_r(_MANTELHAEN, np.c_[labels, scores])
    seconds, found = best_time(lambda: mantel_haenszel(scores, labels, scores.sum(axis=1)))
    agree(job, np.abs(found.delta[1] - peer["delta"]).max(), 0, 1e-6)
    yield faster(job, "`mantelhaen.test`", seconds, peer["seconds"], 10)


if __name__ == "__main__":
    for part in (groups, pooling, pass_marks, markers):
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            part(int(sys.argv[1]) if sys.argv[1:] else 300, np.random.default_rng(0))
