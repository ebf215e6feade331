"""Where the add-in's files are in a Windows profile, and what its settings file holds."""

import ctypes
import locale
import os
import re
import site
import sys
import sysconfig
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path, PureWindowsPath

from alphasheet.errors import AlphasheetError

ADDIN_NAME = "alphasheet.xlam"
SETTINGS_FILE = PureWindowsPath(".alphasheet", "alphasheet.conf")
# -E and -P keep PYTHONPATH and the current folder, which is often the workbook's, off sys.path.
SERVER_ARGUMENTS = ("-E", "-P", "-m", "alphasheet.hosts.excel.server")
# Whether this is the Python that the installer brings, whose user has neither pip nor a terminal.
FROM_INSTALLER = Path(sys.prefix).name == "alphasheet-python"
DOCTOR = (
    "To find the cause, open alphasheet doctor in the Start menu."
    if FROM_INSTALLER
    else "To find the cause, run this in a terminal: alphasheet addin doctor"
)
AGAIN = "run alphasheet's installer again." if FROM_INSTALLER else "run: alphasheet addin install"
NOT_INSTALLED = f"alphasheet's Python is not on this PC: each PC needs its own. Close Excel and {AGAIN}"

ELSEWHERE = """\
The Excel add-in is for Windows. Excel on a Mac or the web gets the same formulas through xlwings Lite:
  1. In Excel, choose Home > Add-ins, search for xlwings Lite and add it. It is free.
  2. In alphasheet's source folder, make its wheel: pip wheel --no-deps .
  3. In xlwings Lite, upload the .whl file under Files > Import/Export.
  4. Add a line with /data/ and the file's name to its requirements.txt, and restart xlwings Lite.
docs/install.md has the details. For LibreOffice, add --host libreoffice."""


@dataclass(frozen=True)
class Profile:
    home: Path
    roaming: Path

    @classmethod
    def current(cls) -> "Profile":
        home, roaming = os.environ.get("USERPROFILE"), os.environ.get("APPDATA")
        if not home or not roaming:
            raise AlphasheetError(ELSEWHERE)
        return cls(Path(home), Path(roaming))

    @property
    def addin(self) -> Path:
        """Excel loads what is in XLSTART, and trusts it, with no administrator."""
        return self.roaming / "Microsoft" / "Excel" / "XLSTART" / ADDIN_NAME

    @property
    def settings(self) -> Path:
        return self.home.joinpath(*SETTINGS_FILE.parts)


@dataclass(frozen=True)
class Settings:
    """Written in the system's code page, the only one in which xlwings' DLL can start a program."""

    interpreter: Path
    dll_folder: Path

    @classmethod
    def of_this_python(cls) -> "Settings":
        folders = [Path(sysconfig.get_path("data")), Path(site.getuserbase())]  # pip, and pip --user
        found = next((folder for folder in folders if (folder / dll_name(64)).exists()), folders[0])
        return cls(Path(sys.executable), found)

    @classmethod
    def read(cls, path: Path) -> "Settings | None":
        try:
            values = dict(re.findall(r'^"(\w+)","(.+)"$', path.read_text(locale.getencoding()), re.MULTILINE))
            return cls(Path(values["INTERPRETER_WIN"]), Path(values["DLL_FOLDER"]))
        except (OSError, UnicodeError, KeyError):
            return None

    def to_bytes(self) -> bytes:
        lines = b'"INTERPRETER_WIN","%s"\r\n"DLL_FOLDER","%s"\r\n'
        return lines % (_encoded(self.interpreter), _encoded(self.dll_folder))


def is_store_python(base_prefix: str) -> bool:
    return "windowsapps" in base_prefix.lower()


def dll_name(bits: int) -> str:
    return f"xlwings{bits}-{version('xlwings')}.dll"


def _encoded(path: Path) -> bytes:
    for spelling in (str(path), _short_name(path)):
        try:
            return spelling.encode(locale.getencoding())
        except UnicodeEncodeError:
            continue
    remedy = r"Start the installer with /D=C:\alphasheet" if FROM_INSTALLER else r"Install in C:\alphasheet"
    raise AlphasheetError(
        f"Excel cannot start Python from {path}: the path has letters outside this PC's language. "
        f"{remedy} or another folder with a plain name."
    )


def _short_name(path: Path) -> str:
    """The plain-letter alias that Windows keeps for most paths."""
    if sys.platform == "win32":
        buffer = ctypes.create_unicode_buffer(32768)
        if ctypes.windll.kernel32.GetShortPathNameW(str(path), buffer, len(buffer)):
            return buffer.value
    return str(path)
