"""Who may read a file that alphasheet writes."""

import os
import stat
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

if sys.platform == "win32":
    import ntsecuritycon
    import pywintypes
    import win32api
    import win32security

    def restrict(new: Path, sources: Sequence[Path]) -> None:
        """Give the user all rights, and others the entries that all the sources' access lists share."""
        kind, part = win32security.SE_FILE_OBJECT, win32security.DACL_SECURITY_INFORMATION
        lists = []
        for source in sources:
            with suppress(pywintypes.error):  # it is gone, or its disk has no such lists
                found = win32security.GetNamedSecurityInfo(
                    str(source), kind, part
                ).GetSecurityDescriptorDacl()
                if found is not None:
                    lists.append([found.GetAce(at) for at in range(found.GetAceCount())])
        if not lists:
            return
        token = win32security.OpenProcessToken(win32api.GetCurrentProcess(), win32security.TOKEN_QUERY)
        user = win32security.GetTokenInformation(token, win32security.TokenUser)[0]
        allowed, denied = win32security.ACCESS_ALLOWED_ACE_TYPE, win32security.ACCESS_DENIED_ACE_TYPE
        access, revision = win32security.ACL(), win32security.ACL_REVISION
        refusals = {
            str(ace[-1]): ace[-1] for aces in lists for ace in aces if ace[0][0] == denied and ace[1] & 1
        }
        for whom in refusals.values():
            access.AddAccessDeniedAce(revision, ntsecuritycon.FILE_READ_DATA, whom)
        access.AddAccessAllowedAce(revision, ntsecuritycon.FILE_ALL_ACCESS, user)
        for (sort, _), rights, *_, whom in lists[0]:
            for aces in lists[1:]:
                rights &= max((ace[1] for ace in aces if ace[0][0] == allowed and ace[-1] == whom), default=0)
            if sort == allowed and rights:
                access.AddAccessAllowedAce(revision, rights, whom)
        with suppress(pywintypes.error):  # its disk has no such lists
            part |= win32security.PROTECTED_DACL_SECURITY_INFORMATION  # nothing from the folder
            win32security.SetNamedSecurityInfo(str(new), kind, part, None, None, access, None)

    def adopt(new: Path, old: Path) -> bool:
        """A new file could not be given all that an old one may have on Windows."""
        return False

else:
    _ACCESS_LIST = "system.posix_acl_access"

    def restrict(new: Path, sources: Sequence[Path]) -> None:
        """Open a private file to its group and to others, as far as all the sources and the umask allow."""
        present = [source.resolve() for source in sources if os.path.isfile(source)]  # noqa: PTH113 (never raises)
        os.umask(umask := os.umask(0o077))
        with suppress(OSError):  # it stays private where the group cannot be had, or the disk has no modes
            states = {source: source.stat() for source in present}
            mode, groups = 0o066 & ~umask, {state.st_gid for state in states.values()}
            for source, state in states.items():
                mode &= 0 if _ACCESS_LIST in _attributes(source) else state.st_mode
            for folder in {parent for source in present for parent in source.parents} - set(new.parents):
                state = folder.stat()
                if not state.st_mode & stat.S_IXOTH:
                    is_the_groups = state.st_mode & stat.S_IXGRP and _ACCESS_LIST not in _attributes(folder)
                    mode &= 0o060 if is_the_groups else 0
                    groups.add(state.st_gid)
            if mode & 0o044 != 0o044:  # it matters who is in the group
                if len(groups) != 1:
                    return
                if _ACCESS_LIST in _attributes(new):  # from its folder
                    os.removexattr(new, _ACCESS_LIST)
                os.chown(new, -1, groups.pop())
            new.chmod(0o600 | mode)

    def adopt(new: Path, old: Path) -> bool:
        """Give a new file the owner, group, attributes and mode of an old one, if that is all it has."""
        state = old.stat()
        if state.st_nlink > 1 or not hasattr(os, "listxattr"):
            return False
        try:
            os.chown(new, state.st_uid, state.st_gid)
            names = _attributes(old)
            for name in set(_attributes(new)) - set(names):
                os.removexattr(new, name)
            for name in names:
                os.setxattr(new, name, os.getxattr(old, name))
            new.chmod(stat.S_IMODE(state.st_mode))
        except OSError:
            return False
        return True

    def _attributes(path: Path) -> list[str]:
        with suppress(OSError, AttributeError):  # a disk or a system without them
            return os.listxattr(path)
        return []
