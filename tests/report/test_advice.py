from dataclasses import replace

import numpy as np
import pytest

import alphasheet as al
from alphasheet.findings import Remedy, Severity
from alphasheet.reading.scores import Responses, Scores
from alphasheet.report import build
from alphasheet.report.analysis import Analysis
from alphasheet.report.figures.flags import Flag
from alphasheet.report.render.html import page
from benchmarks.advice import DESIGNS, letters, marked, study
from benchmarks.simulate import Bank, ratings, with_blanks
from tests.report.invented import miskeyed, report_of, scores_of
from tests.tables import said


def report(data):
    return al.analyze(data, n_resamples=50)


def codes(found):
    return [finding.code for finding in found.document.summary]


def finding(found, code):
    return next(each for each in found.findings if each.code == code)


def right_wrong(n, k, loading=0.6):
    return Bank.of("right/wrong", k, loading).scores(n, np.random.default_rng(1))


@pytest.mark.parametrize("design", ["25 × 20", "60 × 20", "130 × 50, 10 drawn"])
def test_few_sound_tests_get_a_flag(design):
    assert study(*DESIGNS[design], runs=40)[:2].max() <= 0.25


def test_a_wrong_key_is_nearly_always_found_in_a_class_of_sixty():
    assert study(*DESIGNS["60 × 20"], runs=40)[2] >= 0.9


def test_a_sound_test_has_nothing_to_fix_and_nothing_to_drop():
    found = report(right_wrong(150, 20))
    assert "nothing-to-fix" in codes(found)
    assert (found.drops, [item.name for item in found.items if item.suspect]) == ((), [])


def test_a_small_class_is_told_that_it_cannot_tell():
    assert "too few to tell" in finding(report(right_wrong(18, 20)), "too-few-to-tell").text


def test_a_test_that_is_weak_throughout_is_not_called_sound():
    assert "all-weak" in codes(report(right_wrong(500, 10, 0.25)))


def test_a_wrong_key_comes_first_with_the_right_one_and_the_scores_that_change():
    chosen = letters(120, 15, np.random.default_rng(0), "key")
    found = report(marked(chosen, wrong_key=True))
    first, up, down = found.document.summary[0], np.sum(chosen[:, 0] == 0), np.sum(chosen[:, 0] == 1)
    assert (first.code, first.severity, first.items) == ("wrong-key", Severity.FAULT, ("Q1",))
    assert first.remedies == (
        Remedy("If that is right", "key", ("Q1=A",)),
        Remedy("To accept both answers", "key", ("Q1=B/A",)),
    )
    assert f"{up + down} scores ({up} up, {down} down)" in first.text
    assert found.items[0].flag == "Check the key: stronger students chose A"
    assert found.document.tables["rekeyed"].columns[1].cells() == (chosen == 0).sum(axis=1).tolist()
    assert "Q1" not in [drop.item for drop in found.drops]


def test_a_key_that_nobody_chose_is_found():
    chosen = letters(25, 15, np.random.default_rng(0))
    chosen[:, 0] = 0
    scores = marked(chosen, wrong_key=True)
    assert "25 scores (25 up, 0 down)" in finding(report(scores), "wrong-key").text
    assert finding(report(replace(scores, responses=None)), "nobody-right").items == ("Q1",)


def test_a_hard_item_with_a_popular_trap_keeps_its_key():
    chosen = letters(200, 15, np.random.default_rng(0))
    totals = (chosen[:, 1:] == 0).sum(axis=1)
    chosen[:, 0] = np.where(totals >= np.quantile(totals, 0.85), 0, 1)
    assert report(marked(chosen)).items[0].code is None


@pytest.mark.parametrize("penalty", [0, -0.25])
def test_a_right_wrong_item_is_never_to_be_reversed(penalty):
    x = right_wrong(100, 12)
    x[:, 3] = 1 - x[:, 3]
    against = finding(report(np.where(x, 1, penalty)), "against")
    assert (against.items, [each.setting for each in against.remedies]) == (("Item 4",), ["exclude"])


def test_a_very_easy_item_is_called_that_and_not_weak():
    x = right_wrong(200, 12)
    x[:, 0] = 1
    x[np.argsort(x.sum(axis=1))[-3:], 0] = 0
    found = report(x)
    assert (found.items[0].code, found.drops) == (Flag.VERY_EASY, ())
    assert "nothing-to-fix" in codes(found)


