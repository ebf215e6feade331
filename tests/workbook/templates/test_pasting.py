"""Scores pasted into an open template. Calc then computes only the cells that it knows to have changed."""

import sys

import numpy as np
import openpyxl
import pytest

from alphasheet.cli import main
from tests import libreoffice
from tests.hosts.libreoffice.calc import User
from tests.workbook.templates.filling import assert_agrees_with_core, assert_same_values, class_scores

pytestmark = [libreoffice.needs_libreoffice, pytest.mark.skipif(sys.platform != "linux", reason="moves HOME")]

STUDENTS, ITEMS = 12, 6
MACRO = """
Sub Main
    Dim hidden(0) As New com.sun.star.beans.PropertyValue, saving(0) As New com.sun.star.beans.PropertyValue
    hidden(0).Name = "Hidden" : hidden(0).Value = True
    saving(0).Name = "FilterName" : saving(0).Value = "Calc MS Excel 2007 XML"
    book = StarDesktop.loadComponentFromURL("{folder}/template.xlsx", "_blank", 0, hidden())
    book.Sheets.getByName("Scores").getCellRangeByName("{cells}").setFormulaArray({rows})
    book.storeToURL("{folder}/pasted.xlsx", saving())
    book.calculateAll()
    book.storeToURL("{folder}/recalculated.xlsx", saving())
    book.close(True)
    StarDesktop.terminate()
End Sub
"""


def basic_array(entries):
    return f"Array({', '.join(entries)})"


def as_basic(scores):
    texts = (['""' if np.isnan(score) else f'"{score:g}"' for score in row] for row in scores)
    return basic_array(map(basic_array, texts))


def in_their_booklets(scores, template):
    """The six items are three sets of two, and column B has each student's sets."""
    booklets = [cell.value for cell in openpyxl.load_workbook(template)["Scores"]["B"][1:]]
    return np.where([[letter in own for letter in "AABBCC"] for own in booklets], scores, np.nan)


@pytest.mark.parametrize(
    ("kind", "options", "cells"), [("gradebook", [], "C5:H16"), ("booklets", ["--sets=3"], "C2:H13")]
)
def test_every_figure_follows_the_first_paste(tmp_path, kind, options, cells):
    user, scores = User(tmp_path), class_scores(STUDENTS, ITEMS, seed=1)
    template = user.documents / "template.xlsx"
    assert (
        main(["template", kind, str(template), f"--items={ITEMS}", f"--students={STUDENTS}", *options]) == 0
    )
    if kind == "booklets":
        scores = in_their_booklets(scores, template)
    user.start("--terminate_after_init").wait()  # which makes the profile that holds the macro
    user.write_macros(MACRO.format(folder=user.documents.as_uri(), cells=cells, rows=as_basic(scores)))
    user.start("macro:///Standard.Module1.Main").wait()
    pasted = libreoffice.values(user.documents / "pasted.xlsx")
    assert_agrees_with_core(pasted["Results"], scores)
    assert_same_values(pasted, libreoffice.values(user.documents / "recalculated.xlsx"))
