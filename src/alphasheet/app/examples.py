"""Files to try the app on. Their students and scores are invented, but for Marinoiu's marks."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from alphasheet.arrays import Floats

Rows = Iterable[Sequence[object]]

_FIRST_NAMES = (
    "Ada",
    "Ben",
    "Cleo",
    "Dev",
    "Esme",
    "Finn",
    "Gia",
    "Hugo",
    "Isla",
    "Jun",
    "Kofi",
    "Lena",
    "Milo",
)
_TREES = ("Alder", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple", "Oak", "Rowan", "Willow")
_AGREEMENT = ("Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree")
_STATEMENTS = {  # with the sign of each one's loading
    "I enjoy maths lessons": 1,
    "I like a hard problem": 1,
    "Maths makes me nervous": -1,
    "I can explain my method": 1,
    "I keep going when stuck": 1,
    "I avoid maths if I can": -1,
    "Maths is useful to me": 1,
    "I look forward to maths": 1,
}


def _names(count: int) -> list[str]:
    """The lists' lengths share no factor, so no name recurs within their product."""
    return [f"{_FIRST_NAMES[i % len(_FIRST_NAMES)]} {_TREES[i % len(_TREES)]}" for i in range(count)]


def _chance_right(random: np.random.Generator, students: int, items: int) -> Floats:
    """Under the Rasch model, with abilities as spread as in a class of mixed attainment."""
    ability, difficulty = random.normal(0.4, 1.5, (students, 1)), random.uniform(-1.2, 1.2, items)
    return np.asarray(1 / (1 + np.exp(difficulty - ability)))


def _class_test(random: np.random.Generator) -> Rows:
    """Letters and a key, which is wrong for Q7."""
    students, items, options = 56, 16, np.array(list("ABCD"))
    right = random.permutation(items) % len(options)
    wrong = (right + random.integers(1, len(options), (students, items))) % len(options)
    chosen = np.where(random.random((students, items)) < _chance_right(random, students, items), right, wrong)
    key = right.copy()
    key[6] = (key[6] + 1) % len(options)
    yield ["Name", "Class", *(f"Q{j + 1}" for j in range(items))]
    yield ["Key", "", *options[key]]
    for i, name in enumerate(_names(students)):
        yield [name, "9A" if i < students // 2 else "9B", *options[chosen[i]]]


def _bank(random: np.random.Generator) -> Rows:
    """Each student is given 16 questions of the 30."""
    students, items, given = 140, 30, 16
    right = random.random((students, items)) < _chance_right(random, students, items)
    yield ["Name", *(f"Q{j + 1}" for j in range(items))]
    for i, name in enumerate(_names(students)):
        drawn = random.permutation(items) < given
        yield [name, *(int(right[i, j]) if drawn[j] else "" for j in range(items))]


def _questionnaire(random: np.random.Generator) -> Rows:
    """One attitude, with two statements that are worded against it."""
    respondents, signs = 120, np.array(list(_STATEMENTS.values()))
    feeling = signs * random.normal(0.2, 0.9, (respondents, 1))
    feeling += random.normal(0, 0.8, feeling.shape)
    yield ["ID", *_STATEMENTS]
    for i, steps in enumerate(np.digitize(feeling, [-1.5, -0.5, 0.5, 1.5])):
        yield [f"R{i + 1:03}", *(_AGREEMENT[step] for step in steps)]


def _invented(rows: Callable[[np.random.Generator], Rows]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows(np.random.default_rng(3)))
    return text.getvalue().encode()


EXAMPLES: dict[str, Callable[[], bytes]] = {
    "Class test": lambda: _invented(_class_test),
    "Question bank": lambda: _invented(_bank),
    "Questionnaire": lambda: _invented(_questionnaire),
    "Marinoiu's marks": (Path(__file__).parents[1] / "examples" / "marinoiu.csv").read_bytes,
}
