"""The ribbon's buttons, from their VBA callbacks to the workbooks that they open."""

import io
from pathlib import Path

import openpyxl
import pytest
from lxml import etree
from pyopenvba.interpreter import EMPTY

from alphasheet.formulas.table import FUNCTIONS
from alphasheet.hosts.sources import source
from alphasheet.reading.own_sheets import REPORT_MARK
from alphasheet.workbook.templates import TEMPLATES, template_bytes
from tests.hosts.excel.simulator import Fake

A, B, C = [1, 2, 3, 4, 5], [2, 1, 4, 3, 5], [1, 3, 2, 5, 4]
QUIZ = [["Name", "Q1", "Q2", "Q3"], *map(list, zip(["Vi", "Wu", "Xi", "Yo", "Zu"], A, B, C, strict=True))]
XLSX, CSV = 51, 6


@pytest.fixture
def opened(excel):
    """The workbooks that Excel was told to open. Their sheets go to `copied_after`."""
    books = []

    def add(path):
        book = Fake(path=Path(path), content=Path(path).read_bytes(), copied_after=None, closed=False)
        book.members |= {
            "IsAddin": True,  # nothing to repair
            "Worksheets": Fake(
                Copy=lambda **named: book.members.update(copied_after=next(iter(named.values())))
            ),
            "Close": lambda **_: book.members.update(closed=True),
        }
        books.append(book.members)
        return book

    excel.extend(excel.application, Workbooks=Fake(Add=add))
    excel.format = excel.extend(excel.book, FileFormat=XLSX)
    return books


def click(excel, tag):
    (button,) = etree.parse(source("excel/ribbon.xml")).xpath(f"//*[@tag='{tag}']")
    excel.run(button.get("onAction"), Fake(Tag=tag))


def select(excel, reference):
    excel.book.active_sheet.vba_get("Range", [reference]).vba_get("Select")


def load(book):
    return openpyxl.load_workbook(io.BytesIO(book["content"]), data_only=True)


def cells(book):
    return [cell for sheet in load(book) for row in sheet.values for cell in row if cell is not None]


def figures(book):
    return {round(cell, 6) for cell in cells(book) if isinstance(cell, float)}


@pytest.mark.parametrize(("selection", "alpha"), [("H20", 0.838235), ("B3:D8", 0.888889), ("B:D", 0.888889)])
def test_analyse_adds_a_report_on_the_selection_or_the_sheet(excel, opened, selection, alpha):
    """A and B correlate 0.8, A and C 0.8, B and C 0.3."""
    excel.fill(QUIZ, top=3, left=2)
    select(excel, selection)
    click(excel, "analyse")
    assert excel.messages == []
    (report,) = opened
    assert alpha in figures(report)
    assert report["copied_after"] is excel.book.active_sheet and report["closed"]
    assert not report["path"].parent.exists()


def test_a_click_on_a_merged_title_is_a_click_on_one_cell(excel, opened):
    excel.fill([["Quiz 1"], [], *QUIZ])
    excel.book.active_sheet.vba_get("Range", ["A1:D1"]).vba_get("Merge")
    select(excel, "A1:D1")
    click(excel, "analyse")
    assert excel.messages == [] and 0.838235 in figures(opened[0])


def test_the_report_on_a_csv_file_stays_a_workbook_of_its_own(excel, opened):
    excel.fill(QUIZ)
    excel.format["FileFormat"] = CSV
    click(excel, "analyse")
    assert (opened[0]["copied_after"], opened[0]["closed"]) == (None, False)


@pytest.mark.parametrize(("selection", "said"), [("A1:D7", "Sheet1!C7"), ("A1:B6,D1:D6", "one block")])
def test_a_fault_in_the_scores_is_one_message(excel, opened, selection, said):
    excel.fill([*QUIZ, ["Ty", 1, "=1/0", 2]])
    select(excel, selection)
    click(excel, "analyse")
    (message,) = excel.messages
    assert said in message and "doctor" not in message and not opened
    assert excel.evaluate("Application.DisplayAlerts") is True


def test_a_report_is_not_analysed(excel, opened):
    excel.fill(QUIZ)
    excel.sheet(1).add_named_range(REPORT_MARK, "=$A$1")
    click(excel, "analyse")
    assert "sheet with the scores" in excel.messages[0] and not opened


@pytest.mark.parametrize("kind", TEMPLATES)
def test_each_template_is_the_command_lines(excel, opened, kind):
    click(excel, kind)
    assert opened[0]["content"] == template_bytes(kind)


@pytest.mark.parametrize("chosen", [True, False])
def test_fill_writes_the_reports_and_opens_their_summary(excel, opened, profile, chosen):
    folder = profile.home / "Marks [2026]"
    folder.mkdir()
    (folder / "quiz.csv").write_text("\n".join(",".join(map(str, row)) for row in QUIZ))
    (folder / "empty.csv").write_text("")
    picker = Fake(Title=EMPTY, Show=-int(chosen), SelectedItems=lambda _: str(folder))
    excel.extend(excel.application, FileDialog=lambda _: picker)
    click(excel, "fill_folder")
    assert (
        sorted(path.name for path in folder.glob("reports/*.xlsx")) == ["quiz.xlsx", "summary.xlsx"] * chosen
    )
    assert [book["path"].name for book in opened] == ["summary.xlsx"] * chosen
    assert [message[:13] for message in excel.messages] == ["Filled 1 of 2"] * chosen


def test_fill_says_what_to_do_when_the_dialog_gives_a_web_address(excel, opened):
    picker = Fake(Title=EMPTY, Show=-1, SelectedItems=lambda _: "https://example.invalid/Marks")
    excel.extend(excel.application, FileDialog=lambda _: picker)
    click(excel, "fill_folder")
    assert "a folder on this PC" in excel.messages[0] and not opened


def test_self_check_opens_on_its_sheet(excel, opened):
    click(excel, "self_check")
    book = load(opened[0])
    assert [sheet for sheet in book if sheet.sheet_view.tabSelected] == [book.active]
    assert {row[0] for row in book.active.values} >= set(FUNCTIONS)


def test_self_check_says_why_python_did_not_start(excel, opened):
    excel.start_failure = "Could not create Python process."
    click(excel, "self_check")
    assert excel.start_failure in excel.messages[0] and "alphasheet addin doctor" in excel.messages[0]


def test_help_lists_every_function(excel, opened):
    click(excel, "show_help")
    assert {text for f in FUNCTIONS.values() for text in (f.name, f.help, f.example)} <= set(cells(opened[0]))


def test_a_column_that_sums_the_others_is_not_taken_for_an_item(excel, opened):
    excel.fill(QUIZ)
    excel.fill([["Q4"], *([f"=2*SUM(B{row}:D{row})+1"] for row in range(2, 7))], left=5)
    click(excel, "analyse")
    assert 0.838235 in figures(opened[0])
