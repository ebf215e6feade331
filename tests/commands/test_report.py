"""`alphasheet report`, its options and the settings file."""

import json
import pickle
import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest

from alphasheet.cli import main
from alphasheet.reading.options import Options
from tests.reading.invented import cells, marks, names

VALUES = marks(30, [5] * 6)
ITEMS = ["A1", "A2", "A3", "B1", "B2", "Essay, long (881)"]
ROWS = [["Name", *ITEMS, "Total"]] + [
    [name, *row, sum(row)] for name, row in zip(names(30), cells(VALUES), strict=True)
]


@pytest.fixture
def file(tmp_path):
    pd.DataFrame(ROWS).to_csv(tmp_path / "quiz.csv", header=False, index=False)
    return tmp_path / "quiz.csv"


@pytest.fixture
def report(capsys):
    def run(*words):
        status = main(["report", *map(str, words), "--json", "--resamples", "50"])
        out, error = capsys.readouterr()
        assert bool(status) == bool(error) != bool(out)
        return error or json.loads(out)["tables"]

    return run


def alpha(values):
    k = values.shape[1]
    r = np.corrcoef(values.T)[np.triu_indices(k, 1)].mean()
    return pytest.approx(k * r / (1 + (k - 1) * r))


def test_the_example_gives_the_published_ratio(report):
    (table,) = report("--example")
    assert (table["sheet"], table["n_cases"], table["n_items"]) == (None, 19, 3)
    assert table["eigen_ratio"]["estimate"] == pytest.approx(0.7313, abs=5e-5)


def test_the_text_says_what_was_read_and_names_students_only_on_request(file, capsys):
    assert main(["report", str(file)]) == 0
    text = capsys.readouterr().out
    assert "B2:G31" in text and "Total (H)" in text and ROWS[1][0] not in text
    main(["report", str(file), "--students"])
    assert ROWS[1][0] in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ([], VALUES),
        (["--range", "B1:D21"], VALUES[:20, :3]),
        (["--range", "c2:e31"], VALUES[:, 1:4]),
        (["--range", "A:D"], VALUES[:, :3]),
        (["--items", 'a*,"Essay, long"'], VALUES[:, [0, 1, 2, 5]]),
        (["--items", "A3:B2"], VALUES[:, 2:5]),
        (["--items", "A1,Total"], np.column_stack([VALUES[:, 0], VALUES.sum(axis=1)])),
        (["--exclude", "A2", "--exclude", "B1"], VALUES[:, [0, 2, 4, 5]]),
        (["--reverse", "a2"], VALUES * [1, -1, 1, 1, 1, 1]),
    ],
)
def test_options_override_the_guess(file, report, words, expected):
    (table,) = report(file, *words)
    assert (table["n_cases"], table["sparse_alpha"]["estimate"]) == (len(expected), alpha(expected))


def test_the_layout_can_be_given(file, report):
    (table,) = report(file, "--layout", "items-in-rows", "--yes")
    assert (table["n_cases"], len(table["items"])) == (6, 30)


def test_settings_that_name_what_a_file_lacks_are_asked_about_and_typed_options_win(file, report, tmp_path):
    settings = tmp_path / "settings.toml"
    settings.write_text(
        'reverse = ["A2", "C7"]\nconfidence = 0.9\n[subscales]\nFirst = ["A*"]\nThird = ["C1", "C7"]\n'
    )
    assert 'no item "C7"' in report(file, "--settings", settings)
    whole, first = report(file, "--settings", settings, "--yes")
    assert first["sparse_alpha"]["estimate"] == alpha(VALUES[:, :3] * [1, -1, 1])
    assert 'no item "C7"' in " ".join(whole["notes"]) and "Third was not analysed" in " ".join(whole["notes"])
    assert report(file, "--settings", settings, "--reverse", "B1", "--yes")[1]["sparse_alpha"][
        "estimate"
    ] == alpha(VALUES[:, :3])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("revers = []", 'no setting "revers"'),
        ('seed = "one"', "whole number"),
        ("reverse = [", "cannot be used"),
        ('attempts = "worst"', "Choose from"),
    ],
)
def test_a_fault_in_the_settings_is_named(file, report, tmp_path, line, message):
    (tmp_path / "s.toml").write_text(line)
    assert message in report(file, "--settings", tmp_path / "s.toml")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--reverse", "Z9"], 'no item "Z9"'),
        (["--items", "A1,A2,Z9"], 'no item "Z9"'),
        (["--range", "top"], "not a range"),
        (["--range", "X1:Z9"], "No table"),
        (["--encoding", "nope"], "encoding"),
        (["--confidence", "95"], "confidence"),
    ],
)
def test_a_wrong_option_is_one_message(file, report, words, message):
    assert message in report(file, *words)


def test_a_missing_file_is_one_message(report, tmp_path):
    assert "absent.csv: The file cannot be opened" in report(tmp_path / "absent.csv")


def test_a_sheet_of_which_nothing_can_be_said_is_named(report, tmp_path):
    book = openpyxl.Workbook()
    for sheet, rows in (
        (book.active, ROWS),
        (book.create_sheet("Flat"), [ROWS[0][:4]] + [[name, 1, 1, 1] for name in names(5)]),
    ):
        for row in rows:
            sheet.append(row)
    book.save(path := tmp_path / "two.xlsx")
    (table,) = report(path)
    assert any(note.startswith("Not analysed: Flat") for note in table["notes"])
    assert "Flat: " in report(path, "--sheet", "flat")
    assert "The sheets are Sheet and Flat" in report(path, "--sheet", "Other")


def test_a_report_imports_neither_pandas_nor_openpyxl(tmp_path):
    openpyxl.Workbook().save(tmp_path / "empty.xlsx")
    code = (
        "import sys; from alphasheet.cli import main; main(['report', '--example']); "
        "main(['report', 'empty.xlsx']); sys.exit(bool({'pandas', 'openpyxl'} & set(sys.modules)))"
    )
    assert (
        subprocess.run(
            [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, check=False
        ).returncode
        == 0
    )


def test_options_can_be_sent_to_another_process():
    options = Options(reverse=("A1",), shared=frozenset({"reverse"}))
    assert pickle.loads(pickle.dumps(options)) == options
