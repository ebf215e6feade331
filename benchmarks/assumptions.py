"""Tests that break the usual assumptions: `python -m benchmarks.assumptions [SAMPLES [PART...]]`."""

import sys
from dataclasses import dataclass, replace

import numpy as np

from alphasheet.reading.scores import Scores
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures import headline
from alphasheet.report.figures.students import students
from alphasheet.report.sections.inflation import section
from benchmarks.simulate import Bank, in_ring, questionnaire, with_blanks
from benchmarks.tables import header, row

RIGHT_WRONG = "right/wrong"


def scores_of(values, **fields):
    n, k = values.shape
    return Scores(values, tuple(f"Q{j + 1}" for j in range(k)), [f"Row {i}" for i in range(n)], **fields)


@dataclass(frozen=True)
class Testlets:
    """Questions of these lengths. Each gives a student a stroke of luck with this SD, new at each sitting."""

    lengths: tuple[int, ...]
    luck: float = 0.0
    chained: bool = False  # a part is right only if the one before is
    blanks: str = ""

    def answers(self, abilities, rng):
        bank = Bank.of(RIGHT_WRONG, sum(self.lengths))
        bank = replace(bank, difficulties=bank.difficulties / 2 - 0.8) if self.chained else bank
        found = []
        for parts in self.questions:
            answers = bank.answers(abilities + rng.normal(0, self.luck, len(abilities)), rng)[:, parts]
            found.append(answers.cumprod(axis=1) if self.chained else answers)
        return np.hstack(found)

    @property
    def questions(self):
        return np.split(np.arange(sum(self.lengths)), np.cumsum(self.lengths)[:-1])

    def scores(self, abilities, rng):
        values = self.answers(abilities, rng)
        if self.blanks:
            values = in_ring(values, 4) if self.blanks == "booklets" else with_blanks(values, 0.95, rng)
        scores = scores_of(values, maxima=np.ones(values.shape[1]))
        names = np.array(scores.items)
        return replace(scores, questions={names[at[0]]: tuple(names[at]) for at in self.questions})

    def true_totals(self, abilities, rng):
        grid = np.linspace(-5, 5, 41)
        means = [self.answers(np.full(20_000, at), rng).sum(axis=1).mean() for at in grid]
        return np.interp(abilities, grid, means)


TESTLETS = {
    "5 questions of 4 parts, each needing the one before": Testlets((4,) * 5, chained=True),
    "12 such questions of 1 to 6 parts": Testlets((1, 2, 3, 4, 5, 6) * 2, chained=True),
    "6 passages of 5": Testlets((5,) * 6, 0.9),
    "6 passages of 5, 5% blank": Testlets((5,) * 6, 0.9, blanks="scattered"),
    "8 passages of 5, in booklets": Testlets((5,) * 8, 0.9, blanks="booklets"),
    "6 questions of 5 independent parts": Testlets((5,) * 6),
}


def _codes(scores):
    return {finding.code for finding in section(Analysis(scores)).findings}


def parts(samples, rng):
    """The truth is the squared correlation of the given scores with the true totals, among 100,000."""
    header(
        "Test", "n", "Truth", "Bias", "Interval covers", "Bands cover", "Unnamed: bias", "Grouping offered"
    )
    for name, test in TESTLETS.items():
        abilities = rng.standard_normal(100_000)
        given = students(Analysis(test.scores(abilities, rng))).score
        truth = np.corrcoef(given, test.true_totals(abilities, rng))[0, 1] ** 2
        for n in (30, 100, 300):
            abilities, results = rng.standard_normal((samples, n)), []
            for able, true in zip(abilities, test.true_totals(abilities, rng), strict=True):
                scores = test.scores(able, rng)
                analysis, unnamed = Analysis(scores), replace(scores, questions={})
                found, marks = headline.reliability(analysis), students(analysis)
                results.append(
                    (
                        found.estimate - truth,
                        headline.reliability(Analysis(unnamed)).estimate - truth,
                        found.low <= truth <= found.high,
                        np.mean((marks.low <= true) & (true <= marks.high)),
                        "dependent-items" in _codes(unnamed),
                    )
                )
            bias, plain, covered, bands, offered = np.mean(results, axis=0)
            shares = f"{covered:.0%}", f"{bands:.0%}", f"{plain:+.3f}", f"{offered:.0%}"
            row(name, str(n), f"{truth:.2f}", f"{bias:+.3f}", *shares)


