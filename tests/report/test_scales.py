import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import alphasheet as al
from alphasheet.findings import Severity
from alphasheet.formulas.table import evaluate
from alphasheet.reading.scores import Scores, reverse_items
from benchmarks.simulate import Bank, in_ring, questionnaire, ratings, with_blanks
from tests.tables import invented

NAMES = tuple(f"{stem}{i}" for i in range(1, 6) for stem in ("Calm", "Drive", "Trust"))
STATED = {"Calmness": NAMES[0::3], "Ambition": NAMES[1::3], "Trust": NAMES[2::3]}


def scores_of(x, kind="questionnaire", scales=None, names=NAMES):
    cases = [f"Person {i}" for i in range(len(x))]
    return Scores(x, tuple(names[: x.shape[1]]), cases, kind=kind, scales=scales or {})


def three(n=300, negative=()):
    x = questionnaire(n, 3, 5, 0.3, np.random.default_rng(0))
    at = [NAMES.index(name) for name in negative]
    x[:, at] = 6 - x[:, at]
    return x


def report(scores, **options):
    return al.analyze(scores, n_resamples=50, **options)


def finding(found, code):
    return next((each for each in found.findings if each.code == code), None)


def test_each_part_has_a_verdict_and_the_whole_has_none():
    found = report(scores_of(three()))
    assert "3 different things: Calm, Drive and Trust" in found.summary[0]
    assert all(f"{each.name} ({each.reliability.estimate:.2f})" in found.summary[1] for each in found.scales)
    assert not finding(found, "reliability")
    assert found.to_dict()["dimensions"] == [list(items) for items in STATED.values()]


def test_the_figures_are_those_of_each_scales_own_columns():
    x = with_blanks(three(), 0.9, np.random.default_rng(1))
    x[0, :12:3], x[0, 12] = np.nan, 4
    found = report(scores_of(x, scales=STATED))
    own, calm = pd.DataFrame(x[:, ::3]), found.scales[0]
    means = own.mean(axis=1).where(own.count(axis=1) >= 3)
    np.testing.assert_allclose(calm.scores, means)
    assert (calm.name, calm.n) == ("Calmness", means.count())
    assert (calm.mean, calm.sd) == pytest.approx((means.mean(), means.std()))
    assert calm.alpha.estimate == pytest.approx(5 / 4 * (1 - own.var().sum() / own.cov().sum().sum()))
    assert calm.alpha.low < calm.alpha.estimate < calm.alpha.high
    assert (calm.omega.estimate, calm.ordinal_alpha) == pytest.approx(
        (al.omega(x[:, ::3]), al.ordinal_alpha(x[:, ::3]))
    )
    assert found.scale_correlations[0, 1] == pytest.approx(means.corr(pd.Series(found.scales[1].scores)))


def test_nothing_is_reversed_unasked_but_the_result_is_shown_and_the_remedy_gives_it():
    negative = ("Drive1", "Calm2", "Drive3")
    scores = scores_of(three(negative=negative))
    before = report(scores)
    (remedy,) = finding(before, "reversed-wording").remedies
    assert remedy.values == negative
    assert before.scales[1].alpha.estimate < 0
    assert before.apa is None
    after = report(scores, reverse=remedy.values)
    assert not finding(after, "reversed-wording")
    promised, got = before.document.tables["scales_if_reversed"], after.document.tables["scales"]
    assert list(promised.rows()) == [pytest.approx(row) for row in got.rows()]


def test_the_remedy_keeps_what_is_reversed_already():
    found = report(scores_of(three(negative=("Calm1", "Trust2"))), reverse=["Calm1"])
    assert finding(found, "reversed-wording").items == ("Trust2",)
    assert finding(found, "reversed-wording").remedies[0].values == ("Calm1", "Trust2")


def test_stated_scales_hold_in_a_sample_too_small_to_find_them():
    found = report(scores_of(three(20), scales=STATED))
    assert [scale.name for scale in found.scales] == list(STATED)
    assert not finding(found, "reliability")


def test_stated_scales_that_measure_one_thing_keep_the_verdict_on_the_whole():
    found = report(scores_of(ratings(300, 15), scales=STATED))
    assert finding(found, "reliability")
    assert "measure one thing" in finding(found, "scales").text


def test_stated_scales_that_are_opposites_are_not_added_up():
    x = ratings(300, 10) * ([1] * 5 + [-1] * 5) % 6
    found = report(scores_of(x, scales={"Joy": NAMES[:5], "Gloom": NAMES[5:10]}))
    assert finding(found, "dimensions")
    assert not finding(found, "reversed-wording")


def test_a_factor_of_negative_wording_is_one_scale_once_it_is_reversed():
    x = questionnaire(300, 2, 5, 0.4, np.random.default_rng(0))
    x[:, 1::2] = 6 - x[:, 1::2]
    (remedy,) = finding(report(scores_of(x)), "opposite-parts").remedies
    assert remedy.values == NAMES[1:10:2]
    after = report(scores_of(x), reverse=remedy.values)
    assert finding(after, "reliability")
    assert [len(scale.items) for scale in after.scales] == [10]


