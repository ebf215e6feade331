from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import alphasheet as al
from alphasheet.formulas.table import evaluate
from alphasheet.reading.ranges import as_scores
from alphasheet.reading.scores import Background
from benchmarks import r_values
from benchmarks.simulate import Bank, drawn, questionnaire, two_terms
from tests.tables import said

CLASSES = np.repeat(["9A", "9B", "9C", "9D"], 30)


def year():
    rng = np.random.default_rng(0)
    return Bank.of("right/wrong", 20).answers(rng.normal(-1.5 * (CLASSES == "9C")), rng)


def with_column(scores, name, role, labels):
    return replace(as_scores(scores), background=(Background(name, role, list(labels)),))


def test_a_column_of_classes_is_used_unasked_and_the_weak_class_is_named():
    report = al.analyze(with_column(year(), "Class", "group", CLASSES), n_resamples=20)
    totals = year().sum(axis=1)
    behind = totals[CLASSES != "9C"].mean() - totals[CLASSES == "9C"].mean()
    assert f"9C is {behind:.1f} marks behind the others" in said(report, "groups")
    found = report.to_dict()["comparison"]
    assert [(g["name"], g["n"], g["flag"]) for g in found["groups"]][1:3] == [
        ("9B", 30, ""),
        ("9C", 30, "lower"),
    ]
    assert_allclose([g["mean"] for g in found["groups"]], totals.reshape(4, 30).mean(axis=1))
    assert [item["flag"] for item in found["items"]] == [""] * 20
    assert "9C" in report.document.charts["groups"].series[0].x


def test_nothing_is_compared_without_groups_or_when_told_not_to():
    assert al.analyze(with_column(year(), "Gender", "other", CLASSES), n_resamples=20).comparison is None
    classes = with_column(year(), "Class", "group", CLASSES)
    assert al.analyze(classes, by="none", n_resamples=20).comparison is None


def test_every_way_of_giving_the_groups_gives_the_same_means():
    frame = pd.DataFrame(year(), columns=[f"Q{j}" for j in range(20)])
    whole = frame.copy()
    whole.insert(7, "Set", [{"9A": 1, "9B": 2, "9C": 3, "9D": 10}[each] for each in CLASSES])
    rows = [list(whole), *whole.to_numpy().tolist()]
    untidy = [name.lower() + " " * (i % 2) if i % 3 else name for i, name in enumerate(CLASSES)]
    ways = [
        (frame, untidy),
        (whole, "set"),
        (rows, "Set"),
        (whole.set_index("Set"), "Set"),
        (as_scores(whole), "Set"),
    ]
    ways += [(frame, whole["Set"][::-1]), (whole.sample(frac=1, random_state=0), "Set")]
    expected = year().sum(axis=1).reshape(4, 30).mean(axis=1)
    for data, by in ways:
        assert_allclose([g.mean for g in al.analyze(data, by=by, n_resamples=20).comparison.groups], expected)
    scores, labels = [list(frame), *year().tolist()], [[name] for name in CLASSES]
    for arguments in (
        [rows, "Set"],
        [scores, labels],
        [scores, [["Set"], *labels]],
        [scores[1:], [["Set"], *labels]],
    ):
        assert_allclose([row[2] for row in evaluate("COMPARE_GROUPS", arguments)[1:5]], expected)


@pytest.mark.parametrize(
    ("by", "words"),
    [
        ("Colour", "no column here"),
        (["a", "b"], "2 labels"),
        (range(120), "of their own"),
        (3, "a label for each"),
    ],
)
def test_groups_that_cannot_be_used_are_refused(by, words):
    with pytest.raises(al.AlphasheetError, match=words):
        al.analyze(year(), by=by, n_resamples=20)


@pytest.mark.parametrize("marks", ["Y", "KE"])
def test_those_whom_a_column_marks_are_compared_with_the_rest(marks):
    labels = np.array([*marks, "", "", ""] * 30)[:120]
    groups = al.analyze(year(), by=labels, n_resamples=20).comparison.groups
    totals = year().sum(axis=1)
    expected = {each or "(blank)": totals[labels == each].mean() for each in (*marks, "")}
    assert {group.name: group.mean for group in groups} == pytest.approx(expected)


