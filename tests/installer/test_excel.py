"""The installed add-in, from its VBA through xlwings' DLL and COM to the installed Python."""

import json
import os
import signal
from pathlib import Path

import pytest
from pyopenvba.interpreter import VBAErrorValue

from alphasheet.formulas.table import FUNCTIONS
from tests.hosts.excel.quiz import ALPHA, ALPHA_OF_TWO, QUIZ, QUIZ_CSV, ROLE
from tests.hosts.excel.simulator import OK, RIBBON, YES
from tests.hosts.excel.test_range_box import PROPOSED, ROWS, has_alpha
from tests.hosts.windows import example_scores
from tests.installer.library import invoke

EXPECTED = json.loads(Path(os.environ["ALPHASHEET_EXPECTED"]).read_text("ascii"))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_function_gives_what_it_gives_on_linux(excel, name):
    excel.fill(example_scores())
    answer = excel.formula(FUNCTIONS[name].example)
    if not isinstance(answer, tuple):
        answer = (answer,)
    rows = answer if isinstance(answer[0], tuple) else [answer]
    assert [list(row) for row in rows] == [pytest.approx(row, abs=1e-5) for row in EXPECTED[name]]


def test_errors_and_any_letters_cross_both_ways(excel):
    excel.book.active_sheet.vba_set("Name", "Тест 一")
    excel.fill([*QUIZ, ["Ty", 1, "=1/0", 2]])
    assert excel.formula("=SPARSE_ALPHA(A1:D7)") == VBAErrorValue(2015)
    said = str(excel.formula("=RELIABILITY(A1:D7)"))
    assert "Тест 一" in said and "#DIV/0!" in said


@pytest.mark.parametrize("tag", RIBBON.xpath("//@tag"))
def test_each_button_opens_a_workbook_or_a_page(excel, tag, tmp_path):
    for number in range(8):  # enough to be shared among processes
        (tmp_path / f"Класс {number}.csv").write_text(QUIZ_CSV)
    excel.choose_folder(tmp_path)
    excel.fill(QUIZ)
    excel.click(tag)
    assert [message[:13] for message in excel.messages] == ["Filled 8 of 8"] * (tag == "fill_folder")
    assert len(excel.seen.books + excel.seen.pages) == 1
    assert all("<html" in page.read_text("utf-8") for page in excel.seen.pages)
    assert ALPHA in excel.figures() or tag not in ("analyse", "fill_folder")


def test_analyse_obeys_an_edited_setup_sheet(excel):
    excel.fill(QUIZ)
    excel.click("analyse")
    titles = excel.titles
    excel.type_beside("Setup", "Q3", ROLE, "ignored")
    excel.answer_dialogs(YES)
    excel.click("analyse")
    assert (
        excel.titles == titles and ALPHA_OF_TWO in excel.figures() and ALPHA not in excel.figures("Details")
    )


def test_the_range_box_is_asked_for_and_answered_through_com(excel):
    excel.fill(ROWS)
    excel.picks = [OK]
    excel.click("analyse")
    assert [box.selected for box in excel.seen.boxes] == [PROPOSED] and has_alpha(excel, ROWS)


def test_python_starts_again_after_it_is_killed(pc, excel):
    excel.fill(QUIZ)
    for _ in range(2):
        assert excel.formula("=CRONBACH_ALPHA(A1:D6)") == pytest.approx(ALPHA, abs=1e-6)
        with pytest.raises(Exception, match="COM error"):
            invoke(excel.server, "Exec", [f"import os; os.kill(os.getpid(), {signal.SIGTERM:d})"])
    assert excel.formula("=SPEARMAN_BROWN(0.5,3)") == 0.75
    pc.close_excel()
