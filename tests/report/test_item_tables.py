from dataclasses import replace

import numpy as np
import pytest

import alphasheet as al
from alphasheet.reading.scores import Scores
from benchmarks.advice import letters, marked
from benchmarks.simulate import Bank, in_ring, ratings, with_blanks
from tests.tables import table


def report(data):
    return al.analyze(data, n_resamples=20)


def columns(found, key):
    return {column.heading: list(column.cells()) for column in found.document.tables[key].columns}


def test_right_wrong_and_blank_add_up_over_those_who_were_given_the_item():
    values = table("2 2 1 0 . .", "1 1 0 1 0 0", "1 1 1 0 0 1")
    skipped = np.zeros(values.shape, bool)
    skipped[4, 0] = True
    item = report(Scores(values, tuple("abc"), "uvwxyz", skipped=skipped)).items[0]
    assert (item.right, item.partly_right, item.wrong, item.blank) == pytest.approx((0.4, 0.2, 0.2, 0.2))


def test_upper_and_lower_are_the_outer_27_percent_by_total():
    x = Bank.of("continuous", 8).scores(100, np.random.default_rng(0)).clip(-2, 2) + 2
    order, item = x.sum(axis=1).argsort(), report(x).items[2]
    expected = np.array([x[order[-27:], 2].mean(), x[order[:27], 2].mean()]) / x[:, 2].max()
    assert (item.upper, item.lower, item.discrimination) == pytest.approx(
        (*expected, expected[0] - expected[1])
    )


def test_with_negative_marking_difficulty_is_still_the_share_right():
    x = Bank.of("right/wrong", 8).scores(40, np.random.default_rng(0))
    assert al.item_analysis(np.where(x, 1, -0.25))["difficulty"].tolist() == pytest.approx(x.mean(axis=0))


def test_options_go_across_the_row_with_the_key_and_the_suspect_marked():
    chosen = letters(120, 10, np.random.default_rng(0), "key")
    found = report(marked(chosen, wrong_key=True))
    assert columns(found, "options")["C"] == pytest.approx((chosen == 2).mean(axis=0))
    marks = found.document.tables["options"].highlights
    assert (marks[0, "option_1"], marks[0, "option_2"], marks[1, "option_1"]) == ("flagged", "key", "key")
    option = found.options[4]
    others = np.delete(marked(chosen, wrong_key=True).values, 1, axis=1)
    assert (option.item, option.strength) == ("Q2", pytest.approx(others[chosen[:, 1] == 0].mean()))


def test_answers_in_words_show_the_key_and_its_rival():
    scores = marked(letters(120, 10, np.random.default_rng(0), "key"), wrong_key=True)
    words = tuple(f"The answer is {word}" for word in ("one", "two", "three", "four"))
    shown = columns(report(replace(scores, responses=replace(scores.responses, options=words))), "options")
    assert (shown["Key"][0], shown["Other answer"][0]) == (words[1], words[0])


def test_two_options_that_earn_the_point_are_both_keys():
    chosen = letters(60, 10, np.random.default_rng(0))
    scores = marked(chosen, wrong_key=True)
    scores.values[:, 0] = chosen[:, 0] < 2
    assert [option.is_key for option in report(scores).options[:4]] == [True, True, False, False]


def test_the_key_is_chosen_more_as_ability_rises():
    document = report(marked(letters(600, 10, np.random.default_rng(0)))).document
    charts = {chart.key: chart for section in document.sections for chart in section.page_charts()}
    key, *others = charts["options-3"].series
    assert key.highlight == "key"
    assert np.all(np.diff(key.y) > 0)
    assert sum(each.y for each in (key, *others)) == pytest.approx([1, 1, 1])


def test_the_item_chart_labels_only_a_few_flagged_items():
    x = Bank.of("right/wrong", 40).scores(400, np.random.default_rng(0))
    x[:, :9] = 1 - x[:, :9]
    suspects, sound = report(x).document.charts["items"].series
    assert (len(suspects.x), sum(map(bool, suspects.labels)), sound.labels) == (9, 6, ())


@pytest.mark.parametrize(
    ("n", "k", "present"), [(30, 20, 0.95), (1000, 5, 0.8), (138, 33, 0.98), (200, 40, 0.2)]
)
def test_scattered_blanks_make_no_booklets(n, k, present):
    found = report(ratings(n, k, present))
    assert (found.design.booklets, "booklets" in found.document.tables) == ((), False)


def test_booklets_are_found_among_a_few_scattered_blanks():
    x = with_blanks(in_ring(ratings(200, 20), 5), 0.98, np.random.default_rng(0))
    assert [len(booklet.items) for booklet in report(x).design.booklets] == [8] * 5


def test_the_correlations_are_a_table_and_in_blocks_when_many():
    x = ratings(50, 4)
    assert columns(report(x), "correlations")["1"][1:] == pytest.approx(np.corrcoef(x.T)[0, 1:])
    x = ratings(50, 50)
    assert columns(report(x), "correlations")["1"][1] == pytest.approx(np.corrcoef(x.T)[:2, 2:4].mean())


def test_shares_of_variance_are_never_negative_and_add_up_to_one():
    shares = np.array(report(ratings(60, 30, 0.2)).scree)
    assert (shares.min(), shares.sum()) == (0, pytest.approx(1))


def test_versions_that_shuffle_the_options_each_get_their_shares(tmp_path):
    rng, keys = np.random.default_rng(0), {"A": "ABCDAB", "B": "CDABCC"}
    knows = rng.random((60, 6)) < rng.uniform(0.3, 0.9, (60, 1))
    versions = ["A", "B"] * 30
    answers = [
        np.where(row, list(keys[v]), rng.choice(list("ABCD"), 6))
        for row, v in zip(knows, versions, strict=True)
    ]
    lines = ["Name,Version,Q1,Q2,Q3,Q4,Q5,Q6", *(f"Key {v},,{','.join(key)}" for v, key in keys.items())]
    lines.append("Order B,,6,5,4,3,2,1")
    lines += (f"Pupil {i},{v},{','.join(answers[i])}" for i, v in enumerate(versions))
    (tmp_path / "quiz.csv").write_text("\n".join(lines), encoding="utf-8")
    table = al.analyze(al.read(tmp_path / "quiz.csv", yes=True)).document.tables["options"]
    shares = {name: row for name, *row in table.rows()}
    for name, first, column in (("Q1, version A", 0, 0), ("Q1, version B", 1, 5)):
        chosen = np.array(answers)[first::2, column]
        assert shares[name] == pytest.approx([np.mean(chosen == letter) for letter in "ABCD"])
    assert (table.highlights[0, "option_1"], table.highlights[1, "option_3"]) == ("key", "key")
