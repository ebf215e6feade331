"""What is being worked on, so that a command is never silent for long."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from alphasheet.wording import one_line

_FIRST, _LONGEST_SILENCE = 1.5, 10.0  # seconds; the pauses grow from the one to the other


@dataclass(eq=False)
class Step:
    text: str


_steps: list[Step] = []
_pauses: list[None] = []
_listeners: list[Callable[[str], None]] = []


def _under_way() -> str:
    return ", ".join(each.text for each in _steps.copy())


@contextmanager
def step(text: str) -> Iterator[Step]:
    """Names a piece of work. Steps nest, and a step's text may be changed while it lasts."""
    _steps.append(own := Step(text))
    try:
        for tell in _listeners:
            tell(_under_way())
        yield own
    finally:
        _steps.remove(own)


@contextmanager
def told_to(listener: Callable[[str], None] | None) -> Iterator[None]:
    """Whenever a step begins, calls it with those that are under way. That needs no thread."""
    _listeners.extend(own := [listener] if listener else [])
    try:
        yield
    finally:
        del _listeners[len(_listeners) - len(own) :]


@contextmanager
def paused() -> Iterator[None]:
    """Nothing is announced meanwhile, as while the user is typing."""
    _pauses.append(None)
    try:
        yield
    finally:
        _pauses.pop()


@contextmanager
def announced() -> Iterator[None]:
    """Now and then, says on standard error which steps are under way."""
    start, over = time.monotonic(), threading.Event()

    def announce() -> None:
        while not over.wait(min(max(_FIRST, (time.monotonic() - start) / 4), _LONGEST_SILENCE)):
            if not _pauses and (doing := _under_way()):
                line = f"[{time.monotonic() - start:.0f} s] {one_line(doing)}...\n"
                with suppress(OSError):
                    os.write(2, line.encode())  # sys.stderr has a lock, which a forked worker could inherit

    threading.Thread(target=announce, daemon=True).start()
    try:
        yield
    finally:
        over.set()
