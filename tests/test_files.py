import errno
import os
import signal
import stat
import subprocess
import sys
from contextlib import suppress
from unittest.mock import Mock

import pytest

from alphasheet.errors import AlphasheetError
from alphasheet.files import write_atomically
from alphasheet.leftovers import temporary_path

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")


@pytest.fixture
def old(tmp_path):
    (tmp_path / "marks.xlsx").write_bytes(b"old")
    return tmp_path / "marks.xlsx"


def test_a_new_file_gets_its_folders(tmp_path):
    write_atomically(tmp_path / "a" / "b.xlsx", b"new")
    assert [path.read_bytes() for path in (tmp_path / "a").iterdir()] == [b"new"]


@pytest.mark.parametrize(
    ("fault", "raised"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), AlphasheetError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_a_full_disk_or_ctrl_c_leaves_the_old_file_and_nothing_else(old, monkeypatch, fault, raised):
    def fail(_):
        raise fault

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        write_atomically(old, b"new")
    assert [path.read_bytes() for path in old.parent.iterdir()] == [b"old"]


def test_a_read_only_file_is_not_replaced(old):
    old.chmod(0o444)
    with pytest.raises(AlphasheetError, match="read-only"):
        write_atomically(old, b"new")
    assert old.read_bytes() == b"old"


@posix_only
def test_permissions_are_kept_and_a_link_is_followed(old):
    old.chmod(0o640)
    (link := old.with_name("link.xlsx")).symlink_to(old)
    write_atomically(link, b"new")
    assert (link.is_symlink(), old.read_bytes(), stat.S_IMODE(old.stat().st_mode)) == (True, b"new", 0o640)


@posix_only
@pytest.mark.parametrize("is_linked", [False, True])
def test_owner_group_attributes_and_hard_links_are_kept(old, is_linked):
    with suppress(PermissionError):
        os.chown(old, 12345, 54321)
    with suppress(OSError, AttributeError):
        os.setxattr(old, "user.term", b"autumn")
    if is_linked:
        old.with_name("twin.xlsx").hardlink_to(old)

    def facts():
        names = os.listxattr(old) if hasattr(os, "listxattr") else []
        state = old.stat()
        return (
            state.st_uid,
            state.st_gid,
            state.st_mode,
            state.st_nlink,
            [os.getxattr(old, name) for name in names],
        )

    before = facts()
    write_atomically(old, b"n")
    assert (facts(), [path.read_bytes() for path in old.parent.iterdir()]) == (
        before,
        [b"n"] * (1 + is_linked),
    )


def test_a_linked_file_is_put_back_if_writing_it_is_interrupted(old, monkeypatch):
    old.with_name("twin.xlsx").hardlink_to(old)
    monkeypatch.setattr(os, "fsync", Mock(side_effect=[None, KeyboardInterrupt, None]))
    with pytest.raises(KeyboardInterrupt):
        write_atomically(old, b"a longer one")
    assert [path.read_bytes() for path in old.parent.iterdir()] == [b"old"] * 2


@posix_only
@pytest.mark.parametrize(
    ("modes", "folder", "expected"),
    [
        ([0o644], 0o755, 0o644),
        ([0o644, 0o640], 0o755, 0o640),
        ([0o644], 0o700, 0o600),
        ([0o644], 0o750, 0o640),
    ],
)
def test_an_output_is_no_more_readable_than_its_sources_and_their_folder(tmp_path, modes, folder, expected):
    (tmp_path / "in").mkdir()
    (tmp_path / "in").chmod(folder)
    sources = [tmp_path / "in" / str(mode) for mode in modes]
    for source, mode in zip(sources, modes, strict=True):
        source.touch()
        source.chmod(mode)
    umask = os.umask(0o022)
    write_atomically(tmp_path / "out", b"new", sources)
    os.umask(umask)
    assert stat.S_IMODE((tmp_path / "out").stat().st_mode) == expected


@posix_only
def test_an_output_is_open_to_the_group_of_its_source_or_to_none(old, monkeypatch):
    old.chmod(0o640)
    with suppress(PermissionError):
        os.chown(old, -1, 54321)
    write_atomically(old.with_name("a"), b"new", [old])
    assert old.with_name("a").stat().st_gid == old.stat().st_gid
    monkeypatch.setattr(os, "chown", Mock(side_effect=PermissionError))
    write_atomically(old.with_name("b"), b"new", [old])
    assert stat.S_IMODE(old.with_name("b").stat().st_mode) == 0o600


@pytest.mark.skipif(os.name != "nt", reason="needs the access lists of Windows")
def test_on_windows_an_output_is_open_to_nobody_whom_its_source_is_closed_to(old):
    import win32security as security

    def trustees(path):
        found = security.GetNamedSecurityInfo(
            str(path), security.SE_FILE_OBJECT, security.DACL_SECURITY_INFORMATION
        )
        access = found.GetSecurityDescriptorDacl()
        return {str(access.GetAce(at)[-1]) for at in range(access.GetAceCount())}

    write_atomically(old.with_name("a"), b"new", [old])
    assert trustees(old.with_name("a")) <= trustees(old)
    assert old.with_name("a").read_bytes() == b"new"


def stopped_while_writing(path, name):
    """The exit code of a process that gets this signal when its draft is written."""
    code = (
        "import os, pathlib, signal, sys; from alphasheet.files import write_atomically\n"
        # Tests that run in the background, or under nohup, inherit an order to ignore some signals.
        f"if signal.getsignal(signal.{name}) == signal.SIG_IGN:\n"
        f"    signal.signal(signal.{name}, signal.SIG_DFL)\n"
        f"os.fsync = lambda _: os.kill(os.getpid(), signal.{name})\n"
        "write_atomically(pathlib.Path(sys.argv[1]), b'new')"
    )
    return subprocess.run([sys.executable, "-c", code, path], stdin=subprocess.DEVNULL).returncode


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_to_end_waits_until_the_file_is_whole(old, name):
    assert stopped_while_writing(old, name) == -getattr(signal, name)
    assert [path.read_bytes() for path in old.parent.iterdir()] == [b"new"]


def test_the_next_run_clears_a_killed_ones_draft_but_not_a_running_ones(old, tmp_path_factory):
    stopped_while_writing(old, "SIGKILL" if os.name == "posix" else "SIGTERM")
    assert sorted(path.read_bytes() for path in old.parent.iterdir()) == [b"new", b"old"]
    running = old.with_name(temporary_path(tmp_path_factory.mktemp("other")).name)
    running.touch()
    write_atomically(old.with_name("more.xlsx"), b"more")
    assert {path.name for path in old.parent.iterdir()} == {old.name, "more.xlsx", running.name}