def timed(n, k, share, rng):
    """That `share` of the students stop somewhere in the second half, whatever their ability."""
    ends = np.where(rng.random(n) < share, rng.integers(k // 2, k, n), k)
    return Bank.of(RIGHT_WRONG, k).scores(n, rng) * (np.arange(k) < ends[:, None])


def _ever_harder(n, k, loading, rng):
    return Bank(RIGHT_WRONG, np.full(k, loading), np.linspace(-1.5, 1.8, k)).scores(n, rng)


SPEED = {
    "Half stop early": lambda n, rng: timed(n, 40, 0.5, rng),
    "A quarter stop early": lambda n, rng: timed(n, 40, 0.25, rng),
    "All finish": lambda n, rng: timed(n, 40, 0, rng),
    "All finish, very easy items": lambda n, rng: Bank(
        RIGHT_WRONG, np.full(30, 0.6), np.linspace(-2.2, -0.8, 30)
    ).scores(n, rng),
    "All finish, ever harder items": lambda n, rng: _ever_harder(n, 40, 0.6, rng),
    "All finish, ever harder and sharp items": lambda n, rng: _ever_harder(n, 20, 0.8, rng),
}


def speed(samples, rng):
    header("Called speeded (grouping offered)", "30 students", "120", "1,000")
    for name, draw in SPEED.items():
        cells = []
        for n in (30, 120, 1000):
            codes = [_codes(scores_of(draw(n, rng))) for _ in range(samples)]
            said, offered = np.mean([("speeded" in c, "dependent-items" in c) for c in codes], axis=0)
            cells.append(f"{said:.0%} ({offered:.0%})")
        row(name, *cells)


def _symptoms(n, rng):
    """A skewed trait, on which many have no symptom at all."""
    return np.maximum(Bank.of("rating", 9, 0.75).answers(rng.gamma(2, 0.7, n) - 2.4, rng), 2)


SURVEYS = {
    "8 items, alpha 0.55": lambda n, rng: Bank.of("rating", 8, 0.4).scores(n, rng),
    "10 items, alpha 0.9": lambda n, rng: Bank.of("rating", 10, 0.75).scores(n, rng),
    "4 items, alpha 0.9": lambda n, rng: Bank.of("rating", 4, 0.85).scores(n, rng),
    "9 symptoms, with a floor": _symptoms,
    "3 scales of 4": lambda n, rng: questionnaire(n, 3, 4, 0.3, rng),
}


def straightlined(answers, share, rng):
    careless = rng.random(len(answers)) < share
    return np.where(careless[:, None], rng.choice(np.unique(answers), (len(answers), 1)), answers)


def careless(samples, rng):
    header("Raised: all honest (10% careless)", "60 respondents", "250", "2,000")
    for name, draw in SURVEYS.items():
        cells = []
        for n in (60, 250, 2000):
            tables = ([straightlined(draw(n, rng), share, rng) for share in (0, 0.1)] for _ in range(samples))
            found = [
                ["careless" in _codes(scores_of(x, kind="questionnaire")) for x in two] for two in tables
            ]
            cells.append("{:.0%} ({:.0%})".format(*np.mean(found, axis=0)))
        row(name, *cells)


if __name__ == "__main__":
    for part in (parts, speed, careless):
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            part(int(sys.argv[1]) if sys.argv[1:] else 200, np.random.default_rng(0))
