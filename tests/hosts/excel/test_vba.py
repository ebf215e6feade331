"""The add-in's own VBA, run by an interpreter."""

from datetime import datetime

import pytest
from pyopenvba.interpreter import VBAErrorValue
from pyopenvba.interpreter._values import error

from alphasheet.formulas.fitting import fitted
from alphasheet.formulas.table import FUNCTIONS, evaluate
from alphasheet.hosts.excel.places import dll_name
from tests.hosts.excel.simulator import to_python
from tests.hosts.windows import example_arguments, example_scores

NAMED = [["Name", "Q1", "Q2"], ["V", 1, 2], ["W", 2, 1], ["X", 3, 4], ["Y", 4, 3], ["Z", 5, 5]]
ALPHA = pytest.approx(8 / 9)
VALUE, NUM, NOT_AVAILABLE = VBAErrorValue(2015), VBAErrorValue(2036), VBAErrorValue(2042)


@pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)
def test_each_wrapper_computes_its_example(excel, function):
    excel.fill(example_scores())
    expected = evaluate(function.name, example_arguments(function))
    if function.gives == "table":
        expected = tuple(map(tuple, fitted(expected, 1, 1)))
    assert excel.formula(function.example) == expected


def test_a_function_that_cannot_answer_gives_a_real_error(excel):
    excel.fill([[1, 4], [2, 3], [3, 2], [4, 1], [5, "seven"]])
    assert excel.formula("=SPARSE_ALPHA(A1:B4)") == NUM
    assert excel.formula("=SPARSE_ALPHA(A1:B5)") == excel.formula("=EIGEN_RATIO_CI(A1:B5)") == VALUE


def test_a_message_names_the_real_address(excel):
    excel.fill([*NAMED, ["U", 3, "=1/0"]], top=4, left=2)
    assert "Sheet1!D10 shows the error #DIV/0!" in str(excel.formula("=RELIABILITY(B4:D10)"))


@pytest.mark.parametrize(
    ("reference", "sent"),
    [("B:D", (9, 3, 1, 2)), ("B:Z", (9, 3, 1, 2)), ("3:9", (7, 4, 3, 1)), ("B4:D1048576", (6, 3, 4, 2))],
)
def test_whole_columns_and_rows_are_clipped_at_the_bottom_and_right_only(excel, reference, sent):
    excel.fill(NAMED, top=4, left=2)
    answer = excel.formula(f"=SPARSE_ALPHA({reference})")
    cells, _, row, column = excel.seen.calls[-1][2][0]
    assert (len(cells), len(cells[0]), row, column) == sent
    assert answer == ALPHA


def test_capability_of_whole_columns_stays_aligned_with_them(excel):
    excel.fill(NAMED, top=4, left=3)
    assert excel.formula("=CAPABILITY(C:E)")[3:] == excel.formula("=CAPABILITY(C4:E9)")


def test_columns_past_the_contents_are_an_error(excel):
    excel.fill(NAMED)
    assert excel.formula("=SPARSE_ALPHA(X:Z)") in (VALUE, NUM)


def test_several_blocks_are_refused_and_not_read_as_the_first(excel):
    excel.fill(example_scores())
    assert excel.evaluate('SPARSE_ALPHA(Range("A1:B9,A12:B20"))') == VALUE


def test_a_range_past_the_limit_is_refused_before_it_is_read(excel):
    excel.fill([[1]], top=1_000_000, left=100)
    assert excel.formula("=SPARSE_ALPHA(A:CV)") == VALUE
    assert not excel.seen.calls


def test_a_table_fills_a_fixed_array(excel):
    excel.fill(NAMED)
    excel.application_members["Caller"] = excel.book.active_sheet.vba_get("Range", ["F1:I5"])
    table = excel.formula("=SPARSE_CORREL(A1:C6)")
    assert (len(table), table[1][2:], table[4]) == (5, (pytest.approx(0.8), ""), ("",) * 4)


