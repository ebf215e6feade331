import errno
import os
import random
import stat

import openpyxl
import pytest

from alphasheet.errors import AlphasheetError
from alphasheet.gradebook.batch import fill
from alphasheet.gradebook.summary_rows import without_names
from alphasheet.reading.options import Options
from alphasheet.reading.sheets import Sheet
from tests.gradebook.filling import OURS, alpha_of, figures, names_in, summary_rows, table, titles, write
from tests.libreoffice import convert, needs_libreoffice
from tests.workbook.books import resaved, signed, with_macros
from tests.workbook.package_check import assert_nothing_lost, faults, parts, zipped


@pytest.fixture
def term(tmp_path):
    write(tmp_path / "term" / "a.xlsx", table(1))
    write(tmp_path / "term" / "7b" / "b.csv", table(2))
    return tmp_path / "term"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_each_gradebook_comes_back_with_its_report_and_a_row_in_the_summary(term, out):
    before = (term / "a.xlsx").read_bytes()
    batch = fill([term], out)
    assert (batch.failed, names_in(out)) == ([], ["a.xlsx", "b.xlsx", "summary.xlsx"])
    assert all(faults(path) == [] for path in out.iterdir())
    assert (term / "a.xlsx").read_bytes() == before
    assert_nothing_lost(before, out / "a.xlsx")
    assert list(map(list, openpyxl.load_workbook(out / "b.xlsx")["Data"].values)) == table(2)
    alphas = [alpha_of(table(1)), alpha_of(table(2))]
    assert [figures(out / name)[0] for name in ("a.xlsx", "b.xlsx")] == pytest.approx(alphas)
    rows = summary_rows(batch.summary)
    assert [(row["File"], row["Students (n)"], row["Items (k)"]) for row in rows] == [
        ("a.xlsx", 14, 5),
        ("7b/b.csv", 14, 5),
    ]
    assert [row["Reliability"] for row in rows] == pytest.approx(
        [figures(out / name, "Reliability")[0] for name in ("a.xlsx", "b.xlsx")]
    )
    assert all(row["95% low"] < row["Reliability"] < row["95% high"] for row in rows)
    assert len(openpyxl.load_workbook(batch.summary)["Chart"]._charts) == 1


def test_the_same_bytes_come_from_one_process_or_two(term, tmp_path):
    for workers in (1, 2):
        fill([term], tmp_path / str(workers), workers=workers)
    assert all(
        path.read_bytes() == (tmp_path / "2" / path.name).read_bytes() for path in (tmp_path / "1").iterdir()
    )


def test_each_table_gets_a_page_and_a_row(tmp_path, out):
    batch = fill([write(tmp_path / "a.xlsx", table(1), Other=table(2))], out)
    assert figures(out / "a.xlsx") == pytest.approx([alpha_of(table(1)), alpha_of(table(2))])
    assert [row["Sheet"] for row in summary_rows(batch.summary)] == ["Marks", "Sheet no. 2"]


def test_a_table_of_which_nothing_can_be_said_is_named_beside_the_others(tmp_path, out):
    header, *pupils = table()
    alike = [header, *([name, 1, 2, 3, 2, 1] for name, *_ in pupils)]
    batch = fill([write(tmp_path / "a.xlsx", Alike=alike)], out)
    assert "Alike" in batch.outcomes[0].notes[0]
    assert [bool(row["Problem"]) for row in summary_rows(batch.summary)] == [False, True]


def test_no_damage_to_a_file_stops_the_batch(term, out):
    rng, files = random.Random(0), parts(term / "a.xlsx")
    for number in range(60):
        name = rng.choice(sorted(files))
        content = bytearray((term / "a.xlsx").read_bytes() if number % 2 else files[name])
        at = rng.randrange(len(content))
        content[at : at + 4] = rng.randbytes(4)
        (term / f"{number}.xlsx").write_bytes(
            content if number % 2 else zipped(files | {name: bytes(content)})
        )
    batch = fill([term], out, Options(n_resamples=20), workers=1)
    assert 20 < len(batch.failed) < 60
    assert not any("alphasheet itself" in outcome.error for outcome in batch.failed)
    assert len(names_in(out)) == 1 + 62 - len(batch.failed)