def test_the_formula_gives_the_table_of_scales_after_its_other_rows():
    rows = evaluate("RELIABILITY", [three()])
    titles = [row[0] for row in rows]
    at = titles.index("Scales")
    assert [row[:2] for row in rows[at + 1 : at + 5]] == [
        ["Scale", "Items"],
        *([f"Part {i}", 5] for i in (1, 2, 3)),
    ]
    assert titles.index("Error of measurement") < at < titles.index("HTMT between scales")


def test_parts_without_a_name_of_their_own_are_told_by_their_items():
    found = report(scores_of(three(), names=[f"Q{j}" for j in range(1, 16)]))
    assert "Part 2 (Q2, Q5, Q8, Q11 and Q14)" in finding(found, "dimensions").text


def test_a_stated_scale_that_mixes_two_things_is_named():
    stated = {"Calmness": STATED["Calmness"], "Rest": STATED["Ambition"] + STATED["Trust"]}
    assert (
        "of Rest measure 2 different"
        in finding(report(scores_of(three(), scales=stated)), "mixed-scale").text
    )


def test_one_block_of_several_scales_is_divided():
    found = report(scores_of(three(), scales={"Grid": NAMES}))
    assert [scale.items for scale in found.scales] == [*STATED.values(), NAMES]


def test_items_in_no_stated_scale_go_together_and_a_lone_item_is_explained():
    found = report(scores_of(three(), scales={"Calmness": STATED["Calmness"], "Lone": ("Trust1",)}))
    assert [(scale.name, len(scale.items)) for scale in found.scales] == [("Calmness", 5), ("Other items", 9)]
    assert any(note.startswith("Lone: No reliability") for note in found.notes)


def test_one_scale_gets_a_sentence_in_apa_style():
    found = report(scores_of(ratings(120, 6)))
    alpha, omega = (
        [f"{figure:.2f}"[1:] for figure in (each.estimate, each.low, each.high)]
        for each in (found.scales[0].alpha, found.scales[0].omega)
    )
    assert found.apa == (
        "Internal consistency (N = 120) was α = {}, 95% CI [{}, {}], and ω = {}, 95% CI [{}, {}], "
        "for the scale (6 items)."
    ).format(*alpha, *omega)


def test_a_test_has_no_scales_and_its_topics_leave_the_summary_alone():
    x = Bank.of("right/wrong", 15).scores(60, np.random.default_rng(0))
    plain, topics = report(scores_of(x, "test")), report(scores_of(x, "test", STATED))
    assert plain.scales == ()
    assert "scale_scores" not in topics.document.tables
    assert set(topics.summary) > set(plain.summary)
    assert topics.document.tables["scales"].title == "Reliability of each topic"
    np.testing.assert_allclose(topics.scales[0].scores, x[:, ::3].sum(axis=1))


def test_a_wrong_key_in_a_part_of_a_test_is_not_offered_for_reversing():
    found = report(scores_of(1.0 * (three(600, negative=["Calm1"]) > 3), "test"))
    assert len(found.scales) == 3
    assert finding(found, "against").items == ("Calm1",)
    assert [remedy.setting for each in found.findings for remedy in each.remedies] == ["exclude"]


def test_markers_are_never_divided():
    assert report(scores_of(three(), "markers")).scales == ()


def test_booklets_give_each_scale_its_figures():
    whole, thinned = (
        report(scores_of(x, scales=STATED)).scales for x in (three(900), in_ring(three(900), 3))
    )
    for one, other in zip(whole, thinned, strict=True):
        assert other.alpha.low < one.alpha.estimate < other.alpha.high


@pytest.mark.parametrize("seed", range(12))
def test_any_small_questionnaire_gets_a_report_with_reasons_for_its_blanks(seed):
    rng = np.random.default_rng(seed)
    x = invented(seed)[: rng.integers(8, 30)]
    x[:, 0] = 1
    scales = {"One": NAMES[:2], "Two": NAMES[2:4], "Three": NAMES[4 : x.shape[1]]}
    found = report(replace(scores_of(x), scales=scales))
    json.dumps(found.to_dict(), allow_nan=False)
    assert found.groups or any(each.severity == Severity.VERDICT for each in found.findings)
    assert found.groups or any(note.startswith("One") for note in found.notes)


def test_bfi_names_exactly_the_items_that_run_against_their_scale(shared):
    found = report(pd.read_csv(shared / "reference" / "models" / "bfi.csv").iloc[:, :25])
    assert {scale.name: scale.against for scale in found.scales} == {
        "A": ("A1",),
        "C": ("C4", "C5"),
        "E": ("E1", "E2"),
        "N": (),
        "O": ("O2", "O5"),
    }


