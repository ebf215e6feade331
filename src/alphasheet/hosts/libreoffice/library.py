"""Our module in the user's Standard library of Basic macros, the one library that is always loaded."""

import re
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

from alphasheet.errors import AlphasheetError
from alphasheet.files import write_atomically
from alphasheet.formulas.table import FUNCTIONS
from alphasheet.hosts.sources import source
from alphasheet.workbook.markup import Element, append, parse_to_edit, serialize

MODULE = "Alphasheet"
_SIGNATURE = b"alphasheet addin install"
_ENTRY = "{http://openoffice.org/2000/library}element"
_NAME = "{http://openoffice.org/2000/library}name"
_WRAPPER = """
Function {name}(ParamArray arguments())
    {name} = AlphasheetCall("{name}", arguments)
End Function
"""
_INDEX_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE library:library PUBLIC "-//OpenOffice.org//DTD OfficeDocument 1.0//EN" "library.dtd">
"""
_MODULE_FILE = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE script:module PUBLIC "-//OpenOffice.org//DTD OfficeDocument 1.0//EN" "module.dtd">
<script:module xmlns:script="http://openoffice.org/2000/script" script:name="{name}" \
script:language="StarBasic">{code}</script:module>"""
_DEFINITION = re.compile(r"^[ \t]*(?:(?:Public|Private|Static) +)*(?:Function|Sub) +(\w+)", re.I | re.M)


def basic_code() -> str:
    """The module: the shared part, and a wrapper for each function of the table."""
    shared = source("libreoffice/module.bas").read_text(encoding="utf-8")
    return shared + "".join(_WRAPPER.format(name=name) for name in FUNCTIONS)


@dataclass(frozen=True)
class Library:
    """A folder with a file per module, and an index that lists them."""

    folder: Path

    @classmethod
    def of(cls, profile: Path) -> "Library":
        return cls(profile / "user/basic/Standard")

    @property
    def index(self) -> Path:
        return self.folder / "script.xlb"

    @property
    def module(self) -> Path:
        return self.folder / f"{MODULE}.xba"

    def installed_code(self) -> str | None:
        """Our module as LibreOffice will load it, or None when it will not."""
        listed = self.index.exists() and MODULE in _entries(_parse(self.index))
        return _code(self.module) if listed and self._is_ours() else None

    def rivals(self) -> list[str]:
        """The user's macros that have the name of one of our functions."""
        others = (self.folder / f"{name}.xba" for name in _entries(_parse(self.index)) if name != MODULE)
        return [
            f"{name} in {path.stem}"
            for path in others
            if path.exists()
            for name in _DEFINITION.findall(_code(path))
            if name.upper() in FUNCTIONS
        ]

    def add(self) -> None:
        index = _parse(self.index)
        entries = _entries(index)
        if not self._is_ours() and any(
            path.stem.casefold() == MODULE.casefold() for path in self.folder.glob("*.xba")
        ):
            raise AlphasheetError(
                f"You have a macro module of your own called {MODULE}. Rename it under "
                "Tools > Macros > Organize Macros > Basic, close LibreOffice, and install again."
            )
        write_atomically(self.module, _MODULE_FILE.format(name=MODULE, code=escape(basic_code())).encode())
        if MODULE not in entries:
            append(index, "element").set(_NAME, MODULE)
            self._write_index(index)

    def remove(self) -> bool:
        """Take our module out, and say whether it was there."""
        if not self._is_ours():
            return False
        if self.index.exists():
            index = _parse(self.index)
            if (entry := _entries(index).get(MODULE)) is not None:
                index.remove(entry)
                self._write_index(index)
        self.module.unlink()
        return True

    def _write_index(self, index: Element) -> None:
        write_atomically(self.index, serialize(index, _INDEX_HEAD))

    def _is_ours(self) -> bool:
        return self.module.exists() and _SIGNATURE in self.module.read_bytes()


def _parse(path: Path) -> Element:
    try:
        return parse_to_edit(path.read_bytes())
    except (OSError, SyntaxError, ValueError) as error:
        raise AlphasheetError(
            f"LibreOffice's macro file {path} cannot be read ({error}). Restore it from a backup, "
            "or reset the profile under Help > Restart in Safe Mode."
        ) from error


def _entries(index: Element) -> dict[str, Element]:
    return {entry.get(_NAME, ""): entry for entry in index.iterfind(_ENTRY)}


def _code(module: Path) -> str:
    return _parse(module).text or ""
