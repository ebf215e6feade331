import re
import sys

import openpyxl
import pytest

from alphasheet.formulas.fitting import fitted
from alphasheet.formulas.table import evaluate
from alphasheet.gradebook.batch import fill
from alphasheet.reading.options import Options
from tests.gradebook.filling import OURS, alpha_of, figures, table, titles, write
from tests.hosts.libreoffice.calc import User
from tests.libreoffice import convert, needs_libreoffice, strip_cached, values
from tests.workbook.books import patched, resaved
from tests.workbook.package_check import faults, parts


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
        openpyxl.load_workbook(path)["Formulas"],
        openpyxl.load_workbook(path, data_only=True),
    )
    found = {}
    for cell in (cell for row in written for cell in row if cell.data_type == "f"):
        text, area = (
            getattr(cell.value, "text", cell.value),
            getattr(cell.value, "ref", f"{cell.coordinate}:{cell.coordinate}"),
        )
        if call := re.fullmatch(r"=(?!MATCH|IFERROR)(\w+)\((?:'(.+)'!)?([^,]+)(?:,(.*))?\)", text):
            cells = [[each.value for each in row] for row in stored[call[2] or "Formulas"][call[3]]]
            answer = evaluate(call[1], [cells, *(call[4].replace('"', "").split(",") if call[4] else [])])
            shown = [
                ["" if each.value is None else each.value for each in row] for row in stored["Formulas"][area]
            ]
            assert shown == [
                pytest.approx(row)
                for row in (fitted(answer, 1, 1) if isinstance(answer, list) else [[answer]])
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
    assert figures(path) == pytest.approx([alpha_of(table())])
    workbook = openpyxl.load_workbook(path)
    assert all(any(cell.data_type == "f" for row in workbook[title] for cell in row) for title in OURS)


def test_scores_that_are_not_one_block_are_copied_for_the_formulas(tmp_path):
    path = live(tmp_path, "a.xlsx", with_subtotal(table()))
    assert "!" not in checked_formulas(path)["SPARSE_ALPHA"]
    assert figures(path) == pytest.approx([alpha_of(table())])


def test_it_shows_the_figures_of_the_plain_report_and_marks_those_that_do_not_follow(tmp_path):
    header, *rows = table()
    path = live(tmp_path, "a.xlsx", [header, ["Max points", *[10] * 5], *rows])
    assert checked_formulas(path)["SPARSE_ALPHA"] == "=SPARSE_ALPHA('Marks'!$B$3:$F$16)"
    plain = fill([tmp_path / "a.xlsx"], tmp_path / "plain").outcomes[0].output
    for title in ("Items", "Students"):
        shown = {
            at: cell.partition(" *")[0] if isinstance(cell, str) else cell
            for at, cell in values(path)[title].items()
        }
        assert shown == pytest.approx(values(plain)[title])
    assert "Points" in values(path)["Students"].values()
    assert {"Mean", "Difficulty *"} <= set(values(path)["Items"].values())  # a formula sees no maxima


def test_an_array_has_room_for_the_sentences_that_windows_wraps(tmp_path):
    header, *rows = table(n=26)
    names = [f"{name}. Which of these {'long ' * 60}statements is right?" for name in header[1:]]
    rows = [["Name", *names], *([*row[:5], 4 - row[5]] for row in rows)]
    path = live(tmp_path, "a.csv", rows)
    assert "RELIABILITY" in checked_formulas(path)
    texts = [cell for cell in values(path)["Formulas"].values() if isinstance(cell, str)]
    assert max(map(len, texts)) <= 255 < max(len(row[0]) for row in evaluate("RELIABILITY", [rows]))


@pytest.mark.parametrize(
    ("old", "new"),
    [("SPARSE_ALPHA('Marks'!$B$1:$F$15)", "ROUND(SPARSE_ALPHA('Marks'!$B$1:$F$15),2)"), ("$F$15", "$E$15")],
)
def test_a_formula_that_the_user_changed_is_kept(tmp_path, old, new):
    path = live(tmp_path, "a.xlsx", table())
    part = next(name for name, xml in parts(path).items() if b"SPARSE_ALPHA(" in xml)
    path.write_bytes(patched(path.read_bytes(), (part, old, new)))
    edited = parts(path)[part]
    fill([path], tmp_path / "out", in_place=True, live=True)
    assert (titles(path), parts(path)[part]) == (["Marks", *OURS, "Formulas", "Formulas (2)"], edited)
    assert "'Formulas (2)'!" in str(list(openpyxl.load_workbook(path)["Items"].values))


def test_ranges_that_the_spreadsheet_adjusted_are_no_change(tmp_path):
    path = live(tmp_path, "a.xlsx", table())
    part = next(name for name, xml in parts(path).items() if b"SPARSE_ALPHA(" in xml)
    grown = ((name, "'Marks'!$B$1:$F$15", "Marks!$B$1:$F$16") for name in (part, "xl/workbook.xml"))
    path.write_bytes(patched(path.read_bytes(), *grown, (part, "EIGEN_RATIO(", "[1]!EIGEN_RATIO(")))
    fill([path], tmp_path / "out", in_place=True, live=True)
    assert titles(path) == ["Marks", *OURS, "Formulas"]


def test_reversed_items_reach_every_formula(tmp_path):
    rows = table()
    turned = [rows[0], *([row[0], row[1], 4 - row[2], *row[3:]] for row in rows[1:])]
    path = live(tmp_path, "a.xlsx", turned, Options(reverse=("Q2",)))
    assert all(formula.endswith(',"2")') for formula in checked_formulas(path).values())
    assert figures(path) == pytest.approx([alpha_of(rows)])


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
        for title in (*OURS, "Formulas"):
            assert computed[title] == pytest.approx(values(path)[title])

    def sort_and_correct(workbook):
        for row, cells in enumerate([table(5)[0], *table(5)[:0:-1]], 1):
            for column, cell in enumerate(cells, 1):
                workbook["Marks"].cell(row, column, cell)

    path = live(tmp_path, "changed.xlsx", table())
    path.write_bytes(resaved(path.read_bytes(), sort_and_correct))
    computed = user.convert(strip_cached(path, user.documents / path.name))
    assert figures(computed) == pytest.approx([alpha_of(table(5))])
    students = openpyxl.load_workbook(computed, data_only=True)["Students"].values
    at = next(students).index("Points")
    assert {row[0]: row[at] for row in students} == pytest.approx(
        {row[0]: sum(row[1:]) for row in table(5)[1:]}
    )


@needs_libreoffice
def test_reports_are_replaced_after_libreoffice_saved_them(tmp_path):
    several = (
        fill([write(tmp_path / "b.xlsx", table(), Other=table(1, 9, 14))], tmp_path / "out")
        .outcomes[0]
        .output
    )
    saved = convert([live(tmp_path, "a.xlsx", table()), several], tmp_path / "saved")
    assert [outcome.notes for outcome in fill(saved, tmp_path / "out", in_place=True).outcomes] == [(), ()]
    assert list(map(titles, saved)) == [["Marks", *OURS], ["Marks", "Other", *OURS]]
    assert figures(saved[0]) == pytest.approx([alpha_of(table())])


def test_a_long_table_in_which_one_item_mirrors_another_can_be_followed(tmp_path):
    answers = [(1, 1), (5, 5), (2, 3), (4, 3), (3, 2), (2, 2), (4, 5), (3, 4)]
    rows = [
        [f"Pupil {chr(65 + i)}x", item, score]
        for i, (calm, rested) in enumerate(answers)
        for item, score in (("calm", calm), ("tense", 6 - calm), ("rested", rested))
    ]
    output = live(tmp_path, "mood.csv", [["Student", "Item", "Score"], *rows], Options(reverse=("tense",)))
    assert checked_formulas(output)
    turned = [[None], *([None, calm, calm, rested] for calm, rested in answers)]
    assert figures(output) == pytest.approx([alpha_of(turned)])
