import os
import re
import signal
import subprocess
import sys
import time

import pytest

from alphasheet.cli import main
from tests.gradebook.filling import names_in, write
from tests.workbook.package_check import faults


def messages(stderr):
    """Without the lines of progress that a slow machine adds."""
    return [line for line in stderr.splitlines() if not re.fullmatch(r"\[\d+ s\] .*\.\.\.", line)]


def test_a_good_batch_says_where_the_summary_is(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(write(tmp_path / "a.csv").parent)
    assert main(["fill", "*.csv"]) == 0
    said = "Filled 1 of 1 file. The summary is reports/summary.xlsx\nThe report is in reports/a.xlsx\n"
    assert capsys.readouterr() == (said.replace("/", os.sep), "")
    assert names_in(tmp_path / "reports") == ["a.xlsx", "summary.xlsx"]


def test_a_bad_file_is_named_on_standard_error_and_the_status_says_so(tmp_path, capsys):
    write(tmp_path / "in" / "a.csv")
    (tmp_path / "in" / "bad.xlsx").write_bytes(b"PK\x03\x04 cut short")
    assert main(["fill", str(tmp_path / "in"), "--out", str(tmp_path / "out")]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith(f"{tmp_path / 'in' / 'bad.xlsx'}: ")
    assert names_in(tmp_path / "out") == ["a.xlsx", "summary.xlsx"]


def test_a_mistyped_item_is_pointed_out_once_for_the_whole_batch(tmp_path, capsys):
    assert main([*many(tmp_path, 2), "--reverse", "Q2,Q99", "--subscale", "Algebra=Q1"]) == 0
    assert capsys.readouterr().err.splitlines() == [
        'In 2 of 2 files: There is no item "Q99" (named in reverse).',
        "In 2 of 2 files: The subscale Algebra was not analysed: it has fewer than two items here.",
    ]


def many(tmp_path, count):
    for number in range(count):
        write(tmp_path / "in" / f"{number}.csv")
    return ["fill", str(tmp_path / "in"), "--out", str(tmp_path / "out"), "--jobs", "2"]


def test_workers_can_be_spawned_as_on_windows_and_macos(tmp_path):
    script = "import multiprocessing as m, alphasheet.cli as c; m.set_start_method('spawn'); c.main()"
    subprocess.run([sys.executable, "-c", script, *many(tmp_path, 3)], check=True, capture_output=True)
    assert names_in(tmp_path / "out") == ["0.xlsx", "1.xlsx", "2.xlsx", "summary.xlsx"]


def test_with_no_room_for_any_file_each_failure_is_one_line_and_nothing_is_left(tmp_path):
    resource = pytest.importorskip("resource")
    result = subprocess.run(
        [sys.executable, "-B", "-m", "alphasheet", *many(tmp_path, 2)],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    assert ["Could not write" in line for line in messages(result.stderr)] == [True] * 3
    assert (result.returncode, names_in(tmp_path / "out")) == (1, [])


@pytest.mark.skipif(os.name != "posix", reason="sends a signal to a process group")
def test_ctrl_c_leaves_only_whole_files(tmp_path):
    command = [sys.executable, "-m", "alphasheet", *many(tmp_path, 300)]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits "ignore"
    ) as process:
        while process.poll() is None and len(list(tmp_path.glob("out/*.xlsx"))) < 3:
            time.sleep(0.005)
        os.killpg(process.pid, signal.SIGINT)
        assert (messages(process.communicate(timeout=60)[1]), process.returncode) == (
            ["alphasheet: stopped."],
            130,
        )
    written = list((tmp_path / "out").iterdir())
    assert 3 <= len(written) < 300
    assert all(path.suffix == ".xlsx" and faults(path) == [] for path in written)
