"""Writing a file so that it is either whole or not there, and no easier to read than its sources."""

import errno
import os
import secrets
import stat
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from alphasheet.access import adopt, restrict
from alphasheet.errors import AlphasheetError


def write_atomically(path: Path, content: bytes, sources: Sequence[Path] = ()) -> None:
    """Write beside the target, and then put that in its place.

    Nobody who could not read all the `sources` can read the file. Without sources, a file that is replaced
    keeps its owner, group, permissions, attributes and hard links. A read-only file is not replaced.
    """
    path = path.resolve()
    draft = path.with_name(f".alphasheet-{secrets.token_hex(6)}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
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
                _overwrite(path, content)  # meanwhile the draft is a whole copy, should the power fail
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
