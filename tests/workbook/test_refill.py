import pytest
from openpyxl.comments import Comment
from openpyxl.styles import Font, PatternFill
from openpyxl.workbook.defined_name import DefinedName

from alphasheet.reading.own_sheets import SETUP_MARK
from alphasheet.workbook.canvas import Canvas
from alphasheet.workbook.titles import free_title
from tests.libreoffice import convert, needs_libreoffice
from tests.workbook.books import (
    filled,
    opened,
    ours,
    patched,
    refilled,
    resaved,
    theirs,
    with_part,
    with_sheets,
)
from tests.workbook.package_check import faults, parts


def figures(content):
    assert faults(content) == []
    return {sheet.title: sheet["A2"].value for sheet in opened(content)}


def move(workbook):
    workbook.move_sheet("Reliability", -1)


def test_filling_again_adds_nothing():
    once = filled(theirs())
    twice = filled(once)
    assert figures(twice) == {"Marks": 1, "Reliability": 0.8125}
    assert parts(twice).keys() == parts(once).keys()
    assert parts(twice)["xl/styles.xml"] == parts(once)["xl/styles.xml"]
    assert parts(filled(twice)) == parts(twice)


def test_their_sheet_with_our_title_stays():
    result = filled(filled(theirs("RELIABILITY")), figure=0.5)
    assert figures(result) == {"RELIABILITY": 1, "Reliability (2)": 0.5}


def test_a_moved_report_is_replaced_where_it_is():
    result = filled(resaved(filled(theirs()), move), figure=0.5)
    assert list(figures(result).items()) == [("Reliability", 0.5), ("Marks", 1)]


def test_a_renamed_report_is_theirs():
    renamed = resaved(filled(theirs()), lambda book: setattr(book["Reliability"], "title", "Before regrade"))
    result, kept = refilled(filled(renamed), figure=0.5)
    assert (figures(result), kept) == (
        {"Marks": 1, "Before regrade": 0.8125, "Reliability": 0.5},
        ["Before regrade"],
    )


def test_sorting_and_resizing_are_no_change():
    def sort(workbook):
        sheet = workbook["Reliability"]
        for upper, lower in zip(sheet[2], sheet[3], strict=True):
            upper.value, lower.value = lower.value, upper.value
            upper._style, lower._style = lower._style, upper._style
        sheet.column_dimensions["A"].width = 40

    assert figures(filled(resaved(filled(theirs()), sort), figure=0.5)) == {"Marks": 1, "Reliability": 0.5}


@needs_libreoffice
def test_a_report_is_replaced_after_libreoffice_saved_it_and_styles_do_not_pile_up(tmp_path):
    content, sizes = resaved(filled(theirs()), move), []
    for turn in range(3):
        (tmp_path / "book.xlsx").write_bytes(content)
        (saved,) = convert([tmp_path / "book.xlsx"], tmp_path / "saved")
        content = filled(saved.read_bytes(), figure=turn / 7)
        assert figures(content) == {"Reliability": pytest.approx(turn / 7), "Marks": 1}
        assert sum(name.startswith("xl/charts/chart") for name in parts(content)) == 2
        sizes.append(parts(content)["xl/styles.xml"].count(b"<xf "))
    assert sizes[2] == sizes[1]


@pytest.mark.parametrize(
    "change",
    [
        lambda sheet: sheet.cell(9, 9, "ask Ann about this"),
        lambda sheet: sheet.cell(9, 9, "=A2*2"),
        lambda sheet: sheet.cell(3, 1, 7),
        lambda sheet: setattr(sheet["A1"], "comment", Comment("look again", "Ann")),
        lambda sheet: setattr(sheet["B2"], "fill", PatternFill("solid", "FFFFFF00")),
        lambda sheet: setattr(sheet["B2"], "font", Font(strike=True)),
        lambda sheet: sheet.cell(2, 2, "Q 1"),
        lambda sheet: sheet._charts.clear(),
        lambda sheet: setattr(sheet["H9"], "fill", PatternFill("solid", "FFFFFF00")),
        lambda sheet: setattr(sheet["A2"], "number_format", "0%"),
        lambda sheet: sheet.defined_names.add(DefinedName("mine", attr_text="Reliability!$A$2")),
    ],
    ids=[
        "text",
        "formula",
        "overwritten",
        "comment",
        "highlighted",
        "struck out",
        "spaced",
        "chart deleted",
        "empty cell coloured",
        "number format",
        "name",
    ],
)
def test_a_report_that_was_typed_into_is_kept(change):
    typed = resaved(filled(theirs()), lambda workbook: change(workbook["Reliability"]))
    result, kept = refilled(filled(typed), figure=0.5)
    assert kept == ["Reliability"]
    assert figures(result) == {"Marks": 1, "Reliability": 0.8125, "Reliability (2)": 0.5}
    assert parts(result)["xl/worksheets/sheet2.xml"] == parts(typed)["xl/worksheets/sheet2.xml"]


def test_a_copy_that_the_user_made_of_a_report_is_kept():
    def copy(workbook):
        original = workbook["Reliability"]
        twin = workbook.copy_worksheet(original)
        twin.defined_names, twin._charts = (
            original.defined_names,
            opened(filled(theirs()))["Reliability"]._charts,
        )
        workbook.move_sheet(twin, -2)

    result = filled(resaved(filled(theirs()), copy), figure=0.5)
    assert figures(result) == {"Reliability Copy": 0.8125, "Marks": 1, "Reliability": 0.5}


