import itertools
import math
import re
from dataclasses import replace

import numpy as np
import pytest
from openpyxl.utils import range_boundaries

from alphasheet.findings import Finding, Severity
from alphasheet.reading.sheets import Sheet
from alphasheet.report.parts import Axis, Chart, Column, Section, Series, Table
from alphasheet.workbook.blocks import COLUMNS, PAGE_ROWS, ROW_HEIGHT
from alphasheet.workbook.report_book import report_book, report_sheets
from benchmarks.simulate import in_ring
from tests.workbook.books import opened
from tests.workbook.package_check import faults
from tests.workbook.reports import marks, report_on, troubled, unlinked

SHAPES = {
    "class": troubled,
    "two items": lambda: marks(6, 2),
    "ring": lambda: in_ring(marks(100, 45), 5),
    "groups": lambda: unlinked(marks(40, 8), 2),
    "undefined": lambda: np.array([[1.0, 4], [2, 3], [3, 2], [4, 1]]),
    "negative scores": lambda: marks(20, 5) - 2.5,
}


def book_of(*reports):
    saved = report_book(reports).package.to_bytes()
    assert faults(saved) == []
    return opened(saved)


def named(sheet, name):
    """The rows of a named table, without the cells that merging leaves empty."""
    header, *rows = sheet[sheet.defined_names[name].attr_text.rpartition("!")[2]]
    return [
        {head.value: cell.value for head, cell in zip(header, row, strict=True) if head.value} for row in rows
    ]


def shown(value):
    return None if value == "" or (isinstance(value, float) and math.isnan(value)) else pytest.approx(value)


@pytest.mark.parametrize("shape", SHAPES)
def test_every_sentence_and_figure_of_the_report_is_under_its_heading(shape):
    document = (report := report_on(SHAPES[shape]())).document
    book = book_of(report)
    assert book.sheetnames == ["Summary", "Items", "Students", "Details"]
    said = [finding.worded("sheet") for finding in document.summary]
    assert [cell.value for cell in book["Summary"]["A"][3 : 3 + len(said)]] == said
    assert {f"• {note.worded('sheet')}" for note in document.notes} <= {
        cell.value for cell in book["Details"]["A"]
    }
    for table in map(Table.without_repeats, document.tables.values()):
        name = table.joins or table.key.replace("-", "_")
        pieces = [
            (sheet, each)
            for sheet in book
            for each in sheet.defined_names
            if re.fullmatch(rf"{name}(_\d+)?", each)
        ]
        rows = [row for piece in pieces for row in named(*piece)]
        for column in table.columns[1:]:
            cells = [row[column.heading] for row in rows if row.get(column.heading) is not None]
            expected = [shown(value) for value in column.cells() if shown(value) is not None]
            assert cells[: len(expected)] == expected


def test_the_lists_start_at_a_fixed_place_with_filters_and_repeated_headings():
    book = book_of(report_on(troubled()))
    for title, header, n_rows in (("Items", 3, 12), ("Students", 1, 32)):
        sheet = book[title]
        _, top, _, bottom = range_boundaries(sheet.auto_filter.ref)
        assert (top, bottom, sheet.freeze_panes) == (header, header + n_rows, f"B{header + 1}")
        assert sheet.print_title_rows.endswith(f":${header}")
    assert (book["Students"].max_row, len(book["Students"].merged_cells.ranges)) == (33, 0)


def crowded(seed):
    """A report with further sentences, tables and charts of any shape."""
    rng, sections = np.random.default_rng(seed), []
    for at in range(8):
        n, place = int(rng.choice([1, 4, 12, 90])), rng.choice(["summary", "details"])
        texts = [" ".join(["word"] * int(rng.choice([1, 3, 30]))) + str(i) for i in range(n)]
        figures = (
            Column(f"c{j}", "Heading " * (1 + j % 3), rng.normal(size=n) * 10.0 ** (j % 7), 2)
            for j in range(rng.choice([1, 3, 30]))
        )
        table = Table(
            f"t{at}", f"Table {at}", "A caption. " * at, (Column("a", "Name", texts), *figures), place
        )
        kind = rng.choice(["points", "bars", "line"])
        series = Series("", kind, texts if at % 2 and kind != "bars" else range(n), rng.normal(size=n))
        chart = Chart(f"c{at}", f"Chart {at}", "A caption.", Axis("x"), Axis("y"), (series,), place)
        sections.append(
            Section({}, (Finding("", f"Advice {at}. " * 12, Severity.ADVICE),), (table,), (chart,))
        )
    report = report_on(troubled())
    return replace(report, sections=(*report.sections, *sections))


