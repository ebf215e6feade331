"""Invented classes, and random ways to lay them out, each with its known answer."""

import re
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import pytest

from alphasheet import pipeline
from alphasheet.errors import AlphasheetError
from alphasheet.reading.options import Options
from alphasheet.reading.questions import read_scores
from alphasheet.reading.reader import read_tables
from alphasheet.reading.sheets import Sheet

# name, id, number, item, total, mean, percent, rank, grade, age, class, maximum, average row
LANGUAGES = [
    "Name|Student ID|No.|Question|Total|Average|%|Rank|Grade|Age|Class|Max points|Class average",
    "Name|Matrikelnummer|Nr.|Aufgabe|Summe|Schnitt|Prozent|Platz|Note|Alter|Klasse|Höchstpunktzahl|"
    "Durchschnitt",
    "Nom|Identifiant|N°|Exercice|Total|Moyenne|Pourcentage|Rang|Note|Âge|Classe|Barème|Moyenne de la classe",
    "Alumno|DNI|Nº|Pregunta|Suma|Promedio|Porcentaje|Puesto|Nota|Edad|Grupo|Puntos posibles|Media",
    "ФИО|ID|№|Задание|Итого|Среднее|Процент|Место|Оценка|Возраст|Класс|Максимум|Средний балл",
    "氏名|学籍番号|番号|問|合計|平均|得点率|順位|評定|年齢|組|配点|平均点",
]
# No word of these is in the reader's vocabulary: only the numbers can tell.
UNKNOWN = [
    "Jina|Namba ya usajili|Mfululizo|Swali|Jumla|Wastani|Asilimia|Nafasi|Daraja|Umri|Darasa|Upeo|Wastani "
    "wa darasa",
    "Enw|Cyfeirnod|Rhif|Cwestiwn|Cyfanswm|Cyfartaledd|Canran|Safle|Gradd|Oedran|Dosbarth|Uchafswm|Cymedr",
]
TOPICS = ["Algebra", "Fractions", "Graphs", "Essay", "Final Exam", "Lab report", "Poetry", "Total recall"]
TOPICS += ["Class test", "Group project", "Mean and median", "Vectors"]
_SYLLABLES = ["ba", "do", "fe", "ki", "lu", "mo", "ne", "pa", "ri", "so", "ta", "vu"]


def names(n, seed=0):
    rng = np.random.default_rng(seed)
    made = {}
    while len(made) < n:
        made[" ".join("".join(rng.choice(_SYLLABLES, 3)).title() for _ in range(2))] = None
    return list(made)


def marks(n, maxima, seed=0, step=1.0, gaps=0.0):
    """Scores from 0 to each maximum that one ability runs through."""
    rng = np.random.default_rng(seed)
    maxima = np.asarray(maxima, float)
    shape = (n, len(maxima))
    share = (
        rng.uniform(0.45, 0.7, len(maxima)) + 0.17 * rng.normal(size=(n, 1)) + 0.17 * rng.normal(size=shape)
    )
    values = np.round(np.clip(share, 0, 1) * maxima / step) * step
    values[rng.random(shape) < gaps] = np.nan
    return values


def cells(values):
    return [[None if np.isnan(value) else float(value) for value in row] for row in values]


def find_tables(sheets, options=None):
    """The Scores as they are proposed, whatever the doubts."""
    return [scores for table in read_tables(sheets, options) for scores in table.scores]


@contextmanager
def refused(message):
    """Asserts a refusal or a question, by its wording on the command line."""
    with pytest.raises(AlphasheetError) as raised:
        yield
    assert re.search(message, raised.value.worded("command")), raised.value.worded("command")


def asked(rows, **options):
    """The Scores as the user gets them, once the doubts are weighed."""
    ((_, found),) = read_scores([Sheet("Marks", rows)], Options(**options))
    return found


def confirmed(rows, question, **options):
    """The Scores once the user has said yes to this question."""
    with refused(question):
        asked(rows, **options)
    return asked(rows, yes=True, **options)


def notes(found):
    return [finding.worded("command") for finding in found.findings]


def tables(rows, **options):
    return find_tables([Sheet("Marks", rows)], Options(**options))


def scores(rows, **options):
    (table,) = tables(rows, **options)
    return table


def holds(found, values, items=None):
    """Asserts that exactly these scores were read. Rows without a score do not count."""
    if items is not None:
        assert list(found.items) == list(items), notes(found)
    read, values = (each[~np.isnan(each).all(axis=1)] for each in (found.values, np.asarray(values, float)))
    np.testing.assert_allclose(read, values, rtol=1e-12, err_msg="\n".join(notes(found)))