def test_neither_a_workbook_nor_a_file_beside_it_chooses_the_python(excel, profile, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("alphasheet.conf", "xlwings.conf"):
        (tmp_path / name).write_text('"INTERPRETER_WIN","theirs.exe"\n"DLL_FOLDER","."\n')
    for name in ("alphasheet.conf", "xlwings.conf", "alphasheet.py"):
        excel.book.vba_get("Worksheets").vba_get("Add").vba_set("Name", name)
        excel.fill([["INTERPRETER_WIN", "theirs.exe"], ["PYTHONPATH", str(tmp_path)]])
    assert excel.formula("=SPEARMAN_BROWN(0.5,3)") == 0.75
    python = profile.home / "env" / "python.exe"
    assert excel.seen.commands == [f'"{python}" -E -P -m alphasheet.hosts.excel.server $(CLSID) 1']
    assert excel.seen.libraries == [f"{python.parent}\\{dll_name(64)}"]
    assert len(excel.seen.calls[0]) == 3  # no workbook, in which xlwings would look for code


def test_without_settings_nothing_is_started(excel, profile):
    profile.settings.unlink()
    assert excel.formula("=SPEARMAN_BROWN(0.5,3)") == NOT_AVAILABLE
    assert excel.seen.commands == excel.seen.libraries == []


def test_a_failed_start_is_not_repeated_for_each_cell_but_is_tried_again_later(excel):
    excel.start_failure = "exited"
    excel.interpreter.frozen_now = datetime(2026, 1, 1, 9, 0)
    assert [excel.formula("=SPEARMAN_BROWN(0.5,3)") for _ in range(3)] == [NOT_AVAILABLE] * 3
    assert len(excel.seen.commands) == 1
    excel.start_failure = ""
    excel.interpreter.frozen_now = datetime(2026, 1, 1, 9, 1)
    assert excel.formula("=SPEARMAN_BROWN(0.5,3)") == 0.75


@pytest.mark.parametrize("refuses_hidden", [False, True])
def test_the_wizard_gets_every_help_text_once(excel, refuses_hidden):
    book, described = excel.extend(excel.book, IsAddin=True), []

    def macro_options(**named):
        if refuses_hidden and book["IsAddin"]:
            raise error(1004)
        named = {key.lower(): to_python(value) for key, value in named.items()}
        described.append(
            (named["macro"].partition("!")[2], named["description"], named["argumentdescriptions"])
        )

    excel.extend(excel.application, MacroOptions=macro_options)
    for _ in range(2):
        excel.run("ThisWorkbook.Host_WorkbookActivate", excel.book)
    assert described == [(f.name, f.help, tuple(a.help for a in f.arguments)) for f in FUNCTIONS.values()]
    assert book["IsAddin"] is True


def test_a_date_that_cannot_be_is_a_number_and_the_other_dates_stay_dates(excel):
    excel.fill([[45000, 45001, 1], [-693555, 45002, 2]])
    sheet = excel.book.active_sheet
    sheet.vba_get("Range", ["A1:B2"]).vba_set("NumberFormat", "yyyy-mm-dd")
    with pytest.raises(Exception, match="Overflow"):
        sheet.vba_get("Range", ["A1:C2"]).vba_get("Value")
    excel.formula("=RELIABILITY(A1:C2)")
    march = [datetime(2023, 3, day) for day in (15, 16, 17)]
    assert excel.seen.calls[-1][2][0][0] == ((march[0], march[1], 1), (-693555, march[2], 2))


@pytest.mark.parametrize("height", [2, 3, 7, 64, 65])
def test_cells_that_are_only_formatted_are_not_read_and_hidden_rows_are(excel, height):
    excel.fill([[1, 2, 3]] * height)
    sheet = excel.book.active_sheet
    sheet.vba_get("Range", ["AI1048576"]).vba_set("NumberFormat", "0.0")
    sheet.vba_get("Rows", [height]).vba_set("Hidden", True)
    assert sheet.vba_get("UsedRange").vba_get("CountLarge") == 35 * 1_048_576
    excel.formula("=SPARSE_ALPHA(A:AZ)")
    assert excel.seen.calls[-1][2][0][0] == ((1, 2, 3),) * height


@pytest.mark.parametrize("missing", ["python", "settings"])
def test_on_a_pc_to_which_only_the_add_in_has_roamed_it_says_so(excel, profile, missing):
    (profile.settings if missing == "settings" else profile.home / "env" / "python.exe").unlink()
    assert excel.formula("=SPEARMAN_BROWN(0.5,3)") == NOT_AVAILABLE
    excel.click("self_check")
    (message,) = excel.messages
    assert "not on this PC" in message and "doctor" not in message and excel.seen.commands == []


def test_whole_columns_of_scores_and_of_labels_keep_the_same_rows(excel):
    excel.fill([*NAMED, ["Absent"]])
    excel.formula("=RELIABILITY(B:C,A:A)")
    assert [len(cells) for cells, *_ in excel.seen.calls[-1][2][:2]] == [7, 7]
