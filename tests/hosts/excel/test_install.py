"""Install, upgrade, uninstall and doctor, in a simulated Windows profile."""

import json
import os
import subprocess
import sys
import zipfile
from importlib.metadata import version
from pathlib import Path

import pytest

from alphasheet.cli import main
from alphasheet.formulas.table import FUNCTIONS
from alphasheet.hosts.excel import doctor as doctor_module
from alphasheet.hosts.excel.build import build
from alphasheet.hosts.excel.doctor import check_workbook, doctor
from alphasheet.hosts.excel.install import install, uninstall
from alphasheet.hosts.excel.places import SERVER_ARGUMENTS, Settings, dll_name

OLDER = list(FUNCTIONS.values())[:2]


def files(profile):
    return {path: path.read_bytes() for path in profile.home.rglob("*") if path.is_file()}


def put(path, content=b""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def lock(monkeypatch, locked):
    """As Windows does while Excel has the file."""
    real = Path.open

    def guarded(path, mode="r", *others, **named):
        if path == locked and mode not in ("r", "rb"):
            raise PermissionError(13, "Permission denied")
        return real(path, mode, *others, **named)

    monkeypatch.setattr(Path, "open", guarded)


@pytest.fixture
def healthy(profile, monkeypatch):
    """An installed add-in, and what its Python says of itself."""
    install()
    env = profile.home / "env"
    for bits in (32, 64):
        put(env / dll_name(bits))
    put(profile.settings, Settings(put(env / "python.exe"), env).to_bytes())
    facts = {name: version(name) for name in ("alphasheet", "xlwings")} | {"pywin32": True, "base": r"C:\Py"}

    def run(command, **_):
        return subprocess.CompletedProcess(
            command, int("error" in facts), json.dumps(facts), facts.get("error")
        )

    monkeypatch.setattr(doctor_module.subprocess, "run", run)
    return facts


def problems(checks=None):
    failed = [check for check in checks or doctor() if not check.ok]
    assert all(check.remedy for check in failed)
    return {check.name: check.detail for check in failed}


def test_install_puts_the_add_in_where_excel_loads_it_and_can_be_repeated(profile, addin):
    install()
    first = files(profile)
    startup = profile.home / "AppData/Roaming/Microsoft/Excel/XLSTART/alphasheet.xlam"
    assert set(first) == {startup, profile.home / ".alphasheet/alphasheet.conf"}
    assert first[startup] == addin.read_bytes()
    assert Settings.read(profile.settings).interpreter == Path(sys.executable)
    install()
    assert files(profile) == first


def test_install_upgrades_in_place(profile, addin):
    put(profile.addin, build(OLDER))
    put(profile.settings, b'"INTERPRETER_WIN","C:\\gone\\python.exe"')
    install()
    assert profile.addin.read_bytes() == addin.read_bytes() and len(files(profile)) == 2
    assert Settings.read(profile.settings).interpreter == Path(sys.executable)


def test_uninstall_removes_only_what_install_put_there(profile):
    put(profile.addin.with_name("PERSONAL.XLSB"), b"macros")
    put(profile.settings.with_name("notes.txt"), b"mine")
    before = files(profile)
    install()
    uninstall()
    assert files(profile) == before
    assert "not installed" in uninstall()


def test_someone_elses_file_of_the_same_name_is_left_alone(profile, capsys):
    put(profile.addin, b"theirs")
    assert main(["addin", "install", "--host", "excel"]) == 1
    assert "Move it away" in capsys.readouterr().err
    uninstall()
    assert files(profile) == {profile.addin: b"theirs"}


@pytest.mark.parametrize("action", ["install", "uninstall"])
def test_nothing_changes_while_excel_is_open(profile, monkeypatch, capsys, action):
    put(profile.addin, build(OLDER))
    put(profile.settings, b"old")
    before = files(profile)
    lock(monkeypatch, profile.addin)
    assert main(["addin", action, "--host", "excel"]) == 1
    assert "Close every Excel window" in capsys.readouterr().err and files(profile) == before


def test_settings_are_in_the_systems_code_page(profile, monkeypatch, capsys):
    monkeypatch.setattr("locale.getencoding", lambda: "cp1252")
    monkeypatch.setattr(sys, "executable", r"C:\Users\Łukasz\python.exe")
    assert main(["addin", "install", "--host", "excel"]) == 1
    assert r"C:\alphasheet" in capsys.readouterr().err and not files(profile)
    monkeypatch.setattr(sys, "executable", r"C:\Users\Zoë M\python.exe")
    install()
    assert b'"C:\\Users\\Zo\xeb M\\python.exe"' in profile.settings.read_bytes()


def test_a_python_from_the_store_installs_nothing(profile, monkeypatch, capsys):
    monkeypatch.setattr(
        sys, "base_prefix", r"C:\Program Files\WindowsApps\PythonSoftwareFoundation.Python.3.12"
    )
    assert main(["addin", "install", "--host", "excel"]) == 1
    assert "python.org" in capsys.readouterr().err and not files(profile)


def test_on_a_mac_install_explains_xlwings_lite(monkeypatch, capsys):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.delenv("APPDATA", raising=False)
    assert main(["addin", "install"]) == 1
    assert "xlwings Lite" in capsys.readouterr().err


def test_doctor_passes_a_healthy_installation(healthy, capsys):
    assert main(["addin", "doctor", "--host", "excel"]) == 0
    assert "PROBLEM" not in capsys.readouterr().out


def test_doctor_tells_how_to_install(profile, capsys):
    assert main(["addin", "doctor", "--host", "excel"]) == 1
    assert "alphasheet addin install" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "spoil"),
    [
        ("Add-in", lambda p: put(p.addin, build(OLDER))),
        ("Add-in's origin", lambda p: put(Path(f"{p.addin}:Zone.Identifier"), b"[ZoneTransfer]\r\nZoneId=3")),
        ("Other copies", lambda p: put(p.roaming / "Microsoft/AddIns/alphasheet (1).xlam")),
        ("Settings", lambda p: put(p.settings, b"\xff\x00")),
        ("Python", lambda p: (p.home / "env/python.exe").unlink()),
        ("xlwings' DLL", lambda p: (p.home / "env" / dll_name(64)).rename(p.home / "env/xlwings64-0.1.dll")),
        (
            "OneDrive",
            lambda p: put(p.settings, Settings(put(p.home / "OneDrive/py"), p.home / "env").to_bytes()),
        ),
        (
            "Excel's edition",
            lambda p: put(p.home / "AppData/Local/Packages/Microsoft.Office.Desktop_8wekyb3d8bbwe/x"),
        ),
    ],
)
def test_doctor_names_a_fault_in_the_profile(healthy, profile, name, spoil):
    spoil(profile)
    assert list(problems()) == [name]