def test_a_report_on_a_table_that_is_gone_goes_and_names_keep_their_sheets():
    def rearrange(workbook):
        move(workbook)
        workbook["Marks"].defined_names["pass_mark"] = DefinedName("pass_mark", attr_text="50")
        workbook.active = workbook["Marks"]
        workbook["Reliability"].sheet_view.tabSelected = False

    before = resaved(filled(theirs(), ["Reliability", "Kept"]), rearrange)
    result = filled(before, ["Kept"], figure=0.5)
    assert figures(result) == {"Marks": 1, "Kept": 0.5}
    assert "pass_mark" in opened(result)["Marks"].defined_names
    assert opened(result).active.title == "Marks"
    assert "Reliability" in figures(filled(before, ["New"], complete=False, subject="Other"))


def reading(formula):
    return resaved(filled(theirs()), lambda workbook: workbook["Marks"].cell(5, 1, formula))


def test_a_report_that_their_formula_uses_is_not_removed():
    result = filled(reading("=Reliability!A2"), ["New"], figure=0.5)
    assert figures(result) == {"Marks": 1, "Reliability": 0.8125, "New": 0.5}


@pytest.mark.parametrize(
    ("formula", "moves"),
    [
        ("=Reliability!C3", True),
        ("=SUM('reliability'!$C$2:$C$9)", True),
        ("=Reliability!C2", False),
        ('=VLOOKUP("Q2",Reliability!B:C,2,0)', False),
        ('=VLOOKUP("Q2",Reliability!items,2,0)', False),
        ("=Unreliability!C3", False),
    ],
)
def test_no_row_moves_under_their_references(formula, moves):
    assert figures(filled(reading(formula), figure=0.5)) == {"Marks": 1, "Reliability": 0.5}
    result, kept = refilled(filled(reading(formula), items=("Q1", "New")), figure=0.5, items=("Q1", "New"))
    assert figures(result) == {"Marks": 1} | (
        {"Reliability": 0.8125, "Reliability (2)": 0.5} if moves else {"Reliability": 0.5}
    )
    assert kept == ["Reliability"] * moves


@pytest.mark.parametrize("table", ["B:C", "items"])
def test_no_column_moves_under_a_lookup(table):
    new = ours("Reliability", 0.5)
    new.rows[0][2] = "Median"
    assert with_sheets(reading(f'=VLOOKUP("Q2",Reliability!{table},2,0)'), [new])[1] == ["Reliability"]


def test_a_formula_that_is_filled_down_reads_all_its_rows():
    shared = patched(
        reading("=Reliability!C2"),
        ("xl/worksheets/sheet1.xml", "<f>Rel", '<f t="shared" ref="A5:A6" si="0">Rel'),
    )
    assert refilled(shared, items=("Q1", "New"))[1] == ["Reliability"]


@pytest.mark.parametrize(("typed", "titles"), [("yes", ["Setup"]), ("=1+1", ["Setup", "Setup (2)"])])
def test_a_setup_sheet_is_replaced_unless_it_has_more_than_values(typed, titles):
    first, _ = with_sheets(theirs(), [Canvas("Setup", SETUP_MARK, rows=[["Choice"]])])
    edited = resaved(first, lambda workbook: workbook["Setup"].cell(1, 2, typed))
    result = opened(with_sheets(edited, [Canvas("Setup", SETUP_MARK, replaces="Setup")])[0])
    assert result.sheetnames == ["Marks", *titles]
    assert [sheet.title for sheet in result if SETUP_MARK in sheet.defined_names] == titles[-1:]


@pytest.mark.parametrize(("sheet_id", "stays"), [(1, True), (2, False)])
def test_the_calculation_chain_never_lists_a_replaced_sheet(sheet_id, stays):
    namespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    saved = with_part(
        filled(theirs()),
        "xl/calcChain.xml",
        "application/vnd.openxmlformats-officedocument.spreadsheetml.calcChain+xml",
        "http://schemas.openxmlformats.org/officeDocument/2006/relationships/calcChain",
        f'<calcChain xmlns="{namespace}"><c r="B3" i="{sheet_id}"/></calcChain>'.encode(),
    )
    assert faults(filled(saved)) == []
    assert ("xl/calcChain.xml" in parts(filled(saved))) is stays


def test_a_replaced_sheet_keeps_its_code_name():
    saved = patched(filled(theirs()), ("xl/worksheets/sheet2.xml", "<sheetPr", '<sheetPr codeName="Sheet2"'))
    assert opened(filled(saved))["Reliability"].sheet_properties.codeName == "Sheet2"


@pytest.mark.parametrize(
    ("wish", "taken", "title"),
    [
        ("'a/b: [c]?'", [], "a b   c"),
        ("x" * 40, ["X" * 31], "x" * 27 + " (2)"),
        ("😀" * 20, [], "😀" * 15),
        ("History", [], "History (2)"),
        ("\x07", [], "Sheet"),
    ],
)
def test_titles_are_valid_and_free(wish, taken, title):
    assert free_title(wish, taken) == title
