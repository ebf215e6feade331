"""Writes what R's packages give on the tests' own data: `python -m benchmarks.r_values [NAME...]`."""

import json
import sys
from pathlib import Path

import numpy as np

from benchmarks.r import in_r
from benchmarks.simulate import Bank, in_ring, questionnaire, with_blanks

PATH = Path(__file__).parents[1] / "tests" / "core" / "r_values.json"


def mixed():
    """400 students in booklets, on eight right/wrong items and four of up to 4 marks."""
    rng = np.random.default_rng(10)
    abilities = rng.standard_normal(400)
    scores = np.c_[
        Bank.of("right/wrong", 8).answers(abilities, rng), Bank.of("rating", 4).answers(abilities, rng) - 1
    ]
    return in_ring(scores[:, [0, 1, 8, 2, 3, 9, 4, 5, 10, 6, 7, 11]], 3)


def thin_marks():
    """80 essays, each marked by about three of ten markers."""
    rng = np.random.default_rng(11)
    return with_blanks(np.round(12 + 4 * Bank.of("continuous", 10, 0.75).scores(80, rng)), 0.3, rng)


def two_groups():
    """A column of groups, then eight right/wrong items, of which the third is harder for the second group."""
    rng, groups, bank = np.random.default_rng(12), np.arange(500) % 3 // 2, Bank.of("right/wrong", 8)
    abilities = rng.normal(groups / 2)
    scores = bank.answers(abilities, rng)
    scores[:, 2] = bank.answers(abilities - 1.5 * groups, rng)[:, 2]
    return np.c_[groups, scores]


def subscales(factors=4):
    """400 respondents on scales of four items that correlate at 0.5, with 5% blank and one item turned."""
    rng = np.random.default_rng(13)
    answers = questionnaire(400, factors, 4, 0.5, rng)
    answers[:, 1] = 6 - answers[:, 1]
    return with_blanks(answers, 0.95, rng)


def one_scale(present):
    """Eight ratings that one factor fits badly."""
    rng = np.random.default_rng(14)
    return with_blanks(questionnaire(250, 2, 4, 0.6, rng), present, rng)


def rated():
    """Forty units that four raters, of unequal severity, each rated from 1 to 5."""
    return Bank.of("rating", 4, 0.8).scores(40, np.random.default_rng(15))


def stations():
    """Sixty students at four stations, each with three examiners of its own: a column for each examiner."""
    rng = np.random.default_rng(16)
    means = rng.normal(12, 3, 4).repeat(3) + rng.normal(0, 1, 12)
    marks = np.round(means + rng.normal(0, 2, (60, 1)) + rng.normal(0, 2, (60, 12)))
    return np.where(rng.integers(3, size=(60, 4)).repeat(3, axis=1) == np.arange(12) % 3, marks, np.nan)


