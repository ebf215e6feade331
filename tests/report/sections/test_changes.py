from dataclasses import replace

import numpy as np
import pytest

import alphasheet as al
from alphasheet.reading.scores import Change
from alphasheet.report.render import html
from benchmarks.simulate import Bank
from tests.report.invented import miskeyed, report_of, scores_of
from tests.tables import said

VALUES = Bank.of("right/wrong", 20).scores(120, np.random.default_rng(0))
STANDARDS = np.linspace(0.35, 0.72, 20)
BEFORE = scores_of(VALUES, standards=STANDARDS, maxima=np.ones(20))
AFTER = replace(
    BEFORE.take_items(range(19)), before=BEFORE, changes=(Change("Q20", "voided", reason="Two answers hold"),)
)
OLD, NEW = VALUES.sum(axis=1), VALUES[:, :19].sum(axis=1)


def test_the_cut_follows_the_items_and_those_who_crossed_it_are_named_only_with_the_students():
    report = report_of(AFTER, pass_mark="standards")
    was, now, changes = STANDARDS.sum() <= OLD, STANDARDS[:19].sum() <= NEW, report.to_dict()["changes"]
    assert (changes["fail_to_pass"], changes["pass_to_fail"]) == ((now & ~was).sum(), (was & ~now).sum())
    assert changes["made"] == [{"item": "Q20", "kind": "voided", "detail": "", "reason": "Two answers hold"}]
    assert changes["before"]["reliability"] == pytest.approx(al.cronbach_alpha(VALUES))
    assert changes["after"]["pass_mark"] == pytest.approx(STANDARDS[:19].sum())
    crossed = report.document.tables["crossed"].columns[0].values
    assert crossed == [BEFORE.cases[i] for i in np.flatnonzero(was != now)] != []
    assert "Invented" not in report.to_text()


def test_grades_that_moved_are_counted_and_boundaries_in_marks_are_queried():
    report = report_of(AFTER, grades="U=0,C=8,B=14")
    assert report.changes.grades_down == (np.digitize(NEW, [8, 14]) < np.digitize(OLD, [8, 14])).sum()
    assert "out of 19" in said(report, "boundaries-kept")


@pytest.mark.parametrize(("mark", "warned"), [("10", True), ("50%", False), ("standards", False)])
def test_only_a_pass_mark_in_marks_is_doubted_when_the_total_changes(mark, warned):
    codes = [finding.code for finding in report_of(AFTER, pass_mark=mark).findings]
    assert ("boundaries-kept" in codes) == warned


def test_an_earlier_pass_mark_is_used_for_before():
    scores = replace(AFTER, before=replace(BEFORE, pass_mark="11"))
    assert report_of(scores, pass_mark="10").changes.before.passed == (OLD >= 11).sum()


def test_the_board_gets_what_it_signs_and_no_name():
    report = report_of(AFTER, pass_mark="standards")
    page, figures = html.board([report.document]), report.pass_mark
    for text in (
        "Two answers hold",
        "9.98 out of 19",
        f"{report.sem:.1f} marks",
        "Signed",
    ):
        assert text in page
    assert f"{figures.borderline}, with over" in page
    assert "Invented" not in page


def test_a_doubted_key_says_how_many_passes_it_would_change_also_before_printing():
    scores = miskeyed(VALUES)
    report, was, now = report_of(scores, pass_mark="10"), scores.values.sum(axis=1) >= 10, OLD >= 10
    up, down = (now & ~was).sum() or "none", (was & ~now).sum() or "none"
    words = f"{up} would go from fail to pass, and {down} from pass to fail"
    assert words in said(report, "wrong-key")
    assert words in html.slips([report.document]).partition("<article")[0]
    assert "Still open: Check the key" in html.board([report.document])


@pytest.mark.parametrize(("total", "shown", "lowest"), [(10.287, "10.29", "11"), (10.004, "10.01", "11")])
def test_the_pass_mark_is_shown_one_way_and_never_as_a_mark_that_fails(total, shown, lowest):
    report = report_of(replace(AFTER, standards=np.full(19, total / 19)), pass_mark="standards")
    page = html.board([report.document])
    assert page.count(f">{shown}") == 2
    assert f'Lowest mark that passes</td><td class="text">{lowest}<' in page
    assert f"{shown} out of 19" in said(report, "pass-mark")
    assert f"The lowest mark that passes is {lowest}." in said(report, "pass-mark")
    needed = report.document.tables["borderline"].columns[2]
    assert set(map(needed.shown, needed.cells())) == {shown}


def test_a_pass_mark_that_can_be_earned_needs_no_second_figure():
    assert "lowest mark" not in said(report_of(BEFORE, pass_mark="50%"), "pass-mark")


@pytest.mark.parametrize(("mark", "has_standards"), [("standards", True), ("10", False)])
def test_a_credited_item_is_counted_and_keeps_its_standard(mark, has_standards):
    values, changes = np.column_stack([VALUES[:, :19], np.ones(120)]), (Change("Q20", "credited"),)
    scores = replace(BEFORE, values=values, credited=frozenset({"Q20"}), before=BEFORE, changes=changes)
    document = report_of(scores, pass_mark=mark).document
    assert document.size == "120 students, 20 items (1 takes no part in the reliability)"
    assert ("keeps its standard" in html.board([document])) == has_standards


def test_a_bonus_is_counted_and_an_item_that_nobody_was_given_is_not():
    values = np.column_stack([VALUES, np.full(120, np.nan)])
    size = report_of(scores_of(values, maxima=np.r_[0, 0, np.ones(19)])).document.size
    assert size == "120 students, 20 items (2 take no part in the reliability)"
