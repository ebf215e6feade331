"""A reading that is not proved is confirmed or corrected in Excel's range box."""

import pytest

from alphasheet.reading.own_sheets import SETUP_MARK
from tests.gradebook.filling import alpha_of, table
from tests.hosts.excel.quiz import QUIZ, ROLE
from tests.hosts.excel.simulator import CANCEL, CSV, OK, YES

QUESTIONS = table()
# Nothing says whether the last column is a part of the test.
ROWS = [[*row, "Lab" if i == 0 else 40 + 3 * (7 * i % 13)] for i, row in enumerate(QUESTIONS)]
LATE = ["Pupil Late", *ROWS[2][1:]]
PROPOSED, WITHOUT_LAB = "B2:G15", "B2:F15"


def has_alpha(excel, rows):
    return round(alpha_of(rows), 6) in excel.figures()


def selection(excel):
    return excel.application.vba_get("Selection").vba_get("Address", [False, False])


def live_setups(excel):
    return sorted(
        {each.name.partition("!")[0] for each in excel.book.names_.entries if SETUP_MARK in each.name}
    )


def press(excel, button, *picks):
    excel.picks = list(picks)
    excel.click(button)
    assert excel.picks == []


@pytest.fixture
def unproved(excel):
    excel.fill(ROWS)
    excel.go_to("Sheet1", "J3")
    return excel


@pytest.mark.parametrize("button", ["analyse", "page", "slips"])
def test_a_proved_table_is_not_asked_about(excel, button):
    excel.fill(QUIZ)
    press(excel, button)
    assert excel.seen.boxes == excel.messages == [] and excel.seen.books + excel.seen.pages


def test_a_selection_is_not_asked_about(unproved):
    unproved.go_to("Sheet1", WITHOUT_LAB)
    press(unproved, "analyse")
    assert unproved.seen.boxes == [] and has_alpha(unproved, QUESTIONS)


def test_ok_accepts_the_selected_proposal_for_good_and_later_students_count(unproved):
    press(unproved, "analyse", OK)
    (box,) = unproved.seen.boxes
    assert (box.sheet, box.selected) == ("Sheet1", PROPOSED) and "Lab" in box.prompt
    assert unproved.messages == [] and has_alpha(unproved, ROWS)
    unproved.book.sheet_named("Sheet1").vba_get("Select")
    assert selection(unproved) == "J3"
    unproved.fill([LATE], top=16)
    unproved.answer_dialogs(YES)
    press(unproved, "analyse")
    assert has_alpha(unproved, [*ROWS, LATE])


@pytest.mark.parametrize("file_format", [51, CSV])
@pytest.mark.parametrize(
    ("dragged", "columns"), [(WITHOUT_LAB, "ABCDEF"), ("B:D", "ABCD"), ("B2:C15,E2:E15,G2:G15", "ABCEG")]
)
def test_other_cells_that_are_dragged_over_count(unproved, dragged, columns, file_format):
    unproved.extend(unproved.book, FileFormat=file_format)
    press(unproved, "analyse", dragged)
    assert unproved.messages == []
    assert has_alpha(unproved, [[row[ord(letter) - 65] for letter in columns] for row in ROWS])


def test_a_student_below_the_stored_cells_is_asked_about(unproved):
    press(unproved, "analyse", WITHOUT_LAB)
    unproved.go_to("Sheet1")
    unproved.fill([LATE], top=16)
    unproved.answer_dialogs(YES)
    press(unproved, "analyse", "B2:G16")
    assert has_alpha(unproved, [*ROWS, LATE]) and live_setups(unproved) == ["Setup"]


@pytest.mark.parametrize("button", ["analyse", "page", "slips"])
def test_cancel_does_nothing(unproved, button):
    press(unproved, button, CANCEL)
    assert unproved.seen.books == unproved.seen.pages == unproved.messages == []
    assert (unproved.titles, selection(unproved)) == (["Sheet1"], "J3")


@pytest.mark.parametrize(("button", "shown"), [("page", "14 students, 3 items"), ("slips", "Pupil Ax")])
def test_the_page_and_the_slips_ask_likewise(unproved, button, shown):
    press(unproved, button, "B2:D15")
    assert shown in unproved.seen.pages[0].read_text("utf-8")


def test_cells_on_another_sheet_are_refused(unproved):
    unproved.book.vba_get("Worksheets").vba_get("Add").vba_set("Name", "Other")
    unproved.go_to("Sheet1")
    press(unproved, "analyse", "Other!B2:D15")
    assert "not on Sheet1" in unproved.messages[0] and not unproved.seen.books


def test_each_unproved_table_of_the_sheet_has_its_box(unproved):
    second = [[*row[:5], extra[-1]] for row, extra in zip(table(1), ROWS, strict=True)]
    second[0] = ["Name", "R1", "R2", "R3", "R4", "Oral"]
    unproved.fill(second, top=20)
    press(unproved, "analyse", OK, "B21:E34")
    assert [box.selected for box in unproved.seen.boxes] == [PROPOSED, "B21:F34"]
    assert has_alpha(unproved, ROWS) and has_alpha(unproved, [row[:5] for row in second])


def test_a_table_on_its_side_is_selected_as_it_lies(excel):
    excel.fill(list(zip(*ROWS, strict=True)))
    press(excel, "analyse", OK)
    assert excel.seen.boxes[0].selected == "B2:O7" and has_alpha(excel, ROWS)


def test_a_long_question_still_fits_the_box(excel):
    headings = [f"𝄞𝄞 {word} of the long project in the spring" for word in ("Start", "Core", "End", "Mood")]
    excel.fill(QUESTIONS)
    excel.fill(
        [headings, *([row[-1] * n + i % n for n in (20, 30, 70, 200)] for i, row in enumerate(ROWS[1:]))],
        left=7,
    )
    press(excel, "analyse", "B2:F15")
    assert "…\n" in excel.seen.boxes[0].prompt and has_alpha(excel, QUESTIONS)


def test_ok_answers_only_what_the_box_shows_and_the_rest_is_asked_in_the_setup_sheet(unproved):
    unproved.fill([[99]], top=4, left=3)
    press(unproved, "page", OK)
    assert "99" in unproved.messages[0] and "Press Analyse" in unproved.messages[0]
    press(unproved, "analyse", OK)
    assert unproved.titles == ["Sheet1", "Setup"]
    unproved.type_beside("Setup", "If ", ROLE, "yes")
    press(unproved, "analyse")
    assert "Summary" in unproved.titles and live_setups(unproved) == ["Setup"]


def test_a_setup_sheet_that_must_stay_stops_counting_when_a_new_one_has_more_to_say(unproved):
    press(unproved, "analyse", WITHOUT_LAB)
    unproved.sheet("Setup").add_textbox()
    unproved.go_to("Sheet1", "B2:D15")
    unproved.answer_dialogs(YES)
    press(unproved, "analyse")
    assert live_setups(unproved) == ["'Setup (2)'"] and 'in "Setup (2)"' in unproved.messages[-1]
    unproved.go_to("Sheet1")
    unproved.answer_dialogs(YES)
    press(unproved, "analyse")
    assert has_alpha(unproved, [row[:4] for row in ROWS]) and live_setups(unproved) == ["'Setup (2)'"]


def test_where_no_table_is_found_the_user_is_told_to_select_one(excel):
    excel.fill([["Notes"], ["Ring home"]])
    press(excel, "analyse")
    assert "Select the scores" in excel.messages[0] and "Setup" not in excel.messages[0]
