"""Time and peak memory, each job in a process of its own (Linux): `python -m benchmarks.features [WORD]`."""

import multiprocessing
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path

import numpy as np

import alphasheet as al
from alphasheet.cli import main
from benchmarks.interface_peers import write_gradebook
from benchmarks.simulate import adaptive_bank, in_ring, question_bank, ratings, routed
from benchmarks.tables import header, row
from benchmarks.timing import best_time, shown


def _command(*words):
    with redirect_stdout(StringIO()):
        if main(list(map(str, words))):
            raise SystemExit(f"alphasheet {words} failed.")


def _large(present):
    """100,000 × 200, made in parts so that the peak memory is the interval's own."""
    scores = np.empty((100_000, 200))
    for start in range(0, len(scores), 2000):
        scores[start : start + 2000] = ratings(2000 + start // 2000, 200, present)[:2000]
    return scores


def _bank(n, k):
    """30 items each, also made in parts."""
    scores = np.empty((n, k))
    for start in range(0, n, 1000):
        scores[start : start + 1000] = question_bank(1000 + start // 1000, k, 30)[:1000]
    return scores


def _file(folder, suffix, n, k=20):
    path, scores = folder / f"{n}{suffix}", ratings(n, k, 0.9)
    with ProcessPoolExecutor(1) as writer:  # its memory is not ours
        writer.submit(write_gradebook, path, scores).result()
    return path


def _adaptive(n):
    scores = adaptive_bank("rating", 30, 2, 0.7).scores(n, np.random.default_rng(0))
    return partial(al.analyze, routed(scores, 2))


def _refusal(path):
    with redirect_stderr(said := StringIO()):
        if not main(["report", str(path)]) or "the limit is" not in said.getvalue():
            raise SystemExit(f"{path.name} was not refused.")


def _template(folder, kind, *options):
    return partial(_command, "template", kind, folder / "t.xlsx", "--overwrite", *options)


JOBS = {
    "`analyze`, 2,000 × 500 in booklets": lambda _: partial(al.analyze, in_ring(ratings(2000, 500), 5)),
    "`analyze`, 50,000 × 1,000, 30 each": lambda _: partial(al.analyze, _bank(50_000, 1000)),
    "`analyze`, 80,000 × 600, 30 each": lambda _: partial(al.analyze, _bank(80_000, 600)),
    "`analyze`, 3,000 × 600, 10% blank": lambda _: partial(al.analyze, ratings(3000, 600, 0.9)),
    "`analyze`, adaptive ratings, 10,000 × 30": lambda _: _adaptive(10_000),
    "`report`, CSV of 100,000 × 20": lambda at: partial(_command, "report", _file(at, ".csv", 100_000)),
    "`report`, .xlsx of 100,000 × 20": lambda at: partial(_command, "report", _file(at, ".xlsx", 100_000)),
    "Refusing a CSV of 30 × 100,000": lambda at: partial(_refusal, _file(at, ".csv", 30, 100_000)),
    "`template booklets`, 200 × 100": lambda at: _template(at, "booklets", "--students", 200, "--items", 100),
    "Eigen ratio interval, 100,000 × 200, complete": lambda _: partial(al.eigen_ratio_ci, _large(1)),
    "Eigen ratio interval, 100,000 × 200, 30% present": lambda _: partial(al.eigen_ratio_ci, _large(0.3)),
}


def _measure(job):
    with tempfile.TemporaryDirectory() as folder:
        seconds, _ = best_time(JOBS[job](Path(folder)))
    return seconds, int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024


if __name__ == "__main__":
    header("Job", "Time", "Peak memory")
    for job in (job for job in JOBS if " ".join(sys.argv[1:]) in job):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            seconds, peak = process.submit(_measure, job).result()
        row(job, shown(seconds), f"{peak / 1e6:,.0f} MB")
