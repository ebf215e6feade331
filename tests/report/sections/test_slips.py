import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from alphasheet.cli import main
from benchmarks.simulate import Bank, drawn, questionnaire
from tests.gradebook.filling import table, write
from tests.report.invented import in_classes, report_of, scores_of, with_absences
from tests.workbook.reports import marks


def slips(tmp_path, values, columns, *options):
    names = pd.Index(
        [f"Invented {chr(65 + i % 26)}{chr(97 + i // 26)}" for i in range(len(values))], name="Name"
    )
    pd.DataFrame(values, names, columns).to_csv(tmp_path / "in.csv")
    assert main(["report", str(tmp_path / "in.csv"), "--slips", str(tmp_path / "out.html"), *options]) == 0
    return (tmp_path / "out.html").read_text(encoding="utf-8").split('<article class="slip">')[1:]


def test_a_subscale_gives_nobody_a_second_slip(tmp_path):
    found = slips(tmp_path, marks(30, 8, seed=1), [f"Q{j}" for j in range(1, 9)], "--subscale", "Early=Q1:Q4")
    assert len(found) == 30


def test_a_slip_says_whether_the_student_passed(tmp_path):
    values = marks(30, 8, seed=1)
    found = slips(tmp_path, values, [f"Q{j}" for j in range(1, 9)], "--pass-mark", "16")
    assert ["You passed. The pass mark is 16." in slip for slip in found] == (
        values.sum(axis=1) >= 16
    ).tolist()


def test_several_scales_are_given_each_by_itself_and_never_as_a_total(tmp_path):
    values = questionnaire(120, 2, 5, 0.1, np.random.default_rng(0))
    first, *_ = slips(tmp_path, values, [f"{stem}{i}" for i in range(1, 6) for stem in ("Calm", "Drive")])
    assert f"<td>{values[0, 0::2].mean():.2f}</td>" in first
    assert f"<td>{values[0, 1::2].mean():.2f}</td>" in first
    assert 'class="mark"' not in first


@pytest.mark.parametrize(
    ("title", "shown"), [("Algebra test", True), ("Zed was ill", False), ("Ax only", False), ("Ax", False)]
)
def test_a_remark_above_the_table_is_on_no_slip(tmp_path, title, shown):
    source = write(tmp_path / "in.csv", [[title], *table()])
    assert main(["report", str(source), "--slips", str(tmp_path / "out.html")]) == 0
    last = (tmp_path / "out.html").read_text(encoding="utf-8").split('<article class="slip">')[-1]
    assert (title in last) == shown


def slips_of(scores, **request):
    return [slip for section in report_of(scores, **request).sections for slip in section.slips()]


@pytest.mark.parametrize("decide_by", ["points", "fair"])
def test_the_mark_that_decides_is_the_one_drawn_within_a_band_within_the_marks(decide_by):
    rng = np.random.default_rng(0)
    values = drawn(Bank.of("right/wrong", 40, 0.8).scores(150, rng), 10, rng)
    for slip in slips_of(scores_of(values), pass_mark="5", decide_by=decide_by):
        mark, (low, drawn_at, high) = float(slip.mark.split()[0]), slip.band
        assert slip.sentences[0].startswith("You passed") == (mark >= 5)
        assert drawn_at == pytest.approx(mark / 10, abs=0.001)
        assert 0 <= low <= drawn_at <= high <= 1
        assert float(re.findall(r"[\d.]+\d|\d", slip.sentences[-1])[-1]) <= 10


def test_slips_come_by_class_with_grades_and_questions_that_lost_marks():
    values = Bank.of("right/wrong", 20).scores(30, np.random.default_rng(0))
    (column,) = in_classes(15, 15)
    scores = scores_of(values, background=(replace(column, labels=["9B", "9A"] * 15),))
    found = slips_of(scores, grades="U=0,C=10")
    assert [slip.group for slip in found] == ["Class 9A"] * 15 + ["Class 9B"] * 15
    for slip in found:
        own = values[scores.cases.index(slip.name)]
        assert slip.grade == ("Grade C" if own.sum() >= 10 else "Grade U")
        assert len(slip.work_on) == min(3, 20 - own.sum())
        assert not own[[int(re.match(r"Q(\d+)", text)[1]) - 1 for text in slip.work_on]].any()


def test_someone_absent_is_told_so_and_not_that_they_failed():
    scores = with_absences(scores_of(Bank.of("right/wrong", 20).scores(30, np.random.default_rng(0))), 2)
    scores.values[0] = np.nan
    for slip in slips_of(scores, pass_mark="10")[:2]:
        assert (slip.mark, slip.sentences) == (
            "",
            ("You missed a paper, so you have no result for this test.",),
        )
