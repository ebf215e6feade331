"""A user with a fresh home folder, who installs the add-in and runs Calc."""

import os
import subprocess
import sys
import venv
from pathlib import Path
from xml.sax.saxutils import escape

from tests.libreoffice import SOFFICE, values

# The two items correlate 0.8, so alpha is 2 × 0.8 / 1.8.
PAIR, PAIR_ALPHA = [[1, 2], [2, 1], [3, 4], [4, 3], [5, 5]], 8 / 9
# A plain PATH; a virtual environment first on it; and the route of a LibreOffice with a Python of its own.
SETUPS = ("plain", "venv", "inside")


class User:
    def __init__(self, home):
        self.home = home
        self.profile = home / ".config/libreoffice/4"
        self.documents = home / "Documents"
        self.documents.mkdir(parents=True)
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
        self.env |= {"HOME": str(home), "LC_ALL": "C.UTF-8"}

    @classmethod
    def with_addin(cls, home, setup):
        user = cls(home)
        folders = [Path(SOFFICE).parent, os.defpath]
        if setup == "venv":
            venv.create(home / "venv", symlinks=True)
            folders.insert(0, home / "venv/bin")
        user.env["PATH"] = os.pathsep.join(map(str, folders))
        installed = user.addin("install")
        assert installed.returncode == 0, installed.stderr
        if setup == "inside":
            module = user.profile / "user/basic/Standard/Alphasheet.xba"
            code = module.read_bytes()
            assert b"/usr/bin/python3" in code
            module.write_bytes(code.replace(b"/usr/bin/python3", b"/no/such/python3"))
        return user

    def addin(self, action):
        command = [sys.executable, "-m", "alphasheet", "addin", action, "--host", "libreoffice"]
        return subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=300)

    def write_macros(self, code):
        (self.profile / "user/basic/Standard/Module1.xba").write_text(module_file(code), encoding="utf-8")

    def start(self, *arguments):
        """Calc, started as the user would: it finds the profile by itself."""
        command = ["timeout", "--signal=KILL", "120", SOFFICE, "--headless", *map(str, arguments)]
        return subprocess.Popen(command, env=self.env, cwd=self.documents, stdout=subprocess.DEVNULL)

    def convert(self, path, to="xlsx"):
        status = self.start("--convert-to", to, "--outdir", self.home / to, path).wait()
        converted = self.home / to / f"{path.stem}.{to}"
        assert status == 0, f"Calc ended with {status}, {'after' if converted.exists() else 'before'} saving"
        return converted

    def save(self, workbook, name="book.xlsx"):
        """openpyxl stores no values for formulas, so whatever comes back, Calc computed."""
        workbook.save(self.documents / name)
        return self.documents / name

    def compute(self, workbook):
        return values(self.convert(self.save(workbook)))


def module_file(code):
    return (
        '<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1" '
        f'script:language="StarBasic">{escape(code)}</script:module>'
    )


def files_under(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}
