"""The Setup sheet in files: filled, changed by the user, and filled again."""

import openpyxl
import pandas as pd
import pyreadstat
import pytest

import alphasheet as al
from alphasheet.cli import main
from alphasheet.gradebook.batch import fill
from alphasheet.reading.formats.files import read_sheets
from alphasheet.reading.options import Options
from alphasheet.reading.questions import read_scores
from tests.gradebook.filling import OURS, table, write
from tests.libreoffice import needs_libreoffice
from tests.reading.invented import holds
from tests.reading.test_setup import KEYED, LETTERS
from tests.setups import find


def filled(path, out, **how):
    (outcome,) = fill([path], out, **how).outcomes
    return outcome


def edit(path, *changes):
    book = openpyxl.load_workbook(path)
    rows = list(book["Setup"].values)
    for name, heading, value in changes:
        i, j = find(rows, name or next(row[0] for row in rows if "no answer (" in str(row[0])), heading)
        book["Setup"].cell(i + 1, j + 1).value = value
    book.save(path)


def scores_in(path):
    ((_, scores),) = read_scores(read_sheets(path))
    return scores


def items_reported(path):
    return [row[0] for row in openpyxl.load_workbook(path)["Items"].values if str(row[0]) in table()[0]]


@pytest.mark.parametrize("in_place", [False, True])
def test_a_question_is_answered_in_the_output_and_that_is_filled_again(tmp_path, in_place):
    rows = table()
    rows[3][2] = 99
    asked = filled(write(tmp_path / "quiz.csv", rows), tmp_path / "out")
    assert "--missing=99" in asked.error and "Setup" in asked.error
    book = openpyxl.load_workbook(asked.output)
    assert (book.sheetnames, book.active.title) == (["Data", "Setup"], "Setup")
    edit(asked.output, (None, "Role", "yes"), ("Q4", "Role", "ignored"))
    again = filled(asked.output, tmp_path / "out", in_place=in_place)
    assert again.error is None
    assert sorted(openpyxl.load_workbook(again.output).sheetnames) == sorted(["Data", "Setup", *OURS])
    assert items_reported(again.output) == ["Q1", "Q2", "Q3", "Q5"]


def test_a_slip_leaves_the_file_as_it_is(tmp_path, capsys):
    path = write(tmp_path / "quiz.xlsx")
    filled(path, tmp_path / "out", in_place=True)
    edit(path, ("Q1", "Role", "itme"))
    before = path.read_bytes()
    for command in (["fill", "--in-place", "--out", str(tmp_path / "out")], ["report"], ["read"]):
        assert main([*command, str(path)]) == 1
        assert 'Setup!C13 says "itme"' in capsys.readouterr().err
    assert path.read_bytes() == before


def test_the_sheet_has_drop_downs_and_prints_its_headings_on_every_page(tmp_path):
    sheet = openpyxl.load_workbook(filled(write(tmp_path / "quiz.csv"), tmp_path / "out").output)["Setup"]
    lists = {str(each.sqref): each.formula1 for each in sheet.data_validations.dataValidation}
    assert "ignored" in lists["C12:C17"] and lists["E12:E17"] == '"yes,no"'
    assert (sheet.print_title_rows, sheet["C11"].value) == ("$11:$11", "Role")
    assert [sheet[cell].value for cell in ("A5", "A7")] == ["Pass mark", "Blanks"]
    smallest = min(cell.font.size for row in sheet["A1:J40"] for cell in row if cell.value)
    assert smallest * sheet.page_setup.scale / 100 >= 9


def test_the_setup_of_a_hidden_sheet_is_hidden(tmp_path):
    book = openpyxl.load_workbook(path := write(tmp_path / "quiz.xlsx", Private=table(1)))
    book["Private"].sheet_state = "veryHidden"
    book.save(path)
    book = openpyxl.load_workbook(filled(path, tmp_path / "out").output)
    assert (book["Setup Marks"].sheet_state, book["Setup Private"].sheet_state) == ("visible", "veryHidden")


def test_the_ranges_of_an_spss_file_outlast_its_copy(tmp_path):
    frame = pd.DataFrame(
        [[min(cell, 3) + 1 for cell in row[1:]] for row in table()[1:]], columns=table()[0][1:]
    )
    labels = {name: {1: "never", 7: "always"} for name in frame}
    pyreadstat.write_sav(frame, tmp_path / "calm.sav", variable_value_labels=labels)
    output = filled(tmp_path / "calm.sav", tmp_path / "out").output
    edit(output, ("Q2", "Reversed", "yes"))
    assert scores_in(output).values[:, 1].tolist() == (8 - frame["Q2"]).tolist()


def test_the_copy_of_an_spss_file_reads_as_the_file_did(tmp_path):
    frame = pd.DataFrame([row[1:] for row in table()[1:]], columns=table()[0][1:])
    frame["school"] = [1 + i % 2 for i in range(len(frame))]
    labels = {"school": {1: "Hill", 2: "=Vale"}}
    pyreadstat.write_sav(frame, tmp_path / "calm.sav", variable_value_labels=labels)
    output = filled(tmp_path / "calm.sav", tmp_path / "out").output
    first, again = (al.analyze(al.read(path)[0], by="school") for path in (tmp_path / "calm.sav", output))
    assert [group.name for group in again.comparison.groups] == ["=Vale", "Hill"]
    assert (again.person, again.summary) == ("respondent", first.summary)


