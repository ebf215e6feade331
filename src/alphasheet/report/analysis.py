"""Runs the core on Scores. Each part is computed when first asked for, and one failure stops no other."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from statistics import NormalDist
from typing import Any

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.core import items, students
from alphasheet.core.alpha import items_needed, step_up
from alphasheet.core.bootstrap import Resampling
from alphasheet.core.design import same_columns
from alphasheet.core.estimates import Estimates, ModelEstimates, Statistic, best_estimates
from alphasheet.core.interval import Interval
from alphasheet.core.pairwise import mean_correlation, pairwise
from alphasheet.core.sample import Sample, UnlinkedError
from alphasheet.errors import UndefinedError
from alphasheet.reading.keying import find_items, item_scales, reverse_items
from alphasheet.reading.scores import Scores
from alphasheet.report import findings
from alphasheet.report.answers import option_figures
from alphasheet.report.model import Booklet, Design, Drop, Item, Option, Report, Students
from alphasheet.report.summary import summary

TARGETS = (0.7, 0.8, 0.9)
_BOOKLETS_LISTED = 20


def analyze(
    scores: Scores,
    *,
    reverse: str | Iterable[object] = (),
    n_resamples: int = 2000,
    confidence: float = 0.95,
    seed: int = 0,
    sheet: str | None = None,
    title: str | None = None,
) -> Report:
    """The whole report. It fails only when no two items have a correlation."""
    return Analysis.of(scores, reverse, Resampling(n_resamples, confidence, seed)).report(sheet, title)


class Analysis:
    """One table's figures. Where its items fall into unlinked groups, each of `parts` analyses one."""

    def __init__(self, scores: Scores, turned: Bools, maxima: Floats, plan: Resampling) -> None:
        self.scores, self.turned, self.maxima, self.plan = scores, turned, maxima, plan
        self.pairs = pairwise(scores.values)
        self.problems: list[str] = []  # why some figures are undefined
        self.parts: list[tuple[Ints, Analysis]] = []
        try:
            self._observed: Estimates | None = Estimates(Sample.of(scores.values, scores.items, self.pairs))
        except UnlinkedError as error:
            self._observed = None
            self.problems.append(str(error))
            self.parts = [
                (at, Analysis(scores.take_items(at), turned[at], maxima[at], plan)) for at in error.groups
            ]

    @classmethod
    def of(
        cls, scores: Scores, reverse: str | Iterable[object] = (), plan: Resampling | None = None
    ) -> "Analysis":
        columns = find_items(scores, reverse)
        turned = np.isin(np.arange(len(scores.items)), columns)
        scores = reverse_items(scores, columns)
        return cls(scores, turned, item_scales(scores)[1], plan or Resampling())

    @property
    def observed(self) -> Estimates:
        if self._observed is None:
            raise UndefinedError(self.problems[0])
        return self._observed

    @cached_property
    def best(self) -> Estimates:
        """The estimates that the headline and every figure after it follow."""
        observed = self.observed
        try:
            return best_estimates(observed)
        except UndefinedError as error:
            self.problems.append(f"This test looks adaptive, so its pairwise figures are too low. {error}")
            return observed

    @cached_property
    def against(self) -> Bools:
        """Of the items in use, those that go clearly against the rest once the rest all point one way."""
        best = self.best
        if best.mean_correlation <= 0:
            return best.directions < 0
        return items.clearly_against(best.correlations, best.directions, best.sample.pairs)

    @cached_property
    def options(self) -> tuple[Option, ...]:
        return option_figures(self.scores, self.maxima)

    @cached_property
    def items(self) -> tuple[Item, ...]:
        k, pairs = len(self.scores.items), self.pairs
        used, against = np.zeros((2, k), dtype=bool)
        fair_means, (item_rest, dropped, gain) = pairs.means.copy(), np.full((3, k), np.nan)
        for columns, part in self.parts or [(np.arange(k), self)]:
            best, at = part.best, columns[part.best.sample.items]
            used[at], against[at], fair_means[at], item_rest[at] = (
                True,
                part.against,
                best.means,
                best.item_rest(),
            )
            dropped[at] = items.alpha_if_dropped(best.correlations)
            gain[at] = dropped[at] - step_up(best.mean_correlation, len(at))
        difficulty = np.clip(fair_means / np.where(self.maxima > 0, self.maxima, 1), 0, 1)
        difficulty[np.fmin.reduce(self.scores.values, axis=0) < 0] = np.nan  # no share of a maximum
        likely_keys = {option.item: option.option for option in self.options if option.looks_right}
        found, most = [], int(pairs.counts.max())
        for j, name in enumerate(self.scores.items):
            mean, sd, share, rest, alpha = (
                float(column[j]) for column in (pairs.means, pairs.sds, difficulty, item_rest, dropped)
            )
            n, turned = int(pairs.counts[j, j]), bool(self.turned[j])
            item = Item(name, n, mean, sd, share, rest, alpha, "", bool(used[j]), turned)
            found.append(
                replace(item, flag=findings.flag(item, most, against[j], gain[j], likely_keys.get(name)))
            )
        return tuple(found)

    def scored_students(self) -> Students:
        """Fails where `students` would leave the scores blank."""
        figures = np.full((4, len(self._given)), np.nan)
        figures[:, self.best.sample.rows] = self._student_figures()
        return self._students(figures)

    @cached_property
    def students(self) -> Students:
        try:
            return self.scored_students()
        except UndefinedError as error:
            self.problems.append(str(error))
            return self._students(np.full((4, len(self._given)), np.nan))

    @cached_property
    def drops(self) -> tuple[Drop, ...]:
        names = self._names(self.best.sample.items)
        return tuple(Drop(names[j], alpha) for j, alpha in items.drop_order(self.best.correlations))

    @cached_property
    def design(self) -> Design:
        given = self._given[self.students.rows]
        booklets = sorted(same_columns(given.T)[0], key=lambda rows: -len(rows))
        shown = [
            Booklet(len(rows), self._names(np.flatnonzero(given[rows[0]])))
            for rows in booklets[:_BOOKLETS_LISTED]
        ]
        in_use = self.pairs.take(np.flatnonzero([item.used for item in self.items]))
        behind, k = in_use.counts[~np.isnan(in_use.correlations)], len(in_use.counts)
        unseen = int(np.count_nonzero(in_use.counts == 0)) // 2
        return Design(
            len(booklets),
            tuple(shown),
            k * (k - 1) // 2,
            len(behind) // 2,
            unseen,
            int(behind.min()),
            int(np.median(behind)),
            int(behind.max()),
        )

    def report(self, sheet: str | None = None, title: str | None = None) -> Report:
        used = np.array([item.used for item in self.items])
        correlations = self.pairs.correlations.copy()
        if self.parts:
            groups = (part.report(sheet, f"Group {i}") for i, (_, part) in enumerate(self.parts, start=1))
            figures: dict[str, Any] = {"groups": tuple(groups)}
        else:
            figures = self._coefficients()
            in_use = np.ix_(used, used)
            correlations[in_use] = np.where(np.isnan(correlations[in_use]), np.nan, self.best.correlations)
        report = Report(
            sheet,
            title,
            len(self.students.rows),
            int(used.sum()),
            self.items,
            self.design,
            self.students,
            correlations,
            self.pairs.counts,
            float(self.pairs.counts.diagonal()[used].sum() / len(self.students.rows)),
            options=self.options,
            **figures,
        )
        problems = list(dict.fromkeys(self.problems))
        return replace(
            report,
            summary=summary(report, problems, self.scores),
            notes=findings.notes(report, problems, self.scores),
        )

    @cached_property
    def _given(self) -> Bools:
        return ~np.isnan(self.scores.values)

    def _names(self, columns: Ints) -> tuple[str, ...]:
        return tuple(self.scores.items[j] for j in columns.tolist())

    def _students(self, figures: Floats) -> Students:
        answered, cases = self._given.sum(axis=1), self.scores.cases
        rows = np.flatnonzero(answered)
        names = cases if len(rows) == len(cases) else [cases[i] for i in rows.tolist()]
        return Students(rows, names, answered[rows], *figures[:, rows])

    def _attempt(self, figure: Callable[[], float]) -> float:
        try:
            return figure()
        except UndefinedError as error:
            self.problems.append(str(error))
            return math.nan

    def _intervals(self, estimates: Estimates, *statistics: Statistic) -> list[Interval]:
        results, replicates = [], estimates.replicates(self.plan, statistics[-1])
        for statistic in statistics:
            try:
                results.append(estimates.interval(statistic, self.plan, replicates))
            except UndefinedError as error:
                self.problems.append(str(error))
                estimate = self._attempt(estimates.alpha if statistic == "alpha" else estimates.eigen_ratio)
                results.append(
                    Interval(estimate, confidence=self.plan.confidence, n_cases=len(estimates.sample.rows))
                )
        return results

    def _student_figures(self) -> list[Floats]:
        """Capability, score, low and high for each of the sample's cases."""
        sample = self.observed.sample
        capability, score, spread = students.student_scores(self.observed, self.best.component)
        # An item that is not in use still carries points: its own, or else its mean.
        answered = self.pairs.counts.diagonal() > 0
        others = np.setdiff1d(np.flatnonzero(answered), sample.items)
        extra = self.scores.values[np.ix_(sample.rows, others)]
        score = score + np.where(np.isnan(extra), self.pairs.means[others], extra).sum(axis=1)
        margin = NormalDist().inv_cdf(0.5 + self.plan.confidence / 2) * self.best.error_of_total() * spread
        values = self.scores.values
        least = np.fmin(np.fmin.reduce(values, axis=0), 0)[answered].sum()
        most = np.fmax(np.fmax.reduce(values, axis=0), self.maxima)[answered].sum()
        score = np.clip(score, least, most)
        return [capability, score, np.maximum(score - margin, least), np.minimum(score + margin, most)]

    def _coefficients(self) -> dict[str, Any]:
        observed, best = self.observed, self.best
        sample, r = best.sample, best.mean_correlation
        reliability, eigen_ratio = self._intervals(best, "alpha", "eigen ratio")
        length = float(sample.pairs.counts.trace() / len(sample.rows))
        signs = np.where(self.against, -1, 1)
        keyed = mean_correlation(best.correlations * np.outer(signs, signs))
        figures: dict[str, Any] = {
            "method": best.method,
            "reliability": reliability,
            "sparse_alpha": reliability if best is observed else self._intervals(observed, "alpha")[0],
            "eigen_ratio": eigen_ratio,
            "cronbach_alpha": self._attempt(best.raw_alpha),
            "ml_alpha": self._attempt(lambda: ModelEstimates(observed).alpha()),
            "omega": self._attempt(observed.omega),
            "mean_correlation": r,
            "reliability_as_taken": math.nan
            if math.isnan(reliability.estimate)
            else float(step_up(r, length)),
            "sem": self.best.error_of_total() * math.sqrt(sample.k / length),
            "mean_total": float(np.nansum(self.pairs.means) + (best.means - observed.means).sum()),
            "scree": tuple(best.scree.tolist()),
            "against": self._names(sample.items[self.against]),
            "alpha_if_reversed": float(step_up(keyed, sample.k)) if self.against.any() else math.nan,
            "drops": self.drops,
            "items_needed": {target: items_needed(r, target) for target in TARGETS if r > 1e-6},
        }
        if not math.isnan(figures["omega"]) and observed.fit.without_error.any():
            self.problems.append(
                findings.without_error(self._names(sample.items[observed.fit.without_error]))
            )
        return figures
