import pytest
from openpyxl.worksheet.table import Table

from tests.workbook.books import filled, opened, refilled, resaved, theirs
from tests.workbook.package_check import faults


def with_tables(content, *names):
    def add(workbook):
        for at, name in enumerate(names):
            sheet = workbook.create_sheet(f"List {at}", 0)
            sheet.append(["Name"])
            sheet.add_table(Table(displayName=name, ref="A1:A2"))

    return resaved(content, add)


def names(content, title="Reliability"):
    return {name: each.value for name, each in opened(content)[title].defined_names.items() if name[0] != "_"}


@pytest.mark.parametrize(
    ("tables", "name"),
    [(["Other"], "items"), (["ITEMS"], "report_items"), (["Items", "Report_items"], "report_items_2")],
)
def test_our_name_gives_way_only_to_a_table_of_that_name(tables, name):
    result, kept = refilled(filled(with_tables(theirs(), *tables)))
    assert (faults(result), kept) == ([], [])
    assert names(result) == {name: "'Reliability'!$B$1:$C$3"}


def test_a_formula_on_the_other_name_does_not_hold_up_the_next_fill():
    first = filled(with_tables(theirs(), "Items"))
    read = resaved(first, lambda workbook: workbook["Marks"].cell(9, 1, "=ROWS(Reliability!report_items)"))
    assert refilled(read)[1] == []


@pytest.mark.parametrize("is_changed", [False, True])
def test_filling_again_mends_a_workbook_that_has_a_name_twice(is_changed):
    broken = with_tables(filled(theirs()), "Items")
    if is_changed:
        broken = resaved(broken, lambda workbook: workbook["Reliability"].cell(30, 1, "Mine"))
    assert faults(broken) == ["items is both a defined name and a table"]
    result = filled(broken)
    assert faults(result) == []
    assert names(result) == {"report_items": "'Reliability'!$B$1:$C$3"}
