"""Typing scores into a template, and what the core makes of the same scores."""

import math

import numpy as np
import openpyxl
import pytest

from alphasheet import AlphasheetError
from alphasheet.core.estimates import Estimates
from alphasheet.core.sample import Sample
from tests.tables import alpha_or_nan

FIRST_ITEM_ROW = 15


def class_scores(students, items, seed, levels=5):
    generator = np.random.default_rng(seed)
    latent = generator.normal(size=(students, 1)) + generator.normal(size=(students, items))
    return np.clip(np.round(latent + (levels - 1) / 2), 0, levels - 1)


def fill(template, target, scores, top=5, cells=None):
    """Through openpyxl, which drops every stored value. `cells` are further entries by address."""
    book = openpyxl.load_workbook(template)
    for (i, j), score in np.ndenumerate(scores):
        if not math.isnan(score):
            book["Scores"].cell(top + i, 3 + j, score)
    for address, entry in (cells or {}).items():
        book["Scores"][address] = entry
    book.save(target)
    return target


def figures(results, column, items):
    return [results.get(f"{column}{FIRST_ITEM_ROW + j}", math.nan) for j in range(items)]


def close(expected):
    return pytest.approx(expected, abs=1e-9, nan_ok=True)


def assert_agrees_with_core(results, scores):
    """`results` holds the values of a Results sheet."""
    k = scores.shape[1]
    columns = [column[~np.isnan(column)] for column in scores.T]
    assert results.get("B6", math.nan) == close(alpha_or_nan(scores))
    last = max(j for j, column in enumerate(columns) if len(column))
    counts = [len(column) if j <= last else math.nan for j, column in enumerate(columns)]
    assert figures(results, "B", k) == close(counts)
    assert figures(results, "C", k) == close(
        [column.mean() if len(column) else math.nan for column in columns]
    )
    assert figures(results, "D", k) == close([c.std(ddof=1) if len(c) > 1 else math.nan for c in columns])
    item_rest, dropped = np.full((2, k), math.nan)
    try:
        sample = Sample.of(scores, list(map(str, range(k))))
    except AlphasheetError:
        assert "B8" not in results
    else:
        estimates = Estimates(sample)
        assert [results[f"B{row}"] for row in (7, 8, 9, 10)] == close(
            [estimates.mean_correlation, len(sample.rows), sample.k, sample.given.sum(axis=1).mean()]
        )
        item_rest[sample.items] = estimates.item_rest()
        dropped[sample.items] = [alpha_or_nan(np.delete(scores, j, axis=1)) for j in sample.items]
    assert figures(results, "F", k) == close(item_rest.tolist())
    assert figures(results, "G", k) == close(dropped.tolist())


def assert_same_values(stored, computed):
    """Both as `libreoffice.values` gives them."""
    assert stored.keys() == computed.keys()
    for sheet, cells in stored.items():
        assert computed[sheet] == close(cells), sheet