def test_a_column_without_two_groups_is_said_in_the_summary_and_changes_nothing_else():
    frame = pd.DataFrame(year()).add_prefix("Q").assign(Class=CLASSES, PP="Y")
    asked, plain = (al.analyze(frame, by=by, n_resamples=20).summary for by in ("PP", None))
    assert sorted(asked) == sorted([*plain, '"PP" gives no two groups to compare.'])


@pytest.mark.parametrize(("n_marked", "is_shown"), [(31, False), (56, False), (30, True), (45, True)])
def test_groups_are_not_shown_beside_classes_that_they_differ_from_by_a_few(n_marked, is_shown):
    """Of classes of 30. Their figures by topic, less the group's, would be those of the few."""
    marked = np.where(np.arange(120) < n_marked, "Y", "")
    frame = pd.DataFrame(year()).add_prefix("Q").assign(Class=CLASSES, PP=marked)
    report = al.analyze(frame, by="PP", topics={"A": ["Q0:Q9"], "B": ["Q10:Q19"]}, n_resamples=20)
    assert ("groups" in report.document.tables) == is_shown
    assert report.comparison.groups[0].n == n_marked


@pytest.mark.parametrize(("n_across", "is_shown"), [(0, True), (1, False), (4, False), (5, True)])
def test_groups_are_not_shown_if_two_of_them_are_two_classes_but_for_a_few(n_across, is_shown):
    sets = np.repeat(["S1", "S2", "S3", "S4"], 30)
    for first, second in ((0, 30), (60, 90)):  # each pair of classes swaps three students
        sets[first : first + 3], sets[second : second + 3] = sets[second + 5], sets[first + 5]
    sets[70 : 70 + n_across] = "S1"
    frame = pd.DataFrame(year()).add_prefix("Q").assign(Class=CLASSES, Set=sets)
    report = al.analyze(frame, by="Set", topics={"A": ["Q0:Q9"], "B": ["Q10:Q19"]}, n_resamples=20)
    assert ("groups" in report.document.tables) == is_shown


def test_students_without_a_group_are_left_out_and_counted():
    report = al.analyze(year(), by=[None, np.nan, "", *CLASSES[3:]], n_resamples=20)
    assert (report.n_cases, report.comparison.groups[0].n) == (120, 27)
    assert "3 students" in said(report, "no-group")


@pytest.mark.parametrize("length", [16, 10])
def test_an_unfair_item_is_found_with_or_without_gaps(length):
    rng, groups = np.random.default_rng(3), np.repeat(["Home", "Abroad"], 400)
    abilities, bank = rng.normal(0.4 * (groups == "Abroad")), Bank.of("right/wrong", 16)
    scores = bank.answers(abilities, rng)
    scores[400:, 4] = bank.answers(abilities[400:] - 1.3, rng)[:, 4]
    report = al.analyze(drawn(scores, length, rng), by=groups, n_resamples=20)
    assert [(i.name, i.flag) for i in report.comparison.items if i.flag] == [("Item 5", "Harder for Abroad")]
    assert "Item 5 is harder for Abroad" in said(report, "unfair-items")


def test_one_very_unfair_item_in_a_short_test_gets_no_others_flagged():
    table = r_values.two_groups()
    items = al.analyze(table[:, 1:], by=table[:, 0], n_resamples=20).comparison.items
    assert [(item.name, item.ets_class) for item in items if item.flag] == [("Item 3", "C")]


