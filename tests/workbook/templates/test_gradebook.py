"""The gradebook's formulas, computed by LibreOffice, against the core."""

import json
from datetime import date

import numpy as np
import openpyxl
import pytest

from alphasheet import analyze, sparse_alpha
from alphasheet.cli import main
from alphasheet.workbook.templates import write_template
from tests import libreoffice
from tests.workbook.templates.filling import (
    FIRST_ITEM_ROW,
    assert_agrees_with_core,
    assert_same_values,
    class_scores,
    close,
    figures,
    fill,
)

STUDENTS, ITEMS = 16, 6
FULL = class_scores(STUDENTS, ITEMS, seed=1)


def changed(*edits):
    scores = FULL.copy()
    for where, value in edits:
        scores[where] = value
    return scores


def typed(*columns):
    """A text per item, with "." for a blank."""
    scores = np.full((STUDENTS, ITEMS), np.nan)
    for j, column in enumerate(columns):
        scores[: len(column.split()), j] = [np.nan if word == "." else float(word) for word in column.split()]
    return scores


def thin(seed):
    """So few scores that items drop out, pairs go missing and single items hold the rest together."""
    keep = np.random.default_rng(seed).random(FULL.shape) < 0.3 + seed / 40
    return np.where(keep, class_scores(STUDENTS, ITEMS, seed), np.nan)


