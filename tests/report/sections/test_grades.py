import numpy as np
import pytest

import alphasheet as al
from benchmarks.simulate import Bank
from tests.report.invented import in_classes, report_of, scores_of, with_absences

BANK = Bank.of("right/wrong", 20)
VALUES = BANK.scores(60, np.random.default_rng(0))
TOTALS = VALUES.sum(axis=1)


@pytest.mark.parametrize("grades", ["U=0,C=8,B=12.5,A=16", "A=80%; B=62.5%; C=40%; U=0"])
def test_each_has_the_highest_grade_that_their_points_reach(grades):
    found = report_of(with_absences(scores_of(VALUES), 2), grades=grades).to_dict()
    levels = np.digitize(TOTALS[2:], [8, 13, 16])
    assert [each["grade"] for each in found["students"]] == [None, None, *("UCBA"[i] for i in levels)]
    assert [each["to_next_grade"] for each in found["students"][2:]] == [
        None if i == 3 else (8, 13, 16)[i] - total for i, total in zip(levels, TOTALS[2:], strict=True)
    ]
    assert [tuple(each.values()) for each in found["grades"]] == list(
        zip("UCBA", (0, 8, 12.5, 16), np.bincount(levels), strict=True)
    )


def test_one_boundary_is_a_pass_mark():
    report = report_of(scores_of(VALUES), grades="P=10", pass_mark="10")
    assert [(each.name, each.n) for each in report.grades] == [
        ("Below P", (TOTALS < 10).sum()),
        ("P", (TOTALS >= 10).sum()),
    ]
    assert report.grade_consistency == report.pass_mark.consistency


def test_the_chances_and_the_second_sitting_come_true():
    rng, cuts = np.random.default_rng(1), [5.5, 10.5, 15.5]
    abilities = rng.standard_normal(3000)
    true = sum(BANK.answers(abilities, rng).sum(axis=1) for _ in range(100)) / 100
    first, second = (BANK.answers(abilities, rng) for _ in range(2))
    report = report_of(scores_of(first), grades="U=0,C=5.5,B=10.5,A=15.5")
    got, again, truly = (np.digitize(each, cuts) for each in (first.sum(axis=1), second.sum(axis=1), true))
    assert report.grade_consistency == pytest.approx(np.mean(got == again), abs=0.03)
    assert report.students.higher_grade_chance.mean() == pytest.approx(np.mean(truly > got), abs=0.03)
    assert report.students.lower_grade_chance.mean() == pytest.approx(np.mean(truly < got), abs=0.03)


@pytest.mark.parametrize(
    ("sizes", "rows"),
    [
        ((30, 30), {"9A": 30, "9B": 30}),
        ((33, 26, 1), {"9A": 33, "9B (with 1 other)": 27}),
        ((30, 24, 3, 3), {"9A": 30, "9B": 24}),
        ((57, 3), {}),
    ],
)
def test_no_class_under_five_has_figures_even_by_subtraction(sizes, rows):
    report = report_of(scores_of(VALUES, background=in_classes(*sizes)), grades="U=0,C=8,B=12")
    assert {name: sum(counts) for name, *counts in report.document.tables["grades"].rows()} == {
        "All": 60
    } | rows


def test_a_boundary_above_the_marks_is_refused():
    with pytest.raises(al.AlphasheetError, match="write 70%"):
        report_of(scores_of(VALUES), grades="C=50,A=70")
