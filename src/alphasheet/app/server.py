"""Serves the page to this machine alone, and passes its requests to Python."""

import json
import secrets
import socketserver
import sys
from collections.abc import Sequence
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path

from alphasheet.app.assembly import PAGE, assemble
from alphasheet.app.socket_owner import is_this_users
from alphasheet.app.worker import StoppedError, Worker
from alphasheet.limits import MAX_UNPACKED_BYTES

_LOOPBACK = "127.0.0.1"
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",  # the page has the rest of its policy inside
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Server(socketserver.ThreadingTCPServer):
    """Every path starts with a random token. The `files` are served by their number, and no other file is."""

    daemon_threads = True

    def __init__(self, files: Sequence[Path] = ()) -> None:
        self.files = {f"files/{number}": path for number, path in enumerate(files)}
        self.page = assemble(PAGE / "connection.js", {"connect-src": "'self'"}).encode()
        self.root = f"/{secrets.token_urlsafe(24)}/"
        self.worker = Worker()
        super().__init__((_LOOPBACK, 0), _Handler)
        self.host = f"{_LOOPBACK}:{self.server_address[1]}"
        self.address = f"http://{self.host}{self.root}"
        # Linux shows the browser's command line to all users. So there the browser is started on another
        # random path, which leads to the token only for this user's own programs.
        self.start = f"/{secrets.token_urlsafe(24)}/" if sys.platform == "linux" else self.root
        self.start_address = f"http://{self.host}{self.start}"

    def server_close(self) -> None:
        super().server_close()
        self.worker.stop()


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 30  # seconds of silence within a request

    def handle(self) -> None:
        with suppress(ConnectionError, ValueError):  # the page was closed, or sent what is no request
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """Nothing is logged: a path holds the token."""

    def _route(self, root: str) -> str | None:
        """The path after the `root`. Another Host is a site whose name was pointed at this machine."""
        host = self.server.host
        has_token = secrets.compare_digest(self.path[: len(root)].encode(), root.encode())
        is_ours = self.headers["Host"] == host and self.headers["Origin"] in (None, f"http://{host}")
        return self.path[len(root) :] if has_token and is_ours else None

    def _is_this_users_start(self) -> bool:
        is_start = self._route(self.server.start) == ""
        return is_start and is_this_users(self.client_address, self.connection.getsockname())

    def do_GET(self) -> None:
        match self._route(self.server.root):
            case None if self._is_this_users_start():
                self.send_response(HTTPStatus.SEE_OTHER)
                self.send_header("Location", self.server.root)
                self.end_headers()
            case None:
                self._refuse(HTTPStatus.FORBIDDEN, "Open the address that alphasheet printed.")
            case "":
                self._send(self.server.page, "text/html; charset=utf-8")
            case "progress":
                self._send(self.server.worker.progress.encode(errors="replace"))
            case "files":
                self._send(json.dumps([path.name for path in self.server.files.values()]).encode())
            case route if route in self.server.files:
                self._send_file(self.server.files[route])
            case _:
                self._refuse(HTTPStatus.NOT_FOUND, "There is no such page.")

    def do_POST(self) -> None:
        match self._route(self.server.root):
            case None:
                self._refuse(HTTPStatus.FORBIDDEN, "Open the address that alphasheet printed.")
            case "ask":
                self._ask()
            case "stop":
                self.server.worker.stop()
                self._send(b"")
            case _:
                self._refuse(HTTPStatus.NOT_FOUND, "There is no such page.")

    def _send_file(self, path: Path) -> None:
        try:
            content = path.read_bytes()
        except OSError as error:
            self._refuse(HTTPStatus.NOT_FOUND, f"{path.name} cannot be opened: {error.strerror}.")
        else:
            self._send(content)

    def _ask(self) -> None:
        length = self.headers["Content-Length"] or ""
        if not length.isdecimal() or int(length) > MAX_UNPACKED_BYTES:
            self._refuse(HTTPStatus.BAD_REQUEST, "The request has no length, or is too large.")
            return
        try:
            self._send(self.server.worker.ask(self.rfile.read(int(length))))
        except StoppedError:
            text = "The work was ended by the system, most likely for lack of memory."
            self._refuse(HTTPStatus.SERVICE_UNAVAILABLE, text)

    def _refuse(self, status: HTTPStatus, text: str) -> None:
        self._send(text.encode(errors="replace"), "text/plain; charset=utf-8", status)

    def _send(self, content: bytes, kind: str = "application/octet-stream", status: int = 200) -> None:
        self.send_response(status)
        for name, value in (_HEADERS | {"Content-Type": kind, "Content-Length": str(len(content))}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)
