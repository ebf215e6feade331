"""Files as cells: their kinds, their faults and their limits."""

import io

import numpy as np
import openpyxl
import pytest
from openpyxl.workbook.defined_name import DefinedName

from alphasheet import limits
from alphasheet.errors import AlphasheetError
from alphasheet.reading.areas import Formula
from alphasheet.reading.formats import surveys
from alphasheet.reading.formats.files import read_book
from alphasheet.reading.own_sheets import REPORT_MARK
from alphasheet.reading.sheets import Sheet
from tests.libreoffice import convert, needs_libreoffice
from tests.reading.invented import cells, find_tables, holds, marks, names
from tests.workbook.package_check import parts, zipped

VALUES = marks(12, [10] * 3, step=0.5)
ROWS = [["Name", "Q1", "Q2", "Q3"]] + [
    [name, *row] for name, row in zip(names(12), cells(VALUES), strict=True)
]


def workbook(**more):
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    for address, value in more.items():
        book.active[address] = value
    return book


def saved(book):
    book.save(data := io.BytesIO())
    return data.getvalue()


def read(data):
    (table,) = find_tables(read_book(data).sheets)
    return table


def text(separator=",", decimal="."):
    return "\n".join(separator.join(str(cell).replace(".", decimal) for cell in row) for row in ROWS)


@pytest.mark.parametrize(
    "content",
    [
        text(),
        text(";", ","),
        text("\t", ",").replace("\n", "\r"),
        "sep=;\r\n" + text(";"),
        "Marks, term 1, class 9\n\n" + text(";", ","),
        "Q1 Q2 Q3\n" + "\n".join(f'"{i + 1}"  {a} {b} {c}' for i, (a, b, c) in enumerate(VALUES)),
        "\n".join(f"{a};{b};{c}".replace(".", ",") for a, b, c in VALUES),
        "<html><table><tr><td colspan=4>Marks<tr><td>" + text("<td>").replace("\n", "<tr><td>"),
    ],
)
def test_text_in_any_usual_form(content):
    holds(read(content.encode()), VALUES)


def test_a_decimal_comma_among_commas_is_refused():
    with pytest.raises(AlphasheetError, match="Row 14 has more cells than the header"):
        read((text() + "\nAbe Lo,2,5,3,4").encode())


def test_an_error_cell_is_no_blank():
    with pytest.raises(AlphasheetError, match="Sheet!C5 shows the error #DIV/0!"):
        read(saved(workbook(C5="#DIV/0!")))
    assert read(saved(workbook(C5="#N/A"))).marks == {"#N/A": 1}


def test_a_formula_without_its_result_is_no_blank():
    with pytest.raises(AlphasheetError, match="Sheet!C5 holds a formula whose result is not stored"):
        read(saved(workbook(C5="=2+3")))


def test_formulas_over_the_scores_need_no_results_and_no_telling_names():
    across = {f"E{i}": f"=MAX(B{i}:D{i})" for i in range(2, 14)}
    down = {f"{c}14": f"=LARGE({c}2:{c}13,3)" for c in "BCD"}
    holds(read(saved(workbook(E1="Q4", A14="Abe Lo", **across, **down))), VALUES)


def with_a_report():
    book = workbook(E1="Q4", **{f"E{i}": f"=MAX(B{i}:D{i})" for i in range(2, 14)})
    ours = book.copy_worksheet(book.active)
    ours.defined_names[REPORT_MARK] = DefinedName(REPORT_MARK, attr_text="'Sheet Copy'!$A$1")
    return book


def test_our_own_sheets_are_skipped():
    holds(read(saved(with_a_report())), VALUES)


@needs_libreoffice
@pytest.mark.parametrize("kind", ["ods", "xls"])
def test_what_libreoffice_saves(kind, tmp_path):
    books = {"good": with_a_report(), "bad": workbook(C5="=1/0")}
    if kind == "xls":  # its formulas are not read, so there a worked-out column has to be a usual one
        books["good"].active.delete_cols(5)
    for name, book in books.items():
        book.save(tmp_path / f"{name}.xlsx")
    convert([tmp_path / f"{name}.xlsx" for name in books], tmp_path, kind)
    data = (tmp_path / f"good.{kind}").read_bytes()
    assert read_book(data).kind == kind
    holds(read(data), VALUES)
    with pytest.raises(AlphasheetError, match="C5 shows the error #DIV/0!"):
        read((tmp_path / f"bad.{kind}").read_bytes())


@pytest.mark.parametrize("stray", ["XFD1048576", "CA1048576", "XFD2"])
def test_a_stray_cell_far_away_does_no_harm(stray):
    holds(read(saved(workbook(**{stray: "x"}))), VALUES)


def test_past_a_limit_a_workbook_is_refused_before_it_is_read(monkeypatch):
    data = saved(workbook())
    monkeypatch.setattr(surveys, "MAX_CELLS", 40)
    with pytest.raises(AlphasheetError, match="more than 40 cells, the limit"):
        read_book(data)
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", len(data))
    with pytest.raises(AlphasheetError, match="unpacks to"):
        read_book(data)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"%PDF-1.7 ...", "not a workbook"),
        (bytes(range(256)) * 9, "not a workbook"),
        (zipped({"notes": "hello"}), "not a workbook"),
        (saved(workbook())[:2000], "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        (zipped({"content.xml": "?", "META-INF/manifest.xml": "<manifest:encryption-data/>"}), "password"),
        (b'a,b\n1,2\n"Bo,3\n4,5\n', "Row 3 opens a quotation mark"),
    ],
    ids=range(9),
)
def test_a_file_that_cannot_be_read_gets_its_reason(data, message):
    with pytest.raises(AlphasheetError, match=message):
        read_book(data)


def test_a_workbook_with_any_part_cut_or_changed_gives_scores_or_a_message():
    files = parts(saved(with_a_report()))
    rng = np.random.default_rng(0)
    refused = 0
    for name, part in list(files.items()) * 12:
        at = rng.integers(len(part))
        try:
            find_tables(
                read_book(zipped(files | {name: part[:at] + part[at + rng.choice([1, 9, 9999]) :]})).sheets
            )
        except AlphasheetError:
            refused += 1
    assert refused > 12


def test_a_sum_without_its_results_still_counts_a_blank_as_zero():
    totals = {f"E{i}": f"=SUM(B{i}:D{i})" for i in range(2, 14)}
    assert read(saved(workbook(E1="Total", C5=None, **totals))).skipped.sum() == 1


def test_a_sheet_that_is_worked_out_from_the_scores_is_no_second_table():
    formulas = {(i, j): Formula("Marks!B2-5", 1, 1) for i in range(1, 13) for j in (1, 2, 3)}
    (found,) = find_tables([Sheet("Centred", ROWS, formulas=formulas), Sheet("Marks", ROWS)])
    assert found.sheet == "Marks" and "Centred" in found.findings[-1].text
