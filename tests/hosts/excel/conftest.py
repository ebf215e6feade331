import pytest

from alphasheet.hosts.excel.build import build
from alphasheet.hosts.excel.places import Profile, Settings
from tests.hosts.excel.simulator import Excel
from tests.hosts.windows import xlwings_on_windows


@pytest.fixture(scope="session")
def addin(tmp_path_factory):
    path = tmp_path_factory.mktemp("built") / "alphasheet.xlam"
    path.write_bytes(build())
    return path


@pytest.fixture
def profile(tmp_path, monkeypatch):
    """A Windows profile with spaces and accents in its path."""
    home = tmp_path / "Users" / "Zoë d'Été & Müller"
    home.mkdir(parents=True)
    monkeypatch.setenv("USERPROFILE", str(home))
    monkeypatch.setenv("APPDATA", str(home / "AppData" / "Roaming"))
    monkeypatch.setenv("LOCALAPPDATA", str(home / "AppData" / "Local"))
    monkeypatch.setenv("OneDrive", str(home / "OneDrive"))
    return Profile.current()


@pytest.fixture(scope="module")
def server():
    with xlwings_on_windows() as xlpython:
        yield xlpython


@pytest.fixture
def excel(addin, profile, server):
    profile.settings.parent.mkdir()
    profile.settings.write_bytes(
        Settings(profile.home / "env" / "python.exe", profile.home / "env").to_bytes()
    )
    (profile.home / "env").mkdir()
    (profile.home / "env" / "python.exe").touch()
    return Excel(addin, server)
