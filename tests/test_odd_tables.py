"""Small, odd tables get a whole report or a refusal from every interface, and never a traceback."""

import json
import re
from contextlib import suppress

import numpy as np
import pytest

import alphasheet as al
from alphasheet.formulas.function import CellError
from alphasheet.formulas.table import FUNCTIONS, evaluate
from alphasheet.report.render import html
from alphasheet.workbook.report_book import report_book
from benchmarks.simulate import KINDS, Bank, drawn, in_ring, two_terms, with_blanks
from tests.reading.invented import names

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

ARGUMENTS = {"PASS_CHANCE": ["50%"], "ITEMS_NEEDED": [0.8], "COMPARE_GROUPS": ["Class"]}
OPTIONS = {"by": "Class", "pass_mark": "50%", "markers": True, "model": "rasch", "blanks": "zero"}


def odd(seed):
    """Rows with a header, and options for them."""
    rng = np.random.default_rng(seed)
    n, k = rng.choice([2, 3, 6, 12, 30]), rng.choice([2, 3, 4, 8])
    x = Bank.of(KINDS[seed % 3], k).scores(n, rng).round(2) - (rng.random() < 0.2)
    if rng.random() < 0.3:
        x[:, 0] = x.max()
    unlinked = np.where((np.arange(n)[:, None] < n // 2) == (np.arange(k) < k // 2), x, np.nan)
    designs = (x, x, with_blanks(x, 0.6, rng), in_ring(x, 3), two_terms(x), drawn(x, 2, rng), unlinked)
    x = designs[rng.integers(len(designs))]
    if rng.random() < 0.3:
        x[-1] = np.nan
    classes = np.where(np.arange(n) < rng.choice([1, n // 2]), "9A", "9B").tolist()
    rows = [[name, group, *row] for name, group, row in zip(names(n), classes, x.tolist(), strict=True)]
    options = {name: value for name, value in OPTIONS.items() if rng.random() < 0.3}
    return [["Name", "Class", *(f"Q{j + 1}" for j in range(k))], *rows], options


def test_a_report_is_whole_and_its_summary_names_nobody():
    reports = []
    for rows, options in map(odd, range(60)):
        with suppress(al.AlphasheetError):
            reports.append(al.analyze(rows, n_resamples=20, **options))
    assert len(reports) > 30
    for report in reports:
        figures = json.loads(json.dumps(report.to_dict(), allow_nan=False))
        assert not any(name in text for name in names(30) for text in figures["summary"])
        assert not re.search(r"\b(nan|inf)\b", report.to_text(students=True) + html.slips([report.document]))
    assert all(report.to_html() and report_book([report]).package.to_bytes() for report in reports[::4])


@pytest.mark.parametrize(
    "name", [name for name, each in FUNCTIONS.items() if each.arguments[0].kind == "range"]
)
def test_a_formula_gives_cells_that_a_sheet_can_hold(name):
    for rows, _ in map(odd, range(60, 80)):
        answer = evaluate(name, [rows, *ARGUMENTS.get(name, [20] if name.endswith("_CI") else [])])
        assert answer.message if isinstance(answer, CellError) else json.dumps(answer, allow_nan=False)
