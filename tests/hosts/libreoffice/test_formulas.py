"""The formulas in a real Calc, after one command in a fresh home, from a workbook with no stored values."""

import sys
import zipfile
from datetime import date, datetime, time
from importlib.resources import files

import numpy as np
import openpyxl
import pytest
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.formula import ArrayFormula

from alphasheet.formulas.table import FUNCTIONS, evaluate
from alphasheet.reading.ranges import Range
from tests.hosts.libreoffice.calc import PAIR, PAIR_ALPHA, SETUPS, User
from tests.hosts.windows import example_arguments
from tests.libreoffice import needs_libreoffice, values
from tests.workbook.books import workbook_of

pytestmark = [needs_libreoffice, pytest.mark.skipif(sys.platform != "linux", reason="moves HOME")]

HEADER, *LINES = (files("alphasheet") / "examples/marinoiu.csv").read_text().splitlines()
PAPER = [HEADER.split(",")[-3:], *([float(cell) for cell in line.split(",")[-3:]] for line in LINES)]
PAPER_RATIO = 0.7312817796749547  # Marinoiu 2005
GAPS_ALPHA = 0.803929


def with_gaps(gap):
    return [[1, 2, gap], [2, 1, 2], [3, 4, 2], [4, 3, 5], [5, gap, 4], [gap, 5, 4]]


def with_stranger(cell):
    return [*PAIR[:2], [3, cell], *PAIR[3:]]


SHEETS = {
    "Paper": PAPER,
    "Blank": with_gaps(None),
    "EmptyText": with_gaps('=""'),
    "NA": with_gaps("=NA()"),
    "StoredNA": with_gaps("#N/A"),
    "Marks": with_gaps("excusé"),
    "Text": [[f"{a},0", f"{b}0%"] for a, b in PAIR],
    "Truth": [[True, True], [True, False], [False, False], [False, False]],
    "Money": PAIR,
    "Formulas": [[f"=Money!A{i}*2", f"=SPEARMAN_BROWN(Money!B{i}/10,1)"] for i in range(1, 6)],
    "DatedHeader": [[date(2024, 3, 4), date(2024, 3, 11)], *PAIR],
    "Word": with_stranger("seven"),
    "Date": with_stranger(date(2024, 3, 4)),
    "Time": with_stranger(time(3, 4)),
    "DateFormula": with_stranger("=DATE(2024,3,4)"),
    "Broken": with_stranger("=1/0"),
    "Élèves 一": [[], [None, "Frage ä", "問題 😀", "=1+1"], *([None, a, b, a + b] for a, b in PAIR)],
    "Filtered": with_gaps("=NA()"),
    "FilteredBroken": [[1, "=NA()"], [2, "=1/0"], [3, "=NA()"], *PAIR],
    "Chain": [*([f"=SPEARMAN_BROWN(A{row + 1},1)"] for row in range(1, 500)), [0.5]],
    "Options": [[200, 0.05, None, 0]],
    "Far": PAIR,
}
CASES = {
    "EIGEN_RATIO(Paper!A1:C20)": PAPER_RATIO,
    "INDEX(EIGEN_RATIO_CI(Paper!A1:C20,200,0.05),1,2)": PAPER_RATIO,
    **{f"SPARSE_ALPHA({s}!A1:C6)": GAPS_ALPHA for s in ("Blank", "EmptyText", "NA", "StoredNA", "Marks")},
    **{f"SPARSE_ALPHA({s}!A1:B6)": PAIR_ALPHA for s in ("Text", "Money", "Formulas", "DatedHeader")},
    **{f"SPARSE_ALPHA({s}!A1:B5)": "#VALUE!" for s in ("Word", "Date", "Time", "DateFormula", "Broken")},
    "SPARSE_ALPHA(Filtered!A1:C6)": GAPS_ALPHA,
    "SPARSE_ALPHA(FilteredBroken!A1:B8)": "#VALUE!",
    "Chain!A1": 0.5,
    "SPARSE_ALPHA(Truth!A1:B4)": 2 / (1 + 3**0.5),  # r = 1/√3
    "SPARSE_ALPHA(Blank!A:C)": GAPS_ALPHA,
    "SPARSE_ALPHA(Blank!1:6)": GAPS_ALPHA,
    "SPARSE_ALPHA(Blank!A1:XFD1048576)": GAPS_ALPHA,
    "SPARSE_ALPHA(OFFSET(Blank!A1,0,0,6,3))": GAPS_ALPHA,
    "SPARSE_ALPHA({1,2;2,1;3,4;4,3;5,5})": PAIR_ALPHA,
    "SPARSE_ALPHA({1,4;2,3;3,2;4,1})": "#NUM!",
    "SPARSE_ALPHA(Far!A:CV)": "#VALUE!",
    "ISERROR(SPARSE_ALPHA())": True,
    "SPARSE_ALPHA(Money!A1:B5,Blank!A1:C6)": "#VALUE!",
    "IFERROR(SPARSE_ALPHA(Word!A1:B5),-1)": -1,
    "ERROR.TYPE(SPARSE_ALPHA({1,4;2,3;3,2;4,1}))": 6,
    "ROWS(CAPABILITY(Paper!A1:C30))": 30,
    "INDEX(SPARSE_CORREL('Élèves 一'!B2:C7),1,3)": "問題 😀",
    'INDEX(ITEM_ANALYSIS(Paper!A1:C20,"Logic"),4,1)': "Logic",
    "SPEARMAN_BROWN(0.5,3)": 0.75,
    "SPEARMAN_BROWN(NA!C1,3)": "#VALUE!",
    "EIGEN_RATIO_CI(Paper!A1:C20,0)": "#VALUE!",
    "EIGEN_RATIO_CI(Paper!A1:C20,Options!D1,0.05)": "#VALUE!",
}
INTERVALS = {
    "": [],
    ",200,0.05,7": [200.0, 0.05, 7.0],
    ",,0.05": [None, 0.05],
    ",,,7": [None, None, 7.0],
    ",Options!A1,Options!B1": [200.0, 0.05],
    ",Options!C1,Options!B1,Options!C1": [None, 0.05],
}
REASONS = {
    "Word!A1:B5": 'Word!B3 holds "seven"',
    "Date!A2:B5": "Date!B3 holds a date or time (2024-03-04)",
    "Broken!A:B": "Broken!B3 shows the error #DIV/0!",
    "Far!A:CV": "limit",
}
ARRAYS = {"SPARSE_ALPHA(IF(Blank!A1:C6=99,0,Blank!A1:C6))": GAPS_ALPHA}
FORMULAS = [
    *CASES,
    *ARRAYS,
    *(f"INDEX(EIGEN_RATIO_CI(Paper!A1:C20{options}),3,2)" for options in INTERVALS),
    *(f"RELIABILITY({reference})" for reference in REASONS),
]


