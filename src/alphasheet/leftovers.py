"""Temporary files hold students' scores, so those that a killed process left are cleared by the next."""

import ctypes
import os
import re
import secrets
import shutil
import socket
import sys
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

_QUERY_LIMITED_INFORMATION, _STILL_ACTIVE, _ACCESS_DENIED = 0x1000, 259, 5  # Windows' own numbers


def temporary_path(folder: Path) -> Path:
    """A free name that says which process of which machine chose it. The folder may be a shared one."""
    _clear(folder)
    return folder / f"{_prefix()}{os.getpid()}-{secrets.token_hex(6)}.tmp"


def _prefix() -> str:
    return f".alphasheet-{zlib.crc32(socket.gethostname().encode()):08x}-"


@cache  # once in a run, which may write thousands of files there
def _clear(folder: Path) -> None:
    for path in folder.glob(f"{_prefix()}*.tmp"):
        owner = re.fullmatch(r"(\d{1,9})-\w+", path.stem.removeprefix(_prefix()))
        if not owner or _is_running(int(owner[1])):
            continue
        with suppress(OSError):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()


def _is_running(process: int) -> bool:
    if sys.platform == "win32":  # where os.kill would end it
        kernel, code = ctypes.WinDLL("kernel32", use_last_error=True), ctypes.c_ulong()
        handle = kernel.OpenProcess(_QUERY_LIMITED_INFORMATION, False, process)
        if not handle:
            return ctypes.get_last_error() == _ACCESS_DENIED  # it is another user's
        kernel.GetExitCodeProcess(handle, ctypes.byref(code))
        kernel.CloseHandle(handle)
        return code.value == _STILL_ACTIVE
    try:
        os.kill(process, 0)
    except OSError as error:
        return isinstance(error, PermissionError)  # it is another user's
    return True
