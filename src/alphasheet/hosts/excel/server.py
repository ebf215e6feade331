"""The Python that Excel starts. Given a class id it serves Excel; without one it says what it can load."""

import atexit
import contextlib
import json
import os
import sys

# xlwings loads these if they are installed, to convert values that we take raw. They would double the wait.
_UNUSED = ("pandas", "polars", "matplotlib", "plotly", "PIL")


def _load_xlwings() -> None:
    with contextlib.suppress(ImportError):
        from win32com.client import gencache

        # xlwings would write and load a module for all of Excel's objects, and we are sent none of them.
        gencache.EnsureModule = lambda *_, **__: None
    hidden = [name for name in _UNUSED if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    import xlwings

    for name in hidden:
        del sys.modules[name]
    if xlwings.has_pywin32:
        # On exit xlwings kills each Excel in which it sees no workbook, and that could be the user's.
        atexit.unregister(sys.modules["xlwings._xlwindows"].cleanup)


def main(arguments: list[str]) -> None:
    # Excel's current folder is often a workbook's: run nothing from it, and leave it free.
    os.chdir(sys.prefix)
    _load_xlwings()
    import xlwings

    import alphasheet.hosts.udfs  # noqa: F401  (a package that cannot load fails here, once)

    if arguments:
        xlwings.serve(arguments[0])  # type: ignore[call-arg]
    else:
        from importlib.metadata import version

        facts = {
            "alphasheet": version("alphasheet"),
            "xlwings": xlwings.__version__,
            "pywin32": xlwings.has_pywin32,
            "base": sys.base_prefix,
        }
        print(json.dumps(facts))


if __name__ == "__main__":
    main(sys.argv[1:])
