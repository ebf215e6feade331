"""Running many jobs on all cores, so that neither Ctrl-C nor the death of one process leaves a mess."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, 61)  # the most that Windows allows in one pool


def run_all(
    work: Callable[[Job], Result], jobs: Sequence[Job], workers: int
) -> Iterator[tuple[Job, Result | None]]:
    """Each job with its result, as it ends. None is for a job that kills its process, even when alone."""
    if workers < 2:
        yield from ((job, work(job)) for job in jobs)
        return
    waiting = deque(jobs)
    while waiting:
        suspects = []
        for job, result in _run_pool(work, waiting, workers):
            if result is None:
                suspects.append(job)
            else:
                yield job, result
        for job in suspects:
            yield from _run_pool(work, deque([job]), 1)


def _run_pool(
    work: Callable[[Job], Result], waiting: deque[Job], workers: int
) -> Iterator[tuple[Job, Result | None]]:
    """Until all is done or a process dies. Jobs are not queued ahead, so that Ctrl-C has none to wait for."""
    running: dict[Future[Result], Job] = {}
    with ProcessPoolExecutor(workers, initializer=_prepare) as pool:
        try:
            while waiting or running:
                while waiting and len(running) < workers:
                    future = pool.submit(_interruptibly, work, waiting[0])
                    running[future] = waiting.popleft()
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    result = future.result()
                    yield running.pop(future), result
        except BrokenProcessPool:
            yield from (
                (job, None if future.exception() else future.result()) for future, job in running.items()
            )


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    import numpy  # noqa: F401 (its BLAS has to be loaded before it can be limited)
    from threadpoolctl import threadpool_limits

    threadpool_limits(1)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker whose parent was killed would wait for its next job for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _interruptibly(work: Callable[[Job], Result], job: Job) -> Result:
    """Ctrl-C ends the process, once any file that it is writing is whole.

    A KeyboardInterrupt would be lost if it came during a finalizer. Between jobs Ctrl-C is ignored, since the
    pool would wait for ever for the rest of a result that was half sent. On Windows it stays an exception:
    when one worker dies the pool kills the others, and there that cannot wait for a file.
    """
    signal.signal(signal.SIGINT, signal.SIG_DFL if os.name == "posix" else signal.default_int_handler)
    try:
        return work(job)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
