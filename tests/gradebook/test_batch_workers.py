import multiprocessing
import os
import signal
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import pytest
from threadpoolctl import threadpool_info

from alphasheet.gradebook import batch_workers
from alphasheet.gradebook.batch_workers import run_all


def blas_threads(_):
    return {pool["num_threads"] for pool in threadpool_info()}


def square_or_die(number):
    return os._exit(1) if number == 3 else number**2


class InterruptedWhenFreed:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)


def interrupted_in_a_finalizer(number):
    InterruptedWhenFreed()
    return number


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods()[:2])
def test_each_worker_has_one_blas_thread(monkeypatch, method):
    pool = partial(ProcessPoolExecutor, mp_context=multiprocessing.get_context(method))
    monkeypatch.setattr(batch_workers, "ProcessPoolExecutor", pool)
    assert all(threads <= {1} for _, threads in run_all(blas_threads, range(4), 2))


def test_a_job_that_kills_its_process_takes_no_other_with_it():
    assert dict(run_all(square_or_die, range(1, 8), 2)) == {1: 1, 2: 4, 3: None, 4: 16, 5: 25, 6: 36, 7: 49}


@pytest.mark.skipif(os.name != "posix", reason="on Windows, Ctrl-C stays an exception")
def test_ctrl_c_during_a_finalizer_ends_the_job_without_a_traceback(capfd):
    assert dict(run_all(interrupted_in_a_finalizer, [1, 2], 2)) == {1: None, 2: None}
    assert capfd.readouterr().err == ""
