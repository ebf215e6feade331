"""The add-in's VBA: the sources in `addin/excel`, completed from the table of functions and from xlwings."""

import re
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from alphasheet.formulas.function import Function
from alphasheet.hosts.excel.places import (
    ADDIN_NAME,
    DOCTOR,
    NOT_INSTALLED,
    SERVER_ARGUMENTS,
    SETTINGS_FILE,
    dll_name,
)
from alphasheet.hosts.sources import source
from alphasheet.limits import MAX_CELLS
from alphasheet.reading.own_sheets import REPORT_MARK, SETUP_MARK


def modules(functions: Iterable[Function]) -> dict[str, str]:
    """Each module's file name and code."""
    functions = list(functions)
    values = {
        **_from_xlwings(),
        "addin_name": ADDIN_NAME,
        "settings_file": str(SETTINGS_FILE),
        "server_arguments": " ".join(SERVER_ARGUMENTS),
        "doctor": DOCTOR,
        "not_installed": NOT_INSTALLED,
        "report_mark": REPORT_MARK,
        "setup_mark": SETUP_MARK,
        "max_cells": str(MAX_CELLS),
        "function_names": " ".join(function.name for function in functions),
        "wrappers": "\n\n".join(map(_wrapper, functions)),
        "descriptions": "\n".join(map(_description, functions)),
    }
    paths = [path for path in source("excel").iterdir() if path.suffix in (".bas", ".cls")]
    return {
        path.name: re.sub(r"\{\{(\w+)\}\}", lambda slot: values[slot[1]], path.read_text("ascii"))
        for path in sorted(paths, key=lambda path: path.name)
    }


def _from_xlwings() -> dict[str, str]:
    """Its notice and the declaration of its DLL. Its other VBA lets a workbook choose the interpreter."""
    spec = find_spec("xlwings")  # not imported: see server.py
    assert spec is not None and spec.origin is not None
    code = Path(spec.origin).with_name("xlwings_custom_addin.bas").read_text("latin-1")
    values = {"xlwings_notice": re.findall(r"(?s)'xlwings is distributed.*?SUCH DAMAGE\.", code)[0]}
    for bits in (32, 64):
        values[f"library_{bits}"] = name = dll_name(bits)
        declaration = rf'Declare PtrSafe Function XLPyDLLActivateAuto Lib "{re.escape(name)}".*'
        values[f"declaration_{bits}"] = re.findall(declaration, code)[0]
    return values


def _wrapper(function: Function) -> str:
    parameters = ", ".join(
        f"{'' if argument.default is None else 'Optional '}{argument.name} As Variant"
        for argument in function.arguments
    )
    names = ", ".join(argument.name for argument in function.arguments)
    return (
        f"Public Function {function.name}({parameters}) As Variant\n"
        f'    {function.name} = Compute("{function.name}", Array({names}))\n'
        "End Function"
    )


def _description(function: Function) -> str:
    go_on = ", _\n        "
    arguments = go_on.join(_literal(argument.help) for argument in function.arguments)
    return f'    Describe "{function.name}"{go_on}{_literal(function.help)}{go_on}Array({arguments})'


def _literal(text: str) -> str:
    """Text as VBA, in ASCII so that it reads the same in every code page.

    >>> print(_literal('a "×" b'))
    "a \"\"" & ChrW(215) & \"\"" b"
    """
    quoted = '"' + text.replace('"', '""') + '"'
    return re.sub(r"[^ -~]", lambda other: f'" & ChrW({ord(other[0])}) & "', quoted)
