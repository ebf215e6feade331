"""Test reliability for scores with gaps.

`data` is a DataFrame, a 2-D array or a list of rows: a row per student, a column per item, and a blank
(None or NaN) where a student was not given the item. A header row and a column of names are recognised.

>>> import alphasheet as al
>>> scores = [[1, 2, None], [2, 1, 2], [3, 4, 2], [4, 3, 5], [5, None, 4], [None, 5, 4]]
>>> round(al.sparse_alpha(scores), 4)
0.8039
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from alphasheet.api import *  # noqa: F403
else:
    # The names load on first use, so that a command is ready for Ctrl-C before numpy is imported.

    def __getattr__(name: str) -> object:
        if not find_spec(f"alphasheet.{name}"):
            api = import_module("alphasheet.api")
            if name == "__all__" or name in api.__all__:
                globals()[name] = getattr(api, name)
                return globals()[name]
        raise AttributeError(f"module 'alphasheet' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return list(__getattr__("__all__"))
