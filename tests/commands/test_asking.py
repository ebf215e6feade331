"""The question in a terminal, and in a script."""

import io
import sys

import pytest

from alphasheet.cli import main
from tests.gradebook.filling import table, write


def with_merits(seed=0):
    return [[*row, i % 2 if i else "Merits"] for i, row in enumerate(table(seed))]


@pytest.fixture
def typing(monkeypatch):
    def types(*lines):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        monkeypatch.setattr("alphasheet.commands.asking.can_ask", lambda: True)

    return types


def test_a_script_gets_the_question_with_its_answers_and_no_report(tmp_path, capsys):
    path = str(write(tmp_path / "quiz.csv", with_merits()))
    assert main(["report", path]) == 1
    out, err = capsys.readouterr()
    assert not out and "give --yes\n" in err and "give --include=Merits\n" in err
    assert main(["report", path, "--yes"]) == 0


@pytest.mark.parametrize(
    ("lines", "n_items"),
    [(["y"], 5), (["1"], 6), (["what?", "--nonsense", "--range C2:E99"], 3), (["--exclude Z9", "Yes"], 5)],
)
def test_a_terminal_shows_the_table_and_takes_yes_or_a_correction(tmp_path, capsys, typing, lines, n_items):
    typing(*lines)
    assert main(["report", str(write(tmp_path / "quiz.csv", with_merits()))]) == 0
    out, err = capsys.readouterr()
    assert f"and {n_items} items" in out
    assert ["?", "G", "Merits", "left", "out"] in [line.split()[:5] for line in err.splitlines()]


def test_a_doubtful_row_is_shown_with_its_cells(tmp_path, capsys, typing):
    rows = table(0)
    rows.insert(1, [None, 11, 12, 13, 14, 15])
    typing("y")
    assert main(["report", str(write(tmp_path / "quiz.csv", rows))]) == 0
    assert "? row 2 maximum 11, 12, 13" in " ".join(capsys.readouterr().err.split())


@pytest.mark.parametrize("lines", [["n"], []])
def test_no_gives_no_report(tmp_path, capsys, typing, lines):
    typing(*lines)
    assert main(["report", str(write(tmp_path / "quiz.csv", with_merits()))]) == 1
    assert not capsys.readouterr().out


@pytest.mark.parametrize("more", [[], ["--by", "file"]])
def test_fill_asks_once_for_files_with_the_same_headings_and_they_remember(tmp_path, capsys, typing, more):
    for seed in range(3):
        write(tmp_path / "in" / f"class{seed}.csv", with_merits(seed))
    command = ["fill", str(tmp_path / "in"), "--out", str(tmp_path / "out"), *more]
    assert main(command) == 1
    assert capsys.readouterr().err.count("whether Merits is an item") == 1
    typing("y")
    assert main(command) == 0
    assert capsys.readouterr().err.count("Is the proposal right?") == 1
    assert not sys.stdin.read()
    assert main(["report", str(tmp_path / "out" / "class2.xlsx")]) == 0
