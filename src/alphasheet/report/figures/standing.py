"""How well each student did, as a share of the maximum, allowing for how hard their own items were."""

from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Bools, Floats, Ints
from alphasheet.report.analysis import Analysis, once


@dataclass(frozen=True, eq=False)
class Standing:
    """On complete scores it is the plain share of the points."""

    above: Floats  # per row: points above the means of the items answered
    possible: Floats  # per row: the most that those items give
    means: Floats  # per item
    maxima: Floats

    def overall(self) -> Floats:
        """For each row. Rounded, so that equal totals tie."""
        usual: float = self.means.sum() / self.maxima.sum()
        return np.round(share(self.above, self.possible) + usual, 9)

    def without(self, item: int, rows: Ints, points: Floats) -> Floats:
        """For these rows, which have these `points` on the item, on their other items. NaN without any."""
        mean, most = self.means[item], self.maxima[item]
        usual: float = (self.means.sum() - mean) / (self.maxima.sum() - most)
        return share(self.above[rows] - (points - mean), self.possible[rows] - most) + usual


def row_sums(cells: Bools, by_item: Floats) -> Floats:
    """`cells @ by_item`, without a copy of the cells as numbers."""
    return np.asarray(np.einsum("ij,j->i", cells, by_item))


def share(points: Floats | Ints, possible: Floats | Ints) -> Floats:
    """NaN where nothing is possible."""
    return points / np.where(possible > 0, possible, np.nan)


@once
def fair_means(analysis: Analysis) -> Floats:
    """Each item's mean had everyone answered it, which on an adaptive test is not the mean seen."""
    means = analysis.pairs.means.copy()
    for columns, part in analysis.linked_sets or [(np.arange(len(means)), analysis)]:
        means[columns[part.used]] = part.best.means
    return means


@once
def standing(analysis: Analysis) -> Standing:
    means = np.nan_to_num(fair_means(analysis))
    maxima = np.where(analysis.maxima > 0, analysis.maxima, 1) * (analysis.n_scores > 0)
    above = analysis.scores.values.sum(axis=1, where=analysis.given) - row_sums(analysis.given, means)
    return Standing(above, row_sums(analysis.given, maxima), means, maxima)
