import io

import openpyxl
import pytest

from alphasheet.cli import main


def test_the_options_set_the_size(tmp_path):
    out = tmp_path / "new" / "Quiz 1.xlsx"
    assert main(["template", "gradebook", str(out), "--items", "3", "--students", "7"]) == 0
    assert openpyxl.load_workbook(out)["Scores"].dimensions == "A1:E11"


def test_a_file_is_replaced_only_on_request(tmp_path, capsys):
    out = tmp_path / "marks.xlsx"
    out.write_bytes(b"typed scores")
    assert main(["template", "gradebook", str(out)]) == 1
    assert "exists already" in capsys.readouterr().err
    assert out.read_bytes() == b"typed scores"
    assert main(["template", "gradebook", str(out), "--overwrite"]) == 0
    assert "Scores" in openpyxl.load_workbook(io.BytesIO(out.read_bytes()))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("gradebook out.csv", "ends in .xlsx"),
        ("gradebook out.xlsx --items 1", "from 2 to the limit of"),
        ("gradebook out.xlsx --items 1000000000", "limit of"),
        ("gradebook out.xlsx --students 1000000000", "limit of 10,000"),
        ("gradebook out.xlsx --students 0", "from 2"),
        ("gradebook out.xlsx --items 100 --students 9000", "past the limit"),
        ("gradebook out.xlsx --roster absent.csv", "absent.csv"),
        ("booklets out.xlsx --sets 2", "from 3 to the limit of 26"),
        ("booklets out.xlsx --items 4 --sets 5", "cannot fill 5 sets"),
        ("booklets out.xlsx --students 19 --pairing pairs", "10 booklets need at least 20 students"),
        ("booklets out.xlsx --items 2000 --students 9000", "past the limit"),
        ("booklets out.xlsx --seed -1", "from 0 up"),
    ],
)
def test_a_request_that_cannot_be_met_gets_a_message_and_no_file(
    tmp_path, monkeypatch, capsys, words, message
):
    monkeypatch.chdir(tmp_path)
    assert main(["template", *words.split()]) == 1
    assert message in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []
