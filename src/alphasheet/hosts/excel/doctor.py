"""Looks for each known reason why the add-in does not work."""

import json
import os
import re
import subprocess
import zipfile
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote
from xml.sax.saxutils import unescape

from alphasheet.errors import AlphasheetError
from alphasheet.hosts.checks import Check
from alphasheet.hosts.excel.build import build
from alphasheet.hosts.excel.install import CLOSE_EXCEL, OTHER_PYTHON, is_open
from alphasheet.hosts.excel.places import (
    ADDIN_NAME,
    AGAIN,
    FROM_INSTALLER,
    SERVER_ARGUMENTS,
    Profile,
    Settings,
    dll_name,
    is_store_python,
)

_INSTALL = f"Close Excel and {AGAIN}"
_UNBLOCK = "Right-click the file, choose Properties, and tick Unblock."
_STORE_OFFICE = "Microsoft.Office.Desktop_8wekyb3d8bbwe"


def doctor() -> list[Check]:
    profile = Profile.current()
    return [*_addin(profile), *_python(profile), _excel_edition()]


def check_workbook(path: Path) -> list[Check]:
    """What in one workbook can keep its formulas from computing."""
    try:
        with zipfile.ZipFile(path) as archive:
            links = [name for name in archive.namelist() if name.startswith("xl/externalLinks/_rels/")]
            text = "".join(archive.open(name).read(65536).decode(errors="replace") for name in links)
    except zipfile.BadZipFile:
        raise AlphasheetError(f"{path} is not an .xlsx or .xlsm workbook.") from None
    targets = re.findall(r'Target="(?:file:///)?([^"]*)"', text)
    linked = [PureWindowsPath(unquote(unescape(target))) for target in targets]
    here = PureWindowsPath(Profile.current().addin).parts[1:]  # Excel may leave out the drive
    stale = [to for to in linked if to.name.lower() == ADDIN_NAME and to.anchor and to.parts[1:] != here]
    return [
        Check(
            "Workbook's links",
            not stale,
            f"its formulas point to {stale[0]}" if stale else "none to another PC's add-in",
            "Open it, choose Don't Update if Excel asks, and save it: the add-in repairs the link.",
        ),
        _mark_of_the_web("Workbook's origin", path, f"Choose Enable Editing in Excel. Or: {_UNBLOCK}"),
    ]


def _addin(profile: Profile) -> Iterator[Check]:
    addin = profile.addin
    if not addin.exists():
        yield Check("Add-in", False, f"{addin} is not there", _INSTALL)
        return
    current = addin.read_bytes() == build()
    yield Check("Add-in", current, str(addin) if current else f"{addin} is from another version", _INSTALL)
    if not current and is_open(addin):
        yield Check("Excel is closed", False, "Excel is using the old add-in", CLOSE_EXCEL)
    yield _mark_of_the_web("Add-in's origin", addin, _UNBLOCK)
    copies = [
        path
        for folder in (addin.parent, profile.roaming / "Microsoft" / "AddIns")
        for path in sorted(folder.glob("alphasheet*.xlam"))
        if path != addin
    ]
    yield Check(
        "Other copies",
        not copies,
        f"workbooks may link to {copies[0]}" if copies else "none",
        "Untick it under File > Options > Add-ins > Go, and delete the file.",
    )


def _python(profile: Profile) -> Iterator[Check]:
    settings = Settings.read(profile.settings)
    if settings is None:
        yield Check("Settings", False, f"{profile.settings} is missing or damaged", _INSTALL)
        return
    interpreter = settings.interpreter
    if not interpreter.is_file():
        yield Check("Python", False, f"{interpreter} is gone", _INSTALL)
        return
    yield Check("Python", True, str(interpreter))
    yield from _packages(interpreter)
    yield _library(settings.dll_folder)
    roots = [os.environ.get(name) for name in ("OneDrive", "OneDriveCommercial", "OneDriveConsumer")]
    synced = [path for path in (interpreter, profile.addin) for r in roots if r and path.is_relative_to(r)]
    yield Check(
        "OneDrive",
        not synced,
        f"{synced[0]} is in OneDrive, which may keep it online only" if synced else "not involved",
        'Right-click its folder and choose "Always keep on this device", or install outside OneDrive.',
    )


def _packages(interpreter: Path) -> Iterator[Check]:
    """Starts Python the way Excel does."""
    try:
        command = [str(interpreter), *SERVER_ARGUMENTS]
        run = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=120)
        output = (run.stderr if run.returncode else run.stdout).strip().rpartition("\n")[2]
    except (OSError, subprocess.TimeoutExpired) as error:
        output = str(error)
    try:
        facts = json.loads(output)
    except ValueError:
        yield Check(
            "Packages", False, f"that Python cannot load alphasheet: {output}", _pip("PATH_TO_ALPHASHEET")
        )
        return
    same = all(facts[name] == version(name) for name in ("alphasheet", "xlwings"))
    found = f"alphasheet {facts['alphasheet']}, xlwings {facts['xlwings']}"
    yield Check("Packages", same, found if same else f"Excel uses other versions: {found}", _INSTALL)
    yield Check(
        "pywin32",
        facts["pywin32"],
        "loads" if facts["pywin32"] else "does not load",
        _pip("pywin32"),
    )
    store = is_store_python(facts["base"])
    yield Check(
        "Python's edition",
        not store,
        "from the Microsoft Store, which Excel cannot talk to" if store else "not from the Microsoft Store",
        OTHER_PYTHON,
    )


def _pip(what: str) -> str:
    """The remedy for a damaged package."""
    by_hand = f"Run `pip install --force-reinstall {what}`, then close Excel and {AGAIN}"
    return _INSTALL if FROM_INSTALLER else by_hand


def _library(folder: Path) -> Check:
    missing = [name for name in (dll_name(32), dll_name(64)) if not (folder / name).exists()]
    others = ", ".join(sorted(path.name for path in folder.glob("xlwings*.dll"))) or "none"
    return Check(
        "xlwings' DLL",
        not missing,
        f"{missing[-1]} is not in {folder} (found: {others})" if missing else str(folder),
        _pip(f"--no-deps xlwings=={version('xlwings')}"),
    )


def _excel_edition() -> Check:
    local = os.environ.get("LOCALAPPDATA")
    store = bool(local and Path(local, "Packages", _STORE_OFFICE).exists())
    return Check(
        "Excel's edition",
        not store,
        "from the Microsoft Store, which cannot talk to Python" if store else "not from the Microsoft Store",
        "Uninstall it and install Office from your Microsoft account page, or use xlwings Lite.",
    )


def _mark_of_the_web(name: str, path: Path, remedy: str) -> Check:
    try:
        marked = bool(re.search(rb"ZoneId=[34]", Path(f"{path}:Zone.Identifier").read_bytes()))
    except OSError:
        marked = False
    detail = "marked as from the internet, so Excel blocks it" if marked else "no mark of the web"
    return Check(name, not marked, detail, remedy)
