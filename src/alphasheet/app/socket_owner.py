"""Whose program is at the other end of a connection within this machine. Only Linux tells."""

import os
import socket
import sys
from contextlib import suppress
from pathlib import Path

Address = tuple[str, int]


def is_this_users(client: Address, server: Address) -> bool:
    """False if it cannot be told. The format of the list of sockets is in proc(5)."""
    if sys.platform != "linux":
        return False
    with suppress(OSError):
        for line in Path("/proc/net/tcp").read_text().splitlines():
            _, local, remote, _, _, _, _, user, *_ = line.split()
            if (local, remote) == (_as_listed(client), _as_listed(server)):
                return int(user) == os.geteuid()
    return False


def _as_listed(address: Address) -> str:
    host, port = address
    return f"{int.from_bytes(socket.inet_aton(host), sys.byteorder):08X}:{port:04X}"
