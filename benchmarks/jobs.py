"""Topics, passes, grades and moves, and their time: `python -m benchmarks.jobs [SAMPLES [PART]]`."""

import sys
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from alphasheet.reading.scores import Background, Change, Scores
from alphasheet.report import build, together
from alphasheet.report.analysis import Analysis, Request
from alphasheet.report.figures.decisions import grading, passing
from alphasheet.report.figures.students import students
from alphasheet.report.figures.terms import terms
from alphasheet.report.figures.topic_scores import added_values
from alphasheet.report.figures.topics import weak_topics
from alphasheet.report.render import html
from benchmarks.simulate import Bank, adaptive_bank, drawn, routed
from benchmarks.tables import header, row
from benchmarks.timing import best_time, shown

RIGHT_WRONG = "right/wrong"
CLASS_SIZE = 27


def _scores(values, maxima, **fields):
    items = tuple(f"Q{j + 1}" for j in range(values.shape[1]))
    return Scores(values, items, [f"Invented pupil {i}" for i in range(len(values))], maxima, **fields)


@dataclass(frozen=True)
class Mock:
    """A paper by topics. Each mark is won with a logistic chance, and the marks of an item go together."""

    maxima: np.ndarray
    topics: np.ndarray
    slopes: np.ndarray
    difficulties: np.ndarray
    guessing: float

    @classmethod
    def of(cls, k, n_topics, most, rng, guessing=0.0):
        """Slopes are lognormal with an SD of 0.3, and topics differ in difficulty as well as items."""
        topics = np.arange(k) % n_topics
        difficulties = rng.normal(0, 0.8, k) + rng.normal(0, 0.5, n_topics)[topics]
        return cls(rng.integers(1, most + 1, k), topics, rng.lognormal(0, 0.3, k), difficulties, guessing)

    def sat(self, abilities, rng, gaps=0.0, own=0.3):
        """`gaps` are students × topics, in logits. `own` is the SD of a student's strength by topic."""
        by_topic = rng.normal(gaps, own, (len(abilities), self.topics.max() + 1))
        logits = self.slopes * (abilities[:, None] - self.difficulties) + by_topic[:, self.topics]
        logits += rng.normal(0, 0.7, logits.shape) * (self.maxima > 1)
        chances = self.guessing + (1 - self.guessing) / (1 + np.exp(-logits))
        scores = _scores(rng.binomial(self.maxima, chances).astype(float), self.maxima.astype(float))
        names = np.array(scores.items)
        scales = {f"Topic {t}": tuple(names[self.topics == t].tolist()) for t in np.unique(self.topics)}
        classes = [f"Class {i // CLASS_SIZE}" for i in range(len(abilities))]
        return replace(scores, scales=scales, background=(Background("Class", "group", classes),))


def year_group(n_classes, in_sets, rng):
    """Sets are made by last year's marks, which correlate at 0.8 with ability."""
    abilities = rng.standard_normal(n_classes * CLASS_SIZE)
    return abilities[np.argsort(rng.normal(abilities, 0.75))] if in_sets else abilities


# Classes, whether they are sets, the paper (items, topics, most marks of an item), guessing, and items drawn.
YEARS = {
    "3 sets; 160 marks, 9 topics": (3, True, (64, 9, 4), 0, 0),
    "3 mixed classes; the same": (3, False, (64, 9, 4), 0, 0),
    "7 sets; 80 marks, 5 topics": (7, True, (32, 5, 4), 0, 0),
    "3 sets; 80 marks, 10 topics": (3, True, (32, 10, 4), 0, 0),
    "5 mixed; 40 right/wrong, 5 topics": (5, False, (40, 5, 1), 0, 0),
    "5 sets; 40 multiple choice, 5 topics": (5, True, (40, 5, 1), 0.25, 0),
    "5 sets; 32 drawn of 64, 5 topics": (5, True, (64, 5, 4), 0, 32),
}


