"""Groups and markers against the truth: `python -m benchmarks.comparing [SAMPLES [PART]]`."""

import sys
from dataclasses import replace

import numpy as np

from alphasheet.api import analysis_of
from alphasheet.core.dif import mantel_haenszel
from alphasheet.reading.group_labels import with_groups
from alphasheet.reading.ranges import as_scores
from alphasheet.reading.scores import Background
from alphasheet.report.analysis import Request
from alphasheet.report.figures.comparison import comparisons
from alphasheet.report.figures.markers import marking
from alphasheet.report.figures.students import students
from alphasheet.report.pooling import same_test
from benchmarks.assumptions import scores_of
from benchmarks.r import in_r
from benchmarks.simulate import Bank, drawn, in_ring, two_terms, with_blanks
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


def taught(classes, rng, effect=0.0):
    """Classes of 20 to 30 whose own SD is 0.4 of the students'. Every other one is taught by a new method."""
    of_class = np.arange(classes).repeat(rng.integers(20, 31, classes))
    abilities = rng.normal(rng.normal(0, 0.4, classes)[of_class] + effect * (of_class % 2))
    background = (
        Background("Method", "other", np.array(["Old", "New"])[of_class % 2].tolist()),
        Background("Class", "group", [f"Class {each}" for each in of_class]),
    )
    return scores_of(Bank.of(RIGHT_WRONG, 20).answers(abilities, rng), background=background)


def whole_classes(samples, rng):
    def clear(scores):
        return comparisons(analysis_of(scores, request=Request(by="Method")))[0].gaps[0].beyond_chance

    header("Classes", "False gaps", "Without the column of classes", "A gap of 1 SD found")
    for classes in (3, 4, 8, 20):
        tables = [(taught(classes, rng), taught(classes, rng, 1)) for _ in range(samples)]
        found = [
            (clear(null), clear(replace(null, background=null.background[:1])), clear(real))
            for null, real in tables
        ]
        row(str(classes), *(f"{share:.1%}" for share in np.mean(found, axis=0)))


def five_unfair(n, rng):
    """Twenty items, of which the first five are 0.8 SD of ability harder for the first of two groups."""
    bank, labels, abilities = Bank.of(RIGHT_WRONG, 20), np.arange(n) * 2 // n, rng.standard_normal(n)
    scores = bank.answers(abilities, rng)
    scores[:, :5] = bank.answers(abilities - 0.8 * (labels == 0), rng)[:, :5]
    return scores, labels


def unfair_items(samples, rng):
    header("Five unfair items of 20", "Of the five, found", "A sound item flagged too")
    for n, present in ((600, 1), (2000, 1), (2000, 0.7)):
        flags = []
        for _ in range(samples):
            scores, labels = five_unfair(n, rng)
            flags.append(
                [bool(item.flag) for item in compared(with_blanks(scores, present, rng), labels).items]
            )
        found, false = np.mean(np.array(flags)[:, :5]), np.array(flags)[:, 5:].any(axis=1).mean()
        row(f"{n:,} students, {1 - present:.0%} blank", f"{found:.1%}", f"{false:.1%}")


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


def faceted(values, marker, question):
    """Each column's marker and question are given as numbers."""
    scores = scores_of(values, kind="markers")

    def named(word, numbers):
        items = np.array(scores.items)
        return {f"{word} {each + 1}": tuple(items[numbers == each].tolist()) for each in np.unique(numbers)}

    return replace(scores, markers=named("Marker", marker), questions=named("Part", question))


def osce(rng, circuits=True):
    """180 students at 12 stations of 6 examiners. Severities have an SD of 0.5, and two are 3 marks off."""
    quality, severity, station = rng.normal(13, 1.2, 180), rng.normal(0, 0.5, 72), np.arange(72) // 6
    severity[[0, 7]] = 3, -3
    marks = quality[:, None] + rng.normal(0, 1.5, 12)[station] - severity + rng.normal(0, 2, (180, 72))
    met = np.arange(180)[:, None] % 6 if circuits else rng.integers(6, size=(180, 12))[:, station]
    return faceted(np.where(met == np.arange(72) % 6, marks, np.nan), np.arange(72), station), quality


def _rubric(rng):
    """Two markers on three criteria, each with one impression of a script that colours all three."""
    quality = rng.normal(5, 1.5, 60)
    impressions = quality[:, None] + rng.normal(rng.normal(0, 0.5, 2), 1, (60, 2))
    marks = impressions.repeat(3, axis=1) + rng.normal([0, 2, -1] * 2, 0.5, (60, 6))
    return faceted(marks, np.arange(6) // 3, np.arange(6) % 3), quality


def stations(samples, rng):
    header("Design", "Adjusted: said", "True", "The two planted found", "Others named, of 70")
    designs = {
        "60 scripts, 2 markers × 3 criteria": _rubric,
        "12 stations in 6 circuits": osce,
        "12 stations, examiners at random": lambda rng: osce(rng, circuits=False),
    }
    for name, draw in designs.items():
        results = []
        for scores, quality in (draw(rng) for _ in range(samples)):
            analysis = analysis_of(scores)
            found, true = marking(analysis), np.corrcoef(quality, students(analysis).score)[0, 1] ** 2
            named = {j for j, marker in enumerate(found.markers) if marker.stands_out}
            results.append((found.dependability_adjusted, true, len(named & {0, 7}) / 2, len(named - {0, 7})))
        said, true, planted, others = np.mean(results, axis=0)
        examiners = ("", "") if draw is _rubric else (f"{planted:.0%}", f"{others:.1f}")
        row(name, f"{said:.3f}", f"{true:.3f}", *examiners)


def ranges(samples, rng):
    header("Essays", "All alike: a range named", "Twice the SD: found", "Half the SD: found")
    for n, pool, each in ((15, 3, 3), (40, 2, 2), (120, 6, 2), (400, 20, 2)):
        results = []
        for _ in range(samples):
            marks, found = marked(n, pool, each, rng)[0].values, []
            for factor in (1, 2, 0.5):
                stretched = np.c_[12 + factor * (marks[:, 0] - 12), marks[:, 1:]]
                named = [
                    m.spread_stands_out for m in marking(analysis_of(_table(stretched, "markers"))).markers
                ]
                found.append(any(named) if factor == 1 else named[0])
            results.append(found)
        row(f"{n}, by {each} of {pool} markers", *(f"{share:.0%}" for share in np.mean(results, axis=0)))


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
    for part in (groups, whole_classes, unfair_items, pooling, markers, stations, ranges):
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            part(int(sys.argv[1]) if sys.argv[1:] else 300, np.random.default_rng(0))
