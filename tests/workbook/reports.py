"""Invented scores of many shapes, and their reports."""

import numpy as np

from alphasheet.core.bootstrap import Resampling
from alphasheet.reading.scores import Scores
from alphasheet.report.analysis import Request
from alphasheet.report.build import analyze


def marks(n, k, seed=0, top=4):
    """Whole marks from 0 to `top`, driven by one ability."""
    rng = np.random.default_rng(seed)
    latent = (
        rng.normal(size=(n, 1)) * rng.uniform(0.5, 1.1, k) + rng.normal(size=(n, k)) + rng.normal(0, 0.7, k)
    )
    return np.clip(np.round(latent * top / 4 + top / 2), 0, top)


def unlinked(values, groups):
    n, k = values.shape
    return np.where(np.arange(k) * groups // k == np.arange(n)[:, None] % groups, values, np.nan)


def troubled(n=32, k=12):
    """A class with gaps, an item that runs against the rest and one on which everyone scored the same."""
    values = marks(n, k, seed=3)
    values[:, 3], values[:, 7] = 4 - values[:, 3], 4
    values[np.random.default_rng(1).random((n, k)) < 0.06] = np.nan
    return values


def report_on(values, items=None, cases=None, sheet="Quiz 1", n_resamples=200):
    n, k = values.shape
    items = tuple(items or (f"Q{j + 1}" for j in range(k)))
    scores = Scores(values, items, cases or [f"Student {i + 1}" for i in range(n)], sheet=sheet)
    return analyze(scores, Request(Resampling(n_resamples)))
