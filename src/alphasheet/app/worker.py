"""Answers the page's requests in a process of its own, which Stop can end at any moment."""

import multiprocessing
import signal
import threading
from contextlib import suppress
from multiprocessing.connection import Connection


class StoppedError(Exception):
    """The process was stopped, or ended by the system, before it answered."""


class Worker:
    def __init__(self) -> None:
        self.progress = ""  # what is being worked on
        self._turn = threading.Lock()
        self._start()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self._process.start()
        theirs.close()

    def ask(self, message: bytes) -> bytes:
        with self._turn:
            if not self._process.is_alive():
                self._start()
            try:
                self._pipe.send(message)
                while isinstance(reply := self._pipe.recv(), str):
                    self.progress = reply
            except (EOFError, OSError):
                self.stop()
                raise StoppedError from None
            finally:
                self.progress = ""
            return bytes(reply)

    def stop(self) -> None:
        """The next request starts a new process."""
        process = self._process
        process.kill()
        process.join()


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which ends this process
    from alphasheet.app.respond import respond

    with suppress(EOFError, OSError):  # the server is gone
        while True:
            pipe.send(respond(pipe.recv(), pipe.send))
