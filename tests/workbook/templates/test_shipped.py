"""What holds for every template, and that the copies in templates/ are the ones the code writes."""

import io
import re
import zipfile
from functools import cache
from pathlib import Path

import openpyxl
import pytest
from lxml import etree
from openpyxl.formula import Tokenizer

from alphasheet import AlphasheetError
from alphasheet.formulas.table import FUNCTIONS
from alphasheet.reading.own_sheets import NOTES_MARK
from alphasheet.workbook.templates import TEMPLATES, template_bytes
from tests import libreoffice

SHIPPED = Path(__file__).parents[3] / "templates"
# In Excel 2007, which needs no prefix, or in Excel 2013 and listed here with the prefix that it needs.
PORTABLE = """
    ABS ACOS ADDRESS AND AVERAGE CORREL COS COUNT COUNTA COUNTIF COVAR EXACT FIXED IF IFERROR INDEX ISBLANK
    ISLOGICAL ISNA ISNUMBER LOWER MATCH MAX MEDIAN MIN MINVERSE MOD MODE N NORMSDIST NOW OR PERCENTILE PI RAND
    ROUND SIGN SQRT STDEV SUBSTITUTE SUM SUMIF SUMPRODUCT SUMSQ TRIM VAR VLOOKUP
    ATANH FIND LEN NORMDIST NORMSINV SMALL STDEVP TANH UPPER
    ISERROR MMULT ROW SEARCH TRANSPOSE _xlfn.COVARIANCE.S _xlfn.MUNIT _xlfn.NUMBERVALUE
"""

pytestmark = pytest.mark.parametrize("kind", TEMPLATES)
fresh = cache(template_bytes)


def contents(workbook):
    """Every element of the sheets, charts and styles, and apart from them the stored numbers.

    That leaves out what differs between machines: compression, XML layout and the library's version.
    """
    elements, numbers = [], []
    with zipfile.ZipFile(workbook) as archive:
        for name in sorted(archive.namelist()):
            if name.startswith("xl/") and "theme" not in name:
                for element in etree.fromstring(archive.read(name)).iter():
                    text = element.text or ""
                    if element.tag.endswith("}v") and re.fullmatch(r"-?[\d.]+(e[+-]\d+)?", text):
                        numbers.append(float(text))
                        text = ""
                    elements.append((name, element.tag, sorted(element.items()), text))
    return elements, numbers


def test_the_shipped_copy_is_not_stale(kind):
    advice = f"Run: alphasheet template {kind} templates/{kind}.xlsx --overwrite"
    (old, old_numbers), (new, new_numbers) = (
        contents(SHIPPED / f"{kind}.xlsx"),
        contents(io.BytesIO(fresh(kind))),
    )
    assert next(((a, b) for a, b in zip(old, new, strict=False) if a != b), None) is None, advice
    assert len(old) == len(new), advice
    assert old_numbers == pytest.approx(new_numbers, abs=1e-7), advice


def test_every_formula_has_a_stored_value_and_none_is_an_error(kind):
    with zipfile.ZipFile(io.BytesIO(fresh(kind))) as archive:
        sheets = [
            etree.fromstring(archive.read(name)) for name in archive.namelist() if "worksheets/sheet" in name
        ]
    cells = [formula.getparent() for sheet in sheets for formula in sheet.iter("{*}f")]
    assert len(cells) > 1000
    assert [cell.get("r") for cell in cells if cell.get("t") != "str" and not cell.findtext("{*}v")] == []
    assert libreoffice.error_cells(io.BytesIO(fresh(kind))) == []


def test_the_formulas_keep_to_what_excel_2016_takes(kind):
    book = openpyxl.load_workbook(io.BytesIO(fresh(kind)))
    cells = [
        cell.value for sheet in book for row in sheet.iter_rows() for cell in row if cell.data_type == "f"
    ]
    formulas = {re.sub(r"(?<=[$,A-Z])\d+(?!\()", "1", getattr(cell, "text", cell)) for cell in cells}
    tokens = [token for formula in formulas for token in Tokenizer(formula).items]
    called = {token.value.strip(":(") for token in tokens if token.type == "FUNC" and token.subtype == "OPEN"}
    assert called <= {*PORTABLE.split(), *FUNCTIONS}
    assert max(len(token.value) - 2 for token in tokens if token.subtype == "TEXT") <= 255
    assert max(map(len, formulas)) <= 8192


def test_only_one_sheet_is_offered_as_scores(kind):
    book = openpyxl.load_workbook(io.BytesIO(fresh(kind)))
    assert len([sheet for sheet in book if NOTES_MARK not in sheet.defined_names]) == 1


def test_an_option_of_another_template_is_refused(kind):
    with pytest.raises(AlphasheetError, match="no option colour"):
        template_bytes(kind, colour=3)
