import json

import numpy as np
import pytest

import alphasheet as al
from alphasheet.reading.scores import Scores
from alphasheet.report.render.text import render
from benchmarks.simulate import Bank, in_ring, with_blanks
from tests.tables import A, B, C, invented, table


def said(report):
    return " ".join([*report.summary, *report.notes])


def test_a_constant_item_is_named_listed_and_left_out_of_k():
    report = al.analyze(table(A, B, "3 3 3 3 3"))
    assert (report.n_items, len(report.items), report.items[2].used) == (2, 3, False)
    assert "Item 3. Left out: everyone scored the same" in said(report)
    assert report.students.score.tolist() == [6, 6, 10, 10, 13]


def test_unused_and_unseen_pairs_are_counted():
    thin = al.analyze(table("2 2 2 1 4 5", "1 3 4 1 4 5", "2 3 5 . . ."))
    assert (thin.n_items, thin.design.n_pairs_used, thin.design.n_pairs_unseen) == (3, 2, 0)
    unseen = al.analyze(table("1 2 3 4 1 2 3 4", "1 3 2 4 . . . .", ". . . . 2 1 4 3"))
    assert "2 of 3 pairs of items have a correlation (1 never seen together)" in said(unseen)
    assert [(b.n_cases, b.items) for b in unseen.design.booklets] == [
        (4, ("Item 1", "Item 2")),
        (4, ("Item 1", "Item 3")),
    ]


def test_a_negative_alpha_names_its_cause_and_flips_nothing():
    report = al.analyze(table(A, B, "5 3 4 1 2"))
    assert report.reliability.estimate == pytest.approx(-0.375)
    assert "Check the scoring of Item 3" in report.summary[0]


@pytest.mark.parametrize("reverse", [["Item 3"], "item 3", [3], " ITEM 3, "])
def test_every_figure_follows_a_reversed_item(reverse):
    report, by_hand = al.analyze(table(A, B, "5 5 4 2 2"), reverse), al.analyze(table(A, B, "1 1 2 4 4"))
    assert report.mean_total == pytest.approx(8.4)
    ours, theirs = report.to_dict(), by_hand.to_dict()
    assert ours["notes"].pop(len(theirs["notes"])).endswith("Item 3 (on 1 to 5).")
    theirs["items"][2]["reversed"] = True
    assert ours.pop("scales")[0]["scores"] == theirs.pop("scales")[0]["scores"]
    codes = {f["code"] for f in theirs.pop("findings")}
    assert {f["code"] for f in ours.pop("findings")} == {"reversed", *codes}
    assert ours == theirs


def test_points_are_reversed_on_the_items_own_scale():
    report = al.analyze(table("0 20 50 70 100", "10 0 60 90 80", "1 1 0 1 0"), reverse=[3])
    assert report.items[2].mean == pytest.approx(0.4)


def test_ratings_from_zero_are_reversed_on_the_whole_scale():
    report = al.analyze(table("0 1 2 3 4", "1 0 3 2 4", "3 3 2 1 0"), reverse=[3])
    assert report.items[2].mean == pytest.approx(4 - 1.8)


def test_an_unknown_item_to_reverse_is_refused():
    with pytest.raises(al.AlphasheetError, match='no item "Q9"'):
        al.analyze(table(A, B), reverse=["Q9"])


def test_an_undefined_alpha_is_null_with_its_reason_and_the_rest_appears():
    plain = al.analyze(table("1 2 3 4", "4 3 2 1")).to_dict()
    assert plain["sparse_alpha"]["estimate"] is None
    assert plain["eigen_ratio"]["estimate"] == pytest.approx(1)
    assert "fixed total" in " ".join(plain["summary"])


def test_unlinked_groups_are_analysed_one_by_one():
    gap = " . . . . . "
    report = al.analyze(table(A + gap, gap + A, B + gap, gap + "1 2 3 5 4"))
    assert np.isnan(report.reliability.estimate)
    assert [group.reliability.estimate for group in report.groups] == pytest.approx([1.6 / 1.8, 1.8 / 1.9])
    assert [group.n_cases for group in report.groups] == [5, 5]
    assert [item.item_rest for item in report.items] == pytest.approx([0.8, 0.9, 0.8, 0.9])
    assert "Group 2: 5 respondents, 2 items" in repr(report)


def test_reliability_as_taken_and_its_error_of_measurement():
    x = Bank.of("rating", 20).scores(3000, np.random.default_rng(0))
    whole, ring = al.analyze(x, n_resamples=2), al.analyze(in_ring(x, 5), n_resamples=2)
    assert whole.sem == pytest.approx(x.sum(axis=1).std(ddof=1) * np.sqrt(1 - al.cronbach_alpha(x)), rel=1e-3)
    assert ring.mean_answered == 8
    assert ring.reliability_as_taken == ring.reliability.estimate
    assert ring.reliability.estimate == pytest.approx(
        al.spearman_brown(al.cronbach_alpha(x), 8 / 20), abs=0.01
    )
    assert ring.sem == pytest.approx(
        ring.students.score.std() * np.sqrt(1 - ring.reliability_as_taken), rel=0.03
    )


def test_capability_is_the_scores_along_the_first_eigenvector():
    x = invented(3)
    vector = np.abs(np.linalg.eigh(np.cov(x, rowvar=False))[1][:, -1])
    np.testing.assert_allclose(al.student_scores(x)["capability"], x @ vector)


def test_difficulty_is_the_share_of_the_stated_or_else_the_best_score():
    values = table("0 1 1 1", "0 2 4 6", "0 1 2 2")
    scores = Scores(values, ("a", "b", "c"), "wxyz", maxima=np.array([np.nan, 10, np.nan]))
    assert [item.difficulty for item in al.analyze(scores).items] == pytest.approx([0.75, 0.3, 0.625])


def test_a_total_among_the_items_is_pointed_out():
    assert "Item 4 is the sum of the other items" in said(al.analyze(table(A, B, C, "4 6 9 12 14")))


def test_the_terminal_shows_no_control_character_from_a_name():
    text = render(
        al.analyze([["a\x1b[2Jb", "c\nd"], *table(A, B).tolist()]).document,
        "command",
        full=True,
        students=True,
    )
    assert "a [2Jb" in text
    assert "\x1b" not in text


@pytest.mark.parametrize("seed", range(150))
def test_any_small_table_gives_strict_json_or_a_reason(seed):
    rng = np.random.default_rng(seed)
    shape = rng.integers(2, 12), rng.integers(2, 7)
    x = with_blanks(rng.integers(0, rng.choice([2, 3, 50]), shape) * 1.0, rng.choice([0.5, 0.8, 1]), rng)
    try:
        report = al.analyze(x, n_resamples=30)
    except al.AlphasheetError as error:
        assert "two" in str(error) or "no scores" in str(error)
        return
    assert (
        json.loads(json.dumps(report.to_dict(), allow_nan=False))["n_cases"]
        == np.isfinite(x).any(axis=1).sum()
    )
    assert not report.reliability.estimate > 1
    assert "nan" not in render(report.document, "command", full=True, students=True)
