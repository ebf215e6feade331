"""Small invented gradebooks, and the textbook's alpha to check their figures by."""

import numpy as np

NAMES = [f"{first} {tree}" for first in ("Ann", "Bob", "Cat", "Dan", "Eve", "Fay") for tree in "VWXYZ"]


def scores(seed=0, items=6):
    random = np.random.default_rng(seed)
    ability = random.normal(2, 1, (len(NAMES), 1))
    return np.clip(np.rint(ability + random.normal(0, 0.9, (len(NAMES), items))), 0, 4).astype(int)


def alpha(values):
    k = values.shape[1]
    return k / (k - 1) * (1 - values.var(axis=0).sum() / values.sum(axis=1).var())


def quiz(seed=0):
    """A table whose reading is proved: names in A, and Q1 to Q6 in B3:G32, under their maxima."""
    rows = [[name, *row] for name, row in zip(NAMES, scores(seed).tolist(), strict=True)]
    return [["Name", *(f"Q{j + 1}" for j in range(6))], ["Maximum", *[4] * 6], *rows]


def later_paper():
    """The same students, with other questions."""
    return [["Name", *(f"P{j + 1}" for j in range(6))], *quiz(1)[1:]]


def unproved():
    """With a column H that nothing accounts for."""
    extra = ["Effort", "", *np.random.default_rng(5).integers(10, 60, len(NAMES)).tolist()]
    return [[*row, cell] for row, cell in zip(quiz(), extra, strict=True)]


def text(rows, separator=","):
    return "\n".join(separator.join(map(str, row)) for row in rows)


def huge():
    """Text that takes many seconds to read."""
    return (text(scores(items=500).tolist()) + "\n") * 2_000
