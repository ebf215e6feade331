"""Send to, as far as it can be tried without Windows. `tests/installer` has the rest."""

import sys

import pytest

from alphasheet.hosts import shell
from alphasheet.hosts.desktop import main
from alphasheet.hosts.excel.places import Profile, Settings
from tests.gradebook.filling import write


@pytest.fixture
def opened(monkeypatch):
    paths = []
    monkeypatch.setattr(shell, "open_file", paths.append)
    return paths


@pytest.mark.parametrize(
    ("sent", "result"), [(["a.csv"], "a"), (["a.csv", "b.csv"], "summary"), ([""], "summary")]
)
def test_one_file_opens_its_report_and_several_their_summary(tmp_path, opened, sent, result):
    for name in ("a.csv", "b.csv"):
        write(tmp_path / name)
    assert main(["fill", *(str(tmp_path / name) for name in sent)]) == 0
    assert opened == [tmp_path / "reports" / f"{result}.xlsx"] and opened[0].exists()


def test_a_report_that_is_sent_again_stays_in_its_folder(tmp_path, opened):
    main(["fill", str(write(tmp_path / "a.csv"))])
    assert main(["fill", str(opened[0])]) == 0
    assert opened[1].parent == opened[0].parent


def test_a_file_with_no_scores_is_named_and_nothing_opens(tmp_path, opened, capsys):
    (tmp_path / "letter.csv").write_text("Dear parents")
    assert main(["fill", str(tmp_path / "letter.csv")]) == 1
    assert capsys.readouterr().err.startswith("letter.csv: ") and not opened


def test_cancel_stops_the_batch(tmp_path, opened, capsys, monkeypatch):
    monkeypatch.setattr(shell, "_progress_dialog", lambda: lambda *_: 1)
    assert main(["fill", *(str(write(tmp_path / name)) for name in ("a.csv", "b.csv"))]) == 1
    assert capsys.readouterr().err == "Stopped after 1 of 2.\n" and not (tmp_path / "reports/b.xlsx").exists()


@pytest.mark.parametrize("is_ours", [True, False])
def test_uninstalling_leaves_an_add_in_that_another_python_installed_since(tmp_path, monkeypatch, is_ours):
    for name in ("USERPROFILE", "APPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    assert main(["install"]) == 0
    (python := tmp_path / "python.exe").touch()
    Profile.current().settings.write_bytes(Settings(python, tmp_path).to_bytes())
    monkeypatch.setattr(sys, "prefix", str(tmp_path if is_ours else tmp_path.parent))
    assert main(["uninstall"]) == 0
    assert Profile.current().addin.exists() != is_ours
