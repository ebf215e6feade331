import csv
import json
import re
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import alphasheet as al
from alphasheet.cli import main
from alphasheet.gradebook.batch import fill
from alphasheet.reading.formats.files import read_sheets
from alphasheet.reading.options import Options
from alphasheet.reading.scores import Change
from alphasheet.reading.sheets import Sheet
from alphasheet.report.pooling import pooled, sharing_items
from benchmarks.simulate import Bank
from tests.reading.invented import report_tables
from tests.report.invented import scores_of, with_absences
from tests.tables import said

BANK = Bank("right/wrong", np.r_[0, np.full(23, 0.65)], np.r_[0, np.linspace(-1, 1, 23)])  # Q1 is noise


def sheet(name, seed, level=0.0, items=range(24), pupils=None, bank=BANK, hidden=False):
    abilities = np.random.default_rng(list((pupils or name).encode())).normal(level, 1, 40)
    scores = bank.answers(abilities, np.random.default_rng(seed))[:, items]
    rows = ([f"Invented {pupils or name} pupil {i}", *row] for i, row in enumerate(scores.tolist()))
    return Sheet(name, [["Name", *(f"Q{j + 1}" for j in items)], *rows], hidden)


def reports(sheets, **options):
    return [report for _, report in report_tables(sheets, Options(n_resamples=20, **options))]


def classes():
    return [sheet(name, i, -1.3 * (name == "9C")) for i, name in enumerate(["9A", "9B", "9C", "9D", "9E"])]


def test_sheets_of_one_test_are_pooled_last_and_take_their_advice_from_the_pool():
    *own, pool = reports(classes(), pass_mark="50%")
    assert [(each.sheet, each.n_cases, each.pooled_from) for each in own[:1]] == [("9A", 40, ())]
    assert (pool.title, pool.n_cases, pool.pooled_from) == ("All sheets", 200, ("9A", "9B", "9C", "9D", "9E"))
    assert said(pool, "groups").startswith("9C is")
    assert pool.pass_mark.passed == sum(each.pass_mark.passed for each in own)
    assert {tuple(item.name for item in each.items if item.suspect) for each in (*own, pool)} == {("Q1",)}
    assert not [slip for section in pool.sections for slip in section.slips()]


def test_items_are_matched_by_name_whatever_their_order_and_case():
    first, second = sheet("9A", 0), sheet("9B", 1, items=range(23, -1, -1))
    second.rows[0][1:] = map(str.lower, second.rows[0][1:])
    *own, pool = reports([first, second])
    means = np.array([[item.mean for item in each.items] for each in own])
    assert_allclose([item.mean for item in pool.items], (means[0] + means[1, ::-1]) / 2)


@pytest.mark.parametrize(
    "other",
    [
        sheet("Resit", 1, pupils="9A"),
        sheet("9B", 1, hidden=True),
    ],
    ids=["the same pupils", "a hidden sheet"],
)
def test_these_are_pooled_only_when_asked(other):
    assert len(reports([sheet("9A", 0), other])) == 2
    assert reports([sheet("9A", 0), other], by="sheet")[-1].n_cases == 80


@pytest.mark.parametrize("by", [None, "sheet"])
@pytest.mark.parametrize(
    "other",
    [
        sheet("Quiz 2", 1, bank=Bank("right/wrong", BANK.loadings, BANK.difficulties[::-1])),
        sheet("Quiz 2", 1, items=range(20)),
    ],
    ids=["other difficulties", "other items"],
)
def test_two_questions_are_not_one_because_both_are_called_q7(other, by):
    assert len(reports([sheet("9A", 0), other], by=by)) == 2


def test_the_user_may_say_that_names_match():
    tables = [scores_of(BANK.scores(40, np.random.default_rng(0))[:, :k]) for k in (24, 20)]
    assert (sharing_items(tables), sharing_items(tables, by_name=True)) == ([], [[0, 1]])


def worded(each):
    header = each.rows[0]
    header[:] = [re.sub(r"^Q(\d+)$", r"What is the answer to riddle \1?", name) for name in header]
    return each


def test_a_pool_carries_absences_topics_and_rescoring():
    whole = [
        scores_of(BANK.scores(40, np.random.default_rng(seed)), standards=np.ones(24)) for seed in (0, 1)
    ]
    rescored = replace(
        whole[0].take_items(range(23)), before=whole[0], changes=(Change("Q24", "voided"),), credited={"Q2"}
    )
    other = replace(with_absences(whole[1], 2), credited={"Q2", "Q3"}, questions={"1": ("Q1", "Q2")})
    pool = pooled([rescored, other], ["9A", "9B"])
    assert np.flatnonzero(pool.absent).tolist() == [40, 41]
    assert (pool.credited, pool.changes, pool.questions) == ({"Q2"}, rescored.changes, other.questions)
    assert (pool.before.values[:40] == whole[0].values).all()
    assert (pool.standards.sum(), pool.read) == (24, "Pooled, with the items matched by name: 9A and 9B.")


def test_pooling_can_be_turned_off():
    assert len(reports(classes(), by="none")) == 5


def test_two_terms_with_half_their_questions_in_common_show_growth():
    autumn, spring = sheet("Autumn", 0, 0, range(1, 16), "9A"), sheet("Spring", 1, 1, range(8, 24), "9A")
    *_, pool = reports([worded(autumn), worded(spring)], pass_mark="8")
    assert (pool.n_items, pool.pass_mark) == (23, None)
    assert "From Autumn to Spring the mean rose" in said(pool, "growth")


