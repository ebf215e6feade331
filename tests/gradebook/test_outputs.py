import os

import pytest

from alphasheet.errors import AlphasheetError
from alphasheet.gradebook.outputs import plan_outputs
from alphasheet.workbook.workbook_file import WorkbookFile
from tests.workbook.books import patched, resaved, theirs


def plan(root, *names, out="out"):
    sources = [root / name for name in names]
    return plan_outputs(sources, root / out, sources)[:2]


def planned(root, *names, out="out"):
    return [output.path.name for output in plan(root, *names, out=out)[0]]


def written(root, name):
    (output,), _ = plan(root, name)
    output.write(WorkbookFile(theirs()))
    return output.path


@pytest.mark.parametrize(
    ("inputs", "outputs"),
    [
        (["a.csv", "b.XLSM", "deep/c.d.ods"], ["a.xlsx", "b.xlsm", "c.d.xlsx"]),
        (["quiz.csv", "quiz.xlsx"], ["quiz (csv).xlsx", "quiz (xlsx).xlsx"]),
        (["7a/quiz.csv", "7b/Quiz.csv"], ["quiz (7a).xlsx", "Quiz (7b).xlsx"]),
        pytest.param(
            ["quiz.csv", "QUIZ.csv"],
            ["quiz.xlsx", "QUIZ (2).xlsx"],
            marks=pytest.mark.skipif(os.name == "nt", reason="on Windows these are one file"),
        ),
        (["caf\u00e9.csv", "cafe\u0301.csv"], ["caf\u00e9.xlsx", "cafe\u0301 (2).xlsx"]),
        (["Summary.csv", "summary (2).csv"], ["Summary (2).xlsx", "summary (2) (2).xlsx"]),
        (["é" * 125 + ".csv"], ["é" * 115 + ".xlsx"]),
    ],
)
def test_no_two_outputs_share_a_name_on_any_file_system(tmp_path, inputs, outputs):
    assert planned(tmp_path, *inputs) == outputs


def test_an_unchanged_output_is_written_again_even_when_a_namesake_turns_up(tmp_path):
    written(tmp_path, "7a/quiz.csv")
    assert planned(tmp_path, "7a/quiz.csv") == ["quiz.xlsx"]
    assert planned(tmp_path, "7b/quiz.csv", "7a/quiz.csv") == ["quiz (7b).xlsx", "quiz.xlsx"]


def test_the_output_of_another_input_stays(tmp_path):
    written(tmp_path, "7a/quiz.csv")
    assert planned(tmp_path, "7b/quiz.csv") == ["quiz (2).xlsx"]


def test_inputs_and_outputs_may_move_together(tmp_path):
    written(tmp_path / "here", "quiz.csv")
    assert planned((tmp_path / "here").rename(tmp_path / "there"), "quiz.csv") == ["quiz.xlsx"]


@pytest.mark.parametrize(
    "change",
    [
        lambda content: resaved(content, lambda workbook: workbook["Marks"].cell(9, 9, "note")),
        lambda content: patched(content, ("xl/worksheets/sheet1.xml", "mine", "mind")),
        lambda content: patched(content, ("xl/workbook.xml", 'name="Marks"', 'name="Grades"')),
    ],
)
def test_an_output_that_was_changed_stays(tmp_path, change):
    path = written(tmp_path, "quiz.csv")
    (early,), _ = plan(tmp_path, "quiz.csv")
    path.write_bytes(changed := change(path.read_bytes()))
    with pytest.raises(AlphasheetError, match="changed just now"):
        early.write(WorkbookFile(theirs()))
    (output,), _ = plan(tmp_path, "quiz.csv")
    assert "was changed" in output.note
    assert written(tmp_path, "quiz.csv").name == written(tmp_path, "quiz.csv").name == "quiz (2).xlsx"
    assert path.read_bytes() == changed


def test_files_that_are_not_ours_stay(tmp_path):
    (tmp_path / "out" / "b.xlsx").mkdir(parents=True)
    for name in ("A.XLSX", "summary.xlsx"):
        (tmp_path / "out" / name).write_bytes(theirs())
    assert planned(tmp_path, "a.csv", "b.csv") == ["a (2).xlsx", "b (2).xlsx"]
    assert plan(tmp_path)[1].path.name == "summary (2).xlsx"


def test_an_output_that_is_an_input_this_time_stays(tmp_path):
    written(tmp_path, "quiz.csv")
    assert "quiz.xlsx" not in planned(tmp_path, "quiz.csv", "out/quiz.xlsx")


def test_a_file_in_place_of_the_folder_is_refused(tmp_path):
    (tmp_path / "out").touch()
    with pytest.raises(AlphasheetError, match="Choose another folder"):
        plan(tmp_path, "a.csv")
