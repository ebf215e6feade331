"""xlwings as it loads on Windows, with pywin32 replaced by stubs."""

import ctypes
import importlib
import sys
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from unittest import mock

import numpy as np

from alphasheet.reading.ranges import Range

PYWIN32 = [
    *("pythoncom", "pywintypes", "win32api", "win32con", "win32event", "win32gui", "win32process"),
    *("win32timezone", "win32com", "win32com.client", "win32com.server"),
    *(f"win32com.server.{name}" for name in ("dispatcher", "policy", "util")),
]
DECORATED = ("alphasheet.hosts.udfs", "alphasheet.hosts.excel.actions")
OMITTED = -2147352572


class ComTime(datetime):
    pass


def error_cell(number):
    """What COM makes of CVErr(number)."""
    return (0x800A0000 | number) - 2**32


def _swapped(name):
    return name.partition(".")[0] == "xlwings" or name in PYWIN32 or name in DECORATED


@contextmanager
def xlwings_on_windows():
    """Gives the object that VBA calls `CallUDF` on."""
    importlib.import_module("xlwings")  # so that the libraries it uses load for the real platform
    for name in ("asyncio", "concurrent.futures.thread"):
        importlib.import_module(name)
    real = {name: sys.modules.pop(name) for name in list(sys.modules) if _swapped(name)}
    stubs = {name: mock.MagicMock(name=name) for name in PYWIN32}
    stubs["pythoncom"].__file__ = "pythoncom.dll"
    stubs["pywintypes"].TimeType = ComTime
    stubs["pywintypes"].com_error = type("com_error", (Exception,), {})
    stubs["win32com"].server.util.unwrap.side_effect = ValueError  # no argument is a wrapped Python object
    sys.modules.update(stubs)
    dll = mock.MagicMock()
    try:
        with (
            mock.patch.object(sys, "platform", "win32"),
            mock.patch.multiple(ctypes, create=True, oledll=dll, windll=dll, PyDLL=dll),
            mock.patch("atexit.register", lambda function: function),
        ):
            xlwings = importlib.import_module("xlwings")
        assert xlwings.has_pywin32
        yield xlwings.com_server.XLPython()
        xlwings.com_server.loop.close()
    finally:
        for name in [name for name in sys.modules if _swapped(name)]:
            del sys.modules[name]
        sys.modules.update(real)


def example_scores():
    """A header and 19 students, for A1:C20."""
    rng = np.random.default_rng(3)
    scores = (rng.normal(5, 1, (19, 1)) + rng.normal(0, 0.8, (19, 3))).round()
    return (("Q1", "Q2", "Q3"), *map(tuple, scores.tolist()))


def example_arguments(function, scores=None):
    """`scores` holds the rows of A1:C20, plainly or as a Range."""
    scores = scores or example_scores()

    def argument(text):
        if ":" not in text:
            return float(text)
        first, last = ("ABC".index(corner[0]) for corner in text.split(":"))
        rows = tuple(row[first : last + 1] for row in getattr(scores, "rows", scores))
        return replace(scores, rows=rows, left=first) if isinstance(scores, Range) else rows

    return list(map(argument, function.example.partition("(")[2].removesuffix(")").split(",")))
