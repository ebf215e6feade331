"""The command line and the worksheet functions, beside the least that the same trip can cost."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl

import alphasheet as al
from alphasheet.formulas.table import FUNCTIONS
from alphasheet.reading.ranges import Range
from benchmarks.simulate import in_ring, ratings
from benchmarks.timing import Row, agree, at_most, best_time
from tests.hosts.windows import xlwings_on_windows


def python(*arguments):
    return subprocess.run(
        [sys.executable, *map(str, arguments)], check=True, capture_output=True, text=True
    ).stdout


def gradebook_rows(scores):
    yield ["Student", *(f"Q{j + 1}" for j in range(scores.shape[1]))]
    for i, row in enumerate(scores.tolist()):
        yield [f"Student {i + 1}", *(None if np.isnan(score) else int(score) for score in row)]


def write_gradebook(path, scores):
    workbook = openpyxl.Workbook()
    for row in gradebook_rows(scores):
        workbook.active.append(row)
    workbook.save(path)


def fill():
    resave = (
        "import sys, pathlib, openpyxl\nfor path in pathlib.Path(sys.argv[1]).iterdir():\n"
        "    openpyxl.load_workbook(path).save(pathlib.Path(sys.argv[2], path.name))"
    )
    with tempfile.TemporaryDirectory() as name:
        (term := Path(name, "term")).mkdir()
        for i in range(200):  # every other class has absences
            write_gradebook(term / f"{i}.xlsx", ratings(25 + i % 11, 15 + i % 13, 1 - 0.04 * (i % 2)))

        def filled(*options):
            return python("-m", "alphasheet", "fill", term, "--out", tempfile.mkdtemp(dir=name), *options)

        ours, _ = best_time(filled, 8)
        alone, _ = best_time(partial(filled, "--jobs", 1), 4)
        theirs, _ = best_time(lambda: python("-c", resave, term, tempfile.mkdtemp(dir=name)), 8)
    yield at_most("`fill`, 200 class gradebooks", "openpyxl load and save", ours, theirs, 3)
    yield at_most("The same with `--jobs 1`", "the same", alone, theirs, 3)


def report():
    with tempfile.TemporaryDirectory() as name:
        write_gradebook(path := Path(name, "class.xlsx"), scores := ratings(30, 20, 0.95))
        ours, printed = best_time(lambda: python("-m", "alphasheet", "report", path), 3)
    agree("report", float(printed.split("Sparse alpha")[1].split()[0]), al.sparse_alpha(scores), 1e-4)
    theirs, _ = best_time(lambda: python("-c", "import pandas, openpyxl"), 3)
    yield at_most("`report` on a class, as a process", "importing pandas and openpyxl", ours, theirs, 1.5)


def _sum_of_numbers(answer):
    return sum(cell for cell in np.array(answer, dtype=object).flat if not isinstance(cell, str))


def formulas():
    """Each function that takes a range, through xlwings' `CallUDF` with the cells as COM hands them over."""
    scores, rows = in_ring(ratings(2000, 100), 5), []
    header, *body = gradebook_rows(scores)
    cells = (tuple(header), *(tuple(float(c) if isinstance(c, int) else c for c in row) for row in body))
    with xlwings_on_windows() as server:
        for name, function in FUNCTIONS.items():
            first, *others = function.arguments
            if first.kind != "range":
                continue
            rest = [0.8 if argument.default is None else argument.default for argument in others]
            sent = [(cells, "Scores", 1, 1), *rest, (1, 1)]
            ours, answer = best_time(partial(server.CallUDF, "alphasheet.hosts.udfs", name, sent))
            theirs, expected = best_time(partial(function.compute, Range(scores), *rest))
            agree(name, _sum_of_numbers(answer), _sum_of_numbers(expected), 1e-6)
            rows.append((ours - theirs, name, ours, theirs))
    extra, name, ours, theirs = max(rows)
    yield Row(
        f"`{name}` on 2,000 × 100 through xlwings (the worst of {len(rows)})",
        "the same call on an array",
        ours,
        theirs,
        "at most 50 ms more",
        extra <= 0.05,
        f"{extra * 1000:.0f} ms more",
    )
