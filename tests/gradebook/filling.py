"""Invented gradebooks to fill."""

import csv

import numpy as np
import openpyxl

from tests.workbook.books import workbook_of
from tests.workbook.reports import marks

OURS = ["Summary", "Items", "Students", "Details"]


def table(seed=0, n=14, k=5):
    rows = marks(n, k, seed).astype(int).tolist()
    return [
        ["Name", *(f"Q{j + 1}" for j in range(k))],
        *([f"Pupil {chr(65 + i)}x", *row] for i, row in enumerate(rows)),
    ]


def alpha_of(rows):
    """Standardized alpha, straight from its definition."""
    r = np.corrcoef(np.array([row[1:] for row in rows[1:]], dtype=float).T)
    k, mean = len(r), r[np.triu_indices(len(r), 1)].mean()
    return k * mean / (1 + (k - 1) * mean)


def write(path, rows=None, **more_sheets):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".csv":
        with path.open("w", newline="", encoding="utf-8") as stream:
            csv.writer(stream).writerows(rows or table())
        return path
    workbook_of({"Marks": rows or table(), **more_sheets}).save(path)
    return path


def figures(path, name="Sparse alpha", sheet="Details"):
    """The first figure to the right of each such label."""
    rows = openpyxl.load_workbook(path, data_only=True)[sheet].values
    rights = (row[row.index(name) :] for row in rows if name in row)
    return [next(cell for cell in right if isinstance(cell, int | float)) for right in rights]


def titles(path):
    """Of all but the Setup sheets."""
    return [title for title in openpyxl.load_workbook(path).sheetnames if not title.startswith("Setup")]


def summary_rows(path):
    header, *rows = openpyxl.load_workbook(path)["Summary"].values
    return [dict(zip(header, row, strict=True)) for row in rows]


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())
