"""Pressing Analyse again: which sheets make way, and which are the user's."""

import pytest

from tests.hosts.excel.quiz import ALPHA, ALPHA_OF_TWO, QUIZ
from tests.hosts.excel.simulator import CSV, Fake, many

YES, NO = 6, 7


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
        analysed.titles == titles and ALPHA_OF_TWO in analysed.figures() and ALPHA not in analysed.figures()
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
    again(excel, title="Summary")
    assert len(excel.book.sheets_) == 1 and excel.titles == titles and ALPHA in excel.figures()
    assert [message[:7] for message in excel.messages] == ["Replace"]
