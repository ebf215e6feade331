"""Item response models against TAM and mirt, in one run: `python -m benchmarks.speed models`.

Each side fits by plain maximum likelihood at its own default precision, and gives the abilities. TAM is
also asked for all that `.items` and `.students` hold: standard errors, Warm's estimates, infit and outfit.
"""

from functools import partial

import numpy as np

import alphasheet as al
from benchmarks.r import timed_in_r
from benchmarks.simulate import Bank, in_ring
from benchmarks.timing import agree, best_time, faster

_TAM = "c(-m$deviance / 2, m$person$EAP[1:20] / {})"
# The kind of scores, our model, the peer, the target, its fit, and its log-likelihood and first abilities.
_JOBS = {
    "Rasch": (
        "right/wrong",
        "rasch",
        "TAM",
        10,
        "TAM::tam.mml(x, verbose = FALSE)",
        _TAM.format("sqrt(m$variance[1])"),
    ),
    "2PL": ("right/wrong", "graded", "TAM", 10, "TAM::tam.mml.2pl(x, verbose = FALSE)", _TAM.format(1)),
    "Graded response": (
        "rating",
        "graded",
        "mirt",
        30,
        'mirt::mirt(x, 1, "graded", verbose = FALSE)',
        'c(mirt::extract.mirt(m, "logLik"), mirt::fscores(m, response.pattern = x[1:20, ])[, "F1"])',
    ),
}
_IN_FULL = "m <- {}; TAM::tam.se(m); warm <- TAM::tam.wle(m, progress = FALSE); TAM::msq.itemfitWLE(m)"
# From TAM's parameters and abilities, as the residuals behind its own infit do not follow a 2PL's curves.
_INFIT = """{
p <- plogis(outer(warm$theta, m$B[, 2, 1]) + rep(m$AXsi[, 2], each = nrow(x))) + 0 * as.matrix(x)
unname(colSums((x - p)^2, na.rm = TRUE) / colSums(p * (1 - p), na.rm = TRUE)) }"""


def _in_full(scores, model):
    fitted = al.item_response(scores, model, False)
    return fitted.items, fitted.students


def rows():
    for job, (kind, model, peer, least, fit, figures) in _JOBS.items():
        for n, k, sets in ((1000, 30, 2), (10_000, 200, 10)):
            scores = in_ring(Bank.of(kind, k).scores(n, np.random.default_rng(n)), sets)
            name = f"{job}, {n:,} × {k}" + (" in booklets" if sets > 2 else "")
            theirs, log_likelihood, *abilities = timed_in_r(peer, f"m <- {fit}", scores, figures)
            ours, fitted = best_time(partial(al.item_response, scores, model, False), 0.5)
            # TAM's default grid of 21 abilities is coarse for 40 items, which sets these tolerances.
            agree(name, fitted.log_likelihood / log_likelihood, 1, 1e-3)
            gaps = fitted.students["ability"][:20] / fitted.variance**0.5 - abilities
            agree(name, gaps.abs().mean(), 0, 0.05)
            yield faster(name, peer, ours, theirs, least)
            if peer == "TAM":
                theirs, *infits = timed_in_r(peer, _IN_FULL.format(fit), scores, _INFIT)
                ours, (items, _) = best_time(partial(_in_full, scores, model), 0.5)
                agree(name, (items["infit"] - infits).abs().mean(), 0, 0.01)
                yield faster("The same with errors, Warm's estimates and fit", peer, ours, theirs, least)
