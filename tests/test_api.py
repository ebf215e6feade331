import pickle

import numpy as np
import pandas as pd
import pytest

import alphasheet as al
from alphasheet.report.render import html
from tests.tables import invented

FRAME = pd.DataFrame(invented(0)[:, :5], columns=[f"Q{j}" for j in range(1, 6)])


@pytest.fixture
def file(tmp_path):
    FRAME.to_csv(tmp_path / "quiz.csv", index=False)
    return tmp_path / "quiz.csv"


@pytest.mark.parametrize("names", [["Q1"], {"Q1"}, "Q1", FRAME.columns[:1], np.array(["Q1"])])
def test_items_are_named_in_any_collection(names):
    assert [item.name for item in al.analyze(FRAME, exclude=names).items] == ["Q2", "Q3", "Q4", "Q5"]


@pytest.mark.parametrize("options", [{"exclude": ["Q9"]}, {"items": ["Q1", "Q2", "Q9"]}, {"key": ["Q9=A"]}])
def test_an_item_that_the_data_lack_is_refused(options):
    with pytest.raises(al.AlphasheetError, match='no item "Q9"'):
        al.analyze(FRAME, **options)


def test_an_option_that_cannot_apply_is_refused_and_not_passed_over(file):
    with pytest.raises(al.AlphasheetError, match="Give exclude to `read`"):
        al.analyze(al.read(file), exclude=["Q1"])
    with pytest.raises(al.AlphasheetError, match="has range"):
        al.analyze(FRAME, range="A1:C9")


def test_a_subscale_is_not_pooled_with_its_own_test(file):
    tables = al.read(file, subscales={"Algebra": ("Q1", "Q2")})
    assert al.analyze(tables[1:]).n_items == 2
    with pytest.raises(al.AlphasheetError, match="same students"):
        al.analyze(tables)


@pytest.mark.parametrize("model", [None, "rasch"])
def test_a_report_can_be_sent_between_processes(file, model):
    report = al.analyze(al.read(file), model=model, pass_mark="50%")
    assert pickle.loads(pickle.dumps(report)).to_html() == report.to_html()


def test_pooled_tables_take_the_options_once():
    terms = {"Autumn": FRAME.iloc[:20, :4], "Spring": FRAME.iloc[20:40, 1:]}
    report = al.analyze(terms, blanks="zero", same_questions=True)
    assert [item.n for item in report.items] == [20, 40, 40, 40, 20]
    assert [item.name for item in al.analyze(terms, exclude=["Q1", "Q5"]).items] == ["Q2", "Q3", "Q4"]
    with pytest.raises(al.AlphasheetError, match='no item "Q9"'):
        al.analyze(terms, exclude=["Q9"])


def test_an_empty_item_has_no_range_to_be_reversed_on():
    notes = al.analyze(FRAME.assign(Q1=np.nan), reverse=["Q1"]).notes
    assert "Reversed as asked, in every figure: Q1 (no scores)." in notes


def test_an_absence_is_no_zero_in_a_table_that_was_read(tmp_path):
    frame = FRAME.astype(object)
    frame.iloc[0, 0], frame.iloc[1, 1] = "abs", None
    frame.to_csv(file := tmp_path / "quiz.csv", index=False)
    for report in (al.analyze(al.read(file), blanks="zero"), al.analyze(frame, blanks="zero")):
        assert [len(FRAME) - item.n for item in report.items] == [1, 0, 0, 0, 0]


def test_the_reports_options_hold_when_they_were_given_to_read(tmp_path):
    FRAME.to_csv(path := tmp_path / "quiz.csv", index=False)
    options = {"model": "rasch", "confidence": 0.8, "seed": 3, "n_resamples": 50}
    told_early = al.analyze(al.read(path, yes=True, **options))
    assert told_early.to_dict() == al.analyze(al.read(path, yes=True), **options).to_dict()
    assert told_early.to_dict() != al.analyze(al.read(path, yes=True)).to_dict()
    assert al.analyze(al.read(path, yes=True, **options), confidence=0.9).sparse_alpha.confidence == 0.9
    assert al.analyze(al.read(path, yes=True, **options), confidence=0.95).sparse_alpha.confidence == 0.95


def test_tables_that_contradict_their_names_are_pooled_only_with_a_warning():
    random = np.random.default_rng(0)
    ease = np.linspace(-2, 2, 12)
    papers = {
        term: pd.DataFrame(
            (random.normal(size=(60, 1)) + random.normal(size=(60, 12)) + order > 0) * 1,
            columns=[f"Q{j}" for j in range(1, 13)],
        )
        for term, order in (("Autumn", ease), ("Spring", -ease))
    }
    with pytest.raises(al.AlphasheetError, match="not the easy ones in the other") as refusal:
        al.analyze(papers)
    assert not refusal.value.finding.remedies
    first = html.faults(al.analyze(papers, same_questions=True).document)
    assert "not-same-questions" in [each.code for each in first]
