"""Workbooks that version 0.1.0 filled, filled again."""

import shutil
from pathlib import Path

import openpyxl
import pytest

from alphasheet.gradebook.batch import fill
from tests.gradebook.filling import OURS, alpha_of, figures, table, titles
from tests.libreoffice import convert, needs_libreoffice
from tests.workbook.books import patched, resaved
from tests.workbook.package_check import faults, parts

RELEASED = Path(__file__).with_name("released")


def refilled(tmp_path, content, **options):
    """The titles after filling it in place, once its first sheet is seen to be as it was."""
    (path := tmp_path / "book.xlsx").write_bytes(content)
    assert fill([path], tmp_path / "out", in_place=True, **options).failed == []
    assert faults(path) == faults(content)
    assert parts(path)["xl/worksheets/sheet1.xml"] == parts(content)["xl/worksheets/sheet1.xml"]
    return titles(path)


@pytest.mark.parametrize(("name", "theirs"), [("static", ["Marks", "Other"]), ("live", ["Marks"])])
def test_the_new_sheets_take_the_place_of_the_old_report(tmp_path, name, theirs):
    assert refilled(tmp_path, (RELEASED / f"{name}.xlsx").read_bytes()) == [*theirs, *OURS]
    assert figures(tmp_path / "book.xlsx")[0] == pytest.approx(alpha_of(table(1, 10, 3)))


@needs_libreoffice
def test_and_so_they_do_after_a_spreadsheet_saved_it(tmp_path):
    for saved in convert([RELEASED / "static.xlsx", RELEASED / "live.xlsx"], tmp_path / "saved"):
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
    content = patched((RELEASED / f"{name}.xlsx").read_bytes(), change)
    found = refilled(tmp_path, resaved(content) if "workbook" in change[0] else content)
    assert [title for title in found if title.startswith("Reliability")] == [kept]


def test_its_summary_stays_and_is_no_gradebook(tmp_path):
    shutil.copytree(RELEASED, tmp_path / "in")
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