def test_lock_files_and_other_kinds_are_passed_over_and_each_file_is_done_once(term, out):
    for name in ("~$a.xlsx", ".~lock.a.xlsx#", "._a.xlsx", "photo.jpg"):
        (term / name).write_bytes(b"x")
    batch = fill([term / "**" / "*.csv", term, term / "~$a.xlsx", term / "7b" / ".." / "a.xlsx"], out)
    assert [(outcome.source.name, outcome.error) for outcome in batch.outcomes] == [
        ("b.csv", None),
        ("a.xlsx", None),
    ]


@pytest.mark.parametrize("inside", ["reports", "."])
def test_outputs_among_the_inputs_are_not_filled_in_turn(term, inside):
    before = (term / "a.xlsx").read_bytes()
    fill([term], term / inside)
    files = set(term.rglob("*"))
    for paths in ([term], [path for path in files if path.is_file()]):
        batch = fill(paths, term / inside)
        assert (len(batch.outcomes), len(batch.skipped), batch.failed) == (2, 2, [])
        assert set(term.rglob("*")) == files
    assert (term / "a.xlsx").read_bytes() == before


def test_an_output_that_was_typed_into_is_kept_and_is_a_gradebook_once_it_is_moved(term, out):
    fill([term], out)
    typed = resaved((out / "b.xlsx").read_bytes(), lambda workbook: workbook["Data"].cell(2, 2, 0))
    (out / "b.xlsx").write_bytes(typed)
    again = fill([term], out).outcomes[1]
    assert (again.output.name, (out / "b.xlsx").read_bytes()) == ("b (2).xlsx", typed)
    assert "was changed" in again.notes[0]
    (out / "b.xlsx").rename(term / "c.xlsx")
    fill([term], out)
    assert titles(out / "c.xlsx") == ["Data", *OURS]


def test_a_folder_of_nothing_but_outputs_is_filled_again(term, out, tmp_path):
    fill([term], out)
    assert fill([out], tmp_path / "again").failed == []
    assert names_in(tmp_path / "again") == names_in(out)
    assert titles(tmp_path / "again" / "a.xlsx") == ["Marks", *OURS]


def test_in_place_changes_workbooks_and_copies_text_files(term, out):
    before, text = (term / "a.xlsx").read_bytes(), (term / "7b" / "b.csv").read_bytes()
    for _ in range(2):
        batch = fill([term], out, in_place=True)
        assert_nothing_lost(before, term / "a.xlsx")
        assert titles(term / "a.xlsx") == ["Marks", *OURS]
        assert ((term / "7b" / "b.csv").read_bytes(), names_in(out)) == (text, ["b.xlsx", "summary.xlsx"])
        assert (len(batch.outcomes), "in place" in batch.notes[0]) == (2, True)


def test_filling_one_sheet_keeps_the_report_on_another(tmp_path, out):
    path = write(tmp_path / "a.xlsx", table(1), Other=table(2))
    fill([path], out, in_place=True)
    for _ in range(2):
        fill([path], out, Options(sheet="Other"), in_place=True)
    assert titles(path) == ["Marks", "Other", *OURS, *(f"{title} (2)" for title in OURS)]
    assert figures(path, sheet="Details (2)") == figures(path)[1:]
    fill([path], out, in_place=True)
    assert titles(path) == ["Marks", "Other", *OURS]


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_the_report_on_a_hidden_sheet_is_as_hidden(tmp_path, out, state):
    path = write(tmp_path / "a.xlsx", table(1), Other=[[f"{row[0]} (secret)", *row[1:]] for row in table(2)])
    fill([path], out, in_place=True)
    path.write_bytes(resaved(path.read_bytes(), lambda book: setattr(book["Other"], "sheet_state", state)))
    assert "hidden too" in fill([path], out, in_place=True).outcomes[0].notes[0]
    telling = [sheet for sheet in openpyxl.load_workbook(path) if "x (secret)" in str(list(sheet.values))]
    assert (len(telling) > 1, {sheet.sheet_state for sheet in telling}) == (True, {state})
    assert (figures(path), faults(path)) == (pytest.approx([alpha_of(table(1))]), [])


