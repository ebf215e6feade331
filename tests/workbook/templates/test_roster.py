import json

import openpyxl
import pytest

from alphasheet import AlphasheetError, sparse_alpha
from alphasheet.cli import main
from alphasheet.workbook.templates import write_template
from alphasheet.workbook.templates.roster import read_roster, student_names
from tests.workbook.templates.filling import class_scores, close, fill


@pytest.fixture
def roster(tmp_path):
    def write(text):
        (tmp_path / "class.csv").write_text(text, encoding="utf-8")
        return tmp_path / "class.csv"

    return write


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ann Able\n\nBo Baker\nBo Baker\n", ["Ann Able", "Bo Baker", "Bo Baker"]),
        ("Able, Ann\nBaker, Bo\n", ["Able, Ann", "Baker, Bo"]),
        ("Name\nAble, Ann\nBaker, Bo\n", ["Able, Ann", "Baker, Bo"]),
        ("Class 7b\n\nID,First name,Last name,Year\n1,Ann,Able,7\n2,Bo,Baker,7\n", ["Ann Able", "Bo Baker"]),
        ("Student A1\nStudent A2\nNimi\n", ["Student A1", "Student A2", "Nimi"]),
        ("Student,1\nStudent,2\n", ["Student, 1", "Student, 2"]),
        ("Name,Q1\nMax points,5\nMax,3\nMark,4\nClass average,3.5\n", ["Max", "Mark"]),
        ("Nr;Vorname;Nachname\n1;Ann;Able\n2;Bo;Baker\n", ["Ann Able", "Bo Baker"]),
        ("Student ID,Year,Room\n007,7,1\n008,7,1\n", ["007", "008"]),
        ('Student,ID\n  Points Possible,\n"Able, Ann",1\n"Student, Test",9\n', ["Able, Ann"]),
    ],
)
def test_names_are_found_in_a_class_list(roster, text, names):
    assert read_roster(roster(text)) == names


def test_a_workbook_is_a_roster_too(tmp_path, roster):
    first = write_template("gradebook", tmp_path / "a.xlsx", items=2, roster=roster("Ann\nBo\n"))
    assert read_roster(first) == ["Ann", "Bo"]


def test_more_students_than_names_gives_spare_rows(roster):
    assert student_names(3, roster("Ann\nBo\n"), 40) == ["Ann", "Bo", "Student 3"]


@pytest.mark.parametrize(
    ("text", "students", "message"),
    [
        ("Name\n", None, "no students"),
        ("a,b,c\nd,e,f\n", None, 'headed "Name"'),
        ("A\nB\nC\n", 2, "lists 3 students"),
    ],
)
def test_a_roster_that_cannot_be_used_says_why(roster, text, students, message):
    with pytest.raises(AlphasheetError, match=message):
        student_names(students, roster(text), 40)


@pytest.mark.parametrize("kind", ["gradebook", "booklets"])
def test_names_stay_text(tmp_path, roster, kind):
    names = ["=1+1", "007", "#N/A", "@home", "+1", "1e5", "Zoë", "TRUE", "3/4", "-"]
    path = write_template(kind, tmp_path / "out.xlsx", items=5, roster=roster("\n".join(names)))
    cells = openpyxl.load_workbook(path)["Scores"]["A"][-len(names) :]
    assert [(cell.value, cell.data_type) for cell in cells] == [(name, "s") for name in names]


def test_report_does_not_take_student_numbers_for_an_item(tmp_path, roster, capsys):
    numbers = roster("\n".join(map(str, range(1001, 1031))))
    scores = class_scores(22, 8, seed=1, levels=2)
    filled = fill(
        write_template("gradebook", tmp_path / "empty.xlsx", roster=numbers), tmp_path / "a.xlsx", scores
    )
    assert main(["report", str(filled), "--json"]) == 0
    [table] = json.loads(capsys.readouterr().out)["tables"]
    assert table["sparse_alpha"]["estimate"] == close(sparse_alpha(scores))
