"""Windows' own message box and progress window, and opening a file in its program."""

import ctypes
import os
import sys
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from alphasheet.errors import AlphasheetError

Advance = Callable[[int, int], None]  # told how many are done, and of how many

_WARNING, _INFORMATION, _IN_FRONT = 0x30, 0x40, 0x10000
# IProgressDialog, from shlobj_core.h: its class, its interface, and each method's place in its table.
_CLASS, _INTERFACE = "f8383852-fcd3-11d1-a6b9-006097df5bd4", "ebbc7c04-315e-11d2-b62f-006097df5bd4"
_RELEASE, _START, _STOP, _SET_TITLE, _WAS_CANCELLED, _SET_PROGRESS, _SET_LINE = 2, 3, 4, 5, 7, 8, 10


if sys.platform == "win32":

    def say(message: str, *, warning: bool) -> None:
        icon = _WARNING if warning else _INFORMATION
        ctypes.windll.user32.MessageBoxW(None, message, "alphasheet", icon | _IN_FRONT)

    def open_file(path: Path) -> None:
        os.startfile(path)

    def _progress_dialog() -> Callable[..., int]:
        """Gives a way to call its methods."""
        this = ctypes.c_void_p()
        names = [uuid.UUID(name).bytes_le for name in (_CLASS, _INTERFACE)]
        ctypes.windll.ole32.CoInitialize(None)
        if ctypes.windll.ole32.CoCreateInstance(names[0], None, 1, names[1], ctypes.byref(this)):
            return lambda *_: 0  # the work can be done without it

        def call(method: int, *arguments: object) -> int:
            kinds = [ctypes.c_wchar_p if isinstance(each, str) else ctypes.c_void_p for each in arguments]
            return int(ctypes.WINFUNCTYPE(ctypes.c_long, *kinds)(method, "")(this, *arguments))

        return call

else:

    def say(message: str, *, warning: bool) -> None:
        print(message, file=sys.stderr if warning else sys.stdout)

    def open_file(path: Path) -> None:
        raise OSError(f"Only Windows can be asked to open {path}.")

    def _progress_dialog() -> Callable[..., int]:
        return lambda *_: 0


@contextmanager
def progress(task: str) -> Iterator[Advance]:
    """A window that Windows shows once the task has taken a moment. Its Cancel stops the next advance."""
    dialog = _progress_dialog()

    def advance(done: int, total: int) -> None:
        dialog(_SET_PROGRESS, done, total)
        dialog(_SET_LINE, 2, f"{done:,} of {total:,}", False, None)
        if dialog(_WAS_CANCELLED):
            raise AlphasheetError(f"Stopped after {done:,} of {total:,}.")

    dialog(_SET_TITLE, "alphasheet")
    dialog(_SET_LINE, 1, task, False, None)
    dialog(_START, None, None, 0, None)
    try:
        yield advance
    finally:
        dialog(_STOP)
        dialog(_RELEASE)
