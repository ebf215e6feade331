"""Who was given what, and the correlations that it allows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from alphasheet.core.design import same_columns
from alphasheet.findings import Finding
from alphasheet.report.analysis import Analysis, once
from alphasheet.report.parts import Column, Section, Table
from alphasheet.wording import listed

_BOOKLETS_LISTED = 20
_FEW_PER_PAIR = 10


@dataclass(frozen=True)
class Booklet:
    """Students who answered exactly the same items."""

    n_cases: int
    items: tuple[str, ...]


@dataclass(frozen=True)
class Design:
    """Who was given what. Pairs are those of the items in use."""

    n_booklets: int
    booklets: tuple[Booklet, ...]  # the most used ones
    n_pairs: int
    n_pairs_used: int
    n_pairs_unseen: int  # no student has both items
    fewest_per_pair: int  # students, over the pairs used
    median_per_pair: int
    most_per_pair: int


@once
def design(analysis: Analysis) -> Design:
    given = analysis.given[analysis.rows]
    booklets = sorted(same_columns(given.T)[0], key=lambda rows: -len(rows))
    most_used = [
        Booklet(len(rows), analysis.names(np.flatnonzero(given[rows[0]])))
        for rows in booklets[:_BOOKLETS_LISTED]
    ]
    in_use = analysis.pairs.take(analysis.used)
    behind, k = in_use.counts[~np.isnan(in_use.correlations)], len(in_use.counts)
    unseen = int(np.count_nonzero(in_use.counts == 0)) // 2
    return Design(
        len(booklets),
        tuple(most_used),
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
        tuple(_notes(found, len(analysis.rows))),
        (_table(found, analysis.names(np.flatnonzero(analysis.pairs.counts.diagonal()))),),
    )


def _notes(found: Design, n_cases: int) -> Iterator[Finding]:
    if found.n_pairs_used < found.n_pairs:
        counts = {
            "never seen together": found.n_pairs_unseen,
            "with too few students in common, or no variation among them": found.n_pairs
            - found.n_pairs_used
            - found.n_pairs_unseen,
        }
        reasons = "; ".join(f"{count:,} {reason}" for reason, count in counts.items() if count)
        text = f"{found.n_pairs_used:,} of {found.n_pairs:,} pairs of items have a correlation ({reasons})."
        yield Finding("pairs-unseen", text)
    if found.fewest_per_pair < min(_FEW_PER_PAIR, n_cases):
        text = (
            f"Some correlations rest on only {found.fewest_per_pair} students, so the item figures are rough."
        )
        yield Finding("pairs-thin", text)


def _table(found: Design, names: Sequence[str]) -> Table:
    booklets = found.booklets if found.n_booklets > 1 else ()
    cut = "" if found.n_booklets == len(found.booklets) else f" The {len(booklets)} most used are listed."
    return Table(
        "booklets",
        "Who answered what",
        f"Students answered {found.n_booklets:,} different sets of items.{cut} Behind each correlation are "
        f"{found.fewest_per_pair:,} to {found.most_per_pair:,} students.",
        (
            Column("booklet", "Booklet", [f"Booklet {i + 1}" for i in range(len(booklets))]),
            Column("n_cases", "Students", [booklet.n_cases for booklet in booklets], 0),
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