@pytest.mark.parametrize(
    ("name", "facts", "said"),
    [
        ("Packages", {"error": "Traceback\nNo module named 'alphasheet'\n"}, "No module named"),
        ("Packages", {"xlwings": "0.1"}, "xlwings 0.1"),
        ("pywin32", {"pywin32": False}, "does not load"),
        ("Python's edition", {"base": r"C:\Program Files\WindowsApps\Python.3.12"}, "Microsoft Store"),
    ],
)
def test_doctor_names_a_fault_in_python(healthy, name, facts, said):
    healthy.update(facts)
    assert list(problems()) == [name] and said in problems()[name]


def test_doctor_says_when_excel_is_holding_an_old_add_in(healthy, profile, monkeypatch):
    lock(monkeypatch, put(profile.addin, build(OLDER)))
    assert list(problems()) == ["Add-in", "Excel is closed"]


@pytest.mark.parametrize("stale", [True, False])
def test_doctor_finds_a_workbooks_link_to_another_pc(profile, tmp_path, stale):
    target = r"C:\Users\A%20B\XLSTART\alphasheet.xlam" if stale else str(profile.addin).replace("&", "&amp;")
    with zipfile.ZipFile(tmp_path / "marks.xlsx", "w") as archive:
        link = f'<Relationships><Relationship Target="file:///{target}"/></Relationships>'
        archive.writestr("xl/externalLinks/_rels/externalLink1.xml.rels", link)
    assert list(problems(check_workbook(tmp_path / "marks.xlsx"))) == ["Workbook's links"] * stale


def test_the_python_that_excel_starts_imports_nothing_from_the_workbooks_folder(
    profile, tmp_path, monkeypatch
):
    install()
    for name in ("alphasheet", "xlwings", "numpy", "json", "sitecustomize", "runpy"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('their code ran')")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", f".{os.pathsep}{tmp_path}")
    assert "Packages" in [check.name for check in doctor() if check.ok]
    unguarded = [sys.executable, *(word for word in SERVER_ARGUMENTS if word != "-P")]
    assert "their code ran" in subprocess.run(unguarded, capture_output=True, text=True).stderr
