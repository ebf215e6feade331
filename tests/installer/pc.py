"""The PC that the installer runs on."""

import os
import subprocess
import time
from pathlib import Path

import pythoncom
from win32com.shell import shell

from alphasheet.hosts.excel.install import is_open
from alphasheet.hosts.excel.places import Profile
from tests.installer.library import WindowsExcel

PROFILE = Profile.current()
FOLDER = Path(os.environ["LOCALAPPDATA"], "Programs", "alphasheet")
PYTHON = FOLDER / "alphasheet-python" / "python.exe"
MENU = PROFILE.roaming / "Microsoft/Windows/Start Menu/Programs/alphasheet"
SEND_TO = PROFILE.roaming / "Microsoft/Windows/SendTo/alphasheet.lnk"
PATIENCE = 180  # seconds: far more than anything takes on a busy machine


def run(command, **how):
    return subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, timeout=PATIENCE, **how)


def install():
    return run([os.environ["ALPHASHEET_INSTALLER"], "/S"]).returncode


def open_excel():
    return WindowsExcel(PROFILE.addin)


def close_excel():
    WindowsExcel.quit()
    wait_until(lambda: not any(map(is_open, PYTHON.parent.glob("*.exe"))))


def wait_until(holds):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def shortcut(path):
    """Its target and arguments."""
    link = pythoncom.CoCreateInstance(
        shell.CLSID_ShellLink, None, pythoncom.CLSCTX_INPROC, shell.IID_IShellLink
    )
    link.QueryInterface(pythoncom.IID_IPersistFile).Load(str(path))
    return [link.GetPath(0)[0], *link.GetArguments().split()]
