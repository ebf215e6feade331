"""Workbooks that earlier versions filled, filled again."""

import json
import shutil
from pathlib import Path

import openpyxl
import pytest

from alphasheet.cli import main
from alphasheet.gradebook.batch import fill
from tests.gradebook.filling import OURS, alpha_of, figures, table, titles
from tests.libreoffice import convert, needs_libreoffice
from tests.workbook.books import patched, resaved
from tests.workbook.package_check import faults, parts

FIRST, SECOND = (Path(__file__).with_name("released") / version for version in ("0.1.0", "0.2.0"))


def refilled(tmp_path, content, **options):
    """The titles after filling it in place, once its first sheet is seen to be as it was."""
    (path := tmp_path / "book.xlsx").write_bytes(content)
    assert fill([path], tmp_path / "out", in_place=True, **options).failed == []
    assert faults(path) == faults(content)
    assert parts(path)["xl/worksheets/sheet1.xml"] == parts(content)["xl/worksheets/sheet1.xml"]
    return titles(path)


@pytest.mark.parametrize(("name", "theirs"), [("static", ["Marks", "Other"]), ("live", ["Marks"])])
def test_the_new_sheets_take_the_place_of_the_old_report(tmp_path, name, theirs):
    assert refilled(tmp_path, (FIRST / f"{name}.xlsx").read_bytes()) == [*theirs, *OURS]
    assert figures(tmp_path / "book.xlsx")[0] == pytest.approx(alpha_of(table(1, 10, 3)))


@needs_libreoffice
def test_and_so_they_do_after_a_spreadsheet_saved_it(tmp_path):
    for saved in convert([FIRST / "static.xlsx", FIRST / "live.xlsx"], tmp_path / "saved"):
        assert not any(title.startswith("Reliability") for title in refilled(tmp_path, saved.read_bytes()))


@pytest.mark.parametrize(
    ("name", "change", "kept"),
    [
        (
            "live",
            ("xl/workbook.xml", 'name="Reliability"', 'name="Reliability before"'),
            "Reliability before",
        ),
        ("live", ("xl/worksheets/sheet2.xml", "<f>EIGEN", "<f>100*EIGEN"), "Reliability"),
        ("live", ("xl/worksheets/sheet2.xml", "RATIO('Marks'!$B", "RATIO('Marks'!$C"), "Reliability"),
        ("static", ("xl/worksheets/sheet3.xml", ">Notes<", ">My notes<"), "Reliability Marks"),
        (
            "static",
            ("xl/worksheets/sheet2.xml", "<v>2</v>", "<f>'Reliability Other'!B9</f><v>2</v>"),
            "Reliability Other",
        ),
    ],
)
def test_one_that_was_renamed_changed_or_referred_to_stays(tmp_path, name, change, kept):
    content = patched((FIRST / f"{name}.xlsx").read_bytes(), change)
    found = refilled(tmp_path, resaved(content) if "workbook" in change[0] else content)
    assert [title for title in found if title.startswith("Reliability")] == [kept]


def test_its_summary_stays_and_is_no_gradebook(tmp_path):
    shutil.copytree(FIRST, tmp_path / "in")
    batch = fill([tmp_path / "in"], tmp_path / "in", in_place=True)
    assert (len(batch.outcomes), batch.summary.name) == (2, "summary (2).xlsx")


@pytest.mark.parametrize("live", [False, True])
def test_the_published_workbooks_lose_no_cell_and_keep_no_stale_report(shared, tmp_path, live):
    for source in (shared / "released" / "0.1.0").glob("*.xlsx"):
        theirs = [title for title in titles(source) if title != "Reliability"]
        found = refilled(tmp_path, source.read_bytes(), live=live)
        assert (found[: len(theirs)], len(found)) == (theirs, len(theirs) + len(OURS) + live)
        before, after = map(openpyxl.load_workbook, (source, tmp_path / "book.xlsx"))
        assert all(before[title]._cells.keys() == after[title]._cells.keys() for title in theirs)


@pytest.mark.parametrize("name", ["choices", "live", "with_table"])
def test_the_sheets_of_the_second_version_are_replaced_and_its_names_mended(tmp_path, name):
    before = (SECOND / f"{name}.xlsx").read_bytes()
    (path := tmp_path / "book.xlsx").write_bytes(before)
    (outcome,) = fill([path], tmp_path / "out", in_place=True, live=name == "live").outcomes
    assert (outcome.error, outcome.notes, faults(path)) == (None, (), [])
    assert ("students is both a defined name and a table" in faults(before)) == (name == "with_table")
    assert (
        openpyxl.load_workbook(path).sheetnames == openpyxl.load_workbook(SECOND / f"{name}.xlsx").sheetnames
    )
    assert parts(path)["xl/worksheets/sheet1.xml"] == parts(before)["xl/worksheets/sheet1.xml"]


def reported(capsys, *arguments):
    capsys.readouterr()
    assert main(["report", *map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)["tables"][0]


def test_the_choices_in_its_setup_sheet_outlast_filling_again(tmp_path, capsys):
    without_q3 = [[*row[:3], *row[4:]] for row in table(1, 14, 6)]
    path = Path(shutil.copy(SECOND / "choices.xlsx", tmp_path))
    for _ in range(2):
        assert fill([path], tmp_path / "out", in_place=True).failed == []
        assert figures(path) == pytest.approx([alpha_of(without_q3)])
        passed = [student["passed"] for student in reported(capsys, path)["students"]]
        assert passed == [sum(row[1:]) >= 9 for row in without_q3[1:]]
        setup = {row[0]: row[2:4] for row in openpyxl.load_workbook(path)["Setup"].values}
        assert (setup["Q1"], setup["Q3"][0]) == (("item", "Cells"), "ignored")


def test_the_published_workbooks_of_the_second_version_keep_their_figures(shared, tmp_path, capsys):
    folder = shared / "released" / "0.2.0"
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        (path := tmp_path / name).write_bytes((folder / name).read_bytes())
        settings = [str(folder / each) if "." in each else each for each in expected.get("args", [])]
        assert main(["fill", str(path), "--in-place", "--out", str(tmp_path / "out"), *settings]) == 0
        assert not any("(2)" in title for title in openpyxl.load_workbook(path).sheetnames)
        found = reported(capsys, path)
        assert (found["n_cases"], found["n_items"]) == (expected["n_cases"], expected["n_items"])
        assert found["sparse_alpha"]["estimate"] == pytest.approx(expected["sparse_alpha"], abs=1e-6)
