"""Installing, removing and checking, on a profile made of files alone."""

import json
import sys
from dataclasses import replace

import pytest

from alphasheet.errors import AlphasheetError
from alphasheet.formulas.table import FUNCTIONS
from alphasheet.hosts.libreoffice import diagnosis, doctor, install, office
from alphasheet.hosts.libreoffice.deployment import deploy, withdraw
from alphasheet.hosts.libreoffice.diagnosis import check_profile
from alphasheet.hosts.libreoffice.library import Library
from tests.hosts.libreoffice.calc import files_under, module_file

INDEX = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE library:library PUBLIC "-//OpenOffice.org//DTD OfficeDocument 1.0//EN" "library.dtd">
<library:library xmlns:library="http://openoffice.org/2000/library" library:name="Standard">
 <library:element library:name="Module1"/>
 <library:element library:name="Bulletins_é"/>
</library:library>"""


@pytest.fixture
def profile(tmp_path):
    library = Library.of(tmp_path / "Zoë Ångström")
    library.folder.mkdir(parents=True)
    library.index.write_text(INDEX, encoding="utf-8")
    (library.folder / "Module1.xba").write_text(module_file("Sub Main\nEnd Sub"))
    return tmp_path / "Zoë Ångström"


def faults(profile):
    return {check.name: check.detail for check in check_profile(profile) if not check.ok}


def test_installing_twice_is_installing_once(profile):
    deploy(profile)
    once = files_under(profile)
    deploy(profile)
    assert files_under(profile) == once
    assert faults(profile) == {}


def test_a_function_added_to_the_table_comes_with_the_next_install(profile, monkeypatch):
    deploy(profile)
    monkeypatch.setitem(FUNCTIONS, "NEW_ONE", replace(FUNCTIONS["SPARSE_ALPHA"], name="NEW_ONE"))
    assert "another version" in faults(profile)["Add-in"]
    deploy(profile)
    assert "Function NEW_ONE(" in Library.of(profile).installed_code()
    assert faults(profile) == {}


def test_uninstalling_leaves_what_was_there(profile):
    before = files_under(profile)
    deploy(profile)
    assert withdraw(profile)
    assert not withdraw(profile)
    assert files_under(profile) == before
    assert not (profile / "user/alphasheet").exists()


def test_uninstalling_with_no_profile_makes_none(tmp_path):
    assert not withdraw(tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["Alphasheet", "alphasheet"])
def test_a_users_module_of_the_same_name_is_neither_replaced_nor_removed(profile, name):
    (Library.of(profile).folder / f"{name}.xba").write_text(module_file("Sub Mine\nEnd Sub"))
    before = files_under(profile)
    with pytest.raises(AlphasheetError, match="of your own"):
        deploy(profile)
    assert not withdraw(profile)
    assert files_under(profile) == before


def test_a_damaged_index_is_named_and_left_alone(profile):
    Library.of(profile).index.write_text(INDEX[:-9], encoding="utf-8")
    before = files_under(profile)
    with pytest.raises(AlphasheetError, match=r"script\.xlb cannot be read"):
        deploy(profile)
    assert files_under(profile) == before
    assert "script.xlb" in faults(profile)["Add-in"]


def test_doctor_sees_that_libreoffice_dropped_the_module_from_its_index(profile):
    deploy(profile)
    Library.of(profile).index.write_text(INDEX, encoding="utf-8")
    assert "not installed" in faults(profile)["Add-in"]


@pytest.mark.parametrize(
    ("path", "content", "check", "detail"),
    [
        ("alphasheet/settings.json", json.dumps({"command": ["/gone/python"]}), "Python", "is gone"),
        ("alphasheet/settings.json", json.dumps({"command": [__file__]}), "Python", "another alphasheet"),
        ("alphasheet/settings.json", "{", "Python", "damaged"),
        ("alphasheet/bridge.py", "", "Add-in", "another version"),
        ("basic/Standard/Module1.xba", module_file("Function ml_alpha(x)"), "Names", "ml_alpha in Module1"),
    ],
)
def test_doctor_names_the_one_thing_that_is_wrong(profile, path, content, check, detail):
    deploy(profile)
    (profile / "user" / path).write_text(content)
    assert list(faults(profile)) == [check]
    assert detail in faults(profile)[check]


def test_doctor_knows_one_python_by_two_names(profile, tmp_path, monkeypatch):
    for name in ("python", "python3"):
        (tmp_path / name).symlink_to(sys.executable)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    deploy(profile)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python3"))
    assert faults(profile) == {}


def test_without_libreoffice_the_message_says_where_to_get_it(tmp_path, monkeypatch):
    for name in ("HOME", "APPDATA", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    for module in (office, diagnosis):
        monkeypatch.setattr(module, "find_program", lambda: None)
    with pytest.raises(AlphasheetError, match=r"libreoffice\.org"):
        install()
    assert [check.ok for check in doctor()] == [False]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("platform", "variable", "expected"),
    [
        ("linux", "HOME", ".config/libreoffice/4"),
        ("linux", "XDG_CONFIG_HOME", "libreoffice/4"),
        ("darwin", "HOME", "Library/Application Support/LibreOffice/4"),
        ("win32", "APPDATA", "LibreOffice/4"),
    ],
)
def test_the_profile_is_where_each_system_keeps_it(tmp_path, monkeypatch, platform, variable, expected):
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    monkeypatch.setenv(variable, str(tmp_path))
    assert office.user_profile(platform) == tmp_path / expected