def test_reversed_wording_is_judged_within_its_scale():
    x = np.hstack([ratings(300, 5), ratings(301, 5)[:300]])
    x[:, [1, 7, 8]] = 6 - x[:, [1, 7, 8]]
    names = (*(f"A{j}" for j in range(5)), *(f"B{j}" for j in range(5)))
    scores = Scores(x, names, [""] * 300, kind="questionnaire", scales={"A": names[:5], "B": names[5:]})
    found = report(scores)
    assert (found.against, found.drops) == (("A1", "B2", "B3"), ())
    rest = x[:, 2] + x[:, 3] + x[:, 4] + 6 - x[:, 1]
    assert found.items[0].item_rest == pytest.approx(np.corrcoef(x[:, 0], rest)[0, 1])
    assert found.items[1].item_rest < 0
    assert "difficulty" not in [column.key for column in found.document.tables["items"].columns]


def test_a_class_takes_its_advice_from_the_pool():
    chosen = letters(150, 15, np.random.default_rng(0), "key")
    own = Analysis(marked(chosen[:8], wrong_key=True))
    own = replace(own, pool=Analysis(marked(chosen, wrong_key=True)))
    text = finding(build.report(own), "wrong-key").text
    assert "all 150 students" in text
    assert f"change {np.sum(chosen[:8, 0] < 2)} scores" in text


def test_a_barely_answered_item_is_named_and_not_judged():
    x = ratings(30, 10)
    extra = np.full(30, np.nan)
    extra[[x.sum(axis=1).argmax(), x.sum(axis=1).argmin()]] = 1, 5
    found = report(np.column_stack([x, extra]))
    assert (finding(found, "barely-answered").items, found.against) == (("Item 11",), ())


@pytest.mark.parametrize("slip", [55, -50])
def test_a_mistyped_score_is_pointed_out(slip):
    x = ratings(30, 10)
    x[4, 2] = slip
    assert f"Check the score {slip} in Item 3" in report(x).summary[0]


@pytest.mark.parametrize("typed", [11, 99])
@pytest.mark.parametrize("others", [None, 0, 1])
def test_a_wild_score_among_0_and_1_is_said_first_and_its_row_is_not_shared(typed, others):
    x = right_wrong(30, 12)
    if others is not None:
        x[:, 2] = others
    x[x.sum(axis=1).argsort()[0], 2] = typed
    found = report_of(scores_of(x, file="quiz.csv", places=range(1, 31)))
    assert found.summary[0].startswith(f"Check the score {typed} in Q3, far from")
    row = f"row {x[:, 2].argmax() + 2}"
    assert f"{typed} in Q3 ({row})" in finding(found, "outlier-rows").text
    assert (row in found.to_html(students=True), row in found.to_html()) == (True, False)
    assert not set(codes(found)) & {
        "nothing-to-fix",
        "too-few-to-tell",
        "very-hard",
        "reversed-wording",
        "against",
    }


def test_full_marks_on_a_long_question_are_not_wild():
    x = right_wrong(30, 12)
    x[:, 0] *= 10
    x[4, 2] = 6
    assert "wild-score" not in codes(report_of(scores_of(x, maxima=np.r_[np.nan, 1, 6, np.ones(9)])))


def test_a_low_mark_and_a_stated_bonus_are_not_wild():
    x = right_wrong(30, 12)
    x[:, 0], x[:, 1], x[:, 2] = 18 + np.arange(30) % 3, 10, 0
    x[4, :3] = 5
    assert "wild-score" not in codes(report_of(scores_of(x, maxima=np.r_[np.nan, np.nan, 0, np.ones(9)])))


@pytest.mark.parametrize("low", [0, 8])
@pytest.mark.parametrize("rank", [0, 15, 29])
def test_one_very_low_mark_is_pointed_out_and_its_item_is_not_blamed(low, rank):
    x = ratings(30, 10) + 80.0
    x[x.sum(axis=1).argsort()[rank], 2] = low
    found = report_of(scores_of(x))
    assert finding(found, "low-score").text.startswith(f"Check the score {low} in Q3, far below")
    assert not set(codes(found)) & {"wild-score", "reversed-wording", "against", "review-items"}


def test_many_zeros_are_how_an_item_is_marked_and_do_not_excuse_it():
    x = ratings(60, 10) + 16.0
    x[x.sum(axis=1).argsort()[-24:], 2] = 0
    found = report_of(scores_of(x))
    assert ("low-score" in codes(found), found.against) == (False, ("Q3",))


def test_a_blank_that_counts_as_zero_is_no_low_score():
    x = ratings(30, 10) + 80.0
    x[4, 2] = np.nan
    assert "low-score" not in codes(al.analyze(x, n_resamples=20, blanks="zero"))


