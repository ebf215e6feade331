"""Who was given what, and the correlations that it allows."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from alphasheet.arrays import Floats
from alphasheet.findings import Finding, Severity
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures.design import FEW_PER_PAIR, Design, design, item_correlations
from alphasheet.report.figures.standing import share
from alphasheet.report.parts import Column, Section, Table
from alphasheet.report.phrases import question_names
from alphasheet.wording import labels, listed

_MOST_ACROSS, _BLOCKS_ACROSS = 40, 25  # columns of correlations that fit a page
_MOST_LACKING, _MOST_RUNS = 3, 4  # that are named for a booklet
_LONGEST_NAME, _LONGEST_END = 28, 12  # of an item, and of the first or last of a block


def section(analysis: Analysis) -> Section:
    found, correlations = design(analysis), item_correlations(analysis)
    return Section(
        {"design": found, "correlations": correlations, "pair_counts": analysis.pairs.counts},
        tuple(_notes(found, len(analysis.rows), analysis.person)),
        (
            _table(found, analysis.names(np.flatnonzero(analysis.n_scores)), analysis.person),
            _matrix(correlations, question_names(analysis)),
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
        correlations = share(sums, counts)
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
        n_thin = found.n_pairs - found.n_pairs_used - found.n_pairs_unseen
        counts = {
            "never seen together": found.n_pairs_unseen,
            f"with too few {person}s in common, or no variation among them": n_thin,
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
    if len(lacking) <= min(_MOST_LACKING, len(given) // 2):
        return f"All but {listed(lacking)}" if lacking else "All"
    runs = (list(run) for is_given, run in groupby(names, key=lambda name: name in given) if is_given)
    parts = []
    for run in runs:
        parts += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    return listed(parts, _MOST_RUNS)