def expected_grid(function):
    result = evaluate(function.name, example_arguments(function, Range(PAPER, function.name)))
    return result if isinstance(result, list) else [[result]]


@pytest.fixture(scope="module", params=SETUPS)
def user(tmp_path_factory, request):
    return User.with_addin(tmp_path_factory.mktemp("calc") / "Zoë & O'Neil 100% 王", request.param)


@pytest.fixture(scope="module")
def source(user):
    workbook = workbook_of({"Cases": [[f"={formula}"] for formula in FORMULAS], **SHEETS})
    for row, formula in enumerate(FORMULAS, 1):
        if formula in ARRAYS:
            workbook["Cases"][f"A{row}"] = ArrayFormula(f"A{row}", f"={formula}")
    for row in workbook["Money"]:
        row[0].number_format, row[1].number_format = '"$"#,##0.00', '0.0" days"'
    for sheet in (workbook["Filtered"], workbook["FilteredBroken"]):
        sheet.auto_filter.ref = sheet.dimensions
        sheet.auto_filter.add_filter_column(0, ["1", "3", "4", "5"])
        sheet.row_dimensions[2].hidden = True
    workbook["Far"]["CV600000"] = 1
    workbook["Options"]["A3"] = ArrayFormula("A3:C9", "=EIGEN_RATIO_CI(Paper!A1:C20)")
    for function in FUNCTIONS.values():
        sheet = workbook.create_sheet(function.name)
        for row in PAPER:
            sheet.append(row)
        grid = expected_grid(function)
        area = f"E1:{get_column_letter(4 + len(grid[0]))}{len(grid)}"
        sheet["E1"] = ArrayFormula(area, function.example) if function.gives == "table" else function.example
    return user.save(workbook)


