"""The command line and the worksheet functions, beside the least that the same trip can cost."""

import csv
import itertools
import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd

import alphasheet as al
from alphasheet.formulas.table import FUNCTIONS, evaluate
from benchmarks.simulate import (
    Bank,
    adaptive_bank,
    in_ring,
    question_bank,
    questionnaire,
    ratings,
    routed,
    with_blanks,
)
from benchmarks.timing import Row, agree, at_most, best_time, faster, shown
from tests.hosts.windows import xlwings_on_windows

_NEEDED = {"target": 0.8, "pass_mark": "50%"}


def python(*arguments):
    return subprocess.run(
        [sys.executable, *map(str, arguments)], check=True, capture_output=True, text=True
    ).stdout


def gradebook_rows(scores):
    yield ["Student", *(f"Q{j + 1}" for j in range(scores.shape[1]))]
    for i, row in enumerate(scores.tolist()):
        yield [f"Student {i + 1}", *(None if np.isnan(score) else int(score) for score in row)]


def write_gradebook(path, scores):
    if path.suffix == ".csv":
        with path.open("w", newline="") as stream:
            csv.writer(stream).writerows(gradebook_rows(scores))
        return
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
        tables = [ratings(25 + i % 11, 15 + i % 13, 1 - 0.04 * (i % 2)) for i in range(200)]  # half have gaps
        for i, scores in enumerate(tables):
            write_gradebook(term / f"{i}.xlsx", scores)

        def filled(*options):
            python("-m", "alphasheet", "fill", term, "--out", out := tempfile.mkdtemp(dir=name), *options)
            return Path(out, "summary.xlsx")

        ours, summary = best_time(filled, 8)
        alone, _ = best_time(partial(filled, "--jobs", 1), 8)
        theirs, _ = best_time(lambda: python("-c", resave, term, tempfile.mkdtemp(dir=name)), 8)
        header, *rows = openpyxl.load_workbook(summary, data_only=True).active.values
    ratios = {row[header.index("File")]: row[header.index("Eigen ratio")] for row in rows}
    for i, scores in enumerate(tables):
        agree("fill", ratios[f"{i}.xlsx"], al.eigen_ratio(scores), 1e-10)
    yield at_most("`fill`, 200 class gradebooks", "openpyxl load and save", ours, theirs, 2.5)
    yield at_most("The same with `--jobs 1`", "the same", alone, theirs, 2.5)


def refill():
    """One workbook of 300 classes, each with a test of its own."""
    workbook = openpyxl.Workbook(write_only=True)
    for i in range(300):
        header, *rows = gradebook_rows(ratings(25 + i % 11, 15 + i % 13, 1 - 0.04 * (i % 2)))
        sheet = workbook.create_sheet(f"Class {i}")
        for row in ([header[0], *(f"T{i} {item}" for item in header[1:])], *rows):
            sheet.append(row)
    measured = (
        "import resource, sys, time; from alphasheet.cli import main; assert not main(sys.argv[1:]); "
        "print(time.process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)"
    )
    with tempfile.TemporaryDirectory() as name:
        workbook.save(path := Path(name, "year.xlsx"))
        runs = [
            python("-c", measured, "fill", path, "--in-place", "--out", Path(name, "out")) for _ in range(2)
        ]
    (first, first_mb), (again, again_mb) = (map(float, run.split()[-2:]) for run in runs)
    ratio = f"{again / first:.2f}x its time; {again_mb:.0f} MB, {again_mb / first_mb:.2f}x its memory"
    met = max(again / first, again_mb / first_mb) <= 1.5
    yield Row("Filling 300 sheets again", "the first fill", again, first, "at most 1.5x", met, ratio)


def _reported(scores, suffix):
    """The time of `report` as a process, and its mean correlation."""
    with tempfile.TemporaryDirectory() as name:
        write_gradebook(path := Path(name, f"class{suffix}"), scores)
        (table,) = json.loads(python("-m", "alphasheet", "report", path, "--json"))["tables"]
        return best_time(lambda: python("-m", "alphasheet", "report", path), 3)[0], table["mean_correlation"]


def _mean_correlation(r):
    return np.nanmean(r.to_numpy()[np.triu_indices(len(r), 1)])


def report():
    scores = ratings(30, 20, 0.95)
    for suffix in (".xlsx", ".csv"):
        job = f"`report` on a class in {suffix}, as a process"
        ours, answer = _reported(scores, suffix)
        theirs, _ = best_time(lambda: python("-c", "import pandas, openpyxl"), 3)
        agree(job, answer, _mean_correlation(pd.DataFrame(scores).corr()), 1e-10)
        yield at_most(job, "importing pandas and openpyxl", ours, theirs, 1)


