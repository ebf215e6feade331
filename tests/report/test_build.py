import pkgutil
from dataclasses import FrozenInstanceError

import numpy as np
import pytest

from alphasheet.report import build, sections
from alphasheet.report.analysis import Analysis
from alphasheet.report.parts import Column, Section, Table
from benchmarks.simulate import Bank
from tests.report.invented import report_of, scores_of
from tests.tables import said

SCORES = scores_of(Bank.of("right/wrong", 12).scores(40, np.random.default_rng(0)))


def test_every_section_is_listed_but_for_the_one_that_takes_two_tables():
    modules = {module.name for module in pkgutil.iter_modules(sections.__path__)}
    assert modules - {entry.module for entry in build._SECTIONS} == {"terms"}


def test_a_new_section_reaches_the_text_the_page_and_json_with_no_other_edit():
    table = Table("ranges", "The range", "", (Column("range", "Range", [7.0], 0),))
    report = build.report(Analysis(SCORES), [Section({"range": 7.0}, tables=(table,))])
    assert report.range == report.to_dict()["range"] == 7
    assert "The range" in report.to_text()
    assert "The range" in report.to_html()


def test_an_analysis_cannot_be_changed():
    with pytest.raises(FrozenInstanceError):
        Analysis(SCORES).pool = Analysis(SCORES)


def test_a_markers_slip_of_the_pen_is_named():
    rng = np.random.default_rng(0)
    marks = (rng.integers(2, 8, (40, 1)) + rng.integers(0, 3, (40, 3))).astype(float)
    marks[5, 1] = 77
    assert "77 in Q2" in said(report_of(scores_of(marks, kind="markers")), "wild-score")
