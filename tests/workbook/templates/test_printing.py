import re

import numpy as np
import openpyxl
import pytest
from pypdf import PdfReader

from alphasheet.workbook.templates import write_template
from tests import libreoffice
from tests.workbook.package_check import faults, parts
from tests.workbook.templates.filling import class_scores, fill

SHEETS = ("Scores", "Totals", "Results", "Correlations")
# What is typed, and the last row and column that each of those sheets then prints.
CASES = {
    "nothing": (np.empty((0, 0)), {}, [(64, 22), (63, 5), (14, 8), (3, 16)]),
    "scores": (class_scores(9, 4, 1), {}, [(13, 6), (12, 5), (18, 8), (7, 16)]),
    "name": (class_scores(9, 16, 1), {"A20": "Ida Late"}, [(20, 18), (19, 5), (30, 8), (19, 18)]),
    "error": (class_scores(9, 4, 1), {"H30": "#DIV/0!"}, [(30, 8), (29, 5), (20, 8), (9, 16)]),
}


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    return write_template("gradebook", tmp_path_factory.mktemp("print") / "book.xlsx", items=20, students=60)


def test_the_print_areas_end_where_the_entries_do(template, tmp_path):
    listed = parts(template)["xl/workbook.xml"].decode()
    assert re.findall(r'_xlnm.Print_Area"[^>]*>(\w+)<', listed) == [f"{sheet}InUse" for sheet in SHEETS]
    assert faults(template) == []
    paths = [
        fill(template, tmp_path / f"{name}.xlsx", case[0], cells=case[1]) for name, case in CASES.items()
    ]
    for path in paths:
        book = openpyxl.load_workbook(path)
        sizes = book.create_sheet("Sizes")
        for sheet in SHEETS:
            sizes.append([f"=ROWS({sheet}InUse)", f"=COLUMNS({sheet}InUse)"])
        book.save(path)
    for path, (*_, sizes) in zip(libreoffice.convert(paths, tmp_path / "out"), CASES.values(), strict=True):
        assert list(openpyxl.load_workbook(path, data_only=True)["Sizes"].values) == sizes, path.stem


def test_libreoffice_prints_every_sheet_but_the_workings(template, tmp_path):
    (path,) = libreoffice.convert([template], tmp_path, "pdf")
    text = "".join(page.extract_text() for page in PdfReader(path).pages)
    assert all(word in text for word in ("Q20", "Student 60", "Percent", "Item-rest", "Correlations"))
    assert "Workings" not in text