@pytest.mark.parametrize("seed", range(4))
def test_whatever_the_report_holds_the_summary_is_one_page_and_nothing_overlaps_or_is_lost(seed):
    report = crowded(seed)
    summary, _, _, details = report_sheets([report])
    assert summary.page_starts == []
    for canvas in (summary, details):
        for top, end in itertools.pairwise([0, *canvas.page_starts, canvas.printed.bottom + 1]):
            assert (
                sum(canvas.heights.get(row, ROW_HEIGHT) for row in range(top, end))
                <= PAGE_ROWS * ROW_HEIGHT + 1e-6
            )
        filled = [
            (i, j) for i, row in enumerate(canvas.rows) for j, cell in enumerate(row) if cell is not None
        ]
        for area in (placed.area for placed in canvas.charts):
            filled += itertools.product(range(area.top, area.bottom + 1), range(area.left, area.right + 1))
        assert len(set(filled)) == len(filled) and max(j for _, j in filled) < COLUMNS
    texts = {cell for canvas in (summary, details) for row in canvas.rows for cell in row}
    assert {f"{kind} {at}" for kind in ("Table", "Chart") for at in range(8)} <= texts
    book = book_of(report)
    sizes = (
        cell.font.sz * sheet.page_setup.scale for sheet in book for row in sheet for cell in row if cell.value
    )
    assert min(sizes) >= 900


def test_the_summary_names_no_student():
    book = book_of(report_on(troubled(), cases=[f"Pupil {at}" for at in range(32)]))
    assert ["Pupil" in str(list(book[title].values)) for title in ("Summary", "Students")] == [False, True]


def test_a_chart_reads_cells_that_hold_its_points():
    report = report_on(troubled())
    sheet = book_of(report)["Summary"]
    columns = [
        [cell.value for (cell,) in sheet[reference]]
        for chart in sheet._charts
        for series in chart.series
        if ":" in (reference := (series.yVal or series.val).numRef.f.rpartition("!")[2])
    ]
    assert pytest.approx(list(report.document.charts["items"].series[-1].y)) in columns


def test_marks_show_in_grey_too():
    report = report_on(marks(9, 3))
    columns = (Column("name", "Item", ["Q1", "Q2", "Q3"]), Column("a", "A", [0.1, 0.2, 0.3], 2))
    table = Table("more", "More", "", columns, "items", {(0, "a"): "key", (1, "a"): "flagged"}, "items")
    sheet = book_of(replace(report, sections=(*report.sections, Section(tables=(table,)))))["Items"]
    cells = [row[-1] for row in sheet[sheet.auto_filter.ref][1:]]
    assert [(cell.font.b, cell.font.i) for cell in cells] == [(True, False), (True, True), (False, False)]


def test_many_students_are_cut_short_and_the_sheet_says_so(monkeypatch):
    monkeypatch.setattr("alphasheet.workbook.list_sheets.MOST_ROWS", 10)
    sheet = book_of(report_on(marks(30, 3)))["Students"]
    assert (sheet["A12"].value, "first 10 of 30" in sheet["A13"].value) == (None, True)


def test_names_stay_text_whatever_they_hold():
    items = ["=1+1", "bell\x07\uffff", "x" * 40_000, "<b>&amp;", "#N/A"]
    values = marks(12, 5) * [1, -1, 1, 1, 1]
    book = book_of(report_on(values, items, ["007", "=HYPERLINK(1)", *map(str, range(10))], sheet="a\x01b"))
    firsts = [cell.value for title in ("Items", "Students") for cell in book[title]["A"]]
    assert {"=1+1", "<b>&amp;", "#N/A", "007", "=HYPERLINK(1)"} <= set(firsts)
    assert any(re.fullmatch("x+…x+", str(first)) for first in firsts)
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"n", "s"}


def classes():
    return [
        report_on(marks(9, 3, at), cases=[f"{name} {i}" for i in range(9)], sheet=name)
        for at, name in enumerate(("Oak", "Elm"))
    ]


def test_tables_share_the_sheets_and_a_list_leads_to_each_page():
    book = book_of(*classes())
    assert [row["Table"] for row in named(book["Students"], "students")] == ["Oak"] * 9 + ["Elm"] * 9
    for sheet in (book["Summary"], book["Details"]):
        links = [
            (cell.value, cell.hyperlink.location.partition("!")[2]) for cell in sheet["A"] if cell.hyperlink
        ]
        assert [(name, sheet[target].value[-3:]) for name, target in links] == [
            ("Oak", "Oak"),
            ("Elm", "Elm"),
        ]


def test_a_table_that_pools_the_others_comes_first_in_sheets_of_its_own():
    canvases = report_sheets(
        [*classes(), replace(report_on(marks(18, 3), sheet=None), pooled_from=("Oak", "Elm"))],
        [Sheet("Oak", []), Sheet("Elm", [])],
    )
    assert [canvas.title for canvas in canvases[::4]] == ["Summary", "Summary by sheet"]
    assert [len(canvas.rows) for canvas in canvases[2::4]] == [19, 19]


def test_a_sheet_of_one_page_is_fitted_to_it_and_one_with_page_breaks_keeps_its_scale():
    book = book_of(crowded(0))
    fits = {title: book[title].sheet_properties.pageSetUpPr for title in ("Summary", "Details")}
    assert (fits["Summary"].fitToPage, fits["Details"].fitToPage) == (True, None)
    assert book["Details"].row_breaks.count and not book["Summary"].row_breaks.count
