"""Who was given what, and the correlations that it allows."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.core.design import same_columns
from alphasheet.findings import Finding, Severity
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.parts import Column, Section, Table
from alphasheet.wording import labels, listed

_BOOKLETS_LISTED = 20
_SHARE_OF_THE_MOST_USED, _TIMES_CHANCE = 1 / 4, 2  # see `_booklets`
FEW_PER_PAIR = 10  # below which a correlation's standard error is over a third
_MOST_ACROSS, _BLOCKS_ACROSS = 40, 25  # columns of correlations that fit a page
_LONGEST_NAME, _LONGEST_END = 28, 12  # of an item, and of the first or last of a block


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
    unexplained = analysis.scores.unexplained
    given = (analysis.given if unexplained is None else analysis.given | unexplained)[analysis.rows]
    sets = sorted(same_columns(given.T)[0], key=len, reverse=True)
    if len(sets) > 1:
        shares, least = given.mean(axis=0), max(2, _SHARE_OF_THE_MOST_USED * len(sets[0]))
        sets = [
            rows
            for rows in sets
            if len(rows) >= least
            and len(rows) >= _TIMES_CHANCE * len(given) * np.where(given[rows[0]], shares, 1 - shares).prod()
        ]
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
        k * (k - 1) // 2,
        len(behind) // 2,
        unseen,
        int(behind.min()),
        int(np.median(behind)),
        int(behind.max()),
    )


def section(analysis: Analysis) -> Section:
    correlations = analysis.pairs.correlations.copy()
    if not analysis.parts:
        in_use = np.ix_(analysis.used, analysis.used)
        correlations[in_use] = np.where(np.isnan(correlations[in_use]), np.nan, analysis.best.correlations)
    found = design(analysis)
    return Section(
        {"design": found, "correlations": correlations, "pair_counts": analysis.pairs.counts},
        tuple(_notes(found, len(analysis.rows), analysis.person)),
        (
            _table(found, analysis.names(np.flatnonzero(analysis.pairs.counts.diagonal())), analysis.person),
            _matrix(correlations, analysis.scores.items),
        ),
    )


def _matrix(correlations: Floats, names: Sequence[str]) -> Table:
    """The lower half, with the items numbered so that the columns can be narrow."""
    caption = "How well each two items agree, from −1 to 1. A pair that too few have answered is blank."
    if len(names) > _MOST_ACROSS:
        size = math.ceil(len(names) / _BLOCKS_ACROSS)
        starts, defined = np.arange(0, len(names), size), ~np.isnan(correlations)
        sums, counts = (
            np.add.reduceat(np.add.reduceat(terms, starts, axis=1, dtype=float), starts)
            for terms in (np.where(defined, correlations, 0), defined)
        )
        correlations = sums / np.where(counts > 0, counts, np.nan)
        names = labels(names, _LONGEST_END)
        ends = (dict.fromkeys((names[at], names[at : at + size][-1])) for at in starts.tolist())
        names = [" to ".join(pair) for pair in ends]
        caption += f" Items are taken {size} at a time, and a figure is the mean of their pairs."
    lower = np.where(np.tri(len(names), dtype=bool), correlations, np.nan)
    numbered = [f"{i}. {name}" for i, name in enumerate(labels(names, _LONGEST_NAME), 1)]
    columns = (Column(f"with_{j}", str(j), column, 2) for j, column in enumerate(lower.T, 1))
    return Table(
        "correlations", "Correlations", caption, (Column("name", "Item", numbered), *columns), heat=True
    )


def _notes(found: Design, n_cases: int, person: str) -> Iterator[Finding]:
    if found.n_pairs_used < found.n_pairs:
        counts = {
            "never seen together": found.n_pairs_unseen,
            f"with too few {person}s in common, or no variation among them": found.n_pairs
            - found.n_pairs_used
            - found.n_pairs_unseen,
        }
        reasons = "; ".join(f"{count:,} {reason}" for reason, count in counts.items() if count)
        text = f"{found.n_pairs_used:,} of {found.n_pairs:,} pairs of items have a correlation ({reasons})."
        yield Finding("pairs-unseen", text, Severity.DETAIL)
    if found.fewest_per_pair < min(FEW_PER_PAIR, n_cases):
        text = f"Some correlations rest on only {found.fewest_per_pair} {person}s, so they are rough."
        yield Finding("pairs-thin", text, Severity.DETAIL)


def _table(found: Design, names: Sequence[str], person: str) -> Table:
    booklets = found.booklets if found.n_booklets > 1 else ()
    cut = "" if found.n_booklets == len(found.booklets) else f" The {len(booklets)} most used are listed."
    return Table(
        "booklets",
        "Who answered what",
        f"The items were given out in {found.n_booklets:,} sets.{cut} Behind each correlation are "
        f"{found.fewest_per_pair:,} to {found.most_per_pair:,} {person}s.",
        (
            Column("booklet", "Booklet", [f"Booklet {i + 1}" for i in range(len(booklets))]),
            Column("n_cases", f"{person.capitalize()}s", [booklet.n_cases for booklet in booklets], 0),
            Column("n_items", "Items", [len(booklet.items) for booklet in booklets], 0),
            Column("items", "Which items", [_which(booklet.items, names) for booklet in booklets]),
        ),
    )


def _which(chosen: Sequence[str], names: Sequence[str]) -> str:
    """Some of the items in few words: "All but Q3", or "Q1 to Q20 and Q81 to Q100"."""
    given = set(chosen)
    lacking = [name for name in names if name not in given]
    if len(lacking) <= min(3, len(given) // 2):
        return f"All but {listed(lacking)}" if lacking else "All"
    runs: list[list[str]] = [[]]
    for name in names:
        if name in given:
            runs[-1].append(name)
        else:
            runs.append([])
    return listed((part for run in runs for part in ([f"{run[0]} to {run[-1]}"] if len(run) > 2 else run)), 4)
