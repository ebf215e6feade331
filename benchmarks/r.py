"""Running R on a table of scores. It needs `Rscript` on the path, or named by the variable RSCRIPT."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np


def in_r(script, scores):
    """The value of the script's last expression, where `x` is a data frame of the scores."""
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(Path(folder, "x.csv"), scores, "%.17g", ",")
        program = (
            'x <- read.csv("x.csv", header = FALSE, na.strings = "nan")\n'
            f"found <- {{\n{script}\n}}\n"
            'jsonlite::write_json(found, "found.json", digits = NA, auto_unbox = TRUE)\n'
        )
        Path(folder, "run.R").write_text(program, encoding="utf-8")
        subprocess.run(
            [os.environ.get("RSCRIPT", "Rscript"), "run.R"], cwd=folder, check=True, stdout=subprocess.DEVNULL
        )
        return json.loads(Path(folder, "found.json").read_text(encoding="utf-8"))


def timed_in_r(package, call, scores, figures="answer"):
    """The CPU seconds of the quickest of a few calls on one core, then the `figures` of its `answer`."""
    script = f"""options(mc.cores = 1); loadNamespace("{package}"); times <- c()
        while (length(times) < 10 && sum(times) < 3)
            times <- c(times, sum(system.time(answer <- {{ {call} }})[1:2]))
        c(min(times), {figures})"""
    return in_r(script, scores)
