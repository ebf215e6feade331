import alphasheet as al
from tests.workbook.reports import marks


def test_a_pass_mark_and_groups_given_to_read_reach_the_report(tmp_path):
    scores = marks(40, 6).astype(int)
    rows = [f"Pupil {i},{'ab'[i % 2] * 5}," + ",".join(map(str, row)) for i, row in enumerate(scores)]
    path = tmp_path / "quiz.csv"
    path.write_text("\n".join(["Name,House,Q1,Q2,Q3,Q4,Q5,Q6", *rows]), encoding="utf-8")
    tables = al.read(path, pass_mark="12", by="House")
    for data in (tables, tables[0]):
        report = al.analyze(data)
        assert report.pass_mark.passed == (scores.sum(axis=1) >= 12).sum()
        assert [group.n for group in report.comparison.groups] == [20, 20]
    assert al.analyze(tables, pass_mark=15).pass_mark.mark == 15
