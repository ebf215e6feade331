"""What the installer puts on a PC, and what upgrading and uninstalling leave."""

import json
import os
import subprocess
import sys
import winreg
import zipfile
from importlib.metadata import distributions, version
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import openpyxl
import pandas as pd
import pytest

from alphasheet.formulas.table import FUNCTIONS
from alphasheet.hosts.excel.build import build
from tests.hosts.excel.quiz import ALPHA, QUIZ, QUIZ_CSV

LISTING = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\alphasheet"
FORMULA = "=SPEARMAN_BROWN(0.5,3)"


def is_listed():
    try:
        winreg.OpenKey(winreg.HKEY_CURRENT_USER, LISTING).Close()
    except FileNotFoundError:
        return False
    return True


def test_the_installer_is_under_60_mb():
    assert Path(os.environ["ALPHASHEET_INSTALLER"]).stat().st_size < 60e6


def test_the_doctor_in_the_start_menu_finds_nothing_wrong(pc, tmp_path):
    assert " " in str(pc.FOLDER) and not str(pc.FOLDER).isascii()
    pc.run([*pc.shortcut(pc.MENU / "alphasheet doctor.lnk"), "--log", tmp_path / "said"])
    assert (tmp_path / "said").read_text("utf-8").startswith("Nothing is wrong")


def test_on_a_pc_that_only_the_roaming_profile_has_reached_the_doctor_still_answers(pc):
    (doctor,) = pc.shortcut(pc.MENU / "alphasheet doctor.lnk")
    assert Path(doctor).is_relative_to(pc.PROFILE.roaming)
    pc.close_excel()
    away = pc.FOLDER.rename(pc.FOLDER.with_name("away"))
    try:
        assert pc.run([doctor, "/S"]).returncode == 4
        excel = pc.open_excel()
        excel.click("self_check")
        assert "not on this PC" in excel.messages[0] and "installer" in excel.messages[0]
    finally:
        away.rename(pc.FOLDER)


def test_every_module_of_ours_loads_in_the_installed_python(pc):
    code = (
        "import alphasheet, importlib, pkgutil\n"
        "for module in pkgutil.walk_packages(alphasheet.__path__, 'alphasheet.'):\n"
        "    if '.libreoffice' not in module.name: importlib.import_module(module.name)"
    )
    assert pc.run([pc.PYTHON, "-c", code]).stderr == b""


def test_every_package_comes_with_its_licence(pc):
    for package in distributions(path=[str(pc.PYTHON.parent / "Lib/site-packages")]):
        files = [file for file in package.files if any(w in file.name.upper() for w in ("LICEN", "COPYING"))]
        assert any(file.locate().exists() for file in files), package.name


def test_the_start_menu_opens_the_app_which_reports_on_a_file(pc):
    command, scores = [*pc.shortcut(pc.MENU / "alphasheet.lnk"), "--no-browser"], QUIZ_CSV.encode()
    file = {"id": "1", "name": "quiz.csv", "size": len(scores), "sent": True}
    request = json.dumps({"ask": "view", "about": file}).encode() + b"\n" + scores
    visit = build_opener(ProxyHandler({})).open
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True) as app:
        try:
            address = app.stdout.readline().split()[-1]
            assert b"<script" in visit(address, timeout=pc.PATIENCE).read()
            assert b"Reliability is" in visit(f"{address}ask", request, pc.PATIENCE).read()
        finally:
            app.kill()
    pc.close_excel()  # which waits until no Python of the installer's runs


@pytest.mark.parametrize("name", ["lesson", "gradebook"])
def test_the_start_menu_opens_a_template(pc, name):
    (target,) = pc.shortcut(pc.MENU / f"alphasheet {name}.lnk")
    with zipfile.ZipFile(target) as template:
        assert b"spreadsheetml.template.main+xml" in template.read("[Content_Types].xml")


