"""How the Setup sheet is laid out. What it reads back is tested with the reader."""

import numpy as np

from alphasheet.report.render.measure import DIGIT, count_lines
from alphasheet.workbook.setup_sheet import draw_setup
from tests.setups import Book

PAPER = "Paper 1 (Non-calculator)"


def setup(**options):
    scores = np.random.default_rng(0).integers(0, 4, (12, 4)).tolist()
    rows = [["Name", "Q1", "Q2", "Q3", "Q4"], *([f"Student {i}", *row] for i, row in enumerate(scores))]
    return draw_setup(Book(rows, **options).forms[0])


def with_papers():
    return setup(papers={PAPER: ["Q1", "Q2"], "Paper 2": ["Q3", "Q4"]})


def test_a_papers_name_has_room():
    canvas = with_papers()
    (column,) = {row.index(PAPER) for row in canvas.rows if PAPER in row}
    assert count_lines(PAPER, DIGIT * canvas.widths[column]) == 2


def test_the_columns_headings_are_not_printed_over_another_table():
    plain = setup()
    assert plain.rows[plain.repeated_rows[0]][:3] == ["Name", "Place", "Role"]
    assert with_papers().repeated_rows is None