MACRO = """Sub Change(source, target)
    Dim hidden(0) As New com.sun.star.beans.PropertyValue, filter(0) As New com.sun.star.beans.PropertyValue
    hidden(0).Name = "Hidden" : hidden(0).Value = True
    filter(0).Name = "FilterName" : filter(0).Value = "Calc MS Excel 2007 XML"
    book = StarDesktop.loadComponentFromURL(ConvertToURL(source), "_blank", 0, hidden())
    book.Sheets.getByName("Setup").getCellRangeByName("C14").String = "ignored"
    book.Sheets.getByName("Setup").getCellRangeByName("F15").String = "A"
    book.Sheets.getByName("Data").Columns.insertByIndex(1, 1)
    book.Sheets.getByName("Data").getCellRangeByName("B1").String = "Remarks"
    book.storeToURL(ConvertToURL(target), filter())
    book.close(True)
End Sub"""


@needs_libreoffice
def test_a_role_and_a_key_changed_in_libreoffice_are_obeyed(tmp_path):
    from tests.hosts.libreoffice.calc import User

    first, saved = (
        filled(write(tmp_path / "quiz.csv", KEYED), tmp_path / "out").output,
        tmp_path / "saved.xlsx",
    )
    user = User(tmp_path / "home")
    user.convert(first, "ods")  # which also makes the profile
    user.write_macros(MACRO)
    assert user.start(f'macro:///Standard.Module1.Change("{first}","{saved}")').wait() == 0
    for path in (saved, *(user.convert(saved, kind) for kind in ("ods", "xls"))):
        again = filled(path, tmp_path / path.suffix[1:], in_place=True)
        book = openpyxl.load_workbook(again.output)
        assert sorted(book.sheetnames) == sorted(["Data", "Setup", *OURS]), again.notes
        assert items_reported(again.output) == ["Q1", "Q3", "Q4", "Q5"]
        holds(scores_in(again.output), (list("ABADA") == LETTERS)[:, [0, 2, 3, 4]])
        assert {row[10] for row in book["Setup"].values} == {None, "Your notes"}


def with_a_comment_on_setup(tmp_path):
    filled(path := write(tmp_path / "quiz.xlsx"), tmp_path / "out", in_place=True)
    book = openpyxl.load_workbook(path)
    book["Setup"]["A1"].comment = openpyxl.comments.Comment("Checked", "Head")
    book.save(path)
    return path


def test_a_setup_sheet_that_has_a_comment_stays_the_only_one_and_goes_on_counting(tmp_path):
    path = with_a_comment_on_setup(tmp_path)
    for item, left in (("Q2", ["Q1", "Q3", "Q4", "Q5"]), ("Q4", ["Q1", "Q3", "Q5"])):
        edit(path, (item, "Role", "ignored"))
        assert filled(path, tmp_path / "out", in_place=True).error is None
        assert [name for name in openpyxl.load_workbook(path).sheetnames if "Setup" in name] == ["Setup"]
        assert items_reported(path) == left


def test_where_it_cannot_hold_a_new_choice_the_user_is_told_which_sheet_counts(tmp_path):
    path = with_a_comment_on_setup(tmp_path)
    outcome = filled(path, tmp_path / "out", in_place=True, options=Options(pass_mark=9))
    assert 'make your choices in "Setup (2)"' in " ".join(outcome.notes)
    assert scores_in(path).pass_mark == "9"


def test_a_formula_that_reads_a_setup_cell_goes_on_reading_that_choice(tmp_path):
    filled(path := write(tmp_path / "quiz.xlsx"), tmp_path / "out", in_place=True)
    book = openpyxl.load_workbook(path)
    i, _ = find(list(book["Setup"].values), "Confidence")
    book.create_sheet("Mine")["A1"] = f"=Setup!C{i + 1}"
    for row, cell in zip(
        book["Marks"].iter_rows(min_col=7, max_col=7), ["Q6", *[1, 2, 4] * 99], strict=False
    ):
        row[0].value = cell
    book.save(path)
    filled(path, tmp_path / "out", in_place=True)
    assert openpyxl.load_workbook(path)["Setup"].cell(i + 1, 1).value == "Confidence"
    assert "Q6" in scores_in(path).items


def test_the_summary_states_the_level_that_a_file_chose_for_its_interval(tmp_path):
    chosen = filled(write(tmp_path / "chosen.xlsx"), tmp_path / "first").output
    edit(chosen, ("Confidence", "Role", 0.8))
    fill([chosen, write(tmp_path / "usual.xlsx")], tmp_path / "out")
    summary = pd.read_excel(tmp_path / "out/summary.xlsx", engine="openpyxl")
    assert summary["Level"].tolist() == ["80%", "95%"]
    assert summary["Low"][0] > summary["Low"][1]
