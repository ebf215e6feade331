import numpy as np
import pandas as pd
import pytest

from alphasheet.cli import main
from benchmarks.simulate import questionnaire
from tests.gradebook.filling import table, write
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
