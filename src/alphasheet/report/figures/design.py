"""Who was given what, and the correlations that it allows."""

from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.core.design import same_columns
from alphasheet.report.analysis import Analysis, once

_BOOKLETS_LISTED = 20
_SHARE_OF_THE_MOST_USED = 1 / 4  # of its students, that any other booklet must have
_TIMES_CHANCE = 2  # the students that a booklet must have, over those whom random blanks would give it
FEW_PER_PAIR = 10  # below which a correlation's standard error is over a third


@dataclass(frozen=True)
class Booklet:
    """Students who answered exactly the same items."""

    n_cases: int
    items: tuple[str, ...]


@dataclass(frozen=True)
class Design:
    """Who was given what. Pairs are those of the items in use."""

    n_booklets: int  # 1 where all were given the same items, 0 where the blanks are scattered
    booklets: tuple[Booklet, ...]  # the most used ones
    n_pairs: int
    n_pairs_used: int
    n_pairs_unseen: int  # no student has both items
    fewest_per_pair: int  # students, over the pairs used
    median_per_pair: int
    most_per_pair: int


def _booklets(analysis: Analysis) -> list[Booklet]:
    """The sets of items that were dealt to groups of students, most used first. Scattered blanks make none.

    Booklets are dealt in similar numbers, to most of the class, and each to more students than would have
    those very blanks if every item's fell at random.
    """
    given = analysis.sat[analysis.rows]
    sets = sorted(same_columns(given.T)[0], key=len, reverse=True)
    if len(sets) > 1:
        shares, least = given.mean(axis=0), max(2, _SHARE_OF_THE_MOST_USED * len(sets[0]))

        def by_chance(row: int) -> float:
            return float(len(given) * np.where(given[row], shares, 1 - shares).prod())

        sets = [rows for rows in sets if len(rows) >= least]
        sets = [rows for rows in sets if len(rows) >= _TIMES_CHANCE * by_chance(rows[0])]
        if len(sets) < 2 or 2 * sum(map(len, sets)) < len(given):
            return []
    return [Booklet(len(rows), analysis.names(np.flatnonzero(given[rows[0]]))) for rows in sets]


@once
def design(analysis: Analysis) -> Design:
    booklets = _booklets(analysis)
    in_use = analysis.pairs.take(analysis.used)
    behind, k = in_use.counts[~np.isnan(in_use.correlations)], len(in_use.counts)
    unseen = int(np.count_nonzero(in_use.counts == 0)) // 2
    return Design(
        len(booklets),
        tuple(booklets[:_BOOKLETS_LISTED]),
        n_pairs=k * (k - 1) // 2,
        n_pairs_used=len(behind) // 2,
        n_pairs_unseen=unseen,
        fewest_per_pair=int(behind.min()),
        median_per_pair=int(np.median(behind)),
        most_per_pair=int(behind.max()),
    )


def item_correlations(analysis: Analysis) -> Floats:
    """Between all the items. On an adaptive test, those that are in use have a model's."""
    correlations = analysis.pairs.correlations.copy()
    if not analysis.unlinked and analysis.best is not analysis.observed:
        in_use = np.ix_(analysis.used, analysis.used)
        correlations[in_use] = np.where(np.isnan(correlations[in_use]), np.nan, analysis.best.correlations)
    return correlations
