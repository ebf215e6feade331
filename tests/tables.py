"""Small tables of scores for the tests."""

import numpy as np

from alphasheet import AlphasheetError, sparse_alpha
from benchmarks.simulate import KINDS, Bank, in_ring, with_blanks

A, B, C = "1 2 3 4 5", "2 1 4 3 5", "1 3 2 5 4"


def table(*items):
    """One text per item, one word per student, and a dot for a blank."""
    return np.array([[np.nan if word == "." else float(word) for word in item.split()] for item in items]).T


def invented(seed):
    """Scores of a random kind and size: complete, in booklets or with random blanks, by turns."""
    rng = np.random.default_rng(seed)
    scores = Bank.of(KINDS[seed // 3 % 3], int(rng.integers(6, 16))).scores(int(rng.integers(40, 500)), rng)
    return (scores, in_ring(scores, 4), with_blanks(scores, 0.75, rng))[seed % 3]


def said(report, code):
    """The text of the report's one finding with this code."""
    (text,) = (finding.text for finding in report.findings if finding.code == code)
    return text


def alpha_or_nan(scores):
    try:
        return sparse_alpha(scores)
    except AlphasheetError:
        return np.nan
