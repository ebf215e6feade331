"""Item analysis and scale building. Matrices of correlations have NaN on the diagonal and where undefined."""

import numpy as np

from alphasheet.arrays import Bools, Floats
from alphasheet.core.alpha import step_up
from alphasheet.core.eigen import first_component
from alphasheet.core.links import possible_splitters, splits
from alphasheet.core.pairwise import completed

_ROWS_THAT_PROVE_A_SUM = 200


def item_rest(covariances: Floats) -> Floats:
    """Each item's correlation with the total of the others: psych's `r.drop`."""
    own = covariances.diagonal()
    others = covariances - np.diag(own)
    with_rest = others.sum(axis=1)
    rest = (own.sum() - own) + (others.sum() - with_rest - others.sum(axis=0))
    r = with_rest / np.sqrt(own * np.where(rest > 1e-12 * (own.sum() - own), rest, np.nan))
    # Covariances from different students can contradict each other, and then there is no correlation.
    return np.where(np.abs(r) <= 1 + 1e-9, np.clip(r, -1, 1), np.nan)


def _alphas_without(sums: Floats, linked: Bools, partners: Floats) -> Floats:
    """Alpha without each item, from each item's sum and number of correlations."""
    pairs = partners.sum() - 2 * partners
    stranded = linked[partners == 1].sum(axis=0)  # items whose only correlation is with the dropped one
    mean = (sums.sum() - 2 * sums) / np.where(pairs > 0, pairs, np.nan)
    return step_up(mean, np.count_nonzero(partners) - 1 - stranded)


def alpha_if_dropped(correlations: Floats) -> Floats:
    """The sparse alpha of the other items."""
    linked = ~np.isnan(correlations)
    alphas = _alphas_without(np.nansum(correlations, axis=1), linked, linked.sum(axis=1))
    alphas[[item for item in possible_splitters(linked) if splits(linked, item)]] = np.nan
    return alphas


def drop_order(correlations: Floats, suspects: Bools) -> list[tuple[int, float]]:
    """Lopez's rule, among the `suspects`: while dropping one raises alpha, drop the one that raises it most.

    Gives each item with the alpha after it. An item stays if it is all that links others to the rest.
    """
    if not suspects.any():
        return []
    linked = ~np.isnan(correlations)
    r = np.where(linked, correlations, 0.0)
    sums, partners = r.sum(axis=1), linked.sum(axis=1)
    alpha = np.nan_to_num(step_up(sums.sum() / partners.sum(), len(r)), nan=-np.inf)
    steps: list[tuple[int, float]] = []
    while True:
        after = _alphas_without(sums, linked, partners)
        candidates = np.flatnonzero(
            suspects & (after > alpha + 1e-12) & (partners > 0) & ~linked[partners == 1].any(axis=0)
        )
        best = (int(j) for j in candidates[np.argsort(-after[candidates], kind="stable")])
        item = next((j for j in best if not splits(linked, j)), None)
        if item is None:
            return steps
        alpha = after[item]
        steps.append((item, float(alpha)))
        sums -= r[item] * linked[item]
        partners -= linked[item]
        sums[item] = partners[item] = 0
        linked[item] = linked[:, item] = False


def directions(correlations: Floats, means: Floats) -> Floats:
    """+1 for the items that point the way most do, −1 for the others, whatever their order.

    Between equally many, the side that weighs more in the first component wins, then the higher scores.
    """
    vector = first_component(completed(correlations, 0.0))[1]
    signs = np.sign(np.round(vector, 9))
    votes = (signs.sum(), np.round(vector.sum(), 9), signs @ means)
    return np.where(signs * next((vote for vote in votes if vote), 1) < 0, -1.0, 1.0)


def totals_of_the_rest(values: Floats) -> list[int]:
    """The columns that are the sum of all the others, on the first rows."""
    first = np.nan_to_num(values[:_ROWS_THAT_PROVE_A_SUM])
    matches = np.isclose(2 * first, first.sum(axis=1, keepdims=True), rtol=1e-9, atol=0).all(axis=0)
    return [int(j) for j in np.flatnonzero(matches & first.any(axis=0))]
