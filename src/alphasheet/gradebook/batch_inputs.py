"""The gradebooks that some files, folders and patterns stand for."""

import glob
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from alphasheet.gradebook.outputs import SUMMARY_OWNER
from alphasheet.workbook.seal import read_seal

SUFFIXES = (
    ".xlsx",
    ".xlsm",
    ".xlsb",
    ".xls",
    ".ods",
    ".csv",
    ".tsv",
    ".tab",
    ".txt",
    ".sav",
    ".zsav",
    ".dta",
)


@dataclass
class Inputs:
    files: list[Path] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)  # earlier outputs
    faults: dict[Path, str] = field(default_factory=dict)  # what was asked for and cannot be reached


def find_inputs(paths: Iterable[Path | str], out: Path) -> Inputs:
    """Each file once, in order. Earlier outputs count only if they were named, or are all there is."""
    inputs = Inputs()
    found: dict[str, Path] = {}
    named = set()
    for path in map(Path, paths):
        for file in _files(path, inputs.faults):
            found.setdefault(os.path.realpath(file), file)
        named.add(os.path.realpath(path))
    folder = os.path.realpath(out)
    for real, file in found.items():
        seal = read_seal(file)
        if seal and seal.owner.startswith(SUMMARY_OWNER):
            continue
        # A shell's *.xlsx names the outputs too. One that was changed and moved is now the user's gradebook.
        is_in_out = str(Path(real).parent) == folder
        if not seal:
            is_output = False
        elif real in named:
            is_output = seal.intact and is_in_out
        else:
            is_output = seal.intact or is_in_out
        (inputs.skipped if is_output else inputs.files).append(file)
    if not inputs.files:
        inputs.files, inputs.skipped = inputs.skipped, []
    return inputs


def _files(path: Path, faults: dict[Path, str]) -> Iterator[Path]:
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises for a folder that may not be entered)
        yield from _walk(path, faults)
    elif os.path.lexists(path):
        yield from [path] if not _is_scratch(path.name) else []
    elif matches := sorted(glob.glob(os.path.expanduser(path), recursive=True)):  # noqa: PTH111, PTH207
        for match in map(Path, matches):
            yield from _walk(match, faults) if match.is_dir() else filter(_is_gradebook, [match])
    else:
        faults[path] = "There is no such file or folder."


def _walk(folder: Path, faults: dict[Path, str]) -> Iterator[Path]:
    def note(error: OSError) -> None:
        faults[Path(error.filename)] = f"The folder cannot be opened: {error.strerror}."

    for parent, folders, names in os.walk(folder, onerror=note):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from filter(_is_gradebook, (Path(parent, name) for name in sorted(names)))


def _is_gradebook(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and not path.name.startswith(".") and not _is_scratch(path.name)


def _is_scratch(name: str) -> bool:
    """The lock files of Excel and LibreOffice, and the companions that macOS leaves on other disks."""
    return name.startswith(("~$", ".~lock.", "._"))