_AGREEMENT = """
icc <- psych::ICC(x, lmer = FALSE)$results
alpha <- function(level) irr::kripp.alpha(t(replace(as.matrix(x), c(1, 42, 83), NA)), level)$value
list(icc = icc$ICC, low = icc$`lower bound`, high = icc$`upper bound`, fleiss = irr::kappam.fleiss(x)$value,
     cohen = psych::cohen.kappa(x[1:2])$kappa,
     alphas = unname(sapply(c("nominal", "ordinal", "interval"), alpha)))
"""
_STATIONS = """
d <- na.omit(data.frame(y = unlist(x), student = c(row(x)), marker = c(col(x))))
m <- lme4::lmer(y ~ factor((marker - 1) %/% 3) + (1 | student) + (1 | marker), d)
list(variances = as.data.frame(lme4::VarCorr(m))$vcov, effects = lme4::ranef(m)$marker[, 1])
"""
_OMEGA_H = """
h <- function(x, m) suppressWarnings(suppressMessages(psych::omega(x, m, plot = FALSE)$omega_h))
list(four = h(x, 4), three = h(x[-seq(4, 16, 4)], 3), two = h(x[c(1, 2, 5, 6, 9, 10, 13, 14)], 2),
     one = h(x[seq(1, 16, 4)], 1))
"""
_FIT = """
m <- lavaan::cfa(paste("f =~", paste(names(x), collapse = "+")), x, missing = "fiml", std.lv = TRUE)
loadings <- abs(c(lavaan::lavInspect(m, "std")$lambda))
r <- cor(x, use = "pairwise"); odd <- seq(1, 8, 2); within <- function(r) mean(r[upper.tri(r)])
c(as.list(lavaan::fitMeasures(m, c("chisq", "df", "cfi", "rmsea", "srmr_bentler_nomean"))),
  list(loadings = loadings, ave = mean(loadings^2),
       htmt = mean(r[odd, -odd]) / sqrt(within(r[odd, odd]) * within(r[-odd, -odd]))))
"""
_GRADED = """
m <- mirt::mirt(x, 1, "graded", quadpts = 61, TOL = 1e-7, SE = TRUE, verbose = FALSE)
f <- mirt::fscores(m, full.scores.SE = TRUE)
each <- function(row, column) unname(sapply(head(mirt::coef(m, printSE = TRUE), -1), `[`, row, column))
list(log_likelihood = mirt::extract.mirt(m, "logLik"), slope = each(1, 1), slope_se = each(2, 1),
     reliability = unname(mirt::empirical_rxx(f)), ability = f[1:10, 1], se = f[1:10, 2],
     information = mirt::testinfo(m, matrix(c(-2, 0, 2))))
"""
_RASCH = """
m <- TAM::tam.mml(x, control = list(nodes = seq(-8, 8, len = 61), conv = 1e-7, convD = 1e-7), verbose = FALSE)
w <- TAM::tam.wle(m, progress = FALSE)
fit <- TAM::msq.itemfitWLE(m)$fit_data
list(log_likelihood = -m$deviance / 2, variance = m$variance[1], difficulty = m$item$xsi.item,
     separation = w$WLE.rel[1], warm = w$theta[1:10], infit = fit$Infit, outfit = fit$Outfit)
"""
_ADDITIVE = """
d <- na.omit(data.frame(y = unlist(x), student = c(row(x)), item = c(col(x))))
m <- lme4::lmer(y ~ 1 + (1 | student) + (1 | item), d)
list(mean = unname(lme4::fixef(m)), variances = as.data.frame(lme4::VarCorr(m))$vcov,
     item_effects = lme4::ranef(m)$item[, 1])
"""
_GROUPS = """
group <- x[[1]]; total <- rowSums(x[-1])
tests <- lapply(unname(x[-1]), function(item) mantelhaen.test(table(group, item, total), correct = FALSE))
list(delta = unname(2.35 * log(sapply(tests, `[[`, "estimate"))),
     chi_square = unname(sapply(tests, `[[`, "statistic")),
     high = sapply(0:1, function(g) t.test(total[group == g])$conf.int[2]),
     welch = c(t.test(total[group == 1], total[group == 0])$conf.int))
"""

VALUES = {
    "graded": lambda: in_r(_GRADED, mixed()),
    "rasch": lambda: in_r(_RASCH, mixed()),
    "additive": lambda: in_r(_ADDITIVE, thin_marks()),
    "groups": lambda: in_r(_GROUPS, two_groups()),
    "omega_h": lambda: in_r(_OMEGA_H, subscales()),
    "agreement": lambda: in_r(_AGREEMENT, rated()),
    "stations": lambda: in_r(_STATIONS, stations()),
    "fit": lambda: in_r(_FIT, one_scale(1.0)),
    "fit_with_gaps": lambda: in_r(_FIT, one_scale(0.8)),
}


def stored():
    return json.loads(PATH.read_text(encoding="utf-8"))


if __name__ == "__main__":
    found = stored()
    for name in sys.argv[1:] or VALUES:
        found[name] = {key: np.round(value, 5).tolist() for key, value in VALUES[name]().items()}
    PATH.write_text(json.dumps(found).replace('], "', '],\n "') + "\n", encoding="utf-8")