@dataclass
class Layout:
    rows: list
    items: list
    values: np.ndarray


def random_layout(seed):
    rng = np.random.default_rng(seed)

    def chance(p):
        return rng.random() < p

    known = chance(0.6)
    said = rng.choice(LANGUAGES if known else UNKNOWN).split("|")
    name, id_, number, item, total, mean, percent, rank, grade, age, group, most, average = said
    n, k = int(rng.integers(14, 60)), int(rng.integers(4, 13))
    maxima = [np.ones(k), np.full(k, 5), np.full(k, 10), rng.choice([2, 3, 5, 10, 20, 100], k)][
        rng.integers(4)
    ]
    values = marks(n, maxima, seed, rng.choice([1, 0.5]) if maxima[0] > 1 else 1, rng.choice([0, 0.04, 0.15]))
    values[np.isnan(values).all(axis=1), 0] = 1
    style = rng.choice(["series", "series", "parts", "topics", "numbers"])
    items = {
        "series": [f"{item} {j + 1}" for j in range(k)],
        "parts": [f"{j // 2 + 1}{'ab'[j % 2]}" for j in range(k)],
        "topics": list(map(str, rng.permutation(TOPICS)[:k])),
        "numbers": [str(j + 1) for j in range(k)],
    }[style]
    sums = np.nansum(values, axis=1)
    before = [(name, names(n, seed))]
    has_id = chance(0.5)
    if has_id:
        before.insert(rng.integers(2), (id_, (400_000 + rng.choice(99_999, n, replace=False)).tolist()))
    if has_number := chance(0.4):
        before.insert(0, (number, list(range(1, n + 1))))
    if chance(0.2) and (known or maxima.max() <= 10):
        before.append((age, rng.integers(14, 17, n).tolist()))
    if chance(0.2) and known:
        before.append((group, rng.integers(1, 4, n).tolist()))
    middle = [(label, column) for label, (*column,) in zip(items, cells(values.T), strict=True)]
    if k >= 6 and chance(0.3):
        for part, at in ((slice(k // 2, k), k), (slice(k // 2), k // 2)):
            middle.insert(at, (f"{total} {'AB'[at == k]}", np.nansum(values[:, part], axis=1).tolist()))
    after = []
    if has_total := chance(0.7):
        (before if chance(0.15) else after).append((total, sums.tolist()))
    if chance(0.25):
        after.append((mean, np.nanmean(values, axis=1).round(2).tolist()))
    if chance(0.35):
        after.append((percent, (100 * sums / maxima.sum()).round(rng.choice([0, 1, 9])).tolist()))
    if has_total and chance(0.25):
        after.append((rank, [1 + int((sums > own).sum()) for own in sums]))
    if has_total and chance(0.25) and (known or n > 20):
        after.append((grade, (6 - np.searchsorted(np.quantile(sums, [0.15, 0.4, 0.6, 0.85]), sums)).tolist()))
    columns = before + middle + after
    header = [label for label, _ in columns]
    body = [list(row) for row in zip(*(column for _, column in columns), strict=True)]

    def extra(label, figures):
        by_item = dict(zip(items, figures.tolist(), strict=True))
        return [label if each == name else by_item.get(each) for each in header]

    if chance(0.35):
        body.insert(0, extra(most, maxima)) if known or has_id or has_number else None
    if chance(0.5):
        body += [[]] * chance(0.5) + [extra(average, np.nanmean(values, axis=0).round(rng.choice([2, 9])))]
    rows = [header, *body]
    if style == "series" and n > 2 * k and chance(0.2):
        rows = [list(column) for column in zip(*filter(None, rows), strict=True)]
    if chance(0.3):
        rows = [["Spring term, second test"], ["Date", "2025-03-10"], [], *rows]
    if chance(0.2):
        rows = [[None, *row] for row in rows]
    if chance(0.4):
        mark = rng.choice([".", ","])
        rows = [
            [f"{c:.12g}".replace(".", mark) if isinstance(c, int | float) else c for c in row] for row in rows
        ]
    return Layout(rows, items, values)


def report_tables(sheets, options=None):
    """Each table's Scores with their report. Raises the question, if there is one."""
    return pipeline.analyse(pipeline.Source.of(sheets), options).answered().scored
