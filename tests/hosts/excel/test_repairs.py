"""What the add-in does to a workbook that opens, and what it leaves alone."""

import pytest
from pyopenvba.interpreter import EMPTY, VBAArray
from pyopenvba.interpreter._values import error

from tests.hosts.excel.simulator import Fake, many, to_python

ONE, TABLE = '=IFERROR(sparse_alpha(A:D),"")', "=EIGEN_RATIO_CI(A:D)"
HERE, ELSEWHERE = r"C:\Users\Me\XLSTART\alphasheet.xlam", r"C:\Users\Other\XLSTART\AlphaSheet.xlam"
AUTOMATIC, MANUAL, SEMIAUTOMATIC = -4105, -4135, 2


class Cell(Fake):
    def __init__(self, formula, row=1, block=None, entered_with="Formula2", fails=False):
        formulas = dict.fromkeys(("Formula", "FormulaArray", entered_with), formula)
        place = {"Row": row, "Column": 1, "HasArray": block is not None, "CurrentArray": block}
        super().__init__(NumberFormat="General", **place, **formulas)
        self.entered, self.fails = [], fails

    def vba_set(self, name, value, *_, **__):
        super().vba_set(name, value)
        self.entered.append((name, value))


def sheet(*cells, protected=False, others=0):
    """`others` counts formulas that show a value and are not ours."""

    def special_cells(_, errors=None):
        found = [cell for cell in cells if cell.fails or not errors]
        if not found:
            raise error(1004)
        area = Fake(Formula=many([cell.members["Formula"] for cell in found]), Cells=many(found))
        return Fake(Areas=many([area]), CountLarge=len(found) + (0 if errors else others))

    return Fake(ProtectContents=protected, Cells=Fake(SpecialCells=special_cells))


def book(*sheets, link=None):
    links = many([link]) if link else EMPTY
    return Fake(IsAddin=False, Saved=True, LinkSources=lambda _: links, Worksheets=many(sheets))


def test_opening_a_workbook_points_its_links_at_this_add_in_and_no_others(excel):
    ours = [ELSEWHERE, "https://example.invalid/alphasheet.xlam"]
    excel.extend(excel.book, FullName=HERE)
    links, changed = [*ours, HERE, r"C:\marks.xlsx", r"C:\not-alphasheet.xlam"], []
    opened = excel.add_workbook()
    excel.extend(
        opened,
        IsAddin=False,
        LinkSources=lambda _: VBAArray([(1, len(links))], items=links),
        ChangeLink=lambda old, new, _: changed.append((old, new)),
    )
    excel.run("ThisWorkbook.Host_WorkbookOpen", opened)
    assert changed == [(link, HERE) for link in ours]
    assert excel.evaluate("Application.EnableEvents") is True


@pytest.mark.parametrize("entered_with", ["Formula2", "Formula"])
def test_opening_a_workbook_enters_our_formulas_again_and_no_others(excel, entered_with):
    block, locked, theirs, ours = (
        Cell(TABLE),
        Cell(ONE),
        Cell("=SUM(A:A)"),
        Cell(ONE, entered_with=entered_with),
    )
    last = sheet(theirs, ours, Cell(TABLE, 1, block), Cell(TABLE, 2, block))
    excel.run("Repair", book(sheet(), sheet(locked, protected=True), last))
    assert (ours.entered, block.entered) == ([(entered_with, ONE)], [("FormulaArray", TABLE)])
    assert locked.entered == theirs.entered == []


@pytest.mark.parametrize(
    ("link", "others"), [(HERE, 0), (ELSEWHERE, 0), (None, 50_000)], ids=["linked", "link stuck", "huge"]
)
def test_in_a_linked_workbook_or_a_huge_sheet_only_errors_are_entered_again(excel, link, others):
    working, failing = Cell(ONE), Cell(TABLE, fails=True)
    excel.extend(excel.book, FullName=HERE)
    excel.run("Repair", book(sheet(working, failing, others=others), link=link))
    assert (working.entered, failing.entered) == ([], [("Formula2", TABLE)])


@pytest.mark.parametrize("mode", [AUTOMATIC, MANUAL, SEMIAUTOMATIC])
@pytest.mark.parametrize("fills_tables", [True, False])
def test_entering_again_sets_nothing_else_off_and_leaves_the_settings_as_they_were(excel, mode, fills_tables):
    application = excel.extend(excel.application, Calculation=mode, EnableEvents=True, DisplayAlerts=True)
    tables = excel.application_members["AutoCorrect"].members
    tables["AutoFillFormulasInLists"] = fills_tables
    during = []

    def refuse(*_, **__):
        during.append([*application.values(), *tables.values()])
        raise error(1004)

    cell = Cell(ONE)
    cell.vba_set = refuse
    excel.run("Repair", book(sheet(cell)))
    assert during == [[MANUAL if mode == AUTOMATIC else mode, False, False, False]]
    assert [*application.values(), *tables.values()] == [mode, True, True, fills_tables]


@pytest.mark.parametrize("on", [True, False])
@pytest.mark.parametrize("event", ["Host_WorkbookOpen", "Host_WorkbookActivate"])
def test_a_macro_that_opens_a_workbook_finds_its_settings_as_it_left_them(excel, event, on):
    def refuse(**_):
        raise error(1004)

    before = {"DisplayAlerts": on, "EnableEvents": on, "ScreenUpdating": on, "EnableCancelKey": 1 + on}
    settings = excel.extend(excel.application, **before)
    excel.extend(excel.application, MacroOptions=refuse)
    excel.extend(excel.book, IsAddin=True)
    excel.run(f"ThisWorkbook.{event}", book(sheet(), sheet(Cell(ONE))))
    assert settings == before


def test_a_workbook_that_leaves_protected_view_is_repaired_once_it_is_active(excel):
    excel.extend(excel.application, MacroOptions=lambda **_: EMPTY)
    excel.application_members["ProtectedViewWindows"].members["Count"] = 1
    cell = Cell(ONE)
    opened = book(sheet(cell))
    ready, opened.members = opened.members, {}  # every call fails
    excel.run("ThisWorkbook.Host_WorkbookOpen", opened)
    opened.members = ready
    for _ in range(2):
        excel.run("ThisWorkbook.Host_WorkbookActivate", opened)
    assert cell.entered == [("Formula2", ONE)]


def test_entering_again_keeps_each_kind_of_formula_what_it_was(excel):
    """The model of Excel cannot call a VBA function from a cell, so ours is in a branch not taken."""
    formula = "=IF(TRUE,{1;2},SPARSE_ALPHA(H1:I5))"
    cells = {name: excel.book.active_sheet.vba_get("Range", [name]) for name in ("A1", "B1:B2", "C1", "D1")}
    for cell, kind in zip(cells.values(), ("Formula2", "FormulaArray", "Formula", "Formula"), strict=True):
        cell.vba_set(kind, formula)
    cells["D1"].vba_set("NumberFormat", "@")
    excel.extend(excel.book, IsAddin=False, LinkSources=lambda _: EMPTY)

    def state():
        facts = ("HasFormula", "HasArray", "HasSpill", "Formula2")
        return [to_python(cell.vba_get(fact)) for cell in cells.values() for fact in facts]

    before = state()
    excel.run("Repair", excel.book)
    assert state() == before
    assert before[:3] == [True, False, True]
