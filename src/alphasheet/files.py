"""Writing a file so that it is either whole or not there, and no easier to read than its sources."""

import errno
import os
import signal
import stat
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from alphasheet.access import adopt, restrict
from alphasheet.errors import AlphasheetError
from alphasheet.leftovers import temporary_path

# The signals that ask a process to end, as far as this system has them.
_ENDINGS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]


@contextmanager
def _endings_held() -> Iterator[None]:
    """Such a signal takes effect afterwards. Only the main thread may arrange that."""
    received: list[int] = []
    is_main = threading.current_thread() is threading.main_thread()
    held = [each for each in _ENDINGS if is_main and signal.getsignal(each) is not None]
    before = {each: signal.signal(each, lambda number, _: received.append(number)) for each in held}
    try:
        yield
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)
        for number in received:
            signal.raise_signal(number)


@_endings_held()
def write_atomically(path: Path, content: bytes, sources: Sequence[Path] = ()) -> None:
    """Write beside the target, and then put that in its place.

    Nobody who could not read all the `sources` can read the file. Without sources, a file that is replaced
    keeps its owner, group, permissions, attributes and hard links. A read-only file is not replaced.
    """
    path = path.resolve()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = temporary_path(path.parent)
        old = path.stat() if path.exists() else None
        if old and not old.st_mode & 0o222:
            raise OSError(errno.EROFS, "It is read-only")
        models = [*sources, path] if old else sources
        try:
            mode = 0o600 if models else 0o666
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
                if models:
                    restrict(draft, models)
                _write(stream, content)
            if old and not sources and stat.S_ISREG(old.st_mode) and not adopt(draft, path):
                # Should the power fail, this is the only whole copy, so no later run may clear it.
                draft = draft.replace(draft.with_suffix(".whole"))
                _overwrite(path, content)
            else:
                draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise AlphasheetError(f"Could not write {path}: {explained(error)}") from error


def _write(stream: BinaryIO, content: bytes) -> None:
    stream.seek(0)
    stream.write(content)
    stream.truncate()
    stream.flush()
    os.fsync(stream.fileno())


def _overwrite(path: Path, content: bytes) -> None:
    before = path.read_bytes()
    try:
        with path.open("r+b") as stream:
            _write(stream, content)
    except BaseException:
        with suppress(OSError), path.open("r+b") as stream:
            _write(stream, before)
        raise


def explained(error: OSError) -> str:
    """The system's reason, with the usual remedy if there is one."""
    advice = " If it is open in a spreadsheet, close it." if isinstance(error, PermissionError) else ""
    return f"{error.strerror}.{advice}"