def test_a_question_with_another_maximum_is_another_question():
    sheets = [sheet("9A", 0), sheet("9B", 1)]
    for each, most in zip(sheets, (1, 2), strict=True):
        each.rows.insert(1, ["Max marks", *[1] * 23, most])
    assert len(reports(sheets, by="sheet")) == 2
    pool = reports(list(map(worded, sheets)), by="sheet")[-1]
    assert [item.name[-8:] for item in pool.items][-2:] == ["24? (9A)", "24? (9B)"]
    assert "riddle 24" in said(pool, "pooled-apart")


def lettered(name, seed, keys):
    """Half the pupils sit each of the `keys`."""
    header, *rows = sheet(name, seed).rows
    body = [
        [
            row[0],
            "AB"[i % len(keys)],
            *(key if x else "CD"[i % 3 % 2] for key, x in zip(keys[i % len(keys)], row[1:], strict=True)),
        ]
        for i, row in enumerate(rows)
    ]
    labels = ["Key"] if len(keys) == 1 else ["Key A", "Key B"]
    top = ([label, None, *key] for label, key in zip(labels, keys, strict=True))
    return Sheet(name, [[header[0], "Version", *header[1:]], *top, *body])


def test_sheets_with_other_keys_are_pooled_only_on_the_questions_text_and_when_asked():
    sheets = [lettered("9A", 0, ["AB" * 12]), lettered("9B", 1, ["AB" * 11 + "AA"])]
    assert len(reports(sheets, by="sheet")) == len(reports(list(map(worded, sheets)))) == 2
    assert "riddle 24" in said(reports(sheets, by="sheet")[-1], "keys-differ")


def test_versions_without_a_map_are_compared_on_their_points():
    first, second = reports([lettered("9A", 0, ["AB" * 12, "BA" * 12])], pass_mark="12")
    means = [each.students.points.mean() for each in (first, second)]
    assert_allclose([group.mean for group in first.comparison.groups], means)
    assert f"{abs(means[1] - means[0]):.1f} marks" in said(first, "version-gap")
    assert any(f"{first.pass_mark.passed + second.pass_mark.passed} of 40" in each for each in first.summary)


def test_a_column_that_is_not_there_is_refused():
    with pytest.raises(al.AlphasheetError, match="Colour"):
        reports(classes(), by="Colour")


@pytest.fixture
def files(tmp_path):
    for each in classes():
        with (tmp_path / f"{each.name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(each.rows)
    return sorted(tmp_path.glob("*.csv"))


def test_files_are_compared_from_the_command_line_and_from_python(files, capsys):
    assert main(["report", *map(str, files), "--by", "file", "--json"]) == 0
    *own, pool = json.loads(capsys.readouterr().out)["tables"]
    assert [each["title"] for each in own] == pool["pooled_from"] == [file.stem for file in files]
    frames = {file.stem: pd.read_csv(file) for file in files}
    assert (
        al.analyze(frames, n_resamples=20).to_dict()["comparison"]["groups"] == pool["comparison"]["groups"]
    )


def test_fill_by_file_writes_the_pool_once_and_a_bad_file_stops_nothing(files, tmp_path):
    (tmp_path / "empty.csv").touch()
    for _ in range(2):
        batch = fill([tmp_path], tmp_path / "out", Options(by="file", n_resamples=20))
    assert [each.source.name for each in batch.failed] == ["empty.csv"]
    (pool,) = (tmp_path / "out").glob("All files*")

    def words(path):
        return " ".join(str(cell) for row in openpyxl.load_workbook(path)["Summary"].values for cell in row)

    assert "9C is" in words(pool)
    assert "all 200 students" in words(tmp_path / "out" / "9A.xlsx")


@pytest.mark.parametrize("name", ["marks", "one_key", "sheet_per_class", "two_versions"])
def test_in_every_form_of_the_year_9c_is_behind_and_92_pass(shared, name):
    found = reports(read_sheets(shared / "cases" / "jobs" / f"year9_{name}.xlsx", Options()), pass_mark="25")
    summary = " ".join(found[0 if name == "two_versions" else -1].summary)
    assert "9C is 8.9 marks behind" in summary
    assert "92 of 138" in summary


def test_the_deltas_of_fims_are_rs(shared):
    folder = shared / "reference" / "models"
    (report,) = reports(read_sheets(folder / "fims.csv", Options()), by="Country")
    r = json.loads((folder / "fims.json").read_text(encoding="utf-8"))
    assert_allclose([item.delta for item in report.comparison.items], r["mantel_haenszel_delta"], atol=1e-6)
    assert_allclose([group.mean for group in report.comparison.groups], r["mean_total"])


@pytest.mark.parametrize(
    ("name", "markers"), [("essays_two_markers", True), ("essays_two_markers_long", False)]
)
def test_both_files_of_essays_get_adjusted_marks(shared, name, markers):
    (report,) = reports(read_sheets(shared / "cases" / "jobs" / f"{name}.csv", Options()), markers=markers)
    assert report.markers.dependability_adjusted > report.markers.dependability_raw
    assert np.abs(report.students.score - report.students.points).mean() > 0.5
