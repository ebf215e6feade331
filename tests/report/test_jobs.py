"""A teacher's mock and a board's exam, against what was planted in them."""

import pytest

import alphasheet as al


def report_on(shared, name, **options):
    (scores,) = al.read(shared / "cases" / "0.2.0" / "jobs" / name, yes=True, **options)
    return al.analyze(scores, n_resamples=20)


@pytest.mark.parametrize("by", [None, "PP", "none"])
@pytest.mark.parametrize("name", ["mock_november.xlsx", "mock_november_blank_absence.xlsx"])
def test_the_mock_gives_its_grades_and_what_to_reteach_and_blames_no_question(shared, name, by):
    report = report_on(shared, name, by=by)
    assert [grade.n for grade in report.grades] == [1, 2, 9, 20, 15, 16, 17, 1]
    assert report.students.grade.count(None) == 5
    weak = {(group.name, topic.name) for topic in report.topics for group in topic.groups if group.flag}
    assert weak == {("11X1", "Trigonometry"), ("11X2", "Probability"), ("11X3", "Ratio")}
    assert not any(finding.items for finding in report.document.summary)


def test_the_boards_changes_pass_four_more_and_nobody_fewer(shared):
    changes = report_on(shared, "board_exam.xlsx", exclude=["Q17", "Q88"], key="Q54=B/D").changes
    assert (changes.before.pass_mark, changes.after.pass_mark) == pytest.approx((64.556, 64), abs=1e-3)
    assert (changes.before.passed, changes.after.passed) == (175, 179)
    assert (changes.fail_to_pass, changes.pass_to_fail) == (4, 0)


def test_a_board_is_not_told_to_pool_classes(shared):
    report = report_on(shared, "board_exam.xlsx", exclude=["Q17", "Q88", "Q106"], key="Q54=B/D")
    assert "Nothing to fix in the items, as far as 220 answers to each can show." in report.summary