def whole_reports():
    """The command line also starts Python and reads the file, and its peer does neither."""
    wide = with_blanks(Bank.of("right/wrong", 600).scores(300, rng := np.random.default_rng(0)), 0.9, rng)
    for design, x, target in (
        ("5,000 × 1,000, 30 each", question_bank(5000, 1000, 30), 1),
        ("5,000 × 1,000 ratings, 30 each", question_bank(5000, 1000, 30, "rating"), 1),
        ("8,000 × 700, 40 each", question_bank(8000, 700, 40), 1),
        ("300 × 600, 10% blank", wide, 20),
        ("300 × 600 ratings, 10% blank", ratings(300, 600, 0.9), 20),
    ):
        header, *body = gradebook_rows(x)
        theirs, r = best_time(pd.DataFrame(x).corr)
        results = {}
        for way, data in (("an array", x), ("a DataFrame with names", pd.DataFrame(body, columns=header))):
            seconds, found = best_time(partial(al.analyze, data))
            results[way] = seconds, found.mean_correlation
        results["`report` on a CSV"] = _reported(x, ".csv")
        for way, (ours, answer) in results.items():
            agree(job := f"The whole report, {design}: {way}", answer, _mean_correlation(r), 1e-10)
            yield at_most(job, "one pandas `corr`", ours, theirs, target)


def frames():
    for n, k in ((2000, 500), (3500, 360)):
        frame = pd.DataFrame(in_ring(ratings(n, k), 5))
        ours, items = best_time(partial(al.item_analysis, frame))
        agree(job := f"`item_analysis`, {n:,} × {k} in booklets", items["sd"].sum(), frame.std().sum(), 1e-8)
        yield at_most(job, "one pandas `corr`", ours, best_time(frame.corr)[0], 1)
    header, *body = gradebook_rows(ratings(2000, 100, 0.9))
    named = pd.DataFrame(body, columns=header)
    theirs, r = best_time(named[header[1:]].corr)
    for way, frame in (("with names", named), ("without", named[header[1:]])):
        ours, answer = best_time(partial(al.sparse_alpha, frame))
        job = f"`sparse_alpha`, a DataFrame of 2,000 × 100 {way}"
        agree(job, answer, al.spearman_brown(_mean_correlation(r), 100), 1e-10)
        yield faster(job, "the same", ours, theirs, 3)


def _on_a_new_range(name, scores, edits):
    """The heading changes with each call, so that the range has to be read again."""
    header, *body = gradebook_rows(scores)
    needed = _NEEDED | {"groups": [[f"9{'AB'[i % 2]}"] for i in range(len(body))]}
    rest = [needed[argument.name] for argument in FUNCTIONS[name].arguments[1:] if argument.default is None]
    return lambda: evaluate(name, [[["Student" + " " * next(edits), *header[1:]], *body], *rest])


def classes():
    """Each function that takes a range, on a class with its names and headings."""
    rng, edits = np.random.default_rng(0), itertools.cycle(range(50))
    for design, scores in {
        "30 × 20": ratings(30, 20),
        "30 × 20, 5% blank": ratings(30, 20, 0.95),
        "28 × 30 right/wrong, 5% blank": with_blanks(Bank.of("right/wrong", 30).scores(28, rng), 0.95, rng),
        "35 × 25 in five scales, 5% blank": with_blanks(questionnaire(35, 5, 5, 0.2, rng), 0.95, rng),
        "32 × 24 in four booklets": in_ring(ratings(32, 24), 4),
        "35 × 24, routed": routed(adaptive_bank("rating", 24, 2, 0.7).scores(35, rng), 2),
        "30 × 40, 10% blank": ratings(30, 40, 0.9),
    }.items():
        times = {
            name: best_time(_on_a_new_range(name, scores, edits), 0.3)[0]
            for name, function in FUNCTIONS.items()
            if function.arguments[0].kind == "range"
        }
        over = f"{sum(seconds > 0.05 for seconds in times.values())} of {len(times)}"
        slow = [shown(times.pop(name)) for name in ("RELIABILITY", "EIGEN_RATIO_CI")]
        other = max(times, key=times.get)
        yield f"| {design} | {' | '.join(slow)} | `{other}`, {shown(times[other])} | {over} |"


def formulas():
    """Through xlwings' `CallUDF` with the cells as COM hands them over."""
    scores = ratings(2000, 100, 0.9)
    header, *body = gradebook_rows(scores)
    named = (tuple(header), *(tuple(float(c) if isinstance(c, int) else c for c in row) for row in body))
    theirs, expected = best_time(partial(al.sparse_alpha, scores))
    with xlwings_on_windows() as server:
        for way, cells in (("with names", named), ("without", tuple(row[1:] for row in named))):
            sent = [(cells, "Scores", 1, 1), (1, 1)]
            ours, answer = best_time(partial(server.CallUDF, "alphasheet.hosts.udfs", "SPARSE_ALPHA", sent))
            agree(job := f"`SPARSE_ALPHA` through xlwings, 2,000 × 100 {way}", answer, expected, 1e-10)
            extra = ours - theirs
            yield Row(job, "an array", ours, theirs, "25 ms more", extra <= 0.025, f"{shown(extra)} more")
