"""The ribbon's buttons, from their VBA callbacks to the workbooks that they open."""

import io

import openpyxl
import pytest
from pyopenvba.interpreter._values import error

from alphasheet.errors import AlphasheetError
from alphasheet.formulas.table import FUNCTIONS
from alphasheet.reading.own_sheets import REPORT_MARK
from alphasheet.workbook.templates import TEMPLATES, template_bytes
from tests.hosts.excel.quiz import ALPHA, ALPHA_OF_TWO, QUIZ, QUIZ_CSV


@pytest.mark.parametrize(
    ("selection", "alpha"),
    [("H20", ALPHA), ("B3:D8", ALPHA_OF_TWO), ("B:D", ALPHA_OF_TWO), ("C4:C8,E4:E8", ALPHA_OF_TWO)],
)
def test_analyse_adds_a_report_on_the_selection_or_the_sheet(excel, selection, alpha):
    excel.fill(QUIZ, top=3, left=2)
    excel.go_to("Sheet1", selection)
    excel.click("analyse")
    assert excel.messages == []
    assert excel.workbooks() == [excel.book] and alpha in excel.figures()
    assert not excel.seen.books[0].path.parent.exists()


def test_a_click_on_a_merged_title_is_a_click_on_one_cell(excel):
    excel.fill([["Quiz 1"], [], *QUIZ])
    excel.book.active_sheet.vba_get("Range", ["A1:D1"]).vba_get("Merge")
    excel.go_to("Sheet1", "A1:D1")
    excel.click("analyse")
    assert excel.messages == [] and ALPHA in excel.figures()


def test_a_fault_in_the_scores_is_one_message(excel):
    excel.fill([*QUIZ, ["Ty", 1, "=1/0", 2]])
    excel.go_to("Sheet1", "A1:D7")
    excel.click("analyse")
    (message,) = excel.messages
    assert "Sheet1!C7" in message and "doctor" not in message and " --" not in message


@pytest.mark.parametrize("fault", ["none", "scores", "python", "copy"])
@pytest.mark.parametrize("before", [(True, False), (False, "Another macro's words")])
def test_a_button_leaves_excels_settings_as_they_were(excel, fault, before):
    def refuse():
        raise error(1004)

    settings = excel.extend(excel.application, DisplayAlerts=before[0], StatusBar=before[1])
    excel.fill(QUIZ[: 1 if fault == "scores" else None])
    excel.start_failure = "exited" if fault == "python" else ""
    if fault == "copy":
        excel.extend(excel.book, Sheets=lambda *_: refuse())
    excel.click("analyse")
    assert tuple(settings.values()) == before
    assert len(excel.messages) == (fault != "none")
    assert (ALPHA in excel.figures()) == (fault in ("none", "copy"))


def test_a_report_is_not_analysed(excel):
    excel.fill(QUIZ)
    excel.sheet(1).add_named_range(REPORT_MARK, "=$A$1")
    excel.click("analyse")
    assert "sheet with the scores" in excel.messages[0] and not excel.seen.books


def test_the_page_opens_in_the_browser_and_is_deleted_when_excel_closes(excel):
    excel.fill(QUIZ)
    excel.click("page")
    excel.click("show_help")
    (page,) = excel.seen.pages
    assert "<svg" in page.read_text("utf-8")
    assert not any(f">{row[0]}<" in page.read_text("utf-8") for row in QUIZ[1:])
    excel.run("ThisWorkbook.Workbook_BeforeClose", False)
    assert not page.parent.exists()


def test_the_slips_have_a_page_for_each_student(excel):
    excel.fill(QUIZ)
    excel.click("slips")
    assert all(f">{row[0]}<" in excel.seen.pages[0].read_text("utf-8") for row in QUIZ[1:])


def test_closing_excel_does_not_start_python(excel):
    excel.run("ThisWorkbook.Workbook_BeforeClose", False)
    assert excel.seen.commands == []


@pytest.mark.parametrize("kind", TEMPLATES)
def test_each_template_is_the_command_lines(excel, kind):
    excel.click(kind)
    assert excel.messages == [] and excel.seen.books[0].content == template_bytes(kind)


@pytest.mark.parametrize("chosen", [True, False])
def test_fill_writes_the_reports_and_opens_their_summary(excel, profile, chosen):
    folder = profile.home / "Marks [2026]"
    folder.mkdir()
    (folder / "quiz.csv").write_text(QUIZ_CSV)
    (folder / "empty.csv").write_text("")
    excel.choose_folder(folder if chosen else None)
    excel.click("fill_folder")
    assert (
        sorted(path.name for path in folder.glob("reports/*.xlsx")) == ["quiz.xlsx", "summary.xlsx"] * chosen
    )
    assert [book.path.name for book in excel.seen.books] == ["summary.xlsx"] * chosen
    assert [message[:13] for message in excel.messages] == ["Filled 1 of 2"] * chosen


def test_fill_says_what_to_do_when_the_dialog_gives_a_web_address(excel):
    excel.choose_folder("https://example.invalid/Marks")
    excel.click("fill_folder")
    assert "a folder on this PC" in excel.messages[0] and not excel.seen.books


def test_self_check_opens_on_its_sheet(excel):
    excel.click("self_check")
    book = openpyxl.load_workbook(io.BytesIO(excel.seen.books[0].content))
    assert [sheet for sheet in book if sheet.sheet_view.tabSelected] == [book.active]
    assert {row[0] for row in book.active.values} >= set(FUNCTIONS)


def test_self_check_says_why_python_did_not_start(excel):
    excel.start_failure = "Could not create Python process."
    excel.click("self_check")
    assert excel.start_failure in excel.messages[0] and "alphasheet addin doctor" in excel.messages[0]


def test_help_lists_every_function(excel):
    excel.click("show_help")
    assert {text for f in FUNCTIONS.values() for text in (f.name, f.help, f.example)} <= set(excel.cells())


def test_a_column_that_sums_the_others_is_not_taken_for_an_item(excel):
    excel.fill(QUIZ)
    excel.fill([["Q4"], *([f"=2*SUM(B{row}:D{row})+1"] for row in range(2, 7))], left=5)
    excel.click("analyse")
    assert ALPHA in excel.figures()


def test_a_bad_date_or_formatted_empty_rows_on_any_sheet_do_not_stop_the_report(excel):
    excel.fill([["Born"], [3e7]])
    excel.book.active_sheet.vba_get("Range", ["A2"]).vba_set("NumberFormat", "dd/mm/yyyy")
    excel.book.vba_get("Worksheets").vba_get("Add").vba_set("Name", "Quiz")
    excel.fill(QUIZ)
    excel.book.active_sheet.vba_get("Range", ["AI1048576"]).vba_set("NumberFormat", "0.0")
    excel.click("analyse")
    assert excel.messages == [] and ALPHA in excel.figures()


@pytest.mark.parametrize("gap", ["\n", " ", ""])
def test_a_long_message_is_shown_whole_in_several_boxes(excel, monkeypatch, gap):
    def refuse():
        raise AlphasheetError(text)

    text = gap.join(f"Sentence{number}." for number in range(200))
    monkeypatch.setattr("alphasheet.hosts.excel.actions.help_book", refuse)
    excel.click("show_help")
    assert "".join(message.removesuffix("\n(continued)") for message in excel.messages) == text
    assert len(excel.messages) == 3
