"""Ordinal alpha and the dimensions beside psych, on invented ratings with 2% blank."""

import numpy as np

import alphasheet as al
from benchmarks.r import timed_in_r
from benchmarks.simulate import questionnaire, with_blanks
from benchmarks.timing import agree, best_time, faster

_ORDINAL = """r <- psych::polychoric(x, correct = 0, global = FALSE, smooth = FALSE, progress = FALSE)$rho
ncol(r) / (ncol(r) - 1) * (1 - ncol(r) / sum(r))"""
_PARALLEL = 'psych::fa.parallel(x, fa = "pc", plot = FALSE)$ncomp'


def beside_psych():
    rng = np.random.default_rng(0)
    for job, peer, call, ours, n, factors, target in (
        ("Ordinal alpha", "psych::polychoric", _ORDINAL, al.ordinal_alpha, 2800, 5, 30),
        ("Dimensions", "psych::fa.parallel", _PARALLEL, lambda x: len(al.dimensions(x)), 2800, 5, 10),
        ("Dimensions", "psych::fa.parallel", _PARALLEL, lambda x: len(al.dimensions(x)), 4000, 27, 10),
    ):
        x = with_blanks(questionnaire(n, factors, 5, 0.2, rng), 0.98, rng)
        their_time, theirs = timed_in_r("psych", call, x)
        our_time, answer = best_time(lambda ours=ours, x=x: ours(x))
        agree(job, answer, theirs, 1e-4)
        yield faster(f"{job}, {n:,} × {x.shape[1]}", peer, our_time, their_time, target)
