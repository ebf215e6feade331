"""These tests install and remove alphasheet, so only `addin/windows/check` runs them, on a PC of its own."""

import ctypes
import os

import pytest

collect_ignore_glob = [] if "ALPHASHEET_INSTALLER" in os.environ else ["*"]


@pytest.fixture(scope="session", autouse=True)
def _desktop():
    """Wine's desktop would keep open the pipes of the first program to need it."""
    ctypes.windll.user32.GetDesktopWindow()


@pytest.fixture
def pc():
    """With alphasheet installed."""
    from tests.installer import pc

    if not pc.PYTHON.exists():
        assert pc.install() == 0
    return pc


@pytest.fixture
def excel(pc):
    return pc.open_excel()