@pytest.mark.parametrize("columns", [slice(None), slice(0, None, 3)], ids=["several scales", "one scale"])
def test_the_remedy_keeps_what_is_rightly_reversed_and_drops_what_is_not(columns):
    data = pd.DataFrame(three(negative=["Calm1", "Calm2"]), columns=NAMES).iloc[:, columns]

    def said(*reverse):
        found = al.analyze(data, reverse=reverse).findings
        return next((each for each in found if each.code == "reversed-wording"), None)

    assert said("Calm1").remedies[0].values == ("Calm1", "Calm2")
    assert said("Calm1", "Calm2") is None
    mistaken = said("Calm1", "Calm2", "Calm5")
    assert "You asked for Calm5 to be reversed: take that back." in mistaken.text
    assert mistaken.remedies == ()


def test_an_item_that_was_read_reversed_stays_so_when_it_is_named_again():
    read = reverse_items(scores_of(three(negative=["Calm1", "Calm2"]), scales=STATED), ["Calm1"])
    report = al.analyze(read, reverse=["Calm1", "Calm2"])
    assert report.scales[0].alpha.estimate == pytest.approx(al.cronbach_alpha(three()[:, 0::3]))


def test_an_offer_to_reverse_warns_that_the_scale_may_end_up_upside_down():
    x = three(negative=("Calm1", "Calm2", "Calm3"))
    several, alone = report(scores_of(x)), report(scores_of(x[:, ::3], names=NAMES[::3]))
    for found in (several, alone):
        offer = finding(found, "reversed-wording")
        assert offer.items == ("Calm4", "Calm5")
        assert "check your scoring key: the other items may be the ones to reverse" in offer.text
    assert "upside down" in several.document.tables["scales_if_reversed"].caption


def test_a_verdict_says_when_blanks_put_it_below_alpha():
    x = three()
    assert "Unlike alpha" not in finding(report(scores_of(x)), "scales").text
    x[:120, 0] = np.nan
    found = report(scores_of(x))
    alpha, share = found.scales[0].alpha.estimate, 1 - 120 / (300 * 5)
    assert found.scales[0].reliability.estimate == pytest.approx(share * alpha / (1 + (share - 1) * alpha))
    assert "Unlike alpha, the figure for Calm allows for blank answers." in finding(found, "scales").text


@pytest.mark.parametrize("index", [range(300), range(900, 0, -3), ["Twin A", "Twin B"] * 150])
def test_scale_scores_go_beside_their_own_rows_though_some_answered_nothing(index):
    x = three()
    x[[0, 7, 299]] = np.nan
    data = pd.DataFrame(x, index, NAMES)
    found = report(data, topics=STATED)
    assert len(found.scales[0].scores) == len(found.students.names) == 297
    beside = found.with_scale_scores(data)
    assert list(beside) == [*data, *STATED]
    np.testing.assert_allclose(beside["Ambition"], x[:, 1::3].mean(axis=1))
    with pytest.raises(al.AlphasheetError, match="not of these rows"):
        found.with_scale_scores(data.dropna())
    with pytest.raises(al.AlphasheetError, match="not of these rows"):
        report(data.dropna(), topics=STATED).with_scale_scores(data)
    with pytest.raises(al.AlphasheetError, match="not of these rows"):
        found.with_scale_scores(data.sort_values(NAMES[0]))
    with pytest.raises(al.AlphasheetError, match="has a column Calmness already"):
        found.with_scale_scores(beside)


@pytest.mark.parametrize(
    ("padding", "noise", "score"), [("", 0, np.mean), (" ", 0, np.mean), ("", 0.1, np.sum)]
)
def test_scale_scores_go_beside_no_other_rows_whatever_the_headings_and_answers(padding, noise, score):
    """With noise they are a test's marks, which are summed."""
    x = three() + noise * np.random.default_rng(0).random(three().shape)
    data = pd.DataFrame(x, columns=[name + padding for name in NAMES])
    found = report(data, topics=STATED)
    beside = found.with_scale_scores(data.assign(Age=20))
    np.testing.assert_allclose(beside["Ambition"], score(x[:, 1::3], axis=1))
    for other in (data.sort_values(data.columns[0], ignore_index=True), beside[["Age"]]):
        with pytest.raises(al.AlphasheetError, match="not of these rows"):
            found.with_scale_scores(other)


def test_scale_scores_from_a_file_are_not_put_beside_rows_that_may_differ(tmp_path):
    data = pd.DataFrame(three(), columns=NAMES)
    data.to_csv(tmp_path / "survey.csv", index=False)
    with pytest.raises(al.AlphasheetError, match="not of these rows"):
        report(al.read(tmp_path / "survey.csv", yes=True)).with_scale_scores(data)


def test_the_loadings_mark_every_reversed_item_and_their_note_lists_them_all():
    table = report(scores_of(three(negative=NAMES[:12])), reverse=NAMES[:12]).document.tables["apa_loadings"]
    assert set(table.columns[0].values) == {*(f"{name} (R)" for name in NAMES[:12]), *NAMES[12:]}
    assert table.caption.endswith(f"(R) = reverse-scored: {', '.join(NAMES[:11])} and Trust4.")
