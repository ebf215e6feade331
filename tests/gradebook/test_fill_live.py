import re
import sys

import openpyxl
import pytest

from alphasheet.formulas.table import evaluate
from alphasheet.gradebook.batch import fill
from alphasheet.reading.options import Options
from tests.gradebook.filling import alpha_of, figure, table, write
from tests.hosts.libreoffice.calc import User
from tests.libreoffice import convert, needs_libreoffice, strip_cached, values
from tests.workbook.package_check import faults


def with_subtotal(rows):
    return [[*row[:3], sum(row[1:3]) if at else "Subtotal", *row[3:]] for at, row in enumerate(rows)]


def live(tmp_path, name, rows, options=None):
    batch = fill([write(tmp_path / name, rows)], tmp_path / "out", options, live=True)
    assert batch.failed == []
    assert faults(batch.outcomes[0].output) == []
    return batch.outcomes[0].output


def checked_formulas(path):
    """Each call of the add-in, once its stored values are seen to be its answer to the file's own cells."""
    written, stored = (
        openpyxl.load_workbook(path)["Reliability"],
        openpyxl.load_workbook(path, data_only=True),
    )
    found = {}
    for cell in (cell for row in written for cell in row if cell.data_type == "f"):
        text, area = (
            getattr(cell.value, "text", cell.value),
            getattr(cell.value, "ref", f"{cell.coordinate}:{cell.coordinate}"),
        )
        if call := re.fullmatch(r"=(\w+)\('(.+)'!([^,]+)(?:,(.*))?\)", text):
            cells = [[each.value for each in row] for row in stored[call[2]][call[3]]]
            answer = evaluate(call[1], [cells, *(call[4].replace('"', "").split(",") if call[4] else [])])
            shown = [
                ["" if each.value is None else each.value for each in row]
                for row in stored["Reliability"][area]
            ]
            assert shown == [
                pytest.approx(row) for row in (answer if isinstance(answer, list) else [[answer]])
            ]
            found[call[1]] = text
    return found


@pytest.mark.parametrize(("name", "sheet"), [("a.xlsx", "Marks"), ("a.csv", "Data")])
def test_formulas_read_the_gradebook_and_store_what_they_compute(tmp_path, name, sheet):
    path = live(tmp_path, name, table())
    formulas = checked_formulas(path)
    assert formulas["SPARSE_ALPHA"] == f"=SPARSE_ALPHA('{sheet}'!$B$1:$F$15)"
    assert formulas.keys() >= {
        "EIGEN_RATIO",
        "RELIABILITY",
        "ITEM_ANALYSIS",
        "STUDENT_SCORES",
        "SPARSE_CORREL",
    }
    assert figure(path, "Sparse alpha") == pytest.approx(alpha_of(table()))
    assert figure(path, "Pupil Ax") == 5


def test_scores_that_are_not_one_block_are_copied_for_the_formulas(tmp_path):
    path = live(tmp_path, "a.xlsx", with_subtotal(table()))
    assert "'Reliability'!" in checked_formulas(path)["SPARSE_ALPHA"]
    assert figure(path, "Sparse alpha") == pytest.approx(alpha_of(table()))


def test_items_that_the_formulas_can_only_number_get_a_key(tmp_path):
    header, *rows = table()
    path = live(tmp_path, "a.xlsx", [header, ["Max points", *[4] * 5], *rows])
    assert checked_formulas(path)["SPARSE_ALPHA"] == "=SPARSE_ALPHA('Marks'!$B$3:$F$16)"
    assert ("Q3", "Item 3") in [row[:2] for row in openpyxl.load_workbook(path)["Reliability"].values]
    assert "Which item is which" not in values(live(tmp_path, "b.xlsx", table()))["Reliability"].values()


def test_reversed_items_reach_every_formula(tmp_path):
    rows = table()
    turned = [rows[0], *([row[0], row[1], 4 - row[2], *row[3:]] for row in rows[1:])]
    path = live(tmp_path, "a.xlsx", turned, Options(reverse=("Q2",)))
    assert all(formula.endswith(',"2")') for formula in checked_formulas(path).values())
    assert figure(path) == pytest.approx(alpha_of(rows))


def test_other_settings_for_the_intervals_get_formulas_of_their_own(tmp_path):
    path = live(tmp_path, "a.xlsx", table(), Options(n_resamples=300, confidence=0.9, seed=4))
    assert checked_formulas(path)["SPARSE_ALPHA_CI"].endswith(",300,0.05,4)")


@needs_libreoffice
@pytest.mark.skipif(sys.platform != "linux", reason="moves HOME")
def test_calc_with_the_add_in_computes_the_stored_values(tmp_path):
    rows, user = table(), User(tmp_path / "home")
    rows[3][2], rows[5][4], rows[6][0] = None, "EX", "=1+1"
    assert user.addin("install").returncode == 0
    for name, cells in (("block.csv", rows), ("copy.xlsx", with_subtotal(table()))):
        path = live(tmp_path, name, cells)
        computed = values(user.convert(strip_cached(path, user.documents / path.name)))
        assert computed["Reliability"] == pytest.approx(values(path)["Reliability"])


@needs_libreoffice
def test_a_live_report_is_replaced_after_libreoffice_saved_it(tmp_path):
    (saved,) = convert([live(tmp_path, "a.xlsx", table())], tmp_path / "saved")
    fill([saved], tmp_path / "out", in_place=True)
    assert openpyxl.load_workbook(saved).sheetnames == ["Marks", "Reliability"]
    assert figure(saved) == pytest.approx(alpha_of(table()))