def test_a_second_batch_leaves_the_summary_of_the_first(term, out):
    first = fill([term / "a.xlsx"], out).summary.read_bytes()
    for _ in range(2):
        second = fill([term / "7b"], out)
        assert (second.summary.name, (out / "summary.xlsx").read_bytes()) == ("summary (2).xlsx", first)
        assert "summary of other files" in second.notes[0]
    assert fill([term], out).summary.name == "summary.xlsx"  # which has all that the first had


def test_an_output_that_is_filled_again_replaces_the_summary_of_its_source(term, out):
    fill([term / "7b"], out)
    assert fill([out / "b.xlsx"], out, in_place=True).summary.name == "summary.xlsx"


def weeks(seed):
    header, *rows = table(seed)
    return [["Week", *header[1:]], *([f"Week {at}", *row[1:]] for at, row in enumerate(rows, 1))]


def test_no_summary_names_a_student_who_has_a_table_a_sheet_or_a_column(tmp_path, out):
    write(tmp_path / "in" / "tables.csv", [["Ann Lee"], *weeks(1), [], [], ["Ann Kim"], *weeks(2)])
    write(
        tmp_path / "in" / "sheets.xlsx",
        weeks(3),
        **{"Ann Fox": weeks(4), "Ann Day": [weeks(5)[0], *[["x", *[1] * 5]] * 9]},
    )
    header, *rows = table(n=60)
    judged = [[f"Essay {at}", *row[1:5], 4 - row[5]] for at, row in enumerate(rows)]
    write(tmp_path / "in" / "peers.csv", [[*header[:5], "Ann Ray"], *judged])
    assert not any(b"Ann" in part for part in parts(fill([tmp_path / "in"], out).summary).values())
    batch = fill([tmp_path / "in"], out, Options(yes=True))
    assert (batch.failed, summary_rows(batch.summary)[0]["Flagged items"]) == ([], "no. 5")
    assert not any(b"Ann" in part for part in parts(batch.summary).values())
    for name in ("tables.xlsx", "sheets.xlsx"):
        workbook = openpyxl.load_workbook(out / name)
        assert ["Ann" in str(list(workbook[title].values)) for title in ("Summary", "Details")] == [
            False,
            True,
        ]


def test_a_file_that_is_saved_meanwhile_is_not_overwritten(term, out, monkeypatch):
    monkeypatch.setattr("alphasheet.gradebook.fill.unseal", lambda _: write(term / "a.xlsx", table(9)))
    assert "saved while" in fill([term / "a.xlsx"], out, in_place=True).failed[0].error
    assert list(map(list, openpyxl.load_workbook(term / "a.xlsx").active.values)) == table(9)


def test_macros_stay_in_an_xlsm(term, out):
    (term / "m.xlsm").write_bytes(with_macros((term / "a.xlsx").read_bytes()))
    fill([term / "m.xlsm"], out)
    assert_nothing_lost(term / "m.xlsm", out / "m.xlsm")


@needs_libreoffice
@pytest.mark.parametrize("kind", ["ods", "xls"])
def test_other_workbooks_give_an_xlsx_with_all_their_sheets(tmp_path, out, kind):
    fill(
        convert([write(tmp_path / "a.xlsx", table(1), Notes=[["007", "see me"]])], tmp_path / "in", kind), out
    )
    workbook = openpyxl.load_workbook(out / "a.xlsx")
    assert (titles(out / "a.xlsx"), workbook["Notes"]["A1"].value) == (["Marks", "Notes", *OURS], "007")
    assert figures(out / "a.xlsx") == pytest.approx([alpha_of(table(1))])


def test_bad_files_are_named_with_the_reason_and_the_rest_are_done(term, out):
    good = (term / "a.xlsx").read_bytes()
    (term / "broken.xlsx").write_bytes(good[:900])
    (term / "signed.xlsx").write_bytes(signed(good))
    (term / "empty.csv").touch()
    batch = fill([term, term / "absent.csv"], out)
    assert names_in(out) == ["a.xlsx", "b.xlsx", "summary.xlsx"]
    problems = {row["File"]: row["Problem"] for row in summary_rows(batch.summary) if row["Problem"]}
    assert problems.keys() == {"broken.xlsx", "signed.xlsx", "empty.csv", "absent.csv"}
    assert "signed" in problems["signed.xlsx"]
    assert not any("alphasheet itself" in problem for problem in problems.values())