@pytest.mark.parametrize(("sent", "opened"), [("Тест.csv", "Тест.xlsx"), ("", "summary.xlsx")])
def test_send_to_fills_a_file_or_a_folder_and_opens_the_result(pc, tmp_path, sent, opened):
    (folder := tmp_path / "Year 9 & 10").mkdir()
    (folder / "Тест.csv").write_text(QUIZ_CSV)
    copy, program = tmp_path / "opened", tmp_path / "spreadsheet.py"
    program.write_text(f"import os, sys; os.link(sys.argv[1], {str(copy)!a})")
    spreadsheet = f'"{sys.executable}" "{program}" "%1"'
    winreg.SetValue(winreg.HKEY_CLASSES_ROOT, ".xlsx", winreg.REG_SZ, "Spreadsheet")
    winreg.SetValue(winreg.HKEY_CLASSES_ROOT, r"Spreadsheet\shell\open\command", winreg.REG_SZ, spreadsheet)
    assert pc.run([*pc.shortcut(pc.SEND_TO), folder / sent, "--log", tmp_path / "said"]).returncode == 0
    pc.wait_until(copy.exists)
    result = folder / "reports" / opened
    assert copy.read_bytes() == result.read_bytes()
    cells = [cell for sheet in openpyxl.load_workbook(result) for row in sheet.values for cell in row]
    assert pytest.approx(ALPHA, abs=1e-6) in cells


def test_the_command_line_pipes_any_letters_and_heeds_no_other_python(pc, tmp_path):
    (tmp_path / "quiz.csv").write_text(QUIZ_CSV.replace("Vi", "Жанна"), "utf-8")
    (tmp_path / "numpy.py").write_text("raise SystemExit('not ours')")
    theirs = {**os.environ, "PYTHONPATH": str(tmp_path), "PYTHONHOME": sys.prefix}
    said = pc.run(
        [pc.FOLDER / "alphasheet.cmd", "report", "quiz.csv", "--students"], cwd=tmp_path, env=theirs
    )
    assert "Жанна" in said.stdout.decode(), said.stderr


def test_the_installed_python_has_what_each_kind_of_file_needs(pc, tmp_path):
    (tmp_path / "quiz.csv").write_text(QUIZ_CSV.replace("Name", "Фамилия и имя ученика"), "cp1251")
    frame = pd.DataFrame(QUIZ[1:], columns=QUIZ[0])
    frame.to_excel(tmp_path / "quiz.xlsx", index=False)
    frame.to_stata(tmp_path / "quiz.dta", write_index=False)
    done = pc.run([pc.PYTHON, "-m", "alphasheet", "fill", tmp_path, "--out", tmp_path / "out"])
    assert b"Filled 3 of 3" in done.stdout, done.stderr


def test_an_upgrade_waits_for_excel_and_then_leaves_nothing_old(pc, excel):
    assert excel.formula(FORMULA) == 0.75
    (stale := pc.PYTHON.with_name("stale.py")).touch()
    pc.PROFILE.addin.write_bytes(old := build([FUNCTIONS["SPARSE_ALPHA"]]))
    assert pc.install() == 3
    assert stale.exists() and pc.PROFILE.addin.read_bytes() == old and excel.formula(FORMULA) == 0.75
    pc.close_excel()
    assert pc.install() == 0
    assert not stale.exists() and pc.open_excel().formula(FORMULA) == 0.75
    with winreg.OpenKey(winreg.HKEY_CURRENT_USER, LISTING) as key:
        assert winreg.QueryValueEx(key, "DisplayVersion")[0] == version("alphasheet")


def test_uninstalling_removes_all_that_is_ours_and_nothing_else(pc):
    theirs = [pc.FOLDER / "marks.xlsx", pc.PROFILE.addin.with_name("PERSONAL.XLSB")]
    for path in theirs:
        path.touch()
    with winreg.OpenKey(winreg.HKEY_CURRENT_USER, LISTING) as key:
        uninstall = winreg.QueryValueEx(key, "QuietUninstallString")[0]
    assert pc.open_excel().formula(FORMULA) == 0.75
    assert pc.run(uninstall).returncode == 3 and is_listed()
    pc.close_excel()
    assert pc.run(uninstall).returncode == 0 and not is_listed() and not pc.PYTHON.exists()
    pc.wait_until(lambda: not (pc.FOLDER / "uninstall.exe").exists())
    assert not (pc.PROFILE.roaming / "alphasheet").exists()
    assert [*pc.FOLDER.iterdir(), *pc.PROFILE.addin.parent.iterdir()] == theirs
    assert not any(path.exists() for path in (pc.MENU, pc.SEND_TO, pc.PROFILE.settings.parent))
