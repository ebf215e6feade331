"""The ready-made workbooks. The command line and the ribbon both write them through `write_template`."""

import importlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from alphasheet.errors import AlphasheetError
from alphasheet.files import write_atomically
from alphasheet.progress import step


@dataclass(frozen=True)
class Template:
    """The module of the same name has `build`, which takes the options."""

    purpose: str
    defaults: Mapping[str, Any]


TEMPLATES = {
    "demo": Template("a lesson on both methods, with a self-check of the add-in", {}),
    "gradebook": Template(
        "an empty gradebook that shows its reliability as you type, with no add-in",
        {"items": 50, "students": None, "roster": None},
    ),
    "booklets": Template(
        "a plan that gives each student only part of the items, with a sheet for the scores",
        {"items": 30, "sets": 5, "pairing": "ring", "seed": 0, "students": None, "roster": None},
    ),
}
DEFAULT_STUDENTS = {"gradebook": 150, "booklets": 100}  # without a roster


@step("writing the workbook")
def template_bytes(kind: str, **options: Any) -> bytes:
    """The workbook. An option that is left out, or None, has its default."""
    if kind not in TEMPLATES:
        raise AlphasheetError(f'There is no template "{kind}". Choose from: {", ".join(TEMPLATES)}.')
    defaults = TEMPLATES[kind].defaults
    given = {name: value for name, value in options.items() if value is not None}
    if unknown := given.keys() - defaults.keys():
        raise AlphasheetError(f"The {kind} template has no option {min(unknown)}.")
    content: bytes = importlib.import_module(f"{__name__}.{kind}").build(**{**defaults, **given}).to_bytes()
    return content


def write_template(kind: str, path: Path | str, *, overwrite: bool = False, **options: Any) -> Path:
    """Write a template. A file that is there already may hold scores: only `overwrite` replaces it."""
    path = Path(path)
    if path.suffix.lower() != ".xlsx" or path.is_dir():
        raise AlphasheetError(
            f"{path} is not the name of a workbook. Give one that ends in .xlsx, such as {kind}.xlsx."
        )
    if path.exists() and not overwrite:
        raise AlphasheetError(
            f"{path} exists already and may hold scores. Choose another name, or add --overwrite to replace "
            "it."
        )
    write_atomically(path, template_bytes(kind, **options))
    return path