def topics(samples, rng):
    header("Year group", "Sound tests with a flag", "Gap of one logit found", "Another cell flagged too")
    for name, (n_classes, in_sets, paper, guessing, n_drawn) in YEARS.items():
        results = []
        for _ in range(samples):
            mock, abilities = Mock.of(*paper, rng, guessing), year_group(n_classes, in_sets, rng)
            group, gaps = int(rng.integers(n_classes)), np.zeros((len(abilities), paper[1]))
            gaps[group * CLASS_SIZE : (group + 1) * CLASS_SIZE, 0] = -1
            tests = [mock.sat(abilities, rng, each) for each in (0.0, gaps)]
            if n_drawn:
                tests = [replace(each, values=drawn(each.values, n_drawn, rng)) for each in tests]
            sound, planted = (set(weak_topics(Analysis(each))) for each in tests)
            results.append((bool(sound), ("Topic 0", group) in planted, bool(planted - {("Topic 0", group)})))
        row(name, *(f"{share:.1%}" for share in np.mean(results, axis=0)))


def added_value(samples, rng):
    header("Students' own SD by topic, in logits", "Topics said to judge a student: of 81", "Of 27")
    for own in (0, 0.3, 1):
        shares = []
        for n in (81, 27):
            tests = (
                Mock.of(64, 9, 4, rng).sat(rng.standard_normal(n), rng, own=own) for _ in range(samples // 10)
            )
            shares.append(
                np.mean([value.adds for each in tests for value in added_values(Analysis(each)).values()])
            )
        row(f"{own:g}", *(f"{share:.0%}" for share in shares))


def _as_it_is(scores, rng):
    return scores


# The bank, the number of students, the pass mark in per cent, and who is given what.
SITTINGS = {
    "28 × 20": (Bank.of(RIGHT_WRONG, 20), 28, 50, _as_it_is),
    "140 × 30": (Bank.of(RIGHT_WRONG, 30), 140, 50, _as_it_is),
    "140 × 30, pass at 80%": (Bank.of(RIGHT_WRONG, 30), 140, 80, _as_it_is),
    "140 × 10, part marks": (Bank.of("rating", 10), 140, 50, _as_it_is),
    "250, 20 drawn of 120": (Bank.of(RIGHT_WRONG, 120), 250, 50, lambda x, rng: drawn(x, 20, rng)),
    "300 × 40, adaptive": (adaptive_bank(RIGHT_WRONG, 40, 3, 1), 300, 50, lambda x, rng: routed(x, 3)),
}
BOUNDARIES = (35, 50, 65, 80)  # per cent


def _sittings(bank, n, given, request, samples, rng):
    """Each student's true share of the marks, and two sittings."""
    grid, most = np.linspace(-5, 5, 41), 1.0 if bank.kind == RIGHT_WRONG else 5.0
    curve = [bank.answers(np.full(8000, at), rng).mean() / most for at in grid]
    for abilities in rng.standard_normal((samples, n)):
        values = (given(bank.answers(abilities, rng), rng) for _ in range(2))
        sittings = (Analysis(_scores(each, np.full(each.shape[1], most)), request) for each in values)
        yield np.interp(abilities, grid, curve), *sittings


def _calibration(chances, came_true):
    """In each fifth of the chances given: their mean, and the share that came true."""
    chances, came_true = np.ravel(chances), np.ravel(came_true)
    fifths = (np.minimum(chances // 0.2, 4) == fifth for fifth in range(5))
    return [
        f"{chances[at].mean():.0%}: {came_true[at].mean():.0%}" if at.sum() >= 100 else "" for at in fifths
    ]


_FIFTHS = [f"{low}–{low + 20}%" for low in range(0, 100, 20)]


def pass_marks(samples, rng):
    header("Pass chance", *_FIFTHS, "Same again: said", "Found")
    for name, (bank, n, mark, given) in SITTINGS.items():
        chances, above, again = [], [], []
        for true, one, two in _sittings(bank, n, given, Request(pass_mark=f"{mark}%"), samples // 3, rng):
            first, second = passing(one), passing(two)
            chances.append(first.pass_chance)
            above.append(true >= mark / 100)
            again.append((first.consistency, np.mean(first.levels == second.levels)))
        row(name, *_calibration(chances, above), *(f"{share:.1%}" for share in np.mean(again, axis=0)))


def grades(samples, rng):
    header("Chance of a lower or a higher grade", *_FIFTHS, "Same again: said", "Found")
    request = Request(grades=",".join(f"From {at}={at}%" for at in BOUNDARIES))
    for name, (bank, n, mark, given) in SITTINGS.items():
        if mark != 50:
            continue
        chances, came_true, again = [], [], []
        for true, one, two in _sittings(bank, n, given, request, samples // 3, rng):
            first, second, truly = grading(one), grading(two), np.digitize(100 * true, BOUNDARIES)
            chances += [first.lower, first.higher]
            came_true += [truly < first.levels, truly > first.levels]
            again.append((first.consistency, np.mean(first.levels == second.levels)))
        row(name, *_calibration(chances, came_true), *(f"{share:.1%}" for share in np.mean(again, axis=0)))


def moves(samples, rng):
    header("Two papers", "Cohorts with a false move", "A rise of 1 SD found", "Of 2 SD")
    for n, k, most in ((81, 64, 4), (27, 64, 4), (81, 30, 1)):
        results = []
        for _ in range(samples // 2):
            abilities, first, second = (
                rng.standard_normal(n),
                Mock.of(k, 8, most, rng),
                Mock.of(k, 8, most, rng),
            )
            earlier, one = Analysis(first.sat(abilities, rng)), np.arange(n) == 0
            still, *risen = (
                terms(earlier, Analysis(second.sat(abilities + by * one, rng)), "Autumn") for by in range(3)
            )
            name = students(earlier).names[0]
            results.append(
                [bool(still.up + still.down), *(name in [m.name for m in each.up] for each in risen)]
            )
        row(
            f"{n} students, {k} items of up to {most}",
            *(f"{share:.1%}" for share in np.mean(results, axis=0)),
        )


def _report(scores, page=None, **request):
    found = build.analyze(scores, Request(**request))
    return found.to_dict(), found.to_text(), page and page([found.document])


def _two_reports(tables, asked):
    members = [together.Member(Analysis(each), f"Term {at}") for at, each in enumerate(tables)]
    return [(each.to_dict(), each.to_text()) for each in together.reports(members, asked)]


def _added(work, without, rounds):
    """Each is run by turns, and its shortest time is kept."""
    times = np.array([[best_time(each, 0)[0] for each in (work, without)] for _ in range(rounds)]).min(axis=0)
    return f"{times[0] / times[1] - 1:+.0%}"


def timings(samples, rng):
    """What each part adds to the time of a report with its JSON and text, on 64 items."""
    header("Part", "30 students", "5,000 students")
    rows = defaultdict(list)
    for n, rounds in ((30, 20), (5000, 2)):
        mock, abilities = Mock.of(64, 9, 4, rng), rng.standard_normal(n)
        by_topic = mock.sat(abilities, rng)
        plain, later = (replace(each, scales={}) for each in (by_topic, mock.sat(abilities, rng)))
        rescored = replace(plain, before=later, changes=(Change("Q64", "rekeyed"),))
        angoff, report = replace(plain, standards=plain.maxima / 2), partial(_report, plain)
        rows["The report itself"].append(shown(best_time(report)[0]))
        for part, work in {
            "Topics, 9 of them": partial(_report, by_topic),
            "Grades": partial(report, grades="U=0,4=20%,5=35%,6=50%,7=65%,8=75%,9=85%"),
            "A sum of standards": partial(_report, angoff, pass_mark="standards"),
            "Rescoring": partial(_report, rescored),
            "The board's page": partial(report, html.board),
            "Slips": partial(report, html.slips),
        }.items():
            rows[part].append(_added(work, report, rounds))
        both = partial(_two_reports, (plain, later))
        rows["Term to term"].append(_added(partial(both, True), partial(both, False), rounds))
    for part, cells in rows.items():
        row(part, *cells)


if __name__ == "__main__":
    for part in (topics, added_value, pass_marks, grades, moves, timings):
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            part(int(sys.argv[1]) if sys.argv[1:] else 300, np.random.default_rng(0))
