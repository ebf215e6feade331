"""Pressing Analyse again: which sheets make way, and which are the user's."""

import pytest
from pyopenvba.interpreter import MISSING

from alphasheet.gradebook.batch import fill
from tests.gradebook.filling import table, write
from tests.hosts.excel.quiz import ALPHA, ALPHA_OF_TWO, QUIZ, ROLE
from tests.hosts.excel.simulator import CSV, NO, YES, Fake, many


@pytest.fixture
def analysed(excel):
    excel.fill(QUIZ)
    excel.click("analyse")
    assert excel.workbook.active_sheet.name == "Summary"
    return excel


def again(excel, answer=YES, title="Sheet1"):
    excel.go_to(title)
    excel.answer_dialogs(answer)
    excel.click("analyse")


@pytest.mark.parametrize("standing_on", ["Sheet1", "Summary"])
def test_a_report_that_was_not_changed_is_replaced_once_the_user_agrees(analysed, standing_on):
    titles = analysed.titles
    analysed.go_to("Sheet1", "D1:D6").vba_get("Range", ["D1:D6"]).vba_get("ClearContents")
    again(analysed, title=standing_on)
    (question,) = analysed.messages
    assert question.startswith("Replace the earlier report (Summary, Items")
    assert (
        analysed.titles == titles
        and ALPHA_OF_TWO in analysed.figures()
        and ALPHA not in analysed.figures("Details")
    )


def test_it_is_kept_if_the_user_says_no(analysed):
    again(analysed, NO)
    assert {"Summary", "Summary (2)", "Items", "Items (2)"} <= set(analysed.titles)


@pytest.mark.parametrize("change", ["typed", "picture", "formula", "name", "chart"])
def test_a_sheet_that_the_user_changed_or_reads_from_is_kept(analysed, change):
    students, scores = analysed.sheet("Students"), analysed.sheet("Sheet1")
    chart = Fake(Chart=Fake(SeriesCollection=many([Fake(Formula="=SERIES(,,Students!$B$5:$B$9,1)")])))
    {
        "typed": lambda: students.set_value("T1", "Ring home"),
        "picture": lambda: students.add_textbox(),
        "formula": lambda: scores.set_value("H9", "=Students!B6"),
        "name": lambda: analysed.add_named_range("marks", "=Students!$B$5:$B$9"),
        "chart": lambda: analysed.extend(scores.sheet, ChartObjects=many([chart])),
    }[change]()
    again(analysed)
    assert [title for title in analysed.titles if "(2)" in title] == ["Students (2)"]
    assert '"Students"' in analysed.messages[-1]


def test_the_report_on_another_sheet_is_left_alone(analysed):
    analysed.book.vba_get("Worksheets").vba_get("Add").vba_set("Name", "Resit")
    analysed.fill([row[:3] for row in QUIZ])
    again(analysed, title="Resit")
    assert analysed.messages == []
    assert ALPHA in analysed.figures("Details") and ALPHA_OF_TWO in analysed.figures("Details (2)")


def test_the_report_on_a_csv_file_is_a_workbook_of_its_own_that_can_be_analysed_again(excel):
    excel.fill(QUIZ)
    excel.extend(excel.book, FileFormat=CSV)
    excel.click("analyse")
    titles = excel.titles
    excel.type_beside("Setup", "Q3", ROLE, "ignored")
    again(excel, title="Setup")
    assert len(excel.book.sheets_) == 1 and excel.titles == titles and ALPHA_OF_TWO in excel.figures()
    assert [message[:7] for message in excel.messages] == ["Replace"]


@pytest.mark.parametrize("standing_on", ["Sheet1", "Setup", "Summary"])
def test_a_change_in_the_setup_sheet_is_obeyed_from_then_on(analysed, standing_on):
    titles = analysed.titles
    analysed.type_beside("Setup", "Q3", ROLE, "ignored")
    for _ in range(2):
        again(analysed, title=standing_on)
        assert analysed.titles == titles and ALPHA_OF_TWO in analysed.figures()
    analysed.click("page")
    assert f"{ALPHA_OF_TWO:.2f}" in analysed.seen.pages[0].read_text("utf-8")


def test_a_slip_in_the_setup_sheet_is_named_and_nothing_changes(analysed):
    analysed.type_beside("Setup", "Q3", ROLE, "banana")
    again(analysed, title="Setup")
    (message,) = analysed.messages
    assert "Setup!C" in message and "banana" in analysed.cells("Setup") and ALPHA in analysed.figures()


def test_a_setup_sheet_with_a_picture_stays_and_still_counts(analysed):
    analysed.type_beside("Setup", "Q3", ROLE, "ignored")
    analysed.sheet("Setup").add_textbox()
    again(analysed)
    assert [title for title in analysed.titles if "Setup" in title] == ["Setup"]
    assert ALPHA_OF_TWO in analysed.figures()


def test_the_setup_sheet_of_a_selection_keeps_to_it(excel):
    excel.fill(QUIZ)
    excel.go_to("Sheet1", "A1:C6")
    excel.click("analyse")
    again(excel, title="Setup")
    assert ALPHA_OF_TWO in excel.figures() and "Summary (2)" not in excel.titles


@pytest.mark.parametrize("standing_on", ["Marks", "Setup More", "Summary"])
def test_a_filled_workbook_gets_its_report_on_all_classes_again(excel, tmp_path, standing_on):
    (filled,) = fill([write(tmp_path / "year.xlsx", More=table(1))], tmp_path / "out").outcomes
    excel.open_copy(filled.output)
    titles = excel.titles
    excel.type_beside("Setup More", "Q3", ROLE, "ignored")
    again(excel, title=standing_on)
    assert sorted(excel.titles) == sorted(titles) and len(excel.messages) == 1
    assert "ignored" in excel.cells("Setup More") and "ignored" not in excel.cells("Setup Marks")


def test_a_question_is_asked_in_the_setup_sheet_and_its_answer_gives_the_report(excel):
    rows = table()
    rows[3][2] = 99
    excel.fill(rows)
    excel.click("analyse")
    assert excel.titles == ["Sheet1", "Setup"] and excel.workbook.active_sheet.name == "Setup"
    assert not any(" --" in str(cell) for cell in excel.cells() + excel.messages)
    excel.type_beside("Setup", "If ", ROLE, "yes")
    again(excel, title="Setup")
    assert "Summary" in excel.titles and excel.titles.count("Setup") == 1


def test_our_names_give_way_to_the_users_tables(excel):
    excel.fill(QUIZ)
    sheet = excel.book.active_sheet
    table = sheet.vba_get("ListObjects").vba_get("Add", [1, sheet.vba_get("Range", ["A1:D6"]), MISSING, 1])
    table.vba_set("Name", "STUDENTS")
    excel.click("analyse")
    names = {entry.name for entry in excel.book.names_.entries}
    assert excel.messages == [] and {"Students!report_students", "Items!items"} <= names
