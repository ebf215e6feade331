"""The headline's own coefficient, without each item in turn."""

import numpy as np

from alphasheet.arrays import Floats, Ints


def reliability_if_dropped(
    covariances: Floats, questions: Ints, reliability: float, is_omega: bool
) -> Floats:
    """`questions` numbers each item's question from 0. Only covariance between questions is evidence.

    On complete scores it is exactly alpha, or omega with the other loadings as they are. Any other headline
    is taken to change its odds as alpha does, which is what a change of length would do to it.
    """
    between = np.where(questions[:, None] == questions, 0, covariances).sum(axis=1)
    total = covariances.sum()
    rest = total - 2 * covariances.sum(axis=1) + covariances.diagonal()
    sizes = np.bincount(questions)
    if len(sizes) < 2:
        return np.full(len(questions), np.nan)
    k, k_after = len(sizes), len(sizes) - (sizes[questions] == 1)
    rest = np.where((rest > 0) & (k_after > 1), rest, np.nan)
    with np.errstate(divide="ignore", invalid="ignore"):
        if is_omega:
            whole = np.sqrt(reliability * total)
            loadings = between / (
                whole - _loadings(np.bincount(questions, between).astype(float), whole)[questions]
            )
            found = (whole - loadings) ** 2 / rest
        else:
            alpha = k / (k - 1) * between.sum() / total
            found = k_after / (k_after - 1) * (between.sum() - 2 * between) / rest
            if not np.isclose(alpha, reliability):
                odds = found / (1 - found) * reliability / (1 - reliability) * (1 - alpha) / alpha
                found = np.where(alpha * reliability > 0, odds / (1 + odds), np.nan)
    return np.where(np.isfinite(found) & (found <= 1), found, np.nan)


def _loadings(with_others: Floats, whole: float) -> Floats:
    """Each solves loading × (whole − loading) = its covariance with the others (Gilmer and Feldt 1983)."""
    loadings = (whole - np.sqrt((whole**2 - 4 * with_others).clip(0))) / 2
    loadings[with_others.argmax()] += whole - loadings.sum()  # only the largest can be the other root
    return np.asarray(loadings)