def test_a_wild_score_on_a_reversed_item_is_named_as_it_was_typed():
    x = ratings(30, 10)
    x[:, 2] = 6 - x[:, 2]
    x[4, 2] = 44
    found = al.analyze(x, ["Item 3"], n_resamples=20)
    assert found.summary[0].startswith("Check the score 44 in Item 3, far from")


def test_every_wild_score_is_named():
    x = right_wrong(30, 12)
    x[4, 2], x[9, 5] = 11, 12
    assert report_of(scores_of(x)).summary[0].startswith("Check the scores 11 in Q3 and 12 in Q6,")


def test_a_total_among_the_items_is_a_fault_and_not_nothing_to_fix():
    x = right_wrong(150, 20)
    found = report(np.column_stack([x, x.sum(axis=1)]))
    assert "Item 21 is the sum" in found.summary[0]
    assert "As the scores stand" in found.summary[1]
    assert "nothing-to-fix" not in codes(found)


def test_a_zero_among_high_marks_is_no_slip():
    x = ratings(30, 10) + 90
    x[4, 2] = 0
    assert "wild-score" not in codes(report(x))


@pytest.mark.parametrize("seed", range(60))
def test_any_small_table_of_letters_gives_advice_and_charts(seed):
    rng = np.random.default_rng(seed)
    chosen = rng.integers(0, rng.integers(2, 5), (rng.integers(3, 15), rng.integers(2, 7)))
    scores = marked(chosen, True, lambda x: with_blanks(x, rng.choice([0.5, 1]), rng))
    if seed % 2:
        scores = replace(scores, skipped=np.isnan(scores.values) & (rng.random(chosen.shape) < 0.5))
    try:
        found = report(scores)
    except al.AlphasheetError as error:
        assert "two" in str(error) or "no scores" in str(error)
        return
    assert "nan" not in page([found.document], "command").lower().split()
    assert {drop.item for drop in found.drops} <= {item.name for item in found.items if item.suspect}
    for item in found.items:
        shares = item.right + item.partly_right + item.wrong + item.blank
        assert np.isnan(shares) or shares == pytest.approx(1)


def test_a_long_question_is_named_so_that_it_can_be_told_from_the_others():
    x = right_wrong(100, 12)
    x[:, 3] = 1 - x[:, 3]
    names = tuple(
        f"Which test is the right one for scenario {j} in the lecture on sampling?" for j in range(12)
    )
    assert "for scenario 3 in" in finding(report(Scores(x, names, [""] * 100)), "against").text


def test_a_wrong_key_is_no_longer_questioned_once_its_question_is_worth_0():
    rng = np.random.default_rng(5)
    right = 1.5 * rng.normal(size=(70, 1)) + rng.normal(size=(70, 8)) > 0
    letters = np.where(right, "A", rng.choice(list("BCD"), right.shape)).tolist()
    rows = [["Name", *(f"Q{j}" for j in range(1, 9))], ["Key", *"BAAAAAAA"]]
    rows += [[f"Pupil {i}x", *own] for i, own in enumerate(letters)]
    for worth, is_questioned in ((1, True), (0, False)):
        report = al.analyze([*rows[:2], ["Maximum", worth, *[1] * 7], *rows[2:]], n_resamples=50)
        assert any(finding.code == "wrong-key" for finding in report.findings) == is_questioned


def test_a_credited_item_and_one_worth_nothing_get_no_advice():
    scores = miskeyed(Bank.of("right/wrong", 12).scores(200, np.random.default_rng(0)))
    assert "wrong-key" in {each.code for each in report_of(scores).findings}
    scores.values[:, :2] = 1, 0
    report = report_of(replace(scores, credited=frozenset({"Q1"}), maxima=np.r_[1, 0, np.ones(10)]))
    assert [item.flag for item in report.items[:2]] == ["", "Left out: worth no marks"]
    assert "Check" not in report.to_text().partition("Figures")[0]
    assert not [each for each in report.findings if "Q1" in each.items]


def test_without_a_key_there_is_none_to_check():
    values = Bank.of("right/wrong", 12).scores(200, np.random.default_rng(0))
    values[:, 0] = 1 - values[:, 0]
    assert said(report_of(scores_of(values)), "against").startswith("Check the marking of Q1")


def test_the_key_is_to_be_checked_where_each_version_has_its_own():
    rng = np.random.default_rng(0)
    values = (rng.normal(size=(300, 1)) + rng.normal(size=(300, 10)) > 0).astype(float)
    values[:, 0] = 1 - values[:, 0]
    responses = Responses(tuple("AB"), values.astype(int), key=np.full(10, -1))
    assert said(report_of(scores_of(values, responses=responses)), "against").startswith(
        "Check the key of Q1"
    )