at = np.s_
SCORES = {
    "full": FULL,
    "half": changed((at[8:], np.nan), (at[7, 3:], np.nan)),
    "one_student": changed((at[1:], np.nan)),
    "one_item": changed((at[:, 1:], np.nan)),
    "constant": changed((at[:, 1], 3)),
    "constant_tenths": changed((at[:, 1], 0.1), (at[:, 2], 0.7), (at[3:, 2], np.nan)),
    "unused": changed((at[:, 0], np.nan)),
    "reversed": changed((at[:, 2], 4 - FULL[:, 2])),
    "unlinked": changed((at[:8, :3], np.nan), (at[8:, 3:], np.nan)),
    "one_link": changed((at[:8, :2], np.nan), (at[8:, 3:], np.nan)),
    "offset": FULL + 1e4,
    "below_zero": changed((at[:, 1], -0.1), (at[:, 2], FULL[:, 2] - 9), (at[:3, 0], np.nan)),
    "ratings": changed((at[:, 0], np.minimum(FULL[:, 0], 2))) + 1,
    "constant_in_a_pair": typed("2 2 2 1 4 5", "1 3 4 1 4 5", "2 3 5"),
    "nobody_complete": typed("1 2 3 4 1 2 3 4", "1 3 2 4", ". . . . 2 1 4 3"),
    "negative": typed("1 2 3 4 5", "2 1 4 3 5", "5 3 4 1 2"),
    "fixed_total": typed("1 2 3 4", "4 3 2 1"),
    "impossible": typed("1 2 3 . . . 1 2 3", "3 2 1 1 2 3", ". . . 3 2 1 3 1 2"),
    **{f"thin{seed}": thin(seed) for seed in range(8)},
}
AS_TEXT = {
    "B2": "3",
    "B3": " 2,5 ",
    "B4": "1.50",
    "B5": True,
    "B6": "ABS",
    "B7": "-",
    "B8": "#N/A",
    "B9": " ",
}
AS_NUMBERS = changed((at[:8, 0], [3, 2.5, 1.5, 1, *[np.nan] * 4]))
MISREAD = {
    "word": ({"D5": "seven"}, "Cell D5 "),
    "wildcard": ({"D5": "*"}, "Cell D5 "),
    "date": ({"C3": date(2026, 3, 4)}, "Cell C3 "),
    "date_as_text": ({"C3": "2026-03-04"}, "Cell C3 "),
    "thousands": ({"C3": "1,250"}, "Cell C3 "),
    "error": ({"G17": "=1/0"}, "Cell G17 "),
    "below": ({"B18": 3}, "outside B2:G17"),
    "beside": ({"H2": 3}, "outside B2:G17"),
    "scores_as_names": ({f"A{row}": row % 3 for row in range(2, 18)}, "Column A"),
    "total": (
        {"G1": "Sum"} | {f"G{row}": f"=SUM(B{row}:F{row})" for row in range(2, 18)},
        "Sum is the total",
    ),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gradebook")
    empty = write_template("gradebook", folder / "empty.xlsx", items=ITEMS, students=STUDENTS)
    for name, scores in SCORES.items():
        fill(empty, folder / f"{name}.xlsx", scores)
    fill(empty, folder / "text.xlsx", FULL, cells=AS_TEXT)
    for name, (cells, _) in MISREAD.items():
        fill(empty, folder / f"{name}.xlsx", FULL, cells=cells)
    libreoffice.recalculate(sorted(folder.glob("*.xlsx")), folder)
    return folder


def results(folder, name):
    path = folder / "recalculated" / f"{name}.xlsx"
    assert [cell for cell in libreoffice.error_cells(path) if not cell.startswith("Scores!")] == []
    return libreoffice.values(path)["Results"]


def test_the_stored_values_are_what_the_formulas_give(folder):
    stored = libreoffice.values(folder / "empty.xlsx")
    assert_same_values(stored, libreoffice.values(folder / "recalculated" / "empty.xlsx"))
    assert results(folder, "empty")["A2"].startswith("No scores yet")


@pytest.mark.parametrize("name", SCORES)
def test_every_figure_agrees_with_the_core(folder, name):
    assert_agrees_with_core(results(folder, name), SCORES[name])


def test_text_and_marks_mean_what_they_mean_everywhere(folder):
    assert_agrees_with_core(results(folder, "text"), AS_NUMBERS)


@pytest.mark.parametrize("name", MISREAD)
def test_an_entry_that_would_be_misread_gives_words_and_no_figure(folder, name):
    shown = results(folder, name)
    assert MISREAD[name][1] in shown["A2"]
    assert [cell for cell, value in shown.items() if not isinstance(value, str)] == []


@pytest.mark.parametrize(
    ("name", "verdict", "item", "remark"),
    [
        (
            "full",
            f"Sparse alpha is {sparse_alpha(FULL):.2f}, which is poor. It rests on 16 students",
            0,
            None,
        ),
        ("one_student", "Not enough scores", 0, "Left out: only one score"),
        ("constant", "left out although they have scores: 1", 1, "Left out: everyone scored the same"),
        ("unused", "5 items", 0, "No scores"),
        ("unlinked", "No students link Q4 with Q1", 3, "Not linked to Q1"),
        ("negative", "which is below zero", 2, "Runs against the rest"),
        ("fixed_total", "Alpha is undefined", 0, "Runs against the rest"),
    ],
)
def test_it_says_in_words_what_is_the_matter(folder, name, verdict, item, remark):
    shown = results(folder, name)
    assert verdict in shown["A2"]
    assert shown.get(f"H{FIRST_ITEM_ROW + item}") == remark


@pytest.mark.xfail(reason="the template has yet to judge its items against chance, as the report does")
@pytest.mark.parametrize("name", ["full", "half", "constant", "reversed", "ratings", "below_zero"])
def test_difficulty_remarks_and_reliability_as_taken_are_those_of_the_report(folder, name):
    shown, report = results(folder, name), analyze(SCORES[name], n_resamples=50)
    assert figures(shown, "E", ITEMS) == close([item.difficulty for item in report.items])
    assert [shown.get(f"H{FIRST_ITEM_ROW + j}", "") for j in range(ITEMS)] == [
        item.flag for item in report.items
    ]
    assert shown["B5"] == close(report.reliability_as_taken)


@pytest.mark.parametrize("saved_by", [".", "recalculated"])
@pytest.mark.parametrize(
    ("name", "scores"), [("text", AS_NUMBERS), ("half", SCORES["half"]), ("unused", SCORES["unused"])]
)
def test_report_reads_it_as_it_is(folder, capsys, saved_by, name, scores):
    assert main(["report", str(folder / saved_by / f"{name}.xlsx"), "--json"]) == 0
    [table] = json.loads(capsys.readouterr().out)["tables"]
    assert table["sheet"] == "Scores"
    assert table["sparse_alpha"]["estimate"] == close(sparse_alpha(scores))


def test_no_formula_points_at_a_cell_that_the_user_could_cut_or_delete(tmp_path):
    book = openpyxl.load_workbook(write_template("gradebook", tmp_path / "g.xlsx", items=3, students=3))
    cells = [
        cell.value for sheet in book for row in sheet.iter_rows() for cell in row if cell.data_type == "f"
    ]
    assert cells
    assert not [cell for cell in cells if "Scores!" in getattr(cell, "text", cell)]
    names = [name.attr_text for name in book.defined_names.values() if "Scores" in name.attr_text]
    assert names == ["'Scores'!$1:$1048576"]
