"""The gradebook's formulas, computed by LibreOffice, against the core."""

import json
import re
from datetime import date
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from alphasheet import analyze, cronbach_alpha, sparse_alpha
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
    "C5": "3",
    "C6": " 2,5 ",
    "C7": "1.50",
    "C8": True,
    "C9": "ABS",
    "C10": "-",
    "C11": "#N/A",
    "C12": " ",
}
AS_NUMBERS = changed((at[:8, 0], [3, 2.5, 1.5, 1, *[np.nan] * 4]))
MISREAD = {
    "word": ({"E8": "seven"}, "Cell E8 "),
    "wildcard": ({"E8": "*"}, "Cell E8 "),
    "date": ({"D6": date(2026, 3, 4)}, "Cell D6 "),
    "date_as_text": ({"D6": "2026-03-04"}, "Cell D6 "),
    "thousands": ({"D6": "1,250"}, "Cell D6 "),
    "error": ({"H20": "=1/0"}, "Cell H20 "),
    "below": ({"C21": 3}, "outside C5:H20"),
    "beside": ({"I5": 3}, "outside C5:H20"),
    "scores_as_names": ({f"A{row}": row % 3 for row in range(5, 21)}, "Column A"),
    "above_maximum": ({"D3": 4, "D9": 44}, "Cell D9 of the Scores sheet is above"),
    "maximum": ({"D3": "ten"}, "The maximum of Q2"),
    "answer": ({"D4": "B", "D9": "Paris"}, "Cell D9 "),
    "total": (
        {"H2": "Sum"} | {f"H{row}": f"=SUM(C{row}:G{row})" for row in range(5, 21)},
        "Sum is the total",
    ),
}


# Three students sat it in part: one left a blank, one was excused from an item, and one was absent.
GAPS = changed((at[0, 1], np.nan), (at[1, 2], np.nan), (at[2], np.nan), (at[:, 5], np.nan))
STATED = {"E6": "EX", "C7": "abs"} | {f"{column}3": 5 for column in "CDEFG"}
SWITCH = ("skipped", "not given", "not said")
LETTERS = np.array(list("ABCD"))[np.minimum(class_scores(STUDENTS, 4, seed=4), 3).astype(int)]
KEYED = {"C4": "c", "D4": "C / D", "E4": "D", "F4": "C", "F3": 2, "G3": 4, "H3": 4, "B5": "7a"} | {
    f"{column}{5 + i}": letter.lower() if i % 2 else letter
    for i, row in enumerate(LETTERS.tolist())
    for column, letter in zip("CDEF", row, strict=True)
    if (column, i) != ("C", 0)
}
MARKED = np.column_stack([np.isin(LETTERS[:, j], list(key)) for j, key in enumerate(["C", "CD", "D", "C"])])
MARKED = np.column_stack([MARKED * [1, 1, 1, 2], FULL[:, 4:]])
MARKED[0, 0] = 0
LARGE = class_scores(120, 12, seed=5)
LARGE[:, 3], LARGE[:, 7] = 4 - LARGE[:, 3], np.random.default_rng(0).integers(0, 5, 120)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gradebook")
    empty = write_template("gradebook", folder / "empty.xlsx", items=ITEMS, students=STUDENTS)
    for name, scores in SCORES.items():
        fill(empty, folder / f"{name}.xlsx", scores)
    fill(empty, folder / "text.xlsx", FULL, cells=AS_TEXT)
    for name, (cells, _) in MISREAD.items():
        fill(empty, folder / f"{name}.xlsx", FULL, cells=cells)
    for meaning in SWITCH:
        fill(empty, folder / f"{meaning}.xlsx", GAPS, cells=STATED | {"B1": meaning})
    fill(empty, folder / "keyed.xlsx", changed((at[:, :4], np.nan)), cells=KEYED)
    fill(Path(__file__).parents[3] / "templates" / "gradebook.xlsx", folder / "shipped.xlsx", LARGE)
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
            f"Reliability is {cronbach_alpha(FULL):.2f}, which is poor. It rests on 16 students",
            0,
            None,
        ),
        ("one_student", "Not enough scores", 0, "Left out: only one score"),
        ("constant", "left out although they have scores: 1", 1, "Left out: everyone scored the same"),
        ("unused", "5 items", 0, "No scores"),
        ("unlinked", "No students link Q4 with Q1", 3, "Not linked to Q1"),
        ("negative", "which is below zero", 2, "Runs against the rest"),
        ("fixed_total", "Reliability is undefined", 0, "Runs against the rest"),
    ],
)
def test_it_says_in_words_what_is_the_matter(folder, name, verdict, item, remark):
    shown = results(folder, name)
    assert verdict in shown["A2"]
    assert shown.get(f"H{FIRST_ITEM_ROW + item}") == remark


@pytest.mark.parametrize("name", ["full", "half", "reversed", "shipped"])
def test_difficulty_and_remarks_are_those_of_the_report(folder, name):
    scores = SCORES.get(name, LARGE)
    shown, report = results(folder, name), analyze(scores, n_resamples=50)
    assert figures(shown, "E", len(report.items)) == close([item.difficulty for item in report.items])
    remarks = [shown.get(f"H{FIRST_ITEM_ROW + j}", "") for j in range(len(report.items))]
    assert remarks == [item.flag for item in report.items]


def test_the_shipped_file_takes_fewer_items_and_students_than_it_has_room_for(folder):
    shown = results(folder, "shipped")
    assert_agrees_with_core(shown, LARGE)
    assert shown["B4"] == close(cronbach_alpha(LARGE))
    assert "It is Cronbach's alpha of the points." in shown["A2"]
    assert [cell for cell in shown if cell[0] == "H" and int(cell[1:]) >= FIRST_ITEM_ROW] == ["H18", "H22"]
    assert f"A{FIRST_ITEM_ROW + 12}" not in shown


@pytest.mark.parametrize(("meaning", "out_of"), [("skipped", 25), ("not given", 20), ("not said", 25)])
def test_the_switch_says_what_a_blank_means(folder, meaning, out_of):
    counted = GAPS.copy()
    counted[0, 1] = 0 if meaning == "skipped" else np.nan
    shown = results(folder, meaning)
    assert_agrees_with_core(shown, counted)
    assert ("what a blank means" in shown["A2"]) == (meaning == "not said")
    totals = libreoffice.values(folder / "recalculated" / f"{meaning}.xlsx")["Totals"]
    first, second = np.nansum(GAPS[:2], axis=1)
    assert [totals[cell] for cell in ("C4", "D4", "E4")] == close([first, out_of, first / out_of])
    assert [totals[cell] for cell in ("C5", "D5")] == [second, 20]
    assert "C6" not in totals


def test_letters_are_marked_by_the_key_and_unequal_points_get_the_feldt_raju_coefficient(folder):
    shown = results(folder, "keyed")
    assert_agrees_with_core(shown, MARKED)
    covariances = np.cov(MARKED.T)
    shares = covariances.sum(axis=0) / covariances.sum()
    assert shown["B4"] == close((1 - covariances.trace() / covariances.sum()) / (1 - shares @ shares))
    assert "Feldt-Raju" in shown["A2"]
    totals = libreoffice.values(folder / "recalculated" / "keyed.xlsx")["Totals"]
    assert [totals[f"{column}4"] for column in "ABCD"] == ["Student 1", "7a", MARKED[0].sum(), 13]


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
    named = " ".join(name.attr_text for name in book.defined_names.values())
    assert set(re.findall(r"Scores'?!([$\w:]+)", named)) == {"$1:$1048576"}