@pytest.fixture(scope="module")
def saved(user, source):
    return user.convert(source)


@pytest.fixture(scope="module")
def book(saved):
    return openpyxl.load_workbook(saved, data_only=True)


@pytest.fixture(scope="module")
def results(book):
    return {formula: book["Cases"].cell(row, 1).value for row, formula in enumerate(FORMULAS, 1)}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_function_gives_in_calc_what_it_gives_in_python(book, name):
    for i, row in enumerate(expected_grid(FUNCTIONS[name]), 1):
        shown = [book[name].cell(i, 5 + j).value for j in range(len(row))]
        assert shown == pytest.approx([None if cell == "" else cell for cell in row])


@pytest.mark.parametrize(("formula", "expected"), (CASES | ARRAYS).items())
def test_formula(results, formula, expected):
    assert results[formula] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("options", "arguments"), INTERVALS.items())
def test_an_omitted_or_blank_argument_takes_its_default(results, options, arguments):
    low = evaluate("EIGEN_RATIO_CI", [PAPER, *arguments])[2][1]
    assert results[f"INDEX(EIGEN_RATIO_CI(Paper!A1:C20{options}),3,2)"] == pytest.approx(low)


@pytest.mark.parametrize(("reference", "reason"), REASONS.items())
def test_reliability_names_the_cell_at_fault(results, reference, reason):
    assert reason in results[f"RELIABILITY({reference})"]


def test_an_array_larger_than_the_table_has_no_stray_numbers(book):
    assert book["Options"]["B3"].value == pytest.approx(PAPER_RATIO)
    assert {book["Options"][at].value for at in ("C3", "C8", "A9", "B9")} == {"#N/A"}


def test_the_saved_workbook_keeps_its_formulas(saved):
    assert openpyxl.load_workbook(saved)["Cases"]["A1"].value == f"={FORMULAS[0]}"


@pytest.mark.parametrize(("name", "locale"), [("Zoë 王", "C"), ('"Zoe" $HOME;', "C.UTF-8")])
def test_an_awkward_home_folder_changes_nothing(tmp_path, name, locale):
    user = User(tmp_path / name)
    user.env["LC_ALL"] = locale
    assert user.addin("install").returncode == 0
    # Under LC_ALL=C, Calc itself cannot be given a document by a name that is not ASCII.
    user.home = user.documents = tmp_path
    assert user.compute(workbook_of({"S": [["=SPEARMAN_BROWN(0.5,3)"]]}))["S"]["A1"] == 0.75


def test_a_decimal_comma_locale_and_the_ods_format_change_nothing(tmp_path):
    german = User(tmp_path)
    german.env |= {"LC_ALL": "de_DE.UTF-8", "LANG": "de_DE.UTF-8"}
    assert german.addin("install").returncode == 0
    scores = np.array(with_gaps(np.nan)) * 1.25 + 1000.001
    formulas = [
        '=1.5&""',
        "=SPARSE_ALPHA(S!A1:C6)",
        "=INDEX(EIGEN_RATIO_CI(Paper!A1:C20,200,0.05),3,2)",
        "=SPARSE_ALPHA(Date!A1:B5)",
    ]
    rows = [["=NA()" if np.isnan(score) else score for score in row] for row in scores.tolist()]
    sheets = {"F": [formulas], "S": rows, "Paper": PAPER, "Date": with_stranger(datetime(2024, 3, 4))}
    ods = german.convert(german.save(workbook_of(sheets)), "ods")
    assert not [name for name in zipfile.ZipFile(ods).namelist() if name.startswith("Basic/")]
    low = evaluate("EIGEN_RATIO_CI", [PAPER, 200.0, 0.05])[2][1]
    shown = list(values(german.convert(ods))["F"].values())
    assert shown == pytest.approx(["1,5", GAPS_ALPHA, low, "#VALUE!"], abs=1e-6)