def test_the_summary_names_no_student_even_in_an_error(term, out):
    rows = table()
    rows[4][2] = "copied from Pupil Bx"
    write(term / "slip.csv", rows)
    batch = fill([term], out)
    assert "copied from Pupil Bx" in batch.failed[0].error
    assert "C5" in summary_rows(batch.summary)[1]["Problem"]
    assert not any(b"Pupil" in part for part in parts(batch.summary).values())


def test_names_are_taken_out_of_a_message_quoted_or_not():
    sheets = [Sheet(None, [["Li", "ann@example.org", "李明", "20417", "3", "a"]])]
    message = 'Li, ann@example.org, 李明 and 20417 have a "cut off na…" in row 3. Lists'
    assert without_names(message, sheets) == '…, …, … and … have a "…" in row 3. Lists'
    assert without_names("Ann Lee on Bo Day", [Sheet("Bo Day", [["Lee, Ann"]])]) == "… … on …"


def test_a_full_disk_leaves_no_part_of_a_file(term, out, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    told = []
    with pytest.raises(AlphasheetError, match="No space"):
        fill([term], out, progress=lambda outcome, _: told.append(outcome.error))
    assert (names_in(out), ["No space" in error for error in told]) == ([], [True, True])


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_the_copy_and_the_summary_of_a_private_gradebook_are_private(term, out):
    fill([term], out)
    (term / "a.xlsx").chmod(0o400)
    fill([term], out)
    assert [stat.S_IMODE((out / name).stat().st_mode) for name in ("a.xlsx", "summary.xlsx")] == [0o600] * 2


def test_nothing_to_do_or_a_bad_option_is_one_error_and_writes_nothing(term, tmp_path, out):
    (tmp_path / "bare").mkdir()
    for paths, options, message in (
        ([tmp_path / "bare"], {}, "no gradebook"),
        ([tmp_path / "*.ods"], {}, "no such file"),
        ([term], {"seed": -1}, "seed"),
    ):
        with pytest.raises(AlphasheetError, match=message):
            fill(paths, out, Options(**options))
    assert not out.exists()


def test_a_text_file_past_the_limit_is_refused_before_it_is_read(term, out, monkeypatch):
    large = write(term / "large.csv", table(3) * 200)
    monkeypatch.setattr("alphasheet.limits.MAX_UNPACKED_BYTES", large.stat().st_size - 1)
    (failed,) = fill([large], out, workers=1).failed
    assert "the limit is" in failed.error


@pytest.mark.parametrize(("by", "pool"), [(None, "Summary"), ("sheet", "Summary (hidden)")])
def test_a_pool_is_hidden_only_if_it_has_a_hidden_sheet(tmp_path, out, by, pool):
    def pupils(seed):
        header, *rows = table(seed)
        return [header, *([f"{name} {seed}", *marks] for name, *marks in rows)]

    path = write(tmp_path / "a.xlsx", pupils(1), Other=pupils(2), Secret=pupils(3))
    path.write_bytes(
        resaved(path.read_bytes(), lambda book: setattr(book["Secret"], "sheet_state", "hidden"))
    )
    workbook = openpyxl.load_workbook(fill([path], out, Options(by=by)).outcomes[0].output)
    assert workbook.sheetnames[3] == pool
    shown = [sheet for sheet in workbook if sheet.sheet_state == "visible"]
    assert not any("Pupil Ax 3" in str(list(sheet.values)) for sheet in shown)
    assert not any(sheet.print_area for sheet in workbook if sheet not in shown)  # LibreOffice would print it


def test_the_summary_says_why_there_is_no_reliability_and_names_no_option(tmp_path, out):
    mirrored = ([mark, 6 - mark] for mark in (1, 4, 2, 5, 3, 2, 4, 1))
    write(tmp_path / "a.csv", [["Q1", "Q2"], *mirrored])
    (row,) = summary_rows(fill([tmp_path / "a.csv"], out).summary)
    assert "cancel each other out" in row["Problem"]
    assert "pass reverse" not in row["Problem"]