def test_two_terms_show_growth_and_are_not_called_adaptive():
    rng, terms = np.random.default_rng(4), np.repeat(["Spring", "Autumn"], 80)
    abilities = np.tile(rng.normal(size=80), 2) + 0.8 * (terms == "Autumn")
    whole = Bank.of("right/wrong", 30).answers(abilities, rng)
    report = al.analyze(
        pd.DataFrame(two_terms(whole), [f"Pupil {i}" for i in range(80)] * 2), by=terms, n_resamples=20
    )
    (gap,) = report.comparison.gaps
    assert gap.low < (whole[80:].sum() - whole[:80].sum()) / 80 < gap.high
    assert "From Spring to Autumn the mean rose" in said(report, "growth")
    assert "the 10 that were shared" in said(report, "growth")
    assert "adaptive" not in report.to_text()
    assert report.luck is None


def test_a_harder_version_is_told_from_weaker_students():
    def versions(harder, weaker):
        rng, labels = np.random.default_rng(5), np.repeat(["A", "B"], 300)
        bank = Bank("right/wrong", np.full(30, 0.6), np.repeat([0, 0, harder], 10))
        scores = two_terms(bank.answers(rng.normal(-weaker * (labels == "B")), rng))
        return al.analyze(with_column(scores, "Version", "version", labels), n_resamples=20)

    harder = versions(0.525, 0)  # 30% right in place of 50%, on ten items
    assert harder.comparison.easier[0].low < -2 < harder.comparison.easier[0].high
    assert "The version mattered: Version B was" in said(harder, "version-gap")
    assert "no clear difference" in said(versions(0, 0.6), "version-gap")


@pytest.mark.parametrize(("spread", "mattered"), [(1.5, True), (0, False)])
def test_the_luck_of_the_draw_is_given_in_marks(spread, mattered):
    rng, bank = (
        np.random.default_rng(6),
        Bank("right/wrong", np.full(40, 0.6), np.linspace(-spread, spread, 40)),
    )
    scores = drawn(bank.scores(400, rng), 12, rng)
    true = ~np.isnan(scores) @ (bank.scores(20_000, rng).mean(axis=0) - 0.5)
    luck = al.analyze(scores, n_resamples=20).luck
    assert (luck.mattered, luck.typical) == (mattered, pytest.approx(true.std(), abs=0.15))


def test_groups_that_share_no_item_are_compared_with_a_warning():
    scores = year()
    scores[:60, :10] = scores[60:, 10:] = np.nan
    report = al.analyze(scores, by=np.repeat(["Mon", "Tue"], 60), n_resamples=20)
    assert "Too little links them" in said(report, "groups")


def test_a_questionnaires_groups_are_compared_scale_by_scale():
    rng, groups = np.random.default_rng(7), np.repeat(["Young", "Old"], 150)
    scores = questionnaire(300, 2, 5, 0.1, rng)
    scores[150:, ::2] = np.minimum(scores[150:, ::2] + (rng.random((150, 5)) < 0.7), 5)
    report = al.analyze(replace(as_scores(scores), kind="questionnaire"), by=groups, n_resamples=20)
    first, second = report.comparison.scales
    assert first.groups[1].mean == pytest.approx(scores[150:, ::2].mean())
    assert (first.gaps[0].beyond_chance, second.gaps[0].beyond_chance) == (True, False)


def test_versions_are_compared_on_penalties_as_on_marks():
    marks, versions = two_terms(year()), np.repeat(["A", "B"], 60)
    gaps = (
        al.analyze(with_column(scores, "Version", "version", versions)).comparison.easier[0].size
        for scores in (marks, marks - 1)
    )
    assert next(gaps) == pytest.approx(next(gaps), abs=0.05)


def test_a_questionnaires_groups_that_had_other_items_are_compared_in_mean_answers():
    rng = np.random.default_rng(0)
    answers = 1.0 + rng.binomial(4, 1 / (1 + np.exp(-rng.normal(size=(120, 1)))), (120, 10))
    in_full = answers.reshape(2, -1).mean(axis=1)
    answers[:60, :2] = answers[60:, -2:] = np.nan
    scores = replace(
        with_column(answers, "Site", "group", np.repeat(["North", "South"], 60)), unexplained=None
    )
    found = al.analyze(replace(scores, kind="questionnaire"), n_resamples=20).comparison
    assert found.basis == "common scale"
    assert_allclose([group.mean for group in found.groups], in_full, atol=0.1)
