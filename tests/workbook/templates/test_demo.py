"""The demonstration, computed by LibreOffice, against its stored values, the core and the papers."""

import json
import sys

import numpy as np
import openpyxl
import pytest
from openpyxl.utils import rows_from_range

import alphasheet as al
from alphasheet.cli import main
from alphasheet.formulas.table import FUNCTIONS
from alphasheet.workbook.templates import write_template
from tests import libreoffice
from tests.hosts.libreoffice.calc import User
from tests.workbook.templates.filling import assert_same_values, close


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return write_template("demo", tmp_path_factory.mktemp("demo") / "demo.xlsx")


@pytest.fixture(scope="module")
def stored(demo):
    return libreoffice.values(demo)


@pytest.fixture(scope="module")
def computed(demo, stored):
    """The workbook as it is, with its stored draws in place of RAND, and after a reader's experiments."""

    def variant(name, edits):
        book = openpyxl.load_workbook(demo)
        for sheet, cells in edits.items():
            for address, value in cells.items():
                book[sheet][address] = value
        book.save(demo.with_stem(name))
        return demo.with_stem(name)

    simulation = openpyxl.load_workbook(demo)["2 Simulation"]
    draws = [cell.coordinate for row in simulation.iter_rows() for cell in row if cell.value == "=RAND()"]
    assert len(draws) == 30 * 5
    same_draws = {address: stored["2 Simulation"][address] for address in draws}
    table_1 = [address for row in rows_from_range("I6:L9") for address in row]
    checks = stored["Self-check"]
    answers = {f"D{row}": checks[f"C{row}"] for row in range(6, 6 + len(FUNCTIONS))}
    paths = [
        demo,
        variant("same", {"2 Simulation": same_draws}),
        variant(
            "mended",
            {"1 One blank": {"L6": 4}, "2 Simulation": same_draws | {"F6": 10}, "Self-check": answers},
        ),
        variant("cleared", {"1 One blank": dict.fromkeys(table_1), "Self-check": answers | {"D6": 0.5}}),
        variant("unlinked", {"1 One blank": dict.fromkeys(["K6", "K7", "L7", "I8", "I9", "J8", "J9"])}),
    ]
    results = libreoffice.recalculate(paths, demo.parent)
    assert [cell for path in results for cell in libreoffice.error_cells(path)] == []
    return {path.stem: libreoffice.values(path) for path in results}


def grid(cells, reference):
    return np.array([[cells.get(address, np.nan) for address in row] for row in rows_from_range(reference)])


def beside(cells, label, column):
    """What `column` holds in the first row that starts with a label."""
    return next(cells[column + address[1:]] for address, value in cells.items() if value == label)


def test_every_stored_value_is_what_its_formula_gives(stored, computed):
    assert_same_values(stored, computed["same"])


def test_one_blank_gives_the_figures_of_the_paper(stored):
    cells = stored["1 One blank"]
    assert [beside(cells, "Textbook alpha", column) for column in "FM"] == pytest.approx(
        [1, 1.161905], abs=1e-6
    )
    assert [beside(cells, "Sparse alpha", column) for column in "FM"] == close([1, 1])
    assert "gives 1.16 and sparse alpha gives 1.00" in cells["A3"]


def test_the_first_table_follows_what_is_typed(computed):
    assert computed["mended"]["1 One blank"]["A3"].endswith("gives 1.00 and sparse alpha gives 1.00.")
    assert computed["cleared"]["1 One blank"]["A3"].count("no answer") == 2
    assert beside(computed["unlinked"]["1 One blank"], "Sparse alpha", "M") == "none"


def test_recalculating_draws_a_new_class_whose_alphas_are_those_of_the_core(stored, computed):
    cells = computed["demo"]["2 Simulation"]
    full, sparse = grid(cells, "B25:E54"), grid(cells, "I25:L54")
    assert not np.isin(full, grid(stored["2 Simulation"], "B25:E54")).any()
    assert (~np.isnan(sparse)).sum(axis=1).tolist() == [2] * 20 + [4] * 10
    assert beside(cells, "Textbook alpha", "F") == close(al.cronbach_alpha(full))
    assert beside(cells, "Sparse alpha", "F") == close(al.sparse_alpha(full))
    assert beside(cells, "Sparse alpha", "M") == close(al.sparse_alpha(sparse))
    assert beside(cells, "True alpha", "M") == close(16 / 17)


def test_the_origin_moves_only_the_textbook_figure_on_sparse_scores(stored, computed):
    before, after = stored["2 Simulation"], computed["mended"]["2 Simulation"]
    for label, column in (("Textbook alpha", "F"), ("Sparse alpha", "F"), ("Sparse alpha", "M")):
        assert beside(after, label, column) == close(beside(before, label, column))
    assert beside(after, "Textbook alpha", "M") > beside(before, "Textbook alpha", "M") + 0.05


def test_twenty_runs_come_out_as_in_the_paper(stored):
    cells = stored["3 Twenty runs"]
    ours, published = (
        [beside(cells, "Mean of the runs", column) for column in columns] for columns in ("BCDE", "GHIJ")
    )
    assert ours == pytest.approx(published, abs=0.03)
    assert grid(cells, "G32:J51").mean(axis=0) == close(published)  # its Table 2 gives its Table 3


def test_the_eigen_ratio_and_its_bootstrap_are_those_of_the_core(computed):
    sheets = computed["demo"]
    interval = al.eigen_ratio_ci(grid(sheets["5 Exam marks"], "B2:D20"), n_resamples=200, confidence=0.9)
    assert interval.estimate == close(0.7312817796749547)
    assert grid(sheets["7 Bootstrap"], "B5:B8").ravel().tolist() == close(
        [interval.estimate, interval.se, interval.percentile_low, interval.percentile_high]
    )
    assert np.nansum(grid(sheets["7 Bootstrap"], "B28:B60")) == 200


def test_the_self_check_calls_every_function(demo):
    formulas = [str(cell.value) for cell in openpyxl.load_workbook(demo)["Self-check"]["D"]]
    assert [name for name in FUNCTIONS if not any(f"{name}(" in formula for formula in formulas)] == []


def test_the_self_check_says_in_words_how_it_went(computed):
    assert computed["demo"]["Self-check"]["A3"].startswith("The add-in is not loaded")
    assert computed["mended"]["Self-check"]["A3"].startswith("The add-in works")
    assert computed["cleared"]["Self-check"]["A3"].startswith(f"1 of {len(FUNCTIONS)} functions did not")


def test_report_finds_only_the_exam_marks(demo, capsys):
    assert main(["report", str(demo), "--json"]) == 0
    [table] = json.loads(capsys.readouterr().out)["tables"]
    assert (table["sheet"], table["n_cases"], table["n_items"]) == ("5 Exam marks", 19, 3)
    assert table["eigen_ratio"]["estimate"] == close(0.7312817796749547)


@libreoffice.needs_libreoffice
@pytest.mark.skipif(sys.platform != "linux", reason="moves HOME")
def test_with_the_add_in_the_self_check_passes_on_opening(demo, tmp_path):
    user = User(tmp_path / "home")
    assert user.addin("install").returncode == 0
    assert libreoffice.values(user.convert(demo))["Self-check"]["A3"].startswith("The add-in works")
