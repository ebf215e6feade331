"""Scores and reports that do not pass through the reader."""

from dataclasses import replace

import numpy as np

from alphasheet.core.bootstrap import Resampling
from alphasheet.reading.scores import Background, Responses, Scores
from alphasheet.report.analysis import Request
from alphasheet.report.build import analyze


def pupils(n):
    return [f"Invented {chr(65 + i % 26)}{chr(97 + i // 26 % 26)}x{i // 676 or ''}" for i in range(n)]


def scores_of(values, **fields):
    items = tuple(f"Q{j + 1}" for j in range(values.shape[1]))
    return replace(Scores(values, items, pupils(len(values))), **fields)


def report_of(scores, **request):
    return analyze(scores, Request(Resampling(20), **request))


def in_classes(*sizes, names=("9A", "9B", "9C", "9D")):
    return (Background("Class", "group", np.repeat(names[: len(sizes)], sizes).tolist()),)


def with_absences(scores, n):
    """The first n missed the second half."""
    values = scores.values.copy()
    values[:n, values.shape[1] // 2 :] = np.nan
    return replace(scores, values=values, absent=np.arange(len(values)) < n)


def miskeyed(values, item=0):
    """A is right throughout, and the key has B for this item."""
    wrong = np.random.default_rng(0).integers(1, 4, values.shape)
    chosen, key = np.where(values > 0, 0, wrong), (np.arange(values.shape[1]) == item).astype(int)
    return scores_of((chosen == key).astype(float), responses=Responses(tuple("ABCD"), chosen, key))
